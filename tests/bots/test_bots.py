import hashlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pspite import bots
from p2pspite.bots import hard, search, win_chance
from p2pspite.bots.heuristic import Heuristic
from p2pspite.bots.search_context import Outlook, likely_draws
from p2pspite.game.open_game import OpenGame
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import RULE_SETS, Rules
from p2pspite.text import hints
from scripts.bots.tune_hard import features_of
from tests.strategies import any_rules, random_rules


def view(text, **rules):
    return from_text(text, Rules(**rules)).view(0)


@settings(max_examples=12)
@given(any_rules, st.integers(0, 2**32), st.permutations(bots.LEVELS))
@pytest.mark.slow
def test_bots_finish_a_game_with_legal_moves_under_any_rules(rules, seed, levels):
    open_game = OpenGame(rules, random.Random(seed).shuffle)
    for _ in range(3000):
        open_game.settle()
        if open_game.game.outcome:
            return
        table = open_game.view(open_game.game.turn)
        move = bots.choose(levels[table.seat], table)
        assert move in table.legal_moves()
        open_game.play(move)
    pytest.fail("the game does not end")


@pytest.mark.parametrize(
    ("level", "count", "digest"),
    [("easy", 851, "ec0a9ec6fca0ef94"), ("normal", 867, "b795caf1d614ad16"), ("hard", 793, "bfbf5a426636ac4a")],
)
@pytest.mark.slow
def test_a_level_makes_the_moves_that_it_was_released_with(level, count, digest):
    """People measure themselves and their own bots against these levels, so a stronger bot gets a new name."""
    house_rules = [
        Rules(payoff=8, jokers=True, wild_ace=False, undo=False),
        Rules(payoff=30, completed="into", forced_aces=True, stock_out="fewest"),
    ]
    moves = []
    for seed, rules in enumerate([*(RULE_SETS[name] for name in ("standard", "four-stack", "quick")), *house_rules]):
        open_game = OpenGame(rules, random.Random(seed).shuffle)
        for _ in range(3000):
            open_game.settle()
            if open_game.game.outcome:
                break
            moves.append(bots.choose(level, open_game.view(open_game.game.turn)))
            open_game.play(moves[-1])
    assert (len(moves), hashlib.sha256("\n".join(map(str, moves)).encode()).hexdigest()[:16]) == (count, digest)


@pytest.mark.parametrize("level", bots.LEVELS)
def test_every_bot_plays_its_pay_off_card(level):
    assert str(bots.choose(level, view("payoff: 4S 9S; hand: 4H KS 9D; centre: 7, 3"))) == "p c2"


@pytest.mark.parametrize(
    ("position", "move", "reason"),
    [
        (
            "payoff: 7S 9S; hand: 4H 5H KS 9D 10D; centre: 3, 10, 10",
            "4H c1",
            "Play 4, 5 and your king to reach your 7.",
        ),
        ("payoff: 2S; hand: AH 9D; sides: QD JD; centre: 10, 5, 5", "s1 c1", "Play jack, queen and ace to win."),
        (
            "payoff: 9S 9S 9S 9S / 2C 2C 2C 2C; hand: 3H 4H; centre: 2, 7, 7; sides: 6D 5D, QD JD",
            "3H c1",
            "Play 3 and 4 to empty your hand and draw five more.",
        ),
        ("payoff: 3S; hand: KS KH", "KS c1", "Play your king and your king to win."),
        (
            "payoff: JS 9S 9S 9S / JC 9C 9C 9C; hand: KS 6D 6H; centre: 1, 2, 3",
            "6D s1",
            "Stop here, and discard your 6 on side stack 1. That keeps a wild card for when it is needed.",
        ),
    ],
)
def test_a_hint_explains_the_plan(position, move, reason):
    hint = bots.hint(view(position))
    assert (str(hint.move), hints.reason(hint.reason, Rules())) == (move, reason)


def test_the_search_is_bounded_by_work():
    crowded = view(
        "payoff: QS 9S; hand: KS KH KD JK 2D; sides: 5S 4S KC, 3H KC, JK AH, 3D 2C KH", centre_stacks=4, jokers=True
    )
    counts = []
    for most in (50, 200):
        counts.append(len({ending.heights for ending, _ in search.Search(crowded, most, most).candidates()}))
    assert counts[0] < counts[1] <= 250


def test_counting_cards_leaves_out_those_seen_and_knows_what_went_under_the_stock():
    assert likely_draws(view("hand: KS KH 2D; sides: KD / KC; centre: 2"))[13] == 4
    open_game = from_text("payoff: 5S; hand: KS 7H; centre: 11; stock:", Rules())
    open_game.play(open_game.view(0).legal_moves()[0])
    open_game.settle()
    assert likely_draws(open_game.view(0)) == dict.fromkeys([*range(1, 12), 13], 1)


def test_the_search_and_the_tuning_agree_on_what_a_table_is_worth():
    table, judge = (
        view("payoff: 7S 9S; hand: 4H 5H KS 9D; sides: 8S 2S, KD / 3C; centre: 3, 1"),
        Heuristic(hard.WEIGHTS),
    )
    outlook = Outlook(table)
    for ending, _ in search.Search(table, 3000, 400).candidates():
        summed = sum(hard.WEIGHTS.get(name, 0) * amount for name, amount in features_of(ending, outlook))
        assert judge.for_turn(outlook)(ending) == pytest.approx(summed)


