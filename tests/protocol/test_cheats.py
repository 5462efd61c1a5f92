"""Each trick of `lab.cheats`, from every seat of a table for two, for three and for four, before the referee."""

import pytest

from p2pspite.deck import sums
from p2pspite.protocol.entries import HandEntry, SeedEntry, ShuffleEntry, envelope_of
from p2pspite.protocol.errors import Damage
from p2pspite.protocol.referee import Accepted
from p2pspite.protocol.verdict import verdict_of
from p2pspite.text import faults
from scripts.lab.cheats import AUDITED, CHEATS, FOUR, RULES, THREE, WIDER_CHEATS, attempt

TRICKS = CHEATS | WIDER_CHEATS


def cases(is_damage):
    tables = {"two": (RULES, CHEATS), "three": (THREE, TRICKS), "four": (FOUR, TRICKS)}
    return [
        pytest.param(cheat, rules, id=f"{size}: {name}", marks=[] if rules == RULES else pytest.mark.slow)
        for size, (rules, cheats) in tables.items()
        for name, cheat in cheats.items()
        if cheat.is_damage == is_damage
    ]


@pytest.mark.parametrize(("cheat", "rules"), cases(is_damage=False))
def test_a_cheat_is_caught_at_its_entry_blamed_on_its_seat_and_gains_nothing(cheat, rules):
    for seat in cheat.seats_at(rules):
        tried = attempt(cheat, seat, rules)
        referee, envelope = tried.duel.referee, envelope_of(tried.signed)
        count, result, score = referee.count, referee.result, referee.score
        sums.forget()  # the victim has not made these points, and has no short cut for them
        referee.judge(tried.signed)

        caught = referee.violation
        assert (caught.seat, caught.rule) == (seat, cheat.rule) and faults.offence(caught)
        if cheat.rule in AUDITED:
            assert (envelope.seat, type(envelope.entry())) == (seat, SeedEntry)
            blamed = envelope_of(tried.duel.log[caught.position])
            assert (blamed.seat, type(blamed.entry())) == (seat, HandEntry if cheat.rule == "ace" else ShuffleEntry)
        else:
            assert (caught.position, referee.count) == (envelope.position, count)

        escapes_the_audit = rules.forced_hand_aces and result and seat in result.winners and cheat.rule not in AUDITED
        if result and cheat.rule != "ace" and not escapes_the_audit:
            assert (referee.result, referee.score) == (result, score)
        else:
            others = tuple(other for other in referee.still_in if other != seat)
            assert (referee.result.reason, referee.result.conceded, referee.score[seat]) == ("forfeit", seat, 0)
            assert referee.result.winners == (others if len(others) == 1 else ())
        with pytest.raises(Damage, match="after-the-end"):
            referee.judge(tried.signed)


@pytest.mark.parametrize(("cheat", "rules"), cases(is_damage=True))
def test_an_entry_that_is_not_due_is_damage_blames_nobody_and_the_match_goes_on(cheat, rules):
    for seat in cheat.seats_at(rules):
        tried = attempt(cheat, seat, rules)
        duel, before = tried.duel, verdict_of(tried.duel.referee)
        with pytest.raises(Damage) as refused:
            duel.referee.judge(tried.signed)
        assert (refused.value.why, refused.value.original) == (cheat.rule, envelope_of(tried.signed).position)
        assert faults.flaw(refused.value) and verdict_of(duel.referee) == before
        assert isinstance(duel.referee.judge(duel.sign(duel.honest())), Accepted)
