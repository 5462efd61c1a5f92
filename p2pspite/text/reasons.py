"""Why a play is the better one, for a hint and a review alike; and the kinds of mistake, for a history."""

from p2pspite.bots.reasons import Reason

from .cards import short_name, the_rank
from .language import _, all_of


def why(reason: Reason | None) -> str:
    """It follows a sentence that gives the play."""
    if not reason:
        return _("The computer prefers that, for no single reason.")
    cards, names = all_of([*map(the_rank, reason.cards)]), [*map(short_name, reason.cards), "", ""]
    goal = _("the partner's pay-off {card}") if reason.is_partners else _("the pay-off {card}")
    message = {
        "wins": _("That reaches {goal}, and wins the game."),
        "reaches": _("That reaches {goal}."),
        "refills": _("That empties the hand, for five new cards."),
        "blocks": _("That builds a centre stack past an opponent's pay-off {card}."),
        "hinders": _("That keeps the centre stacks further from an opponent's pay-off {card}."),
        "starves": _("That leaves an opponent no place for the {card} on a side stack."),
        "nears": _("That leaves the centre stacks nearer to {goal}."),
        "guards": _("That holds back from {goal}: a stack that is nearly there can be built past."),
        "suits": _("That leaves a centre stack ready for {cards}."),
        "spreads": _("That leaves more different centre stacks to build on."),
        "keeps-wild": _("That keeps a wild card for when it is needed."),
        "keeps-card": _("That keeps {cards} for a turn when it helps more."),
        "sheds": _("That lets go of the {card} and keeps the {other}, which can be played sooner."),
        "waits": _("That saves {cards} until the new cards have been seen."),
        "draws": _("That gets {cards} out of the hand, so more new cards are drawn."),
        "clears": _("That clears {cards} off the side stacks."),
        "uncovers": _("That leaves the {card} free, and not buried under the {other}."),
        "in-order": _("That puts the {card} on the {other}, so they come off in order."),
        "keeps-empty": _("That keeps a side stack empty for a card that fits nowhere."),
    }[reason.kind]
    return message.format(goal=goal.format(card=names[0]), cards=cards, card=names[0], other=names[1])


def habit(kind: str) -> str:
    """To stand after a colon. Kinds that a player would mend in the same way have the same words."""
    habits = {
        ("wins", "reaches"): _("missing a way to the pay-off card"),
        ("refills", "draws"): _("holding cards that could make way for new ones"),
        ("blocks", "hinders", "starves"): _("leaving the centre stacks as an opponent wants them"),
        ("nears", "guards", "suits", "spreads"): _("leaving the centre stacks wrong for your own cards"),
        ("keeps-wild",): _("spending wild cards too soon"),
        ("keeps-card", "sheds", "waits"): _("letting go of cards that you will need"),
        ("clears", "uncovers", "in-order", "keeps-empty"): _("letting your side stacks get in your way"),
    }
    return next(words for kinds, words in habits.items() if kind in kinds)
