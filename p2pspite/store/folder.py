"""The data folder: which it is, and where things are kept in it.

platformdirs has changed its mind about `XDG_DATA_HOME`: it has come to obey it on macOS, and to ignore it if it is not
an absolute path. So one person's folder may be in either of two places, and the one that is in use is taken.
"""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from .errors import NoHome
from .files import Disk, file_errors

LONGEST_RECORD = 300 * 2**20  # the longest log that a referee takes, with room for its frames


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    scratch: bool = False  # its records are kept only until they are finished
    disk: Disk = field(default_factory=Disk, compare=False)

    @classmethod
    def usual(cls) -> "Folder":
        return cls(data_folder())

    @property
    def computer(self) -> "Folder":
        """The computer's seat has a folder like anybody's. Its copies are not among the player's records."""
        return replace(self, path=self.path / "computer", scratch=True)

    @property
    def settings(self) -> Path:
        return self.path / "settings.toml"

    @property
    def suffix(self) -> str:
        return ".copy" if self.scratch else ".spite"

    def record(self, match_id: bytes, seat: int) -> Path:
        return self.path / f"{stem_of(match_id, seat)}{self.suffix}"

    def records(self) -> list[Path]:
        """By name. `order.newest_first` has them in the order of play."""
        with file_errors(self.path, "read"), suppress(FileNotFoundError):
            found = (path for path in self.path.iterdir() if path.suffix.lower() == self.suffix)
            return sorted(path for path in found if not path.name.startswith("._"))  # macOS leaves those
        return []


def stem_of(match_id: bytes, seat: int) -> str:
    return f"{match_id.hex()}-{seat}"


def seed_path(record: Path) -> Path:
    return record.with_suffix(".seed")


_NAME = "p2pspite"


def data_folder() -> Path:
    if chosen := os.environ.get("P2PSPITE_HOME"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (pathlib's raises on a stray ~)
    xdg = os.environ.get("XDG_DATA_HOME", "").strip()
    try:
        usual = Path.home() / "Library" / "Application Support" / _NAME if sys.platform == "darwin" else _platforms()
    except RuntimeError:
        raise NoHome from None
    if not xdg or sys.platform == "win32":
        return usual
    other = Path(xdg, _NAME)
    # Of two in equal use, it is the one that the newer platformdirs gave, and so the one that was used last.
    places = [other, usual] if other.is_absolute() else [usual, other]
    return max(places, key=_use).absolute() if any(map(_use, places)) else usual


def _platforms() -> Path:
    import platformdirs

    return platformdirs.user_data_path(_NAME, appauthor=False)


def _use(folder: Path) -> int:
    """2 if somebody has played from it, 1 if it holds anything else, such as settings, and otherwise 0."""
    with suppress(OSError):
        return 2 if (folder / "identity.pem").exists() else int(any(folder.iterdir()))
    return 0
