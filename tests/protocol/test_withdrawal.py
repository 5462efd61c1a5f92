"""A seat leaves a table of three or more teams, and the others play on."""

import io
from collections import Counter
from dataclasses import replace

import pytest

from p2pspite.game.events import Outcome, Withdrew
from p2pspite.game.rules import Rules
from p2pspite.protocol.audit import redo
from p2pspite.protocol.entries import CommitEntry, PlayEntry, ResignEntry, SeedEntry, UndoEntry, envelope_of, seal
from p2pspite.protocol.errors import Damage
from p2pspite.protocol.hands import shown_in_shuffles
from p2pspite.protocol.hidden import Due, Withdrawal
from p2pspite.protocol.record import RecordReader
from p2pspite.protocol.referee import Referee
from p2pspite.protocol.verdict import check_record, hear, verdict_of
from p2pspite.store import verdicts
from p2pspite.store.folder import Folder
from scripts.lab.duel import Duel

THREE = Rules(players=3, payoffs=(5, 6, 7), centre_stacks=4, bonus=2, match_to=1000)
FOUR = Rules(players=4, payoff=5, centre_stacks=4)


def dealt(rules):
    duel = Duel(rules, "withdrawal")
    return duel.until(lambda: duel.due.duty == "move")


@pytest.fixture(scope="module")
def three():
    return dealt(THREE)


@pytest.fixture(scope="module")
def four():
    return dealt(FOUR)


@pytest.fixture(scope="module", params=[0, 1])
def second_game(request, three):
    """The seat that withdrew from the first game, and the duel at the first move of the second."""
    duel = three.fork().withdraw(request.param)
    return request.param, duel.until(lambda: duel.referee.game.number == 1 and duel.due.duty == "move")


def signers(duel, start, stop=None):
    return [envelope_of(signed).seat for signed in duel.log[start:stop]]


def test_a_resignation_may_stand_in_a_round_only_once_two_teams_are_left(three):
    duel, seen = three.fork(), {3: set(), 2: set()}

    def note():
        seen[len(duel.referee.still_in)].add((duel.due.duty, duel.due.takes(ResignEntry)))
        return duel.due.duty == "shuffle"

    duel.until(note).withdraw(1).until(note)
    assert seen[3] == {("move", True), ("mix", True), ("shares", False), ("pass", False), ("shuffle", False)}
    assert seen[2] == {(duty, True) for duty, _ in seen[3]}


@pytest.mark.parametrize("duty", ["move", "mix"])
@pytest.mark.parametrize("seat", range(3))
def test_the_withdrawers_seed_is_due_next_and_shows_its_hand(three, seat, duty):
    duel = three.fork().until_due(seat, duty)
    referee, hand, position = duel.referee, duel.prover(seat).view().hand, duel.referee.count
    others = tuple(other for other in range(3) if other != seat)

    accepted = duel.add(ResignEntry())
    assert (accepted.events, accepted.decided, referee.due) == ((Withdrew(seat),), False, Due(seat, "seed"))
    assert (referee.still_in, referee.gone, referee.result) == (others, (), None)
    assert (verdict_of(referee).status, verdict_of(referee).left) == ("withheld", None)
    assert referee.game.engine.onlooker_view().players[seat].shown == ()

    duel.add()
    assert (referee.gone, verdict_of(referee).status, verdict_of(referee).left) == ((seat,), "unfinished", seat)
    assert referee.reports()[0].withdrawals == (Withdrawal(seat, len(referee.game.engine.moves), position),)
    for view in (referee.game.engine.onlooker_view(), *(duel.prover(one).view() for one in range(3))):
        assert (
            view.players[seat].out
            and Counter(view.players[seat].shown) == Counter(hand)
            and view.turn == (seat + 1) % 3
        )
    duel.add()
    assert verdict_of(referee).left is None
    duel.add()
    assert duel.due == Due((seat + 1) % 3, "move")


def test_two_seats_may_withdraw_and_the_rest_of_the_game_is_proven_without_them(four):
    duel = four.fork().withdraw(0).withdraw(2)
    left_at, game = duel.referee.count, duel.referee.game
    verdict = check_record(io.BytesIO(duel.finish().record()).read)
    [report], winner = verdict.games, verdict.result.winner
    assert (verdict.status, verdict.unconfirmed, report.outcome.reason) == ("fair", (), "payoff")
    assert set(signers(duel, left_at)) == {1, 3} and signers(duel, -2) == [winner, 4 - winner]
    assert game.shuffles[-1].seats == [1, 3] and [one.seat for one in report.withdrawals] == [0, 2]
    assert report.outcome.points == len(game.engine.payoffs[4 - winner])
    faces = redo(game)[0]
    shown = shown_in_shuffles(game)
    assert len(shown) == len(game.shown) and all(faces[handle] == card for handle, card in shown.items())


