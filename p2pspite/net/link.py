"""A connection after its handshake: one task reads, one writes, and silence means that it is dead."""

import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from p2pspite.protocol.messages import Bye, Message, Parting, Ping
from p2pspite.tasks import Wakeup, beside

from .channel import LONGEST_MESSAGE, Channel
from .errors import LinkDown

PING_SECONDS = 2
SILENCE_SECONDS = 8
_PARTING_SECONDS = 2


class Link:
    def __init__(self, channel: Channel, heartbeats: bool = True, local: bool = False) -> None:
        """A `local` one is within this process. It cannot fall silent, though a laptop that slept would think so."""
        channel.limit = LONGEST_MESSAGE
        self.local = local
        self._channel = channel
        self._ping = PING_SECONDS if heartbeats and not local else math.inf
        self._silence = SILENCE_SECONDS if heartbeats and not local else math.inf
        self._unsent = 0
        self._emptied = Wakeup()
        # Unbounded, since what is sent is paced by the rules and by a person's typing, and never by the other side.
        self._outbox, self._queued = trio.open_memory_channel[Message](math.inf)
        self._scope = trio.CancelScope()
        self._ended = trio.Event()
        self.parting: Parting | None = None  # the reason in the other side's `bye`

    @property
    def has_ended(self) -> bool:
        return self._ended.is_set()

    def send(self, message: Message) -> None:
        self._unsent += 1
        self._outbox.send_nowait(message)

    async def flush(self) -> None:
        """Wait until the other side has taken all that was sent."""
        await self._emptied.until(lambda: not self._unsent)

    def close(self, reason: Parting = "quit") -> None:
        """Say goodbye without waiting. The link ends when the other side closes it, or soon after."""
        self.send(Bye(reason))
        self._scope.deadline = min(self._scope.deadline, trio.current_time() + _PARTING_SECONDS)

    def drop(self) -> None:
        self._scope.cancel()

    async def part(self, reason: Parting) -> None:
        """Say goodbye, and let the other side close first: closing with its pings unread could reset our last words."""
        self.close(reason)
        with trio.move_on_after(_PARTING_SECONDS):
            await self._ended.wait()

    async def run(self, deliver: Callable[[Message], Awaitable[None]]) -> None:
        """Carry messages until the link ends. Raises Garbled if that is why."""
        try:
            with self._scope:
                async with beside(self._write):
                    with suppress(LinkDown, trio.TooSlowError):
                        await self._read(deliver)
        except BaseExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            self._ended.set()
            await trio.aclose_forcefully(self._channel.stream)

    async def _read(self, deliver: Callable[[Message], Awaitable[None]]) -> None:
        while not self.parting:
            with trio.fail_after(self._silence):
                message = await self._channel.receive()
            if isinstance(message, Bye):
                self.parting = message.reason
            elif message and not isinstance(message, Ping):
                await deliver(message)

    async def _write(self) -> None:
        with suppress(LinkDown):  # the reader will find out too, once it has read what did arrive
            while True:
                message = None
                with trio.move_on_after(self._ping):
                    message = await self._queued.receive()
                await self._channel.send(message or Ping())
                self._unsent -= message is not None
                self._emptied.give()
