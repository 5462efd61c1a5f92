"""What a seat can write in the log, and the signed bytes that carry it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from p2pspite.deck.draw_proof import Pass
from p2pspite.deck.group import Point
from p2pspite.deck.key_proof import KeyProof
from p2pspite.deck.masking import Masked
from p2pspite.deck.shuffle_proof import ShuffleProof
from p2pspite.game.moves import Centre, Move, PayOff, Side

from . import codec
from .errors import Damage, Malformed
from .header import Hash
from .header_formats import FORMAT
from .identity import Identity

LONGEST_ENTRY = 60_000  # bytes; the longest honest one, a shuffle of 216 cards, has 44,581
_SIGNATURE = 64
_RECENT = 4  # entries that are kept unpacked: the link, the prover and each referee in a process all ask for the newest
_PILES = 5  # of one player: the pay-off pile and the side stacks


@dataclass(frozen=True, slots=True)
class CommitEntry:
    """A seat seals its seed, and gives the game key that comes from it."""

    commitment: Hash
    key: Point
    proof: KeyProof


@dataclass(frozen=True, slots=True)
class ShuffleEntry:
    """One seat's part of a shuffle."""

    cards: tuple[Masked, ...]
    proof: ShuffleProof


@dataclass(frozen=True, slots=True)
class SharesEntry:
    """One seat's part in turning cards up."""

    shares: tuple[Point, ...]
    proof: KeyProof


@dataclass(frozen=True, slots=True)
class MixEntry:
    """A seat's hand after a draw, in a new and secret order."""

    cards: tuple[Masked, ...]
    proof: ShuffleProof


@dataclass(frozen=True, slots=True)
class PlayEntry:
    """A face-up card goes to the centre."""

    source: int  # 0 is the pay-off pile and 1 to 4 the side stacks; 5 to 9 are the partner's
    stack: int

    @classmethod
    def of(cls, source: PayOff | Side, stack: int) -> "PlayEntry":
        return cls(_PILES * source.partner + (source.index + 1 if isinstance(source, Side) else 0), stack)

    def move(self, partners: bool) -> Move:
        """A number beyond the last pile gives a side stack that is not there, for the engine to refuse."""
        partner = partners and self.source >= _PILES
        pile = self.source - _PILES * partner
        return Move(Side(pile - 1, partner) if pile else PayOff(partner), Centre(self.stack))


@dataclass(frozen=True, slots=True)
class HandEntry:
    """A hand card is shown, by its owner's share, and played or discarded."""

    slot: int
    face: int
    discard: bool
    stack: int
    share: Point
    proof: KeyProof


@dataclass(frozen=True, slots=True)
class UndoEntry:
    pass


@dataclass(frozen=True, slots=True)
class ResignEntry:
    pass


@dataclass(frozen=True, slots=True)
class SeedEntry:
    seed: Annotated[bytes, 32]


@dataclass(frozen=True, slots=True)
class OldCommitEntry:
    """Formats 1 and 2 give the commitment alone, and then the key in an entry of its own."""

    commitment: Hash


@dataclass(frozen=True, slots=True)
class OldKeyEntry:
    key: Point
    proof: KeyProof


Entry = (
    (CommitEntry | ShuffleEntry | SharesEntry | Pass | MixEntry | SeedEntry)
    | (PlayEntry | HandEntry | UndoEntry | ResignEntry)
    | (OldCommitEntry | OldKeyEntry)
)
Kinds = Mapping[str, type[Entry]]

_IN_EVERY_FORMAT: Kinds = {
    "shuffle": ShuffleEntry,
    "shares": SharesEntry,
    "play": PlayEntry,
    "hand": HandEntry,
    "undo": UndoEntry,
    "resign": ResignEntry,
    "seed": SeedEntry,
}
KINDS: Kinds = {**_IN_EVERY_FORMAT, "commit": CommitEntry, "pass": Pass, "mix": MixEntry}
OLD_KINDS: Kinds = {**_IN_EVERY_FORMAT, "commit": OldCommitEntry, "key": OldKeyEntry}
_NAMES = {cls: name for kinds in (KINDS, OLD_KINDS) for name, cls in kinds.items()}


@dataclass(frozen=True, slots=True)
class Envelope:
    """Where an entry claims to stand. It is read apart from the rest, since a signed mess can still be blamed."""

    position: int
    seat: int
    previous: Hash
    body: bytes
    signature: bytes

    @property
    def hash(self) -> Hash:
        return hashlib.sha256(self.body).digest()

    def entry(self, format: int = FORMAT) -> Entry:
        """What is inside, or Malformed."""
        return _entry_in(self.body, format)


def kind_of(entry: Entry) -> str:
    return _NAMES[type(entry)]


def seal(identity: Identity, position: int, seat: int, previous: Hash, entry: Entry) -> bytes:
    body = codec.encode(_parts(position, seat, previous, entry))
    return body + identity.sign("entry", body)


@lru_cache(_RECENT)
def envelope_of(signed: bytes) -> Envelope:
    """Whether there is such a seat is for the referee to say, which has the header."""
    body, signature = signed[:-_SIGNATURE], signed[-_SIGNATURE:]
    try:
        place = position, seat, previous = _read_place(codec.Reader(body))
        exact = body.startswith(b"\x95" + b"".join(map(codec.encode, place)))
    except Malformed:
        exact = False
    if not exact or len(previous) != 32 or len(signed) > LONGEST_ENTRY:
        raise Damage("no-entry")
    return Envelope(position, seat, previous, body, signature)


@lru_cache(_RECENT)
def _entry_in(body: bytes, format: int) -> Entry:
    reader = codec.Reader(body)
    place = _read_place(reader)
    if (cls := (KINDS if format == FORMAT else OLD_KINDS).get(reader.leaf(str))) is None:
        raise Malformed("kind")
    entry = codec.read(reader, cls)
    codec.require_canonical(body, _parts(*place, entry))
    return entry


def _parts(position: int, seat: int, previous: Hash, entry: Entry) -> list[object]:
    return [position, seat, previous, kind_of(entry), entry]


def _read_place(reader: codec.Reader) -> tuple[int, int, bytes]:
    reader.array()
    return reader.leaf(int), reader.leaf(int), reader.leaf(bytes)
