"""The full screen for a whole evening. The terminal is taken once, and one page follows another in it."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import trio

from p2pspite.app.forms import Form, InputEnded, Interface, Section
from p2pspite.peer.player import Player
from p2pspite.review.timeline import Replay
from p2pspite.store.settings import Display

from .pages.forms import FormPage, ReadingPage
from .pages.replay import ReplayPage
from .player import ScreenPlayer, attend
from .toolkit.grid import Grid
from .toolkit.terminal import Terminal
from .toolkit.window import HungUp, Page, UserInput, Window


@asynccontextmanager
async def open_interface(display: Display, pace: float) -> AsyncIterator[Interface]:
    terminal = Terminal(display)
    interface = ScreenInterface(terminal, pace)
    async with terminal.showing(interface):
        yield interface


class ScreenInterface:
    """To the terminal it is a page: whichever is in front. That stays in view until the next is ready."""

    def __init__(self, window: Window, pace: float) -> None:
        self._window, self._pace = window, pace
        self._page: Page | None = None
        self._hung_up = False

    def draw(self, grid: Grid) -> None:
        if self._page:
            self._page.draw(grid)

    def handle(self, given: UserInput) -> None:
        self._hung_up |= isinstance(given, HungUp)
        if self._page:
            self._page.handle(given)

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
        self._show(viewer := ReplayPage(replay, goes_back=True))
        await attend(viewer, self._window, self._pace)

    @asynccontextmanager
    async def seat(self) -> AsyncIterator[Player]:
        player = ScreenPlayer(self._window, self._pace)
        player.page.model.has_home = True
        async with trio.open_nursery() as nursery:
            await nursery.start(player.run)
            self._show(player.page)
            try:
                yield player
            finally:
                self._page = _Picture(player.page)
            nursery.cancel_scope.cancel()

    def _show(self, page: Page) -> None:
        if self._hung_up:
            raise InputEnded
        self._page = page
        self._window.refresh()


class _Picture:
    """A page whose tasks have ended, so that it can no longer take a key."""

    def __init__(self, page: Page) -> None:
        self.draw = page.draw

    def handle(self, given: UserInput) -> None:
        pass
