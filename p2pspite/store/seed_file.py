"""What a seat needs beside its record in order to go on. It holds the unrevealed seed, so it is private."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from p2pspite.protocol import codec
from p2pspite.protocol.errors import Malformed

from . import files
from .errors import BadSeedFile

_MAGIC = b"p2pspite-seed"
_LONGEST = 2**17

MatchStage = Literal["playing", "decided", "complete"]


@dataclass(frozen=True, slots=True)
class Companion:
    """Somebody whose seat a program runs beside that of its owner: on a phone, or at the same screen."""

    kind: Literal["phone", "person"]
    id: Annotated[bytes, 8]  # it names a phone's keys


@dataclass(frozen=True, slots=True)
class Endpoint:
    """How the others are reached. With "computer" they are all in this process."""

    kind: Literal["host", "guest", "computer"]
    address: str = ""  # where a host listens (empty for everywhere), or what a guest dials
    port: int = 0
    discovery: bool = False
    level: str = ""  # of a computer's own seat
    watchers: bool = False  # the host admits them
    locked: bool = False  # if they give a password, which is not kept
    companion: Companion | None = None  # whose seat this is, if not the owner's
    relay: tuple[str, int, str] | None = None  # its host and port, and the meeting place. A guest dials only that.


@dataclass(frozen=True, slots=True)
class SeatState:
    endpoint: Endpoint
    game: int
    seed: bytes = field(repr=False)
    # The last entry that this seat signed, whole: it names its own position, and survives a torn record.
    mark: bytes = field(default=b"", repr=False)
    resigning: bool = False
    stage: MatchStage = "playing"  # so that `resume` can choose among matches without replaying them
    counters: tuple[int, ...] = ()  # by seat, that of the last signed line of chat; empty before the first
    delivered: tuple[int, ...] = ()  # the neighbours that have said `done`


@dataclass(frozen=True, slots=True)
class _StateV1:
    """The layout of version 1, which is frozen, and is the start of version 2's."""

    endpoint: tuple[Literal["host", "guest", "computer"], str, int, bool, str]  # kind, address, port, discovery, level
    game: int
    seed: Annotated[bytes, 32] = field(repr=False)
    mark: bytes = field(repr=False)
    resigning: bool
    stage: Literal["playing", "decided", "complete"]

    @classmethod
    def of(cls, state: SeatState) -> "_StateV1":
        to = state.endpoint
        endpoint = to.kind, to.address, to.port, to.discovery, to.level
        return cls(endpoint, state.game, state.seed, state.mark, state.resigning, state.stage)

    def as_state(self) -> SeatState:
        return SeatState(Endpoint(*self.endpoint), self.game, self.seed, self.mark, self.resigning, self.stage)


@dataclass(frozen=True, slots=True)
class _StateV2:
    base: _StateV1
    watchers: bool
    locked: bool
    counters: tuple[int, ...]
    delivered: tuple[int, ...]

    @classmethod
    def of(cls, state: SeatState) -> "_StateV2":
        return cls(_StateV1.of(state), state.endpoint.watchers, state.endpoint.locked, state.counters, state.delivered)

    def as_state(self) -> SeatState:
        base = self.base.as_state()
        endpoint = replace(base.endpoint, watchers=self.watchers, locked=self.locked)
        return replace(base, endpoint=endpoint, counters=self.counters, delivered=self.delivered)


@dataclass(frozen=True, slots=True)
class _StateV3:
    base: _StateV2
    companion: Companion | None
    relay: tuple[str, int, str] | None

    @classmethod
    def of(cls, state: SeatState) -> "_StateV3":
        return cls(_StateV2.of(state), state.endpoint.companion, state.endpoint.relay)

    def as_state(self) -> SeatState:
        base = self.base.as_state()
        return replace(base, endpoint=replace(base.endpoint, companion=self.companion, relay=self.relay))


_LAYOUTS: dict[int, type[_StateV1 | _StateV2 | _StateV3]] = {1: _StateV1, 2: _StateV2, 3: _StateV3}


def load(path: Path) -> SeatState:
    return decode(files.read(path, _LONGEST), path)


def decode(data: bytes, path: Path) -> SeatState:
    if (content := files.checked(data)) is not None:
        try:
            for version, layout in _LAYOUTS.items():
                if content.startswith(start := _MAGIC + version.to_bytes(2)):
                    return codec.decode(content.removeprefix(start), layout).as_state()
            raise BadSeedFile(path, "newer")
        except Malformed:
            pass
    raise BadSeedFile(path, "damaged")


def encode(state: SeatState) -> bytes:
    """The seated return by their keys, so from here on a password matters only to watchers."""
    state = replace(state, endpoint=replace(state.endpoint, locked=state.endpoint.locked and state.endpoint.watchers))
    return files.with_checksum(_MAGIC + (3).to_bytes(2) + codec.encode(_StateV3.of(state)))
