"""How far a record bears out its ending, and each of the four things that make a match fair."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from p2pspite.protocol.errors import Failure, Violation
from p2pspite.protocol.verdict import Observer, Verdict
from p2pspite.store import verdicts
from p2pspite.store.errors import NoHome, StoreError
from p2pspite.store.folder import Folder, stem_of
from p2pspite.store.identity import own_seats

Check = Literal["commitments", "proofs", "moves", "seeds"]
Mark = Literal["passed", "so-far", "open", "failed"]

# The check under which each of protocol.md's rules falls. The others are about moves.
_CHECKS: dict[str, Check] = {
    "commit": "commitments",
    "key": "proofs",
    "shuffle": "proofs",
    "shares": "proofs",
    "pass": "proofs",
    "mix": "proofs",
    "card": "proofs",
    "seed": "seeds",
    "order": "seeds",
}


@dataclass(frozen=True, slots=True)
class Checks:
    marks: dict[Check, Mark]
    shuffles: int
    cards_shown: int
    moves: int
    seeds: int
    seeds_due: int


def check_sound(record: Path, observers: Sequence[Observer]) -> Verdict:
    verdict = verdicts.check(record, observers)
    if verdict.status in ("damaged", "unreadable"):
        raise Unsound(record, verdict)
    return verdict


def breaches_in(verdict: Verdict) -> tuple[Violation, ...]:
    """An audit can find more than one."""
    return verdict.findings.breaches if verdict.findings else tuple(filter(None, [verdict.violation]))


def deciding_breach(verdict: Verdict) -> Violation | None:
    """The one that forfeited the last game. None if that game's result owes nothing to a breach."""
    if not (verdict.violation and (outcome := verdict.games[-1].outcome) and outcome.reason == "forfeit"):
        return None
    return (verdict.findings and verdict.findings.overturning) or verdict.violation


def checks_of(verdict: Verdict) -> Checks:
    assert verdict.header
    games = verdict.games
    shuffles = sum(game.shuffles for game in games)
    committed = any(game.commitments.count(None) == len(game.out) for game in games)
    seeds = sum(seed is not None for game in games for seed in game.seeds)
    seeds_due = len(verdict.header.players) * (len(games) or 1) - sum(len(game.out) for game in games)
    reached: dict[Check, bool] = {
        "commitments": committed,
        "proofs": shuffles > 0,
        "moves": committed,
        "seeds": committed and seeds == seeds_due,
    }
    decided = verdict.status in ("fair", "withheld") and games[-1].outcome  # a seed may be due in mid-game too
    passed: Mark = "passed" if decided else "so-far"
    marks: dict[Check, Mark] = {check: passed if done else "open" for check, done in reached.items()}
    if verdict.header.rules.forced_hand_aces and committed and seeds < seeds_due:
        marks["moves"] = "so-far"
    for breach in breaches_in(verdict):
        marks[_CHECKS.get(breach.rule, "moves")] = "failed"
    return Checks(
        marks,
        shuffles,
        cards_shown=sum(game.cards_shown for game in games),
        moves=sum(game.moves for game in games),
        seeds=seeds,
        seeds_due=seeds_due,
    )


def ends_unconfirmed(verdict: Verdict) -> bool:
    """Of the last game, whether or not it ends the match. The earlier ones have all their seeds."""
    if not (verdict.header and verdict.games and (outcome := verdict.games[-1].outcome)):
        return False
    if outcome == verdict.result:
        return bool(verdict.unconfirmed)
    game = verdict.games[-1]
    signers = {outcome.conceded, *game.out, *(seat for seat, seed in enumerate(game.seeds) if seed)}
    return any(signers.isdisjoint(team) for team in verdict.header.rules.seats.teams if team != outcome.winners)


def is_claim(record: Path, verdict: Verdict) -> bool:
    """An ending that the losers have not signed is only its signer's word, except in the record written here."""
    return ends_unconfirmed(verdict) and not _is_own(record, verdict)


def reader_of(record: Path, verdict: Verdict) -> int | None:
    """The seat for which a record was written, going by its name; or else the first that has this folder's key."""
    if header := verdict.header:
        named = [seat for seat in header.rules.seats if record.stem == stem_of(header.match_id, seat)]
        with suppress(NoHome, StoreError):
            return min(named or own_seats(Folder.usual(), header), default=None)
    return None


def _is_own(record: Path, verdict: Verdict) -> bool:
    with suppress(NoHome, StoreError, OSError):
        if header := verdict.header:
            seats = own_seats(folder := Folder.usual(), header)
            return record.resolve() in (folder.record(header.match_id, seat).resolve() for seat in seats)
    return False


@dataclass(eq=False)
class Unsound(Failure):
    """It is damaged, or cannot be read."""

    record: Path
    verdict: Verdict


@dataclass(eq=False)
class NothingFinished(Failure):
    """No game was played to its end, so there is none to review."""

    record: Path
    verdict: Verdict
