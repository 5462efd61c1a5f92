"""The player's keyboard. All over the screen a key is named by its place: by what QWERTY types there.

Only what comes in and what is printed depend on the layout. Both go through one table, so the letter that is shown for
a key is always the one that presses it.
"""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from p2pspite.store.settings import KeyboardLayout
from p2pspite.ui.keyboards import label_of, lacks_shift, place_of

_layout: ContextVar[Callable[[], KeyboardLayout]] = ContextVar("layout", default=lambda: "qwerty")
_REMEMBERED = 200  # letters


@contextmanager
def using(layout: Callable[[], KeyboardLayout]) -> Iterator[None]:
    """For this task, and for those that it starts. It is a function, so that a change reaches them all."""
    token = _layout.set(layout)
    try:
        yield
    finally:
        _layout.reset(token)


def place(name: str, beside: str = "") -> str:
    """Where a key lies. What is on no one key stays as it is, and so means nothing."""
    if len(name) > 1:
        return name.lower()
    found = place_of(name, _layout.get()(), beside)
    return found.lower() if found and len(found) == 1 else name


def label(key: str) -> str:
    """What is printed on the key at a place."""
    return label_of(key, _layout.get()())


def lettered(letter: str) -> str:
    """The place of the key that bears a letter."""
    return place(letter)


def needed_shift(name: str) -> bool:
    return lacks_shift(name, _layout.get()())


def in_latin(name: str) -> str:
    """Some terminals report Ctrl-R on a Russian keyboard as "ctrl к"."""
    held, _space, key = name.rpartition(" ")
    return f"{held} {label(place(key))}" if held and not key.isascii() else name


def after(beside: str, name: str) -> str:
    """The latest letters, since the script last changed. They tell whose keyboard a sign comes from."""
    if len(name) > 1 or not name.isalpha():
        return beside
    return (beside + name)[-_REMEMBERED:] if _script(beside) == _script(name) else name


def _script(letters: str) -> str:
    return unicodedata.name(letters[-1], "").partition(" ")[0] if letters else ""
