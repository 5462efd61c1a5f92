"""Install p2pspite in a clean environment outside the checkout, and play and verify a game with that.

python scripts/checks/install.py wheel    from a wheel that is built here; this also plays at tables of every kind
python scripts/checks/install.py git      from a git+file:// URL, and so from what has been committed
python scripts/checks/install.py readme   by the README's own commands, in a fresh clone
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.lab.tables import play_at_every_table
from scripts.lab.trial import try_out
from scripts.setup.environment import ROOT


def check(source: str, place: Path) -> None:
    def run(*command: str | Path) -> None:
        settings = {"PIP_QUIET": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        subprocess.run(command, check=True, cwd=place, env=os.environ | settings)

    programs = place / "clone" / ".venv" / "mine" / ("Scripts" if os.name == "nt" else "bin")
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
    else:
        run(sys.executable, "-m", "venv", programs.parent)
        if source == "wheel":
            run(*pip, "wheel", "--no-deps", "--wheel-dir", place, ROOT)
        run(*pip, "install", next(place.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}")
    try_out(programs, place)
    print(f"ok: installed from {source}, it plays and verifies a game", flush=True)
    if source == "wheel":
        play_at_every_table(programs / "p2pspite")


if __name__ == "__main__":
    if sys.argv[1:] not in (["wheel"], ["git"], ["readme"]):
        sys.exit(__doc__)
    for name in ("PYTHONPATH", "P2PSPITE_PASSWORD"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        check(sys.argv[1], Path(folder))
