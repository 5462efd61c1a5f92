"""Where people have met at a relay: this machine's own meeting place, and the hosts whom it has joined by a code."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace

from filelock import FileLock

from p2pspite.protocol import codec
from p2pspite.protocol.errors import Malformed
from p2pspite.protocol.identity import PublicKey

from . import files
from .errors import StoreError
from .folder import Folder

MOST_HOSTS = 50
_MAGIC = b"p2pspite-meetings\0\1"
_LONGEST = 2**16


@dataclass(frozen=True, slots=True)
class KnownHost:
    name: str
    key: PublicKey
    relay: tuple[str, int, str]  # its host and port, and the meeting place there


@dataclass(frozen=True, slots=True)
class _Meetings:
    place: str = ""
    hosts: tuple[KnownHost, ...] = ()  # the latest first


def own_place(folder: Folder, make: Callable[[], str], afresh: bool = False) -> str:
    """A second table at the same time gets a place for itself, or the two would take each other's callers."""
    if afresh or not (place := _load(folder).place):
        _save(folder, replace(_load(folder), place=(place := make())))
    with waiting_at(folder, place) as is_alone:
        return place if is_alone else make()


@contextmanager
def waiting_at(folder: Folder, place: str) -> Iterator[bool]:
    """Gives whether no other table of this folder's does."""
    with ExitStack() as held:
        is_alone = False
        with suppress(OSError, StoreError):  # a lock's `Timeout` is one
            files.make_folder(folder.path / "locks")
            is_alone = bool(held.enter_context(FileLock(folder.path / "locks" / f"place-{place}", blocking=False)))
        yield is_alone


def hosts(folder: Folder) -> tuple[KnownHost, ...]:
    return _load(folder).hosts


def remember(folder: Folder, host: KnownHost) -> None:
    kept = _load(folder)
    if kept.hosts[:1] != (host,):
        others = [one for one in kept.hosts if one.key != host.key]
        _save(folder, replace(kept, hosts=(host, *others)[:MOST_HOSTS]))


def _load(folder: Folder) -> _Meetings:
    """If it is lost or damaged, people need a code again, and no more. So no game stops for this file."""
    with suppress(StoreError, Malformed):
        content = files.checked(files.read(folder.path / "meetings", _LONGEST)) or b""
        return codec.decode(content.removeprefix(_MAGIC), _Meetings)
    return _Meetings()


def _save(folder: Folder, meetings: _Meetings) -> None:
    with suppress(StoreError):
        files.make_folder(folder.path)
        files.replace(folder.path / "meetings", files.with_checksum(_MAGIC + codec.encode(meetings)))
