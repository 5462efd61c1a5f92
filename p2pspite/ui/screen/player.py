"""The full screen as a `Player`."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import trio

from p2pspite.app.after_match import LookBack
from p2pspite.app.moves import Origin, Slot
from p2pspite.app.pacing import PacedPlayer
from p2pspite.game.cards import Card
from p2pspite.game.events import Played
from p2pspite.peer.player import Chat, Decided, Event, JoinRequests, RematchOffered, Seated, Turn

from .board.scene import Flight
from .pages.match import MatchPage
from .toolkit.page_protocol import Window

LookingBack = Callable[[MatchPage, LookBack, Path], Awaitable[None]]  # shows other pages, and then this one again

AWAY_SECONDS = 10  # without a key for this long, a player may be looking elsewhere


class ScreenPlayer(PacedPlayer):
    def __init__(self, window: Window, pace: float, bot_has_seat: bool, has_home: bool, look_back: LookingBack) -> None:
        super().__init__(pace)
        self._window, self._look_back = window, look_back
        self.page = MatchPage(window, self, bot_has_seat, has_home)
        self.model, self.turn = self.page.model, self.page.turn

    def show(self, event: Event) -> None:
        calls = self._calls_back(event) and self.model.is_in_front
        self.page.hear(event)
        if calls and (self.model.is_remote or trio.current_time() - self._window.touched_at >= AWAY_SECONDS):
            self._window.ring()

    def refresh(self) -> None:
        self._window.refresh()

    async def look_back(self, way: LookBack, record: Path) -> None:
        await self._look_back(self.page, way, record)

    def flight(self, played: Played) -> Callable[[float], None]:
        page, source = self.page, self._origin(played)

        def draw(progress: float) -> None:
            page.flight = Flight(played, source, progress)
            self.refresh()

        return draw

    def _origin(self, played: Played) -> Origin:
        assert self.model.view
        if played.seat == self.model.me and not self.model.hides_hand:
            return self.turn.mover.origin_of(played.move)
        source = played.move.source
        return Slot(self.model.view.players[played.seat].hand - 1) if isinstance(source, Card) else source

    def _calls_back(self, event: Event) -> bool:
        """Whether this is what a waiting player has been waiting for."""
        model = self.model
        match event:
            case Turn() | Decided() if not model.is_watcher:
                return not model.is_my_move and model.view is not None and not model.is_lesson
            case Chat(seat):
                return model.newest_table is not None and seat != model.newest_table.seat
            case JoinRequests(requests):
                return bool(requests) and not model.requests
            case Seated():
                return model.listening is not None or model.lobby is not None
        return isinstance(event, RematchOffered)
