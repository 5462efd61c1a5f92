"""The proofs, and each known way of getting them wrong."""

from dataclasses import fields, replace

import pytest
from nacl import bindings

from p2pspite.deck import group, key_proof, shuffle_proof
from p2pspite.deck.group import BASE, ORDER, ProofError, encode, minus, plus, times
from p2pspite.deck.masking import face_of, face_up, remask, share_of
from p2pspite.deck.seeds import Seed
from p2pspite.deck.transcript import Context, framed
from scripts.lab.cheats import BAD_POINTS
from tests.saying import raises_saying

SEED, SECRETS = Seed(b"s" * 32), (1234567, 7654321)
CONTEXT = Context(b"h" * 32, 0, tuple(times(secret, BASE) for secret in SECRETS))
INPUTS = [remask(face_up(face, CONTEXT.joint_key), 99 + face, CONTEXT.joint_key) for face in (3, 1, 4, 1, 5)]
ORDERING = [2, 0, 4, 1, 3]
OUTPUTS, PROOF = shuffle_proof.shuffle(CONTEXT, SEED, INPUTS, ORDERING)
OTHER_CONTEXTS = {
    "head": replace(CONTEXT, head=b"i" * 32),
    "seat": replace(CONTEXT, seat=1),
    "keys": replace(CONTEXT, keys=(plus(CONTEXT.keys[0], BASE), minus(CONTEXT.keys[1], BASE))),  # with the same sum
}


def test_an_honest_shuffle_passes_and_holds_the_same_faces_in_its_order():
    shuffle_proof.check(CONTEXT, INPUTS, OUTPUTS, PROOF)
    assert [face_of(card, *(share_of(card, secret) for secret in SECRETS)) for card in OUTPUTS] == [4, 3, 5, 1, 1]
    assert not {card.a for card in OUTPUTS} & {card.a for card in INPUTS}


def test_one_share_does_not_open_a_card():
    with pytest.raises(ProofError):
        face_of(OUTPUTS[0], share_of(OUTPUTS[0], SECRETS[0]))


def changed_proofs():
    def nudge(name, value):
        return plus(value, BASE) if name in ("commitments", "chain") else encode(int.from_bytes(value, "little") + 1)

    for field in fields(PROOF):
        name, value = field.name, getattr(PROOF, field.name)
        if isinstance(value, bytes):
            yield pytest.param(replace(PROOF, **{name: nudge(name, value)}), id=name)
            continue
        for at, item in enumerate(value):
            changed = (*value[:at], nudge(name, item), *value[at + 1 :])
            yield pytest.param(replace(PROOF, **{name: changed}), id=f"{name}[{at}]")
        yield pytest.param(replace(PROOF, **{name: value[:-1]}), id=f"{name} short")
        yield pytest.param(replace(PROOF, **{name: value + value[:1]}), id=f"{name} long")


@pytest.mark.parametrize("proof", list(changed_proofs()))
def test_changing_any_single_field_of_a_shuffle_proof_makes_it_fail(proof):
    with pytest.raises(ProofError):
        shuffle_proof.check(CONTEXT, INPUTS, OUTPUTS, proof)


@pytest.mark.parametrize("part", ["a", "b"])
@pytest.mark.parametrize("at", range(5))
def test_changing_any_half_of_any_card_makes_it_fail(at, part):
    cards = list(OUTPUTS)
    cards[at] = replace(cards[at], **{part: plus(getattr(cards[at], part), BASE)})
    with pytest.raises(ProofError):
        shuffle_proof.check(CONTEXT, INPUTS, cards, PROOF)


def test_a_proof_for_an_order_that_is_no_permutation_fails():
    outputs, proof = shuffle_proof.shuffle(CONTEXT, SEED, INPUTS, [0, 0, 2, 3, 4])
    with pytest.raises(ProofError):
        shuffle_proof.check(CONTEXT, INPUTS, outputs, proof)


@pytest.mark.parametrize("context", OTHER_CONTEXTS.values(), ids=OTHER_CONTEXTS)
def test_both_shuffle_challenges_cover_the_context(context):
    weights, challenge = shuffle_proof.weights_for, shuffle_proof.challenge_for
    assert weights(context, INPUTS, OUTPUTS, PROOF.commitments) != weights(CONTEXT, INPUTS, OUTPUTS, PROOF.commitments)
    assert challenge(context, INPUTS, OUTPUTS) != challenge(CONTEXT, INPUTS, OUTPUTS)
    with pytest.raises(ProofError):
        shuffle_proof.check(context, INPUTS, OUTPUTS, PROOF)


