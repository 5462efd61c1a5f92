"""The Terelius-Wikström proof that one list of masked cards is another, reordered and masked afresh.

The idea, in three steps; the symbols are those of protocol.md.

1. The prover commits to its order: `C[j] = r[j]·B + H[i]` says that input `j` went to place `i`.
2. Only then does hashing fix a random weight `u[j]` for each input. Call the weights, in the prover's order, `v[i]`.
3. It proves, without showing `v`, that the same `v` does three things:
   - it opens `Σ u[j]·C[j]`                                                   (T3)
   - its product is that of `u`, built up link by link in the chain `D`       (E, T2)
   - `Σ v[i]·output[i]` is `Σ u[j]·input[j]` under a further mask             (T4, T5)
   and that each `H[i]` is in the commitments exactly once in total           (T1)

Only a permutation keeps both the sum of a matrix's rows and the product of random weights, and two lists whose
randomly weighted sums hide the same point hide the same cards.

A seat's mix of its own hand has the same proof, under that seat's key alone and with labels of its own.

The algorithm is that of Haenni, Locher, Koenig and Dubuis, "Pseudo-Code Algorithms for Verifiable Re-Encryption
Mix-Nets" (2017), written additively.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import prod

from .group import (
    BASE,
    ORDER,
    Point,
    ProofError,
    Scalar,
    encode,
    generator,
    minus,
    plus,
    received_scalar,
    refuse_neutral,
    times,
)
from .masking import Masked, flat, remask
from .seeds import Seed
from .sums import known_sum, weighted_sum
from .threads import each, in_background
from .transcript import Context, framed, to_scalar


@dataclass(frozen=True, slots=True)
class ShuffleProof:
    commitments: tuple[Point, ...]  # C
    chain: tuple[Point, ...]  # D
    challenge: Scalar  # c
    responses: tuple[Scalar, ...]  # s1 to s4
    link_responses: tuple[Scalar, ...]  # y
    weight_responses: tuple[Scalar, ...]  # z


def shuffle(
    context: Context, seed: Seed, inputs: Sequence[Masked], order: Sequence[int]
) -> tuple[tuple[Masked, ...], ShuffleProof]:
    """Put input `order[i]` at place `i` under a fresh mask, and prove it."""
    outputs, masks = remasked(context, seed, inputs, order)
    return outputs, prove(context, seed, inputs, outputs, order, masks)


def rehearse(context: Context, seed: Seed, inputs: Sequence[Masked], order: Sequence[int]) -> None:
    """Make the outputs and commitments that `shuffle` would, so that `check` knows their terms."""
    outputs, _ = remasked(context, seed, inputs, order)
    _commit(seed, _statement(context, inputs, outputs), order)


def prove(
    context: Context,
    seed: Seed,
    inputs: Sequence[Masked],
    outputs: Sequence[Masked],
    order: Sequence[int],
    masks: Sequence[int],
) -> ShuffleProof:
    n, key = len(inputs), context.masking_key
    statement = _statement(context, inputs, outputs)
    q, link_nonces, weight_nonces = (
        seed.scalars(purpose, statement, n) for purpose in (b"link", b"link-nonce", b"weight-nonce")
    )
    nonces = seed.scalars(b"shuffle-nonce", statement, 4)

    r, commitments = _commit(seed, statement, order)
    u = weights_for(context, inputs, outputs, commitments)
    v = [u[j] for j in order]

    # D[i] = q[i]·B + v[i]·D[i-1], starting from G. Kept as multiples of B and G, no link waits for the one before.
    of_b, of_g = [0], [1]
    for i in range(n):
        of_b.append((q[i] + v[i] * of_b[i]) % ORDER)
        of_g.append(v[i] * of_g[i] % ORDER)

    def point(b: int, g: int) -> Point:
        return plus(times(b, BASE), times(g, generator(0)))

    chain = each(lambda i: point(of_b[i + 1], of_g[i + 1]), range(n))
    links = each(lambda i: point(link_nonces[i] + weight_nonces[i] * of_b[i], weight_nonces[i] * of_g[i]), range(n))

    # T4 and T5 are sums over the outputs. They are taken over the inputs, where face-up cards cost next to nothing.
    remasking = _dot(weight_nonces, masks) - nonces[3]
    sums = [
        times(nonces[0], BASE),
        times(nonces[1], BASE),
        weighted_sum([nonces[2], *weight_nonces], [BASE, *_generators(n)]),
        weighted_sum([remasking, *weight_nonces], [BASE, *(inputs[j].a for j in order)]),
        weighted_sum([remasking, *weight_nonces], [key, *(inputs[j].b for j in order)]),
    ]
    c = challenge_for(context, inputs, outputs, commitments, chain, sums, links)

    def respond(nonces: Iterable[int], secrets: Iterable[int]) -> tuple[Scalar, ...]:
        return tuple(encode(nonce + c * secret) for nonce, secret in zip(nonces, secrets, strict=True))

    return ShuffleProof(
        commitments=tuple(commitments),
        chain=tuple(chain),
        challenge=encode(c),
        responses=respond(nonces, (sum(r), of_b[n], _dot(r, u), _dot(masks, v))),
        link_responses=respond(link_nonces, q),
        weight_responses=respond(weight_nonces, v),
    )


def check(context: Context, inputs: Sequence[Masked], outputs: Sequence[Masked], proof: ShuffleProof) -> None:
    """Rebuild the prover's T1 to T5 and E from its responses, and see that they hash to its challenge."""
    n, key = len(inputs), context.masking_key
    lists = (outputs, proof.commitments, proof.chain, proof.link_responses, proof.weight_responses)
    if any(len(part) != n for part in lists) or len(proof.responses) != 4:
        raise ProofError("length")
    refuse_neutral((*flat(outputs), *proof.commitments, *proof.chain))
    c = received_scalar(proof.challenge)
    s, y, z = (
        list(map(received_scalar, part)) for part in (proof.responses, proof.link_responses, proof.weight_responses)
    )

    u = weights_for(context, inputs, outputs, proof.commitments)
    both = [*z, *(-c * weight for weight in u)]
    chain, quarters = (generator(0), *proof.chain), [proof.commitments[start::4] for start in range(4)]
    sums = [
        minus(
            times(s[0], BASE), times(c, minus(plus(*each(lambda part: plus(*part), quarters)), _sum_of_generators(n)))
        ),
        minus(times(s[1], BASE), times(c, minus(chain[n], times(prod(u), chain[0])))),
        weighted_sum([s[2], *both], [BASE, *_generators(n), *proof.commitments]),
        weighted_sum([-s[3], *both], [BASE, *(card.a for card in (*outputs, *inputs))]),
        weighted_sum([-s[3], *both], [key, *(card.b for card in (*outputs, *inputs))]),
    ]
    links = each(lambda i: plus(times(y[i], BASE), times(z[i], chain[i]), times(-c, chain[i + 1])), range(n))
    if c != challenge_for(context, inputs, outputs, proof.commitments, proof.chain, sums, links):
        raise ProofError("shuffle")


