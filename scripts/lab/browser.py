"""Tabs of a headless Chromium, driven by its DevTools protocol over a pair of pipes, so with no port and no driver."""

import base64
import json
import os
import select
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .process import PATIENCE

_FLAGS = [
    *"--headless --disable-gpu --disable-quic --no-first-run --remote-debugging-pipe --no-proxy-server".split(),
    *"--disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage".split(),
    "--disable-features=MediaRouter",  # it would look for televisions
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 10.77.0.1",
]
_KEY_CODES = {"Tab": 9, "Escape": 27, "Enter": 13, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36}
_KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
_SHIFT = 8


class _Pipes:
    def __init__(self, commands: int, answers: int) -> None:
        self._commands, self._answers = commands, answers
        self._unread, self._number = b"", 0
        self.events = defaultdict[str, list[dict[str, Any]]](list)  # by session

    def call(self, session: dict[str, str], method: str, **params: object) -> Any:
        self._number += 1
        message = json.dumps({"id": self._number, "method": method, "params": params, **session})
        with open(self._commands, "wb", closefd=False) as pipe:
            pipe.write(message.encode() + b"\0")
        while (answer := self.next()).get("id") != self._number:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def next(self) -> Any:
        while b"\0" not in self._unread:
            ready = select.select([self._answers], [], [], PATIENCE)[0]
            if not (ready and (more := os.read(self._answers, 2**20))):
                raise RuntimeError("Chromium has stopped answering.")
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        if "method" in (message := json.loads(text)):
            self.events[message.get("sessionId", "")].append(message)
        return message


class Tab:
    def __init__(self, pipes: _Pipes, apart: bool = False) -> None:
        """One that is `apart` shares no storage with the others, as if it were on another device."""
        self._pipes, context = pipes, pipes.call({}, "Target.createBrowserContext") if apart else {}
        self._target = pipes.call({}, "Target.createTarget", url="about:blank", **context)
        self._session = pipes.call({}, "Target.attachToTarget", **self._target, flatten=True)
        self.events = pipes.events[self._session["sessionId"]]  # since the page was opened
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def another(self) -> "Tab":
        return Tab(self._pipes, apart=True)

    def close(self) -> None:
        self._pipes.call({}, "Target.closeTarget", **self._target)

    def call(self, method: str, **params: object) -> Any:
        return self._pipes.call(self._session, method, **params)

    def touch(self, *points: tuple[float, float]) -> None:
        """A finger comes down on the first, moves through the rest, and is lifted."""
        for at, (x, y) in enumerate(points):
            self.call(
                "Input.dispatchTouchEvent", type="touchMove" if at else "touchStart", touchPoints=[{"x": x, "y": y}]
            )
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def open(self, url: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.heard("Page.loadEventFired"):
            self._pipes.next()

    def heard(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] == method]

    def run(self, script: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def press(self, key: str, shift: bool = False) -> None:
        for kind in ("keyDown", "keyUp"):
            code = key if key in _KEY_CODES else f"{'Digit' if key.isdecimal() else 'Key'}{key.upper()}"
            number = _KEY_CODES.get(key) or ord(key.upper())
            facts = {"key": key, "code": code, "windowsVirtualKeyCode": number, "text": "\r" * (key == "Enter")}
            self.call("Input.dispatchKeyEvent", type=kind, modifiers=_SHIFT * shift, **facts)

    def look_like(self, width: int, height: int, dark: bool = False, moving: bool = False) -> None:
        phone = min(width, height) < 600
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1 + phone, mobile=phone
        )
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call(
            "Emulation.setEmulatedMedia",
            features=[scheme, {"name": "prefers-reduced-motion", "value": "no-preference" if moving else "reduce"}],
        )

    def photograph(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


@contextmanager
def chromium(program: str, within: Sequence[str] = ()) -> Iterator[Tab]:
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []  # it will not start otherwise
    # Chromium wants its pipes as descriptors 3 and 4, which a shell can arrange and `subprocess` cannot.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [*within, *shell, program, *_FLAGS, *as_root, f"--user-data-dir={profile}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdin and process.stdout
            try:
                yield Tab(_Pipes(process.stdin.fileno(), process.stdout.fileno()))
            finally:
                process.stdin.close()  # at which it shuts down, helpers and all
                with suppress(subprocess.TimeoutExpired):
                    process.wait(10)
                process.kill()
