"""The time between a game's result and its audit. A loser who keeps their seed must not keep everybody waiting."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import trio

from p2pspite.protocol.referee import Log

from . import reporting
from .notices import AuditedLate
from .player import Cheated, Decided, Event, Over, Player

SEED_SECONDS = 15


@dataclass(frozen=True, slots=True)
class _Wait:
    game: int
    result: Decided
    until: float | None  # None once the player has been told that a seed is missing


class AuditWait:
    def __init__(self, log: Log, player: Player) -> None:
        self._log, self._player = log, player
        self._wait: _Wait | None = None
        self._told_violation = False

    @property
    def deadline(self) -> float:
        """When `news` should be asked again, at the latest."""
        return math.inf if self._wait is None or self._wait.until is None else self._wait.until

    @property
    def has_given_up(self) -> bool:
        return self._wait is not None and self._wait.until is None

    def tell(self, events: Sequence[Event]) -> None:
        """Pass them on to the player. A result among them begins the wait."""
        for event in events:
            if isinstance(event, Decided):
                self._begin(event)
            self._player.tell(event)

    def stop_waiting(self) -> None:
        if (wait := self._wait) and wait.until is not None:
            self._wait = _Wait(wait.game, wait.result, trio.current_time())

    def news(self, settled: bool, can_rematch: bool) -> list[Event]:
        """The last game of a match is over only once the match is `settled`, so that quitting then loses nothing."""
        if self._log.violation:
            return self._verdict(settled)
        if not (wait := self._wait):
            return []
        is_last = wait.result.match_over
        if len(self._log.audited) > wait.game and (settled or not is_last):
            self._wait = None
            if wait.until is None and not is_last:
                return [AuditedLate()]
        elif trio.current_time() >= self.deadline:
            self._wait = _Wait(wait.game, wait.result, None)
        else:
            return []
        return [reporting.over(self._log, wait.game, wait.result, can_rematch and settled)]

    def _begin(self, result: Decided) -> None:
        self._wait = _Wait(self._log.game.number, result, trio.current_time() + SEED_SECONDS)

    def _verdict(self, settled: bool) -> list[Event]:
        """A host first waits for its other guests to take the evidence."""
        log, events = self._log, list[Event]()
        assert log.violation and log.result
        if not self._told_violation:
            self._told_violation = True
            self._begin(Decided(log.result, log.score, match_over=True))
            events.append(Cheated(log.violation, log.findings))
        if (wait := self._wait) and wait.until is not None and (settled or trio.current_time() >= wait.until):
            self._wait = None if settled else _Wait(wait.game, wait.result, None)
            events.append(Over(log.result, log.score, True, fair=False, opened=None, can_rematch=False))
        return events