def warm_up(n: int) -> None:
    """Start on the constants that a shuffle of `n` cards needs, at a time when this process has only to wait."""
    in_background(partial(_sum_of_generators, n))


def remasked(
    context: Context, seed: Seed, inputs: Sequence[Masked], order: Sequence[int]
) -> tuple[tuple[Masked, ...], list[int]]:
    """The outputs and their masks."""
    key = context.masking_key
    masks = seed.scalars(b"mask", context.digest(_label(context), flat(inputs)), len(inputs))
    return tuple(each(lambda i: remask(inputs[order[i]], masks[i], key), range(len(inputs)))), masks


def _label(context: Context) -> bytes:
    return b"mix" if context.is_mix else b"shuffle"


def _statement(context: Context, inputs: Sequence[Masked], outputs: Sequence[Masked]) -> bytes:
    return context.digest(_label(context), flat(inputs), flat(outputs))


def _commit(seed: Seed, statement: bytes, order: Sequence[int]) -> tuple[list[int], list[Point]]:
    """`r` and `C`."""
    n = len(order)
    r, place = seed.scalars(b"order", statement, n), sorted(range(n), key=order.__getitem__)
    return r, each(lambda j: known_sum((r[j], BASE), (1, generator(place[j] + 1))), range(n))


def weights_for(
    context: Context, inputs: Sequence[Masked], outputs: Sequence[Masked], commitments: Sequence[Point]
) -> list[int]:
    digest = context.digest(_label(context) + b"-weights", flat(inputs), flat(outputs), commitments)
    return [to_scalar(hashlib.sha512(framed(digest, j.to_bytes(2))).digest()) for j in range(len(inputs))]


def challenge_for(context: Context, inputs: Sequence[Masked], outputs: Sequence[Masked], *said: Sequence[Point]) -> int:
    return to_scalar(context.digest(_label(context) + b"-challenge", flat(inputs), flat(outputs), *said))


def _generators(n: int) -> list[Point]:
    """H[0] to H[n-1]. Generator 0 is G, the start of the chain."""
    return [generator(i + 1) for i in range(n)]


@cache
def _sum_of_generators(n: int) -> Point:
    return plus(*_generators(n))


def _dot(left: Iterable[int], right: Iterable[int]) -> int:
    return sum(a * b for a, b in zip(left, right, strict=True))
