"""The player interface: what a seat tells whoever sits in it, and what they may ask of it.

A `Player` is told `Event`s and gives `Command`s. The full screen, plain lines, JSON lines and the bots are all players,
and none of them sees a key, an entry or a socket. Events carry facts, which `text` puts into words. Other people's
text in them has been made printable already.

A match is told in this order, with `Listening`, `LinkChanged`, `JoinRequests`, `Watching`, `Chat` and `Notice`
at any time:

    Listening (hosts only), Lobby while the seats fill, Seated
    for each game:  Started, then Shuffling, Changed and Turn as play goes on, then Decided and Over
    after the last: RematchOffered, or Seated again once the host and all who are still in have sent `Rematch`

After `resume`, `Started` is followed by a `Changed` without events that shows the table as it stands. A guest who
withdraws is told `Departed`, and no more. A host who withdraws looks on. A watcher has no seat, turns or chat.
"""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from p2pspite.game.errors import IllegalMove
from p2pspite.game.events import GameEvent, Outcome
from p2pspite.game.moves import Move
from p2pspite.game.rules import Rules
from p2pspite.game.script import Script
from p2pspite.game.view import TableView, View
from p2pspite.net.addresses import Address, AddressKind
from p2pspite.protocol.audit import Findings
from p2pspite.protocol.errors import Violation
from p2pspite.protocol.messages import Parting
from p2pspite.store.seed_file import Companion

from .notices import Notice

Role = Literal["host", "guest", "solo", "learner", "practice", "watcher"]  # solo: against the computer


@dataclass(frozen=True, slots=True)
class Invitation:
    address: str
    command: str  # the whole `p2pspite join` line, safe to paste in any shell
    kind: AddressKind


@dataclass(frozen=True, slots=True)
class Listening:
    port: int
    invitations: tuple[Invitation, ...]  # the likeliest first
    locked: bool


@dataclass(frozen=True, slots=True)
class ByCode:
    """A host's table can be reached through a relay too. It is told again whenever any of this changes."""

    code: str = field(repr=False)
    relay: Address
    is_reached: bool | None  # None until the relay has been tried
    to_watch: bool = False  # the seats are all taken


@dataclass(frozen=True, slots=True)
class LinkChanged:
    # connecting: not yet up in this run. lost: being redialled or awaited. left: the other side said goodbye.
    state: Literal["connecting", "up", "lost", "left"]
    cause: Literal["dialling", "searching", "awaiting", "connected", "lost", "unseated", "gone", Parting]
    name: str = ""  # of whoever is at the other end, once that is known
    address: str = ""  # what is dialled; for a host that awaits a guest, the command that the guest has to run
    seat: int | None = None  # of whoever is at the other end, once there are seats. A guest hears of the other guests.


@dataclass(frozen=True, slots=True)
class Occupant:
    name: str
    computer: bool = False


@dataclass(frozen=True, slots=True)
class Lobby:
    """Who has sat down so far. The match begins when no seat is empty, unless the host holds it."""

    rules: Rules
    seats: tuple[Occupant | None, ...]
    seat: int | None  # one's own; None for a watcher. The host's is 0, and only the host may arrange the table.
    held: bool = False
    watchers: bool = False  # they are allowed
    shared: tuple[tuple[int, ...], ...] = ()  # as in `Seated`


@dataclass(frozen=True, slots=True)
class JoinRequest:
    """Somebody whom the host has never played with, or has turned away. The name is only their word."""

    number: int
    name: str
    address: str
    fingerprint: str
    to_watch: bool
    was_turned_away: bool
    is_known: bool = False  # and comes without the code


@dataclass(frozen=True, slots=True)
class JoinRequests:
    """All who are waiting for the host's `AnswerRequest`, the oldest first. Only a host that can be asked is."""

    requests: tuple[JoinRequest, ...]


