"""What one seat can see of the table, and which moves that allows.

Legality depends on nothing that is hidden from the mover, so it is decided here, once, for the engine, the bots and
every interface.
"""

from dataclasses import dataclass

from .cards import ACE, Card, a_rank
from .moves import PAY_OFF, Centre, IllegalMove, Move, PayOff, Side, Source
from .rules import SIDE_STACKS, UNDOS_PER_TURN, Rules

Stack = tuple[Card, ...]  # bottom first
_SIDES = tuple(map(Side, range(SIDE_STACKS)))


@dataclass(frozen=True, slots=True)
class Piles:
    """One player's cards, as far as both can see them."""

    payoff: int  # counts the top card too
    payoff_top: Card | None  # None while it is face down, or when the pile is empty
    hand: int
    sides: tuple[Stack, ...]


@dataclass(frozen=True, slots=True)
class View:
    rules: Rules
    seat: int
    turn: int | None  # None before the start is settled, and after the end
    hand: Stack  # in the order drawn
    stock: int
    centre: tuple[Stack, ...]  # a completed stack stays here until it has been shuffled
    players: tuple[Piles, Piles]
    returned: tuple[Stack, ...] = ()  # the completed stacks that went back to the stock, oldest first
    undoable: int = 0  # centre plays since the last draw, turned-up card or shuffle
    undos: int = 0  # taken this turn

    @property
    def mine(self) -> Piles:
        return self.players[self.seat]

    @property
    def theirs(self) -> Piles:
        return self.players[1 - self.seat]

    def needs(self, index: int) -> int:
        """The rank that a centre stack takes next."""
        return len(self.centre[index]) + 1

    def fits(self, card: Card, index: int) -> bool:
        needed = self.needs(index)
        return (needed != ACE or self.rules.wild_ace) if card.wild else card.rank == needed

    def card_at(self, source: Source) -> Card | None:
        match source:
            case PayOff():
                return self.mine.payoff_top
            case Side(index):
                return self.mine.sides[index][-1] if 0 <= index < SIDE_STACKS and self.mine.sides[index] else None
            case Card():
                return source if source in self.hand else None

    def legal_moves(self) -> list[Move]:
        """Every distinct card move that this seat has on its turn: centre plays first, then discards."""
        hand = list(dict.fromkeys(self.hand))
        sources: list[Source] = [PAY_OFF, *hand, *_SIDES]
        moves = [
            Move(source, Centre(index))
            for source in sources
            if (card := self.card_at(source))
            for index in range(len(self.centre))
            if self.fits(card, index)
        ]
        if not self._forced_ace():
            moves += [Move(card, side) for card in hand for side in _SIDES]
        return moves

    def require_card(self, source: Source) -> Card:
        """The card that a source gives, or IllegalMove."""
        if card := self.card_at(source):
            return card
        match source:
            case Card():
                raise IllegalMove(f"there is no {source.words} in your hand")
            case Side(index):
                _require_stack("side", index, SIDE_STACKS)
                raise IllegalMove(f"side stack {index + 1} is empty")
            case PayOff():
                raise IllegalMove("no pay-off card is face up")

    def check(self, move: Move) -> Card:
        """The card that a move takes, or IllegalMove with the reason."""
        card, index = self.require_card(move.source), move.target.index
        if move.is_discard:
            _require_stack("side", index, SIDE_STACKS)
            if not isinstance(move.source, Card):
                raise IllegalMove("only a hand card can go on a side stack")
            if ace := self._forced_ace():
                where = f"side stack {ace.index + 1}" if isinstance(ace, Side) else "your pay-off pile"
                raise IllegalMove(f"the ace on {where} must be played before you discard")
            return card
        _require_stack("centre", index, len(self.centre))
        if not self.fits(card, index):
            reason = ", and a wild card may not start a stack" if card.wild else ""
            raise IllegalMove(f"centre stack {index + 1} needs {a_rank(self.needs(index))}{reason}")
        return card

    @property
    def undo_refusal(self) -> str | None:
        """Why this seat cannot take a play back now, or None if it can."""
        if not self.rules.undo:
            return "this table plays without undo"
        if self.turn != self.seat or not self.undoable:
            return "there is no play to take back: undo stops at a discard, a draw, a turned-up card or a shuffle"
        if self.undos >= UNDOS_PER_TURN:
            return f"you have used all {UNDOS_PER_TURN} undos of this turn"
        return None

    @property
    def can_undo(self) -> bool:
        return self.undo_refusal is None

    def _forced_ace(self) -> Source | None:
        if self.rules.forced_aces and not all(self.centre):
            face_up: list[Source] = [PAY_OFF, *_SIDES]
            return next((source for source in face_up if (card := self.card_at(source)) and card.rank == ACE), None)
        return None


def _require_stack(kind: str, index: int, count: int) -> None:
    if not 0 <= index < count:
        raise IllegalMove(f"there is no {kind} stack {index + 1}: they are numbered 1 to {count}")
