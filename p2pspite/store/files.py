"""Reading within a limit, and writing so that a crash leaves either the old bytes or the new."""

import errno
import hashlib
import io
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from .errors import FileAction, FileError, NotPlain, PageNotSaved, RecordUnusable, TooLarge

if sys.platform == "darwin":
    import fcntl

T = TypeVar("T")

_HELD = (5, 32, 33)  # Windows: access denied, sharing violation, lock violation
_PAUSES = (0.01, 0.04, 0.1, *[0.25] * 40)  # ten seconds in all

_piped: dict[Path, bytes] = {}


def read_pipe(path: Path, limit: int) -> bool:
    """If it is a pipe, keep all that comes out, so that it can be `opened` again and again.

    One that has neither bytes nor a writer is refused at once.
    """
    _piped.pop(path, None)
    with suppress(OSError, ValueError):
        if not path.is_fifo():
            return False
        with file_errors(path, "read"), open(path, "rb", opener=_without_waiting) as pipe:
            if sys.platform != "win32":
                os.set_blocking(pipe.fileno(), True)
            if not 0 < len(content := pipe.read(limit + 1)) <= limit:
                raise TooLarge(limit) if content else NotPlain
        _piped[path] = content
    return path in _piped


@contextmanager
def file_errors(path: Path, action: FileAction) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, action, error) from None


@contextmanager
def opened(path: Path, limit: int) -> Iterator[io.BufferedIOBase]:
    """To read a plain file of at most `limit` bytes. Anything else is a FileError at once, as is a failed read."""
    if path in _piped:
        yield io.BytesIO(_piped[path])
        return
    with file_errors(path, "read"):
        _require_plain(path.stat(), limit)  # merely opening a device can set it off
        with _patiently(lambda: open(path, "rb", opener=_without_waiting)) as file:
            _require_plain(os.fstat(file.fileno()), limit)  # it may have been swapped meanwhile
            yield file


def read(path: Path, limit: int) -> bytes:
    with opened(path, limit) as file:
        return file.read(limit)


def start_of(path: Path, length: int) -> bytes:
    with opened(path, sys.maxsize) as file:
        return file.read(length)


def exists(path: Path) -> bool:
    """pathlib's raises for a name that is too long, or a folder that may not be looked in."""
    return os.path.exists(path)  # noqa: PTH110


def with_checksum(content: bytes) -> bytes:
    return content + hashlib.sha256(content).digest()


def checked(data: bytes) -> bytes | None:
    """What `with_checksum` was given, or None if it has been damaged since."""
    return data[:-32] if with_checksum(data[:-32]) == data else None


def require_writable(folder: Path) -> None:
    """Make a data folder if need be, and try it out: permissions tell nothing of a full or a read-only disk."""
    make_folder(folder)
    for place in (folder, folder / "locks"):
        make_folder(place)
        probe = place / f"probe-{os.getpid()}"
        try:
            replace(probe, b"?")
            remove(probe)
        except FileError as error:
            raise FileError(place, "write-in", error.cause) from None


def make_folder(path: Path) -> None:
    with file_errors(path, "create"):
        if not path.is_dir():
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            _sync_folder(path.parent)


def replace(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Windows ignores the mode; there it is the user's own profile folder that keeps others out."""
    draft = path.with_name(f".{path.name[:80]}.p2pspite-draft")  # no file of a person's own is called that
    with file_errors(path, "write"):
        try:
            _patiently(lambda: draft.unlink(missing_ok=True))  # a leftover would keep its own mode
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                sync(file.fileno())
            _patiently(lambda: draft.replace(path))
        except OSError:
            with suppress(OSError):
                draft.unlink()
            raise
        _sync_folder(path.parent)


def save_page(target: Path, name: str, page: bytes, beginning: bytes) -> Path:
    """Among files that are not ours, so only an empty one, or one with a page's `beginning`, is replaced.

    `name` is for a target that is a folder.
    """
    path = target
    try:
        path = target / name if target.is_dir() else target
        if path.exists() and not (path.is_file() and start_of(path, len(beginning)) in (b"", beginning)):
            raise PageNotSaved(path, None)
        replace(Path(os.path.realpath(path)), page, 0o666)  # a link stays one
        return path.absolute()
    except (OSError, FileError) as error:
        raise PageNotSaved(path, error.cause if isinstance(error, FileError) else error) from None


def append(path: Path, data: bytes, at: int) -> None:
    """Add to a file that must be `at` bytes long. It is opened each time, to notice if it was moved or replaced."""
    with file_errors(path, "write"), _patiently(lambda: path.open("r+b")) as file:
        if file.seek(0, os.SEEK_END) != at:
            raise RecordUnusable(path, "changed")
        file.write(data)
        file.flush()
        sync(file.fileno())


def remove(path: Path) -> None:
    """It may be gone already."""
    with file_errors(path, "remove"):
        _patiently(lambda: path.unlink(missing_ok=True))


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        with suppress(OSError):  # plain fsync stops at the drive's cache there, but not every file system has more
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(path: Path) -> None:
    if sys.platform != "win32":  # which cannot open a folder
        descriptor = os.open(path, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def _require_plain(found: os.stat_result, limit: int) -> None:
    if stat.S_ISDIR(found.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    if not stat.S_ISREG(found.st_mode):
        raise NotPlain
    if found.st_size > limit:
        raise TooLarge(limit)


def _without_waiting(name: str, flags: int) -> int:
    """Opening a pipe would wait for a writer. The flag does nothing to a plain file."""
    return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))


def _patiently(step: Callable[[], T]) -> T:
    """On Windows, a virus scanner or an indexer that has a file open keeps everybody else from it for a moment."""
    for pause in _PAUSES:
        try:
            return step()
        except OSError as error:
            # `open` goes through the C library, which keeps no more of those errors than "permission denied".
            refused = sys.platform == "win32" and error.errno == errno.EACCES
            if not (refused or getattr(error, "winerror", None) in _HELD):
                raise
        time.sleep(pause)
    return step()


class Disk:
    """The two writes that a match's safety rests on. The fault simulation hands in a disk that fails at them."""

    def replace(self, path: Path, data: bytes, mode: int = 0o600) -> None:
        replace(path, data, mode)

    def append(self, path: Path, data: bytes, at: int) -> None:
        append(path, data, at)
