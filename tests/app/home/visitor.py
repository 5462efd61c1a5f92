"""The home screen in this process, with the real flow behind it and nothing but loopback."""

import re

import trio

from p2pspite.app.forms import InputEnded
from p2pspite.app.home.menu import Home
from p2pspite.app.run_context import AppState, UiOptions
from p2pspite.peer.runtime import Runtime
from p2pspite.store.folder import Folder
from p2pspite.ui.screen.interface import Picture, ScreenInterface
from p2pspite.ui.screen.toolkit.grid import Grid
from p2pspite.ui.web.live.interface import open_server
from tests.players import PATIENCE
from tests.ui.screen.harness import Window

MENU = "learn"  # a page is known by the key of one of its rows


class Asked(ScreenInterface):
    """It remembers the form that is waiting for an answer."""

    form = None

    async def ask(self, form, at=""):
        self.form = form
        try:
            return await super().ask(form, at)
        finally:
            self.form = None


class Visitor(Window):
    def __init__(self, path):
        super().__init__()
        self._changed = trio.Event()
        self.has_left = False
        self.app = AppState(Runtime(Folder(path)), lambda settings, _asked: UiOptions("screen", settings.display))
        self.app.bind, self.app.phone_port, self.app.open_server = "127.0.0.1", 0, open_server
        self.page = self.app.interface = Asked(self, 0, has_home=True)

    async def run(self):
        try:
            await Home(self.app).run()
        except* InputEnded:
            pass
        self.has_left = True
        self.refresh()

    def refresh(self):
        super().refresh()
        self._changed.set()

    @property
    def words(self):
        """All that is on the screen, as one line."""
        return " ".join(self.text.replace("│", " ").split())

    @property
    def pointed_row(self):
        return " ".join(next(line for line in self.lines if "►" in line).strip("│ ►").split())

    def row(self, label):
        return " ".join(next(line for line in self.lines if label in line).translate(_SIGNS).split())

    async def until(self, condition):
        with trio.move_on_after(PATIENCE):
            while True:
                await self.settle()
                if condition():
                    return
                await self._changed.wait()
        raise AssertionError(self.text)

    async def sees(self, text):
        await self.until(lambda: text in self.words)

    @property
    def rows(self):
        return {row.key: row for row in self.page.form().rows} if self.page.form else {}

    async def reaches(self, key):
        await self.until(lambda: key in self.rows)

    async def go(self, key, to=None, then=None):
        """Click the row with this key, and wait for a page with the row `to`, or for the words `then`."""
        await self.reaches(key)
        label = self.rows[key].label
        y = next(y for y, line in enumerate(self.lines) if re.search(rf"(\]|►|   ) +{re.escape(label)}(  |$)", line))
        await self.click((self.lines[y].index(label), y))
        if to:
            await self.reaches(to)
        if then:
            await self.sees(then)

    async def choose(self, words, then=None):
        """Click what has no key: a button, or a row that is named after somebody."""
        await self.sees(words)
        await self.click(self.find(words))
        if then:
            await self.sees(then)

    async def fill(self, key, text):
        await self.go(key)
        await self.press("ctrl-u")
        await self.type(text)

    async def leave_table(self):
        await self.press("q 0")
        await self.reaches(MENU)

    @property
    def _takes_keys(self):
        page = self.page.page
        return page and not isinstance(page, Picture) and not (hasattr(page, "closed") and page.closed.is_set())

    async def settle(self):
        """A page that has been answered stays in view, deaf, while a thread prepares the next. That is waited out."""
        with trio.fail_after(PATIENCE):
            while True:
                await trio.testing.wait_all_tasks_blocked()
                self._changed = trio.Event()
                if self.has_left or self._takes_keys:
                    break
                await self._changed.wait()
        self._frame = Grid(*self._size)
        self.page.draw(self._frame)
        self.shown |= set(self.lines)


_SIGNS = str.maketrans("", "", "│►←→")
