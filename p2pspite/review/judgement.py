"""A finished game, measured in chances of winning: what each turn gave away, and which of them were mistakes.

A turn is cut into *lines*, each of which ends where a card is about to be shown. At the start of each, the judge of
`bots.win_chance` is given the mover's view, and nothing else. What separates the line that was played from the best
that it finds is the *loss*. So a good choice that turned out badly loses nothing. Moves taken back do not count.

The judge can be wrong. So each seat's costliest lines are tried again by `replies`, and only one that stands up to that
is *named* as a mistake.

Without all the seeds only the shown cards are known. A turn is then judged if every card of its hand was shown later.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import fmean

from p2pspite.bots.reasons import Reason, why_better
from p2pspite.bots.win_chance import Analysis, ends_line, is_calibrated, plan_of
from p2pspite.game.errors import IllegalMove
from p2pspite.game.moves import Move
from p2pspite.game.script import Script, decision_points
from p2pspite.game.seats import Team
from p2pspite.game.view import View
from p2pspite.protocol.scripts import ScriptCollector
from p2pspite.protocol.verdict import Observer, Verdict
from p2pspite.store import verdicts

from . import replies
from .checks import NothingFinished, Unsound, is_claim, reader_of
from .luck import CLEAR, luck_in, shares_of_the_rest

MISTAKE = 0.02  # a smaller loss is not worth a player's thought
_SUSPECT, _HARMLESS = 0.015, 0.002
MOST_TRIED = 4  # for each seat
MOVES_FOR_A_WORKER = 50  # fewer are judged sooner than it starts

GameProgress = Callable[[float], None]  # is told the share that is done; it may raise to stop the work
MatchProgress = Callable[[int, float], None]  # is told the game's number too


@dataclass(frozen=True, slots=True)
class Slip:
    """The line of a turn that lost most, from where it went wrong, and the better one."""

    after: int  # the moves of the game before it
    view: View
    chance: float  # with the better line
    played: tuple[Move, ...]
    better: tuple[Move, ...]
    reason: Reason | None


@dataclass(frozen=True, slots=True)
class TurnReview:
    seat: int
    after: int  # the moves of the game before it
    moves: tuple[Move, ...]
    chance: float  # as it begins, with the cards drawn; or just before a mistake that is named
    loss: float = 0.0  # by its slip
    slip: Slip | None = None
    named: bool = False
    number: int = 0  # from 0, among all the turns of the game in which a move was made
    chances: Mapping[Team, float] = field(default_factory=dict)  # `chance`, and the rest shared among the other teams

    @property
    def best(self) -> tuple[Move, ...]:
        """From the start of the turn: as it was played up to its slip, and then the better line."""
        return self.moves[: self.slip.after - self.after] + self.slip.better if self.slip else self.moves


@dataclass(frozen=True, slots=True)
class GameReview:
    script: Script
    turns: tuple[TurnReview, ...]
    unjudged: int  # turns that are left out, since a hand is not known
    luck: Mapping[Team, float] | None
    gave_up: tuple[tuple[int, float], ...]  # each seat that resigned or withdrew, with the chance that it still had

    @property
    def is_rough(self) -> bool:
        return not is_calibrated(self.script.rules)

    @property
    def was_cut_short(self) -> bool:
        """Conceded with a real chance left, or an unknown one. Then neither the cards nor the play decided it."""
        seat = self.script.outcome.conceded
        return seat is not None and dict(self.gave_up).get(seat, 1) >= CLEAR

    def turns_of(self, team: Collection[int]) -> list[TurnReview]:
        return [turn for turn in self.turns if turn.seat in team]

    def loss_per_turn(self, team: Collection[int]) -> float:
        return fmean([turn.loss for turn in self.turns_of(team)] or [0])

    @property
    def play(self) -> dict[Team, float]:
        """What each team gained over the game by giving away less in a turn than the others did."""
        losses = {team: self.loss_per_turn(team) for team in self.script.teams if self.turns_of(team)}
        others = {team: fmean([losses[one] for one in losses if one != team] or [losses[team]]) for team in losses}
        return {team: (others[team] - loss) * len(self.turns_of(team)) for team, loss in losses.items()}

    def mistakes(self, reader: int | None = None) -> list[TurnReview]:
        """Seat by seat, from the reader's and its partner's on, and the worst first."""
        seats = self.script.rules.seats
        ours = () if reader is None else seats.team(reader)

        def place(turn: TurnReview) -> tuple[bool, bool, Team, int, float]:
            return turn.seat != reader, turn.seat not in ours, seats.team(turn.seat), turn.seat, -turn.loss

        return sorted((turn for turn in self.turns if turn.named), key=place)


def review_game(
    script: Script, progress: GameProgress = lambda _done: None, seats: Collection[int] | None = None, cores: int = 0
) -> GameReview:
    """With `seats`, only their turns are judged. It works on so many `cores`, or on all."""
    from p2pspite import workers  # every table loads this module, and need not wait for multiprocessing

    count = min(cores or workers.cores(), len(script.moves) // MOVES_FOR_A_WORKER)
    try:
        with workers.started(count * (count > 1)) as started:
            turns = [list(lines) for _, lines in groupby(_lines(script), key=lambda line: line.view.seat)]
            luck, winners = luck_in(script), script.outcome.winners if script.outcome.reason == "payoff" else ()
            asked = [lines for lines in turns if seats is None or lines[0].view.seat in seats]
            calls = [
                partial(judge_turn, lines, lines is turns[-1] and lines[0].view.seat in winners) for lines in asked
            ]
            judged = started.each(calls, lambda done: progress(done / len(calls) / 3))
            tried = suspects([one[0] for one in judged if one])
            confirmed = started.each(
                [partial(confirm, turn) for turn in tried], lambda done: progress((1 + 2 * done / len(tried)) / 3)
            )
    except workers.WorkerFailed:
        return review_game(script, progress, seats, cores=1)
    revised = {turn.after: turn for turn in confirmed}
    standing, reviews, gave_up, number = dict.fromkeys(script.teams, 1 / len(script.teams)), [], [], 0
    for lines, found in zip(asked, judged, strict=True):
        if found:
            turn, left = revised.get(found[0].after, found[0]) if lines[0].moves else found[0], found[1]
            teams, ours = lines[0].view.seats.teams, script.rules.seats.team(turn.seat)
            rest = shares_of_the_rest(teams, ours, standing)
            chances = {team: share * (1 - turn.chance) for team, share in rest.items()} | {ours: turn.chance}
            reviews += [replace(turn, number=number, chances=chances)] * bool(turn.moves)
            gave_up += [(turn.seat, left)] * lines[-1].gave_up
            standing[ours] = left
        number += bool(lines[0].moves)
    return GameReview(script, tuple(reviews), number - len(reviews), luck, tuple(gave_up))


@dataclass(slots=True)
class Line:
    after: int
    views: list[View] = field(default_factory=list)  # before each move
    moves: list[Move] = field(default_factory=list)
    gave_up: bool = False  # in place of its next move

    @property
    def view(self) -> View:
        return self.views[0]


def _lines(script: Script) -> Iterator[Line]:
    line = None
    for point in decision_points(script):
        view = point.game.view(point.seat, script.faces)
        line = line or Line(len(point.game.moves))
        line.views.append(view)
        line.moves += [point.move] if point.move else []
        line.gave_up = not point.move
        if not point.move or ends_line(view, point.move):
            yield line
            line = None
    if line:
        yield line


def judge_turn(lines: Sequence[Line], wins: bool) -> tuple[TurnReview, float] | None:
    """With the chance that it left. None if a hand is not known. A turn that `wins` the game has lost nothing."""
    if any(len(line.view.hand) < line.view.mine.hand for line in lines):
        return None
    choices = [Analysis(line.view) for line in lines]
    try:
        left = [choice.chance_after(line.moves) for line, choice in zip(lines, choices, strict=True)]
    except IllegalMove:  # an ace was kept, which only the audit holds against a player
        return None
    moves = tuple(move for line in lines for move in line.moves)
    turn = TurnReview(lines[0].view.seat, lines[0].after, moves, choices[0].chance)
    losses = [choice.chance - after for choice, after in zip(choices, left, strict=True)]
    line, choice = lines[at := losses.index(max(losses))], choices[at]
    if losses[at] and not wins and (slip := _slip(line, choice, is_worth_finding=losses[at] >= MISTAKE)):
        turn = replace(turn, loss=min(replies.believed(slip.view) * losses[at], turn.chance), slip=slip)
    return turn, left[-1]


def _slip(line: Line, choice: Analysis, is_worth_finding: bool) -> Slip | None:
    """It begins at the very move that went wrong: the first after which the best could no longer be had."""
    start, best = 0, choice.chance
    for view in line.views[1 : len(line.moves)] * is_worth_finding:
        if (later := Analysis(view)).chance < best - _HARMLESS:
            break
        start, choice = start + 1, later
    played = plan_of(choice.view, line.moves[start:])
    if not played or played.moves == choice.best.moves:
        return None
    reason = why_better(choice.view, played, choice.best)
    return Slip(line.after + start, choice.view, choice.chance, played.moves, choice.best.moves, reason)


def suspects(turns: Sequence[TurnReview]) -> list[TurnReview]:
    """Each seat's few costliest."""
    worst = sorted((turn for turn in turns if turn.loss >= _SUSPECT), key=lambda turn: -turn.loss)
    return [turn for at, turn in enumerate(worst) if sum(one.seat == turn.seat for one in worst[:at]) < MOST_TRIED]


