"""How a run in the arena fails. These cross a worker's pipe, and an exception pickles only its positional arguments."""

from dataclasses import dataclass
from typing import Literal

from p2pspite.game.errors import MoveError


class ArenaError(Exception):
    """The run cannot go on. It carries facts, which `text.arena` turns into the cause and the next step."""


@dataclass(eq=False)
class UnknownBot(ArenaError):
    """The text names neither a level nor a command."""

    bot: str
    why: Literal["no-level", "no-command", "quotes"]


@dataclass(eq=False)
class NotStarted(ArenaError):
    bot: str
    cause: OSError


@dataclass(eq=False)
class BadAnswer(ArenaError):
    bot: str
    answer: str
    cause: MoveError


@dataclass(eq=False)
class LongAnswer(ArenaError):
    bot: str
    limit: int  # bytes


@dataclass(eq=False)
class TimedOut(ArenaError):
    bot: str
    seconds: float


@dataclass(eq=False)
class OutputClosed(ArenaError):
    bot: str


@dataclass(eq=False)
class Exited(ArenaError):
    bot: str
    status: int  # if negative, the signal that killed it
    last_words: str
