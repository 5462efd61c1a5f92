"""A private virtual environment for `scripts/run` and `scripts/test`, made with nothing but Python."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prepare(name: str, extras: str = "") -> Path:
    """The folder of programs in `.venv/NAME`, which is made afresh when Python or the dependencies have changed."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this is what tells the owner of an older one)
        sys.exit("p2pspite needs Python 3.11 or later. The README shows how to get it.")
    home = ROOT / ".venv" / name
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    recipe = hashlib.sha256(f"{sys.version} {ROOT} {extras}".encode() + (ROOT / "pyproject.toml").read_bytes())
    stamp = home / f"ready-{recipe.hexdigest()}"
    if not stamp.exists():
        print(f"Setting up {home}, which takes a minute.", file=sys.stderr)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback: the next run starts again
        shutil.rmtree(home, ignore_errors=True)
        install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f"{ROOT}{extras}"]
        for step in ([sys.executable, "-m", "venv", str(home)], [str(programs / "python"), *install]):
            if subprocess.run(step, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode:
                sys.exit(
                    "That failed. Check the network, and that Python has its venv module (python3-venv on Debian)."
                )
        stamp.touch()
    return programs


def become(program: Path, *arguments: str) -> None:
    """Hand this process over, so that signals and the exit code are the program's own."""
    if os.name == "nt":  # which has no true exec
        sys.exit(subprocess.run([program, *arguments], check=False).returncode)
    os.execv(program, [str(program), *arguments])
