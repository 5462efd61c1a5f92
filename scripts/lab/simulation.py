"""A real host, guests and watchers on memory streams and a mock clock, with faults at their disks and on their wires.

Guests sit in the order of their arrival, so a process's number is not always its seat. The host's is 0, and the
watchers' come last. A person leaves only when the program has told of something that is a reason to, and every program
has to end. So a wait with no way out is seen as a long time in which nothing happens.

Nothing is patched: each one is handed a `Runtime` and a `Disk` of the simulation's. The seed fixes the cards, the
players' choices and the faults. Only the order in which trio runs the tasks of one instant is left to trio.
"""

import errno
import io
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Literal, get_args

import trio
import trio.testing

from p2pspite.game.moves import PAY_OFF
from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address
from p2pspite.net.errors import (
    DialFailed,
    HostOutOfReach,
    LinkDown,
    NeverBegan,
    TableClosed,
    TableFull,
    WithdrawalUnconfirmed,
)
from p2pspite.net.transport import Transport
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.guest import Guest
from p2pspite.peer.host import Host, OpenTable
from p2pspite.peer.notices import NotBegun
from p2pspite.peer.player import Command, Event, LinkChanged, Over, Quit, Rematch, Resign, Seated, Turn, Undo
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.session import Session
from p2pspite.peer.signer import Signer
from p2pspite.peer.watching import Watcher
from p2pspite.protocol.entries import Envelope, MixEntry, envelope_of
from p2pspite.protocol.header import HOST
from p2pspite.protocol.record import Frame, Kind, RecordReader
from p2pspite.protocol.roster import TooManyRosters
from p2pspite.protocol.verdict import Verdict
from p2pspite.store import matches, seed_file, verdicts
from p2pspite.store.files import Disk
from p2pspite.store.folder import Folder, seed_path
from p2pspite.store.seed_file import Endpoint
from p2pspite.tasks import Arguments, R

Fault = Literal[
    "cut", "silence", "kill before the mark", "kill before the write", "tear", "kill after", "kill both", "roll back"
]
FAULTS: tuple[Fault, ...] = get_args(Fault)
LINK_FAULTS: tuple[Fault, ...] = ("cut", "silence")
_BEFORE_THE_WRITE = ("kill before the mark", "kill before the write", "tear", "roll back")
Schedule = Callable[[int, Envelope], Fault | None]  # asked once for each process, match and position
# When a message may be struck, and at what share of the writes to a wire.
MOMENTS = {"in the seating": 0.04, "after a withdrawal": 0.5, "after a match": 0.15, "while watching": 0.02}

_HOST = Address("127.0.0.1")
_INSTANT = 0.001  # mock seconds
_MOST_RESTARTS = 5000
_PATIENCE = 100  # mock seconds for which a person stays, once the program has said that it may be in vain
_LONGEST_WAIT = 400  # mock seconds with no entry written, and nobody gone home


class Killed(BaseException):
    pass


class Scatterbrain:
    """A player that may choose otherwise after a restart, as a person would, and so might sign twice."""

    def __init__(self, world: "World", process: int, life: int) -> None:
        self._world, self._process, self._chance = world, process, world.chance("player", process, life)
        self._give, self._commands = trio.open_memory_channel[Command](math.inf)
        self._is_over = self._has_left = False  # the match; somebody else
        self._patience, self._gives_up = trio.CancelScope(), Quit()
        self.told: list[Event] = []

    def tell(self, event: Event) -> None:
        self.told.append(event)
        match event:
            case Seated():
                self._is_over = self._has_left = False
                self._patience.deadline = math.inf
            case NotBegun():
                self._patience.deadline, self._gives_up = trio.current_time() + _PATIENCE, Quit(for_good=True)
            case LinkChanged(state):
                self._has_left |= state == "left"
                if state == "up" and not self._is_over:
                    self._patience.deadline = math.inf
            case Over(match_over=True):
                self._is_over = True
                self._after_the_match(event)
            case Turn():
                self._move(event)
        if self._is_over and self._has_left:
            self._give.send_nowait(Quit())

    async def command(self) -> Command:
        with trio.CancelScope(deadline=self._patience.deadline) as self._patience:
            return await self._commands.receive()
        return self._gives_up

    def _after_the_match(self, over: Over) -> None:
        world, process = self._world, self._process
        if process in world.watchers:
            return  # until the host has left
        if not world.rematch or process in world.in_rematch:
            self._give.send_nowait(Quit())
        elif over.can_rematch:
            self._patience.deadline = math.inf
            world.in_rematch.add(process)
            self._give.send_nowait(Rematch())
        else:
            self._patience.deadline, self._gives_up = trio.current_time() + _PATIENCE, Quit()

    def _move(self, event: Turn) -> None:
        if self._has_had_enough(event):
            self._give.send_nowait(Resign())
        else:
            legal = event.view.legal_moves()
            plays = [move for move in legal if not move.is_discard]
            plays.sort(key=lambda move: (move.source != PAY_OFF, -event.view.needs(move.target.index)))
            move = plays[0] if plays and self._chance.random() < 0.8 else self._chance.choice(plays or legal)
            self._give.send_nowait(
                event.answer(Undo() if event.view.can_undo and self._chance.random() < 0.05 else move)
            )

    def _has_had_enough(self, turn: Turn) -> bool:
        world = self._world
        is_late = turn.position.entries >= world.leavers.get(self._process, math.inf)
        return is_late or self._process in world.in_rematch or (world.brief and bool(turn.view.returned))


