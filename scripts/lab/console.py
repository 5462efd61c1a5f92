"""The real program on a real pseudo-terminal, with pyte for eyes. The tests and the README's picture both use it."""

import codecs
import os
import re
import select
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, Self

import pyte

from . import NO_RELAY

assert sys.platform != "win32"  # which has no pseudo-terminals

import fcntl
import termios

PATIENCE = 90  # seconds. Only a failure waits this long, so it can allow for a very busy machine.

# Runs `p2pspite` with seeded randomness, as the owner of its terminal so that Ctrl-C and a resize become signals.
_LAUNCHER = """
import fcntl, os, random, runpy, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
os.urandom = random.Random({seed}).randbytes
{prelude}
runpy.run_module("p2pspite", run_name="__main__")
"""
_ROOT = Path(__file__).parents[2]
# A terminal that says it knows "synchronised output" has each frame bracketed, so no test ever sees half of one.
_SYNC_QUERY, _SYNC_ANSWER = "\x1b[?2026$p", "\x1b[?2026;2$y"
_FRAME_END = "\x1b[?2026l"
_REPAINT = "\x0c"
_ENTER_SCREEN, _LEAVE_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
_UNKNOWN_TO_PYTE = re.compile(r"\x1bP.*?\x1b\\|\x1b\[[>=<][0-9;]*[a-z]")


class Console:
    _open: ClassVar[list["Console"]] = []

    def __init__(
        self,
        home: Path,
        *arguments: str,
        size: tuple[int, int] = (80, 24),
        seed: int = 0,
        prelude: str = "",
        command: Sequence[str] = (),
        **env: str,
    ) -> None:
        """Start `p2pspite ARGUMENTS`. `prelude` is Python to run in that process first.

        `command` is another way to start it, such as an installed program's.
        """
        self.screen = pyte.Screen(*size)
        self.output = ""  # all that the program has written
        self._shown = 0  # how much of it pyte has been given
        self._answered = 0
        self._stream = pyte.Stream(self.screen)
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._master, self._slave = os.openpty()
        self._settings = termios.tcgetattr(self._slave)
        self.resize(*size)
        usual = {"TERM": "xterm-256color", "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
        self.process = subprocess.Popen(
            [*(command or (sys.executable, "-c", _LAUNCHER.format(seed=seed, prelude=prelude))), *arguments],
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            cwd=home,
            env=usual | NO_RELAY | {"P2PSPITE_HOME": str(home), "PYTHONPATH": str(_ROOT)} | env,
            start_new_session=True,
        )
        self._open.append(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.hang_up()
        self.process.wait()
        os.close(self._slave)

    @property
    def lines(self) -> list[str]:
        """The rows of the screen. A wide glyph is one character here, so a place in a row is not always a column."""
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        return ["".join(self.screen.buffer[y][x].data for x in columns) for y in rows]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_restored(self) -> bool:
        """Whether the terminal is as a shell expects it: echoing, with its own screen and cursor, and no mouse."""
        modes = dict(re.findall(r"\x1b\[\?(\d+)([hl])", self.output))
        switched_on = {mode for mode, state in modes.items() if state == "h"}
        return switched_on - {"7"} == {"25"} and termios.tcgetattr(self._master) == self._settings

    @property
    def echoes(self) -> bool:
        return bool(termios.tcgetattr(self._master)[3] & termios.ECHO)

    def find(self, text: str) -> tuple[int, int]:
        """The column and row of the first `text` on the screen."""
        for y, line in enumerate(self.lines):
            if text in line:
                row, place = self.screen.buffer[y], line.index(text)
                starts = [x for x in range(self.screen.columns) for _ in row[x].data]
                return starts[place], y
        raise AssertionError(f"{text!r} is not on the screen:\n{self.text}")

    def send(self, keys: str, encoding: str = "utf-8") -> None:
        os.write(self._master, keys.encode(encoding))

    def click(self, x: int, y: int) -> None:
        self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def choose(self, label: str, then: str) -> None:
        """Click on some words once they are there, and wait for others."""
        self.wait_for(label)
        self.click(*self.find(label))
        self.wait_for(then)

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        there = f"{end[0] + 1};{end[1] + 1}"
        self.send(f"\x1b[<0;{start[0] + 1};{start[1] + 1}M\x1b[<32;{there}M\x1b[<0;{there}m")

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        fcntl.ioctl(
            self._master, termios.TIOCSWINSZ, b"".join(n.to_bytes(2, sys.byteorder) for n in (rows, columns, 0, 0))
        )

    def hang_up(self) -> None:
        """Close the window."""
        if self._master >= 0:
            self._open.remove(self)
            os.close(self._master)
            self._master = -1

    def wait_for(self, *texts: str) -> str:
        """Wait until one of `texts` is on the screen, and return it."""
        self.wait_until(lambda: any(text in self.text for text in texts), f"one of {texts}")
        return next(text for text in texts if text in self.text)

    def wait_for_turn(self) -> bool:
        """Wait until a move is wanted, or the game is over. True for a move."""
        return "over" not in self.wait_for("Game over", "Match over", "Play a marked card", "Nothing fits", "Your ace")

    def follow_hint(self) -> None:
        self.send("h")
        self.wait_for("Hint:")
        self.send(re.findall(r"\[(\d)\]", self.text)[-1])
        self.wait_until(lambda: "Hint:" not in self.text)

    def wait_until(self, condition: Callable[[], object], what: str = "a change") -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            ended = self.process.poll() is not None
            for other in self._open:  # a program that nobody reads stops when its terminal is full
                if other is not self:
                    other.read(0)
            if not self.read(0.05) and ended and not condition():
                raise AssertionError(f"the program ended before {what}:\n{self.text}")
            assert time.monotonic() < deadline, f"gave up waiting for {what}:\n{self.text}"

    def wait_for_exit(self) -> int:
        self.wait_until(lambda: self.process.poll() is not None, "the exit")
        while self.read(0):
            pass
        return self.process.returncode

    def read(self, seconds: float) -> bool:
        """Take in what the program writes next, if it writes within `seconds`."""
        if not select.select([self._master], [], [], seconds)[0]:
            return False
        data = os.read(self._master, 1 << 16)
        self.output += self._decoder.decode(data)
        if self.output.count(_SYNC_QUERY) > self._answered:
            self._answered += 1
            self.send(_SYNC_ANSWER + _REPAINT)
        in_screen = self.output.rfind(_ENTER_SCREEN) > self.output.rfind(_LEAVE_SCREEN)
        end = self.output.rfind(_FRAME_END) if in_screen else len(self.output)
        if end > self._shown:
            fresh, self._shown = self.output[self._shown : end], end
            self._stream.feed(_UNKNOWN_TO_PYTE.sub("", fresh).replace(_LEAVE_SCREEN, "\x1b[H\x1b[2J"))
        return bool(data)
