"""Trying out an installed p2pspite, so that every dependency and every file in the wheel is put to work."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from .page_client import open_and_discard
from .process import PATIENCE, Peer, finish

_SAVE_SETTINGS = """
from p2pspite.store.folder import Folder
from p2pspite.store.settings_file import save
save(Folder.usual().settings, {("display", "bell"): False})
"""


def try_out(programs: Path, place: Path) -> None:
    """`programs` is a virtual environment's folder of them, and `place` is a folder outside the checkout."""
    command, home = [str(programs / "p2pspite")], place / "guest"

    def run(*words: str | Path) -> None:
        settings = os.environ | {"P2PSPITE_HOME": str(home)}
        subprocess.run(words, check=True, cwd=place, env=settings, stdout=subprocess.DEVNULL, timeout=PATIENCE)

    table, password = ("--bind", "127.0.0.1", "--port", "0", "--rules", "quick"), ("--password", "plum")
    with Peer(command, place / "host", "host", *table, *password, "--bot", "normal") as host:
        address = f"127.0.0.1:{host.next('listening')['port']}"
        with Peer(command, home, "join", address, *password, "--bot", "expert") as guest:
            if finish(host, guest) != [0, 0]:
                raise AssertionError(f"The game failed: {host.errors} {guest.errors}")
    run(*command, "verify")
    run(*command, "verify", "--language", "de")  # which needs the catalogue
    run(*command, "share")  # which needs the page's files
    run(programs / "python", "-c", "import p2pspite.ui.screen.interface, segno, zeroconf")
    run(programs / "python", "-c", _SAVE_SETTINGS)
    if tomllib.loads((home / "settings.toml").read_text("utf-8"))["display"] != {"bell": False}:
        raise AssertionError("A setting was not saved.")
    _seat_a_phone(command, place)
    _show_the_screen(command, place)


def _seat_a_phone(command: list[str], place: Path) -> None:
    with Peer(command, place / "laptop", "play", "--phone", "Bob", "--bind", "127.0.0.1", "--bot", "easy") as laptop:
        require_a_phones_move(laptop, seat=1)


def require_a_phones_move(laptop: Peer, seat: int) -> None:
    """The other seats have to move by themselves."""
    card = open_and_discard(laptop.next("phone")["url"])
    while (move := laptop.next("move"))["seat"] != seat:
        pass
    if move["card"] != card:
        raise AssertionError(f"The phone discarded {card}, and the table saw {move}.")


def _show_the_screen(command: list[str], place: Path) -> None:
    if sys.platform == "win32":
        print("SKIPPED: the full screen, since Windows has no pseudo-terminal to show it on.")
    else:
        from .console import Console

        # With no P2PSPITE_HOME, so that it has to find the usual data folder.
        arguments = "play", "--pace", "0", "--name", "Ann"
        with Console(place, *arguments, command=command, HOME=str(place), P2PSPITE_HOME="", PYTHONPATH="") as table:
            table.wait_for_turn()
            table.send("q")
            table.wait_for("Quit?")
            table.send("0")
            if table.wait_for_exit() or not table.is_restored:
                raise AssertionError(f"The full screen did not close properly:\n{table.text}")
