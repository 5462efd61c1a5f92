"""Carrying a card with the mouse."""

from p2pspite.app.moves import Touch
from p2pspite.app.turn import TurnTaker

from ..toolkit.window import Drag, Drop
from .keys import PLACES


class Dragger:
    def __init__(self, turn: TurnTaker) -> None:
        self._turn = turn
        self.held_at: tuple[int, int] | None = None  # where the mouse holds the picked card

    def drag(self, drag: Drag) -> None:
        if (place := PLACES.get(drag.key)) and self._turn.wanted:
            if not self.held_at:
                self._turn.act(Touch("lift", place))
            self.held_at = (drag.x, drag.y) if self._turn.mover.picked == place else None

    def drop(self, drop: Drop) -> None:
        if self.held_at:
            place = PLACES.get(drop.key or "")
            self._turn.act(Touch("drop", place) if place else "cancel")
        self.held_at = None
