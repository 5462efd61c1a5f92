"""The Settings page, beside an editor that has the same file open."""

import random

import pytest

from p2pspite.app.home.settings import fewest_changes
from p2pspite.game.rules import RULE_SETS, RuleError, resolve_rules
from tests.app.home.visitor import MENU

ANN = 'name = "Ann"\n[rules]\n'


async def open_house_rules(ann):
    await ann.go("settings", to="bell")
    await ann.go("rules", to="set")
    await ann.go("house", to="jokers")


async def leave(ann):
    await ann.go("done", to="set")
    await ann.go("done", to="bell")
    await ann.go("done", to=MENU)


@pytest.mark.parametrize("is_page_open", [False, True])
async def test_only_what_was_changed_on_the_page_is_written(come, home, is_page_open):
    ann, path = await come(ANN + "bonus = 2\npayoff = 20 # as ever\n"), home / "settings.toml"
    if is_page_open:
        await open_house_rules(ann)
    path.write_text(edited := 'name = "Anne"\n[rules]\nbonus = 7\npayoff = 20 # as ever\nundo = false\n')
    if not is_page_open:
        await open_house_rules(ann)
    await ann.go("jokers")
    await leave(ann)
    assert path.read_text() == edited + "jokers = true\n"
    assert ann.app.usual_rules == resolve_rules(given={"bonus": 7, "undo": False, "jokers": True})


async def test_a_rule_that_is_switched_off_keeps_its_line_and_comment(come, home):
    ann = await come(text := 'name = " Ann "\n[rules]\njokers = true # the kids like them\n')
    await open_house_rules(ann)
    await ann.go("jokers")
    await leave(ann)
    assert (home / "settings.toml").read_text() == text.replace("true", "false")


async def test_the_automatic_language_keeps_its_line_and_comment(come, home):
    ann = await come(text := ANN + '[display]\nlanguage = "en" # for Grandad\n')
    await ann.go("settings", to="language")
    await ann.press("end left esc")
    await ann.reaches(MENU)
    assert (home / "settings.toml").read_text() == text.replace('"en"', '"auto"')
    assert (await come(None)).app.settings == ann.app.settings


async def test_mending_rules_that_do_not_go_together_keeps_the_others(come, home):
    ann = await come(text := ANN + 'set = "quick"\nbonus = 7\npartners = true\nplayers = 3\n')
    await ann.go("settings", to="bell")
    await ann.go("rules", to="set")
    await ann.press("esc")
    await ann.reaches("bell")
    assert (home / "settings.toml").read_text() == text
    await ann.go("rules", to="set")
    await ann.go("done", to="bell")
    assert (home / "settings.toml").read_text() == text.replace("true", "false") and not ann.app.settings_problem


def test_the_changes_give_the_rules_that_were_chosen_and_none_is_needless():
    chance, tried = random.Random(1), 0
    choices = {"set": list(RULE_SETS), "players": [2, 3, 4], "partners": [True, False], "packs": [3, 4]}
    choices |= {"payoff": [10, 20], "payoffs": [[9, 9], [9, 8], "9,8,7"], "jokers": [True, False], "bonus": [0, 5]}
    choices |= {"wild_ace": [True, False], "wild_barred": [["A", 2], "7", []], "centre_stacks": [3, 4]}
    for _ in range(200):
        usual, wanted = ({key: chance.choice(choices[key]) for key in chance.sample(list(choices), 4)} for _ in "ab")
        try:
            rules = resolve_rules(usual=wanted)
        except RuleError:
            continue
        rule_set, tried = wanted.get("set", "standard"), tried + 1
        assert resolve_rules(usual=usual | fewest_changes(usual, rule_set, rules)) == rules
        assert fewest_changes(wanted, rule_set, rules) == {}
    assert tried > 100
