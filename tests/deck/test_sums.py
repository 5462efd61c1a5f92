import random
from contextlib import nullcontext

import pytest

from p2pspite.deck import sums
from p2pspite.deck.group import BASE, NEUTRAL, ORDER, ProofError, generator, plus, times
from p2pspite.deck.masking import MAX_FACES, decrypt, face_up, remask
from p2pspite.deck.sums import is_known, known_sum, multiple_of_base, weighted_sum
from scripts.lab.cheats import BAD_POINTS


@pytest.mark.parametrize("seed", range(10))
def test_a_sum_is_the_same_whichever_of_its_points_are_known(seed):
    chance, points = random.Random(seed), [BASE, generator(0), generator(1)]

    def scalar():
        return chance.choice([0, 1, -1, ORDER, chance.randrange(-(ORDER**2), ORDER**2), chance.randrange(ORDER)])

    for _ in range(12):
        terms = [(scalar(), chance.choice(points)) for _ in range(chance.randint(1, 3))]
        points.append(known_sum(*terms))
        assert points[-1] == plus(*(times(*term) for term in terms))
    weights = [scalar() for _ in points]
    expected = plus(*map(times, weights, points))
    assert any(map(is_known, set(points) - {BASE})) and weighted_sum(weights, points) == expected
    sums.forget()
    assert weighted_sum(weights, points) == expected


@pytest.mark.parametrize("weight", [0, 1, 2])
@pytest.mark.parametrize("point", [point for point in BAD_POINTS.values() if point != NEUTRAL])
def test_a_bad_point_is_refused_at_any_weight(point, weight):
    with pytest.raises(ProofError):
        weighted_sum([5, weight], [known_sum((7, BASE)), point])


def test_a_multiple_of_the_base_is_told_only_when_the_terms_show_it():
    seven, mixed = known_sum((7, BASE)), known_sum((7, BASE), (1, generator(0)))
    assert multiple_of_base((2, seven), (-15, BASE)) == ORDER - 1
    assert multiple_of_base((1, mixed)) is None and multiple_of_base((3, generator(0))) is None
    sums.forget()
    assert multiple_of_base((2, seven)) is None


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("face", [-2, -1, 0, 52, MAX_FACES - 1, MAX_FACES])
def test_a_card_decrypts_to_the_same_face_or_to_none_whether_its_points_are_known_or_not(face, known):
    key = known_sum((1234, BASE))
    card = remask(face_up(face, key), 99, key)
    if not known:
        sums.forget()
    assert is_known(card.a) == is_known(card.b) == known
    with nullcontext() if face in range(MAX_FACES) else pytest.raises(ProofError):
        assert decrypt(card, 1234) == face
    with pytest.raises(ProofError):
        decrypt(card, 1235)


def test_the_oldest_points_are_forgotten(monkeypatch):
    sums.forget()
    monkeypatch.setattr(sums, "MOST_KNOWN", 3)
    points = [known_sum((log, BASE)) for log in range(2, 7)]
    assert list(map(is_known, points)) == [False, False, True, True, True]


def test_a_new_game_drops_the_last_ones_points_and_keeps_its_own():
    sums.begin_game(b"match", 0)
    old = known_sum((2, BASE))
    sums.begin_game(b"match", 1)
    new = known_sum((3, BASE))
    sums.begin_game(b"match", 1)
    assert is_known(new) and not is_known(old)
