"""Lines in and out under trio, for plain mode and JSON.

A reader may stop reading, and a write to a full pipe then blocks. On the trio thread that would stop pings and signals,
so `write` only queues, and one task hands the queue to a thread, in order. No input is read until the queue is empty,
which leaves only chat and a bot's game to fill it; past `MOST_QUEUED` the program gives up.
"""

import codecs
import io
import os
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import TextIO, cast

import trio

from p2pspite.app.match_model import Model
from p2pspite.app.typed import is_arrangement
from p2pspite.tasks import Wakeup, in_thread, unless
from p2pspite.text.command_words import in_english
from p2pspite.text.system import OutputFailed, OutputStalled

LONGEST_LINE = 10_000  # characters; the rest of a longer one is skipped
_ARRANGING_SECONDS = 2  # a command that changes nothing visible gets no answer
_POLL_SECONDS = 0.005
MOST_QUEUED = 16_000_000  # characters: several hundred games
_LAST_SECONDS = 1  # for what is still queued when the program is told to stop


class Console:
    def __init__(self, stdin: TextIO, stdout: TextIO) -> None:
        self._input, self._output, self.is_typed_at = stdin, stdout, stdin.isatty()
        # What is typed comes in the encoding that the terminal is written in.
        self._decoder = codecs.getincrementaldecoder(stdin.encoding if self.is_typed_at else "utf-8-sig")("replace")
        self._text, self._after_cr = "", False
        self._reading, self._unclaimed = threading.Lock(), list[bytes]()
        self._queue: list[str] = []
        self._unwritten = 0  # characters, queued or with the thread
        self._changed = Wakeup()
        self._task: trio.CancelScope | None = None
        self._has_given_up = False  # the output is broken, or has a write stuck in it that another must not pass
        self._errors_count = True

    def write(self, text: str) -> None:
        """Outside `writing` there is no task to hold up, and the text is written at once."""
        if self._has_given_up:
            return
        if not self._task:
            self._output.write(text)
            return
        self._unwritten += len(text)
        if self._unwritten > MOST_QUEUED:
            self._task.cancel()
        else:
            self._queue.append(text)
            self._changed.give()

    def say(self, lines: Iterable[str]) -> None:
        self.write("".join(f"{line}\n" for line in lines))

    def keep_private(self, is_private: bool) -> None:
        """Meanwhile all goes to the terminal's alternate screen, which has no scrollback, and is wiped afterwards."""
        _obey_escapes(self._output)
        self.write("\x1b[?1049h\x1b[H\x1b[2J" if is_private else "\x1b[H\x1b[2J\x1b[?1049l")

    async def flush(self) -> None:
        await self._changed.until(lambda: not self._unwritten)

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
                    await self._changed.until(lambda: self._queue)
                    text, self._queue = "".join(self._queue), []
                    await in_thread(self._output.write, text)
                    self._unwritten -= len(text)
                    self._changed.give()
            if self._unwritten > MOST_QUEUED:
                failed(OutputStalled())
        except (OSError, OutputFailed) as error:
            if self._errors_count:
                failed(error)
        finally:
            self._has_given_up = self._unwritten > 0
            self._task, self._queue, self._unwritten = None, [], 0
            self._changed.give()

    async def ask(self, question: str) -> str | None:
        """None at the end of input."""
        self.write(f"{question} ")
        if (answer := await self.next_line()) is None:
            self.write("\n")
        return answer

    async def next_line(self) -> str | None:
        """None at the end of input. A line ends with LF, CRLF or CR."""
        line = await self.peek()
        self._text = self._text.partition("\n")[2]
        return line

    async def peek(self) -> str | None:
        """What `next_line` will give."""
        await self.flush()  # the question comes first
        while "\n" not in self._text:
            if not (data := await self.read()):
                return self._text or None
            if text := self._decoder.decode(data):
                fresh, self._after_cr = text.removeprefix("\n" * self._after_cr), text.endswith("\r")
                self._text = self._text[:LONGEST_LINE] + io.StringIO(fresh, newline=None).read()
        return self._text.partition("\n")[0][:LONGEST_LINE]

    async def read(self) -> bytes:
        """Below Python's own buffer: a thread left waiting in that would hang the exit, or take the next input."""
        with suppress(OSError, AttributeError, ValueError):  # a closed terminal, or no input at all
            if sys.platform == "win32":
                while not self._unclaimed and _is_empty_pipe(self._input):  # noqa: ASYNC110 (it gives no event)
                    await trio.sleep(_POLL_SECONDS)
                await in_thread(self._read_in_thread)
                return self._unclaimed.pop()
            else:  # noqa: RET505 (mypy skips the other platform's branch only in this form)
                with suppress(OSError):  # a plain file cannot be waited for, and need not be
                    await trio.lowlevel.wait_readable(self._input.fileno())
                return os.read(self._input.fileno(), 4096)
        return b""

    def _read_in_thread(self) -> None:
        """A thread cannot be cancelled, so what an abandoned one reads is kept for the next caller."""
        with self._reading:
            if not self._unclaimed:
                raw = cast(io.BufferedReader, self._input.buffer).raw  # gives UTF-8 from the console too
                self._unclaimed.append(raw.read(4096) or b"")

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """What is typed meanwhile is not shown. `getpass` would block, and miss what was typed ahead."""
        with ExitStack() as stack:
            if self.is_typed_at:
                _set_echo(self._input, False)
                stack.callback(_set_echo, self._input, True)
            yield


