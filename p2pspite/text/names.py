"""Players' names as a person reads them. JSON's lists of names, and all that is signed, keep the names as they are."""

import getpass
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

from p2pspite.protocol.header import HOST, LONGEST_NAME, Header
from p2pspite.protocol.printable import printable

from .language import _, all_of

UNNAMED = "Player"  # in every language, since a name is signed
_ARABIC_AS_PERSIAN = str.maketrans("يىك", "ییک")  # which of them a keyboard gives cannot be seen within a word


def login_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return UNNAMED


def told_apart(names: Sequence[str]) -> tuple[str, ...]:
    """By seat. A name that could be taken for another is followed by its seat, and is itself never changed."""
    seated = tuple(_with_seat(name, seat, len(names)) for seat, name in enumerate(names))
    shown = tuple(seated[seat] if unclear else names[seat] for seat, unclear in enumerate(_unclear(names)))
    return seated if any(_unclear(shown)) else shown  # a third player may be called "pi (host)"


def named(seats: Iterable[int], names: Sequence[str]) -> str:
    """As in "Ann, Bob and Cy"."""
    return all_of([names[seat] for seat in seats])


def opponents_of(seat: int, header: Header) -> str:
    return named(header.rules.seats.opponents(seat), told_apart(header.names))


def _with_seat(name: str, seat: int, seats: int) -> str:
    if seat == HOST:
        return _("{name} (host)").format(name=name)
    message = _("{name} (guest)") if seats == 2 else _("{name} (guest {seat})")
    return message.format(name=name, seat=seat)


def _unclear(names: Sequence[str]) -> list[bool]:
    looks = [_look(name) for name in names]
    return [not look or looks.count(look) > 1 for look in looks]


def _look(name: str) -> str:
    """What is left without case, accents, spaces and invisible marks."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_ARABIC_AS_PERSIAN)
    return "".join(char for char in letters if unicodedata.category(char) not in ("Cf", "Mn", "Zs"))


def fit_name(text: str) -> str | None:
    """As it is used at a table, or None if it is empty or too long."""
    name = printable(text).strip()
    return name if 0 < len(name.encode()) <= LONGEST_NAME else None


def name_problem(text: str) -> str:
    """Why what has been typed for a name will not do. Empty if it will, or if nothing has been typed."""
    too_long = _("That name is too long: it may take {most} bytes. Choose a shorter one.").format(most=LONGEST_NAME)
    return too_long if text.strip() and not fit_name(text) else ""
