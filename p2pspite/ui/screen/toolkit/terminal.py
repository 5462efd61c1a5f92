"""The terminal, through urwid: taking it over, showing a page on it, and giving it back."""

import os
import signal
import sys
import unicodedata
from collections.abc import AsyncIterator, Hashable, Sequence
from contextlib import asynccontextmanager, redirect_stdout, suppress
from functools import partial
from itertools import groupby
from typing import Literal

import trio
import urwid

from p2pspite.protocol.printable import printable
from p2pspite.store.settings import Display
from p2pspite.tasks import Wakeup, beside
from p2pspite.text.language import _
from p2pspite.text.locales import speaks_utf8
from p2pspite.ui import keyboards

from .. import MIN_COLUMNS, MIN_ROWS
from .grid import Grid
from .measure import width, wrap
from .page_protocol import Click, Drag, Drop, HungUp, Key, Page, UserInput
from .panels import draw_status
from .theme import Ink, Paper, palette_entry

_TRUE_COLOUR = 2**24
_BUTTON_KEYS = {3: "right click", 4: "wheel up", 5: "wheel down"}
_AMBIGUOUS = "─♠◆→"  # Unicode leaves the width of these open, and East Asian terminals often give them two columns

_Raw = str | tuple[str, int, int, int] | tuple[str, int, int]


