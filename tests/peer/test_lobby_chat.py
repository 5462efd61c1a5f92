"""Chat before there is a match."""

from dataclasses import replace

import pytest

from p2pspite.peer import chat
from p2pspite.peer.notices import ChatFlood, ChatHeld, ChatRefused, LinkClosed
from p2pspite.peer.player import Chat, Hold, Lobby, Seated, SendChat, SwapSeats
from p2pspite.protocol.chat import is_genuine_in_lobby, sign_lobby_chat
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.messages import ChatMessage, Claim, LobbyChat, LobbyMessage, LobbySeat, Nonces
from p2pspite.protocol.rule_pairs import encode_rules
from scripts.lab.duel import Duel
from tests.peer.room import PAIR, PARTNERS, THREE, quiet

ANN, _, CY, EVE = Duel(PARTNERS).identities


def line(identity, lobby, seat, text="hello", number=0):
    return sign_lobby_chat(identity, lobby, seat, number.to_bytes(32), text)


async def say(program, text):
    program.do(SendChat(text))
    await quiet()


async def with_eve(room):
    """Ann, Bob and a scripted guest at a table that is not full, and the lobby as the last was shown it."""
    ann, bob = await room.host(PARTNERS), await room.sit("Bob")
    eve = await room.call(EVE, Claim("player", "Eve"))
    return ann, bob, eve, await eve.next(LobbyMessage)


async def at_a_scripted_hosts(room):
    next_caller, bob = room.script_the_host(), room.join("Bob")
    far = await next_caller()
    seats = LobbySeat(ANN.key, "Ann", False), LobbySeat(far.key, "Bob", False), LobbySeat(CY.key, "Cy", False), None
    far.send(lobby := LobbyMessage(bytes(32), encode_rules(PARTNERS), seats, 1, False, False))
    await bob.next(Lobby)
    return bob, far, lobby


async def test_a_line_reaches_all_who_have_sat_down_once_and_no_watcher(room, autojump_clock):
    ann, wes = await room.host(PARTNERS, watchers=True), room.watch()
    bob, cy = await room.sit("Bob"), await room.sit("Cy")
    await say(bob, "one\x1b")
    await say(ann, "two")
    assert ann.chat == bob.chat == cy.chat == [(1, "one\ufffd"), (0, "two")]
    assert wes.all(Lobby) and not room.on_wire("Wes", LobbyChat) and len(room.on_wire("Bob", LobbyChat)) == 2


async def test_a_table_for_two_has_signed_chat_in_the_lobby_and_in_the_match(room, autojump_clock):
    ann = await room.host(PAIR)
    ann.do(Hold(True))
    await say(bob := await room.sit("Bob"), "before")
    ann.do(Hold(False))
    await bob.next(Seated)
    await say(ann, "after")
    assert ann.chat == bob.chat == [(1, "before"), (0, "after")]
    [before], [after] = room.on_wire("Bob", LobbyChat), room.on_wire("Bob", ChatMessage)
    assert is_genuine_in_lobby(before, room.on_wire("Bob", LobbyMessage)[0]) and after.text == "after"


async def test_a_line_that_crosses_a_swap_of_seats_keeps_its_author(room, autojump_clock):
    ann, bob, cy = await room.host(PARTNERS), await room.sit("Bob"), await room.sit("Cy")
    go = room.hold_at("Bob", LobbyChat)
    await say(bob, "hello")
    ann.do(SwapSeats(1, 2))
    await cy.next(Lobby, seat=1)
    go.set()
    await quiet()
    assert (bob.chat, ann.chat, cy.chat) == ([(1, "hello")], [(2, "hello")], [(2, "hello")])


@pytest.mark.parametrize("computers", [[], ["easy"]], ids=["alone", "with a computer"])
async def test_a_hosts_line_waits_until_somebody_is_there_to_read_it(room, autojump_clock, computers):
    await say(ann := await room.host(PARTNERS, computers=computers), "anybody?")
    assert ann.all(ChatHeld | Chat) == [ChatHeld()]
    bob = await room.sit("Bob")
    await quiet()
    assert ann.chat == bob.chat == [(0, "anybody?")]


