"""The host's side of the seating. It writes nothing until every guest has committed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import trio

from p2pspite.game.rules import Rules
from p2pspite.net.link import Link
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import HOST, Hash, Header
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Afresh, Again, Claim, First, Message, Pledge, Reveal, RosterPlace, name_of
from p2pspite.protocol.roster import HostRoster, LineUp
from p2pspite.store.seed_file import Endpoint

from ..player import Player, RematchOffered
from ..signer import Signer
from .base import Fixed, Seating

# Each roster is a try at the check code for a guest who then drops, and uses up one of every other guest's.
_FREE_TRIES, _PAUSE_SECONDS = 5, 3


@dataclass(eq=False, slots=True)
class Arrival:
    link: Link
    key: PublicKey
    name: str
    remote: bool = False  # on another machine
    pledge: Hash | None = None


class HostSeating(Seating):
    """From the moment that every seat has pledged. Who sits where is for a subclass to say."""

    def __init__(self, runtime: Runtime, name: str, rules: Rules, endpoint: Endpoint) -> None:
        self.runtime, self._name, self._rules, self._endpoint = runtime, name, rules, endpoint
        self._guests: dict[int, Arrival] = {}  # by seat
        self._roster: HostRoster | None = None
        self._given_up = 0  # rosters

    async def advance(self) -> None:
        guests = [guest for _, guest in sorted(self._guests.items())]
        places = [RosterPlace(one.key, one.name, one.link.local, one.pledge) for one in guests if one.pledge]
        if self.wanted and not self._roster and self.deadline == math.inf and len(places) == self._rules.players - 1:
            self._roster = HostRoster(self._rules, self.runtime.participant(self._name), places)
            self._send(self._roster.opening(self.runtime.identity))

    async def receive(self, link: Link, message: Message) -> None:
        if (seat := self._seat_of(link)) is None:
            return
        guest = self._guests[seat]
        if not guest.pledge and isinstance(message, Pledge):
            guest.pledge = message.pledge
        elif not guest.pledge and isinstance(message, Reveal | First):
            pass  # it has crossed our `afresh`
        elif self._roster:
            self._send(self._roster.receive(seat, message))
            if header := self._roster.header:
                await self._fix(header, self._roster.firsts)
        else:
            raise Garbled("untimely", name_of(message))

    async def lost(self, link: Link) -> None:
        if (seat := self._seat_of(link)) is not None:
            del self._guests[seat]
            self._call_off()

    async def disown(self, key: PublicKey, claim: Claim) -> None:
        guest = None if claim.seat is None else self._guests.get(claim.seat)
        if guest and guest.key == key and self._roster and self._roster.match_id == claim.match_id:
            guest.link.drop()
            await self.lost(guest.link)

    async def _fix(self, header: Header, firsts: Sequence[bytes]) -> None:
        self.saved = signer = await self.runtime.blocking(
            Signer.create, self.runtime, header, HOST, self._endpoint, firsts
        )
        ours, _ = await self.runtime.blocking(signer.sign, None)
        self._send([(seat, First(ours)) for seat in self._guests])
        self.fixed, self.saved = Fixed(signer, {seat: guest.link for seat, guest in self._guests.items()}), None

    def _call_off(self) -> None:
        if self._roster:
            self._roster, self._given_up = None, self._given_up + 1
            if self._given_up > _FREE_TRIES:
                self.deadline = trio.current_time() + _PAUSE_SECONDS
            for guest in self._guests.values():
                guest.pledge = None
                guest.link.send(Afresh())

    def _seat_of(self, link: Link) -> int | None:
        return next((seat for seat, guest in self._guests.items() if guest.link is link), None)

    def _send(self, messages: Sequence[tuple[int, Message]]) -> None:
        for seat, message in messages:
            self._guests[seat].link.send(message)


class HostRematch(HostSeating):
    """A guest's pledge is its asking for a rematch."""

    def __init__(self, last: Signer, player: Player, links: Mapping[int, Link]) -> None:
        line_up = LineUp.after(last.header, last.log.still_in)
        self._seats = line_up.seats
        super().__init__(last.runtime, last.header.players[HOST].name, line_up.rules, last.endpoint)
        self._last, self._player, self._links = last, player, links
        self._askers: set[int] = set()  # by their seats in the last match
        self._told = WeakKeyDictionary[Link, set[int]]()

    async def advance(self) -> None:
        """The session calls this only when every link is level, so nobody hears `again` before the log's end."""
        if self.wanted:
            self._askers.add(HOST)
        for seat, link in self._links.items():
            if seat in self._seats:
                for asker in sorted(self._askers - self._told.get(link, {seat})):
                    link.send(Again(asker))
                self._told[link] = self._askers | {seat}
        if self._last.settled:
            await super().advance()

    async def receive(self, link: Link, message: Message) -> None:
        old_seat = next(seat for seat, known in self._links.items() if known is link)
        if isinstance(message, Pledge) and self._seat_of(link) is None:
            player = self._last.header.players[old_seat]
            self._guests[self._seats.index(old_seat)] = Arrival(link, player.key, player.name)
            if not (link.local or old_seat in self._askers):
                self._askers.add(old_seat)
                self._player.tell(RematchOffered(old_seat))
        await super().receive(link, message)
