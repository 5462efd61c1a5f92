"""Weighted sums of points, with a short cut for points that this process has put together itself.

Nearly all the time in a proof goes into multiplying points, and `B` is six times as quick to multiply as any other.
If we made `P` as `3·B + 5·K`, then `w·P` is `3w·B + 5w·K`, and a hundred such points need two multiplications, not a
hundred. So `known_sum` keeps the terms of what it makes, and `weighted_sum` uses them in place of the point.

This changes no result. A point gets its terms only by being computed from them here, never by anybody's word, and a
point that has none is multiplied as usual, which is also what checks that it is in the subgroup. The terms are as
secret as a seed, and must never be sent or saved.
"""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce

from .group import BASE, NEUTRAL, ORDER, Point, minus, plus, times
from .threads import each

Term = tuple[int, Point]

MOST_KNOWN = 2**14  # three times what a usual game of four seats needs. The oldest go first.
_TERMS_AT_A_TIME = 4
_known: OrderedDict[Point, tuple[Term, ...]] = OrderedDict()


def weighted_sum(weights: Iterable[int], points: Iterable[Point]) -> Point:
    """The sum of each point times its weight."""
    terms = _simplified(zip(weights, points, strict=True))

    def add_up(some: Sequence[Term]) -> Point:
        return plus(*(times(*term) for term in some))

    return plus(*each(add_up, [terms[at : at + _TERMS_AT_A_TIME] for at in range(0, len(terms), _TERMS_AT_A_TIME)]))


def known_sum(*terms: Term) -> Point:
    """A sum whose terms are kept. Its points must be known to be in the subgroup."""
    terms = _simplified(terms)
    total = _total(terms)
    if total not in (BASE, NEUTRAL):
        _known[total] = terms
        if len(_known) > MOST_KNOWN:
            _known.popitem(last=False)
    return total


def sum_of(*terms: Term) -> Point:
    """A sum whose terms are kept if all its points are known. They must be known to be in the subgroup."""
    if all(is_known(point) for _, point in terms):
        return known_sum(*terms)
    added = (point if weight == 1 else weighted_sum([weight], [point]) for weight, point in terms if weight != -1)
    return reduce(minus, (point for weight, point in terms if weight == -1), plus(*added))


def multiple_of_base(*terms: Term) -> int | None:
    """`n`, if the terms alone show their sum to be `n·B`. That takes no multiplication at all."""
    match _simplified(terms):
        case [(weight, point)] if point == BASE:
            return weight
    return None


def is_known(point: Point) -> bool:
    return point == BASE or point in _known


@lru_cache(1)
def begin_game(match_id: bytes, number: int) -> None:
    """Drop the points of the last game: once, however many of the new one's seats are in this process."""
    forget()


def forget() -> None:
    """As in a new process."""
    _known.clear()
    _total.cache_clear()


@lru_cache(MOST_KNOWN)  # the audit makes a seat's shuffles a second time
def _total(terms: Sequence[Term]) -> Point:
    return plus(*(point if weight == 1 else times(weight, point) for weight, point in terms))


def _simplified(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Known points give way to their terms, and equal points are taken together."""
    weights: dict[Point, int] = {}
    for weight, point in terms:
        for factor, part in _known.get(point) or ((1, point),):
            weights[part] = weights.get(part, 0) + weight * factor
    return tuple((weight % ORDER, point) for point, weight in weights.items())
