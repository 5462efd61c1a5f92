"""Counting one-way trips between real sessions, with real TLS.

The clock is a mock. Each leg between the host and a guest takes one tick and all else takes none, so the ticks between
two events are the flights in the longest chain that leads from one to the other. TCP's own handshake is left out.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import trio
import trio.testing

from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address
from p2pspite.net.transport import Transport
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.guest import Guest
from p2pspite.peer.host import Host, OpenTable
from p2pspite.peer.player import Command, Event, Shuffling, Turn
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.session import Session
from p2pspite.store.folder import Folder
from p2pspite.store.seed_file import Endpoint
from p2pspite.tasks import Arguments, R

_TICK = 1 / 64  # seconds: exact as a float, and far below every time-out
_PAUSE = 32 * _TICK  # before each guest dials and each move is made, so that nothing is still under way
_LONGEST_RUN = 60  # mock seconds
_HOST = Address("127.0.0.1")


@dataclass(slots=True)
class Trips:
    """A deal, and then once round the table."""

    starter: int = 0
    tied: bool = False
    deal: int = 0  # from the last guest's first byte until the first turn
    changes: dict[int, int] = field(default_factory=dict)  # from a discard until the next turn, by whose turn that is


class _Leg(trio.abc.SendStream, trio.abc.ReceiveStream):
    """One direction of a connection."""

    def __init__(self) -> None:
        self._send, self._receive = trio.open_memory_channel[tuple[float, bytes]](math.inf)
        self._arrival, self._unread = 0.0, b""

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        await self._send.send((trio.current_time() + _TICK, bytes(data)))

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.checkpoint()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if not self._unread:
            self._arrival, self._unread = await self._receive.receive()
        await trio.sleep_until(self._arrival)
        size = max_bytes or len(self._unread)
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    async def aclose(self) -> None:
        await trio.lowlevel.checkpoint()


class _Runtime(Runtime):
    def __init__(self, home: Path, table: "_Table") -> None:
        super().__init__(Folder(home), table)
        self._chance = random.Random(f"{table.seed} {home.name}")

    def random(self, size: int) -> bytes:
        return self._chance.randbytes(size)

    def made_here(self, signed: bytes) -> bool:
        """Checking proofs takes no trip, and would be most of the running time."""
        return True

    async def blocking(self, work: Callable[[*Arguments], R], *arguments: *Arguments) -> R:
        await trio.lowlevel.checkpoint()
        return work(*arguments)


class _Discarder:
    def __init__(self, table: "_Table") -> None:
        self._table = table
        self._give, self._turns = trio.open_memory_channel[Turn](1)

    def tell(self, event: Event) -> None:
        if isinstance(event, Shuffling) and event.number:
            self._table.trips.tied = True  # no stack is ever completed
        elif isinstance(event, Turn):
            self._table.count(event.view.seat)
            self._give.send_nowait(event)

    async def command(self) -> Command:
        turn = await self._turns.receive()
        await trio.sleep(_PAUSE)
        self._table.since = trio.current_time()
        return turn.answer(next(move for move in turn.view.legal_moves() if move.is_discard))


class _Table(Transport):
    def __init__(self, home: Path, rules: Rules, seed: int, nursery: trio.Nursery) -> None:
        self.seed, self.trips, self.since = seed, Trips(), 0.0
        self._home, self._rules, self._nursery = home, rules, nursery
        runtime = _Runtime(home / "0", self)
        assert runtime.identity  # which makes the certificate
        endpoint = Endpoint("host", _HOST.host, _HOST.port)
        self._host = Host(Session(_Discarder(self)), runtime, endpoint, OpenTable("0", rules))

    async def fill(self) -> None:
        self._nursery.start_soon(self._host.play)
        for name in map(str, range(1, self._rules.players)):
            await trio.sleep(_PAUSE)
            session = Session(_Discarder(self))
            guest = Guest(session, _Runtime(self._home / name, self), Credentials(name))
            self._nursery.start_soon(session.run, partial(guest.join, [_HOST]))

    async def dial(self, address: Address) -> tuple[trio.abc.Stream, str]:
        there, back, self.since = _Leg(), _Leg(), trio.current_time()
        self._nursery.start_soon(self._host.answer, trio.StapledStream(back, there), _HOST.host)
        return trio.StapledStream(there, back), address.host

    def count(self, seat: int) -> None:
        """It is this seat's turn."""
        ticks = (trio.current_time() - self.since) / _TICK
        assert ticks.is_integer(), "something has waited for a timer"
        if self.trips.deal:
            self.trips.changes[seat] = int(ticks)
        else:
            self.trips.starter, self.trips.deal = seat, int(ticks)
        if len(self.trips.changes) == self._rules.players:
            self._nursery.cancel_scope.cancel()


def count_trips(home: Path, rules: Rules, seed: int) -> Trips:
    async def play() -> Trips:
        with trio.fail_after(_LONGEST_RUN):
            async with trio.open_nursery() as nursery:
                await (table := _Table(home, rules, seed, nursery)).fill()
        return table.trips

    return trio.run(play, clock=trio.testing.MockClock(autojump_threshold=0))
