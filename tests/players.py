"""Stand-ins for a person, and for the far end of a link."""

import math
from contextlib import asynccontextmanager
from functools import partial

import pytest
import trio
import trio.testing

from p2pspite.net.channel import LONGEST_FRAME, Channel
from p2pspite.net.errors import LinkDown
from p2pspite.net.link import Link
from p2pspite.net.messages import Head
from p2pspite.peer.player import Quit
from p2pspite.peer.resuming import resume_seat
from p2pspite.peer.session import Session
from p2pspite.store.folder import Folder

PATIENCE = 60  # seconds; only a failure waits this long


def raises(kind):
    """However many nurseries it has come through."""
    return pytest.RaisesGroup(kind, allow_unwrapped=True, flatten_subgroups=True)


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
    def __init__(self, stream):
        super().__init__(stream)
        self.limit = LONGEST_FRAME

    async def head(self, duel, count=None):
        count = duel.referee.count if count is None else count
        await self.send(Head(duel.header.match_id, count, duel.referee.heads[count]))

    async def next(self, kind):
        with trio.fail_after(PATIENCE):
            while not isinstance(message := await self.receive(), kind):
                pass
        return message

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
async def resumed(record, heartbeats=False):
    """A real session for a record, with a puppet in its seat and the test at the other end of its link."""
    puppet, (near, far) = Puppet(), trio.testing.memory_stream_pair()
    session = Session(puppet)
    session.sit(resume_seat(Folder(record.parent), record))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(session.run, partial(session.carry, Link(Channel(near), heartbeats)))
        yield puppet, FarEnd(far)
        puppet.do(Quit())
        await far.aclose()
