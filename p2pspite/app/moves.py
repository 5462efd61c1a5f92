"""The places on the table and their keys, and making a move out of keys and clicks.

A letter only picks a card up, and a digit puts it down. The rest is for clicks, and for Enter on what the arrows chose.
A pay-off card or a side card can only go to the centre, so one tap plays it unless the choice of stack matters. A hand
card can always be discarded instead, and holding back a card that fits is half the game, so one tap only picks it up.
A tap on a side stack may be meant for its top card: while any centre play is left, a discard takes two.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from p2pspite.game.cards import Card
from p2pspite.game.errors import AmbiguousMove, FitsNowhere, IllegalMove
from p2pspite.game.moves import PARTNERS_PAY_OFF, PAY_OFF, Centre, Move, PayOff, Side, Source
from p2pspite.game.notation import only_centre_play
from p2pspite.game.rules import HAND_SIZE
from p2pspite.game.view import Stack, View

from .guidance import ends_turn_early


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in the hand."""

    index: int


Origin = PayOff | Slot | Side  # the places that belong to a seat
Place = Origin | Centre

# Three rows under the left hand. Cards have letters, since a digit under a card would read as its rank.
SLOTS = {Slot(index): key for index, key in enumerate("asdfg")}
SIDES = {Side(index): key for index, key in enumerate("zxcv")}
CENTRES = {Centre(index): key for index, key in enumerate("12345")}
DISCARDS = {Side(index): key for index, key in enumerate("6789")}
# The partner's piles are under the right hand, in the rows of one's own.
PARTNERS: dict[Origin, str] = {PARTNERS_PAY_OFF: "o"}
PARTNERS |= {Side(index, partner=True): key for index, key in enumerate("m,./")}
KEYS: dict[Place, str] = dict([(PAY_OFF, "p"), *SLOTS.items(), *SIDES.items(), *CENTRES.items(), *PARTNERS.items()])
PLACES = {key: place for place, key in KEYS.items()}
# A letter only picks a card up, and a digit puts it down. So no word is a move.
DIGITS: dict[Place, str] = dict([*CENTRES.items(), *DISCARDS.items()])
TARGETS = {key: place for place, key in DIGITS.items()}


def is_partners(place: Place) -> bool:
    return place in PARTNERS


def as_partners(place: PayOff | Side) -> Origin:
    return replace(place, partner=True)


def on_own_panel(place: Origin) -> Origin:
    """A place as its owner knows it."""
    return place if isinstance(place, Slot) else replace(place, partner=False)


_ORIGINS: tuple[Origin, ...] = (PAY_OFF, *SLOTS, *SIDES, *PARTNERS)


@dataclass(frozen=True, slots=True)
class Touch:
    # A click or Enter; a letter or the start of a drag; a digit; the end of a drag
    how: Literal["tap", "lift", "put", "drop"]
    place: Place


Gesture = Touch | Literal["enter", "previous", "next", "put back"]


@dataclass(frozen=True, slots=True)
class Marks:
    """What is pointed out to the player while they move."""

    playable: Mapping[Place, str] = field(default_factory=dict)  # with the key of the target, or "?" for a choice
    picked: Origin | None = None
    targets: Collection[Place] = ()  # where the picked card may go
    pointed: Collection[Place] = ()  # by the arrow keys, a hint or the coach


