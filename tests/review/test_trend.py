import json
from importlib import resources

import pytest

from p2pspite.bots import network
from p2pspite.bots.reasons import Reason
from p2pspite.cli import records
from p2pspite.review import trend
from p2pspite.review.judgement import GameReview, Slip, TurnReview
from p2pspite.review.trend import Trend
from p2pspite.text.history import trend_lines
from scripts.lab.duel import SHORT, Duel
from scripts.lab.folders import folder_of


@pytest.mark.parametrize(
    ("costs", "direction", "said"),
    [
        ([9, 8, 7, 3, 2, 1, 1], None, "at least 8 games"),
        ([9, 8, 7, 6, 4, 3, 2, 1], "better", "getting better"),
        ([1, 2, 3, 4, 6, 7, 8, 9], "worse", "less well"),
        ([9, 8, 7, 3, 4, 2, 2, 1], "unclear", "no clear change"),
        ([90, 2, 1, 2, 1, 2, 1, 2], "unclear", "no clear change"),
        ([0] * 20, "unclear", "no clear change"),
    ],
)
def test_a_change_is_reported_only_if_chance_would_seldom_make_it(costs, direction, said):
    found = Trend(SHORT, tuple(cost / 100 for cost in costs), 0)
    assert found.direction == direction and said in trend_lines(found)[0]


@pytest.fixture
def judged(monkeypatch):
    """The seats that have been judged. Each turn costs 1%, in no time."""
    seats = []

    def review_game(script, progress, asked):
        seats.extend(asked)
        turn = TurnReview(*asked, 0, (), 0.5, 0.01, Slip(0, None, 0.5, (), (), Reason("keeps-wild")), named=True)
        return GameReview(script, (turn,), 0, {(0,): -0.2, (1,): 0.2}, ())

    monkeypatch.setattr(trend, "review_game", review_game)
    return seats


def test_a_game_is_judged_once_for_each_set_of_weights(cli, home, finished, judged, monkeypatch):
    def told():
        return json.loads(cli("history", "--json").stdout)["trend"]

    folder_of(finished, 1, home)
    assert told() == told() == {"loss_per_turn": [0.01], "direction": None, "waiting": 0} and judged == [1]
    [kept] = home.glob("cache/*/*-play-1")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert told()["loss_per_turn"] == [0.01] and judged == [1, 1]
    monkeypatch.setattr(trend, "judge_stamp", lambda: b"other")
    monkeypatch.setattr(records, "JUDGED_AT_ONCE", 0)
    assert told() == {"loss_per_turn": [], "direction": None, "waiting": 1} and judged == [1, 1]
    assert "1 more game is still to be judged" in cli("history").stdout


def test_a_history_gives_the_reviews_verdict_on_luck_and_the_commonest_mistake(cli, home, finished, judged):
    folder_of(finished, 1, home)
    told = cli("history").stdout
    assert "was with you: 1; with an opponent: 0; about even: 0." in told
    assert "The mistake that you make most: spending wild cards too soon (1 of 1)." in told


def test_kinds_that_are_mended_alike_are_counted_together():
    told = trend_lines(Trend(SHORT, (0.01,), 0, kinds=("draws", "draws", "clears", "uncovers", "in-order")))
    assert told[-1].endswith("letting your side stacks get in your way (3 of 5).")


def test_a_game_that_was_given_up_at_once_is_not_judged(cli, home, judged):
    folder_of(Duel().until_due(0, "move").give_up().finish(), 0, home)
    assert json.loads(cli("history", "--json").stdout)["trend"] is None and judged == []


def test_the_cache_is_stamped_with_the_file_that_the_network_reads():
    weights = resources.files("p2pspite.bots").joinpath(network.FILE).read_bytes()
    assert trend.judge_stamp() == trend.hashlib.sha256(weights).digest()
