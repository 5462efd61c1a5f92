"""Finding records by what a person types, or else by which was played last, and opening them."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from p2pspite.protocol.entries import HandEntry, PlayEntry, envelope_of
from p2pspite.protocol.errors import Damage, Malformed, NotARecord
from p2pspite.protocol.header import Header
from p2pspite.protocol.record import RecordReader

from . import files, verdicts
from .errors import AmbiguousId, BadRecord, FileError, NoMatch, NothingFound, SeveralRecords, StoreError
from .folder import LONGEST_RECORD, Folder, seed_path
from .order import newest_first

_ID = re.compile(r"[0-9a-f]{4,64}(-[0-9](\.spite)?)?")
_WILDCARD = re.compile(r"[*?[]")


@contextmanager
def reading(record: Path) -> Iterator[tuple[Header, RecordReader]]:
    with files.opened(record, LONGEST_RECORD) as file:
        reader = RecordReader(file.read)
        try:
            yield reader.header(), reader
        except (NotARecord, Damage) as error:
            raise BadRecord(record, error, reader.offset) from None


def piped(text: str) -> Path | None:
    """The record in a pipe, if `text` is the very name of one. A pipe that a search meets is never read."""
    return Path(text) if files.read_pipe(Path(text), LONGEST_RECORD) else None


def find_record(folder: Folder, text: str) -> Path:
    """The one record that a path, a wildcard or the first digits of an id name."""
    found = _named(folder, text)
    if len(found) > 1:
        raise SeveralRecords(text, len(found))
    return found[0]


def records_at(folder: Folder, text: str) -> list[Path]:
    """As `find_record`, but there may be several, and a folder gives all that it holds, the oldest first."""
    found = _named(folder, text)
    if len(found) > 1 or not os.path.isdir(found[0]):  # noqa: PTH112 (pathlib's raises where it may not look)
        return found
    if not (inside := newest_first(Folder(found[0]))):
        raise NoMatch(found[0], "in-folder")
    return list(reversed(inside))


def last_played(folder: Folder) -> tuple[Path, Path | None]:
    """The newest record, unless that is a rematch in which no card was played: then the one before, and that one."""
    played = newest_first(folder)
    if not played:
        raise NoMatch(folder.path, "any")
    newest, *older = played
    if older and not played[newest].new_table and _is_empty_rematch(newest, older[0]):
        return older[0], newest
    return newest, None


def _named(folder: Folder, text: str) -> list[Path]:
    """Never empty. No Windows shell expands `~` or a wildcard, and other shells do not within quotes."""
    expanded = os.path.expanduser(text)  # noqa: PTH111 (pathlib's raises on a stray ~)
    for path in map(Path, (text, expanded)):
        if files.exists(path):
            return [path]
    if _ID.fullmatch(start := text.strip().lower()):
        return [_by_id(folder, start)]
    if Path(text).suffix.lower() == folder.suffix and Path(text).name == text and files.exists(folder.path / text):
        return [folder.path / text]  # as `history` names one that it cannot read
    if text.isalnum() and len(text) <= 64:  # more likely a slip in an id than a file's name
        raise FileError(Path(text), "read", NothingFound(folder.path, "id"))
    if not _WILDCARD.search(text):
        return [Path(expanded)]
    if here := sorted(glob.glob(expanded)):  # noqa: PTH207 (pathlib's takes no absolute pattern)
        return list(map(Path, here))
    if Path(text).name != text:
        raise FileError(Path(text), "read", NothingFound(folder.path, "path"))
    if stored := [record for record in reversed(newest_first(folder)) if record.match(text)]:
        return stored
    raise FileError(Path(text), "read", NothingFound(folder.path, "name"))


def _by_id(folder: Folder, start: str) -> Path:
    records = newest_first(folder)
    ids = {record: record.name[:64] for record in records if record.name.startswith(start)}
    if not ids:  # `history` shows the id of a record under any name
        for record in records:
            with suppress(StoreError), reading(record) as (header, _):
                if header.match_id.hex().startswith(start):
                    ids[record] = header.match_id.hex()
    if not ids:
        raise FileError(Path(start), "read", NothingFound(folder.path, "id"))
    if len(set(ids.values())) > 1:
        raise AmbiguousId(start)
    return next(iter(ids))


def _is_empty_rematch(record: Path, before: Path) -> bool:
    """One with a result, or with anything wrong in it, is not passed over."""
    with suppress(StoreError, Malformed):
        with reading(before) as (earlier, _), reading(record) as (header, reader):
            tables = [(one.rules, one.names, [player.key for player in one.players]) for one in (earlier, header)]
            if tables[0] != tables[1] or earlier == header or files.exists(seed_path(before)):
                return False
            entries = (envelope_of(frame.payload).entry(header.format) for frame in reader.frames())
            if any(isinstance(entry, PlayEntry | HandEntry) for entry in entries):
                return False
        verdict = verdicts.check(record)
        return verdict.status == "unfinished" and not any(game.outcome for game in verdict.games)
    return False


def drop_copies(records: Sequence[Path]) -> None:
    """One program's seats each keep a record. Of those that are finished and alike, only the first is needed."""
    seen = set[bytes]()
    for record in records:
        with suppress(StoreError):
            if (digest := hashlib.sha256(files.read(record, LONGEST_RECORD)).digest()) not in seen:
                seen.add(digest)
            elif not files.exists(seed_path(record)):
                files.remove(record)
