"""One game with encrypted cards: the counterpart of `game.open_game`, for players who need convincing.

It answers the engine's needs with entries, checks their proofs, and holds nothing that is not in the log.
An entry that is refused changes nothing.

A card in a pile or the stock is locked by every key. For a draw the others each `pass` it on, which takes their keys
off and leaves the drawer's. The drawer then mixes its hand, so that nobody can tell where a played card came from.

A seat that withdraws has to leave its key behind: its seed is due at once. From then on anybody can take that key off
a card, and this module does. The joint key stays as it is, and the others' cards stay secret behind their own keys.

A game's log is a series of rounds, in each of which some seats do one duty, one after another.

commit     the guests in order of seat, then the host
shuffle    each, in order of seat
shares     for a turned-up card: whoever signed the entry before, then the others in order of seat
pass       for a draw: the same, without the drawer
mix, move  the seat whose turn it is
seed       the winners, then the others, each in order of seat

Only the seats that are still in take part. One that has just withdrawn owes its seed, in a round of its own.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from p2pspite.deck import draw_proof, key_proof, shuffle_proof
from p2pspite.deck.draw_proof import Pass
from p2pspite.deck.group import BASE, NEUTRAL, Point, ProofError, plus, times
from p2pspite.deck.key_proof import KeyProof
from p2pspite.deck.masking import Masked, decrypt, face_of, face_up, joint_key, unlocked, without
from p2pspite.deck.seeds import Seed, salt_of
from p2pspite.deck.transcript import Context
from p2pspite.game.cards import FACES, Card
from p2pspite.game.engine import Deal, Game, Handle, MoveBy, Shuffle, TurnUp
from p2pspite.game.errors import IllegalMove
from p2pspite.game.events import GameEvent, Outcome
from p2pspite.game.moves import Centre, Move, Side
from p2pspite.game.rules import Rules

from .entries import (
    CommitEntry,
    Entry,
    HandEntry,
    MixEntry,
    OldCommitEntry,
    OldKeyEntry,
    PlayEntry,
    ResignEntry,
    SeedEntry,
    SharesEntry,
    ShuffleEntry,
    UndoEntry,
    kind_of,
)
from .errors import BrokenRule, Offence
from .header import HOST, Hash

Duty = Literal["commit", "shuffle", "shares", "pass", "mix", "move", "seed", "key"]  # the last in formats 1 and 2


@dataclass(frozen=True, slots=True)
class Round:
    duty: Duty
    seats: tuple[int, ...]  # all that take part, in their order
    done: int = 0  # how many of them have

    @classmethod
    def led_by(cls, leaders: Collection[int], duty: Duty, seats: Sequence[int], done: int) -> "Round":
        return cls(duty, tuple(sorted(seats, key=lambda seat: seat not in leaders)), done)

    @property
    def owing(self) -> tuple[int, ...]:
        """The seats that still owe the duty. The first one's entry is due."""
        return self.seats[self.done :]


# A resignation waits for every key, so that every game that has begun can be audited.
_ANSWERS: dict[Duty, tuple[type[Entry], ...]] = {
    "commit": (CommitEntry, OldCommitEntry),
    "key": (OldKeyEntry,),
    "shuffle": (ShuffleEntry, ResignEntry),
    "shares": (SharesEntry, ResignEntry),
    "pass": (Pass, ResignEntry),
    "mix": (MixEntry, ResignEntry),
    "move": (PlayEntry, HandEntry, UndoEntry, ResignEntry),
    "seed": (SeedEntry,),
}


@dataclass(frozen=True, slots=True)
class Due:
    seat: int
    duty: Duty
    resign_waits: bool = False  # the others would play on, and a seat cannot leave them in the middle of a round

    def takes(self, kind: type[Entry]) -> bool:
        return kind in _ANSWERS[self.duty] and not (kind is ResignEntry and self.resign_waits)


@dataclass(frozen=True, slots=True)
class Withdrawal:
    seat: int
    after: int  # the moves of its game that stand before it
    position: int  # of its `resign`. Its seed comes next.


@dataclass(frozen=True, slots=True)
class Stake:
    """Where a discard stands in the log, and what a forfeit there would have cost."""

    position: int
    payoff_left: int  # to the discarder's team


