"""The prime-order subgroup of edwards25519, through libsodium. No other module touches PyNaCl.

Points are their 32-byte encodings, and scalars are Python integers until they are sent. libsodium's multiply refuses a
point that is not canonical or not in the subgroup, while its add does not. Every proof here multiplies each point that
it receives, so the subgroup check costs nothing extra; a separate check would add half as much again.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, reduce
from typing import Annotated, Literal

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

Point = Annotated[bytes, 32]
Scalar = Annotated[bytes, 32]  # as sent: little-endian

ORDER = 2**252 + 27742317777372353535851937790883648493
BASE: Point = b"\x58" + b"\x66" * 31
NEUTRAL: Point = (1).to_bytes(32, "little")
_PRIME = 2**255 - 19
_MONTGOMERY_A = 486662
_ORDER_TWO: Point = (_PRIME - 1).to_bytes(32, "little")


@dataclass(eq=False)
class ProofError(Exception):
    """A proof, or a point or scalar in it, is false."""

    part: Literal["scalar", "neutral", "point", "opening", "key", "share", "pass", "shuffle", "length"]


class UnsafeLibrary(Exception):
    """The libsodium in use cannot be trusted to check points."""


@cache
def require_safe_library() -> None:
    """PyNaCl may be linked to the system's libsodium, whose older versions take a point plus the point of order 2."""
    mixed = plus(BASE, _ORDER_TWO)
    try:
        sodium.crypto_scalarmult_ed25519_noclamp(encode(2), mixed)
    except CryptoError:
        if not is_member(mixed):
            return
    raise UnsafeLibrary


def is_member(point: Point) -> bool:
    """Is this the canonical encoding of a point of prime order? The neutral point is not."""
    return sodium.crypto_core_ed25519_is_valid_point(point)


def encode(scalar: int) -> Scalar:
    return (scalar % ORDER).to_bytes(32, "little")


def received_scalar(data: Scalar) -> int:
    scalar = int.from_bytes(data, "little")
    if not 0 < scalar < ORDER:  # libsodium would take an oversized one, and a proof could be respelled
        raise ProofError("scalar")
    return scalar


def refuse_neutral(points: Iterable[Point]) -> None:
    """The one check on received points that `times` leaves out, since a sum of honest points may be neutral."""
    if NEUTRAL in points:
        raise ProofError("neutral")


def times(scalar: int, point: Point) -> Point:
    scalar %= ORDER
    if point == NEUTRAL or (scalar == 0 and is_member(point)):
        return NEUTRAL  # libsodium raises on both
    try:
        if point == BASE:
            return sodium.crypto_scalarmult_ed25519_base_noclamp(encode(scalar))  # six times as fast
        return sodium.crypto_scalarmult_ed25519_noclamp(encode(scalar), point)
    except CryptoError:
        raise ProofError("point") from None


def plus(*points: Point) -> Point:
    try:
        return reduce(sodium.crypto_core_ed25519_add, points) if points else NEUTRAL
    except CryptoError:
        raise ProofError("point") from None


def minus(left: Point, right: Point) -> Point:
    try:
        return sodium.crypto_core_ed25519_sub(left, right)
    except CryptoError:
        raise ProofError("point") from None


@cache
def generator(index: int) -> Point:
    """A point whose logarithm nobody knows, hashed to the curve from a fixed label with Elligator 2.

    This is libsodium's `crypto_core_ed25519_from_uniform`, which later versions lack. All of it is public, so Python's
    integers will do. The map offers two fractions for u, of which exactly one is on the curve. libsodium's add refuses
    the other, and that is a quicker test than Euler's criterion.
    """
    uniform = hashlib.sha256(b"p2pspite/1/generator" + index.to_bytes(2)).digest()
    sign, r = divmod(int.from_bytes(uniform, "little"), 2**255)
    below = (1 + 2 * r * r) % _PRIME

    def point_at(above: int) -> Point:
        y = (above - below) * pow(above + below, -1, _PRIME) % _PRIME  # (u - 1) / (u + 1)
        point = (sign << 255 | y).to_bytes(32, "little")
        for _ in range(3):  # times 8, into the subgroup
            point = plus(point, point)
        return point

    try:
        return point_at(-_MONTGOMERY_A)
    except ProofError:
        return point_at(-_MONTGOMERY_A * (below - 1))
