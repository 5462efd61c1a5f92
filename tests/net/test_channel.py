from contextlib import suppress

import pytest
import trio
import trio.testing
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pspite.net.channel import LONGEST_MESSAGE, Channel
from p2pspite.net.errors import LinkDown
from p2pspite.net.handshake import HANDSHAKE_SECONDS, MOST_PENDING, PendingConnections
from p2pspite.protocol import messages
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.messages import (
    Bye,
    ChatMessage,
    Claim,
    EntryMessage,
    Head,
    Hello,
    LobbyChat,
    LobbyMessage,
    LobbySeat,
    Ping,
    Present,
    Resigning,
    Waiting,
)
from tests.saying import raises_saying
from tests.strategies import mutations

EXAMPLES = [
    Hello(bytes(32), bytes(64), Claim("player", "Bob", has_password=True, pledge=bytes(32))),
    LobbyMessage(bytes(32), b"rules", (LobbySeat(bytes(32), "Ann", False), None), None, False, True),
    LobbyChat(1, bytes(32), "héllo", bytes(64)),
    ChatMessage(bytes(32), 1, 1, "héllo", bytes(64)),
    Resigning(bytes(32), 1, 2, 300, bytes(64)),
    *(Head(bytes(32), 300, bytes(32)), EntryMessage(b"entry"), Present(("here", "closed"), True, ("Wes",))),
    *(Waiting(), Ping(), Bye("stopped")),
]
CHAT = b"\x92\xa4chat\x95\xc4\x20" + bytes(32) + b"\x01\x01"  # up to its text
SIGNATURE = b"\xc4\x40" + bytes(64)


def framed(data):
    return len(data).to_bytes(4) + data


async def received(data):
    near, far = trio.testing.memory_stream_pair()
    await far.send_all(data)
    await far.send_eof()
    channel = Channel(near)
    channel.limit = LONGEST_MESSAGE
    return await channel.receive()


@pytest.mark.parametrize("message", EXAMPLES, ids=messages.name_of)
async def test_a_message_arrives_as_it_was_sent(message):
    assert await received(framed(messages.encode(message))) == message


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\x7f\xff\xff\xff", "over the limit"),
        (framed(b"\x92\xa3bye" + b"\x91" * 2000), "nesting"),
        (framed(b"\x92\xa4chat\xdd\xff\xff\xff\xff"), "array"),
        (framed(CHAT + b"\xdb\xff\xff\xff\xff"), "str"),
        (framed(CHAT + b"\xda\x07\xd1" + b"a" * 2001 + SIGNATURE), "wrong length"),
        (framed(CHAT + b"\xd9\x01a" + SIGNATURE), "shortest encoding"),
        (framed(CHAT + b"\xa1\xff" + SIGNATURE), "str"),
    ],
    ids=["frame size", "nesting", "array size", "text size", "chat length", "padding", "not UTF-8"],
)
async def test_what_is_past_a_limit_is_refused(data, reason):
    with raises_saying(Garbled, reason):
        await received(data)


@settings(max_examples=600)
@given(st.binary() | (st.binary() | mutations([messages.encode(message) for message in EXAMPLES])).map(framed))
def test_any_bytes_are_a_message_with_one_encoding_or_our_own_error(data):
    with suppress(Garbled, LinkDown):
        message = trio.run(received, data)
        assert message is None or data.startswith(framed(messages.encode(message)))


async def test_a_flood_from_one_address_pushes_out_only_its_own_and_nobody_waits_for_ever(autojump_clock):
    pending, stayed = PendingConnections(), {}

    async def call(address):
        with pending.waiting(address):
            await trio.sleep_forever()
        stayed.setdefault(address, []).append(trio.current_time())

    async with trio.open_nursery() as nursery:
        for address in ["guest", *["flood"] * 200]:
            nursery.start_soon(call, address)
            await trio.lowlevel.checkpoint()
    assert stayed["guest"] == [HANDSHAKE_SECONDS] and stayed["flood"].count(HANDSHAKE_SECONDS) == MOST_PENDING - 1
