"""A second implementation of protocol.md's formulas, which imports nothing of ours, against the vectors and a host."""

import hashlib
import hmac
import itertools
import json
import math
import re
import socket
import ssl
import unicodedata
import zlib
from contextlib import ExitStack
from functools import reduce
from pathlib import Path

import msgpack
import pytest
from cryptography import x509
from nacl import bindings as sodium
from nacl.exceptions import BadSignatureError, CryptoError
from nacl.signing import SigningKey, VerifyKey

VECTORS = Path(__file__).parents[1] / "vectors"
VALUES, LINK = (json.loads((VECTORS / "format-3" / f"{name}.json").read_bytes()) for name in ("values", "link"))
P, L = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493
TEXT = (VECTORS.parents[1] / "protocol.md").read_text("utf-8")
M, N = (bytes.fromhex(re.search(rf"^ +{name} +([0-9a-f]{{64}})$", TEXT, re.MULTILINE)[1]) for name in "MN")
IDENTITIES = [SigningKey(bytes.fromhex(key)) for key in VALUES["identity_private_keys"]]
KEYS = [bytes(identity.verify_key) for identity in IDENTITIES]
SEEDS = [dict(zip(game["seats"], map(bytes.fromhex, game["seeds"]), strict=True)) for game in VALUES["games"]]
GREETING = b"p2pspite\0\3\0\3\r\n"


def sha256(data):
    return hashlib.sha256(data).digest()


def framed(*parts):
    return b"".join(len(part).to_bytes(4) + part for part in parts)


def wide(data):
    return int.from_bytes(data, "little") % L


def scalar(number):
    return (number % L).to_bytes(32, "little")


def add(*points):
    return reduce(sodium.crypto_core_ed25519_add, points)


def total(weights, points):
    return add(*(sodium.crypto_scalarmult_ed25519_noclamp(scalar(w), p) for w, p in zip(weights, points, strict=True)))


