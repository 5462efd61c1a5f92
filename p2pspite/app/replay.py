"""Stepping through a record. Its review is worked out in the background so that the replay opens at once."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Literal

import trio

from p2pspite.game.open_game import OpenGame
from p2pspite.game.script import Script
from p2pspite.game.view import TableView
from p2pspite.review.judgement import GameReview, Slip, TurnReview, review_game
from p2pspite.review.timeline import Replay, Step
from p2pspite.tasks import in_thread
from p2pspite.text.play import result
from p2pspite.text.review import judging, no_mistakes, unfinished
from p2pspite.text.verdict import summary

from .guidance import Remark
from .narration import remark_on
from .practice import table_at

Stride = Literal["step", "turn", "game"]


class Replayer:
    """`at` is the step that is being looked at. Its game is judged first."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.at = replay, 0
        self._scripts = {script.number: script for script in replay.scripts}
        self._reviews = {review.script.number: review for review in replay.reviews}
        # Of the steps with so many moves standing, the last is the one from which the game went on.
        self._before = {(step.game, step.moves): at for at, step in enumerate(replay.steps)}
        pairs = list(enumerate(pairwise(replay.steps), 1))
        self._starts = {
            "step": range(len(replay.steps)),
            "turn": [0, *(at for at, (a, b) in pairs if (a.game, a.table.turn) != (b.game, b.table.turn))],
            "game": [0, *(at for at, (a, b) in pairs if a.game != b.game)],
        }
        self.last = len(replay.steps) - 1
        self.progress = judging(0, 0)
        self.home = replay.reader or 0  # the seat at the bottom of the table
        self._shown: TurnReview | None = None
        if replay.opens_at:
            self._show(*replay.opens_at)

    async def work(self, changed: Callable[[], None]) -> None:
        def note(game: int, done: float) -> None:
            trio.from_thread.check_cancelled()
            if (progress := judging(game, done)) != self.progress:
                self.progress = progress
                trio.from_thread.run_sync(changed)

        while waiting := [number for number in self._scripts if number not in self._reviews]:
            script = self._scripts[min(waiting, key=lambda number: (number < self.game, number))]
            found = await in_thread(review_game, script, partial(note, script.number))
            self._reviews[script.number] = found
            changed()

    def step_on(self, by: Stride) -> None:
        self.at = next((at for at in self._starts[by] if at > self.at), self.last)

    def step_back(self, by: Stride) -> None:
        self.at = max((at for at in self._starts[by] if at < self.at), default=0)

    def go_to_mistake(self) -> str:
        """To the next of this game, the reader's worst first. Gives the reason if there is none."""
        if not (mistakes := self.review.mistakes(self.replay.reader) if self.review else []):
            return no_mistakes() if self.review else self.progress if self.is_busy else unfinished()
        after = mistakes.index(self._shown) + 1 if self._shown in mistakes else 0
        self._show(self.game, mistakes[after % len(mistakes)])
        return ""

    def _show(self, game: int, turn: TurnReview) -> None:
        assert turn.slip
        self.at, self.home, self._shown = self._before[game, turn.slip.after], turn.seat, turn

    def table_to_practise(self) -> OpenGame | None:
        return table_at(self.script, self.standing)

    def log(self, names: Sequence[str], whole_game: bool) -> list[Remark]:
        """Up to here, or of this step alone."""
        start = max(at for at in self._starts["game"] if at <= self.at) if whole_game else self.at
        told = [remark_on(one, names, None) for step in self.replay.steps[start : self.at + 1] for one in step.events]
        return [*told, *([Remark(result(self.step.outcome, names, None), "gold")] if self.step.outcome else [])]

    @property
    def finding(self) -> str:
        return summary(self.replay.verdict, trusted=self.replay.steps[-1].outcome is not None)  # a claim has none

    @property
    def step(self) -> Step:
        return self.replay.steps[self.at]

    @property
    def game(self) -> int:
        return self.step.game

    @property
    def script(self) -> Script | None:
        """None unless the present game was played to its end."""
        return self._scripts.get(self.game)

    @property
    def standing(self) -> int:
        """How many of the moves up to here were never taken back. The script has no others."""
        return min(step.moves for step in self.replay.steps[self.at :] if step.game == self.game)

    @property
    def review(self) -> GameReview | None:
        return self._reviews.get(self.game)

    @property
    def is_busy(self) -> bool:
        return self.script is not None and self.review is None

    @property
    def turn(self) -> TurnReview | None:
        """The last that has begun, of those that were judged."""
        turns = self.review.turns if self.review else ()
        begun = bisect_right(turns, self.at, key=self.start_of)
        return turns[begun - 1] if begun else None

    @property
    def table(self) -> TableView:
        return replace(self.step.table, seat=self.home)

    @property
    def mistake(self) -> TurnReview | None:
        """The one that is about to be made, or has just been."""
        if not ((turn := self.turn) and turn.named and turn.slip):
            return None
        made = self._before[self.game, turn.slip.after + len(turn.slip.played) - 1] + 1
        return turn if self._before[self.game, turn.slip.after] <= self.at <= made else None

    @property
    def advice(self) -> Slip | None:
        """The mistake that is about to be made, whose better play can be drawn on this very table."""
        slip = self.mistake and self.mistake.slip
        return slip if slip and self.at == self._before[self.game, slip.after] else None

    def start_of(self, turn: TurnReview) -> int:
        return self._before[self.game, turn.after]
