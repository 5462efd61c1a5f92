"""A peer that signs properly and cheats: every trick that the tests try, and that the vectors record.

A trick plays a duel honestly up to the point that it needs, and returns the entry with which `seat` then cheats.
`CHEATS` work at every table, and `WIDER_CHEATS` need three teams. All are in format 3.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import ClassVar
from unittest.mock import patch

from p2pspite.deck import draw_proof, key_proof, shuffle_proof
from p2pspite.deck.draw_proof import Pass
from p2pspite.deck.group import BASE, NEUTRAL, ORDER, encode, minus, plus, times
from p2pspite.deck.masking import Masked, face_up, remask
from p2pspite.deck.seeds import Seed
from p2pspite.deck.transcript import Context
from p2pspite.game.cards import ACE, FACES, Card
from p2pspite.game.engine import Deal
from p2pspite.game.moves import Move, Side
from p2pspite.game.rules import Rules
from p2pspite.game.view import View
from p2pspite.protocol import codec
from p2pspite.protocol.entries import (
    CommitEntry,
    Entry,
    HandEntry,
    MixEntry,
    OldCommitEntry,
    PlayEntry,
    ResignEntry,
    SeedEntry,
    SharesEntry,
    ShuffleEntry,
    UndoEntry,
    envelope_of,
    seal,
)
from p2pspite.protocol.hands import OpenHands
from p2pspite.protocol.hidden import Due
from p2pspite.protocol.prover import Prover
from p2pspite.protocol.record import Frame, Kind

from .duel import SHORT, Duel, eager

RULES = replace(SHORT, payoff=12)  # long enough for every trick to get its chance
THREE = Rules(players=3, payoff=11, centre_stacks=4, forced_hand_aces=True)  # two packs, since a deal is slow to prove
FOUR = replace(THREE, players=4, payoff=12, centre_stacks=3, jokers=True)
# In these deals each seat gets an ace to keep and plays out a whole hand. Any change to the header changes the deals.
_LABELS = {RULES: "cheats 23", THREE: "cheats 219", FOUR: "cheats 636"}
ORDER_TWO = (2**255 - 20).to_bytes(32, "little")
BAD_POINTS = {
    "the neutral point": NEUTRAL,
    "a point of order 2": ORDER_TWO,
    "a point of order 4": bytes(32),
    "a point outside the subgroup": plus(BASE, ORDER_TWO),
    "a non-canonical point": (2**255 - 18).to_bytes(32, "little"),  # the neutral point, respelled
    "a point off the curve": (2).to_bytes(32, "little"),
}

AUDITED = ("order", "ace")  # the rules whose breach shows only at the cheater's own seed
DAMAGE = ("out-of-turn", "twice")  # no rules: such an entry is damage of this kind, and changes nothing

Trick = Callable[[Duel, int], Entry | bytes]
Points = tuple[bytes, ...]
Shuffled = tuple[tuple[Masked, ...], shuffle_proof.ShuffleProof]


@dataclass(frozen=True, slots=True)
class Cheat:
    rule: str  # that it violates, or one of DAMAGE
    trick: Trick
    start: str = "fresh"  # how far the honest duel has gone when the trick takes over
    but: int | None = None  # the seat that opens the round, where the trick needs an earlier seat's entry

    @property
    def is_damage(self) -> bool:
        return self.rule in DAMAGE

    def seats_at(self, rules: Rules) -> tuple[int, ...]:
        return tuple(seat for seat in rules.seats if seat != self.but)

    @property
    def seats(self) -> tuple[int, ...]:
        """At a table for two."""
        return self.seats_at(RULES)


@dataclass(frozen=True, slots=True)
class Attempt:
    duel: Duel  # as it stood before the last entry
    signed: bytes

    def record(self, rule: str) -> bytes:
        """As the victim keeps it; for damage, which no victim keeps, as the cheater would pass it round.

        The seed that fails an audit is a sound entry, and joins the log.
        """
        kind = Kind.ENTRY if rule in (*AUDITED, *DAMAGE) else Kind.EVIDENCE
        return self.duel.record() + bytes(Frame(kind, self.signed))


class _RehearsedDuel(Duel):
    """The honest entry follows from the log alone, so it is made once for all the tricks that pass that way."""

    _made: ClassVar[dict[bytes, Entry]] = {}

    def honest(self) -> Entry:
        if (head := self.referee.head) not in self._made:
            self._made[head] = super().honest()
        return self._made[head]


def _by_faces_alone(view: View) -> Move:
    """So that the game does not depend on which of two equal cards a prover plays."""
    return eager(replace(view, hand=tuple(sorted(view.hand, key=FACES.index))))


def attempt(cheat: Cheat, seat: int, rules: Rules = RULES) -> Attempt:
    duel = honest_duel(cheat.start, rules).fork()
    forged = cheat.trick(duel, seat)
    return Attempt(duel, forged if isinstance(forged, bytes) else duel.sign(forged, seat))


def honest_duel(stage: str, rules: Rules = RULES) -> Duel:
    """Shared, so fork it before playing on."""
    return _honest_duel(stage, rules)


@cache
def _honest_duel(stage: str, rules: Rules) -> Duel:
    if stage == "fresh":
        return _RehearsedDuel(rules, _LABELS[rules], choose=_by_faces_alone)
    if stage == "dealt":
        duel = honest_duel("fresh", rules).fork()
        return duel.until(lambda: duel.due.duty == "move")
    if stage == "reshuffle":
        return honest_duel("dealt", rules).fork().until_due(0, "shuffle")
    duel = honest_duel("reshuffle", rules).fork()
    return duel.until(lambda: duel.due.duty == "seed")


def _context(duel: Duel, seat: int) -> Context:
    return duel.referee.game.context(duel.referee.head, seat)


def _next(duel: Duel, seat: int) -> int:
    return duel.header.rules.seats.after(seat)


def _secret(duel: Duel, seat: int) -> tuple[Seed, int]:
    seed = Seed(duel.seed(seat))
    return seed, duel.referee.game.secret_of(seat, seed)


def _commit(duel: Duel, seat: int) -> CommitEntry:
    entry = duel.until_due(seat, "commit").honest()
    assert isinstance(entry, CommitEntry)
    return entry


def _copied_commitment(duel: Duel, seat: int) -> Entry:
    return replace(_commit(duel, seat), commitment=duel.referee.game.commitments[1])


def _copied_key(duel: Duel, seat: int) -> Entry:
    commitment, first = _commit(duel, seat).commitment, envelope_of(duel.log[0]).entry()
    assert isinstance(first, CommitEntry)
    return replace(first, commitment=commitment)


def _key_with(duel: Duel, seat: int, secret: int, point: bytes) -> Entry:
    commitment = _commit(duel, seat).commitment
    context = duel.referee.game.context(duel.referee.head, seat, point)
    return CommitEntry(commitment, point, key_proof.prove_key(context, Seed(bytes(32)), secret))


def _rogue_key(duel: Duel, seat: int) -> Entry:
    """A key that would make the joint key one whose secret the cheater knows."""
    earlier = duel.until_due(seat, "commit").referee.game.keys.values()
    return _key_with(duel, seat, 7, minus(times(7, BASE), plus(*earlier)))


def _cancelling_key(duel: Duel, seat: int) -> Entry:
    secret = -sum(_secret(duel, earlier)[1] for earlier in duel.until_due(seat, "commit").referee.game.keys)
    return _key_with(duel, seat, secret, times(secret, BASE))


def _bad_key(point: bytes, duel: Duel, seat: int) -> Entry:
    return _key_with(duel, seat, 0, point)


def _proved(context: Context, inputs: Sequence[Masked], cards: Sequence[Masked], order: Sequence[int] = ()) -> Shuffled:
    """Mask these cards afresh, and run the honest prover over them and the true inputs."""
    masks = range(1, len(inputs) + 1)
    outputs = tuple(remask(card, mask, context.masking_key) for card, mask in zip(cards, masks, strict=True))
    return outputs, shuffle_proof.prove(context, Seed(bytes(32)), inputs, outputs, order or range(len(inputs)), masks)


def _copying(cards: Sequence[Masked], _key: bytes) -> list[Masked]:
    return [cards[1], *cards[1:]]


def _with_a_joker(cards: Sequence[Masked], key: bytes) -> list[Masked]:
    return [face_up(52, key), *cards[1:]]


def _keeping_the_sum(cards: Sequence[Masked], _key: bytes) -> list[Masked]:
    first, second, *rest = cards
    return [replace(first, b=plus(first.b, BASE)), replace(second, b=minus(second.b, BASE)), *rest]


def _stacked(change: Callable[[Sequence[Masked], bytes], Sequence[Masked]], duel: Duel, seat: int) -> Entry:
    inputs, context = duel.until_due(seat, "shuffle").referee.game.to_shuffle(), _context(duel, seat)
    return ShuffleEntry(*_proved(context, inputs, change(inputs, context.joint_key)))


def _dropped_card(duel: Duel, seat: int) -> Entry:
    inputs = duel.until_due(seat, "shuffle").referee.game.to_shuffle()
    return duel.prover(seat).shuffle(duel.referee.head, 1, inputs[1:])


def _proof_from(change: Callable[[Duel, Context], Context], duel: Duel, seat: int) -> Entry:
    inputs = duel.until_due(seat, "shuffle").referee.game.to_shuffle()
    return ShuffleEntry(*_proved(change(duel, _context(duel, seat)), inputs, inputs))


def _with_card(point: bytes, duty: str, duel: Duel, seat: int) -> Entry:
    entry = duel.until_due(seat, duty).honest()
    assert isinstance(entry, ShuffleEntry | MixEntry)
    return replace(entry, cards=(replace(entry.cards[0], a=point), *entry.cards[1:]))


def _with_response(change: Callable[[bytes], bytes], duty: str, duel: Duel, seat: int) -> Entry:
    entry = duel.until_due(seat, duty).honest()
    assert isinstance(entry, ShuffleEntry | MixEntry)
    first, *rest = entry.proof.responses
    return replace(entry, proof=replace(entry.proof, responses=(change(first), *rest)))


def _until_mixing(duel: Duel, seat: int) -> tuple[Context, tuple[Masked, ...]]:
    """By then the next seat holds a card too."""
    game = duel.referee.game
    duel.until(lambda: duel.due == Due(seat, "mix") and game.engine.hands[_next(duel, seat)])
    return game.mix_context(duel.referee.head, seat), game.to_mix(seat)


def _false_mix(change: Callable[[Sequence[Masked], bytes], Sequence[Masked]], duel: Duel, seat: int) -> Entry:
    context, hand = _until_mixing(duel, seat)
    return MixEntry(*_proved(context, hand, change(hand, context.own_key)))


def _mix_with_the_stocks_top(duel: Duel, seat: int) -> Entry:
    game = duel.referee.game
    return _false_mix(lambda hand, _: [game.masked(game.engine.stock[0]), *hand[1:]], duel, seat)


def _mix_with_an_opponents_card(duel: Duel, seat: int) -> Entry:
    return _false_mix(lambda hand, _: [duel.referee.game.to_mix(_next(duel, seat))[0], *hand[1:]], duel, seat)


def _mix_of(choose: Callable[[Sequence[Masked]], Sequence[Masked]], duel: Duel, seat: int) -> Entry:
    """A true mix, properly proved, of other cards than the hand."""
    context, hand = _until_mixing(duel, seat)
    return MixEntry(*_proved(context, choose(hand), choose(hand)))


class _OwnKeyAlways(Context):
    @property
    def masking_key(self) -> bytes:
        return self.own_key


class _JointKeyAlways(Context):
    @property
    def masking_key(self) -> bytes:
        return self.joint_key


def _mix_proved_as(kind: type[Context], is_mix: bool, duel: Duel, seat: int) -> Entry:
    true, hand = _until_mixing(duel, seat)
    return MixEntry(*_proved(kind(true.head, seat, true.keys, true.absent, is_mix), hand, hand))


def _mix_from_another_position(duel: Duel, seat: int) -> Entry:
    context, hand = _until_mixing(duel, seat)
    return MixEntry(*_proved(replace(context, head=duel.referee.heads[-2]), hand, hand))


def _move_in_place_of_a_mix(duel: Duel, seat: int) -> Entry:
    """It would be a sound discard, from the hand as it was drawn."""
    return hand_entry(duel.until_due(seat, "mix"), seat, Move(duel.prover(seat).view().hand[0], Side(0)))


def _second_mix(duel: Duel, seat: int) -> Entry:
    game = duel.until_due(seat, "move").referee.game
    return MixEntry(*_proved(game.mix_context(duel.referee.head, seat), game.to_mix(seat), game.to_mix(seat)))


def _shares(duel: Duel, seat: int) -> SharesEntry:
    entry = duel.until_due(seat, "shares").honest()
    assert isinstance(entry, SharesEntry)
    return entry


def _false_share(point: bytes, duel: Duel, seat: int) -> Entry:
    entry = _shares(duel, seat)
    return replace(entry, shares=(point, *entry.shares[1:]))


def _altered_share_proof(response: Callable[[bytes], bytes], duel: Duel, seat: int) -> Entry:
    entry = _shares(duel, seat)
    return replace(entry, proof=replace(entry.proof, response=response(entry.proof.response)))


def _shares_for(choose: Callable[[list[Masked], Masked], list[Masked]], duel: Duel, seat: int) -> Entry:
    """True shares, properly proved, for other cards than those that are due."""
    game = duel.until_due(seat, "shares").referee.game
    cards = choose(list(game.to_open()), game.masked(game.engine.stock[-1]))
    return SharesEntry(*key_proof.prove_shares(_context(duel, seat), *_secret(duel, seat), cards))


def _until_passing(duel: Duel, seat: int) -> tuple[Masked, ...]:
    """The cards of a draw of two or more."""
    game = duel.referee.game
    duel.until(lambda: (duel.due.seat, duel.due.duty) == (seat, "pass") and len(game.to_open()) > 1)
    return game.to_open()


def _pass_of(duel: Duel, seat: int, cards: Sequence[Masked], key: bytes | None = None) -> Pass:
    return draw_proof.prove(_context(duel, seat), *_secret(duel, seat), key or duel.referee.game.drawer_key, cards)


def _false_pass(change: Callable[[Points, Points], tuple[Points, Points]], duel: Duel, seat: int) -> Entry:
    """Change the masks or the shares, and run the honest prover over the result."""
    cards, key = _until_passing(duel, seat), duel.referee.game.drawer_key
    r, masks, shares = draw_proof.encrypted_shares(_context(duel, seat), *_secret(duel, seat), key, cards)
    with patch.object(draw_proof, "encrypted_shares", return_value=(r, *change(masks, shares))):
        return _pass_of(duel, seat, cards)


def _first_as(point: bytes, points: Points) -> Points:
    return point, *points[1:]


def _nudged(points: Points) -> Points:
    return _first_as(plus(points[0], BASE), points)


def _cancelling(points: Points) -> Points:
    return plus(points[0], BASE), minus(points[1], BASE), *points[2:]


def _pass_with_share(point: bytes, duel: Duel, seat: int) -> Entry:
    return _false_pass(lambda masks, shares: (masks, _first_as(point, shares)), duel, seat)


def _pass_with_mask(point: bytes, duel: Duel, seat: int) -> Entry:
    return _false_pass(lambda masks, shares: (_first_as(point, masks), shares), duel, seat)


def _altered_pass(change: Callable[[Pass], Pass], duel: Duel, seat: int) -> Entry:
    return change(_pass_of(duel, seat, _until_passing(duel, seat)))


def _pass_for(choose: Callable[[list[Masked], Masked], list[Masked]], duel: Duel, seat: int) -> Entry:
    """A true pass, properly proved, of other cards than those that are due."""
    cards, game = _until_passing(duel, seat), duel.referee.game
    return _pass_of(duel, seat, choose(list(cards), game.masked(game.engine.stock[-1])))


def _pass_to_another(duel: Duel, seat: int) -> Entry:
    """To the seat after the drawer, which at a table for two is the giver itself."""
    cards, game = _until_passing(duel, seat), duel.referee.game
    assert isinstance(game.engine.need, Deal)
    return _pass_of(duel, seat, cards, game.keys[_next(duel, game.engine.need.seat)])


def _shares_in_place_of_a_pass(duel: Duel, seat: int) -> Entry:
    cards = _until_passing(duel, seat)
    return SharesEntry(*key_proof.prove_shares(_context(duel, seat), *_secret(duel, seat), cards))


def _pass_in_place_of_shares(duel: Duel, seat: int) -> Entry:
    game = duel.until_due(seat, "shares").referee.game
    return _pass_of(duel, seat, game.to_open(), game.keys[seat])


def hand_entry(duel: Duel, seat: int, move: Move) -> HandEntry:
    """The entry that shows a card of the hand, whether or not the move is legal. In any format."""
    assert isinstance(move.source, Card)
    game, (seed, secret) = duel.referee.game, _secret(duel, seat)
    hand = game.engine.hands[seat]
    slot = list(map(OpenHands(game, seat, seed).face, hand)).index(move.source)
    [share], proof = key_proof.prove_shares(_context(duel, seat), seed, secret, [game.to_show(hand[slot])])
    return HandEntry(slot, FACES.index(move.source), move.is_discard, move.target.index, share, proof)


def _discard(duel: Duel, seat: int) -> HandEntry:
    prover = duel.prover(seat)
    duel.until(lambda: duel.due == Due(seat, "move") and prover.view().legal_moves()[-1].is_discard)
    entry = prover.play(prover.view().legal_moves()[-1], duel.referee.head)
    assert isinstance(entry, HandEntry)
    return entry


def _card_not_held(duel: Duel, seat: int) -> Entry:
    entry = _discard(duel, seat)
    return replace(entry, face=next(i for i, card in enumerate(FACES) if card not in duel.prover(seat).view().hand))


def _share_made_to_fit(duel: Duel, seat: int) -> Entry:
    """A share that does open the card as the next face along, though it cannot be proved."""
    entry = _discard(duel, seat)
    return replace(entry, face=entry.face + 1, share=minus(entry.share, BASE))


def _illegal_move(duel: Duel, seat: int) -> Entry:
    def misfit() -> bool:
        view = duel.prover(seat).view()
        return duel.due.seat == seat and duel.due.duty == "move" and not view.fits(view.mine.payoff_top or FACES[0], 0)

    duel.until(misfit)
    return PlayEntry(0, 0)


def _out_of_turn(duel: Duel, seat: int) -> Entry:
    duel.until_due(_next(duel, seat), "move")
    return PlayEntry(0, 0)


def _resigning_in_a_cut_copy(duel: Duel, seat: int) -> Entry:
    """The duel is a part of the "decided" one, in which this seat has signed nothing at this position."""
    duel.until_due(_next(duel, seat), "mix")
    return ResignEntry()


def _out_of_turn_long_ago(duel: Duel, seat: int) -> bytes:
    position = max(at for at, signed in enumerate(duel.log) if envelope_of(signed).seat != seat)
    return seal(duel.identities[seat], position, seat, duel.referee.heads[position], ResignEntry())


def _undo_across_a_draw(duel: Duel, seat: int) -> Entry:
    engine = duel.referee.game.engine
    duel.until(lambda: engine.need == Deal(seat, tuple(engine.stock[:5])) and not engine.moves[-1].is_discard)
    duel.until_due(seat, "move")
    return UndoEntry()


def _early_seed(duel: Duel, seat: int) -> Entry:
    return SeedEntry(duel.until_due(seat, "move").seed(seat))


def _wrong_seed(duel: Duel, seat: int) -> Entry:
    duel.until_due(seat, "seed")
    return SeedEntry(bytes(32))


def shuffle_in_a_wrong_order(duel: Duel, seat: int) -> int:
    """Play on to the seat's next shuffle, and give it the order of a later one. Returns the position. In any format."""
    game = duel.until_due(seat, "shuffle").referee.game
    duel.add(duel.prover(seat).shuffle(duel.referee.head, game.engine.shuffles + 1, game.to_shuffle()))
    return duel.referee.count - 1


