import io
import random
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pspite.protocol import codec
from p2pspite.protocol.entries import ResignEntry, envelope_of
from p2pspite.protocol.errors import Damage, Malformed
from p2pspite.protocol.header import Header
from p2pspite.protocol.record import MAGIC, Frame, Kind, RecordReader, beginning
from p2pspite.protocol.referee import Referee
from p2pspite.protocol.verdict import check_record, hear
from p2pspite.text import faults
from scripts.lab.cheats import BAD_POINTS
from scripts.lab.duel import Duel
from tests.strategies import mutations


def judged(data):
    return check_record(io.BytesIO(data).read)


def tiny_duel():
    duel = Duel().until_due(0, "shuffle")
    duel.add(ResignEntry())
    return duel.finish()


TINY = tiny_duel()
RECORD = TINY.record()
PLAYED = Duel().until_due(0, "move").until_due(1, "move")  # it ends with a discard, a pass and a mix


def test_a_finished_record_is_fair(finished):
    verdict = judged(finished.record())
    assert (verdict.status, verdict.entries, verdict.result) == ("fair", len(finished.log), finished.referee.result)


@pytest.mark.parametrize("change", ["changed", "dropped", "swapped", "inserted"])
@pytest.mark.slow
def test_no_byte_of_a_finished_record_can_be_touched_and_nobody_is_blamed_for_it(change):
    assert judged(RECORD).status == "fair"
    for at in range(len(RECORD)):
        here, after = RECORD[at : at + 1], RECORD[at + 1 : at + 2]
        middle = {"changed": bytes([here[0] ^ 1 << at % 8]) + after, "dropped": after, "swapped": after + here}
        data = RECORD[:at] + middle.get(change, b"\0" + here + after) + RECORD[at + 2 :]
        assert data == RECORD or judged(data).status not in ("fair", "cheated"), at


def test_a_changed_byte_in_any_entry_of_a_whole_game_is_damage_at_that_entry():
    finished = Duel(label="short 26").finish()  # it has a reshuffle, and few entries, since each costs a replay
    chance, record, offset = random.Random(5), finished.record(), len(beginning(finished.header))
    for position, signed in enumerate(finished.log):
        data = bytearray(record)
        data[offset + chance.randrange(9 + len(signed))] ^= 1 << chance.randrange(8)
        reader = RecordReader(io.BytesIO(data).read)
        verdict = hear(reader, Referee(reader.header()), proven_below=position)
        assert (verdict.status, verdict.flaw.position, verdict.flaw.offset) == ("damaged", position, offset)
        offset += 9 + len(signed)


@pytest.mark.parametrize("tail", [b"\0", b"\n", bytes(50), bytes(Frame(Kind.ENTRY, TINY.log[-1]))], ids=len)
def test_anything_appended_to_a_finished_record_is_damage(tail):
    assert judged(RECORD + tail).status == "damaged"


def test_a_record_cut_anywhere_after_its_header_is_sound_as_far_as_it_goes():
    seeds_begin = len(RECORD) - sum(9 + len(signed) for signed in TINY.log[-2:])
    for end in range(len(beginning(TINY.header)), len(RECORD)):
        assert judged(RECORD[:end]).status == ("withheld" if end >= seeds_begin else "unfinished")


def test_zeros_left_by_a_power_cut_are_a_torn_entry_but_not_with_entries_behind_them():
    start, frame = beginning(TINY.header), bytes(Frame(Kind.ENTRY, TINY.log[0]))
    assert judged(start + bytes(len(frame))).torn and judged(start + frame[:50].ljust(len(frame), b"\0")).torn
    assert judged(start + frame[:50].ljust(len(frame), b"\0") + frame).status == "damaged"
    assert judged(start + bytes(len(frame)) + frame).status == "damaged"


@pytest.mark.parametrize("evidence", [TINY.log[2], TINY.log[1], TINY.log[3], PLAYED.log[-1]], ids=range(4))
def test_a_genuine_entry_offered_as_evidence_frames_nobody(evidence):
    log = b"".join(bytes(Frame(Kind.ENTRY, signed)) for signed in TINY.log[:2])
    verdict = judged(beginning(TINY.header) + log + bytes(Frame(Kind.EVIDENCE, evidence)))
    assert (verdict.status, verdict.violation) == ("damaged", None)


@pytest.mark.parametrize(
    ("data", "advice"), [(b"", "not a p2pspite"), (b"hi" * 99, "not a"), (MAGIC + b"\0\4", "upgrade")]
)
def test_what_is_not_a_record_of_this_format_is_told_apart_from_damage(data, advice):
    verdict = judged(data)
    assert verdict.status == "unreadable" and advice in faults.flaw(verdict.flaw.cause)


@pytest.mark.parametrize("key", BAD_POINTS.values(), ids=BAD_POINTS)
def test_an_identity_key_must_be_a_point_of_prime_order(key):
    with pytest.raises(Malformed, match="key"):
        Header.decode(TINY.header.encode().replace(TINY.header.players[1].key, key))


def test_the_check_code_covers_keys_and_nonces_and_nothing_chosen_later():
    header = TINY.header
    host, guest = header.players
    renamed = replace(header, rules=replace(header.rules, jokers=True), players=(replace(host, name="Eve"), guest))
    assert renamed.check_code == header.check_code
    others = [replace(host, nonce=bytes(32)), guest], [host, replace(guest, nonce=bytes(32))]
    others += [replace(host, key=guest.key), guest], [host, replace(guest, key=host.key)]
    assert header.check_code not in {replace(header, players=players).check_code for players in others}


@settings(max_examples=400)
@given(st.binary() | st.binary().map(lambda data: RECORD[:15] + data) | mutations([RECORD]))
def test_any_bytes_get_a_verdict(data):
    assert judged(data).status in (("fair",) if data == RECORD else ("unreadable", "damaged", "unfinished", "withheld"))


@settings(max_examples=600)
@given(st.binary() | mutations([signed for signed in (*TINY.log, *PLAYED.log) if len(signed) < 2000]))
def test_any_bytes_are_an_entry_with_one_encoding_or_our_own_error(data):
    with suppress(Damage, Malformed):
        envelope = envelope_of(data)
        assert envelope.body.endswith(codec.encode(envelope.entry()))


@settings(max_examples=60)
@given(st.data())
@pytest.mark.parametrize("position", [-3, -2, -1], ids=["hand", "pass", "mix"])
def test_a_properly_signed_mutation_is_accepted_damage_or_the_signers_violation(position, data):
    referee, true = Referee(PLAYED.header), envelope_of(PLAYED.log[position])
    for signed in PLAYED.log[:position]:
        referee.judge(signed, proven=True)
    body = data.draw(mutations([true.body]))
    with suppress(Damage):
        assert referee.judge(body + PLAYED.identities[true.seat].sign("entry", body)).seat == true.seat
