"""A browser as an `Interface`: a phone's, or this machine's own. One page lies over another, and the top is sent."""

import os
import sys
import webbrowser
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Protocol

import trio

from p2pspite.app.after_match import unless_cancelled
from p2pspite.app.forms import Form, Interface, Section
from p2pspite.app.guidance import Remark
from p2pspite.app.practice import practise
from p2pspite.net import tcp
from p2pspite.net.errors import CannotListen
from p2pspite.peer.player import Player
from p2pspite.review.timeline import Replay
from p2pspite.store.phones import Pairing
from p2pspite.store.settings import SCREEN_PACE, Display
from p2pspite.tasks import Wakeup, beside, in_thread
from p2pspite.text import browser
from p2pspite.text.language import _, catalogue, following, for_html
from p2pspite.ui.console import Console

from .. import share_here
from .device import Device
from .player import WebPlayer
from .replay import ReplayPage
from .server import Server
from .sheet import Sheet, sheet_of

_LAST_SECONDS = 0.2  # for the last page to be sent


class Page(Protocol):
    @property
    def is_in_front(self) -> bool: ...

    def table(self) -> dict[str, object] | None: ...

    def sheet(self) -> Sheet | None: ...

    def handle(self, message: object) -> None: ...


class _SheetPage:
    is_in_front = True

    def __init__(self, sheet: Callable[[], Sheet]) -> None:
        self.sheet = sheet

    def table(self) -> None:
        return None

    def handle(self, message: object) -> None:
        pass


class WebInterface(Device):
    def __init__(self, pairing: Pairing | None, port: int, on_change: Callable[[], None], is_phone: bool) -> None:
        super().__init__(pairing, port, on_change)
        self.is_phone, self.has_home, self.is_large = is_phone, False, False
        self.pace, self._pages, self._numbers = SCREEN_PACE, list[Page](), count()
        self._stale, self._has_left = Wakeup(), False
        self._heard = 0  # the number of the last message, which so gets an answer even if it changes nothing

    def speaking(self) -> AbstractContextManager[None]:
        return following(lambda: catalogue(self.pairing.language or "en")) if self.is_phone else nullcontext()

    async def run(self) -> None:
        with self.speaking():
            async with beside(self._keep_fresh):
                async for message in self.messages:
                    if page := self._front:
                        (page.sheet() or page).handle(message)
                    match message:
                        case {"number": int(number)} if 0 < number < 2**53:
                            self._heard = number
                    self.refresh()

    def refresh(self) -> None:
        self._stale.give()

    def restyle(self, display: Display, pace: float) -> None:
        self.pace = pace

    def take_leave(self, words: Callable[[], list[str]]) -> None:
        self._has_left = True
        self._pages.append(_SheetPage(lambda: Sheet("left", _("Spite and Malice"), [*map(Remark, words())], logo=True)))
        self.refresh()

    async def ask(self, form: Callable[[], Form], at: str = "") -> str | None:
        return await self._answer(lambda name, answer: sheet_of(name, form(), answer, at))

    async def read(self, title: str, sections: Sequence[Section], file: tuple[str, str] | None = None) -> None:
        await self._answer(
            lambda name, answer: replace(Sheet.to_read(name, title, sections, partial(answer, None)), file=file)
        )

    async def share(self, record: Path) -> list[str]:
        """A phone is handed the file. It has no business writing one on the laptop."""
        if not self.is_phone:
            return await share_here(record)
        from ..shared_page import make_page

        page = await in_thread(make_page, record, [unless_cancelled])
        await self.read(_("Share"), [("", page.about)], (page.name, page.html.decode()))
        return []

    async def replay(self, replay: Replay) -> None:
        async def seat_for_practice() -> None:
            async for table in page.wishes:
                async with self.seat() as player:
                    await practise(player, table, replay.names)

        with self._showing(page := ReplayPage(replay)):
            async with beside(partial(page.replayer.work, self.refresh), seat_for_practice):
                await page.closed.wait()

    @asynccontextmanager
    async def seat(self, bot_has_seat: bool = False) -> AsyncIterator[Player]:
        async def run() -> None:
            await self._stale.until(lambda: self.pairing.is_claimed)  # only then is the language known
            player.hurry()
            await player.run()

        with self._showing(player := WebPlayer(self, bot_has_seat)):
            async with beside(run):
                yield player

    async def _answer(self, sheet: Callable[[str, Callable[[str | None], None]], Sheet]) -> str | None:
        name, (give, answers) = f"form {next(self._numbers)}", trio.open_memory_channel[str | None](float("inf"))
        with self._showing(_SheetPage(lambda: sheet(name, give.send_nowait))):
            return await answers.receive()

    @contextmanager
    def _showing(self, page: Page) -> Iterator[None]:
        self._pages.append(page)
        self.refresh()
        try:
            yield
        finally:
            self._pages.remove(page)
            self.refresh()

    @property
    def _front(self) -> Page | None:
        return next((page for page in reversed(self._pages) if page.is_in_front), None)

    async def _keep_fresh(self) -> None:
        """With no page, the last stays in view until the next is ready."""
        drawn = 0
        while True:
            await self._stale.since(drawn)
            await trio.lowlevel.checkpoint()
            drawn = self._stale.count
            if self.is_connected and (page := self._front):
                sheet = page.sheet()
                view = {"words": browser.words(), "large": self.is_large, "left": self._has_left, **for_html()}
                self.show(view | {"heard": self._heard, "table": page.table(), "sheet": sheet and sheet.as_object()})


