"""The page of a match: its parts, drawn from back to front."""

from dataclasses import replace

from p2pspite.app.narration import LoggedModel
from p2pspite.app.prompts import Remark, waiting, window_title
from p2pspite.game.view import TableView
from p2pspite.peer.player import Event
from p2pspite.text.language import _

from ..board.layout import Layout
from ..board.scene import Flight, Scene, short_names
from ..board.table import draw_table
from ..toolkit.grid import Grid, cap
from ..toolkit.measure import clip
from ..toolkit.panels import draw_keys, draw_status, draw_tail, inked
from ..toolkit.theme import Ink
from ..toolkit.window import UserInput, Window
from . import captions
from .controls import Controls, Requests
from .keys import Hotkey
from .lobby import draw_lobby


class MatchPage:
    def __init__(self, window: Window, requests: Requests, bot_has_seat: bool) -> None:
        self.model = LoggedModel(bot_has_seat, short_names)
        self._controls = Controls(window, self.model, requests)
        self.turn = self._controls.turn
        self.flight: Flight | None = None
        self.long_wait = False

    def hear(self, event: Event) -> None:
        self.model.hear(event)
        self._controls.hear(event)

    def handle(self, given: UserInput) -> None:
        self._controls.handle(given)

    def draw(self, grid: Grid) -> None:
        model, controls, layout = self.model, self._controls, Layout.of(grid.area, self.model.rules)
        room = layout.felt if model.view else replace(layout.felt, width=grid.area.width)
        grid.title = window_title(model)
        draw_status(grid, captions.titles(model), captions.states(model))
        grid.spot(replace(grid.area, height=1), Hotkey.RULES.key)
        if model.view:
            grid.spot(layout.felt, "esc")
            draw_table(grid, layout, self._scene(model.view))
            if layout.log:
                draw_tail(grid, layout.log, [*map(inked, model.log[-layout.log.height :])])
                grid.spot(layout.log, Hotkey.LOG.key)
        elif model.seated:
            draw_lobby(grid, room, model, controls.arranger, self.long_wait)
        else:
            room = controls.join_requests.draw(grid, grid.area.inset(0, 1))
            draw_lobby(grid, room, model, controls.arranger, self.long_wait)
            grid.mouse = controls.has_mouse
        if model.seated:
            panel = controls.join_requests.draw(grid, layout.talk)
            prompt, parts = [*map(inked, self._prompt())], captions.talk(model, not layout.log, panel)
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
            keys = captions.keys(model, covered, holding, controls.has_mouse, controls.leave)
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

    def _prompt(self) -> list[Remark]:
        model = self.model
        if aside := self._controls.aside:
            return [Remark(aside, "news")]
        if view := self.turn.wanted:
            return [*[waiting(model)] * model.is_cut_off, self.turn.prompt(view, cap)]
        way_out = _("To stop waiting, press {key}: you can keep the match or close it.")
        if model.closed_link:
            way_out = _("To close it here too, press {key}.")
        return [waiting(model), *[Remark(way_out.format(key=Hotkey.QUIT.cap), "soft")] * model.awaits_absent]
