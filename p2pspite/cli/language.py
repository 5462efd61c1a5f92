"""Which language to speak. It is settled before the arguments are parsed, since parsing prints help and errors."""

import locale
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import click

from p2pspite.protocol.errors import Failure
from p2pspite.store.folder import Folder
from p2pspite.store.settings import LANGUAGES
from p2pspite.text.language import RIGHT_TO_LEFT, _, is_right_to_left
from p2pspite.text.locales import shows_right_to_left


def choose(given: str | None) -> str:
    """`given` is the value of --language. One that is wrong is left for click to refuse."""
    if given in LANGUAGES:
        return given
    if kept := _of_settings():
        return kept
    if (code := usual()) != _of_locale():
        _say_why_not()
    return code


def usual() -> str:
    """For a player who has chosen none."""
    code = _of_locale()
    return "en" if code in RIGHT_TO_LEFT and sys.stdout.isatty() and not shows_right_to_left() else code


def why_not() -> str:
    """For the full screen, which covers what `choose` has said. Empty if the locale's language can be spoken."""
    if usual() == _of_locale() or is_right_to_left():
        return ""
    return _("This terminal may not show your language, which runs from right to left.")


def _of_settings() -> str | None:
    """A mistake in the file is for the commands that need the file to report."""
    with suppress(Failure, OSError):
        if (path := Folder.usual().settings).exists():
            from p2pspite.store import settings_file

            return settings_file.language(path)
    return None


def _of_locale() -> str:
    """As with GNU gettext, LANGUAGE is a list in order of liking, which the C locale ignores."""
    named = [name for key in ("LC_ALL", "LC_MESSAGES", "LANG") if (name := os.environ.get(key))]
    locales = named[:1] or _of_system() or ["C"]
    if locales[0] in ("C", "POSIX"):
        return "en"
    liked = [*os.environ.get("LANGUAGE", "").split(":"), *locales]
    codes = (re.split("[-_.@]", name)[0].lower() for name in liked)
    return next((code for code in codes if code in LANGUAGES), "en")


def _of_system() -> list[str]:
    """The languages of the user's interface, where the environment seldom has them."""
    if sys.platform == "win32":
        import ctypes

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    if sys.platform == "darwin":
        import plistlib

        with suppress(OSError, ValueError, RuntimeError):
            preferences = plistlib.loads((Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes())
            return [str(name) for name in preferences.get("AppleLanguages", [])]
    return []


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
    click.echo(message.format(code=_of_locale()), err=True)
