"""One game of Spite and Malice, played without knowing the face-down cards.

No peer may know the deck, so the engine cannot either. It holds each face-down card as a `Handle`, a place in
the output of some shuffle, and instead of shuffling or looking it says what it needs next:

    Shuffle   these cards mixed            answer with `shuffled()`
    TurnUp    these cards shown to all     answer with `turned_up(cards)`
    Deal      these cards shown to a seat  answer with `dealt()`
    MoveBy    a decision from a seat       answer with `play(...)`, `undo()` or `withdraw(seat)`

The protocol answers with cryptography and `open_game.OpenGame` with ordinary cards; the rules exist only here. The need
is worked out from the table alone, in `_next_need`, whose order is the order in which the rules take effect.
An answer that is refused changes nothing.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from .cards import ACE, Card
from .events import (
    Drew,
    GameEvent,
    Outcome,
    Played,
    Reason,
    Restocked,
    Returned,
    SetAside,
    Tied,
    TurnedUp,
    Undone,
    Withdrew,
)
from .moves import Move, PayOff, Side
from .rules import HAND_SIZE, SIDE_STACKS, Rules
from .view import Piles, Stack, TableView, View


@dataclass(frozen=True, slots=True)
class Handle:
    """A face-down card: the one at `position` in the result of shuffle number `shuffle`."""

    shuffle: int
    position: int


@dataclass(frozen=True, slots=True)
class Mixed(Handle):
    """A card in a hand that its owner has mixed. Here `shuffle` counts the game's mixes."""


@dataclass(frozen=True, slots=True)
class Shuffle:
    number: int
    cards: tuple[Card | Handle, ...]


@dataclass(frozen=True, slots=True)
class TurnUp:
    cards: tuple[Handle, ...]


@dataclass(frozen=True, slots=True)
class Deal:
    seat: int
    cards: tuple[Handle, ...]


@dataclass(frozen=True, slots=True)
class MoveBy:
    seat: int


Need = Shuffle | TurnUp | Deal | MoveBy
_Seen = TypeVar("_Seen", bound=TableView)


@dataclass(frozen=True, slots=True)
class _Play:
    """A centre play that can still be taken back, with the hand as it was before."""

    move: Move
    hand: list[Handle]


@dataclass(frozen=True, slots=True)
class Discard:
    """What an audit needs of a discard, to judge it by `forced_hand_aces` once the hands are known."""

    seat: int
    hand: tuple[Handle, ...]  # with the discarded card
    ace_fits: bool  # a centre stack was empty

    def kept_ace(self, face_of: Callable[[Handle], Card]) -> bool:
        return self.ace_fits and any(face_of(handle).rank == ACE for handle in self.hand)


