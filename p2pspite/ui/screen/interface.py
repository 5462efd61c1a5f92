"""The full screen as an `Interface`. The terminal is taken once, and one page follows another in it."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from p2pspite.app.after_match import LookBack, look_back
from p2pspite.app.forms import Form, InputEnded, Interface, Section
from p2pspite.app.practice import practise
from p2pspite.app.run_context import attempt
from p2pspite.peer.player import Player
from p2pspite.review.timeline import Replay
from p2pspite.store.settings import Display
from p2pspite.tasks import beside
from p2pspite.text.errors import failure
from p2pspite.text.language import _
from p2pspite.ui.web import share_here

from .pages.forms import FormPage, ReadingPage
from .pages.match import MatchPage
from .pages.replay import ReplayPage
from .player import ScreenPlayer
from .toolkit.grid import Grid
from .toolkit.page_protocol import HungUp, Page, UserInput, Window
from .toolkit.terminal import Terminal


@asynccontextmanager
async def open_interface(display: Display, pace: float, has_home: bool) -> AsyncIterator[Interface]:
    terminal = Terminal(display)
    interface = ScreenInterface(terminal, pace, has_home)
    async with terminal.showing(interface):
        yield interface


class ScreenInterface:
    """To the terminal it is a page: whichever is in front. That stays in view until the next is ready."""

    def __init__(self, window: Window, pace: float, has_home: bool) -> None:
        self._window, self._pace, self._has_home = window, pace, has_home
        self.page: Page | None = None
        self._tables: list[MatchPage] = []  # in front or not
        self._hung_up = False

    def draw(self, grid: Grid) -> None:
        if page := self._front:
            page.draw(grid)

    def handle(self, given: UserInput) -> None:
        self._hung_up |= isinstance(given, HungUp)
        for page in filter(None, dict.fromkeys([self._front, *self._tables * self._hung_up])):
            page.handle(given)

    def refresh(self) -> None:
        self._window.refresh()

    def restyle(self, display: Display, pace: float) -> None:
        self._pace = pace
        self._window.restyle(display)

    async def ask(self, form: Callable[[], Form], at: str = "") -> str | None:
        self._show(page := FormPage(form, at))
        await page.closed.wait()
        return page.answer

    async def read(self, title: str, sections: Sequence[Section]) -> None:
        self._show(page := ReadingPage(title, sections))
        await page.closed.wait()

    async def replay(self, replay: Replay) -> None:
        def changed() -> None:
            page.follow_review()
            self._window.refresh()

        async def seat_for_practice() -> None:
            async for table in page.wishes:
                async with self.seat() as player:
                    await practise(player, table, replay.names)
                self._show(page)

        self._show(page := ReplayPage(replay, goes_back=self._has_home or bool(self._tables)))
        async with beside(partial(page.replayer.work, changed), seat_for_practice):
            await page.closed.wait()

    async def share(self, record: Path) -> list[str]:
        return await share_here(record)

    @asynccontextmanager
    async def seat(self, bot_has_seat: bool = False) -> AsyncIterator[Player]:
        player = ScreenPlayer(self._window, self._pace, bot_has_seat, self._has_home, self._look_back)
        async with beside() as nursery:
            await nursery.start(player.run)
            self._show(player.page)
            self._tables.append(player.page)
            try:
                yield player
            finally:
                self._tables.remove(player.page)
                if self.page is player.page or not self._tables:
                    self.page = self._tables[0] if self._tables and player.model.screen else Picture(player.page)

    async def _look_back(self, table: MatchPage, way: LookBack, record: Path) -> None:
        try:
            with attempt() as outcome:
                await look_back(self, way, record, _("Game over"))
            if outcome.error:
                await self.read(_("Game over"), [("", [failure(outcome.error)])])
        except* InputEnded:
            pass  # the table has been told too
        finally:
            self.page = table if table in self._tables else self.page
            self._window.refresh()

    @property
    def _front(self) -> Page | None:
        """At a shared screen, each person has a table."""
        if isinstance(self.page, MatchPage) and self.page.model.screen:
            return next((table for table in self._tables if table.model.is_in_front), None)
        return self.page

    def _show(self, page: Page) -> None:
        if self._hung_up:
            raise InputEnded
        self.page = page
        self._window.refresh()


class Picture:
    """A page whose tasks have ended, so that it can no longer take a key."""

    def __init__(self, page: Page) -> None:
        self.draw = page.draw

    def handle(self, given: UserInput) -> None:
        pass
