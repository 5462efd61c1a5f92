"""The vector of the link: seat 2's, at a locked table for three. SPAKE2's values come from the package that has it."""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import replace

import spake2

from p2pspite.deck.group import NEUTRAL
from p2pspite.net.password import folded
from p2pspite.protocol import codec, messages
from p2pspite.protocol.chat import sign_line, sign_lobby_chat
from p2pspite.protocol.entries import UndoEntry, seal
from p2pspite.protocol.header import HOST
from p2pspite.protocol.messages import Claim, First, LobbyMessage, LobbySeat, Message, Nonces, Roster, RosterPlace
from p2pspite.protocol.roster import HostRoster, place_of
from p2pspite.protocol.rule_pairs import encode_rules
from scripts.lab.duel import Duel

GREETING = b"p2pspite\0\3\0\3\r\n"
# A ligature and a loose accent for NFKC, a Persian and an Arabic digit, and each Arabic letter that is folded.
PASSWORD = "\ufb01ve cafe\u0301s \u06f4\u0662 \u064a\u0649\u0643"
TEXT = "Gr\u00fc\u00df dich!"


def link(duel: Duel) -> dict[str, object]:
    header, password = duel.header, folded(PASSWORD).encode()
    (host, _, guest), places = header.players, list(map(place_of, header.players))
    challenge, table, nonce = (hashlib.sha256(label).digest() for label in (b"challenge", b"table", b"line"))
    a = spake2.SPAKE2_A(password, idA=guest.key, idB=host.key, entropy_f=hashlib.shake_256(b"guest").digest)
    b = spake2.SPAKE2_B(password, idA=guest.key, idB=host.key, entropy_f=hashlib.shake_256(b"host").digest)
    from_guest, from_host = a.start(), b.start()
    key = a.finish(from_host)
    seats = tuple(LobbySeat(place.key, place.name, place.computer) for place in places)
    lobby = LobbyMessage(table, encode_rules(header.rules), seats, 2, held=False, watchers=False)
    roster = dict(HostRoster(header.rules, host, places[1:]).opening(duel.identities[HOST]))[2]
    assert isinstance(roster, Roster)

    def hello(claim: Claim) -> Message:
        statement = GREETING + GREETING + challenge + host.key + codec.encode(claim)
        return messages.Hello(guest.key, duel.identities[2].sign("handshake", statement), claim)

    steps: list[tuple[str, Message]] = [
        ("guest", hello(Claim("player", guest.name, has_password=True, pledge=places[2].pledge))),
        ("host", messages.Spake(from_host)),
        ("guest", messages.Spake(from_guest)),
        ("guest", messages.Confirm(hmac.digest(key, b"p2pspite/1/confirm-guest", "sha256"))),
        ("host", messages.Confirm(hmac.digest(key, b"p2pspite/1/confirm-host", "sha256"))),
        ("host", messages.Admitted()),
        ("host", lobby),
        ("host", sign_lobby_chat(duel.identities[1], lobby, 1, nonce, TEXT)),
        ("host", roster),
        ("guest", messages.Reveal(guest.nonce)),
        ("host", Nonces(tuple(player.nonce for player in header.players))),
        *zip(("host", "guest", "host"), map(First, duel.log[:3]), strict=True),
        ("host", sign_line(duel.identities[1], header.match_id, 1, 1, TEXT)),
        ("host", sign_line(duel.identities[1], header.match_id, 1, 2, 3)),
    ]
    return {
        "greeting": GREETING,
        "challenge": challenge,
        "password": PASSWORD,
        "password_bytes": password,
        "password_scalar": a.pw_scalar.to_bytes(32, "little"),
        "guest_scalar": a.xy_scalar.to_bytes(32, "little"),
        "host_scalar": b.xy_scalar.to_bytes(32, "little"),
        "password_key": key,
        "table": table,
        "line_nonce": nonce,
        "text": TEXT,
        "messages": [{"from": sender, "message": _sent(message)} for sender, message in steps],
        "returning_hello": _sent(hello(Claim("player", guest.name, header.match_id, 2))),
        "stops": [
            {"name": name, "class": kind, "messages": list(map(_sent, sent))}
            for name, kind, *sent in _stops(duel, roster)
        ],
    }


def _stops(duel: Duel, sound: Roster) -> list[tuple[str, str, *tuple[Message, ...]]]:
    """The guest takes each message but the last."""
    ann, bob, cy = sound.places
    nonces = tuple(player.nonce for player in duel.header.players)

    def signed(places: Sequence[RosterPlace] = sound.places, rules: bytes = sound.rules, by: int = HOST) -> Roster:
        return Roster(rules, tuple(places), duel.identities[by].sign("roster", codec.encode([rules, places])), 2)

    other, undo = Duel(duel.header.rules), seal(duel.identities[1], 0, 1, duel.header.match_id, UndoEntry())
    return [
        ("a roster that another key has signed", "roster", signed(by=1)),
        ("a name changed after the signing", "roster", replace(sound, places=(ann, replace(bob, name="Rob"), cy))),
        ("another key in place 0", "roster", signed((replace(ann, key=bob.key), bob, cy))),
        ("another pledge in the guest's place", "roster", signed((ann, bob, replace(cy, pledge=bob.pledge)))),
        ("another name in the guest's place", "roster", signed((ann, bob, replace(cy, name="Si")))),
        ("the guest as a computer", "roster", signed((ann, bob, replace(cy, computer=True)))),
        ("another guest's seat", "roster", replace(sound, seat=1)),
        ("a seat that is not there", "roster", replace(sound, seat=3)),
        ("the neutral point as a key", "roster", signed((ann, replace(bob, key=NEUTRAL), cy))),
        ("partners among three", "malformed", signed(rules=codec.encode([["packs", 3], ["partners", True]]))),
        ("a later house rule", "newer", signed(rules=codec.encode([["later", 1]]))),
        ("nonces before a roster", "untimely", Nonces(nonces)),
        ("a second roster", "untimely", sound, sound),
        ("a first entry before the nonces", "untimely", sound, First(duel.log[0])),
        ("a host's nonce that is not its pledge's", "nonce", sound, Nonces((bytes(32), *nonces[1:]))),
        ("nonces in another order", "nonce", sound, Nonces(nonces[::-1])),
        ("a nonce too few", "nonce", sound, Nonces(nonces[:2])),
        ("a first entry for another match", "damage", sound, Nonces(nonces), First(other.sign(other.honest()))),
        ("the host's first entry before the guests'", "damage", sound, Nonces(nonces), First(duel.log[2])),
        ("a first entry that is no commitment", "violation", sound, Nonces(nonces), First(undo)),
    ]


def _sent(message: Message) -> bytes:
    data = messages.encode(message)
    return len(data).to_bytes(4) + data
