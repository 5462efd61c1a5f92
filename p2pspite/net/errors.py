"""How a link fails. What the caller does next differs: try again, try another address, ask for a password, or stop."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from p2pspite.protocol.errors import LinkError

from .addresses import Address


class LinkDown(LinkError):
    """The other side could not be reached, or has gone. It may come back."""


class Closed(LinkDown):
    pass


@dataclass(eq=False)
class UnknownHost(LinkDown):
    host: str


@dataclass(eq=False)
class DialFailed(LinkDown):
    address: Address
    errno: int | None  # None if it timed out


@dataclass(eq=False)
class NoAnswer(LinkDown):
    """The call was taken, but the handshake was not answered."""

    address: Address


@dataclass(eq=False)
class RelayFailed(LinkDown):
    address: Address
    why: Literal["unknown", "unreachable", "silent", "no-relay", "mispaired"]
    errno: int | None = None


@dataclass(eq=False)
class NobodyThere(LinkDown):
    """The relay works, and no host is waiting at the meeting place."""

    address: Address


class NoMulticast(LinkDown):
    pass


class NoTables(LinkDown):
    pass


class NoTablesToWatch(LinkDown):
    pass


class WrongTable(LinkError):
    """What answers at this address is not the table that is wanted."""


class OtherProgram(WrongTable):
    pass


class TableFull(WrongTable):
    pass


class UnknownMatch(WrongTable):
    """The right host answers, but is not playing this match."""


@dataclass(eq=False)
class OtherTable(WrongTable):
    """Another table answers where the host of a match was."""

    address: Address
    host_name: str


@dataclass(eq=False)
class OtherMatch(WrongTable):
    """The host of a match answers, but is at another."""

    host_name: str
    match_id: bytes


class MatchClosed(LinkError):
    """The host has closed this match for good."""


class SentAway(LinkError):
    """The host has given this guest's seat up, before the match."""


class RulesChanged(LinkError):
    """The table does not have the rules that the guest was shown."""


class TableClosed(LinkError):
    """The host has left, or has stayed out of reach, before there was a match."""


class NeverBegan(LinkError):
    """A guest had saved a match that the host never did, and the host's table is not open."""


@dataclass(eq=False)
class WatcherRefused(LinkError):
    why: Literal["no-watchers", "many-watchers", "no-password"]


@dataclass(eq=False)
class OtherVersion(LinkError):
    theirs: int
    ours: int


@dataclass(eq=False)
class TooFewSeats(LinkError):
    free: int
    needed: int


class TooFar(LinkError):
    """The table has no password, and so takes nobody from a public address outside its host's networks."""


@dataclass(eq=False)
class WithdrawalUnconfirmed(LinkError):
    """A guest has withdrawn, and cannot reach the host to learn that it has the seed."""

    match_id: bytes


class HostOutOfReach(LinkError):
    """A watcher has given up waiting, and does not know how the match went on."""


class PasswordNeeded(LinkError):
    pass


class CodeNeeded(PasswordNeeded):
    """The table's password is its invitation code."""


@dataclass(eq=False)
class WrongCode(LinkError):
    """A code has led to a table, but the two sides do not have the same secret."""

    is_impostor: bool  # the host claimed to


class OtherHost(WrongTable):
    """Somebody else waits at a known host's meeting place."""


class NotRelayed(LinkError):
    """A relay has been named for a match that has none."""


class WrongPassword(LinkError):
    """The guest's password is not the table's."""


class HostLacksPassword(WrongPassword):
    """The host took the guest's password, but could not show that it knows it."""


class TableNotLocked(LinkError):
    """A guest that was given a password has found an open table."""


@dataclass(eq=False)
class CannotListen(LinkError):
    bind: str
    port: int
    cause: OSError | None  # None if `bind` is no address at all
    free_port: int | None = None  # one that could be listened on instead


@dataclass(eq=False)
class BadCertificate(LinkError):
    path: Path
