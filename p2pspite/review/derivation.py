"""`verify --explain`: from the seeds to the cards, with every value that a doubter would work out on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from p2pspite.game.cards import Card
from p2pspite.protocol.audit import redo
from p2pspite.protocol.hidden import HiddenGame
from p2pspite.protocol.referee import Accepted, Referee

_KEYS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Sort:
    """One seat's part in the first shuffle."""

    seat: int
    smallest: list[tuple[int, bytes]]  # the first few keys, each with the place that its card came from
    cards: Sequence[Card]


@dataclass(frozen=True, slots=True)
class DerivedDeal:
    sorts: list[Sort]
    payoffs: dict[int, Sequence[Card]]  # of the seats that were dealt in; piles are listed top first
    stock: Sequence[Card]
    later_shuffles: list[tuple[Sequence[int], Sequence[Card]]]  # the seats that made each, and its result


@dataclass(frozen=True, slots=True)
class Derivation:
    """One game, as far as its record goes."""

    match_id: bytes
    game: int
    names: tuple[str, ...]
    commitments: list[tuple[int, bytes]]  # each with its seat
    out: tuple[int, ...]  # the seats that withdrew in an earlier game
    seeds: Sequence[tuple[int, bytes, bytes]] = ()  # each between its seat and its hash; empty until all are out
    salt: bytes = b""
    deal: DerivedDeal | None = None


class DerivationCollector:
    """Watches a review."""

    def __init__(self) -> None:
        self._closed: list[Derivation] = []
        self._open: tuple[HiddenGame, tuple[str, ...]] | None = None

    def watch(self, referee: Referee, accepted: Accepted) -> None:
        self._open = accepted.game, referee.header.names
        if accepted.game.due is None:
            self._closed, self._open = self.games(), None

    def games(self) -> list[Derivation]:
        return [*self._closed, *([_derive(*self._open)] if self._open else [])]


def _derive(game: HiddenGame, names: tuple[str, ...]) -> Derivation:
    commitments = sorted(game.commitments.items())
    if len(game.seeds) < len(game.seats):
        return Derivation(game.match_id, game.number, names, commitments, game.absent)
    seeds = [
        (seat, seed.value, seed.commitment(game.match_id, game.number, seat))
        for seat, seed in sorted(game.seeds.items())
    ]
    deal = _deal(game) if game.engine.shuffles else None
    return Derivation(game.match_id, game.number, names, commitments, game.absent, seeds, game.salt, deal)


def _deal(game: HiddenGame) -> DerivedDeal:
    first, *later = redo(game)[1][: game.engine.shuffles]
    sorts = []
    for seat, cards in zip(game.seats, first, strict=True):
        seed = game.seeds[seat]
        sources = seed.order(game.salt, 0, len(cards))[:_KEYS_SHOWN]
        sorts.append(Sort(seat, [(source, seed.sort_key(game.salt, 0, source)) for source in sources], cards))
    deck = iter(first[-1])
    return DerivedDeal(
        sorts,
        payoffs={seat: list(islice(deck, game.engine.rules.pile(seat))) for seat in game.seats},
        stock=list(deck),
        later_shuffles=[(game.shuffles[number].seats, results[-1]) for number, results in enumerate(later, 1)],
    )