def gen(index):
    hashed = int.from_bytes(sha256(b"p2pspite/1/generator" + index.to_bytes(2)), "little")
    u = -486662 * pow(1 + 2 * (hashed % 2**255) ** 2, -1, P) % P
    if pow(u**3 + 486662 * u**2 + u, (P - 1) // 2, P) != 1:
        u = -u - 486662
    return add(*[((u - 1) * pow(u + 1, -1, P) % P + (hashed >> 255 << 255)).to_bytes(32, "little")] * 8)


B = (4 * pow(5, -1, P) % P).to_bytes(32, "little")


FACES = {total([face + 1], [B]): face for face in range(53)}


def flat(cards):
    return [point for card in cards for point in card]


class Writer:
    """The fields of one seat's entry on one head: section 5."""

    def __init__(self, seat, seed, x, head, keys):
        self.seat, self.seed, self.x, self.head, self.keys = seat, seed, x, head, keys

    def digest(self, label, *lists):
        parts = (b"p2pspite/1/" + label, self.head, bytes([self.seat]), *map(b"".join, (self.keys, *lists)))
        return hashlib.sha512(framed(*parts)).digest()

    def secrets(self, purpose, context, count):
        return [secret(self.seed, purpose, context, i) for i in range(count)]

    def note(self, card, order, context, mask, weight):
        """By the keys of `values.json`."""
        self.noted = {"card": [point.hex() for point in card], "order": " ".join(map(str, order))}
        self.noted |= {"mask_context": context.hex(), "mask": scalar(mask).hex(), "weight": scalar(weight).hex()}

    def shares(self, cards, label=b"share"):
        shares = [total([self.x], [a]) for a, _ in cards]
        [k] = self.secrets(label + b"-nonce", self.digest(label, flat(cards), shares), 1)
        c = wide(self.digest(label, flat(cards), shares, [total([k], [base]) for base in (B, *flat(cards)[::2])]))
        return shares, [scalar(c), scalar(k + c * self.x)]

    def give(self, cards, drawer):
        a = flat(cards)[::2]
        r = self.secrets(b"pass-mask", context := self.digest(b"pass-mask", [drawer], flat(cards)), len(cards))
        masks = [total([one], [B]) for one in r]
        shares = [total([self.x, -r[j]], [a[j], drawer]) for j in range(len(cards))]
        d = self.digest(b"pass-weights", [drawer], flat(cards), masks, shares)
        w = [wide(hashlib.sha512(d + bytes([j])).digest()) for j in range(len(cards))]
        self.note(cards[0], [], context, r[0], w[0])
        k, ell = self.secrets(b"pass-nonce", d, 2)
        sums = [total([k], [B]), total([ell], [B]), total([k, -ell], [total(w, a), drawer])]
        c = wide(self.digest(b"pass-challenge", [d], sums))
        return masks, shares, scalar(c), scalar(k + c * self.x), scalar(ell + c * sum(map(int.__mul__, w, r)))

    def shuffle(self, cards, salt, number):
        prefix = b"p2pspite/1/order" + salt + number.to_bytes(2)
        return self.rearrange(b"shuffle", cards, add(*self.keys), lambda i: prefix + i.to_bytes(2))

    def mix(self, cards):
        prefix = b"p2pspite/3/mix-order" + self.head
        return self.rearrange(b"mix", cards, total([self.x], [B]), lambda j: prefix + bytes([j]))

    def rearrange(self, label, cards, key, sorting):
        n, g, h = len(cards), gen(0), [gen(i + 1) for i in range(len(cards))]
        pi = sorted(range(n), key=lambda i: hmac.digest(self.seed, sorting(i), "sha256"))
        given = flat(cards)
        m = self.secrets(b"mask", context := self.digest(label, given), n)
        out = [[total([1, m[i]], pair) for pair in zip(cards[pi[i]], (B, key), strict=True)] for i in range(n)]
        mixed = flat(out)
        t = self.digest(label, given, mixed)
        r, q, e, f = (self.secrets(purpose, t, n) for purpose in (b"order", b"link", b"link-nonce", b"weight-nonce"))
        w = self.secrets(b"shuffle-nonce", t, 4)
        commitments = [total([r[j], 1], [B, h[pi.index(j)]]) for j in range(n)]
        weighing = self.digest(label + b"-weights", given, mixed, commitments)
        u = [wide(hashlib.sha512(framed(weighing, j.to_bytes(2))).digest()) for j in range(n)]
        self.note(cards[0], pi, context, m[0], u[0])
        v, chain, links = [u[j] for j in pi], [g], []
        for i in range(n):
            links.append(total([e[i], f[i]], [B, chain[-1]]))
            chain.append(total([q[i], v[i]], [B, chain[-1]]))
        sums = [total([w[0]], [B]), total([w[1]], [B]), total([w[2], *f], [B, *h])]
        sums += [total([-w[3], *f], [B, *mixed[::2]]), total([-w[3], *f], [key, *mixed[1::2]])]
        c = wide(self.digest(label + b"-challenge", given, mixed, commitments, chain[1:], sums, links))
        known = [sum(r), sum(q[i] * math.prod(v[i + 1 :]) for i in range(n))]
        known += [sum(r[i] * u[i] for i in range(n)), sum(m[i] * v[i] for i in range(n))]
        responses = ([scalar(a + c * b) for a, b in zip(*pair, strict=True)] for pair in ((w, known), (e, q), (f, v)))
        return out, [commitments, chain[1:], scalar(c), *responses]


def secret(seed, purpose, context, i=0):
    return wide(hmac.digest(seed, framed(b"p2pspite/1/secret", purpose, context, i.to_bytes(2)) + b"\1", "sha512"))


class Match:
    """A match with no undo and no partners, whose completed stacks go under the stock: section 6.

    It writes the entries of the seats whose seeds it has, tells them, and hears the others' unchecked. `choose` gives a
    move as its kind and the fields that are free. A card that is face up is its face, and any other its two points.
    """

    def __init__(self, header, choose=None, tell=None, hear=None):
        _, rules, players = msgpack.unpackb(header)
        self.rules, self.choose, self.tell, self.hear = dict(rules), choose, tell, hear
        self.match_id = self.head = sha256(header)
        self.firsts = {}
        self.seats, self.entries, self.signer, self.number = list(range(len(players))), [], None, -1

    def x(self, seat):
        return secret(self.seeds[seat], b"game-key", self.match_id + bytes([0, self.number, seat]))

    def writer(self, seat):
        return Writer(seat, self.seeds[seat], self.x(seat), self.head, [self.keys[one] for one in sorted(self.keys)])

    def entry(self, seat, write):
        """The next entry's kind and fields."""
        if seat in self.seeds:
            kind, *fields = write(writer := self.writer(seat))
            if kind in ("shuffle", "pass", "mix"):
                self.firsts.setdefault(f"first_{kind}", {"position": len(self.entries), **writer.noted})
            body = msgpack.packb([len(self.entries), seat, self.head, kind, fields])
            entry = body + IDENTITIES[seat].sign(b"p2pspite/1/entry" + body).signature
            self.tell(entry)
        else:
            entry = self.hear()
        *place, kind, fields = msgpack.unpackb(entry[:-64])
        assert place == [len(self.entries), seat, self.head]
        self.entries.append(entry)
        self.head, self.signer = sha256(entry[:-64]), seat
        return kind, fields

    def due(self, kind, seat, write, *arguments):
        found, fields = self.entry(seat, lambda writer: (kind, *write(writer, *arguments)))
        assert found == kind
        return fields

    def round(self, kind, seats, write, *arguments):
        order = sorted(seats, key=lambda seat: seat != self.signer)
        return [self.due(kind, seat, write, *arguments) for seat in order]

    def begin(self, seeds):
        """The next game, up to its last commitment."""
        self.seeds, self.number, self.keys, self.left, self.numbers = seeds, self.number + 1, {}, [], itertools.count()
        self.hands, self.centre = {seat: [] for seat in self.seats}, [[] for _ in range(5)]
        self.sides = {seat: [[] for _ in range(4)] for seat in self.seats}

        def write(writer):
            self.keys[writer.seat] = total([writer.x], [B])
            commitment = sha256(
                b"p2pspite/1/commit" + self.match_id + bytes([0, self.number, writer.seat]) + writer.seed
            )
            return commitment, self.keys[writer.seat], self.writer(writer.seat).shares([], b"key")[1]

        commitments = {}
        for seat in sorted(self.seats, key=lambda seat: seat == 0):
            commitments[seat], self.keys[seat], _ = self.due("commit", seat, write)
        self.salt = sha256(b"".join(commitments[seat] for seat in self.seats))

    def shuffle(self, cards):
        number, key = next(self.numbers), add(*self.keys.values())
        cards = [[B, total([card + 1, 1], [B, key])] if isinstance(card, int) else card for card in cards]
        for seat in self.seats:
            cards, _ = self.due("shuffle", seat, Writer.shuffle, cards, self.salt, number)
        return cards

    def without(self, card, shares):
        """Its `b`, less these shares and those of the seats that have left."""
        a, b = card
        return total([1, *[-1] * len(shares), *(-x for x in self.left)], [b, *shares, *[a] * len(self.left)])

    def turn_up(self, seats):
        given = self.round("shares", self.seats, Writer.shares, [self.piles[seat][0] for seat in seats])
        for j, seat in enumerate(seats):
            self.piles[seat][0] = FACES[self.without(self.piles[seat][0], [shares[j] for shares, _ in given])]

    def deal(self):
        """Gives who starts."""
        deck, size = self.shuffle(list(range(52)) * self.rules.get("packs", 2)), self.rules["payoff"]
        self.piles = {seat: deck[i * size :][:size] for i, seat in enumerate(self.seats)}
        self.stock, tied = deck[len(self.seats) * size :], self.seats
        for _ in range(20):
            self.turn_up(tied)
            ranks = {seat: self.piles[seat][0] % 13 for seat in tied}
            if len(tied := [seat for seat in tied if ranks[seat] == max(ranks.values())]) == 1:
                return tied[0]
            for seat in tied:
                self.piles[seat] = self.shuffle(self.piles[seat])
        raise AssertionError("only ties came")

    def draw(self, player):
        hand, givers = self.hands[player], [seat for seat in self.seats if seat != player]
        cards, self.stock = self.stock[: 5 - len(hand)], self.stock[5 - len(hand) :]
        if cards:
            given = self.round("pass", givers, Writer.give, cards, self.keys[player])
            for j, card in enumerate(cards):
                masks, shares = ([fields[part][j] for fields in given] for part in (0, 1))
                hand.append([add(card[0], *masks), self.without(card, shares)])
            hand[:], _ = self.due("mix", player, Writer.mix, hand)

    def write_move(self, writer):
        kind, *fields = self.choose(self)
        if kind != "hand":
            return kind, *fields
        card = self.hands[writer.seat][fields[0]]
        [share], proof = writer.shares([card])
        return kind, fields[0], FACES[total([1, -1], [card[1], share])], *fields[1:], share, proof

    def turn(self, player):
        """Gives the winner, if the turn decides the game."""
        hand, pile, sides = self.hands[player], self.piles[player], self.sides[player]
        self.draw(player)
        for _ in range(100):
            kind, fields = self.entry(player, self.write_move)
            if kind == "resign" and len(self.seats) == 2:
                return sum(self.seats) - player
            if kind == "resign":
                self.seats.remove(player)
                self.due("seed", player, lambda writer: [writer.seed])
                self.left.append(self.x(player))
                return None
            if kind == "hand":
                slot, face, discard, stack, *_ = fields
                del hand[slot]
            else:
                (source, stack), discard = fields, False
                face = sides[source - 1].pop() if source else pile.pop(0)
            (sides if discard else self.centre)[stack].append(face)
            if discard or not pile:
                return None if pile else player
            if len(self.centre[stack]) == 12:
                self.stock += self.shuffle(self.centre[stack])
                self.centre[stack] = []
            if not isinstance(pile[0], int):
                self.turn_up([player])
            if not hand:
                self.draw(player)
        raise AssertionError("the turn has no end")

    def play(self):
        """From the deal to the last seed."""
        player = self.deal()
        for _ in range(200):
            if (winner := self.turn(player)) is not None:
                break
            player = min(self.seats, key=lambda seat: (seat <= player, seat))
        for seat in sorted(self.seats, key=lambda seat: seat != winner):
            self.due("seed", seat, lambda writer: [writer.seed])


def payloads(record):
    rest, found = record[15:], []
    while rest:
        end = 9 + int.from_bytes(rest[1:5])
        found, rest = [*found, rest[9:end]], rest[end:]
    return found


def test_the_formulas_and_the_moves_give_a_match_with_a_withdrawal_byte_for_byte():
    published = (VECTORS / "format-3" / "withdrawal.spite").read_bytes()
    header, *entries = payloads(published)
    frames = []

    def choose(match):
        kind, fields = msgpack.unpackb(entries[len(match.entries)][:-64])[3:]
        return (kind, fields[0], *fields[2:4]) if kind == "hand" else (kind, *fields)

    def frame(payload, kind=2):
        start = bytes([kind]) + len(payload).to_bytes(4)
        frames.append(start + zlib.crc32(start).to_bytes(4) + payload)

    frame(header, 1)
    match = Match(header, choose, frame)
    for seeds, values in zip(SEEDS, VALUES["games"], strict=True):
        match.begin(seeds)
        secrets = [scalar(match.x(seat)).hex() for seat in match.seats]
        assert (match.salt.hex(), secrets) == (values["salt"], values["game_secrets"])
        match.play()
    assert match.entries == entries and match.seats == [0, 2]
    assert match.firsts == {key: VALUES[key] for key in VALUES if key.startswith("first_")}
    assert b"\x89p2pspite\r\n\x1a\n\0\3" + b"".join(frames) == published


def test_the_formulas_give_format_2s_game_that_the_host_is_out_of():
    values = json.loads((VECTORS / "format-2" / "values.json").read_bytes())
    header, game = bytes.fromhex(values["header"]), values["games"][1]
    keys, _, nonces, _ = zip(*msgpack.unpackb(header)[2], strict=True)
    code = int.from_bytes(sha256(b"".join([b"p2pspite/1/check", *keys, *nonces]))) % 10**8
    assert f"{code:08}" == values["check_code"].replace(" ", "")

    seeds = dict(zip((1, 2, 3), map(bytes.fromhex, game["seeds"]), strict=True))
    label = b"p2pspite/1/commit" + sha256(header) + b"\0\1"
    salt = sha256(b"".join(sha256(label + bytes([seat]) + seed) for seat, seed in seeds.items()))
    deck = [rank + suit for suit in "SHDC" for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split()] * 2
    for seed in seeds.values():
        order = [hmac.digest(seed, b"p2pspite/1/order" + salt + b"\0\0" + i.to_bytes(2), "sha256") for i in range(104)]
        deck = [card for _, card in sorted(zip(order, deck, strict=True))]
    assert " ".join(deck) == game["shuffles"][0]["result"]

    _, *log = payloads((VECTORS / "format-2" / "withdrawal.spite").read_bytes())
    joined, dealt_at = b"", game["shuffles"][0]["positions"][0]
    for entry in log[dealt_at - 3 : dealt_at]:
        _, seat, head, _, (key, proof) = msgpack.unpackb(entry[:-64])
        c, s = map(wide, proof)
        joined += key
        r = add(total([s], [B]), total([L - c], [key]))
        assert c == wide(hashlib.sha512(framed(b"p2pspite/1/key", head, bytes([seat]), joined, b"", b"", r)).digest())


def signed_bodies(recipe, folder=VECTORS):
    """Each entry or evidence of a vector's record, as its body, its signature and its seat's key."""
    start = (folder / recipe["file"]).read_bytes()[: recipe["keep"]]
    header, *entries = payloads(start + bytes.fromhex(recipe["append"]) + bytes(recipe.get("zeros", 0)))
    players = msgpack.unpackb(header)[2]
    return [(one[:-64], one[-64:], players[msgpack.unpackb(one[:-64])[1]][0]) for one in entries]


def is_signed(body, signature, key):
    r, s = signature[:32], int.from_bytes(signature[32:], "little")
    k = wide(hashlib.sha512(r + key + b"p2pspite/1/entry" + body).digest())
    return s < L and r == total([s, -k], [B, key])


def test_the_signature_rule_takes_a_neutral_r_which_libsodium_refuses_and_no_other_odd_signature():
    edges = [case for case in json.loads((VECTORS / "edges.json").read_bytes()) if re.search(r" [RS]\b", case["name"])]
    last = {case["name"]: signed_bodies(case)[-1] for case in edges}
    assert len(last) == 5 and [name for name in last if is_signed(*last[name])] == ["a neutral R"]
    body, signature, key = last["a neutral R"]
    with pytest.raises(BadSignatureError):
        VerifyKey(key).verify(b"p2pspite/1/entry" + body, signature)


@pytest.mark.parametrize("pair", json.loads((VECTORS / "pairs.json").read_bytes()), ids=lambda pair: pair["name"])
def test_the_rule_for_two_records_gives_each_pairs_conflict(pair):
    one, other = (
        {tuple(msgpack.unpackb(signed[0])[:3]): signed[0] for signed in signed_bodies(recipe) if is_signed(*signed)}
        for recipe in pair["records"]
    )
    places = [place for place in one if other.get(place, one[place]) != one[place]]
    assert next(({"position": position, "seat": seat} for position, seat, _ in places), None) == pair["conflict"]


@pytest.mark.parametrize(
    "pair", json.loads((VECTORS / "format-3" / "pairs.json").read_bytes()), ids=lambda pair: pair["name"]
)
def test_the_rule_for_two_records_of_format_3_gives_each_pairs_conflict_and_parting(pair):
    def counted(recipe):
        head, bodies = sha256(payloads((VECTORS / "format-3" / recipe["file"]).read_bytes())[0]), []
        for signed in signed_bodies(recipe, VECTORS / "format-3"):
            position, seat, previous, *_ = msgpack.unpackb(signed[0])
            if not is_signed(*signed) or (position, previous) != (len(bodies), head):
                break
            head = sha256(signed[0])
            bodies.append((position, seat, head))
        return bodies

    apart = [(one, other) for one, other in zip(*map(counted, pair["records"]), strict=False) if one != other][:1]
    conflicts = [{"position": one[0], "seat": one[1]} for one, other in apart if one[1] == other[1]]
    assert pair["parted"] == (apart[0][0][0] if apart else None)
    assert pair["conflict"] == (conflicts[0] if conflicts else None)


def hkdf_number(material, info):
    key = hmac.digest(b"", material, "sha256")
    first = hmac.digest(key, info + b"\1", "sha256")
    return int.from_bytes((first + hmac.digest(key, first + info + b"\2", "sha256"))[:48])


def message(kind, *fields):
    data = msgpack.packb([kind, fields])
    return len(data).to_bytes(4) + data


def signed(seat, label, *fields):
    return IDENTITIES[seat].sign(b"p2pspite/3/" + label + msgpack.packb(fields)).signature


def hello(seat, opening, host_key, claim):
    """`opening` is both greetings and the challenge."""
    signature = IDENTITIES[seat].sign(b"p2pspite/3/handshake" + opening + host_key + msgpack.packb(claim)).signature
    return "hello", KEYS[seat], signature, claim


def pledge(nonce):
    return sha256(b"p2pspite/1/pledge" + nonce)


def folded(text):
    letters = {"\u064a": "\u06cc", "\u0649": "\u06cc", "\u0643": "\u06a9"}
    normal = unicodedata.normalize("NFKC", text)
    return "".join(str(unicodedata.decimal(one, letters.get(one, one))) for one in normal).encode()


class Spake:
    """The guest's side."""

    def __init__(self, g, guest_key, host_key, v):
        self.password = folded(LINK["password"])
        self.w = hkdf_number(self.password, b"SPAKE2 pw") % L
        self.u, self.z = total([g, self.w], [B, M]), total([g, -g * self.w], [v, N])
        self.key = sha256(b"".join(map(sha256, (self.password, guest_key, host_key))) + self.u + v + self.z)
        self.tags = [hmac.digest(self.key, b"p2pspite/1/confirm-" + side, "sha256") for side in (b"guest", b"host")]


@pytest.mark.parametrize(("name", "point"), [("M", M), ("N", N)], ids="MN")
def test_the_printed_spake2_points_come_from_their_names(name, point):
    start = hkdf_number(name.encode(), b"SPAKE2 arbitrary element") % P
    for y in range(start, start + 100):
        try:
            found = add(*[y.to_bytes(32, "little")] * 8)
            break
        except CryptoError:
            continue
    assert found == point


def test_the_formulas_give_the_vectors_link_byte_for_byte():
    header, *entries = payloads((VECTORS / "format-3" / "withdrawal.spite").read_bytes())
    match_id, (_, rules, players) = sha256(header), msgpack.unpackb(header)
    rules, (_, names, nonces, _) = msgpack.packb(rules), zip(*players, strict=True)
    challenge, table, line_nonce = (bytes.fromhex(LINK[name]) for name in ("challenge", "table", "line_nonce"))
    w, g, h = (wide(bytes.fromhex(LINK[f"{whose}_scalar"])) for whose in ("password", "guest", "host"))
    v = total([h, w], [B, N])
    spake = Spake(g, KEYS[2], KEYS[0], v)
    assert (spake.w, spake.z) == (w, total([h, -h * w], [spake.u, M]))
    assert [spake.password.hex(), spake.key.hex()] == [LINK["password_bytes"], LINK["password_key"]]
    opening, text = GREETING * 2 + challenge, LINK["text"]
    places = [[key, name, False, pledge(nonce)] for key, name, nonce, _ in players]
    line = signed(1, b"lobby-chat", table, names[1], line_nonce, text)
    steps = [
        ("guest", *hello(2, opening, KEYS[0], ["player", names[2], None, None, True, pledge(nonces[2])])),
        ("host", "spake", b"B" + v),
        ("guest", "spake", b"A" + spake.u),
        ("guest", "confirm", spake.tags[0]),
        ("host", "confirm", spake.tags[1]),
        ("host", "admitted"),
        ("host", "lobby", table, rules, [place[:3] for place in places], 2, False, False),
        ("host", "lobby-chat", 1, line_nonce, text, line),
        ("host", "roster", rules, places, signed(0, b"roster", rules, places), 2),
        ("guest", "nonce", nonces[2]),
        ("host", "nonces", nonces),
        ("host", "first", entries[0]),
        ("guest", "first", entries[1]),
        ("host", "first", entries[2]),
        ("host", "chat", match_id, 1, 1, text, signed(1, b"chat", match_id, 1, 1, text)),
        ("host", "resigning", match_id, 1, 2, 3, signed(1, b"resigning", match_id, 1, 2, 3)),
    ]
    assert [{"from": sender, "message": message(*step).hex()} for sender, *step in steps] == LINK["messages"]
    returning = hello(2, opening, KEYS[0], ["player", names[2], match_id, 2, False, None])
    assert [GREETING.hex(), message(*returning).hex()] == [LINK["greeting"], LINK["returning_hello"]]


class Call:
    """A guest's connection to a real host, from the greeting to its `hello`."""

    NONCE = bytes(32)

    def __init__(self, stack, port, match_id=None, has_password=False, greeting=GREETING):
        plain = stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=60))
        plain.sendall(greeting)
        opening = greeting + b"".join(plain.recv(1) for _ in range(len(GREETING) + 32))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self._socket = stack.enter_context(context.wrap_socket(plain))
        self._read = stack.enter_context(self._socket.makefile("rb")).read
        self.host_key = x509.load_der_x509_certificate(self._socket.getpeercert(True)).public_key().public_bytes_raw()
        claim = ["player", "Bob", match_id, match_id and 1, has_password, None if match_id else pledge(self.NONCE)]
        self.send(*hello(1, opening, self.host_key, claim))
        self.passed = []

    def send(self, kind, *fields):
        self._socket.sendall(message(kind, *fields))

    def receive(self):
        """The next message but for those that may come at any time, or None once the host has closed."""
        for _ in range(30):
            try:
                length = int.from_bytes(self._read(4))
            except ConnectionError:
                return None
            received = msgpack.unpackb(self._read(length)) if length else None
            if not received or received[0] not in ("ping", "lobby", "present", "chat"):
                return received
            self.passed.append(received)
        raise AssertionError("nothing else came")

    def expect(self, kind):
        received = self.receive()
        assert received and received[0] == kind, received
        return received[1]

    def unlock(self, letter=b"A", point=None):
        spake = Spake(12345, KEYS[1], self.host_key, self.expect("spake")[0][1:])
        self.send("spake", letter + (point or spake.u))
        self.send("confirm", spake.tags[0])
        return spake.tags[1]

    def sit(self):
        """Gives the match, with its commitments made."""
        self.expect("admitted")
        rules, places, signature, seat = self.expect("roster")
        VerifyKey(self.host_key).verify(b"p2pspite/3/roster" + msgpack.packb([rules, places]), signature)
        assert (seat, places[1]) == (1, [KEYS[1], "Bob", False, pledge(self.NONCE)])
        # This line has crossed the roster.
        table = next(fields[0] for kind, fields in self.passed if kind == "lobby")
        self.send("lobby-chat", 1, bytes(32), "Early", signed(1, b"lobby-chat", table, "Bob", bytes(32), "Early"))
        self.send("nonce", self.NONCE)
        [nonces] = self.expect("nonces")
        assert list(map(pledge, nonces)) == [place[3] for place in places]
        players = [[key, name, nonce, computer] for (key, name, computer, _), nonce in zip(places, nonces, strict=True)]
        match = Match(msgpack.packb([3, msgpack.unpackb(rules), players]))
        self.carry(match, "first")
        match.begin({1: SEEDS[0][1]})
        self.carry(match, "entry")
        return match

    def carry(self, match, kind):
        match.tell, match.hear = lambda entry: self.send(kind, entry), lambda: self.expect(kind)[0]


