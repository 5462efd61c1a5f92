"""Install p2pspite in a clean environment outside the checkout, and play and verify a game with that.

python scripts/check_install.py wheel    from a wheel that is built here
python scripts/check_install.py git      from a git+file:// URL, and so from what has been committed
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import ROOT
from lab.process import Peer, finish


def check(source: str, place: Path) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True, cwd=place, env=os.environ | {"P2PSPITE_HOME": str(place / "guest")})

    programs = place / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = (programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check")
    run(sys.executable, "-m", "venv", place / "env")
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", place, ROOT)
    run(*pip, "install", next(place.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}")

    command, bot = [programs / "p2pspite"], ("--bot", "normal")
    with Peer(command, place / "host", "host", "--bind", "127.0.0.1", "--port", "0", "--rules", "quick", *bot) as host:
        address = f"127.0.0.1:{host.next('listening')['port']}"
        with Peer(command, place / "guest", "join", address, *bot) as guest:
            if finish(host, guest) != [0, 0]:
                sys.exit(f"The game failed: {host.errors} {guest.errors}")
    run(*command, "verify")
    run(programs / "python", "-c", "import p2pspite.ui.screen, spake2, zeroconf")  # what that game did not load


if __name__ == "__main__":
    if sys.argv[1:] not in (["wheel"], ["git"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        check(sys.argv[1], Path(folder))
