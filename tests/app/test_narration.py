"""What plain mode and JSON say of the lobby, the links and a cheat."""

import json
from dataclasses import replace

import pytest
import trio
import trio.testing

from p2pspite.game.events import Outcome
from p2pspite.game.rules import Rules
from p2pspite.peer.notices import ChatFlood, NotLetInYet, WillResign
from p2pspite.peer.player import (
    AnswerRequest,
    Chat,
    Cheated,
    JoinRequest,
    JoinRequests,
    LinkChanged,
    Lobby,
    Occupant,
    Over,
    Quit,
    Rematch,
    Seated,
    SendChat,
    Started,
)
from p2pspite.protocol.audit import Findings
from p2pspite.protocol.errors import Offence, Violation
from p2pspite.store.settings import Display
from p2pspite.ui.json_player import JsonPlayer
from p2pspite.ui.plain.interface import PlainInterface
from tests.ui.chatter import WORDS
from tests.ui.typist import Typist

ANN, BOB, CY = map(Occupant, ("Ann", "Bob", "Cy"))
RULES = Rules(players=4, packs=4)
LOBBY = Lobby(RULES, (ANN, BOB, CY, None), 1)
SWAPPED = Lobby(RULES, (ANN, CY, BOB, None), 2)
SEATED = Seated(1, ("Ann", "Bob", "Cy", "Di"), RULES, "guest")
BREACHES = (Violation(1, 30, "ace", Offence("kept-ace")), Violation(1, 3, "order", Offence("unseeded-shuffle", 0)))
CHEATED = Cheated(BREACHES[0], Findings(BREACHES, None, 40))
HOSTING = replace(SEATED, seat=0, role="host")
MUM = JoinRequest(1, "Mum", "192.168.1.7", "0123-4567", to_watch=False, was_turned_away=False)
EVE = JoinRequest(2, "Eve", "10.0.0.9", "89ab-cdef", to_watch=True, was_turned_away=True)
OVER = Over(Outcome(2, "payoff", 6), (0, 0, 6, 0), True, True, None, can_rematch=True)
LOST, BACK = LinkChanged("lost", "lost", "Ann", seat=0), LinkChanged("up", "connected", "Ann", seat=0)
ONE_MACHINE = "Ann and Cy play on one machine, which holds their hands."


@pytest.fixture
def plain(capsys):
    async def converse(*steps, attended=True):
        """The lines said and the commands given. A step is a line that is typed, or an event."""
        console = Typist()
        given = []

        async def listen():
            for _ in steps:
                given.append(await player.command())

        async with (
            PlainInterface(console, Display(bell=False), attended).seat() as player,
            trio.open_nursery() as nursery,
        ):
            nursery.start_soon(listen)
            for step in steps:
                console.type(step) if isinstance(step, str) else player.tell(step)
                await trio.testing.wait_all_tasks_blocked()
            nursery.cancel_scope.cancel()
        return capsys.readouterr().out.splitlines(), given

    return converse


@pytest.fixture
def as_json(capsys):
    def events(*told):
        player = JsonPlayer(Typist(), False)
        for event in told:
            player.tell(event)
        return list(map(json.loads, capsys.readouterr().out.splitlines()))

    return events


async def test_chat_in_the_lobby_is_by_whoever_had_the_seat_then(plain):
    steps = Chat(3, "early"), LOBBY, Chat(2, "one"), SWAPPED, Chat(2, "two"), ChatFlood(1), SEATED, "log"
    said, _ = await plain(*steps)
    assert "Cy is sending chat too fast, so some of it is not shown." in said
    assert [line for line in said if " say" in line and "TEXT" not in line] == [
        "Seat 3 says: early",
        "Cy says: one",
        "You say: two",
    ] * 2


@pytest.mark.parametrize(
    ("seat", "attended", "given"), [(0, True, 1), (1, True, 1), (None, True, 0), (0, False, 0), (1, False, 0)]
)
async def test_a_person_with_a_seat_chats_in_the_lobby_and_a_script_waits(plain, seat, attended, given):
    said, commands = await plain(replace(LOBBY, seat=seat), "hello", "say hello", attended=attended)
    assert commands == [SendChat("hello")] * given
    assert sum("say TEXT" in line or "begin with say" in line for line in said) == 2 * given


async def test_the_help_at_a_table_for_two_has_the_hold_and_no_swap(plain):
    said, _ = await plain(Lobby(Rules(), (ANN, None), 0))
    assert [line.split()[0] for line in said if line.startswith("  ")] == [
        "computer",
        "phone",
        "remove",
        "hold",
        "start",
    ]


@pytest.mark.parametrize("table", [LOBBY, SEATED, replace(SEATED, seat=None, role="watcher")])
async def test_seats_on_one_machine_are_told_at_once_and_on_asking(plain, as_json, table):
    table = replace(table, shared=((0, 2),))
    said, _ = await plain(table, "seats")
    assert said.count(ONE_MACHINE) == 2 and as_json(table)[0]["shared"] == [[0, 2]]


async def test_a_guest_at_the_door_is_told_so_and_can_leave(plain):
    assert await plain(NotLetInYet(), "quit") == (["The host has yet to let you in."], [Quit()])


def test_json_has_chat_and_notices_before_there_is_a_match(as_json):
    join_requests, _, chat, flood = as_json(NotLetInYet(), LOBBY, Chat(2, "hi"), ChatFlood(2))
    assert chat == {"event": "chat", "seat": 2, "text": "hi"}
    assert "let you in" in join_requests["message"] and flood["message"].startswith("Cy is")