class _Serving:
    def __init__(self, server: Server, nursery: trio.Nursery, on_change: Callable[[], None], for_phones: bool) -> None:
        self._server, self._on_change, self._for_phones = server, on_change, for_phones
        self._start, self.port = nursery.start_soon, server.port

    def browser(self, pairing: Pairing | None) -> WebInterface:
        self._server.devices.append(made := WebInterface(pairing, self.port, self._on_change, self._for_phones))
        self._start(made.run)
        return made


@asynccontextmanager
async def open_server(
    bind: str, port: int, on_change: Callable[[], None], for_phones: bool = True
) -> AsyncIterator[_Serving]:
    """It outlasts its block by a moment, even if that is cancelled, so that each page is told why it has ended."""
    try:
        listeners = await tcp.listen(bind, port)
    except CannotListen:
        listeners = await tcp.listen(bind, 0)
    server, scope = Server(listeners, for_phones), trio.CancelScope(shield=True)

    async def serve(task_status: trio.TaskStatus[trio.Nursery]) -> None:
        with scope:
            async with trio.open_nursery() as nursery:
                task_status.started(nursery)
                await server.run()

    async with trio.open_nursery() as outer:
        try:
            yield _Serving(server, await outer.start(serve), on_change, for_phones)
        finally:
            scope.deadline = trio.current_time() + _LAST_SECONDS * any(one.is_connected for one in server.devices)


@asynccontextmanager
async def open_own(console: Console, pace: float, has_home: bool) -> AsyncIterator[Interface]:
    """Other programs and users of this machine can reach loopback too, so even this takes a key."""

    async def offer_links() -> None:
        console.say(browser.opened(link := interface.link("127.0.0.1")))
        # With no desktop, the standard library would start a text browser in this terminal.
        if sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
            await in_thread(webbrowser.open, link)
        while console.is_typed_at and await console.next_line() is not None:
            interface.renew()
            console.say([f"  {interface.link('127.0.0.1')}"])

    async with open_server("127.0.0.1", 0, lambda: None, for_phones=False) as server:
        interface = server.browser(None)
        interface.has_home, interface.pace = has_home, pace
        try:
            async with beside(offer_links):
                yield interface
        finally:
            interface.take_leave(lambda: [_("p2pspite has closed this page. Look at its terminal for the rest.")])
