"""A table between homes. Both sides dial out to a relay, which joins their two connections and then sees only TLS.

The relay is magic-wormhole's. A caller names a token and a side, and is answered once another side has named that
token. All who were waiting on it besides are dropped then. A relay says nothing to a caller who is alone, so silence
may be its own fault or the host's absence. To tell which, we call it as both sides of a token of our own.
"""

import hashlib
import math
import os
import random
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import trio

from p2pspite.protocol.errors import ungrouped
from p2pspite.tasks import Allowance, Job, beside, unless

from . import DEFAULT_PORT, RELAYED
from .addresses import Address, parse_address
from .channel import as_link_down, receive_exactly
from .codes import read_code
from .errors import Closed, DialFailed, NobodyThere, RelayFailed, UnknownHost
from .transport import Handler, Transport

PUBLIC = Address("transit.magic-wormhole.io", 4001)  # one person's server, so be sparing
CALL_SECONDS = 10
RENEW_SECONDS = 45  # of waiting on one connection; some routers forget an idle one after a minute
RENEWALS_ON_TRUST = 4  # before the relay is tested again
LONGEST_PAUSE = 20
_DOUBT_SECONDS, _PROBE_SECONDS, _HERE_SECONDS, _SPARING_SECONDS = 2, 6, 3, 5
_HOST, _GUEST = "0" * 16, "1" * 16
_NAMED = re.compile(r'--relay[\s=]+"?((?:tcp:)?(?:\[[^]]+\]|[\w.-]*\w)(?::\d+)?)')
_HERE = b"p2pspite here\n"  # the host's first words, since the relay may have paired a guest with a dead connection


def parse_relay(text: str | None) -> Address:
    """With no text, the usual one."""
    text = text or os.environ.get("P2PSPITE_RELAY")
    return parse_address(text.removeprefix("tcp:"), PUBLIC.port) if text else PUBLIC


def destination(text: str, relay: Callable[[], Address], port: int = DEFAULT_PORT) -> tuple[Address, str | None]:
    """Of an address or a code, and with a code the password. An invitation may name its own relay."""
    named = _NAMED.search(text)
    if not (code := read_code(text[: named.start()] if named else text)):
        return parse_address(text, port), None
    return replace(parse_relay(named[1]) if named else relay(), place=code.place), code.secret


async def call(transport: Transport, address: Address, is_patient: bool = False) -> trio.abc.Stream:
    """A stream to the host that waits at the address's place. A patient caller knows that the relay works."""

    async def doubt() -> None:
        await trio.sleep(_DOUBT_SECONDS)
        await _probe(transport, address)

    was_paired = False
    with ungrouped(), trio.move_on_after(RENEW_SECONDS if is_patient else CALL_SECONDS):
        async with beside(*[doubt] * (not is_patient)):
            for tries in range(1, 100):
                with suppress(Closed, trio.TooSlowError):
                    stream, was_paired = await _pair(transport, address, _GUEST), True
                    await _hear(stream, _HERE, RelayFailed(address, "mispaired"), _HERE_SECONDS)
                    return stream
                if tries == 3 and is_patient:
                    await _probe(transport, address)
                await trio.sleep(random.uniform(0, 0.3 * tries))  # or those who were dropped together would be again
    raise RelayFailed(address, "silent") if was_paired else NobodyThere(address)


async def serve(
    transport: Transport, address: Address, answer: Handler, report: Callable[[RelayFailed | None], None], stale: Job
) -> None:
    """Keep one connection waiting. `stale` returns when that may have died unnoticed. None is reported on success."""

    async def take(stream: trio.abc.Stream) -> None:
        with suppress(Closed), as_link_down():
            await stream.send_all(_HERE)
        await answer(stream, RELAYED)

    trusted_until, pause, calls = -math.inf, 0.0, Allowance(burst=30, per_second=1 / _SPARING_SECONDS)
    async with trio.open_nursery() as nursery:
        while True:
            began, pause = trio.current_time(), min(2 * pause or 0.5, LONGEST_PAUSE)
            try:
                with ungrouped(), trio.move_on_after(RENEW_SECONDS):
                    if began > trusted_until:
                        await _probe(transport, address)
                        trusted_until = began + RENEW_SECONDS * RENEWALS_ON_TRUST
                        report(None)
                    if stream := await unless(stale, partial(_pair, transport, address, _HOST)):
                        nursery.start_soon(take, stream)
                pause = 0
            except Closed:  # as a spare, or by a relay that is ending
                trusted_until, pause = -math.inf, pause * (trio.current_time() < began + _SPARING_SECONDS)
            except RelayFailed as error:
                trusted_until = -math.inf
                report(error)
            await unless(stale, partial(trio.sleep, random.uniform(0.7, 1) * pause + 0.02))
            if not calls.spend():
                await trio.sleep(_SPARING_SECONDS)
                calls.spend()


async def _probe(transport: Transport, address: Address) -> None:
    nowhere = replace(address, place=os.urandom(16).hex())

    async def meet(side: str) -> None:
        await trio.aclose_forcefully(await _pair(transport, nowhere, side))

    try:
        with ungrouped(), trio.fail_after(_PROBE_SECONDS):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(meet, _HOST)
                nursery.start_soon(meet, _GUEST)
    except (Closed, trio.TooSlowError) as error:
        raise RelayFailed(address, "no-relay" if isinstance(error, Closed) else "silent") from None


async def _pair(transport: Transport, address: Address, side: str) -> trio.abc.Stream:
    try:
        stream, _ = await transport.dial(replace(address, place=""))
    except UnknownHost:
        raise RelayFailed(address, "unknown") from None
    except DialFailed as error:
        raise RelayFailed(address, "unreachable" if error.errno else "silent", error.errno) from None
    token = hashlib.sha256(f"p2pspite/3/relay{address.place}".encode()).hexdigest()
    await _hear(stream, b"ok\n", RelayFailed(address, "no-relay"), first=f"please relay {token} for side {side}\n")
    return stream


async def _hear(
    stream: trio.abc.Stream, words: bytes, otherwise: RelayFailed, seconds: float = math.inf, first: str = ""
) -> None:
    """The stream is closed unless they come."""
    try:
        with trio.fail_after(seconds), as_link_down():
            await stream.send_all(first.encode())
            for byte in words:
                if await receive_exactly(stream, 1) != bytes([byte]):
                    raise otherwise
    except BaseException:
        await trio.aclose_forcefully(stream)
        raise
