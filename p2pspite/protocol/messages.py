"""All that is said inside TLS."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from . import codec
from .errors import Malformed
from .header import Hash, Name, Nonce
from .identity import PublicKey, Signature

LONGEST_CHAT = 2000  # bytes

Seat = Annotated[int, range(256)]  # wider than any table, so that a larger one reads as newer, and not as malformed
ChatText = Annotated[str, range(1, LONGEST_CHAT + 1)]
Parting = Literal["quit", "stopped", "closed"]  # by choice; by a failure, as of its disk; from the match for good
Whereabouts = Literal["here", "away", Parting]


@dataclass(frozen=True, slots=True)
class Claim:
    """Who a caller says it is. A returning guest names its match and its seat."""

    role: Literal["player", "watcher", "visitor"]  # a visitor only asks for the rules
    name: Name
    match_id: Hash | None = None
    seat: Seat | None = None
    has_password: bool = False
    pledge: Hash | None = None  # a new player's first, which so takes no trip of its own


@dataclass(frozen=True, slots=True)
class Hello:
    key: PublicKey
    signature: Signature
    claim: Claim


@dataclass(frozen=True, slots=True)
class Spake:
    """One side's SPAKE2 message."""

    data: Annotated[bytes, 33]


@dataclass(frozen=True, slots=True)
class Coded:
    """The password is the secret of an invitation code."""


@dataclass(frozen=True, slots=True)
class Confirm:
    tag: Hash = field(repr=False)


@dataclass(frozen=True, slots=True)
class Refusal:
    reason: Annotated[str, range(1, 33)]  # protocol.md lists them


@dataclass(frozen=True, slots=True)
class Pledge:
    pledge: Hash


@dataclass(frozen=True, slots=True)
class HeaderMessage:
    """The header of the match that a watcher is about to be sent."""

    header: bytes


@dataclass(frozen=True, slots=True)
class Admitted:
    pass


@dataclass(frozen=True, slots=True)
class Waiting:
    """The host has yet to let the receiver in."""


@dataclass(frozen=True, slots=True)
class LobbySeat:
    key: PublicKey
    name: Name
    computer: bool


@dataclass(frozen=True, slots=True)
class LobbyMessage:
    """Who has sat down so far. It binds nobody."""

    table: Nonce  # it names this lobby, for the chat
    rules: bytes
    seats: tuple[LobbySeat | None, ...]
    seat: Seat | None  # the receiver's
    held: bool
    watchers: bool


@dataclass(frozen=True, slots=True)
class LobbyChat:
    seat: Seat
    nonce: Nonce
    text: ChatText
    signature: Signature


@dataclass(frozen=True, slots=True)
class RosterPlace:
    key: PublicKey
    name: Name
    computer: bool
    pledge: Hash


@dataclass(frozen=True, slots=True)
class Roster:
    rules: bytes
    places: tuple[RosterPlace, ...]
    signature: Signature  # the host's, over the two above
    seat: Seat  # the receiver's


@dataclass(frozen=True, slots=True)
class Reveal:
    nonce: Nonce


@dataclass(frozen=True, slots=True)
class Nonces:
    nonces: tuple[Nonce, ...]  # by seat


@dataclass(frozen=True, slots=True)
class First:
    """A seat's first entry, which belongs to the seating: there is no match until the host's."""

    entry: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Afresh:
    """The last roster has come to nothing."""


@dataclass(frozen=True, slots=True)
class Head:
    """How far the sender's log goes."""

    match_id: Hash
    count: int
    hash: Hash


@dataclass(frozen=True, slots=True)
class EntryMessage:
    entry: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Done:
    """The sender has the complete log on disk, or the violation that ended it."""


@dataclass(frozen=True, slots=True)
class Farewell:
    """The host has on disk the seed of the receiver, who has withdrawn."""


@dataclass(frozen=True, slots=True)
class Present:
    """The host's word on who is there."""

    seats: tuple[Whereabouts, ...]
    level: bool  # it is level with every guest that it needs, and has sent all that they had
    watchers: tuple[Name, ...]
    stand_ins: tuple[Seat, ...] = ()  # the seats for which the computer is playing


@dataclass(frozen=True, slots=True)
class StandInMessage:
    """A guest's word that the computer is playing for it, or no longer."""

    on: bool


@dataclass(frozen=True, slots=True)
class ChatMessage:
    match_id: Hash
    seat: Seat
    counter: int
    text: ChatText
    signature: Signature


@dataclass(frozen=True, slots=True)
class Resigning:
    """A courtesy. Only the entry that follows counts."""

    match_id: Hash
    seat: Seat
    counter: int
    count: int  # of the author's log, so that an entry from before the promise cannot seem to break it
    signature: Signature


@dataclass(frozen=True, slots=True)
class Again:
    """The host's word that a seat would like a rematch. A guest asks for one with a `Pledge`."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Ping:
    pass


@dataclass(frozen=True, slots=True)
class Bye:
    reason: Parting = "quit"


Message = (
    (Hello | Coded | Spake | Confirm | Refusal | Admitted | Ping | Bye)
    | (Waiting | LobbyMessage | LobbyChat | Pledge | Roster | Reveal | Nonces | First | Afresh | Again)
    | (HeaderMessage | Head | EntryMessage | Done | Farewell | Present | StandInMessage | ChatMessage | Resigning)
)
KINDS: dict[str, type[Message]] = {
    "hello": Hello,
    "coded": Coded,
    "spake": Spake,
    "confirm": Confirm,
    "refusal": Refusal,
    "admitted": Admitted,
    "ping": Ping,
    "bye": Bye,
    "waiting": Waiting,
    "lobby": LobbyMessage,
    "lobby-chat": LobbyChat,
    "pledge": Pledge,
    "roster": Roster,
    "nonce": Reveal,
    "nonces": Nonces,
    "first": First,
    "afresh": Afresh,
    "again": Again,
    "header": HeaderMessage,
    "head": Head,
    "entry": EntryMessage,
    "done": Done,
    "farewell": Farewell,
    "present": Present,
    "stand-in": StandInMessage,
    "chat": ChatMessage,
    "resigning": Resigning,
}
_NAMES = {cls: name for name, cls in KINDS.items()}


def name_of(message: Message) -> str:
    return _NAMES[type(message)]


def encode(message: Message) -> bytes:
    return codec.encode([name_of(message), message])


def decode(data: bytes) -> Message | None:
    """None for a kind that this version does not know, which is how a later release can add to the protocol."""
    reader = codec.Reader(data)
    if reader.array() != 2:
        raise Malformed("fields")
    name = reader.leaf(str)
    if (cls := KINDS.get(name)) is None:
        return None
    message = codec.read(reader, cls)
    codec.require_canonical(data, [name, message])
    return message
