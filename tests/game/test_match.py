import pytest

from p2pspite.game.events import Outcome
from p2pspite.game.rules import Rules
from p2pspite.game.scoreboard import Scoreboard

DRAW = Outcome(None, "stock", 0)


def after(*outcomes, most_draws=None, **rules):
    scoreboard = Scoreboard(Rules(**rules), most_draws)
    for outcome in outcomes:
        scoreboard.add(outcome)
    return scoreboard


@pytest.mark.parametrize(("outcome", "score"), [(DRAW, (0, 0)), (Outcome(1, "payoff", 4), (0, 4))])
def test_without_a_target_a_match_is_one_game(outcome, score):
    assert (after(outcome).score, after(outcome).result) == (score, outcome)


def test_a_match_goes_on_until_a_seat_reaches_the_target():
    games = [Outcome(2, "payoff", 6), DRAW, Outcome(0, "payoff", 9), Outcome(2, "stock", 4)]
    assert after(*games[:-1], match_to=10, players=3, packs=3).result is None
    scoreboard = after(*games, match_to=10, players=3, packs=3)
    assert (scoreboard.score, scoreboard.result) == ((9, 0, 10), games[-1])


def test_both_partners_get_the_points():
    assert after(Outcome.won_by((1, 3), "payoff", 7), players=4, packs=4, partners=True).score == (0, 7, 0, 7)


@pytest.mark.parametrize("reason", ["resigned", "forfeit"])
def test_conceding_gives_up_the_match_whoever_leads(reason):
    assert after(Outcome(0, "payoff", 30), Outcome(1, reason, 1, conceded=0), match_to=50).result.winner == 1


def test_only_draws_running_end_a_match_and_only_if_they_are_limited():
    win = Outcome(0, "payoff", 1)
    assert after(DRAW, win, DRAW, most_draws=2, match_to=9).result is None
    assert after(win, DRAW, DRAW, most_draws=2, match_to=9).result == DRAW
    assert after(*[DRAW] * 50, match_to=9).result is None


def test_a_forfeit_between_games_leaves_the_score_and_any_result():
    win = Outcome(0, "payoff", 5)
    going, over = after(win, match_to=9), after(win)
    going.forfeit(0)
    over.forfeit(0)
    assert (going.score, going.result, over.result) == ((5, 0), Outcome(1, "forfeit", 0, conceded=0), win)


def test_twenty_draws_running_end_a_match_by_default():
    scoreboard = Scoreboard(Rules(match_to=9))
    for _ in range(20):
        assert scoreboard.result is None
        scoreboard.add(DRAW)
    assert scoreboard.result == DRAW


def test_a_forfeit_between_games_passes_over_those_who_have_withdrawn():
    scoreboard = after(match_to=9, players=3, packs=3)
    scoreboard.forfeit(0, out=[1])
    assert scoreboard.result.winner == 2


def test_an_overturned_game_scores_for_the_other_side():
    scoreboard, forfeit = after(Outcome(0, "payoff", 3), Outcome(0, "payoff", 7), match_to=9), Outcome(1, "forfeit", 2)
    scoreboard.overturn(forfeit)
    assert (scoreboard.score, scoreboard.result) == ((3, 2), forfeit)
