"""Reading moves as people type them."""

import re
import unicodedata

from .cards import JOKER, RANK_SIGNS, Card
from .errors import AmbiguousMove, FitsNowhere, RankNotHeld, UnreadableMove
from .moves import Centre, Move, PayOff, Side, Source, Target
from .view import View

_RANKS = {sign.lower(): rank for rank, sign in RANK_SIGNS.items()} | {"t": 10}
_SYMBOLS = str.maketrans("♠♤♥♡♦♢♣♧", "sshhddcc")
# Plain mode speaks in words, so it has to understand them too.
_WORDS = (
    dict(zip("ace two three four five six seven eight nine ten jack queen king".split(), _RANKS, strict=False))
    | {"spades": "s", "hearts": "h", "diamonds": "d", "clubs": "c"}
    | {"joker": "jk", "pay": "p", "payoff": "p", "centre": "c", "center": "c", "side": "s"}
    | {"partners": "partner"}
    | dict.fromkeys(("off", "the", "of", "stack", "pile"), "")
)
# The suit is matched lazily so that a trailing cN or sN is always the target: "7s1" discards a 7.
# For the same reason "ps2" is the partner's side stack only if a centre stack follows; alone it is "p s2".
_MOVE = re.compile(
    r"(?:(?P<partner>partner|p(?=p|s[0-9]{1,3}(?:to|->|→)?c))?(?:(?P<payoff>p)|s(?P<side>[0-9]{1,3}))"
    r"|(?P<joker>jk)|(?P<rank>10|[2-9atjqk])(?P<suit>[shdc])??)"
    r"(?:(?:to|->|→)?(?P<kind>[cs])(?P<number>[0-9]{1,3}))?"
)


def fold(text: str) -> str:
    """Text in lower case and ASCII digits, without the invisible marks that pasting brings along."""
    return "".join(
        str(unicodedata.decimal(char, char))
        for char in unicodedata.normalize("NFKC", text).casefold()
        if unicodedata.category(char) != "Cf" and char not in "\ufe0e\ufe0f"
    ).strip()


def is_readable(text: str) -> bool:
    """It has the form of a move, legal or not."""
    return _read(text) is not None


def _read(text: str) -> re.Match[str] | None:
    text = fold(text).translate(_SYMBOLS).replace("pay-off", "payoff")
    text = re.sub("partner['\u2019]s", "partner ", text)
    text = re.sub("[a-z]+", lambda word: _WORDS.get(word[0], word[0]), text)
    return _MOVE.fullmatch("".join(text.split()))


def parse_move(text: str, view: View) -> Move:
    """The legal move that `text` means. Raises UnreadableMove, IllegalMove or AmbiguousMove."""
    if not (found := _read(text)):
        raise UnreadableMove
    source = _source(found, view)
    if not found["kind"]:
        return only_centre_play(source, view)
    index = int(found["number"]) - 1
    target: Target = Centre(index) if found["kind"] == "c" else Side(index)
    move = Move(source, target)
    view.check(move)
    return move


def only_centre_play(source: Source, view: View) -> Move:
    """The play to the first centre stack that takes a card, unless the choice of stack matters."""
    card = view.require_card(source)
    by_rank: dict[int, Move] = {}
    for index in range(len(view.centre)):
        if view.fits(card, index):
            by_rank.setdefault(view.needs(index), Move(source, Centre(index)))
    choices = tuple(by_rank.values())
    if not choices:
        raise FitsNowhere(card, isinstance(source, Card))
    if len(choices) > 1:
        raise AmbiguousMove(card, choices, tuple(by_rank))
    return choices[0]


def _source(found: re.Match[str], view: View) -> Source:
    if found["payoff"]:
        return PayOff(bool(found["partner"]))
    if found["side"]:
        return Side(int(found["side"]) - 1, bool(found["partner"]))
    if found["joker"]:
        return JOKER
    rank = _RANKS[found["rank"]]
    if found["suit"]:
        return Card(rank, found["suit"].upper())
    for card in view.by_priority:
        if card.rank == rank and card != JOKER:
            return card
    raise RankNotHeld(rank)