def test_the_challenges_cover_the_cards_and_all_that_the_prover_has_said(monkeypatch):
    hashed, digest = {}, Context.digest

    def note(context, label, *lists):
        hashed[label] = [list(points) for points in lists]
        return digest(context, label, *lists)

    monkeypatch.setattr(Context, "digest", note)
    shuffle_proof.check(CONTEXT, INPUTS, OUTPUTS, PROOF)
    cards = [[point for card in side for point in (card.a, card.b)] for side in (INPUTS, OUTPUTS)]
    assert hashed[b"shuffle-weights"] == [*cards, list(PROOF.commitments)]
    *said, sums, links = hashed[b"shuffle-challenge"]
    assert (said, len(sums), len(links)) == ([*cards, list(PROOF.commitments), list(PROOF.chain)], 5, 5)
    shares, proof = key_proof.prove_shares(CONTEXT, SEED, SECRETS[0], INPUTS)
    key_proof.check_shares(CONTEXT, INPUTS, shares, proof)
    assert hashed[b"share"][:2] == [cards[0], list(shares)] and len(hashed[b"share"][2]) == 6


def test_hashed_parts_cannot_run_into_each_other():
    assert framed(b"ab", b"c") != framed(b"a", b"bc")
    assert CONTEXT.digest(b"x", [BASE], []) != CONTEXT.digest(b"x", [], [BASE])


def nonce_of(context, cards):
    _, proof = key_proof.prove_shares(context, SEED, SECRETS[0], cards)
    return (int.from_bytes(proof.response, "little") - int.from_bytes(proof.challenge, "little") * SECRETS[0]) % ORDER


def test_a_nonce_is_never_used_under_two_challenges_and_a_restart_gives_the_same_proof():
    nonces = [nonce_of(context, INPUTS) for context in (CONTEXT, *OTHER_CONTEXTS.values())]
    nonces.append(nonce_of(CONTEXT, INPUTS[1:]))
    assert len(set(nonces)) == 5 and nonce_of(CONTEXT, INPUTS) == nonces[0]
    assert shuffle_proof.shuffle(CONTEXT, SEED, INPUTS, ORDERING) == (OUTPUTS, PROOF)


@pytest.mark.parametrize(("context", "inputs"), [(OTHER_CONTEXTS["head"], INPUTS), (CONTEXT, INPUTS[::-1])])
def test_another_head_or_other_inputs_give_other_masks_and_commitments(context, inputs):
    outputs, proof = shuffle_proof.shuffle(context, SEED, inputs, ORDERING)
    masks = {minus(card.a, inputs[source].a) for card, source in zip(outputs, ORDERING, strict=True)}
    assert not masks & {minus(card.a, INPUTS[source].a) for card, source in zip(OUTPUTS, ORDERING, strict=True)}
    assert not set(proof.commitments) & set(PROOF.commitments)


def test_a_key_proof_is_no_use_for_another_key_or_as_a_share_proof():
    proof = key_proof.prove_key(CONTEXT, SEED, SECRETS[0])
    key_proof.check_key(CONTEXT, proof)
    for context in OTHER_CONTEXTS.values():
        with pytest.raises(ProofError):
            key_proof.check_key(context, proof)
    with pytest.raises(ProofError):
        key_proof.check_shares(CONTEXT, [], [], proof)


@pytest.mark.parametrize("point", BAD_POINTS.values(), ids=BAD_POINTS)
@pytest.mark.parametrize("part", ["commitments", "chain"])
def test_a_bad_point_in_a_proof_is_named_as_such(part, point):
    proof = replace(PROOF, **{part: (point, *getattr(PROOF, part)[1:])})
    with pytest.raises(ProofError, match="neutral" if point == group.NEUTRAL else "point"):
        shuffle_proof.check(CONTEXT, INPUTS, OUTPUTS, proof)


@pytest.mark.parametrize("scalar", [0, ORDER, ORDER + 1, 2**256 - 1])
def test_a_zero_or_oversized_scalar_is_refused(scalar):
    with pytest.raises(ProofError):
        group.received_scalar(scalar.to_bytes(32, "little"))


def test_a_face_up_card_has_mask_1():
    assert face_up(7, CONTEXT.joint_key).a == BASE


def test_a_libsodium_that_takes_a_mixed_order_point_is_refused(monkeypatch):
    monkeypatch.setattr(bindings, "crypto_core_ed25519_is_valid_point", lambda point: True)
    with raises_saying(group.UnsafeLibrary, "Reinstall PyNaCl"):
        group.require_safe_library.__wrapped__()
