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
    Estimator(view)            rougher and quicker answers, for a review
    ends_line(view, move)      whether a move is the last of its line
    is_calibrated(rules)       whether these chances have been measured against what happens

The work is bounded by a count of tables and never by a clock, so a view always gives the same answer. numpy is loaded
by the first call that needs it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby, islice
from math import exp, log, sqrt

from p2pspite.game.cards import Card
from p2pspite.game.moves import Move, PayOff, Side
from p2pspite.game.rules import HAND_SIZE, SIDE_STACKS, Rules, resolve_rules
from p2pspite.game.view import Stack, View

from .features import End
from .heuristic import Ending
from .network_view import Inputs, Sight
from .ranks import Ranks
from .search import Candidate, Plan, Search, table_of

MOST_TABLES = 1000
MOST_DISCARDING = 100
SHORTLIST = 4
_MOST_ENDINGS = MOST_TABLES + MOST_DISCARDING * HAND_SIZE * SIDE_STACKS
_OPTIMISM = 1.11  # in the odds. It is fitted to the weights, by `scripts/bots/measure_expert.py chances`.
SEATINGS: tuple[dict[str, object], ...] = ({"players": 2}, {"players": 3}, {"players": 4}, {"partners": True})


def is_calibrated(rules: Rules) -> bool:
    """Whether scripts/bots/measure_expert.py has found each tenth of the chances within 5 points of what happened."""
    return replace(rules, match_to=0, undo=True, bonus=0) in (resolve_rules(given=seating) for seating in SEATINGS)


def ends_line(view: View, move: Move) -> bool:
    return _end_of(view, move) is not None


class Analysis:
    """The lines open to a seat that is to move."""

    def __init__(self, view: View) -> None:
        self.view, self._estimator = view, Estimator(view)
        self._search = Search(view, MOST_TABLES, MOST_DISCARDING)
        self._judged = self._promising(self._search)
        best, self.chance = max(self._judged, key=lambda one: (one[1], -len(one[0][1])))
        self.best: Plan = self._search.plan(*best)

    def chance_after(self, moves: Sequence[Move]) -> float:
        """Never above `chance`. Raises IllegalMove, or ValueError if the moves go on after the end of a line."""
        if tuple(moves) == self.best.moves[: len(moves)]:
            return self.chance
        if plan := plan_of(self.view, moves):
            found = self._estimator.weigh(plan)
        else:
            search = Search(reduce(view_after, moves, self.view), MOST_TABLES, MOST_DISCARDING)
            found = max(chance for _, chance in self._promising(search))
        # The search is bounded, and never passes over a pay-off card, so a player may find a line that it did not.
        return min(self.chance, found)

    def best_of(self, wanted: Callable[[Candidate], bool]) -> Plan | None:
        best = max((one for one in self._judged if wanted(one[0])), key=lambda one: one[1], default=None)
        return best and self._search.plan(*best[0])

    def _promising(self, search: Search) -> list[tuple[Candidate, float]]:
        """Most endings are the twenty ways to discard at each table, and a good discard at one is good at most.

        So all are judged only at the first table. Each other table is tried with the discard that did best there, and
        the best few of those tables are then judged in full.
        """

        def judged(candidates: list[Candidate]) -> list[tuple[Candidate, float]]:
            return list(zip(candidates, self._estimator.judge(search, candidates), strict=True))

        candidates = list(islice(search.candidates(), _MOST_ENDINGS))
        discards = (one for one in candidates if one[0].end == "discard")
        first, *tables = [list(table) for _, table in groupby(discards, key=lambda one: one[1][:-1])] or [[]]
        found = judged(first + [one for one in candidates if one[0].end != "discard"])
        liked = {plays[-1]: chance for (_, plays), chance in found[: len(first)]}
        trials = judged([max(table, key=lambda one: liked.get(one[1][-1], 0)) for table in tables])
        shortlist = sorted(range(len(tables)), key=lambda at: -trials[at][1])[:SHORTLIST]
        return found + trials + judged([one for at in shortlist for one in tables[at] if one is not trials[at][0]])


def plan_of(view: View, moves: Sequence[Move]) -> Plan | None:
    """None if the moves stop short of the end of their line."""
    after, end = view, None
    for move in moves:
        if end:
            raise ValueError("a line ends where a card is about to be shown")
        after, end = view_after(after, move), _end_of(after, move)
    if not end:
        return None
    ending, source = Ending(end, *table_of(after)), moves[-1].source
    plays = ((source, 0),) if isinstance(source, PayOff) else ()
    return Plan(tuple(moves), ending, Search(view, 0, 0).goal_reached(ending, plays))


def _end_of(view: View, move: Move) -> End | None:
    if move.is_discard:
        return "discard"
    if isinstance(move.source, PayOff):
        return "payoff"
    return "refill" if isinstance(move.source, Card) and len(view.hand) == 1 else None


