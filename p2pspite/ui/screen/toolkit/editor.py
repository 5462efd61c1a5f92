"""A line of text with a cursor in it, and the editor that types one in the bottom bar."""

from collections.abc import Callable

from p2pspite.text.language import _

from .grid import Button, Grid, Rect
from .measure import clip, glyphs, width
from .page_protocol import Click, Key, UserInput
from .panels import draw_keys
from .theme import Ink

_LONGEST = 200


class Field:
    def __init__(self, text: str = "") -> None:
        self._before = text  # the cursor
        self._after = ""

    @property
    def text(self) -> str:
        return self._before + self._after

    def edit(self, key: str) -> bool:
        """Whether it is a key for editing."""
        before, after = self._before, self._after
        match key:
            case "backspace":
                before = before[:-1]
            case "delete":
                after = after[1:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "ctrl a":
                before, after = "", before + after
            case "end" | "ctrl e":
                before, after = before + after, ""
            case "ctrl u":
                before = ""
            case "ctrl w":
                before = before[: before.rstrip().rfind(" ") + 1]
            case _ if len(key) == 1:
                before += key if len(before + after) < _LONGEST else ""
            case _:
                return False
        self._before, self._after = before, after
        return True

    def draw(self, grid: Grid, line: Rect, secret: bool = False) -> None:
        before, after = ("*" * len(part) if secret else part for part in (self._before, self._after))
        shown = list(glyphs(before))
        while sum(columns for _cluster, columns in shown) >= line.width:
            del shown[0]
        text = "".join(cluster for cluster, _columns in shown)
        grid.cursor = line.x + width(text), line.y
        for cluster, _columns in glyphs(after):
            if width(text + cluster) > line.width:
                break
            text += cluster
        grid.put(line.x, line.y, text, Ink.STRONG)  # in one piece, since it may run from right to left


class Editor:
    """Enter sends the line. Escape closes the editor, and keeps the line for later."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self.is_open = False
        self._field = Field()

    def handle(self, given: UserInput) -> bool:
        """Whether the input was for the editor."""
        match given:
            case Key("enter" | "esc" as key, pasted=False) | Click("enter" | "esc" as key) if self.is_open:
                self.is_open = False
                if key == "enter":
                    self._finish()
            case Key(key, pasted) if self.is_open:
                self._field.edit(" " if pasted and len(key) > 1 else key)
            case _:
                return False
        return True

    def draw(self, grid: Grid, label: str) -> None:
        bar, buttons = draw_keys(grid, []), [Button("enter", _("send")), Button("esc", _("later"))]
        keys = min(sum(button.width + 2 for button in buttons), bar.width // 2)
        grid.buttons(Rect(bar.right - keys, bar.y, keys, 1), bar.y, buttons)
        x = grid.put(1, bar.y, clip(label, bar.width // 4) + " ", Ink.CHAT)
        self._field.draw(grid, Rect(x, bar.y, bar.right - keys - x - 1, 1))

    def _finish(self) -> None:
        if text := self._field.text.strip():
            self._send(text)
        self._field = Field()