class Wire:
    """A connection that can be cut, or fall silent."""

    def __init__(self, before_sending: Callable[[], None]) -> None:
        self._silent, self._before_sending = False, before_sending
        self._ends = [(trio.testing.MemorySendStream(), trio.testing.MemoryReceiveStream()) for _ in range(2)]
        for send, receive in self._ends:
            send.send_all_hook = partial(self._pump_later, send, receive)
            send.close_hook = partial(self._pump, send, receive)
        (there, arrives_there), (back, arrives_back) = self._ends
        self.guest_end, self.host_end = trio.StapledStream(there, arrives_back), trio.StapledStream(back, arrives_there)

    def silence(self) -> None:
        self._silent = True

    def cut(self) -> None:
        self._silent = True
        for _, receive in self._ends:
            receive.put_eof()

    async def _pump_later(self, send: trio.testing.MemorySendStream, receive: trio.testing.MemoryReceiveStream) -> None:
        self._before_sending()
        self._pump(send, receive)

    def _pump(self, send: trio.testing.MemorySendStream, receive: trio.testing.MemoryReceiveStream) -> None:
        if not self._silent:
            trio.testing.memory_stream_pump(send, receive)


class _Runtime(Runtime):
    def __init__(self, folder: Folder, chance: random.Random, world: "World", process: int) -> None:
        super().__init__(folder, _Dialler(world, process))
        self._chance, self._world = chance, world

    def random(self, size: int) -> bytes:
        return self._chance.randbytes(size)

    def made_here(self, signed: bytes) -> bool:
        """Checking the same proofs after each restart would be most of the running time. `run` checks them all once."""
        return signed in self._world.marks

    async def blocking(self, work: Callable[[*Arguments], R], *arguments: *Arguments) -> R:
        await trio.sleep(_INSTANT * self._world.pace[self.folder.path])  # a mock clock would jump past a real thread
        return work(*arguments)


class _Dialler(Transport):
    def __init__(self, world: "World", process: int) -> None:
        self._world, self._process = world, process

    async def dial(self, address: Address) -> tuple[trio.abc.Stream, str]:
        return await self._world.dial(self._process), "127.0.0.1"


