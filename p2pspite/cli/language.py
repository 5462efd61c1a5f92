"""Which language to speak. It is settled before the arguments are parsed, since parsing prints help and errors."""

from contextlib import suppress

import click

from p2pspite.protocol.errors import Failure
from p2pspite.store.folder import Folder
from p2pspite.store.settings import LANGUAGES
from p2pspite.text.language import _
from p2pspite.text.locales import of_locale, usual


def choose(given: str | None) -> str:
    """`given` is the value of --language. One that is wrong is left for click to refuse."""
    if given in LANGUAGES:
        return given
    if kept := _of_settings():
        return kept
    if (code := usual()) != of_locale():
        _say_why_not()
    return code


def _of_settings() -> str | None:
    """A mistake in the file is for the commands that need the file to report."""
    with suppress(Failure, OSError):
        if (path := Folder.usual().settings).exists():
            from p2pspite.store import settings_file

            return settings_file.language(path)
    return None


def _say_why_not() -> None:
    """Once for a data folder, or each time if there can be none."""
    with suppress(Failure, OSError):
        from p2pspite.store import files

        if (told := Folder.usual().path / "told-of-english").exists():
            return
        files.make_folder(told.parent)
        told.touch()
    message = _(
        "This terminal is not known to show text that runs from right to left, so p2pspite speaks English. "
        "Use one that does, such as GNOME Terminal, or try anyway with --language {code}."
    )
    click.echo(message.format(code=of_locale()), err=True)
