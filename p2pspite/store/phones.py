"""What lets a phone back into its seat after `resume`. It holds a key, so it is private, and goes with the match."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from p2pspite.protocol import codec
from p2pspite.protocol.errors import Malformed

from . import files
from .errors import StoreError
from .folder import Folder
from .seed_file import Companion

_MAGIC = b"p2pspite-phone\0\1"
_LONGEST = 1024


@dataclass(frozen=True, slots=True)
class Pairing:
    key: bytes = field(repr=False)  # the link's, until a browser has used that to agree one of its own
    is_claimed: bool = False
    language: str = ""


@dataclass(frozen=True, slots=True)
class StoredPhone:
    pairing: Pairing
    bind: str
    port: int  # a page can find its way back only to the address that it came from


def load(folder: Folder, phone: Companion) -> StoredPhone | None:
    """None if it is lost or damaged. The seat then gets a new link."""
    with suppress(StoreError, Malformed):
        content = files.checked(files.read(_path(folder, phone), _LONGEST)) or b""
        return codec.decode(content.removeprefix(_MAGIC), StoredPhone)
    return None


def save(folder: Folder, phone: Companion, stored: StoredPhone) -> None:
    files.make_folder((path := _path(folder, phone)).parent)
    files.replace(path, files.with_checksum(_MAGIC + codec.encode(stored)))


def forget(folder: Folder, phone: Companion) -> None:
    files.remove(_path(folder, phone))


def _path(folder: Folder, phone: Companion) -> Path:
    return folder.path / "phones" / phone.id.hex()
