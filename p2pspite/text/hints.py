"""A hint's reason."""

from collections.abc import Sequence

from p2pspite.bots.hints import EmptyHand, EndTurn, HelpsRival, HintReason, KeepWild, NothingFits, ReachGoal
from p2pspite.game.cards import Card
from p2pspite.game.rules import Rules

from .cards import short_name, the_rank, your_card
from .language import _, all_of


def reason(facts: HintReason, rules: Rules, sides: Sequence[str] = "1234") -> str:
    """`sides` is what the interface calls the side stacks."""
    match facts:
        case ReachGoal((), goal, is_partners=True):
            return _("Play your partner's pay-off {goal}: only those cards count.").format(goal=short_name(goal))
        case ReachGoal(chain, goal, wins=False, is_partners=True):
            message = _("Play {cards} to reach your partner's {goal}.")
            return message.format(cards=_listed(chain, rules), goal=short_name(goal))
        case ReachGoal((), goal):
            return _("Play your pay-off {goal}: only those cards count.").format(goal=short_name(goal))
        case ReachGoal(chain, goal, wins):
            message = _("Play {cards} to win.") if wins else _("Play {cards} to reach your {goal}.")
            return message.format(cards=_listed(chain, rules), goal=short_name(goal))
        case EmptyHand(cards, draws=True):
            return _("Play {cards} to empty your hand and draw five more.").format(cards=_listed(cards, rules))
        case EmptyHand(cards):
            message = _("Play {cards} to empty your hand. The stock cannot fill it, so that ends the game.")
            return message.format(cards=_listed(cards, rules))
        case EndTurn():
            return _end_of_turn(facts, rules, sides[facts.stack])


def _end_of_turn(facts: EndTurn, rules: Rules, side: str) -> str:
    cards, goal = facts.cards, ""
    match facts.why:
        case NothingFits():
            message = _("Discard {card} on side stack {number}: nothing fits.")
        case KeepWild():
            message = _("Discard {card} on side stack {number}: a wild card is worth keeping for later.")
        case HelpsRival(cards, their_goal) if rules.players > 2:
            message = _(
                "Discard {card} on side stack {number}: playing {cards} would help an opponent to their {goal}."
            )
            goal = short_name(their_goal)
        case HelpsRival(cards, their_goal):
            message = _(
                "Discard {card} on side stack {number}: playing {cards} would help your opponent to their {goal}."
            )
            goal = short_name(their_goal)
        case None if cards:
            message = _("Play {cards}, then discard {card} on side stack {number}.")
        case None:
            message = _("Discard {card} on side stack {number}.")
    return message.format(cards=_listed(cards, rules), card=your_card(facts.discard), number=side, goal=goal)


def _listed(cards: Sequence[Card], rules: Rules) -> str:
    named = the_rank if rules.partners else your_card  # it may lie on one of the partner's piles
    return all_of([named(card) if rules.is_wild(card) or len(cards) == 1 else short_name(card) for card in cards])
