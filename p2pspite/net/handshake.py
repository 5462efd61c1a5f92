"""Inside TLS: the caller proves its key, and says who it is. There is room for only so many to do so at once."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import trio

from p2pspite.protocol import codec
from p2pspite.protocol.errors import Garbled, LinkError
from p2pspite.protocol.identity import Identity, PublicKey, has_signed, is_sound
from p2pspite.protocol.messages import Claim, Hello, Message, Refusal

from .channel import Channel, M, expect
from .errors import (
    CodeNeeded,
    MatchClosed,
    PasswordNeeded,
    SentAway,
    TableFull,
    TableNotLocked,
    TooFar,
    UnknownMatch,
    WatcherRefused,
    WrongPassword,
)
from .tls import Tunnel

HANDSHAKE_SECONDS = 10

_REFUSALS: dict[str, type[LinkError]] = {
    "far": TooFar,
    "locked": PasswordNeeded,
    "code": CodeNeeded,
    "not-locked": TableNotLocked,
    "password": WrongPassword,
    "unknown": UnknownMatch,
    "closed": MatchClosed,
    "sent-away": SentAway,
}


def error_of(refusal: Refusal) -> LinkError:
    match refusal.reason:
        case "no-watchers" | "many-watchers" | "no-password" as why:
            return WatcherRefused(why)
    return _REFUSALS.get(refusal.reason, TableFull)()


async def hear_host(channel: Channel, kind: type[M]) -> M:
    """The host's next message, or its refusal as an error."""
    return from_host(await channel.receive(), kind)


def from_host(message: Message | None, kind: type[M]) -> M:
    if isinstance(message, Refusal):
        raise error_of(message)
    return expect(message, kind)


async def introduce(tunnel: Tunnel, identity: Identity, claim: Claim) -> None:
    await tunnel.channel.send(Hello(identity.key, identity.sign("handshake", _statement(tunnel, claim)), claim))


async def identify(tunnel: Tunnel) -> tuple[PublicKey, Claim]:
    hello = expect(await tunnel.channel.receive(), Hello)
    statement = _statement(tunnel, hello.claim)
    if not (is_sound(hello.key) and has_signed(hello.key, "handshake", statement, hello.signature)):
        raise Garbled("hello")
    return hello.key, hello.claim


def _statement(tunnel: Tunnel, claim: Claim) -> bytes:
    """It holds the key that TLS showed the guest, so a relay cannot pass the signature on to another host."""
    return tunnel.opening + tunnel.host_key + codec.encode(claim)


MOST_PENDING = 64


@dataclass(eq=False, slots=True)
class Caller:
    address: str
    scope: trio.CancelScope
    stage: int = 0  # how far it has come through the handshake


class PendingConnections:
    """Turning newcomers away when full would let idle connections keep the real guest out. So one is dropped instead:
    from the address that has the most, the one that has come least far, and of those the oldest."""

    def __init__(self) -> None:
        self._callers: list[Caller] = []

    @contextmanager
    def waiting(self, address: str) -> Iterator[Caller]:
        if len(self._callers) >= MOST_PENDING:
            crowd = Counter(caller.address for caller in self._callers)
            dropped = min(self._callers, key=lambda caller: (-crowd[caller.address], caller.stage))
            self._callers.remove(dropped)
            dropped.scope.cancel()
        with trio.move_on_after(HANDSHAKE_SECONDS) as scope:
            caller = Caller(address, scope)
            self._callers.append(caller)
            try:
                yield caller
            finally:
                if caller in self._callers:
                    self._callers.remove(caller)
