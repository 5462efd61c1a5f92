"""More seats than two, and none."""

import re

import pytest

from p2pspite.game import position_text
from p2pspite.game.rules import Rules
from p2pspite.ui.screen.board.layout import Layout
from p2pspite.ui.screen.board.scene import Scene
from p2pspite.ui.screen.board.table import draw_table
from p2pspite.ui.screen.toolkit.grid import Grid
from tests.ui.screen.harness import NAMES, lines_of

FOUR = {"players": 4, "packs": 4, "centre_stacks": 5}
CROWDED = (
    "payoff: 9H 8H / 10D 2D / AH 2H 5H / JC 3C; hand: KS 2S 7D / 8C 9C / 7C 6D / 6C 6H; centre: 0, 9, 4, 1, 7;"
    "sides: 4D, 8S 6H / 3H 3D 3S QC, 10C, JD, JH / QS 5S, QD, , 9D 10H / 4C, 4H, 4S, 7H 7S; stock: " + "9S " * 40
)


@pytest.mark.parametrize("rules", [{"players": 3}, {"players": 4}, {"players": 4, "partners": True}])
async def test_a_round_of_more_seats_shows_whoever_is_playing(lobby, rules):
    await lobby.sit(packs=3, **rules)
    await lobby.deal("hand: 9D / 8C / 7C / 6C; stock: " + "9S " * 40)
    await lobby.move("a 6")
    for name, card in zip(NAMES[1 : rules["players"]], ("8C", "7C", "6C"), strict=False):
        assert f"► {name} · to play" in lobby.text and lobby.prompt == f"{name} is playing…"
        await lobby.play(f"{card} s1")
    assert "YOUR TURN" in lobby.text and "Cy discarded 7♣." in lobby.text
    await lobby.resize(100, 45)
    await lobby.press("i")
    assert "Bob side 1 8♣" in lobby.sheet and "Cy side 1 7♣" in lobby.sheet
    await lobby.resign(1)
    assert "Bob resigned" in lobby.sheet


async def test_a_round_that_is_too_long_to_tell_loses_whole_sentences(lobby):
    await lobby.sit(names=[f"Computer {number} (normal)" for number in range(4)], **FOUR)
    await lobby.deal("hand: 9D / 8C AC 2C 3C 4C / 7C 5C 6C 7D 8D / 6C AD 2D 3D 4D; stock: " + "9S " * 40)
    await lobby.move("a 6")
    await lobby.play(*"AC c1,2C c1,3C c1,4C c1,8C s1,5C c1,6C c1,7D c1,8D c1,7C s1,AD c2,2D c2,6C s1".split(","))
    assert [line[:14] for line in lobby.lines[-4:-2]] == [" ◆ Computer 2 ", " ◆ Computer 3 "]


def test_an_onlooker_sees_no_hand_and_no_keys():
    view = position_text.from_text("payoff: 9H / QD; hand: AS 2S / 3C", Rules()).game.onlooker_view()
    grid = Grid(80, 24)
    draw_table(grid, Layout.of(grid.area, view.rules), Scene(view, NAMES[:2], (0, 0), hands={}))
    text = "\n".join(lines_of(grid))
    assert all(part in text for part in ("► Ann · to play", "Bob", "9♥", "Q♦", "hand 2", "hand 1"))
    assert not any(part in text for part in ("A♠", "3♣", "[", "your"))


@pytest.mark.parametrize(("names", "shown"), [(("pi", "pi"), "pi"), (("m" * 30 + "1", "m" * 30 + "2"), "m" * 9 + "…")])
async def test_namesakes_are_told_apart_and_keep_their_spelling(lobby, names, shown):
    await lobby.sit(names=names)
    await lobby.deal()
    assert f"{shown} (guest) ─" in lobby.text and f"► {shown} (host) ·" in lobby.text
    await lobby.link("left")
    assert f"{shown} (guest) has left" in lobby.text
    await lobby.resign(0)
    assert f"{shown} (guest) wins" in lobby.sheet


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (120, 40), (140, 45), (200, 60)])
@pytest.mark.parametrize("names", [NAMES, tuple(f"{number}{'長' * 20}" for number in range(4))])
async def test_every_pay_off_card_and_side_top_of_four_seats_is_in_view(lobby, size, names):
    await lobby.sit(names=names, computers=(3,), completed="aside", **FOUR)
    await lobby.deal(CROWDED)
    await lobby.resize(*size)
    tops = "9♥ 10♦ A♥ J♣ 4♦ 6♥ Q♣ 10♣ J♦ J♥ 5♠ Q♦ 10♥ 4♣ 4♥ 4♠ 7♠".split()
    assert [top for top in tops if top not in lobby.text] == []
    assert (len(re.findall(r"pay-off \d", lobby.text)), lobby.text.count("score 0"), lobby.text.count("needs")) == (
        4,
        4,
        5,
    )
    assert all(part in lobby.text for part in ("YOUR TURN", "'s computer", "aside 0", "[5]"))


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_a_partners_piles_are_played_by_key_click_and_drag(lobby, size):
    await lobby.sit(partners=True, **FOUR)
    await lobby.deal(CROWDED)
    await lobby.resize(*size)
    assert all(part in lobby.text for part in ("Cy partner", "[o]→1", "[m]→3", "[/]→2"))
    await lobby.move("o 1")
    await lobby.click(lobby.find("5♠"))
    await lobby.accept()
    await lobby.drag(lobby.find("10♥"), target := lobby.place("2"))
    await lobby.drop(target)
    await lobby.accept()
    assert lobby.sent() == ["pp c1", "ps1 c3", "ps4 c2"]
    await lobby.press("s")
    await lobby.click(lobby.find("[,]"))
    assert lobby.sent() == [] and "only on your own" in lobby.prompt


