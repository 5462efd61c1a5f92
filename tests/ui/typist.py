"""A console that a test types at."""

import io
import math
import sys
from types import SimpleNamespace

import trio

from p2pspite.ui.console import Console


class Typist(Console):
    def __init__(self, output=None):
        """By default it writes to whatever standard output is at the time, since pytest replaces that."""
        super().__init__(io.StringIO(), output or SimpleNamespace(write=lambda text: sys.stdout.write(text)))
        self._typed, self._to_read = trio.open_memory_channel(math.inf)

    def type(self, line):
        """Text is a line, bytes go as they are, and None is the end of input."""
        self._typed.send_nowait(f"{line}\n".encode() if isinstance(line, str) else line or b"")

    async def read(self):
        return await self._to_read.receive()
