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

from p2pspite.text.direction import for_terminal
from p2pspite.text.system import OutputFailed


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
    kind, encoding = (_Marking, stream.encoding) if stream.isatty() else (io.TextIOWrapper, "utf-8")
    return kind(sink, encoding, "replace", write_through=True)  # a name in another script must not stop a game


class _Marking(io.TextIOWrapper):
    def write(self, text: str) -> int:
        super().write(for_terminal(text) if isinstance(text, str) else text)  # click tries bytes, to see it fail
        return len(text)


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
