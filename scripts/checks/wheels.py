"""Check what pyproject.toml promises: no player needs a compiler, and the oldest dependencies that it allows will do.

It needs the package index, and has to be run with the oldest Python allowed, since some of those versions have no wheel
for a later one. Name `wheels` or `lowest` to run only that.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from scripts.lab.machines import can_make_namespaces, lan
from scripts.lab.process import finish
from scripts.lab.programs import Program
from scripts.lab.scenes import perform, require
from scripts.lab.trial import try_out
from scripts.setup.environment import ROOT

PLATFORMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "an Intel Mac": "x86_64-apple-darwin",
    "an Apple-silicon Mac": "aarch64-apple-darwin",
    "ARM Linux": "aarch64-manylinux_2_28",
}
MACOS = "13.0"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
DEPENDENCIES: list[str] = PYPROJECT["project"]["dependencies"]
OLDEST_PYTHON = PYPROJECT["project"]["requires-python"].removeprefix(">=")


def uv(*arguments: str | Path, given: str = "") -> str:
    command = [sys.executable, "-m", "uv", "--quiet", "--no-config", *map(str, arguments)]
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS}
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", env=settings, timeout=600)
    if done.returncode:
        raise AssertionError(done.stderr)
    return done.stdout


def resolve(platform: str, python: str, *options: str) -> set[str]:
    """Players install from the folder, so what builds our own wheel counts too."""
    wanted = "\n".join([*DEPENDENCIES, *PYPROJECT["build-system"]["requires"]])
    target = "--python-platform", platform, "--python-version", python
    return set(uv("pip", "compile", "-", "--no-header", "--no-annotate", *target, *options, given=wanted).split())


def wheels() -> None:
    """Told to take only wheels, a resolver falls back on old versions. A player's is not told, so both must agree."""
    of_manual = re.findall(r"--python (3\.\d+)", (ROOT / "docs" / "installing.md").read_text("utf-8"))
    require(of_manual, "the manual names the Python that it installs")
    targets = list(itertools.product(sorted({OLDEST_PYTHON, *of_manual}), PLATFORMS))

    def both_ways(target: tuple[str, str]) -> tuple[set[str], set[str]]:
        python, platform = target[0], PLATFORMS[target[1]]
        return resolve(platform, python), resolve(platform, python, "--only-binary", ":all:")

    with ThreadPoolExecutor(len(PLATFORMS)) as pool:  # it is mostly waiting for the index
        for (python, name), (usual, built) in zip(targets, pool.map(both_ways, targets), strict=True):
            what = f"Python {python} on {name} gets {len(usual)} packages, all as wheels"
            require(usual and usual == built, what, f"It has no wheel of {sorted(usual - built)}.")


def lowest() -> None:
    with tempfile.TemporaryDirectory() as folder:
        place = Path(folder)
        python = place / "lowest" / ("Scripts" if os.name == "nt" else "bin") / "python"
        uv("venv", "--python", sys.executable, place / "lowest")
        oldest = "--resolution", "lowest-direct", "--only-binary", ":all:", "--requirements", "-"
        uv("pip", "install", "--python", python, *oldest, given="\n".join(DEPENDENCIES))
        uv("pip", "install", "--python", python, "--no-deps", ROOT)
        listed = json.loads(uv("pip", "list", "--python", python, "--format", "json"))
        installed = {canonicalize_name(one["name"]): Version(one["version"]) for one in listed}
        for name, bound in lower_bounds().items():
            is_lowest = installed[canonicalize_name(name)].release[: len(bound.release)] == bound.release
            require(is_lowest, f"{name} is at its bound, {bound}", f"It is {installed[canonicalize_name(name)]}.")
        try_out(python.parent, place)
        print("ok: lowest: they play and verify a game, save a setting and show the screen", flush=True)
        find_a_table(python)


def lower_bounds() -> dict[str, Version]:
    wanted = [Requirement(line) for line in DEPENDENCIES]
    bounds = {one.name: Version(part.version) for one in wanted for part in one.specifier if part.operator == ">="}
    require(not (loose := {one.name for one in wanted} - set(bounds)), "every dependency has a lower bound", loose)
    return bounds


def find_a_table(python: Path) -> None:
    if not can_make_namespaces():
        print("SKIPPED: finding a table with the lowest zeroconf, since network namespaces cannot be made here.")
        return
    with lan(Program(python, next(python.parents[1].glob("lib/*/site-packages")))) as (here, there):
        host = here.start("host", "--payoff", "5", "--bot", "easy", "--name", "Ann")
        host.next("listening")
        guest, names = there.search("join", "--bot", "easy")
        require(names == ["Ann"] and finish(host, guest) == [0, 0], "they find a table", [host.errors, guest.errors])


if __name__ == "__main__":
    os.environ.pop("PYTHONPATH", None)
    perform({"wheels": wheels, "lowest": lowest}, at_once=2)
