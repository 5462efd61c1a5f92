"""A new table, while its seats fill and its host arranges them."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import count
from weakref import WeakKeyDictionary

from p2pspite.game.rules import Rules
from p2pspite.net.link import Link
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.header import HOST
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import LobbyMessage, LobbySeat, Refusal
from p2pspite.protocol.rule_pairs import encode_rules
from p2pspite.store.seed_file import Endpoint

from ..player import Arrangement, Hold, Lobby, Player, SeatComputer, SwapSeats, TurnAway
from .guest import lobby_of
from .host import Arrival, HostSeating

Summon = Callable[[str, str], Awaitable[Arrival]]  # a computer, by its level and its name


class OpenLobby(HostSeating):
    wanted = True

    def __init__(
        self, runtime: Runtime, player: Player, name: str, rules: Rules, endpoint: Endpoint, summon: Summon
    ) -> None:
        super().__init__(runtime, name, rules, endpoint)
        self._player, self._summon, self._announced = player, summon, endpoint.discovery
        self.turned_away: set[PublicKey] = set()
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
        return {seat: guest.link for seat, guest in self._guests.items() if not guest.link.local}

    def message(self, seat: int | None) -> LobbyMessage:
        guests = map(self._guests.get, self._rules.seats.others(HOST))
        host = LobbySeat(self.runtime.identity.key, self._name, False)
        seats = (host, *(LobbySeat(guest.key, guest.name, guest.link.local) if guest else None for guest in guests))
        return LobbyMessage(self._id, encode_rules(self._rules), seats, seat, not self.wanted, self._endpoint.watchers)

    async def arrive(self, arrival: Arrival) -> bool:
        if self.fixed or not self.free or arrival.link.has_ended:
            return False
        self._guests[self.free[0]] = arrival
        return True

    async def arrange(self, command: Arrangement) -> None:
        guests, seats = self._guests, self._rules.seats.others(HOST)
        match command:
            case SwapSeats(first, second) if first in seats and second in seats:
                swapped = {first: second, second: first}
                self._guests = {swapped.get(seat, seat): guest for seat, guest in guests.items()}
            case SeatComputer(seat, level) if seat in self.free:
                guests[seat] = await self._summon(level, self._computer_name(level))
            case TurnAway(seat) if seat in guests:
                self.turned_away.add(guests[seat].key)
                link = guests.pop(seat).link
                link.send(Refusal("sent-away"))
                link.close()
            case Hold(held) if held == self.wanted:
                self.wanted = not held
            case _:
                return
        self._call_off()

    async def advance(self) -> None:
        if self._endpoint.kind == "host":
            self._note_reach(any(guest.remote for guest in self._guests.values()))
            if (lobby := replace(lobby_of(self.message(None)), seat=HOST)) != self._shown:
                self._shown = lobby
                self._player.tell(lobby)
        for seat, guest in self._guests.items():
            if not guest.link.local and (message := self.message(seat)) != self._sent.get(guest.link):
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