class Game:
    def __init__(self, rules: Rules, out: Iterable[int] = ()) -> None:
        """The seats that are `out` withdrew in an earlier game, and get no cards."""
        self.rules = rules
        self.seats = rules.seats  # all of them; every list by seat has an item for each
        self.playing = rules.seats.without(out)  # those that are still in
        self.payoffs: list[list[Card | Handle]] = [[] for _ in self.seats]  # top first
        self.stock: list[Handle] = []  # top first
        self.hands: list[list[Handle]] = [[] for _ in self.seats]
        self.sides: list[list[Stack]] = [[()] * SIDE_STACKS for _ in self.seats]
        self.centre: list[Stack] = [()] * rules.centre_stacks
        self.returned: tuple[Stack, ...] = ()
        self.aside: tuple[Stack, ...] = ()
        self.turn: int | None = None
        self.moves: list[Move] = []  # those that stand
        self.discards: list[Discard] = []
        self.outcome: Outcome | None = None
        self.shuffles = 0
        self._restocked = 0
        self._shown: dict[int, Stack] = {}
        self._tied: list[int] = []  # the seats whose pay-off piles are still to be shuffled
        self._must_draw = False
        self._undoable: list[_Play] = []
        self._undos = 0
        self.need = self._next_need()  # None once the game is over

    @property
    def still_in(self) -> tuple[int, ...]:
        return tuple(self.playing)

    @property
    def out(self) -> tuple[int, ...]:
        return tuple(sorted(self.playing.out))

    @property
    def can_withdraw(self) -> bool:
        """Whether the others would play on after a resignation. If not, it is for `concede`."""
        return len(self.playing.teams) > 2

    def view(self, seat: int, faces: Mapping[Handle, Card]) -> View:
        """The table from a seat. Its hand lists those of its cards whose `faces` are given."""
        hand = tuple(faces[handle] for handle in self.hands[seat] if handle in faces)
        return self._seen_as(View, seat, hand, len(self._undoable), self._undos)

    def onlooker_view(self) -> TableView:
        return self._seen_as(TableView, None, hand=(), undoable=0, undos=0)

    def shuffled(self) -> list[GameEvent]:
        assert isinstance(self.need, Shuffle)
        mixed = [Handle(self.shuffles, position) for position in range(len(self.need.cards))]
        events: list[GameEvent] = []
        if self.shuffles == 0:
            for seat in self.playing:
                size = self.rules.pile(seat)
                self.payoffs[seat], mixed = [*mixed[:size]], mixed[size:]
            self.stock = mixed
        elif self._tied:
            self.payoffs[self._tied.pop(0)] = [*mixed]
        elif self.aside:
            self.returned, self._restocked, self.aside = self.returned + self.aside, len(self.aside), ()
            self.stock = self.stock + mixed
            events.append(Restocked(len(mixed)))
        else:
            index = [len(stack) for stack in self.centre].index(self.rules.top_rank)
            self.returned += (self.centre[index],)
            self.centre[index] = ()
            self.stock = self.stock + mixed if self.rules.completed == "under" else mixed
            events.append(Returned(index))
        self.shuffles += 1
        return self._go_on(events)

    def turned_up(self, cards: Sequence[Card]) -> list[GameEvent]:
        assert isinstance(self.need, TurnUp)
        seats = tuple(self._face_down_tops())  # after a tie only the tied seats, so only they compare again
        events: list[GameEvent] = []
        for seat, card in zip(seats, cards, strict=True):
            self.payoffs[seat][0] = card
            events.append(TurnedUp(seat, card))
        if self.turn is None:
            highest = max(card.rank for card in cards)
            best = tuple(seat for seat, card in zip(seats, cards, strict=True) if card.rank == highest)
            if len(best) > 1:
                self._tied = list(best)
                events.append(Tied(best))
            else:
                self._begin_turn(best[0])
        return self._go_on(events)

    def dealt(self) -> list[GameEvent]:
        assert isinstance(self.need, Deal)
        seat, cards = self.need.seat, self.need.cards
        self.hands[seat] = [*self.hands[seat], *cards]
        del self.stock[: len(cards)]
        self._must_draw = False
        return self._go_on([Drew(seat, len(cards))])

    def mixed(self, seat: int, number: int) -> None:
        """Give new handles to a hand that has just been drawn, since nobody can follow its cards through a mix."""
        assert not self._undoable
        self.hands[seat] = [Mixed(number, position) for position in range(len(self.hands[seat]))]

    def play(self, move: Move, slot: int | None = None) -> list[GameEvent]:
        """Make a move. For a hand card, the caller vouches that it is the one at `slot` in the hand."""
        assert isinstance(self.need, MoveBy)
        seat = self.need.seat
        hand = self.hands[seat]
        shown = {hand[slot]: move.source} if slot is not None and isinstance(move.source, Card) else {}
        view = self.view(seat, shown)
        card, owner = view.check_in_public(move), view.owner(move.source)

        match move.source:
            case PayOff():
                del self.payoffs[owner][0]
            case Side(index):
                self.sides[owner][index] = self.sides[owner][index][:-1]
            case Card():
                self.hands[seat] = [handle for handle in hand if handle not in shown]
        self.moves.append(move)

        index = move.target.index
        if move.is_discard:
            self.sides[seat][index] += (card,)
            self.discards.append(Discard(seat, tuple(hand), not all(self.centre)))
            self._begin_turn(self.playing.after(seat))
            return self._go_on([Played(seat, move, card, card.rank)])
        self.centre[index] += (card,)
        self._undoable.append(_Play(move, hand))
        self._must_draw = not self.hands[seat]
        events: list[GameEvent] = [Played(seat, move, card, len(self.centre[index]))]
        if not self.payoffs[owner] and not self._left(team := self.seats.team(seat)):
            self.outcome = Outcome.won_by(team, "payoff", self._left(self.playing.opponents(seat)) + self.rules.bonus)
        elif self.rules.completed == "aside" and len(self.centre[index]) == self.rules.top_rank:
            self.aside += (self.centre[index],)
            self.centre[index] = ()
            self._undoable.clear()
            events.append(SetAside(index))
        return self._go_on(events)

    def undo(self) -> list[GameEvent]:
        assert isinstance(self.need, MoveBy)
        seat = self.need.seat
        view = self.view(seat, {})
        if refusal := view.undo_refusal:
            raise refusal
        play = self._undoable.pop()
        stack = self.centre[play.move.target.index]
        self.centre[play.move.target.index] = stack[:-1]
        self.hands[seat] = play.hand
        match play.move.source:
            case Side(index) as source:
                self.sides[view.owner(source)][index] += stack[-1:]
            case PayOff() as source:  # the last card of one partner's pile, which turned nothing up
                self.payoffs[view.owner(source)] = [stack[-1]]
        self.moves.pop()
        self._undos += 1
        return [Undone(seat, play.move, stack[-1])]

    def withdraw(self, seat: int) -> list[GameEvent]:
        """Take a seat out of the match in place of its move. Its cards stay where they lie."""
        assert self.need == MoveBy(seat) and self.can_withdraw
        self.playing = self.playing.without([seat])
        self._begin_turn(self.playing.after(seat))
        return self._go_on([Withdrew(seat)])

    def show_hand(self, seat: int, cards: Sequence[Card]) -> None:
        """Put the faces of a withdrawn seat's hand into every view."""
        assert seat in self.playing.out and len(cards) == len(self.hands[seat])
        self._shown[seat] = tuple(cards)

    def concede(self, seat: int, reason: Reason) -> None:
        """End the game against a seat's team, whatever it was waiting for, and in place of any outcome that it had."""
        points = self._left(self.seats.team(seat)) + self.rules.bonus
        self.outcome = Outcome.conceded_by(seat, self.playing, reason, points)
        self._go_on([])

    def take_up(self, turn: int, restocked: int = 0) -> None:
        """Go on from cards that the caller has laid out itself, with a seat that has drawn already."""
        self.shuffles, self.turn, self._restocked = 1, turn, restocked
        self._go_on([])

    def _next_need(self) -> Need | None:
        if self.outcome:
            return None
        if self.shuffles == 0:
            return Shuffle(0, self.rules.deck)
        if self._tied:
            return Shuffle(self.shuffles, tuple(self.payoffs[self._tied[0]]))
        for stack in self.centre:
            if len(stack) == self.rules.top_rank:
                return Shuffle(self.shuffles, stack if self.rules.completed == "under" else (*self.stock, *stack))
        if face_down := self._face_down_tops():
            return TurnUp(tuple(face_down.values()))
        assert self.turn is not None
        if self._must_draw and self.aside and len(self.stock) < self._missing(self.turn):
            return Shuffle(self.shuffles, tuple(card for stack in self.aside for card in stack))
        if self._must_draw:
            return Deal(self.turn, tuple(self.stock[: self._missing(self.turn)]))
        return MoveBy(self.turn)

    def _go_on(self, events: list[GameEvent]) -> list[GameEvent]:
        self.need = self._next_need()
        if isinstance(self.need, Deal) and len(self.need.cards) < self._missing(self.need.seat):
            self.outcome, self.need = self._stock_out(), None
        if not isinstance(self.need, MoveBy):
            self._undoable.clear()  # something is about to be shown or mixed, and no undo may cross that
        return events

    def _stock_out(self) -> Outcome:
        left = {team: self._left(team) for team in self.playing.teams}
        fewest = min(left.values())
        best = [team for team, count in left.items() if count == fewest]
        if self.rules.stock_out == "draw" or len(best) > 1:
            return Outcome(None, "stock", 0)
        return Outcome.won_by(best[0], "stock", sum(count - fewest for count in left.values()) + self.rules.bonus)

    def _left(self, seats: Sequence[int]) -> int:
        """The pay-off cards that these seats have still to play, dealt or not."""
        return sum(len(self.payoffs[seat]) if self.shuffles else self.rules.pile(seat) for seat in seats)

    def _face_down_tops(self) -> dict[int, Handle]:
        return {seat: top for seat, pile in enumerate(self.payoffs) if pile and isinstance(top := pile[0], Handle)}

    def _begin_turn(self, seat: int) -> None:
        self.turn, self._must_draw, self._undos = seat, True, 0

    def _missing(self, seat: int) -> int:
        return HAND_SIZE - len(self.hands[seat])

    def _seen_as(self, kind: type[_Seen], seat: int | None, hand: Stack, undoable: int, undos: int) -> _Seen:
        return kind(
            rules=self.rules,
            seat=seat,
            turn=None if self.outcome else self.turn,
            hand=hand,
            stock=len(self.stock),
            centre=tuple(self.centre),
            players=tuple(map(self._piles, self.seats)),
            returned=self.returned,
            aside=self.aside,
            restocked=self._restocked,
            undoable=undoable,
            undos=undos,
        )

    def _piles(self, seat: int) -> Piles:
        pile = self.payoffs[seat]
        top = pile[0] if pile and isinstance(pile[0], Card) else None
        out, shown = seat in self.playing.out, self._shown.get(seat, ())
        return Piles(len(pile), top, len(self.hands[seat]), tuple(self.sides[seat]), out, shown)
