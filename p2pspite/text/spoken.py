"""The table in words, for reading aloud: no columns, signs or colours. The view's own seat is "you".

A turn begins with the least that a listener needs in order to move. The table in full is for when it is asked for.
"""

from collections.abc import Iterable, Sequence

from p2pspite.game.cards import Card
from p2pspite.game.events import Played, Undone
from p2pspite.game.moves import Move, PayOff, Side, Source
from p2pspite.game.rules import HAND_SIZE, Rules
from p2pspite.game.view import Stack, TableView, View

from . import play
from .cards import a_rank, as_typed, card_count, card_name, card_names, hand_names, rank_name, the_card
from .command_words import in_own_words
from .language import _, clauses, joined, ngettext, one_of, series


def typing_help(rules: Rules) -> list[str]:
    examples = {
        "p c1": _("pay-off card to centre stack 1"),
        "7H c1": _("the 7 of hearts from your hand to centre stack 1; 7 c1 will do, or just 7"),
        "s2 c3": _("side stack 2 to centre stack 3"),
        "7H s4": _("discard on side stack 4, which ends your turn"),
    }
    looking = _("To look: hand, centre, sides, opponent, table, last, rules.")
    if rules.partners:
        examples["pp c1"] = _("your partner's pay-off card to centre stack 1")
        examples["ps2 c3"] = _("your partner's side stack 2 to centre stack 3; always name the centre stack")
        looking = _("To look: hand, centre, sides, partner, opponents, table, last, seats, rules.")
    elif rules.players > 2:
        looking = _("To look: hand, centre, sides, opponents, table, last, seats, rules.")
    withdrawing = _("While three or more are still in, resign withdraws you, and the others play on.")
    return [
        _("A move is a card and a place:"),
        *("  " + joined("", [f"{typed:8}", meaning]) for typed, meaning in examples.items()),
        looking,
        _("Also: hint, undo, say TEXT, resign, and quit, which keeps the match to resume."),
        _("If you have to leave for a while, type away: the computer plays until you type back."),
        *([withdrawing] if len(rules.seats.teams) > 2 else []),
    ]


def onlookers_help() -> list[str]:
    return [_("To look: table, centre, opponents, last, seats, rules. To leave: quit.")]


def own_hand(view: View) -> str:
    return _("Your hand: {cards}.").format(cards=hand_names(view.hand))


def hand(name: str, cards: Stack | int) -> str:
    """Somebody else's: its cards if they lie open, and else their number."""
    told = card_count(cards) if isinstance(cards, int) else hand_names(cards)
    return _("{name}'s hand: {cards}.").format(name=name, cards=told)


def centre(view: TableView, with_tops: bool = False) -> str:
    def one(number: int, stack: Stack) -> str:
        complete = len(stack) == view.rules.top_rank
        needed, top = len(stack) + 1, the_card(stack[-1]) if with_tops and stack else None
        if complete:
            short, long = _("stack {number} is complete"), _("stack {number} has {card} on top and is complete")
        elif needed in view.rules.wild_barred:
            short = _("stack {number} needs {rank} that is not wild")
            long = _("stack {number} has {card} on top and needs {rank} that is not wild")
        else:
            short, long = _("stack {number} needs {rank}"), _("stack {number} has {card} on top and needs {rank}")
        return (long if top else short).format(number=number, card=top, rank=a_rank(needed))

    return _("Centre: {stacks}.").format(stacks=clauses([one(*numbered) for numbered in enumerate(view.centre, 1)]))


def stock(view: TableView) -> str:
    message = _("Stock: {cards}. Set aside: {aside}.") if view.aside else _("Stock: {cards}.")
    return message.format(cards=card_count(view.stock), aside=card_count(view.aside_count))


def payoff(view: TableView, seat: int, names: Sequence[str]) -> str:
    piles = view.players[seat]
    if top := piles.payoff_top:
        yours = _("Your pay-off pile: {cards}, {card} on top.")
        theirs = _("{name}'s pay-off pile: {cards}, {card} on top.")
    else:
        yours, theirs = _("Your pay-off pile: {cards}."), _("{name}'s pay-off pile: {cards}.")
    message = yours if seat == view.seat else theirs
    return message.format(name=names[seat], cards=card_count(piles.payoff), card=card_name(top) if top else "")