def shuffle_with_other_masks(duel: Duel, seat: int) -> int:
    """Likewise, in the seed's order but not with its masks."""
    game = duel.until_due(seat, "shuffle").referee.game
    inputs = game.to_shuffle()
    order = Seed(duel.seed(seat)).order(game.salt, game.engine.shuffles, len(inputs))
    duel.add(ShuffleEntry(*_proved(_context(duel, seat), inputs, [inputs[place] for place in order], order)))
    return duel.referee.count - 1


def _then_winning(breach: Callable[[Duel, int], int], duel: Duel, seat: int) -> Entry:
    """The cheater's seed is honest, but it lets the audit run."""
    breach(duel, seat)
    return duel.until_due(seat, "move").give_up(but=seat).until_due(seat, "seed").honest()


def _then_resigning(breach: Callable[[Duel, int], int], duel: Duel, seat: int) -> Entry:
    breach(duel, seat)
    return _after_resigning(lambda *_: duel.until_due(seat, "seed").honest(), duel, seat)


class _ProverWithKey7(Prover):
    _secret = 7


def _unseeded_key(duel: Duel, seat: int) -> Entry:
    duel.add(_key_with(duel, seat, 7, times(7, BASE)))
    duel.replace_prover(seat, _ProverWithKey7(duel.referee.game, seat, duel.seed(seat)))
    if duel.until_due(0, "shuffle").due.resign_waits:
        duel.until_due(seat, "move")
    duel.add(ResignEntry())
    return duel.until_due(seat, "seed").honest()


