"""The language in use, and gettext's functions for it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from . import direction

ENGLISH = NullTranslations()  # for programs: unlike the English that people read, it has no marks of direction
RIGHT_TO_LEFT = ("fa",)

_chosen = NullTranslations()  # for the whole process, so that a change reaches the tasks and threads that are running
_current: ContextVar[Callable[[], NullTranslations]] = ContextVar("language", default=lambda: _chosen)


@cache
def catalogue(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    source = Path(__file__).parents[1] / "locale" / code / "LC_MESSAGES" / "p2pspite.po"
    if not source.exists():  # a wheel has only what was compiled from it
        return GNUTranslations(BytesIO(source.with_suffix(".mo").read_bytes()))
    from babel.messages import mofile, pofile

    mofile.write_mo(compiled := BytesIO(), pofile.read_po(BytesIO(source.read_bytes())))
    return GNUTranslations(BytesIO(compiled.getvalue()))


def _spoken() -> NullTranslations:
    return _current.get()()


def switch_to(code: str) -> None:
    global _chosen
    _chosen = catalogue(code)


def is_right_to_left() -> bool:
    return _spoken().info().get("language") in RIGHT_TO_LEFT


def for_html() -> dict[str, str]:
    return {"lang": _spoken().info().get("language", "en"), "dir": "rtl" if is_right_to_left() else "ltr"}


def speaking(language: NullTranslations) -> AbstractContextManager[None]:
    """JSON is the same in every language, so whatever writes it speaks ENGLISH."""
    return following(lambda: language)


@contextmanager
def following(language: Callable[[], NullTranslations]) -> Iterator[None]:
    """For somebody whose language may change, as a phone's does. The tasks that are started meanwhile follow too."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def _(message: str) -> str:
    return directed(_spoken().gettext(message))


def ngettext(one: str, many: str, count: int) -> str:
    return directed(_spoken().ngettext(one, many, count))


def pgettext(context: str, message: str) -> str:
    return directed(_spoken().pgettext(context, message))


def directed(message: str) -> str:
    """For words of ours, before anything is filled in."""
    if _spoken() is ENGLISH:
        return message
    return direction.Message(direction.right_to_left(message) if is_right_to_left() else message)


def isolated(value: object) -> str:
    """As a placeholder would hold it, for a line that is put together without a message."""
    return directed("{value}").format(value=value)


def joined(between: str, items: Iterable[str]) -> str:
    return between.join(map(isolated, items))


def series(items: Sequence[str]) -> str:
    """As in "a, b, c"."""
    return joined(pgettext("between the items of a list", ", "), items)


def clauses(items: Sequence[str]) -> str:
    """A list whose items have commas of their own."""
    return pgettext("between the clauses of a list", "; ").join(items)


def all_of(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return _("{items} and {last}").format(items=series(items[:-1]), last=items[-1]) if items[1:] else series(items)


def one_of(items: Sequence[str]) -> str:
    """As in "a, b or c"."""
    return _("{items} or {last}").format(items=series(items[:-1]), last=items[-1]) if items[1:] else series(items)


def tenths(number: float) -> str:
    """For a figure that is read. One that may be typed back, as into --pace, keeps its point."""
    return f"{number:.1f}".replace(".", pgettext("decimal mark", "."))


def fine_percent(share: float) -> str:
    return _("{number}%").format(number=tenths(100 * share))
