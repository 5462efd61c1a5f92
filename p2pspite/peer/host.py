"""The host's side of getting links: being found, seating newcomers, letting the seated back in, and watchers."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import trio

from p2pspite.deck.shuffle_proof import warm_up
from p2pspite.game.rules import Rules
from p2pspite.net import RELAYED, discovery, handshake, tls
from p2pspite.net.addresses import Address, own_addresses
from p2pspite.net.discovery import Announcement
from p2pspite.net.errors import OtherVersion, WrongPassword
from p2pspite.net.handshake import Caller, PendingConnections
from p2pspite.net.link import Link
from p2pspite.net.password import PasswordGate
from p2pspite.net.transport import Transport
from p2pspite.protocol.errors import LinkError
from p2pspite.protocol.header import HOST, announced_rules
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Admitted, Claim, LobbySeat, Refusal
from p2pspite.store.identity import identity_path
from p2pspite.store.matches import is_abandoned
from p2pspite.store.seed_file import Endpoint
from p2pspite.tasks import Job, beside

from .admission import Ask
from .by_code import CodeDoor
from .host_seating import Arrival, OpenLobby
from .local_seats import LocalSeats, is_run_here
from .notices import (
    AtAnotherMatch,
    FarCaller,
    NotAnnounced,
    NotBegun,
    Notice,
    SmallStock,
    TurnedAway,
    WatchersNeedPassword,
)
from .player import CompanionSeats, Invitation, LinkChanged, Listening, SeatComputer
from .runtime import Runtime
from .session import Session
from .watching import WatcherFeeds

_MOST_NOTICES = 5

Stay = Callable[[], Awaitable[None]]  # runs an admitted caller's link to its end


@dataclass(frozen=True, slots=True)
class OpenTable:
    name: str
    rules: Rules
    password: str | None = field(default=None, repr=False)
    computers: Sequence[str] = ()  # their levels, for the last seats; "" leaves one free
    watchers: bool = False
    can_ask: bool = False  # a person hosts, and says whether a stranger may come in. A script is never asked.
    companions: CompanionSeats | None = None
    relay: Address | None = None  # with its meeting place. Such a table is locked by its code, and has no password.


async def open_lobby(session: Session, runtime: Runtime, table: OpenTable, endpoint: Endpoint, by: LocalSeats) -> None:
    session.lobby = lobby = OpenLobby(runtime, session.player, table.name, table.rules, endpoint, by.summon)
    lobby.turn_away = session.admission.turn_away
    warm_up(len(table.rules.deck))
    if table.rules.stock_may_run_out:
        session.player.tell(SmallStock(table.rules))
    for seat, level in enumerate(table.computers, table.rules.players - len(table.computers)):
        if level:
            await lobby.arrange(SeatComputer(seat, level))


class Host:
    def __init__(
        self, session: Session, runtime: Runtime, endpoint: Endpoint, table: OpenTable, pace: float = 0
    ) -> None:
        """If the session has its match already, the `table` only says how watchers get in."""
        self._session, self._runtime, self._endpoint, self._table = session, runtime, endpoint, table
        self._transport = runtime.transport
        self._context = tls.host_context(identity_path(runtime.folder))
        door = partial(CodeDoor, session.player, runtime, endpoint, lambda: session.signer is not None)
        self._door = door() if endpoint.relay else None
        self._gate = self._door.gate if self._door else PasswordGate(table.password) if table.password else None
        self._pending = PendingConnections()
        self._local, self._watchers = LocalSeats(session, runtime, pace, table.companions), WatcherFeeds(session)
        self._noticed: set[Notice] = set()

    async def run(self, *companions: Job) -> None:
        """Listen, and play until the player quits."""
        async with self._transport.listen(self._endpoint.address, self._endpoint.port) as listener:
            self._endpoint = replace(self._endpoint, port=listener.port)
            announcer = Announcer(self._session, self._transport, self._endpoint, self._table, self._notice)
            announcer.invite()
            by_code = [partial(self._door.run, self.answer)] if self._door else []
            await self.play(partial(listener.serve, self.answer), announcer.run, *by_code, *companions)

    async def play(self, *companions: Job) -> None:
        """Some companion has to hand `answer` its callers."""
        session, endpoint = self._session, self._endpoint
        if session.signer:
            await self._local.resume(session.signer)
        else:
            await open_lobby(session, self._runtime, self._table, endpoint, self._local)
        if endpoint.watchers and endpoint.locked and not self._gate:
            session.player.tell(WatchersNeedPassword())
        await session.run(self._local.run, self._watchers.run, *companions, last_words=self._watchers.close)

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
            opening = await tls.greet_guest(stream, self._runtime.random(32))
            caller.stage += 1
            tunnel = await tls.as_host(stream, self._context, self._runtime.identity.key, opening)
            key, claim = await handshake.identify(tunnel)
            caller.stage += 1
            if claim.match_id and claim.role == "player":
                outcome = await self._readmit(tunnel, key, claim)
            else:
                outcome = await self._admit_newcomer(tunnel, key, claim, caller)
        except (OtherVersion, WrongPassword) as error:
            versions = (error.theirs, error.ours) if isinstance(error, OtherVersion) else None
            self._notice(TurnedAway(caller.address, versions))
            raise
        await tunnel.channel.send(outcome if isinstance(outcome, Refusal) else Admitted())
        return None if isinstance(outcome, Refusal) else outcome

    async def _readmit(self, tunnel: tls.Tunnel, key: PublicKey, claim: Claim) -> Stay | Refusal:
        session = self._session
        if await session.ask(partial(session.expects, key, claim)):
            return partial(session.readmit, key, claim, Link(tunnel.channel))
        if await self._runtime.blocking(is_abandoned, self._runtime.folder, claim.match_id or b"", [HOST]):
            return Refusal("closed")
        if table := session.table:
            header = table.signer.header
            for seat in [seat for seat in table.missing if header.players[seat].key == key][:1]:
                self._notice(AtAnotherMatch(seat, header.match_id))
        return Refusal("unknown")

    async def _admit_newcomer(self, tunnel: tls.Tunnel, key: PublicKey, claim: Claim, caller: Caller) -> Stay | Refusal:
        admission, lobby = self._session.admission, self._session.lobby
        if reason := self._reason_against(claim, caller.address):
            return Refusal(reason)
        if self._gate and claim.has_password:
            await self._gate.test(tunnel, key, caller.address)
            caller.stage += 1
        standing = await admission.standing(self._runtime, key, claim, self._table.can_ask, by_code=bool(self._door))
        if standing in ("sent-away", "code"):
            return Refusal(standing)
        link = Link(tunnel.channel)
        ask = partial(admission.ask, link, key, claim, caller.address) if standing == "ask" else None
        if claim.role == "watcher":
            return partial(self._watchers.serve, link, claim.name, ask)
        assert isinstance(lobby, OpenLobby)
        if claim.role == "visitor":
            return partial(_show, tunnel, lobby, is_stranger=ask is not None)
        is_remote = caller.address != RELAYED and self._transport.reach(caller.address) != "this-machine"
        arrival = Arrival(link, key, claim.name, is_remote, claim.pledge)
        return partial(self._stay_in_lobby, lobby, arrival, ask)

    def _reason_against(self, claim: Claim, address: str) -> str | None:
        """Why a newcomer is refused, whoever it is."""
        lobby = self._session.lobby
        if not (self._gate or self._endpoint.locked) and self._transport.reach(address) == "far":
            self._notice(FarCaller(address))
            return "far"
        if claim.role != "watcher":
            if not (isinstance(lobby, OpenLobby) and lobby.free):
                return "full"
        elif not self._endpoint.watchers:
            return "no-watchers"
        elif self._endpoint.locked and not self._gate:
            return "no-password"
        if claim.has_password != (self._gate is not None) and not self._door:
            return "locked" if self._gate else "not-locked"
        return None

    async def _stay_in_lobby(self, lobby: OpenLobby, arrival: Arrival, ask: Ask | None) -> None:
        async def sit() -> None:
            if ask and not (lobby.fixed or await ask()):
                return
            if not await self._session.ask(partial(lobby.arrive, arrival)):  # another was quicker
                arrival.link.send(Refusal("full"))
                arrival.link.close()

        if not ask:
            await sit()
        async with beside(*[sit] * bool(ask)):  # and meanwhile the link is kept alive
            await self._session.carry(None, arrival.link, arrival.name)

    def _notice(self, message: Notice) -> None:
        if message not in self._noticed and len(self._noticed) < _MOST_NOTICES:  # strangers must not fill the screen
            self._noticed.add(message)
            self._session.player.tell(message)


async def _show(tunnel: tls.Tunnel, lobby: OpenLobby, is_stranger: bool) -> None:
    """Whoever would have to be let in sees the rules and the host, as the announcement has them, but no guest."""
    host, *guests = (message := lobby.message(None)).seats
    if is_stranger:
        guests = [one and LobbySeat(bytes([seat]) * 32, "?", one.computer) for seat, one in enumerate(guests)]
    with suppress(LinkError), trio.move_on_after(handshake.HANDSHAKE_SECONDS):
        await tunnel.channel.send(replace(message, seats=(host, *guests)))


class Announcer:
    """How a host is found: the commands on its screen, and its announcement on the LAN. Both follow its addresses."""

    def __init__(
        self,
        session: Session,
        transport: Transport,
        endpoint: Endpoint,
        table: OpenTable,
        notice: Callable[[Notice], None],
    ) -> None:
        self._session, self._transport, self._endpoint, self._notice = session, transport, endpoint, notice
        self._name, self._rules = table.name, table.rules
        self._addresses = own_addresses(endpoint.address)

    def invite(self) -> None:
        table, port, tell = self._session.table, self._endpoint.port, self._session.player.tell
        invitations = []
        for own in self._addresses:
            argument = Address(own.ip, port).quoted
            command = f"p2pspite resume --address {argument}" if table else f"p2pspite join {argument}"
            invitations.append(Invitation(own.ip, command, own.kind))
        tell(Listening(port, tuple(invitations), self._endpoint.locked and not self._endpoint.relay))
        if table:
            header = table.signer.header
            for seat in table.missing:
                if not is_run_here(table.signer, seat):
                    command = "p2pspite resume" if self._endpoint.relay else invitations[0].command
                    tell(LinkChanged("connecting", "awaiting", header.names[seat], command, seat))
            if not table.signer.has_begun and table.missing:
                self._notice(NotBegun(is_host=True, match_id=header.match_id))

    async def run(self) -> None:
        async with beside(self._announce):
            while True:
                self._addresses = await self._transport.addresses_changed(self._endpoint.address, self._addresses)
                if not self._session.table or self._session.table.missing:
                    self.invite()

    async def _announce(self) -> None:
        where = self._endpoint.address, self._endpoint.port
        while True:
            async with beside() as nursery:
                if said := self._announcement():
                    nursery.start_soon(self._transport.announce, said, *where, lambda: self._notice(NotAnnounced()))
                await self._session.changed.until(lambda: self._announcement() != said)

    def _announcement(self) -> Announcement | None:
        """An open table, until it fills. After that a match's tag, while a guest is away or if it can be watched."""
        table, lobby, endpoint = self._session.table, self._session.lobby, self._endpoint
        rules = table.signer.header.rules if table else self._rules
        tag = discovery.tag_of(table.signer.header.match_id) if table else ""
        free = len(lobby.free) if isinstance(lobby, OpenLobby) else 0
        if not (table.signer.endpoint if table else endpoint).discovery or (table and table.signer.settled):
            return None
        if free or (table and endpoint.watchers):
            title = announced_rules(rules)
            return Announcement(self._name, title, endpoint.locked, tag, rules.players, free, endpoint.watchers)
        return Announcement(tag=tag) if table and table.missing else None