def keep_an_ace(duel: Duel, seat: int) -> int:
    """Play on until the seat could play an ace from its hand, and discard another card.

    Returns the position. In any format.
    """
    game, prover = duel.referee.game, duel.prover(seat)

    def could_keep_one() -> bool:
        return not all(game.engine.centre) and len({card.rank == ACE for card in prover.view().hand}) == 2

    duel.until(lambda: game.engine.outcome or (duel.due == Due(seat, "move") and could_keep_one()))
    assert not game.engine.outcome, "this deal gives the seat no ace to keep"
    duel.add(hand_entry(duel, seat, Move(next(card for card in prover.view().hand if card.rank != ACE), Side(0))))
    return duel.referee.count - 1


def _after_resigning(entry: Callable[[Duel, int], Entry], duel: Duel, seat: int) -> Entry:
    duel.until_due(seat, "move").add(ResignEntry())
    return entry(duel, seat)


def _before_the_withdrawers_seed(duel: Duel, seat: int) -> Entry:
    """The pass that the seat would owe next, if no seed were due."""
    duel.until_due(_next(duel, seat), "move").add(ResignEntry())
    return _pass_of(duel, seat, duel.referee.game.to_open())


def _resigning_in_place_of(duty: str, duel: Duel, seat: int) -> Entry:
    duel.until_due(seat, duty)
    return ResignEntry()


