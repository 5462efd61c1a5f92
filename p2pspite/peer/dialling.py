"""Calling a host, for a guest and a watcher alike."""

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
from p2pspite.protocol.header import Hash
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Admitted, Claim
from p2pspite.store.seed_file import Companion
from p2pspite.tasks import R

from .player import LinkChanged, Player
from .runtime import Runtime

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 3.0  # seconds between redials
LOBBY_SECONDS = 60  # of redialling a table at which nothing is saved yet


@dataclass(frozen=True, slots=True)
class Credentials:
    name: str
    password: str | None = field(default=None, repr=False)
    rules: Rules | None = None  # those that the guest has been shown, and will sit down to
    computer: bool = False
    companion: Companion | None = None
    # The host's key, once it is known. Copies share it, so whoever poses as the host gets one guess at most.
    pinned: list[PublicKey] = field(default_factory=list, compare=False)

    def require(self, rules: Rules) -> None:
        if self.rules not in (None, rules):
            raise RulesChanged


@asynccontextmanager
async def calling(
    runtime: Runtime, address: Address, is_patient: bool = False
) -> AsyncIterator[tuple[tls.Tunnel, str]]:
    """A tunnel for the length of a handshake, and its origin. It stays open if that succeeds."""
    if address.place:
        stream, origin = await relay.call(runtime.transport, address, is_patient), RELAYED
    else:
        stream, origin = await runtime.transport.dial(address)
    try:
        with trio.move_on_after(HANDSHAKE_SECONDS):
            yield await tls.as_guest(stream), origin
            return
        raise NoAnswer(address)
    except BaseException as error:
        await trio.aclose_forcefully(stream)
        if address.place and isinstance(error, NoAnswer | Closed | OtherProgram):
            raise RelayFailed(address, "mispaired" if isinstance(error, OtherProgram) else "silent") from None
        if address.place and isinstance(error, WrongPassword):
            raise WrongCode(isinstance(error, HostLacksPassword)) from None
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
        has_waited = address.place and trio.current_time() >= began + relay.CALL_SECONDS  # at the relay
        pause = (
            min(2 * pause * (not has_waited), relay.LONGEST_PAUSE if address.place else LONGEST_PAUSE) or FIRST_PAUSE
        )
    return None


async def knock(tunnel: tls.Tunnel, runtime: Runtime, claim: Claim, password: str | None = None) -> None:
    """Say who we are, and return once we are admitted. With a password, that is only by a host that knows it too."""
    await handshake.introduce(tunnel, runtime.identity, replace(claim, has_password=bool(password)))
    if password:
        await give_password(tunnel, runtime.identity.key, password)
    await hear_host(tunnel.channel, Admitted)


async def come_in(runtime: Runtime, address: Address, claim: Claim, credentials: Credentials) -> tuple[tls.Tunnel, str]:
    """As a newcomer. A host that has been given its code once remembers that."""
    pinned = credentials.pinned
    async with calling(runtime, address) as (tunnel, origin):
        if pinned and tunnel.host_key not in pinned:
            raise OtherHost if address.place else TableClosed
        await knock(tunnel, runtime, claim, None if pinned and address.place else credentials.password)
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
