"""What passes between a page and the window that shows it, with nothing of urwid in it."""

from dataclasses import dataclass
from typing import Protocol

from p2pspite.store.settings import Display
from p2pspite.ui import keyboards

from .grid import Grid


@dataclass(frozen=True, slots=True)
class Key:
    name: str  # as urwid names it
    pasted: bool = False  # so the terminal says, but not every terminal does
    beside: str = ""  # see `keyboards.after`


@dataclass(frozen=True, slots=True)
class Click:
    key: str  # what the spot stands for


@dataclass(frozen=True, slots=True)
class Drag:
    key: str  # of the spot where it began
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Drop:
    key: str | None


@dataclass(frozen=True, slots=True)
class HungUp:
    """The terminal has gone, and no more input will come."""


UserInput = Key | Click | Drag | Drop | HungUp


class Page(Protocol):
    def draw(self, grid: Grid) -> None: ...

    def handle(self, given: UserInput) -> None: ...


class Window(Protocol):
    bell: bool  # whether `ring` makes a sound
    touched_at: float  # when the last input came, by trio's clock

    def refresh(self) -> None:
        """Draw the page soon, once for however many changes."""

    def restyle(self, display: Display) -> None: ...

    def ring(self) -> None: ...

    def copy(self, text: str) -> None:
        """Offer text to the clipboard. Not every terminal takes it, and none says so."""


def key_of(given: UserInput) -> str | None:
    """The place of the key that was pressed, or that a click stands for. Pasted text is no key."""
    match given:
        case Key(name, pasted=False):
            return keyboards.place(name, given.beside)
        case Click(name):
            return name
    return None
