"""`p2pspite` alone."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING

import click

from p2pspite.store.folder import Folder
from p2pspite.store.settings import Settings

from .options import UiOptions, on_terminal

if TYPE_CHECKING:
    from p2pspite.app.forms import Interface


def menu(context: click.Context, ui_for: Callable[[Settings], UiOptions]) -> None:
    if not on_terminal():
        click.echo(context.get_help())
        return
    from p2pspite.app.forms import InputEnded
    from p2pspite.app.home.menu import Home
    from p2pspite.app.state import AppState

    from .runner import run

    app = AppState(Folder.usual(), ui_for)
    home = Home(app)

    async def work() -> None:
        again = True
        try:
            with app.scope:
                while again:
                    async with _open(app.ui) as app.interface:
                        again = await home.run()
        except* InputEnded:
            pass

    run(work, app.stop)


def _open(ui: UiOptions) -> AbstractAsyncContextManager["Interface"]:
    if ui.mode == "screen":
        from p2pspite.ui.screen.interface import open_interface

        return open_interface(ui.display, ui.pace)
    from p2pspite.ui.plain.interface import PlainInterface

    return nullcontext(PlainInterface(ui.display))
