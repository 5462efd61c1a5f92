"""The pages outside a match: a form, under the logo or in a panel, and a text to read."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import trio

from p2pspite.app.forms import Action, Form, Section
from p2pspite.store.settings import Display

from ..board.cards import LOGO_ROWS, draw_logo
from ..toolkit import letters
from ..toolkit.dialogs import Dialog, DialogStack, Sheet, close_button
from ..toolkit.form import FormInput
from ..toolkit.form_view import about_line, alerts_of, draw_form_keys, draw_list, draw_panel
from ..toolkit.grid import Grid, Rect
from ..toolkit.measure import clip, width
from ..toolkit.panels import Line, rows_of
from ..toolkit.terminal import Terminal
from ..toolkit.theme import Ink, Paper
from ..toolkit.window import HungUp, UserInput, key_of

_WIDEST = 100


async def choose(display: Display, title: str, options: Sequence[str]) -> int | None:
    """The index of the option that was chosen, or None if the player backed out."""
    page = menu_of(title, options)
    async with Terminal(display).showing(page):
        await page.closed.wait()
    return None if page.answer is None else int(page.answer)


def menu_of(title: str, options: Sequence[str]) -> "FormPage":
    form = Form(title, [Action(str(index), option) for index, option in enumerate(options)], logo=True)
    return FormPage(lambda: form)


class FormPage:
    def __init__(self, form: Callable[[], Form], at: str = "") -> None:
        self._input = FormInput(form, at)
        self.closed = self._input.closed

    @property
    def answer(self) -> str | None:
        return self._input.answer

    def handle(self, given: UserInput) -> None:
        self._input.handle(given)

    def draw(self, grid: Grid) -> None:
        form, room = self._input.form(), replace(grid.area, height=grid.area.height - 1)
        grid.title = "p2pspite"
        if form.logo:
            self._draw_under_logo(grid, room, form)
        else:
            draw_panel(grid, room, form, self._input)
        draw_form_keys(grid, form, self._input)

    def _draw_under_logo(self, grid: Grid, within: Rect, form: Form) -> None:
        """The logo gives way to what has to be said."""
        columns = min(within.width - 4, _WIDEST)
        told = [*(Line(note, Ink.NEWS) for note in form.notes), *alerts_of(form)]
        words = rows_of([*[Line(form.title, Ink.STRONG)] * (not (told and form.is_last)), *told], columns)
        words = words[: within.height - 7]
        fixed = len(words) + 3  # with a line on each side of the rows, and one about the pointed row
        logo = LOGO_ROWS + 1 if LOGO_ROWS + 1 + fixed + min(len(form.rows), 9) <= within.height else 0
        spacing = 2 if logo + fixed + 2 * len(form.rows) + 1 <= within.height else 1
        height = min(spacing * (len(form.rows) - 1) + 1, within.height - logo - fixed)
        y = within.middle(0, logo + fixed + height).y
        if logo and form.headline:
            _draw_headline(grid, within, y + 3, form.headline)
        elif logo:
            draw_logo(grid, within, y)
        for row, line in enumerate(words, y + logo):
            grid.centre(within, row, line.text, line.ink)
        widest = max(width(row.label) + 36 * (not isinstance(row, Action)) for row in form.rows)
        rows = replace(within.middle(min(max(36, widest) + 9, columns), height), y=y + logo + len(words) + 1)
        draw_list(grid, rows, form, self._input, spacing, Paper.MAT)
        for line in about_line(form, self._input):
            grid.centre(within, rows.bottom + 1, clip(line.text, within.width - 2), line.ink)


class ReadingPage:
    def __init__(self, title: str, sections: Sequence[Section]) -> None:
        lines = []
        for heading, paragraphs in sections:
            lines += [Line(), *[Line(heading, Ink.GOLD)] * bool(heading)]
            lines += [Line(paragraph, label="· " if heading else "") for paragraph in paragraphs]
        self._dialogs = DialogStack({})
        self._dialogs.open(Dialog(lambda: Sheet(title, lines[1:], [close_button()])))
        self.closed = trio.Event()

    def handle(self, given: UserInput) -> None:
        if (key := key_of(given)) and len(key.strip()) != 1:  # the rest of a word would go to the form behind
            self._dialogs.press(key)
        if isinstance(given, HungUp) or not self._dialogs.front:
            self.closed.set()

    def draw(self, grid: Grid) -> None:
        grid.title = "p2pspite"
        self._dialogs.draw(grid, grid.area)


def _draw_headline(grid: Grid, within: Rect, y: int, text: str) -> None:
    lines = (text,) if grid.ascii else letters.headline(text, within.width)
    for row, line in enumerate(lines, y + letters.ROWS - len(lines)):
        grid.centre(within, row, line, Ink.GOLD)
