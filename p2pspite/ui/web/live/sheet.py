"""All that a browser shows but the table is a sheet: some words, and rows to press, choose from or type in."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import partial

from p2pspite.app.forms import Action, Choice, Form, Row, Section, Text
from p2pspite.app.guidance import Remark
from p2pspite.game.view import Stack
from p2pspite.protocol.printable import printable
from p2pspite.text.cards import card_names
from p2pspite.text.language import _
from p2pspite.ui import qr_code

Act = Callable[[], None]


@dataclass(frozen=True, slots=True)
class Press:
    key: str
    label: str
    act: Act
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str  # a message names the sheet that it answers, so that a late one cannot fall on the next
    title: str
    lines: Sequence[Remark] = ()
    rows: Sequence[Row | Press] = ()
    back: Act | None = None
    answer: Callable[[str], None] = lambda _key: None  # for a row that submits
    alerts: Sequence[Remark] = ()
    stacks: Sequence[tuple[str, Stack]] = ()
    link: str = ""  # to show as a QR code
    file: tuple[str, str] | None = None  # to save: its name and text
    to_copy: str | None = None
    headline: str = ""
    logo: bool = False
    at: str = ""
    from_end: bool = False

    @classmethod
    def to_read(cls, name: str, title: str, sections: Sequence[Section], back: Act) -> "Sheet":
        lines = [one for heading, texts in sections for one in (Remark(heading, "gold"), *map(Remark, texts))]
        return cls(name, title, lines, back=back)

    def handle(self, message: object) -> None:
        if not isinstance(message, dict) or message.get("sheet") != self.name:
            return
        match next((row for row in self.rows if row.key == message.get("key")), None), message:
            case None, {"back": True} if self.back:
                self.back()
            case Press(act=act), _:
                act()
            case Action(key), _:
                self.answer(key)
            case Choice() as row, {"value": int(at)} if 0 <= at < len(row.options):
                row.set(list(row.options)[at])
            case Text() as row, {"value": str(text)}:
                row.set(printable(text))
                if row.submits and message.get("submit"):
                    self.answer(row.key)

    def as_object(self) -> dict[str, object]:
        return {
            "name": self.name,
            "title": self.title,
            "headline": self.headline,
            "logo": self.logo,
            "lines": [astuple(line) for line in self.lines if line.text],
            "alerts": [astuple(line) for line in self.alerts if line.text],
            "rows": [_row(row) for row in self.rows],
            "stacks": [(label, [*map(str, cards)], card_names(cards) or _("empty")) for label, cards in self.stacks],
            "link": self.link,
            "code": ["".join("01"[dark] for dark in row) for row in qr_code.modules(self.link)] if self.link else [],
            "file": self.file,
            "to_copy": self.to_copy,
            "closes": self.back is not None,
            "at": self.at,
            "from_end": self.from_end,
        }


def sheet_of(name: str, form: Form, answer: Callable[[str | None], None], at: str) -> Sheet:
    return Sheet(
        name,
        form.title,
        [*map(Remark, form.notes)],
        form.rows,
        None if form.is_last or form.is_first else partial(answer, None),
        answer,
        [Remark(form.problem, "bad"), Remark(form.warning, "news"), Remark(form.busy, "soft")],
        headline=form.headline,
        logo=form.logo,
        at=at,
    )


def _row(row: Row | Press) -> dict[str, object]:
    facts: dict[str, object] = {"key": row.key, "label": row.label, "about": getattr(row, "about", "")}
    match row:
        case Choice(value=bool(on)):
            return facts | {"kind": "switch", "value": on}
        case Choice(value=value, options=options):
            at = list(options).index(value) if value in options else -1
            return facts | {"kind": "choice", "value": at, "options": [*options.values()]}
        case Text(value=value):
            return facts | {
                "kind": "text",
                "value": value,
                "blank": row.blank,
                "secret": row.secret,
                "submits": row.submits,
            }
    return facts | {"kind": "action", "detail": row.detail}
