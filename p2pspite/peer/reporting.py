"""A log, reported as the player interface's events, up to each game's audit."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import trio

from p2pspite.game.engine import Shuffle
from p2pspite.game.events import GameEvent
from p2pspite.game.view import TableView
from p2pspite.protocol.entries import ShuffleEntry, kind_of
from p2pspite.protocol.header import HOST
from p2pspite.protocol.hidden import HiddenGame
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.referee import Accepted, Log
from p2pspite.protocol.scripts import script_of
from p2pspite.store import known, meetings

from .notices import AuditedLate, TornEntryDropped
from .player import Changed, Cheated, Decided, Event, Over, Player, Role, Seated, Shuffling, Started
from .signer import Signer


def seated(signer: Signer) -> list[Event]:
    header, kind = signer.header, signer.endpoint.kind
    role: Role = "solo" if kind == "computer" else kind
    code = None if role == "solo" else header.check_code
    new_keys = _meet(signer) if code and not signer.endpoint.companion else ()  # the owner is the one to be warned
    machines = header.computers, header.shared_machines
    told = Seated(signer.seat, header.names, header.rules, role, code, new_keys, signer.record, *machines)
    return [told, *([TornEntryDropped(signer.torn_copy)] if signer.torn_copy else [])]


def as_it_stands(log: Log, view: Callable[[], TableView], missed: Sequence[GameEvent] = ()) -> list[Event]:
    """The game in progress, for a player who comes back to it, or a watcher who has `missed` its start."""
    game = log.game
    if game.round.duty == "commit":
        return []
    events: list[Event] = [_started(log, game)]
    if game.engine.shuffles:
        events.append(Changed(view(), tuple(missed), late=bool(missed)))
    return [*events, *_shuffling(game), *([_decided(log, game)] if game.engine.outcome else [])]


def after(log: Log, view: Callable[[], TableView], accepted: Accepted) -> list[Event]:
    game, entry = accepted.game, accepted.entry
    events: list[Event] = []
    if kind_of(entry) == "commit" and game.round.duty != "commit":
        events.append(_started(log, game))
    if isinstance(entry, ShuffleEntry) and game.engine.shuffles == len(game.shuffles):
        events.append(Shuffling(len(game.shuffles) - 1, len(entry.cards), done=len(game.shuffles[-1].seats)))
    if accepted.events:
        events.append(Changed(view(), accepted.events))
    return [*events, *_shuffling(game), *([_decided(log, game)] if accepted.decided else [])]


def for_seat(signer: Signer, accepted: Accepted) -> list[Event]:
    """When only computers are still in, their games are told by their starts and their ends alone."""
    log = signer.log
    if not {accepted.seat, *log.still_in} <= set(log.header.computers):
        return after(log, signer.view, accepted)
    told = after(log, signer.view, replace(accepted, events=()))
    events: list[Event] = [event for event in told if not isinstance(event, Shuffling)]
    return [Changed(signer.view(), ()), *events] if accepted.decided else events


def over(log: Log, game: HiddenGame, result: Decided, can_rematch: bool) -> Over:
    fair, script = (True, script_of(game, is_open=True)) if len(log.audited) > game.number else (None, None)
    return Over(result.outcome, result.score, result.match_over, fair, script, can_rematch)


def _meet(signer: Signer) -> tuple[tuple[int, str], ...]:
    """Remember the other players. Returns the seat and fingerprint of each known name that has a new key."""
    header, runtime = signer.header, signer.runtime
    if signer.seat != HOST and (relay := signer.endpoint.relay):
        meetings.remember(runtime.folder, meetings.KnownHost(header.names[HOST], header.players[HOST].key, relay))
    return tuple(
        (seat, fingerprint(player.key))
        for seat, player in enumerate(header.players)
        if not player.computer
        and player.key != runtime.identity.key
        and known.meet(runtime.folder, header.names[seat], player.key)
    )


def _started(log: Log, game: HiddenGame) -> Started:
    return Started(game.number, tuple(map(game.commitments.get, log.header.rules.seats)), log.score)


def _decided(log: Log, game: HiddenGame) -> Decided:
    assert game.engine.outcome
    return Decided(game.engine.outcome, log.score, match_over=log.result is not None)


def _shuffling(game: HiddenGame) -> list[Event]:
    need, current = game.engine.need, game.round
    if current.duty == "shuffle" and isinstance(need, Shuffle):
        return [Shuffling(need.number, len(need.cards), current.done)]
    return []


SEED_SECONDS = 15


@dataclass(frozen=True, slots=True)
class _Wait:
    game: HiddenGame
    result: Decided
    until: float | None  # None once the player has been told that a seed is missing


class AuditWait:
    """The time between a result and its audit. A loser who keeps their seed must not keep everybody waiting."""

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
        if len(self._log.audited) > wait.game.number and (settled or not is_last):
            self._wait = None
            if wait.until is None and not is_last:
                return [AuditedLate()]
        elif trio.current_time() >= self.deadline:
            self._wait = _Wait(wait.game, wait.result, None)
        else:
            return []
        return [over(self._log, wait.game, wait.result, can_rematch and settled)]

    def _begin(self, result: Decided) -> None:
        self._wait = _Wait(self._log.game, result, trio.current_time() + SEED_SECONDS)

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
            events.append(Over(log.result, log.score, True, fair=False, script=None, can_rematch=False))
        return events
