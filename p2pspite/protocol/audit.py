"""What the seeds lay open: any shuffle that did not follow its seed, any kept ace, and every card of a game.

Each seat is audited at its own seed, and needs nobody else's. So one that withdraws is found out before the others
play on, and a winner's result does not wait for a loser.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from p2pspite.deck.shuffle_proof import remasked
from p2pspite.game.cards import FACES, Card
from p2pspite.game.engine import Handle
from p2pspite.game.events import Outcome

from .errors import Offence, Violation
from .hands import OpenHands
from .hidden import HiddenGame

Faces = dict[Handle, Card]


@dataclass(frozen=True, slots=True)
class Opened:
    """Which cards each seat got, and out of which. A card is a byte, its face, since a long match keeps many."""

    shuffles: tuple[bytes, ...]  # the result of each
    dealt: tuple[bytes, ...]  # by seat, the pay-off pile, which came out of shuffle 0; empty for a seat that was out
    drawn: tuple[tuple[bytes, ...], ...]  # by seat, and by the shuffle that they came out of
    wild: bytes  # the faces that were


@dataclass(frozen=True, slots=True)
class Findings:
    """An audit that has failed."""

    breaches: tuple[Violation, ...]  # the first is the one that is blamed
    overturning: Violation | None  # a kept ace that takes back the game's result
    signed_at: int  # the position at which this counts as having ended the match


def audit(game: HiddenGame, seat: int, position: int) -> Findings | None:
    """Of the seat whose seed stands at this position."""
    ace = kept_ace(game, [seat])
    if not (breaches := tuple(filter(None, (ace, _unseeded_shuffle(game, seat))))):
        return None
    return Findings(breaches, ace if seat in gainers(game) else None, position)


def gainers(game: HiddenGame) -> tuple[int, ...]:
    """The seats that may owe the game's result to a kept ace. A loser's cannot take a win away from anybody."""
    outcome = game.engine.outcome
    return outcome.winners or game.engine.still_in if outcome else ()


def is_unproven(game: HiddenGame) -> bool:
    """Its result may yet hide a kept ace."""
    outcome = game.engine.outcome
    is_at_risk = game.engine.rules.forced_hand_aces and outcome is not None and outcome.reason != "forfeit"
    return is_at_risk and any(seat not in game.seeds for seat in gainers(game))


def hides_an_ace(game: HiddenGame, violator: int) -> bool:
    """Or may. A violation ends the audits, so a winner could use one to shield its own ace or its partner's."""
    return is_unproven(game) and violator in gainers(game)


def kept_ace(game: HiddenGame, seats: list[int]) -> Violation | None:
    """The first by any of these seats."""
    if game.engine.rules.forced_hand_aces:
        hands = {seat: OpenHands(game, seat, game.seeds[seat]) for seat in seats}
        for discard, stake in zip(game.engine.discards, game.stakes, strict=True):
            if discard.seat in hands and discard.kept_ace(hands[discard.seat].face):
                return Violation(discard.seat, stake.position, "ace", Offence("kept-ace"))
    return None


def forfeit_for(game: HiddenGame, ace: Violation) -> Outcome:
    """The game as if the violator had resigned in place of that discard. A seat that has withdrawn since cannot win."""
    [stake] = (stake for stake in game.stakes if stake.position == ace.position)
    engine = game.engine
    return Outcome.conceded_by(ace.seat, engine.playing, "forfeit", stake.payoff_left + engine.rules.bonus)


def _unseeded_shuffle(game: HiddenGame, seat: int) -> Violation | None:
    """Make the seat's shuffles again, and find the first that comes out otherwise."""
    seed = game.seeds[seat]
    for number, shuffle in enumerate(game.shuffles):
        if seat in shuffle.seats:
            at = shuffle.seats.index(seat)
            inputs = (shuffle.masked, *shuffle.outputs)[at]
            order = seed.order(game.salt, number, len(inputs))
            if remasked(game.context(shuffle.heads[at], seat), seed, inputs, order)[0] != shuffle.outputs[at]:
                return Violation(seat, shuffle.positions[at], "order", Offence("unseeded-shuffle", number))
    return None


def redo(game: HiddenGame) -> tuple[Faces, list[list[list[Card]]]]:
    """Every shuffle again, from the seeds by SHA-256 alone: the face of each handle, and each seat's results."""
    faces: Faces = {}
    results: list[list[list[Card]]] = []
    for number, shuffle in enumerate(game.shuffles):
        cards = [faces[card] if isinstance(card, Handle) else card for card in shuffle.inputs]
        results.append([])
        for seat in shuffle.seats:  # not one that has withdrawn, or that a resignation has cut off
            cards = [cards[place] for place in game.seeds[seat].order(game.salt, number, len(cards))]
            results[-1].append(cards)
        faces |= {Handle(number, position): card for position, card in enumerate(cards)}
    return faces, results


def lay_open(game: HiddenGame) -> Opened | None:
    """For a game whose seeds are out. None if it ended before the deal."""
    if not game.engine.shuffles:
        return None
    numbers = {card: face for face, card in enumerate(FACES)}
    shuffles = tuple(bytes(numbers[card] for card in results[-1]) for results in redo(game)[1])
    rules = game.engine.rules
    ends = accumulate((rules.pile(seat) if seat in game.seats else 0 for seat in rules.seats), initial=0)

    def drawn(seat: int, number: int) -> bytes:
        return bytes(shuffles[number][handle.position] for handle in game.drawn[seat] if handle.shuffle == number)

    return Opened(
        shuffles,
        dealt=tuple(shuffles[0][start:end] for start, end in pairwise(ends)),
        drawn=tuple(tuple(drawn(seat, number) for number in range(len(shuffles))) for seat in rules.seats),
        wild=bytes(face for face, card in enumerate(FACES) if rules.is_wild(card)),
    )
