"""The words around the table: the status line, the talk below it, and the keys."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from p2pspite.app.model import Phase
from p2pspite.app.narration import LoggedModel
from p2pspite.app.prompts import fairness, link_state, recap, resign_label, worst_link
from p2pspite.text import rules as rules_text
from p2pspite.text.language import _, all_of, ngettext, pgettext

from ..toolkit.grid import Button, Rect
from ..toolkit.measure import clip
from ..toolkit.panels import Line, inked, rows_of
from ..toolkit.theme import Ink
from .keys import Hotkey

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
    return [" · ".join([*watching, *parts]) for parts in (*forms, [])]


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
    tail = (
        [line for line in map(inked, model.log[-_LOG_TAIL:]) if line not in pinned] if with_log and model.view else []
    )
    turns = groupby([] if model.result else model.recent, lambda played: played.seat)
    recaps = [inked(recap(model.names[seat], list(plays))) for seat, plays in turns]
    if recaps and len(recaps) + len(pinned) >= panel.height:
        joined = replace(recaps[0], text=" ".join(one.text for one in recaps))
        if len(rows_of([joined, *pinned], panel.width - 3)) < panel.height:
            recaps = [joined]
    return [*tail, *recaps], pinned


def keys(model: LoggedModel, covered: bool, holding: bool, has_mouse: bool, way_out: Button) -> list[Button]:
    """The bottom line. `covered`: a sheet lies over the table. `holding`: a card is picked up."""
    leave = [Hotkey.HELP.button(_("help")), way_out]
    chat, log = [Hotkey.CHAT.button(_("chat"))] * model.can_chat, Hotkey.LOG.button(_("log"))
    if not model.seated:
        return [*_lobby_keys(model, has_mouse), *chat, *leave]
    if model.result:
        result = [] if covered else [Button("enter", _("result")), *what_next(model)]
        return [*result, *chat, log, *leave]
    move = [Hotkey.HINT.button(_("hint"))] * (not model.is_lesson) + [
        Hotkey.UNDO.button(_("undo"))
    ] * model.seated.rules.undo
    if holding:
        move = [Button("esc", _("put it back"))]
    elif model.only_looks_on:
        move = [Button(" ", _("skip"))]
    resign = [Hotkey.RESIGN.button(resign_label(model))] * (model.can_resign and not model.is_bare)
    return [*move, *chat, log, Hotkey.PILES.button(_("piles")), *resign, *leave]


def no_such_key() -> str:
    return _("That key does nothing here. {help} lists the keys.").format(help=Hotkey.HELP.cap)


def what_next(model: LoggedModel) -> list[Button]:
    if model.phase is Phase.BETWEEN_GAMES:
        return [Hotkey.NEXT_GAME.button(_("next game"))]
    return [Hotkey.REMATCH.button(_("rematch"))] if model.can_rematch and not model.rematch_asked else []


def _lobby_keys(model: LoggedModel, has_mouse: bool) -> list[Button]:
    buttons = [Hotkey.COPY.button(_("copy"))] * bool(model.listening and model.listening.invitations)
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
