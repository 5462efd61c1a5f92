"""Stand-ins for a person, and for the far end of a link."""

import errno
import math
import os
from contextlib import asynccontextmanager
from itertools import count

import pytest
import trio
import trio.testing
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pspite.net.channel import LONGEST_MESSAGE, Channel
from p2pspite.net.errors import LinkDown
from p2pspite.net.link import Link
from p2pspite.peer.player import Chat, Quit, SendChat
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.session import Session
from p2pspite.peer.start import resume_signer
from p2pspite.protocol.chat import sign_line
from p2pspite.protocol.identity import Identity
from p2pspite.protocol.messages import ChatMessage, Head
from p2pspite.store import files, seed_file
from p2pspite.store.folder import Folder, seed_path
from scripts.lab.duel import Duel

PATIENCE = 60  # seconds; only a failure waits this long


def raises(kind):
    """However many nurseries it has come through."""
    return pytest.RaisesGroup(kind, allow_unwrapped=True, flatten_subgroups=True)


def reopen(record):
    seat = resume_signer(Runtime(Folder(record.parent)), record)
    seat.close()
    return seat


def seed_of(signer):
    return seed_file.load(seed_path(signer.record)).seed


def on_disk(record):
    return record.read_bytes(), seed_path(record).read_bytes()


def full_disk(path, *_, **__):
    """In place of `files.append` or `files.replace`."""
    with files.file_errors(path, "write"):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


class Puppet:
    """A player that a test works by hand."""

    def __init__(self):
        self.events = []
        self._told, self._unread = trio.open_memory_channel(math.inf)
        self._give, self._commands = trio.open_memory_channel(math.inf)

    def tell(self, event):
        self.events.append(event)
        self._told.send_nowait(event)

    async def command(self):
        return await self._commands.receive()

    def do(self, command):
        self._give.send_nowait(command)

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    async def next(self, kind, **fields):
        with trio.fail_after(PATIENCE):
            async for event in self._unread:
                if isinstance(event, kind) and all(getattr(event, key) == value for key, value in fields.items()):
                    return event
        raise AssertionError


class FarEnd(Channel):
    def __init__(self, stream, speech):
        super().__init__(stream)
        self.limit, self._speech = LONGEST_MESSAGE, speech

    async def say(self, said):
        """A line of chat, or given a number, a promise to resign from that position on."""
        await self.send(self._speech(said))

    async def head(self, duel, count=None):
        count = duel.referee.count if count is None else count
        await self.send(Head(duel.header.match_id, count, duel.referee.heads[count]))

    async def next(self, kind):
        return (await self.up_to(kind))[-1]

    async def up_to(self, kind):
        """All that comes, up to and including the first message of this kind."""
        with trio.fail_after(PATIENCE):
            messages = [await self.receive()]
            while not isinstance(messages[-1], kind):
                messages.append(await self.receive())
        return messages

    async def heard_by(self, player):
        """Wait until the seat has dealt with all that was sent to it. A line of chat queues behind the rest."""
        await self.say("over")
        await player.next(Chat, text="over")

    async def so_far(self, player):
        """All that the seat has to say for now, once the logs are level. A line of chat marks the end of it."""
        await self.heard_by(player)
        player.do(SendChat("out"))
        return (await self.up_to(ChatMessage))[:-1]

    async def rest(self):
        """All that comes until the link closes."""
        messages = []
        try:
            with trio.fail_after(PATIENCE):
                while True:
                    messages.append(await self.receive())
        except LinkDown:
            return messages


@asynccontextmanager
async def unlinked(record, heartbeats=False):
    """A real session for a record, with a puppet in its seat, and a function that gives it a new link to the test."""
    puppet, ends = Puppet(), []
    session = Session(puppet)
    session.sit(signer := resume_signer(Runtime(Folder(record.parent)), record))
    [far_seat] = signer.header.rules.seats.others(signer.seat)
    calls, answered = trio.open_memory_channel(math.inf)
    identity = Identity(Ed25519PrivateKey.from_private_bytes(Duel.private_key(far_seat)))
    counters = count(signer.counter(far_seat) + 1)

    def speech(said):
        return sign_line(identity, signer.header.match_id, far_seat, next(counters), said)

    def connect():
        near, far = trio.testing.memory_stream_pair()
        calls.send_nowait(Link(Channel(near), heartbeats))
        ends.append(far)
        return FarEnd(far, speech)

    async def answer():
        async with trio.open_nursery() as links:
            async for link in answered:
                links.start_soon(session.carry, far_seat, link)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(session.run, answer)
        yield puppet, connect
        puppet.do(Quit())
        for far in ends:
            await far.aclose()


@asynccontextmanager
async def resumed(record, heartbeats=False):
    """A real session for a record, with a puppet in its seat and the test at the other end of its link."""
    async with unlinked(record, heartbeats) as (puppet, connect):
        yield puppet, connect()
