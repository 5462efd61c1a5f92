"""Why a plan is the best, as facts that `text.hints` puts into words.

What a plan achieves can be read off it. Why it holds a card back cannot, so that is measured: the plans are judged
again with one concern taken away, and if one that plays on is then best, that concern was the reason. If none is, no
reason is given.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from p2pspite.game.cards import Card
from p2pspite.game.moves import Move, PayOff, Side
from p2pspite.game.rules import HAND_SIZE
from p2pspite.game.view import View

from .heuristic import Ending
from .network_view import Inputs, Sight
from .ranks import ladder_of
from .search import table_of
from .win_chance import Analysis


@dataclass(frozen=True, slots=True)
class ReachGoal:
    """Playing `chain`, which may be empty, lets the pay-off card be played."""

    chain: tuple[Card, ...]
    goal: Card
    wins: bool
    is_partners: bool


@dataclass(frozen=True, slots=True)
class EmptyHand:
    cards: tuple[Card, ...]
    draws: bool  # or else the stock is too small, and the game ends


@dataclass(frozen=True, slots=True)
class NothingFits:
    pass


@dataclass(frozen=True, slots=True)
class HelpsRival:
    """`cards` would be played, but that they bring a centre stack nearer to a rival's pay-off card."""

    cards: tuple[Card, ...]
    their_goal: Card


@dataclass(frozen=True, slots=True)
class KeepWild:
    """A wild card would be played, but for what it is worth in the hand."""


@dataclass(frozen=True, slots=True)
class EndTurn:
    """Play `cards`, if there are any, and then discard."""

    cards: tuple[Card, ...]
    discard: Card
    stack: int
    why: NothingFits | HelpsRival | KeepWild | None = None  # for discarding at once


HintReason = ReachGoal | EmptyHand | EndTurn


def explain(choice: Analysis) -> HintReason:
    view, plan = choice.view, choice.best
    cards, stack = cards_of(view, plan.moves), plan.moves[-1].target.index
    if plan.goal:
        chain = cards[:-1] if plan.ending.end == "payoff" else cards
        return ReachGoal(chain, view.require_card(plan.goal), view.payoff_left(view.seat) == 1, plan.goal.partner)
    if plan.ending.end == "refill":
        return EmptyHand(cards, draws=plan.ending.stock >= HAND_SIZE)
    return EndTurn(cards[:-1], cards[-1], stack, None if cards[:-1] else _why_stop(choice))


def _why_stop(choice: Analysis) -> NothingFits | HelpsRival | KeepWild | None:
    view = choice.view
    if view.legal_moves()[0].is_discard:
        return NothingFits()
    now = tuple(sorted(map(len, view.centre)))

    def without_helping(sight: Sight, ending: Ending, played: PayOff | None) -> Inputs | None:
        return sight.inputs(ending, played, offered=now) if _goals_brought_nearer(ending, view) else None

    def with_wilds_back(sight: Sight, ending: Ending, played: PayOff | None) -> Inputs | None:
        # The network has never seen a hand of more than five, or one that is refilled though it is not empty.
        hand = (*ending.hand, *[sight.wild] * _wilds_spent(ending, view))
        possible = ending.end != "refill" and len(ending.hand) < len(hand) <= HAND_SIZE - (ending.end == "discard")
        return sight.inputs(ending._replace(hand=hand), played) if possible else None

    if unwary := choice.best_if(without_helping):
        plays = [move for move in unwary.moves if not move.is_discard]
        return HelpsRival(cards_of(view, plays), _goals_brought_nearer(unwary.ending, view)[0])
    lavish = choice.best_if(with_wilds_back)
    # Nothing is saved up for a better use than the pay-off card, so to give that as the reason would mislead.
    return KeepWild() if lavish and not lavish.reaches_goal else None


def _goals_brought_nearer(ending: Ending, view: View) -> list[Card]:
    """Of the opponents' pay-off cards, the nearest first."""
    ladder = ladder_of(view.rules)

    def gap(goal: Card, heights: Iterable[int] = ending.heights) -> int:
        return min(ladder.distance(height, ladder.rank(goal)) for height in heights)

    goals = filter(None, (view.players[seat].payoff_top for seat in view.opponents))
    return sorted((goal for goal in goals if gap(goal) < gap(goal, map(len, view.centre))), key=gap)


def _wilds_spent(ending: Ending, view: View) -> int:
    _, hand, sides, _ = table_of(view)
    wild = ladder_of(view.rules).wild
    return sum(one.count(wild) for one in (hand, *sides)) - sum(one.count(wild) for one in (ending.hand, *ending.sides))


def cards_of(view: View, moves: Sequence[Move]) -> tuple[Card, ...]:
    """The card that each move of a line takes."""
    sides = [[list(stack) for stack in piles.sides] for piles in view.players]
    sources = (move.source for move in moves)
    return tuple(
        sides[view.owner(one)][one.index].pop() if isinstance(one, Side) else view.require_card(one) for one in sources
    )