def _from_a_partner(source: int, duel: Duel, seat: int) -> Entry:
    duel.until_due(seat, "move")
    return PlayEntry(source, 0)


def _second_entry(duel: Duel, seat: int) -> bytes:
    entry = _discard(duel, seat)
    second = duel.sign(replace(entry, stack=0))
    duel.add(entry)
    duel.until_due(seat, "move")
    return second


def _second_deck(duel: Duel, seat: int) -> bytes:
    second = duel.sign(_stacked(lambda cards, _: cards, duel, seat))
    duel.add()
    duel.until_due(seat, "shares")
    return second


def _malformed(fields: bytes, duel: Duel, seat: int) -> bytes:
    referee = duel.until_due(seat, "move").referee
    place = seal(duel.identities[seat], referee.count, seat, referee.head, UndoEntry())[: -64 - len(b"\xa4undo\x90")]
    return place + fields + duel.identities[seat].sign("entry", place + fields)


def _oversized(scalar: bytes) -> bytes:
    return (int.from_bytes(scalar, "little") + ORDER).to_bytes(32, "little")


def _zero(_scalar: bytes) -> bytes:
    return encode(0)


def _shuffling(trick: Trick) -> Cheat:
    return Cheat("shuffle", trick, "reshuffle")


def _mixing(trick: Trick) -> Cheat:
    return Cheat("mix", trick, "dealt")


