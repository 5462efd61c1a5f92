"""Plain mode as it is heard, and as it is typed on other keyboards."""

import os

import pytest
import trio
import trio.testing

from p2pspite.game.cards import BY_NAME
from p2pspite.game.events import Outcome, Played
from p2pspite.game.moves import Centre, Move, Side
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
from p2pspite.peer.player import Changed, Chat, LinkChanged, Over, Position, Quit, Seated, Turn
from p2pspite.store.settings import Display
from p2pspite.ui.plain.interface import PlainInterface
from tests.ui.plain.test_questions import QUEEN_FITS, obeyed  # noqa: F401
from tests.ui.typist import Typist

# ruff: noqa: F811

TABLE = "payoff: 9H; hand: KS 4D JK 2C 4H; centre: 3, 8"


@pytest.fixture
def heard(obeyed, capsys):
    async def replies(position, *steps):
        """What is said after each step."""
        await obeyed(position, *steps)
        said = capsys.readouterr().out.replace(os.linesep, "\n")
        return [reply.strip() for reply in said.split("Your move:")[1:-1]]

    return replies


async def test_a_hand_is_sorted_and_has_suits_only_when_asked(heard):
    bare, _, suited, _, again = await heard(TABLE, "hand", "suits", "hand", "suits", "hand")
    assert bare == again == "Your hand: 2, 4, 4, king, joker."
    assert suited.startswith("Your hand: 2 of clubs, 4 of diamonds,")


async def test_a_suit_that_was_typed_is_named_in_the_refusal(heard):
    assert await heard(TABLE, "4s c1") == ["There is no 4 of spades in your hand."]


async def test_moves_names_each_distinct_play_once_as_it_is_typed(heard):
    [told] = await heard(TABLE, "moves")
    typed = [line.rpartition(": ")[2] for line in told.splitlines()[:-1]]
    assert typed == ["p c2.", "K c1, K c2 or K c3.", "4 c1.", "JK c1, JK c2 or JK c3."]


async def test_a_play_is_answered_with_one_line(obeyed, capsys):
    view = from_text("payoff: 9H; hand: 2C; centre: 4", Rules()).view(0)
    played = Changed(view, (Played(0, Move(Side(1), Centre(0)), BY_NAME["4D"], 4),))
    await obeyed(TABLE, played, Turn(view, Position(b"", 1)))
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "You play the 4 from side stack 2 to centre stack 1. Centre stack 1 now needs a 5.",
        "Your move: ",
    ]


async def test_repeat_says_the_last_thing_and_log_only_what_happened(heard):
    *_, stock, repeated, log = await heard(TABLE, Chat(1, "one"), Chat(1, "two"), "stock", "repeat", "log ۲")
    assert stock.startswith("Stock: ") and repeated == stock and log == "Bob says: one\nBob says: two"


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        (["ض ز۱"], "QD c1"),
        (["й с1"], "QD c1"),
        (["й"], None),
        (["куышпт"], None),
        (["куышпт", "н"], None),
        (["куышпт", "repeat", "нуы"], "Resign"),
        ([";θιτ"], None),
        (["ыфн привет"], "SendChat"),
        (["привет"], None),
    ],
)
async def test_another_layout_is_understood_and_still_gets_the_usual_questions(obeyed, typed, command):
    assert await obeyed(QUEEN_FITS, *typed) == command


async def test_a_script_has_no_layout(obeyed, capsys):
    assert await obeyed(QUEEN_FITS, "куышпт", attended=False) is None
    assert "not a move or a command. Type moves" in capsys.readouterr().out


@pytest.mark.parametrize(("attended", "host_leaves", "stays"), [(True, False, True), (True, True, False), (False,) * 3])
async def test_a_person_who_watches_stays_for_a_rematch_while_the_host_does(
    monkeypatch, capsys, nursery, attended, host_leaves, stays
):
    seated, left = Seated(None, ("Ann", "Bob"), Rules(), "watcher", "1234 5678"), []

    async def listen():
        left.append(await player.command())

    async with PlainInterface(Typist(), Display(), attended).seat() as player:
        nursery.start_soon(listen)
        player.tell(seated)
        player.tell(Over(Outcome(0, "resigned", 20), (20, 0), True, True, None, can_rematch=False))
        if host_leaves:
            player.tell(LinkChanged("left", "gone", "Ann", seat=0))
        await trio.testing.wait_all_tasks_blocked()
    assert left == ([] if stays else [Quit()]) and ("a rematch" in capsys.readouterr().out) == attended
