"""Whether one is getting better: what one's mistakes cost a turn, in one's latest games and in those before them.

Wins would say little, since they depend on the cards and the opponent. Only games under the rules of the newest are
compared, because a mistake costs more where the piles are short. A change is reported only if a rank test
(Mann-Whitney) finds that chance alone would give one like it less than one time in twenty.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib import resources
from math import sqrt
from pathlib import Path
from statistics import fmean
from typing import Literal

from p2pspite.game.rules import Rules
from p2pspite.protocol.referee import GameReport, Referee
from p2pspite.protocol.scripts import ScriptCollector
from p2pspite.protocol.verdict import hear
from p2pspite.store import verdicts
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder
from p2pspite.store.records import reading

from .history import Item
from .judgement import GameReview, review_game
from .luck import leaders

WINDOW = 20  # games
FEWEST = 8  # games; with fewer, no difference could pass the test
_LEAST_MOVES = 20  # a game that was given up sooner says nothing of how one plays
_SURE = 1.96  # standard deviations
_ALL = 2**32  # entries

Favoured = Literal["us", "them", "nobody"]


@dataclass(frozen=True, slots=True)
class Trend:
    rules: Rules
    costs: tuple[float, ...]  # for each game, the oldest first: the chance of winning that a turn gave away on average
    waiting: int  # games of the window that have not been judged yet
    luck: tuple[Favoured, ...] = ()  # for each game
    kinds: tuple[str, ...] = ()  # the reason of each named mistake that has one

    @property
    def halves(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        return self.costs[: len(self.costs) // 2], self.costs[len(self.costs) // 2 :]

    @property
    def direction(self) -> Literal["better", "worse", "unclear"] | None:
        """None with too few games."""
        if len(self.costs) < FEWEST:
            return None
        earlier, later = self.halves
        lead = sum((old > new) - (old < new) for old in earlier for new in later) / 2
        spread = sqrt(len(earlier) * len(later) * (len(self.costs) + 1) / 12)
        if abs(lead) - 0.5 < _SURE * spread or (lead > 0) != (fmean(earlier) > fmean(later)):
            return "unclear"
        return "better" if lead > 0 else "worse"


@dataclass(frozen=True, slots=True)
class _Game:
    cost: float
    luck: Favoured
    kinds: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Games:
    games: tuple[_Game, ...]


def trend_of(
    folder: Folder, items: Sequence[Item], budget: int, progress: Callable[[int], None] = lambda _number: None
) -> Trend | None:
    """`items` come newest first. No further record is judged once `budget` games have been; the rest wait.

    `progress` is told now and then which of those games is being judged, from 1, and may raise to stop the work.
    """
    games: list[_Game] = []
    rules, waiting, judged = None, 0, 0
    for item in items:
        if not (count := _count(item)) or not item.verdict.header or item.seat is None:
            continue
        theirs = replace(item.verdict.header.rules, match_to=0, undo=True, bonus=0)
        if theirs != (rules := rules or theirs):
            continue
        judge = partial(_judge, item.record, item.seat, partial(progress, judged + 1)) if judged < budget else None
        found, is_fresh = verdicts.recall_about(folder, item.record, f"play-{item.seat}", judge_stamp(), _Games, judge)
        judged += count * is_fresh
        room = WINDOW - len(games) - waiting
        if found:
            games += found.games[::-1][:room]
        else:
            waiting += min(count, room)
        if len(games) + waiting >= WINDOW:
            break
    costs, luck = tuple(game.cost for game in reversed(games)), tuple(game.luck for game in reversed(games))
    kinds = tuple(kind for game in games for kind in game.kinds)
    return Trend(rules, costs, waiting, luck, kinds) if rules else None


def _count(item: Item) -> int:
    if item.verdict.status in ("cheated", "damaged"):
        return 0
    return min(WINDOW, sum(_counts(game, item.seat) for game in item.verdict.games))


def _counts(game: GameReport, seat: int | None) -> bool:
    left = (*game.out, *(one.seat for one in game.withdrawals if one.after < _LEAST_MOVES))
    return game.opened is not None and game.moves >= _LEAST_MOVES and seat not in left


def _judge(record: Path, seat: int, tick: Callable[[], None]) -> _Games | None:
    """The record's verdict is known, so its proofs are not checked again."""
    collector = ScriptCollector()
    with suppress(StoreError), reading(record) as (header, reader):  # it may have gone meanwhile
        verdict = hear(reader, Referee(header, audited_below=_ALL), _ALL, [collector.watch, lambda *_: tick()])
        scripts = [script for script in collector.scripts if _counts(verdict.games[script.number], seat)]
        reviews = (review_game(script, lambda _done: tick(), [seat]) for script in scripts[-WINDOW:])
        return _Games(tuple(_summed_up(review, seat) for review in reviews if review.turns))
    return None


def _summed_up(review: GameReview, seat: int) -> _Game:
    favoured = review.luck and leaders(review.luck)
    kinds = tuple(turn.slip.reason.kind for turn in review.mistakes() if turn.slip and turn.slip.reason)
    return _Game(
        review.loss_per_turn([seat]), "nobody" if not favoured else "us" if seat in favoured else "them", kinds
    )


@cache
def judge_stamp() -> bytes:
    """Read here, since `bots.network` would load numpy."""
    return hashlib.sha256(resources.files("p2pspite").joinpath("bots").joinpath("expert.bin").read_bytes()).digest()
