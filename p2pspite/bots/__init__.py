"""The computer's players. Each chooses a move from a seat's view, and from nothing else.

`normal`, `hard` and `expert` share one search, and differ in how they judge where it ends: by a dozen rules of thumb,
by weights from self-play, or by a network's chance of winning.
"""

from dataclasses import dataclass, replace

from p2pspite.game.moves import Move
from p2pspite.game.view import View

from . import easy, hard, normal
from .heuristic import Heuristic
from .hints import HintReason, explain
from .search import best_plan
from .win_chance import Analysis

LEVELS = ("easy", "normal", "hard", "expert")
_HEURISTICS = {"normal": Heuristic(normal.WEIGHTS), "hard": Heuristic(hard.WEIGHTS)}


@dataclass(frozen=True, slots=True)
class Hint:
    move: Move
    reason: HintReason


def choose(level: str, view: View) -> Move:
    """The next move of a bot of this level. The same view always gives the same move."""
    if level == "easy":
        return view.with_first_equal(easy.choose(view))
    plan = Analysis(view).best if level == "expert" else best_plan(view, _HEURISTICS[level])
    return view.with_first_equal(plan.moves[0])


def hint(view: View) -> Hint:
    """What `expert` would do next, and why."""
    choice = Analysis(replace(view, hand=view.by_priority))  # so that the reason names the same cards as the moves
    return Hint(choice.best.moves[0], explain(choice))