@dataclass(frozen=True, slots=True)
class Watching:
    """Who is watching now, by the host's word."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Seated:
    """A match begins or is taken up again."""

    seat: int | None  # None for a watcher
    names: tuple[str, ...]
    rules: Rules
    role: Role
    check_code: str | None = None  # for the players to compare aloud, when they are on several machines
    new_keys: tuple[tuple[int, str], ...] = ()  # the seat and fingerprint of each known name that has a new key
    record: Path | None = None  # a lesson has none, and no commitments, proofs or audit either. Nor has a watcher one.
    computers: tuple[int, ...] = ()  # the seats that the host's machine runs, and whose hands it holds
    shared: tuple[tuple[int, ...], ...] = ()  # each group of people's seats on one machine, which holds their hands


@dataclass(frozen=True, slots=True)
class Started:
    game: int
    commitments: tuple[bytes | None, ...]  # by seat, with None for one that has left; empty in a lesson
    score: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Shuffling:
    """A shuffle is under way: `done` of the seats have mixed the cards and proved it."""

    number: int  # 0 is the deal
    cards: int
    done: int


@dataclass(frozen=True, slots=True)
class Changed:
    """The table after `events`."""

    view: TableView  # a `View`, unless it is a watcher's
    events: tuple[GameEvent, ...]
    late: bool = False  # the events are all of the game so far, for a watcher who has just come


@dataclass(frozen=True, slots=True)
class Position:
    """A place in one match's log."""

    match_id: bytes
    entries: int


@dataclass(frozen=True, slots=True)
class Turn:
    """One `Decision` is wanted. If the seat refuses it, `Refused` and a new `Turn` follow."""

    view: View
    position: Position

    def answer(self, choice: "Move | Undo") -> "Decision":
        return Decision(self.position, choice)


@dataclass(frozen=True, slots=True)
class Refused:
    error: IllegalMove


@dataclass(frozen=True, slots=True)
class Chat:
    """A line of chat. One's own comes back too, once it is on its way. In a lobby, the seat is one of its latest."""

    seat: int
    text: str


@dataclass(frozen=True, slots=True)
class Coaching:
    """A lesson's advice. It stands until the next."""

    message: str
    move: Move | None  # the move that it asks for, if any


@dataclass(frozen=True, slots=True)
class Decided:
    """A game has its result, which is final. The audit is still to come."""

    outcome: Outcome
    score: tuple[int, ...]
    match_over: bool


@dataclass(frozen=True, slots=True)
class Over:
    """A game has been audited, or the wait for that has ended. After the last, send `Rematch` or `Quit`."""

    outcome: Outcome
    score: tuple[int, ...]
    match_over: bool
    fair: bool | None  # None if a seed has not come, and in a lesson
    script: Script | None  # with every card, once the game has passed its audit
    can_rematch: bool  # whenever everybody is linked


@dataclass(frozen=True, slots=True)
class Cheated:
    """A seat broke the protocol, and the record proves it. `Over` follows."""

    violation: Violation
    findings: Findings | None = None  # of the audit, if that is what found it


@dataclass(frozen=True, slots=True)
class RematchOffered:
    """Another player has asked for a rematch."""

    seat: int


@dataclass(frozen=True, slots=True)
class Departed:
    """This seat has withdrawn, and the host has its seed. The others play on, and nothing is left to do here."""


@dataclass(frozen=True, slots=True)
class Awaited:
    """Play has waited a moment for this seat's program, to shuffle or to open a card. None once it goes on."""

    seat: int | None


@dataclass(frozen=True, slots=True)
class StandIns:
    """The seats for which the computer is playing, until their people ask for them back."""

    seats: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class CompanionState:
    number: int  # from 1, and 0 for the owner where several people share the screen
    name: str  # empty until a phone has given one
    is_phone: bool
    links: tuple[str, ...] = field(default=(), repr=False)  # one key at each address, until it has been used
    is_connected: bool = True
    has_stand_in: bool = False


@dataclass(frozen=True, slots=True)
class Companions:
    """Those whose seats this program runs beside its owner's. Only the people at its own screen are told."""

    people: tuple[CompanionState, ...]
    unreached_port: int | None = None  # a link has been shown for a while, and no browser has got through


