"""Who is blamed, when, and what becomes of a result: in format 3, and where formats 1 and 2 differ."""

import io
from dataclasses import replace
from functools import cache

import pytest

from p2pspite.deck import shuffle_proof
from p2pspite.deck.seeds import Seed
from p2pspite.game.events import Outcome
from p2pspite.game.rules import Rules
from p2pspite.protocol.conflicts import signed_in, signed_twice
from p2pspite.protocol.entries import MixEntry, ResignEntry, SeedEntry, UndoEntry, seal
from p2pspite.protocol.record import Frame, Kind, RecordReader, beginning
from p2pspite.protocol.verdict import check_record, verdict_of
from scripts.lab.cheats import (
    CHEATS,
    attempt,
    honest_duel,
    keep_an_ace,
    shuffle_in_a_wrong_order,
    shuffle_with_other_masks,
)
from scripts.lab.duel import SHORT, Duel

TWO = replace(SHORT, payoff=15, forced_hand_aces=True)
THREE = Rules(players=3, payoff=8, centre_stacks=5, forced_hand_aces=True)
PARTNERS = replace(THREE, players=4, partners=True)
BREACHES = {"ace": keep_an_ace, "order": shuffle_in_a_wrong_order}


@cache
def _shuffled_once(rules, format):
    return Duel(rules, "blame", format=format).until_due(1, "shuffle")


def begun(rules, format=3):
    """At seat 1's part of the deal."""
    return _shuffled_once(rules, format).fork()


def judged(record):
    return check_record(io.BytesIO(record).read)


def told(*violations):
    return [(one.seat, one.position, one.rule) for one in violations]


def conflicts(*records):
    readers = [RecordReader(io.BytesIO(record).read) for record in records]
    copies = {number: signed_in(reader.header(), reader) for number, reader in enumerate(readers)}
    return [(place.seat, place.position) for place, *_ in signed_twice(copies)]


def lose(duel, loser):
    """The seat hoards its cards until another has won. Returns the duel with every seed to come."""
    while not duel.referee.game.engine.outcome:
        prover, is_moving = duel.prover(loser), (duel.due.seat, duel.due.duty) == (loser, "move")
        duel.add(prover.play(prover.view().legal_moves()[-1], duel.referee.head) if is_moving else None)
    assert duel.referee.result.winners and loser not in duel.referee.result.winners
    return duel


@pytest.mark.parametrize("rule", BREACHES)
def test_a_losers_breach_at_three_seats_is_blamed_and_leaves_the_winner_its_win(rule):
    duel = begun(THREE)
    position = BREACHES[rule](duel, 1)
    result, score = lose(duel, 1).referee.result, duel.referee.score
    verdict = verdict_of(duel.finish().referee)
    assert (verdict.status, told(verdict.violation)) == ("cheated", [(1, position, rule)])
    assert (verdict.result, verdict.games[0].outcome, verdict.score) == (result, result, score)
    assert verdict.findings.overturning is None and not verdict.unproven


@pytest.mark.parametrize("rule", BREACHES)
def test_a_withdrawer_is_convicted_at_its_own_seed_before_anybody_plays_on(rule):
    duel = begun(THREE)
    position = BREACHES[rule](duel, 1)
    verdict = judged(duel.withdraw(1).record())
    assert (told(verdict.violation), verdict.due) == ([(1, position, rule)], None)
    assert verdict.result == Outcome(None, "forfeit", 0, conceded=1) and not verdict.unproven
    assert [seed is not None for seed in verdict.games[0].seeds] == [False, True, False]


def test_an_honest_withdrawer_is_not_blamed_for_the_wrong_order_that_it_was_handed():
    duel = begun(THREE)
    position = shuffle_in_a_wrong_order(duel, 1)
    assert duel.withdraw(2).referee.violation is None
    referee = duel.give_up(but=0).finish().referee
    assert told(*referee.findings.breaches) == [(1, position, "order")] and referee.result.winners == (0,)


@pytest.mark.parametrize(("rules", "winners"), [(TWO, (0,)), (THREE, (0,)), (PARTNERS, (0, 2))], ids=["2", "3", "2+2"])
def test_a_win_is_proven_by_the_winners_seeds_whatever_a_loser_withholds(rules, winners):
    duel = begun(rules).until_due(1, "move")
    duel.add(ResignEntry())
    duel.give_up(but=0)
    for winner in winners:
        assert verdict_of(duel.referee).unproven and duel.add().seat == winner
    verdict = verdict_of(duel.referee)
    assert (verdict.status, verdict.result.winners, verdict.unproven) == ("withheld", winners, False)


def test_either_partners_kept_ace_takes_back_their_win():
    duel = begun(PARTNERS)
    position = keep_an_ace(duel, 2)
    duel.until_due(1, "move").add(ResignEntry())
    referee = duel.finish().referee
    assert told(referee.violation, referee.findings.overturning) == [(2, position, "ace")] * 2
    assert (referee.result.winners, referee.result.reason, referee.score[0]) == ((1, 3), "forfeit", 0)


