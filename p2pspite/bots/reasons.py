"""What one line does better than another, as facts that `text.reasons` puts into words.

That it reaches a pay-off card or a new hand is read off it. Any other reason is measured. The two lines leave tables
that can differ in four parts: the centre as the rivals find it, the centre as the mover does, the hand and the side
stacks. They are judged again with one part exchanged. The reason is what differs in the part that counts most.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from p2pspite.game.cards import Card
from p2pspite.game.moves import PARTNERS_PAY_OFF, PAY_OFF, Move, Side
from p2pspite.game.rules import HAND_SIZE
from p2pspite.game.view import View

from .ranks import Ranks, ladder_of
from .search import Plan
from .win_chance import Estimator

_ENOUGH = 0.25  # of the difference between the lines

Kind = Literal[
    "wins",
    "reaches",  # a pay-off card
    "refills",
    "blocks",  # builds past a rival's pay-off card
    "hinders",  # leaves the centre further from it
    "starves",  # leaves less for the rivals' side stacks
    "nears",  # leaves the centre nearer to one's own pay-off card
    "guards",  # leaves it further off, where a rival is less likely to build past it
    "suits",  # leaves a centre that takes more of one's own cards
    "spreads",  # leaves more different stacks for the next pay-off card
    "keeps-wild",
    "keeps-card",
    "sheds",  # lets go of a card that is further from being played
    "waits",  # for the next pay-off card to be seen
    "draws",
    "clears",  # cards off the side stacks
    "uncovers",
    "in-order",  # discards on the same rank or the one above
    "keeps-empty",
]


@dataclass(frozen=True, slots=True)
class Reason:
    kind: Kind
    cards: tuple[Card, ...] = ()  # those that it speaks of
    is_partners: bool = False  # the pay-off card among them


def why_better(view: View, worse: Plan, better: Plan, enough: float = _ENOUGH) -> Reason | None:
    if better.goal and not worse.goal:
        kind: Kind = "wins" if view.payoff_left(view.seat) == 1 else "reaches"
        return Reason(kind, (view.require_card(better.goal),), better.goal.partner)
    if worse.ending.end == "discard" and better.ending.end == "refill" and better.ending.stock >= HAND_SIZE:
        return Reason("refills")
    estimator, lines = Estimator(view), _Comparison(view, worse, better)
    low, high = estimator.weigh(worse), estimator.weigh(better)

    def worth(part: str) -> float:
        """What the worse line gains by getting it, and what the better loses by giving it up."""
        trials = (_exchanged(worse, better, part), low, 1), (_exchanged(better, worse, part), high, -1)
        return fmean([sign * (estimator.weigh(*one) - before) for one, before, sign in trials if one] or [0])

    parts = {"offer": lines.of_rivals, "heights": lines.of_centre, "hand": lines.of_hand, "sides": lines.of_sides}
    worths = sorted(((worth(part), part) for part in parts), reverse=True)
    return next(
        (reason for much, part in worths if much > enough * (high - low) >= 0 for reason in parts[part]()), None
    )


def _exchanged(plan: Plan, other: Plan, part: str) -> tuple[Plan, Ranks] | None:
    """The plan with a part of the other's table, and the centre as the rivals then find it. None if it cannot be."""
    ending, taken = plan.ending, other.ending
    if part == "offer":
        return plan, taken.heights
    sizes = {"refill": [0], "discard": range(HAND_SIZE)}.get(ending.end, range(1, HAND_SIZE + 1))
    if part == "hand" and len(taken.hand) not in sizes:
        return None
    return replace(plan, ending=ending._replace(**{part: getattr(taken, part)})), ending.heights


