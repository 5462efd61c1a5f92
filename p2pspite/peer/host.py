"""The host's side of getting links: seating newcomers, letting only the seated back in, and admitting watchers."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import trio

from p2pspite.deck.shuffle_proof import warm_up
from p2pspite.game.rules import Rules
from p2pspite.net import handshake, sockets, tls
from p2pspite.net.addresses import is_loopback
from p2pspite.net.errors import OtherVersion, WrongPassword
from p2pspite.net.link import Link
from p2pspite.net.password import PasswordGate
from p2pspite.net.pending import Caller, PendingConnections
from p2pspite.protocol.errors import LinkError
from p2pspite.protocol.header import HOST
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Admitted, Claim, Refusal
from p2pspite.store.identity import identity_path
from p2pspite.store.matches import is_abandoned
from p2pspite.store.seed_file import Endpoint

from .computer import Computers
from .gallery import Gallery
from .inviting import Inviting
from .machine import Machine
from .notices import AtAnotherMatch, Notice, SmallStock, TurnedAway, WatchersNeedPassword
from .player import SeatComputer
from .seating.host import Arrival
from .seating.lobby import OpenLobby
from .session import Job, Session

_MOST_NOTICES = 5

Stay = Callable[[], Awaitable[None]]  # runs an admitted caller's link to its end


@dataclass(frozen=True, slots=True)
class OpenTable:
    name: str
    rules: Rules
    password: str | None = field(default=None, repr=False)
    computers: Sequence[str] = ()  # their levels; they take the last seats
    watchers: bool = False


async def open_lobby(session: Session, machine: Machine, table: OpenTable, endpoint: Endpoint, by: Computers) -> None:
    session.lobby = lobby = OpenLobby(machine, session.player, table.name, table.rules, endpoint, by.summon)
    warm_up(len(table.rules.deck))
    if table.rules.stock_may_run_out:
        session.player.tell(SmallStock(table.rules))
    for seat, level in enumerate(table.computers, table.rules.players - len(table.computers)):
        await lobby.arrange(SeatComputer(seat, level))


class Host:
    def __init__(
        self, session: Session, machine: Machine, endpoint: Endpoint, table: OpenTable, pace: float = 0
    ) -> None:
        """If the session has its match already, the `table` only gives the watchers' password."""
        self._session, self._machine, self._endpoint, self._table = session, machine, endpoint, table
        self._context = tls.host_context(identity_path(machine.folder))
        self._gate = PasswordGate(table.password) if table.password else None
        self._pending = PendingConnections()
        self._computers, self._gallery = Computers(session, machine, pace), Gallery(session)
        self._noticed: set[Notice] = set()

    async def run(self, *companions: Job) -> None:
        """Listen, and play until the player quits."""
        listeners = await sockets.listen(self._endpoint.address, self._endpoint.port)
        try:
            self._endpoint = replace(self._endpoint, port=sockets.port_of(listeners))
            inviting = Inviting(self._session, self._endpoint, self._table.name, self._table.rules, self._notice)
            inviting.invite()
            await self.play(partial(sockets.serve, listeners, self.answer), inviting.run, *companions)
        finally:
            for listener in listeners:
                listener.socket.close()

    async def play(self, *companions: Job) -> None:
        """Some companion has to hand `answer` its callers."""
        session, endpoint = self._session, self._endpoint
        if session.signer:
            await self._computers.resume(session.signer)
        else:
            await open_lobby(session, self._machine, self._table, endpoint, self._computers)
        if endpoint.watchers and endpoint.locked and not self._gate:
            session.player.tell(WatchersNeedPassword())
        await session.run(self._computers.run, self._gallery.run, *companions, last_words=self._gallery.close)

    async def answer(self, stream: trio.abc.Stream, address: str) -> None:
        """Deal with one connection, whoever it is from, to its end."""
        try:
            stay = None
            with self._pending.waiting(address) as caller, suppress(LinkError):
                stay = await self._admit(stream, caller)
            if stay:
                await stay()
        finally:
            await trio.aclose_forcefully(stream)

    async def _admit(self, stream: trio.abc.Stream, caller: Caller) -> Stay | None:
        try:
            opening = await tls.greet_guest(stream, self._machine.random(32))
            caller.stage += 1
            tunnel = await tls.as_host(stream, self._context, self._machine.identity.key, opening)
            key, claim = await handshake.identify(tunnel)
            caller.stage += 1
            if claim.role == "watcher":
                outcome = await self._admit_watcher(tunnel, key, claim, caller)
            elif claim.match_id and claim.role == "player":
                outcome = await self._readmit(tunnel, key, claim)
            else:
                outcome = await self._seat(tunnel, key, claim, caller)
        except (OtherVersion, WrongPassword) as error:
            versions = (error.theirs, error.ours) if isinstance(error, OtherVersion) else None
            self._notice(TurnedAway(caller.address, versions))
            raise
        await tunnel.channel.send(outcome if isinstance(outcome, Refusal) else Admitted())
        return None if isinstance(outcome, Refusal) else outcome

    async def _readmit(self, tunnel: tls.Tunnel, key: PublicKey, claim: Claim) -> Stay | Refusal:
        session = self._session
        if await session.ask(partial(session.expects, key, claim)):
            return partial(session.take_back, key, claim, Link(tunnel.channel))
        if await self._machine.blocking(is_abandoned, self._machine.folder, claim.match_id or b"", [HOST]):
            return Refusal("closed")
        if table := session.table:
            header = table.signer.header
            for seat in [seat for seat in table.missing if header.players[seat].key == key][:1]:
                self._notice(AtAnotherMatch(seat, header.match_id))
        return Refusal("unknown")

    async def _seat(self, tunnel: tls.Tunnel, key: PublicKey, claim: Claim, caller: Caller) -> Stay | Refusal:
        lobby, remote = self._session.lobby, not is_loopback(caller.address)
        if not (isinstance(lobby, OpenLobby) and lobby.free):
            return Refusal("full")
        if refusal := await self._test_password(tunnel, key, claim, caller):
            return refusal
        if claim.role == "visitor":
            return partial(_show, tunnel, lobby)
        return partial(self._stay_in_lobby, lobby, Arrival(Link(tunnel.channel), key, claim.name, remote, claim.pledge))

    async def _stay_in_lobby(self, lobby: OpenLobby, arrival: Arrival) -> None:
        if not await self._session.ask(partial(lobby.arrive, arrival)):  # another was quicker
            arrival.link.send(Refusal("full"))
            arrival.link.close()
        await self._session.carry(None, arrival.link, arrival.name)

    async def _admit_watcher(self, tunnel: tls.Tunnel, key: PublicKey, claim: Claim, caller: Caller) -> Stay | Refusal:
        if not self._endpoint.watchers:
            return Refusal("no-watchers")
        if self._endpoint.locked and not self._gate:
            return Refusal("no-password")
        if refusal := await self._test_password(tunnel, key, claim, caller):
            return refusal
        if self._gallery.is_full:
            return Refusal("many-watchers")
        return partial(self._gallery.serve, Link(tunnel.channel), claim.name)

    async def _test_password(self, tunnel: tls.Tunnel, key: PublicKey, claim: Claim, caller: Caller) -> Refusal | None:
        if claim.has_password != (self._gate is not None):
            return Refusal("locked" if self._gate else "not-locked")
        if self._gate:
            await self._gate.test(tunnel, key, caller.address)
            caller.stage += 1
        return None

    def _notice(self, message: Notice) -> None:
        if message not in self._noticed and len(self._noticed) < _MOST_NOTICES:  # strangers must not fill the screen
            self._noticed.add(message)
            self._session.player.tell(message)


async def _show(tunnel: tls.Tunnel, lobby: OpenLobby) -> None:
    with suppress(LinkError), trio.move_on_after(handshake.HANDSHAKE_SECONDS):
        await tunnel.channel.send(lobby.message(None))
