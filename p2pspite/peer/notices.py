"""Things that a player should know, and that change nothing on the table; and the failure that ends a cheated match."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from p2pspite.game.rules import Rules
from p2pspite.protocol.errors import Failure, Garbled, Violation
from p2pspite.protocol.messages import LONGEST_CHAT
from p2pspite.protocol.printable import printable


@dataclass(frozen=True)
class Notice:
    pass


@dataclass(frozen=True)
class ChatRefused(Notice):
    why: Literal["empty", "long", "fast"]


@dataclass(frozen=True)
class ChatHeld(Notice):
    """A line of chat waits for the link."""


@dataclass(frozen=True)
class ChatFlood(Notice):
    seat: int


@dataclass(frozen=True)
class ResignationSaved(Notice):
    withdraws: bool  # and the others will play on


@dataclass(frozen=True)
class WillResign(Notice):
    """Only a promise."""

    seat: int
    withdraws: bool


@dataclass(frozen=True)
class BrokePromise(Notice):
    """A seat that said it would resign has played on."""

    seat: int


@dataclass(frozen=True)
class MoveWaits(Notice):
    """A move cannot be signed, or saved, until this seat's log has been compared with ours."""

    seat: int


@dataclass(frozen=True)
class ForgedChat(Notice):
    """The host has passed on a line that this seat did not sign."""

    seat: int


@dataclass(frozen=True)
class LinkClosed(Notice):
    """A guest has sent what makes no sense."""

    name: str
    error: Garbled


@dataclass(frozen=True)
class NotLetInYet(Notice):
    """The host has to say so first."""


@dataclass(frozen=True)
class NotBegun(Notice):
    """This side has saved a match that the other may never have."""

    is_host: bool
    match_id: bytes


@dataclass(frozen=True)
class AtAnotherMatch(Notice):
    seat: int
    ours: bytes  # the id of this one


@dataclass(frozen=True)
class NoReceipt(Notice):
    """The match is complete here, no receipt has come, and a bare `resume` will not try again."""

    match_id: bytes


@dataclass(frozen=True)
class WatchersNeedPassword(Notice):
    pass


@dataclass(frozen=True)
class AuditedLate(Notice):
    """A seed that was given up on has come, and the game has passed its audit."""


@dataclass(frozen=True)
class CheckingRecords(Notice):
    """Those of the other seats that this process runs, in a match so long that it takes a while."""


@dataclass(frozen=True)
class TornEntryDropped(Notice):
    copy: Path


@dataclass(frozen=True)
class NotAnnounced(Notice):
    pass


@dataclass(frozen=True)
class TurnedAway(Notice):
    address: str
    versions: tuple[int, int] | None  # theirs and ours; None if it was for a wrong password


@dataclass(frozen=True)
class FarCaller(Notice):
    """Somebody from a public address was refused, since the table has no password."""

    address: str


@dataclass(frozen=True)
class RelayTrouble(Notice):
    """It is being tried again. A host's table is open on the LAN meanwhile, with this code."""

    error: Failure
    code: str | None = None


@dataclass(frozen=True)
class CodeChanged(Notice):
    """After too many wrong guesses."""


@dataclass(frozen=True)
class NotSeated(Notice):
    """A companion of this guest's has no seat after all, or has lost it."""

    name: str
    error: Failure


@dataclass(frozen=True)
class CompanionsPlayOn(Notice):
    """The owner has withdrawn, and the program is still needed."""


@dataclass(frozen=True)
class SmallStock(Notice):
    rules: Rules


@dataclass(eq=False)
class OpponentCheated(Failure):
    breaches: tuple[Violation, ...]  # the first is the one that is blamed
    names: tuple[str, ...]
    record: Path


def chat_refusal(text: str) -> ChatRefused | None:
    if not printable(text).strip():
        return ChatRefused("empty")
    return ChatRefused("long") if len(printable(text).encode()) > LONGEST_CHAT else None
