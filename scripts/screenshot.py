"""Make the pictures in docs/ from the real program: seeded games on a pseudo-terminal, and on a phone in Chromium."""

import sys
import tempfile
import threading
from pathlib import Path

assert sys.platform != "win32"  # which has no pseudo-terminals

from scripts.lab.browser import chromium
from scripts.lab.console import Console
from scripts.lab.phone import Phone, as_phone, play
from scripts.lab.pictures import svg_of
from scripts.lab.process import Peer, seeded_command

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


def take_phone(name: str, seed: int, moves: int) -> None:
    arguments = ("play", "--name", "Ann", "--bot", "normal", "--phone", "Bob", "--bind", "127.0.0.1")
    with (
        tempfile.TemporaryDirectory() as home,
        chromium("chromium") as tab,
        Peer(seeded_command(seed), Path(home), *arguments) as laptop,
    ):
        phone = Phone(as_phone(tab), laptop.next("phone")["url"])
        threading.Thread(target=laptop.finish, daemon=True).start()  # or it would stall
        play([phone], until=lambda: phone.moves >= moves and phone.state["playable"])
        tab.photograph(DOCS / name)


if __name__ == "__main__":
    take("table.svg", seed=2, moves=31)
    take("partners.svg", "--partners", seed=2, moves=24)
    take_phone("phone.png", seed=2, moves=16)
