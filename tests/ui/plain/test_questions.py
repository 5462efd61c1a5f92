"""What plain mode asks a person, and never asks a script."""

import errno
import random
from pathlib import Path

import pytest
import trio
import trio.testing

from p2pspite import bots
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
from p2pspite.peer.player import Chat, Decision, Position, Seated, Turn
from p2pspite.store.settings import Display
from p2pspite.text import command_words
from p2pspite.ui.plain.interface import PlainInterface
from tests.ui.chatter import PHRASES, chatter
from tests.ui.typist import Typist

# Every card fits, and the wild ones fit in one way only.
ALL_FIT = "payoff: 9H; hand: AH AS QD KS JK; centre: 0, 0, 0"
QUEEN_FITS = "payoff: 9H; hand: QD 5S; centre: 11"


@pytest.fixture
def obeyed():
    async def first_command(position, *steps, attended=True):
        """In words, or None. A step is a line that is typed, or an event."""
        console = Typist()
        rules, given = Rules(jokers=True), []

        async def listen():
            given.append(await player.command())

        async with PlainInterface(console, Display(), attended).seat() as player, trio.open_nursery() as nursery:
            player.tell(Seated(0, ("Ann", "Bob"), rules, "host"))
            player.tell(Turn(from_text(position, rules).view(0), Position(b"", 0)))
            nursery.start_soon(listen)
            for step in steps:
                console.type(step) if isinstance(step, str) else player.tell(step)
                await trio.testing.wait_all_tasks_blocked()
                await trio.testing.wait_all_threads_completed()
                await trio.testing.wait_all_tasks_blocked()
            nursery.cancel_scope.cancel()
        return next((str(one.choice) if isinstance(one, Decision) else type(one).__name__ for one in given), None)

    return first_command


@pytest.mark.parametrize(
    ("line", "question", "command"),
    [
        ("q s4", "You could still play", "QD s4"),
        ("quit", "yes to quit", "Quit"),
        ("exit", "yes to quit", "Quit"),
        ("resign", "gives the match to Bob", "Resign"),
        ("q", "Play the queen to", "QD c1"),
    ],
)
async def test_a_person_is_asked_first_and_a_script_is_not(obeyed, capsys, line, question, command):
    assert await obeyed(QUEEN_FITS, line, attended=False) == command and question not in capsys.readouterr().out
    assert await obeyed(QUEEN_FITS, line) is None and question in capsys.readouterr().out
    assert await obeyed(QUEEN_FITS, line, "Yes") == command
    assert await obeyed(QUEEN_FITS, line, "no", "yes") is None
    assert await obeyed(QUEEN_FITS, line, "q c1") == "QD c1"
    assert await obeyed(QUEEN_FITS, line, Chat(1, "still there?"), "yes") is None


async def test_a_discard_needs_no_yes_if_it_is_typed_again_or_nothing_fits(obeyed):
    assert await obeyed(QUEEN_FITS, "q s4", "q s4") == await obeyed("payoff: 9H; hand: QD", "q s4") == "QD s4"


@pytest.mark.parametrize("letter", "зπح")
async def test_a_lone_letter_of_another_keyboard_plays_no_card_unasked(obeyed, letter):
    assert await obeyed("payoff: AH 9H; hand: 5S", letter) is None
    assert (
        await obeyed("payoff: AH 9H; hand: 5S", letter, "yes") == await obeyed("payoff: AH 9H; hand: 5S", "p") == "p c1"
    )


async def test_the_discard_that_the_hint_gives_is_made_at_once(obeyed):
    position = "payoff: 9H 9S / 5D; hand: 4S 9D; centre: 3"  # the 4 fits, and would let the opponent win
    move = bots.hint(from_text(position, Rules(jokers=True)).view(0)).move
    assert move.is_discard and await obeyed(position, "hint", str(move)) == str(move)
    assert await obeyed(position, f"{move.source} s{(move.target.index + 1) % 4 + 1}") is None


async def test_no_line_of_chat_without_say_resigns_quits_or_moves(obeyed):
    rng = random.Random(0)
    for text in [*PHRASES, *(chatter(rng).split("\n")[0] for _ in range(50))]:
        for position in (ALL_FIT, QUEEN_FITS):
            assert await obeyed(position, text, text) is None, text


OWN_WORDS = {"yes": "ja, بله", "no": "nein, نه", "resign": "aufgeben", "say": "sag", "centre": "mitte", "to": "auf"}
OWN_WORDS |= {"queen": "dame, بی‌بی", "diamonds": "karo, خشت", "the": "die, stapel", "five": "fünf", "side": "ablage"}


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        (["die Karo-Dame auf Mitte 1"], "QD c1"),
        (["بيبي خشت c۱"], "QD c1"),
        (["queen of diamonds to centre 1"], "QD c1"),
        (["fuenf Ablage 2", "JA"], "5S s2"),
        (["aufgeben", "بله"], "Resign"),
        (["aufgeben", "yes"], "Resign"),
        (["resign", "نه"], None),
        (["sag ja, Dame"], "SendChat"),
    ],
)
async def test_the_words_of_the_language_are_taken_as_well_as_the_english(obeyed, monkeypatch, typed, command):
    monkeypatch.setattr(command_words, "pgettext", lambda _context, word: OWN_WORDS.get(word, word))
    assert await obeyed(QUEEN_FITS, *typed) == command
    assert command_words.in_english("Sag  ja,  Dame") == "say ja,  Dame"


async def test_what_the_system_refuses_after_a_match_is_told_and_ends_nothing(obeyed, capsys, monkeypatch):
    def check(*_given):
        raise OSError(errno.EMFILE, "")

    monkeypatch.setattr("p2pspite.store.verdicts.check", check)
    monkeypatch.setattr("p2pspite.app.match_model.Model.finished_record", Path("a.spite"))
    assert await obeyed(QUEEN_FITS, "review", "QD c1") == "QD c1"
    assert "Too many open files" in capsys.readouterr().out
