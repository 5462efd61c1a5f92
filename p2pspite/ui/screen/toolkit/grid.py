"""One frame of the screen: cells to draw on, and the spots in it that answer to the mouse.

Cards overlap, fan out and fly, which urwid's widgets have no words for. So each frame is painted afresh on a grid,
back to front. A spot stands for a key, and that is all there is to the mouse: a click is that key.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from p2pspite.text.direction import MARKS, enclosed, ends_in_command, has_right_to_left
from p2pspite.text.language import is_right_to_left, pgettext
from p2pspite.ui import keyboards

from .measure import clip, glyphs, width
from .theme import ASCII, Ink, Paper

ROUND = "╭╮╰╯─│"


@dataclass(frozen=True, slots=True)
class Rect:
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def moved(self, across: int, down: int) -> "Rect":
        return replace(self, x=self.x + across, y=self.y + down)

    def inset(self, across: int, down: int) -> "Rect":
        return Rect(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def middle(self, columns: int, rows: int) -> "Rect":
        return Rect(self.x + (self.width - columns) // 2, self.y + (self.height - rows) // 2, columns, rows)


@dataclass(frozen=True, slots=True)
class Button:
    key: str  # its place, or else as urwid names it
    label: str

    @property
    def width(self) -> int:
        return width(f"{cap(self.key)} {self.label}".strip())


def cap(key: str) -> str:
    """A key as the screen prints it."""
    if len(key) == 1 and key != " ":
        return f"[{keyboards.label(key)}]"
    names = {
        "left": "←",
        "right": "→",
        "up": "↑",
        "down": "↓",
        " ": pgettext("key", "Space"),
        "enter": pgettext("key", "Enter"),
        "tab": pgettext("key", "Tab"),
        "ctrl r": pgettext("key", "Ctrl-R"),
        "esc": pgettext("key", "Esc"),
        "home": pgettext("key", "Home"),
        "end": pgettext("key", "End"),
        "page up": pgettext("key", "PgUp"),
        "page down": pgettext("key", "PgDn"),
    }
    return f"[{names[key]}]"


def caps_in_turn(*keys: str) -> str:
    """Keys whose meanings are then told one after another, so they run the way that the language does."""
    return " ".join(map(cap, reversed(keys) if is_right_to_left() else keys))


class Grid:
    """Whatever falls outside the grid is left out."""

    def __init__(self, columns: int, rows: int, ascii: bool = False) -> None:
        self.area = Rect(0, 0, columns, rows)
        self.ascii = ascii
        self.cells = [[" "] * columns for _ in range(rows)]  # a wide glyph is followed by empty strings
        self.inks = [[Ink.TEXT] * columns for _ in range(rows)]
        self.papers = [[Paper.FELT] * columns for _ in range(rows)]
        self.cursor: tuple[int, int] | None = None
        self.title = ""  # of the window
        self.mouse = True  # while it is not ours, the mouse selects text as it does in a shell
        self._spots: list[tuple[Rect, str | None]] = []
        self._pieces: list[list[object]] = [[None] * columns for _ in range(rows)]  # of text with right-to-left letters
        self._marks: dict[tuple[int, int], str] = {}  # those that came before a cell of such text

    def put(self, x: int, y: int, text: str, ink: Ink = Ink.TEXT, paper: Paper | None = None) -> int:
        """Write on the paper that is there, unless another is given. Returns the column after the text."""
        piece, marks = object() if has_right_to_left(text) else None, ""
        for cluster, columns in glyphs(text.translate(ASCII) if self.ascii else text):
            if not columns:
                marks += cluster
                continue
            end = x + columns
            if x >= 0 and end <= self.area.width and 0 <= y < self.area.height:
                self._make_room(x, end, y)
                self.cells[y][x:end] = [cluster] + [""] * (columns - 1)
                self.inks[y][x:end] = [ink] * columns
                self._pieces[y][x:end] = [piece] * columns
                if piece:
                    self._marks[x, y] = marks
                if paper:
                    self.papers[y][x:end] = [paper] * columns
            x, marks = end, ""
        return x

    def centre(self, within: Rect, y: int, text: str, ink: Ink = Ink.TEXT, paper: Paper | None = None) -> None:
        self.put(within.x + (within.width - width(text)) // 2, y, text, ink, paper)

    def fill(self, rect: Rect, paper: Paper) -> None:
        left, right = max(rect.x, 0), min(rect.right, self.area.width)
        if left >= right:
            return
        for y in range(max(rect.y, 0), min(rect.bottom, self.area.height)):
            self._make_room(left, right, y)
            self.cells[y][left:right] = " " * (right - left)
            self.inks[y][left:right] = [Ink.TEXT] * (right - left)
            self.papers[y][left:right] = [paper] * (right - left)
            self._pieces[y][left:right] = [None] * (right - left)

    def recolour(self, rect: Rect, ink: Ink, paper: Paper) -> None:
        for y in range(max(rect.y, 0), min(rect.bottom, self.area.height)):
            for x in range(max(rect.x, 0), min(rect.right, self.area.width)):
                self.inks[y][x], self.papers[y][x] = ink, paper

    def border(self, rect: Rect, signs: str, ink: Ink) -> None:
        """Draw a border from six signs: the corners in reading order, then the level and the upright line."""
        level = signs[4] * (rect.width - 2)
        self.put(rect.x, rect.bottom - 1, signs[2] + level + signs[3], ink)
        self.put(rect.x, rect.y, signs[0] + level + signs[1], ink)
        for y in range(rect.y + 1, rect.bottom - 1):
            self.put(rect.x, y, signs[5], ink)
            self.put(rect.right - 1, y, signs[5], ink)

    def buttons(self, within: Rect, y: int, buttons: Sequence[Button]) -> None:
        """A centred row of keys and what they do, each of which can be clicked."""
        buttons = _shortened(buttons, within.width)
        needed = sum(button.width for button in buttons)
        gap = max(1, min(3, (within.width - needed) // max(1, len(buttons))))
        x = within.x + max(0, (within.width - needed - gap * (len(buttons) - 1)) // 2)
        for button in buttons:
            self.spot(Rect(x, y, button.width, 1), button.key)
            parts, at = [(cap(button.key), Ink.GOLD), (button.label, Ink.TEXT)], x
            # A reader takes a key to belong to the words that come after it.
            for text, ink in reversed(parts) if is_right_to_left() and button.label else parts:
                at = self.put(at, y, clip(text, within.right - at), ink) + 1
            x += button.width + gap

    def spot(self, rect: Rect, key: str | None) -> None:
        """Make a click here stand for a key, or for nothing. It covers the spots that were made before it."""
        self._spots.append((rect, key))

    def key_at(self, x: int, y: int) -> str | None:
        return next((key for rect, key in reversed(self._spots) if rect.holds(x, y)), None)

    def marks(self, y: int) -> dict[int, str]:
        """By column, the marks of direction to write after a cell, so that no text leaves the cells it was put in."""
        row, marks = self.cells[y], dict[int, str]()
        for piece, alike in groupby(range(len(row)), self._pieces[y].__getitem__) if any(self._pieces[y]) else ():
            written = [x for x in alike if piece and row[x]]
            while written and row[written[-1]] == " ":  # padding would go to the other end
                written.pop()
            while written and row[written[0]] == " ":
                del written[0]
            if not written:
                continue
            after = written[-1] + 1
            if row[after : after + 2] == [" ", " "] and ends_in_command("".join(row[written[0] : after])):
                written.append(after)
            before = next((x for x in reversed(range(written[0])) if row[x]), -1)
            owners = iter([x for x in written for _char in row[x]])
            for char in enclosed("".join(self._marks.get((x, y), "") + row[x] for x in written), is_right_to_left()):
                if char in MARKS:
                    marks[before] = marks.get(before, "") + char
                else:
                    before = next(owners)
        return marks

    def _make_room(self, left: int, right: int, y: int) -> None:
        """Blank a wide glyph that lies across either edge, since half of one cannot be shown."""
        row = self.cells[y]
        for edge in (left, right):
            if edge < len(row) and not row[edge]:
                start = next(x for x in range(edge, -1, -1) if row[x])
                end = next((x for x in range(edge, len(row)) if row[x]), len(row))
                row[start:end] = " " * (end - start)


def _shortened(buttons: Sequence[Button], room: int) -> Sequence[Button]:
    """The longest labels give way first, so that every key stays in view."""
    for columns in reversed(range(max((width(button.label) for button in buttons), default=0))):
        if sum(button.width + 1 for button in buttons) - 1 <= room:
            break
        buttons = [replace(button, label=clip(button.label, columns)) for button in buttons]
    return buttons
