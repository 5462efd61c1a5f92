"""Whole programs in one process, on memory streams and a mock clock, and scripted far ends among them.

Everything from `start` down is real, TLS included. The room is their transport, and a proof that an honest seat has
made here is not checked again by each of the others. Only the tap on the messages inside TLS is a patch.
"""

import math
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, partial

import trio
import trio.testing

from p2pspite.game.rules import Rules
from p2pspite.net import handshake, tls
from p2pspite.net.addresses import Address
from p2pspite.net.channel import Channel
from p2pspite.net.errors import DialFailed
from p2pspite.net.link import PING_SECONDS, Link
from p2pspite.net.tcp import Tcp
from p2pspite.net.transport import Listener, Transport
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.player import Chat, Listening, Lobby, Quit, Seated
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.chat import sign_line
from p2pspite.protocol.errors import Failure
from p2pspite.protocol.messages import Admitted, Claim, EntryMessage, Head, Ping
from p2pspite.store import seed_file
from p2pspite.store.folder import Folder, seed_path
from p2pspite.store.identity import identity_of, identity_path
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from tests.peer.relay import RELAY, Relay
from tests.players import PATIENCE, Puppet

NAMES = ("Ann", "Bob", "Cy", "Di")
THREE = Rules(players=3, payoff=5, centre_stacks=4)
PARTNERS = Rules(players=4, partners=True, payoff=5)  # two teams, so a match can be resigned before its deal
PAIR = Rules(payoff=5, bonus=1)  # the same, for two
HERE = Address("127.0.0.1")

_caller = ContextVar("caller", default="")


@cache
def _dealt():
    return Duel(THREE).until_due(0, "move")


def dealt(mover=0):
    """A table for three, with this seat to move."""
    return _dealt().fork().until_due(mover, "move")


def claim_of(duel, seat):
    return Claim("player", NAMES[seat], duel.header.match_id, seat)


def speech(duel, seat, counter, said):
    """A line of chat, or given a number, a promise to resign from that position on."""
    return sign_line(duel.identities[seat], duel.header.match_id, seat, counter, said)


async def quiet():
    """The clock moves only when nobody has anything left to do."""
    await trio.sleep(0.001)


class Program(Puppet):
    def __init__(self, runtime):
        super().__init__()
        self.runtime, self.folder = runtime, runtime.folder
        self.scope, self.ended, self.failure = trio.CancelScope(), trio.Event(), None

    @property
    def record(self):
        return self.all(Seated)[-1].record

    @property
    def chat(self):
        return [(line.seat, line.text) for line in self.all(Chat)]

    @property
    def kept(self):
        """The suffixes of the records and seeds in its folder."""
        return sorted(path.suffix for path in self.folder.path.iterdir() if path.suffix in (".spite", ".seed"))

    async def end(self):
        """Wait for it to end, and return its failure, if any."""
        with trio.fail_after(2 * PATIENCE):
            await self.ended.wait()
        failure, self.failure = self.failure, None
        return failure

    async def quit(self, for_good=False):
        self.do(Quit(for_good))
        return await self.end()

    async def kill(self):
        self.scope.cancel()
        assert await self.end() is None


class Script(Puppet):
    """The far end of a link. It pings, and otherwise says only what the test does. Its events are what it is sent."""

    def __init__(self, channel, nursery, hello=None):
        super().__init__()
        self.key, self.claim = hello or (None, None)  # of whoever has called a scripted host
        self.link, self.is_closed = Link(channel, heartbeats=False), False
        nursery.start_soon(self._run)

    def send(self, *messages):
        for message in messages:
            self.link.send(message)

    def head(self, duel):
        self.send(Head(duel.header.match_id, duel.referee.count, duel.referee.head))

    def entries(self, *entries):
        self.send(*map(EntryMessage, entries))

    async def _run(self):
        async def hear(message):
            self.tell(message)

        async def ping():
            while True:
                await trio.sleep(PING_SECONDS)
                self.send(Ping())

        async with trio.open_nursery() as nursery:
            nursery.start_soon(ping)
            await self.link.run(hear)
            self.is_closed = True
            nursery.cancel_scope.cancel()


class Trusting(Runtime):
    def note_made(self, signed):
        self.transport.made.add(signed)

    def made_here(self, signed):
        return signed in self.transport.made


