from dataclasses import replace
from statistics import fmean, stdev

import pytest

from p2pspite.bots.win_chance import Analysis, Estimator, ends_line
from p2pspite.game.engine import Handle
from p2pspite.game.rules import Rules
from p2pspite.protocol.entries import ResignEntry, UndoEntry
from p2pspite.review.bare_game import decision_points
from p2pspite.review.judgement import losses, luck_at, review_game
from scripts.lab.duel import SHORT, Duel, eager
from tests.review.games import played, scripts_of


@pytest.fixture(scope="module")
def script():
    return played(SHORT, 1)


@pytest.fixture(scope="module")
def review(script):
    return review_game(script)


def test_the_turns_hold_every_move_and_none_gains_by_play(script, review):
    assert tuple(move for turn in review.turns for move in turn.moves) == script.moves
    assert all(0 <= turn.chance <= 1 and turn.loss >= 0 for turn in review.turns) and review.mistakes
    assert losses(script, [1]) == [turn.loss for turn in review.turns if turn.seat == 1]
    assert review.luck[0] == pytest.approx(-review.luck[1]) and review.luck[0]


def test_the_better_line_is_legal_and_stops_where_a_card_would_be_seen(script, review):
    for slip in (turn.slip for turn in review.turns if turn.slip):
        start = slip.after
        other = replace(script, moves=script.moves[:start] + slip.moves)
        ends = [ends_line(cue.game.view(cue.seat, script.faces), cue.move) for cue in decision_points(other)]
        assert ends[start:] == [False] * (len(slip.moves) - 1) + [True]


def test_whoever_plays_the_judges_own_lines_loses_nothing():
    line = []

    def choose(view):
        line[:] = line or (Analysis(view).best.moves if view.seat else [eager(view)])
        return line.pop(0)

    script = played(SHORT, 2, choose)
    assert sum(losses(script, [1])) == 0 < sum(losses(script, [0]))


def test_a_turn_is_judged_the_same_whatever_lay_hidden(script, review):
    """Every card that had not been shown by the end of the fourth turn is changed, the other player's hand too."""
    turn = review.turns[3]
    cut = replace(script, moves=script.moves[: turn.after + len(turn.moves)], is_open=False)
    *_, last = decision_points(cut)
    game = last.game
    hidden = [*game.stock, *game.hands[1 - turn.seat], *(one for pile in game.payoffs for one in pile)]
    hidden = [one for one in hidden if isinstance(one, Handle)]
    faces = {**script.faces, **dict(zip(hidden, [script.faces[one] for one in reversed(hidden)], strict=True))}
    assert faces != script.faces and review_game(replace(cut, faces=faces)).turns[-1] == turn


@pytest.fixture
def crude_judge(monkeypatch):
    """Luck must average zero under any judge, so a cheap one will do, and one that is badly biased is the best test."""

    def glance(estimator):
        view = estimator.crude_view
        return 0.3 + sum(card.rank for card in (*view.hand, view.mine.payoff_top) if card) / 200

    monkeypatch.setattr(Estimator, "__init__", lambda estimator, view: setattr(estimator, "crude_view", view))
    monkeypatch.setattr(Estimator, "glance", glance)


def errors_from_zero(lucks):
    lucks = list(lucks)
    return fmean(lucks) / (stdev(lucks) / len(lucks) ** 0.5)


@pytest.mark.parametrize("completed", ["under", "into"])
def test_over_many_fair_games_luck_averages_zero(crude_judge, completed):
    scripts = (played(replace(SHORT, completed=completed), seed) for seed in range(40))
    lucks = (sum(luck_at(cue, one.faces) for cue in decision_points(one) if cue.shown) for one in scripts)
    assert abs(errors_from_zero(lucks)) < 3


def test_luck_does_not_average_zero_if_the_cards_are_stacked(crude_judge):
    def stacked(faces, cue):
        best = max(cue.game.stock[:2], key=lambda handle: faces[handle].rank, default=cue.shown[0])
        return {**faces, cue.shown[0]: faces[best], best: faces[cue.shown[0]]}

    scripts = (played(SHORT, seed) for seed in range(12))
    lucks = (sum(luck_at(cue, stacked(one.faces, cue)) for cue in decision_points(one) if cue.shown) for one in scripts)
    assert errors_from_zero(lucks) > 3


def test_partners_share_their_luck():
    script = played(Rules(players=4, partners=True, packs=3, payoff=5), 1)
    luck = review_game(replace(script, moves=script.moves[:8])).luck
    assert luck[0] == luck[2] == pytest.approx(-luck[1]) == -luck[3] and luck[0]


def test_a_move_that_was_taken_back_does_not_count_and_a_resignation_is_no_mistake():
    duel = Duel()
    duel.until(lambda: duel.referee.game.engine.discards)
    duel.until(lambda: duel.due.duty == "move" and duel.prover(duel.due.seat).view().can_undo)
    seat, standing = duel.due.seat, tuple(duel.referee.game.engine.moves[:-1])
    duel.add(UndoEntry())
    duel.add(ResignEntry())
    [script] = scripts_of(duel.finish().record())
    review = review_game(script)
    assert tuple(move for turn in review.turns for move in turn.moves) == standing
    assert [one for one, _chance in review.gave_up] == [seat]


def test_the_game_goes_on_after_a_withdrawal():
    duel = Duel(Rules(players=3, payoff=5))
    duel.until(lambda: len(duel.referee.game.engine.discards) == 3).withdraw(1)
    duel.until(lambda: len(duel.referee.game.engine.discards) == 6).give_up(but=0)
    [script] = scripts_of(duel.finish().record())
    review = review_game(script)
    assert len(review.turns) == 6 and 1 not in [turn.seat for turn in review.turns[-3:]]
    assert review.gave_up[0][0] == 1 and sum(review.luck) == pytest.approx(0)