def side_tops(view: TableView, seat: int, names: Sequence[str]) -> str:
    message = _("Your side stacks: {stacks}.") if seat == view.seat else _("{name}'s side stacks: {stacks}.")
    return message.format(name=names[seat], stacks=_tops(view.players[seat].sides))


def _tops(stacks: Sequence[Stack]) -> str:
    def one(number: int, stack: Stack) -> str:
        message = _("stack {number}, {card}")
        if under := len(stack) - 1:
            message = ngettext(
                "stack {number}, {card} over {count} more", "stack {number}, {card} over {count} more", under
            )
        return message.format(number=number, card=card_name(stack[-1]), count=under)

    return clauses([one(number, stack) for number, stack in enumerate(stacks, 1) if stack]) or _("all empty")


def sides(view: TableView, seat: int, names: Sequence[str]) -> list[str]:
    if seat == view.seat:
        short, long = _("Your side stack {number}: {cards}."), _("Your side stack {number}, from the top: {cards}.")
    else:
        short = _("{name}'s side stack {number}: {cards}.")
        long = _("{name}'s side stack {number}, from the top: {cards}.")
    return [
        (long if stack[1:] else short).format(name=names[seat], number=number, cards=card_names(stack[::-1]))
        for number, stack in enumerate(view.players[seat].sides, 1)
    ]


def withdrawn(name: str) -> str:
    return _("{name} has withdrawn.").format(name=name)


def own_table(view: View, names: Sequence[str]) -> list[str]:
    """All that this seat can play from and to."""
    own = [payoff(view, view.seat, names), side_tops(view, view.seat, names), own_hand(view)]
    return [centre(view), *([] if view.partner is None else partners_piles(view, view.partner, names)), *own]


def partners_piles(view: View, seat: int, names: Sequence[str]) -> list[str]:
    piles = view.players[seat]
    message = _("Your partner {name}'s pay-off pile: {cards}.")
    if top := piles.payoff_top:
        message = _("Your partner {name}'s pay-off pile, pp: {cards}, {card} on top.")
    return [
        message.format(name=names[seat], cards=card_count(piles.payoff), card=card_name(top) if top else ""),
        _("Your partner's side stacks, ps1 to ps4: {stacks}.").format(stacks=_tops(piles.sides)),
    ]


def table(view: TableView, names: Sequence[str]) -> list[str]:
    """The opponents come first, in the order of play, so that what is needed for a move is heard last."""
    if not isinstance(view, View) or view.mine.out:
        turn = [] if view.turn is None else [_("It is {name}'s turn.").format(name=names[view.turn])]
        return [*(_briefly(view, seat, names) for seat in view.seats), stock(view), centre(view), *turn]
    if view.rules.players == 2:
        theirs = [told(view, seat, names) for seat in view.opponents for told in (payoff, side_tops)]
    else:
        theirs = [_briefly(view, seat, names) for seat in view.opponents]
    return [*theirs, stock(view), *own_table(view, names)]


def _briefly(view: TableView, seat: int, names: Sequence[str]) -> str:
    """One line, with only the cards that could be played."""
    piles = view.players[seat]
    if top := piles.payoff_top:
        message = _("{name}: {cards} to pay off, {card} on top. Side stacks show: {tops}.")
    else:
        message = _("{name}: {cards} to pay off. Side stacks show: {tops}.")
    tops = series([card_name(stack[-1]) for stack in piles.sides if stack]) or _("nothing")
    return message.format(name=names[seat], cards=card_count(piles.payoff), card=top and card_name(top), tops=tops)


def in_full(view: TableView, seats: Iterable[int], names: Sequence[str]) -> list[str]:
    """All that can be seen of these other seats. What a withdrawn one has left is out of play, and worth counting."""
    lines = []
    for seat in seats:
        piles = view.players[seat]
        lines += [withdrawn(names[seat])] * piles.out
        if piles.payoff or not piles.out:
            held = hand(names[seat], piles.shown or piles.hand)
            lines += [payoff(view, seat, names), held, *sides(view, seat, names)]
    return lines


