"""Every vector of protocol.md from the reading side, and from the writing side what this program still signs."""

import io
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pspite.game.cards import FACES
from p2pspite.game.events import Restocked, Tied
from p2pspite.game.moves import Centre, Move, Side
from p2pspite.protocol import messages
from p2pspite.protocol.chat import is_genuine, is_genuine_in_lobby
from p2pspite.protocol.conflicts import parted, signed_in, signed_twice
from p2pspite.protocol.entries import HandEntry, PlayEntry, ResignEntry, UndoEntry, envelope_of, seal
from p2pspite.protocol.errors import Garbled, LinkError, Malformed, NeedsNewer
from p2pspite.protocol.header import Header
from p2pspite.protocol.identity import Identity
from p2pspite.protocol.prover import Prover
from p2pspite.protocol.record import RecordReader
from p2pspite.protocol.referee import Referee
from p2pspite.protocol.roster import GuestRoster, OtherSeating
from p2pspite.protocol.rule_pairs import pairs_of
from p2pspite.protocol.verdict import check_record
from scripts.vectors import write as vectors

ROOT = Path(__file__).parents[1] / "vectors"
NEWEST = ROOT / "format-3"
RECORDS = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.rglob("*.spite"))


def load(name):
    return json.loads((ROOT / name).read_bytes())


def named(name, *values, label=""):
    """Format 2's records are the longest."""
    return pytest.param(*values, id=name + label, marks=[pytest.mark.slow] if name.startswith("format-2") else [])


def each_of(*names):
    found = [named(name, (ROOT / name).parent, one, label=f": {one['name']}") for name in names for one in load(name)]
    return pytest.mark.parametrize(("folder", "vector"), found)


def kept_by(folder, recipe):
    return (folder / recipe.get("file", "game.spite")).read_bytes()[: recipe["keep"]]


def record_of(folder, recipe):
    return kept_by(folder, recipe) + bytes.fromhex(recipe["append"]) + bytes(recipe.get("zeros", 0))


def opened(record):
    reader = RecordReader(io.BytesIO(record).read)
    return reader.header(), reader


def accepted_in(name):
    header, reader = opened((ROOT / name).read_bytes())
    referee = Referee(header, audited_below=2**32)
    return [referee.judge(frame.payload, proven=True) for frame in reader.frames()]


def events(accepted, kind):
    return [event for one in accepted for event in one.events if isinstance(event, kind)]


def sources(accepted):
    return {one.entry.source for one in accepted if isinstance(one.entry, PlayEntry)}


def message_of(sent):
    data = bytes.fromhex(sent)
    assert int.from_bytes(data[:4]) == len(data) - 4
    return messages.decode(data[4:])


@pytest.mark.slow
def test_the_script_writes_format_3s_vectors_byte_for_byte():
    written = vectors.files()
    assert sorted(written) == sorted(path.name for path in NEWEST.iterdir())
    assert [name for name, data in written.items() if (NEWEST / name).read_bytes() != data] == []


@pytest.mark.parametrize("name", [named(name, name) for name in RECORDS])
def test_each_record_passes_every_proof(name):
    record = (ROOT / name).read_bytes()
    verdict = check_record(io.BytesIO(record).read)
    assert verdict.status == ("cheated" if name == "format-3/two-cheaters.spite" else "fair")
    assert verdict.entries == vectors.entries_in(record)


@each_of("cases.json", "edges.json", "format-2/cases.json", "format-3/cases.json")
def test_each_case_gets_its_verdict(folder, vector):
    proven = vectors.entries_in(kept_by(folder, vector)) - 1  # by the test above; the last is left for the audit
    verdict = vectors.judged(record_of(folder, vector), max(proven, 0))
    expected = {key: vector[key] for key in vector.keys() - {"name", "file", "keep", "append", "zeros"}}
    found = vectors.facts_of(verdict)
    assert expected == (found if folder == NEWEST else {key: found[key] for key in expected})


@each_of("format-2/headers.json", "format-3/headers.json")
def test_each_header_gets_its_class(folder, vector):
    data = bytes.fromhex(vector["header"])
    if vector["class"] == "sound":
        header = Header.decode(data)
        assert (header.match_id.hex(), header.check_code) == (vector["match_id"], vector["check_code"])
        assert (f"format-{header.format}", header.encode()) == (folder.name, data)
        if "rules" in vector:
            assert json.loads(json.dumps(dict(pairs_of(header.rules)))) == vector["rules"]
    else:
        with pytest.raises({"malformed": Malformed, "newer": NeedsNewer}[vector["class"]]):
            Header.decode(data)


