"""Was it the cards or the play? A finished game, measured in chances of winning.

A turn is cut into *lines*, each of which ends where a card is about to be shown. So a chance moves in two ways.

*Play.* At the start of each line the judge of `bots.chances` is given the mover's view, and nothing else. What
separates the line that was played from the best that it finds is the *loss*. Neither line is followed beyond the next
card to be shown, so a good choice that turned out badly loses nothing. Moves that were taken back do not count.

*Luck.* Whenever a card is drawn or turned up, the mover's chance with that card is compared with the average over the
cards that could have come instead (`luck_at`). The mover's team gains the difference, and the other teams lose it.

It would be cheaper to call luck whatever play leaves unexplained. But then every error of the judge would count as
luck, and a weak player would seem lucky or unlucky for life. Measured directly, luck averages zero whatever the judge
and the players are like. The price is that the two do not add up to the result exactly.

Without all the seeds only the shown cards are known. A turn is then judged if every card of its hand was shown later,
and luck is not measured.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Literal

from p2pspite.bots.hints import cards_of
from p2pspite.bots.ranks import ladder_of
from p2pspite.bots.win_chance import Analysis, Estimator, ends_line, is_calibrated
from p2pspite.game.cards import Card
from p2pspite.game.engine import Handle
from p2pspite.game.errors import IllegalMove
from p2pspite.game.moves import Move
from p2pspite.game.seats import Team
from p2pspite.game.view import View
from p2pspite.protocol.verdict import Observer, Verdict
from p2pspite.store import verdicts

from .bare_game import DecisionPoint, Script, ScriptCollector, decision_points
from .checks import NothingFinished, Unsound, is_claim
from .reasons import MistakeReason, why_better

MISTAKE = 0.02  # a smaller loss is too near the judge's own error to be named
MOST_MISTAKES = 3  # for each seat
CLEAR = 0.1  # a smaller difference in a game's luck or play is called even
_PLAY_COUNTS = 0.5  # against luck: a loss includes the judge's own errors, so a sum of them overstates

Lean = Literal["for", "even", "against"]
GameProgress = Callable[[int, int], None]  # is told the moves done, out of all; it may raise to stop the work


@dataclass(frozen=True, slots=True)
class Slip:
    """The line of a turn that lost most, and the better one."""

    after: int  # the moves of the game before it
    loss: float
    moves: tuple[Move, ...]
    cards: tuple[Card, ...]  # that those moves take
    instead: tuple[Card, ...]  # that the line which was played took
    reason: MistakeReason | None


@dataclass(frozen=True, slots=True)
class TurnReview:
    number: int  # from 0, among all the turns of the game in which a move was made
    seat: int
    after: int  # the moves of the game before it
    moves: tuple[Move, ...]
    chance: float  # as it begins, with the cards drawn
    loss: float  # over all its lines
    slip: Slip | None

    @property
    def best(self) -> tuple[Move, ...]:
        """From the start of the turn: as it was played up to its slip, and then the better line."""
        return self.moves[: self.slip.after - self.after] + self.slip.moves if self.slip else self.moves


@dataclass(frozen=True, slots=True)
class GameReview:
    script: Script
    turns: tuple[TurnReview, ...]
    unjudged: int  # turns that are left out, since a hand is not known
    luck: tuple[float, ...] | None  # by seat, and the same for partners
    gave_up: tuple[tuple[int, float], ...]  # each seat that resigned or withdrew, with the chance that it still had

    @property
    def is_rough(self) -> bool:
        return not is_calibrated(self.script.rules)

    @property
    def was_cut_short(self) -> bool:
        """Conceded with a real chance left, or an unknown one. Then neither the cards nor the play decided it."""
        seat = self.script.outcome.conceded
        return seat is not None and dict(self.gave_up).get(seat, 1) >= CLEAR

    @property
    def teams(self) -> tuple[Team, ...]:
        return self.script.rules.seats.without(self.script.out).teams

    def loss(self, *seats: int) -> float:
        return sum(turn.loss for turn in self.turns if turn.seat in seats)

    @property
    def mistakes(self) -> list[TurnReview]:
        """Each seat's few worst turns, in the order of play."""
        worst = sorted((turn for turn in self.turns if turn.loss >= MISTAKE), key=lambda turn: -turn.loss)
        by_seat = ([turn for turn in worst if turn.seat == seat] for seat in self.script.rules.seats)
        return sorted((turn for turns in by_seat for turn in turns[:MOST_MISTAKES]), key=lambda turn: turn.number)

    def curve(self, team: Team) -> list[float | None]:
        """For each turn of the game, the chance with which the team began its own latest; or None, if unknown."""
        chances: list[float | None] = [None] * (len(self.turns) + self.unjudged)
        for turn in self.turns:
            if turn.seat in team:
                end = min(turn.number + len(self.teams), len(chances))
                chances[turn.number : end] = [turn.chance] * (end - turn.number)
        return chances

    def edges(self, team: Team) -> tuple[float, float]:
        """What luck and play did for a team. It gains its share of what each other team gives away."""
        assert self.luck is not None
        others = [self.loss(*other) for other in self.teams if other != team]
        return self.luck[team[0]], _PLAY_COUNTS * (sum(others) / len(others) - self.loss(*team))


