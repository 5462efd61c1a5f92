"""Who owes what, with more than two seats."""

import io
from dataclasses import replace
from itertools import groupby, pairwise

import pytest

from p2pspite.deck.seeds import Seed, salt_of
from p2pspite.game.rules import Rules
from p2pspite.protocol import prover as provers
from p2pspite.protocol.entries import ResignEntry, envelope_of, kind_of, seal
from p2pspite.protocol.errors import Damage
from p2pspite.protocol.header import Header
from p2pspite.protocol.hidden import HiddenGame, Round
from p2pspite.protocol.referee import Accepted, Referee
from p2pspite.protocol.verdict import check_record
from scripts.lab.duel import SHORT, Duel

THREE = Rules(players=3, payoff=5, centre_stacks=4)


@pytest.fixture(scope="module")
def finished():
    return Duel(THREE).finish()


@pytest.mark.parametrize(
    ("leaders", "seats", "done", "owing"),
    [
        ((1, 2, 3), (0, 1, 2, 3), 0, (1, 2, 3, 0)),
        ((2,), (0, 1, 2, 3), 0, (2, 0, 1, 3)),
        ((2,), (0, 1, 2, 3), 2, (1, 3)),
        ((1,), (0, 2, 3), 0, (0, 2, 3)),
        ((), (1, 2, 3), 0, (1, 2, 3)),
        ((1,), (0, 1), 2, ()),
    ],
)
def test_a_round_says_who_still_owes_its_duty(leaders, seats, done, owing):
    assert Round.led_by(leaders, "shares", seats, done).owing == owing


def test_a_game_of_three_passes_every_proof_and_the_audit(finished):
    referee = Referee(finished.header)
    assert all(isinstance(referee.judge(signed), Accepted) for signed in finished.log)
    [report] = referee.audited
    assert (referee.due, referee.violation, report.outcome.reason) == (None, None, "payoff")
    assert report.seeds == tuple(map(finished.seed, range(3))) and len(report.opened.dealt) == 3
    assert sorted(referee.score) == [0, 0, report.outcome.points]


def steps_of(duel):
    """Each entry's kind and signer."""
    return [(kind_of(one.entry(duel.header.format)), one.seat) for one in map(envelope_of, duel.log)]


def rounds_of(duel):
    return [(kind, [seat for _, seat in steps]) for kind, steps in groupby(steps_of(duel), key=lambda step: step[0])]


def test_three_seats_sign_in_the_order_of_the_rounds(finished):
    rounds, winner = rounds_of(finished), finished.referee.result.winner
    assert rounds[:3] == [("commit", [1, 2, 0]), ("shuffle", [0, 1, 2]), ("shares", [2, 0, 1])]
    assert rounds[-1] == ("seed", [winner, *(seat for seat in range(3) if seat != winner)])


def test_whoever_signed_last_gives_first_and_the_others_follow_in_order_of_seat(finished):
    rounds, seen = rounds_of(finished), set()
    for (_, before), (kind, givers) in pairwise(rounds):
        if kind in ("shares", "pass"):
            leader = [before[-1]] if before[-1] in givers else []
            assert givers == [*leader, *sorted(set(givers) - set(leader))]
            seen |= {(kind, *leader)}
    assert seen >= {(kind, seat) for kind in ("shares", "pass") for seat in (0, 2)} and ("pass",) in seen


def test_every_draw_is_passed_by_all_the_others_and_mixed_by_the_drawer_at_once(finished):
    rounds = rounds_of(finished)
    draws = [(sorted(givers + after[1]), after[0]) for (kind, givers), after in pairwise(rounds) if kind == "pass"]
    assert draws == [([0, 1, 2], "mix")] * len(finished.referee.game.mixes) and len(draws) > 5


@pytest.mark.parametrize(("format", "rules"), [(1, SHORT), (2, THREE)])
def test_the_old_formats_have_a_round_of_keys_plain_shares_in_order_of_seat_and_no_mix(format, rules):
    duel, seats = Duel(rules, format=format).finish(), list(rules.seats)
    rounds, steps = rounds_of(duel), steps_of(duel)
    assert rounds[:3] == [("commit", [*seats[1:], 0]), ("key", seats), ("shuffle", seats)]
    assert rounds[-1] == ("seed", list(rules.seats.starting_with(duel.referee.result.winner)))
    assert not {"pass", "mix"} & {kind for kind, _ in steps}
    first = next(at for at, (kind, _) in enumerate(steps) if kind in ("play", "hand"))
    givers = [*seats, *(seat for seat in seats if seat != steps[first][1])]
    assert steps[first - len(givers) : first] == [("shares", seat) for seat in givers]
    assert check_record(io.BytesIO(duel.record()).read).status == "fair"


@pytest.mark.parametrize(("format", "other"), [(3, 2), (2, 3)])
def test_a_commit_of_another_format_forfeits(format, other):
    duel = Duel(THREE, format=format)
    violation = duel.referee.judge(duel.sign(Duel(THREE, format=other).honest()))
    assert (violation.seat, violation.rule) == (1, "form")


def test_a_seed_gives_another_key_in_each_match_game_and_seat():
    places = [(bytes(32), 0, 0), (b"m" * 32, 0, 0), (bytes(32), 1, 0), (bytes(32), 0, 1)]
    keys = {HiddenGame(match, game, THREE).secret_of(seat, Seed(bytes(32))) for match, game, seat in places}
    assert len(keys) == len(places)


def test_the_salt_and_the_check_code_cover_the_last_seat(finished):
    assert salt_of([b"a", b"b", b"c"]) != salt_of([b"a", b"b", b"d"])
    *players, last = finished.header.players
    for other in (replace(last, nonce=bytes(32)), replace(last, key=players[0].key)):
        assert Header(THREE, (*players, other)).check_code != finished.header.check_code


def test_a_seat_starts_its_shuffle_early_only_on_the_previous_seats(monkeypatch):
    begun, in_background = [], provers.in_background
    monkeypatch.setattr(provers, "in_background", lambda work: begun.append(work) or in_background(work))
    duel = Duel(THREE).until_due(0, "shuffle")
    for seat in (1, 2):
        entry = duel.honest()
        for other in THREE.seats:
            begun.clear()
            duel.prover(other).expect(envelope_of(duel.sign(entry)))
            assert len(begun) == (other == seat)
        duel.add(entry)
    early, afresh = duel.honest(), duel.honest()
    assert early == afresh and early is not afresh


@pytest.mark.parametrize("rules", [Rules(), THREE])
def test_an_entry_from_a_seat_that_the_header_lacks_is_damage(rules):
    duel = Duel(rules)
    with pytest.raises(Damage, match="no-entry"):
        duel.referee.judge(seal(duel.identities[0], 0, rules.players, duel.referee.head, ResignEntry()))
