"""Running something under trio with a player's chosen interface, and leaving tidily however it ends.

Nothing here exits or reports a failure, so a caller can run one match after another. `sit` returns when the player has
left the table; a `Failure` comes out bare, with the terminal given back; and `Stopped` says to end the program.
"""

import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TypeVar

import trio

from p2pspite.app.model import Model
from p2pspite.peer.computers import autopilot
from p2pspite.peer.player import Command, Decided, Departed, Event, Over, Player, Quit
from p2pspite.protocol.printable import printable
from p2pspite.store.folder import Folder
from p2pspite.text import closing, play
from p2pspite.text.language import _
from p2pspite.text.names import told_apart
from p2pspite.ui import json_player
from p2pspite.ui.console import STDOUT

from .boundary import Stopped, ungrouped
from .options import UiOptions, on_terminal
from .signals import on_stop_signal, stop_signals

T = TypeVar("T")

_GOODBYE_SECONDS = 1


def run(work: Callable[[], Awaitable[T]], ask_to_stop: Callable[[Quit], None] | None = None) -> T:
    """A signal cancels the work, which is what gives the terminal back, and raises `Stopped`.

    Output that breaks or stalls does the same, and raises its own error. Work that can be asked to stop gets a moment
    to say goodbye first.
    """
    signalled, output_errors = threading.Event(), list[Exception]()

    async def guarded() -> list[T]:
        results, must_stop = [], trio.Event()

        def output_failed(error: Exception) -> None:
            output_errors.append(error)
            must_stop.set()

        async def hear_signals() -> None:
            if not signalled.is_set():
                await anext(signals)
                signalled.set()
            STDOUT.ignore_errors()
            must_stop.set()
            await anext(signals)
            nursery.cancel_scope.cancel()

        async def stop() -> None:
            await must_stop.wait()
            if ask_to_stop:
                ask_to_stop(Quit(had_to=bool(output_errors)))
                await trio.sleep(_GOODBYE_SECONDS)
            nursery.cancel_scope.cancel()

        with trio.open_signal_receiver(*stop_signals()) as signals:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(hear_signals)
                nursery.start_soon(stop)
                async with STDOUT.writing(output_failed):
                    results.append(await work())
                nursery.cancel_scope.cancel()
        return results

    # While trio is starting or ending, a signal is only noted: an exception in there would wreck it.
    with on_stop_signal(signalled.set), ungrouped():
        results = trio.run(guarded)
    if output_errors:
        raise output_errors[0]
    if signalled.is_set():
        raise Stopped
    return results[0]


def choose(ui: UiOptions, title: str, options: Sequence[str]) -> int:
    """Backing out ends the program."""
    if ui.mode == "screen":
        from p2pspite.ui.screen import choose as ask
    else:
        from p2pspite.ui.plain import choose as ask
    if (chosen := run(lambda: ask(ui.display, title, options))) is None:
        raise Stopped
    return chosen


def sit(ui: UiOptions, play: Callable[[Player], Awaitable[object]]) -> None:
    tracked = TrackedPlayer()

    async def work() -> None:
        try:
            async with _open(ui) as tracked.player:
                await play(tracked)
            await STDOUT.flush()
        except* trio.Cancelled:
            _take_leave(ui, tracked)
            raise
        _take_leave(ui, tracked)

    run(work, tracked.quit)


def _take_leave(ui: UiOptions, tracked: "TrackedPlayer") -> None:
    """What should stay in the terminal."""
    if ui.mode == "json" or not (seated := tracked.model.seated) or seated.role == "learner":
        return
    lines, ending = [], tracked.ending
    if isinstance(ending, Decided | Over) and ui.mode == "screen":
        lines.append(play.result(ending.outcome, told_apart(seated.names), seated.seat))
    if isinstance(ending, Departed):
        lines.append(play.after_withdrawing(is_host=False))
    if not seated.record:
        lines.append(_("You have stopped watching. Only the players keep a record."))
    elif (ui.mode == "screen" or on_terminal()) and (short := _id_of(seated.record)):
        lines += [line.format(id=short) for line in _looking_back(tracked) or _going_on(tracked)]
    else:
        lines.append(_("The record is {path}").format(path=printable(str(seated.record))))
        if isinstance(ending, Decided | Over):
            lines.append(_("To check it, run: p2pspite verify"))
        elif not ending:
            lines += [line.format(id="").rstrip() for line in _going_on(tracked)]
    STDOUT.ignore_errors()
    STDOUT.say(lines)


def _id_of(record: Path) -> str | None:
    """Commands look for an id only in the data folder."""
    return closing.short_id(record) if record.parent == Folder.usual().path else None


def _looking_back(tracked: "TrackedPlayer") -> list[str]:
    if isinstance(tracked.ending, Decided | Over):
        return [
            _("For the mistakes and the luck, run: p2pspite review {id}"),
            _("To see the match again, run: p2pspite replay {id}"),
            _("To check it, run: p2pspite verify {id}"),
        ]
    return [_("To see your part of the match again, run: p2pspite replay {id}")] if tracked.ending else []


def _going_on(tracked: "TrackedPlayer") -> list[str]:
    model = tracked.model
    if tracked.has_closed:
        return [_("The match is closed, and will not be offered again.")]
    if model.closed_link:
        return [_("The match cannot go on. To put it away, run: p2pspite abandon {id}")]
    if model.is_out:
        return [_("You have withdrawn, but the others cannot play on until you run: p2pspite resume {id}")]
    if model.awaits_absent:
        return [
            _("The match is kept. If the others come back to it, run: p2pspite resume {id}"),
            _("To give it up, run: p2pspite abandon {id}"),
        ]
    return [_("The match is kept. To go on, run: p2pspite resume {id}")]


@asynccontextmanager
async def _open(ui: UiOptions) -> AsyncIterator[Player]:
    async with AsyncExitStack() as stack:
        player: Player
        if ui.mode == "screen":
            from p2pspite.ui.screen import open_screen

            player = await stack.enter_async_context(open_screen(ui.display, ui.pace, bool(ui.bot)))
        elif ui.mode == "plain":
            from p2pspite.ui.plain import open_plain

            player = await stack.enter_async_context(open_plain(ui.display, ui.attended, bool(ui.bot)))
        else:
            player = json_player.JsonPlayer(bool(ui.bot))
        yield await stack.enter_async_context(autopilot(ui.bot, ui.pace, player)) if ui.bot else player


class TrackedPlayer:
    """Passes all on to the player, and quits for them when asked. It notes the end, since a paced screen lags."""

    player: Player

    def __init__(self) -> None:
        self.model = Model()
        self.has_closed = False  # the match, for good
        self._asking, self._parting = trio.CancelScope(), Quit()

    @property
    def ending(self) -> Decided | Over | Departed | None:
        return Departed() if self.model.departed else None if self.model.in_match else self.model.result

    def tell(self, event: Event) -> None:
        self.model.hear(event)
        self.player.tell(event)

    async def command(self) -> Command:
        if not self._asking.cancel_called:
            with trio.CancelScope() as self._asking:
                command = await self.player.command()
                self.has_closed = command == Quit(for_good=True)
                return command
        return self._parting

    def quit(self, how: Quit) -> None:
        self._parting = how
        self._asking.cancel()