@pytest.mark.parametrize("entry", [SeedEntry(bytes(32)), UndoEntry()], ids=["a false seed", "no seed"])
@pytest.mark.parametrize("forced", [True, False])
def test_a_winner_who_cheats_its_way_out_of_the_audit_forfeits_if_that_could_hide_an_ace(entry, forced):
    duel = begun(replace(TWO, forced_hand_aces=forced)).give_up(but=0)
    duel.referee.judge(duel.sign(entry))
    verdict = verdict_of(duel.referee)
    assert (verdict.violation.seat, verdict.unproven, verdict.confirmed) == (0, False, True)
    assert verdict.result.winners == ((1,) if forced else (0,)) and not verdict.score[not forced]


def test_a_wrong_order_does_not_shield_a_partners_kept_ace():
    duel = Duel(PARTNERS, "blame")
    shuffle_in_a_wrong_order(duel, 0)
    keep_an_ace(duel, 2)
    duel.until_due(1, "move").add(ResignEntry())
    result = duel.finish().referee.result
    assert (result.winners, result.reason) == ((1, 3), "forfeit")


@pytest.mark.slow
def test_a_withdrawal_that_decides_the_game_cannot_keep_the_win_unproven():
    rules = replace(THREE, payoffs=(20, 19, 20), stock_out="fewest")
    duel = Duel(rules, "blame", choose=lambda view: view.legal_moves()[-1])
    duel.until(lambda: duel.due.duty == "move" and not duel.referee.game.engine.stock)
    leaver = duel.due.seat
    assert duel.add(ResignEntry()).decided and (duel.add().seat,) == duel.referee.result.winners
    assert not verdict_of(duel.referee).unproven and duel.due.seat == leaver
    assert judged(duel.finish().record()).status == "fair"


@pytest.mark.slow
def test_a_drawn_game_waits_for_every_seed_and_a_kept_ace_forfeits_it():
    duel = Duel(replace(TWO, payoff=30), "blame", choose=lambda view: view.legal_moves()[-1])
    position = keep_an_ace(duel, 1)
    assert duel.until_due(1, "seed").referee.result == Outcome(None, "stock", 0) and verdict_of(duel.referee).unproven
    referee = duel.finish().referee
    assert told(referee.violation) == [(1, position, "ace")]
    assert (referee.result.winners, referee.result.reason) == ((0,), "forfeit")


@pytest.mark.parametrize(("format", "blamed"), [(3, ["ace", "order"]), (2, ["order", "ace"])])
def test_both_breaches_of_one_seat_are_told_and_the_ace_takes_back_its_win(format, blamed):
    duel = begun(TWO, format)
    positions = {"order": shuffle_in_a_wrong_order(duel, 1), "ace": keep_an_ace(duel, 1)}
    verdict = verdict_of(duel.give_up(but=1).finish().referee)
    assert told(*verdict.findings.breaches) == [(1, positions[rule], rule) for rule in blamed]
    assert verdict.violation == verdict.findings.breaches[0]
    assert (verdict.result.winners, verdict.result.reason, verdict.unproven) == ((0,), "forfeit", False)


def test_of_two_cheats_the_seat_that_is_blamed_is_the_one_that_forfeits():
    duel = begun(TWO)
    shuffle_in_a_wrong_order(duel, 1)
    position = keep_an_ace(duel, 0)
    referee = duel.give_up(but=0).finish().referee
    assert (told(referee.violation), referee.result.conceded) == ([(0, position, "ace")], 0)


def test_a_wrong_order_in_a_later_shuffle_is_found_too():
    duel = honest_duel("reshuffle").fork()
    position = shuffle_in_a_wrong_order(duel, 1)
    assert told(duel.give_up().finish().referee.violation) == [(1, position, "order")]


def test_a_true_mix_in_an_order_of_the_players_own_is_no_offence():
    duel = begun(TWO)
    for _ in range(3):
        game, head = duel.until_due(1, "mix").referee.game, duel.referee.head
        hand, order = duel.prover(1).view().hand, Seed(duel.seed(1)).mix_order(head, 5)[::-1]
        duel.add(MixEntry(*shuffle_proof.shuffle(game.mix_context(head, 1), Seed(bytes(32)), game.to_mix(1), order)))
        assert duel.prover(1).view().hand == hand or len(set(hand)) < len(hand)
    assert judged(duel.give_up().finish().record()).status == "fair"


