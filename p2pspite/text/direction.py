"""Invisible marks that keep a line in order wherever right-to-left text is laid out.

A terminal runs Unicode's bidirectional algorithm over a whole row. Unmarked, all that lies between two Persian
words changes places, be it a row of cards; and inside a Persian sentence, 7 c1 and --ui fall apart. So a message
sets its placeholders apart from its own words, and the text itself stays in reading order, to be copied and read
aloud. A terminal keeps a mark in the cell before it, so the marks for a command or a path go in front of it, where
they are not copied along. That is why they are not Unicode's isolates, which have to be closed.
"""

import re
from dataclasses import dataclass
from functools import cache
from string import Formatter

from p2pspite.protocol.printable import printable

LRM, RLM, RLI, PDI = MARKS = "\u200e\u200f\u2067\u2069"
APART = RLM + LRM  # the first parts a value from the one before, and the second makes its signs and digits its own

# The patterns are compiled when they are first used, which spares `--help` some milliseconds.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# In a translation: a placeholder, or something to type, with the placeholders that are part of it.
_FOREIGN = r"(?<=')\{[ -~]*\}(?=')|\{[^}]*\}|[-./:\[]*[A-Za-z0-9](?:[!-~]|(?<![:.]) (?=[!-~])(?!\([^)]*[^ -~]))*"
_SUITS = {ord(suit): suit + LRM for suit in "♠♥♦♣"}  # a suit has no direction, and would leave its rank
_NO_MARKS = dict.fromkeys(map(ord, MARKS))


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(re.search(_LETTER, text))


class Message(str):
    """Its words stay where they are, whatever its placeholders are filled with."""

    __slots__ = ()

    def format(self, *unnamed: object, **values: object) -> str:
        filled = super().format(*unnamed, **values)
        return filled if filled.isascii() else _Closing(APART in self).vformat(self, unnamed, values)


@dataclass
class _Closing(Formatter):
    """Ends a value that would take what follows along, or lose its own closing quote."""

    from_the_right: bool

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        return text + LRM * (text.endswith(("'", '"')) if self.from_the_right else has_right_to_left(text))


@cache
def right_to_left(message: str) -> str:
    """With marks in front of its placeholders, and of what it says to type."""
    return re.sub(_FOREIGN, rf"{APART}\g<0>", message)


def with_suits(text: str) -> str:
    return text.translate(_SUITS)


def enclosed(text: str, from_the_right: bool) -> str:
    """For a piece of a left-to-right row: it is ordered within its own cells, and moves nothing else."""
    return f"{RLI}{with_suits(text)}{PDI}{LRM}" if from_the_right else text + LRM


def ends_in_command(text: str) -> bool:
    """Or in a path. Then the marks that enclose it had better follow a space."""
    return bool(re.search(r"(p2pspite |[/\\])[ -~]*[a-z0-9]$", text))


def unmarked(text: str) -> str:
    return text if text.isascii() else text.translate(_NO_MARKS)


def presentable(sentence: str) -> str:
    """`printable`, for a finished sentence, which keeps the marks that it was given."""
    return "".join(part if part in (LRM, RLM) else printable(part) for part in re.split(f"([{LRM}{RLM}])", sentence))
