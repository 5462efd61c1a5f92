"""The player's turn: the card in their hand, keys typed ahead and a hint, and what to say about those."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from p2pspite.bots import Hint
from p2pspite.game.cards import ACE, Card
from p2pspite.game.errors import MoveError
from p2pspite.game.events import Drew, Played
from p2pspite.game.moves import Centre, Move
from p2pspite.game.view import View
from p2pspite.peer.player import Changed, Command, Decided, Decision, Event, Over, Refused, Started, Turn, Undo
from p2pspite.text import hints
from p2pspite.text.errors import failure
from p2pspite.text.language import _
from p2pspite.ui.model import Model

from ..toolkit.grid import cap
from ..toolkit.panels import Line
from ..toolkit.theme import Ink
from .cards import sign
from .keys import KEYS, Origin, Slot
from .mover import Gesture, Mover
from .scene import Flight, Marks

TurnAction = Gesture | Literal["undo", "hint"]
_Hold = Callable[[Callable[[], None], Callable[[], None], bool], None]
_KEYS_AHEAD = 16


class TurnTaker:
    def __init__(
        self, model: Model, send: Callable[[Command], None], think: Callable[[View], None], hold: _Hold
    ) -> None:
        """`send` tells the model too. `think` starts looking for a hint, which comes back through `advise`.

        `hold` is given a way to make a move, a way to drop it, and whether it is a play. It calls one, now or later.
        """
        self._model, self._send, self._think, self._hold = model, send, think, hold
        self._held: Decision | None = None
        self._taking_back = 0  # plays
        self.mover = Mover()
        self._ahead: list[TurnAction] = []
        self._hint: Hint | Literal["thinking"] | None = None
        self._refusal: str | None = None

    @property
    def wanted(self) -> View | None:
        """The table at which a move is wanted now."""
        return turn.view if (turn := self._model.wanted) and not self._held else None

    @property
    def laid(self) -> Flight | None:
        """A move that is held is shown as made, so that the player does not feel the wait."""
        view = self._model.own_view
        if not (view and self._held and isinstance(move := self._held.choice, Move) and view.seat is not None):
            return None
        card = view.require_card(move.source)
        return Flight(Played(view.seat, move, card, card.rank), self.mover.origin_of(move), 1)

    @property
    def coached(self) -> Move | None:
        return self._model.coaching.move if self._model.coaching else None

    def hear(self, event: Event) -> None:
        """Follow an event that the model has heard."""
        match event:
            case Started():
                self._stop()
                self.mover = Mover()
            case Changed():
                self._follow(event)
            case Refused(error):
                self._refusal, self._ahead, self._taking_back = failure(error), [], 0
                self.mover.put_down()
            case Turn(view):
                self.mover.hold(view.by_priority, drew=False)
                self._held = None
                self._go_on()
            case Decided() | Over():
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
        self._refusal = None
        try:
            if choice := self._command(action, turn.view):
                self._held = decision = turn.answer(choice)
                self._hold(
                    partial(self._make, decision), self.let_go, isinstance(choice, Move) and not choice.is_discard
                )
        except MoveError as error:
            self._refusal, self._ahead = failure(error), []

    def let_go(self) -> None:
        """Put the card back, and forget the keys that were typed ahead."""
        self._ahead, self._held = [], None
        self.mover.put_down()

    def take_back(self, plays: int) -> None:
        """As far as the rules allow."""
        self._taking_back += plays
        self._go_on()

    def _make(self, decision: Decision) -> None:
        if decision is self._held:
            self._held = self._hint = None
            self._send(decision)

    def _go_on(self) -> None:
        if self._taking_back and (turn := self._model.wanted):
            self._taking_back = self._taking_back - 1 if turn.view.can_undo else 0
            if turn.view.can_undo:
                self._send(turn.answer(Undo()))
        while self._ahead and self.wanted:
            self.act(self._ahead.pop(0))

    def advise(self, view: View, hint: Hint) -> None:
        if self._hint == "thinking" and (turn := self._model.wanted) and view == turn.view:
            self._hint = hint

    def marks(self) -> Marks:
        return self.mover.marks(self.wanted, self._suggested()) if self.wanted else Marks()

    def prompt(self, view: View) -> Line:
        """What the player can do at this moment, so that nobody has to learn the keys first."""
        picked = self.mover.picked
        card = picked and self.mover.card(picked, view)
        suggested = self._suggested()
        if self._refusal:
            return Line(self._refusal, Ink.BAD)
        if self._hint == "thinking":
            return Line(_("Looking for a good move…"), Ink.SOFT)
        if card and (side := self.mover.doubted):
            message = _("You could still play. End your turn with {card}? Press {key} again.")
            return Line(message.format(card=sign(card), key=cap(KEYS[side])), Ink.BAD)
        if suggested and picked in (None, self.mover.origin_of(suggested)):
            keys = self._keys_for(suggested, view)
            if self._hint:
                press = _("Press {keys}, or {enter}.").format(keys=keys, enter=cap("enter"))
                return Line(f"{hints.reason(self._hint.reason, self._model.rules)} {press}", Ink.GOLD, _("Hint:") + " ")
            return Line(_("Press {keys}, or click where ► points.").format(keys=keys), Ink.GOLD)
        if picked and card and self.mover.targets(view):
            return Line(self._places_for(picked, card, view), Ink.GOLD)
        legal = view.legal_moves()
        if legal[0].is_discard:
            return Line(_("Nothing fits. End your turn: choose a hand card, then a side stack."), Ink.STRONG)
        if not legal[-1].is_discard:
            aces = [move.source for move in legal if view.require_card(move.source).rank == ACE]
            if all(view.owner(ace) != view.seat for ace in aces):
                return Line(_("Your partner's ace must be played before you can discard."), Ink.STRONG)
            return Line(_("Your ace must be played before you can discard."), Ink.STRONG)
        return Line(_("Play a marked card, or end your turn: a hand card, then a side stack."), Ink.STRONG)

    def _stop(self) -> None:
        self._hint = self._refusal = None
        self._taking_back = 0
        self.let_go()

    def _command(self, action: TurnAction, view: View) -> Move | Undo | None:
        match action:
            case "undo":
                self.mover.put_down()
                if refusal := view.undo_refusal:
                    raise refusal
                return Undo()
            case "hint":
                self.mover.put_down()
                if not self._hint:
                    self._hint = "thinking"
                    self._think(view)
                return None
            case "enter" if isinstance(self._hint, Hint) and not self.mover.cursor:
                if self.mover.picked in (None, self.mover.origin_of(self._hint.move)):
                    return self._hint.move
            case "cancel" if not self.mover.picked:
                self._hint = None
        return self.mover.act(action, view)

    def _follow(self, changed: Changed) -> None:
        view, me = changed.view, changed.view.seat
        drew = any(isinstance(event, Drew) and event.seat == me for event in changed.events)
        self.mover.hold(view.by_priority if isinstance(view, View) else (), drew)
        if changed.events:
            self._held = None
            self.mover.put_down()
        if view.turn != me:
            self._stop()
        elif drew:
            self._ahead = []

    def _suggested(self) -> Move | None:
        if isinstance(self._hint, Hint):
            return self._hint.move
        return self.coached if self.wanted and self.coached in self.wanted.legal_moves() else None

    def _keys_for(self, move: Move, view: View) -> str:
        origin = self.mover.origin_of(move)
        if self.mover.picked == origin:
            return cap(KEYS[move.target])
        if not isinstance(origin, Slot) and len(self.mover.centre_plays(origin, view)) == 1:
            return cap(KEYS[origin])
        return _("{key} then {next_key}").format(key=cap(KEYS[origin]), next_key=cap(KEYS[move.target]))

    def _places_for(self, picked: Origin, card: Card, view: View) -> str:
        targets = self.mover.targets(view)
        centres = "".join(cap(KEYS[place]) for place in targets if isinstance(place, Centre))
        sides = "".join(cap(KEYS[place]) for place in targets if not isinstance(place, Centre))
        if len(self.mover.centre_plays(picked, view)) == 1:
            centres = _("{keys} or {key} again").format(keys=centres, key=cap(KEYS[picked]))
        if not centres:
            message = _("{card}: {discard_keys} discards it and ends your turn.")
        elif sides:
            message = _("{card}: {play_keys} plays it, {discard_keys} discards it.")
        else:
            message = _("{card}: {play_keys} plays it.")
        return message.format(card=sign(card), play_keys=centres, discard_keys=sides)
