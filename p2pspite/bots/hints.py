"""Why a plan is the best, as facts that `text.hints` puts into words.

What a plan achieves can be read off it. For the rest it is set against the best plan that does otherwise: one that
plays no card, one that plays some, or one that discards another rank.
"""

from dataclasses import dataclass

from p2pspite.game.cards import Card
from p2pspite.game.rules import HAND_SIZE

from .reasons import Reason, cards_of, in_order, why_better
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
class PlayFirst:
    """Play `cards`, and then discard."""

    cards: tuple[Card, ...]
    discard: Card
    stack: int
    why: Reason | None
    is_forced: bool = False  # by an ace


@dataclass(frozen=True, slots=True)
class Discard:
    card: Card
    stack: int
    under: Card | None
    in_order: bool
    holds_back: bool  # something fits
    why: Reason | None  # for holding back, or else for this card and not another


HintReason = ReachGoal | EmptyHand | PlayFirst | Discard


def explain(choice: Analysis) -> HintReason:
    view, plan = choice.view, choice.best
    cards, stack = cards_of(view, plan.moves), plan.moves[-1].target.index
    if plan.goal:
        chain = cards[:-1] if plan.ending.end == "payoff" else cards
        return ReachGoal(chain, view.require_card(plan.goal), view.payoff_left(view.seat) == 1, plan.goal.partner)
    if plan.ending.end == "refill":
        return EmptyHand(cards, draws=plan.ending.stock >= HAND_SIZE)
    is_bare, holds_back = len(cards) == 1, not view.legal_moves()[0].is_discard
    if is_bare and not holds_back:
        other = choice.best_of(lambda one: one[0].hand != plan.ending.hand)
    else:
        other = choice.best_of(lambda one: (one[0].end == "discard" and len(one[1]) == 1) != is_bare)
    why = why_better(view, other, plan, enough=0) if other else None
    if not is_bare:
        return PlayFirst(cards[:-1], cards[-1], stack, why, is_forced=not view.legal_moves()[-1].is_discard)
    under = next(reversed(view.mine.sides[stack]), None)
    is_told = holds_back or (why and why.kind in ("sheds", "keeps-card"))  # the rest are about the stack
    return Discard(cards[0], stack, under, in_order(view, cards[0], under), holds_back, why if is_told else None)
