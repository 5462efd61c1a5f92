"""Measuring, cutting and wrapping text by the columns that it takes on a terminal."""

from functools import lru_cache, partial

import wcwidth

from p2pspite.text.direction import MARKS, presentable

Glyph = tuple[str, int]  # what a reader takes for one character, and its width; or a mark of direction, and 0


@lru_cache(maxsize=4096)
def glyphs(text: str) -> tuple[Glyph, ...]:
    """Everything that is drawn comes through here, so nothing that could steer the terminal gets any further."""
    measured = ((cluster, wcwidth.wcswidth(cluster)) for cluster in wcwidth.iter_graphemes(presentable(text)))
    return tuple(glyph for glyph in measured if glyph[1] > 0 or glyph[0] in MARKS)


def width(text: str) -> int:
    return sum(columns for _, columns in glyphs(text))


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def clip(text: str, room: int) -> str:
    """The text, ending in an ellipsis if it had to be cut to fit."""
    if width(text) <= room:
        return text
    return wcwidth.clip(presentable(text), 0, room - 1, fillchar="") + "…" if room > 0 else ""


@lru_cache(maxsize=4096)
def wrap(text: str, room: int) -> tuple[str, ...]:
    """At least one line. It breaks only at spaces while it can, so that a command or a path can be copied whole."""
    broken = partial(wcwidth.wrap, width=max(1, room), line_break="ascii", break_on_hyphens=False)
    lines = broken(presentable(text), break_long_words=False)
    return tuple(part for line in lines for part in (broken(line) if width(line) > room else [line])) or ("",)