async def test_without_a_partner_those_keys_are_text(table):
    await table.press("o")
    assert table.sent() == [] and "does nothing here" in table.prompt


async def test_a_king_is_an_ordinary_card_when_stacks_are_built_to_it(lobby):
    await lobby.sit(build_to="king")
    await lobby.deal("payoff: KH 2H; hand: 9D; centre: 0, 12")
    assert all(part in lobby.text for part in ("needs K", "[p]→2")) and "wild" not in lobby.text


async def test_those_who_are_away_and_those_who_watch_are_named(lobby):
    await lobby.sit(**FOUR)
    await lobby.deal(CROWDED)
    await lobby.watched_by("Eve")
    await lobby.link("lost", 1)
    await lobby.link("left", 3)
    assert all(part in lobby.text for part in ("Bob ○ away", "Di ○ away", "Waiting for Bob and Di", "Eve watches"))


async def test_a_host_who_withdraws_looks_on_and_is_never_asked_for_a_key(open_table):
    table = await open_table()
    await table.sit(match_to=100, players=3, packs=3)
    await table.deal("payoff: 9H / AH / 9C; hand: 4D 5D 6D 7D 8D / 8C / 7C")
    await table.press("r")
    assert "Withdraw?" in table.sheet and "keep the program open" in table.sheet
    await table.press("ctrl-r")
    assert table.sent() == ["resign"]
    await table.withdraw()
    assert "Ann ✗ withdrawn" in table.text and "keep the program open" in table.text
    assert "[a]" not in table.text and "[r]" not in table.keys
    await table.play("p c1")
    await table.audit()
    assert "Bob wins" in table.sheet
    await table.start()
    assert table.sheet == "" and "Game 2" in table.status


async def test_the_hand_of_a_seat_that_has_withdrawn_is_shown(lobby):
    await lobby.sit(players=3, packs=3)
    await lobby.deal("hand: 9D / 8C 2C 3C 4C 5C / 7C")
    await lobby.move("a 6")
    await lobby.withdraw()
    assert "Bob ✗ withdrawn" in lobby.text and "8♣" in lobby.text and "[r] resign" in lobby.keys
    await lobby.press("i")
    assert "Bob, who has withdrawn hand 8♣ 2♣" in lobby.sheet


async def test_a_late_watcher_sees_the_table_at_once_and_can_only_look(open_table):
    table = await open_table(pace=1)
    await table.sit(seat=None, partners=True, **FOUR)
    await table.come_late(CROWDED, "7D s3", "8C s1")
    assert all(part in table.text for part in ("Watching", "► Cy", "Ann with Cy")) and "2♠" not in table.text
    assert not any(key in table.keys for key in ("[Tab]", "[r]", "[h]"))
    for key in ("tab", "r", "ctrl-r", "p"):
        await table.press(f"esc {key}")
    assert table.sent() == [] and table.sheet == ""


async def test_a_table_that_stands_still_while_the_computers_finish_says_why(lobby):
    await lobby.sit(players=3, packs=3, computers=(1, 2))
    await lobby.deal()
    await lobby.withdraw()
    assert "The computers are finishing" in lobby.prompt


async def test_a_match_that_a_seat_has_closed_is_not_said_to_wait_for_it(lobby):
    await lobby.sit(players=3, packs=3)
    await lobby.deal()
    await lobby.link("left", seat=1, cause="stopped")
    assert "Bob's program had to stop" in lobby.text
    await lobby.link("left", seat=2, cause="closed")
    await lobby.press("q")
    assert "Cy has closed this match for good" in lobby.text and "come back" not in lobby.text
    assert "p2pspite abandon" in lobby.sheet and "is kept" not in lobby.sheet
