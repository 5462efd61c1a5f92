"""The page of a match: its parts, drawn from back to front."""

from dataclasses import replace

from p2pspite.app.story_ import LoggedModel
from p2pspite.game.view import TableView
from p2pspite.peer.player import Event
from p2pspite.text.language import _

from ..board.layout import Layout
from ..board.scene import Flight, Scene
from ..board.table import draw_table
from ..toolkit.grid import Grid
from ..toolkit.measure import clip
from ..toolkit.panels import Line, draw_keys, draw_status, draw_tail
from ..toolkit.theme import Ink
from ..toolkit.window import HungUp, UserInput, Window
from . import captions
from .controls import Controls, Requests
from .keys import Hotkey
from .lobby import draw_lobby
from .sequels import Closable


class MatchPage:
    def __init__(self, window: Window, requests: Requests) -> None:
        self.model = LoggedModel()
        self._controls = Controls(window, self.model, requests)
        self.turn = self._controls.turn
        self.flight: Flight | None = None
        self.long_wait = False
        self.cover: Closable | None = None  # a page that has been opened from the closing screen

    def hear(self, event: Event) -> None:
        self.model.hear(event)
        self._controls.hear(event)

    def handle(self, given: UserInput) -> None:
        if self.cover and not self.cover.closed.is_set() and not isinstance(given, HungUp):
            self.cover.handle(given)
        else:
            self._controls.handle(given)

    def draw(self, grid: Grid) -> None:
        if self.cover and not self.cover.closed.is_set():
            self.cover.draw(grid)
            return
        model, controls, layout = self.model, self._controls, Layout.of(grid.area, self.model.rules)
        room = layout.felt if model.view else replace(layout.felt, width=grid.area.width)
        grid.title = captions.window_title(model)
        draw_status(grid, captions.titles(model), captions.states(model))
        grid.spot(replace(grid.area, height=1), Hotkey.RULES.key)
        if model.view:
            grid.spot(layout.felt, "esc")
            draw_table(grid, layout, self._scene(model.view))
            if layout.log:
                draw_tail(grid, layout.log, model.log)
                grid.spot(layout.log, Hotkey.LOG.key)
        elif model.seated:
            draw_lobby(grid, room, model, controls.arranger, self.long_wait)
        else:
            room = controls.join_requests.draw(grid, grid.area.inset(0, 1))
            draw_lobby(grid, room, model, controls.arranger, self.long_wait)
            grid.mouse = controls.has_mouse
        if model.seated:
            panel = controls.join_requests.draw(grid, layout.talk)
            prompt, parts = self._prompt(), captions.talk(model, not layout.log, panel)
            log, talk = ([line for line in part if line not in prompt] for part in parts)
            draw_tail(grid, panel, log, [*talk, *prompt])
            grid.spot(panel, Hotkey.LOG.key)
        elif controls.aside:
            grid.centre(room, room.bottom - 1, clip(controls.aside, room.width), Ink.GOLD)
        controls.dialogs.draw(grid, room)
        if controls.chat.is_open:
            controls.chat.draw(grid, _("Say:"))
        else:
            covered, holding = controls.dialogs.front is not None, self.turn.mover.picked is not None
            keys = captions.keys(model, covered, holding, controls.has_mouse)
            if not controls.is_busy and (answers := controls.join_requests.buttons):
                keys = [*answers, *keys[-2:]]  # help, and the way out
            draw_keys(grid, keys)

    def _scene(self, view: TableView) -> Scene:
        model = self.model
        seat = None if model.is_onlooker else view.seat
        return Scene(
            view=view,
            names=model.names,
            score=model.score,
            hands={} if seat is None else {seat: self.turn.mover.slots},
            player=None if model.bot_has_seat else seat,
            recent=model.recent,
            marks=self.turn.marks(),
            flight=self.flight,
            dragged_to=self._controls.dragger.held_at,
            computers=model.computers if model.is_remote else (),
            shared=model.seated.shared if model.seated else (),
            away=model.away,
        )

    def _prompt(self) -> list[Line]:
        model = self.model
        if aside := self._controls.aside:
            return [Line(aside, Ink.NEWS)]
        if view := self.turn.wanted:
            trouble = [captions.waiting(model)] if model.is_cut_off else []
            return [*trouble, self.turn.prompt(view)]
        way_out = _("To stop waiting, press {key}: you can keep the match or close it.")
        if model.closed_link:
            way_out = _("To close it here too, press {key}.")
        return [captions.waiting(model), *[Line(way_out.format(key=Hotkey.QUIT.cap), Ink.SOFT)] * model.awaits_absent]