def view_after(view: View, move: Move) -> View:
    """As much of the view after a move as a search reads. A pay-off card is left where it was."""
    card, source, index = view.check(move), move.source, move.target.index
    if isinstance(source, Card):
        at = view.hand.index(card)
        view = replace(view, hand=view.hand[:at] + view.hand[at + 1 :])
    elif isinstance(source, Side):
        sides = list(view.players[view.owner(source)].sides)
        sides[source.index] = sides[source.index][:-1]
        view = _with_sides(view, view.owner(source), sides)
    stacks = list(view.mine.sides if move.is_discard else view.centre)
    stacks[index] += (card,)
    if move.is_discard:
        return _with_sides(view, view.seat, stacks)
    if len(stacks[index]) == view.rules.top_rank:  # it goes back to the stock
        stacks[index], view = (), replace(view, stock=view.stock + view.rules.top_rank)
    return replace(view, centre=tuple(stacks))


def _with_sides(view: View, seat: int, sides: Sequence[Stack]) -> View:
    players = list(view.players)
    players[seat] = replace(players[seat], sides=tuple(sides))
    return replace(view, players=tuple(players))


# A glance is taken hundreds of times to confirm one mistake, so it looks at far less than an `Analysis`.
_TABLES = 120
_DISCARDING = 8
_CHAINS = 2


class Estimator:
    """For a seat that is to move."""

    def __init__(self, view: View) -> None:
        self._view, self._sight, self._left = view, Sight(view), view.payoff_left(view.seat)

    def weigh(self, plan: Plan, offered: Ranks | None = None) -> float:
        """The chance after it. `offered` pretends that the rivals find other centre stacks."""
        return self._chances([(plan.ending, plan.goal)], offered)[0]

    def judge(self, search: Search, candidates: Sequence[Candidate]) -> list[float]:
        return self._chances([(ending, search.goal_reached(ending, plays)) for ending, plays in candidates])

    def once_shown(self, cards: Sequence[Ranks], pile: PayOff | None) -> list[float]:
        """The chance after each of these draws, or with each on top of a `pile`. It takes no search."""
        start, sight = Ending("start", *table_of(self._view)), self._sight
        endings = [start if pile else start._replace(hand=tuple(sorted(start.hand + ranks))) for ranks in cards]
        inputs = (
            sight.inputs(one, pile, turned=ranks[0] if pile else 0) for one, ranks in zip(endings, cards, strict=True)
        )
        return self._predict(list(zip(endings, inputs, strict=True)))

    def glance(self) -> tuple[Plan, float]:
        """Nearly the best line, and its chance. It tries only the shortest chains, and the likely discards."""
        search = Search(self._view, _TABLES, _DISCARDING)
        found = list(search.candidates())
        if not (tried := list(islice((one for one in found if one[0].end == "payoff"), _CHAINS))):
            tried += islice((one for one in found if one[0].end == "refill"), _CHAINS)
            discards = (one for one in found if one[0].end == "discard")
            for number, (_, table) in enumerate(groupby(discards, key=lambda one: one[1][:-1])):
                neatest = [min(ways, key=_untidiness) for _, ways in groupby(table, key=lambda one: one[1][-1][0])]
                tried += neatest if number == 0 else [min(neatest, key=_untidiness)]
        chances = self.judge(search, tried)
        return search.plan(*tried[chances.index(max(chances))]), max(chances)

    def _chances(self, lines: Sequence[tuple[Ending, PayOff | None]], offered: Ranks | None = None) -> list[float]:
        """Each ending comes with its `Plan.goal`."""
        known = [self._settled(*line) for line in lines]
        asked = [
            (ending, self._sight.inputs(ending, goal if ending.end == "payoff" else None, offered))
            for (ending, goal), result in zip(lines, known, strict=True)
            if result is None
        ]
        predicted = iter(self._predict(asked))
        return [next(predicted) if result is None else result for result in known]

    def _settled(self, ending: Ending, goal: PayOff | None) -> float | None:
        if goal and self._left == 1:
            return 1.0
        if ending.stock < self._sight.due[ending.end]:
            return float(self._view.rules.stock_out == "fewest" and self._left < self._sight.their_left)
        return None

    def _predict(self, endings: Sequence[tuple[Ending, Inputs]]) -> list[float]:
        """The network gives an edge, in pay-off cards, and the log-odds that the game is decided, less 3.

        That a lead counts for more as the piles shrink is built in, so that it has only the rest to learn.
        """
        from .network import outputs

        theirs, field = self._sight.their_left, log(len(self._view.seats.teams) - 1)
        chances = []
        for (ending, _), (edge, decided) in zip(endings, outputs([inputs for _, inputs in endings]), strict=True):
            ours = self._left - (ending.end == "payoff")
            odds = 1.4 * (theirs - ours + edge) / sqrt(ours + theirs + 1) - field
            chances.append(corrected(1 / (1 + exp(-odds)) / (1 + exp(-3 - decided))))
        return chances


def corrected(hoped: float) -> float:
    """The network is a little too hopeful. This keeps the order of any two endings."""
    return hoped / (hoped + (1 - hoped) * _OPTIMISM)


def _untidiness(candidate: Candidate) -> int:
    """Of a discard. The best goes on its own rank or the one above, and the worst on a lower one."""
    ending, plays = candidate
    side = plays[-1][1]
    assert isinstance(side, Side)
    *under, rank = ending.sides[side.index]
    return 2 if not under else 2 * (under[-1] - rank) - 1 if under[-1] >= rank else 30 + rank - under[-1]