class _Comparison:
    """For each part, what is true of the two lines. The most telling comes first."""

    def __init__(self, view: View, worse: Plan, better: Plan) -> None:
        self._view, self._ladder, self._worse, self._better = view, ladder_of(view.rules), worse, better
        self._was, self._is = worse.ending, better.ending
        used, instead = (Counter(self._ladder.ranks(cards_of(view, plan.moves))) for plan in (worse, better))
        self._saved = used - instead  # the ranks of which the better line takes fewer, from anywhere

    def of_rivals(self) -> Iterator[Reason]:
        view, was, now = self._view, self._was.heights, self._is.heights
        goals = [(view.payoff_left(seat), top) for seat in view.opponents if (top := view.players[seat].payoff_top)]
        for _, goal in sorted(goals, key=lambda one: (one[0] > 2, self._gaps(one[1], was))):
            before, left, instead = (self._gaps(goal, heights) for heights in (map(len, view.centre), was, now))
            if left < instead and instead[0]:
                yield Reason("blocks" if left[0] <= before[0] < instead[0] else "hinders", (goal,))
        tops = [stack[-1] for seat in view.opponents for stack in view.players[seat].sides if stack]
        if starved := self._fitting(tops, was, now):
            yield Reason("starves", starved)

    def of_centre(self) -> Iterator[Reason]:
        view, was, now = self._view, self._was.heights, self._is.heights
        played = self._better.goal if self._is.end == "payoff" else None
        piles = [pile for pile in (PAY_OFF, PARTNERS_PAY_OFF) if pile != played]
        goals = [(goal, pile.partner) for pile in piles if (goal := view.card_at(pile))]
        yield from (
            Reason("nears", (goal,), theirs) for goal, theirs in goals if self._gaps(goal, now) < self._gaps(goal, was)
        )
        left = {*self._is.hand, *(stack[-1] for stack in self._is.sides if stack)}
        own = [card for stack in (view.hand, *view.mine.sides) for card in stack if self._ladder.rank(card) in left]
        if suited := self._fitting(own, now, was):
            yield Reason("suits", suited)
        if len({*now}) > len({*was}):
            yield Reason("spreads")
        for goal, theirs in goals:
            if self._gaps(goal, was)[0] < min(3, self._gaps(goal, now)[0]):
                yield Reason("guards", (goal,), theirs)

    def of_hand(self) -> Iterator[Reason]:
        was, now = Counter(self._was.hand), Counter(self._is.hand)
        kept = self._of_ranks(self._view.hand, (now - was) & self._saved)
        (discard, _), (instead, _) = self._discard(self._worse), self._discard(self._better)
        if any(map(self._view.rules.is_wild, kept)):
            yield Reason("keeps-wild")
        yield from self._draws()
        if kept and self._worse.goal and self._better.goal and was <= now:
            yield Reason("waits", kept)
        is_kept = discard and self._ladder.rank(discard) in set(now) - set(was)
        if (
            discard
            and instead
            and is_kept
            and self._gaps(instead, self._is.heights) > self._gaps(discard, self._is.heights)
        ):
            yield Reason("sheds", (instead, discard))
        if kept:
            yield Reason("keeps-card", kept)
        if cleared := self._taken_off_sides(self._better, self._worse):
            yield Reason("clears", cleared)

    def of_sides(self) -> Iterator[Reason]:
        view, worse, better = self._view, self._worse, self._better
        (discard, covered), (instead, under) = self._discard(worse), self._discard(better)
        kept = self._of_ranks(self._taken_off_sides(worse, better), self._saved)
        at = worse.moves[-1].target.index
        is_spared = discard is not None and self._is.sides[at] == self._was.sides[at][:-1]
        if self._ladder.wild in self._saved:
            yield Reason("keeps-wild")
        if discard and covered and is_spared and not in_order(view, discard, covered):
            yield Reason("uncovers", (covered, discard))
        if cleared := self._taken_off_sides(better, worse):
            yield Reason("clears", cleared)
        if instead and under and in_order(view, instead, under) and not (discard and in_order(view, discard, covered)):
            yield Reason("in-order", (instead, under))
        if kept:
            yield Reason("keeps-card", kept)
        if discard and is_spared and not covered:
            yield Reason("keeps-empty")
        if discard and covered and is_spared and covered.rank != discard.rank:
            yield Reason("uncovers", (covered, discard))
        yield from self._draws()

    def _draws(self) -> Iterator[Reason]:
        ours, theirs = (
            Counter(
                self._ladder.rank(move.source)
                for move in plan.moves
                if isinstance(move.source, Card) and not move.is_discard
            )
            for plan in (self._better, self._worse)
        )
        if len(self._is.hand) < len(self._was.hand) and ours - theirs:
            yield Reason("draws", self._of_ranks(self._view.hand, ours - theirs))

    def _discard(self, plan: Plan) -> tuple[Card | None, Card | None]:
        """The card, and the one that it covers."""
        if plan.ending.end != "discard":
            return None, None
        at = plan.moves[-1].target.index
        stack = self._view.mine.sides[at][: len(plan.ending.sides[at]) - 1]
        return cards_of(self._view, plan.moves)[-1], next(reversed(stack), None)

    def _taken_off_sides(self, plan: Plan, other: Plan) -> tuple[Card, ...]:
        """From further down in a stack than the other line goes."""
        allowed, cards = Counter(move.source for move in other.moves), list[Card]()
        for move, card in zip(plan.moves, cards_of(self._view, plan.moves), strict=True):
            allowed[move.source] -= 1
            cards += [card] * (isinstance(move.source, Side) and allowed[move.source] < 0)
        return self._of_ranks(cards, self._ladder.ranks(cards))

    def _gaps(self, goal: Card, heights: Iterable[int]) -> list[int]:
        """From the two nearest stacks."""
        return sorted(self._ladder.distance(height, self._ladder.rank(goal)) for height in heights)[:2]

    def _fitting(self, cards: Iterable[Card], heights: Ranks, but_not: Ranks) -> tuple[Card, ...]:
        return self._of_ranks(cards, [height + 1 for height in {*heights} - {*but_not}])

    def _of_ranks(self, cards: Iterable[Card], ranks: Container[int]) -> tuple[Card, ...]:
        """One of each."""
        return tuple({card.rank: card for card in cards if self._ladder.rank(card) in ranks}.values())


def in_order(view: View, card: Card, under: Card | None) -> bool:
    """Whether a discard lies on its own rank or the one above, so that it is in nobody's way."""
    return under is not None and not any(map(view.rules.is_wild, (card, under))) and under.rank - card.rank in (0, 1)


def cards_of(view: View, moves: Sequence[Move]) -> tuple[Card, ...]:
    """The card that each move of a line takes."""
    sides = [[list(stack) for stack in piles.sides] for piles in view.players]
    sources = (move.source for move in moves)
    return tuple(
        sides[view.owner(one)][one.index].pop() if isinstance(one, Side) else view.require_card(one) for one in sources
    )
