"""The seating: its messages made again from protocol.md's formulas alone, and what a guest and a host refuse."""

import hashlib
from collections import deque
from dataclasses import replace

import pytest
from msgpack import packb
from nacl.signing import SigningKey

from p2pspite.deck.group import BASE, NEUTRAL
from p2pspite.game.rules import Rules
from p2pspite.protocol import codec, messages
from p2pspite.protocol.chat import is_genuine, sign_line
from p2pspite.protocol.errors import Garbled, NeedsNewer
from p2pspite.protocol.messages import First, Nonces, Reveal, Roster
from p2pspite.protocol.roster import GuestRoster, HostRoster, OtherSeating, place_of
from scripts.lab.duel import Duel

RULES = Rules(players=3, packs=3, centre_stacks=4, wild_barred=(2, 7))
PAIRS = [["centre_stacks", 4], ["packs", 3], ["wild_barred", ["2", "7"]]]
DUEL = Duel(RULES, "seating").until_due(0, "shuffle")
PLAYERS = DUEL.header.players
ANN, BOB, CY = map(place_of, PLAYERS)
KEYS, NONCES = [player.key for player in PLAYERS], tuple(player.nonce for player in PLAYERS)


def sha256(data):
    return hashlib.sha256(data).digest()


def signature(seat, message):
    return SigningKey(Duel.private_key(seat)).sign(message).signature


def exchange():
    """Each message with its sender and its receiver, until the host's own first entry is due."""
    host = HostRoster(RULES, PLAYERS[0], [BOB, CY])
    guests = {seat: GuestRoster(KEYS[0], PLAYERS[seat], None) for seat in (1, 2)}
    yield from ((seat, 0, guest.pledge) for seat, guest in guests.items())
    on_the_way = deque((0, *opening) for opening in host.opening(DUEL.identities[0]))
    while on_the_way:
        yield (step := on_the_way.popleft())
        sender, receiver, message = step
        if receiver == 0:
            on_the_way += [(0, *answer) for answer in host.receive(sender, message)]
        elif not (guest := guests[receiver]).ready:
            on_the_way += [(receiver, 0, answer) for answer in guest.receive(message)]
            on_the_way += [(receiver, 0, First(DUEL.log[receiver - 1]))] if guest.ready else []
    assert host.header == guests[1].ready[0] == guests[2].ready[0] == DUEL.header


def test_the_header_and_the_check_code_follow_from_the_specification():
    header = packb([3, PAIRS, [[player.key, player.name, player.nonce, False] for player in PLAYERS]])
    code = int.from_bytes(sha256(b"".join([b"p2pspite/1/check", *KEYS, *NONCES]))) % 10**8
    assert (header, sha256(header)) == (DUEL.header.encode(), DUEL.header.match_id)
    assert f"{code // 10**4:04} {code % 10**4:04}" == DUEL.header.check_code


def test_every_message_of_the_seating_follows_from_the_specification():
    pledges = [sha256(b"p2pspite/1/pledge" + nonce) for nonce in NONCES]
    roster = [packb(PAIRS), [[KEYS[seat], PLAYERS[seat].name, False, pledges[seat]] for seat in range(3)]]
    roster.append(signature(0, b"p2pspite/3/roster" + packb(roster)))
    bob, cy = (["first", [signed]] for signed in DUEL.log[:2])
    expected = [
        *((seat, 0, ["pledge", [pledges[seat]]]) for seat in (1, 2)),
        *((0, seat, ["roster", [*roster, seat]]) for seat in (1, 2)),
        *((seat, 0, ["nonce", [NONCES[seat]]]) for seat in (1, 2)),
        *((0, seat, ["nonces", [NONCES]]) for seat in (1, 2)),
        *((1, 0, bob), (0, 2, bob), (2, 0, cy), (0, 1, cy)),
    ]
    sent = [(sender, receiver, messages.encode(message)) for sender, receiver, message in exchange()]
    assert sent == [(sender, receiver, packb(message)) for sender, receiver, message in expected]


