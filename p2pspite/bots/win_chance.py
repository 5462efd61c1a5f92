"""A seat's chance of winning, judged from its view alone. `expert` and hints play by it.

A chance is from 0 to 1, is the team's, and supposes that everybody plays on as `expert` would. A draw is not a win, and
each seat knows only its own hand, so the seats' chances need not add up to 1.

A turn is made of *lines*. A line runs until something is about to be shown: it ends with a pay-off card, with the last
card of the hand, or with a discard. A network judges the table where it ends, as an average over all that may be shown
next. So what separates a line from the best one is play, and what the chance does between one line and the next is
luck, or another seat's play.

    Analysis(view)             on the seat's own turn; it searches once, and has:
      .best                      the best line, as a `Plan`
      .chance                    the chance after it
      .chance_after(moves)       the chance after a line, or after its first moves and the best play from there
    ends_line(view, move)      whether a move is the last of its line
    is_calibrated(rules)       whether these chances have been measured against what happens

The work is bounded by a count of tables and never by a clock, so a view always gives the same answer. numpy is loaded
by the first call that needs it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from p2pspite.game.moves import Move, PayOff, Side
from p2pspite.game.rules import HAND_SIZE, RULE_SETS, SIDE_STACKS, Rules
from p2pspite.game.view import View

from .heuristic import Ending
from .line_endings import end_of, judge, pile_played, predict, settled, view_after
from .network_view import Inputs, Sight
from .ranks import Ranks
from .search import Candidate, Plan, Search, table_of

MOST_TABLES = 1000
MOST_DISCARDING = 100
SHORTLIST = 4
_MOST_ENDINGS = MOST_TABLES + MOST_DISCARDING * HAND_SIZE * SIDE_STACKS
CALIBRATED = ("standard",)  # for two players; scripts/bots/measure_expert.py checks each


def is_calibrated(rules: Rules) -> bool:
    """Whether each tenth of the chances has been found within 5 points of what happened. If not, they are rough."""
    return replace(rules, match_to=0, undo=True, bonus=0) in (replace(RULE_SETS[one], bonus=0) for one in CALIBRATED)


def ends_line(view: View, move: Move) -> bool:
    return end_of(view, move) is not None


class Analysis:
    """The lines open to a seat that is to move."""

    def __init__(self, view: View) -> None:
        self.view, self._sight = view, Sight(view, view.seats.after(view.seat))
        self._search = Search(view, MOST_TABLES, MOST_DISCARDING)
        self._judged = self._promising(self._search)
        best, self.chance = max(self._judged, key=lambda one: (one[1], -len(one[0][1])))
        self.best: Plan = self._search.plan(*best)

    def chance_after(self, moves: Sequence[Move]) -> float:
        """Never above `chance`. Raises IllegalMove, or ValueError if the moves go on after the end of a line."""
        if tuple(moves) == self.best.moves[: len(moves)]:
            return self.chance
        view, end = self.view, None
        for move in moves:
            if end:
                raise ValueError("a line ends where a card is about to be shown")
            view, end = view_after(view, move), end_of(view, move)
        search = Search(view, MOST_TABLES, MOST_DISCARDING)
        if end:
            source = moves[-1].source
            plays = ((source, 0),) if isinstance(source, PayOff) else ()
            [found] = judge(self.view, self._sight, search, [(Ending(end, *table_of(view)), plays)])
        else:
            found = max(chance for _, chance in self._promising(search))
        # The search is bounded, and never passes over a pay-off card, so a player may find a line that it did not.
        return min(self.chance, found)

    def best_if(self, pretend: Callable[[Sight, Ending, PayOff | None], Inputs | None]) -> Plan | None:
        """The line that would beat `best`, if any, with the inputs that `pretend` gives for some of the endings."""
        changed = [
            (candidate, inputs)
            for candidate, _ in self._judged
            if settled(self.view, self._sight, candidate[0], False) is None
            and (inputs := pretend(self._sight, candidate[0], pile_played(candidate)))
        ]
        chances = predict(self.view, self._sight, [(ending, inputs) for (ending, _), inputs in changed])
        if max(chances, default=0) <= self.chance:
            return None
        return self._search.plan(*changed[chances.index(max(chances))][0])

    def _promising(self, search: Search) -> list[tuple[Candidate, float]]:
        """Most endings are the twenty ways to discard at each table, and a good discard at one is good at most.

        So all are judged only at the first table. Each other table is tried with the discard that did best there, and
        the best few of those tables are then judged in full.
        """

        def judged(candidates: list[Candidate]) -> list[tuple[Candidate, float]]:
            return list(zip(candidates, judge(self.view, self._sight, search, candidates), strict=True))

        candidates = list(islice(search.candidates(), _MOST_ENDINGS))
        discards = (one for one in candidates if one[0].end == "discard")
        first, *tables = [list(table) for _, table in groupby(discards, key=lambda one: one[1][:-1])] or [[]]
        found = judged(first + [one for one in candidates if one[0].end != "discard"])
        liked = {plays[-1]: chance for (_, plays), chance in found[: len(first)]}
        trials = judged([max(table, key=lambda one: liked.get(one[1][-1], 0)) for table in tables])
        shortlist = sorted(range(len(tables)), key=lambda at: -trials[at][1])[:SHORTLIST]
        return found + trials + judged([one for at in shortlist for one in tables[at] if one is not trials[at][0]])


# A glance is taken a dozen times for every card that is shown, so it looks at far less than an `Analysis`.
_TABLES = 120
_DISCARDING = 8
_CHAINS = 2


class LineEnd(NamedTuple):
    """What a line leaves behind."""

    ending: Ending
    played: PayOff | None


class Estimator:
    """For a seat that is to move."""

    def __init__(self, view: View) -> None:
        self._view, self._sight = view, Sight(view, view.seats.after(view.seat))

    def left_by(self, moves: Sequence[Move]) -> LineEnd | None:
        """None if the moves stop short of the end of their line."""
        view, end = self._view, None
        for move in moves:
            view, end = view_after(view, move), end_of(view, move)
        if not end:
            return None
        return LineEnd(Ending(end, *table_of(view)), source if isinstance(source := moves[-1].source, PayOff) else None)

    def weigh(self, left: LineEnd, offered: Ranks | None = None) -> float:
        """The chance after a line that does not win. `offered` pretends that the rivals find other centre stacks."""
        view, sight = self._view, self._sight
        if (known := settled(view, sight, left.ending, False)) is not None:
            return known
        return predict(view, sight, [(left.ending, sight.inputs(*left, offered))])[0]

    def glance(self) -> float:
        """Nearly `Analysis.chance`, in far less time: it tries the shortest chains, and the likely discards."""
        view = self._view
        search = Search(view, _TABLES, _DISCARDING)
        found = list(search.candidates())
        if not (tried := list(islice((one for one in found if one[0].end == "payoff"), _CHAINS))):
            tried += islice((one for one in found if one[0].end == "refill"), _CHAINS)
            discards = (one for one in found if one[0].end == "discard")
            for number, (_, table) in enumerate(groupby(discards, key=lambda one: one[1][:-1])):
                neatest = [min(ways, key=_untidiness) for _, ways in groupby(table, key=lambda one: one[1][-1][0])]
                tried += neatest if number == 0 else [min(neatest, key=_untidiness)]
        return max(judge(view, self._sight, search, tried))


def _untidiness(candidate: Candidate) -> int:
    """Of a discard. The best goes on its own rank or the one above, and the worst on a lower one."""
    ending, plays = candidate
    side = plays[-1][1]
    assert isinstance(side, Side)
    *under, rank = ending.sides[side.index]
    return 2 if not under else 2 * (under[-1] - rank) - 1 if under[-1] >= rank else 30 + rank - under[-1]
