"""The worth of a table, in pay-off cards still to be gained on the rivals."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from typing import NamedTuple

from . import features
from .features import End, Features
from .ranks import Ladder, Ranks
from .search_context import Outlook

_REMEMBERED = 4096  # for each group of features; more is hardly faster, and a playing peer should stay small

Worth = Callable[..., float]


class Ending(NamedTuple):
    """A tuple, since a turn makes thousands and a frozen dataclass is slow to build."""

    end: End
    heights: Ranks
    hand: Ranks
    sides: tuple[Ranks, ...]  # one's own, and then the partner's
    stock: int


class Heuristic:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        groups = (features.of_side_stack, features.of_hand, features.of_ready, features.of_reach)
        self._groups = [lru_cache(_REMEMBERED)(partial(self._weigh, group)) for group in groups]

    def for_turn(self, outlook: Outlook) -> Callable[[Ending], float]:
        centre = cache(partial(self._weigh, partial(features.of_centre, outlook)))
        of_side, of_hand, of_ready, of_reach = self._groups
        return partial(add_up, outlook, centre, of_side, of_hand, of_ready, of_reach)

    def _weigh(self, group: Callable[..., Features], *facts: object) -> float:
        return sum([self._weights.get(name, 0) * amount for name, amount in group(*facts)])


def add_up(
    outlook: Outlook, of_centre: Worth, of_side: Worth, of_hand: Worth, of_ready: Worth, of_reach: Worth, ending: Ending
) -> float:
    end, heights, hand, sides, stock = ending
    ladder = outlook.ladder
    worth = of_centre(end, heights, stock) + of_hand(ladder, end, hand)
    for stack in sides:
        worth += of_side(ladder, stack)
    for goal in outlook.goals:
        ready, wilds = _ready_in_hand(ladder, hand, goal)
        for stack in sides:
            more, wild = _ready_on_side(ladder, stack, goal)
            ready, wilds = ready | more, wilds + wild
        gap, fitting, barred = _centre_wants(ladder, heights, goal)
        lacking = ~ready & (1 << gap) - 1
        if lacking & barred:
            wilds = min(wilds, (lacking & ~barred).bit_count())
        worth += of_ready(end, ready)
        worth += of_reach(end, gap, lacking.bit_count(), wilds, len(hand), (ready & fitting).bit_count())
    return worth


@lru_cache(_REMEMBERED)
def _ready_in_hand(ladder: Ladder, hand: Ranks, goal: int) -> tuple[int, int]:
    """The ranks, as the bits of `features.of_ready`, and the number of wild cards."""
    return _bits(ladder, (rank for rank in hand if rank != ladder.wild), goal), hand.count(ladder.wild)


@lru_cache(_REMEMBERED)
def _ready_on_side(ladder: Ladder, stack: Ranks, goal: int) -> tuple[int, int]:
    """The same for a side stack: its top, and what lies below that in a run."""
    run: list[int] = []
    for rank in reversed(stack):
        if rank == ladder.wild or (run and rank != run[-1] + 1):
            break
        run.append(rank)
    return _bits(ladder, run, goal), stack[-1:] == (ladder.wild,)


@lru_cache(_REMEMBERED)
def _centre_wants(ladder: Ladder, heights: Ranks, goal: int) -> tuple[int, int, int]:
    """The gap from the nearest stack to the goal; and as bits, the ranks that fit now and those that are barred."""
    gap = min(ladder.distance(height, goal) for height in heights)
    barred = (rank for rank in ladder.barred if rank <= ladder.top)
    return gap, _bits(ladder, (height + 1 for height in heights), goal), _bits(ladder, barred, goal)


def _bits(ladder: Ladder, ranks: Iterable[int], goal: int) -> int:
    return sum({1 << (goal - 1 - rank) % ladder.top for rank in ranks})