@pytest.mark.parametrize(("kind", "said"), [("chat", "Grüß dich"), ("resigning", 17)])
def test_signed_chat_and_resigning_follow_from_the_specification(kind, said):
    fields = [DUEL.header.match_id, 2, 1, said]
    expected = packb([kind, [*fields, signature(2, f"p2pspite/3/{kind}".encode() + packb(fields))]])
    assert messages.encode(sign_line(DUEL.identities[2], *fields)) == expected


@pytest.mark.parametrize("change", [{"count": 16}, {"counter": 2}, {"seat": 1}, {"seat": 3}], ids=str)
def test_a_promise_to_resign_cannot_be_moved_to_another_place_or_seat(change):
    promise = sign_line(DUEL.identities[2], DUEL.header.match_id, 2, 1, 17)
    assert is_genuine(promise, DUEL.header) and not is_genuine(replace(promise, **change), DUEL.header)


def signed(places=(ANN, BOB, CY), pairs=PAIRS, by=0):
    rules = packb(pairs)
    return Roster(rules, places, DUEL.identities[by].sign("roster", codec.encode([rules, places])), 2)


def first_with_a_false_key():
    duel = Duel(RULES, "seating")
    return First(duel.sign(replace(duel.honest(), key=BASE)))


SOUND, OTHER = signed(), Duel(RULES, "another seating").until_due(2, "commit")
REFUSED = {
    "a roster that another key has signed": ("roster", signed(by=1)),
    "a name changed after the signing": ("roster", replace(SOUND, places=(ANN, replace(BOB, name="Rob"), CY))),
    "another key in place 0": ("roster", signed((replace(ANN, key=BOB.key), BOB, CY))),
    "another pledge in the guest's place": ("roster", signed((ANN, BOB, replace(CY, pledge=BOB.pledge)))),
    "another name in the guest's place": ("roster", signed((ANN, BOB, replace(CY, name="Si")))),
    "the guest as a computer": ("roster", signed((ANN, BOB, replace(CY, computer=True)))),
    "another guest's seat": ("roster", replace(SOUND, seat=1)),
    "a seat that is not there": ("roster", replace(SOUND, seat=3)),
    "the neutral point as a key": ("roster", signed((ANN, replace(BOB, key=NEUTRAL), CY))),
    "partners among three": ("message", signed(pairs=[["packs", 3], ["partners", True]])),
    "a later house rule": (NeedsNewer, signed(pairs=[["later", 1]])),
    "nonces before a roster": ("untimely", Nonces(NONCES)),
    "a second roster": ("untimely", SOUND, SOUND),
    "a host's nonce that is not its pledge's": ("nonce", SOUND, Nonces((bytes(32), *NONCES[1:]))),
    "nonces in another order": ("nonce", SOUND, Nonces(NONCES[::-1])),
    "a nonce too few": ("nonce", SOUND, Nonces(NONCES[:2])),
    "a first entry for another match": (OtherSeating, SOUND, Nonces(NONCES), First(OTHER.log[0])),
    "a first entry with a false key": ("first-entry", SOUND, Nonces(NONCES), first_with_a_false_key()),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_guest_stops_at_a_message_that_is_false_or_untimely(name):
    why, *taken, last = REFUSED[name]
    guest = GuestRoster(KEYS[0], PLAYERS[2], None)
    for message in taken:
        guest.receive(message)
    with pytest.raises(Garbled if isinstance(why, str) else why) as stopped:
        guest.receive(last)
    assert not isinstance(why, str) or stopped.value.what == why


@pytest.mark.parametrize(
    ("revealed", "seat", "message", "why"),
    [
        ((), 1, Reveal(NONCES[2]), "nonce"),
        ((1,), 1, Reveal(NONCES[1]), "untimely"),
        ((1,), 1, First(DUEL.log[0]), "untimely"),
        ((1, 2), 2, First(DUEL.log[1]), "untimely"),
        ((1, 2), 1, First(OTHER.log[0]), "first-entry"),
        ((1, 2), 1, first_with_a_false_key(), "first-entry"),
    ],
)
def test_a_host_stops_at_a_message_that_is_false_or_untimely(revealed, seat, message, why):
    host = HostRoster(RULES, PLAYERS[0], [BOB, CY])
    for guest in revealed:
        host.receive(guest, Reveal(NONCES[guest]))
    with pytest.raises(Garbled) as stopped:
        host.receive(seat, message)
    assert stopped.value.what == why
