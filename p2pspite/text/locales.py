"""What can be known of the terminal without asking it."""

import codecs
import locale
import os
import re
import sys

# Those that lay out right-to-left text as they come, by TERM_PROGRAM. kgx is GNOME Console.
_RIGHT_TO_LEFT_PROGRAMS = ("Apple_Terminal", "kgx", "mintty")
# VTE and Konsole are known by variables, which a terminal that is started from them inherits. So TERM has to fit too.
_VTE_OR_KONSOLE = ("xterm", "vte", "gnome", "konsole", "tmux", "screen")
_FIRST_VTE = 5800  # that lays out right-to-left text


def speaks_utf8() -> bool:
    # In the C locale Python writes UTF-8 regardless, so the locale has to be asked as well.
    encodings = [sys.stdout.encoding] if sys.platform == "win32" else [sys.stdout.encoding, locale.getencoding()]
    try:
        return all(codecs.lookup(encoding).name == "utf-8" for encoding in encodings)
    except (LookupError, TypeError):  # a stream in memory has no encoding
        return False


def terminal_encoding() -> str | None:
    """What is typed comes in the encoding that the terminal is written in. None if the input is a file or a pipe."""
    return sys.stdin.encoding.replace("_", "-") if sys.stdin and sys.stdin.isatty() else None  # as urwid spells it


def shows_right_to_left() -> bool:
    """Whether it is one of the few that are known to."""
    if not speaks_utf8():
        return False
    if (program := os.environ.get("TERM_PROGRAM", "")) not in ("", "tmux"):
        return program in _RIGHT_TO_LEFT_PROGRAMS
    if re.sub(r"\..*|-(\d*color|direct)$", "", os.environ.get("TERM", "xterm")) not in _VTE_OR_KONSOLE:
        return False
    vte = os.environ.get("VTE_VERSION", "")
    return int(vte) >= _FIRST_VTE if vte.isdecimal() else "KONSOLE_VERSION" in os.environ
