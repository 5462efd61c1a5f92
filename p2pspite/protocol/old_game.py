"""A game in format 1 or 2, which stored records hold and unfinished matches go on in. No new match has one.

This is all that differs from format 3 after the header:

- The game keys have a round of their own, and come from the salt.
- A draw takes plain shares, and no mix follows. Shares go in order of seat, and seeds round from the winner.
- The audit waits for the last seed, blames the earliest breach, and lets any kept ace take back the result.
- An entry out of turn, or a second one for a position, forfeits. In format 1, drawn games never end a match.
"""

from p2pspite.deck.masking import Masked, decrypt
from p2pspite.deck.seeds import Seed
from p2pspite.deck.threads import each
from p2pspite.deck.transcript import Context
from p2pspite.game.cards import FACES
from p2pspite.game.engine import Deal, Handle, TurnUp
from p2pspite.game.events import GameEvent, Outcome

from .audit import Findings, kept_ace, redo
from .entries import Entry, OldCommitEntry, OldKeyEntry, SharesEntry
from .errors import Offence, Violation
from .hidden import HiddenGame, Round


class OldGame(HiddenGame):
    @property
    def round(self) -> Round:
        if len(self.keys) < len(self.commitments) == len(self.seats):
            return Round("key", self.seats, len(self.keys))
        return super().round

    def secret_of(self, seat: int, seed: Seed) -> int:
        return seed.game_key(self.salt)

    def to_show(self, handle: Handle) -> Masked:
        return self.masked(handle)

    def _round_of_shares(self, need: TurnUp | Deal) -> Round:
        drawer = need.seat if isinstance(need, Deal) else None
        return Round("shares", tuple(seat for seat in self.engine.still_in if seat != drawer), len(self._shares))

    def _round_after_withdrawal(self, seat: int) -> Round:
        return Round("seed", (seat,))

    def _round_of_seeds(self, outcome: Outcome, done: int) -> Round:
        return Round("seed", self.engine.playing.starting_with(outcome.winner or 0), done)

    def _apply(self, entry: Entry, position: int, context: Context, proven: bool) -> list[GameEvent]:
        match entry:
            case OldCommitEntry(commitment):
                self._require_new(commitment)
                self.commitments[context.seat] = commitment
            case OldKeyEntry(key, proof):
                self._add_key(key, proof, context, proven)
            case SharesEntry() if isinstance(self.engine.need, Deal):
                return self._deal(cards) if (cards := self._add_shares(entry, context, proven)) else []
            case _:
                return super()._apply(entry, position, context, proven)
        return []


def audit(game: HiddenGame, _seat: int, _position: int) -> Findings | None:
    if game.due:
        return None
    ace = kept_ace(game, list(game.seats))
    breaches = sorted(filter(None, (_unseeded_shuffle(game), ace)), key=lambda breach: breach.position)
    return Findings(tuple(breaches), ace, breaches[0].position) if breaches else None


def is_unproven(game: HiddenGame) -> bool:
    return game.engine.rules.forced_hand_aces and game.engine.outcome is not None and len(game.seeds) < len(game.seats)


def _unseeded_shuffle(game: HiddenGame) -> Violation | None:
    """The masks were free, so each seat's output is decrypted, and its faces compared with what the seeds give."""
    secret = sum(game.secret_of(seat, seed) for seat, seed in game.seeds.items())
    for number, (shuffle, results) in enumerate(zip(game.shuffles, redo(game)[1], strict=True)):
        for seat, output, position, expected in zip(
            shuffle.seats, shuffle.outputs, shuffle.positions, results, strict=True
        ):
            if each(lambda card: FACES[decrypt(card, secret)], output) != expected:
                return Violation(seat, position, "order", Offence("unseeded-shuffle", number))
    return None
