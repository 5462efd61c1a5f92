"""Filling in a form with keys and clicks.

Outside a text, a letter means nothing, and nor does Enter or a row's digit until an arrow or a click has followed.
So no sentence chooses a row.
"""

import unicodedata
from collections.abc import Callable, Sequence

import trio

from p2pspite.app.forms import QUIT, Action, Choice, Form, Row, Text
from p2pspite.text.language import _

from .dialogs import YES
from .editor import Field
from .page_protocol import Click, HungUp, Key, UserInput, key_of

_SAME_AS = {
    "shift tab": "up",
    "wheel up": "up",
    "tab": "down",
    "wheel down": "down",
    " ": "right",
    "right click": "esc",
}
_MEANINGFUL = ("up", "down", "home", "end", "page up", "page down", "left", "right", "enter", "esc")
_MOST_DIGITS = 6
_PAGE = 10  # rows


def _digit_of(key: str) -> int | None:
    """In any script."""
    return unicodedata.decimal(key, None) if len(key) == 1 else None


def spot_of(row: Row, key: str = "enter") -> str:
    """What a click on a row stands for. It names the row, since a list may change between a frame and a click."""
    return f"{key}\0{row.key}"


def numbered(form: Form) -> Sequence[Row]:
    """The rows that a digit chooses. Where there is something to fill in, a digit is a value instead."""
    is_menu = all(isinstance(row, Action) for row in form.rows)
    return [row for row in form.rows if row.key != QUIT][:9] if is_menu else ()


class FormInput:
    def __init__(self, form: Callable[[], Form], at: str = "") -> None:
        self.form = form
        self._at = at
        self._field: tuple[str, Field] | None = None
        self._digits = ""  # typed into the pointed row so far
        self._before: object = None  # its value until then
        self._is_entered = False  # Enter has ended the number
        self.stray = False  # a key has meant nothing, and no row has been pointed to since
        self.answer: str | None = None
        self.closed = trio.Event()

    def pointed(self, form: Form) -> Row | None:
        """Until the player points somewhere it is the first row, whichever that becomes."""
        return next((row for row in form.rows if row.key == self._at), next(iter(form.rows), None))

    def refusal(self, form: Form) -> str:
        """Why the digits that have been typed are not taken, or not yet."""
        row = self.pointed(form)
        if not (self._digits and isinstance(row, Choice) and row.numbers) or int(self._digits) in row.numbers:
            return ""
        message = _("{value!r} is not a whole number from {least} to {most}.")
        return message.format(value=int(self._digits), least=row.numbers[0], most=row.numbers[-1])

    def field(self, row: Text) -> Field:
        if not self._field or (self._field[0], self._field[1].text) != (row.key, row.value):
            self._field = row.key, Field(row.value)
        return self._field[1]

    def handle(self, given: UserInput) -> None:
        if self.closed.is_set():
            return
        form = self.form()
        match given:
            case HungUp():
                self.closed.set()
            case Click(spot):
                self.stray, self._digits = False, ""
                self._click(form, spot)
            case Key() if self._type(form, given):
                self.stray = False
            case Key():
                self.stray = not self._press(form, key_of(given) or "")

    def _click(self, form: Form, spot: str) -> None:
        meant, is_row, key = spot.partition("\0")
        if not is_row:  # one of the keys in the bottom line
            if spot == "q" and form.is_last:
                self._close(QUIT)
            else:
                self._press(form, spot)
        elif row := next((one for one in form.rows if one.key == key), None):
            self._at = key
            if isinstance(row, Choice):
                self._step(row, -1 if meant == "left" else 1)
            elif isinstance(row, Action):
                self._close(key)

    def _type(self, form: Form, key: Key) -> bool:
        """Whether the key has gone into a text."""
        row = self.pointed(form)
        if not isinstance(row, Text) and len(key.name) == 1 and (key.pasted or key.name != " "):
            row = next((one for one in form.rows if one.key == form.catch_all), None)
        if not isinstance(row, Text):
            return False
        if key.pasted and len(key.name) > 1:  # such as the end of a line that was copied whole
            return True
        field = self.field(row)
        if not field.edit(key.name):
            return False
        self._at = row.key
        row.set(field.text)
        return True

    def _press(self, form: Form, key: str) -> bool:
        """Whether Enter may choose after this key."""
        row, meant = self.pointed(form), _SAME_AS.get(key, key)
        if key == YES and self._at == QUIT:
            self._close(QUIT)
        elif isinstance(row, Choice) and row.numbers and self._type_number(row, key):
            pass
        elif not self.stray and (digit := _digit_of(key)) and digit <= len(rows := numbered(form)):
            self._close(rows[digit - 1].key)
        elif meant == "esc" and not form.is_last:
            self._close(None)
        elif key == "q" and form.is_last:
            self._at = QUIT
            return False
        elif not row or meant not in _MEANINGFUL or (self.stray and key in ("enter", " ")):
            self._at = "" if self._at == QUIT and key != "enter" else self._at
            return False
        elif isinstance(row, Choice) and meant in ("left", "right", "enter"):
            self._step(row, -1 if meant == "left" else 1)
        elif key == "enter" and (isinstance(row, Action) or (isinstance(row, Text) and row.submits)):
            self._close(row.key)
        else:
            self._at = form.rows[_moved(form.rows.index(row), len(form.rows), meant)].key
        return True

    def _type_number(self, row: Choice, key: str) -> bool:
        """Whether the key belongs to a number. While that is out of range, the row has the value that it had."""
        if self._digits and key in ("enter", " "):
            self._is_entered = True
            return True
        if (digit := _digit_of(key)) is not None:
            if self._is_entered or not self._digits:
                self._digits, self._before = "", row.value
            self._digits = f"{self._digits}{digit}"[:_MOST_DIGITS]
        elif self._digits and key == "backspace":
            self._digits = self._digits[:-1]
        else:
            self._digits = ""
            return False
        self._is_entered = False
        value = int(self._digits) if self._digits and int(self._digits) in row.numbers else self._before
        if value != row.value:
            row.set(value)
        return True

    def _step(self, row: Choice, step: int) -> None:
        values = list(row.options)
        if row.value not in values:  # a number that was typed
            values = sorted([*values, row.value])
        row.set(values[(values.index(row.value) + step) % len(values)])

    def _close(self, answer: str | None) -> None:
        self.answer, self._at = answer, answer or self._at
        self.closed.set()


def _moved(index: int, count: int, key: str) -> int:
    around = {"up": index - 1, "down": index + 1, "enter": index + 1}
    along = {"home": 0, "end": count, "page up": index - _PAGE, "page down": index + _PAGE}
    return around[key] % count if key in around else max(0, min(along.get(key, index), count - 1))
