"""The words around the table: the status line, the talk below it, the keys, and the window's title."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from p2pspite.app.model import Phase
from p2pspite.app.story_ import LoggedModel
from p2pspite.game.events import Played
from p2pspite.game.moves import PayOff
from p2pspite.peer.player import Decided, LinkChanged, Over
from p2pspite.protocol.header import HOST
from p2pspite.text import play
from p2pspite.text import rules as rules_text
from p2pspite.text.language import _, all_of, ngettext, pgettext
from p2pspite.text.notices import link_change

from ..board.cards import sign
from ..toolkit.grid import Button, Rect
from ..toolkit.measure import clip
from ..toolkit.panels import Line, rows_of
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


def window_title(model: LoggedModel) -> str:
    if model.requests:
        state = _("Somebody asks to come in")
    elif model.is_my_move:
        state = _("Your turn")
    elif model.result:
        state = _("Game over")
    elif model.seated:
        awaited = [seat for seat in model.others if model.view and model.view.turn == seat] or model.others
        state = _("Waiting for {names}").format(names=model.named(awaited))
    else:
        state = _("Waiting")
    return f"{state} - p2pspite"


def states(model: LoggedModel) -> list[Line]:
    """How the link and the fairness of the game stand."""
    lines = [_watchers(model.watchers)] if model.watchers and not model.is_watcher else []
    if (link := _worst_link(model)) and (model.is_remote or model.is_cut_off):
        lines.append(_link_state(link, model.rules.players))
    if model.seated and model.seated.check_code and not model.is_cut_off:
        lines.append(Line(_("code {code}").format(code=model.seated.check_code), Ink.SOFT))
    if model.seated and not model.is_bare:
        lines.append(_fairness(model))
    return lines


def talk(model: LoggedModel, with_log: bool, panel: Rect) -> tuple[list[Line], list[Line]]:
    """What stands above the prompt: what fills the room that is left, and then what matters more."""
    if model.coaching and not model.result:
        return [], [Line(model.coaching.message, Ink.STRONG)]
    pinned = model.pinned
    tail = [line for line in model.log[-_LOG_TAIL:] if line not in pinned] if with_log and model.view else []
    turns = groupby([] if model.result else model.recent, lambda played: played.seat)
    recaps = [_recap(model.names[seat], list(plays)) for seat, plays in turns]
    if recaps and len(recaps) + len(pinned) >= panel.height:
        joined = replace(recaps[0], text=" ".join(recap.text for recap in recaps))
        if len(rows_of([joined, *pinned], panel.width - 3)) < panel.height:
            recaps = [joined]
    return [*tail, *recaps], pinned


def waiting(model: LoggedModel) -> Line:
    """What is holding things up, while no move is wanted."""
    if links := model.broken_links:
        if len(model.away) > 1 and model.in_match and not model.closed_link:
            message = _("Waiting for {names} to come back. Whoever has stopped chooses Resume, or runs: {command}")
            return Line(message.format(names=model.named(sorted(model.away)), command="p2pspite resume"), Ink.BAD)
        return Line(link_change(model.as_shown(model.closed_link or links[0])), Ink.BAD)
    if model.is_out and model.in_match and set(model.others) <= set(model.computers):
        return Line(_("The computers are finishing the match, and their moves are not shown…"), Ink.GOLD)
    if model.departed or (model.is_out and model.in_match):
        return Line(play.after_withdrawing(model.me == HOST), Ink.GOLD)
    if model.result:
        return rematch_offer(model) or Line(_("The game is over."), Ink.SOFT)
    if model.shuffling and model.view:
        done, cards = model.shuffling.done, model.shuffling.cards
        message = ngettext(
            "Both sides shuffle {count} card, and prove it {progress}",
            "Both sides shuffle {count} cards, and prove it {progress}",
            cards,
        )
        if (seats := len(model.still_in)) > 2:
            message = ngettext(
                "Each player shuffles {count} card, and proves it {progress}",
                "Each player shuffles {count} cards, and proves it {progress}",
                cards,
            )
        return Line(message.format(count=cards, progress="●" * done + "○" * (seats - done)), Ink.SOFT)
    if not model.view or model.view.turn is None:
        many = len(model.still_in) > 2
        return Line(_("The highest pay-off card starts.") if many else _("The higher pay-off card starts."), Ink.SOFT)
    if model.view.turn == model.me:
        return Line("", Ink.SOFT)
    return Line(_("{name} is playing…").format(name=model.names[model.view.turn]), Ink.SOFT)


def rematch_offer(model: LoggedModel) -> Line | None:
    if not ((seats := model.rematch_offered_by) and model.can_rematch):
        return None
    message = ngettext("{names} asks for a rematch.", "{names} ask for a rematch.", len(seats))
    return Line(message.format(names=model.named(seats)), Ink.GOLD)


def keys(model: LoggedModel, covered: bool, holding: bool, has_mouse: bool) -> list[Button]:
    """The bottom line. `covered`: a sheet lies over the table. `holding`: a card is picked up."""
    leave = [Hotkey.HELP.button(_("help")), leave_button(model)]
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


def leave_button(model: LoggedModel) -> Button:
    if model.is_practice:
        return Hotkey.QUIT.button(_("back"))
    return Hotkey.QUIT.button(pgettext("the home screen", "home") if model.has_home else _("quit"))


def resign_label(model: LoggedModel) -> str:
    return _("withdraw") if model.would_withdraw else _("resign")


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


def _worst_link(model: LoggedModel) -> LinkChanged | None:
    return next(iter(model.broken_links or [link for link in model.links.values() if link.state == "up"]), None)


def _link_state(link: LinkChanged, players: int) -> Line:
    left = pgettext("status", "opponent left") if players == 2 else pgettext("status", "a player left")
    if link.cause == "stopped":
        left = pgettext("status", "a program stopped")
    return {
        "connecting": Line("○ " + pgettext("status", "connecting"), Ink.GOLD),
        "up": Line("● " + pgettext("status", "linked"), Ink.GOOD),
        "lost": Line("○ " + pgettext("status", "link lost"), Ink.BAD),
        "left": Line("○ " + left, Ink.BAD),
    }[link.state]


def _fairness(model: LoggedModel) -> Line:
    match model.result:
        case _ if model.cheated:
            return Line("✗ " + pgettext("status", "cheating proven"), Ink.BAD)
        case Over(fair=True):
            return Line("✓ " + pgettext("status", "checked: fair"), Ink.GOOD)
        case Over(fair=False):
            return Line("✗ " + pgettext("status", "not fair"), Ink.BAD)
        case Over():
            return Line("○ " + pgettext("status", "not checked"), Ink.GOLD)
        case Decided():
            return Line("○ " + pgettext("status", "checking"), Ink.GOLD)
    if model.shuffling or not model.view:
        return Line("○ " + pgettext("status", "shuffling"), Ink.GOLD)
    return Line("✓ " + pgettext("status", "shuffles proven"), Ink.GOOD)


def _recap(name: str, plays: Sequence[Played]) -> Line:
    """A turn in one line, for whoever looked away."""
    centre = [_card_played(played) for played in plays if not played.move.is_discard]
    if not plays[-1].move.is_discard:
        message = _("{name} played {cards}.")
    else:
        message = _("{name} played {cards} and discarded {card}.") if centre else _("{name} discarded {card}.")
    return Line(message.format(name=name, cards=" ".join(centre), card=sign(plays[-1].card)), Ink.NEWS, "◆ ")


def _card_played(played: Played) -> str:
    if not isinstance(source := played.move.source, PayOff):
        return sign(played.card)
    return (_("{card} (partner's pay-off)") if source.partner else _("{card} (pay-off)")).format(card=sign(played.card))