def before_turn(view: View, names: Sequence[str]) -> list[str]:
    """What is needed for a move is heard last. The stock is told only when it might not last the round."""
    return [
        *(payoff(view, seat, names) for seat in view.opponents),
        *([stock(view)] if view.stock < HAND_SIZE * len(view.seats) else []),
        _needs(view),
        *([] if view.partner is None else partners_piles(view, view.partner, names)),
        payoff(view, view.seat, names),
        _side_tops(view),
        own_hand(view),
    ]


def _needs(view: View) -> str:
    ranks = [view.needs(index) for index in range(len(view.centre))]
    if any(rank in view.rules.wild_barred or rank > view.rules.top_rank for rank in ranks):
        return centre(view)
    return _("The centre stacks need: {ranks}.").format(ranks=series([rank_name(rank) for rank in ranks]))


def _side_tops(view: View) -> str:
    if not any(view.mine.sides):
        return _("Your side stacks are empty.")
    tops = [card_name(stack[-1]) if stack else _("empty") for stack in view.mine.sides]
    return _("Your side stacks show: {cards}.").format(cards=series(tops))


def after_play(done: Played | Undone, view: View) -> list[str]:
    """What has changed that the play itself does not tell."""
    index, source = done.move.target.index, done.move.source
    message = _("Centre stack {number} now needs {rank}.")
    told = [message.format(number=index + 1, rank=a_rank(view.needs(index)))]
    if isinstance(source, Side) and (card := view.card_at(source)):
        message = _("Side stack {number} now shows {card}.")
        if source.partner:
            message = _("Your partner's side stack {number} now shows {card}.")
        told.append(message.format(number=source.index + 1, card=the_card(card)))
    return told


def moves(view: View) -> list[str]:
    """A line for each card that can be played. Of the stacks that need the same rank, the first stands for all."""
    legal = view.legal_moves()
    plays: dict[Source, dict[int, Move]] = {}
    for move in legal:
        if not move.is_discard:
            plays.setdefault(move.source, {}).setdefault(view.needs(move.target.index), move)
    lines = list(dict.fromkeys(_plays_from(source, [*ways.values()], view) for source, ways in plays.items()))
    if not (discard := next((move for move in legal if move.is_discard), None)):
        return [*lines, _("An ace must be played before you discard.")]
    message = _("Or end your turn with a discard, as in {move}.")
    if not lines:
        message = _("Nothing fits. End your turn with a discard, as in {move}.")
    return [*lines, message.format(move=as_typed(discard))]


def _plays_from(source: Source, ways: Sequence[Move], view: View) -> str:
    match source:
        case Card():
            message = _("Play {card} from your hand: {moves}.")
        case PayOff(partner=False):
            message = _("Play {card} from your pay-off pile: {moves}.")
        case PayOff():
            message = _("Play {card} from your partner's pay-off pile: {moves}.")
        case Side(partner=False):
            message = _("Play {card} from side stack {number}: {moves}.")
        case Side():
            message = _("Play {card} from your partner's side stack {number}: {moves}.")
    number = source.index + 1 if isinstance(source, Side) else None
    typed = one_of([as_typed(move) for move in ways])
    return message.format(card=the_card(view.require_card(source)), number=number, moves=typed)


def cards_left(view: TableView, names: Sequence[str]) -> str:
    left = play.scores([view.players[seat].payoff for seat in view.seats], [names[seat] for seat in view.seats])
    return _("Pay-off cards left: {counts}.").format(counts=left)


def listeners_help(is_onlooker: bool) -> list[str]:
    english = "queen hearts centre 1"
    in_words = _("A move can be typed in words too, as in: {move}. The English words work as well.")
    return [
        *([] if is_onlooker or (move := in_own_words(english)) == english else [in_words.format(move=move)]),
        *([] if is_onlooker else [_("To hear what you can play now: moves.")]),
        _("To catch up: score, stock, repeat, and log or log 30. To hear suits, or stop hearing them: suits."),
    ]


def means_nothing(on_turn: bool, may_chat: bool) -> str:
    told = _("That is not a move or a command. Type help to hear them.")
    if on_turn:
        told = _("That is not a move or a command. Type moves for what you can play, or help.")
    return " ".join([told, *([_("To chat, begin with say.")] if may_chat else [])])
