import random
from dataclasses import replace

import pytest

from p2pspite.game.rules import RULE_KEYS, RULE_SETS, Rules, resolve_rules
from p2pspite.text import rules as text
from p2pspite.text.language import speaking
from p2pspite.text.settings import house_rules
from tests.pseudo import PSEUDO, untranslated
from tests.strategies import random_rules

BASE = Rules(players=4, packs=4)
CHANGES = {"payoff": 9, "centre_stacks": 5, "completed": "aside", "stock_out": "fewest", "match_to": 1, "players": 3}
CHANGES |= {"packs": 3, "payoffs": (5, 6, 7, 8), "build_to": "king", "wild_barred": (2, 8), "bonus": 1}


def in_full(rules):
    return " ".join(" ".join([heading, *paragraphs]) for heading, paragraphs in text.how_to_play(rules))


@pytest.mark.parametrize("key", RULE_KEYS)
def test_every_rule_shows_in_the_summary_and_is_described(key):
    changed = replace(BASE, **{key: CHANGES.get(key, not getattr(BASE, key))})
    assert text.clauses(changed) != text.clauses(BASE)
    assert (in_full(changed) != in_full(BASE)) == (key != "players")  # three and four play alike
    assert len(house_rules()[key][1]) < 78


def test_any_rules_are_told_wholly_in_the_language_in_use():
    chance = random.Random(1)
    with speaking(PSEUDO):
        for rules in (random_rules(chance) for _ in range(60)):
            told = " ".join([text.summary(rules), in_full(rules), text.stock_warning(rules) or ""])
            assert "{" not in told and untranslated(told, RULE_SETS) == []


def test_a_summary_names_the_table_first():
    rules = resolve_rules("long", given={"players": 3, "wild_barred": "2,8"})
    assert text.summary(rules) == (
        "house rules (3 players, 3 packs, 30 pay-off cards, 4 centre stacks, completed stacks are set aside, "
        "6 wild jokers, a wild card may not stand for a 2 or an 8, 5 bonus points for a win)"
    )


def test_a_small_stock_is_warned_of_with_the_packs_that_would_do():
    assert text.stock_warning(Rules()) is None
    assert "only 44 cards" in text.stock_warning(Rules(30)) and "--packs 3" in text.stock_warning(Rules(30))