def lean(edge: float) -> Lean:
    return "for" if edge >= CLEAR else "against" if edge <= -CLEAR else "even"


def review_game(script: Script, progress: GameProgress = lambda _done, _all: None) -> GameReview:
    lines = _lines(script, with_luck=script.is_open, progress=progress)
    turns: list[TurnReview] = []
    luck, gave_up, number = [0.0] * script.rules.players, [], 0
    standing: dict[Team, float] = defaultdict(lambda: 1 / len(script.rules.seats.teams))
    for seat, found in groupby(lines, key=lambda line: line.view.seat):
        own = list(found)
        for line in own:
            _share_out(line, standing, luck)
        judged = _judged(own)
        if judged and own[-1].gave_up:
            gave_up.append((seat, judged[-1].left))
        if own[0].moves:
            turns += [_turn(number, judged)] if judged else []
            number += 1
        if judged:
            standing[script.rules.seats.team(seat)] = judged[-1].left
    return GameReview(
        script, tuple(turns), number - len(turns), tuple(luck) if script.is_open else None, tuple(gave_up)
    )


def losses(script: Script, seats: Collection[int], progress: GameProgress = lambda _done, _all: None) -> list[float]:
    """Of each turn of these seats. It skips the luck, which is most of a review's work."""
    lines = _lines(script, with_luck=False, progress=progress)
    turns = (_judged(list(own)) for seat, own in groupby(lines, key=lambda line: line.view.seat) if seat in seats)
    return [sum(one.loss for one in turn) for turn in turns if turn and turn[0].line.moves]


@dataclass(slots=True)
class _Line:
    view: View
    after: int
    luck: float  # of the cards that were shown just before it
    moves: list[Move] = field(default_factory=list)
    gave_up: bool = False  # in place of its next move


@dataclass(frozen=True, slots=True)
class _Judged:
    line: _Line
    choice: Analysis
    left: float  # the chance after it

    @property
    def loss(self) -> float:
        return self.choice.chance - self.left


def _lines(script: Script, with_luck: bool, progress: GameProgress) -> Iterator[_Line]:
    line = None
    for point in decision_points(script):
        view = point.game.view(point.seat, script.faces)
        if line is None:
            progress(len(point.game.moves), len(script.moves))
            line = _Line(view, len(point.game.moves), luck_at(point, script.faces) if with_luck and point.shown else 0)
        line.moves += [point.move] if point.move else []
        line.gave_up = not point.move
        if not point.move or ends_line(view, point.move):
            yield line
            line = None
    if line:
        yield line


def _judged(lines: Sequence[_Line]) -> list[_Judged]:
    """Of one turn. Empty if any of its hands is not known."""
    if any(len(line.view.hand) < line.view.mine.hand for line in lines):
        return []
    choices = [Analysis(line.view) for line in lines]
    try:
        return [_Judged(line, one, one.chance_after(line.moves)) for line, one in zip(lines, choices, strict=True)]
    except IllegalMove:  # an ace was kept, which only the audit holds against a player
        return []


def _turn(number: int, judged: Sequence[_Judged]) -> TurnReview:
    first, worst, slip = judged[0], max(judged, key=lambda one: one.loss), None
    if worst.loss > 0:
        line, best = worst.line, worst.choice.best
        cards, instead = cards_of(line.view, best.moves), cards_of(line.view, line.moves)
        slip = Slip(line.after, worst.loss, best.moves, cards, instead, why_better(line.view, line.moves, best))
    moves = tuple(move for one in judged for move in one.line.moves)
    loss = sum(one.loss for one in judged)
    return TurnReview(number, first.line.view.seat, first.line.after, moves, first.choice.chance, loss, slip)


