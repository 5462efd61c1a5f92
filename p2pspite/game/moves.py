"""Places and moves. Stacks count from 0 here, and from 1 wherever people read them."""

from dataclasses import dataclass

from .cards import Card


class MoveError(ValueError):
    """A move cannot be made. The message is written for the player."""


class UnreadableMove(MoveError):
    """The text is not a move."""


class IllegalMove(MoveError):
    """The rules forbid the move."""


class AmbiguousMove(MoveError):
    """The text could mean several different moves; `choices` has one of each."""

    def __init__(self, message: str, choices: tuple["Move", ...]) -> None:
        super().__init__(message)
        self.choices = choices


@dataclass(frozen=True, slots=True)
class PayOff:
    def __str__(self) -> str:
        return "p"


@dataclass(frozen=True, slots=True)
class Side:
    index: int

    def __str__(self) -> str:
        return f"s{self.index + 1}"


@dataclass(frozen=True, slots=True)
class Centre:
    index: int

    def __str__(self) -> str:
        return f"c{self.index + 1}"


PAY_OFF = PayOff()
Source = PayOff | Side | Card  # a Card is that card in the hand
Target = Centre | Side


@dataclass(frozen=True, slots=True)
class Move:
    source: Source
    target: Target

    @property
    def is_discard(self) -> bool:
        return isinstance(self.target, Side)

    def __str__(self) -> str:
        return f"{self.source} {self.target}"