async def test_a_guests_line_waits_for_the_match_once_a_roster_has_come(room, autojump_clock):
    ann, go = await room.host(PAIR), room.hold_at("Bob", Nonces)
    bob = await room.sit("Bob")
    await quiet()
    await say(bob, "good luck")
    assert bob.all(ChatHeld | Chat) == [ChatHeld()]
    go.set()
    await ann.next(Chat)
    assert ann.chat == bob.chat == [(1, "good luck")] and not room.on_wire("Bob", LobbyChat)


async def test_a_line_that_has_waited_for_a_roster_is_sent_if_that_comes_to_nothing(room, autojump_clock):
    ann, bob = await room.host(THREE), await room.sit("Bob")
    eve = await room.call(EVE, Claim("player", "Eve", pledge=bytes(32)))
    await quiet()
    await say(bob, "hello")
    assert ann.chat == []
    eve.link.drop()
    assert await ann.next(Chat) == Chat(1, "hello")


@pytest.mark.parametrize(
    "forge",
    [
        lambda lobby: line(EVE, lobby, 1),
        lambda lobby: replace(line(EVE, lobby, 2), text="goodbye"),
        lambda lobby: line(EVE, replace(lobby, table=bytes(32)), 2),
        lambda lobby: line(CY, lobby, 2),
    ],
    ids=["in another's name", "altered", "for another lobby", "under another key"],
)
async def test_a_guest_that_forges_a_line_loses_its_link_and_nobody_is_shown_that(room, autojump_clock, forge):
    ann, bob, eve, lobby = await with_eve(room)
    eve.send(forge(lobby))
    assert (await ann.next(LinkClosed)).error.what == "chat"
    await say(bob, "still here")
    assert eve.is_closed and ann.chat == bob.chat == [(1, "still here")]


async def test_a_host_passes_on_a_repeated_line_only_once(room, autojump_clock):
    ann, bob, eve, lobby = await with_eve(room)
    eve.send(*(line(EVE, lobby, 2, number=number) for number in (1, 1, 2, 1)))
    await quiet()
    assert ann.chat == bob.chat == [(2, "hello")] * 2 and len(room.on_wire("Bob", LobbyChat)) == 2


@pytest.mark.parametrize(
    "forge",
    [
        lambda lobby: line(ANN, lobby, 2),
        lambda lobby: replace(line(CY, lobby, 2), seat=0),
        lambda lobby: replace(line(CY, lobby, 2), seat=3),
        lambda lobby: replace(line(CY, lobby, 2), seat=4),
        lambda lobby: replace(line(CY, lobby, 2), text="goodbye"),
        lambda lobby: replace(line(CY, lobby, 2), nonce=b"x" * 32),
        lambda lobby: line(CY, replace(lobby, table=b"x" * 32), 2),
    ],
    ids=["its own words", "another seat", "an empty seat", "no seat", "altered", "another nonce", "another lobby"],
)
async def test_a_guest_leaves_a_host_that_forges_a_line(room, autojump_clock, forge):
    bob, far, lobby = await at_a_scripted_hosts(room)
    far.send(forge(lobby))
    failure = await bob.end()
    assert isinstance(failure, Garbled) and failure.what == "chat" and bob.chat == []


async def test_a_host_can_neither_repeat_a_line_nor_send_one_back_to_its_author(room, autojump_clock):
    bob, far, lobby = await at_a_scripted_hosts(room)
    await say(bob, "mine")
    far.send(*far.all(LobbyChat), line(CY, lobby, 2), line(CY, lobby, 2))
    await quiet()
    assert bob.chat == [(1, "mine"), (2, "hello")]


async def test_a_flood_is_cut_short_both_ways_and_silences_nobody_else(room, autojump_clock):
    ann, bob, eve, lobby = await with_eve(room)
    eve.send(*(line(EVE, lobby, 2, "spam", number) for number in range(chat.BURST + 10)))
    await quiet()
    for _ in range(chat.BURST // 2 + 1):
        bob.do(SendChat("Bob"))
    await quiet()
    assert ann.chat == bob.chat == [(2, "spam")] * chat.BURST + [(1, "Bob")] * (chat.BURST // 2)
    assert ann.all(ChatFlood) == [ChatFlood(2)] and bob.all(ChatRefused) == [ChatRefused("fast")]