class _Disk(Disk):
    """Strikes the fault that is planned for an entry when that entry is written. It never waits for the real disk."""

    def __init__(self, world: "World", process: int) -> None:
        self._world, self._process = world, process

    def replace(self, path: Path, data: bytes, mode: int = 0o600) -> None:
        strikes = partial(self._world.strikes, self._process)
        if path.suffix == ".seed":
            mark = seed_file.decode(data, path).mark
            if mark and strikes(mark, "kill before the mark"):
                raise Killed
            path.write_bytes(data)
            if mark:
                self._world.note(mark)
                self._world.marks.add(mark)
            return
        reader = RecordReader(io.BytesIO(data).read)
        reader.header()
        first = next(reversed([frame.payload for frame in reader.frames()]), None)
        if first and strikes(first, "kill before the write", "tear"):
            raise Killed
        path.write_bytes(data)
        self._world.created[self._process].append(path)
        if first and strikes(first, *FAULTS) not in (None, *LINK_FAULTS):
            raise Killed

    def append(self, path: Path, data: bytes, at: int) -> None:
        world, signed = self._world, data[len(bytes(Frame(Kind.ENTRY, b""))) :]
        assert path.stat().st_size == at
        world.note(signed)
        fault = world.strikes(self._process, signed, *(one for one in FAULTS if one != "kill before the mark"))
        if fault == "roll back":
            world.roll_back(self._process, path)
        elif fault != "kill before the write":
            with path.open("ab") as file:
                file.write(data[: world.chance(signed).randrange(1, len(data))] if fault == "tear" else data)
        if fault not in (None, *LINK_FAULTS):
            raise Killed


