"""The words around the table: the status line, the talk below it, the keys, and the window's title."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from p2pspite.game.events import Played
from p2pspite.game.moves import PayOff
from p2pspite.peer.player import Decided, LinkChanged, Over
from p2pspite.protocol.header import HOST
from p2pspite.text import play
from p2pspite.text import rules as rules_text
from p2pspite.text.language import _, all_of, ngettext, pgettext
from p2pspite.text.notices import link_change
from p2pspite.ui.model import Phase

from ..board.cards import sign
from ..toolkit.grid import Button, Rect
from ..toolkit.measure import clip
from ..toolkit.panels import Line, rows_of
from ..toolkit.theme import Ink
from .keys import Hotkey
from .story import Story

_LOG_TAIL = 9
_WATCHERS_COLUMNS = 10


def titles(story: Story) -> list[str]:
    """The whole title, and then ever shorter ones for where the states leave no room."""
    name = _("Spite and Malice")
    forms = [[name]]
    if story.is_lesson or story.is_practice:
        kind = _("a lesson") if story.is_lesson else _("practice, not recorded")
        forms = [[name, kind], [kind]]
    elif story.seated and story.seated.rules.match_to and story.started:
        game = _("Game {number}").format(number=story.started.game + 1)
        goal = _("match to {points}").format(points=story.seated.rules.match_to)
        forms = [[game, goal, _rules(story)], [game, goal], [game]]
    elif story.seated:
        forms = [[name, _rules(story)], [_rules(story)]]
    watching = [pgettext("status", "Watching")] if story.is_watcher else []
    return [" · ".join([*watching, *parts]) for parts in (*forms, [])]


def _rules(story: Story) -> str:
    return f"{Hotkey.RULES.cap} {rules_text.title(story.rules)}"


def window_title(story: Story) -> str:
    if story.requests:
        state = _("Somebody asks to come in")
    elif story.is_my_move:
        state = _("Your turn")
    elif story.result:
        state = _("Game over")
    elif story.seated:
        awaited = [seat for seat in story.others if story.view and story.view.turn == seat] or story.others
        state = _("Waiting for {names}").format(names=story.named(awaited))
    else:
        state = _("Waiting")
    return f"{state} - p2pspite"


def states(story: Story) -> list[Line]:
    """How the link and the fairness of the game stand."""
    lines = [_watchers(story.watchers)] if story.watchers and not story.is_watcher else []
    if (link := _worst_link(story)) and (story.is_remote or story.is_cut_off):
        lines.append(_link_state(link, story.rules.players))
    if story.seated and story.seated.check_code and not story.is_cut_off:
        lines.append(Line(_("code {code}").format(code=story.seated.check_code), Ink.SOFT))
    if story.seated and not story.is_bare:
        lines.append(_fairness(story))
    return lines


def talk(story: Story, with_log: bool, panel: Rect) -> tuple[list[Line], list[Line]]:
    """What stands above the prompt: what fills the room that is left, and then what matters more."""
    if story.coaching and not story.result:
        return [], [Line(story.coaching.message, Ink.STRONG)]
    pinned = story.pinned
    tail = [line for line in story.log[-_LOG_TAIL:] if line not in pinned] if with_log and story.view else []
    turns = groupby([] if story.result else story.recent, lambda played: played.seat)
    recaps = [_recap(story.names[seat], list(plays)) for seat, plays in turns]
    if recaps and len(recaps) + len(pinned) >= panel.height:
        joined = replace(recaps[0], text=" ".join(recap.text for recap in recaps))
        if len(rows_of([joined, *pinned], panel.width - 3)) < panel.height:
            recaps = [joined]
    return [*tail, *recaps], pinned


def waiting(story: Story) -> Line:
    """What is holding things up, while no move is wanted."""
    if links := story.broken_links:
        if len(story.away) > 1 and story.in_match and not story.closed_link:
            message = _("Waiting for {names} to come back. Whoever has stopped chooses Resume, or runs: {command}")
            return Line(message.format(names=story.named(sorted(story.away)), command="p2pspite resume"), Ink.BAD)
        return Line(link_change(story.as_shown(story.closed_link or links[0])), Ink.BAD)
    if story.is_out and story.in_match and set(story.others) <= set(story.computers):
        return Line(_("The computers are finishing the match, and their moves are not shown…"), Ink.GOLD)
    if story.departed or (story.is_out and story.in_match):
        return Line(play.after_withdrawing(story.me == HOST), Ink.GOLD)
    if story.result:
        return rematch_offer(story) or Line(_("The game is over."), Ink.SOFT)
    if story.shuffling and story.view:
        done, cards = story.shuffling.done, story.shuffling.cards
        message = ngettext(
            "Both sides shuffle {count} card, and prove it {progress}",
            "Both sides shuffle {count} cards, and prove it {progress}",
            cards,
        )
        if (seats := len(story.still_in)) > 2:
            message = ngettext(
                "Each player shuffles {count} card, and proves it {progress}",
                "Each player shuffles {count} cards, and proves it {progress}",
                cards,
            )
        return Line(message.format(count=cards, progress="●" * done + "○" * (seats - done)), Ink.SOFT)
    if not story.view or story.view.turn is None:
        many = len(story.still_in) > 2
        return Line(_("The highest pay-off card starts.") if many else _("The higher pay-off card starts."), Ink.SOFT)
    if story.view.turn == story.me:
        return Line("", Ink.SOFT)
    return Line(_("{name} is playing…").format(name=story.names[story.view.turn]), Ink.SOFT)


def rematch_offer(story: Story) -> Line | None:
    if not ((seats := story.rematch_offered_by) and story.can_rematch):
        return None
    message = ngettext("{names} asks for a rematch.", "{names} ask for a rematch.", len(seats))
    return Line(message.format(names=story.named(seats)), Ink.GOLD)


def keys(story: Story, covered: bool, holding: bool, has_mouse: bool) -> list[Button]:
    """The bottom line. `covered`: a sheet lies over the table. `holding`: a card is picked up."""
    leave = [Hotkey.HELP.button(_("help")), leave_button(story)]
    chat, log = [Hotkey.CHAT.button(_("chat"))] * story.can_chat, Hotkey.LOG.button(_("log"))
    if not story.seated:
        return [*_lobby_keys(story, has_mouse), *chat, *leave]
    if story.result:
        result = [] if covered else [Button("enter", _("result")), *what_next(story)]
        return [*result, *chat, log, *leave]
    move = [Hotkey.HINT.button(_("hint"))] * (not story.is_lesson) + [
        Hotkey.UNDO.button(_("undo"))
    ] * story.seated.rules.undo
    if holding:
        move = [Button("esc", _("put it back"))]
    elif story.only_looks_on:
        move = [Button(" ", _("skip"))]
    resign = [Hotkey.RESIGN.button(resign_label(story))] * (story.can_resign and not story.is_bare)
    return [*move, *chat, log, Hotkey.PILES.button(_("piles")), *resign, *leave]


def no_such_key() -> str:
    return _("That key does nothing here. {help} lists the keys.").format(help=Hotkey.HELP.cap)


def leave_button(story: Story) -> Button:
    if story.is_practice:
        return Hotkey.QUIT.button(_("back"))
    return Hotkey.QUIT.button(pgettext("the home screen", "home") if story.has_home else _("quit"))


def resign_label(story: Story) -> str:
    return _("withdraw") if story.would_withdraw else _("resign")


def what_next(story: Story) -> list[Button]:
    if story.phase is Phase.BETWEEN_GAMES:
        return [Hotkey.NEXT_GAME.button(_("next game"))]
    return [Hotkey.REMATCH.button(_("rematch"))] if story.can_rematch and not story.rematch_asked else []


def _lobby_keys(story: Story, has_mouse: bool) -> list[Button]:
    buttons = [Hotkey.COPY.button(_("copy"))] * bool(story.listening and story.listening.invitations)
    if story.lobby and story.may_arrange:
        buttons.append(Hotkey.HOLD.button(_("start") if story.lobby.held else _("hold the start")))
        buttons.append(Hotkey.MOUSE.button(_("select text") if has_mouse else _("use the mouse")))
    return buttons


def _watchers(names: Sequence[str]) -> Line:
    """Their names are in the log and the help, if they do not fit here."""
    named = all_of(names)
    if clip(named, _WATCHERS_COLUMNS) == named:
        return Line(ngettext("{names} watches", "{names} watch", len(names)).format(names=named), Ink.NEWS)
    return Line(ngettext("{count} watcher", "{count} watchers", len(names)).format(count=len(names)), Ink.NEWS)


def _worst_link(story: Story) -> LinkChanged | None:
    return next(iter(story.broken_links or [link for link in story.links.values() if link.state == "up"]), None)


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


def _fairness(story: Story) -> Line:
    match story.result:
        case _ if story.cheated:
            return Line("✗ " + pgettext("status", "cheating proven"), Ink.BAD)
        case Over(fair=True):
            return Line("✓ " + pgettext("status", "checked: fair"), Ink.GOOD)
        case Over(fair=False):
            return Line("✗ " + pgettext("status", "not fair"), Ink.BAD)
        case Over():
            return Line("○ " + pgettext("status", "not checked"), Ink.GOLD)
        case Decided():
            return Line("○ " + pgettext("status", "checking"), Ink.GOLD)
    if story.shuffling or not story.view:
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
