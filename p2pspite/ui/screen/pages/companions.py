"""The page of those whose seats this program runs: a phone's QR code and link, a new link, and a stand-in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from p2pspite.app.match_model import Model
from p2pspite.peer.player import Command, CompanionState, NewLink, StandIn
from p2pspite.text import companions as words
from p2pspite.text.language import _
from p2pspite.ui import qr_code

from ..toolkit.dialogs import Dialog, DialogStack, question
from ..toolkit.grid import Button, Grid, Rect
from ..toolkit.panels import Line, draw_rows, rows_of
from ..toolkit.theme import Ink, Paper
from .keys import Hotkey

_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1}
_LEAST_WORDS = 30  # columns beside the code


class CompanionsPage:
    """It comes up by itself for each link that is new, and goes once the last has been used."""

    def __init__(self, model: Model, dialogs: DialogStack, send: Callable[[Command], None]) -> None:
        self._model, self._dialogs, self._send = model, dialogs, send
        self._number: int | None = None  # of whoever is shown
        self._offered: set[tuple[str, ...]] = set()
        self._awaits_use, self._address = False, 0

    @property
    def shown(self) -> CompanionState | None:
        return next((one for one in self._model.companions.people if one.number == self._number), None)

    def open(self) -> None:
        self._show(min(self._model.companions.people, key=lambda one: (not one.links, one.is_connected)))

    def follow(self) -> None:
        if self._awaits_use and not (self.shown and self.shown.links):
            self._show(None)
        fresh = [one for one in self._model.companions.people if one.links and one.links not in self._offered]
        if fresh and (not self.shown or self.shown in fresh):
            self._show(fresh[0])

    def buttons(self, one: CompanionState) -> list[Button]:
        people = self._model.companions.people
        buttons = [Button("right", _("next person"))] * (len(people) > 1)
        buttons += [Hotkey.ADDRESS.button(_("another address"))] * (len(one.links) > 1)
        buttons += [Hotkey.NEW_LINK.button(_("new link"))] * one.is_phone
        if self._model.in_match:
            buttons.append(Hotkey.STAND_IN.button(_("give it back") if one.has_stand_in else _("stand in")))
        return [*buttons, Button("esc", _("close"))]

    def press(self, one: CompanionState, key: str, clicked: bool) -> None:
        people = self._model.companions.people
        if key in _STEPS:
            self._show(people[(people.index(one) + _STEPS[key]) % len(people)])
        elif key == Hotkey.ADDRESS.key:
            self._address += 1
        elif key == Hotkey.NEW_LINK.key and one.is_phone:
            renew = partial(self._send, NewLink(one.number))
            self._dialogs.open(question(_("Make a new link?"), renew, about=words.before_new_link()))
        elif key == Hotkey.STAND_IN.key and self._model.in_match:
            asked = stand_in(self._send, not one.has_stand_in, words.called(one), one.number)
            self._dialogs.confirm(asked, clicked or one.has_stand_in)
        elif key in ("esc", "right click", Hotkey.COMPANIONS.key):
            self._show(None)
            self.follow()

    def draw(self, grid: Grid, within: Rect, one: CompanionState) -> None:
        grid.fill(within, Paper.PANEL)
        grid.spot(within, None)
        lines, room = [Line(words.state(one), Ink.GOLD)], within.inset(1, 0)
        if one.links:
            link = one.links[self._address % len(one.links)]
            code, room = qr_code.in_blocks(link, inks_dark=True), replace(room, height=room.height - 1)
            grid.centre(room, room.bottom, link, Ink.STRONG)
            grid.mouse = False  # so that it can be selected
            if not grid.ascii and len(code) <= room.height and len(code[0]) + _LEAST_WORDS <= room.width:
                room = room.middle(min(room.width, len(code[0]) + 60), room.height)
                for y, row in enumerate(code, room.middle(0, len(code)).y):
                    grid.put(room.x, y, row, Ink.CODE, Paper.CODE)
                room = Rect(room.x + len(code[0]) + 2, room.y, room.width - len(code[0]) - 2, room.height)
            lines = [Line(words.how_to_open(one), Ink.GOLD), Line(), Line(words.link_is_private())]
            lines += [Line(), *(Line(one, Ink.NEWS) for one in words.unreached(self._model.companions))]
        rows = rows_of(lines, room.width)
        rows = [row for row in rows if row.width or len(rows) <= room.height][: room.height]
        draw_rows(grid, room.x, room.middle(0, len(rows)).y, rows)

    def _show(self, one: CompanionState | None) -> None:
        self._number, self._address, self._awaits_use = one.number if one else None, 0, bool(one and one.links)
        self._offered.add(one.links if one else ())


def stand_in(send: Callable[[Command], None], on: bool, name: str, number: int | None = None) -> Dialog:
    act = partial(send, StandIn(on, number))
    return question(words.ask_of_stand_in(on, name), act, about=words.before_standing_in() * on)
