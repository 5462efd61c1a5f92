"""What can be seen of the table, from a seat or by an onlooker, and which moves that allows a seat.

Legality depends on nothing that is hidden from the mover, so it is decided here, once, for the engine, the bots and
every interface.
"""

from dataclasses import dataclass, field, replace

from .cards import ACE, Card
from .errors import AceFirst, CannotUndo, DiscardNotFromHand, DiscardOnPartner, Misfit, NoCardAt, NoPartner, NoSuchStack
from .moves import PARTNERS_PAY_OFF, PAY_OFF, Centre, Move, PayOff, Side, Source
from .rules import SIDE_STACKS, UNDOS_PER_TURN, Rules
from .seats import Seats

Stack = tuple[Card, ...]  # bottom first
_SIDES = tuple(map(Side, range(SIDE_STACKS)))
_PARTNERS_PILES: tuple[Source, ...] = (PARTNERS_PAY_OFF, *(Side(index, partner=True) for index in range(SIDE_STACKS)))


@dataclass(frozen=True, slots=True)
class Piles:
    """One player's cards, as far as everybody can see them."""

    payoff: int  # counts the top card too
    payoff_top: Card | None  # None while it is face down, or when the pile is empty
    hand: int
    sides: tuple[Stack, ...]
    out: bool = False  # has withdrawn, in this game or an earlier one; whatever lies here is out of play
    shown: Stack = ()  # the hand that it left behind, once that is known


@dataclass(frozen=True, slots=True)
class TableView:
    """The table as anybody sees it: a seat, which gets a `View`, or an onlooker, who has no seat and no hand."""

    rules: Rules
    seat: int | None
    turn: int | None  # None before the start is settled, and after the end
    hand: Stack  # in the order drawn
    stock: int
    centre: tuple[Stack, ...]  # a completed stack stays here until it is shuffled or set aside
    players: tuple[Piles, ...]  # by seat
    returned: tuple[Stack, ...] = ()  # the completed stacks that went back to the stock, oldest first
    undoable: int = 0  # centre plays since the last draw, turned-up card, shuffle or completed stack
    undos: int = 0  # taken this turn
    aside: tuple[Stack, ...] = ()  # the completed stacks that wait for the stock to run short, oldest first
    restocked: int = 0  # how many of `returned`, the last ones, went under the stock in one shuffle

    @property
    def seats(self) -> Seats:
        """Those that are still in."""
        return self.rules.seats.without(seat for seat, piles in enumerate(self.players) if piles.out)

    @property
    def aside_count(self) -> int:
        return sum(map(len, self.aside))

    def payoff_left(self, seat: int) -> int:
        """The pay-off cards that a seat's team has still to play."""
        return sum(self.players[member].payoff for member in self.rules.seats.team(seat))

    def needs(self, index: int) -> int:
        """The rank that a centre stack takes next."""
        return len(self.centre[index]) + 1

    def fits(self, card: Card, index: int) -> bool:
        needed = self.needs(index)
        return self.rules.wild_may_be(needed) if self.rules.is_wild(card) else card.rank == needed


