"""Hashing for the proofs' challenges (Fiat-Shamir)."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from .group import ORDER, Point
from .masking import joint_key


def framed(*parts: bytes) -> bytes:
    """Parts joined so that no other list of parts gives the same bytes."""
    return b"".join(len(part).to_bytes(4) + part for part in parts)


def to_scalar(wide: bytes) -> int:
    """64 uniform bytes as a scalar."""
    return int.from_bytes(wide, "little") % ORDER


@dataclass(frozen=True, slots=True)
class Context:
    """Where a proof stands. Every challenge covers all of it, so a proof is worthless anywhere else."""

    head: bytes  # the hash of the log before the proof's entry
    seat: int  # the prover
    keys: tuple[Point, ...]  # the game keys in order of seat, as far as they are known
    absent: tuple[int, ...] = ()  # the seats that have no key here, and leave no gap in `keys`
    is_mix: bool = False  # the proof is of a seat's mixing its own hand, and not of a shuffle

    @property
    def own_key(self) -> Point:
        return self.keys[self.seat - sum(seat < self.seat for seat in self.absent)]

    @property
    def joint_key(self) -> Point:
        return joint_key(self.keys)

    @property
    def masking_key(self) -> Point:
        """The key that the cards are under."""
        return self.own_key if self.is_mix else self.joint_key

    def digest(self, label: bytes, *lists: Iterable[Point]) -> bytes:
        parts = (b"".join(points) for points in (self.keys, *lists))
        return hashlib.sha512(framed(b"p2pspite/1/" + label, self.head, self.seat.to_bytes(1), *parts)).digest()
