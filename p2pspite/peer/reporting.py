"""A log, told as the player interface's events."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from p2pspite.game.engine import Shuffle
from p2pspite.game.events import GameEvent
from p2pspite.game.view import TableView
from p2pspite.protocol.entries import ShuffleEntry, kind_of
from p2pspite.protocol.hidden import HiddenGame
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.referee import Accepted, Log
from p2pspite.store import known

from .notices import TornEntryDropped
from .player import Changed, Decided, Event, Over, Role, Seated, Shuffling, Started
from .signer import Signer


def seated(signer: Signer) -> list[Event]:
    header, kind = signer.header, signer.endpoint.kind
    role: Role = "solo" if kind == "computer" else kind
    code, new_keys = (None, ()) if role == "solo" else (header.check_code, _meet(signer))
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


def over(log: Log, number: int, result: Decided, can_rematch: bool) -> Over:
    report = next(iter(log.audited[number:]), None)
    fair, opened = (True, report.opened) if report else (None, None)
    return Over(result.outcome, result.score, result.match_over, fair, opened, can_rematch)


def _meet(signer: Signer) -> tuple[tuple[int, str], ...]:
    """Remember the other players. Returns the seat and fingerprint of each known name that has a new key."""
    header, runtime = signer.header, signer.runtime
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
