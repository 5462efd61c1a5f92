"""Running something under trio with a player's chosen interface, and leaving tidily however it ends.

Nothing here exits or reports a failure. A `Failure` comes out bare, with the terminal given back, and `Stopped` says to
end the program.
"""

import shutil
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial

import trio

from p2pspite.app.after_match import farewell
from p2pspite.app.forms import Action, Form, InputEnded, Interface
from p2pspite.app.phones import PageServer
from p2pspite.app.run_context import AppState, UiOptions
from p2pspite.peer.player import Quit
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.errors import ungrouped
from p2pspite.store.folder import Folder
from p2pspite.tasks import R, beside
from p2pspite.text import locales
from p2pspite.text.language import _
from p2pspite.text.play import short_id
from p2pspite.ui.console import Console
from p2pspite.ui.json_player import JsonInterface
from p2pspite.ui.plain.interface import PlainInterface
from p2pspite.ui.screen import MIN_COLUMNS, MIN_ROWS

from .boundary import Stopped, on_stop_signal, stop_signals
from .options import on_terminal

_GOODBYE_SECONDS = 1

UiFor = Callable[[str | None], UiOptions]  # given any interface that is asked for after the command has begun


def run(
    work: Callable[[], Awaitable[R]], ask_to_stop: Callable[[Quit], None] | None = None, console: Console | None = None
) -> R:
    """A signal cancels the work, which is what gives the terminal back, and raises `Stopped`.

    Output that breaks or stalls does the same, and raises its own error. Work that can be asked to stop gets a moment
    to say goodbye first.
    """
    output = console or Console(sys.stdin, sys.stdout)
    signalled, output_errors = threading.Event(), list[Exception]()

    async def guarded() -> list[R]:
        results, must_stop = [], trio.Event()

        def output_failed(error: Exception) -> None:
            output_errors.append(error)
            must_stop.set()

        async def hear_signals() -> None:
            if not signalled.is_set():
                await anext(signals)
                signalled.set()
            output.ignore_errors()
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
            async with beside(hear_signals, stop) as nursery, output.writing(output_failed):
                results.append(await work())
        return results

    # While trio is starting or ending, a signal is only noted: an exception in there would wreck it.
    with on_stop_signal(signalled.set), ungrouped():
        results = trio.run(guarded)
    if output_errors:
        raise output_errors[0]
    if signalled.is_set():
        raise Stopped
    return results[0]


def attend(app: AppState, flow: Callable[[], Awaitable[bool | None]], has_home: bool = False) -> None:
    """A flow that gives True has changed the interface, which is opened afresh for it."""

    console, app.open_server = Console(sys.stdin, sys.stdout), _open_server

    async def work() -> None:
        again = True
        try:
            with app.scope:
                await _offer_browser(app, console)
                while again:
                    locales.use_browser(app.ui.mode == "web")
                    async with _open(console, app.ui, has_home) as app.interface:
                        again = bool(await flow())
            await console.flush()
        except* InputEnded:
            pass
        except* trio.Cancelled:
            take_leave()
            raise
        take_leave()

    def take_leave() -> None:
        if (not has_home or app.is_stopping) and app.ui.mode != "json":
            console.ignore_errors()
            console.say(farewell(app.model, with_result=app.ui.mode != "plain", short_id=_short_id(app)))

    run(work, app.stop, console)


def run_command(ui: UiFor, name: str | None, flow: Callable[[AppState], Awaitable[None]], bind: str = "") -> None:
    app = AppState(Runtime(Folder.usual()), lambda _settings, asked: ui(asked), name)
    app.bind = bind.strip("[]")
    attend(app, partial(flow, app))


def _short_id(app: AppState) -> str | None:
    """For a person. Commands look for an id only in the data folder."""
    record = app.model.seated and app.model.seated.record
    return short_id(record) if record and record.parent == app.folder.path and on_terminal() else None


async def _offer_browser(app: AppState, console: Console) -> None:
    """To somebody whose window is too small for the table, as with a large font."""
    columns, rows = shutil.get_terminal_size()
    if app.ui.mode == "screen" and app.ui.attended and (columns < MIN_COLUMNS or rows < MIN_ROWS):
        ways = [Action("web", _("Open the game in your browser")), Action("screen", _("Stay in the terminal"))]
        form = Form(_("This window is too small for the table."), ways)
        app.mode = await PlainInterface(console, app.ui.display).ask(lambda: form)


def _open_server(bind: str, port: int, changed: Callable[[], None]) -> AbstractAsyncContextManager[PageServer]:
    from p2pspite.ui.web.live.interface import open_server

    return open_server(bind, port, changed)


def _open(console: Console, ui: UiOptions, has_home: bool) -> AbstractAsyncContextManager[Interface]:
    if ui.mode == "screen":
        from p2pspite.ui.screen.interface import open_interface

        return open_interface(ui.display, ui.pace, has_home)
    if ui.mode == "web":
        from p2pspite.ui.web.live.interface import open_own

        return open_own(console, ui.pace, has_home)
    return nullcontext((JsonInterface if ui.mode == "json" else PlainInterface)(console, ui.display, ui.attended))
