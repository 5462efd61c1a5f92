import pytest

from tests.ui.screen.harness import Dialogue


@pytest.fixture
async def menu():
    return await Dialogue.menu("How strong?", ["Easy", "Normal", "Hard"])


@pytest.mark.parametrize(
    ("keys", "chosen"),
    [
        ("enter", 0),
        ("down enter", 1),
        ("up enter", 2),
        ("down down down tab up wheel-down enter", 1),
        ("3", 2),
        ("٢", 1),
        ("0 4 down 2", 1),
        ("x 3 enter down 2", 1),
        ("x enter down enter", 1),
        ("1 2", 0),
        ("down esc", None),
    ],
)
async def test_keys_choose_an_option_or_back_out(menu, keys, chosen):
    await menu.press(keys)
    assert menu.is_closed and menu.chosen == chosen


async def test_the_pointer_is_drawn_and_a_click_chooses(menu):
    await menu.press("down")
    assert "How strong?" in menu.text and "► [2] Normal" in menu.text and menu.text.count("►") == 1
    await menu.click(menu.find("Hard"))
    assert menu.is_closed and menu.chosen == 2


async def test_pasted_text_chooses_nothing_and_a_closed_window_backs_out(menu):
    await menu.paste("1\n")
    assert not menu.is_closed
    await menu.hang_up()
    assert menu.is_closed and menu.chosen is None


async def test_a_long_menu_scrolls_and_its_options_past_the_ninth_can_be_clicked():
    menu = await Dialogue.menu("Tables", [f"table {number}." for number in range(30)])
    assert f"↓ {30 - menu.text.count('table ')} more" in menu.text and "table 29." not in menu.text
    await menu.press("up")
    assert "table 29." in menu.text and "table 0." not in menu.text and "more" not in menu.text
    await menu.click(menu.find("table 27."))
    assert menu.chosen == 27