@each_of("pairs.json", "format-3/pairs.json")
def test_each_pair_gets_its_conflict(folder, vector):
    copies = dict(enumerate(signed_in(*opened(record_of(folder, recipe))) for recipe in vector["records"]))
    conflicts = [{"position": place.position, "seat": place.seat} for place, *_ in signed_twice(copies)]
    assert conflicts == ([vector["conflict"]] if vector["conflict"] else [])
    if "parted" in vector:
        assert next((position for position, *_ in parted(copies)), None) == vector["parted"]


LINK, HEADER = load("format-3/link.json"), Header.decode(bytes.fromhex(load("format-3/values.json")["header"]))


def test_a_guest_takes_the_links_messages_and_answers_as_they_do():
    *_, lobby, line, roster, nonce, nonces, first, _, _, chat, promise = (
        message_of(step["message"]) for step in LINK["messages"]
    )
    guest = GuestRoster(HEADER.players[0].key, HEADER.players[2], None)
    assert [guest.receive(message) for message in (roster, nonces, first)] == [[nonce], [], []]
    assert guest.ready == (HEADER, 2)
    assert is_genuine_in_lobby(line, lobby) and is_genuine(chat, HEADER) and is_genuine(promise, HEADER)


@pytest.mark.parametrize("stop", LINK["stops"], ids=lambda stop: stop["name"])
def test_a_guest_stops_at_the_last_of_each_list_for_its_reason(stop):
    *taken, last = map(message_of, stop["messages"])
    guest = GuestRoster(HEADER.players[0].key, HEADER.players[2], None)
    for message in taken:
        guest.receive(message)
    with pytest.raises((LinkError, NeedsNewer)) as stopped:
        guest.receive(last)
    names = {"message": "malformed", "first-entry": "violation", NeedsNewer: "newer", OtherSeating: "damage"}
    cause = stopped.value.what if stopped.type is Garbled else stopped.type
    assert names.get(cause, cause) == stop["class"]


@pytest.mark.parametrize(
    ("name", "values"), [("game.spite", "values.json"), ("format-2/withdrawal.spite", "format-2/values.json")]
)
def test_the_published_seeds_still_give_the_very_entries_of_a_released_record(name, values):
    """A resumed match signs again what a crash has lost, and must not sign anything else there."""
    values, (header, reader) = load(values), opened((ROOT / name).read_bytes())
    keys = [Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key)) for key in values["identity_private_keys"]]
    referee, provers, other_slots = Referee(header), {}, 0
    for signed in (frame.payload for frame in reader.frames()):
        game, seat, published = referee.game, referee.due.seat, envelope_of(signed).entry(header.format)
        if (game.number, seat) not in provers:
            seed = values.get("games", [values])[game.number]["seeds"][game.seats.index(seat)]
            provers[game.number, seat] = Prover(game, seat, bytes.fromhex(seed))
        prover = provers[game.number, seat]
        match published:
            case HandEntry(slot, face, discard, stack):
                made = prover.play(Move(FACES[face], (Side if discard else Centre)(stack)), referee.head)
                assert (made.face, made.discard, made.stack) == (face, discard, stack)
                if made.slot != slot:  # the choice between equal cards is free
                    made, other_slots = published, other_slots + 1
            case PlayEntry():
                made = prover.play(published.move(header.rules.partners), referee.head)
            case ResignEntry():
                made = published
            case _:
                made = prover.duty(referee.head)
        assert seal(Identity(keys[seat]), referee.count, seat, referee.head, made) == signed
        referee.judge(signed, proven=True)
    assert referee.is_complete and other_slots < referee.count / 50


def test_format_3s_vectors_hold_what_protocol_md_says_that_they_do():
    partners, three = accepted_in("format-3/partners.spite"), accepted_in("format-3/withdrawal.spite")
    assert sources(partners) >= {5, 8} and len(partners[0].game.shuffles) > 1
    assert UndoEntry() in [one.entry for one in partners] and len(events(three, Tied)) == 1
    first, second = load("format-3/values.json")["games"]
    assert first["shuffles"][-1]["seats"] == second["seats"] == [0, 2]
    rules = {case.get("rule") for case in load("format-3/cases.json")}
    assert rules == {None, *"form kind commit key shuffle pass mix shares card move seed ace order".split()}


def test_the_released_records_hold_their_rare_turns():
    two_games = accepted_in("two-games.spite")
    kinds = [type(one.entry).__name__ for one in two_games]
    assert kinds[6:14] == ["SharesEntry"] * 2 + ["ShuffleEntry"] * 4 + ["SharesEntry"] * 2
    assert [one.seat for one in two_games[8:12]] == [0, 1, 0, 1]
    assert [kinds.count(kind) for kind in ("UndoEntry", "ResignEntry", "SeedEntry")] == [1, 1, 4]
    partners = accepted_in("format-2/partners.spite")
    assert events(partners, Tied) == [Tied((1, 2))] and sources(partners) >= {0, 5, 6, 7, 8}
    assert [event.count for event in events(accepted_in("format-2/aside.spite"), Restocked)] == [13, 26]
