import socket

import pytest

from p2pspite.app.home import setup
from p2pspite.app.home.rule_forms import RuleForm
from p2pspite.game.rules import RULE_KEYS, RULE_SETS, Rules, resolve_rules
from p2pspite.store import last_setup
from p2pspite.store.folder import Folder
from p2pspite.store.last_setup import Setup
from p2pspite.text.settings import house_rules
from tests.app.home.visitor import MENU

ODD = resolve_rules("long", given={"partners": True, "payoffs": "9,8,7,6", "wild_barred": "2,K", "jokers": False})


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_every_rule_has_a_row_that_says_what_it_does(ann, size):
    await ann.resize(*size)
    await ann.go("play", to="start")
    for key in sorted(RULE_KEYS, key=lambda key: key not in ("players", "partners", "match_to")):
        if house_rules()[key][0] not in ann.text:
            await ann.go("house", to="done")
        for _ in RULE_KEYS:
            if not ann.pointed_row.startswith(house_rules()[key][0]):
                await ann.press("down")
        assert house_rules()[key][1] in ann.words


async def test_the_first_set_up_has_the_rules_of_the_settings_and_can_go_back_to_them(come):
    ann = await come('name = "Ann"\n[rules]\nset = "quick"\njokers = true\n')
    await ann.go("play", to="start")
    assert ann.row("Rule set") == "Rule set quick" and ann.row("House rules") == "House rules… Jokers: yes"
    await ann.go("set")
    await ann.go("usual", then="quick")
    assert "Back to my usual rules" not in ann.text


async def test_a_small_stock_and_an_impossible_one_are_said_at_once_and_that_game_does_not_start(ann, home):
    await ann.go("play")
    await ann.go("house")
    await ann.go("payoff")
    await ann.type("30")
    assert "leaves only 44 cards" in ann.words
    await ann.press("esc")
    await ann.go("partners")
    assert ann.row("Players") == "Players 4" and "leaves only" not in ann.words
    await ann.go("house")
    await ann.go("packs")
    await ann.type("3")
    assert "would leave 36 cards in the stock, and 4 players need 60. Choose 4 packs" in ann.words
    await ann.press("esc")
    await ann.go("start", then="Choose 4 packs")
    assert not (home / "last-play").exists()


async def test_ranks_that_cannot_be_read_are_said_in_place(ann):
    await ann.go("play")
    await ann.go("house")
    await ann.fill("wild_barred", "2 x")
    assert "from 2 to K" in ann.words
    await ann.type("\bq")
    assert "from 2 to K" not in ann.words


@pytest.mark.parametrize("rule_set", RULE_SETS)
@pytest.mark.parametrize("rules", [*RULE_SETS.values(), ODD, Rules(players=3, packs=3, wild_ace=False, match_to=7)])
def test_a_draft_keeps_its_rules(rule_set, rules):
    assert RuleForm(rule_set, rules).rules == rules


def test_partners_and_handicaps_follow_the_number_of_players():
    draft = RuleForm("long", ODD)
    draft.set("players", 2)
    assert (draft.rules.partners, draft.rules.payoffs, draft.rules.packs) == (False, (9, 8), 3)
    draft.set("partners", True)
    assert (draft.rules.players, draft.rules.payoffs[:2], draft.rules.packs) == (4, (9, 8), 4)


async def test_a_remembered_level_that_does_not_exist_is_not_believed(come, home):
    last_setup.save(Folder(home), "play", Setup("quick", RULE_SETS["quick"], ("psychic",)))
    ann = await come()
    await ann.go("play", to="start")
    assert ann.row("Rule set") == "Rule set standard"


async def test_no_command_line_reads_what_is_remembered(home, cli):
    before = cli("rules").output
    for kind in ("play", "host"):
        last_setup.save(Folder(home), kind, Setup("long", ODD))
    assert cli("rules").output == before


async def test_a_table_opens_though_the_usual_port_is_taken(ann, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(setup, "DEFAULT_PORT", port := taken.getsockname()[1])
        await ann.go("host")
        await ann.go("start", then="p2pspite join 127.0.0.1:")
        assert f":{port}" not in ann.text
    await ann.leave_table()
    assert MENU in ann.rows


async def test_a_small_stock_is_warned_of_in_the_set_up_and_not_again_at_the_table(come):
    ann = await come('name = "Ann"\n[rules]\npayoff = 30\n')
    await ann.go("host", then="only 44 cards")
    await ann.go("start", then="Waiting for 1 more player")
    assert "44 cards" not in ann.words
    await ann.leave_table()
