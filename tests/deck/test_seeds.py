"""A position-by-card chi-square test of the order that two seeds give."""

import random

import pytest

from p2pspite.deck.seeds import Seed, salt_of

CARDS, DEALS = 52, 1500


def deviation(shuffle):
    """How far the chi-square statistic lies from its mean under a uniform shuffle, in standard deviations."""
    counts = [[0] * CARDS for _ in range(CARDS)]
    for _ in range(DEALS):
        for position, card in enumerate(shuffle()):
            counts[position][card] += 1
    expected, freedom = DEALS / CARDS, (CARDS - 1) ** 2
    # A deal fills each row and column exactly once, which stretches Pearson's sum by n / (n - 1).
    statistic = sum((count - expected) ** 2 / expected for row in counts for count in row) * (CARDS - 1) / CARDS
    return (statistic - freedom) / (2 * freedom) ** 0.5


@pytest.mark.parametrize("fixed", [None, 0, 1])
def test_every_card_is_equally_likely_at_every_position_even_if_one_seat_keeps_its_seed(fixed):
    chance = random.Random(1)

    def shuffle():
        seeds = [Seed(bytes(32) if seat == fixed else chance.randbytes(32)) for seat in (0, 1)]
        salt = salt_of([seed.commitment(bytes(32), 0, seat) for seat, seed in enumerate(seeds)])
        first, second = (seed.order(salt, 0, CARDS) for seed in seeds)
        return [first[place] for place in second]

    assert abs(deviation(shuffle)) < 3.5


def test_the_same_test_rejects_the_classic_biased_shuffle():
    chance = random.Random(1)

    def swap_each_with_any():
        cards = list(range(CARDS))
        for at in range(CARDS):
            other = chance.randrange(CARDS)
            cards[at], cards[other] = cards[other], cards[at]
        return cards

    assert deviation(swap_each_with_any) > 3.5


def test_a_seed_does_not_show_in_a_traceback():
    assert repr(Seed(b"secret" * 6)) == "Seed()"
