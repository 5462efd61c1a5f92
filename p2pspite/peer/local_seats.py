"""The seats that a host's process runs beside its own: the computers', and its companions'.

Each is a guest at the end of a pipe, with its own seed and record. A computer has a key of its own, and a companion has
the host's, which is how everybody knows whose machine holds that hand.
"""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from itertools import count

import trio

from p2pspite.net.errors import SentAway
from p2pspite.net.link import Link
from p2pspite.net.transport import pipe
from p2pspite.protocol.errors import Failure
from p2pspite.protocol.header import HOST
from p2pspite.store import seed_file
from p2pspite.store.folder import seed_path
from p2pspite.store.seed_file import Companion, Endpoint
from p2pspite.tasks import Job

from .autopilot import autopilot
from .dialling import Credentials
from .host_seating import Arrival
from .notices import CheckingRecords
from .player import CompanionSeats, Player
from .runtime import Runtime
from .seating import GuestSeating
from .session import Session
from .signer import Signer

SLOW_ENTRIES = 1500  # which take about a second to go through
UNNAMED = "..."  # in the lobby, until a phone has given a name. It is never signed.


class LocalSeats:
    def __init__(self, host: Session, runtime: Runtime, pace: float, companions: CompanionSeats | None) -> None:
        self._host, self._runtime, self._pace, self._companions = host, runtime, pace, companions
        self._folder = runtime.folder.computer
        self._start, self._waiting = trio.open_memory_channel[Job](math.inf)

    async def summon(self, name: str, endpoint: Endpoint) -> Arrival:
        runtime, (near, far) = self._runtime_for(endpoint.companion), pipe()
        key = await runtime.blocking(lambda: runtime.identity.key)  # on a first run it has to be made
        arrival = Arrival(near, key, name or UNNAMED, computer=not endpoint.companion)

        def enter(session: Session, given: str) -> None:
            arrival.name, credentials = given, Credentials(given, computer=arrival.computer)
            host_key = self._runtime.identity.key
            session.lobby = GuestSeating(runtime, session.player, far, host_key, credentials, endpoint, count())

        self._start.send_nowait(partial(self._run_seat, None, (near, far), name, endpoint, enter))
        return arrival

    async def resume(self, ours: Signer) -> None:
        """They keep no finished record, so one that has withdrawn or has the whole log may have put the match away."""
        header = ours.header
        seats = [seat for seat in header.rules.seats.others(HOST) if is_run_here(ours, seat)]
        if ours.frames * len(seats) > SLOW_ENTRIES:
            self._host.player.tell(CheckingRecords())
        for seat in seats:
            record = self._folder.record(header.match_id, seat)
            if seed_path(record).exists() or (ours.log.due and seat not in ours.log.gone):
                runtime = self._runtime_for(seed_file.load(seed_path(record)).endpoint.companion)
                theirs = await runtime.blocking(Signer.resume, runtime, record, header, seat)
                self._start.send_nowait(
                    partial(self._run_seat, seat, pipe(), header.names[seat], theirs.endpoint, partial(_sit, theirs))
                )
            elif seat not in ours.delivered:
                ours.note_delivered(seat, lasting=False)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            async for task in self._waiting:
                nursery.start_soon(task)

    def _runtime_for(self, companion: Companion | None) -> Runtime:
        return self._runtime.at(self._folder, same_key=companion is not None)

    @asynccontextmanager
    async def _player(self, name: str, endpoint: Endpoint) -> AsyncIterator[tuple[Player, str]]:
        if endpoint.companion and self._companions:
            async with self._companions(endpoint.companion, name) as seated:
                yield seated
        else:
            async with autopilot(endpoint.level, self._pace) as bot:
                yield bot, name

    async def _run_seat(
        self,
        seat: int | None,
        ends: tuple[Link, Link],
        name: str,
        endpoint: Endpoint,
        enter: Callable[[Session, str], None],
    ) -> None:
        (near, far), nameless = ends, trio.CancelScope()
        sessions = list[Session]()

        async def carry() -> None:
            await self._host.carry(seat, near)
            if not sessions:  # it has been turned away, with nobody at the far end to hear that
                nameless.cancel()

        self._start.send_nowait(carry)
        with nameless:
            async with self._player(name, endpoint) as (player, name):
                sessions.append(session := Session(player))
                enter(session, name)
                await self._play(session, far)

    async def _play(self, session: Session, link: Link) -> None:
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


def _sit(signer: Signer, session: Session, _name: str) -> None:
    session.sit(signer)
