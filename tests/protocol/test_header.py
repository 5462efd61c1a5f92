"""Headers 3 and 2: their one encoding, and telling a later release's header from a damaged one."""

import hashlib
import io
from contextlib import suppress
from dataclasses import fields, replace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given, settings

from p2pspite.game.rules import CHOICES, RANGES, Rules
from p2pspite.protocol import codec, rule_pairs
from p2pspite.protocol.entries import ResignEntry, seal
from p2pspite.protocol.errors import Malformed, NeedsNewer
from p2pspite.protocol.header import Header
from p2pspite.protocol.identity import has_signed
from p2pspite.protocol.record import MAGIC, Frame, Kind, beginning
from p2pspite.protocol.rule_pairs import decode_rules, encode_rules
from p2pspite.protocol.verdict import check_record
from p2pspite.text import faults
from scripts.lab.duel import Duel
from tests.strategies import mutations

FOUR = Duel(Rules(players=4, packs=4))
PLAYERS = FOUR.header.players
EVERYTHING = Rules(
    players=4,
    partners=True,
    packs=4,
    centre_stacks=5,
    payoffs=(20, 12, 5, 30),
    bonus=50,
    completed="aside",
    build_to="king",
    wild_barred=(2, 10, 13),
    forced_hand_aces=True,
    jokers=True,
    wild_ace=False,
    forced_aces=True,
    stock_out="fewest",
    undo=False,
    match_to=1000,
)


def written(pairs, seats=2, format=3):
    return codec.encode([format, pairs, [[p.key, p.name, p.nonce, False] for p in (PLAYERS * 2)[:seats]]])


def judged(header, *entries, version=3):
    frames = [Frame(Kind.HEADER, header), *(Frame(Kind.ENTRY, entry) for entry in entries)]
    return check_record(io.BytesIO(MAGIC + version.to_bytes(2) + b"".join(map(bytes, frames))).read)


@pytest.mark.parametrize("format", [2, 3])
def test_a_header_lists_what_differs_from_two_player_standard_by_name(format):
    header = Header(Rules(players=3, packs=3, centre_stacks=4, undo=False), PLAYERS[:3], format)
    assert header.encode() == written([["centre_stacks", 4], ["packs", 3], ["undo", False]], 3, format)
    assert beginning(header).startswith(MAGIC + bytes([0, format])) and Header.decode(header.encode()) == header


@pytest.mark.parametrize("rules", [Rules(), Rules(jokers=True), Rules(bonus=1), Rules(players=3, payoff=5), EVERYTHING])
def test_rules_and_headers_come_back_as_they_were_written_and_every_table_is_format_3(rules):
    header = Header(rules, PLAYERS[: rules.players])
    assert decode_rules(encode_rules(rules), rules.players) == rules
    assert Header.decode(header.encode()) == header
    assert header.encode()[1] == header.format == 3


@pytest.mark.parametrize("pairs", [[], [["jokers", True]]])
def test_a_table_that_format_1_can_say_is_malformed_in_header_2_only(pairs):
    with pytest.raises(Malformed, match="format-1"):
        Header.decode(written(pairs, format=2))
    assert judged(written(pairs, format=2), version=2).status == "damaged"
    assert judged(written(pairs)).status == "unfinished"


def test_people_who_share_a_key_share_a_machine_and_computers_are_not_counted():
    ann, bob, cy, di = PLAYERS

    def shared(*players):
        return Header(FOUR.header.rules, players).shared_machines

    assert shared(*PLAYERS) == ()
    assert shared(ann, bob, replace(cy, key=ann.key), replace(di, key=bob.key)) == ((0, 2), (1, 3))
    assert shared(ann, bob, replace(cy, computer=True), replace(di, key=cy.key, computer=True)) == ()


def test_the_format_can_say_every_rule_and_value_that_the_engine_has():
    assert {"players", *rule_pairs.SAYABLE} == {field.name for field in fields(Rules)}
    for name, allowed in (RANGES | CHOICES).items():
        assert name == "players" or set(allowed) == set(rule_pairs.SAYABLE[name].allowed), name


def test_the_maker_of_a_header_has_the_same_one_as_its_readers():
    players = (PLAYERS[0], replace(PLAYERS[1], computer=True))
    for rules in (Rules(), Rules(payoff=7, payoffs=(20, 12))):
        read = Header.decode(Header(rules, players).encode())
        assert read == Header(rules, players) and read.computers == (1,)


