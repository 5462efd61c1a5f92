"""At a locked table, guest and host show each other that they know the password, with SPAKE2."""

import hmac
import os
import unicodedata
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Literal

import trio

from p2pspite.protocol.header import Hash
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Coded, Confirm, Refusal, Spake

from .channel import expect
from .codes import BadCode, read_code
from .errors import HostLacksPassword, WrongPassword
from .handshake import from_host, hear_host
from .tls import Tunnel

WRONG_GUESS_SECONDS = 1
GUESSES_AT_ONCE = 4
GUESSES_AT_A_CODE = 10
_PERSIAN_FORMS = {0x064A: 0x06CC, 0x0649: 0x06CC, 0x0643: 0x06A9}  # of the Arabic yeh, dotless yeh and kaf


def folded(password: str) -> str:
    """The same for people who hear it read out, and type it on different keyboards."""
    text = unicodedata.normalize("NFKC", password).translate(_PERSIAN_FORMS).strip(" ")
    return "".join(str(unicodedata.decimal(char, char)) for char in text)


async def give_password(tunnel: Tunnel, guest_key: PublicKey, password: str) -> bool:
    """Whether it was a code's secret."""
    if is_coded := isinstance(first := await tunnel.channel.receive(), Coded):
        with suppress(BadCode):
            password = code.secret if (code := read_code(password)) else password
        first = await tunnel.channel.receive()
    theirs = from_host(first, Spake)
    spake = await trio.to_thread.run_sync(lambda: SpakeSide("guest", password, tunnel.host_key, guest_key))
    guest_tag, host_tag = await trio.to_thread.run_sync(spake.tags, theirs)
    await tunnel.channel.send(spake.message)
    await tunnel.channel.send(Confirm(guest_tag))
    if not hmac.compare_digest((await hear_host(tunnel.channel, Confirm)).tag, host_tag):
        raise HostLacksPassword
    return is_coded


class PasswordGate:
    """A host's password. Each address may guess once a second, and only a few addresses at a time."""

    def __init__(self, password: str, next_secret: Callable[[], str] | None = None) -> None:
        """A code's secret is short, so it is changed for the next after a few wrong guesses."""
        self._password, self._next_secret, self._wrong = password, next_secret, 0
        self._guessers: defaultdict[str, trio.Lock] = defaultdict(trio.Lock)
        self._guesses = trio.CapacityLimiter(GUESSES_AT_ONCE)

    async def test(self, tunnel: Tunnel, guest_key: PublicKey, address: str) -> None:
        channel, password = tunnel.channel, self._password
        if self._next_secret:
            await channel.send(Coded())
        # Anybody can have this message for free, so neither it nor its time may tell anything: see protocol/spake.py.
        spake = await trio.to_thread.run_sync(lambda: SpakeSide("host", password, tunnel.host_key, guest_key))
        await channel.send(spake.message)
        theirs = expect(await channel.receive(), Spake)
        confirm = expect(await channel.receive(), Confirm)
        # The guest confirms first, so it learns nothing until its guess has been counted.
        async with self._turn_of(address):
            guest_tag, host_tag = await trio.to_thread.run_sync(spake.tags, theirs)
            if not (right := hmac.compare_digest(confirm.tag, guest_tag) and password == self._password):
                self._wrong += password == self._password
                if self._next_secret and self._wrong == GUESSES_AT_A_CODE:
                    self._password, self._wrong = self._next_secret(), 0
                with trio.CancelScope(shield=True):  # hanging up must not shorten the wait
                    await trio.sleep(WRONG_GUESS_SECONDS)
        await channel.send(Confirm(host_tag) if right else Refusal("password"))
        if not right:
            raise WrongPassword

    @asynccontextmanager
    async def _turn_of(self, address: str) -> AsyncIterator[None]:
        lock = self._guessers[address]
        try:
            async with lock, self._guesses:
                yield
        finally:
            if not lock.locked():
                self._guessers.pop(address, None)


class SpakeSide:
    def __init__(
        self, side: Literal["guest", "host"], password: str, host_key: PublicKey, guest_key: PublicKey
    ) -> None:
        from p2pspite.protocol.spake import Exchange  # it takes a while to load, and most tables are open

        secret = folded(password).encode(errors="surrogateescape")
        self._exchange = Exchange(side, secret, host_key, guest_key, os.urandom)
        self.message = Spake(self._exchange.message)

    def tags(self, theirs: Spake) -> tuple[Hash, Hash]:
        """The guest's confirmation and the host's."""
        key = self._exchange.key(theirs.data)
        guest, host = (hmac.digest(key, b"p2pspite/1/confirm-" + side, "sha256") for side in (b"guest", b"host"))
        return guest, host
