"""A seat's prover: the only code that holds a seed before it is revealed.

It makes the entries that are due and looks at its own hand. Nothing here is drawn at random, so after a crash the same
log gives the same entry again.
"""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from p2pspite.deck import draw_proof, key_proof, shuffle_proof
from p2pspite.deck.group import BASE, Point
from p2pspite.deck.key_proof import KeyProof
from p2pspite.deck.masking import Masked
from p2pspite.deck.seeds import Seed
from p2pspite.deck.sums import begin_game, known_sum
from p2pspite.deck.threads import in_background
from p2pspite.game.cards import FACES, Card
from p2pspite.game.engine import Handle, Shuffle
from p2pspite.game.moves import Move
from p2pspite.game.view import View

from .entries import (
    CommitEntry,
    Entry,
    Envelope,
    HandEntry,
    MixEntry,
    OldCommitEntry,
    OldKeyEntry,
    PlayEntry,
    SeedEntry,
    SharesEntry,
    ShuffleEntry,
)
from .errors import Malformed
from .hands import OpenHands
from .header import Hash
from .hidden import HiddenGame
from .old_game import OldGame


class Prover:
    def __init__(self, game: HiddenGame, seat: int, seed: bytes) -> None:
        self.game = game
        self._seat, self._seed = seat, Seed(seed)
        self._early: dict[Hash, Future[ShuffleEntry]] = {}

    @property
    def commitment(self) -> Hash:
        return self._seed.commitment(self.game.match_id, self.game.number, self._seat)

    def view(self) -> View:
        view, hand = self.game.engine.view(self._seat, {}), self.game.engine.hands[self._seat]
        if not hand:
            return view
        hands, drawn = self._hands, self.game.drawn[self._seat]
        as_drawn = sorted(hand, key=lambda handle: drawn.index(hands.origin(handle)))
        return replace(
            view, hand=tuple(map(hands.face, as_drawn)), priority=tuple(map(hands.face, self._by_priority()))
        )

    def duty(self, head: Hash) -> Entry:
        """The entry that is due from this seat, when that needs no decision."""
        game, due, context = self.game, self.game.due, self.game.context(head, self._seat)
        assert due and due.seat == self._seat and due.duty != "move"
        match due.duty:
            case "commit" if isinstance(game, OldGame):
                return OldCommitEntry(self.commitment)
            case "key":
                return OldKeyEntry(*self._key(head))
            case "commit":
                return CommitEntry(self.commitment, *self._key(head))
            case "shuffle":
                if early := self._early.pop(head, None):
                    return early.result()
                return self.shuffle(head, game.engine.shuffles, game.to_shuffle())
            case "shares":
                return SharesEntry(*key_proof.prove_shares(context, self._seed, self._secret, game.to_open()))
            case "pass":
                return draw_proof.prove(context, self._seed, self._secret, game.drawer_key, game.to_open())
            case "mix":
                cards = game.to_mix(self._seat)
                order = self._seed.mix_order(head, len(cards))
                return MixEntry(*shuffle_proof.shuffle(game.mix_context(head, self._seat), self._seed, cards, order))
            case "seed":
                return SeedEntry(self._seed.value)

    def expect(self, envelope: Envelope) -> None:
        """If this may be the previous seat's part of a shuffle, start on ours while the referee checks it.

        Ours is handed out only by `duty`, for the head that this entry makes, and so only once the entry has passed.
        """
        need, current = self.game.engine.need, self.game.round
        if current.duty == "shuffle" and current.owing[1:2] == (self._seat,) and isinstance(need, Shuffle):
            with suppress(Malformed):
                if isinstance(entry := envelope.entry(), ShuffleEntry) and len(entry.cards) == len(need.cards):
                    self._early = {
                        envelope.hash: in_background(partial(self.shuffle, envelope.hash, need.number, entry.cards))
                    }

    def shuffle(self, head: Hash, number: int, cards: Sequence[Masked]) -> ShuffleEntry:
        order = self._seed.order(self.game.salt, number, len(cards))
        return ShuffleEntry(*shuffle_proof.shuffle(self.game.context(head, self._seat), self._seed, cards, order))

    def play(self, move: Move, head: Hash) -> Entry:
        """The entry for a move, or IllegalMove."""
        card = self.view().check(move)
        if not isinstance(move.source, Card):
            return PlayEntry.of(move.source, move.target.index)
        hand = self.game.engine.hands[self._seat]
        # Not by origin: of two equal faces that is assigned by slot, and the choice would then lean to the lower.
        equal = (handle for handle in hand if self._hands.face(handle) == card)
        handle = min(equal, key=lambda one: (one not in self.game.shown, self._priority(one)))
        context, slot = self.game.context(head, self._seat), hand.index(handle)
        [share], proof = key_proof.prove_shares(context, self._seed, self._secret, [self.game.to_show(handle)])
        return HandEntry(slot, FACES.index(card), move.is_discard, move.target.index, share, proof)

    def _by_priority(self) -> list[Handle]:
        """The hand. A card that was shown and taken back goes first: playing its equal would show that it has one."""
        origins, origin = self._hands.origins, self._hands.origin
        shown = {origins.get(handle, handle) for handle in self.game.shown}
        hand = self.game.engine.hands[self._seat]
        return sorted(hand, key=lambda handle: (origin(handle) not in shown, self._priority(origin(handle))))

    def _priority(self, handle: Handle) -> bytes:
        return self._seed.priority(self.game.held[handle].a)

    def _key(self, head: Hash) -> tuple[Point, KeyProof]:
        begin_game(self.game.match_id, self.game.number)
        shuffle_proof.warm_up(len(self.game.engine.rules.deck))  # while the first seat shuffles
        key = known_sum((self._secret, BASE))
        return key, key_proof.prove_key(self.game.context(head, self._seat, key), self._seed, self._secret)

    @cached_property
    def _hands(self) -> OpenHands:
        return OpenHands(self.game, self._seat, self._seed)

    @cached_property
    def _secret(self) -> int:
        return self.game.secret_of(self._seat, self._seed)
