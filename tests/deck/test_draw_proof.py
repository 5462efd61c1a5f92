"""Shares that only the drawer can use, and each known way of getting their proof wrong."""

from dataclasses import fields, replace

import pytest

from p2pspite.deck import draw_proof, sums
from p2pspite.deck.group import BASE, NEUTRAL, ORDER, ProofError, encode, minus, plus, times
from p2pspite.deck.masking import decrypt, face_up, flat, remask, share_of
from p2pspite.deck.seeds import Seed
from p2pspite.deck.transcript import Context
from scripts.lab.cheats import BAD_POINTS

SEED, SECRETS, FACES = Seed(b"s" * 32), (1234567, 7654321, 1111111), [3, 52, 3]
CONTEXT = Context(b"h" * 32, 0, tuple(times(secret, BASE) for secret in SECRETS))
DRAWER = CONTEXT.keys[2]
CARDS = [remask(face_up(face, CONTEXT.joint_key), 99 + at, CONTEXT.joint_key) for at, face in enumerate(FACES)]
STATEMENTS = {
    "head": (replace(CONTEXT, head=b"i" * 32), DRAWER, CARDS),
    "seat": (replace(CONTEXT, seat=1), DRAWER, CARDS),
    "keys": (replace(CONTEXT, keys=(CONTEXT.keys[0], BASE, DRAWER)), DRAWER, CARDS),
    "drawer": (CONTEXT, CONTEXT.keys[1], CARDS),
    "order": (CONTEXT, DRAWER, CARDS[::-1]),
    "face": (CONTEXT, DRAWER, [replace(CARDS[0], b=plus(CARDS[0].b, BASE)), *CARDS[1:]]),
}


def given_by(seat, cards=CARDS):
    return draw_proof.prove(replace(CONTEXT, seat=seat), Seed(bytes([seat]) * 32), SECRETS[seat], DRAWER, cards)


PASS = draw_proof.prove(CONTEXT, SEED, SECRETS[0], DRAWER, CARDS)


@pytest.fixture(autouse=True)
def as_a_stranger():
    """A checker has not made these points, and has no short cut for them."""
    sums.forget()


def number(scalar):
    return int.from_bytes(scalar, "little")


@pytest.mark.parametrize("count", [1, 3])
def test_after_every_givers_pass_the_cards_are_under_the_drawers_key_alone(count):
    cards = CARDS[:count]
    passes = [given_by(seat, cards) for seat in (0, 1)]
    for seat, given in enumerate(passes):
        draw_proof.check(replace(CONTEXT, seat=seat), DRAWER, cards, given)
    assert [decrypt(card, SECRETS[2]) for card in draw_proof.received(cards, passes)] == FACES[:count]


@pytest.mark.parametrize(
    ("givers", "secret"),
    [((0,), SECRETS[2]), ((0, 1), SECRETS[0]), ((0, 1), SECRETS[0] + SECRETS[1]), ((0, 1), 0)],
    ids=["a giver is missing", "a giver", "all the givers", "a watcher"],
)
def test_nobody_else_can_open_them_and_the_drawer_needs_every_pass(givers, secret):
    for card in draw_proof.received(CARDS, list(map(given_by, givers))):
        with pytest.raises(ProofError, match="opening"):
            decrypt(card, secret)


def test_each_share_is_encrypted_to_the_drawer_under_a_mask_of_its_own():
    plain = [share_of(card, SECRETS[0]) for card in CARDS]
    assert not set(plain) & set(PASS.shares) and len(set(PASS.masks)) == len(CARDS)
    assert [plus(share, times(SECRETS[2], mask)) for mask, share in zip(PASS.masks, PASS.shares, strict=True)] == plain


def changed_passes():
    for field in fields(PASS):
        name, value = field.name, getattr(PASS, field.name)
        if isinstance(value, bytes):
            oversized = (number(value) + ORDER).to_bytes(32, "little")
            changes = {"+ 1": encode(number(value) + 1), "zero": encode(0), "oversized": oversized}
        else:
            changes = {at: (*value[:at], plus(point, BASE), *value[at + 1 :]) for at, point in enumerate(value)}
            changes |= {"short": value[:-1], "long": value + value[:1], "reversed": value[::-1]}
        yield from (pytest.param(replace(PASS, **{name: to}), id=f"{name} {how}") for how, to in changes.items())


