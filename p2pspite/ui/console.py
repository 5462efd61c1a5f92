"""Standard output under trio, for plain mode and JSON.

A reader may stop reading, and a write to a full pipe then blocks. On the trio thread that would stop pings and signals,
so `write` only queues, and one task hands the queue to a thread, in order. No input is read until the queue is empty,
which leaves only chat and a bot's game to fill it; past `MOST_QUEUED` the program gives up.
"""

import errno
import os
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import TextIO

import trio

from p2pspite.text.direction import for_terminal
from p2pspite.text.interface import OutputFailed, OutputStalled

MOST_QUEUED = 16_000_000  # characters: several hundred games
_LAST_SECONDS = 1  # for what is still queued when the program is told to stop


class Output:
    def __init__(self) -> None:
        self._queue: list[str] = []
        self._unwritten = 0  # characters, queued or with the thread
        self._changed = trio.lowlevel.ParkingLot()
        self._task: trio.CancelScope | None = None
        self._given_up: TextIO | None = None  # broken, or with a write stuck in it that another must not pass
        self._errors_count = True

    def write(self, text: str) -> None:
        """Outside `writing` there is no task to hold up, and the text is written at once."""
        if sys.stdout is self._given_up:
            return
        if not self._task:
            _write_all(sys.stdout, text)
            return
        self._unwritten += len(text)
        if self._unwritten > MOST_QUEUED:
            self._task.cancel()
        else:
            self._queue.append(text)
            self._changed.unpark_all()

    def say(self, lines: Iterable[str]) -> None:
        self.write("".join(f"{line}\n" for line in lines))

    async def flush(self) -> None:
        while self._unwritten:
            await self._changed.park()

    def ignore_errors(self) -> None:
        """The program is leaving, perhaps because its terminal has closed, so the rest need not arrive."""
        self._errors_count = False

    @asynccontextmanager
    async def writing(self, failed: Callable[[Exception], None]) -> AsyncIterator[None]:
        """However the block ends, all is written first. Once it is cancelled, the reader gets only a moment more.

        If the output breaks or stalls, the error goes to `failed` and the rest is dropped. Raising it here would cancel
        the block, which may have a goodbye to say.
        """
        self._errors_count = True
        async with trio.open_nursery() as nursery:
            self._task = task = trio.CancelScope(shield=True)
            nursery.start_soon(self._write_queued, task, failed)
            try:
                yield
            finally:
                try:
                    await self.flush()
                finally:
                    with trio.move_on_after(_LAST_SECONDS, shield=True):
                        await self.flush()
                    task.cancel()

    async def _write_queued(self, scope: trio.CancelScope, failed: Callable[[Exception], None]) -> None:
        try:
            with scope:
                while True:
                    while not self._queue:
                        await self._changed.park()
                    text, self._queue = "".join(self._queue), []
                    await trio.to_thread.run_sync(_write_all, sys.stdout, text, abandon_on_cancel=True)
                    self._unwritten -= len(text)
                    self._changed.unpark_all()
            if self._unwritten > MOST_QUEUED:
                failed(OutputStalled())
        except (OSError, OutputFailed) as error:
            if self._errors_count:
                failed(error)
        finally:
            if self._unwritten:
                self._given_up = sys.stdout
            self._task, self._queue, self._unwritten = None, [], 0
            self._changed.unpark_all()


STDOUT = Output()


def _write_all(stream: TextIO, text: str) -> None:
    """Below Python's buffer: a thread that is stuck in there holds its lock, and the exit would wait for that."""
    if not hasattr(stream, "buffer"):
        print(text, end="", file=stream, flush=True)
        return
    text = for_terminal(text) if stream.isatty() else text
    raw = getattr(stream.buffer, "raw", stream.buffer)
    mark = "".encode(stream.encoding)  # a byte order mark, with which some encodings would begin every write
    data = memoryview(text.replace("\n", os.linesep).encode(stream.encoding, "replace").removeprefix(mark))
    while data:
        if (count := raw.write(data)) is None:
            raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        data = data[count:]
