"""Drawing text: paragraphs, the panels that hold them, and the bars at the top and the bottom."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from p2pspite.app.guidance import Remark
from p2pspite.text.language import is_right_to_left

from .grid import Button, Grid, Rect
from .measure import clip, pad, width, wrap
from .theme import Ink, Paper

_CHIP = 4  # the columns that a chip takes in a line


@dataclass(frozen=True, slots=True)
class Chip:
    """Up to three signs on a paper of their own."""

    text: str
    ink: Ink
    paper: Paper


@dataclass(frozen=True, slots=True)
class Line:
    """A paragraph, or a row of chips. Either hangs from its label."""

    text: str = ""
    ink: Ink = Ink.TEXT
    label: str = ""
    chips: tuple[Chip, ...] = ()
    edge: int = 0  # for a row that runs from right to left, the column that it starts from

    @property
    def width(self) -> int:
        return width(self.label + self.text) + _CHIP * len(self.chips)


def inked(remark: Remark) -> Line:
    return Line(remark.text, Ink[remark.tone.upper()], remark.label)


def aligned(labels: Sequence[str]) -> list[str]:
    """Labels that all end in the same column."""
    column = max(map(width, labels)) + 2
    return [pad(label, column) for label in labels]


def labelled(entries: Mapping[str, str]) -> list[Line]:
    return [Line(text, label=label) for label, text in zip(aligned(list(entries)), entries.values(), strict=True)]


def rows_of(lines: Iterable[Line], room: int) -> list[Line]:
    """Lines broken into rows that fit."""
    rows, edge = [], room if is_right_to_left() else 0
    for line in lines:
        label = clip(line.label, room - _CHIP)
        indent = width(label)
        if line.chips:
            count = max(1, (room - indent + 1) // _CHIP)
            parts = [replace(line, chips=line.chips[at : at + count]) for at in range(0, len(line.chips), count)]
        else:
            parts = [Line(text, line.ink) for text in wrap(line.text, room - indent)]
        rows += [replace(part, label=" " * indent if index else label, edge=edge) for index, part in enumerate(parts)]
    return rows


def draw_rows(grid: Grid, x: int, y: int, rows: Iterable[Line]) -> None:
    for row_y, row in enumerate(rows, y):
        ink = Ink.GOLD if row.label.startswith("[") else Ink.SOFT
        if row.edge:
            grid.put(x + row.edge - width(row.label.rstrip()), row_y, row.label.rstrip(), ink)
            start = x + row.edge - row.width
        else:
            start = grid.put(x, row_y, row.label, ink)
        grid.put(start, row_y, row.text, row.ink)
        for index, chip in enumerate(row.chips[::-1] if row.edge else row.chips):
            grid.put(start + index * _CHIP, row_y, chip.text.rjust(_CHIP - 1), chip.ink, chip.paper)


def draw_tail(grid: Grid, rect: Rect, log: Sequence[Line], lines: Sequence[Line] = ()) -> None:
    """A panel with as much of the end of `lines` as it can hold, under the last paragraphs of `log` that fit whole."""
    grid.fill(rect, Paper.PANEL)
    rows = rows_of(lines[-rect.height :], rect.width - 3)[-rect.height :]
    for line in reversed(log):
        if len(more := [*rows_of([line], rect.width - 3), *rows]) > rect.height:
            break
        rows = more
    draw_rows(grid, rect.x + 1, rect.bottom - len(rows), rows)


def draw_status(grid: Grid, titles: Sequence[str], states: Sequence[Line]) -> None:
    """The top line. It has the first of the titles that the states leave room for."""
    grid.fill(replace(grid.area, height=1), Paper.BAR)
    x = max(1, grid.area.width + 1 - sum(width(state.text) + 3 for state in states))
    title = next((title for title in titles if width(title) <= x - 3), titles[-1])
    grid.put(1, 0, clip(title, x - 3), Ink.STRONG)
    for state in states:
        x = grid.put(x, 0, clip(state.text, grid.area.width - 1 - x), state.ink) + 3


def draw_keys(grid: Grid, buttons: Sequence[Button]) -> Rect:
    """The bottom line."""
    bar = replace(grid.area, y=grid.area.bottom - 1, height=1)
    grid.fill(bar, Paper.BAR)
    grid.buttons(bar, bar.y, buttons)
    return bar
