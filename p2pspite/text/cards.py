"""The names of cards, in several forms, so that no sentence has to inflect one.

`card_name` is bare, for lists and labels. `the_card`, `the_rank`, `your_card` and `a_rank` are a verb's object, each
rank with its own article.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from p2pspite.game.cards import ACE, KING, QUEEN, RANK_SIGNS, Card
from p2pspite.game.moves import Move

from .language import _, ngettext, pgettext, series

_JACK = QUEEN - 1
_suits, _sorting = ContextVar("suits", default=True), ContextVar("sorting", default=False)


@contextmanager
def read_aloud(suits: bool) -> Iterator[None]:
    """For a listener, who gets a hand in order of rank, and suits only on request, since no rule depends on them."""
    tokens = _suits.set(suits), _sorting.set(True)
    try:
        yield
    finally:
        for token in tokens:
            token.var.reset(token)


def rank_name(rank: int) -> str:
    return {ACE: _("ace"), _JACK: _("jack"), QUEEN: _("queen"), KING: _("king")}.get(rank, str(rank))


def a_rank(rank: int) -> str:
    named = {
        ACE: pgettext("as an object", "an ace"),
        8: pgettext("as an object", "an 8"),
        _JACK: pgettext("as an object", "a jack"),
        QUEEN: pgettext("as an object", "a queen"),
        KING: pgettext("as an object", "a king"),
    }
    return named.get(rank) or pgettext("as an object", "a {number}").format(number=rank)


def the_card(card: Card) -> str:
    if not card.suit:
        return pgettext("as an object", "the joker")
    if _suits.get():
        numbered = pgettext("as an object", "the {number} of {suit}")
        named = {
            ACE: pgettext("as an object", "the ace of {suit}"),
            _JACK: pgettext("as an object", "the jack of {suit}"),
            QUEEN: pgettext("as an object", "the queen of {suit}"),
            KING: pgettext("as an object", "the king of {suit}"),
        }
    else:
        numbered = pgettext("as an object", "the {number}")
        named = {
            ACE: pgettext("as an object", "the ace"),
            _JACK: pgettext("as an object", "the jack"),
            QUEEN: pgettext("as an object", "the queen"),
            KING: pgettext("as an object", "the king"),
        }
    return named.get(card.rank, numbered).format(number=card.rank, suit=_suit_name(card))


def the_rank(card: Card) -> str:
    """Without the suit, whoever is listening."""
    with read_aloud(suits=False):
        return the_card(card)


def your_card(card: Card) -> str:
    """Without the suit."""
    if not card.suit:
        return pgettext("as an object", "your joker")
    named = {
        ACE: pgettext("as an object", "your ace"),
        _JACK: pgettext("as an object", "your jack"),
        QUEEN: pgettext("as an object", "your queen"),
        KING: pgettext("as an object", "your king"),
    }
    return named.get(card.rank) or pgettext("as an object", "your {number}").format(number=card.rank)


def _suit_name(card: Card) -> str:
    return {"S": _("spades"), "H": _("hearts"), "D": _("diamonds"), "C": _("clubs")}[card.suit]


def short_name(card: Card) -> str:
    """Without the suit."""
    return rank_name(card.rank) if card.suit else _("joker")


def full_name(card: Card) -> str:
    """With the suit, whoever is listening."""
    return _("{rank} of {suit}").format(rank=rank_name(card.rank), suit=_suit_name(card)) if card.suit else _("joker")


def card_name(card: Card) -> str:
    return full_name(card) if _suits.get() else short_name(card)


def card_sign(card: Card) -> str:
    """As it is typed."""
    return RANK_SIGNS[card.rank] if card.suit and not _suits.get() else str(card)


def as_typed(move: Move) -> str:
    return f"{card_sign(move.source)} {move.target}" if isinstance(move.source, Card) else str(move)


def hand_names(cards: Sequence[Card]) -> str:
    return card_names(sorted(cards, key=lambda card: (card.rank, not card.suit)) if _sorting.get() else cards)


def card_names(cards: Sequence[Card]) -> str:
    return series([card_name(card) for card in cards]) or _("empty")


def card_count(count: int) -> str:
    return ngettext("{count} card", "{count} cards", count).format(count=count)


SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣", "": "★"}


def sign(card: Card) -> str:
    return RANK_SIGNS[card.rank] + SUIT_SIGNS[card.suit] if card.suit else "JK"
