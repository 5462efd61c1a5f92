"""A bot in a seat, and the computers' seats.

Each of those is a guest in the host's process, with its own seed and record, at the end of a pipe.
"""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from itertools import count

import trio

from p2pspite import bots
from p2pspite.net.errors import SentAway
from p2pspite.net.link import Link
from p2pspite.net.transport import pipe
from p2pspite.protocol.errors import Failure
from p2pspite.protocol.header import HOST
from p2pspite.store.seat_files import seed_path
from p2pspite.store.seed_file import Endpoint
from p2pspite.tasks import Job, beside, in_thread

from .dialling import Credentials
from .host_seating import Arrival
from .player import Command, Event, Player, Quit, Rematch, RematchOffered, Seated, Turn
from .runtime import Runtime
from .seating import GuestSeating
from .session import Session
from .signer import Signer


class Computers:
    def __init__(self, host: Session, runtime: Runtime, pace: float) -> None:
        self._host, self._host_runtime, self._runtime, self._pace = (
            host,
            runtime,
            runtime.at(runtime.folder.computer),
            pace,
        )
        self._start, self._waiting = trio.open_memory_channel[Job](math.inf)

    async def summon(self, level: str, name: str) -> Arrival:
        runtime, (near, far) = self._runtime, pipe()
        key = await runtime.blocking(lambda: runtime.identity.key)  # on a first run it has to be made
        host_key, endpoint = self._host_runtime.identity.key, Endpoint("computer", level=level)

        def enter(session: Session) -> None:
            session.lobby = GuestSeating(
                runtime, session.player, far, host_key, Credentials(name, computer=True), endpoint, count()
            )

        self._start.send_nowait(partial(self._host.carry, None, near))
        self._start.send_nowait(partial(self._play, level, enter, far))
        return Arrival(near, key, name, computer=True)

    async def resume(self, ours: Signer) -> None:
        """A computer keeps no finished record, so once our log is complete it may have put the match away."""
        header, folder = ours.header, self._runtime.folder
        for seat in header.rules.seats.others(HOST):
            record = folder.record(header.match_id, seat)
            if not is_run_here(ours, seat):
                continue
            if seed_path(record).exists() or ours.log.due:
                theirs = await self._runtime.blocking(Signer.resume, self._runtime, record, header, seat)
                near, far = pipe()
                self._start.send_nowait(partial(self._host.carry, seat, near))
                self._start.send_nowait(partial(self._play, theirs.endpoint.level, partial(_sit, theirs), far))
            elif seat not in ours.delivered:
                ours.note_delivered(seat, lasting=False)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            async for task in self._waiting:
                nursery.start_soon(task)

    async def _play(self, level: str, enter: Callable[[Session], None], link: Link) -> None:
        async with autopilot(level, self._pace) as bot:
            enter(session := Session(bot))
            try:
                await session.run(partial(session.carry, HOST, link))
            except* SentAway:
                pass
            except* Failure as failures:  # raised here, it would end the host with no word to its guests
                await self._host.ask(partial(_raise, failures))
            finally:
                ours, theirs = self._host.signer, session.signer
                if ours and ours.settled and theirs and theirs.log.due is None:
                    theirs.discard()  # it may have been stopped before it heard the host's `done`


def is_run_here(host: Signer, seat: int) -> bool:
    """A header of format 1 does not say."""
    has_seed = seed_path(host.runtime.folder.computer.record(host.header.match_id, seat)).exists()
    return host.header.players[seat].computer or host.endpoint.kind == "computer" or has_seed


async def _raise(error: Exception) -> None:
    raise error


def _sit(signer: Signer, session: Session) -> None:
    session.sit(signer)


@asynccontextmanager
async def autopilot(level: str, pace: float, onlooker: Player | None = None) -> AsyncIterator[Player]:
    """An `onlooker` is told all but the turns, and may still chat, resign or quit. Alone, the bot takes any rematch."""
    async with beside() as nursery:
        pilot = _Autopilot(level, pace, onlooker, nursery)
        if onlooker:
            nursery.start_soon(pilot.relay, onlooker)
        yield pilot


class _Autopilot:
    def __init__(self, level: str, pace: float, onlooker: Player | None, nursery: trio.Nursery) -> None:
        self._level, self._pace, self._onlooker, self._nursery = level, pace, onlooker, nursery
        self._give, self._commands = trio.open_memory_channel[Command](math.inf)
        self._computers: tuple[int, ...] = ()

    def tell(self, event: Event) -> None:
        if isinstance(event, Seated):
            self._computers = event.computers
        if isinstance(event, Turn):
            self._nursery.start_soon(self._move, event)
        elif self._onlooker:
            self._onlooker.tell(event)
        elif isinstance(event, RematchOffered):
            self._give.send_nowait(Rematch())

    async def command(self) -> Command:
        return await self._commands.receive()

    async def relay(self, onlooker: Player) -> None:
        while True:
            command = await onlooker.command()
            self._give.send_nowait(command)
            if isinstance(command, Quit):
                return

    async def _move(self, turn: Turn) -> None:
        is_shown = any(seat not in self._computers for seat in turn.view.seats)
        due = trio.current_time() + self._pace * is_shown
        move = await in_thread(bots.choose, self._level, turn.view)
        await trio.sleep_until(due)
        self._give.send_nowait(turn.answer(move))
