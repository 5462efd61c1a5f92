"""Firefox and WebKit, through as much of WebDriver as it takes to open a page, run a script and point at things."""

import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from typing import Any

assert sys.platform != "win32"  # it ends whole groups of processes

from .process import PATIENCE

_MARIONETTE = {
    "url": "Navigate",
    "execute/sync": "ExecuteScript",
    "actions": "PerformActions",
}


class WebDriver:
    def __init__(self, command: Callable[[str, dict[str, object]], Any]) -> None:
        self._command = command

    def open(self, url: str) -> None:
        self._command("url", {"url": url})

    def run(self, script: str) -> Any:
        return self._command("execute/sync", {"script": f"return {script}", "args": []})

    def touch(self, *points: tuple[float, float]) -> None:
        """With the mouse, since neither has a finger without a screen."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0} for x, y in points)
        steps = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps}
        self._command("actions", {"actions": [mouse]})


@contextmanager
def _serving(command: Sequence[str], port: int, **environment: str) -> Iterator[socket.socket]:
    quiet = subprocess.DEVNULL
    settings = os.environ | environment
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=settings, start_new_session=True) as process:
        try:
            for _ in range(10 * PATIENCE):
                with suppress(ConnectionRefusedError):
                    connection = socket.create_connection(("127.0.0.1", port), PATIENCE)
                    break
                time.sleep(0.1)
            with connection:
                yield connection
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def firefox(program: str) -> Iterator[WebDriver]:
    """Debian has no geckodriver, so this speaks Marionette: a length, a colon and JSON."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        _serving([program, "--headless", "--marionette", "--no-remote", "--profile", home], 2828, HOME=home) as link,
        link.makefile("rb") as answers,
    ):
        numbers = itertools.count()

        def answer() -> Any:
            return json.loads(answers.read(int(b"".join(iter(lambda: answers.read(1) or b":", b":")))))

        def command(name: str, given: dict[str, object]) -> Any:
            message = json.dumps([0, next(numbers), f"WebDriver:{_MARIONETTE.get(name, name)}", given]).encode()
            link.sendall(b"%d:%s" % (len(message), message))
            _kind, _number, error, result = answer()
            if error:
                raise RuntimeError(error)
            return result.get("value")

        answer()
        command("NewSession", {})
        yield WebDriver(command)


@contextmanager
def webkit(program: str) -> Iterator[WebDriver]:
    def post(path: str, given: dict[str, object]) -> Any:
        connection = HTTPConnection("127.0.0.1", 4444, timeout=PATIENCE)
        connection.request("POST", f"/session{path}", json.dumps(given))
        value = json.load(response := connection.getresponse())["value"]
        connection.close()
        if response.status != 200:
            raise RuntimeError(value)
        return value

    command = ["xvfb-run", "-a", program, "--port=4444"]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        _serving(command, 4444, HOME=home, WEBKIT_DISABLE_COMPOSITING_MODE="1"),
    ):
        session = post("", {"capabilities": {}})["sessionId"]
        yield WebDriver(lambda name, given: post(f"/{session}/{name}", given))