class Mover:
    def __init__(self) -> None:
        self.slots: list[Card | None] = [None] * HAND_SIZE
        self.picked: Origin | None = None
        self.doubted: Side | None = None  # the discard that waits to be asked for again
        self.cursor: Place | None = None
        self._emptied: list[int] = []  # the slots that were played from, latest last

    def hold(self, hand: Stack, drew: bool) -> None:
        """Follow the hand. A draw sorts it. Between draws no card changes its slot, so a quick player's keys hold.

        Equal ranks keep the order given. In that of suits, a habit of taking the first would tell what is left.
        """
        held = Counter(card for card in self.slots if card)
        gone, back = held - Counter(hand), Counter(hand) - held
        if drew or back.total() > len(self._emptied):
            ordered = sorted(hand, key=lambda card: card.rank)
            self.slots, self._emptied = [*ordered, *[None] * (HAND_SIZE - len(hand))], []
            return
        for card in gone.elements():
            index = self.slot_of(card).index
            self.slots[index] = None
            self._emptied = [*(other for other in self._emptied if other != index), index]
        for card in back.elements():
            self.slots[self._emptied.pop()] = card

    def slot_of(self, card: Card) -> Slot:
        """Where a hand card lies. Of two alike, it is the one that is picked."""
        if isinstance(self.picked, Slot) and self.slots[self.picked.index] == card:
            return self.picked
        return Slot(self.slots.index(card))

    def origin_of(self, move: Move) -> Origin:
        return self.slot_of(move.source) if isinstance(move.source, Card) else move.source

    def put_down(self) -> None:
        self.picked = self.doubted = self.cursor = None

    def act(self, gesture: Gesture, view: View, suggested: Move | None) -> Move | None:
        """The move that a gesture completes, if any. Raises MoveError with the reason why it cannot be made."""
        doubted, self.doubted = self.doubted, None
        match gesture:
            case "previous" | "next":
                self._step(view, 1 if gesture == "next" else -1)
            case "enter" if place := self.cursor:
                move = self._touch(Touch("tap", place), view, doubted, suggested)
                if self.picked == place and not move:
                    self.cursor = next(iter(self.targets(view)), None)
                return move
            case Touch():
                self.cursor = None
                return self._touch(gesture, view, doubted, suggested)
            case _:
                self.put_down()
        return None

    def marks(self, view: View, suggested: Move | None) -> Marks:
        playable: dict[Place, str] = {}
        for origin in _ORIGINS:
            if plays := self.centre_plays(origin, view):
                playable[origin] = KEYS[plays[0].target] if len(plays) == 1 else "?"
        pointed: list[Place] = []
        if place := self.doubted or self.cursor:
            pointed = [place]
        elif suggested:
            origin = self.origin_of(suggested)
            pointed = [suggested.target if self.picked == origin else origin]
        return Marks(playable, self.picked, self.targets(view), pointed)

    def card(self, origin: Origin, view: View) -> Card | None:
        return self.slots[origin.index] if isinstance(origin, Slot) else view.card_at(origin)

    def _touch(self, touch: Touch, view: View, doubted: Side | None, suggested: Move | None) -> Move | None:
        place, picked = touch.place, self.picked
        if touch.how == "drop" and (isinstance(place, PayOff | Slot) or place == picked or not picked):
            self.put_down()
            return None
        is_discard = isinstance(picked, Slot) and touch.how == "tap"
        if isinstance(place, Centre) or (isinstance(place, Side) and (is_discard or touch.how in ("put", "drop"))):
            return self._aim(place, view, touch.how == "put" or place == doubted, suggested)

        self.picked = None
        card = self.card(place, view)
        if card is None:
            if not isinstance(place, Slot):
                view.require_card(place)
            return None
        plays = self.centre_plays(place, view)
        may_discard = isinstance(place, Slot) and any(move.is_discard for move in view.legal_moves())
        if not plays and not may_discard:
            if isinstance(place, Slot):
                self.picked = place  # or a click on a side stack, which comes next, would be taken for a play
                view.check(Move(card, Side(0)))  # says which ace is in the way
            raise FitsNowhere(card)
        if not plays and place == picked and touch.how == "tap":
            return None
        self.picked = place
        meant = touch.how == "tap" and (place == picked or not may_discard)
        return plays[0] if meant and len(plays) == 1 else None

    def _aim(self, target: Centre | Side, view: View, is_sure: bool, suggested: Move | None) -> Move | None:
        source = self._source(self.picked) if self.picked else None
        if source is None:
            return None
        move = Move(source, target)
        view.check(move)
        if isinstance(target, Side) and not is_sure and move != suggested and ends_turn_early(move, view):
            self.doubted = target
            return None
        return move

    def _step(self, view: View, step: int) -> None:
        places: list[Place] = self.targets(view) if self.picked else [o for o in _ORIGINS if self.card(o, view)]
        if self.cursor and self.cursor in places:
            self.cursor = places[(places.index(self.cursor) + step) % len(places)]
        elif places:
            self.cursor = places[0 if step > 0 else -1]

    def targets(self, view: View) -> list[Place]:
        source = self._source(self.picked) if self.picked else None
        return [move.target for move in view.legal_moves() if move.source == source]

    def centre_plays(self, origin: Origin, view: View) -> tuple[Move, ...]:
        """A card's plays to the centre: one for each rank that it could stand for."""
        if not (source := self._source(origin)) or not view.card_at(source):
            return ()
        try:
            return (only_centre_play(source, view),)
        except AmbiguousMove as ambiguous:
            return ambiguous.choices
        except IllegalMove:
            return ()

    def _source(self, origin: Origin) -> Source | None:
        return self.slots[origin.index] if isinstance(origin, Slot) else origin
