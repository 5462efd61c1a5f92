"""Install p2pspite in a clean environment outside the checkout, play and verify a game, and seat a phone.

python scripts/checks/install.py wheel    from a wheel that is built here; this also plays at tables of every kind
python scripts/checks/install.py git      by uv from a git+file:// URL, and so from what has been committed
python scripts/checks/install.py readme   by the README's own commands, in a fresh clone
"""

import os
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from scripts.lab.relays import real_relay
from scripts.lab.scenes import perform, require
from scripts.lab.stage import BOT, address_of, require_fair_end, stage_for
from scripts.lab.tables import play_at_every_table
from scripts.lab.trial import require_a_phones_move, try_out
from scripts.setup.environment import ROOT


def check(source: str, place: Path) -> None:
    def run(*command: str | Path) -> None:
        settings = {"PIP_QUIET": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        settings |= {"UV_TOOL_DIR": str(place / "tools"), "UV_TOOL_BIN_DIR": str(place / "commands")}
        subprocess.run(command, check=True, cwd=place, env=os.environ | settings)

    environment = place / ("tools/p2pspite" if source == "git" else "clone/.venv/mine")
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    pip = (programs / "python", "-m", "pip")
    if source == "readme":
        run("git", "clone", "--quiet", ROOT, "clone")
        home = {"P2PSPITE_HOME": str(place / "first"), "LANGUAGE": "en"}
        play, install = (
            block.splitlines()[0] for block in (ROOT / "README.md").read_text("utf-8").split("```sh\n")[1:3]
        )
        played = subprocess.check_output(  # with no input it leaves at its first turn
            play, shell=True, stdin=subprocess.DEVNULL, cwd=place / "clone", env=os.environ | home, text=True
        )
        if "The match is kept" not in played:
            sys.exit(f"The README's first command began no game:\n{played}")
        run("sh", "-c", f"cd clone && {install}")
    elif source == "git":  # as the manual does it for those with no Python
        uv = sys.executable, "-m", "uv", "--quiet", "--no-config"
        run(*uv, "tool", "install", "--python", sys.executable, f"git+{ROOT.as_uri()}")
    else:
        run(sys.executable, "-m", "venv", environment)
        run(*pip, "wheel", "--no-deps", "--wheel-dir", place, ROOT)
        run(*pip, "install", next(place.glob("*.whl")))
    try_out(programs, place)
    print(
        f"ok: installed from {source}, it plays and verifies a game, and serves a phone its page and its seat",
        flush=True,
    )
    if source == "wheel":
        play_at_every_table(programs / "p2pspite")
    if source == "readme":
        perform({"readme": partial(play_together, programs / "p2pspite")}, at_once=1, named=())


def play_together(program: Path) -> None:
    """By the commands in the README's text, with loopback for every address and the code that the host has given."""
    readme = re.sub(r"(?<=p2pspite join )[\d.-]+", "THERE", (ROOT / "README.md").read_text("utf-8"))
    unused = set(written := re.findall(r"`p2pspite ([^`]+)`", readme))

    def words(command: str, there: str = "") -> list[str]:
        if command not in written:
            raise AssertionError(f"The README no longer has `p2pspite {command}`.")
        unused.discard(command)
        return command.replace("THERE", there).split()

    # The host's pile is too high to be cleared before the guest has had a turn.
    table = "--bind", "127.0.0.1", "--port", "0", "--payoffs", "20,5", "--centre-stacks", "5", "--jokers"
    with stage_for("readme") as stage, real_relay("127.0.0.1", 0) as (_, port):
        start, relay = partial(stage.start, lambda _: [str(program)]), ("--relay", f"127.0.0.1:{port}")
        host = start("ann", *words("host"), *table, *BOT)
        guest = start("bob", *words("join THERE", address_of(host)))
        guest.next("turn")
        guest.kill()
        require_fair_end(host, start("bob", *words("resume"), *BOT))

        host = start("ann", *words("host --internet"), *table, *relay, *BOT)
        guest = start("cy", *words("join THERE", host.next("invitation")["code"]), *relay)
        guest.send("resign")
        require_fair_end(host, guest)

        require_a_phones_move(start("di", *words("play --phone Bob"), "--bind", "127.0.0.1", *BOT), seat=1)
        for command in ("verify", "review"):
            code, facts = stage.ask(lambda _: [str(program)], *words(command), "--json", home="bob")
            require(code == 0, f"{command} takes the match that was resumed", facts)
    require(not unused, "every command has been run", unused)


if __name__ == "__main__":
    if sys.argv[1:] not in (["wheel"], ["git"], ["readme"]):
        sys.exit(__doc__)
    for name in ("PYTHONPATH", "P2PSPITE_PASSWORD"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        check(sys.argv[1], Path(folder))
