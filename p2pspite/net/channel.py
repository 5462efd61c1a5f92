"""Messages over any stream, each behind its length."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import trio

from p2pspite.protocol import messages
from p2pspite.protocol.errors import Garbled, Malformed
from p2pspite.protocol.messages import Message

from .errors import Closed

LONGEST_MESSAGE = 65_536
LONGEST_HANDSHAKE_MESSAGE = 2048


class Channel:
    def __init__(self, stream: trio.abc.Stream) -> None:
        self.stream = stream
        self.limit = LONGEST_HANDSHAKE_MESSAGE  # raised once the other side has a seat

    async def send(self, message: Message) -> None:
        data = messages.encode(message)
        with as_link_down():
            await self.stream.send_all(len(data).to_bytes(4) + data)

    async def receive(self) -> Message | None:
        """None for a message of an unknown kind."""
        length = int.from_bytes(await receive_exactly(self.stream, 4))
        if length > self.limit:
            raise Garbled("size", length)
        try:
            return messages.decode(await receive_exactly(self.stream, length))
        except Malformed as error:
            raise Garbled("message", cause=error) from None


M = TypeVar("M", bound=Message)


def expect(message: Message | None, kind: type[M]) -> M:
    if not isinstance(message, kind):
        raise Garbled("untimely", messages.name_of(message) if message else "?")
    return message


async def receive_exactly(stream: trio.abc.Stream, length: int) -> bytes:
    data = bytearray()
    with as_link_down():
        while len(data) < length:
            if not (more := await stream.receive_some(length - len(data))):
                raise trio.BrokenResourceError
            data += more
    return bytes(data)


@contextmanager
def as_link_down() -> Iterator[None]:
    try:
        yield
    except (trio.BrokenResourceError, trio.ClosedResourceError):
        raise Closed from None
