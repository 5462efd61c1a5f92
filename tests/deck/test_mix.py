"""The shuffle proof, as a seat uses it on its own hand."""

from collections import Counter
from dataclasses import replace

import pytest

from p2pspite.deck import shuffle_proof, sums
from p2pspite.deck.group import BASE, ProofError, times
from p2pspite.deck.masking import decrypt, face_up, flat, remask
from p2pspite.deck.seeds import Seed
from p2pspite.deck.transcript import Context

SEED, SECRETS, FACES = Seed(b"s" * 32), (1234567, 7654321), (3, 1, 4, 1, 5)
CONTEXT = Context(b"h" * 32, 1, tuple(times(secret, BASE) for secret in SECRETS), is_mix=True)
HAND = [remask(face_up(face, CONTEXT.keys[1]), 99 + at, CONTEXT.keys[1]) for at, face in enumerate(FACES)]


def check(context, inputs, mixed):
    sums.forget()
    shuffle_proof.check(context, inputs, *mixed)


@pytest.mark.parametrize("order", [[0], [1, 0], [0, 1, 2, 3, 4], [2, 0, 4, 1, 3]], ids=str)
def test_a_mix_passes_and_holds_the_same_faces_under_its_owners_key_with_no_point_in_common(order):
    hand = HAND[: len(order)]
    outputs, _ = mixed = shuffle_proof.shuffle(CONTEXT, SEED, hand, order)
    check(CONTEXT, hand, mixed)
    assert [decrypt(card, SECRETS[1]) for card in outputs] == [FACES[place] for place in order]
    assert not set(flat(outputs)) & set(flat(hand))


def test_a_seat_mixes_under_its_own_key_when_an_earlier_seat_is_absent():
    outputs, _ = shuffle_proof.shuffle(replace(CONTEXT, seat=2, absent=(0,)), SEED, HAND, range(5))
    assert tuple(decrypt(card, SECRETS[1]) for card in outputs) == FACES


def test_a_mix_and_a_shuffle_under_the_very_same_key_cannot_stand_for_each_other():
    mixing = Context(CONTEXT.head, 0, CONTEXT.keys[1:], is_mix=True)
    shuffling = replace(mixing, is_mix=False)
    mix, shuffle = (shuffle_proof.shuffle(context, SEED, HAND, range(5)) for context in (mixing, shuffling))
    assert mixing.masking_key == shuffling.masking_key and not set(mix[0]) & set(shuffle[0])
    for made, own, other in ((mix, mixing, shuffling), (shuffle, shuffling, mixing)):
        check(own, HAND, made)
        with pytest.raises(ProofError, match="shuffle"):
            check(other, HAND, made)


@pytest.mark.parametrize(
    ("context", "hand", "order"),
    [
        (replace(CONTEXT, head=b"i" * 32), HAND, range(5)),
        (replace(CONTEXT, seat=0), HAND, range(5)),
        (CONTEXT, HAND, [0, 0, 2, 3, 4]),
        (CONTEXT, HAND, [0, 1, 2, 1, 4]),
        (CONTEXT, [face_up(0, CONTEXT.own_key), *HAND[1:]], range(5)),
        (CONTEXT, HAND[:4], range(4)),
    ],
    ids=["another head", "another seat", "a copy", "a copy for its equal", "a swap", "a card dropped"],
)
def test_a_mix_of_anything_but_this_hand_at_this_place_fails(context, hand, order):
    with pytest.raises(ProofError):
        check(CONTEXT, HAND, shuffle_proof.shuffle(context, SEED, hand, order))


@pytest.mark.parametrize("varied", ["head", "seed"])
def test_every_order_of_a_hand_is_equally_likely(varied):
    values = [number.to_bytes(32) for number in range(2400)]
    orders = (SEED.mix_order(one, 5) if varied == "head" else Seed(one).mix_order(CONTEXT.head, 5) for one in values)
    counts = Counter(map(tuple, orders))
    chi_square = sum((count - 20) ** 2 / 20 for count in counts.values())
    assert len(counts) == 120 and abs(chi_square - 119) < 3.5 * (2 * 119) ** 0.5
