"""Getting to a match, at a new table or after the last, over links that are there already.

Here are what the session asks of any seating, from its one task, and the guest's side. `host_seating` has the host's.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from p2pspite.net.handshake import error_of
from p2pspite.net.link import Link
from p2pspite.protocol.errors import Damage, Garbled
from p2pspite.protocol.header import HOST, Header, Participant, seats_sharing
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import (
    Afresh,
    Again,
    Claim,
    First,
    LobbyMessage,
    Message,
    Refusal,
    Roster,
    Waiting,
    name_of,
)
from p2pspite.protocol.printable import printable
from p2pspite.protocol.roster import MOST_REVEALS, GuestRoster, LineUp, OtherSeating, TooManyRosters, read_rules
from p2pspite.store.seed_file import Endpoint

from .dialling import Credentials
from .notices import NotLetInYet
from .player import Lobby, Occupant, Player, RematchOffered
from .runtime import Runtime
from .signer import Signer


@dataclass(frozen=True, slots=True)
class Fixed:
    """A match to play, and the links that it takes over, by the seat at the other end."""

    signer: Signer
    links: dict[int, Link]


class Seating:
    runtime: Runtime
    fixed: Fixed | None = None
    saved: Signer | None = None  # a match that is on this side's disk, and may yet come to nothing
    wanted = False  # by this side's player
    deadline = math.inf  # the end of a pause, when the session clears it and calls `advance`

    @property
    def lobby(self) -> LobbyMessage | None:
        """As this side sees it, at a new table."""
        return None

    @property
    def listeners(self) -> dict[int, Link]:
        """Where a line of chat would go now, by the seat at the other end."""
        return {}

    async def advance(self) -> None:
        """Do all that can be done without hearing from anybody."""

    async def receive(self, link: Link, message: Message) -> None:
        raise NotImplementedError

    async def lost(self, link: Link) -> None:
        """A link has ended, or another has taken its place."""

    async def disown(self, key: PublicKey, claim: Claim) -> None:
        """A returning guest is about to be told `unknown`, and will throw its copy of that match away."""


class GuestSeating(Seating):
    """It has a match only once the host's first entry has come."""

    wanted = True

    def __init__(
        self,
        runtime: Runtime,
        player: Player,
        link: Link,
        host_key: PublicKey,
        credentials: Credentials,
        endpoint: Endpoint,
        reveals: Iterator[int],
        pledged: Participant | None = None,
    ) -> None:
        """`reveals` counts over all of a guest's connections. One that has `pledged` did so in the handshake."""
        self.runtime, self._player, self._link, self._host_key = runtime, player, link, host_key
        self._credentials, self._endpoint, self._reveals = credentials, endpoint, reveals
        self._last: Signer | None = None
        self._roster = GuestRoster(host_key, pledged, None) if pledged else None
        self._lobby: LobbyMessage | None = None
        self._askers: set[int] = set()

    @classmethod
    def after(cls, last: Signer, player: Player, link: Link, reveals: Iterator[int]) -> "GuestSeating":
        host, guest = last.header.players[HOST], last.header.players[last.seat]
        credentials = Credentials(guest.name, computer=is_computer(last.header, last.seat, link))
        seating = cls(last.runtime, player, link, host.key, credentials, last.endpoint, reveals)
        seating._last, seating.wanted = last, False
        return seating

    @property
    def lobby(self) -> LobbyMessage | None:
        return self._lobby

    @property
    def listeners(self) -> dict[int, Link]:
        """After a roster a line waits for the match, so that it cannot cross the host's first entry."""
        return {HOST: self._link} if self._lobby and not (self._roster and self._roster.has_revealed) else {}

    async def advance(self) -> None:
        last = self._last
        if self.wanted and not self._roster and (not last or last.settled):
            line_up = LineUp.after(last.header, last.log.still_in) if last else None
            guest = self.runtime.participant(self._credentials.name, self._credentials.computer)
            self._roster = GuestRoster(self._host_key, guest, line_up)
            self._link.send(self._roster.pledge)

    async def receive(self, link: Link, message: Message) -> None:
        try:
            await self._receive(message)
        except (Garbled, OtherSeating):
            await self.discard()
            raise

    async def lost(self, link: Link) -> None:
        """Only a redial can tell if the host has saved the match, unless it left by choice and without saying so."""
        self._lobby = None
        if link.parting not in (None, "stopped"):
            await self.discard()
        elif link.parting or not self._last:  # otherwise the last match is kept, to go back to
            await self.keep_saved()

    async def keep_saved(self) -> None:
        if self.saved:
            self.fixed, self.saved = Fixed(self.saved, {}), None

    async def _receive(self, message: Message) -> None:
        match message:
            case LobbyMessage() if not self._last:
                self._player.tell(lobby_of(message))
                self._lobby = message
            case Waiting() if not (self._last or self._lobby):
                self._player.tell(NotLetInYet())
            case Again(seat) if self._last and seat in (HOST, *self._last.log.still_in) and seat != self._last.seat:
                if seat not in self._askers:
                    self._askers.add(seat)
                    self._player.tell(RematchOffered(seat))
            case Afresh() if self._roster and self._roster.has_revealed:
                await self.discard()
                self._roster = None
            case Refusal():
                await self.discard()
                raise error_of(message)
            case First(entry) if self.saved:
                await self._take_later_first(self.saved, entry)
            case _ if self._roster:
                # A seat in the host's process compares no check code, and its stopping would end the host.
                if isinstance(message, Roster) and not self._link.local and next(self._reveals) >= MOST_REVEALS:
                    raise TooManyRosters
                if isinstance(message, Roster):
                    self._credentials.require(read_rules(message.rules, len(message.places)))
                for answer in self._roster.receive(message):
                    self._link.send(answer)
                if self._roster.ready:
                    self._link.send(First(await self.runtime.blocking(self._commit, self._roster)))
            case _:
                raise Garbled("untimely", name_of(message))

    async def discard(self) -> None:
        if saved := self.saved:
            self.saved = None
            await self.runtime.blocking(saved.discard)
            saved.close()

    def _commit(self, roster: GuestRoster) -> bytes:
        assert roster.ready
        self.saved = Signer.create(self.runtime, *roster.ready, self._endpoint, roster.firsts)
        return self.saved.sign(None)[0]

    async def _take_later_first(self, signer: Signer, entry: bytes) -> None:
        try:
            await self.runtime.blocking(signer.receive, entry)
        except Damage:
            raise OtherSeating from None
        if signer.has_begun or signer.log.violation:
            self.fixed, self.saved = Fixed(signer, {HOST: self._link}), None


def is_computer(header: Header, seat: int, link: Link) -> bool:
    """Format 1 does not say, and there a seat in the host's process could be nothing else."""
    return header.players[seat].computer or (header.format == 1 and link.local)


def lobby_of(message: LobbyMessage) -> Lobby:
    rules = read_rules(message.rules, len(message.seats))
    if message.seat is not None and not (HOST < message.seat < rules.players and message.seats[message.seat]):
        raise Garbled("untimely", "lobby")
    seats = tuple(Occupant(printable(seat.name), seat.computer) if seat else None for seat in message.seats)
    shared = seats_sharing([seat.key if seat and not seat.computer else None for seat in message.seats])
    return Lobby(rules, seats, message.seat, message.held, message.watchers, shared)
