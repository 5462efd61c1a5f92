"""The host's answer to whoever asks to come in. It lies beside the game, which goes on meanwhile."""

from collections.abc import Callable
from dataclasses import replace

from p2pspite.app.match_model import Model
from p2pspite.peer.player import AnswerRequest, Command, JoinRequest
from p2pspite.text import lobby
from p2pspite.text.language import _

from ..board.scene import short_names
from ..toolkit.dialogs import YES
from ..toolkit.grid import Button, Grid, Rect
from ..toolkit.panels import Line, draw_tail, rows_of
from ..toolkit.theme import Ink

_NO = "9"
_ROWS = 2  # of the three under the smallest table


class JoinRequestBar:
    def __init__(self, model: Model, send: Callable[[Command], None]) -> None:
        self._model, self._send = model, send
        self._in_doubt = False  # a digit might be part of a sentence, or be meant for another request
        self._last = ""  # a digit that went to a card or a question, and may bounce
        self._shown: JoinRequest | None = None

    @property
    def asking(self) -> JoinRequest | None:
        return next(iter(self._model.requests), None)

    @property
    def buttons(self) -> list[Button]:
        return [Button(YES, _("let in")), Button(_NO, _("turn away"))] if self.asking else []

    def is_its_key(self, key: str) -> bool:
        return self.asking is not None and key in (YES, _NO)

    def follow(self) -> None:
        """A key from before a request came is no reason to doubt the answer. Its taking another's place is one."""
        if self.asking and self.asking != self._shown:
            self._in_doubt, self._last = self._shown is not None, ""
        self._shown = self.asking

    def press(self, key: str, clicked: bool, is_busy: bool) -> bool:
        """Whether the key has answered. A digit that a card or a question `is_busy` waiting for does not.

        Nor does one after other keys, as in "back at 10:00", until a move, a click or Escape has ended them.
        """
        self.follow()
        is_meant = clicked or not (is_busy or self._in_doubt or key == self._last)
        if clicked or key == "esc" or (key.isdecimal() and is_busy):
            self._in_doubt = False
        elif key not in (YES, _NO):
            self._in_doubt = True
        self._last = key * is_busy
        if not (is_meant and self.is_its_key(key) and (request := self.asking)):
            return False
        self._send(AnswerRequest(request.number, let_in=key == YES))
        return True

    def draw(self, grid: Grid, within: Rect) -> Rect:
        """At the foot of a rectangle. Gives what is left of that."""
        if not (request := self.asking):
            return within
        text = lobby.request(replace(request, name=short_names([request.name])[0]))
        if others := len(self._model.requests) - 1:
            text += f" (+{others})"
        rows = rows_of([Line(text, Ink.GOLD)], within.width - 3)[:_ROWS]
        draw_tail(grid, Rect(within.x, within.bottom - len(rows), within.width, len(rows)), rows)
        return replace(within, height=within.height - len(rows))
