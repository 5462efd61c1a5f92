"""Where a number of record files part, and who has signed twice."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from p2pspite.protocol.conflicts import parted, signed_in, signed_twice
from p2pspite.protocol.header import Header
from p2pspite.protocol.record import beginning
from p2pspite.protocol.verdict import Verdict
from p2pspite.store import files
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder
from p2pspite.store.records import reading


@dataclass(frozen=True, slots=True)
class Conflict:
    header: Header
    seat: int
    position: int
    records: tuple[Path, Path]


@dataclass(frozen=True, slots=True)
class Parting:
    header: Header
    position: int  # the first at which they differ
    records: tuple[Path, Path]
    standing: Path | None  # the one that is fair, if it is known that only one is


Dispute = Conflict | Parting  # two records that conflict have parted too


def disputes_among(records: Iterable[tuple[Path, Verdict]]) -> list[Dispute]:
    """The files are read again, so no accusation rests on a cached verdict."""
    matches, fair = defaultdict(list), set()
    for record, verdict in records:
        if verdict.header:
            matches[verdict.header].append(record)
        if verdict.status == "fair":
            fair.add(record)
    return [found for header, paths in matches.items() if len(paths) > 1 for found in _compare(header, paths, fair)]


def disputes_with(record: Path, folder: Folder) -> list[Dispute]:
    """Among a record and the folder's other copies of its match, whatever they are called."""
    with suppress(StoreError), reading(record) as (header, _):
        start, copies = beginning(header), [record]
        for other in folder.records():
            with suppress(StoreError):
                copies += [other] if other != record and files.start_of(other, len(start)) == start else []
        return _compare(header, copies) if copies[1:] else []
    return []


def _compare(header: Header, records: list[Path], fair: Collection[Path] = ()) -> list[Dispute]:
    copies, found = {}, list[Dispute]()
    for record in records:
        with suppress(StoreError), reading(record) as (_, reader):  # it may have gone meanwhile
            copies[record] = signed_in(header, reader)
    for position, one, other in parted(copies):
        standing = None if (one in fair) == (other in fair) else one if one in fair else other
        found.append(Parting(header, position, (one, other), standing))
    return found + [Conflict(header, at.seat, at.position, (one, other)) for at, one, other in signed_twice(copies)]
