"""Before a seat: other versions, passwords, and waiting to be let in."""

import pytest
import trio
import trio.testing

from p2pspite.net import tls
from p2pspite.net.errors import OtherVersion, PasswordNeeded, SentAway, TableNotLocked, WrongPassword
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.notices import Notice, NotLetInYet, TurnedAway
from p2pspite.peer.player import Lobby, Seated
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.messages import Hello, LobbyMessage, LobbySeat, Refusal, Spake, Waiting
from p2pspite.protocol.rule_pairs import encode_rules
from scripts.lab.duel import Duel
from tests.peer.room import HERE, PAIR, THREE, quiet

ANN = Duel(PAIR).identities[0]


def greeting(lowest, highest):
    return b"p2pspite\0%c\0%c\r\n" % (lowest, highest)


def lobby_for(far):
    """A scripted host's, with the caller in it if that is a player."""
    is_player = far.claim.role == "player"
    seats = LobbySeat(ANN.key, "Ann", False), LobbySeat(far.key, far.claim.name, False) if is_player else None
    return LobbyMessage(bytes(32), encode_rules(PAIR), seats, 1 if is_player else None, True, True)


def call_as(room, role, password=None):
    if role == "visitor":
        return room.run("Bob", lambda me: start.visit(me.runtime, Credentials("Bob", password), [HERE]))
    return (room.join if role == "player" else room.watch)("Bob", password)


@pytest.mark.parametrize(("offered", "theirs"), [((1, 1), 1), ((1, 2), 2), ((2, 2), 2), ((4, 9), 4)], ids=str)
async def test_a_caller_of_another_version_gets_only_the_greeting_and_the_host_is_told(
    room, autojump_clock, offered, theirs
):
    ann, stream = await room.host(PAIR), await room.stream("Eve")
    await stream.send_all(greeting(*offered))
    with trio.fail_after(1):
        assert b"".join([data async for data in stream]) == greeting(3, 3)
    assert (await ann.next(TurnedAway)).versions == (theirs, 3)
    assert (await room.join("Bob").next(Seated)).seat == 1


async def test_a_later_release_that_still_offers_this_version_is_challenged(room, autojump_clock):
    ann, stream = await room.host(PAIR), await room.stream("Eve")
    await stream.send_all(greeting(3, 9))
    await quiet()
    answer = await stream.receive_some()
    assert answer.startswith(greeting(3, 3)) and len(answer) == 14 + 32 and not ann.all(TurnedAway)


@pytest.mark.parametrize("version", [1, 2, 4])
async def test_a_guest_says_only_its_greeting_to_a_host_of_another_version(version):
    near, far = trio.testing.memory_stream_pair()
    await far.send_all(greeting(version, version))
    with pytest.raises(OtherVersion) as refused:
        await tls.as_guest(near)
    assert (refused.value.theirs, refused.value.ours, await far.receive_some()) == (version, 3, greeting(3, 3))


@pytest.mark.parametrize("role", ["player", "watcher", "visitor"])
@pytest.mark.parametrize(
    ("tables", "callers", "reason", "error"),
    [("plum", None, "locked", PasswordNeeded), (None, "plum", "not-locked", TableNotLocked)],
)
async def test_a_password_on_one_side_alone_is_refused_before_anything_is_shown(
    room, autojump_clock, role, tables, callers, reason, error
):
    ann = await room.host(PAIR, password=tables, watchers=True)
    assert isinstance(await call_as(room, role, callers).end(), error)
    assert [message for _, message in room.sent if not isinstance(message, Hello)] == [Refusal(reason)]
    assert len(ann.all(Lobby)) == 1


@pytest.mark.parametrize("role", ["player", "watcher", "visitor"])
async def test_a_caller_with_a_password_never_stays_with_a_host_that_skips_the_proof_of_it(room, autojump_clock, role):
    next_caller, bob = room.script_the_host(), call_as(room, role, "plum")
    far = await next_caller()
    far.send(lobby_for(far))
    failure = await bob.end()
    assert isinstance(failure, Garbled) and failure.what == "untimely" and far.claim.has_password
    assert not bob.all(Lobby) and not room.on_wire("Bob", Spake) and far.events == []


@pytest.mark.parametrize(
    ("tables", "typed", "is_right"),
    [
        ("1234", "\u06f1\u06f2\u06f3\u06f4", True),
        ("\u06f1\u06f2\u06f3\u06f4", "\u0661\u0662\u0663\u0664", True),
        ("\u06a9\u06cc\u06a9", "\u0643\u064a\u0643", True),
        ("\u0639\u0644\u0649", "\u0639\u0644\u06cc", True),
        ("1234", "\u06f1\u06f2\u06f3\u06f5", False),
        ("plum", "Plum", False),
    ],
    ids=["Persian digits", "Arabic digits", "yeh and kaf", "dotless yeh", "another digit", "a capital"],
)
async def test_a_password_is_the_same_on_any_keyboard(room, autojump_clock, tables, typed, is_right):
    await room.host(THREE, password=tables)
    bob = room.join("Bob", typed)
    if is_right:
        assert (await bob.next(Lobby)).seat == 1
    else:
        assert isinstance(await bob.end(), WrongPassword) and not bob.all(Lobby)


@pytest.mark.parametrize("role", ["player", "watcher"])
@pytest.mark.parametrize("is_let_in", [True, False])
async def test_a_caller_is_told_that_it_has_to_wait_and_does_so_for_as_long_as_it_takes(
    room, autojump_clock, role, is_let_in
):
    next_caller, bob = room.script_the_host(), call_as(room, role)
    (far := await next_caller()).send(Waiting())
    await trio.sleep(120)  # longer than any time-out
    assert bob.all(Notice | Lobby) == [NotLetInYet()] and len(room.on_wire("Bob", Hello)) == 1
    far.send(lobby_for(far) if is_let_in else Refusal("sent-away"))
    if is_let_in:
        assert (await bob.next(Lobby)).seat == (1 if role == "player" else None)
    else:
        assert isinstance(await bob.end(), SentAway)


async def test_waiting_is_untimely_for_a_guest_that_has_been_shown_its_seat(room, autojump_clock):
    next_caller, bob = room.script_the_host(), room.join("Bob")
    far = await next_caller()
    far.send(lobby_for(far), Waiting())
    assert isinstance(await bob.end(), Garbled) and not bob.all(NotLetInYet)
