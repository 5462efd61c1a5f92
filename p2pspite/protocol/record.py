"""The bytes of a record file: a magic string, a format version, and frames."""

import hashlib
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum

from .entries import LONGEST_ENTRY, envelope_of
from .errors import Damage, Malformed, NeedsNewer, NotARecord
from .header import Header
from .header_formats import RECORD_FORMATS, format_of

MAGIC = b"\x89p2pspite\r\n\x1a\n"  # as in PNG: a transfer in text mode is sure to change it
_START = len(MAGIC) + 2
_FRAME_PREFIX = 9

Read = Callable[[int], bytes]  # gives fewer bytes than asked for only at the end


class Kind(IntEnum):
    HEADER = 1
    ENTRY = 2
    EVIDENCE = 3


@dataclass(frozen=True, slots=True)
class Frame:
    kind: Kind
    payload: bytes

    def __bytes__(self) -> bytes:
        prefix = self.kind.to_bytes(1) + len(self.payload).to_bytes(4)
        return prefix + zlib.crc32(prefix).to_bytes(4) + self.payload


def beginning(header: Header) -> bytes:
    return MAGIC + header.format.to_bytes(2) + bytes(Frame(Kind.HEADER, header.encode()))


class RecordReader:
    """Reads a frame at a time, so that a long match takes no more memory than a short one."""

    def __init__(self, read: Read) -> None:
        self._read = read
        self.offset = 0  # where the frame in hand begins; at the end, where the whole frames stop
        self.torn = False  # the bytes end within a frame, as they do when a write is cut short

    def header(self) -> Header:
        start = self._read(_START)
        if len(start) < _START or not start.startswith(MAGIC):
            raise NotARecord
        if (version := int.from_bytes(start[-2:])) not in RECORD_FORMATS:
            raise NotARecord(version)
        self.offset = _START
        frame = self._frame()
        if version > 1 and frame is None and not self.torn:
            raise NotARecord  # a published vector has it that these 15 bytes alone are unreadable
        if frame is None or frame.kind != Kind.HEADER:
            raise Damage("no-header")
        if (version, format_of(frame.payload)) == (3, 2):
            raise NotARecord  # and another that header 2 in a file of format 3 is
        try:
            if format_of(frame.payload) != version:
                raise Malformed("choice")
            header = Header.decode(frame.payload)
        except Malformed as error:
            raise Damage("header", malformed=error) from None
        except NeedsNewer as error:
            if self._next_names_another(frame.payload):
                raise Damage("other-header") from None
            raise NotARecord(version, error) from None
        self.offset += _FRAME_PREFIX + len(frame.payload)
        return header

    def frames(self) -> Iterator[Frame]:
        """Those after the header."""
        while frame := self._frame():
            if frame.kind == Kind.HEADER:
                raise Damage("second-header")
            yield frame
            self.offset += _FRAME_PREFIX + len(frame.payload)

    def _next_names_another(self, header: bytes) -> bool:
        """A changed byte can make a header look like a later release's, but entry 0 has the hash of the true one."""
        with suppress(Damage):
            if frame := self._frame():
                first = envelope_of(frame.payload)
                return first.position == 0 and first.previous != hashlib.sha256(header).digest()
        return False

    def _frame(self) -> Frame | None:
        prefix = self._read(_FRAME_PREFIX)
        if len(prefix) == _FRAME_PREFIX and not self._is_unwritten(prefix):
            kind, length = prefix[0], int.from_bytes(prefix[1:5])
            if zlib.crc32(prefix[:5]) != int.from_bytes(prefix[5:]) or kind not in list(Kind) or length > LONGEST_ENTRY:
                raise Damage("frame")
            payload = self._read(length)
            if len(payload) == length and not (kind != Kind.HEADER and self._is_unwritten(payload[-32:])):
                return Frame(Kind(kind), payload)
        self.torn = bool(prefix)
        return None

    def _is_unwritten(self, part: bytes) -> bool:
        """After a power cut, a file can end in bytes that never reached the disk, and read as zeros.

        Neither a frame's head nor the end of a signature is ever all zeros, so reading on loses nothing.
        """
        return not any(part) and not any(self._read(LONGEST_ENTRY)) and not self._read(1)
