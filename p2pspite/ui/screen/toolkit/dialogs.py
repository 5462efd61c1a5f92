"""Sheets that lie over a page: which one is in front, the keys that it takes, and how it is drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from p2pspite.text.language import _, pgettext

from . import letters
from .grid import ROUND, Button, Grid, Rect, cap
from .measure import clip, width
from .panels import Line, draw_rows, rows_of
from .theme import Ink, Paper

# No word holds it, and no move ends with it, so a slip from a card's letter to the next one says yes to nothing.
YES = "0"
_CANCEL = ("esc", "right click")


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    lines: Sequence[Line]
    buttons: Sequence[Button] = field(default_factory=lambda: [Button("esc", _("close"))])
    headline: str = ""  # shown if there is room, and in large letters if they can spell it
    columns: int = 36  # at least, so that a sheet whose lines change keeps its width


@dataclass(frozen=True, slots=True, eq=False)
class Dialog:
    sheet: Callable[[], Sheet | None]  # asked for each frame, so that it follows play. None: nothing to show yet
    from_end: bool = False  # it opens scrolled to its end
    # Makes it a question, which the very next key answers. Its sheet's first button is yes, and any other key is no.
    on_yes: Callable[[], None] | None = None


def question(
    title: str, on_yes: Callable[[], None], stands: Callable[[], object] = lambda: True, about: str = ""
) -> Dialog:
    """What a letter opens in place of a step that cannot be taken back. It lapses once it no longer `stands`."""

    def sheet() -> Sheet | None:
        how = Line(_("Press {key} for yes. Any other key is no.").format(key=cap(YES)))
        buttons = [Button(YES, _("yes")), Button("esc", _("no"))]
        return Sheet(title, [*[Line(about)] * bool(about), how], buttons) if stands() else None

    return Dialog(sheet, on_yes=on_yes)


class DialogStack:
    """A dialog that opens takes the place of the one in front. Closing it uncovers `base`, or else the page."""

    def __init__(self, shortcuts: Mapping[str, Dialog]) -> None:
        self._shortcuts = shortcuts  # each key opens its dialog, and closes it again
        self.base: Dialog | None = None  # Escape puts it aside, and brings it back
        self.front: Dialog | None = None
        self._scroll = _Scroll()

    def open(self, dialog: Dialog | None) -> None:
        """None uncovers the page."""
        if dialog and not dialog.sheet():
            dialog = self.base
        if dialog is not self.front:
            self.front, self._scroll = dialog, _Scroll(from_end=dialog is not None and dialog.from_end)

    def close(self) -> None:
        self.open(self.base)

    def confirm(self, asked: Dialog, is_sure: bool) -> None:
        """Ask, unless the player `is_sure`, as one is who clicks on the step's own button."""
        if not is_sure:
            self.open(asked)
        elif asked.on_yes and asked.sheet():
            asked.on_yes()

    def press(self, key: str) -> bool:
        """Whether the key was one for the dialogs."""
        front = self.front
        if front and front.on_yes:
            if (sheet := front.sheet()) and key == sheet.buttons[0].key:
                front.on_yes()
            self.close()
        elif front and self._scroll.press(key):
            pass
        elif dialog := self._shortcuts.get(key):
            self.open(self.base if dialog is front else dialog)
        elif front and front is self.base and key in _CANCEL:
            self.open(None)
        elif front and front is not self.base and key in ("q", "enter", *_CANCEL):
            self.close()
        elif not front and self.base and key in ("enter", " ", *_CANCEL):
            self.open(self.base)
        else:
            return False
        return True

    def draw(self, grid: Grid, within: Rect) -> None:
        if sheet := self.front and self.front.sheet():
            _draw_sheet(grid, within, sheet, self._scroll)


@dataclass(slots=True)
class _Scroll:
    """How far a sheet has been scrolled. Drawing it keeps this within bounds."""

    from_end: bool = False
    rows: int = 0
    page: int = 1

    def press(self, key: str) -> bool:
        far = 10**6
        steps = {"up": -1, "down": 1, "wheel up": -3, "wheel down": 3, "home": -far, "end": far}
        step = (steps | {"page up": -self.page, "page down": self.page, " ": self.page}).get(key, 0)
        self.rows = max(0, self.rows + (-step if self.from_end else step))
        return step != 0


def _draw_sheet(grid: Grid, within: Rect, sheet: Sheet, scroll: _Scroll) -> None:
    longest = max(line.width for line in sheet.lines)
    room = min(
        max(longest, width(sheet.title), sum(button.width + 3 for button in sheet.buttons), sheet.columns),
        within.width - 8,
        96,
    )
    rows = rows_of(sheet.lines, room)
    *upper, lower = _in_rows(sheet.buttons, room + 4)
    foot = 3 + len(upper)
    headline: Sequence[str] = ()
    if sheet.headline and not grid.ascii and len(rows) + letters.ROWS + foot + 2 <= within.height:
        headline = letters.headline(sheet.headline, room)
    top = 1 + len(headline) + (len(rows) + len(headline) + foot + 2 <= within.height)
    scroll.page = min(len(rows), within.height - top - foot)
    hidden = len(rows) - scroll.page
    scroll.rows = min(scroll.rows, hidden)
    first = hidden - scroll.rows if scroll.from_end else scroll.rows

    box = within.middle(room + 6, top + scroll.page + foot)
    grid.spot(within, None)
    grid.fill(box, Paper.PANEL)
    grid.border(box, ROUND, Ink.SOFT)
    grid.centre(box, box.y, f" {clip(sheet.title, room)} ", Ink.GOLD)
    for y, text in enumerate(headline, box.y + 2):
        grid.centre(box, y, text, Ink.GOLD)
    draw_rows(grid, box.x + 3, box.y + top, rows[first : first + scroll.page])
    back, more = Button("page up", pgettext("scroll", "back")), Button("page down", pgettext("scroll", "more"))
    for buttons in upper:
        grid.buttons(box.inset(1, 0), box.bottom - 3, buttons)
    grid.buttons(box.inset(1, 0), box.bottom - 2, [*lower, *[back] * (first > 0), *[more] * (first < hidden)])
    if hidden:
        grid.put(box.right - 1, box.y + top + first * (scroll.page - 1) // hidden, "█", Ink.GOLD)


def _in_rows(buttons: Sequence[Button], room: int) -> list[Sequence[Button]]:
    """A second row is better than labels that are cut."""
    if len(buttons) < 3 or sum(button.width + 2 for button in buttons) <= room:
        return [buttons]
    half = (len(buttons) + 1) // 2
    return [buttons[:half], buttons[half:]]