class World:
    def __init__(
        self,
        home: Path,
        rules: Rules,
        seed: int,
        schedule: Schedule,
        brief: bool = False,
        leavers: Mapping[int, int] | None = None,
        message_faults: int = 0,
        kills: bool = True,
        rematch: bool = False,
        watchers: int = 0,
    ) -> None:
        """A `brief` match is resigned once a completed stack has been shuffled, and a `rematch` at the first turns.

        `leavers` gives the length of the log at which a process resigns. Up to so many `message_faults` strike at each
        of the `MOMENTS`. Without `kills` they strike only links.
        """
        self._rules, self._seed, self._schedule, self._kills = rules, seed, schedule, kills
        self.brief, self.leavers, self.rematch = brief, leavers or {}, rematch
        self._to_strike, self._message_chance = dict.fromkeys(MOMENTS, message_faults), self.chance("messages")
        self._players, self.watchers = range(rules.players), range(rules.players, rules.players + watchers)
        self._processes = [*self._players, *self.watchers]
        self.folders = [Folder(home / str(number), disk=_Disk(self, number)) for number in self._processes]
        self.pace = {folder.path: 1 + number / 7 for number, folder in enumerate(self.folders)}  # so few steps tie
        self.faults: Counter[str] = Counter()
        self.signed: defaultdict[tuple[int, int, bytes], set[bytes]] = defaultdict(set)  # all that reached any disk
        self.marks: set[bytes] = set()
        self.created: defaultdict[int, list[Path]] = defaultdict(list)  # each process's records, the oldest first
        self.in_rematch: set[int] = set()  # the processes that have asked for it
        self._struck: list[tuple[int, Envelope, Fault]] = []  # each with the seat that it struck
        self._planned: dict[tuple[int, bool, int], Fault | None] = {}
        self._wires: dict[int, Wire] = {}  # each caller's latest
        self._scopes = [trio.CancelScope() for _ in self._processes]
        self._sessions: dict[int, Session] = {}
        self._present: dict[int, Scatterbrain] = {}  # who has not gone home
        self._seen: list[tuple[str | None, Over]] = []  # the watchers' results, with the match's check code
        self._calls: trio.MemorySendChannel[Wire] | None = None
        self._stillness = trio.CancelScope()

    def run(self) -> list[Verdict]:
        """Play a match and any rematch, and raise AssertionError unless they end as they must."""
        trio.run(self._all, clock=trio.testing.MockClock(autojump_threshold=0))
        assert all(len(bodies) == 1 for bodies in self.signed.values()), "a seat signed twice"
        played = [verdicts.check(ours) for ours in self._records(HOST)]
        for ours, verdict in zip(self._records(HOST), played, strict=True):
            assert verdict.status == "fair", "the log does not verify"
            assert self._is_delivered(ours), "the logs differ"
        was_killed = any(not fault.startswith(LINK_FAULTS) for fault in self.faults)
        assert len(played) == 1 + self.rematch or was_killed, "a broken link has cost the rematch"
        scores = {verdict.header.check_code: verdict.score for verdict in played if verdict.header}
        assert all(scores[code or ""] == over.score for code, over in self._seen), "a watcher saw another result"
        return played

    @property
    def struck_before_a_mix(self) -> int:
        """The faults that have struck a drawer once it had the last `pass`, and before its `mix` was in its record."""
        mixes = {one.previous: one.seat for one in map(envelope_of, self.marks) if isinstance(one.entry(), MixEntry)}
        return sum(
            seat == mixes.get(envelope.previous if fault in _BEFORE_THE_WRITE else envelope.hash)
            for seat, envelope, fault in self._struck
        )

    def chance(self, *purpose: object) -> random.Random:
        return random.Random(repr((self._seed, *purpose)))

    async def dial(self, process: int) -> trio.abc.Stream:
        await trio.lowlevel.checkpoint()
        if not self._calls:
            raise DialFailed(_HOST, errno.ECONNREFUSED)
        self._wires[process] = wire = Wire(partial(self._strike_message, process))
        self._calls.send_nowait(wire)
        return wire.guest_end

    def strikes(self, process: int, signed: bytes, *faults: Fault) -> Fault | None:
        """The fault that is planned for this process and entry, if it is one of these. It strikes only once."""
        place = process, process in self.in_rematch, envelope_of(signed).position
        if place not in self._planned:
            self._planned[place] = self._schedule(process, envelope_of(signed))
        if (fault := self._planned[place]) is None or fault not in faults:
            return None
        self._planned[place] = None
        self.faults[fault] += 1
        if signer := self._sessions[process].signer:
            self._struck.append((signer.seat, envelope_of(signed), fault))
        self._break(process, silently=fault == "silence")
        if fault == "kill both":
            self._kill(self.chance("other", *place).choice([one for one in self._players if one != process]))
        return fault

    def note(self, signed: bytes) -> None:
        envelope = envelope_of(signed)
        self.signed[envelope.seat, envelope.position, envelope.previous].add(envelope.body)
        self._note_progress()

    def roll_back(self, process: int, record: Path) -> None:
        """Put back an older copy of the record, unless nobody who is sure to come back could make up for it."""
        data = record.read_bytes()
        others = [self._newest(other) for other in self._players if other != process]
        is_safe = any(other and _is_staying(other) and other.read_bytes().startswith(data) for other in others)
        reader = RecordReader(io.BytesIO(data).read)
        reader.header()
        if is_safe and seed_file.load(seed_path(record)).stage == "playing":
            record.write_bytes(data[: max(reader.offset, len(data) - self.chance(process, len(data)).randrange(3000))])

    def _strike_message(self, process: int) -> None:
        moment, chance = self._moment(process), self._message_chance
        if moment and self._to_strike[moment] and chance.random() < MOMENTS[moment]:
            self._to_strike[moment] -= 1
            fault = chance.choice([*LINK_FAULTS, *("kill the caller", "kill the host") * self._kills])
            self.faults[f"{fault} {moment}"] += 1
            if fault.startswith("kill"):
                self._kill(HOST if fault == "kill the host" else process)
            else:
                self._break(process, silently=fault == "silence")

    def _moment(self, process: int) -> str | None:
        if process in self.watchers:
            return "while watching"
        if not self._newest(HOST):
            return "in the seating"
        if not (signer := self._sessions[process].signer):
            return None
        if signer.seat in signer.log.gone:
            return "after a withdrawal"
        return "after a match" if signer.log.is_complete else None

    def _break(self, process: int, silently: bool = False) -> None:
        for guest, wire in self._wires.items():
            if process in (guest, HOST):
                wire.silence() if silently else wire.cut()

    def _kill(self, process: int) -> None:
        self._break(process)
        self._scopes[process].cancel()

    def _note_progress(self) -> None:
        self._stillness.deadline = trio.current_time() + _LONGEST_WAIT

    async def _all(self) -> None:
        with self._stillness:
            self._note_progress()
            async with trio.open_nursery() as nursery:
                for process in self._processes:
                    nursery.start_soon(self._live, process)
        last_told = {
            process: [repr(one)[:120] for one in person.told[-3:]] for process, person in self._present.items()
        }
        assert not last_told, f"left waiting with no way out: {last_told}"

    async def _live(self, process: int) -> None:
        for life in range(_MOST_RESTARTS):
            runtime = _Runtime(self.folders[process], self.chance("machine", process, life), self, process)
            self._present[process] = person = Scatterbrain(self, process, life)
            is_unconfirmed = False
            try:
                with trio.CancelScope() as self._scopes[process]:
                    await self._start(process, runtime, person)
            except* WithdrawalUnconfirmed:
                is_unconfirmed = True
            except* (Killed, LinkDown, TableClosed, TableFull, NeverBegan, TooManyRosters, HostOutOfReach):
                pass
            if process in self.watchers:
                self._note_results(person.told)
            if self._is_finished(process, is_unconfirmed):
                del self._present[process]
                return self._note_progress()
            await trio.sleep(self.chance("pause", process, life).choice((0, 0.1, 1, 20)))
        raise AssertionError("the match does not end")

    async def _start(self, process: int, runtime: Runtime, person: Scatterbrain) -> None:
        if process in self.watchers:
            await Watcher(person, runtime, Credentials(f"Watcher {process}")).run([_HOST])
            return
        self._sessions[process] = session = Session(person)
        if record := self._newest(process):
            [stored] = matches.to_resume(runtime.folder, record)
            session.sit(Signer.resume(runtime, record, stored.header, stored.seat))
        await (self._host if process == HOST else self._guest)(runtime, session)

    def _note_results(self, told: list[Event]) -> None:
        code = None
        for event in told:
            if isinstance(event, Seated):
                code = event.check_code
            elif isinstance(event, Over) and event.match_over:
                self._seen.append((code, event))

    def _is_finished(self, process: int, is_unconfirmed: bool) -> bool:
        """A person resumes whatever can be, unless the program has given up and the others need nothing more."""
        if process in self.watchers:
            return HOST not in self._present
        if not (record := self._newest(process)):
            return False
        ours = self.folders[HOST].path / f"{record.stem[:-2]}-{HOST}{record.suffix}"
        if is_unconfirmed or (record.parent / "unreceipted" / record.stem).exists():
            return self._is_delivered(ours)
        return not seed_path(record).exists()

    def _is_delivered(self, ours: Path) -> bool:
        """This record of the host's is complete, and each guest has all of it, or all up to its withdrawal."""
        if seed_path(ours).exists() and seed_file.load(seed_path(ours)).stage != "complete":
            return False
        verdict, whole = verdicts.recall(self.folders[HOST], ours), ours.read_bytes()
        records = [
            one for process in self._players for one in self._records(process) if one.stem[:-2] == ours.stem[:-2]
        ]
        return (
            verdict.status == "fair"
            and verdict.header is not None
            and len(records) == len(verdict.header.players)
            and all(
                one.read_bytes() == (whole[: one.stat().st_size] if _has_withdrawn(one, verdict) else whole)
                for one in records
            )
        )

    def _records(self, process: int) -> list[Path]:
        return [record for record in self.created[process] if record.exists()]

    def _newest(self, process: int) -> Path | None:
        return next(reversed(self._records(process)), None)

    async def _host(self, runtime: Runtime, session: Session) -> None:
        assert runtime.identity  # which makes the certificate
        endpoint = Endpoint("host", _HOST.host, _HOST.port, watchers=bool(self.watchers))
        host = Host(session, runtime, endpoint, OpenTable("Ann", self._rules))

        async def serve() -> None:
            self._calls, calls = trio.open_memory_channel[Wire](100)
            try:
                async with trio.open_nursery() as nursery:
                    async for wire in calls:
                        nursery.start_soon(host.answer, wire.host_end, _HOST.host)
            finally:
                self._calls = None

        await host.play(serve)

    async def _guest(self, runtime: Runtime, session: Session) -> None:
        guest = Guest(session, runtime, Credentials(f"Guest {runtime.folder.path.name}"))
        await session.run(guest.come_back if session.signer else partial(guest.join, [_HOST]))


def _is_staying(record: Path) -> bool:
    is_host = record.stem.endswith(f"-{HOST}")
    return seed_path(record).exists() and (is_host or not seed_file.load(seed_path(record)).resigning)


def _has_withdrawn(record: Path, verdict: Verdict) -> bool:
    return any(record.stem.endswith(f"-{one.seat}") for game in verdict.games for one in game.withdrawals)


def at_random(seed: int, rate: float, faults: tuple[Fault, ...] = FAULTS) -> Schedule:
    def schedule(seat: int, envelope: Envelope) -> Fault | None:
        chance = random.Random(f"{seed} {seat} {envelope.position}")
        return chance.choice(faults) if chance.random() < rate else None

    return schedule
