"""The host's keys in the lobby: choose a seat, and then move its guest, turn them away, or give it to the computer."""

from collections.abc import Callable
from functools import partial

from p2pspite.app.model import Model
from p2pspite.app.moves import SLOTS
from p2pspite.bots import LEVELS
from p2pspite.peer.player import Command, Hold, Lobby, Occupant, SeatComputer, SwapSeats, TurnAway
from p2pspite.protocol.header import HOST
from p2pspite.text.language import _
from p2pspite.text.lobby import names_in

from ..toolkit.dialogs import DialogStack, question
from ..toolkit.grid import Button
from .keys import Hotkey

_LEVELS = dict(zip(SLOTS.values(), LEVELS, strict=False))
_STEPS = {"up": -1, "down": 1}


class Arranger:
    def __init__(self, model: Model, dialogs: DialogStack, send: Callable[[Command], None]) -> None:
        self._model, self._dialogs, self._send = model, dialogs, send
        self.chosen: int | None = None

    def press(self, key: str, clicked: bool) -> bool:
        """Whether the key means anything in the lobby."""
        if not (self._model.may_arrange and (lobby := self._model.lobby)):
            return False
        guests, seat = lobby.rules.seats.others(HOST), self.chosen
        if key == Hotkey.HOLD.key:
            title = _("Let the match start?") if lobby.held else _("Hold the start?")
            hold = partial(self._send, Hold(not lobby.held))
            self._dialogs.confirm(question(title, hold, lambda: self._model.may_arrange), clicked)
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
            title = _("Turn {name} away?").format(name=names_in(lobby)[seat])
            self._change(title, TurnAway(seat), occupant, clicked and occupant.computer)
        elif key in _LEVELS and not lobby.seats[seat]:
            title = _("Give seat {number} to the computer ({level})?").format(number=seat, level=_LEVELS[key])
            self._change(title, SeatComputer(seat, _LEVELS[key]), None, clicked)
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

    def _change(self, title: str, command: TurnAway | SeatComputer, occupant: Occupant | None, is_sure: bool) -> None:
        def change() -> None:
            self.chosen = None
            self._send(command)

        def is_as_it_was() -> bool:
            return self._model.lobby is not None and self._model.lobby.seats[command.seat] == occupant

        self._dialogs.confirm(question(title, change, is_as_it_was), is_sure)
