"""Verdicts on record files, and a cache of them that lets `history` list a thousand matches at once.

The cache is keyed by a record's whole content, so a changed file is checked again. It can be deleted at any time, and
`verify` never reads it. It holds only sound records: an accusation is always made afresh. Each file has a checksum
over its name and its content, and one that fails it is written anew. `recall_about` keeps other findings the same way.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from p2pspite import __version__
from p2pspite.game.events import Outcome
from p2pspite.protocol import codec
from p2pspite.protocol.errors import Malformed
from p2pspite.protocol.header import Header
from p2pspite.protocol.hidden import Due
from p2pspite.protocol.reading_ahead import Hindsight
from p2pspite.protocol.record import MAGIC
from p2pspite.protocol.referee import GameReport
from p2pspite.protocol.verdict import Flaw, Observer, Status, Verdict, check_record

from . import files
from .errors import FileError
from .folder import LONGEST_RECORD, Folder

T = TypeVar("T")
Progress = Callable[[int, int], None]  # is told how many records are done, and of how many

_LONGEST = 64 * 2**20
_WORTH_WORKERS = 4  # records; fewer are checked sooner than the workers start


@dataclass(frozen=True, slots=True)
class _Sound:
    status: Status
    header: bytes
    entries: int
    games: tuple[GameReport, ...]
    score: tuple[int, ...]
    result: Outcome | None
    due: Due | None
    torn: bool
    unconfirmed: tuple[int, ...]

    def as_verdict(self) -> Verdict:
        facts: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)}
        facts["header"] = Header.decode(self.header)
        return Verdict(**facts)


def check(record: Path, observers: Sequence[Observer] = ()) -> Verdict:
    try:
        with files.opened(record, LONGEST_RECORD) as file, files.opened(record, LONGEST_RECORD) as ahead:
            return check_record(file.read, [*observers, Hindsight(ahead.read).watch])
    except FileError as error:
        return Verdict("unreadable", Flaw(None, 0, error.cause))


def check_on_all_cores(
    records: Sequence[Path], progress: Progress, work: Callable[[Path], Verdict] = check
) -> dict[Path, Verdict]:
    """The sound ones, if there is enough to do. The caller checks the rest, and so has its own word for any fault."""
    if len(records) < _WORTH_WORKERS:
        return {}
    from p2pspite import workers

    progress(0, len(records))
    with suppress(workers.WorkerFailed), workers.started(min(workers.cores(), len(records) // 2)) as started:
        calls = [partial(_if_sound, work, record) for record in records]
        found = started.each(calls, lambda done: progress(done, len(calls)))
        return {record: verdict for record, verdict in zip(records, found, strict=True) if verdict}
    return {}


def learn(folder: Folder, records: Sequence[Path], progress: Progress) -> dict[Path, Verdict]:
    """As `check_on_all_cores`, for the records that are new to `recall`."""
    new = [record for record in records if (slot := _slot(folder, record)) and not files.exists(slot)]
    return check_on_all_cores(new, progress, partial(recall, folder))


def recall(folder: Folder, record: Path, observers: Sequence[Observer] = ()) -> Verdict:
    if not (slot := _slot(folder, record)):
        return check(record)
    with suppress(Malformed):
        if sound := _load(slot, _Sound):
            return sound.as_verdict()
    verdict = check(record, observers)
    if _slot(folder, record) == slot:  # a match in progress may have grown meanwhile
        _write(slot, verdict)
    return verdict


def recall_about(
    folder: Folder, record: Path, topic: str, stamp: bytes, kind: type[T], work_out: Callable[[], T | None] | None
) -> tuple[T | None, bool]:
    """A finding that holds for as long as the record and `stamp` stay the same, and whether it was worked out now."""
    if not (slot := _slot(folder, record)):
        return None, False
    path = slot.with_name(f"{slot.name}-{topic}")
    if (found := _load(path, kind, stamp)) or not work_out:
        return found, False
    if (found := work_out()) and _slot(folder, record) == slot:
        _save(path, found, stamp)
    return found, True


def remember(folder: Folder, record: Path, verdict: Verdict) -> None:
    if slot := _slot(folder, record):
        _write(slot, verdict)


def _if_sound(work: Callable[[Path], Verdict], record: Path) -> Verdict | None:
    verdict = work(record)
    return None if verdict.flaw or verdict.violation else verdict


def _slot(folder: Folder, record: Path) -> Path | None:
    """None for what is plainly no record, which is not read any further."""
    with suppress(FileError), files.opened(record, LONGEST_RECORD) as file:
        if file.read(len(MAGIC)) == MAGIC:
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256")
            return folder.path / "cache" / __version__ / digest.hexdigest()
    return None


def _write(slot: Path, verdict: Verdict) -> None:
    if verdict.header and not (verdict.flaw or verdict.violation):
        facts = {field.name: getattr(verdict, field.name) for field in fields(_Sound)}
        facts["header"] = verdict.header.encode()
        _save(slot, _Sound(**facts))


def _load(path: Path, kind: type[T], stamp: bytes = b"") -> T | None:
    with suppress(FileError, Malformed):
        label, content = path.name.encode() + stamp, files.checked(files.read(path, _LONGEST))
        if content and content.startswith(label):
            return codec.decode(content.removeprefix(label), kind)
    return None


def _save(path: Path, value: object, stamp: bytes = b"") -> None:
    with suppress(FileError):
        files.make_folder(path.parent)
        files.replace(path, files.with_checksum(path.name.encode() + stamp + codec.encode(value)))
