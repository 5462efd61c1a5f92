"""The host's keys in the lobby: choose a seat, and then move its guest, turn them away, or give it to the computer."""

from collections.abc import Callable
from functools import partial

from p2pspite.bots import LEVELS
from p2pspite.peer.player import Command, Hold, Lobby, Occupant, SeatComputer, SwapSeats, TurnAway
from p2pspite.protocol.header import HOST
from p2pspite.text.language import _
from p2pspite.text.lobby import names_in
from p2pspite.ui.model import Model

from ..board.keys import SLOTS
from ..toolkit.dialogs import Dialog, DialogStack, Sheet
from ..toolkit.grid import Button
from ..toolkit.panels import Line
from .keys import Hotkey
from .stray import StrayText

_LEVELS = dict(zip(SLOTS.values(), LEVELS, strict=False))
_STEPS = {"up": -1, "down": 1}


class Arranger:
    def __init__(self, model: Model, dialogs: DialogStack, send: Callable[[Command], None], stray: StrayText) -> None:
        self._model, self._dialogs, self._send, self._stray = model, dialogs, send, stray
        self.chosen: int | None = None

    def press(self, key: str) -> bool:
        """Whether the key means anything in the lobby."""
        if not (self._model.may_arrange and (lobby := self._model.lobby)):
            return False
        guests, seat = lobby.rules.seats.others(HOST), self.chosen
        if key == Hotkey.HOLD.key:
            self._stray.hold(partial(self._arrange, Hold(not lobby.held)))
        elif key in map(str, guests):
            self.chosen = None if int(key) == seat else int(key)
        elif key in ("esc", "right click"):
            self.chosen = None
        elif seat is None:
            if key not in _STEPS:
                return False
            self.chosen = guests[0 if key == "down" else -1]
        elif key in _STEPS:
            if (other := seat + _STEPS[key]) in guests:
                self.chosen = other
                if lobby.seats[seat]:
                    self._send(SwapSeats(seat, other))
        elif key == Hotkey.TURN_AWAY.key and (occupant := lobby.seats[seat]):
            self._turn_away(seat, occupant, names_in(lobby)[seat])
        elif key in _LEVELS and not lobby.seats[seat]:
            self._stray.hold(partial(self._arrange, SeatComputer(seat, _LEVELS[key])))
            self.chosen = None
        else:
            return False
        return True

    def offer(self, lobby: Lobby) -> tuple[str, list[Button]]:
        """What the host can do now: words, and the keys that follow them."""
        if self.chosen is None:
            if lobby.rules.players == 2:
                return _("Press a seat's key to give it to the computer, or to free it."), []
            return _("Choose a seat, to move a guest, turn them away or seat the computer."), []
        if not lobby.seats[self.chosen]:
            return _("Seat the computer:"), [Button(key, level) for key, level in _LEVELS.items()]
        moves = [Button("up", _("move up")), Button("down", _("move down"))] * (lobby.rules.players > 2)
        return "", [*moves, Hotkey.TURN_AWAY.button(_("turn away")), Button("esc", _("done"))]

    def _arrange(self, command: Command) -> None:
        if self._model.may_arrange:
            self._send(command)

    def _turn_away(self, seat: int, occupant: Occupant, name: str) -> None:
        def free_seat() -> None:
            self.chosen = None
            if (lobby := self._model.lobby) and lobby.seats[seat] == occupant:  # somebody else may have it by now
                self._send(TurnAway(seat))

        def question() -> Sheet:
            asked = _("This sends {name} away from the table, and frees the seat.").format(name=name)
            return Sheet(
                _("Turn away?"), [Line(asked)], [Hotkey.YES.button(_("turn away")), Hotkey.NO.button(_("keep"))]
            )

        if occupant.computer:
            self._stray.hold(free_seat)
        else:
            self._dialogs.open(
                Dialog(
                    lambda: question() if self._model.lobby else None, on_yes=partial(self._stray.confirm, free_seat)
                )
            )
