"""What lies over the table or under it: sheets, questions and chat."""

import re

import pytest

from tests.ui.screen.harness import ME


@pytest.mark.parametrize(("key", "title"), [("?", "How to play"), ("l", "Log"), ("i", "Every stack")])
@pytest.mark.parametrize("closing", ["esc", "enter", "q", "the same"])
async def test_a_sheet_keeps_keys_from_the_table_until_it_is_closed(table, key, title, closing):
    before = table.text
    await table.press(f"{key} a 1")
    assert table.sheet.startswith(title)
    await table.press(key if closing == "the same" else closing)
    assert table.text == before and table.sent() == []


async def test_the_piles_sheet_lists_every_stack_from_bottom_to_top_and_follows_play(seated):
    await seated.resize(100, 40)
    await seated.deal("hand: 3D 9D / 7C; sides: 4D, 8S 6H / 5C JH; centre: 2")
    await seated.press("a 1 i")
    assert "Bob side 1 5♣ J♥ side 2 empty" in seated.sheet and "Ann side 1 4♦ side 2 8♠ 6♥ side 3 empty" in seated.sheet
    assert "centre 1 A♠ 2♠ centre 2 empty" in seated.sheet
    assert not any(hidden in seated.sheet for hidden in ("pay-off", "stock", "7♣"))
    await seated.accept()
    assert "centre 1 A♠ 2♠ 3♦ centre 2" in seated.sheet


async def test_a_click_on_the_opponents_side_stacks_opens_the_piles(table):
    await table.click(table.find("5♣"))
    assert table.sheet.startswith("Every stack")
    await table.click(table.find("[Esc] close"))
    assert not table.sheet


async def test_the_piles_sheet_does_not_open_before_the_deal(seated):
    await seated.press("i")
    assert not seated.sheet
    await seated.deal()
    assert not seated.sheet


async def test_help_scrolls_from_the_keys_to_this_table_and_stops_at_both_ends(table):
    await table.press("?")
    top = table.sheet
    assert "Pick up your pay-off card." in top and "[PgDn] more" in top and "[PgUp]" not in top
    await table.press("up down")
    assert table.sheet != top and "[PgUp] back" in table.sheet
    await table.press("up")
    assert table.sheet == top
    await table.press("end")
    end = table.sheet
    assert "Record: match.spite" in end and "bb" * 32 in end and "[PgDn]" not in end
    await table.press("page-down up")
    assert "match.spite" not in table.sheet
    await table.press("home")
    assert table.sheet == top


async def test_the_log_opens_at_its_end_and_pages_back_without_skipping_a_line(table):
    def shown():
        return [int(number) for number in re.findall(r"line (\d+)", table.sheet)]

    for number in range(40):
        await table.chat(f"line {number}")
    await table.press("page-up")
    last = shown()
    assert table.sheet.startswith("Log") and last[-1] == 39
    await table.click(table.find("[PgUp] back"))
    assert shown()[-1] == last[0] - 1
    await table.press("page-down wheel-up")
    assert shown()[-1] == 36
    await table.press("home")
    assert "Ann against Bob" in table.sheet and "Game 1" in table.sheet


async def test_the_log_tells_both_players_moves_and_a_wide_window_always_shows_it(table):
    await table.move("g 6")
    await table.play("AH c2")
    assert "Game 1" not in table.text
    await table.press("l")
    assert "You discard the jack of clubs on side stack 1. " in table.sheet
    assert "Bob plays the ace of hearts from the hand to centre stack 2." in table.sheet
    await table.press("l")
    await table.resize(200, 45)
    assert not table.sheet and "Game 1" in table.text and "You discard the jack of clubs" in table.text


@pytest.mark.parametrize(
    ("key", "question", "yes", "command"), [("q", "Quit?", "0", "quit"), ("r", "Resign?", "ctrl-r", "resign")]
)
async def test_quitting_and_resigning_need_a_yes_at_once(table, key, question, yes, command):
    for no in ("n", "y", "1", "esc", "enter", "space", "a", key):
        await table.press(f"esc {key}")
        assert table.sheet.startswith(question)
        await table.press(f"{no} {yes}")
        assert not table.sheet and table.sent() == []
    await table.press(f"esc {key} {yes} {key.upper()}")
    await table.click(table.find(f"[{yes.replace('ctrl-r', 'Ctrl-R')}] {command}"))
    assert table.sent() == [command] * 2


async def test_a_closed_window_quits_without_a_question(table):
    await table.press("tab")
    await table.hang_up()
    assert table.sent() == ["quit"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("", "one two"),
        ("backspace", "one tw"),
        ("left left X", "one tXwo"),
        ("home delete right X", "nXe two"),
        ("ctrl-a X ctrl-e Y", "Xone twoY"),
        ("home backspace left end delete right X", "one twoX"),
        ("ctrl-w", "one"),
        ("left left left ctrl-u", "two"),
        ("f5 up tab", "one two"),
    ],
)
async def test_a_line_of_chat_can_be_edited(table, keys, said):
    await table.type("\tone two")
    await table.press(f"{keys} enter")
    assert table.sent() == [f"say {said}"] and "Say:" not in table.keys


async def test_keys_typed_into_chat_do_nothing_else_and_an_empty_line_is_not_sent(table):
    await table.type("\ta1 qy?")
    assert table.keys.startswith("Say: a1 qy?") and table.cursor == (len(" Say: a1 qy?"), 23) and not table.sheet
    await table.press("ctrl-u space enter")
    assert table.sent() == [] and table.cursor is None


async def test_half_a_line_outlasts_the_opponents_chat_and_escape(table):
    await table.type("\thalf a li")
    await table.chat("hurry up")
    assert "Bob: hurry up" in table.text and "Say: half a li" in table.keys
    await table.press("esc")
    assert "Say:" not in table.keys and table.sent() == []
    await table.type("\tne")
    await table.click(table.find("[Enter] send"))
    assert table.sent() == ["say half a line"]


async def test_a_pasted_line_break_does_not_send_and_a_long_line_scrolls_and_is_cut(table):
    await table.press("tab")
    await table.paste("a\nb" + "." * 196 + "XYZ")
    assert table.sent() == [] and "..X " in table.keys and "[Enter] send" in table.keys
    await table.press("enter")
    assert table.sent() == ["say a b" + "." * 196 + "X"]


async def test_chat_stays_in_view_through_the_next_turn(table):
    await table.chat("good luck")
    await table.move("g 6")
    await table.play("10C s2")
    assert "Bob: good luck" in table.text
    await table.move("f 6")
    await table.play("8C s2")
    assert "good luck" not in table.text


async def test_the_bell_rings_for_the_opponents_chat_until_it_is_turned_off(table):
    await table.chat("mine", seat=ME)
    rings = table.rings
    await table.chat("theirs")
    await table.chat("mine", seat=ME)
    assert table.rings == rings + 1
    await table.press("b")
    await table.chat("again")
    assert table.prompt == "The bell is off." and table.rings == rings + 1
