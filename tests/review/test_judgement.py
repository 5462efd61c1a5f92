import multiprocessing
from dataclasses import replace

import pytest

from p2pspite.bots.win_chance import Analysis, ends_line
from p2pspite.game.engine import Handle
from p2pspite.game.notation import parse_move
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
from p2pspite.game.script import decision_points
from p2pspite.protocol.entries import ResignEntry, UndoEntry
from p2pspite.review import judgement, replies
from p2pspite.review.judgement import Line, judge_turn, review_game
from scripts.lab.duel import SHORT, Duel, eager
from tests.review.games import make_every_turn_a_mistake, played, scripts_of


@pytest.fixture(scope="module")
def script():
    return played(SHORT, 1)


@pytest.fixture(scope="module")
def review(script):
    return review_game(script)


def test_the_turns_hold_every_move_and_none_gains_by_play(script, review):
    assert tuple(move for turn in review.turns for move in turn.moves) == script.moves
    assert all(0 <= turn.loss <= turn.chance <= 1 for turn in review.turns) and review.mistakes()
    assert review.luck[0,] == pytest.approx(-review.luck[1,]) != 0


def test_one_seat_alone_is_judged_as_it_is_among_all(script):
    alone, among = review_game(script, seats=[1]).turns, review_game(script).turns_of([1])
    assert [(turn.loss, turn.named) for turn in alone] == [(turn.loss, turn.named) for turn in among]


def test_the_chances_of_each_turn_add_up(review):
    for turn in review.turns:
        assert sum(turn.chances.values()) == pytest.approx(1) and turn.chances[turn.seat,] == turn.chance


@pytest.mark.parametrize("reader", [0, 1])
def test_the_readers_own_mistakes_come_first_and_the_worst_first(script, monkeypatch, reader):
    make_every_turn_a_mistake(monkeypatch)
    monkeypatch.setattr(replies, "confirm", lambda view, *_: replies.Estimate(0.03 + view.stock % 7 / 1000, 0))
    mistakes = review_game(script, cores=1).mistakes(reader)
    assert {turn.seat for turn in mistakes} == {0, 1}
    assert mistakes == sorted(mistakes, key=lambda turn: (turn.seat != reader, -turn.loss))


@pytest.mark.parametrize("found", [replies.Estimate(0.01, 0), replies.Estimate(0.05, 0.04), replies.Estimate(0, 0.01)])
def test_a_loss_that_the_replies_find_small_or_doubtful_is_not_named(script, monkeypatch, found):
    make_every_turn_a_mistake(monkeypatch)
    monkeypatch.setattr(replies, "confirm", lambda *_: found)
    assert review_game(script, cores=1).mistakes() == []


@pytest.mark.parametrize("first", [("3H c1", "4H c1"), ("3H c1",), ()])
def test_a_slip_begins_at_the_very_move_that_went_wrong(first):
    table, line = from_text("payoff: 6S / QC QD; hand: 3H 4H KH 9D 9H; centre: 2", Rules()), Line(0)
    for text in (*first, "KH s1"):
        line.views.append(view := table.view(0))
        line.moves.append(parse_move(text, view))
        table.play(line.moves[-1])
    turn, _ = judge_turn([line], wins=False)
    assert (turn.slip.after, turn.slip.played, turn.slip.reason.kind) == (len(first), (line.moves[-1],), "wins")


def test_a_game_is_judged_here_if_no_worker_can_be_started(script, monkeypatch):
    def refuse(_process):
        raise OSError

    monkeypatch.setattr(judgement, "MOVES_FOR_A_WORKER", 1)
    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    assert review_game(script, cores=2) == review_game(script, cores=1)


def test_the_turn_that_wins_the_game_has_lost_nothing(script, monkeypatch):
    make_every_turn_a_mistake(monkeypatch)
    *_, before, last = review_game(script, cores=1).turns
    assert script.outcome.reason == "payoff" and before.loss > 0 == last.loss


@pytest.mark.slow
@pytest.mark.all_deals
def test_a_review_is_the_same_on_any_number_of_cores_and_tells_its_progress():
    script, told = played(Rules(payoff=12), 1), []
    assert len(script.moves) >= 100 and review_game(script, told.append, cores=2) == review_game(script, cores=1)
    assert told == sorted(told) and told[-1] == 1


def test_the_better_line_is_legal_and_stops_where_a_card_would_be_seen(script, review):
    for slip in (turn.slip for turn in review.turns if turn.slip):
        start = slip.after
        other = replace(script, moves=script.moves[:start] + slip.better)
        ends = [ends_line(cue.game.view(cue.seat, script.faces), cue.move) for cue in decision_points(other)]
        assert ends[start:] == [False] * (len(slip.better) - 1) + [True]


def test_whoever_plays_the_judges_own_lines_loses_nothing():
    line = []

    def choose(view):
        line[:] = line or (Analysis(view).best.moves if view.seat else [eager(view)])
        return line.pop(0)

    script = played(SHORT, 2, choose)
    review = review_game(script)
    assert review.loss_per_turn([1]) == 0 < review.loss_per_turn([0])


def test_a_turn_is_judged_the_same_whatever_lay_hidden(script, review):
    """Every card that had not been shown by the end of the fourth turn is changed, the other player's hand too."""
    turn = review.turns[3]
    cut = replace(script, moves=script.moves[: turn.after + len(turn.moves)], is_open=False)
    *_, last = decision_points(cut)
    game = last.game
    hidden = [*game.stock, *game.hands[1 - turn.seat], *(one for pile in game.payoffs for one in pile)]
    hidden = [one for one in hidden if isinstance(one, Handle)]
    faces = {**script.faces, **dict(zip(hidden, [script.faces[one] for one in reversed(hidden)], strict=True))}
    assert faces != script.faces and review_game(replace(cut, faces=faces)).turns[-1] == review_game(cut).turns[-1]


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
    assert review.gave_up[0][0] == 1 and sum(review.luck.values()) == pytest.approx(0)