@dataclass(frozen=True, slots=True)
class Shuffled:
    """One shuffle: what went in, and for each seat that has had its turn, what came out and where in the log."""

    inputs: tuple[Card | Handle, ...]
    masked: tuple[Masked, ...]  # the inputs, as the first seat got them
    seats: list[int] = field(default_factory=list)
    outputs: list[tuple[Masked, ...]] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    heads: list[Hash] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Mix:
    seat: int
    inputs: tuple[Handle, ...]


class HiddenGame:
    def __init__(self, match_id: Hash, number: int, rules: Rules, out: Sequence[int] = ()) -> None:
        """The seats that are `out` withdrew in an earlier game, and have no part in this one."""
        self.match_id, self.number = match_id, number
        self.engine = Game(rules, out)
        self.absent = tuple(out)
        self.seats = self.engine.still_in  # those that hold a key to this game, even if they withdraw from it
        self.commitments: dict[int, Hash] = {}
        self.keys: dict[int, Point] = {}
        self.shuffles: list[Shuffled] = []
        self.mixes: list[Mix] = []
        self.held: dict[Handle, Masked] = {}  # every card that has been in a hand, under its owner's key alone
        self.shown: dict[Handle, Card] = {}
        self.drawn: tuple[list[Handle], ...] = tuple([] for _ in rules.seats)
        self.seeds: dict[int, Seed] = {}
        self.withdrawals: list[Withdrawal] = []
        self.stakes: list[Stake] = []  # one for each of the engine's discards
        self._shares: list[tuple[Point, ...]] = []  # in the round under way
        self._passes: list[Pass] = []  # likewise
        self._leader = HOST  # who signed the entry before that round
        self._owes_mix = False
        self._left_behind: dict[int, int] = {}  # the secret keys of the seats that have withdrawn

    @property
    def round(self) -> Round:
        """The one under way. When the game is complete, that is the round of seeds, and nobody owes anything."""
        if len(self.commitments) < len(self.seats):
            return Round.led_by(set(self.seats) - {HOST}, "commit", self.seats, len(self.commitments))
        if len(self._left_behind) < len(self.withdrawals):
            return self._round_after_withdrawal(self.withdrawals[-1].seat)
        seats = self.engine.still_in
        match self.engine.need:
            case MoveBy(seat):
                return Round("mix" if self._owes_mix else "move", (seat,))
            case Shuffle(number):
                return Round("shuffle", seats, len(self.shuffles[number].seats) if self.shuffles[number:] else 0)
            case TurnUp() | Deal() as need:
                return self._round_of_shares(need)
        assert self.engine.outcome
        return self._round_of_seeds(self.engine.outcome, len(self.seeds) - len(self._left_behind))

    @property
    def due(self) -> Due | None:
        current = self.round
        waits = current.duty in ("shuffle", "shares", "pass") and self.engine.can_withdraw
        return Due(owing[0], current.duty, waits) if (owing := current.owing) else None

    @property
    def salt(self) -> bytes:
        return salt_of([self.commitments[seat] for seat in self.seats])

    @property
    def drawer_key(self) -> Point:
        assert isinstance(self.engine.need, Deal)
        return self.keys[self.engine.need.seat]

    def secret_of(self, seat: int, seed: Seed) -> int:
        """The secret half of the game key that this seed gives that seat."""
        return seed.game_key(self.match_id + self.number.to_bytes(2) + seat.to_bytes(1))

    def context(self, head: Hash, seat: int, new_key: Point | None = None) -> Context:
        keys = self.keys if new_key is None else self.keys | {seat: new_key}
        absent = tuple(other for other in self.engine.seats if other not in keys)
        return Context(head, seat, tuple(key for _, key in sorted(keys.items())), absent)

    def mix_context(self, head: Hash, seat: int) -> Context:
        return replace(self.context(head, seat), is_mix=True)

    def masked(self, handle: Handle) -> Masked:
        """A card as it came out of its shuffle, under every key."""
        return self.shuffles[handle.shuffle].outputs[-1][handle.position]

    def to_shuffle(self) -> tuple[Masked, ...]:
        """The cards that are to be shuffled now: the engine's, or what the previous seat has made of them."""
        assert isinstance(self.engine.need, Shuffle)
        if len(self.shuffles) > self.engine.need.number:
            return self.shuffles[-1].outputs[-1]
        key, cards = joint_key([key for _, key in sorted(self.keys.items())]), self.engine.need.cards
        open_cards = {card: face_up(FACES.index(card), key) for card in set(cards) if isinstance(card, Card)}
        return tuple(self.masked(card) if isinstance(card, Handle) else open_cards[card] for card in cards)

    def to_open(self) -> tuple[Masked, ...]:
        """The cards for which shares are due now. They follow from the engine, and never from a request."""
        assert isinstance(self.engine.need, TurnUp | Deal)
        return tuple(map(self.masked, self.engine.need.cards))

    def to_mix(self, seat: int) -> tuple[Masked, ...]:
        return tuple(self.held[handle] for handle in self.engine.hands[seat])

    def to_show(self, handle: Handle) -> Masked:
        """What the proof in a `hand` entry is about."""
        return self.held[handle]

    def take(self, entry: Entry, seat: int, position: int, head: Hash, proven: bool) -> list[GameEvent]:
        """Apply a seat's entry, or raise BrokenRule."""
        due = self.due
        if due is None or seat != due.seat:
            raise BrokenRule("turn", Offence("out-of-turn"))
        if not due.takes(type(entry)):
            raise BrokenRule("kind", Offence("not-due", kind_of(entry), due.duty))
        try:
            events = self._apply(entry, position, self.context(head, seat), proven)
        except ProofError as error:
            raise BrokenRule("card" if due.duty == "move" else due.duty, error) from None
        except IllegalMove as error:
            raise BrokenRule("move", error) from None
        if not (self._shares or self._passes):
            self._leader = seat
        return events

    def _round_of_shares(self, need: TurnUp | Deal) -> Round:
        """Whoever has just signed is the one seat that need not wait for the news, so it gives first."""
        seats = self.engine.still_in
        if isinstance(need, TurnUp):
            return Round.led_by([self._leader], "shares", seats, len(self._shares))
        return Round.led_by([self._leader], "pass", [seat for seat in seats if seat != need.seat], len(self._passes))

    def _round_after_withdrawal(self, seat: int) -> Round:
        """If that has decided the game, the winners still go first, or it could keep their win unproven."""
        winners = self.engine.outcome.winners if self.engine.outcome else ()
        return Round("seed", (*winners, seat), len(self.seeds) - len(self._left_behind))

    def _round_of_seeds(self, outcome: Outcome, done: int) -> Round:
        """The winners go first, so that no loser can keep them from being audited."""
        return Round.led_by(outcome.winners, "seed", self.engine.still_in, done)

    def _apply(self, entry: Entry, position: int, context: Context, proven: bool) -> list[GameEvent]:
        match entry:
            case CommitEntry(commitment, key, proof):
                self._require_new(commitment)
                self._add_key(key, proof, context, proven)
                self.commitments[context.seat] = commitment
            case ShuffleEntry():
                return self._shuffle(entry, position, context, proven)
            case SharesEntry():
                return self._turn_up(entry, context, proven)
            case Pass():
                return self._pass(entry, context, proven)
            case MixEntry():
                self._mix(entry, self.mix_context(context.head, context.seat), proven)
            case PlayEntry():
                return self.engine.play(entry.move(self.engine.rules.partners))
            case HandEntry():
                return self._hand_play(entry, position, context, proven)
            case UndoEntry():
                return self.engine.undo()
            case ResignEntry() if self.engine.can_withdraw:
                self._owes_mix = False
                self.withdrawals.append(Withdrawal(context.seat, len(self.engine.moves), position))
                return self.engine.withdraw(context.seat)
            case ResignEntry():
                self.engine.concede(context.seat, "resigned")
            case SeedEntry(value):
                self._reveal(Seed(value), context.seat)
        return []

    def _require_new(self, commitment: Hash) -> None:
        if commitment in self.commitments.values():
            raise BrokenRule("commit", Offence("copied-commitment"))

    def _add_key(self, key: Point, proof: KeyProof, context: Context, proven: bool) -> None:
        try:
            if not proven:
                key_proof.check_key(self.context(context.head, context.seat, key), proof)
        except ProofError as error:
            raise BrokenRule("key", error) from None
        if plus(key, *self.keys.values()) == NEUTRAL:
            raise BrokenRule("key", Offence("cancelling-key"))
        self.keys[context.seat] = key

    def _shuffle(self, entry: ShuffleEntry, position: int, context: Context, proven: bool) -> list[GameEvent]:
        assert isinstance(self.engine.need, Shuffle)
        inputs = self.to_shuffle()
        if not proven:
            shuffle_proof.check(context, inputs, entry.cards, entry.proof)
        is_last = self._is_last_of_round()
        if len(self.shuffles) == self.engine.need.number:
            self.shuffles.append(Shuffled(self.engine.need.cards, inputs))
        shuffle = self.shuffles[-1]
        shuffle.seats.append(context.seat)
        shuffle.outputs.append(entry.cards)
        shuffle.positions.append(position)
        shuffle.heads.append(context.head)
        return self.engine.shuffled() if is_last else []

    def _turn_up(self, entry: SharesEntry, context: Context, proven: bool) -> list[GameEvent]:
        need = self.engine.need
        assert isinstance(need, TurnUp)
        if not (opened := self._add_shares(entry, context, proven)):
            return []
        cards = [FACES[face_of(card)] for card in opened]
        self.shown.update(zip(need.cards, cards, strict=True))
        return self.engine.turned_up(cards)

    def _add_shares(self, entry: SharesEntry, context: Context, proven: bool) -> list[Masked]:
        """After the last of a round: the cards, without the keys of those who gave and of those who have left."""
        cards = self.to_open()
        if len(entry.shares) != len(cards):
            raise BrokenRule("shares", Offence("share-count", len(entry.shares), len(cards)))
        if not proven:
            key_proof.check_shares(context, cards, entry.shares, entry.proof)
        is_last = self._is_last_of_round()
        self._shares.append(entry.shares)
        if not is_last:
            return []
        by_card, self._shares = zip(*self._shares, strict=True), []
        return [without(card, shares) for card, shares in zip(self._unlocked(cards), by_card, strict=True)]

    def _pass(self, entry: Pass, context: Context, proven: bool) -> list[GameEvent]:
        cards = self.to_open()
        if not proven:
            draw_proof.check(context, self.drawer_key, cards, entry)
        is_last = self._is_last_of_round()
        self._passes.append(entry)
        if not is_last:
            return []
        passes, self._passes, self._owes_mix = self._passes, [], True
        return self._deal(draw_proof.received(self._unlocked(cards), passes))

    def _deal(self, cards: Sequence[Masked]) -> list[GameEvent]:
        need = self.engine.need
        assert isinstance(need, Deal)
        self.held.update(zip(need.cards, cards, strict=True))
        self.drawn[need.seat].extend(need.cards)
        return self.engine.dealt()

    def _mix(self, entry: MixEntry, context: Context, proven: bool) -> None:
        seat = context.seat
        if not proven:
            shuffle_proof.check(context, self.to_mix(seat), entry.cards, entry.proof)
        self.mixes.append(Mix(seat, tuple(self.engine.hands[seat])))
        self.engine.mixed(seat, len(self.mixes) - 1)
        self.held.update(zip(self.engine.hands[seat], entry.cards, strict=True))
        self._owes_mix = False

    def _hand_play(self, entry: HandEntry, position: int, context: Context, proven: bool) -> list[GameEvent]:
        hand = self.engine.hands[context.seat]
        if entry.slot >= len(hand):
            raise BrokenRule("card", Offence("slot", entry.slot, len(hand)))
        handle = hand[entry.slot]
        if not proven:
            key_proof.check_shares(context, (self.to_show(handle),), (entry.share,), entry.proof)
        if face_of(self.held[handle], entry.share) != entry.face:
            raise BrokenRule("card", Offence("face"))
        card = FACES[entry.face]
        events = self.engine.play(Move(card, (Side if entry.discard else Centre)(entry.stack)), entry.slot)
        self.shown[handle] = card
        if entry.discard:
            team = self.engine.seats.team(context.seat)
            self.stakes.append(Stake(position, sum(len(self.engine.payoffs[seat]) for seat in team)))
        return events

    def _reveal(self, seed: Seed, seat: int) -> None:
        if seed.commitment(self.match_id, self.number, seat) != self.commitments[seat]:
            raise BrokenRule("seed", Offence("other-seed"))
        secret = self.secret_of(seat, seed)
        if times(secret, BASE) != self.keys[seat]:
            raise BrokenRule("seed", Offence("unseeded-key"))
        if seat not in self.engine.still_in:
            hand = {handle: FACES[decrypt(self.held[handle], secret)] for handle in self.engine.hands[seat]}
            self.engine.show_hand(seat, list(hand.values()))
            self.shown |= hand
            self._left_behind[seat] = secret
        self.seeds[seat] = seed

    def _unlocked(self, cards: Sequence[Masked]) -> list[Masked]:
        return [unlocked(card, sum(self._left_behind.values())) for card in cards]

    def _is_last_of_round(self) -> bool:
        return len(self.round.owing) == 1