@dataclass(frozen=True, slots=True)
class InFront:
    """Several people share the screen. This says whether it is now this seat's."""

    is_in_front: bool
    is_owner: bool


@dataclass(frozen=True, slots=True)
class Covered:
    """At a shared screen. Until the next `Turn`, this seat's views have no hand."""

    awaited: int | None = None  # the seat whose person is to give `TakeOver`


Event = (
    ByCode
    | Awaited
    | StandIns
    | Companions
    | InFront
    | Covered
    | Listening
    | LinkChanged
    | Lobby
    | JoinRequests
    | Watching
    | Departed
    | Seated
    | Started
    | Shuffling
    | Changed
    | Turn
    | Refused
    | Chat
    | Notice
    | Coaching
    | Decided
    | Over
    | Cheated
    | RematchOffered
)


@dataclass(frozen=True, slots=True)
class Undo:
    pass


@dataclass(frozen=True, slots=True)
class Decision:
    """The answer to the `Turn` at this position. One that comes after the log has moved on is dropped."""

    position: Position
    choice: Move | Undo


@dataclass(frozen=True, slots=True)
class Resign:
    """Give up the match, or withdraw from it if two more teams are in. Allowed at any time; it answers a `Turn` too."""


@dataclass(frozen=True, slots=True)
class SendChat:
    text: str


@dataclass(frozen=True, slots=True)
class Rematch:
    pass


@dataclass(frozen=True, slots=True)
class Quit:
    """Leave. An unfinished match is kept for `resume`, unless it is closed `for_good`, which the others are told."""

    for_good: bool = False
    had_to: bool = False  # the program cannot go on, and the player has not chosen this


@dataclass(frozen=True, slots=True)
class SwapSeats:
    """Either may be empty."""

    first: int
    second: int


@dataclass(frozen=True, slots=True)
class SeatComputer:
    seat: int
    level: str


@dataclass(frozen=True, slots=True)
class TurnAway:
    """Empty a seat, a computer's too. A person's key then stays out of this table, unless the host lets it in."""

    seat: int


@dataclass(frozen=True, slots=True)
class Hold:
    """Keep a full table from starting, so as to arrange it; or let it start."""

    held: bool


@dataclass(frozen=True, slots=True)
class AnswerRequest:
    number: int
    let_in: bool


@dataclass(frozen=True, slots=True)
class SeatCompanion:
    seat: int | None  # or else the first that is free
    companion: Companion
    name: str  # empty if a phone is to give it


@dataclass(frozen=True, slots=True)
class AddPhone:
    """In any lobby. Only a host can choose the seat."""

    seat: int | None = None


@dataclass(frozen=True, slots=True)
class NewLink:
    """For a companion's phone. The old one is cut off."""

    number: int


@dataclass(frozen=True, slots=True)
class StandIn:
    """Let the computer play, or take the seat back: this seat, or that of the companion with this number."""

    on: bool
    number: int | None = None


@dataclass(frozen=True, slots=True)
class TakeOver:
    """Whoever is awaited at a shared screen has it to themselves."""


Arrangement = SwapSeats | SeatComputer | TurnAway | Hold  # the host's, in the lobby. One that does not fit is dropped.
Command = (
    Decision
    | Resign
    | SendChat
    | Rematch
    | Quit
    | Arrangement
    | AnswerRequest
    | (SeatCompanion | AddPhone | NewLink | StandIn | TakeOver)
)


class Player(Protocol):
    def tell(self, event: Event) -> None:
        """Take note of an event, without waiting for anything."""

    async def command(self) -> Command:
        """Wait for the player's next command. One task calls this in a loop, from the first moment to the last."""


# Gives a companion's player and name, for as long as the seat is run. It waits until a phone has given a name.
CompanionSeats = Callable[[Companion, str], AbstractAsyncContextManager[tuple[Player, str]]]
