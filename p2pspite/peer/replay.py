"""A record as a series of tables, for stepping through."""

from dataclasses import dataclass

from p2pspite.game.happenings import Happening, Outcome
from p2pspite.game.view import Stack, View


@dataclass(frozen=True, slots=True)
class OpenCards:
    """The cards that were face down, which both seeds lay open. Piles are listed top first."""

    hands: tuple[Stack, Stack]
    payoffs: tuple[Stack, Stack]
    stock: Stack


@dataclass(frozen=True, slots=True)
class Step:
    game: int
    score: tuple[int, int]
    view: View  # its hand is empty unless the cards are open
    happenings: tuple[Happening, ...]
    open_cards: OpenCards | None
    outcome: Outcome | None  # on a game's last step


@dataclass(frozen=True, slots=True)
class Replay:
    names: tuple[str, str]
    steps: list[Step]  # never empty
    verdict: str  # one sentence, as `verify` would sum it up
