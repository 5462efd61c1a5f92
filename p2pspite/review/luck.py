"""How many wild cards and aces a player got, against what chance predicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb, sqrt
from statistics import NormalDist

from p2pspite.game.cards import ACE, FACES
from p2pspite.game.seats import Seats
from p2pspite.protocol.audit import Opened
from p2pspite.protocol.verdict import Verdict

_ACES = bytes(face for face, card in enumerate(FACES) if card.rank == ACE)
ONE_IN = 20  # of fair games, at most this share has a gap that is called unusual


@dataclass(frozen=True, slots=True)
class CardCount:
    cards: int = 0
    wild: int = 0
    wild_expected: float = 0.0
    aces: int = 0
    aces_expected: float = 0.0

    def __add__(self, other: "CardCount") -> "CardCount":
        return CardCount(
            self.cards + other.cards,
            self.wild + other.wild,
            self.wild_expected + other.wild_expected,
            self.aces + other.aces,
            self.aces_expected + other.aces_expected,
        )


@dataclass(frozen=True, slots=True)
class Luck:
    dealt: CardCount = CardCount()  # the pay-off pile
    drawn: CardCount = CardCount()

    def __add__(self, other: "Luck") -> "Luck":
        return Luck(self.dealt + other.dealt, self.drawn + other.drawn)

    @property
    def lean(self) -> int:
        """1 if there were unusually many wild cards and aces, -1 if unusually few, and else 0."""
        total = self.dealt + self.drawn
        expected = total.wild_expected + total.aces_expected
        surplus = total.wild + total.aces - expected
        limit = NormalDist().inv_cdf(1 - 1 / (2 * ONE_IN)) * sqrt(expected * (1 - expected / max(total.cards, 1)))
        return (surplus - 0.5 > limit) - (surplus + 0.5 < -limit)


@dataclass(frozen=True, slots=True)
class Edge:
    """Who had the better cards in a game, going only by how many were wild or aces, and not by when they came."""

    seats: tuple[int, ...]  # of the teams within one such card of the luckiest; empty if that is all of them
    ordinary: bool  # no two teams were further apart than chance usually puts them


def edge_in(game: Opened | None, seats: Seats) -> Edge | None:
    """None unless the game lies open. A team's surplus is its good cards, less what chance predicts for as many cards.

    Cards come out of a shuffle without replacement, which gives the variance of the gap between two surpluses. Every
    pair of teams could show a wide gap, so the pairs share the one chance in `ONE_IN`.
    """
    teams = [team for team in seats.teams if game and any(game.dealt[seat] for seat in team)]
    if not game or len(teams) < 2:
        return None
    good = game.wild + _ACES
    shares = [sum(map(shuffle.count, good)) / len(shuffle) for shuffle in game.shuffles]
    taken = [[_taken(game, team, number) for number in range(len(shares))] for team in teams]
    surplus = [
        sum(sum(map(cards.count, good)) - share * len(cards) for cards, share in zip(by_shuffle, shares, strict=True))
        for by_shuffle in taken
    ]

    def deviation(one: int, other: int) -> float:
        variance = 0.0
        for size, share, ours, theirs in zip(map(len, game.shuffles), shares, taken[one], taken[other], strict=True):
            spread = size * (len(ours) + len(theirs)) - (len(ours) - len(theirs)) ** 2
            variance += share * (1 - share) * spread / max(size - 1, 1)
        return sqrt(variance)

    limit = NormalDist().inv_cdf(1 - 1 / (2 * ONE_IN * comb(len(teams), 2)))
    ordinary = all(
        abs(surplus[one] - surplus[other]) - 0.5 <= limit * deviation(one, other)  # half a card, as cards are whole
        for one, other in combinations(range(len(teams)), 2)
    )
    ahead = [team for team, own in zip(teams, surplus, strict=True) if max(surplus) - own < 0.999]
    return Edge(() if ahead == teams else tuple(sorted(seat for team in ahead for seat in team)), ordinary)


def _taken(game: Opened, team: Sequence[int], shuffle: int) -> bytes:
    return b"".join((b"" if shuffle else game.dealt[seat]) + game.drawn[seat][shuffle] for seat in team)


def luck_in(games: Iterable[Opened | None]) -> list[Luck]:
    """By seat, over those of the games that lie open. Empty if none does."""
    by_game = [
        [Luck(_count([dealt], game), _count(drawn, game)) for dealt, drawn in zip(game.dealt, game.drawn, strict=True)]
        for game in games
        if game
    ]
    return [sum(lucks, Luck()) for lucks in zip(*by_game, strict=True)]


def luck_of(verdict: Verdict) -> list[Luck]:
    """By seat, over all the audited games. Empty if there are none."""
    return luck_in(game.opened for game in verdict.games)


def _count(taken: Sequence[bytes], game: Opened) -> CardCount:
    """A card's chance of being wild is the share of wild cards in the shuffle that it came out of."""

    def tally(faces: bytes) -> tuple[int, float]:
        shares = (sum(map(shuffle.count, faces)) / len(shuffle) for shuffle in game.shuffles)
        expected = float(sum(share for cards, share in zip(taken, shares, strict=False) for _ in cards))
        return sum(map(b"".join(taken).count, faces)), expected

    return CardCount(sum(map(len, taken)), *tally(game.wild), *tally(_ACES))
