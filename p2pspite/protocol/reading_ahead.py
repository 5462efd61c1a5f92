"""Checking a finished game sooner, by reading ahead to its seeds.

With the seeds, every honest key, card and share can be made again as a multiple of `B`, just before the referee meets
it, and `deck.sums` then has a short cut for it. The referee is told nothing and skips nothing. If a seed is missing or
false, or a seat has made its cards some other way, the points are simply not the known ones, and it takes longer.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from p2pspite.deck.draw_proof import encrypted_shares
from p2pspite.deck.group import BASE
from p2pspite.deck.seeds import Seed
from p2pspite.deck.shuffle_proof import rehearse
from p2pspite.deck.sums import begin_game, is_known, known_sum

from .entries import SeedEntry, envelope_of
from .errors import Damage, Malformed, NotARecord
from .header import Hash
from .hidden import Due, HiddenGame
from .record import Read, RecordReader
from .referee import Accepted, Referee

FARTHEST = 10_000  # entries, ten times a long game. Nothing has checked them yet, so they must not cost much.
_LONGEST_SEED_ENTRY = 160  # bytes; a longer entry is not worth unpacking


class Hindsight:
    def __init__(self, read: Read) -> None:
        """`read` gives the record that the referee is hearing, from its start and at a pace of its own."""
        self._revealed = _seeds_in(RecordReader(read))
        self._game: HiddenGame | None = None
        self._seeds: dict[int, Seed] = {}
        self._secrets: dict[int, int] = {}  # empty unless this game has all its seeds

    def watch(self, referee: Referee, _accepted: Accepted) -> None:
        game = referee.game
        if game is not self._game and len(game.commitments) == len(game.seats):
            self._game, self._secrets = game, self._learn_keys(game)
        if self._secrets and game is self._game and (due := referee.due):
            self._learn_cards(game, referee.head, due)

    def _learn_keys(self, game: HiddenGame) -> dict[int, int]:
        begin_game(game.match_id, game.number)
        self._seeds = {}
        for seat, seed in filter(None, islice(self._revealed, FARTHEST)):
            self._seeds[seat] = seed
            if self._seeds.keys() >= set(game.seats):
                secrets = {seat: game.secret_of(seat, self._seeds[seat]) for seat in game.seats}
                for secret in secrets.values():
                    known_sum((secret, BASE))
                return secrets
        return {}

    def _learn_cards(self, game: HiddenGame, head: Hash, due: Due) -> None:
        seed, secret = self._seeds[due.seat], self._secrets[due.seat]
        match due.duty:
            case "shuffle":
                cards = game.to_shuffle()
                order = seed.order(game.salt, game.engine.shuffles, len(cards))
                rehearse(game.context(head, due.seat), seed, cards, order)
            case "mix":
                cards = game.to_mix(due.seat)
                rehearse(game.mix_context(head, due.seat), seed, cards, seed.mix_order(head, len(cards)))
            case "pass":
                encrypted_shares(game.context(head, due.seat), seed, secret, game.drawer_key, game.to_open())
            case "shares":
                for card in game.to_open():
                    if is_known(card.a):
                        known_sum((secret, card.a))


def _seeds_in(reader: RecordReader) -> Iterator[tuple[int, Seed] | None]:
    """For each entry, its seat and seed if it has one. What is wrong with the record is for the referee to find."""
    with suppress(Damage, Malformed, NotARecord):
        header = reader.header()
        for frame in reader.frames():
            envelope = envelope_of(frame.payload)
            entry = envelope.entry(header.format) if len(frame.payload) <= _LONGEST_SEED_ENTRY else None
            yield (envelope.seat, Seed(entry.seed)) if isinstance(entry, SeedEntry) else None
