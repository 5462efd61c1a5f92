"""The review of every finished game in a record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from p2pspite.protocol.errors import Failure
from p2pspite.protocol.verdict import Observer, Verdict
from p2pspite.store import verdicts

from .bare_game import Script, ScriptCollector
from .checks import Unsound, is_claim
from .judgement import GameReview, review_game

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


@dataclass(eq=False)
class NothingFinished(Failure):
    """No game was played to its end, so there is none to review."""

    record: Path
    verdict: Verdict
