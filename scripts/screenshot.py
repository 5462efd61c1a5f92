"""Make the pictures in docs/ from the real program: seeded games on a pseudo-terminal, played by their hints."""

import sys
import tempfile
from pathlib import Path

from scripts.lab.pictures import svg_of

assert sys.platform != "win32"  # which has no pseudo-terminals


from scripts.lab.console import Console

DOCS = Path(__file__).parent.parent / "docs"


def play_by_hints(table: Console, moves: int) -> None:
    for _ in range(moves):
        table.wait_for_turn()
        table.follow_hint()
    table.wait_for_turn()


def take(name: str, *options: str, seed: int, moves: int) -> None:
    arguments = ("play", "--name", "Ann", "--pace", "0", *options)
    with (
        tempfile.TemporaryDirectory() as home,
        Console(Path(home), *arguments, seed=seed, FORCE_COLOR="3") as table,
    ):
        play_by_hints(table, moves)
        (DOCS / name).write_text(svg_of(table.screen), encoding="utf-8")


if __name__ == "__main__":
    take("table.svg", seed=2, moves=31)
    take("partners.svg", "--partners", seed=2, moves=24)
