import json

import pytest

from p2pspite.game.cards import BY_NAME
from p2pspite.game.jsonform import rules_object
from p2pspite.game.rules import RULE_SETS, RuleError, Rules, resolve_rules


@pytest.mark.parametrize("players", [2, 3, 4])
def test_rule_sets_are_worked_out_from_the_players(players):
    sets = {name: resolve_rules(name, given={"players": players}) for name in RULE_SETS}
    assert {name: (r.centre_stacks, r.completed, r.payoff, r.packs, r.jokers, r.bonus) for name, r in sets.items()} == {
        "standard": (players + 1, "under", 20, players, False, 0),
        "four-stack": (4, "into", 20, players, False, 0),
        "quick": (4, "under", 10, players, False, 0),
        "long": (4, "aside", 30, max(players, 3), True, 5),
    }
    assert [rules.rule_set for rules in sets.values()] == list(sets)
    assert len(sets["long"].deck) == (216 if players == 4 else 162)


@pytest.mark.parametrize(
    ("name", "usual", "given", "expected"),
    [
        (None, {"set": "standard"}, {"partners": True}, Rules(players=4, partners=True, packs=4, centre_stacks=5)),
        ("quick", {"players": 3}, {"partners": True}, Rules(10, 4, players=4, partners=True, packs=4)),
        (None, {"partners": True}, {"players": 2}, Rules()),
        ("quick", {"payoff": 7, "completed": "into", "packs": 3, "bonus": 1}, {}, Rules(10, 4, packs=3, bonus=1)),
        ("standard", {"set": "long"}, {}, Rules()),
        ("long", {"jokers": False}, {"bonus": 0}, Rules(30, 4, "aside", packs=3)),
        (None, {"payoffs": [20, 12]}, {"jokers": None}, Rules(payoffs=(20, 12))),
        ("standard", {"payoffs": [20, 12]}, {}, Rules()),
        (None, {"payoffs": [20, 12]}, {"payoff": 9}, Rules(9)),
        (None, {"payoffs": [20, 12], "payoff": 8, "wild_barred": [7]}, {"payoffs": "none"}, Rules(8, wild_barred=(7,))),
        (None, {"wild_barred": ["A", "7"]}, {"wild_barred": "None"}, Rules()),
        (None, {"wild_barred": ["A", "7"]}, {"wild_ace": True}, Rules(wild_barred=(7,))),
        (None, {}, {"wild_barred": "k, 7,a,2,7"}, Rules(wild_ace=False, wild_barred=(2, 7, 13))),
        (None, {}, {"payoffs": "12,12"}, Rules(12)),
    ],
)
def test_options_override_the_file_and_both_override_the_rule_set(name, usual, given, expected):
    assert resolve_rules(name, usual, given) == expected


@pytest.mark.parametrize(
    ("given", "facts"),
    [
        ({"bonus": 51}, ("bonus", "range")),
        ({"packs": True}, ("packs", "type")),
        ({"payoffs": "20,4"}, ("payoffs", "range")),
        ({"payoffs": "20,x"}, ("payoffs", "type")),
        ({"payoffs": ""}, ("payoffs", "type")),
        ({"wild_barred": "1"}, ("wild_barred", "range")),
        ({"wild_barred": [True]}, ("wild_barred", "type")),
        ({"partners": True, "players": 3}, ("partners", "partners", 3)),
        ({"payoffs": "9,9,9"}, ("payoffs", "piles", 2, 3)),
        ({"players": 3, "packs": 2}, ("packs", "stock", 3, 44, 3)),
    ],
)
def test_a_refusal_says_which_rule_and_why(given, facts):
    with pytest.raises(RuleError) as refused:
        resolve_rules(given=given)
    assert vars(refused.value) == vars(RuleError(*facts))


def test_fifteen_cards_a_player_are_enough_and_sixty_are_ample():
    assert Rules(players=3, payoffs=(20, 20, 19)).stock == 45
    assert [Rules(payoffs=(22, pile)).stock_may_run_out for pile in (22, 23)] == [False, True]


def test_a_handicap_is_the_same_rules_whatever_the_payoff_beside_it():
    assert Rules(payoff=10, payoffs=(20, 12)) == Rules(payoffs=(20, 12))


def test_building_to_the_king_leaves_only_jokers_wild():
    cards = [BY_NAME[name] for name in ("QS", "KS", "JK")]
    assert list(map(Rules().is_wild, cards)) == [False, True, True]
    assert list(map(Rules(build_to="king").is_wild, cards)) == [False, False, True]


def test_a_rematch_keeps_the_handicaps_of_those_still_in():
    rules = Rules(players=4, packs=4, centre_stacks=5, payoffs=(20, 12, 7, 12))
    assert rules.for_seats([0, 1, 2]) == Rules(players=3, packs=4, centre_stacks=5, payoffs=(20, 12, 7))
    assert rules.for_seats([1, 3]) == Rules(payoff=12, packs=4, centre_stacks=5)


def test_the_json_form_reads_back():
    rules = Rules(players=3, packs=4, payoffs=(5, 6, 7), wild_barred=(2, 10, 12))
    written = json.loads(json.dumps(rules_object(rules)))
    assert (written["payoffs"], written["wild_barred"]) == ([5, 6, 7], ["2", "10", "Q"])
    assert resolve_rules(given=written) == rules
