"""The standard streams, made alike on every platform, whatever they are connected to.

A file or a pipe gets UTF-8, and no buffer: a write then fails in the command that made it, and nothing is left for
Python to choke on as it exits. A terminal keeps its own encoding, and is told how right-to-left text runs.
"""

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO, cast

from p2pspite.text.direction import for_terminal
from p2pspite.text.interface import OutputFailed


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
            for stream in (sys.stdout, sys.stderr):
                try:
                    stream.flush()
                except OSError:  # a terminal that has closed, of which Python would complain as it exits
                    os.dup2(null("w", os.O_WRONLY).fileno(), stream.fileno())
            sys.stdin, sys.stdout, sys.stderr = given


def _prepared(stream: TextIO, must_arrive: bool) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="replace")  # a name in another script must not stop a game
        return cast(TextIO, _Marking(stream))
    sink: Any = _Sink(getattr(stream.buffer, "raw", stream.buffer), must_arrive)
    return io.TextIOWrapper(sink, "utf-8", "replace", write_through=True)


class _Marking:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(for_terminal(text) if isinstance(text, str) else text)  # click tries bytes, to see it fail
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Sink(io.RawIOBase):
    def __init__(self, raw: Any, must_arrive: bool) -> None:
        self._raw, self._must_arrive = raw, must_arrive

    def writable(self) -> bool:
        return True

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
