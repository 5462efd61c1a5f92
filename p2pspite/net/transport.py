"""The ways for bytes to get from one seat to another: TCP, or a pipe within this process."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Literal

import trio

from . import discovery, tcp
from .addresses import Address, OwnAddress, is_loopback, is_nearby
from .channel import Channel
from .discovery import Announcement, FoundTable
from .link import Link

Reach = Literal["this-machine", "nearby", "far"]


@dataclass(frozen=True, slots=True)
class Listener:
    port: int
    serve: Callable[[tcp.Handler], Awaitable[None]]


class Transport:
    """It has to dial and listen. The rest is for one whose tables can be found, and whose addresses can change.

    Each stream comes with an *origin*. The limits on callers go by that, and only the transport knows what it means.
    """

    async def dial(self, address: Address) -> tuple[trio.abc.Stream, str]:
        raise NotImplementedError

    def listen(self, bind: str, port: int) -> AbstractAsyncContextManager[Listener]:
        raise NotImplementedError

    def reach(self, origin: str) -> Reach:
        return "this-machine"

    async def browse(self) -> list[FoundTable]:
        return []

    async def announce(self, announcement: Announcement, bind: str, port: int, complain: Callable[[], None]) -> None:
        pass

    async def addresses_changed(self, bind: str, since: list[OwnAddress]) -> list[OwnAddress]:
        await trio.sleep_forever()


class Tcp(Transport):
    """An origin is an IP address, and tables are found on the LAN."""

    async def dial(self, address: Address) -> tuple[trio.abc.Stream, str]:
        return await tcp.dial(address)

    @asynccontextmanager
    async def listen(self, bind: str, port: int) -> AsyncIterator[Listener]:
        listeners = await tcp.listen(bind, port)
        try:
            yield Listener(tcp.port_of(listeners), partial(tcp.serve, listeners))
        finally:
            for listener in listeners:
                listener.socket.close()

    def reach(self, origin: str) -> Reach:
        return "this-machine" if is_loopback(origin) else "nearby" if is_nearby(origin) else "far"

    async def browse(self) -> list[FoundTable]:
        return await discovery.browse()

    async def announce(self, announcement: Announcement, bind: str, port: int, complain: Callable[[], None]) -> None:
        await discovery.announce(announcement, bind, port, complain)

    async def addresses_changed(self, bind: str, since: list[OwnAddress]) -> list[OwnAddress]:
        return await discovery.addresses_changed(bind, since)


def pipe() -> tuple[Link, Link]:
    """For a seat that the host's process runs. It needs no handshake."""
    there, back = _Pipe(), _Pipe()
    near, far = trio.StapledStream(there, back), trio.StapledStream(back, there)
    return Link(Channel(near), local=True), Link(Channel(far), local=True)


class _Pipe(trio.abc.SendStream, trio.abc.ReceiveStream):
    """One direction. `trio.testing` has one too, but is meant for tests alone."""

    def __init__(self) -> None:
        self._send, self._receive = trio.open_memory_channel[bytes](math.inf)
        self._unread = b""

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        await self._send.send(bytes(data))

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.checkpoint()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        self._unread = self._unread or await anext(self._receive, b"")
        size = max_bytes or len(self._unread)
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    async def aclose(self) -> None:
        await self._send.aclose()
