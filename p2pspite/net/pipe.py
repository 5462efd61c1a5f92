"""A link with both ends in this process, for a computer's seat."""

import math

import trio

from .channel import Channel
from .link import Link


def pipe() -> tuple[Link, Link]:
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
