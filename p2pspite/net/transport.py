"""What any way between two seats has to offer, and the pipe that joins two within this process."""

import math
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Literal

import trio

from .addresses import Address, OwnAddress
from .channel import Channel
from .discovery import Announcement, FoundTable
from .link import Link

Handler = Callable[[trio.abc.Stream, str], Awaitable[None]]

Reach = Literal["this-machine", "nearby", "far"]


@dataclass(frozen=True, slots=True)
class Listener:
    port: int
    serve: Callable[[Handler], Awaitable[None]]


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
