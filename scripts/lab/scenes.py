"""Stories told with real processes, several at a time, since most of each is spent waiting."""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

LIFETIME = 480  # seconds until a scene's process is killed; on a busy machine a match takes minutes

_current = threading.local()


def require(truth: object, what: str, evidence: object = "") -> None:
    if not truth:
        raise AssertionError(f"{what}\n{evidence}")
    _say(f"ok: {_current.title}: {what}")


def perform(scenes: Mapping[str, Callable[[], None]], at_once: int, named: Sequence[str] | None = None) -> None:
    """Run those `named`, by default on the command line, or else all. A failure stops no other scene, and exits 1."""
    named = sys.argv[1:] if named is None else named
    if unknown := set(named) - set(scenes):
        sys.exit(f"There is no scene called {min(unknown)}. Choose from: {', '.join(scenes)}.")

    def passes(title: str) -> bool:
        _current.title, began = title, time.monotonic()
        try:
            scenes[title]()
        except Exception:
            _say(f"FAILED: {title}\n{traceback.format_exc()}")
            return False
        _say(f"passed: {title}, in {time.monotonic() - began:.0f} s")
        return True

    titles = list(named or scenes)
    with ThreadPoolExecutor(at_once) as pool:
        failed = [title for title, passed in zip(titles, pool.map(passes, titles), strict=True) if not passed]
    if failed:
        sys.exit(f"FAILED: {', '.join(failed)}")


def _say(line: str) -> None:
    print(f"{line}\n", end="", flush=True)  # in one write, so that lines do not mingle