class Room(Transport):
    reach, runtime = Tcp.reach, Trusting

    def __init__(self, home, nursery, monkeypatch):
        self._home, self._nursery = home, nursery
        self._answer, self._wires, self._traps = None, {}, []
        self.programs, self.announced = [], []
        self.sent = []  # every message inside TLS, with the name of the caller whose wire it is on
        self.callers_are_remote = False  # as the host sees them
        self.addresses = {}  # of particular callers, by name
        self.unreachable = set()  # the callers whose dialling fails
        self.made = set()
        self.relay = Relay(nursery)
        send = Channel.send

        async def tapped(channel, message):
            await self._tap(channel, message)
            await send(channel, message)

        monkeypatch.setattr(Channel, "send", tapped)

    @asynccontextmanager
    async def listen(self, bind, port):
        yield Listener(HERE.port, self._serve)

    async def announce(self, announcement, *_):
        self.announced.append(announcement)

    def folder(self, name):
        return Folder(self._home / name)

    def run(self, name, main, home=None):
        self.programs.append(program := Program(self.runtime(self.folder(home or name), self)))
        self._nursery.start_soon(self._live, name, program, main)
        return program

    async def host(self, rules=THREE, pace=0, **table):
        table = OpenTable("Ann", rules, **table)
        host = self.run("Ann", lambda me: start.host(me, me.runtime, table, HERE.host, HERE.port, False, pace))
        await host.next(Listening)
        await host.next(Lobby)
        return host

    def join(self, name, password=None, home=None):
        return self.run(name, lambda me: start.join(me, me.runtime, Credentials(name, password), [HERE]), home)

    async def sit(self, name, **options):
        await (guest := self.join(name, **options)).next(Lobby)
        return guest

    async def table(self, rules, **table):
        """Everybody, once they are seated."""
        password, people = table.get("password"), rules.players - len(table.get("computers", ()))
        programs = [await self.host(rules, **table)]
        programs += [await self.sit(name, password=password) for name in NAMES[1:people]]
        for program in programs:
            await program.next(Seated)
        return programs

    def watch(self, name="Wes", password=None):
        return self.run(name, lambda me: start.watch(me, me.runtime, Credentials(name, password), [HERE]))

    def store(self, duel, seat, **endpoint):
        """Give a seat the folder that it would have had at this point. Returns the record."""
        self.made.update(duel.log)
        record = folder_of(duel, seat, self.folder(NAMES[seat]).path)
        state = seed_file.load(seed_path(record))
        seed_path(record).write_bytes(seed_file.encode(replace(state, endpoint=replace(state.endpoint, **endpoint))))
        return record

    def resume(self, name, password=None, home=None, record=None, can_ask=False):
        return self.run(
            name, lambda me: start.resume(me, start.resume_signer(me.runtime, record), 0, password, can_ask), home
        )

    async def take_up(self, duel, *seats, **endpoint):
        """Real programs for these seats, once they have done all that they can."""
        programs = []
        for seat in seats:
            self.store(duel, seat, **(endpoint if seat == 0 else {}))
            programs.append(self.resume(NAMES[seat]))
            await quiet()
        return programs

    async def stream(self, name):
        _caller.set(name)
        return (await self.dial(HERE))[0]

    async def tunnel(self, name):
        return await tls.as_guest(await self.stream(name))

    async def call(self, identity, claim):
        """A scripted caller, once it is admitted."""
        tunnel = await self.tunnel(claim.name)
        await handshake.introduce(tunnel, identity, claim)
        await handshake.hear_host(tunnel.channel, Admitted)
        return Script(tunnel.channel, self._nursery)

    async def come_back(self, duel, seat):
        """A scripted guest that has said how far the duel's log goes."""
        (far := await self.call(duel.identities[seat], claim_of(duel, seat))).head(duel)
        await quiet()
        return far

    def script_the_host(self):
        """It has the key of any duel's seat 0, and admits everybody. Returns a function that awaits the next caller."""
        folder, (admit, admitted) = self.folder("script"), trio.open_memory_channel(math.inf)
        key = identity_of(folder, lambda _: Duel.private_key(0)).key

        async def answer(stream, _):
            opening = await tls.greet_guest(stream, bytes(32))
            tunnel = await tls.as_host(stream, tls.host_context(identity_path(folder)), key, opening)
            hello = await handshake.identify(tunnel)
            await tunnel.channel.send(Admitted())
            admit.send_nowait(Script(tunnel.channel, self._nursery, hello))

        async def next_caller():
            with trio.fail_after(PATIENCE):
                return await admitted.receive()

        self._answer = partial(self._nursery.start_soon, answer)
        return next_caller

    def cut(self, name):
        for end in self._wires[name][-1]:
            end.send_stream.close()

    def stall(self, name):
        """The caller stops reading, and the host's buffers are full."""
        self._wires[name][-1][1].send_stream.send_all_hook = trio.sleep_forever

    def before(self, name, kind, action):
        """Await this once, before the next such message goes either way on the caller's wire."""
        self._traps.append((name, kind, action))

    def cut_at(self, name, kind):
        async def cut():
            self.cut(name)

        self.before(name, kind, cut)

    def cut_off_at(self, name, kind):
        """As `cut_at`, and the caller cannot get through again while it is `unreachable`."""

        async def cut():
            self.unreachable.add(name)
            self.cut(name)

        self.before(name, kind, cut)

    def hold_at(self, name, kind):
        """The next such message waits, with all behind it, until the event that is returned is set."""
        self.before(name, kind, (go := trio.Event()).wait)
        return go

    def on_wire(self, name, kind):
        return [message for caller, message in self.sent if caller == name and isinstance(message, kind)]

    async def _tap(self, channel, message):
        end = getattr(channel.stream, "transport_stream", None)
        for name in [name for name, wires in self._wires.items() if any(end in wire for wire in wires)]:
            self.sent.append((name, message))
            for trap in [trap for trap in self._traps if trap[0] == name and isinstance(message, trap[1])][:1]:
                self._traps.remove(trap)
                await trap[2]()

    async def _serve(self, handler):
        try:
            async with trio.open_nursery() as nursery:
                self._answer = partial(nursery.start_soon, handler)
                await trio.sleep_forever()
        finally:
            self._answer = None

    async def dial(self, address):
        await trio.lowlevel.checkpoint()
        if address == RELAY:
            return self.relay.answer(_caller.get()), RELAY.host
        if not self._answer or _caller.get() in self.unreachable:
            raise DialFailed(address, None)
        near, far = wire = trio.testing.memory_stream_pair()
        self._wires.setdefault(_caller.get(), []).append(wire)
        self._answer(far, self.addresses.get(_caller.get(), "192.168.7.7" if self.callers_are_remote else HERE.host))
        return near, HERE.host

    async def _live(self, name, program, main):
        _caller.set(name)
        try:
            with program.scope:
                await main(program)
        except* Failure as group:
            program.failure = group
            while isinstance(program.failure, BaseExceptionGroup):
                program.failure = program.failure.exceptions[0]
        program.ended.set()
