import io
from pathlib import Path

import pytest
from nacl import bindings

from p2pspite.deck import sums
from p2pspite.protocol.reading_ahead import FARTHEST, Hindsight
from p2pspite.protocol.record import Frame, Kind
from p2pspite.protocol.verdict import check_record
from scripts.lab.cheats import CHEATS, attempt, honest_duel
from scripts.lab.duel import Duel

VECTORS = Path(__file__).parents[1] / "vectors"


def judged(record, ahead=None):
    """As a new process would, with hindsight only if there is something to read `ahead` in."""
    sums.forget()
    return check_record(io.BytesIO(record).read, [Hindsight(io.BytesIO(ahead).read).watch] if ahead else [])


@pytest.fixture
def multiplied(monkeypatch):
    points, multiply = [], bindings.crypto_scalarmult_ed25519_noclamp
    monkeypatch.setattr(
        bindings, "crypto_scalarmult_ed25519_noclamp", lambda *both: points.append(both[1]) or multiply(*both)
    )
    return points


@pytest.mark.parametrize("name", ["two-games", "format-2/partners", "format 3"])
def test_hindsight_gives_the_same_verdict_with_half_the_multiplications(name, finished, multiplied):
    record = finished.record() if name == "format 3" else (VECTORS / f"{name}.spite").read_bytes()
    multiplied.clear()
    plain, without = judged(record), len(multiplied)
    multiplied.clear()
    assert judged(record, record) == plain and plain.status == "fair"
    assert 0 < len(multiplied) < without / 2


@pytest.mark.parametrize(
    "name",
    [
        "a wrong seed",
        "a key that is not its seed's",
        "a valid shuffle that is not its seed's",
        "a shuffle in the right order with other masks",
    ],
)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_cheat_whom_the_seeds_give_away_is_still_caught(name, seat):
    cheat = CHEATS[name]
    record = attempt(cheat, seat).record(cheat.rule)
    violation = judged(record, record).violation
    assert (violation.seat, violation.rule) == (seat, cheat.rule)


@pytest.mark.parametrize("name", ["a mix that copies a card", "two false shares in a pass that cancel"])
def test_true_seeds_ahead_let_no_false_proof_through(name):
    cheat = CHEATS[name]
    violation = judged(attempt(cheat, 0).record(cheat.rule), honest_duel("decided").fork().finish().record()).violation
    assert (violation.seat, violation.rule) == (0, cheat.rule)


def test_false_seeds_or_rubbish_ahead_change_nothing(finished):
    record = finished.record()
    plain = judged(record)
    for ahead in (Duel(label="another").give_up().finish().record(), record[:-200], b"rubbish"):
        assert judged(record, ahead) == plain


def test_a_record_that_is_damaged_early_is_not_read_to_its_end():
    duel = Duel().until_due(0, "shuffle")
    padding = bytes(Frame(Kind.ENTRY, duel.log[0]))
    record = duel.record() + padding * 3 * FARTHEST
    ahead = io.BytesIO(record)
    assert check_record(io.BytesIO(record).read, [Hindsight(ahead.read).watch]).status == "damaged"
    assert ahead.tell() <= len(duel.record()) + len(padding) * FARTHEST
