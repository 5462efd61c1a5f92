"""A player who sees the table: events are shown at a pace that the eye can follow, and commands go out at once.

The seat runs as fast as it can, and only the picture is slowed. A pause counts from the last change that was shown,
so a person who takes their time is not delayed any further.
"""

import math
from collections.abc import Callable
from pathlib import Path

import trio

from p2pspite import bots
from p2pspite.game.events import Played, Restocked, Returned, SetAside, Tied, TurnedUp, Undone, Withdrew
from p2pspite.game.view import View
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import (
    ByCode,
    Changed,
    Chat,
    Command,
    Companions,
    Decided,
    Event,
    InFront,
    JoinRequests,
    LinkChanged,
    Listening,
    Lobby,
    RematchOffered,
    Seated,
    Started,
)
from p2pspite.tasks import in_thread

from .after_match import LookBack
from .match_model import FIREWALL_SECONDS, Model, Phase
from .narration import LoggedModel
from .turn import TurnTaker

_RESULT_BEATS = 10  # how long an onlooker gets to read a result
_MOST_BEHIND = 60  # events. Nobody waits for an onlooker, whose picture could fall ever further behind the play.
_FLIGHT_SECONDS = 0.25
_FRAME_SECONDS = 1 / 40
_CROWDED = 0.7  # of each pause, while several others play between one's own turns


class PacedPlayer:
    """An interface gives it a model and a turn, and says how to `show` an event, `refresh` and `look_back`."""

    model: LoggedModel
    turn: TurnTaker

    def __init__(self, pace: float) -> None:
        self._pacer = Pacer(pace)
        self._send_event, self._events = trio.open_memory_channel[Event](math.inf)
        self._send_command, self._commands = trio.open_memory_channel[Command](math.inf)
        self._next_game = trio.Event()
        self._nursery: trio.Nursery | None = None
        self._looking_back = trio.CancelScope()

    def show(self, event: Event) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    async def look_back(self, way: LookBack, record: Path) -> None:
        raise NotImplementedError

    def flight(self, played: Played) -> Callable[[float], None] | None:
        """What draws another's card on its way, if that has to be done before the move is shown."""
        return None

    def tell(self, event: Event) -> None:
        if isinstance(event, Lobby | Seated):
            self.model.newest_table = event
        if isinstance(
            event, Chat | JoinRequests | LinkChanged | Notice | RematchOffered | Companions | InFront | ByCode
        ):
            self._show(event)  # these are about now, wherever the picture has got to
        else:
            self._send_event.send_nowait(event)

    async def command(self) -> Command:
        return await self._commands.receive()

    def send(self, command: Command) -> None:
        self._send_command.send_nowait(command)

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        """Show the events in order, until cancelled."""
        async with trio.open_nursery() as self._nursery:
            task_status.started()
            async for event in self._events:
                if self.model.is_in_front:
                    await self._lead_up_to(event)
                self._show(event)
                if isinstance(event, Changed | Started):
                    self._pacer.shown()
                if isinstance(event, Listening):
                    self._nursery.start_soon(self._suspect_firewall)
                if not self._backlog:
                    self._pacer.relax()

    def hurry(self) -> None:
        """Bring the picture up to date."""
        if not self._events.statistics().tasks_waiting_receive:
            self._pacer.hurry()

    def skip_pauses(self) -> None:
        """Until all that has been told is shown."""
        self._pacer.hurry()

    def go_on(self) -> None:
        """The result has been read."""
        self._next_game.set()
        self.hurry()

    def think(self, view: View) -> None:
        async def think() -> None:
            self.turn.advise(view, await in_thread(bots.hint, view))
            self.refresh()

        assert self._nursery
        self._nursery.start_soon(think)

    def open(self, way: LookBack) -> None:
        async def show(record: Path, scope: trio.CancelScope) -> None:
            with scope:
                await self.look_back(way, record)

        assert self._nursery
        if record := self.model.finished_record:
            self._looking_back.cancel()  # the key may have come twice
            self._looking_back = trio.CancelScope()
            self._nursery.start_soon(show, record, self._looking_back)

    async def _lead_up_to(self, event: Event) -> None:
        model = self.model
        if isinstance(event, Started) and model.phase is Phase.BETWEEN_GAMES:
            self._pacer.relax()
            self._pacer.shown()
            await (self._pacer.rest(_RESULT_BEATS) if model.only_looks_on else self._next_game.wait())
            self._pacer.relax()
            self._next_game = trio.Event()
        if model.only_looks_on and not model.bot_has_seat and self._backlog > _MOST_BEHIND:
            return
        by_player = model.is_my_move or (isinstance(event, Decided) and model.recent == [])
        first = next(iter(event.events), None) if isinstance(event, Changed) and not (by_player or event.late) else None
        flight = self.flight(first) if model.view and isinstance(first, Played) else None
        await self._pacer.rest(beats_before(event, model, by_player), flight)

    @property
    def _backlog(self) -> int:
        return self._events.statistics().current_buffer_used

    def _show(self, event: Event) -> None:
        self.show(event)
        if not self.model.result:  # a rematch has begun
            self._looking_back.cancel()
        self.refresh()

    async def _suspect_firewall(self) -> None:
        await trio.sleep(FIREWALL_SECONDS)
        self.model.has_waited_long = True
        self.refresh()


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
