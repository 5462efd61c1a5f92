"""The words that a player types in plain mode, in their own language. The English ones always work too."""

import re
import unicodedata

from p2pspite.game.notation import fold

from .language import pgettext

_PERSIAN_LETTERS = str.maketrans("يىكآأ", "ییکاا")  # keyboards differ, and people leave the marks off
_SUIT_FIRST = re.compile(r"^(?:the +)*(spades|hearts|diamonds|clubs)[ -]*(10|[2-9]|[a-z]+)\b")  # as in "Herz 7"


def vocabulary() -> dict[str, str]:
    """For each English word, those that mean the same, with commas between."""
    return {
        # Translators: every "typed" message is a list of single words, with commas between, that plain mode takes for
        # the English one. Use the first of each wherever a sentence tells the player what to type. No word may stand
        # in two lists, or mean something else in English: j is the jack. Levels, options and 7H c1 stay as they are.
        "help": pgettext("typed", "help"),
        "yes": pgettext("typed", "yes"),
        "no": pgettext("typed", "no"),
        "quit": pgettext("typed", "quit"),
        "resign": pgettext("typed", "resign"),
        "rematch": pgettext("typed", "rematch"),
        "hint": pgettext("typed", "hint"),
        "undo": pgettext("typed", "undo"),
        "say": pgettext("typed", "say"),
        "hand": pgettext("typed", "hand"),
        # Translators: to look at the centre stacks, and in a move, as in "7 centre 1"
        "centre": pgettext("typed", "centre"),
        # Translators: to look at one's side stacks
        "sides": pgettext("typed", "sides"),
        "opponent": pgettext("typed", "opponent"),
        "partner": pgettext("typed", "partner"),
        # Translators: to hear the last turn again
        "last": pgettext("typed", "last"),
        "table": pgettext("typed", "table"),
        "seats": pgettext("typed", "seats"),
        "rules": pgettext("typed", "rules"),
        "moves": pgettext("typed", "moves"),
        "score": pgettext("typed", "score"),
        "stock": pgettext("typed", "stock"),
        "list": pgettext("typed", "list"),
        "repeat": pgettext("typed", "repeat"),
        "suits": pgettext("typed", "suits"),
        "log": pgettext("typed", "log"),
        "swap": pgettext("typed", "swap"),
        "computer": pgettext("typed", "computer"),
        # Translators: in the lobby, to seat somebody on a phone; and in the plural, to list them
        "phone": pgettext("typed", "phone"),
        "phones": pgettext("typed", "phones"),
        # Translators: for a new link to a phone's seat, as in "link 1"
        "link": pgettext("typed", "link"),
        # Translators: lets the computer play until one types "back"
        "away": pgettext("typed", "away"),
        "remove": pgettext("typed", "remove"),
        "hold": pgettext("typed", "hold"),
        # Translators: lets in somebody who asks to play or to watch, as in "admit 1"
        "admit": pgettext("typed", "admit"),
        "refuse": pgettext("typed", "refuse"),
        # Translators: ends a match for good
        "close": pgettext("typed", "close"),
        # Translators: lets a held table start, and goes to the start of a replay
        "start": pgettext("typed", "start"),
        "end": pgettext("typed", "end"),
        "next": pgettext("typed", "next"),
        "review": pgettext("typed", "review"),
        "share": pgettext("typed", "share"),
        # Translators: in a replay, to hear the chances of winning
        "chances": pgettext("typed", "chances"),
        "mistake": pgettext("typed", "mistake"),
        # Translators: in a replay, to play on against the computer
        "play": pgettext("typed", "play"),
        # Translators: a step back in a replay, and out of a menu
        "back": pgettext("typed", "back"),
        # Translators: in a move, as in "payoff centre 1"
        "payoff": pgettext("typed", "payoff"),
        # Translators: in a move, as in "7 side 1"
        "side": pgettext("typed", "side"),
        # Translators: in a move, as in "7 to centre 1"
        "to": pgettext("typed", "to"),
        # Translators: words that a move may have and that mean nothing: articles, "of", "stack", "pile"
        "the": pgettext("typed", "the"),
        "ace": pgettext("typed", "ace"),
        "two": pgettext("typed", "two"),
        "three": pgettext("typed", "three"),
        "four": pgettext("typed", "four"),
        "five": pgettext("typed", "five"),
        "six": pgettext("typed", "six"),
        "seven": pgettext("typed", "seven"),
        "eight": pgettext("typed", "eight"),
        # Translators: leave it as "nine" if your word is also that for no
        "nine": pgettext("typed", "nine"),
        "ten": pgettext("typed", "ten"),
        "jack": pgettext("typed", "jack"),
        "queen": pgettext("typed", "queen"),
        "king": pgettext("typed", "king"),
        "joker": pgettext("typed", "joker"),
        "spades": pgettext("typed", "spades"),
        "hearts": pgettext("typed", "hearts"),
        "diamonds": pgettext("typed", "diamonds"),
        "clubs": pgettext("typed", "clubs"),
    }


def in_own_words(line: str) -> str:
    """An example of what to type."""
    own = {english: re.split("[,،]", listed)[0].strip() for english, listed in vocabulary().items()}
    return " ".join(own.get(word, word) for word in line.split())


def words_in(listed: str) -> list[str]:
    return [_spelling(word) for word in re.split("[,،]", listed)]


def _spelling(text: str) -> str:
    """One form for the ways to type a word: with ü or ue, and with either keyboard's Persian letters."""
    text = fold(text).translate(_PERSIAN_LETTERS).replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return "".join(char for char in text if unicodedata.category(char) != "Mn")


def _joined(spelt: str) -> str:
    """Many people type a space where a Persian word has a half-space."""
    for word in re.findall(r"\w+(?:\u200c\w+)+", " ".join(vocabulary().values())):
        parts = list(map(_spelling, word.split("\u200c")))
        spelt = re.sub(rf"(?<![^\W\d]){' +'.join(parts)}(?![^\W\d])", "".join(parts), spelt)
    return spelt


def in_english(line: str) -> str:
    """Word for word. Chat is left as it was typed, and so is a line with none of this language's words."""
    english = {word: meaning for meaning, listed in vocabulary().items() for word in words_in(listed)}
    first, *rest = line.split(maxsplit=1) or [""]
    if fold(first) == "say" or english.get(_spelling(first)) == "say":
        return " ".join(["say", *rest])
    spelt = _spelling(line)
    said = re.sub(r"[^\W\d_]+", lambda word: english.get(word[0], word[0]), _joined(spelt))
    return line if said == spelt else _SUIT_FIRST.sub(r"\2 \1", said)
