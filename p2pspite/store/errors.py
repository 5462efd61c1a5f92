"""How the data folder fails: a file cannot be read or written, or is not what it should be."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from p2pspite.protocol.errors import Damage, Failure, NotARecord

FileAction = Literal["read", "write", "write-in", "create", "remove"]


class StoreError(Failure):
    pass


class NotPlain(OSError):
    """The cause of a FileError: a pipe, a socket or a device."""


@dataclass(eq=False)
class TooLarge(OSError):
    """The cause of a FileError."""

    limit: int


@dataclass(eq=False)
class NothingFound(OSError):
    """The cause of a FileError: nothing fits an id, a wildcard for a name, or a wildcard with its folder."""

    folder: Path
    sought: Literal["id", "name", "path"]


@dataclass(eq=False)
class FileError(StoreError):
    path: Path
    action: FileAction
    cause: OSError


@dataclass(eq=False)
class BadRecord(StoreError):
    path: Path
    cause: NotARecord | Damage | OSError
    offset: int = 0


@dataclass(eq=False)
class RecordUnusable(StoreError):
    """A record may be sound, but a seat cannot go on with it."""

    path: Path
    why: Literal["exists", "changed", "over", "damaged", "abandoned", "withdrew", "nothing-to-abandon", "foreign"]


@dataclass(eq=False)
class BadSeedFile(StoreError):
    path: Path
    why: Literal["missing", "damaged", "newer", "other-game"]


@dataclass(eq=False)
class BadIdentity(StoreError):
    path: Path


@dataclass(eq=False)
class OtherIdentity(StoreError):
    record: Path
    folder: Path


@dataclass(eq=False)
class SeatTaken(StoreError):
    """Another process is playing this seat, or `every` one that could be resumed."""

    every: bool = False


@dataclass(eq=False)
class NoMatch(StoreError):
    """A folder has no record at all, none that is unfinished, or (one that was named) no record in it."""

    folder: Path
    wanted: Literal["any", "unfinished", "in-folder"]


@dataclass(eq=False)
class AmbiguousId(StoreError):
    start: str


@dataclass(eq=False)
class SeveralRecords(StoreError):
    """A wildcard fits more than the one record that a command takes."""

    pattern: str
    count: int


class NoHome(Failure):
    """The system knows no home folder for this user."""


@dataclass(eq=False)
class PageNotSaved(Failure):
    path: Path
    cause: OSError | None  # None if something else is there