def confirm(turn: TurnReview) -> TurnReview:
    slip = turn.slip
    assert slip
    found = replies.confirm(slip.view, slip.played, slip.better, turn.loss)
    if found.is_sure and min(found.loss, slip.chance) >= MISTAKE:
        return replace(turn, chance=slip.chance, loss=min(found.loss, slip.chance), named=True)
    return replace(turn, loss=min(found.loss, turn.chance), slip=slip if found.loss else None)


@dataclass(frozen=True, slots=True)
class Review:
    verdict: Verdict
    games: tuple[GameReview, ...]
    is_claim: bool  # the record's last ending is only its signer's word
    reader: int | None  # the seat of whoever has the record, if they played


def review_games(scripts: Sequence[Script], progress: MatchProgress) -> tuple[GameReview, ...]:
    return tuple(review_game(script, partial(progress, script.number)) for script in scripts)


def review_record(
    record: Path, observers: Sequence[Observer] = (), progress: MatchProgress = lambda *_: None
) -> Review:
    """Of a damaged record it takes the sound part. Raises a Failure if there is no game to review."""
    collector = ScriptCollector()
    verdict = verdicts.check(record, [*observers, collector.watch])
    if not collector.scripts:
        raise Unsound(record, verdict) if verdict.flaw else NothingFinished(record, verdict)
    games = review_games(collector.scripts, progress)
    return Review(verdict, games, is_claim(record, verdict), reader_of(record, verdict))
