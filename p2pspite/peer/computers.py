"""Computer seats. Each is a guest in the host's process, with its own seed and record, at the end of a pipe."""

import math
from collections.abc import Callable
from functools import partial
from itertools import count

import trio

from p2pspite.net.errors import SentAway
from p2pspite.net.link import Link
from p2pspite.net.pipe import pipe
from p2pspite.protocol.errors import Failure
from p2pspite.protocol.header import HOST
from p2pspite.store.seat_files import seed_path
from p2pspite.store.seed_file import Endpoint

from .autopilot import autopilot
from .dialling import Credentials
from .runtime import Runtime
from .seating.guest import GuestSeating
from .seating.host import Arrival
from .session import Job, Session
from .signer import Signer


class Computers:
    def __init__(self, host: Session, runtime: Runtime, pace: float) -> None:
        self._host, self._host_runtime, self._runtime, self._pace = host, runtime, runtime.for_computers(), pace
        self._start, self._waiting = trio.open_memory_channel[Job](math.inf)

    async def summon(self, level: str, name: str) -> Arrival:
        runtime, (near, far) = self._runtime, pipe()
        key = await runtime.blocking(lambda: runtime.identity.key)  # on a first run it has to be made
        host_key, endpoint = self._host_runtime.identity.key, Endpoint("computer", level=level)

        def enter(session: Session) -> None:
            session.lobby = GuestSeating(runtime, session.player, far, host_key, Credentials(name), endpoint, count())

        self._start.send_nowait(partial(self._host.carry, None, near))
        self._start.send_nowait(partial(self._play, level, enter, far))
        return Arrival(near, key, name)

    async def resume(self, ours: Signer) -> None:
        """A computer keeps no finished record, so once our log is complete it may have put the match away."""
        header, folder = ours.header, self._runtime.folder
        for seat in header.rules.seats.others(HOST):
            record = folder.record(header.match_id, seat)
            has_seed = seed_path(record).exists()
            if not (header.players[seat].computer or ours.endpoint.kind == "computer" or has_seed):
                continue
            if has_seed or ours.log.due:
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


async def _raise(error: Exception) -> None:
    raise error


def _sit(signer: Signer, session: Session) -> None:
    session.sit(signer)
