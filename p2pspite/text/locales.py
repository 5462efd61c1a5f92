"""Which language the system asks for, and whether the terminal can show it, as far as is known without asking."""

import codecs
import locale
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from p2pspite.store.settings import LANGUAGES

from .language import RIGHT_TO_LEFT, _, is_right_to_left, switch_to

# Those that lay out right-to-left text as they come, by TERM_PROGRAM. kgx is GNOME Console.
_RIGHT_TO_LEFT_PROGRAMS = ("Apple_Terminal", "kgx", "mintty")
# VTE and Konsole are known by variables, which a terminal that is started from them inherits. So TERM has to fit too.
_VTE_OR_KONSOLE = ("xterm", "vte", "gnome", "konsole", "tmux", "screen")
_FIRST_VTE = 5800  # that lays out right-to-left text


@dataclass(slots=True)
class _Output:
    choice: str | None = None  # of a language, by an option or the settings
    is_browser: bool = False


_output = _Output()


def choose(code: str | None) -> None:
    """None follows the locale, as far as the terminal can."""
    _output.choice = code
    switch_to(code or usual())


def use_browser(is_used: bool) -> None:
    """A browser shows every language."""
    if is_used != _output.is_browser:
        _output.is_browser = is_used
        choose(_output.choice)


def speaks_utf8() -> bool:
    # In the C locale Python writes UTF-8 regardless, so the locale has to be asked as well.
    encodings = [sys.stdout.encoding] if sys.platform == "win32" else [sys.stdout.encoding, locale.getencoding()]
    try:
        return all(codecs.lookup(encoding).name == "utf-8" for encoding in encodings)
    except (LookupError, TypeError):  # a stream in memory has no encoding
        return False


def shows_right_to_left() -> bool:
    """Whether it is one of the few that are known to."""
    if _output.is_browser or not speaks_utf8():
        return _output.is_browser
    if (program := os.environ.get("TERM_PROGRAM", "")) not in ("", "tmux"):
        return program in _RIGHT_TO_LEFT_PROGRAMS
    if re.sub(r"\..*|-(\d*color|direct)$", "", os.environ.get("TERM", "xterm")) not in _VTE_OR_KONSOLE:
        return False
    vte = os.environ.get("VTE_VERSION", "")
    return int(vte) >= _FIRST_VTE if vte.isdecimal() else "KONSOLE_VERSION" in os.environ


def usual() -> str:
    """For a player who has chosen none."""
    code = of_locale()
    return "en" if code in RIGHT_TO_LEFT and sys.stdout.isatty() and not shows_right_to_left() else code


def why_not() -> str:
    """For the full screen, which covers what was said at the start. Empty if the locale's language can be spoken."""
    if usual() == of_locale() or is_right_to_left():
        return ""
    return _("This terminal may not show your language, which runs from right to left.")


def of_locale() -> str:
    """As with GNU gettext, LANGUAGE is a list in order of liking, which the C locale ignores."""
    named = [name for key in ("LC_ALL", "LC_MESSAGES", "LANG") if (name := os.environ.get(key))]
    locales = named[:1] or of_system() or ["C"]
    if locales[0] in ("C", "POSIX"):
        return "en"
    return first_known([*os.environ.get("LANGUAGE", "").split(":"), *locales])


def first_known(liked: Iterable[str]) -> str:
    """Of locales, or of the parts of a browser's Accept-Language."""
    codes = (re.split("[-_.@;]", name.strip())[0].lower() for name in liked)
    return next((code for code in codes if code in LANGUAGES), "en")


def of_system() -> list[str]:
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
