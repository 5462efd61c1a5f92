"""What a terminal shows is worked out here by a library's bidirectional algorithm."""

import re

import pytest
from bidi import get_display

from p2pspite.text.direction import MARKS, presentable
from p2pspite.text.language import ENGLISH, _, catalogue, directed, joined, speaking
from p2pspite.text.play import score_line
from p2pspite.ui.screen.pages.keys import Hotkey, caps
from p2pspite.ui.screen.toolkit.grid import Button, Grid, Rect
from p2pspite.ui.screen.toolkit.measure import width
from p2pspite.ui.screen.toolkit.panels import Chip, Line, draw_rows, labelled, rows_of
from p2pspite.ui.screen.toolkit.theme import Ink, Paper
from p2pspite.ui.streams import for_terminal
from tests.ui.screen.harness import lines_of

CARDS = "│7♥│ [1] │9♠│ [2] 20"
RIGHT, USUAL = "\x1b[2 k", "\x1b[0 k"


@pytest.fixture(autouse=True)
def outside_tmux(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("TMUX", raising=False)


def bare(text):
    return text.translate(dict.fromkeys(map(ord, MARKS)))


def marked(grid):
    marks = grid.marks(0)
    return [cell + marks.get(x, "") for x, cell in enumerate(grid.cells[0])]


def shown(grid):
    return bare(get_display("".join(marked(grid)), base_dir="L"))


def alone(text):
    grid = Grid(80, 1)
    grid.put(1, 0, text)
    return grid


def row(left, right=""):
    grid = Grid(80, 1)
    grid.put(1, 0, left)
    grid.put(30, 0, CARDS)
    grid.put(52, 0, right)
    return grid


@pytest.mark.parametrize("code", ["en", "fa"])
@pytest.mark.parametrize("left", ["علی", "دسته‌ها 20", "(host) علی ٣", "語 שלום!", "سلام \u202e\u2067("])
def test_cards_and_keys_stay_in_place_between_right_to_left_words(code, left):
    with speaking(catalogue(code)):
        grid = row(left, "رضا) 5")
        assert CARDS not in get_display(lines_of(grid)[0], base_dir="L")  # as it would be without the marks
        assert width(shown(grid).partition(CARDS)[0]) == 30


def test_the_two_ends_of_a_sentence_that_a_card_covers_stay_apart():
    with speaking(catalogue("fa")):
        grid = Grid(40, 1)
        grid.put(1, 0, "ا" * 10 + "ب" * 20)
        grid.fill(Rect(11, 0, 8, 1), Paper.PANEL)
        grid.put(12, 0, "7♥ 9♠")
        assert shown(grid) == lines_of(grid)[0]


def test_persian_names_keep_their_places_in_an_english_sentence():
    assert f"{'علی'[::-1]} 12, {'رضا'[::-1]} 7" in shown(alone(score_line((12, 7), ("علی", "رضا"))))


def test_what_is_said_to_a_program_has_no_marks():
    with speaking(ENGLISH):
        assert score_line((12, 7), ("علی", "رضا")) == "Score: علی 12, رضا 7."


def test_a_mistyped_word_is_quoted_without_a_mark_inside():
    assert _("{value!r} is not a whole number.").format(value="پنج").startswith("'پنج'")


def test_a_finished_sentence_keeps_its_own_marks_and_nothing_that_steers():
    assert presentable("a\u200e\u202eb\x1b\u2067") == "a\u200e\ufffdb\ufffd\ufffd"


@pytest.mark.parametrize(
    "typed",
    [
        "7H c1",
        "7 c1",
        "swap 1 2",
        "--ui plain",
        "/home/ann/a-1.spite",
        "[::1]:4000",
        "123 456",
        "0123-4567",
        "10♥",
        "Computer 1 (hard)",
    ],
)
@pytest.mark.parametrize("filled", [False, True], ids=["translated", "filled in"])
def test_what_is_typed_or_compared_keeps_its_order_in_a_persian_sentence(typed, filled):
    with speaking(catalogue("fa")):
        sentence = directed(f"بنویسید {'{typed}' if filled else typed} و بس.").format(typed=typed)
        line, on_screen = for_terminal(f"{sentence}\n"), shown(row(sentence))
    assert line.startswith(RIGHT) and line.endswith(f"\n{USUAL}") and typed in line
    line = line.removeprefix(RIGHT).removesuffix(f"\n{USUAL}")
    assert bare(line) == bare(sentence)
    assert typed in bare(get_display(line, base_dir="R")) and typed in on_screen


def test_a_command_at_the_end_of_a_sentence_is_copied_without_marks():
    with speaking(catalogue("fa")):
        cells = marked(row("", "بزنید: p2pspite resume"))
    assert "".join(cells[59:74]) == "p2pspite resume"


def test_lines_without_right_to_left_letters_are_left_alone():
    with speaking(catalogue("fa")):
        assert for_terminal("  p2pspite join 10.0.0.1\nZoë\n") == "  p2pspite join 10.0.0.1\nZoë\n"


def test_in_persian_a_key_is_to_the_right_of_what_it_does():
    grid = Grid(17, 1)
    with speaking(catalogue("fa")):
        grid.buttons(grid.area, 0, [Button("r", "ااا"), Button("q", "ببب")])
        assert shown(grid).strip() == "ااا [r] ببب [q]"


@pytest.mark.parametrize(("said", "seen"), [("2♥ 3♠", "3♠ 2♥"), ("Bob 5", "5 Bob"), ("'--payoff'", "'--payoff'")])
def test_cards_counts_and_quotes_follow_the_persian_sentence(said, seen):
    with speaking(catalogue("fa")):
        assert f" {seen} " in shown(row(directed("بازی {said} کرد").format(said=joined(" ", said.split()))))


@pytest.mark.parametrize("inside", ["20", "Bob", "Computer (easy)"])
@pytest.mark.parametrize("rest", [" کارت)", " کارت", ""], ids=["closed", "wrapped", "wrapped at once"])
def test_a_bracket_of_the_persian_sentence_opens_to_the_left_of_the_word_before_it(inside, rest):
    with speaking(catalogue("fa")):
        sentence = directed("با {rules} ({inside}" + rest).format(rules="standard", inside=inside)
        assert re.search(rf"{re.escape(inside)}[()] standard", shown(alone(sentence)))


def drawn(lines):
    grid = Grid(40, 1)
    draw_rows(grid, 1, 0, rows_of(lines, 38))
    return shown(grid).split()


def test_in_persian_the_key_that_is_told_of_first_is_on_the_right():
    with speaking(catalogue("fa")):
        assert drawn(labelled({caps(Hotkey.RESIGN, Hotkey.QUIT): "ااا ببب"})) == ["ببب", "ااا", "[q]", "[r]"]


def test_in_persian_a_list_of_cards_begins_at_its_label():
    chips = tuple(Chip(text, Ink.TEXT, Paper.PANEL) for text in ("A♠", "2♥", "3♦"))
    with speaking(catalogue("fa")):
        assert drawn([Line(label="ااا  ", chips=chips)]) == ["3♦", "2♥", "A♠", "ااا"]


def test_in_tmux_a_persian_line_runs_from_the_right_by_its_marks_alone(monkeypatch):
    monkeypatch.setenv("TERM", "tmux-256color")
    with speaking(catalogue("fa")):
        line = for_terminal(directed("ااا 7H c1 ببب.\n"))
    assert bare(line) == " ااا 7H c1 ببب.\n"
    assert bare(get_display(line[:-1], base_dir="L")) == " .ببب 7H c1 ااا"
