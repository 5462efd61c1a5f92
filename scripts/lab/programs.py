"""The released programs and this checkout, each installed as a user would have it, under `.venv/`."""

import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scripts.setup.environment import ROOT

RELEASES = {1: "43f03be", 2: "341dca4"}  # the commit that brought each format

# `python -m p2pspite` with seeded randomness. Every process checks for itself that it has found the right package.
LAUNCHER = """
import importlib.util, os, pathlib, random, runpy, sys
sys.path.insert(0, {place!r})
found = pathlib.Path(importlib.util.find_spec("p2pspite").origin)
assert found.parents[1] == pathlib.Path({place!r}), found
os.urandom = random.Random({seed!r}).randbytes
{prelude}
runpy.run_module("p2pspite", run_name="__main__", alter_sys=True)
"""


_COMPILED = (".pyc", ".mo")  # made from the sources, and the catalogues


@dataclass(frozen=True, slots=True)
class Program:
    python: Path
    place: Path  # the folder that holds its package

    def command(self, seed: object, prelude: str = "") -> list[str]:
        """With -I, neither PYTHONPATH nor the working directory has a say. `prelude` is Python to run first."""
        return [str(self.python), "-I", "-c", LAUNCHER.format(place=str(self.place), seed=seed, prelude=prelude)]


def install_release(number: int) -> Program:
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASES[number]], capture_output=True)
    if archive.returncode:
        sys.exit(
            f"This copy of the repository lacks the released commit {RELEASES[number]}. "
            "Run `git fetch --unshallow`, or use a full clone."
        )
    return _install(f"release-{number}", archive.stdout)


def install_checkout() -> Program:
    """As it is now, with what has not been committed."""
    listing = ["git", "-C", str(ROOT), "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name in subprocess.check_output(listing, encoding="utf-8").split("\0"):
            if (ROOT / name).is_file():
                tar.add(ROOT / name, name)
    return _install("installed", archive.getvalue())


def _install(name: str, archive: bytes) -> Program:
    """The environment is kept for the next run, and only what has changed is installed again."""
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        sources = {one.name: file.read() for one in tar if (file := tar.extractfile(one))}
    package = {path: text for path, text in sources.items() if path.startswith("p2pspite/") and path[-3:] != ".po"}
    home = ROOT / ".venv" / name
    python, stamp = home / "bin" / "python", home / "ready"
    recipe = f"{sys.version} {home}\n".encode() + sources["pyproject.toml"]
    if not (stamp.exists() and stamp.read_bytes() == recipe):
        print(f"Setting up {home}, which takes a minute.", file=sys.stderr)
        shutil.rmtree(home, ignore_errors=True)
        _run(sys.executable, "-m", "venv", home)
        _pip_install(python, archive)
        stamp.write_bytes(recipe)
    place = next(home.glob("lib/*/site-packages"))
    if _differs(place, package):
        _pip_install(python, archive, "--force-reinstall", "--no-deps")
    if _differs(place, package):
        sys.exit(f"FAILED: the code in {home} is not what was to be installed. Remove that folder, and run this again.")
    print(f"ok: {home} has the right code, file for file", flush=True)
    return Program(python, place)


def _differs(place: Path, package: dict[str, bytes]) -> bool:
    files = [path for path in place.glob("p2pspite/**/*") if path.is_file() and path.suffix not in _COMPILED]
    installed = {path.relative_to(place).as_posix(): path.read_bytes() for path in files}
    return installed != package


def _pip_install(python: Path, archive: bytes, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder) / "p2pspite.tar").write_bytes(archive)
        _run(python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *options, source)


def _run(*step: str | Path) -> None:
    if subprocess.run(step, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit("p2pspite could not be installed. Check the network, and that Python has venv.")
