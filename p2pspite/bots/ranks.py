"""Cards as a bot counts them. Suits play no part, so a card is its rank, and a centre stack is its height."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from p2pspite.game.cards import KING, QUEEN, Card
from p2pspite.game.rules import Rules

Ranks = tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)  # a key of many caches, and so hashed by identity
class Ladder:
    """The ranks from the ace to `top`. A wild card counts as `wild`, the number after them."""

    top: int
    wild: int
    barred: Ranks  # what a wild card may not stand for, the ace aside

    def rank(self, card: Card) -> int:
        return card.rank if card.suit else self.wild  # where kings are wild, that is their own rank

    def ranks(self, cards: Iterable[Card]) -> Ranks:
        return tuple(map(self.rank, cards))

    def distance(self, height: int, goal: int) -> int:
        """How many cards a centre stack needs before it takes `goal`. After the top its place starts again."""
        if goal != self.wild:
            return (goal - 1 - height) % self.top
        return next(gap for gap in range(self.top) if (height + gap) % self.top + 1 not in self.barred)

    def as_tuned(self, rank: int) -> int:
        """The weights know only stacks built to the queen, so an ordinary king is valued as a queen."""
        return KING if rank == self.wild else min(rank, QUEEN)


def ladder_of(rules: Rules) -> Ladder:
    return _ladder(rules.top_rank, rules.top_rank + 1, rules.wild_barred)


_ladder = lru_cache(16)(Ladder)
