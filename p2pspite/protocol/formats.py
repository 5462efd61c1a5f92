"""How a match of each format is refereed. A header says which it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from p2pspite.game.rules import MOST_DRAWS

from . import audit, old_game
from .hidden import HiddenGame


@dataclass(frozen=True, slots=True)
class Format:
    game: type[HiddenGame]
    audit: Callable[[HiddenGame, int, int], audit.Findings | None]  # after each seed, with its seat and position
    is_unproven: Callable[[HiddenGame], bool]
    hides_an_ace: Callable[[HiddenGame, int], bool]  # of a violation by that seat, which then takes the result back
    blames_strays: bool  # an entry out of turn or for an old position forfeits, where otherwise it is damage
    most_draws: int | None = MOST_DRAWS


_SECOND = Format(old_game.OldGame, old_game.audit, old_game.is_unproven, lambda *_: False, blames_strays=True)
FORMATS = {
    1: replace(_SECOND, most_draws=None),
    2: _SECOND,
    3: Format(HiddenGame, audit.audit, audit.is_unproven, audit.hides_an_ace, blames_strays=False),
}