class Terminal(urwid.Widget):
    """The one widget, which fills the window with a page."""

    _sizing = frozenset([urwid.Sizing.BOX])

    def __init__(self, display: Display) -> None:
        super().__init__()
        self._display = display
        self.bell = display.bell
        self.touched_at = trio.current_time()
        self._utf8 = speaks_utf8()
        self._ascii = display.ascii or not self._utf8
        self._tells_of_ascii = False
        urwid.set_encoding("utf-8" if self._utf8 else sys.stdin.encoding.replace("_", "-"))  # as urwid spells it
        # Not sys.stdout, which marks the direction of whole lines: here `Grid.marks` does it. Nor the buffer that
        # Python flushes as it exits, which would fail once the terminal has closed.
        self._output = os.fdopen(sys.stdout.fileno(), "w", -1, sys.stdout.encoding, "replace", closefd=False)
        self._screen = urwid.display.raw.Screen(output=self._output, bracketed_paste_mode=True)
        self._screen.set_input_timeouts(complete_wait=0.05)  # how long Escape might yet be the start of an arrow
        if sys.platform != "win32":
            self._screen.tty_signal_keys(susp="undefined", keep=True)  # see `_suspend`
        self._colours = self._screen.colors  # to come back to
        if not display.colour or os.environ.get("NO_COLOR"):
            self._screen.set_terminal_properties(colors=1)
        self._events = urwid.TrioEventLoop()
        self._loop = urwid.MainLoop(
            self, screen=self._screen, event_loop=self._events, handle_mouse=display.mouse, input_filter=self._take
        )
        self._page: Page | None = None
        self._grid = Grid(0, 0)
        self._styles: set[str] = set()
        self._title = ""
        self._stale = Wakeup()
        self._pasting = False
        self._beside = ""
        self._pressed: str | None = None
        self._dragging = False

    @asynccontextmanager
    async def showing(self, page: Page) -> AsyncIterator[None]:
        """Show a page for the length of the block."""
        self._page = page
        try:
            # On Windows urwid asks for the window's size only if it is writing to sys.stdout.
            with keyboards.using(lambda: self._display.keys), redirect_stdout(self._output), self._loop.start():
                self._measure_signs()
                async with beside(partial(self._read, page), self._keep_fresh):
                    self._redraw()
                    yield
        finally:
            self._page = None
            with suppress(OSError):
                self._output.close()

    def refresh(self) -> None:
        self._stale.give()

    def restyle(self, display: Display) -> None:
        """In place, since giving the terminal back and taking it again would show the shell for a moment."""
        old, self._display = self._display, display
        self._loop.handle_mouse = display.mouse
        if display.bell != old.bell:  # otherwise it stays as a key has set it
            self.bell = display.bell
        if display.colour != old.colour and not os.environ.get("NO_COLOR"):
            self._colours = self._screen.colors if old.colour else self._colours
            self._screen.set_terminal_properties(colors=self._colours if display.colour else 1)
        if display.ascii != old.ascii:
            self._ascii = display.ascii or not self._utf8
            self._measure_signs()
            self._screen.clear()

    def ring(self) -> None:
        if self.bell and self._page and self._screen.started:
            self._screen.bell()

    def copy(self, text: str) -> None:
        self._screen.copy_to_clipboard(text)

    def render(self, size: tuple[int, int], focus: bool = False) -> urwid.Canvas:  # type: ignore[override]
        self._grid = grid = Grid(*size, ascii=self._ascii)
        if not self._fits():
            draw_too_small(grid)
        elif self._page:
            self._page.draw(grid)
            if self._tells_of_ascii:
                draw_status(
                    grid, [_("This terminal draws card signs too wide, so letters stand in, as with --ascii.")], []
                )
        rows = [self._runs(grid, y) for y in range(size[1])]
        return urwid.TextCanvas(
            [b"".join(text for _style, _charset, text in row) for row in rows],
            [[(style, len(text)) for style, _charset, text in row] for row in rows],
            [[(charset, len(text)) for _style, charset, text in row] for row in rows],
            cursor=grid.cursor,
            maxcol=size[0],
            check_width=False,
        )

    async def _read(self, page: Page) -> None:
        with suppress(urwid.InputClosedError):
            await self._events.run_async()
        self._page = None
        page.handle(HungUp())

    async def _keep_fresh(self) -> None:
        drawn = 0
        while True:
            await self._stale.since(drawn)
            drawn = self._stale.count
            self._redraw()

    def _redraw(self) -> None:
        """Draw now. Left to itself, urwid would wait until trio has nothing else to do."""
        self._invalidate()
        if not (self._page and self._screen.started):
            return
        self._loop.draw_screen()
        if self._fits():
            self._screen.set_mouse_tracking(self._grid.mouse and self._display.mouse)
            if (title := printable(self._grid.title)) != self._title:
                self._title = title
                self._screen.set_title(title if self._utf8 else in_ascii(title))
            self._screen.flush()

    def _fits(self) -> bool:
        return self._grid.area.width >= MIN_COLUMNS and self._grid.area.height >= MIN_ROWS

    def _measure_signs(self) -> None:
        """Ask where the cursor is after some signs. The answer comes as input, if at all, so nothing waits for it.

        The locale would only be a guess: the width is a setting of the terminal. A report from the first row would look
        like F3 with a modifier, hence the second.
        """
        if not self._ascii:
            self._screen.write(f"\x1b[2;1H{_AMBIGUOUS}\x1b[6n\x1b[2K\x1b[H")

    def _suspend(self) -> None:
        """Ctrl-Z comes as a key, so that the terminal is given back before anything stops.

        As a signal it would stop a script that started us at once. The shell would take the terminal, our giving it
        back would stop us as a background job, and after `fg` we would go on to stop ourselves a second time.
        """
        if sys.platform != "win32":
            self._screen.stop()
            os.killpg(os.getpgrp(), signal.SIGTSTP)
            self._screen.start()
            self._loop.screen_size = None  # the window may have changed meanwhile

    def _take(self, inputs: Sequence[_Raw], _codes: list[int]) -> list[str | tuple[str, int, int, int]]:
        """Give all input to the page, and leave urwid only a change of size."""
        for raw in inputs:
            if (given := self._translate(raw)) and self._page and self._fits():
                self.touched_at, self._tells_of_ascii = trio.current_time(), False
                self._page.handle(given)
        if "window resize" in inputs:
            self._invalidate()
            self.refresh()
            return ["window resize"]
        self._redraw()
        return []

    def _translate(self, raw: _Raw) -> UserInput | None:
        match keyboards.in_latin(raw) if isinstance(raw, str) else raw:
            case "begin paste" | "end paste":
                self._pasting = raw == "begin paste"
            case "ctrl l":
                self._screen.clear()
            case "ctrl c" if not self._pasting:  # from a terminal that reports it as a key
                signal.raise_signal(signal.SIGINT)
            case "ctrl z" if not self._pasting:
                self._suspend()
            case ("cursor position", int(column), 1) if column > len(_AMBIGUOUS):
                self._ascii = self._tells_of_ascii = True
                self._screen.clear()
            case "window resize" | "focus in" | "focus out":
                pass
            case str(name):
                self._beside = self._beside if self._pasting else keyboards.after(self._beside, name)
                return Key(name, self._pasting, self._beside)
            case (event, button, _, _) if event.endswith("press") and button in _BUTTON_KEYS:
                return Key(_BUTTON_KEYS[button])
            case (event, 0 | 1, x, y):  # some terminals do not say which button was let go
                return self._follow_mouse(event.split()[-1], x, y)
        return None

    def _follow_mouse(self, action: str, x: int, y: int) -> UserInput | None:
        """A press is a click if it is let go on the same spot, and a drag once it has left that spot."""
        here, pressed = self._grid.key_at(x, y), self._pressed
        if action == "press":
            self._pressed, self._dragging = here, False
        elif pressed and action == "drag" and (self._dragging or here != pressed):
            self._dragging = True
            return Drag(pressed, x, y)
        elif pressed and action == "release":
            self._pressed = None
            if self._dragging:
                return Drop(here)
            return Click(pressed) if here == pressed else None
        return None

    def _runs(self, grid: Grid, y: int) -> list[tuple[Hashable, Literal["0", "U"] | None, bytes]]:
        """A row as urwid wants it: stretches of one style. Those marked "U" reach the terminal unchanged."""
        runs: list[tuple[Hashable, Literal["0", "U"] | None, bytes]] = []
        x, marks = 0, grid.marks(y)
        for (ink, paper), alike in groupby(zip(grid.inks[y], grid.papers[y], strict=True)):
            style = self._style(ink, paper)
            end = x + len(list(alike))
            cells = grid.cells[y][x:end]
            text = "".join(cells)
            if not self._utf8:
                runs.append((style, None, (text if text.isascii() else "".join(map(in_ascii, cells))).encode()))
            elif not marks and (text.isascii() or not any(map(_doubtful, cells))):
                runs.append((style, None, text.encode()))
            else:
                # Terminals disagree about the width of emoji and joined letters, and one that is off by a column
                # would shift the rest of the row. So clear the glyph's cells, write it with wrapping off, and then
                # put the cursor where it belongs.
                for column, cell in enumerate(cells, x + 1):
                    if _doubtful(cell) or column - 1 in marks:
                        runs.append((style, "U", f"\x1b[?7l{' ' * width(cell)}\x1b[{column}G".encode()))
                        runs.append((style, None, (cell + marks.get(column - 1, "")).encode()))
                        runs.append((style, "U", f"\x1b[?7h\x1b[{column + width(cell)}G".encode()))
                    elif cell:
                        runs.append((style, None, cell.encode()))
            x = end
        return runs

    def _style(self, ink: Ink, paper: Paper) -> str:
        # urwid would round true colours to the nearest of 256, and the felt would come out grey.
        true_colour = self._screen.colors == _TRUE_COLOUR
        name = f"{ink.name} {paper.name} {true_colour}"
        if name not in self._styles:
            self._styles.add(name)
            self._screen.register_palette_entry(name, *palette_entry(ink, paper, true_colour))
        return name


def _doubtful(cell: str) -> bool:
    return len(cell) > 1 or cell >= "\u2670"  # past the suits, the last signs that the table itself depends on


_NEAREST = str.maketrans("ß„“”‚‘’–\u00a0", "s\"\"\"'''- ")


def in_ascii(text: str) -> str:
    """Text of the same width, with letters stripped of their accents and question marks for the rest."""
    bare = unicodedata.normalize("NFD", text.translate(_NEAREST)).encode("ascii", "ignore").decode()
    return bare if len(bare) == width(text) else bare[: width(text)].ljust(width(text), "?")


def draw_too_small(grid: Grid) -> None:
    area = grid.area
    message = _(
        "This window is too small: {size}. The table needs {needed}. "
        "Make it larger, or leave with Ctrl-C and use --ui web, for your browser, or --ui plain."
    ).format(size=f"{area.width}x{area.height}", needed=f"{MIN_COLUMNS}x{MIN_ROWS}")
    lines = wrap(message, max(1, area.width - 2))
    for y, line in enumerate(lines, max(0, (area.height - len(lines)) // 2)):
        grid.centre(area, y, line, Ink.STRONG)