def _share_out(line: _Line, standing: dict[Team, float], luck: list[float]) -> None:
    """The other teams lose what the mover's gains, each in proportion to the chance that it was last left with."""
    ours = line.view.seats.team(line.view.seat)
    stakes = {team: max(standing[team], 1e-6) for team in line.view.seats.teams if team != ours}
    shares = {team: -stake / sum(stakes.values()) for team, stake in stakes.items()} | {ours: 1.0}
    for team, share in shares.items():
        for seat in team:
            luck[seat] += share * line.luck


_SAMPLES = 12  # of a draw of several cards. For one card, every rank is tried.


def luck_at(point: DecisionPoint, faces: Mapping[Handle, Card]) -> float:
    """In the mover's chance of winning. Its average over fair shuffles is zero, however good or bad the judge is."""
    view, ladder = point.game.view(point.seat, faces), ladder_of(point.game.rules)
    is_draw = point.shown[0] in point.game.hands[point.seat]
    owner = view.owner(point.game.moves[-1].source) if not is_draw else point.seat
    worths: dict[tuple[int, ...], float] = {}

    def worth(cards: tuple[Card, ...]) -> float:
        if (ranks := tuple(sorted(ladder.ranks(cards)))) not in worths:
            other = replace(view, hand=view.hand[: -len(cards)] + cards) if is_draw else _topped(view, owner, cards[0])
            worths[ranks] = Estimator(other).glance()
        return worths[ranks]

    others = Counter(_in_its_place(point, faces))
    average = sum(worth(cards) * count for cards, count in others.items()) / others.total()
    return worth(tuple(faces[handle] for handle in point.shown)) - average


def _in_its_place(point: DecisionPoint, faces: Mapping[Handle, Card]) -> Iterator[tuple[Card, ...]]:
    """Each as likely as what came: a card could have been any of its own shuffle that nobody had yet seen."""
    game, pools = point.game, defaultdict(list)
    for card in (*point.shown, *game.stock, *(card for pile in game.payoffs for card in pile)):
        if isinstance(card, Handle):
            pools[card.shuffle].append(faces[card])
    wanted = Counter(handle.shuffle for handle in point.shown)
    if len(point.shown) == 1:
        yield from ((card,) for card in pools[point.shown[0].shuffle])
        return
    # Sorted, so that the samples owe nothing to where the cards really lay; seeded, so that a review never changes.
    unseen = {shuffle: sorted(pools[shuffle], key=str) for shuffle in wanted}
    chance = Random(" ".join([str(len(game.moves)), *(str(card) for pool in unseen.values() for card in pool)]))
    deals = [_deals(unseen[shuffle], count, chance) for shuffle, count in wanted.items()]
    for _ in range(_SAMPLES):
        yield tuple(card for deal in deals for card in next(deal))


def _deals(pool: list[Card], count: int, chance: Random) -> Iterator[list[Card]]:
    """Right through the pool before any card comes again, which makes a small sample more even."""
    while True:
        chance.shuffle(pool)
        yield from (pool[at : at + count] for at in range(0, len(pool) - count + 1, count))


def _topped(view: View, seat: int, card: Card) -> View:
    players = list(view.players)
    players[seat] = replace(players[seat], payoff_top=card)
    return replace(view, players=tuple(players))


MatchProgress = Callable[[int, int, int], None]  # is told the game's number, and then as `GameProgress`


@dataclass(frozen=True, slots=True)
class Review:
    verdict: Verdict
    games: tuple[GameReview, ...]
    is_claim: bool  # the record's last ending is only its signer's word


def review_of(verdict: Verdict, scripts: Sequence[Script], claim: bool, progress: MatchProgress) -> Review:
    """`scripts` come from a `ScriptCollector` that watched the check which gave this verdict."""
    return Review(verdict, tuple(review_game(script, partial(progress, script.number)) for script in scripts), claim)


def review_record(
    record: Path, observers: Sequence[Observer] = (), progress: MatchProgress = lambda *_: None
) -> Review:
    """Of a damaged record it takes the sound part. Raises a Failure if there is no game to review."""
    collector = ScriptCollector()
    verdict = verdicts.check(record, [*observers, collector.watch])
    if not collector.scripts:
        raise Unsound(record, verdict) if verdict.flaw else NothingFinished(record, verdict)
    return review_of(verdict, collector.scripts, is_claim(record, verdict), progress)
