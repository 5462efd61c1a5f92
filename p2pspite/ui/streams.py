"""The standard streams, made alike on every platform, whatever they are connected to.

They have no buffer. A write then fails in the command that made it, nothing is left for Python to choke on as it
exits, and a thread that is stuck in a write holds no lock that the exit would wait for. A file or a pipe gets
UTF-8. A terminal keeps its own encoding, and is told how right-to-left text runs.
"""

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

from p2pspite.text.direction import LRM, enclosed, ends_in_command, has_right_to_left, unmarked, with_suits
from p2pspite.text.language import is_right_to_left
from p2pspite.text.system import OutputFailed

# ECMA-48's "select character path". It holds for the paragraph that the cursor is at the start of, and for later ones.
_FROM_THE_RIGHT, _AS_USUAL = "\x1b[2 k", "\x1b[0 k"


@contextmanager
def standard_streams(output_may_be_closed: bool) -> Iterator[None]:
    """Failing to write the output is `OutputFailed`. Failing to write a message must not hide the exit code."""
    given = sys.stdin, sys.stdout, sys.stderr
    with ExitStack() as stack:

        def null(mode: str, flags: int) -> Any:
            """It takes the closed stream's descriptor, which would otherwise go to the next file: a record, say."""
            return stack.enter_context(os.fdopen(os.open(os.devnull, flags), mode, encoding="utf-8"))

        sys.stdin = sys.stdin or null("r", os.O_RDONLY)
        sys.stdout = _prepared(sys.stdout or null("w", os.O_WRONLY if output_may_be_closed else os.O_RDONLY), True)
        sys.stderr = _prepared(sys.stderr or null("w", os.O_WRONLY), False)
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = given


def _prepared(stream: TextIO, must_arrive: bool) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    sink: Any = _Sink(getattr(stream.buffer, "raw", stream.buffer), must_arrive)
    encoding = stream.encoding if stream.isatty() else "utf-8"
    return _Text(sink, encoding, "replace", write_through=True)  # a name in another script must not stop a game


class _Text(io.TextIOWrapper):
    def write(self, text: str) -> int:
        is_plain = not isinstance(text, str) or text.isascii()  # click tries bytes, to see it fail
        super().write(text if is_plain else for_terminal(text) if self.isatty() else unmarked(text))
        return len(text)


def for_terminal(text: str) -> str:
    """For whole lines, of which the last may be a prompt. The terminal is left as it was."""
    return "".join(_line(line) if has_right_to_left(line) else unmarked(line) for line in text.splitlines(True))


def _line(line: str) -> str:
    if not is_right_to_left():
        return line
    if os.environ.get("TERM", "").startswith(("tmux", "screen")) or "TMUX" in os.environ:
        words = line.rstrip()  # tmux passes on the marks, though not the path, and the first needs a cell before it
        return f" {enclosed(words + ' ' * ends_in_command(words), True)}{line[len(words) :]}"
    typed_next = LRM if line.endswith(" ") else ""
    return f"{_FROM_THE_RIGHT}{with_suits(line)}{typed_next}{_AS_USUAL}"


class _Sink(io.RawIOBase):
    def __init__(self, raw: Any, must_arrive: bool) -> None:
        self._raw, self._must_arrive = raw, must_arrive

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._raw.isatty())

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        try:
            while rest:
                if (count := self._raw.write(rest)) is None:  # a full pipe that its maker has set not to block
                    select.select([], [self], [])
                rest = rest[count:]
        except OSError as error:
            if self._must_arrive:
                raise OutputFailed(error) from None
        return len(data)
