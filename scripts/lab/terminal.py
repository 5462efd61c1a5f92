"""A program on a pseudo-terminal that is only typed at. Unlike a `Console`, each may belong to another thread."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from .scenes import LIFETIME


class Terminal:
    def __init__(self, command: Sequence[str], home: Path, cleanup: ExitStack) -> None:
        if sys.platform == "win32":
            raise OSError("Windows has no pseudo-terminals.")
        master, slave = os.openpty()
        self.home: Path = home
        self.output: bytes = b""
        self._master: int = master
        self.process: subprocess.Popen[bytes] = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=os.environ | {"P2PSPITE_HOME": str(home), "TERM": "xterm-256color"},
            start_new_session=True,
        )
        os.close(slave)
        reader, watchdog = threading.Thread(target=self._read), threading.Timer(LIFETIME, self.process.kill)
        reader.start()
        watchdog.start()
        for step in (partial(os.close, master), reader.join, self.process.wait, self.process.kill, watchdog.cancel):
            cleanup.callback(step)

    def type(self, *lines: str) -> None:
        with suppress(OSError):  # it has ended, which the caller finds out
            os.write(self._master, "".join(f"{line}\n" for line in lines).encode())

    def _read(self) -> None:
        with suppress(OSError):  # how Linux says that the program has ended
            while data := os.read(self._master, 1 << 16):
                self.output += data
