"""Passing cards to the seat that draws them: shares that only the drawer can use, and the proof that they are true.

A plain share `x·a` serves whoever sees it. A host that showed two guests different logs could then add up shares from
the two branches, and open a card that an honest guest has drawn. So each is encrypted to the drawer's game key `Y`:

    R = r·B        S = x·a - r·Y

One proof covers all the cards of a draw. Hashing gives each a random weight `w`, and the giver shows that it knows `x`
and a `Σ w·r` that fit its game key, `Σ w·R` and `Σ w·S`. If any one `S` were false, those sums would not fit.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from .group import BASE, Point, ProofError, Scalar, encode, received_scalar, refuse_neutral
from .masking import Masked, flat
from .seeds import Seed
from .sums import sum_of, weighted_sum
from .transcript import Context, to_scalar


@dataclass(frozen=True, slots=True)
class Pass:
    masks: tuple[Point, ...]  # R
    shares: tuple[Point, ...]  # S
    challenge: Scalar  # c
    key_response: Scalar  # s
    mask_response: Scalar  # t


def encrypted_shares(
    context: Context, seed: Seed, secret: int, drawer_key: Point, cards: Sequence[Masked]
) -> tuple[list[int], tuple[Point, ...], tuple[Point, ...]]:
    """`r`, `R` and `S`."""
    r = seed.scalars(b"pass-mask", context.digest(b"pass-mask", [drawer_key], flat(cards)), len(cards))
    shares = (sum_of((secret, card.a), (-mask, drawer_key)) for card, mask in zip(cards, r, strict=True))
    return r, tuple(sum_of((mask, BASE)) for mask in r), tuple(shares)


def prove(context: Context, seed: Seed, secret: int, drawer_key: Point, cards: Sequence[Masked]) -> Pass:
    r, masks, shares = encrypted_shares(context, seed, secret, drawer_key, cards)
    statement, w = weigh(context, drawer_key, cards, masks, shares)
    key_nonce, mask_nonce = seed.scalars(b"pass-nonce", statement, 2)
    sums = (
        weighted_sum([key_nonce], [BASE]),
        weighted_sum([mask_nonce], [BASE]),
        weighted_sum([-mask_nonce, *(key_nonce * weight for weight in w)], [drawer_key, *(card.a for card in cards)]),
    )
    c = _challenge(context, statement, sums)
    weighted_mask = sum(weight * mask for weight, mask in zip(w, r, strict=True))
    return Pass(masks, shares, encode(c), encode(key_nonce + c * secret), encode(mask_nonce + c * weighted_mask))


def check(context: Context, drawer_key: Point, cards: Sequence[Masked], given: Pass) -> None:
    """Rebuild the giver's T1 to T3 from its responses, and see that they hash to its challenge."""
    if not len(given.masks) == len(given.shares) == len(cards):
        raise ProofError("pass")
    refuse_neutral((*given.masks, *given.shares))
    c, s, t = map(received_scalar, (given.challenge, given.key_response, given.mask_response))
    statement, w = weigh(context, drawer_key, cards, given.masks, given.shares)
    against = [-c * weight for weight in w]
    sums = (
        weighted_sum([s, -c], [BASE, context.own_key]),
        weighted_sum([t, *against], [BASE, *given.masks]),
        weighted_sum(
            [-t, *(s * weight for weight in w), *against], [drawer_key, *(card.a for card in cards), *given.shares]
        ),
    )
    if c != _challenge(context, statement, sums):
        raise ProofError("pass")


def received(cards: Sequence[Masked], passes: Sequence[Pass]) -> list[Masked]:
    """The same faces, no longer under the givers' keys. The passes must have been checked."""
    return [
        Masked(
            sum_of((1, card.a), *((1, given.masks[j]) for given in passes)),
            sum_of((1, card.b), *((-1, given.shares[j]) for given in passes)),
        )
        for j, card in enumerate(cards)
    ]


def weigh(
    context: Context, drawer_key: Point, cards: Sequence[Masked], masks: Sequence[Point], shares: Sequence[Point]
) -> tuple[bytes, list[int]]:
    """`d` and `w`."""
    statement = context.digest(b"pass-weights", [drawer_key], flat(cards), masks, shares)
    return statement, [to_scalar(hashlib.sha512(statement + j.to_bytes(1)).digest()) for j in range(len(cards))]


def _challenge(context: Context, statement: bytes, sums: Sequence[Point]) -> int:
    return to_scalar(context.digest(b"pass-challenge", [statement], sums))
