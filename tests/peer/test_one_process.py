"""What an interface or a transport that is yet to come can rely on. Nothing here is patched."""

import os
from contextlib import ExitStack, asynccontextmanager
from functools import partial

import trio
import trio.testing

from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address
from p2pspite.net.transport import Listener, Transport
from p2pspite.peer import start
from p2pspite.peer.autopilot import autopilot
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.runtime import Runtime
from p2pspite.store import verdicts
from p2pspite.store.folder import Folder
from p2pspite.store.settings import Display
from p2pspite.text.language import catalogue, speaking
from p2pspite.ui.console import Console
from p2pspite.ui.plain.interface import PlainInterface
from tests.players import PATIENCE

SHORT = Rules(payoff=5)


class Tubes(Transport):
    """Streams that have no buffer at all, and no addresses."""

    def __init__(self):
        self._call, self._calls = trio.open_memory_channel(0)
        self.dialled = 0

    async def dial(self, address):
        near, far = trio.testing.lockstep_stream_pair()
        self.dialled += 1
        await self._call.send(far)
        return near, "a tube"

    @asynccontextmanager
    async def listen(self, bind, port):
        async def serve(answer):
            async with trio.open_nursery() as nursery:
                async for stream in self._calls:
                    nursery.start_soon(answer, stream, "a tube")

        yield Listener(port, serve)


async def play(tmp_path, transport, languages):
    """A whole match between Ann and Bob, each in plain mode with a bot's help. Gives what each was told."""
    ways = {
        "Ann": partial(start.host, table=OpenTable("Ann", SHORT), bind="127.0.0.1", port=1, announce=False),
        "Bob": partial(start.join, credentials=Credentials("Bob"), addresses=[Address("127.0.0.1", 1)]),
    }

    async def sit(name, language, console):
        with speaking(catalogue(language)):
            async with (
                PlainInterface(console, Display(), False).seat(True) as person,
                autopilot("easy", 0, person) as player,
            ):
                await ways[name](player, Runtime(Folder(tmp_path / name), transport))

    with ExitStack() as files, trio.fail_after(PATIENCE):
        async with trio.open_nursery() as nursery:
            for name, language in zip(ways, languages, strict=True):
                typed = files.enter_context(open(os.devnull))  # noqa: ASYNC230, PTH123
                told = files.enter_context((tmp_path / f"{name}.txt").open("w", encoding="utf-8"))
                nursery.start_soon(sit, name, language, Console(typed, told))
    return [(tmp_path / f"{name}.txt").read_text(encoding="utf-8") for name in ways]


async def test_two_people_sit_in_one_process_each_with_a_player_and_a_language(tmp_path):
    ann, bob = await play(tmp_path, Tubes(), ["de", "en"])
    english = "The game was fair"
    assert english in bob and english not in ann
    assert "Das Spiel war fair" in ann and "Spiel" not in bob


async def test_a_match_runs_over_a_transport_that_is_neither_tcp_nor_the_pipe(tmp_path):
    await play(tmp_path, tubes := Tubes(), ["en", "en"])
    records = [next((tmp_path / name).glob("*.spite")) for name in ("Ann", "Bob")]
    assert tubes.dialled == 1 and records[0].read_bytes() == records[1].read_bytes()
    assert verdicts.check(records[0]).status == "fair"
