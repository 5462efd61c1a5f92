"""The computer's players. Each chooses a move from a seat's view, and from nothing else."""

from dataclasses import dataclass

from p2pspite.game.moves import Move
from p2pspite.game.view import View

from . import easy

LEVELS = ("easy", "normal", "hard")


@dataclass(frozen=True, slots=True)
class Hint:
    move: Move
    reason: str  # a lower-case phrase without a full stop


def choose(level: str, view: View) -> Move:
    """The next move of a bot of this level. The same view always gives the same move."""
    if level not in LEVELS:
        raise ValueError(f"there is no bot called {level!r}: choose from {', '.join(LEVELS)}")
    return easy.choose(view)


def hint(view: View) -> Hint:
    """What `hard` would do next, and why."""
    move = choose("hard", view)
    return Hint(move, f"{'discard' if move.is_discard else 'play'} your {view.require_card(move.source).words}")
