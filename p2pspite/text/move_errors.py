"""Why a move is refused."""

from p2pspite.game import errors
from p2pspite.game.cards import ACE, Card
from p2pspite.game.moves import PayOff, Side
from p2pspite.game.rules import UNDOS_PER_TURN

from .cards import a_rank, as_typed, card_name, card_sign, full_name, rank_name, the_card
from .language import _, one_of


def refusal(error: errors.MoveError) -> str:
    match error:
        case errors.UnreadableMove():
            return _("That is not a move: name a card and a place, as in 7H c1, p c2, s2 c3 or 7H s4.")
        case errors.AmbiguousMove(card, choices, ranks):
            options = [
                _("{rank} on {stack}").format(rank=a_rank(rank), stack=move.target)
                for rank, move in zip(ranks, choices, strict=True)
            ]
            message = _("The {card} could be {options}: name the stack, as in {move}.")
            return message.format(card=card_name(card), options=one_of(options), move=as_typed(choices[0]))
        case errors.NoCardAt(Card() as card):
            return _("There is no {card} in your hand.").format(card=full_name(card))
        case errors.RankNotHeld(rank):
            return _("There is no {card} in your hand.").format(card=rank_name(rank))
        case errors.NoCardAt(Side(index, partner=True)):
            return _("Your partner's side stack {number} is empty.").format(number=index + 1)
        case errors.NoCardAt(Side(index)):
            return _("Side stack {number} is empty.").format(number=index + 1)
        case errors.NoCardAt(PayOff(partner=True)):
            return _("Your partner has no pay-off card face up.")
        case errors.NoCardAt():
            return _("No pay-off card is face up.")
        case errors.NoPartner():
            return _("This table plays without partners, so you can play only your own cards.")
        case errors.NoSuchStack(stack, count):
            if isinstance(stack, Side):
                message = _("There is no side stack {number}: they are numbered 1 to {count}.")
            else:
                message = _("There is no centre stack {number}: they are numbered 1 to {count}.")
            return message.format(number=stack.index + 1, count=count)
        case errors.Misfit(card, stack, needed, barred):
            if barred and needed == ACE:
                message = _("Centre stack {number} needs {rank}, and a wild card may not start a stack.")
            elif barred:
                message = _("Centre stack {number} needs {rank}, and at this table no wild card may stand for that.")
            else:
                message = _("Centre stack {number} needs {rank}.")
            return message.format(number=stack.index + 1, rank=a_rank(needed))
        case errors.FitsNowhere(card, True):
            message = _("No centre stack takes {card}; to discard it, name a side stack, as in {sign} s1.")
            return message.format(card=the_card(card), sign=card_sign(card))
        case errors.FitsNowhere(card):
            return _("No centre stack takes {card}.").format(card=the_card(card))
        case errors.DiscardNotFromHand():
            return _("Only a hand card can go on a side stack.")
        case errors.DiscardOnPartner():
            return _("You can discard only on your own side stacks.")
        case errors.AceFirst(Card()):
            return _("The ace in your hand must be played before you discard.")
        case errors.AceFirst(Side(index, partner=True)):
            message = _("The ace on your partner's side stack {number} must be played before you discard.")
            return message.format(number=index + 1)
        case errors.AceFirst(PayOff(partner=True)):
            return _("The ace on your partner's pay-off pile must be played before you discard.")
        case errors.AceFirst(Side(index)):
            return _("The ace on side stack {number} must be played before you discard.").format(number=index + 1)
        case errors.AceFirst():
            return _("The ace on your pay-off pile must be played before you discard.")
        case errors.CannotUndo("off"):
            return _("This table plays without undo.")
        case errors.CannotUndo("nothing"):
            return _("There is no play to take back: undo stops at a discard, a draw, a turned-up card or a shuffle.")
        case errors.CannotUndo("used-up"):
            return _("You have used all {count} undos of this turn.").format(count=UNDOS_PER_TURN)
        case errors.NotInLesson(card, wanted):
            if wanted.is_discard:
                message = _("That is allowed, but for now discard {card}.")
            elif card.wild:
                message = _("That is allowed, but for now play {card} on centre stack {number}.")
            else:
                message = _("That is allowed, but for now play {card}.")
            return message.format(card=the_card(card), number=wanted.target.index + 1)
    raise TypeError(error)