@pytest.mark.parametrize(("cause", "words"), [("quit", "has quit"), ("stopped", "had to stop"), ("closed", "for good")])
async def test_why_a_seat_has_left_is_told(plain, as_json, cause, words):
    left = LinkChanged("left", cause, "Cy", seat=2)
    link = as_json(SEATED, left)[-1]
    assert (link["state"], link["cause"], link["seat"]) == ("left", cause, 2) and words in link["message"]
    said, _ = await plain(SEATED, left, "quit")
    assert link["message"] in said and ("p2pspite abandon" in said[-2]) == (cause == "closed")


@pytest.mark.parametrize("attended", [True, False], ids=["a person", "a bot, or piped output"])
@pytest.mark.parametrize("table", [replace(LOBBY, seat=0), HOSTING])
async def test_a_host_hears_each_request_once_and_answers_it_by_its_number(plain, table, attended):
    steps = JoinRequests((MUM,)), JoinRequests((MUM, EVE)), "refuse 2", "Admit ۱", "admit 1"
    said, given = await plain(table, *steps, attended=attended)
    assert given == [AnswerRequest(2, False), AnswerRequest(1, True)] and said[-1] == "Nobody is waiting to be let in."
    assert [line for line in said if " asks " in line] == [
        'Somebody new, at 192.168.1.7, asks to play as "Mum". Type admit 1 to let them in, or refuse 1.',
        'Somebody you turned away, at 10.0.0.9, asks to watch as "Eve". Type admit 2 to let them in, or refuse 2.',
    ]


async def test_no_word_lets_anybody_in_and_nor_does_the_number_of_one_who_has_gone(plain):
    words = [word for word in WORDS if word != "say"]
    steps = JoinRequests((MUM, EVE)), JoinRequests((EVE,)), *words, "admit", "admit Eve", "yes", "admit 1"
    said, given = await plain(HOSTING, *steps)
    assert given == [] and "needs the number of a request" in said[-1] and "admit 2" in said[-1]


@pytest.mark.parametrize("cause", ["quit", "stopped", "closed"])
@pytest.mark.parametrize(("table", "effect"), [(HOSTING, "for everybody"), (SEATED, "nobody can finish it")])
async def test_whoever_waits_for_an_absent_seat_can_keep_the_match_or_close_it(plain, table, effect, cause):
    away = table, LinkChanged("left", cause, "Cy", seat=2), WillResign(3, False)
    said, given = await plain(*away, "close", "no", "yes")
    assert given == [] and any("close" in line and "type" in line for line in said)
    assert effect in " ".join(said) and "it goes on" not in " ".join(said)
    assert (await plain(*away, "close", "yes"))[1] == [Quit(for_good=True)]
    assert (await plain(*away, "quit", "yes"))[1] == [Quit()]


async def test_a_match_at_which_everybody_is_present_cannot_be_closed(plain):
    for steps in (("close", "yes"), (LOST, "close", BACK, "yes")):
        assert (await plain(SEATED, *steps))[1] == []


@pytest.mark.parametrize("steps", [(OVER, LOST), (LOST, OVER)])
async def test_a_link_that_is_lost_after_the_match_keeps_the_player_and_their_wish_for_a_rematch(plain, steps):
    said, given = await plain(SEATED, *steps, "rematch", BACK)
    assert given == [Rematch()] and not any("left" in line or "no rematch" in line for line in said)


@pytest.mark.parametrize("table", [SEATED, replace(SEATED, seat=None, role="watcher")])
async def test_nobody_goes_until_the_host_has_left(plain, table):
    steps = table, replace(OVER, can_rematch=table.seat is not None), LOST
    assert (await plain(*steps))[1] == []
    said, given = await plain(*steps, LinkChanged("left", "gone", "Ann", seat=0))
    assert given[0] == Quit() and ("Ann has left, so there can be no rematch." in said) == (table is SEATED)


async def test_a_match_that_is_not_settled_says_why_there_is_no_rematch(plain):
    said, given = await plain(SEATED, LOST, replace(OVER, can_rematch=False), "rematch")
    assert given == [] and "no rematch until" in said[-1] and not any("Type rematch" in line for line in said)


async def test_a_host_who_withdrew_is_offered_the_rematch(plain):
    said, given = await plain(HOSTING, Started(1, (None, b"b", b"c", b"d"), (0,) * 4), OVER, "rematch")
    assert given == [Rematch()] and said[-1] == "Waiting for Bob, Cy and Di to agree."


@pytest.mark.parametrize("attended", [True, False])
async def test_the_deal_shows_no_hash(plain, attended):
    said, _ = await plain(SEATED, Started(0, (b"\xab" * 32,) * 4, (0,) * 4), attended=attended)
    assert said[-1] == "Game 1." and "abab" not in " ".join(said)


async def test_the_hashes_are_in_the_log(plain):
    said, _ = await plain(SEATED, Started(0, (b"\xab" * 32,) * 4, (0,) * 4), "log")
    assert sum("abab" in line for line in said) == 4


async def test_every_breach_is_told_and_json_has_them_in_one_violation(plain, as_json):
    _, violation = as_json(SEATED, CHEATED)
    assert (violation["event"], violation["position"], violation["rule"]) == ("violation", 30, "ace")
    assert [(one["position"], one["rule"]) for one in violation["breaches"]] == [(30, "ace"), (3, "order")]
    said, _ = await plain(SEATED, CHEATED)
    assert all("entry 30" in text and "entry 3:" in text for text in (" ".join(said), violation["message"]))
