"""Confirming a mistake: both lines are played on, many times, with the hidden cards dealt as they might lie.

The two get the same deals, so most luck drops out of their difference. What is left of it, and the judge's own error,
decide how much the samples and the judge's first word each count for. They are combined as two normal estimates.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from math import sqrt
from random import Random
from statistics import fmean, variance

from p2pspite.bots.win_chance import Estimator
from p2pspite.game.cards import Card
from p2pspite.game.engine import Handle
from p2pspite.game.moves import Move
from p2pspite.game.open_game import OpenGame
from p2pspite.game.view import View

# scripts/bots/check_review.py holds these to what longer play-outs find.
# By seats, the share of the judge's loss that is believed. Its own errors help to choose its best line.
_BELIEVED = {2: 1.0, 3: 0.7, 4: 0.5}
_LATE_PILE, _BELIEVED_LATE = 3, 0.75  # and of that, once a pile is so short
_DOUBT = 0.35  # the deviation of that estimate, as a share of the judge's
_SAMPLES_ERROR = 0.008  # the deviation that more samples would not remove
_SURE = 2.6  # deviations above nothing
FEWEST_DEALS, MOST_DEALS = 16, 64
_GLANCES = 170  # times the root of the seats. No further deal is begun after so many.
_SHORT_PILE, _ENDGAME_ROUNDS = 2, 3  # with a pile so short, the lines are played on for so long: often to the end


@dataclass(frozen=True, slots=True)
class Estimate:
    loss: float
    deviation: float

    @property
    def is_sure(self) -> bool:
        return self.loss >= _SURE * self.deviation

    @property
    def is_settled(self) -> bool:
        """More deals would hardly change whether it is sure."""
        return abs(self.loss / self.deviation - _SURE) > 1.5


def believed(view: View) -> float:
    is_late = min(map(view.payoff_left, view.seats)) <= _LATE_PILE
    return _BELIEVED[len(view.seats)] * (_BELIEVED_LATE if is_late else 1)


def confirm(view: View, played: Sequence[Move], better: Sequence[Move], loss: float) -> Estimate:
    """`loss` is the `believed` share of the judge's. The deals depend only on the position, so a review repeats."""
    is_short = min(map(view.payoff_left, view.seats)) <= _SHORT_PILE
    first = Estimate(loss, _DOUBT * loss / believed(view))
    gaps, glances = list[float](), _GLANCES * (1 + is_short) * sqrt(len(view.seats))
    for number in range(MOST_DEALS):
        chances = [list(_play_on(view, line, number, _ENDGAME_ROUNDS if is_short else 1)) for line in (better, played)]
        gaps.append(chances[0][-1] - chances[1][-1])
        glances -= sum(map(len, chances))
        if len(gaps) >= FEWEST_DEALS and (glances <= 0 or _combined(gaps, first).is_settled):
            break
    return _combined(gaps, first)


def _combined(gaps: Sequence[float], first: Estimate) -> Estimate:
    sampled, judged = 1 / (variance(gaps) / len(gaps) + _SAMPLES_ERROR**2), 1 / first.deviation**2
    return Estimate(
        max(0, sampled * fmean(gaps) + judged * first.loss) / (sampled + judged), 1 / sqrt(sampled + judged)
    )


def _play_on(view: View, line: Sequence[Move], deal: int, rounds: int) -> Iterator[float]:
    """The chance that each mover gives itself, up to the first seat's turn after so many rounds; or then the result."""
    table = imagined(view, Random(f"{deal} {view.stock} {len(view.returned)}"))
    game, last = table.game, view.seat
    while True:
        for move in line:
            table.play(move)
            table.settle()
        if game.outcome or game.turn is None:
            yield float(game.outcome is not None and view.seat in game.outcome.winners)
            return
        plan, chance = Estimator(table.view(game.turn)).glance()
        yield chance
        if not (rounds := rounds - (game.turn == view.seat != last)):
            return
        line, last = plan.moves, game.turn


def imagined(view: View, chance: Random) -> OpenGame:
    """A game that the seat to move could not tell from its own, but for what the others' choices hint at."""
    table = OpenGame(view.rules, chance.shuffle, view.seats.out)
    game, numbers = table.game, count()

    def face_down(cards: Iterator[Card], size: int) -> list[Handle]:
        faces = {Handle(0, next(numbers)): card for card in islice(cards, size)}
        table.faces |= faces
        return list(faces)

    theirs = (stack for one in view.players for stack in (*one.sides, one.shown, [one.payoff_top]))
    unseen = Counter(view.rules.deck)
    unseen.subtract(card for stack in (view.hand, *view.centre, *view.aside, *theirs) for card in stack if card)
    # What went under the stock is known to lie there, the latest lowest.
    restocked = [card for stack in view.returned[len(view.returned) - view.restocked :] for card in stack]
    under = list[Card]()
    for stack in reversed(view.returned) if view.rules.completed == "under" else [tuple(restocked)]:
        for card in chance.sample(stack, len(stack)):
            if len(under) < view.stock and unseen[card]:
                unseen[card] -= 1
                under.insert(0, card)
    hidden = iter(chance.sample([*unseen.elements()], unseen.total()))
    for seat in view.seats:
        piles = view.players[seat]
        game.payoffs[seat] = [piles.payoff_top, *face_down(hidden, piles.payoff - 1)] if piles.payoff_top else []
        game.hands[seat] = face_down(iter(view.hand) if seat == view.seat else hidden, piles.hand)
    game.stock = face_down(hidden, view.stock - len(under)) + face_down(iter(under), len(under))
    game.sides = [list(piles.sides) for piles in view.players]
    game.centre, game.returned, game.aside = list(view.centre), view.returned, view.aside
    game.take_up(view.seat, view.restocked)
    return table
