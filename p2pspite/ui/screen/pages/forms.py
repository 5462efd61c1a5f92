"""The pages outside a match: a form, under the logo or in a panel, with its rows and keys; and a text to read."""

from collections.abc import Sequence
from dataclasses import replace

import trio

from p2pspite.app.forms import QUIT, Action, Choice, Form, Row, Section, Text, value_of
from p2pspite.text.language import _, ngettext, pgettext

from ..board.cards import LOGO_ROWS, draw_logo
from ..toolkit import letters
from ..toolkit.dialogs import YES, Dialog, DialogStack, Sheet
from ..toolkit.form import FormInput, numbered, spot_of
from ..toolkit.grid import ROUND, Button, Grid, Rect, cap
from ..toolkit.measure import clip, width
from ..toolkit.page_protocol import HungUp, UserInput, key_of
from ..toolkit.panels import Line, draw_keys, draw_rows, rows_of
from ..toolkit.theme import Ink, Paper

_WIDEST = 100


class FormPage(FormInput):
    def draw(self, grid: Grid) -> None:
        form, room = self.form(), replace(grid.area, height=grid.area.height - 1)
        grid.title = "p2pspite"
        if form.logo:
            self._draw_under_logo(grid, room, form)
        else:
            draw_panel(grid, room, form, self)
        draw_form_keys(grid, form, self)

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
        draw_list(grid, rows, form, self, spacing, Paper.MAT)
        for line in about_line(form, self):
            grid.centre(within, rows.bottom + 1, clip(line.text, within.width - 2), line.ink)


class ReadingPage:
    def __init__(self, title: str, sections: Sequence[Section]) -> None:
        lines = []
        for heading, paragraphs in sections:
            lines += [Line(), *[Line(heading, Ink.GOLD)] * bool(heading)]
            lines += [Line(paragraph, label="· " if heading else "") for paragraph in paragraphs]
        self._dialogs = DialogStack({})
        self._dialogs.open(Dialog(lambda: Sheet(title, lines[1:])))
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


_WIDEST_PANEL = 96
_EXPLAINED = 128  # columns that hold what each row does, beside it
_ABOUT_ROWS = 2
_ALERT_ROWS = 2  # are kept free where there is room, so that the panel does not jump when something is wrong
_LEAST_ROWS = 3


