"""The simulator on which `expert` is trained plays, searches and judges as the product does."""

import ctypes

import numpy as np
import pytest

from p2pspite import bots
from p2pspite.bots import win_chance
from p2pspite.bots.network_view import Sight
from p2pspite.bots.ranks import ladder_of
from p2pspite.bots.search import Search, moves_of
from p2pspite.bots.win_chance import Estimator, corrected
from p2pspite.game.moves import PayOff, Side
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import resolve_rules
from scripts.bots.training.simulator import COMPILER, Simulator, packed

pytestmark = pytest.mark.skipif(not COMPILER, reason="the training simulator needs gcc or clang")
ROOM = 4_000_000


class Log(ctypes.Structure):
    _fields_ = (("numbers", ctypes.c_void_p), ("size", ctypes.c_int), ("room", ctypes.c_int))


@pytest.fixture(scope="module")
def simulator():
    return Simulator(flags=("-O0",))


def logged_game(simulator, rules, play):
    """The team that won, the same deal on the engine, and what was noted of each choice."""
    logs = [(Log.in_dll(simulator.library, name), np.zeros(ROOM, np.intc)) for name in ("shuffle_log", "turn_log")]
    for log, numbers in logs:
        log.numbers, log.size, log.room = numbers.ctypes.data, 0, ROOM
    simulator.seed(1)
    winner = play()
    for log, _ in logs:
        assert log.size < ROOM
        log.room = 0
    shuffles, turns = (iter(numbers[: log.size].tolist()) for log, numbers in logs)

    def shuffle(cards):
        left, ranks = list(cards), ladder_of(rules).ranks
        cards[:] = [left.pop(ranks(left).index(rank)) for rank in take(shuffles, len(cards))]

    open_game = OpenGame(rules, shuffle)
    open_game.settle()
    return winner, open_game, turns


def take(numbers, count):
    return [next(numbers) for _ in range(count)]


def as_play(origin, place):
    source = PayOff(origin > 24) if origin >= 24 else Side(origin % 4, origin >= 20) if origin >= 16 else origin
    return source, Side(place - 16) if place >= 16 else place


def compare(view, theirs):
    """Returns how many endings were compared: none if the search was cut short, as the two differ in order."""
    search, sight = Search(view, win_chance.MOST_TABLES, win_chance.MOST_DISCARDING), Sight(view)
    candidates = list(search.candidates())
    if candidates != list(Search(view, 2 * win_chance.MOST_TABLES, 10**6).candidates()):
        return 0
    played = [plays[-1][0] if ending.end == "payoff" else None for ending, plays in candidates]
    ours = [sorted(sight.inputs(ending, pile)) for (ending, _), pile in zip(candidates, played, strict=True)]
    assert sorted(ours) == sorted(sorted(inputs) for _, inputs in theirs)
    chances = dict(zip(map(tuple, ours), Estimator(view).judge(search, candidates), strict=True))
    judged = [(chance / 1e6, tuple(sorted(inputs))) for chance, inputs in theirs if chance]  # it leaves out the rest
    for chance, inputs in judged:
        assert chances[inputs] == pytest.approx(corrected(chance), abs=1e-4)
    return len(judged)


tables = pytest.mark.parametrize(
    ("name", "given"),
    [
        ("standard", {}),
        ("four-stack", {"payoff": 8, "forced_aces": True, "wild_ace": False}),
        ("long", {"packs": 2, "build_to": "king", "wild_barred": "7", "stock_out": "fewest"}),
        ("quick", {"players": 3, "payoffs": "5,6,7", "forced_hand_aces": True}),
        ("standard", {"partners": True, "payoff": 5}),
    ],
)


@tables
@pytest.mark.slow
def test_a_simulated_game_is_the_same_on_the_engine_with_the_same_endings_inputs_and_chances(simulator, name, given):
    rules = resolve_rules(name, given=given)
    winner, open_game, turns = logged_game(simulator, rules, lambda: simulator.play(rules, 100)[0])
    compared = 0
    for number, count in enumerate(turns):
        view = open_game.view(open_game.game.turn)
        theirs = [(next(turns), take(turns, next(turns))) for _ in range(count)]
        compared += compare(view, theirs) if number % 5 == 0 and count < 300 else 0
        plays = tuple(as_play(*take(turns, 2)) for _ in range(next(turns)))
        for move in moves_of(view, plays):
            open_game.play(move)
            open_game.settle()
    assert open_game.game.outcome.winner == winner
    assert compared > 100


@tables
@pytest.mark.slow
def test_a_simulated_contest_has_the_moves_of_expert_and_hard(simulator, name, given):
    """But for a few: equal lines, and searches that are cut short, are gone through in another order."""
    rules = resolve_rules(name, given=given)
    winner, open_game, turns = logged_game(simulator, rules, lambda: simulator.library.contest(packed(rules), 0))
    same = []
    for count in turns:
        view = open_game.view(open_game.game.turn)
        [move] = moves_of(view, (as_play(*take(turns, 2 * count)),))
        if len(same) < 40:
            same.append(move == bots.choose("expert" if 0 in rules.seats.team(view.seat) else "hard", view))
        open_game.play(move)
        open_game.settle()
    assert open_game.game.outcome.winner == (None if winner < 0 else winner)
    assert sum(same) >= 0.9 * len(same)
