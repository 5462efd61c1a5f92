"""The player's turn: the card in their hand, keys typed ahead and a hint, and what to say about those."""

from collections.abc import Callable
from typing import Literal

from p2pspite.bots import Hint
from p2pspite.game.cards import ACE, Card
from p2pspite.game.errors import MoveError
from p2pspite.game.events import Drew
from p2pspite.game.moves import Centre, Move
from p2pspite.game.view import View
from p2pspite.peer.player import Changed, Command, Covered, Decided, Event, Over, Refused, StandIns, Started, Turn, Undo
from p2pspite.text import hints
from p2pspite.text.cards import sign
from p2pspite.text.errors import failure
from p2pspite.text.language import _

from .guidance import Remark
from .match_model import Model
from .moves import DIGITS, DISCARDS, KEYS, SIDES, Gesture, Marks, Mover, Origin, Place, Touch

TurnAction = Gesture | Literal["undo", "hint", "cancel"]
_KEYS_AHEAD = 16


class TurnTaker:
    def __init__(self, model: Model, send: Callable[[Command], None], think: Callable[[View], None]) -> None:
        """`send` tells the model too. `think` starts looking for a hint, which comes back through `advise`."""
        self._model, self._send, self._think = model, send, think
        self.mover = Mover()
        self._ahead: list[TurnAction] = []
        self._hint: Hint | Literal["thinking"] | None = None
        self._wants_card = False  # the hint's. A hint that is slow must not change the card under a later key.
        self._refusal: str | None = None

    @property
    def wanted(self) -> View | None:
        """The table at which a move is wanted now."""
        return turn.view if (turn := self._model.wanted) else None

    @property
    def has_keys_ahead(self) -> bool:
        return bool(self._ahead)

    def hear(self, event: Event) -> None:
        """Follow an event that the model has heard."""
        match event:
            case Started():
                self._stop()
                self.mover = Mover()
            case Changed():
                self._follow(event)
            case Refused(error):
                self._refusal, self._ahead = failure(error), []
                self.mover.put_down()
            case Turn(view):
                self.mover.hold(view.by_priority, drew=False)
                while self._ahead and self.wanted:
                    self.act(self._ahead.pop(0))
            case Decided() | Over() | Covered():
                self._stop()
            case StandIns() if self._model.has_stand_in:
                self._stop()

    def act(self, action: TurnAction) -> None:
        if not (turn := self._model.wanted):
            # A quick player's next keys come before the seat has signed the last move. They are kept, but never
            # into another turn or another hand.
            sent = self._model.sent
            goes_on = isinstance(sent, Undo) or (sent and not sent.is_discard)
            if action == "cancel":
                self._ahead = []
            elif goes_on and len(self._ahead) < _KEYS_AHEAD:
                self._ahead.append(action)
            return
        self._refusal, self._wants_card = None, action == "hint"
        try:
            if choice := self._command(action, turn.view):
                self._hint = None
                self._send(turn.answer(choice))
        except MoveError as error:
            self._refusal, self._ahead = failure(error), []

    def carry(self, origin: Origin, target: Place | None) -> None:
        """A whole move, from an interface that follows the gesture itself. With no target, only a refusal can come."""
        self.act(Touch("lift", origin))
        if target and self.mover.picked:
            self.act(Touch("put", target))
        self.mover.put_down()

    def advise(self, view: View, hint: Hint) -> None:
        if self._hint == "thinking" and view == self.wanted:
            self._hint = hint
            if self._wants_card:
                self.act("hint")

    def marks(self) -> Marks:
        return self.mover.marks(self.wanted, self.suggested) if self.wanted else Marks()

    def prompt(self, view: View, cap: Callable[[str], str]) -> Remark:
        """What the player can do at this moment, so that nobody has to learn the keys first. `cap` prints one."""
        picked = self.mover.picked
        card = picked and self.mover.card(picked, view)
        suggested = self.suggested
        if self._refusal:
            return Remark(self._refusal, "bad")
        if self._hint == "thinking":
            return Remark(_("Looking for a good move…"), "soft")
        if card and (side := self.mover.doubted):
            message = _("You could still play. End your turn with {card}? Choose the stack again, or press {key}.")
            return Remark(message.format(card=sign(card), key=cap(DIGITS[side])), "bad")
        if suggested and picked in (None, self.mover.origin_of(suggested)):
            keys = digit = cap(DIGITS[suggested.target])
            if not picked:
                keys = _("{key} then {next_key}").format(key=cap(KEYS[self.mover.origin_of(suggested)]), next_key=digit)
            if self._hint:
                sides = [cap(key) for key in (DISCARDS if suggested.is_discard else SIDES).values()]  # one digit
                why, press = hints.reason(self._hint.reason, self._model.rules, sides), _("Press {keys}.")
                return Remark(f"{why} {press.format(keys=keys)}", "gold", _("Hint:") + " ")
            return Remark(_("Press {keys}, or click where ► points.").format(keys=keys), "gold")
        if card and self.mover.targets(view):
            return Remark(self._places_for(card, view, cap), "gold")
        legal = view.legal_moves()
        if legal[0].is_discard:
            return Remark(_("Nothing fits. End your turn: a hand card's letter, then 6 to 9."), "strong")
        if not legal[-1].is_discard:
            aces = [move.source for move in legal if view.require_card(move.source).rank == ACE]
            if all(view.owner(ace) != view.seat for ace in aces):
                return Remark(_("Your partner's ace must be played before you can discard."), "strong")
            return Remark(_("Your ace must be played before you can discard."), "strong")
        return Remark(_("Play a marked card, or discard: its letter, then a stack's digit."), "strong")

    def advice(self, view: View) -> Remark:
        """As `prompt`, for whoever has no keys to learn."""
        legal = view.legal_moves()
        if self._refusal or self._hint == "thinking":
            return self.prompt(view, str)
        if isinstance(self._hint, Hint):
            return Remark(hints.reason(self._hint.reason, self._model.rules), "gold", _("Hint:") + " ")
        if self._model.coaching:
            return Remark(self._model.coaching.message, "strong")
        if not legal[-1].is_discard:
            return self.prompt(view, str)  # of the ace that has to be played
        if legal[0].is_discard:
            return Remark(_("Nothing fits. To end your turn, put a hand card on a side stack."), "strong")
        return Remark(_("Play a marked card, or end your turn with a hand card on a side stack."), "strong")

    def _stop(self) -> None:
        self._hint = self._refusal = None
        self._ahead = []
        self.mover.put_down()

    def _command(self, action: TurnAction, view: View) -> Move | Undo | None:
        match action:
            case "undo":
                self.mover.put_down()
                if refusal := view.undo_refusal:
                    raise refusal
                return Undo()
            case "hint":
                self.mover.put_down()
                if suggested := self.suggested:
                    self.mover.picked = self.mover.origin_of(suggested)
                elif not self._hint:
                    self._hint = "thinking"
                    self._think(view)
                return None
            case "cancel":
                self._hint = self._hint if self.mover.picked else None
                action = "put back"
        return self.mover.act(action, view, self.suggested)

    def _follow(self, changed: Changed) -> None:
        view, me = changed.view, changed.view.seat
        drew = any(isinstance(event, Drew) and event.seat == me for event in changed.events)
        self.mover.hold(view.by_priority if isinstance(view, View) else (), drew)
        if changed.events:
            self.mover.put_down()
        if view.turn != me:
            self._stop()
        elif drew:
            self._ahead = []

    @property
    def suggested(self) -> Move | None:
        if isinstance(self._hint, Hint):
            return self._hint.move
        coached = self._model.coaching.move if self._model.coaching else None
        return coached if self.wanted and coached in self.wanted.legal_moves() else None

    def _places_for(self, card: Card, view: View, cap: Callable[[str], str]) -> str:
        targets = self.mover.targets(view)
        centres = "".join(cap(DIGITS[place]) for place in targets if isinstance(place, Centre))
        sides = "".join(cap(DIGITS[place]) for place in targets if not isinstance(place, Centre))
        if not centres:
            message = _("{card}: {discard_keys} discards it and ends your turn.")
        elif sides:
            message = _("{card}: {play_keys} plays it, {discard_keys} discards it.")
        else:
            message = _("{card}: {play_keys} plays it.")
        return message.format(card=sign(card), play_keys=centres, discard_keys=sides)
