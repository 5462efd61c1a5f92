import copy
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from p2pspite.bots.heuristic import Ending
from p2pspite.bots.search import Plan, table_of
from p2pspite.bots.win_chance import Analysis, Estimator, ends_line, is_calibrated
from p2pspite.game.errors import IllegalMove
from p2pspite.game.moves import PAY_OFF, Centre, Move
from p2pspite.game.open_game import OpenGame
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import RULE_SETS, Rules
from tests.strategies import random_rules


def view(text, **rules):
    return from_text(text, Rules(**rules)).view(0)


def chance(table):
    """Of a seat that is to move, or else of one that has just discarded."""
    if table.turn == table.seat:
        return Analysis(table).chance
    return Estimator(table).weigh(Plan((), Ending("discard", *table_of(table)), None))


def named(table, text):
    return next(move for move in table.legal_moves() if str(move) == text)


def test_a_win_in_reach_is_certain_and_passing_it_up_costs():
    table = view("payoff: 5S / 6C; hand: 4H 9D 9H; centre: 3")
    choice = Analysis(table)
    assert (choice.chance, list(map(str, choice.best.moves))) == (1, ["4H c1", "p c1"])
    assert choice.chance_after([named(table, "4H s1")]) < 0.9


def test_a_lead_is_worth_more_than_a_deficit():
    def with_piles(ours, theirs):
        return chance(view(f"payoff: {'9S ' * ours}/ {'9C ' * theirs}; hand: 4H 5D 6H 7C JD"))

    assert with_piles(1, 7) > with_piles(3, 5) > with_piles(4, 4) > with_piles(5, 3) > with_piles(7, 1)


@pytest.mark.parametrize(("stock_out", "expected"), [("draw", 0), ("fewest", 1)])
def test_a_stock_that_must_run_out_is_no_win_unless_the_leader_takes_it(stock_out, expected):
    assert chance(view("payoff: 9S / 9C 9C; hand: 4H 5D; stock:", stock_out=stock_out)) == expected


def test_a_line_must_be_legal_and_stop_at_the_next_unseen_card():
    table = view("payoff: 4S 9S 9S / 6C; hand: 5H 9D; centre: 3")
    with pytest.raises(IllegalMove):
        Analysis(table).chance_after([Move(PAY_OFF, Centre(1))])
    with pytest.raises(ValueError, match="a line ends"):
        Analysis(table).chance_after([Move(PAY_OFF, Centre(0)), named(table, "9D s1")])


@pytest.mark.parametrize("seed", range(4))
def test_no_line_beats_the_best_under_any_rules(seed):
    rng = random.Random(seed)
    open_game = OpenGame(random_rules(rng), rng.shuffle)
    game, line = open_game.game, []
    open_game.settle()
    for _ in range(25):
        table = open_game.view(game.turn)
        if not line:
            choice = Analysis(table)
        line.append(move := rng.choice(table.legal_moves()[:5]))
        assert 0 <= choice.chance_after(line) <= choice.chance <= 1
        line = [] if ends_line(table, move) else line
        open_game.play(move)
        open_game.settle()
        if game.outcome:
            break


def test_a_line_is_worth_what_the_table_that_it_leaves_is_worth():
    open_game = OpenGame(Rules(), random.Random(1).shuffle)
    open_game.settle()
    for _ in range(30):
        table = open_game.view(open_game.game.turn)
        choice = Analysis(table)
        for move in table.legal_moves()[-2:]:
            fork = copy.deepcopy(open_game)
            fork.play(move)
            assert choice.chance_after([move]) == pytest.approx(min(choice.chance, chance(fork.view(table.seat))))
        open_game.play(choice.best.moves[0])
        open_game.settle()


def test_only_rules_that_were_measured_are_called_calibrated():
    standard = RULE_SETS["standard"]
    assert is_calibrated(standard) and is_calibrated(replace(standard, match_to=50, undo=False, bonus=5))
    assert not any(is_calibrated(replace(standard, **rule)) for rule in ({"jokers": True}, {"payoffs": (20, 12)}))


def test_numpy_is_loaded_only_for_expert_and_starts_no_threads(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    program = """
import os, sys
from p2pspite import bots
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
view = from_text("hand: 4H 5D", Rules()).view(0)
bots.choose("hard", view)
assert "numpy" not in sys.modules
bots.choose("expert", view)
assert "numpy" in sys.modules and "OPENBLAS_NUM_THREADS" not in os.environ
assert sys.platform != "linux" or len(os.listdir("/proc/self/task")) == 1
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_the_two_seats_chances_at_the_start_add_up_to_about_one():
    """Each is judged from its own cards, so only the mean over many deals has to. New weights upset this."""
    sums = []
    for seed in range(100):
        game = OpenGame(Rules(), random.Random(seed).shuffle)
        game.settle()
        for _ in range(2):
            seat = game.game.turn
            while game.game.turn == seat:
                game.play(Analysis(game.view(seat)).best.moves[0])
                left = game.view(seat)
                game.settle()
        sums.append(chance(left) + chance(game.view(game.game.turn)))
    assert 0.92 < sum(sums) / len(sums) < 1.08
