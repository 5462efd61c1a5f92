"""The table as the page's script reads it: every pile by its place, bottom first, and the moves between places."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from p2pspite.app.guidance import ends_turn_early
from p2pspite.app.moves import DIGITS, KEYS, Mover, Place, Slot
from p2pspite.game.cards import FACES, RANK_SIGNS, Card
from p2pspite.game.moves import Centre, Move
from p2pspite.game.rules import HAND_SIZE
from p2pspite.game.view import Stack, TableView, View
from p2pspite.text import shared_page
from p2pspite.text.cards import a_rank, card_count, card_name, card_names, sign
from p2pspite.text.language import _, joined, pgettext, series

from ..places import place_of
from .sheet import Act, Sheet

Hands = Mapping[int, Sequence[Card | None]]  # by seat, and slot by slot: those that are face up


@dataclass(frozen=True, slots=True)
class _Pile:
    cards: Sequence[Card | None]  # those that can be seen, with None for a back
    told: str  # to a screen reader
    badge: str = ""
    mark: str = ""  # on the felt, under the cards


def table_object(
    view: TableView, names: Sequence[str], score: Sequence[int], hands: Hands, notes: Mapping[int, str]
) -> dict[str, object]:
    rules, home = view.rules, view.seat or 0
    labels = dict(shared_page.places(rules, names)) | {f"slot-{index}": _("Hand") for index in range(HAND_SIZE)}

    def note(seat: int) -> str:
        said = [pgettext("after a name", "partner")] * (seat == rules.seats.partner(home) and view.seat is not None)
        said += [pgettext("a short label on the table", "withdrawn")] * view.players[seat].out
        said += [notes.get(seat, ""), *[f"★ {score[seat]}"] * bool(rules.match_to)]
        return joined(" · ", filter(None, said))

    return {
        "seats": [
            {
                "seat": seat,
                "name": names[seat],
                "note": note(seat),
                "moving": view.turn == seat,
                "out": view.players[seat].out,
            }
            for seat in (*rules.seats.others(home), home)
        ],
        "wild": [str(card) for card in FACES if rules.is_wild(card)],
        "piles": {
            place: {
                "cards": [str(card or "?") for card in pile.cards],
                "label": _("{place}: {cards}").format(place=labels[place], cards=pile.told or _("empty")),
                "badge": pile.badge,
                "mark": pile.mark,
            }
            for place, pile in _piles(view, hands)
        },
    }


def _piles(view: TableView, hands: Hands) -> Iterator[tuple[str, _Pile]]:
    yield "stock", _Pile([None] * min(view.stock, 1), card_count(view.stock), str(view.stock))
    for index, stack in enumerate(view.centre):
        yield f"centre-{index}", _centre(view, stack)
    if view.rules.completed == "aside":
        yield "aside", _Pile([None] * bool(view.aside), card_count(view.aside_count), str(view.aside_count or ""))
    for seat, piles in enumerate(view.players):
        top, told = piles.payoff_top, card_count(piles.payoff)
        cards = [*[None] * (piles.payoff > 1), top] if piles.payoff else []
        yield f"payoff-{seat}", _Pile(cards, series([card_name(top), told]) if top else told, str(piles.payoff))
        for index, stack in enumerate(piles.sides):
            count = str(len(stack)) if len(stack) > 2 else ""
            yield f"side-{seat}-{index}", _Pile(stack, card_names(stack[::-1]), count, str(index + 1))
        hand = hands.get(seat) or piles.shown or [None] * piles.hand
        if seat != (view.seat or 0):
            yield f"hand-{seat}", _Pile(hand, card_names([*filter(None, hand)]) or card_count(piles.hand))
            continue
        for index in range(HAND_SIZE):
            held = [card for card in hand[index : index + 1] if card or not hands.get(seat)]
            yield f"slot-{index}", _Pile(held, series([card_name(one) if one else _("face down") for one in held]))


def _centre(view: TableView, stack: Stack) -> _Pile:
    if not (stack and view.rules.is_wild(stack[-1])):
        return _Pile(stack[-2:], card_names(stack[-1:]), mark=RANK_SIGNS[1])
    told = _("{card}, as {rank}").format(card=card_name(stack[-1]), rank=a_rank(len(stack)))
    return _Pile(stack[-2:], told, RANK_SIGNS[len(stack)])


def name_of(place: Place, view: View) -> str:
    return f"slot-{place.index}" if isinstance(place, Slot) else place_of(place, view.seat, view.rules.seats)


def own_places(view: View) -> dict[str, Place]:
    """Those that a move can begin or end at."""
    usable = (place for place in KEYS if view.rules.partners or not getattr(place, "partner", False))
    return {name_of(place, view): place for place in usable}


def moves_object(view: View, mover: Mover, suggested: Move | None) -> dict[str, object]:
    """From each place to each other, with the question that a tap has to answer first, if there is one."""
    places, legal = own_places(view), view.legal_moves()
    moves, quick = dict[str, dict[str, str]](), dict[str, str]()
    for name, origin in places.items():
        if isinstance(origin, Centre) or not (card := mover.card(origin, view)):
            continue
        early = _("You could still play. To end your turn with {card}, tap the stack again.").format(card=sign(card))
        for move in [one for one in legal if one.source == (card if isinstance(origin, Slot) else origin)]:
            moves.setdefault(name, {})[name_of(move.target, view)] = early * (
                move != suggested and move.is_discard and ends_turn_early(move, view)
            )
        if len(plays := mover.centre_plays(origin, view)) == 1:
            quick[name] = name_of(plays[0].target, view)
    return {
        "moves": moves,
        "quick": quick,
        "pointed": [name_of(one, view) for one in (mover.origin_of(suggested), suggested.target)] if suggested else [],
        "letters": {name: KEYS[place] for name, place in places.items() if not isinstance(place, Centre)},
        "digits": {name: DIGITS[place] for name, place in places.items() if place in DIGITS},
    }


def stacks_sheet(view: TableView, names: Sequence[str], hands: Hands, only: Collection[str], back: Act) -> Sheet:
    """Every stack that can be seen, or those that are asked for."""
    labels = dict(shared_page.places(view.rules, names))
    stacks = {f"centre-{index}": stack for index, stack in enumerate(view.centre)}
    for seat, piles in enumerate(view.players):
        stacks |= {f"hand-{seat}": tuple(filter(None, hands.get(seat) or piles.shown))}
        stacks |= {f"side-{seat}-{index}": stack for index, stack in enumerate(piles.sides)}
    shown = [(labels[place], stack) for place, stack in stacks.items() if (place in only if only else stack)]
    return Sheet("stacks", _("Every stack, from bottom to top"), stacks=shown, back=back)
