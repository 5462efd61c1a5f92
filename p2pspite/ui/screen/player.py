"""The full screen as a `Player`: events in at a pace that the eye can follow, commands out, and the tasks for that.

The seat runs as fast as it can, and only the picture is slowed. A pause counts from the last change that was shown,
so a person who takes their time is not delayed any further.
"""

import math
from collections.abc import Awaitable, Callable
from pathlib import Path

import trio

from p2pspite import bots
from p2pspite.app.after_match import LookBack
from p2pspite.app.match_model import FIREWALL_SECONDS, Model, Phase
from p2pspite.app.moves import Origin, Slot
from p2pspite.game.cards import Card
from p2pspite.game.events import Played, Restocked, Returned, SetAside, Tied, TurnedUp, Undone, Withdrew
from p2pspite.game.view import View
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import (
    Changed,
    Chat,
    Command,
    Decided,
    Event,
    JoinRequests,
    LinkChanged,
    Listening,
    Lobby,
    RematchOffered,
    Seated,
    Started,
    Turn,
)
from p2pspite.tasks import in_thread

from .board.scene import Flight
from .pages.controls import Requests
from .pages.match import MatchPage
from .toolkit.page_protocol import Window

LookingBack = Callable[[MatchPage, LookBack, Path], Awaitable[None]]  # shows other pages, and then this one again

AWAY_SECONDS = 10  # without a key for this long, a player may be looking elsewhere
_RESULT_BEATS = 10  # how long an onlooker gets to read a result
_MOST_BEHIND = 60  # events. Nobody waits for an onlooker, whose picture could fall ever further behind the play.


