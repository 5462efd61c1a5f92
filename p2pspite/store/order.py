"""The order in which a folder's matches were last played.

A record holds no time, and a copy or a backup often loses the files' own. So a seat notes in the file `order` that it
has played. The notes' sequence is what counts, since a clock can be put back; their times are for `history` to show.
They are only a convenience: if they are missing or damaged, the files' times stand in, and no game stops for them.
"""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from . import files
from .errors import StoreError
from .folder import Folder, seed_path

_LONGEST = 16 * 2**20  # over 150,000 matches
_AT_ONCE = 0.1  # seconds. Records that were written so close together were copied, not played.
_EARLIEST, _LATEST = 2 * 86400, 2**32 - 1  # some systems have no local time for others


@dataclass(frozen=True, slots=True)
class LastPlayed:
    seconds: float
    new_table: bool = False  # it is known not to be a rematch, which a record itself does not say


def newest_first(folder: Folder) -> dict[Path, LastPlayed]:
    """The records, each with when it was last played."""
    records = {os.fsencode(path.name): path for path in folder.records()}
    noted = [(records.pop(name), played) for name, played in _notes(folder) if name in records]
    others = _by_file_times(list(records.values()))
    merged = []
    while noted and others:
        merged.append((others if others[0][1].seconds > noted[0][1].seconds else noted).pop(0))
    return dict([*merged, *noted, *others])


def note_played(folder: Folder, match_id: bytes, seat: int, new_table: bool | None = None) -> None:
    """Records that have no note yet get one too, while their files' times are still to be had."""
    from filelock import FileLock

    if folder.scratch:
        return
    record = folder.record(match_id, seat)
    with suppress(OSError, StoreError), FileLock(folder.path / "locks" / "order", timeout=2):
        before = newest_first(folder)
        old = before.pop(record, LastPlayed(0))
        now = LastPlayed(time.time(), old.new_table if new_table is None else new_table)
        # No file's name has a slash or a zero byte in it.
        lines = (
            b"%.6f/%d/%s\0" % (played.seconds, played.new_table, os.fsencode(path.name))
            for path, played in [(record, now), *before.items()]
        )
        files.replace(folder.path / "order", files.with_checksum(b"".join(lines)))


def note_rematch(folder: Folder, match_id: bytes, seat: int) -> None:
    note_played(folder, match_id, seat, new_table=False)


def _notes(folder: Folder) -> list[tuple[bytes, LastPlayed]]:
    with suppress(StoreError, ValueError):
        content = files.checked(files.read(folder.path / "order", _LONGEST)) or b""
        lines = (line.split(b"/") for line in content.split(b"\0")[:-1])
        return [(name, LastPlayed(_showable(float(seconds)), new_table == b"1")) for seconds, new_table, name in lines]
    return []


def _by_file_times(records: list[Path]) -> list[tuple[Path, LastPlayed]]:
    """Where the times tell nothing, unfinished matches come first, and then the ids decide: both players have those."""
    times = {}
    for record in records:
        with files.file_errors(record.parent, "read"), suppress(FileNotFoundError):  # it may just have gone
            times[record] = _showable((record.stat() if files.exists(record) else record.lstat()).st_mtime)
    newest = sorted(times, key=times.__getitem__, reverse=True)
    batch = dict.fromkeys(newest, 0)
    for newer, older in pairwise(newest):
        batch[older] = batch[newer] + (times[newer] - times[older] > _AT_ONCE)
    newest.sort(key=lambda record: (batch[record], not files.exists(seed_path(record)), record.name))
    return [(record, LastPlayed(times[record])) for record in newest]


def _showable(seconds: float) -> float:
    return min(_LATEST, max(_EARLIEST, seconds))
