"""The keys under which each name has been met: a file for each name, with a key and its checksum on each line.

A warning that a friend has a new key must not come from a damaged file, so such a file is started afresh from the lines
that are sound. The first release wrote keys with no checksum; they still count.
"""

import hashlib
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from . import files
from .errors import FileError, NotPlain, TooLarge
from .folder import Folder

_LONGEST = 2**20
_MOST_KEYS = 10_000  # which fit in that
_NEARLY = 16  # digits of 64. Nobody can make a key of their own that is so near to another.


def meet(folder: Folder, name: str, key: bytes) -> bool:
    """Remember a player. True if the name is known, but not with this key. No game stops for this file."""
    path, digits = _path(folder, name), key.hex().encode()
    try:
        stored = _read(path)
    except FileError:
        return False
    lines = [line.strip() for line in stored.splitlines() if line.strip()]
    keys = [line[:64] for line in lines if _is_sound(line, digits)]
    is_new = digits not in keys
    kept = b"".join(_line(one) + b"\n" for one in [*keys, *[digits] * is_new][-_MOST_KEYS:])
    if kept != stored:
        with suppress(FileError):
            files.make_folder(path.parent)
            files.replace(path, kept)
    return is_new and 0 < len(keys) == len(lines)


def has_met(folder: Folder, name: str, key: bytes) -> bool:
    """Under any name, unless the one that it gives now is somebody else's."""
    digits, named = key.hex().encode(), _path(folder, name)
    for path in [named] if files.exists(named) else named.parent.glob("[0-9a-f]*"):
        with suppress(FileError):
            if not {digits, _line(digits)}.isdisjoint(map(bytes.strip, _read(path).splitlines())):
                return True
    return False


def _path(folder: Folder, name: str) -> Path:
    alike = "".join(char for char in unicodedata.normalize("NFKC", name).casefold() if char.isprintable()).strip()
    return folder.path / "known" / hashlib.sha256(alike.encode()).hexdigest()


def _read(path: Path) -> bytes:
    try:
        return files.read(path, _LONGEST)
    except FileError as error:
        if isinstance(error.cause, FileNotFoundError | NotPlain | TooLarge):
            return b""
        raise


def _line(digits: bytes) -> bytes:
    return digits + b" " + hashlib.sha256(digits).hexdigest()[:16].encode()


def _is_sound(line: bytes, met: bytes) -> bool:
    """A key with no checksum shows its damage by being nearly the one that is met."""
    if re.fullmatch(rb"[0-9a-f]{64}", line):
        return not 0 < sum(ours != theirs for ours, theirs in zip(line, met, strict=True)) <= _NEARLY
    return line == _line(line[:64])
