"""The page of a match: its parts, drawn from back to front, with the status line, the talk below it, and the keys."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from p2pspite.app.guidance import Remark, fairness, link_state, recap, resign_label, waiting, window_title, worst_link
from p2pspite.app.narration import LoggedModel
from p2pspite.app.pacing import PacedPlayer
from p2pspite.game.view import TableView
from p2pspite.peer.player import Changed, Event
from p2pspite.text import rules as rules_text
from p2pspite.text.language import _, all_of, joined, ngettext, pgettext

from ..board.layout import Layout
from ..board.scene import Flight, Scene, short_names
from ..board.table import draw_table
from ..toolkit.dialogs import YES
from ..toolkit.grid import Button, Grid, Rect, cap
from ..toolkit.measure import clip
from ..toolkit.page_protocol import UserInput, Window
from ..toolkit.panels import Line, draw_keys, draw_status, draw_tail, inked, rows_of
from ..toolkit.theme import Ink
from .controls import Controls
from .keys import Hotkey, what_next
from .lobby import draw_lobby


class MatchPage:
    def __init__(self, window: Window, player: PacedPlayer, bot_has_seat: bool, has_home: bool) -> None:
        self.model = LoggedModel(bot_has_seat, short_names)
        self._controls = Controls(window, self.model, player, has_home)
        self.turn = self._controls.turn
        self.flight: Flight | None = None

    def hear(self, event: Event) -> None:
        self.flight = None if isinstance(event, Changed) else self.flight
        self.model.hear(event)
        self._controls.hear(event)

    def handle(self, given: UserInput) -> None:
        self._controls.handle(given)

    def draw(self, grid: Grid) -> None:
        model, controls, layout = self.model, self._controls, Layout.of(grid.area, self.model.rules)
        room = layout.felt if model.view else replace(layout.felt, width=grid.area.width)
        grid.title = window_title(model)
        draw_status(grid, titles(model), states(model))
        grid.spot(replace(grid.area, height=1), Hotkey.RULES.key)
        if model.view:
            grid.spot(layout.felt, "esc")
            draw_table(grid, layout, self._scene(model.view))
            if layout.log:
                draw_tail(grid, layout.log, [*map(inked, model.log[-layout.log.height :])])
                grid.spot(layout.log, Hotkey.LOG.key)
        elif model.seated:
            draw_lobby(grid, room, model, controls.arranger)
        else:
            room = controls.join_requests.draw(grid, grid.area.inset(0, 1))
            draw_lobby(grid, room, model, controls.arranger)
            grid.mouse = controls.has_mouse
        if model.seated:
            panel = controls.join_requests.draw(grid, layout.talk)
            prompt, parts = [*map(inked, self._prompt())], talk(model, not layout.log, panel)
            log, pinned = ([line for line in part if line not in prompt] for part in parts)
            draw_tail(grid, panel, log, [*pinned, *prompt])
            grid.spot(panel, Hotkey.LOG.key)
        elif controls.aside:
            grid.centre(room, room.bottom - 1, clip(controls.aside, room.width), Ink.GOLD)
        if companion := controls.companions.shown:
            room = controls.join_requests.draw(grid, grid.area.inset(0, 1))
            controls.companions.draw(grid, room, companion)
        controls.dialogs.draw(grid, room)
        if controls.chat.is_open:
            controls.chat.draw(grid, _("Say:"))
        else:
            buttons = controls.companions.buttons(companion) if companion else keys(model, controls)
            if not controls.is_busy and (answers := controls.join_requests.buttons):
                buttons = [*answers, *buttons[-2:]]  # help, and the way out
            draw_keys(grid, buttons)

    def _scene(self, view: TableView) -> Scene:
        model = self.model
        seat = None if model.is_onlooker else view.seat
        return Scene(
            view=view,
            names=model.names,
            score=model.score,
            hands={} if seat is None or model.hides_hand else {seat: self.turn.mover.slots},
            player=None if model.bot_has_seat or model.hides_hand else seat,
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
        if model.awaited is not None and not model.is_cut_off:
            message = _("{name}: press {key} to see your hand.")
            return [waiting(model), Remark(message.format(name=model.names[model.awaited], key=cap(YES)), "strong")]
        way_out = _("To stop waiting, press {key}: you can keep the match or close it.")
        if model.closed_link:
            way_out = _("To close it here too, press {key}.")
        return [waiting(model), *[Remark(way_out.format(key=Hotkey.QUIT.cap), "soft")] * model.awaits_absent]


_LOG_TAIL = 9
_WATCHERS_COLUMNS = 10


def titles(model: LoggedModel) -> list[str]:
    """The whole title, and then ever shorter ones for where the states leave no room."""
    name = _("Spite and Malice")
    forms = [[name]]
    if model.is_lesson or model.is_practice:
        kind = _("a lesson") if model.is_lesson else _("practice, not recorded")
        forms = [[name, kind], [kind]]
    elif model.seated and model.seated.rules.match_to and model.started:
        game = _("Game {number}").format(number=model.started.game + 1)
        goal = _("match to {points}").format(points=model.seated.rules.match_to)
        forms = [[game, goal, _rules(model)], [game, goal], [game]]
    elif model.seated:
        forms = [[name, _rules(model)], [_rules(model)]]
    watching = [pgettext("status", "Watching")] if model.is_watcher else []
    return [joined(" · ", [*watching, *parts]) for parts in (*forms, [])]


def _rules(model: LoggedModel) -> str:
    return f"{Hotkey.RULES.cap} {rules_text.title(model.rules)}"


def states(model: LoggedModel) -> list[Line]:
    """How the link and the fairness of the game stand."""
    lines = [_watchers(model.watchers)] if model.watchers and not model.is_watcher else []
    if (link := worst_link(model)) and (model.is_remote or model.is_cut_off):
        lines.append(inked(link_state(link, model.rules.players)))
    if model.seated and model.seated.check_code and not model.is_cut_off:
        lines.append(Line(_("code {code}").format(code=model.seated.check_code), Ink.SOFT))
    if model.seated and not model.is_bare:
        lines.append(inked(fairness(model)))
    return lines


def talk(model: LoggedModel, with_log: bool, panel: Rect) -> tuple[list[Line], list[Line]]:
    """What stands above the prompt: what fills the room that is left, and then what matters more."""
    if model.coaching and not model.result:
        return [], [Line(model.coaching.message, Ink.STRONG)]
    pinned = [*map(inked, model.pinned)]
    tail = [line for line in map(inked, model.log[-_LOG_TAIL:]) if with_log and model.view and line not in pinned]
    turns = groupby([] if model.result else model.recent, lambda played: played.seat)
    recaps = [inked(recap(model.names[seat], list(plays))) for seat, plays in turns]
    if recaps and len(recaps) + len(pinned) >= panel.height:
        together = replace(recaps[0], text=" ".join(one.text for one in recaps))
        if len(rows_of([together, *pinned], panel.width - 3)) < panel.height:
            recaps = [together]
    return [*tail, *recaps], pinned


def keys(model: LoggedModel, controls: Controls) -> list[Button]:
    """The bottom line."""
    leave = [Hotkey.HELP.button(_("help")), controls.leave]
    chat, log = [Hotkey.CHAT.button(_("chat"))] * model.can_chat, Hotkey.LOG.button(_("log"))
    leave[:0] = [Hotkey.COMPANIONS.button(_("people") if model.screen else _("phones"))] * bool(model.companions.people)
    if not model.seated:
        return [*_lobby_keys(model, controls.has_mouse), *chat, *leave]
    if model.result:
        result = [] if controls.dialogs.front else [Button("enter", _("result")), *what_next(model)]
        return [*result, *chat, log, *leave]
    move = [Hotkey.HINT.button(_("hint"))] * (not model.is_lesson)
    move += [Hotkey.UNDO.button(_("undo"))] * model.seated.rules.undo
    if controls.turn.mover.picked is not None:
        move = [Button("esc", _("put it back"))]
    elif model.awaited is not None:
        return [Button(YES, _("take over")), *chat, log, *leave]
    elif model.has_stand_in:
        move = [Hotkey.STAND_IN.button(_("take your seat"))]
    elif model.only_looks_on or model.covered:
        move = [Button(" ", _("skip"))]
    resign = [Hotkey.RESIGN.button(resign_label(model))] * (model.can_resign and not model.is_bare)
    piles = [Hotkey.PILES.button(_("piles"))] * (not model.companions.people)  # there is room for only one
    return [*move, *chat, log, *piles, *resign, *leave]


def _lobby_keys(model: LoggedModel, has_mouse: bool) -> list[Button]:
    buttons = [Hotkey.COPY.button(_("copy"))] * bool(model.to_copy)
    buttons += [Hotkey.PHONE.button(_("phone"))] * (model.may_add_phone and not model.may_arrange)
    if model.lobby and model.may_arrange:
        buttons.append(Hotkey.HOLD.button(_("start") if model.lobby.held else _("hold the start")))
        buttons.append(Hotkey.MOUSE.button(_("select text") if has_mouse else _("use the mouse")))
    return buttons


def _watchers(names: Sequence[str]) -> Line:
    """Their names are in the log and the help, if they do not fit here."""
    named = all_of(names)
    if clip(named, _WATCHERS_COLUMNS) == named:
        return Line(ngettext("{names} watches", "{names} watch", len(names)).format(names=named), Ink.NEWS)
    return Line(ngettext("{count} watcher", "{count} watchers", len(names)).format(count=len(names)), Ink.NEWS)
