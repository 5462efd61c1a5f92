"""How far some cards can carry each centre stack, in bits, since a turn asks thousands of times.

A set of *ranks* has bit `r - 1` for rank `r`. A set of *steps* is counted from a stack's height: bit 0 is the card that
it takes next, and after the top rank come the ace and the rest again. A *supply* has, for every height, the steps that
some cards can give, in 16 bits each. So the supply of a hand and four side stacks is the `|` of five numbers.
"""

from collections import Counter
from functools import lru_cache
from math import sqrt

from .ranks import Ladder, Ranks

SEEN_DEEP = 6  # cards of a side stack
CERTAIN = 23  # the highest grade of `bridge`
_REMEMBERED = 2048

Way = tuple[int, int, int]  # the cards lacking from the best stack and from the second best; the ranks of the former


def steps_at(supply: int, height: int) -> int:
    return supply >> 16 * height & 0xFFFF


def as_ranks(top: int, steps: int, height: int) -> int:
    return (steps << height | steps >> top - height) & (1 << top) - 1


@lru_cache(_REMEMBERED)
def supply_of(ladder: Ladder, stack: Ranks) -> tuple[int, int]:
    """The supply of a side stack, whose cards come off only in rising order; and the wild cards on top of it."""
    cards, wilds, supply = list(stack), 0, 0
    while cards and cards[-1] == ladder.wild:
        cards.pop()
        wilds += 1
    for height in range(ladder.top):
        last = -1
        for rank in reversed(cards[-SEEN_DEEP:]):
            if rank == ladder.wild or (step := (rank - 1 - height) % ladder.top) <= last:
                break
            supply, last = supply | 1 << 16 * height + step, step
    return supply, wilds


def lacking_from(supply: int, height: int, gap: int) -> int:
    """Those of the next `gap` steps that the supply does not give."""
    return ~(supply >> 16 * height) & (1 << gap) - 1


def way_to(ladder: Ladder, supply: int, heights: Ranks, goal: int) -> Way:
    if goal == ladder.wild:
        return 0, 0, 0
    least, second, missing, top = 99, 99, 0, ladder.top
    for height in heights:
        steps = lacking_from(supply, height, (goal - 1 - height) % top)
        if (lacking := steps.bit_count()) < least:
            least, second, missing = lacking, least, as_ranks(top, steps, height)
        elif lacking < second:
            second = lacking
    return least, second, missing


def covers(top: int, supply: int, heights: Ranks, wilds: int) -> tuple[int, int, int]:
    """The ranks that some centre stack can be made to take: without wild cards, with these, and with one more."""
    now = wild = more = 0
    for height in heights:
        one, two, three = _covers(top, supply >> 16 * height & 0xFFFF, height, wilds)
        now, wild, more = now | one, wild | two, more | three
    return now, wild, more


@lru_cache(4 * _REMEMBERED)
def _covers(top: int, steps: int, height: int, wilds: int) -> tuple[int, int, int]:
    found = []
    for _ in range(wilds + 2):
        found.append(as_ranks(top, (steps ^ steps + 1) & (1 << top) - 1, height))
        steps |= steps + 1
    return found[0], found[-2], found[-1]


def bridge(ladder: Ladder, barred: int, unseen: Counter[int], missing: int, wilds: int, draws: int) -> int:
    """The chance that `wilds` and `draws` unseen cards supply the `missing` ranks, as a grade from 0 to `CERTAIN`.

    It takes the missing ranks to be equally common. The grades go by the chance's square root, so small ones differ.
    """
    lacking, natural = missing.bit_count(), (missing & barred).bit_count()
    need = max(lacking - wilds, natural)
    if not need or need > draws:
        return 0 if need else CERTAIN
    copies = sum(unseen[rank + 1] for rank in range(ladder.top) if missing >> rank & 1)
    whole, wild = lacking * max(unseen.total(), 1), unseen[ladder.wild] * lacking if need > natural else 0
    ways = [1] + [0] * need  # by the number of useful cards drawn
    for _ in range(draws):
        ways[need] *= whole
        for got in reversed(range(need)):
            useful = (lacking - got) * copies + wild
            ways[got + 1] += ways[got] * useful
            ways[got] *= whole - useful
    return min(CERTAIN - 1, int(CERTAIN * sqrt(ways[need] / whole**draws)))
