"""What a key means in a form. Nothing else there looks at a key's name, but for the text that is typed."""

import unicodedata
from typing import Literal

Intent = Literal["up", "down", "first", "last", "page up", "page down", "less", "more", "choose", "back", "quit"]

_INTENTS: dict[str, Intent] = {
    "up": "up",
    "shift tab": "up",
    "wheel up": "up",
    "down": "down",
    "tab": "down",
    "wheel down": "down",
    "home": "first",
    "end": "last",
    "page up": "page up",
    "page down": "page down",
    "left": "less",
    "right": "more",
    " ": "more",
    "enter": "choose",
    "esc": "back",
    "right click": "back",
    "q": "quit",
}


def intent_of(key: str) -> Intent | None:
    return _INTENTS.get(key)


def key_for(intent: Intent) -> str:
    """The one that the screen names."""
    return next(key for key, meant in _INTENTS.items() if meant == intent)


def digit_of(key: str) -> int | None:
    """In any script."""
    return unicodedata.decimal(key, None) if len(key) == 1 else None