@pytest.mark.parametrize("given", list(changed_passes()))
def test_changing_any_single_field_of_a_pass_makes_it_fail(given):
    with pytest.raises(ProofError):
        draw_proof.check(CONTEXT, DRAWER, CARDS, given)


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_pass_is_worthless_for_any_other_place_drawer_or_cards(name):
    draw_proof.check(CONTEXT, DRAWER, CARDS, PASS)
    with pytest.raises(ProofError, match="pass"):
        draw_proof.check(*STATEMENTS[name], PASS)


def test_a_pass_made_with_another_secret_than_the_givers_fails():
    with pytest.raises(ProofError, match="pass"):
        draw_proof.check(CONTEXT, DRAWER, CARDS, draw_proof.prove(CONTEXT, SEED, SECRETS[1], DRAWER, CARDS))


@pytest.mark.parametrize("part", ["masks", "shares"])
def test_errors_chosen_to_cancel_under_the_true_weights_fail_since_they_change_the_weights(monkeypatch, part):
    r, masks, shares = draw_proof.encrypted_shares(CONTEXT, SEED, SECRETS[0], DRAWER, CARDS)
    _, w = weighed = draw_proof.weigh(CONTEXT, DRAWER, CARDS, masks, shares)
    first, second, third = getattr(PASS, part)
    false = replace(PASS, **{part: (plus(first, times(w[1], BASE)), minus(second, times(w[0], BASE)), third)})
    monkeypatch.setattr(draw_proof, "encrypted_shares", lambda *_: (r, false.masks, false.shares))
    for given in (false, draw_proof.prove(CONTEXT, SEED, SECRETS[0], DRAWER, CARDS)):
        with pytest.raises(ProofError, match="pass"):
            draw_proof.check(CONTEXT, DRAWER, CARDS, given)

    monkeypatch.setattr(draw_proof, "weigh", lambda *_: weighed)  # the control: weights that are known beforehand
    draw_proof.check(CONTEXT, DRAWER, CARDS, false)


@pytest.mark.parametrize("point", BAD_POINTS.values(), ids=BAD_POINTS)
@pytest.mark.parametrize("part", ["masks", "shares"])
def test_a_bad_point_in_a_pass_is_named_as_such(part, point):
    given = replace(PASS, **{part: (point, *getattr(PASS, part)[1:])})
    with pytest.raises(ProofError, match="neutral" if point == NEUTRAL else "point"):
        draw_proof.check(CONTEXT, DRAWER, CARDS, given)


def test_the_challenge_covers_the_statement_and_all_that_the_giver_has_said(monkeypatch):
    hashed, digest = {}, Context.digest

    def note(context, label, *lists):
        hashed[label] = [list(points) for points in lists]
        return digest(context, label, *lists)

    monkeypatch.setattr(Context, "digest", note)
    draw_proof.check(CONTEXT, DRAWER, CARDS, PASS)
    said = [[DRAWER], flat(CARDS), list(PASS.masks), list(PASS.shares)]
    statement, commitments = hashed[b"pass-challenge"]
    assert (hashed[b"pass-weights"], statement, len(commitments)) == (
        said,
        [digest(CONTEXT, b"pass-weights", *said)],
        3,
    )


def test_no_mask_or_nonce_serves_two_statements_and_a_restart_gives_the_same_pass():
    others = [draw_proof.prove(context, SEED, SECRETS[0], key, cards) for context, key, cards in STATEMENTS.values()]
    passes = [PASS, *others]
    nonces = {(number(one.key_response) - number(one.challenge) * SECRETS[0]) % ORDER for one in passes}
    assert len(nonces) == len(passes) and len({mask for one in passes for mask in one.masks}) == 3 * len(passes)
    assert draw_proof.prove(CONTEXT, SEED, SECRETS[0], DRAWER, CARDS) == PASS
