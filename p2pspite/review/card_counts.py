"""How many wild cards and aces a player got, against what chance predicts. These are facts, and no verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from p2pspite.game.cards import ACE, FACES
from p2pspite.protocol.audit import Opened
from p2pspite.protocol.verdict import Verdict

_ACES = bytes(face for face, card in enumerate(FACES) if card.rank == ACE)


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
class Counts:
    dealt: CardCount = CardCount()  # the pay-off pile
    drawn: CardCount = CardCount()

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.dealt + other.dealt, self.drawn + other.drawn)


def counts_in(games: Iterable[Opened | None]) -> list[Counts]:
    """By seat, over those of the games that lie open. Empty if none does."""
    by_game = [
        [
            Counts(_count([dealt], game), _count(drawn, game))
            for dealt, drawn in zip(game.dealt, game.drawn, strict=True)
        ]
        for game in games
        if game
    ]
    return [sum(counts, Counts()) for counts in zip(*by_game, strict=True)]


def counts_of(verdict: Verdict) -> list[Counts]:
    """By seat, over all the audited games. Empty if there are none."""
    return counts_in(game.opened for game in verdict.games)


def _count(taken: Sequence[bytes], game: Opened) -> CardCount:
    """A card's chance of being wild is the share of wild cards in the shuffle that it came out of."""

    def tally(faces: bytes) -> tuple[int, float]:
        shares = (sum(map(shuffle.count, faces)) / len(shuffle) for shuffle in game.shuffles)
        expected = float(sum(share for cards, share in zip(taken, shares, strict=False) for _ in cards))
        return sum(map(b"".join(taken).count, faces)), expected

    return CardCount(sum(map(len, taken)), *tally(game.wild), *tally(_ACES))