@pytest.mark.parametrize("rules", [TWO, THREE], ids=["2", "3"])
def test_a_seat_may_resign_in_place_of_its_mix(rules):
    duel = begun(rules).until_due(1, "move").until_due(1, "mix")
    duel.add(ResignEntry())
    verdict = judged(duel.give_up(but=0).finish().record())
    assert (verdict.status, verdict.result.winners, verdict.result.reason) == ("fair", (0,), "resigned")


def test_a_cut_copy_gets_a_second_verdict_only_by_an_entry_that_conflicts_with_the_true_record():
    true = honest_duel("decided").fork().finish()
    loser = 1 - true.referee.result.winner
    out_of_turn = attempt(CHEATS["an entry out of turn in a cut copy"], loser)
    assert true.record().startswith(out_of_turn.duel.record())
    for kind in (Kind.ENTRY, Kind.EVIDENCE):
        verdict = judged(out_of_turn.duel.record() + bytes(Frame(kind, out_of_turn.signed)))
        assert (verdict.status, verdict.violation, verdict.result) == ("damaged", None, None)

    in_turn = attempt(CHEATS["an illegal move"], loser)
    assert judged(in_turn.record("move")).result.reason == "forfeit"
    assert conflicts(true.record(), in_turn.record("move")) == [(loser, in_turn.duel.referee.count)]


def test_a_false_ending_cannot_hide_its_conflict_by_holding_the_true_entry_too():
    true, tried = honest_duel("decided"), attempt(CHEATS["an illegal move"], 1)
    position = tried.duel.referee.count
    padded = tried.record("move") + bytes(Frame(Kind.ENTRY, true.log[position]))
    assert conflicts(true.record(), padded) == [(1, position)]


def test_a_second_entry_is_damage_behind_the_first_and_a_conflict_in_its_place():
    tried = attempt(CHEATS["two entries for one position"], 1)
    verdict = judged(tried.record("twice"))
    assert (verdict.status, verdict.violation, verdict.flaw.cause.why) == ("damaged", None, "twice")
    position = verdict.flaw.cause.original
    frames = (bytes(Frame(Kind.ENTRY, signed)) for signed in (*tried.duel.log[:position], tried.signed))
    assert conflicts(tried.duel.record(), beginning(tried.duel.header) + b"".join(frames)) == [(1, position)]


@pytest.mark.parametrize(("format", "rules"), [(1, SHORT), (2, TWO)])
@pytest.mark.parametrize(("position", "seat", "rule"), [(4, 1, "turn"), (0, 0, "turn"), (0, 1, "twice")])
def test_in_the_old_formats_an_entry_that_is_not_due_forfeits(format, rules, position, seat, rule):
    duel = Duel(rules, format=format).until_due(0, "shuffle")
    referee = duel.referee
    referee.judge(seal(duel.identities[seat], position, seat, referee.heads[position], UndoEntry()))
    assert told(referee.violation) == [(seat, position, rule)]
    assert (referee.result.winner, referee.result.reason) == (1 - seat, "forfeit")


def test_in_format_2_a_seat_cannot_make_a_confirmed_ending_alone_by_dating_its_own_violation_early():
    duel = Duel(THREE, format=2).until_due(0, "shuffle")
    duel.referee.judge(seal(duel.identities[0], 0, 0, duel.header.match_id, ResignEntry()))
    assert duel.referee.result.winners == () and duel.referee.unconfirmed == (1, 2)


@pytest.mark.parametrize(("format", "rules"), [(1, SHORT), (2, TWO)])
def test_in_the_old_formats_a_shuffles_masks_are_free(format, rules):
    duel = begun(rules, format)
    shuffle_with_other_masks(duel, 1)
    assert duel.give_up().finish().referee.is_complete


def test_in_format_2_a_win_is_unproven_until_the_last_seed():
    duel = begun(TWO, 2).until_due(1, "move").give_up(but=0).until_due(1, "seed")
    assert verdict_of(duel.referee).unproven and not verdict_of(duel.finish().referee).unproven


def test_in_format_2_a_withdrawers_kept_ace_is_found_at_the_end_and_nobody_wins():
    duel = begun(THREE, 2)
    position = keep_an_ace(duel, 1)
    assert duel.withdraw(1).referee.violation is None
    referee = duel.give_up().finish().referee
    assert told(referee.violation) == [(1, position, "ace")]
    assert (referee.result, referee.score) == (Outcome(None, "forfeit", 0, conceded=1), (0, 0, 0))


@pytest.mark.parametrize("rules", [("ace", "order"), ("order", "ace")], ids=" then ".join)
def test_in_format_2_the_earlier_of_two_seats_breaches_is_blamed(rules):
    duel, seats = begun(TWO, 2), {"ace": 0, "order": 1}
    breaches = [(seats[rule], BREACHES[rule](duel, seats[rule]), rule) for rule in rules]
    verdict = verdict_of(duel.give_up().finish().referee)
    assert (told(verdict.violation), told(*verdict.findings.breaches)) == (breaches[:1], breaches)