@pytest.mark.parametrize(
    ("pairs", "seats", "why"),
    [
        ([["packs", 3], ["bonus", 1]], 2, "pairs"),
        ([["bonus", 1], ["bonus", 1]], 2, "pairs"),
        ([["bonus", 1], ["packs", 2]], 2, "pairs"),
        ([["bonus", 1], ["wild_barred", []]], 2, "pairs"),
        ([["bonus", 1], ["players", 2]], 2, "pairs"),
        ([["payoff", 10], ["payoffs", [10, 12]]], 2, "pairs"),
        ([["payoffs", [12, 12]]], 2, "pairs"),
        ([["later", 1], ["packs", 2]], 2, "pairs"),
        ([["bonus", True]], 2, "type"),
        ([["bonus", -1]], 2, "type"),
        ([["bonus", 1], ["jokers", 1]], 2, "type"),
        ([["wild_barred", [2, 7]]], 2, "type"),
        ([["later", None]], 2, "type"),
        ([["later", b"bin"]], 2, "type"),
        ([["later", [[1]]]], 2, "nesting"),
        ([["", 1]], 2, "length"),
        ([["bonus", 1, 1]], 2, "fields"),
        ([["bonus", 1]], 1, "set-up"),
        ([["partners", True]], 2, "set-up"),
        ([["payoffs", [10, 12, 14]]], 2, "set-up"),
        ([], 4, "set-up"),
    ],
)
@pytest.mark.parametrize("format", [2, 3])
def test_a_header_that_no_release_could_have_written_is_malformed(pairs, seats, why, format):
    header = written(pairs, seats, format)
    with pytest.raises(Malformed) as caught:
        Header.decode(header)
    assert caught.value.why == why and judged(header, version=format).status == "damaged"


@pytest.mark.parametrize("ranks", [["7", "2"], ["2", "2"], ["10", "2"]])
def test_barred_ranks_have_one_order(ranks):
    with pytest.raises(Malformed):
        Header.decode(written([["wild_barred", ranks]]))


@pytest.mark.parametrize(
    ("pairs", "seats", "rule"),
    [
        ([["later", ["a", 1, True]]], 2, "later"),
        ([["bonus", 51]], 2, "bonus"),
        ([["payoff", 4]], 2, "payoff"),
        ([["completed", "burnt"]], 2, "completed"),
        ([["payoffs", [20, 31]]], 2, "payoffs"),
        ([["wild_barred", ["JK"]]], 2, "wild_barred"),
        ([["packs", 4]], 5, "players"),
    ],
)
def test_an_unknown_name_or_value_needs_a_newer_release_unless_entry_0_names_another_header(pairs, seats, rule):
    header = written(pairs, seats)
    with pytest.raises(NeedsNewer, match=rule):
        Header.decode(header)
    own, other = (
        seal(FOUR.identities[1], 0, 1, match_id, ResignEntry())
        for match_id in (hashlib.sha256(header).digest(), FOUR.header.match_id)
    )
    for verdict in (judged(header), judged(header, own), judged(header, b"no entry")):
        assert verdict.status == "unreadable" and "needs a newer p2pspite" in faults.flaw(verdict.flaw.cause)
    assert judged(header, other).status == "damaged"


def test_the_name_of_an_unknown_rule_stays_text():
    assert "\x1b" not in faults.flaw(judged(written([["\x1b[2J", 1]])).flaw.cause)


def test_a_record_is_read_only_in_the_format_that_its_header_has():
    headers = [Duel(Rules(bonus=format - 1), format=format).header.encode() for format in (1, 2, 3)]
    assert [[judged(header, version=version).status for version in (1, 2, 3)] for header in headers] == [
        ["unfinished", "damaged", "damaged"],
        ["damaged", "unfinished", "unreadable"],  # as a vector of format 2 has it
        ["damaged", "damaged", "unfinished"],
    ]


@settings(max_examples=300)
@given(mutations([Header(EVERYTHING, PLAYERS).encode(), encode_rules(EVERYTHING), FOUR.header.encode()]))
def test_any_bytes_are_a_header_or_rules_with_one_encoding_or_our_own_error(data):
    with suppress(Malformed, NeedsNewer):
        assert Header.decode(data).encode() == data
    with suppress(Malformed, NeedsNewer):
        assert encode_rules(decode_rules(data, 4)) == data


@pytest.mark.parametrize("purpose", ["handshake", "roster", "chat", "resigning", "lobby-chat"])
def test_what_the_link_signs_has_a_label_of_its_own(purpose):
    ann = FOUR.identities[0]
    assert ann.sign(purpose, b"words") == Ed25519PrivateKey.from_private_bytes(Duel.private_key(0)).sign(
        f"p2pspite/3/{purpose}words".encode()
    )
    assert not has_signed(ann.key, "entry", b"words", ann.sign(purpose, b"words"))