def _passing(trick: Trick) -> Cheat:
    return Cheat("pass", trick, "dealt")


CHEATS = {
    "a copied commitment": Cheat("commit", _copied_commitment, but=1),
    "a commitment without its key": Cheat("form", lambda duel, seat: OldCommitEntry(_commit(duel, seat).commitment)),
    "a copied key": Cheat("key", _copied_key, but=1),
    "a rogue key": Cheat("key", _rogue_key, but=1),
    "a key that cancels the other": Cheat("key", _cancelling_key, but=1),
    **{f"{name} as a key": Cheat("key", partial(_bad_key, point)) for name, point in BAD_POINTS.items()},
    "a duplicated card in the deal": Cheat("shuffle", partial(_stacked, _copying)),
    "a duplicated card": _shuffling(partial(_stacked, _copying)),
    "a replaced card": _shuffling(partial(_stacked, _with_a_joker)),
    "two cards changed so that their sum stays": _shuffling(partial(_stacked, _keeping_the_sum)),
    "a dropped card": _shuffling(_dropped_card),
    "a proof from another game": _shuffling(partial(_proof_from, lambda _, c: replace(c, head=Duel().referee.head))),
    "a proof from the other seat": _shuffling(partial(_proof_from, lambda d, c: replace(c, seat=_next(d, c.seat)))),
    "a proof from another position": _shuffling(
        partial(_proof_from, lambda d, c: replace(c, head=d.referee.heads[-2]))
    ),
    **{f"{name} in a shuffle": _shuffling(partial(_with_card, p, "shuffle")) for name, p in BAD_POINTS.items()},
    "a zero scalar in a shuffle": _shuffling(partial(_with_response, _zero, "shuffle")),
    "an oversized scalar in a shuffle": _shuffling(partial(_with_response, _oversized, "shuffle")),
    "a false share": Cheat("shares", partial(_false_share, BASE)),
    **{f"{name} as a share": Cheat("shares", partial(_false_share, p)) for name, p in BAD_POINTS.items()},
    "a due share left out": Cheat("shares", partial(_shares_for, lambda due, _: due[1:])),
    "an extra share": Cheat("shares", partial(_shares_for, lambda due, other: [*due, other])),
    "a share of another card": Cheat("shares", partial(_shares_for, lambda due, other: [other, *due[1:]])),
    "a zero scalar in a share proof": Cheat("shares", partial(_altered_share_proof, _zero)),
    "an oversized scalar in a share proof": Cheat("shares", partial(_altered_share_proof, _oversized)),
    "a pass in place of shares": Cheat("kind", _pass_in_place_of_shares),
    "a false share in a pass": _passing(partial(_false_pass, lambda r, s: (r, _nudged(s)))),
    "a false mask in a pass": _passing(partial(_false_pass, lambda r, s: (_nudged(r), s))),
    "two false shares in a pass that cancel": _passing(partial(_false_pass, lambda r, s: (r, _cancelling(s)))),
    "two false masks in a pass that cancel": _passing(partial(_false_pass, lambda r, s: (_cancelling(r), s))),
    **{f"{name} as a share in a pass": _passing(partial(_pass_with_share, p)) for name, p in BAD_POINTS.items()},
    **{f"{name} as a mask in a pass": _passing(partial(_pass_with_mask, p)) for name, p in BAD_POINTS.items()},
    "a zero scalar in a pass": _passing(partial(_altered_pass, lambda p: replace(p, key_response=encode(0)))),
    "an oversized scalar in a pass": _passing(
        partial(_altered_pass, lambda p: replace(p, mask_response=_oversized(p.mask_response)))
    ),
    "a pass with a mask too few": _passing(partial(_altered_pass, lambda p: replace(p, masks=p.masks[1:]))),
    "a pass that leaves a card out": _passing(partial(_pass_for, lambda due, _: due[1:])),
    "a pass with an extra card": _passing(partial(_pass_for, lambda due, other: [*due, other])),
    "a pass of another card": _passing(partial(_pass_for, lambda due, other: [other, *due[1:]])),
    "a pass to another seat's key": _passing(_pass_to_another),
    "shares in place of a pass": Cheat("kind", _shares_in_place_of_a_pass, "dealt"),
    "a mix that copies a card": _mixing(partial(_false_mix, _copying)),
    "a mix that swaps a card for a made-up one": _mixing(partial(_false_mix, _with_a_joker)),
    "a mix that swaps a card for the stock's top": _mixing(_mix_with_the_stocks_top),
    "a mix that swaps a card for an opponent's": _mixing(_mix_with_an_opponents_card),
    "a mix that changes two cards so that their sum stays": _mixing(partial(_false_mix, _keeping_the_sum)),
    "a mix that drops a card": _mixing(partial(_mix_of, lambda hand: hand[1:])),
    "a mix that adds a card": _mixing(partial(_mix_of, lambda hand: [*hand, hand[0]])),
    "a mix with a shuffle's labels": _mixing(partial(_mix_proved_as, _OwnKeyAlways, False)),
    "a mix under the joint key": _mixing(partial(_mix_proved_as, _JointKeyAlways, True)),
    "a mix from another position": _mixing(_mix_from_another_position),
    **{f"{name} in a mix": _mixing(partial(_with_card, p, "mix")) for name, p in BAD_POINTS.items()},
    "a zero scalar in a mix": _mixing(partial(_with_response, _zero, "mix")),
    "an oversized scalar in a mix": _mixing(partial(_with_response, _oversized, "mix")),
    "a move in place of a mix": Cheat("kind", _move_in_place_of_a_mix, "dealt"),
    "a mix with no draw before it": Cheat("kind", _second_mix, "dealt"),
    "a card that it does not hold": Cheat("card", _card_not_held, "dealt"),
    "a share made to show another card": Cheat("card", _share_made_to_fit, "dealt"),
    "a sixth hand card": Cheat("card", lambda duel, seat: replace(_discard(duel, seat), slot=5), "dealt"),
    "an illegal move": Cheat("move", _illegal_move, "dealt"),
    "a move to a stack that is not there": Cheat("move", lambda d, seat: replace(_discard(d, seat), stack=4), "dealt"),
    "a move out of turn": Cheat("out-of-turn", _out_of_turn, "dealt"),
    "an entry out of turn in a cut copy": Cheat("out-of-turn", _resigning_in_a_cut_copy, "dealt"),
    "an entry out of turn for an old position": Cheat("out-of-turn", _out_of_turn_long_ago, "decided"),
    "an undo across a draw": Cheat("move", _undo_across_a_draw, "dealt"),
    "a seed before the end": Cheat("kind", _early_seed, "dealt"),
    "a wrong seed": Cheat("seed", _wrong_seed, "decided"),
    "a key that is not its seed's": Cheat("seed", _unseeded_key),
    "a valid shuffle that is not its seed's": Cheat("order", partial(_then_winning, shuffle_in_a_wrong_order)),
    "a shuffle in the right order with other masks": Cheat("order", partial(_then_winning, shuffle_with_other_masks)),
    "two entries for one position": Cheat("twice", _second_entry, "dealt"),
    "a different deck after the victim restarts": Cheat("twice", _second_deck),
    "an unknown kind of entry": Cheat("form", partial(_malformed, b"\xa4peek\x90"), "dealt"),
    "a padded integer": Cheat("form", partial(_malformed, codec.encode("play") + b"\x92\xcc\x00\x00"), "dealt"),
    "true for 1": Cheat("form", partial(_malformed, codec.encode("play") + b"\x92\x00\xc3"), "dealt"),
    "bytes after the fields": Cheat("form", partial(_malformed, b"\xa6resign\x90\x00"), "dealt"),
}

