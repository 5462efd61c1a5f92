"""Cards as ElGamal ciphertexts: under the sum of all the seats' keys, or in a hand under its owner's alone.

Face `f` is the point `(f + 1)·B`. All packs' copies of a card are the same point, so opening one tells no more than a
real card would.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce

from .group import BASE, Point, ProofError, minus, plus, times
from .sums import is_known, known_sum, multiple_of_base, sum_of, weighted_sum

MAX_FACES = 64


@dataclass(frozen=True, slots=True)
class Masked:
    a: Point  # mask·B
    b: Point  # face + mask·key


def flat(cards: Iterable[Masked]) -> list[Point]:
    return [point for card in cards for point in (card.a, card.b)]


def joint_key(keys: Sequence[Point]) -> Point:
    return sum_of(*((1, key) for key in keys))


def face_up(face: int, key: Point) -> Masked:
    """A known card as it enters a shuffle. Its mask is 1, not 0, so that it holds no neutral point."""
    return Masked(BASE, known_sum((face + 1, BASE), (1, key)))


def remask(card: Masked, mask: int, key: Point) -> Masked:
    """The same face, looking unrelated to anyone who lacks any one of the secret keys."""

    def moved(point: Point, along: Point) -> Point:
        return known_sum((1, point), (mask, along)) if is_known(point) else plus(point, weighted_sum([mask], [along]))

    return Masked(moved(card.a, BASE), moved(card.b, key))


def share_of(card: Masked, secret: int) -> Point:
    """One seat's part of opening a card."""
    return weighted_sum([secret], [card.a])


def unlocked(card: Masked, secret: int) -> Masked:
    """The same face, no longer under the key whose secret this is."""
    return Masked(card.a, sum_of((1, card.b), (-secret, card.a))) if secret else card


def without(card: Masked, shares: Sequence[Point]) -> Masked:
    """The same face, no longer under the keys of the seats that gave these shares."""
    return Masked(card.a, sum_of((1, card.b), *((-1, share) for share in shares)))


def face_of(card: Masked, *shares: Point) -> int:
    if (face := _faces().get(reduce(minus, shares, card.b))) is None:
        raise ProofError("opening")
    return face


def decrypt(card: Masked, secret: int) -> int:
    """The face, for whoever has the sum of the secret keys that the card is under."""
    multiple = multiple_of_base((1, card.b), (-secret, card.a))
    return multiple - 1 if multiple and multiple <= MAX_FACES else face_of(card, share_of(card, secret))


@cache
def _faces() -> dict[Point, int]:
    return {times(face + 1, BASE): face for face in range(MAX_FACES)}
