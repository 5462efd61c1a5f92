"""Questions outside a match, described once: the screen draws a `Form`, and plain mode reads it out.

A form is a value, made afresh from its owner's state whenever it is shown. So it follows a change at once, whether the
player made it or it came from the network.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import trio

from p2pspite.store.settings import Display
from p2pspite.tasks import R, beside, unless
from p2pspite.text.language import _

if TYPE_CHECKING:
    from p2pspite.peer.player import Player
    from p2pspite.review.timeline import Replay


@dataclass(frozen=True, slots=True)
class Action:
    """Choosing it answers the form, with its `key`."""

    key: str
    label: str
    about: str = ""
    detail: str = ""  # beside the label


@dataclass(frozen=True, slots=True)
class Choice:
    key: str
    label: str
    about: str
    value: Any
    options: Mapping[Any, str]  # in the order in which arrows step through them
    set: Callable[[Any], None]
    numbers: range = range(0)  # those that may be typed


@dataclass(frozen=True, slots=True)
class Text:
    key: str
    label: str
    about: str
    value: str
    set: Callable[[str], None]
    blank: str = ""  # what it means to leave it empty
    secret: bool = False
    submits: bool = False  # finishing it answers the form, with its `key`


Row = Action | Choice | Text
Section = tuple[str, Sequence[str]]  # a heading, which may be empty, and its paragraphs
QUIT = "quit"  # the key of the action that ends the program. No one key chooses it, and its form has no way back.


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    problem: str = ""  # why something has been refused, or would be
    warning: str = ""
    busy: str = ""  # what is still being looked for
    logo: bool = False
    headline: str = ""  # in the logo's place
    catch_all: str = ""  # the key of the text that takes what is typed anywhere else
    is_first: bool = False  # there is nothing to go back to

    @property
    def is_last(self) -> bool:
        return any(row.key == QUIT for row in self.rows)


class InputEnded(Exception):
    """The terminal has gone, or there is no more to read."""


class Interface(Protocol):
    """All that a flow asks of a screen, of plain lines or of anything else that a person sits at."""

    async def ask(self, form: Callable[[], Form], at: str = "") -> str | None:
        """The key of the row that answers it, or None if the player goes back. It starts `at` the row with that key."""

    def refresh(self) -> None:
        """The form may have changed, and not by the player's doing."""

    def restyle(self, display: Display, pace: float) -> None:
        """The settings may have changed."""

    async def read(self, title: str, sections: Sequence[Section]) -> None: ...

    def seat(self, bot_has_seat: bool = False) -> AbstractAsyncContextManager["Player"]: ...

    async def replay(self, replay: "Replay") -> None: ...

    async def share(self, record: Path) -> list[str]:
        """Hand the player the match as a web page. Gives what to say of it."""


def switch(key: str, label: str, about: str, value: bool, set_: Callable[[bool], None]) -> Choice:
    return Choice(key, label, about, value, {True: _("yes"), False: _("no")}, set_)


def value_of(row: Row) -> str:
    """As it is shown beside the label."""
    match row:
        case Action():
            return row.detail
        case Choice():
            return row.options.get(row.value, str(row.value))
        case Text():
            return "*" * len(row.value) if row.secret and row.value else row.value or row.blank


async def ask_while(
    interface: Interface, form: Callable[[], Form], work: Callable[[], Awaitable[object]], at: str = ""
) -> str | None:
    """Ask a form that `work` keeps up to date."""
    async with beside(work):
        await trio.lowlevel.checkpoint()
        return await interface.ask(form, at)


async def wait_for(interface: Interface, title: str, doing: str, work: Callable[[], Awaitable[R]]) -> R | None:
    """None if the player would not wait."""
    return await unless(partial(interface.ask, lambda: Form(title, (), busy=doing)), work)