class MatchInput:
    """The lines for a player in a match, who gives the `wakeup` whenever its model has heard something."""

    def __init__(self, console: Console, model: Model) -> None:
        self._console, self._model, self.wakeup = console, model, Wakeup()

    async def line(self, when: Callable[[], object], until: Callable[[], object]) -> str | None:
        """Read a line `when` that is true. None at the end of input, and as soon as `until` is true."""

        async def read() -> str | None:
            await self.wakeup.until(when)
            return await self._console.next_line()

        return await unless(partial(self.wakeup.until, until), read)

    async def lobby_line(self, until: Callable[[], object]) -> str | None:
        """A script's next line, if it is a host's command for the lobby. Otherwise None, once `until` is true.

        Any other line was typed ahead of the game, and stays unread with all that follows it, as does the end of input.
        """

        async def read() -> str | None:
            await self.wakeup.until(lambda: self._model.may_arrange)
            if self._model.bot_has_seat or not is_arrangement(in_english(await self._console.peek() or "")):
                await trio.sleep_forever()
            await self.arranged()
            return await self._console.next_line()

        return await unless(partial(self.wakeup.until, until), read)

    async def arranged(self) -> None:
        """Wait for the host's last command to take effect, so that the next is judged by the seats as they are."""
        with trio.move_on_after(_ARRANGING_SECONDS):
            await self.wakeup.until(lambda: not self._model.is_arranging)


if sys.platform == "win32":
    import _winapi
    import ctypes
    import msvcrt
    from ctypes import wintypes

    def _is_empty_pipe(stream: TextIO) -> bool:
        """No read may wait on one: numpy looks at standard input as it loads, and Windows would make it wait too."""
        with suppress(OSError):  # it is no pipe, or has ended, which the read finds out
            return not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(stream.fileno()))[0]
        return False

    def _set_echo(stream: TextIO, on: bool) -> None:
        _set_mode(stream, 0x4, on)  # ENABLE_ECHO_INPUT

    def _obey_escapes(stream: TextIO) -> None:
        _set_mode(stream, 0x4, True)  # ENABLE_VIRTUAL_TERMINAL_PROCESSING

    def _set_mode(stream: TextIO, flag: int, on: bool) -> None:
        kernel, mode = ctypes.windll.kernel32, wintypes.DWORD()
        handle = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
        if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            kernel.SetConsoleMode(handle, mode.value | flag if on else mode.value & ~flag)

else:
    import termios

    def _obey_escapes(stream: TextIO) -> None:
        pass

    def _set_echo(stream: TextIO, on: bool) -> None:
        with suppress(termios.error, OSError):  # the terminal has gone
            modes = termios.tcgetattr(stream)
            modes[3] = modes[3] | termios.ECHO if on else modes[3] & ~termios.ECHO
            termios.tcsetattr(stream, termios.TCSANOW, modes)
