"""In fixtures/two-endings Bob lost `true.spite`, kept its first 79 entries, and then signed a better last turn.

In fixtures/misreported Cy has `won.spite`. Ann kept its first 18 entries, and signed one `out-of-turn.spite`.
"""

import hashlib
import io
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from nacl import bindings

from p2pspite.protocol.entries import ResignEntry, UndoEntry
from p2pspite.protocol.record import Frame, Kind, RecordReader, beginning
from p2pspite.store.folder import Folder
from p2pspite.store.identity import identity_of
from scripts.lab.duel import SHORT, Duel
from scripts.lab.folders import folder_of

ENDINGS = Path(__file__).parents[1] / "fixtures" / "two-endings"
TRUE, REWRITTEN = ENDINGS / "true.spite", ENDINGS / "rewritten.spite"
WON, OUT_OF_TURN = (ENDINGS.parent / "misreported" / f"{name}.spite" for name in ("won", "out-of-turn"))


def as_own(record, seat, home):
    """In the folder of the player who sat there, under the name that their program gave it."""
    identity_of(folder := Folder(home), lambda _: Duel.private_key(seat))
    header = RecordReader(io.BytesIO(record.read_bytes()).read).header()
    return Path(shutil.copy(record, folder.record(header.match_id, seat)))


def past(cli):
    return json.loads(cli("history", "--json").stdout)


def verified(cli, *records):
    result = cli("verify", "--json", *records)
    facts = json.loads(result.stdout)
    assert facts["exit_code"] == result.exit_code
    return facts


def compared(cli, folder, *records):
    """The seat and position of each conflict among these bytes."""
    for number, data in enumerate(records):
        (folder / f"{number}.spite").write_bytes(data)
    facts = verified(cli, *(folder / f"{number}.spite" for number in range(len(records))))
    assert not {"damaged", "unreadable"} & {one["verdict"] for one in facts["records"]}
    return [(one["seat"], one["position"]) for one in facts["conflicts"]]


def test_an_ending_that_only_the_winner_has_signed_is_never_said_to_stand(cli, home):
    home.mkdir()
    shutil.copy(REWRITTEN, home)
    for told in (cli("verify"), cli("replay", "--ui", "plain")):
        words = " ".join(told.stdout.split())
        assert "only Bob has signed this ending" in words and "Ann's copy would settle it" in words
        assert "stands" not in words
    assert "Unconfirmed result: Bob claims the win" in cli("verify").stdout and "unconfirmed" in cli("history").stdout
    facts = verified(cli)
    assert (facts["exit_code"], facts["conflicts"], facts["records"][0]["confirmed"]) == (3, [], False)
    assert json.loads(cli("export").stdout)["confirmed"] is False


def test_a_result_is_confirmed_once_the_loser_has_signed_it_and_null_before_there_is_one(cli, tmp_path):
    duel, path = Duel().until_due(0, "shuffle"), tmp_path / "record.spite"
    path.write_bytes(duel.record())
    assert verified(cli, path)["records"][0]["confirmed"] is None
    duel.add(ResignEntry())
    path.write_bytes(duel.record())
    assert verified(cli, path)["records"][0]["confirmed"] is True and "result stands" in cli("verify", path).stdout


def test_two_endings_show_who_signed_twice_and_where(cli):
    facts = verified(cli, TRUE, REWRITTEN)
    conflict = {"id": facts["records"][0]["id"], "seat": 1, "position": 79, "records": [str(TRUE), str(REWRITTEN)]}
    assert (facts["exit_code"], facts["conflicts"]) == (1, [conflict])
    assert [one["position"] for one in facts["parted"]] == [79]
    told = cli("verify", REWRITTEN, TRUE)
    assert told.exit_code == 1 and "Bob (seat 1) signed twice at entry 79" in told.stdout


@pytest.mark.parametrize("length", [None, 79 + 3])
def test_history_tells_of_a_conflict_and_does_not_go_by_the_longer_copy(cli, home, length):
    shutil.copytree(ENDINGS, home)
    reader = RecordReader(io.BytesIO(TRUE.read_bytes()).read)
    (home / "true.spite").write_bytes(beginning(reader.header()) + b"".join([*map(bytes, reader.frames())][:length]))
    listed = json.loads(cli("history", "--json").stdout)
    assert [Path(one["record"]).name for one in listed["matches"]] == ["true.spite"]
    assert [(one["seat"], one["position"]) for one in listed["conflicts"]] == [(1, 79)]
    assert "Bob (seat 1) signed twice at entry 79" in cli("history").stdout  # now from the cache