@dataclass(frozen=True, slots=True)
class View(TableView):
    """The table from a seat."""

    seat: int
    # The hand in the secret order in which equal cards are played. Age or suit would tell the others what is left.
    priority: Stack = field(default=(), compare=False)

    @property
    def by_priority(self) -> Stack:
        return self.priority or self.hand

    @property
    def mine(self) -> Piles:
        return self.players[self.seat]

    @property
    def partner(self) -> int | None:
        return self.rules.seats.partner(self.seat)

    @property
    def opponents(self) -> tuple[int, ...]:
        """Those that are still in, in the order in which they play after this seat."""
        return self.seats.opponents(self.seat)

    def owner(self, source: Source) -> int:
        """The seat whose card a source gives, or NoPartner."""
        if isinstance(source, Card) or not source.partner:
            return self.seat
        if (partner := self.partner) is None:
            raise NoPartner
        return partner

    def card_at(self, source: Source) -> Card | None:
        if isinstance(source, Card):
            return source if source in self.hand else None
        if source.partner and not self.rules.partners:
            return None
        piles = self.players[self.owner(source)]
        if isinstance(source, PayOff):
            return piles.payoff_top
        return piles.sides[source.index][-1] if 0 <= source.index < SIDE_STACKS and piles.sides[source.index] else None

    def legal_moves(self) -> list[Move]:
        """Every distinct card move that this seat has on its turn: centre plays first, then discards.

        There is always one. A mover has a card in hand, and only an ace that can be played keeps it from discarding.
        """
        hand = list(dict.fromkeys(self.hand))
        sources: list[Source] = [PAY_OFF, *hand, *_SIDES, *self._partners_piles]
        moves = [
            Move(source, Centre(index))
            for source in sources
            if (card := self.card_at(source))
            for index in range(len(self.centre))
            if self.fits(card, index)
        ]
        if not (self._forced_face_up_ace() or self._forced_hand_ace()):
            moves += [Move(card, side) for card in hand for side in _SIDES]
        return moves

    def with_first_equal(self, move: Move) -> Move:
        """For a player that goes by rank alone: the same move, with the first of the hand's equal cards."""
        if not isinstance(card := move.source, Card):
            return move
        kind = card.rank, self.rules.is_wild(card)
        return replace(
            move, source=next(one for one in self.by_priority if (one.rank, self.rules.is_wild(one)) == kind)
        )

    def require_card(self, source: Source) -> Card:
        """The card that a source gives, or IllegalMove."""
        if card := self.card_at(source):
            return card
        self.owner(source)
        if isinstance(source, Side):
            _require_stack(source, SIDE_STACKS)
        raise NoCardAt(source)

    def check(self, move: Move) -> Card:
        """The card that a move takes, or IllegalMove with the reason."""
        card = self.check_in_public(move)
        if move.is_discard and (ace := self._forced_hand_ace()):
            raise AceFirst(ace)
        return card

    def check_in_public(self, move: Move) -> Card:
        """As `check`, but for `forced_hand_aces`, which the other seats can judge only after the game."""
        card, target = self.require_card(move.source), move.target
        if isinstance(target, Side):
            _require_stack(target, SIDE_STACKS)
            if not isinstance(move.source, Card):
                raise DiscardNotFromHand
            if target.partner:
                raise DiscardOnPartner if self.rules.partners else NoPartner
            if ace := self._forced_face_up_ace():
                raise AceFirst(ace)
            return card
        _require_stack(target, len(self.centre))
        if not self.fits(card, target.index):
            raise Misfit(card, target, self.needs(target.index), self.rules.is_wild(card))
        return card

    @property
    def undo_refusal(self) -> CannotUndo | None:
        """Why this seat cannot take a play back now, or None if it can."""
        if not self.rules.undo:
            return CannotUndo("off")
        if self.turn != self.seat or not self.undoable:
            return CannotUndo("nothing")
        return CannotUndo("used-up") if self.undos >= UNDOS_PER_TURN else None

    @property
    def can_undo(self) -> bool:
        return self.undo_refusal is None

    @property
    def _partners_piles(self) -> tuple[Source, ...]:
        return _PARTNERS_PILES if self.rules.partners else ()

    def _forced_face_up_ace(self) -> Source | None:
        return self._playable_ace((PAY_OFF, *_SIDES, *self._partners_piles)) if self.rules.forced_aces else None

    def _forced_hand_ace(self) -> Source | None:
        return self._playable_ace(self.hand) if self.rules.forced_hand_aces else None

    def _playable_ace(self, sources: tuple[Source, ...]) -> Source | None:
        if all(self.centre):
            return None
        return next((source for source in sources if (card := self.card_at(source)) and card.rank == ACE), None)


def _require_stack(stack: Side | Centre, count: int) -> None:
    if not 0 <= stack.index < count:
        raise NoSuchStack(stack, count)