def draw_panel(grid: Grid, within: Rect, form: Form, form_input: FormInput) -> None:
    """It hangs from a fixed place, so that a row stays under the mouse when others come and go."""
    explained = within.width - 8 >= _EXPLAINED and any(isinstance(row, Choice) for row in form.rows)
    room = _EXPLAINED if explained else min(within.width - 8, _WIDEST_PANEL)
    notes = rows_of(map(Line, [*[form.title] * (width(form.title) > room), *form.notes]), room)
    alerts = rows_of(alerts_of(form), room)
    margin = max(0, (within.height - 22) // 10)
    height = within.height - 2 * margin - 2
    spacing = 2 if margin and len(notes) + 2 * len(form.rows) + _ALERT_ROWS + _ABOUT_ROWS + 2 <= height else 1
    foot = _ABOUT_ROWS + len(alerts)
    notes = _cut(notes, height - foot - min(len(form.rows), _LEAST_ROWS) - 2, room)
    head = len(notes) + bool(notes)
    shown = max(1, min(len(form.rows), (height - head - foot - 1) // spacing)) if form.rows else 0
    spare = height - head - spacing * shown - foot - 1
    top = int(spare > 0)
    foot += max(0, min(spare - top, _ALERT_ROWS - len(alerts)))

    box = within.middle(room + 6, top + head + spacing * shown + foot + 3)
    box = replace(box, y=within.y + min(max(margin, 3), (within.height - box.height)))
    grid.fill(box, Paper.PANEL)
    grid.border(box, ROUND, Ink.SOFT)
    grid.centre(box, box.y, f" {clip(form.title, room)} ", Ink.GOLD)
    x, y = box.x + 3, box.y + 1 + top
    draw_rows(grid, x, y, notes)
    rows = Rect(x - 1, y + head, room + 2, spacing * shown)
    uncut = draw_list(grid, rows, form, form_input, spacing, Paper.PANEL, explained)
    about = _cut(rows_of([*uncut, *about_line(form, form_input)], room), _ABOUT_ROWS, room)
    draw_rows(grid, x, rows.bottom + 2 - spacing, [*about, *alerts])


def draw_list(
    grid: Grid, rect: Rect, form: Form, form_input: FormInput, spacing: int, paper: Paper, explained: bool = False
) -> list[Line]:
    """As many rows as fit, around the one that is pointed to. The line below says how many more there are.

    Gives the pointed row's label if that had to be cut, to be shown in full elsewhere.
    """
    uncut: list[Line] = []
    if not (pointed := form_input.pointed(form)):
        return uncut
    rows, shown = form.rows, -(-rect.height // spacing)
    first = max(0, min(rows.index(pointed) - shown // 2, len(rows) - shown))
    keys = {row.key: f"[{number}]" for number, row in enumerate(numbered(form), 1)}
    indent = 7 if keys else 3
    labels = [width(row.label) for row in rows if not isinstance(row, Action) or row.detail]
    values = max([24, *(width(row.detail) for row in rows if isinstance(row, Action))])
    column = indent + min(
        max([20 * (len(rows) > 2), *labels]) + 3, max(rect.width // 3, rect.width - indent - values - 3)
    )
    between = max([0, *(width(text) for row in rows if isinstance(row, Choice) for text in row.options.values())])
    for place, row in enumerate(rows[first : first + shown]):
        line = Rect(rect.x, rect.y + spacing * place, rect.width, 1)
        here = row is pointed
        grid.fill(line, Paper.BADGE if here else paper)
        grid.spot(line, spot_of(row))
        key = cap("q") if row.key == QUIT else keys.get(row.key, "")
        grid.put(line.x, line.y, f" {'►' if here else ' '} {key}", Ink.BLACK if here else Ink.GOLD)
        alone = isinstance(row, Action) and not row.detail
        ink = Ink.BLACK if here else Ink.GOLD if alone and not keys else Ink.TEXT
        label = clip(row.label, (line.width if alone else column) - indent - 1)
        grid.put(line.x + indent, line.y, label, ink)
        uncut += [Line(row.label)] * (here and label != row.label)
        value = Rect(line.x + column, line.y, max(between + 5, 25) if explained else line.width - column, 1)
        _draw_value(grid, value, row, form_input if here else None, between)
        if explained:
            about = clip(row.about, line.right - value.right - 2)
            grid.put(value.right + 1, line.y, about, Ink.BLACK if here else Ink.SOFT)
    if below := len(rows) - first - shown:
        more = ngettext("{count} more", "{count} more", below).format(count=below)
        grid.centre(rect, rect.bottom, clip(f"↓ {more}", rect.width), Ink.SOFT)
        grid.spot(Rect(rect.x, rect.bottom, rect.width, 1), "page down")
    return uncut


def alerts_of(form: Form) -> list[Line]:
    every = [Line(form.problem, Ink.BAD), Line(form.warning, Ink.GOLD), Line(form.busy, Ink.NEWS)]
    return [line for line in every if line.text]


def about_line(form: Form, form_input: FormInput) -> list[Line]:
    row = form_input.pointed(form)
    if row and row.key == QUIT:
        return [Line(_("Press {key} to quit.").format(key=cap(YES if form_input.stray else "enter")), Ink.NEWS)]
    if form_input.stray:
        return [Line(_("That key does nothing here. Go on with an arrow or a click."), Ink.NEWS)]
    if refusal := form_input.refusal(form):
        return [Line(refusal, Ink.NEWS)]
    return [Line(row.about, Ink.SOFT)] if row else []


def draw_form_keys(grid: Grid, form: Form, form_input: FormInput) -> None:
    row, buttons = form_input.pointed(form), []
    if len(form.rows) > 1:
        buttons += [Button("up", ""), Button("down", pgettext("in a menu", "move"))]
    if isinstance(row, Choice):
        buttons += [Button("left", ""), Button("right", pgettext("in a menu", "change"))]
    elif row:
        buttons.append(Button("enter", pgettext("in a menu", "go on") if isinstance(row, Text) else _("choose")))
    leave = Button("q", _("quit")) if form.is_last else Button("esc", _("back"))
    draw_keys(grid, [*buttons, leave])


def _draw_value(grid: Grid, rect: Rect, row: Row, form_input: FormInput | None, between: int) -> None:
    """`form_input` is given for the row that is pointed to. A choice gets `between` columns between its arrows."""
    if isinstance(row, Text):
        grid.fill(rect, Paper.BAR)
        if not (form_input and row.value):
            grid.put(rect.x + 2, rect.y, clip(value_of(row), rect.width - 3), Ink.STRONG if row.value else Ink.FAINT)
        if form_input:
            form_input.field(row).draw(grid, Rect(rect.x + 2, rect.y, rect.width - 3, 1), row.secret)
    elif isinstance(row, Choice):
        columns = min(between, rect.width - 5)
        arrows = Ink.BLACK if form_input else Ink.SOFT
        grid.put(rect.x, rect.y, "←", arrows)
        grid.put(rect.x + 2, rect.y, clip(value_of(row), columns), Ink.BLACK if form_input else Ink.STRONG)
        grid.put(rect.x + columns + 3, rect.y, "→", arrows)
        grid.spot(Rect(rect.x - 1, rect.y, 3, 1), spot_of(row, "left"))
    else:
        grid.put(rect.x + 2, rect.y, clip(row.detail, rect.width - 3), Ink.BLACK if form_input else Ink.SOFT)


def _cut(lines: list[Line], most: int, room: int) -> list[Line]:
    if len(lines) <= most or most < 1:
        return lines[: max(0, most)]
    last = lines[most - 1]
    return [*lines[: most - 1], Line(clip(f"{last.text} …", room), last.ink)]
