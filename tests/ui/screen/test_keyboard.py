"""Keys by their place, in other scripts and layouts."""

import re

import pytest

from p2pspite.app.moves import PLACES
from p2pspite.store.settings import LAYOUTS
from p2pspite.ui import keyboards
from p2pspite.ui.screen.pages.keys import Hotkey
from tests.ui.screen.harness import Dialogue

# What the keys a s d f g, z x c v, 1, u and l, and q and y type.
TYPED = {
    "Persian": "شسیبلظطزر۱عمضغ",
    "Arabic": "شسيبلئءؤر١عمضغ",
    "Russian": "фывапячсм1гдйн",
    "Russian with Caps Lock": "ФЫВАПЯЧСМ1ГДЙН",
    "Greek": "ασδφγζχψω1θλ;υ",
    "Hebrew": "שדגכעזסבה1וך/ט",
    "Korean": "ㅁㄴㅇㄹㅎㅋㅌㅊㅍ1ㅕㅣㅂㅛ",
}


@pytest.mark.parametrize("script", TYPED)
async def test_another_script_needs_no_setting(table, script):
    typed = str.maketrans("asdfgzxcv1ulqy", TYPED[script])
    for keys in ("a 1", "u 0", "a 1", "s 1", "d 1"):
        await table.move(keys.translate(typed))
    await table.press("l".translate(typed))
    assert table.sheet.startswith("Log")
    await table.press("esc " + "g 6".translate(typed))
    await table.press("q 0".translate(typed))
    assert table.sent() == ["AS c1", "undo", "AS c1", "2S c1", "3S c1", "JC s1", "quit"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_letter_that_is_shown_presses_its_key_and_no_two_are_alike(layout):
    with keyboards.using(lambda: layout):
        at_the_table = [
            Hotkey.HELP,
            Hotkey.RULES,
            Hotkey.LOG,
            Hotkey.PILES,
            Hotkey.BELL,
            Hotkey.CHAT,
            Hotkey.QUIT,
            Hotkey.HINT,
            Hotkey.UNDO,
            Hotkey.RESIGN,
        ]
        keys = [*PLACES, *(action.key for action in at_the_table)]
        assert len({keyboards.label(key) for key in keys}) == len(keys)
        for key in [*keys, *(action.key for action in Hotkey)]:
            assert keyboards.place(keyboards.label(key), beside="e") == key


@pytest.mark.parametrize(
    ("layout", "shown", "keys"),
    [("azerty", "pqsdfgwxcv", ("q 1", "g 6", "a 0")), ("qwertz", "pasdfgyxcv", ("a 1", "g 6", "q 0"))],
)
async def test_a_named_layout_shows_and_takes_its_own_letters(open_table, layout, shown, keys):
    with keyboards.using(lambda: layout):
        table = await open_table()
        await table.sit()
        await table.deal()
        assert "".join(re.findall(r"\[(\D)\]", next(line for line in table.lines if "[p]" in line))) == shown
        assert f"[{keys[2][0]}] quit" in table.keys
        await table.move(keys[0])
        await table.move(keys[1])
        await table.press(keys[2])
    assert table.sent() == ["AS c1", "JC s1", "quit"]


@pytest.mark.parametrize(
    ("beside", "typed"), [("ф", "ьбю."), ("ש", "צתץ."), ("یک مسئله", "پو./"), ("ؤ", "ةوزظ"), ("a", "m,./")]
)
def test_the_partners_keys_follow_the_script(beside, typed):
    assert "".join(keyboards.place(char, beside) for char in typed) == "m,./"


@pytest.mark.parametrize(
    ("name", "meant"), [("ctrl к", "ctrl r"), ("ctrl ز", "ctrl c"), ("ctrl z", "ctrl z"), ("к", "к")]
)
def test_a_control_key_is_known_in_any_script(name, meant):
    assert keyboards.in_latin(name) == meant


@pytest.mark.parametrize("key", ["e", "у", "é", "f5", "up"])
async def test_a_key_that_means_nothing_says_where_to_look(table, key):
    await table.press(key)
    assert table.prompt.startswith("That key does nothing here.") and "[?] lists the keys." in table.prompt


async def test_azertys_digit_row_takes_shift_and_says_so(open_table):
    with keyboards.using(lambda: "azerty"):
        table = await open_table()
        await table.sit()
        await table.deal()
        await table.press("q é")
        assert table.sent() == [] and table.prompt == "For a digit, hold Shift."
        await table.press("Q 2")  # as with Caps Lock
    assert table.sent() == ["AS c2"]


async def test_the_rules_are_one_key_away(seated):
    await seated.sit(forced_aces=True)
    await seated.deal()
    assert "[k]" in seated.status
    await seated.press("k")
    assert seated.sheet.startswith("The rules at this table Rules:") and "aces" in seated.sheet


@pytest.mark.parametrize(("key", "chosen"), [("۲", 1), ("١", 0)])
async def test_a_menu_takes_another_script(key, chosen):
    menu = await Dialogue.menu("Which?", ["one", "two"])
    await menu.press(key)
    assert menu.is_closed and menu.chosen == chosen


def test_a_persian_word_with_a_hamza_does_not_make_the_keyboard_arabic():
    assert "".join(keyboards.place(char, beside="یکمسئله") for char in "ظطزر") == "zxcv"


async def test_word_of_a_key_that_means_nothing_does_not_hide_the_next_turns_prompt(table):
    await table.press("a 1")
    await table.press("f5")
    assert "does nothing" in table.prompt
    await table.accept()
    assert "does nothing" not in table.prompt
