"""What the house rules ask of the log: partners' piles, stacks set aside, kept aces and a limit on draws."""

import io
from dataclasses import replace

import pytest

from p2pspite.game.events import Outcome
from p2pspite.game.moves import PAY_OFF, Centre, Move, PayOff, Side
from p2pspite.game.rules import Rules
from p2pspite.net.channel import LONGEST_MESSAGE
from p2pspite.protocol import messages
from p2pspite.protocol.entries import LONGEST_ENTRY, PlayEntry, ResignEntry, envelope_of, seal
from p2pspite.protocol.hidden import Due
from p2pspite.protocol.verdict import check_record, verdict_of
from scripts.lab.cheats import keep_an_ace
from scripts.lab.duel import SHORT, Duel

ACES = replace(SHORT, forced_hand_aces=True, bonus=3)


@pytest.fixture(scope="module")
def partners():
    duel = Duel(Rules(players=4, partners=True, payoff=5, centre_stacks=4))
    return duel.until(lambda: duel.due.duty == "move")


def test_sources_5_to_9_are_the_partners_piles():
    piles = [PAY_OFF, *map(Side, range(4)), PayOff(partner=True), *(Side(index, partner=True) for index in range(4))]
    assert [PlayEntry.of(pile, 2) for pile in piles] == [PlayEntry(source, 2) for source in range(10)]
    assert [PlayEntry(source, 2).move(partners=True) for source in range(10)] == [Move(p, Centre(2)) for p in piles]


@pytest.mark.parametrize("source", [10, 14, 2**32 - 1])
def test_a_source_beyond_the_partners_piles_forfeits_for_both_partners(partners, source):
    duel = partners.fork().until_due(2, "move")
    assert duel.referee.judge(duel.sign(PlayEntry(source, 0))).rule == "move"
    assert duel.referee.result.winners == (1, 3) and duel.referee.unconfirmed == ()


def test_one_partner_resigns_for_both_at_any_entry_and_the_winners_reveal_first(partners):
    duel = partners.fork().until_due(2, "pass")
    duel.add(ResignEntry())
    assert (duel.referee.result.winners, duel.referee.still_in) == ((1, 3), (0, 1, 2, 3))
    assert [envelope_of(signed).seat for signed in duel.finish().log[-4:]] == [1, 3, 0, 2]


def won_with_a_kept_ace(rules, format):
    """Where seat 0 kept the ace, the pay-off cards that it had then, and the duel just before its audit."""
    duel = Duel(rules, "aces", format=format)
    position, game = keep_an_ace(duel, 0), duel.referee.game
    left, rival = len(game.engine.payoffs[0]), duel.prover(1)
    while not game.engine.outcome:
        is_rivals_move = duel.due == Due(1, "move")
        duel.add(rival.play(rival.view().legal_moves()[-1], duel.referee.head) if is_rivals_move else None)
    assert game.engine.outcome.winner == 0, "this deal is no good for the test"
    return position, left, duel if format == 3 else duel.until_due(1, "seed")


@pytest.mark.parametrize("format", [2, 3])
@pytest.mark.parametrize("match_to", [0, 100])
@pytest.mark.slow
def test_a_kept_ace_takes_back_a_won_game_and_is_scored_as_a_resignation_at_that_discard(match_to, format):
    position, left, duel = won_with_a_kept_ace(replace(ACES, payoff=8, match_to=match_to, stock_out="fewest"), format)
    before = verdict_of(duel.referee)
    assert (before.status, before.unproven) == ("withheld", True) and before.score[0] > 0

    duel.add()
    verdict = check_record(io.BytesIO(duel.record()).read)
    assert (verdict.violation.seat, verdict.violation.position, verdict.violation.rule) == (0, position, "ace")
    assert verdict.result == verdict.games[0].outcome == Outcome(1, "forfeit", left + 3, conceded=0)
    assert (verdict.score[0], verdict.score[1]) == (0, left + 3)
    assert (verdict.unproven, verdict.unconfirmed) == (False, ())


def test_a_kept_ace_leaves_the_points_of_earlier_games():
    duel = Duel(replace(ACES, match_to=100), "aces 1")
    score = duel.until(lambda: duel.referee.game.number == 1).referee.score
    seat = score.index(max(score))
    keep_an_ace(duel, seat)
    referee = duel.give_up(but=seat).finish().referee
    assert referee.result.winner == 1 - seat and referee.score[seat] == score[seat] > 0


def test_a_result_is_unproven_until_its_audit_only_under_forced_hand_aces():
    duel = Duel(ACES).until_due(0, "move")
    assert not verdict_of(duel.referee).unproven
    assert verdict_of(duel.give_up().referee).unproven and not verdict_of(duel.finish().referee).unproven
    assert not verdict_of(Duel().give_up().referee).unproven


@pytest.mark.parametrize(("format", "bonus", "games"), [(3, 0, 20), (2, 1, 20), (1, 0, None)])
def test_twenty_drawn_games_running_end_a_match_in_every_format_but_the_first(monkeypatch, format, bonus, games):
    """Each game is drawn as soon as it has its keys, since twenty real ones would take half a minute."""
    duel = Duel(replace(SHORT, match_to=10, bonus=bonus), format=format)
    referee, draw = duel.referee, Outcome(None, "stock", 0)
    monkeypatch.setattr(
        "p2pspite.game.engine.Game.concede", lambda game, *_: vars(game).update(outcome=draw, need=None)
    )
    while referee.due and len(referee.audited) < 21:
        duel.give_up().add()
    assert (referee.result, len(referee.audited)) == ((draw, games) if games else (None, 21))


def test_the_longest_entry_fits_a_frame_and_a_message():
    duel = Duel(Rules(players=4, packs=4, jokers=True)).until_due(0, "shuffle")
    entry = duel.honest()
    signed = seal(duel.identities[0], 2**32 - 1, 0, duel.referee.head, entry)
    assert len(entry.cards) == 216 and len(signed) == 44_581 <= LONGEST_ENTRY
    assert len(messages.encode(messages.EntryMessage(signed))) <= LONGEST_MESSAGE
