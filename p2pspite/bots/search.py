"""The best way through a turn, as far as it can be foreseen.

Breadth first through every table that centre plays can reach, each visited once. A plan ends with a pay-off card,
with an empty hand, or with a discard. The search stops after a fixed number of tables and never looks at a clock, so
the same view always gives the same plan.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from sys import maxsize

from p2pspite.game.cards import ACE
from p2pspite.game.moves import PARTNERS_PAY_OFF, PAY_OFF, Centre, Move, PayOff, Side, Source
from p2pspite.game.rules import HAND_SIZE, SIDE_STACKS, Rules
from p2pspite.game.view import View

from .heuristic import Ending, Heuristic
from .ranks import Ranks, ladder_of
from .search_context import Outlook

MOST_TABLES = 3000
MOST_DISCARDING = 400  # beyond these, only chains to a pay-off card or to an empty hand are looked for
_WIN = 1000.0
# Before a pay-off card, a play that is not needed for it had better wait until the next one has been seen.
_HASTE = 0.04

# From a hand card's rank or a place, to a centre stack's height or a side stack.
Play = tuple[int | Source, int | Side]
Candidate = tuple[Ending, tuple[Play, ...]]
_Table = tuple[Ranks, Ranks, tuple[Ranks, ...], int]  # heights and hand, both sorted; side stacks; stock
_SIDES = tuple(Side(index, partner) for partner in (False, True) for index in range(SIDE_STACKS))


@dataclass(frozen=True, slots=True)
class Plan:
    moves: tuple[Move, ...]
    ending: Ending
    goal: PayOff | None  # the pile whose card is played, or can be as soon as the hand has been filled again


def _is_plain_pair(rules: Rules) -> bool:
    """A table so small that, with forced aces, there is time to weigh the discards of every position in the search."""
    return (
        (rules.players, rules.packs, rules.build_to, rules.bonus) == (2, 2, "queen", 0)
        and rules.centre_stacks <= 4
        and rules.completed != "aside"
        and not (rules.payoffs or rules.wild_barred or rules.forced_hand_aces)
    )


def best_plan(view: View, heuristic: Heuristic) -> Plan:
    discarding = maxsize if view.rules.forced_aces and _is_plain_pair(view.rules) else MOST_DISCARDING
    search = Search(view, MOST_TABLES, discarding)
    worth = heuristic.for_turn(Outlook(view))
    is_last = view.payoff_left(view.seat) == 1

    def appeal(candidate: Candidate) -> float:
        ending, plays = candidate
        if is_last and search.goal_reached(ending, plays):
            return _WIN - len(plays)
        return worth(ending) + (1 - _HASTE * len(plays) if ending.end == "payoff" else 0)

    return search.plan(*max(search.candidates(), key=appeal))


def table_of(view: View) -> _Table:
    ranks = ladder_of(view.rules).ranks
    heights, hand = tuple(sorted(map(len, view.centre))), tuple(sorted(ranks(view.hand)))
    stacks = view.mine.sides + (() if view.partner is None else view.players[view.partner].sides)
    return heights, hand, tuple(map(ranks, stacks)), view.stock + view.aside_count


class Search:
    def __init__(self, view: View, most_tables: int, most_discarding: int) -> None:
        self._most_tables, self._most_discarding = most_tables, most_discarding
        self._view, self._ladder = view, ladder_of(view.rules)
        piles = (PAY_OFF, PARTNERS_PAY_OFF)
        self._goals = [(pile, self._ladder.rank(top)) for pile in piles if (top := view.card_at(pile))]
        self._wild_fits = [view.rules.wild_may_be(height + 1) for height in range(self._ladder.top)]

    def candidates(self) -> Iterator[Candidate]:
        """The shortest first."""
        found = False
        for candidate in self._candidates(aces_first=False):
            found = True
            yield candidate
        if not found:  # with many forced aces, the tables may be used up before one at which the turn can end
            yield from self._candidates(aces_first=True)

    def plan(self, ending: Ending, plays: tuple[Play, ...]) -> Plan:
        return Plan(moves_of(self._view, plays), ending, self.goal_reached(ending, plays))

    def _candidates(self, aces_first: bool) -> Iterator[Candidate]:
        view, start = self._view, table_of(self._view)
        queue: list[tuple[_Table, tuple[Play, ...]]] = [(start, ())]
        seen = {start}
        any_forced = view.rules.forced_aces or view.rules.forced_hand_aces
        for number, (table, plays) in enumerate(queue):
            heights, hand, sides, stock = table
            if not hand:
                yield Ending("refill", *table), plays
            elif payoffs := self._payoffs(heights):
                for pile, height in payoffs:
                    after, refilled = self._raised(heights, height, stock)
                    yield Ending("payoff", after, hand, sides, refilled), (*plays, (pile, height))
            else:
                ace = self._forced_ace(table) if any_forced else None
                if ace is None and (number < self._most_discarding or aces_first):
                    yield from _discards(table, plays)
                for play, reached in self.plays_from(table) if len(queue) < self._most_tables else ():
                    if reached not in seen and not (aces_first and ace and play[0] != ace):
                        seen.add(reached)
                        queue.append((reached, (*plays, play)))

    def goal_reached(self, ending: Ending, plays: tuple[Play, ...]) -> PayOff | None:
        if ending.end == "refill" and ending.stock >= HAND_SIZE:
            return next((pile for pile, _ in self._payoffs(ending.heights)), None)
        source = plays[-1][0] if plays else None
        return source if isinstance(source, PayOff) else None

    def _payoffs(self, heights: Ranks) -> list[tuple[PayOff, int]]:
        return [(pile, height) for pile, rank in self._goals for height in self._takers(rank, heights)]

    def _forced_ace(self, table: _Table) -> int | Side | None:
        heights, hand, sides, _ = table
        if heights[0]:
            return None
        if self._view.rules.forced_hand_aces and ACE in hand:
            return ACE
        aces = (side for side, stack in zip(_SIDES, sides, strict=False) if stack[-1:] == (ACE,))
        return next(aces, None) if self._view.rules.forced_aces else None

    def plays_from(self, table: _Table) -> Iterator[tuple[Play, _Table]]:
        heights, hand, sides, stock = table
        wild = self._ladder.wild
        sources: list[tuple[int | Source, int, Ranks, tuple[Ranks, ...]]] = [
            (_SIDES[at], stack[-1], hand, (*sides[:at], stack[:-1], *sides[at + 1 :]))
            for at, stack in enumerate(sides)
            if stack and (stack[-1] - 1 in heights or stack[-1] == wild)
        ]
        sources += [
            (rank, rank, _without(hand, rank), sides) for rank in set(hand) if rank - 1 in heights or rank == wild
        ]
        for source, rank, new_hand, new_sides in sources:
            for height in self._takers(rank, heights):
                new_heights, new_stock = self._raised(heights, height, stock)
                yield (source, height), (new_heights, new_hand, new_sides, new_stock)

    def _takers(self, rank: int, heights: Ranks) -> Ranks:
        if rank != self._ladder.wild:
            return (rank - 1,) if rank - 1 in heights else ()
        return tuple(height for height in dict.fromkeys(heights) if self._wild_fits[height])

    def _raised(self, heights: Ranks, height: int, stock: int) -> tuple[Ranks, int]:
        """The heights and the stock after a card is played on a stack of this height."""
        top = self._ladder.top
        return tuple(sorted((*_without(heights, height), (height + 1) % top))), stock + top * (height + 1 == top)


def _discards(table: _Table, plays: tuple[Play, ...]) -> Iterator[Candidate]:
    heights, hand, sides, stock = table
    places = [
        (_SIDES[at], sides[:at], sides[at], sides[at + 1 :]) for at in range(SIDE_STACKS) if sides[at] not in sides[:at]
    ]
    for rank in dict.fromkeys(hand):
        rest = _without(hand, rank)
        for side, left, stack, right in places:
            yield Ending("discard", heights, rest, (*left, (*stack, rank), *right), stock), (*plays, (rank, side))


def _without(numbers: Ranks, number: int) -> Ranks:
    at = numbers.index(number)
    return numbers[:at] + numbers[at + 1 :]


def moves_of(view: View, plays: tuple[Play, ...]) -> tuple[Move, ...]:
    ladder = ladder_of(view.rules)
    heights, hand, moves = list(map(len, view.centre)), list(view.hand), []
    for origin, place in plays:
        source = hand.pop(ladder.ranks(hand).index(origin)) if isinstance(origin, int) else origin
        if isinstance(place, Side):
            moves.append(Move(source, place))
        else:
            index = heights.index(place)
            heights[index] = (place + 1) % ladder.top
            moves.append(Move(source, Centre(index)))
    return tuple(moves)
