"""The files of one seat at one match, held under a lock: its record and its seed file."""

import os
from array import array
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path

from filelock import FileLock, Timeout

from p2pspite.protocol.errors import Damage
from p2pspite.protocol.header import Header
from p2pspite.protocol.record import Frame, Kind, RecordReader, beginning

from . import files, seed_file
from .errors import RecordUnusable, SeatTaken
from .folder import LONGEST_RECORD, Folder, seed_path
from .order import note_played
from .records import reading
from .seed_file import SeatState


class SeatFiles:
    def __init__(self, folder: Folder, match_id: bytes, seat: int, record: Path | None = None) -> None:
        """Take the seat's lock. The record may be elsewhere; its seed and its lock are always in the folder."""
        usual = folder.record(match_id, seat)
        self.record = record or usual
        self.seed = seed_path(usual)
        self._disk = folder.disk
        self._note_played = partial(note_played, folder, match_id, seat)
        self._size = 0
        self._starts = array("Q")  # of each frame after the header that is on the disk
        self._left_as: tuple[int, int] | None = None
        files.make_folder(folder.path / "locks")
        self._lock = FileLock(folder.path / "locks" / usual.stem, thread_local=False, blocking=False)
        with files.file_errors(folder.path, "write-in"):
            try:
                self._lock.acquire()
            except Timeout:
                raise SeatTaken from None

    def create(self, header: Header, state: SeatState, firsts: Sequence[bytes]) -> None:
        if self.record.exists():
            raise RecordUnusable(self.record, "exists")
        data = beginning(header)
        for entry in firsts:
            self._starts.append(len(data))
            data += bytes(Frame(Kind.ENTRY, entry))
        self.save(state)
        self._disk.replace(self.record, data, mode=0o644)
        self._size, self._left_as = len(data), self._stamp()
        self._note_played(new_table=True)

    def take_up(self) -> Path | None:
        """Go on after the last whole frame. Any more bytes are a torn one: returns the copy that keeps it."""
        self._left_as = self._stamp()
        with reading(self.record) as (_, reader):
            self._starts.extend(reader.offset for _ in reader.frames())
        self._size = size = reader.offset
        self._note_played()
        with files.file_errors(self.record, "write"), self.record.open("r+b") as file:
            if file.seek(0, os.SEEK_END) == size:
                return None
            copies = (self.record.with_suffix(f".torn{number}") for number in count(1))
            copy = next(path for path in copies if not path.exists())
            file.seek(0)
            files.replace(copy, file.read(), mode=0o644)
            file.truncate(size)
            files.sync(file.fileno())
        self._left_as = self._stamp()
        return copy

    def append(self, frame: Frame) -> None:
        data, was_untouched = bytes(frame), self.is_untouched
        self._disk.append(self.record, data, at=self._size)
        self._starts.append(self._size)
        self._size, self._left_as = self._size + len(data), self._stamp() if was_untouched else None

    @property
    def is_untouched(self) -> bool:
        """No other program has written to the record, as far as its size and time tell."""
        return self._left_as is not None and self._left_as == self._stamp()

    @property
    def frames(self) -> int:
        return len(self._starts)

    def entries(self, start: int, stop: int) -> list[bytes]:
        """Another thread may be appending meanwhile."""
        if start >= (stop := min(stop, self.frames)):
            return []
        with files.opened(self.record, LONGEST_RECORD) as file, suppress(Damage):
            file.seek(self._starts[start])
            found = [frame.payload for frame in islice(RecordReader(file.read).frames(), stop - start)]
            if len(found) == stop - start:
                return found
        raise RecordUnusable(self.record, "changed")

    def save(self, state: SeatState) -> None:
        self._disk.replace(self.seed, seed_file.encode(state))

    def forget_seed(self) -> None:
        files.remove(self.seed)
        if self._size and files.exists(self.record):
            self._note_played()

    def shelve(self) -> None:
        """Keep a spent seed file where only `unshelve` looks."""
        files.make_folder((kept := _shelf(self.seed)).parent)
        files.replace(kept, seed_file.encode(seed_file.load(self.seed)))
        self.forget_seed()

    def close(self) -> None:
        if self._size and files.exists(self.seed):  # played, not only locked, and not yet noted as finished
            self._note_played()
        self._lock.release()
        if not self.seed.exists():  # nothing is left to guard
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()

    def discard(self) -> None:
        files.remove(self.record)
        self.forget_seed()

    def _stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            found = self.record.stat()
            return found.st_size, found.st_mtime_ns
        return None


def unshelve(seed: Path) -> None:
    """Make a match that was shelved resumable again, so that it can send its end to whoever lacks it."""
    if files.exists(kept := _shelf(seed)):
        files.replace(seed, seed_file.encode(seed_file.load(kept)))
        files.remove(kept)


def _shelf(seed: Path) -> Path:
    return seed.parent / "unreceipted" / seed.stem
