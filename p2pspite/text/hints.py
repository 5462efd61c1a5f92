"""A hint's reason."""

from collections.abc import Sequence

from p2pspite.bots.hints import Discard, EmptyHand, HintReason, PlayFirst, ReachGoal
from p2pspite.game.cards import Card
from p2pspite.game.rules import Rules

from .cards import short_name, the_rank, your_card
from .language import _, all_of
from .reasons import why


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
        case PlayFirst(cards, discard, stack):
            message = _("Play {cards}, then discard {card} on side stack {number}.")
            advice = message.format(cards=_listed(cards, rules), card=your_card(discard), number=sides[stack])
            return " ".join([advice, _("An ace that fits has to be played.") if facts.is_forced else why(facts.why)])
        case Discard():
            return _discard(facts, sides[facts.stack])


def _discard(facts: Discard, side: str) -> str:
    if facts.holds_back:
        message = _("Stop here, and discard {card} on side stack {number}.")
    elif not facts.under:
        message = _("Discard {card} on side stack {number}: it covers nothing there.")
    elif facts.in_order:
        message = _("Discard {card} on side stack {number}: it comes off in order with the {under}.")
    else:
        message = _("Discard {card} on side stack {number}: covering the {under} does the least harm.")
    advice = message.format(card=your_card(facts.card), number=side, under=facts.under and short_name(facts.under))
    return f"{advice} {why(facts.why)}" if facts.why or facts.holds_back else advice


def _listed(cards: Sequence[Card], rules: Rules) -> str:
    named = the_rank if rules.partners else your_card  # it may lie on one of the partner's piles
    return all_of([named(card) if rules.is_wild(card) or len(cards) == 1 else short_name(card) for card in cards])
