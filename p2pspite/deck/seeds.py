"""Seeds: the commitment to one, the order that it gives the cards, and the secrets that derive from it."""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import dataclass, field

from cryptography.hazmat.primitives.hashes import SHA512
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

from .transcript import framed, to_scalar


def salt_of(commitments: Sequence[bytes]) -> bytes:
    """Of every seat's commitment, in order of seat."""
    return hashlib.sha256(b"".join(commitments)).digest()


@dataclass(frozen=True, slots=True)
class Seed:
    value: bytes = field(repr=False)

    def commitment(self, match_id: bytes, game: int, seat: int) -> bytes:
        return hashlib.sha256(
            b"p2pspite/1/commit" + match_id + game.to_bytes(2) + seat.to_bytes(1) + self.value
        ).digest()

    def sort_key(self, salt: bytes, shuffle: int, position: int) -> bytes:
        return self._tag(b"p2pspite/1/order" + salt + shuffle.to_bytes(2) + position.to_bytes(2))

    def order(self, salt: bytes, shuffle: int, count: int) -> list[int]:
        """This seed's part of a shuffle: place `i` of the result takes the card from place `order[i]`."""
        return sorted(range(count), key=lambda position: self.sort_key(salt, shuffle, position))

    def mix_order(self, head: bytes, count: int) -> list[int]:
        """As `order`, for this seat's mixing of its own hand at this point of the log."""
        return sorted(range(count), key=lambda place: self._tag(b"p2pspite/3/mix-order" + head + place.to_bytes(1)))

    def priority(self, card: bytes) -> bytes:
        """Of two cards that would do equally well, the one with the lower is played. Nobody else can tell which."""
        return self._tag(b"p2pspite/3/priority" + card)

    def game_key(self, context: bytes) -> int:
        """The secret half of a seat's key for one game."""
        return self.scalars(b"game-key", context, 1)[0]

    def scalars(self, purpose: bytes, context: bytes, count: int) -> list[int]:
        """Secret scalars for one purpose.

        They are derived, not drawn, so that a restart makes the same entry again. `context` must therefore cover all
        that the challenge will: one nonce under two challenges gives away the key.
        """
        infos = (framed(b"p2pspite/1/secret", purpose, context, index.to_bytes(2)) for index in range(count))
        return [to_scalar(HKDFExpand(SHA512(), 64, info).derive(self.value)) for info in infos]

    def _tag(self, message: bytes) -> bytes:
        return hmac.digest(self.value, message, "sha256")
