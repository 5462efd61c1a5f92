"""Timing the table's changes so that the eye can follow them.

The seat runs as fast as it can, and only the picture is slowed. A pause counts from the last change that was shown,
so a person who takes their time is not delayed any further.
"""

from collections.abc import Callable

import trio

from p2pspite.app.model import Model
from p2pspite.game.events import Played, Restocked, Returned, SetAside, Tied, TurnedUp, Undone, Withdrew
from p2pspite.peer.player import Changed, Decided, Event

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
