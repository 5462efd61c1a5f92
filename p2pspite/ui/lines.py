"""Standard input as lines under trio."""

import codecs
import io
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

import trio

from p2pspite.app.model import Model
from p2pspite.text.locales import terminal_encoding
from p2pspite.text.words import in_english

from .arranging import is_arrangement
from .console import STDOUT

LONGEST_LINE = 10_000  # characters; the rest of a longer one is skipped
_ARRANGING_SECONDS = 2  # a command that changes nothing visible gets no answer
_POLL_SECONDS = 0.005


class Lines:
    """Python's own buffering is avoided: a thread left waiting in it would hang the exit, or take the next input."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder(terminal_encoding() or "utf-8-sig")(errors="replace")
        self._text = ""
        self._after_cr = False

    async def next(self) -> str | None:
        """None at the end of input. A line ends with LF, CRLF or CR."""
        line = await self.peek()
        self._text = self._text.partition("\n")[2]
        return line

    async def peek(self) -> str | None:
        """What `next` will give."""
        await STDOUT.flush()  # the question comes first
        while "\n" not in self._text:
            data = await _read()
            if not data:
                return self._text or None
            if text := self._decoder.decode(data):
                self._text = self._text[:LONGEST_LINE] + self._with_plain_endings(text)
        return self._text.partition("\n")[0][:LONGEST_LINE]

    def _with_plain_endings(self, text: str) -> str:
        fresh = text.removeprefix("\n") if self._after_cr else text
        self._after_cr = text.endswith("\r")
        return fresh.replace("\r\n", "\n").replace("\r", "\n")


STDIN = Lines()


class Wakeup:
    """Lets a player's `command` wait for what its `tell` changes."""

    def __init__(self) -> None:
        self._waiting = trio.lowlevel.ParkingLot()

    def give(self) -> None:
        self._waiting.unpark_all()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._waiting.park()

    async def line(self, when: Callable[[], object], unless: Callable[[], object]) -> str | None:
        """Read a line `when` that is true. None at the end of input, and as soon as `unless` is true."""

        async def read() -> str | None:
            await self.until(when)
            return await STDIN.next()

        return await self._unless(unless, read)

    async def lobby_line(self, model: Model, unless: Callable[[], object]) -> str | None:
        """A script's next line, if it is a host's command for the lobby. Otherwise None, once `unless` is true.

        Any other line was typed ahead of the game, and stays unread with all that follows it, as does the end of input.
        """

        async def read() -> str | None:
            await self.until(lambda: model.may_arrange)
            if model.bot_has_seat or not is_arrangement(in_english(await STDIN.peek() or "")):
                await trio.sleep_forever()
            await self.arranged(model)
            return await STDIN.next()

        return await self._unless(unless, read)

    async def arranged(self, model: Model) -> None:
        """Wait for the host's last command to take effect, so that the next is judged by the seats as they are."""
        if model.is_arranging:
            with trio.move_on_after(_ARRANGING_SECONDS):
                await self.until(lambda: not model.is_arranging)

    async def _unless(self, condition: Callable[[], object], read: Callable[[], Awaitable[str | None]]) -> str | None:
        line = None
        async with trio.open_nursery() as nursery:

            async def give_up() -> None:
                await self.until(condition)
                nursery.cancel_scope.cancel()

            nursery.start_soon(give_up)
            line = await read()
            nursery.cancel_scope.cancel()
        return line


_reading, _unclaimed = threading.Lock(), list[bytes]()


def _read_in_thread() -> None:
    """A thread cannot be cancelled, so what an abandoned one reads is kept for the next caller."""
    with _reading:
        if not _unclaimed:
            raw = cast(io.BufferedReader, sys.stdin.buffer).raw  # gives UTF-8 from the console too
            _unclaimed.append(raw.read(4096) or b"")


if sys.platform == "win32":
    import _winapi
    import msvcrt

    def _is_empty_pipe() -> bool:
        """No read may wait on one: numpy looks at standard input as it loads, and Windows would make it wait too."""
        with suppress(OSError):  # it is no pipe, or has ended, which the read finds out
            return not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))[0]
        return False


async def _read() -> bytes:
    with suppress(OSError, AttributeError, ValueError):  # a closed terminal, or no standard input at all
        if sys.platform == "win32":
            while not _unclaimed and _is_empty_pipe():  # noqa: ASYNC110 (such a pipe gives no event)
                await trio.sleep(_POLL_SECONDS)
            await trio.to_thread.run_sync(_read_in_thread, abandon_on_cancel=True)
            return _unclaimed.pop()
        else:  # noqa: RET505 (mypy skips the other platform's branch only in this form)
            with suppress(OSError):  # a plain file cannot be waited for, and need not be
                await trio.lowlevel.wait_readable(sys.stdin.fileno())
            return os.read(sys.stdin.fileno(), 4096)
    return b""