def test_a_guest_written_from_the_text_plays_a_real_host(tmp_path, start):
    table = ("--bind", "127.0.0.1", "--port", "0", "--payoff", "10", "--password", LINK["password"])
    host = start(tmp_path, "host", *table, "--bot", "normal")
    port = host.next("listening")["port"]
    with ExitStack() as stack:
        assert Call(stack, port).expect("refusal") == ["locked"]
        for wrong in ({"letter": b"B"}, {"point": scalar(1)}, {"point": add(B, (P - 1).to_bytes(32, "little"))}):
            call = Call(stack, port, has_password=True)
            call.unlock(**wrong)
            assert call.receive() is None

        call = Call(stack, port, has_password=True, greeting=GREETING[:12] + b"??")
        assert [call.unlock()] == call.expect("confirm")
        match = call.sit()
        call.send("a kind from the future", {"any": 1.5})
        call.send("done")
        call.send("chat", match.match_id, 1, 1, "Hello", signed(1, b"chat", match.match_id, 1, 1, "Hello"))

        def moves():
            nonlocal call
            yield from (("hand", slot, True, slot) for slot in range(3))
            call = Call(stack, port, match.match_id)  # a returning guest needs no password
            call.expect("admitted")
            call.send("head", match.match_id, 2, sha256(match.entries[1][:-64]))
            call.expect("head")
            for entry in match.entries[2:-1]:
                assert call.expect("entry") == [entry]
            call.carry(match, "entry")
            hear = match.hear
            # The mix reached the host, and comes back, unless the new link overtook it.
            match.hear = lambda: again if (again := hear()) not in match.entries else hear()
            call.send("entry", match.entries[-1])
            yield ("resign",)

        chosen = moves()
        match.choose = lambda _: next(chosen)
        match.play()
        call.expect("done")
        assert call.expect("bye") == ["quit"]  # with `--ui json` it leaves after one match
    assert host.finish() == 0
    assert [line["text"] for line in host.all("chat")] == ["Early", "Hello"]
    assert [(over["reason"], over["fair"]) for over in host.all("over")] == [("resigned", True)]


def test_a_real_host_checks_the_hash_of_a_log_as_long_as_its_own(tmp_path, start):
    port = start(tmp_path, "host", "--bind", "127.0.0.1", "--port", "0").next("listening")["port"]
    with ExitStack() as stack:
        call = Call(stack, port)
        match = call.sit()
        call.expect("entry")  # its shuffle, after which it waits for the guest's
        call = Call(stack, port, match.match_id)
        call.expect("admitted")
        assert call.expect("head")[:2] == [match.match_id, 3]
        call.send("head", match.match_id, 3, bytes(32))
        assert call.expect("refusal") == ["fork"]
