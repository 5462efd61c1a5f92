"""The matches that can go on, and closing one that never will."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from p2pspite.protocol.header import HOST, Header
from p2pspite.protocol.verdict import Verdict

from . import files, phones, seed_file, verdicts
from .errors import BadSeedFile, NoMatch, RecordUnusable, SeatTaken, StoreError
from .folder import Folder, seed_path, stem_of
from .identity import own_seats
from .order import newest_first
from .records import reading
from .seat_files import SeatFiles, unshelve
from .seed_file import Companion, SeatState


@dataclass(frozen=True, slots=True)
class StoredSeat:
    """A record, and the folder that holds the seed of one of its seats."""

    folder: Folder
    record: Path
    header: Header
    seat: int

    @property
    def state(self) -> SeatState:
        return seed_file.load(seed_path(_usual(self)))

    @property
    def is_running(self) -> bool:
        try:
            SeatFiles(self.folder, self.header.match_id, self.seat).close()
        except SeatTaken:
            return True
        return False

    @property
    def neighbours(self) -> list[tuple["StoredSeat", Companion | None]]:
        """The other seats of this match that one program runs with this one, and whose each is if not its owner's.

        A host keeps them with its computers, and a guest among its own records.
        """
        found, is_guest = [], self.state.endpoint.kind == "guest"
        folder = self.folder if is_guest else self.folder.computer
        for seat in self.header.rules.seats.others(self.seat):
            with suppress(StoreError):
                other = StoredSeat(folder, folder.record(self.header.match_id, seat), self.header, seat)
                if (endpoint := other.state.endpoint).kind == "guest" or endpoint.companion:
                    found.append((other, endpoint.companion))
        return found

    def abandon(self) -> None:
        """Mark it first and remove its seeds after, so that one which was cut short is not offered either."""
        match_id = self.header.match_id
        with suppress(StoreError):
            for other, companion in self.neighbours:
                if companion and not other.is_running:
                    phones.forget(self.folder, companion)
                    with closing(SeatFiles(other.folder, match_id, other.seat)) as theirs:
                        theirs.discard()
        with closing(SeatFiles(self.folder, match_id, self.seat)) as ours:
            if not _is_complete(ours.record):  # else it only waits for a receipt
                files.replace(_marker(ours.record), b"")
            for seat in self.header.rules.seats:
                if files.exists(seed_path(self.folder.computer.record(match_id, seat))):
                    with closing(SeatFiles(self.folder.computer, match_id, seat)) as computers:
                        computers.discard()
            ours.forget_seed()


def is_abandoned(folder: Folder, match_id: bytes, seats: Iterable[int]) -> bool:
    return any(files.exists(_marker(folder.record(match_id, seat))) for seat in seats)


def unfinished(folder: Folder) -> Iterator[StoredSeat]:
    """The undecided matches that can be taken up at once, newest first."""
    for record in _with_seeds(folder):
        with suppress(StoreError):
            stored = _seat_of(folder, record)
            if stored.state.stage == "playing" and not stored.is_running:
                yield stored


def to_resume(folder: Folder, record: Path | None) -> Iterator[StoredSeat]:
    """The seat of this record, or by default each that can go on, the newest first. Only taking one shows it free."""
    if record:
        for stored in _places(folder, record):
            unshelve(seed_path(_usual(stored)))
    for candidate in [record] if record else _in_line(folder):
        yield _seat_of(folder, candidate)


def to_abandon(folder: Folder, record: Path | None) -> StoredSeat:
    """As `to_resume`, but a match whose seed is lost can be abandoned too, and so can one a second time."""
    record = record or _next_in_line(folder)
    places = _places(folder, record)
    seeded = (one for one in places if files.exists(seed_path(_usual(one))))
    if stored := next(seeded, None):
        if stored.is_running:
            raise SeatTaken
        return _owners(stored)
    verdict = verdicts.recall(folder, record)
    if verdict.status in ("fair", "cheated"):
        raise RecordUnusable(record, "nothing-to-abandon")
    if _has_left(verdict, places):
        raise RecordUnusable(record, "withdrew")
    if stored := next(filter(_is_ours, places), None):
        return stored
    raise RecordUnusable(record, "foreign")


def _next_in_line(folder: Folder) -> Path:
    for record in _in_line(folder):
        if not (files.exists(seed_path(record)) and _seat_of(folder, record).is_running):
            return record
    raise SeatTaken(every=True)


def _in_line(folder: Folder) -> list[Path]:
    # A complete record may still owe the other side its last entry, but more likely only the receipt was lost.
    if records := sorted(_with_seeds(folder), key=_is_complete):
        return records
    if newest := next(iter(newest_first(folder)), None):
        verdict = verdicts.recall(folder, newest)
        header = verdict.header
        if header and verdict.status == "unfinished" and not is_abandoned(folder, header.match_id, header.rules.seats):
            places = _places(folder, newest)
            if not _has_left(verdict, places):
                return [newest]  # its seed is missing, which is worth saying
    raise NoMatch(folder.path, "unfinished")


def _places(folder: Folder, record: Path) -> list[StoredSeat]:
    """Each seat whose record this may be, in each folder that may hold its seed, the likeliest first."""
    with reading(record) as (header, _):
        homes = (replace(folder, path=record.absolute().parent), folder)
    seats = sorted(header.rules.seats, key=lambda seat: not record.stem.endswith(f"-{seat}"))
    named = seats[:1] if record.stem == stem_of(header.match_id, seats[0]) else seats
    return [StoredSeat(home, record.absolute(), header, seat) for home in homes for seat in named]


def _seat_of(folder: Folder, record: Path) -> StoredSeat:
    places = _places(folder, record)
    for stored in places:
        if files.exists(_marker(_usual(stored))):
            raise RecordUnusable(record, "abandoned")
        if files.exists(seed_path(_usual(stored))):
            return _owners(stored)
    verdict = verdicts.recall(folder, record)
    if verdict.status in ("fair", "cheated") or verdict.flaw:
        raise RecordUnusable(record, "damaged" if verdict.status == "damaged" else "over")
    if _has_left(verdict, places):
        raise RecordUnusable(record, "withdrew")
    raise BadSeedFile(seed_path(folder.record(places[0].header.match_id, places[0].seat)), "missing")


def _owners(stored: StoredSeat) -> StoredSeat:
    """A companion's seat is taken up and closed with that of the program's owner, unless the owner has withdrawn."""
    with suppress(StoreError):
        if stored.state.endpoint.companion:
            return next((other for other, companion in stored.neighbours if not companion), stored)
    return stored


def _is_ours(stored: StoredSeat) -> bool:
    return stored.seat in own_seats(stored.folder, stored.header)


def _has_left(verdict: Verdict, places: list[StoredSeat]) -> bool:
    """A host that withdraws has not: the others still play through it."""
    return any(one.seat != HOST and one.seat in verdict.gone and _is_ours(one) for one in places)


def _usual(stored: StoredSeat) -> Path:
    """Where the record would be if it had not been moved. The seat's other files are named after that."""
    return stored.folder.record(stored.header.match_id, stored.seat)


def _marker(record: Path) -> Path:
    return record.with_suffix(".abandoned")


def _with_seeds(folder: Folder) -> list[Path]:
    return [one for one in newest_first(folder) if files.exists(seed_path(one)) and not files.exists(_marker(one))]


def _is_complete(record: Path) -> bool:
    with suppress(StoreError):
        return seed_file.load(seed_path(record)).stage == "complete"
    return False
