"""A plan in words."""

from collections.abc import Sequence

from p2pspite.game.cards import KING, RANK_WORDS, Card
from p2pspite.game.moves import PAY_OFF, Move, Side
from p2pspite.game.view import View

from .outlook import distance
from .search import Plan


def explain(view: View, plan: Plan) -> str:
    """A lower-case phrase without a full stop."""
    cards = _cards_of(view, plan.moves)
    *played, last = cards
    if plan.reaches_goal:
        goal, chain = _name(view.require_card(PAY_OFF)), played if plan.ending.end == "payoff" else cards
        aim = "to win" if view.mine.payoff == 1 else f"to reach your {goal}"
        return f"play {_listed(chain)} {aim}" if chain else f"play your pay-off {goal}: only those cards count"
    if plan.ending.end == "refill":
        return f"play {_listed(cards)} to empty your hand and draw five more"
    discard = f"discard your {_name(last)} on side stack {plan.moves[-1].target.index + 1}"
    if played:
        return f"play {_listed(played)} to make room, then {discard}"
    return f"{discard}: {_why_stop(view)}"


def _why_stop(view: View) -> str:
    plays = [move for move in view.legal_moves() if not move.is_discard]
    natural = [move for move in plays if not view.require_card(move.source).wild]
    if not natural:
        return "a wild card is worth keeping for your pay-off card" if plays else "nothing fits"
    theirs = view.theirs.payoff_top
    if theirs and theirs.rank != KING and any(distance(view.needs(m.target.index), theirs.rank) < 4 for m in natural):
        return f"playing on would help your opponent to their {_name(theirs)}"
    return "what fits now is worth more later"


def _cards_of(view: View, moves: Sequence[Move]) -> list[Card]:
    sides = [list(stack) for stack in view.mine.sides]
    return [sides[m.source.index].pop() if isinstance(m.source, Side) else view.require_card(m.source) for m in moves]


def _listed(cards: Sequence[Card]) -> str:
    *first, last = (f"your {_name(card)}" if card.wild or len(cards) == 1 else _name(card) for card in cards)
    return f"{', '.join(first)} and {last}" if first else last


def _name(card: Card) -> str:
    return RANK_WORDS[card.rank] if card.suit else "joker"