def test_a_later_game_leaves_the_seat_out_altogether(second_game):
    seat, duel = second_game[0], second_game[1].fork()
    start = next(at for at in range(3, len(duel.log)) if isinstance(envelope_of(duel.log[at]).entry(), CommitEntry))
    low, high = duel.referee.still_in
    assert signers(duel, start, start + 6) == [*([1, 2] if seat == 0 else [2, 0]), low, high, high, low]
    view = duel.prover(seat).view()
    assert (view.hand, view.mine.out, view.mine.payoff, duel.referee.gone) == ((), True, 0, (seat,))

    duel.until_due(low, "move").until_due(high, "move").add(ResignEntry())
    reader = RecordReader(io.BytesIO(duel.finish().record()).read)
    verdict = hear(reader, Referee(reader.header(), audited_below=start), proven_below=start)
    first, second = verdict.games
    assert (verdict.status, verdict.result.winner, first.out, second.out) == ("fair", low, (), (seat,))
    assert None not in first.seeds and [one is None for one in second.seeds] == [one == seat for one in range(3)]
    assert second.commitments[seat] is None and second.withdrawals == ()
    assert list(map(len, second.opened.dealt)) == [0 if one == seat else THREE.pile(one) for one in range(3)]


def test_whatever_a_seat_signs_once_it_has_left_is_damage(second_game, three):
    for seat, duel in (second_game, (2, three.fork().withdraw(2))):
        referee, own = duel.referee, signers(duel, 0).index(seat)
        before = referee.count, referee.due
        for position in (referee.count, referee.count - 1, own):
            for entry in (ResignEntry(), PlayEntry(0, 0), SeedEntry(bytes(32))):
                with pytest.raises(Damage, match="gone"):
                    referee.judge(seal(duel.identities[seat], position, seat, referee.heads[position], entry))
        with pytest.raises(Damage, match="copy"):
            referee.judge(duel.log[own])
        assert (referee.count, referee.due) == before and referee.violation is None


def test_a_violation_gives_the_match_to_the_one_team_that_is_left_besides(three):
    duel = three.fork().withdraw(0).until_due(2, "move")
    duel.referee.judge(duel.sign(UndoEntry()))
    points = len(duel.referee.game.engine.payoffs[2]) + THREE.bonus
    assert (duel.referee.result, duel.referee.score) == (Outcome(1, "forfeit", points, conceded=2), (0, points, 0))


def test_a_false_seed_after_a_game_leaves_its_points_and_ends_the_match_with_no_winner(three):
    duel = three.fork()
    duel.until(lambda: duel.due.duty == "seed").add()
    score, cheater = duel.referee.score, duel.due.seat
    duel.referee.judge(duel.sign(SeedEntry(bytes(32))))
    assert any(score) and duel.referee.score == score
    assert duel.referee.result == Outcome(None, "forfeit", 0, conceded=cheater)


def test_only_the_teams_still_in_have_to_confirm_a_result(four):
    duel = four.fork().withdraw(1)
    duel.until(lambda: duel.referee.result)
    losers = [seat for seat in (0, 2, 3) if seat != duel.referee.result.winner]
    for _ in range(3):
        assert duel.referee.unconfirmed == tuple(losers)
        signer = duel.add().seat
        losers = [seat for seat in losers if seat != signer]
    assert duel.referee.is_complete and duel.referee.unconfirmed == ()


def test_a_withdrawal_that_runs_the_stock_out_is_followed_by_its_own_seed_first():
    duel = Duel(replace(THREE, match_to=0, payoffs=(19, 20, 20)), choose=lambda view: view.legal_moves()[-1])
    engine = duel.referee.game.engine
    duel.until(lambda: duel.due.duty == "move" and not engine.stock)
    seat = duel.due.seat
    assert duel.add(ResignEntry()).decided and duel.referee.result == Outcome(None, "stock", 0)
    assert signers(duel.finish(), -3) == [seat, *duel.referee.still_in] and duel.referee.is_complete


def test_the_cache_of_verdicts_keeps_a_withdrawal(three, tmp_path):
    duel, record = three.fork().withdraw(2).until_due(0, "pass"), tmp_path / "left.spite"
    record.write_bytes(duel.record())
    verdict = replace(verdict_of(duel.referee), torn=True)  # which shows that the file is not checked again
    verdicts.remember(Folder(tmp_path), record, verdict)
    assert verdicts.recall(Folder(tmp_path), record) == verdict and verdict.games[0].withdrawals