def test_history_goes_by_ones_own_record_against_a_longer_ending(cli, home):
    duel = Duel().until_due(0, "shuffle")
    other = duel.fork()
    duel.add()
    other.add(ResignEntry())
    own = folder_of(duel, 1, home)
    (home / "sent.spite").write_bytes(other.finish().record())
    assert [one["record"] for one in json.loads(cli("history", "--json").stdout)["matches"]] == [str(own)]


def test_a_shorter_or_torn_copy_is_no_conflict(cli, tmp_path):
    duel = Duel().until_due(0, "shuffle")
    short, whole = duel.record(), duel.until_due(1, "shuffle").record()
    assert compared(cli, tmp_path, short, whole, whole[:-70], whole) == []
    facts = verified(cli, tmp_path)
    assert (facts["exit_code"], facts["parted"]) == (3, [])


def test_a_second_signature_of_the_same_body_is_no_conflict(cli, tmp_path):
    duel = Duel().until_due(0, "shuffle")
    first, (body, seat) = duel.record(), (duel.log[-1][:-64], duel.referee.last_signer)
    # RFC 8032's signing, with a random nonce in place of the derived one
    half = bytearray(hashlib.sha512(duel.private_key(seat)).digest()[:32])
    half[0], half[31] = half[0] & 248, half[31] & 127 | 64
    reduced = bindings.crypto_core_ed25519_scalar_reduce
    secret, nonce = reduced(bytes(half) + bytes(32)), reduced(os.urandom(64))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(nonce)
    challenge = reduced(hashlib.sha512(point + duel.identities[seat].key + b"p2pspite/1/entry" + body).digest())
    product = bindings.crypto_core_ed25519_scalar_mul(challenge, secret)
    second = first[:-64] + point + bindings.crypto_core_ed25519_scalar_add(nonce, product)
    assert second != first and compared(cli, tmp_path, first, second) == []


@pytest.mark.parametrize(("signer", "blamed"), [(0, [(0, 4)]), (1, [])])
def test_evidence_is_compared_too_and_an_entry_out_of_turn_blames_nobody_else(cli, tmp_path, signer, blamed):
    duel = Duel(format=1).until_due(0, "shuffle")
    with_evidence = duel.record() + bytes(Frame(Kind.EVIDENCE, duel.sign(UndoEntry(), signer)))
    duel.add()
    assert compared(cli, tmp_path, with_evidence, duel.record(), with_evidence) == blamed


def test_only_the_seat_at_which_the_logs_part_is_blamed_and_only_once(cli, tmp_path):
    duel = Duel().until_due(0, "shuffle")
    other = duel.fork()
    other.add(ResignEntry())
    short = other.record()
    assert compared(cli, tmp_path, duel.until_due(0, "shares").record(), short, other.finish().record()) == [(0, 2)]


def test_an_altered_copy_accuses_nobody(cli, tmp_path):
    data = bytearray(Duel().until_due(0, "shuffle").record())
    (tmp_path / "sound.spite").write_bytes(data)
    data[-70] ^= 1
    (tmp_path / "altered.spite").write_bytes(data)
    facts = verified(cli, tmp_path)
    assert facts["conflicts"] == facts["parted"] == []


@pytest.mark.parametrize("by_id", [True, False])
def test_a_match_that_is_asked_for_is_compared_with_its_other_copies_and_our_own_is_the_one_shown(cli, home, by_id):
    forged = (ours := Duel().until_due(1, "move")).fork()
    ours.add()
    forged.add(ResignEntry())
    record = folder_of(ours, 0, home)
    (home / "bobs.spite").write_bytes(forged.record())
    named = [record.name[:6]] * by_id
    facts = verified(cli, *named)
    assert facts["exit_code"] == 1 and [one["seat"] for one in facts["conflicts"]] == [1]
    assert verified(cli, record)["conflicts"] == []
    exported = cli("export", *named)
    assert "Bob (seat 1) signed twice" in exported.stderr and exported.stdout == cli("export", record).stdout


