"""A relay on memory streams, with the rules of the real one, and faults that it might have."""

import re
from collections import defaultdict
from contextlib import suppress

import trio
import trio.testing

from p2pspite.net.addresses import Address

RELAY = Address("relay.invalid", 4001)
_GONE = trio.BrokenResourceError, trio.ClosedResourceError


class Relay:
    def __init__(self, nursery):
        self._nursery, self._waiting, self._ends = nursery, defaultdict(list), []
        self.calls = []  # the time of each, and the caller
        self.heard = bytearray()
        self.failure = None  # of dialling
        self.instead = None  # what is done with a caller, in place of relaying
        self.stalls = False  # after pairing

    def answer(self, caller):
        self.calls.append((trio.current_time(), caller))
        if self.failure:
            raise self.failure
        near, far = trio.testing.memory_stream_pair()
        self._ends.append(far)
        self._nursery.start_soon(self._serve, far)
        return near

    def restart(self):
        for end in self._ends:
            end.send_stream.close()
            end.receive_stream.close()
        self._waiting.clear()

    async def _serve(self, stream):
        async with stream:
            with suppress(*_GONE):
                await (self.instead or self.pair)(stream)

    async def pair(self, stream):
        self.heard += (line := await stream.receive_some())
        if not line:
            return
        token, side = re.fullmatch(rb"please relay (\w{64}) for side (\w{16})\n", line).groups()
        waiting, partner = self._waiting[token], []
        if other := next((one for one in waiting if one[0] != side), None):
            for spare in [one for one in waiting if one is not other]:
                spare[1].send_stream.close()
            waiting.clear()
            partner.append(other[1])
            other[2].append(stream)
            with suppress(*_GONE):
                await other[1].send_all(b"ok\n")
            await stream.send_all(b"ok\n")
        else:
            waiting.append((side, stream, partner))
        try:
            async for data in stream:
                self.heard += data
                if not self.stalls:
                    await partner[0].send_all(data)
        finally:
            waiting[:] = [one for one in waiting if one[1] is not stream]
            for end in partner:
                end.send_stream.close()
