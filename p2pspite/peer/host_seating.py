"""The host's side of the seating: a new table's lobby, or a rematch. Nothing is written until every guest commits."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from weakref import WeakKeyDictionary

import trio

from p2pspite.game.rules import Rules
from p2pspite.net.link import Link
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import HOST, Hash, Header
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import (
    Afresh,
    Again,
    Claim,
    First,
    LobbyMessage,
    LobbySeat,
    Message,
    Pledge,
    Refusal,
    Reveal,
    RosterPlace,
    name_of,
)
from p2pspite.protocol.roster import HostRoster, LineUp
from p2pspite.protocol.rule_pairs import encode_rules
from p2pspite.store.seed_file import Endpoint

from .player import Arrangement, Hold, Lobby, Player, RematchOffered, SeatCompanion, SeatComputer, SwapSeats, TurnAway
from .runtime import Runtime
from .seating import Fixed, Seating, is_computer, lobby_of
from .signer import Signer

# Each roster is a try at the check code for a guest who then drops, and uses up one of every other guest's.
_FREE_TRIES, _PAUSE_SECONDS = 5, 3


@dataclass(eq=False, slots=True)
class Arrival:
    link: Link
    key: PublicKey
    name: str
    remote: bool = False  # on another machine
    pledge: Hash | None = None
    computer: bool = False


class HostSeating(Seating):
    """From the moment that every seat has pledged. Who sits where is for a subclass to say."""

    def __init__(self, runtime: Runtime, name: str, rules: Rules, endpoint: Endpoint) -> None:
        self.runtime, self._name, self._rules, self._endpoint = runtime, name, rules, endpoint
        self._guests: dict[int, Arrival] = {}  # by seat
        self._roster: HostRoster | None = None
        self._given_up = 0  # rosters

    async def advance(self) -> None:
        guests = [guest for _, guest in sorted(self._guests.items())]
        places = [RosterPlace(one.key, one.name, one.computer, one.pledge) for one in guests if one.pledge]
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
            computer = is_computer(self._last.header, old_seat, link)
            self._guests[self._seats.index(old_seat)] = Arrival(link, player.key, player.name, computer=computer)
            if not (computer or old_seat in self._askers):
                self._askers.add(old_seat)
                self._player.tell(RematchOffered(old_seat))
        await super().receive(link, message)


Summon = Callable[[str, Endpoint], Awaitable[Arrival]]  # a computer or a companion, by its name


class OpenLobby(HostSeating):
    """A new table, while its seats fill and its host arranges them."""

    wanted = True

    def __init__(
        self, runtime: Runtime, player: Player, name: str, rules: Rules, endpoint: Endpoint, summon: Summon
    ) -> None:
        super().__init__(runtime, name, rules, endpoint)
        self._player, self._summon, self._announced = player, summon, endpoint.discovery
        self.turn_away: Callable[[PublicKey], None] = lambda _: None
        self._id = runtime.random(32)
        self._shown: Lobby | None = None
        self._sent = WeakKeyDictionary[Link, LobbyMessage]()

    @property
    def free(self) -> list[int]:
        return [seat for seat in self._rules.seats.others(HOST) if seat not in self._guests]

    @property
    def lobby(self) -> LobbyMessage:
        return self.message(HOST)

    @property
    def listeners(self) -> dict[int, Link]:
        return {seat: guest.link for seat, guest in self._guests.items() if not guest.computer}

    def message(self, seat: int | None) -> LobbyMessage:
        guests = map(self._guests.get, self._rules.seats.others(HOST))
        host = LobbySeat(self.runtime.identity.key, self._name, False)
        seats = (host, *(LobbySeat(guest.key, guest.name, guest.computer) if guest else None for guest in guests))
        return LobbyMessage(self._id, encode_rules(self._rules), seats, seat, not self.wanted, self._endpoint.watchers)

    async def arrive(self, arrival: Arrival) -> bool:
        if self.fixed or not self.free or arrival.link.has_ended:
            return False
        self._guests[self.free[0]] = arrival
        return True

    async def arrange(self, command: Arrangement | SeatCompanion) -> None:
        guests, seats = self._guests, self._rules.seats.others(HOST)
        match command:
            case SwapSeats(first, second) if first in seats and second in seats:
                swapped = {first: second, second: first}
                self._guests = {swapped.get(seat, seat): guest for seat, guest in guests.items()}
            case SeatComputer(seat, level) if seat in self.free:
                guests[seat] = await self._summon(self._computer_name(level), Endpoint("computer", level=level))
            case SeatCompanion(wanted, companion, name) if free := self.free:
                endpoint = Endpoint("guest" if self._endpoint.kind == "host" else "computer", companion=companion)
                guests[wanted if wanted and wanted in free else free[0]] = await self._summon(name, endpoint)
            case TurnAway(seat) if seat in guests:
                if not (link := guests[seat].link).local:
                    self.turn_away(guests[seat].key)
                del guests[seat]
                link.send(Refusal("sent-away"))
                link.close()
            case Hold(held) if held == self.wanted:
                self.wanted = not held
            case _:
                return
        self._call_off()

    async def advance(self) -> None:
        if self._endpoint.kind == "host" or self.listeners or self._shown:  # among computers alone, nobody waits
            self._note_reach(any(guest.remote for guest in self._guests.values()))
            if (lobby := replace(lobby_of(self.message(None)), seat=HOST)) != self._shown:
                self._shown = lobby
                self._player.tell(lobby)
        for seat, guest in self._guests.items():
            if not guest.computer and (message := self.message(seat)) != self._sent.get(guest.link):
                self._sent[guest.link] = message
                guest.link.send(message)
        await super().advance()

    def _note_reach(self, remote: bool) -> None:
        """A match that is played on one machine is never announced, unless for watchers."""
        self._endpoint = replace(self._endpoint, discovery=self._announced and (remote or self._endpoint.watchers))

    def _computer_name(self, level: str) -> str:
        """It is signed, so it is the same in every language."""
        if self._rules.players == 2:
            return f"Computer ({level})"
        taken = {guest.name.split(" (")[0] for guest in self._guests.values()}
        return next(f"Computer {number} ({level})" for number in count(1) if f"Computer {number}" not in taken)
