"""What a seat needs beside its record in order to go on. It holds the unrevealed seed, so it is private."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from p2pspite.protocol import codec
from p2pspite.protocol.errors import Malformed

from . import files
from .files import StoreError

_START = b"p2pspite-seed" + (1).to_bytes(2)
_LONGEST = 2**17

Stage = Literal["playing", "decided", "complete"]


@dataclass(frozen=True, slots=True)
class Venue:
    """How the opponent is reached."""

    kind: Literal["host", "guest", "computer"]
    address: str = ""  # where a host listens (empty for everywhere), or what a guest dials
    port: int = 0
    discovery: bool = False
    level: str = ""  # the computer's


@dataclass(frozen=True, slots=True)
class SeatState:
    venue: Venue
    game: int
    seed: Annotated[bytes, 32] = field(repr=False)
    # The last entry that this seat signed, whole: it names its own position, and survives a torn record.
    mark: bytes = field(default=b"", repr=False)
    resigning: bool = False
    stage: Stage = "playing"  # so that `resume` can choose among matches without replaying them


def load(path: Path) -> SeatState:
    with files.touching(path, "read"), path.open("rb") as file:
        data = file.read(_LONGEST)
    content, checksum = data[:-32], data[-32:]
    if hashlib.sha256(content).digest() == checksum:
        if not content.startswith(_START):
            raise StoreError(f"{path} was written by a newer p2pspite. Upgrade p2pspite to go on with this match.")
        try:
            return codec.decode(content.removeprefix(_START), SeatState)
        except Malformed:
            pass
    raise StoreError(f"{path} is damaged, and a seed is never made anew. This match cannot go on; start another.")


def save(path: Path, state: SeatState) -> None:
    content = _START + codec.encode(state)
    files.replace(path, content + hashlib.sha256(content).digest())
