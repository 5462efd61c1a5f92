"""Why one line was better than another, as facts that `text.review` puts into words.

What a line achieves is read off it. Any other reason must be true of the position, and is then measured: the worse line
is judged again with that one thing put right, and has to win back at least half of what it lost. If none does, no
reason is given.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from p2pspite.bots.hints import cards_of
from p2pspite.bots.ranks import Ranks, ladder_of
from p2pspite.bots.search import Plan
from p2pspite.bots.win_chance import Estimator, LineEnd
from p2pspite.game.cards import Card
from p2pspite.game.moves import Move
from p2pspite.game.rules import HAND_SIZE
from p2pspite.game.view import View

_ENOUGH = 0.5


@dataclass(frozen=True, slots=True)
class MissedGoal:
    """The turn was ended, though `chain`, which may be empty, led to a pay-off card."""

    chain: tuple[Card, ...]
    goal: Card
    wins: bool


@dataclass(frozen=True, slots=True)
class MissedRefill:
    """The turn was ended, though the hand could have been emptied."""


@dataclass(frozen=True, slots=True)
class HelpedRival:
    """The nearest centre stack was left `gap` cards short of a rival's pay-off card, and need not have been."""

    seat: int
    goal: Card
    gap: int
    better_gap: int
    ended_turn: bool


@dataclass(frozen=True, slots=True)
class SpentWild:
    card: Card


@dataclass(frozen=True, slots=True)
class Buried:
    card: Card
    under: Card  # the discard


@dataclass(frozen=True, slots=True)
class Hasty:
    """Nothing differs but that `cards` were played before a pay-off card that did not need them."""

    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class OtherDiscard:
    """Nothing but the discard differs."""


MistakeReason = MissedGoal | MissedRefill | HelpedRival | SpentWild | Buried | Hasty | OtherDiscard


def why_better(view: View, played: Sequence[Move], best: Plan) -> MistakeReason | None:
    estimator = Estimator(view)
    worse, better = estimator.left_by(played), estimator.left_by(best.moves)
    if not (worse and better):
        return None
    if worse.ending.end == "discard" and best.goal:
        cards = cards_of(view, best.moves)
        chain = cards[:-1] if better.played else cards
        return MissedGoal(chain, view.require_card(best.goal), view.payoff_left(view.seat) == 1)
    if worse.ending.end == "discard" and better.ending.end == "refill" and better.ending.stock >= HAND_SIZE:
        return MissedRefill()
    if best.goal and view.payoff_left(view.seat) == 1:  # a win is not the network's to weigh
        return None
    low, high = estimator.weigh(worse), estimator.weigh(better)
    tried: list[tuple[float, MistakeReason]] = [
        *((estimator.weigh(worse, better.ending.heights), one) for one in _helped(view, worse, better)),
        *((estimator.weigh(mended), one) for one, mended in _spent(view, played, best.moves, worse, better)),
        *((estimator.weigh(mended), one) for one, mended in _buried(view, played, worse, better)),
    ]
    # With a wild card given back, a line may do far better than the best. The reason that fits the loss is the nearest.
    borne_out = [(abs(high - chance), one) for chance, one in tried if chance - low >= _ENOUGH * (high - low) > 0]
    if borne_out:
        return min(borne_out, key=lambda found: found[0])[1]
    if worse.played and worse.played == better.played:
        spent, needed = Counter(cards_of(view, played)), Counter(cards_of(view, best.moves))
        return Hasty(tuple((spent - needed).elements())) if needed < spent else None
    both_discard = worse.ending.end == better.ending.end == "discard"
    same_plays = both_discard and _before_discard(worse, played[-1]) == _before_discard(better, best.moves[-1])
    return OtherDiscard() if same_plays else None


def _helped(view: View, worse: LineEnd, better: LineEnd) -> Iterator[HelpedRival]:
    """The rival who was left nearest, of those whom the better line keeps further off."""
    ladder, ended, helped = ladder_of(view.rules), worse.ending.end == "discard", []
    for seat in view.opponents:
        if goal := view.players[seat].payoff_top:
            gap, better_gap, before = (
                min(ladder.distance(height, ladder.rank(goal)) for height in heights)
                for heights in (worse.ending.heights, better.ending.heights, tuple(map(len, view.centre)))
            )
            if gap < better_gap and (ended or gap < before):
                helped.append(HelpedRival(seat, goal, gap, better_gap, ended))
    yield from sorted(helped, key=lambda one: one.gap)[:1]


def _spent(
    view: View, played: Sequence[Move], best: Sequence[Move], worse: LineEnd, better: LineEnd
) -> Iterator[tuple[SpentWild, LineEnd]]:
    wild, ending = ladder_of(view.rules).wild, worse.ending

    def kept(left: LineEnd) -> int:
        return sum(cards.count(wild) for cards in (left.ending.hand, *left.ending.sides))

    def used(moves: Sequence[Move]) -> Counter[Card]:
        return Counter(card for move, card in zip(moves, cards_of(view, moves), strict=True) if not move.is_discard)

    # The network has never seen a full hand after a discard, or one that is refilled though it is not empty.
    has_room = ending.end != "refill" and len(ending.hand) < HAND_SIZE - (ending.end == "discard")
    if has_room and kept(worse) < kept(better):
        card = next(card for card in used(played) - used(best) if view.rules.is_wild(card))
        yield SpentWild(card), worse._replace(ending=ending._replace(hand=(*ending.hand, wild)))


def _buried(view: View, played: Sequence[Move], worse: LineEnd, better: LineEnd) -> Iterator[tuple[Buried, LineEnd]]:
    """A discard on a card that the better line leaves free."""
    ending, at = worse.ending, played[-1].target.index
    if ending.end != "discard" or len(stack := ending.sides[at]) < 2:
        return
    *rest, under, over = stack
    if better.ending.sides[at] == stack[:-1]:
        sides = (*ending.sides[:at], (*rest, over, under), *ending.sides[at + 1 :])
        reason = Buried(view.mine.sides[at][len(rest)], cards_of(view, played)[-1])
        yield reason, worse._replace(ending=ending._replace(sides=sides))


def _before_discard(left: LineEnd, discard: Move) -> tuple[Ranks, list[int], list[Ranks]]:
    ending, sides = left.ending, list(left.ending.sides)
    *rest, rank = sides[discard.target.index]
    sides[discard.target.index] = tuple(rest)
    return ending.heights, sorted((*ending.hand, rank)), sides
