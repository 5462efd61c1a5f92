"""Calling a host, for a guest and a watcher alike."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace

import trio

from p2pspite.game.rules import Rules
from p2pspite.net import RELAYED, discovery, handshake, relay, tls
from p2pspite.net.addresses import Address
from p2pspite.net.errors import (
    Closed,
    HostLacksPassword,
    LinkDown,
    NoAnswer,
    NobodyThere,
    OtherHost,
    OtherProgram,
    RelayFailed,
    RulesChanged,
    TableClosed,
    WrongCode,
    WrongPassword,
    WrongTable,
)
from p2pspite.net.handshake import HANDSHAKE_SECONDS, hear_host
from p2pspite.net.password import give_password
from p2pspite.protocol.errors import LinkError
from p2pspite.protocol.header import Hash
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Admitted, Claim
from p2pspite.store.seed_file import Companion
from p2pspite.tasks import R

from .notices import RelayTrouble
from .player import LinkChanged, Player
from .runtime import Runtime

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 3.0  # seconds between redials
LOBBY_SECONDS = 60  # of redialling a table at which nothing is saved yet
_NEWCOMER_SECONDS = 14  # until somebody who has typed a code is in, or is told why not


@dataclass(frozen=True, slots=True)
class Credentials:
    name: str
    password: str | None = field(default=None, repr=False)
    rules: Rules | None = None  # those that the guest has been shown, and will sit down to
    computer: bool = False
    companion: Companion | None = None
    # The host's key, once it is known. Copies share it, so whoever poses as the host gets one guess at most.
    pinned: list[PublicKey] = field(default_factory=list, compare=False)
    given_code: set[PublicKey] = field(default_factory=set, compare=False)  # that host remembers it

    def require(self, rules: Rules) -> None:
        if self.rules not in (None, rules):
            raise RulesChanged


class Patience:
    """What a caller that keeps dialling has learnt of the relay. Its player is told each new trouble once."""

    def __init__(self, player: Player) -> None:
        self._player, self._waits = player, 0
        self.trouble: LinkError | None = None

    @property
    def trusts_relay(self) -> bool:
        return self._waits % (relay.RENEWALS_ON_TRUST + 1) > 0

    def note(self, error: LinkError | None) -> None:
        self._waits = (self._waits + 1) * isinstance(error, NobodyThere)
        trouble = None if isinstance(error, NobodyThere) else error
        if trouble and repr(trouble) != repr(self.trouble):
            self._player.tell(RelayTrouble(trouble))
        self.trouble = trouble


@asynccontextmanager
async def calling(
    runtime: Runtime, address: Address, patience: Patience | None = None
) -> AsyncIterator[tuple[tls.Tunnel, str]]:
    """A tunnel for the length of a handshake, and its origin. It stays open if that succeeds."""
    if not address.place:
        stream, origin = await runtime.transport.dial(address)
        async with _handshake(stream, address, math.inf) as tunnel:
            yield tunnel, origin
        return
    deadline = math.inf if patience else trio.current_time() + _NEWCOMER_SECONDS
    try:
        try:
            stream = await relay.call(runtime.transport, address, bool(patience and patience.trusts_relay))
            async with _handshake(stream, address, deadline) as tunnel:
                yield tunnel, RELAYED
        except (NoAnswer, Closed, OtherProgram) as error:
            raise RelayFailed(address, "mispaired" if isinstance(error, OtherProgram) else "silent") from None
    except WrongPassword as error:
        raise WrongCode(isinstance(error, HostLacksPassword)) from None
    except LinkDown as error:
        if patience:
            patience.note(error)
        raise
    if patience:
        patience.note(None)


@asynccontextmanager
async def _handshake(stream: trio.abc.Stream, address: Address, deadline: float) -> AsyncIterator[tls.Tunnel]:
    try:
        with trio.move_on_at(min(deadline, trio.current_time() + HANDSHAKE_SECONDS)):
            yield await tls.as_guest(stream)
            return
        raise NoAnswer(address)
    except BaseException:
        await trio.aclose_forcefully(stream)
        raise


async def redial(
    attempt: Callable[[], Awaitable[R | None]], address: Address, seconds: float, at_once: bool = False
) -> R | None:
    """Try, with growing pauses, until the attempt gives something or the time is up. `LinkDown` is another try."""
    until, pause = trio.current_time() + seconds, 0 if at_once else FIRST_PAUSE
    while trio.current_time() < until:
        await trio.sleep(pause)
        began = trio.current_time()
        with suppress(LinkDown):
            if found := await attempt():
                return found
        pause *= trio.current_time() < began + relay.RENEW_SECONDS  # a wait at a relay is pause enough
        pause = min(2 * pause, relay.LONGEST_PAUSE if address.place else LONGEST_PAUSE) or FIRST_PAUSE
    return None


async def knock(tunnel: tls.Tunnel, runtime: Runtime, claim: Claim, password: str | None = None) -> bool:
    """Say who we are, and return once we are admitted: True if by a code. A password has to be the host's too."""
    await handshake.introduce(tunnel, runtime.identity, replace(claim, has_password=bool(password)))
    is_coded = await give_password(tunnel, runtime.identity.key, password) if password else False
    await hear_host(tunnel.channel, Admitted)
    return is_coded


async def come_in(
    runtime: Runtime, address: Address, claim: Claim, credentials: Credentials, patience: Patience | None = None
) -> tuple[tls.Tunnel, str]:
    """As a newcomer. A code is given only once, since it may change meanwhile."""
    pinned, given = credentials.pinned, credentials.given_code
    async with calling(runtime, address, patience) as (tunnel, origin):
        if pinned and tunnel.host_key not in pinned:
            raise OtherHost if address.place else TableClosed
        if await knock(tunnel, runtime, claim, None if tunnel.host_key in given else credentials.password):
            given.add(tunnel.host_key)
    pinned[:] = [tunnel.host_key]
    return tunnel, origin


async def first_to_answer(
    addresses: Sequence[Address], enter: Callable[[Address], Awaitable[R]], player: Player | None = None
) -> R:
    for tries_left, address in zip(reversed(range(len(addresses))), addresses, strict=True):
        if player:
            player.tell(LinkChanged("connecting", "dialling", address=str(address)))
        with suppress(LinkDown, WrongTable) if tries_left else nullcontext():
            return await enter(address)
    raise ValueError("no address")


async def announced_at(runtime: Runtime, match_id: Hash) -> list[Address]:
    """Where on the LAN a host says that it has this match."""
    tag = discovery.tag_of(match_id)
    with suppress(LinkDown):
        return [
            address
            for table in await runtime.transport.browse()
            if table.announcement.tag == tag
            for address in table.addresses
        ]
    return []
