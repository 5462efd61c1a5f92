"""The two kinds of bot that can take a seat: one of our levels, and `exec:COMMAND`.

The second is somebody else's program, spoken to in lines, and trusted neither to read, nor to answer, nor to stop.

Threads do the reading and the writing, because Windows cannot wait on a pipe with a time-out. Each closes the pipes
that it uses: closing one under a blocked reader would block too.
"""

import contextlib
import json
import os
import queue
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from p2pspite import bots
from p2pspite.game.errors import MoveError
from p2pspite.game.events import Outcome
from p2pspite.game.jsonform import over_event, turn_event
from p2pspite.game.moves import Move
from p2pspite.game.notation import fold, parse_move
from p2pspite.game.view import View

from .errors import ArenaError, BadAnswer, Exited, LongAnswer, NotStarted, OutputClosed, TimedOut, UnknownBot

LONGEST_LINE = 1000
_GRACE = 1.0  # seconds for a program to leave by itself
_WATCH_EVERY = 0.1


class Program:
    """A running command. `watch` is called while an answer is awaited, and may raise to end the wait."""

    def __init__(self, command: str, watch: Callable[[], None]) -> None:
        self._process = _start(command)
        self._watch = watch
        self._outbox: queue.SimpleQueue[tuple[str, bool] | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._stderr = b""
        self._talker = threading.Thread(target=self._talk, daemon=True)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._talker.start()
        self._listener.start()

    def tell(self, line: str) -> None:
        self._outbox.put((line, False))

    def ask(self, line: str, timeout: float) -> bytes | None:
        """The next line, cut at LONGEST_LINE. Empty if the output has ended, and None if it is late."""
        self._outbox.put((line, True))
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            self._watch()
            with contextlib.suppress(queue.Empty):
                return self._answers.get(timeout=_WATCH_EVERY)
        return None

    def exit_status(self) -> int | None:
        """How the program ended, or None if it runs on."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE)
            self._listener.join(_GRACE)
        return self._process.returncode

    def last_words(self) -> str:
        """The last line on its standard error, which is where most languages name an exception."""
        return self._stderr.decode(errors="replace").strip().rpartition("\n")[2].strip()

    def finish(self) -> None:
        """End its input, and give it a moment to tidy up."""
        self._outbox.put(None)
        self.exit_status()

    def kill(self) -> None:
        """End the program, and whatever it has started."""
        self._outbox.put(None)
        _kill_tree(self._process)
        self._process.wait()
        self._talker.join(_GRACE)
        self._listener.join(_GRACE)

    def _talk(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        # A failed write is not news: the read that follows tells what became of the program.
        with stdout:
            for line, wants_answer in iter(self._outbox.get, None):
                with contextlib.suppress(OSError):
                    stdin.write(line.encode() + b"\n")
                    stdin.flush()
                if wants_answer:
                    self._answers.put(stdout.readline(LONGEST_LINE))
            with contextlib.suppress(OSError):
                stdin.close()
            while stdout.read(LONGEST_LINE):
                pass  # a farewell must not fail on a closed pipe

    def _listen(self) -> None:
        stderr = self._process.stderr
        assert stderr
        with stderr:
            while text := stderr.readline(LONGEST_LINE):
                self._stderr = (self._stderr + text)[-LONGEST_LINE:]


def _start(command: str) -> subprocess.Popen[bytes]:
    """Start it in a group of its own, so that its children can be found and Ctrl-C reaches only us."""
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, creationflags=flags)
    else:  # noqa: RET505 (mypy skips the other platform's branch only in this form)
        return subprocess.Popen(shlex.split(command), stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)


def _kill_tree(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):  # it may be gone already
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    process.kill()


EXEC = "exec:"

Response = Move | Literal["undo", "resign"]


def check_name(name: str) -> None:
    """Raise UnknownBot unless `enter` could make sense of this."""
    if name in bots.LEVELS:
        return
    if not name.startswith(EXEC):
        raise UnknownBot(name, "no-level")
    try:
        words = shlex.split(name.removeprefix(EXEC), posix=sys.platform != "win32")
    except ValueError:
        raise UnknownBot(name, "quotes") from None
    if not words:
        raise UnknownBot(name, "no-command")


@dataclass(frozen=True, slots=True)
class _Level:
    name: str
    watch: Callable[[], None]

    def decide(self, view: View, names: Sequence[str]) -> Response:
        self.watch()
        return bots.choose(self.name, view)

    def game_over(self, outcome: Outcome, score: Sequence[int], match_over: bool) -> None:
        """Our bots remember nothing."""


@dataclass(frozen=True, slots=True)
class _Outsider:
    name: str
    program: Program
    timeout: float

    def decide(self, view: View, names: Sequence[str]) -> Response:
        """Something that the rules allow now, or ArenaError."""
        line = self.program.ask(json.dumps(turn_event(view, names)), self.timeout)
        if not line:
            raise self._silence(late=line is None)
        if len(line) == LONGEST_LINE:
            raise LongAnswer(self.name, LONGEST_LINE)
        answer = line.decode(errors="replace").strip()
        try:
            return _read_decision(answer, view)
        except MoveError as error:
            raise BadAnswer(self.name, answer, error) from None

    def game_over(self, outcome: Outcome, score: Sequence[int], match_over: bool) -> None:
        self.program.tell(json.dumps(over_event(outcome, fair=True, score=score, match_over=match_over, record=None)))

    def _silence(self, late: bool) -> ArenaError:
        if (status := self.program.exit_status()) is not None:
            return Exited(self.name, status, self.program.last_words())
        return TimedOut(self.name, self.timeout) if late else OutputClosed(self.name)


Entrant = _Level | _Outsider


@contextmanager
def enter(name: str, timeout: float, watch: Callable[[], None]) -> Iterator[Entrant]:
    """The bot of this name, ready to play. `watch` is called at every move, and may raise to stop the game."""
    if name in bots.LEVELS:
        yield _Level(name, watch)
        return
    try:
        program = Program(name.removeprefix(EXEC), watch)
    except OSError as error:
        raise NotStarted(name, error) from None
    try:
        yield _Outsider(name, program, timeout)
        program.finish()
    finally:
        program.kill()


def _read_decision(answer: str, view: View) -> Response:
    match fold(answer):
        case "resign":
            return "resign"
        case "undo":
            if view.undo_refusal:
                raise view.undo_refusal
            return "undo"
        case _:
            return parse_move(answer, view)
