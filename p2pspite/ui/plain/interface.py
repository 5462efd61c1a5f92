"""Forms as questions. The rows are read out once, with numbers, and after that only what has changed."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing, nullcontext
from functools import partial
from pathlib import Path

import trio

from p2pspite.app.forms import QUIT, Action, Choice, Form, InputEnded, Row, Section, Text, value_of
from p2pspite.game.notation import fold
from p2pspite.peer.player import Player
from p2pspite.review.timeline import Replay
from p2pspite.store.settings import Display
from p2pspite.tasks import Wakeup, beside, unless
from p2pspite.text.direction import presentable
from p2pspite.text.language import _
from p2pspite.ui.console import Console
from p2pspite.ui.keyboards import meant
from p2pspite.ui.web import share_here

from .player import PlainPlayer
from .replay import PlainReplay

PATIENCE_SECONDS = 3  # for a list to be whole before it is read out
_LEAVING = ("back", "b", "quit", "q")
_LISTING = ("help", "?", "list", "repeat")


class PlainInterface:
    def __init__(self, console: Console, display: Display, attended: bool = True) -> None:
        self._console, self._display, self._attended = console, display, attended
        self._wakeup = Wakeup()

    def refresh(self) -> None:
        self._wakeup.give()

    def restyle(self, display: Display, pace: float) -> None:
        self._display = display

    async def ask(self, form: Callable[[], Form], at: str = "") -> str | None:
        return await _Asking(self._console, form, self._wakeup).run(at)

    async def read(self, title: str, sections: Sequence[Section]) -> None:
        lines = [title, *(line for heading, paragraphs in sections for line in (heading, *paragraphs) if line)]
        self._console.say(map(presentable, lines))
        await _answer(self._console, _("Press Enter to go on."))

    @asynccontextmanager
    async def seat(self, bot_has_seat: bool = False) -> AsyncIterator[Player]:
        async with beside() as nursery:
            with closing(PlainPlayer(self._console, self._display, self._attended, bot_has_seat, nursery)) as player:
                yield player

    async def replay(self, replay: Replay) -> None:
        await PlainReplay(self._console, replay, self).run()

    async def share(self, record: Path) -> list[str]:
        return await share_here(record)


class _Asking:
    def __init__(self, console: Console, form: Callable[[], Form], wakeup: Wakeup) -> None:
        self._console, self._form, self._wakeup = console, form, wakeup
        self._keys: list[str] = []  # by number. A row that turns up gets the next, so that no number changes unsaid.
        self._alerts: list[str] = []

    async def run(self, at: str) -> str | None:
        form = self._form()
        if isinstance(row := _row(form, at), Text) and row.submits:
            self._tell(form, rows=())
            if await self._edit(row) or len(form.rows) == 1:
                return at
        elif form.busy:
            self._say([form.busy])
            with trio.move_on_after(PATIENCE_SECONDS):
                await self._wakeup.until(lambda: not self._form().busy)
        self._list()
        while True:
            usual = at if isinstance(_row(self._form(), at), Action) else next(iter(self._keys), "")
            line = await self._next_line(usual)
            form, word = self._form(), meant(line, (*_LEAVING, *_LISTING))
            numbers = {str(number): key for number, key in enumerate(self._keys, 1)} | {"": usual}
            if word in _LEAVING and not form.is_last:
                return None
            if word in ("quit", "q"):
                return QUIT
            if word in _LISTING:
                self._list(explained=word in ("help", "?"))
            elif row := _row(form, numbers.get(word, "")):
                if await self._take(row):
                    return row.key
            elif word in numbers and self._keys:
                self._say([_("That one is no longer there.")])
                self._list()
            elif isinstance(text := _row(form, form.catch_all), Text) and word and not word.isdecimal():
                text.set(line.strip())
                return text.key
            elif self._keys:
                self._say(
                    [_("That is not one of the choices. Type list to hear them again, or help for what they do.")]
                )

    async def _next_line(self, usual: str) -> str:
        while True:
            self._console.write(f"{self._question(usual)} ")
            line = await unless(partial(self._wakeup.until, self._fresh), self._console.next_line)
            if line is not None:
                return line
            self._console.write("\n")
            if not (fresh := self._fresh()):
                raise InputEnded
            self._say([_line(row, number) for number, row in enumerate(fresh, len(self._keys) + 1)])
            self._keys += [row.key for row in fresh]

    def _question(self, usual: str) -> str:
        if not self._keys:
            return _("Type back to stop waiting:")
        if self._form().is_last:
            question = _("Type a number from 1 to {last}, help or quit. Enter is {usual}:")
        else:
            question = _("Type a number from 1 to {last}, help or back. Enter is {usual}:")
        return question.format(last=len(self._keys), usual=self._keys.index(usual) + 1 if usual in self._keys else 1)

    def _fresh(self) -> list[Row]:
        return [row for row in self._form().rows if row.key not in self._keys]

    async def _take(self, row: Row) -> bool:
        """Whether it answers the form."""
        if isinstance(row, Action):
            return True
        before = {one.key: value_of(one) for one in self._form().rows}
        if isinstance(row, Choice):
            await self._pick(row)
        elif await self._edit(row) and row.submits:
            return True
        form = self._form()
        if [one.key for one in form.rows] != list(before):
            self._list()
        else:
            changed = [one for one in form.rows if one.key == row.key or value_of(one) != before[one.key]]
            self._say([_line(one, self._keys.index(one.key) + 1) for one in changed if one.key in self._keys])
            self._say([alert for alert in _alerts(form) if alert not in self._alerts])
            self._alerts = _alerts(form)
        return False

    def _list(self, explained: bool = False) -> None:
        form = self._form()
        self._keys = [row.key for row in form.rows]
        if form.rows:
            self._tell(form, [_line(row, number, explained) for number, row in enumerate(form.rows, 1)])

    def _tell(self, form: Form, rows: Sequence[str]) -> None:
        self._alerts = _alerts(form)
        news = [*filter(None, form.notes), *self._alerts]
        self._console.write("\n")
        self._say([*news, form.title, *rows] if form.is_last else [form.title, *news, *rows])

    async def _pick(self, row: Choice) -> None:
        """An empty line leaves it as it is."""
        if row.numbers:
            answers = {str(number): number for number in row.numbers}
            first, last = row.numbers[0], row.numbers[-1]
            self._say([row.about])
        else:
            answers = {fold(label): value for value, label in row.options.items()}
            answers |= {str(number): value for number, value in enumerate(row.options, 1)}
            first, last = 1, len(row.options)
            self._say([row.about, *(f"{number}. {label}" for number, label in enumerate(row.options.values(), 1))])
        question = _("{label}: type a number from {first} to {last}. Enter keeps {value}:")
        question = question.format(label=row.label, first=first, last=last, value=value_of(row))
        while (word := meant(await _answer(self._console, question), (*answers, *_LEAVING))) not in ("", *_LEAVING):
            if word in answers:
                row.set(answers[word])
                return

    async def _edit(self, row: Text) -> bool:
        """Whether anything was typed."""
        self._say([row.about])
        if row.value:
            question = _("{label}: type it, or a minus sign to clear it. Enter keeps {value}:")
        else:
            question = _("{label}: type it. Enter keeps {value}:")
        with self._console.hidden() if row.secret else nullcontext():
            text = (await _answer(self._console, question.format(label=row.label, value=value_of(row)))).strip()
        if row.secret:
            self._console.write("\n")
        if text:
            row.set("" if text == "-" else text)
        return bool(text)

    def _say(self, lines: Sequence[str]) -> None:
        self._console.say(map(presentable, lines))


async def _answer(console: Console, question: str) -> str:
    if (line := await console.ask(presentable(question))) is None:
        raise InputEnded
    return line


def _row(form: Form, key: str) -> Row | None:
    return next((row for row in form.rows if row.key == key), None)


def _line(row: Row, number: int, explained: bool = False) -> str:
    value = value_of(row)
    line = _("{number}. {label}: {value}") if value else _("{number}. {label}")
    line = line.format(number=number, label=row.label, value=value)
    return f"{line} ({row.about})" if explained and row.about else line


def _alerts(form: Form) -> list[str]:
    return [alert for alert in (form.problem, form.warning) if alert]
