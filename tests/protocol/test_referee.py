import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pspite.deck.seeds import Seed
from p2pspite.game.cards import Card
from p2pspite.game.events import Outcome
from p2pspite.protocol.entries import PlayEntry, ResignEntry, SeedEntry, UndoEntry, envelope_of, seal
from p2pspite.protocol.errors import BrokenRule, Damage
from p2pspite.protocol.hands import OpenHands
from p2pspite.protocol.hidden import Due
from p2pspite.protocol.referee import Accepted, Referee
from p2pspite.review.card_counts import counts_in
from scripts.lab.cheats import hand_entry
from scripts.lab.duel import SHORT, Duel
from tests.strategies import any_rules, every_move


def entry_for(duel, move):
    """The entry for a move, legal or not, if the format can say it at all."""
    if move.is_discard and (move.target.partner or not isinstance(move.source, Card)):
        return None
    if not isinstance(move.source, Card):
        entry = PlayEntry.of(move.source, move.target.index)
        return entry if entry.move(duel.header.rules.partners) == move else None
    return hand_entry(duel, duel.due.seat, move)


@settings(max_examples=4)
@given(any_rules, st.integers(0, 2**32))
def test_the_referee_accepts_exactly_the_legal_moves(rules, seed):
    chance, duel = random.Random(seed), Duel(rules, str(seed))
    for _ in range(4):
        for _ in range(chance.randrange(1, 9)):
            duel.add()
            duel.until(lambda: duel.due.duty in ("move", "seed"))
            if duel.due.duty == "seed":
                return
        seat, referee = duel.due.seat, duel.referee
        view, trial, accepted = duel.prover(seat).view(), duel.fork().referee.game, set()
        for move, entry in [("undo", UndoEntry()), *((move, entry_for(duel, move)) for move in every_move(view))]:
            try:
                if entry:
                    trial.take(entry, seat, referee.count, referee.head, proven=False)
                    accepted.add(move)
                    trial = duel.fork().referee.game
            except BrokenRule as broken:
                assert broken.rule == "move"
        assert accepted == {*view.legal_moves(), *["undo"] * view.can_undo}


def test_the_winner_reveals_first_and_the_result_is_final_before_that(finished):
    winner = finished.referee.result.winner
    reveals = [envelope_of(signed) for signed in finished.log[-2:]]
    assert [(type(one.entry()), one.seat) for one in reveals] == [(SeedEntry, winner), (SeedEntry, 1 - winner)]
    referee = Referee(finished.header)
    for signed in finished.log[:-2]:
        referee.judge(signed, proven=True)
    assert (referee.result, referee.due) == (finished.referee.result, Due(winner, "seed"))


def test_a_match_goes_on_with_fresh_seeds_until_a_player_has_the_points():
    referee = Duel(replace(SHORT, match_to=6)).finish().referee
    games = referee.reports()
    points = [sum(game.outcome.points for game in games if game.outcome.winner == seat) for seat in (0, 1)]
    assert list(referee.score) == points and max(points) - games[-1].outcome.points < 6 <= max(points)
    assert len({seed for game in games for seed in game.seeds}) == 2 * len(games) > 2


@pytest.mark.parametrize("duty", ["shuffle", "shares", "pass", "mix", "move"])
def test_resigning_gives_up_the_whole_match_and_is_still_audited(duty):
    duel = Duel(replace(SHORT, match_to=50)).until_due(1, duty)
    duel.add(ResignEntry())
    points = duel.referee.score[0]
    assert (duel.finish().referee.result, len(duel.referee.audited)) == (Outcome(0, "resigned", points, conceded=1), 1)


def test_an_entry_pasted_in_from_elsewhere_is_damage_and_changes_nothing(finished):
    other = Duel(label="the same players on another day").until_due(0, "move")
    referee = Referee(finished.header)
    for position, signed in enumerate(finished.log[:12]):
        for pasted in (finished.log[position + 1], finished.log[position - 1], other.log[position % len(other.log)]):
            with pytest.raises(Damage):
                referee.judge(pasted)
        assert isinstance(referee.judge(signed, proven=True), Accepted)


def test_nobody_can_sign_for_the_other_seat_or_reuse_a_handshake_signature():
    duel = Duel()
    entry = duel.honest()
    body = duel.sign(entry)[:-64]
    for forged in (
        seal(duel.identities[0], 0, 1, duel.referee.head, entry),
        body + duel.identities[1].sign("handshake", body),
    ):
        with pytest.raises(Damage, match="signature"):
            duel.referee.judge(forged)


def test_a_log_longer_than_the_format_allows_is_refused(monkeypatch, finished):
    monkeypatch.setattr("p2pspite.protocol.referee.LONGEST_LOG", len(finished.log[0]))
    referee = Referee(finished.header)
    referee.judge(finished.log[0])
    with pytest.raises(Damage, match="too-long"):
        referee.judge(finished.log[1])


def test_the_cards_that_each_seat_got_are_counted_against_the_share_in_their_shuffle():
    duel = Duel(replace(SHORT, payoff=13), "luck").until_due(0, "move").until_due(1, "move")
    game = duel.referee.game
    hands = [OpenHands(game, seat, Seed(duel.seed(seat))) for seat in (0, 1)]
    duel.add(ResignEntry())
    for seat, luck in enumerate(counts_in([duel.finish().referee.audited[0].opened])):
        drawn = [hands[seat].face(handle) for handle in game.drawn[seat]]
        assert (luck.drawn.wild, luck.drawn.aces) == (sum(c.wild for c in drawn), sum(c.rank == 1 for c in drawn))
        assert luck.drawn.wild_expected == pytest.approx(len(drawn) / 13)
        assert (luck.dealt.cards, luck.dealt.aces_expected) == (13, pytest.approx(1))


def test_a_result_is_unconfirmed_until_the_loser_has_signed_its_entry_or_a_later_one(finished):
    referee, loser, seen = Referee(finished.header), envelope_of(finished.log[-1]).seat, []
    for signed in finished.log:
        referee.judge(signed, proven=True)
        seen.append(referee.unconfirmed)
    assert seen[-4:] == [(), (loser,), (loser,), ()]
    resigned = Duel().until_due(1, "shuffle")
    resigned.add(ResignEntry())
    assert resigned.referee.result and resigned.referee.unconfirmed == ()
