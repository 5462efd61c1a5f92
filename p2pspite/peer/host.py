"""The host's side of getting links: seating newcomers, letting only the seated back in, and admitting watchers."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import trio

from p2pspite.deck.shuffle_proof import warm_up
from p2pspite.game.rules import Rules
from p2pspite.net import handshake, tcp, tls
from p2pspite.net.addresses import is_loopback, is_nearby
from p2pspite.net.errors import OtherVersion, WrongPassword
from p2pspite.net.link import Link
from p2pspite.net.password import PasswordGate
from p2pspite.net.pending import Caller, PendingConnections
from p2pspite.protocol.errors import LinkError
from p2pspite.protocol.header import HOST
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Admitted, Claim, LobbySeat, Refusal
from p2pspite.store.identity import identity_path
from p2pspite.store.matches import is_abandoned
from p2pspite.store.seed_file import Endpoint

from .admission import Ask
from .computers import Computers
from .gallery import WatcherFeeds
from .inviting import Announcer
from .notices import AtAnotherMatch, FarCaller, Notice, SmallStock, TurnedAway, WatchersNeedPassword
from .player import SeatComputer
from .runtime import Runtime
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
    can_ask: bool = False  # a person hosts, and says whether a stranger may come in. A script is never asked.


async def open_lobby(session: Session, runtime: Runtime, table: OpenTable, endpoint: Endpoint, by: Computers) -> None:
    session.lobby = lobby = OpenLobby(runtime, session.player, table.name, table.rules, endpoint, by.summon)
    lobby.turned_away = session.admission.turned_away
    warm_up(len(table.rules.deck))
    if table.rules.stock_may_run_out:
        session.player.tell(SmallStock(table.rules))
    for seat, level in enumerate(table.computers, table.rules.players - len(table.computers)):
        await lobby.arrange(SeatComputer(seat, level))


class Host:
    def __init__(
        self, session: Session, runtime: Runtime, endpoint: Endpoint, table: OpenTable, pace: float = 0
    ) -> None:
        """If the session has its match already, the `table` only says how watchers get in."""
        self._session, self._runtime, self._endpoint, self._table = session, runtime, endpoint, table
        self._context = tls.host_context(identity_path(runtime.folder))
        self._gate = PasswordGate(table.password) if table.password else None
        self._pending = PendingConnections()
        self._computers, self._watchers = Computers(session, runtime, pace), WatcherFeeds(session)
        self._noticed: set[Notice] = set()

    async def run(self, *companions: Job) -> None:
        """Listen, and play until the player quits."""
        listeners = await tcp.listen(self._endpoint.address, self._endpoint.port)
        try:
            self._endpoint = replace(self._endpoint, port=tcp.port_of(listeners))
            announcer = Announcer(self._session, self._endpoint, self._table.name, self._table.rules, self._notice)
            announcer.invite()
            await self.play(partial(tcp.serve, listeners, self.answer), announcer.run, *companions)
        finally:
            for listener in listeners:
                listener.socket.close()

    async def play(self, *companions: Job) -> None:
        """Some companion has to hand `answer` its callers."""
        session, endpoint = self._session, self._endpoint
        if session.signer:
            await self._computers.resume(session.signer)
        else:
            await open_lobby(session, self._runtime, self._table, endpoint, self._computers)
        if endpoint.watchers and endpoint.locked and not self._gate:
            session.player.tell(WatchersNeedPassword())
        await session.run(self._computers.run, self._watchers.run, *companions, last_words=self._watchers.close)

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
        if self._gate:
            await self._gate.test(tunnel, key, caller.address)
            caller.stage += 1
        standing = await admission.standing(self._runtime, key, claim, self._table.can_ask)
        if standing == "refuse":
            return Refusal("sent-away")
        link = Link(tunnel.channel)
        ask = partial(admission.ask, link, key, claim, caller.address) if standing == "ask" else None
        if claim.role == "watcher":
            return partial(self._watchers.serve, link, claim.name, ask)
        assert isinstance(lobby, OpenLobby)
        if claim.role == "visitor":
            return partial(_show, tunnel, lobby, is_stranger=ask is not None)
        arrival = Arrival(link, key, claim.name, not is_loopback(caller.address), claim.pledge)
        return partial(self._stay_in_lobby, lobby, arrival, ask)

    def _reason_against(self, claim: Claim, address: str) -> str | None:
        """Why a newcomer is refused, whoever it is."""
        lobby = self._session.lobby
        if not (self._gate or self._endpoint.locked or is_nearby(address)):
            self._notice(FarCaller(address))
            return "far"
        if claim.role != "watcher":
            if not (isinstance(lobby, OpenLobby) and lobby.free):
                return "full"
        elif not self._endpoint.watchers:
            return "no-watchers"
        elif self._endpoint.locked and not self._gate:
            return "no-password"
        if claim.has_password != (self._gate is not None):
            return "locked" if self._gate else "not-locked"
        return None

    async def _stay_in_lobby(self, lobby: OpenLobby, arrival: Arrival, ask: Ask | None) -> None:
        async def sit() -> None:
            if ask and not (lobby.fixed or await ask()):
                return
            if not await self._session.ask(partial(lobby.arrive, arrival)):  # another was quicker
                arrival.link.send(Refusal("full"))
                arrival.link.close()

        async with trio.open_nursery() as nursery:
            if ask:
                nursery.start_soon(sit)  # and meanwhile the link is kept alive
            else:
                await sit()
            await self._session.carry(None, arrival.link, arrival.name)
            nursery.cancel_scope.cancel()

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
