"""A host shows its two guests different logs, and adds up what each then gives for the same cards."""

from itertools import product

import pytest

from p2pspite.deck.draw_proof import Pass
from p2pspite.deck.group import BASE, minus, plus, times
from p2pspite.deck.seeds import Seed
from p2pspite.game.cards import FACES
from p2pspite.game.engine import Deal
from p2pspite.game.rules import Rules
from p2pspite.protocol.hidden import Due
from scripts.lab.duel import Duel

LABELS = {2: "branches 215", 3: "branches 245"}  # the host can soon play its last hand card
FACE_POINTS = {times(face + 1, BASE): card for face, card in enumerate(FACES)}


def split(format):
    """Two duels in which the same cards are due: to seat 1 after a discard, and to the host after it plays out."""
    duel = Duel(Rules(players=3, payoff=11, centre_stacks=4), LABELS[format], format=format)

    def last_card_plays():
        view = duel.prover(0).view()
        return [move for move in view.legal_moves() if (move.source,) == view.hand]

    duel.until(lambda: duel.due == Due(0, "move") and len({move.is_discard for move in last_card_plays()}) == 2)
    branches, moves = (duel.fork(), duel.fork()), last_card_plays()
    for branch, move in zip(branches, (moves[-1], moves[0]), strict=True):
        branch.add(branch.prover(0).play(move, branch.referee.head))
    return branches


def given_by(branch, guest):
    """Each guest signs in one branch only, and so does nothing wrong."""
    while (accepted := branch.add()).seat != guest:
        assert accepted.seat == 0
    return accepted.entry


def readings(entry, at, secrets):
    """What might be a card's share: the point as it was sent, or as one of these secret keys decrypts it."""
    masks = [entry.masks[at]] if isinstance(entry, Pass) else []
    return [entry.shares[at], *(plus(entry.shares[at], times(key, mask)) for key in secrets for mask in masks)]


def opened(card, at, entries, own, secrets):
    rest = minus(card.b, times(own, card.a))
    tries = (minus(rest, plus(*shares)) for shares in product(*(readings(one, at, secrets) for one in entries)))
    return next(filter(None, map(FACE_POINTS.get, tries)), None)


@pytest.mark.parametrize("format", [2, 3])
def test_shares_from_two_branches_open_a_guests_draw_in_format_2_and_no_card_in_format_3(format):
    to_guest, to_host = split(format)
    game = to_guest.referee.game
    cards = game.to_open()
    hosts = to_host.referee.game.engine.need
    assert (game.engine.need, hosts.seat) == (Deal(1, hosts.cards[: len(cards)]), 0) and len(cards) >= 3
    entries = given_by(to_guest, 2), given_by(to_host, 1)
    drawn = list(to_guest.prover(1).view().hand[-len(cards) :])
    host, guest = (game.secret_of(seat, Seed(to_guest.seed(seat))) for seat in (0, 1))

    def with_keys(*secrets):
        return [opened(card, at, entries, host, secrets) for at, card in enumerate(cards)]

    assert with_keys(host) == (drawn if format == 2 else [None] * len(cards))
    assert with_keys(host, guest) == drawn  # the control: only the drawer's key is lacking