def test_copies_part_with_no_conflict_where_one_has_an_entry_out_of_turn_and_the_fair_result_stands(cli):
    facts = verified(cli, WON, OUT_OF_TURN)
    parting = {"id": facts["records"][0]["id"], "position": 18, "records": [str(WON), str(OUT_OF_TURN)]}
    assert (facts["exit_code"], facts["conflicts"], facts["parted"]) == (1, [], [parting])
    told = cli("verify", OUT_OF_TURN, WON).stdout
    assert "have parted: from entry 18" in told and f"The result in {WON} stands" in told


def test_in_format_3_a_copy_with_an_entry_out_of_turn_is_damaged_and_has_parted(cli, tmp_path):
    duel = Duel().until_due(0, "shuffle")
    (tmp_path / "cut.spite").write_bytes(duel.record() + bytes(Frame(Kind.EVIDENCE, duel.sign(UndoEntry(), 1))))
    (tmp_path / "whole.spite").write_bytes(duel.give_up().finish().record())
    facts = verified(cli, tmp_path / "cut.spite", tmp_path / "whole.spite")
    assert [one["verdict"] for one in facts["records"]] == ["damaged", "fair"]
    assert (facts["conflicts"], [one["position"] for one in facts["parted"]]) == ([], [2])


@pytest.mark.parametrize("renamed", [False, True])
def test_a_doctored_copy_in_the_winners_folder_leaves_her_win_and_marks_the_match(cli, home, renamed):
    own = as_own(WON, 2, home)
    own = own.rename(home / "mine.spite") if renamed else own
    shutil.copy(OUT_OF_TURN, home)
    listed = past(cli)
    assert [(one["record"], one["result"]) for one in listed["matches"]] == [(str(own), "won")]
    assert [one["position"] for one in listed["parted"]] == [18]
    assert cli("history").stdout.split()[3:6] == ["won", "5-0-0", "parted"]
    if not renamed:
        assert [one["position"] for one in verified(cli)["parted"]] == [18]
        exported = cli("export")
        assert json.loads(exported.stdout)["verdict"] == "fair" and "have parted" in exported.stderr


@pytest.mark.parametrize("command", ["verify", "verify --json", "review", "replay --ui plain", "history"])
def test_an_unconfirmed_ending_in_somebody_elses_record_is_told_as_a_claim(cli, home, command):
    home.mkdir()
    shutil.copy(REWRITTEN, home)
    told = " ".join(cli(*command.split()).output.split())
    assert "Bob claims the win" in told and "Bob wins" not in told


def test_an_unconfirmed_ending_in_ones_own_record_is_a_win_and_counts(cli, home):
    as_own(REWRITTEN, 1, home)
    told = cli("verify").stdout
    assert "Unconfirmed result: Bob wins" in told and "claims" not in told
    listed = past(cli)
    assert (listed["matches"][0]["result"], listed["opponents"][0]["won"]) == ("won", 1)


@pytest.mark.parametrize("has_own", [False, True])
def test_history_counts_no_claim_even_one_that_goes_on_from_ones_own_record(cli, home, has_own):
    own, reader = as_own(REWRITTEN, 0, home), RecordReader(io.BytesIO(REWRITTEN.read_bytes()).read)
    own.rename(sent := home / "bobs.spite")
    if has_own:
        own.write_bytes(beginning(reader.header()) + b"".join([*map(bytes, reader.frames())][:79]))
    listed = past(cli)
    assert [(one["record"], one["result"]) for one in listed["matches"]] == [(str(own if has_own else sent), None)]
    assert [(one["lost"], one["points_against"]) for one in listed["opponents"]] == [(0, 0)]


@pytest.mark.slow
def test_the_ending_of_a_game_within_a_match_is_a_claim_until_the_loser_has_signed(cli, tmp_path):
    duel, path = Duel(replace(SHORT, match_to=100)), tmp_path / "a.spite"
    winner = duel.header.names[duel.until(lambda: duel.due.duty == "seed").due.seat]
    for words in ("claims the win", "claims the win", "wins"):
        path.write_bytes(duel.record())
        assert f"Game 1: {winner} {words}" in cli("verify", path).stdout
        duel.add()