class ScreenPlayer:
    def __init__(self, window: Window, pace: float, bot_has_seat: bool, has_home: bool, look_back: LookingBack) -> None:
        self._look_back = look_back
        self._window = window
        self._pacer = Pacer(pace)
        self._send_event, self._events = trio.open_memory_channel[Event](math.inf)
        send_command, self._commands = trio.open_memory_channel[Command](math.inf)
        self._next_game = trio.Event()
        self._nursery: trio.Nursery | None = None
        self._looking_back = trio.CancelScope()
        requests = Requests(send_command.send_nowait, self._think, self._hurry, self._go_on, self._open, has_home)
        self.page = MatchPage(window, requests, bot_has_seat)

    def tell(self, event: Event) -> None:
        if isinstance(event, Lobby | Seated):
            self.page.model.newest_table = event
        if isinstance(event, Chat | JoinRequests | LinkChanged | Notice | RematchOffered):
            self._show(event)  # these are about now, wherever the picture has got to
        else:
            self._send_event.send_nowait(event)

    async def command(self) -> Command:
        return await self._commands.receive()

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Show the events in order, until cancelled."""
        async with trio.open_nursery() as self._nursery:
            task_status.started()
            async for event in self._events:
                await self._lead_up_to(event)
                self._show(event)
                if isinstance(event, Changed | Started):
                    self._pacer.shown()
                if isinstance(event, Listening):
                    self._nursery.start_soon(self._suspect_firewall)
                if not self._events.statistics().current_buffer_used:
                    self._pacer.relax()

    async def _lead_up_to(self, event: Event) -> None:
        page = self.page
        if isinstance(event, Started) and page.model.phase is Phase.BETWEEN_GAMES:
            self._pacer.relax()
            self._pacer.shown()
            await (self._pacer.rest(_RESULT_BEATS) if page.model.only_looks_on else self._next_game.wait())
            self._pacer.relax()
            self._next_game = trio.Event()
        if page.model.is_onlooker and self._events.statistics().current_buffer_used > _MOST_BEHIND:
            return
        by_player = page.model.is_my_move or (isinstance(event, Decided) and page.model.recent == [])
        flight = self._flight(event) if isinstance(event, Changed) and not (by_player or event.late) else None
        await self._pacer.rest(beats_before(event, page.model, by_player), flight)
        page.flight = None

    def _flight(self, changed: Changed) -> Callable[[float], None] | None:
        page, played = self.page, next(iter(changed.events), None)
        if not (page.model.view and isinstance(played, Played)):
            return None
        source: Origin
        if played.seat == page.model.me:
            source = page.turn.mover.origin_of(played.move)
        elif isinstance(played.move.source, Card):
            source = Slot(page.model.view.players[played.seat].hand - 1)
        else:
            source = played.move.source

        def draw(progress: float) -> None:
            page.flight = Flight(played, source, progress)
            self._window.refresh()

        return draw

    def _show(self, event: Event) -> None:
        calls = self._calls_back(event)
        self.page.hear(event)
        if not self.page.model.result:  # a rematch has begun
            self._looking_back.cancel()
        if calls and (self.page.model.is_remote or trio.current_time() - self._window.touched_at >= AWAY_SECONDS):
            self._window.ring()
        self._window.refresh()

    def _calls_back(self, event: Event) -> bool:
        """Whether this is what a waiting player has been waiting for."""
        model = self.page.model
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

    def _hurry(self) -> None:
        if self._is_behind:
            self._pacer.hurry()

    @property
    def _is_behind(self) -> bool:
        return not self._events.statistics().tasks_waiting_receive

    def _go_on(self) -> None:
        self._next_game.set()
        self._hurry()

    def _think(self, view: View) -> None:
        async def think() -> None:
            self.page.turn.advise(view, await in_thread(bots.hint, view))
            self._window.refresh()

        assert self._nursery
        self._nursery.start_soon(think)

    def _open(self, way: LookBack) -> None:
        async def show(record: Path, scope: trio.CancelScope) -> None:
            with scope:
                await self._look_back(self.page, way, record)

        assert self._nursery
        if record := self.page.model.finished_record:
            self._looking_back.cancel()  # the key may have come twice
            self._looking_back = trio.CancelScope()
            self._nursery.start_soon(show, record, self._looking_back)

    async def _suspect_firewall(self) -> None:
        await trio.sleep(FIREWALL_SECONDS)
        self.page.long_wait = True
        self._window.refresh()


_FLIGHT_SECONDS = 0.25
_FRAME_SECONDS = 1 / 40
_CROWDED = 0.7  # of each pause, while several others play between one's own turns


def beats_before(event: Event, model: Model, by_player: bool) -> float:
    """How long the table should rest before an event is shown, in paces. `by_player`: it follows their own move."""
    match event:
        case Changed(events=events, late=False) if events:
            kinds = {type(game_event) for game_event in events}
            if not model.view:
                return 0 if model.is_bare else 3  # time to see who plays, and the check code
            if by_player:
                return 0.6 if kinds <= {Returned, SetAside} else 0
            if model.view.turn is None and any(piles.payoff_top for piles in model.view.players):
                return 1.5  # a tie for the start
            beats = 0.6 if kinds & {Returned, SetAside, Restocked, TurnedUp, Tied} else 0.3
            if kinds & {Played, Undone, Withdrew}:
                beats = 1
            return beats * _CROWDED if len(model.others) > 1 and not model.is_onlooker else beats
        case Decided(outcome) if outcome.reason in ("payoff", "stock"):
            return 0.6 if by_player else 1.5
    return 0


class Pacer:
    def __init__(self, pace: float) -> None:
        self._pace = pace
        self._shown_at = trio.current_time()
        self._hurried = trio.Event()

    def shown(self) -> None:
        self._shown_at = trio.current_time()

    def hurry(self) -> None:
        """Skip every pause until `relax`."""
        self._hurried.set()

    def relax(self) -> None:
        self._hurried = trio.Event()

    async def rest(self, beats: float, draw_flight: Callable[[float], None] | None = None) -> None:
        """Wait out a pause. A card's flight, told its progress from 0 to 1, takes up the end of it."""
        flight = min(_FLIGHT_SECONDS, self._pace / 2) if draw_flight else 0
        await self._until(self._shown_at + beats * self._pace - flight)
        start = trio.current_time()
        while draw_flight and (flown := trio.current_time() - start) < flight and not self._hurried.is_set():
            draw_flight(flown / flight)
            await self._until(trio.current_time() + _FRAME_SECONDS)

    async def _until(self, deadline: float) -> None:
        if deadline > trio.current_time() and not self._hurried.is_set():
            with trio.move_on_at(deadline):
                await self._hurried.wait()