WIDER_CHEATS = {
    "a withdrawal with a false seed": Cheat(
        "seed", partial(_after_resigning, lambda duel, seat: SeedEntry(duel.seed(_next(duel, seat)))), "dealt"
    ),
    "a second resignation in place of a seed": Cheat(
        "kind", partial(_after_resigning, lambda *_: ResignEntry()), "dealt"
    ),
    "a pass before a withdrawer's seed": Cheat("out-of-turn", _before_the_withdrawers_seed, "dealt"),
    "a withdrawal in place of a shuffle": Cheat("kind", partial(_resigning_in_place_of, "shuffle"), "reshuffle"),
    "a withdrawal in place of shares": Cheat("kind", partial(_resigning_in_place_of, "shares")),
    "a withdrawal in place of a pass": Cheat("kind", partial(_resigning_in_place_of, "pass"), "dealt"),
    "a partner's pay-off card, with no partner": Cheat("move", partial(_from_a_partner, 5), "dealt"),
    "a partner's side stack, with no partner": Cheat("move", partial(_from_a_partner, 9), "dealt"),
    "a kept ace": Cheat("ace", partial(_then_winning, keep_an_ace), "dealt"),
    "a withdrawer's kept ace": Cheat("ace", partial(_then_resigning, keep_an_ace), "dealt"),
    "a withdrawer's wrong order": Cheat("order", partial(_then_resigning, shuffle_in_a_wrong_order)),
}
