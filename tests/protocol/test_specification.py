"""A second implementation of protocol.md's formulas, which imports nothing of ours, against the vectors."""

import hashlib
import hmac
import json
import math
import zlib
from functools import reduce
from pathlib import Path

import msgpack
from nacl import bindings as sodium
from nacl.signing import SigningKey

VECTORS = Path(__file__).parents[1] / "vectors"
VALUES = json.loads((VECTORS / "values.json").read_bytes())
P, L = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493
SEEDS = [bytes.fromhex(seed) for seed in VALUES["seeds"]]


def sha256(data):
    return hashlib.sha256(data).digest()


def frame(*parts):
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


class Writer:
    def __init__(self):
        self.header = bytes.fromhex(VALUES["header"])
        self.head, self.keys, self.entries, self.seat = sha256(self.header), [], [], 0

    def digest(self, label, *lists):
        parts = (b"p2pspite/1/" + label, self.head, bytes([self.seat]), *map(b"".join, (self.keys, *lists)))
        return hashlib.sha512(frame(*parts)).digest()

    def secrets(self, purpose, context, count):
        infos = (frame(b"p2pspite/1/secret", purpose, context, i.to_bytes(2)) for i in range(count))
        return [wide(hmac.digest(SEEDS[self.seat], info + b"\1", "sha512")) for info in infos]

    def write(self, kind, *fields):
        body = msgpack.packb([len(self.entries), self.seat, self.head, kind, fields])
        identity = SigningKey(bytes.fromhex(VALUES["identity_private_keys"][self.seat]))
        self.entries.append(body + identity.sign(b"p2pspite/1/entry" + body).signature)
        self.head = sha256(body)

    def key_proof(self, label, x, cards, shares):
        flat = [point for card in cards for point in card]
        [k] = self.secrets(label + b"-nonce", self.digest(label, flat, shares), 1)
        c = wide(self.digest(label, flat, shares, [total([k], [base]) for base in (B, *flat[::2])]))
        return [scalar(c), scalar(k + c * x)]

    def shuffle(self, cards, salt):
        n, key, g, h = len(cards), add(*self.keys), gen(0), [gen(i + 1) for i in range(len(cards))]
        label = b"p2pspite/1/order" + salt + bytes(2)
        pi = sorted(range(n), key=lambda i: hmac.digest(SEEDS[self.seat], label + i.to_bytes(2), "sha256"))
        given = [point for card in cards for point in card]
        m = self.secrets(b"mask", self.digest(b"shuffle", given), n)
        out = [[total([1, m[i]], pair) for pair in zip(cards[pi[i]], (B, key), strict=True)] for i in range(n)]
        mixed = [point for card in out for point in card]
        t = self.digest(b"shuffle", given, mixed)
        r, q, e, f = (self.secrets(purpose, t, n) for purpose in (b"order", b"link", b"link-nonce", b"weight-nonce"))
        w = self.secrets(b"shuffle-nonce", t, 4)
        commitments = [total([r[j], 1], [B, h[pi.index(j)]]) for j in range(n)]
        weighing = self.digest(b"shuffle-weights", given, mixed, commitments)
        u = [wide(hashlib.sha512(frame(weighing, j.to_bytes(2))).digest()) for j in range(n)]
        v, chain, links = [u[j] for j in pi], [g], []
        for i in range(n):
            links.append(total([e[i], f[i]], [B, chain[-1]]))
            chain.append(total([q[i], v[i]], [B, chain[-1]]))
        sums = [total([w[0]], [B]), total([w[1]], [B]), total([w[2], *f], [B, *h])]
        sums += [total([-w[3], *f], [B, *mixed[::2]]), total([-w[3], *f], [key, *mixed[1::2]])]
        c = wide(self.digest(b"shuffle-challenge", given, mixed, commitments, chain[1:], sums, links))
        known = [sum(r), sum(q[i] * math.prod(v[i + 1 :]) for i in range(n))]
        known += [sum(r[i] * u[i] for i in range(n)), sum(m[i] * v[i] for i in range(n))]
        responses = ([scalar(a + c * b) for a, b in zip(*pair, strict=True)] for pair in ((w, known), (e, q), (f, v)))
        self.write("shuffle", out, [commitments, chain[1:], scalar(c), *responses])
        return out


def test_the_formulas_give_the_start_of_the_vectors_record_byte_for_byte():
    writer = Writer()
    commitments = [sha256(b"p2pspite/1/commit" + writer.head + bytes([0, 0, seat]) + SEEDS[seat]) for seat in (0, 1)]
    salt, secrets = sha256(b"".join(commitments)), []
    for writer.seat in (1, 0):
        writer.write("commit", commitments[writer.seat])
    for writer.seat in (0, 1):
        secrets += writer.secrets(b"game-key", salt, 1)
        writer.keys.append(total(secrets[-1:], [B]))
        writer.write("key", writer.keys[-1], writer.key_proof(b"key", secrets[-1], [], []))
    cards = [[B, add(total([face % 52 + 1], [B]), *writer.keys)] for face in range(104)]
    for writer.seat in (0, 1):
        cards = writer.shuffle(cards, salt)
    tops = [cards[0], cards[msgpack.unpackb(writer.header)[1][0]]]
    for writer.seat in (0, 1):
        shares = [total([secrets[writer.seat]], [a]) for a, _ in tops]
        writer.write("shares", shares, writer.key_proof(b"share", secrets[writer.seat], tops, shares))

    record = b"\x89p2pspite\r\n\x1a\n\0\1"
    for kind, payload in [(1, writer.header), *((2, entry) for entry in writer.entries)]:
        head = bytes([kind]) + len(payload).to_bytes(4)
        record += head + zlib.crc32(head).to_bytes(4) + payload
    assert (VECTORS / "game.spite").read_bytes().startswith(record)