@pytest.mark.parametrize(("players", "partners"), [(3, False), (4, False), (4, True)])
@pytest.mark.slow
def test_bots_play_a_whole_game_at_a_larger_table(players, partners):
    rules = Rules(payoff=10, centre_stacks=4, players=players, packs=players, partners=partners)
    open_game = OpenGame(rules, random.Random(players).shuffle)
    game = open_game.game
    for _ in range(3000):
        open_game.settle()
        if game.outcome:
            break
        open_game.play(bots.choose(bots.LEVELS[-game.turn], open_game.view(game.turn)))
    assert game.outcome.reason == "payoff" and game.outcome.winners in rules.seats.teams
    assert not any(game.payoffs[seat] for seat in game.outcome.winners)
    assert game.outcome.points == sum(map(len, game.payoffs))


def test_a_partner_whose_pile_is_empty_still_has_moves_and_hints():
    open_game = from_text("payoff: AS; hand: 2D 7H KS", Rules(players=4, packs=4, partners=True))
    assert not bots.hint(open_game.view(0)).reason.wins
    open_game.play(bots.choose("hard", open_game.view(0)))
    table = open_game.view(0)
    assert table.mine.payoff == 0
    assert {bots.hint(table).move, *(bots.choose(level, table) for level in bots.LEVELS)} <= set(table.legal_moves())


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_bots_play_and_hint_legally_under_any_combination_of_rules(seed):
    chance = random.Random(seed)
    open_game = OpenGame(random_rules(chance, piles=range(5, 8)), chance.shuffle)
    game = open_game.game
    for number in range(3000):
        open_game.settle()
        if game.outcome:
            return
        table = open_game.view(game.turn)
        if number == 30 and game.can_withdraw:
            open_game.resign(game.turn)
        else:
            level = chance.choice(bots.LEVELS)
            open_game.play(bots.hint(table).move if level == "expert" else bots.choose(level, table))
    pytest.fail("the game does not end")


PARTNERS = {"players": 4, "packs": 4, "partners": True}


@pytest.mark.parametrize("level", bots.LEVELS)
@pytest.mark.parametrize(
    ("position", "rules", "move"),
    [
        ("payoff: 9S / / 4S; hand: 9D 9H; centre: 3, 9, 9", PARTNERS, "pp c1"),
        ("payoff: 5S; hand: 9D 9H; sides: / / 8S, 4D; centre: 3, 9, 9", PARTNERS, "ps2 c1"),
        ("payoff: - / / 5S; hand: 9D 4H; centre: 3, 9, 9", PARTNERS, "4H c1"),
        ("payoff: AS; hand: KS 9H; centre: 12, 3, 3", {"build_to": "king"}, "KS c1"),
        ("payoff: KS; hand: JK 9H; centre: 11, 3, 3", {"build_to": "king", "jokers": True}, "JK c1"),
        ("payoff: 8S; hand: KS 7H 2D; centre: 6, 9, 9", {"wild_barred": (7,)}, "7H c1"),
    ],
)
def test_bots_use_their_partners_piles_and_know_what_is_wild(level, position, rules, move):
    assert str(bots.choose(level, view(position, **rules))) == move


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize("seat", [1, 2, 3])
def test_bots_guard_against_every_opponent(level, seat):
    def first_move(goal):
        piles = ["2S 9S 9S", "3C 3C 3C", "3C 3C 3C", "3C 3C 3C"]
        piles[seat] = goal
        position = f"payoff: {'/'.join(piles)}; hand: 6H 9D 9H; centre: 5, 9, 9"
        return bots.choose(level, view(position, players=4, packs=4))

    assert first_move("7C").is_discard and str(first_move("3C")) == "6H c1"


@pytest.mark.parametrize("level", ["normal", "hard", "expert"])
def test_a_search_that_forced_aces_would_use_up_still_finds_a_move(level, monkeypatch):
    monkeypatch.setattr(search, "MOST_TABLES", 20)
    monkeypatch.setattr(win_chance, "MOST_TABLES", 20)
    rules = {**PARTNERS, "centre_stacks": 5, "forced_aces": True, "forced_hand_aces": True}
    table = view("hand: AS KS KH 2D 9D; sides: AH, AD, 2S, KD / / AC, AS, 3D, KC", **rules)
    assert bots.choose(level, table) in table.legal_moves()


def test_the_search_stays_within_its_bound_with_five_stacks_and_a_partners_piles(monkeypatch):
    sides = "sides: 5S 4S KC, 3H KC, JK AH, 3D 2C KH / / 6S KD, 4H JK, 2S AS, 7C KS"
    position = f"payoff: QS 9S / / QH; hand: KS KH KD JK 2D; {sides}"
    searched, plays = [], search.Search.plays_from
    monkeypatch.setattr(search.Search, "plays_from", lambda self, table: searched.append(table) or plays(self, table))
    crowded = view(position, **PARTNERS, centre_stacks=5, jokers=True)
    tables = {(one.heights, one.sides[4:]) for one, _ in search.Search(crowded, search.MOST_TABLES, 400).candidates()}
    assert 0 < len(searched) < search.MOST_TABLES and len(tables) < search.MOST_TABLES
