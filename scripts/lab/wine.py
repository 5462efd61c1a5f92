"""A Windows Python with this checkout installed, under Debian's Wine. It is kept in `.venv/windows`."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.setup.environment import ROOT

PYTHON_VERSION = "3.13"
_WINE = Path("/usr/lib/wine/wine64")
_HOME = ROOT / ".venv" / "windows"
_PYTHON, _PREFIX = _HOME / "python", _HOME / "prefix"
_PACKAGES = _PYTHON / "Lib" / "site-packages"
_PATIENCE = 600  # seconds for a step of the set-up

PYTHON = [str(_WINE), str(_PYTHON / "python.exe")]
# Runs a command with loopback for its whole network, and ends all that it has started when it ends, however it does.
APART = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child"]
ENVIRONMENT = {
    "WINEPREFIX": str(_PREFIX),
    "WINEDEBUG": "-all",
    # No offer to download Mono and Gecko, and no debugger. The C library is Microsoft's, which comes with this Python:
    # Wine's own lacks the complex functions that numpy calls.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
    "WINEPATH": f"Z:{_PYTHON};Z:{_PYTHON / 'Library' / 'bin'}",
    "LANG": "C.UTF-8",
}


def lacking() -> str | None:
    """What this machine would need. Anything else that goes wrong is a failure, a download included."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        return "Linux on x86-64"
    if not (_WINE.exists() and all(map(shutil.which, ("wineserver", "ld", "ip", "unshare")))):
        return "Debian's wine, wine64, binutils and iproute2"
    if not shutil.which("micromamba"):
        return "micromamba, to fetch a Python for Windows"
    if subprocess.run([*APART, "true"], capture_output=True).returncode:
        return "the right to make namespaces, which root has"
    return None


def install() -> None:
    """All that needs the network. Only p2pspite itself is installed again each time."""
    if not (fetched := _PYTHON / "ready").exists():
        shutil.rmtree(_PYTHON, ignore_errors=True)
        where = "--platform", "win-64", "--prefix", _PYTHON, "--override-channels", "--channel", "conda-forge"
        _run("micromamba", "create", "--quiet", "--yes", *where, f"python={PYTHON_VERSION}")
        fetched.touch()
    uv = sys.executable, "-m", "uv", "--quiet"
    with tempfile.TemporaryDirectory() as folder:
        _run(*uv, "build", "--wheel", "--no-build-isolation", "--python", sys.executable, "--out-dir", folder, ROOT)
        [wheel] = Path(folder).glob("*.whl")
        # Unlike pip, uv reads the dependencies' markers for the platform that it is told.
        target = "--python-platform", "windows", "--python-version", PYTHON_VERSION, "--target", _PACKAGES
        how = "--only-binary", ":all:", "--link-mode", "copy", "--reinstall-package", "p2pspite"
        _run(*uv, "pip", "install", "--python", sys.executable, *target, *how, f"{wheel}[test]")
    shutil.copy(Path(__file__).with_name("wine_gaps.py"), _PACKAGES / "sitecustomize.py")


@contextmanager
def running() -> Iterator[None]:
    """Wine's server, for this prefix alone. It has to be in the network namespace of the programs that it serves."""
    _PREFIX.mkdir(parents=True, exist_ok=True)
    _run("wineserver", "--persistent")  # which fails while another run has this prefix
    try:
        # Wine's services start with its first program, and would keep that program's pipes open for good.
        _run(_WINE, "wineboot")
        if not (ready := _PREFIX / "ready").exists():
            _run(_WINE, "winecfg", "-v", "win10")
            _add_random_library()
            ready.touch()
        yield
    finally:
        stop()


def stop() -> None:
    """End the server and every program of this prefix, if any is left."""
    for option in ("--kill", "--wait"):
        subprocess.run(["wineserver", option], env=os.environ | ENVIRONMENT, timeout=_PATIENCE)


def _add_random_library() -> None:
    """Rust's standard library, in `cryptography`, asks for a function that Wine 8 has under its older name."""
    library, exports = _PREFIX / "drive_c/windows/system32/bcryptprimitives.dll", _PREFIX / "exports.def"
    exports.write_text(f"LIBRARY {library.name}\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    _run("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports)


def _run(*command: str | Path) -> None:
    with tempfile.TemporaryFile() as said:  # not a pipe, since what it starts may outlive it
        settings, nothing = os.environ | ENVIRONMENT, subprocess.DEVNULL
        if subprocess.run(command, stdin=nothing, stdout=said, stderr=said, env=settings, timeout=_PATIENCE).returncode:
            said.seek(0)
            sys.exit(f"FAILED: {' '.join(map(str, command))}\n{said.read().decode(errors='replace')}")
