"""A match told as it goes, in brief or in full, to seat `me` or to an onlooker: the same in play and in a replay."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from p2pspite.game.events import Drew, GameEvent, Outcome, Played, Undone, Withdrew
from p2pspite.game.view import TableView
from p2pspite.peer.notices import Notice, RelayTrouble
from p2pspite.peer.player import (
    ByCode,
    Changed,
    Chat,
    Cheated,
    Coaching,
    Companions,
    Covered,
    Decided,
    Event,
    JoinRequests,
    LinkChanged,
    Listening,
    Lobby,
    Over,
    Refused,
    RematchOffered,
    Seated,
    Shuffling,
    StandIns,
    Started,
    Watching,
)
from p2pspite.protocol.header import HOST
from p2pspite.review.luck import luck_in
from p2pspite.text import companions, lobby, play, spoken
from p2pspite.text.cards import as_typed, hand_names
from p2pspite.text.errors import failure
from p2pspite.text.language import _
from p2pspite.text.names import named, told_apart
from p2pspite.text.network import address_label
from p2pspite.text.notices import OfferedPassword, link_change, new_key_warning, notice
from p2pspite.text.rules import rules_line, summary

from .guidance import Remark, Tone, breaches, why_no_rematch
from .match_model import Model, NamesShown, Phase

_LOG_LINES = 2000  # several games; a flood of chat must not grow it without end
_PINNED_LINES, _LOBBY_LINES = 2, 6
_PINNED_TURNS = 2  # with one, a line that came just before a discard would be gone unread


class LoggedModel(Model):
    """For whoever sees the table: a log in brief, and the remarks that are pinned in view."""

    def __init__(self, bot_has_seat: bool = False, shown: NamesShown = told_apart) -> None:
        super().__init__(bot_has_seat, shown)
        self.newest_table: Lobby | Seated | None = None  # which the picture may not have got to
        self.has_waited_long = False  # as a host, in the lobby
        self.log: list[Remark] = []
        self._pinned: list[tuple[int, Remark]] = []
        self._relay_trouble: list[Remark] = []

    @property
    def speakers(self) -> list[str]:
        """Chat and notices are not paced, so they can overtake the event that brings their seats."""
        table = self.newest_table
        if isinstance(table, Lobby):
            return lobby.speakers(lobby.names_in(table, self._shown))
        return lobby.speakers(self._shown(table.names) if table else ())

    @property
    def pinned(self) -> list[Remark]:
        """Chat and notices, which stay in view for a while, however fast the log moves."""
        lines = [line for turn, line in self._pinned if self.turns_ended < turn + _PINNED_TURNS]
        return lines[-_PINNED_LINES:] if self.seated else lines

    def hear(self, event: Event) -> None:
        last_link, last_watchers, was_decided = self.link, self.watchers, self.result is not None
        stand_ins, by_code = self.stand_ins, self.by_code
        if isinstance(event, Lobby | LinkChanged) and self.at_door:
            self._unpin_notices()
        super().hear(event)
        if isinstance(event, Lobby | ByCode | LinkChanged) and _is_through(event):
            self._pinned = [(turn, line) for turn, line in self._pinned if line not in self._relay_trouble]
        names = self.names
        match event:
            case LinkChanged(state) if self.seated and event != last_link:
                self._write(Remark(link_change(self.as_shown(event)), "good" if state == "up" else "bad"))
            case Watching(watchers) if watchers != last_watchers:
                self._write(Remark(lobby.watching(watchers), "soft"))
            case ByCode(code, to_watch=to_watch) if not (by_code and by_code.code == code):
                (self._pin if to_watch else self._write)(Remark(lobby.join_command(event), "soft"))
            case StandIns(seats):
                for sentence in companions.stand_ins(stand_ins, seats, self.speakers):
                    self._pin(Remark(sentence, "news"))
            case Seated():
                self._sit(event)
            case Started(game) if self.is_practice:
                self._write(Remark(_("You play on from here against the computer. Nothing is recorded."), "gold"))
            case Started(game):
                self._write(Remark(_("Game {number}").format(number=game + 1), "gold"))
            case Changed(events=events, late=late):
                for game_event in events:
                    is_news = isinstance(game_event, Withdrew) and not late
                    (self._pin if is_news else self._write)(remark_on(game_event, names, self.reader))
            case Chat(seat, text):
                self._pin(Remark(text, "chat", f"{self.speakers[seat]}: "))
            case OfferedPassword():
                self._write(Remark(notice(event, names), "news"))
            case Notice():
                self._pin(line := Remark(notice(event, self.speakers), "news"))
                if isinstance(event, RelayTrouble):
                    self._relay_trouble = [*self._relay_trouble, line][-_LOBBY_LINES:]
            case Decided() | Over():
                if not was_decided:
                    self._unpin_notices()
                    self._write(Remark(play.result(event.outcome, names, self.reader), "gold"))
                if isinstance(event, Over) and not self.is_bare:
                    self._write(Remark(play.audit(event.fair, self.rules), "soft"))
            case Cheated():
                for sentence in breaches(event, names):
                    self._write(Remark(sentence, "bad"))

    def _sit(self, seated: Seated) -> None:
        self._unpin_notices()
        if not self.is_lesson:
            players, rules = play.line_up(self.names, self.rules.partners), summary(self.rules)
            self._write(Remark(_("{players}. Rules: {rules}.").format(players=players, rules=rules), "soft"))
        for sentence in lobby.machines(seated, self.names):
            self._write(Remark(sentence, "soft"))
        if warning := new_key_warning(seated):
            self._pin(Remark(warning, "bad"))

    def _pin(self, line: Remark) -> None:
        self._write(line)
        self._pinned = [*self._pinned, (self.turns_ended, line)][-_LOBBY_LINES:]

    def _unpin_notices(self) -> None:
        self._pinned = [(turn, line) for turn, line in self._pinned if line.tone == "chat"]

    def _write(self, line: Remark) -> None:
        self.log.append(line)
        del self.log[:-_LOG_LINES]


def _is_through(event: Lobby | ByCode | LinkChanged) -> bool:
    """Whether it shows that the relay works again."""
    if isinstance(event, Lobby):
        return event.seat != HOST
    return bool(event.is_reached) if isinstance(event, ByCode) else event.state == "up"


def remark_on(game_event: GameEvent, names: Sequence[str], me: int | None) -> Remark:
    """An event for the log, where the moves of the seat at the bottom stand out from the others'."""
    tone: Tone = "gold" if isinstance(game_event, Withdrew) else "soft"
    if isinstance(game_event, Played | Undone):
        tone = "text" if game_event.seat == (me or 0) else "news"
    return Remark(play.happened(game_event, names, me), tone)


class SpokenModel(Model):
    """For whoever sees no table, and is told everything in sentences. A person is `attending`, and not a script."""

    def __init__(self, bot_has_seat: bool, attending: bool) -> None:
        super().__init__(bot_has_seat)
        self._attending = attending
        self.log: deque[str] = deque(maxlen=_LOG_LINES)

    @property
    def stays(self) -> bool:
        """After a match, for as long as a rematch may follow."""
        may_go_on = self.is_remote and not (self.leavers or self.cheated)
        return self._attending and (self.can_rematch or may_go_on)

    def narrate(self, event: Event) -> list[str]:
        """Hear an event, and say what there is to say of it. An empty line stands before a new part."""
        awaited, no_rematch = self.awaits_absent, why_no_rematch(self)
        lines = self._tell(event)
        if not self._attending:
            return lines
        if self.awaits_absent and isinstance(event, LinkChanged) and event.cause == "closed":
            lines.append(_("To close it here too, type close."))
        elif self.awaits_absent and not awaited:
            lines.append(_("To stop waiting, type quit, which keeps the match, or close, which ends it for good."))
        if (why := why_no_rematch(self)) and why != no_rematch:
            lines.append(why)
        if isinstance(event, Over) and event.match_over and self.stays:
            watching = _("If the players have a rematch, you will see it. Type quit to leave.")
            lines.append(watching if self.is_watcher else play.what_to_type(self.can_rematch))
        return lines

    def _tell(self, event: Event) -> list[str]:
        own_seat, requests, last_lobby = self.table.seat if self.table else None, self.requests, self.lobby
        last_table = self.seated if self.phase is Phase.OVER else None
        stand_ins, phones = self.stand_ins, self.companions
        self.hear(event)
        match event:
            case StandIns(seats):
                lines = companions.stand_ins(stand_ins, seats, self.speakers)
                lines += [_("To take your seat again, type back.")] * (self.has_stand_in and self.me not in stand_ins)
            case ByCode(code, is_reached=True):
                return [lobby.by_code(event), f"  {code}", _("A message to send:"), f"  {lobby.message_to_send(event)}"]
            case Companions():
                return _news_of(event, phones)
            case Covered(int(seat)):
                return ["", companions.pass_to(self.names[seat]), _("To see the hand, press Enter.")]
            case Listening():
                return _invitation(event)
            case Lobby():
                return self._lobby(event, last_lobby)
            case JoinRequests():
                return [lobby.how_to_answer(one) for one in event.requests if one not in requests]
            case Watching(names):
                return [lobby.watching(names)]
            case Seated() if self._attending and last_table and replace(last_table, record=event.record) == event:
                return [_("The rematch begins.")]
            case Seated(seat=None) if self._attending:
                return [*_welcome(event), *spoken.onlookers_help()]
            case LinkChanged():
                return [link_change(self.as_shown(event))]
            case Notice():
                return [notice(event, self.speakers)]
            case Refused(error):
                return [failure(error)]
            case Chat(seat, text):
                message = _("You say: {text}") if seat == own_seat else _("{name} says: {text}")
                lines = [message.format(name=self.speakers[seat], text=text)]
            case _:
                lines = _in_full(event, self) if self.seated else []
        self.log += filter(None, lines)
        if isinstance(event, Started):
            self.log += _sealed(event, self.names)  # for whoever asks
        if isinstance(event, Over) and event.match_over:
            lines += filter(None, [play.tally(self.wins, self.matches_played)])
        return lines

    def _lobby(self, now: Lobby, before: Lobby | None) -> list[str]:
        """All of it at first, and then what has changed."""
        *seats, waiting = lobby.in_words(now)
        if before:
            return [*(line for line in seats if line not in lobby.in_words(before)), waiting]
        first = [rules_line(now.rules), *[lobby.watchers_allowed()] * now.watchers, *seats, waiting]
        return [*first, *(lobby.typing_help(now) if self._attending and (now.held or None in now.seats) else ())]


def _news_of(now: Companions, before: Companions) -> list[str]:
    lines = []
    for one in now.people:
        if one.is_phone and one not in before.people and not one.has_stand_in:
            lines += [companions.state(one), *(f"  {link}" for link in one.links[:1])]
            lines += [_("For its QR code, type phones.")] * bool(one.links)
    return [*lines, *(companions.unreached(now) if now.unreached_port != before.unreached_port else ())]


def _in_full(event: Event, model: Model) -> list[str]:
    """Without a `reader` nothing is told of a hand, so that none can be in a shared screen's log."""
    names, me, rules = model.names, model.reader, model.rules
    match event:
        case Seated():
            return _welcome(event)
        case Started(game, score=score) if not model.is_bare:
            scores = [play.score_line(score, names)] if game else []
            return ["", _("Game {number}.").format(number=game + 1), *scores]
        case Shuffling(number=0, done=0):
            return [_("Shuffling, with a proof from each player.")]
        case Changed(view, late=True):
            return [_("The game is under way."), *spoken.table(view, names)]
        case Changed(view, events):
            carries_others = model.me == HOST and Withdrew(HOST) in events and set(view.seats) - set(model.computers)
            told = changes(view, events, names) if me is not None else [play.happened(one, names, me) for one in events]
            return [*told, *([play.after_withdrawing(is_host=True)] if carries_others else [])]
        case Coaching(message, move):
            return [_("{advice} Type: {move}").format(advice=message, move=as_typed(move)) if move else message]
        case Decided(outcome, score):
            return ["", *ending(outcome, score if rules.match_to else None, names, me)]
        case Cheated():
            return ["", *breaches(event, names)]
        case Over(outcome, match_over=match_over, fair=fair, script=script) if not model.is_bare:
            forfeit = ending(outcome, None, names, me) if outcome.reason == "forfeit" else []
            last = play.match_result(outcome, rules, names, me) if match_over else None
            luck = play.luck(found, names) if script and (found := luck_in(script)) else None
            return [*forfeit, *filter(None, (last, play.audit(fair, rules), luck))]
        case RematchOffered(seat):
            return [_("{name} asks for a rematch.").format(name=names[seat])]
    return []


def _sealed(started: Started, names: Sequence[str]) -> list[str]:
    message = _("{name}'s seed is sealed: {commitment}.")
    seats = zip(names, started.commitments, strict=False)  # a lesson has no commitments
    return [message.format(name=name, commitment=one.hex()[:16]) for name, one in seats if one]


def changes(view: TableView, events: Sequence[GameEvent], names: Sequence[str]) -> list[str]:
    """What led to this view. Its own seat is told which cards it has drawn."""
    return [
        _("You draw: {cards}.").format(cards=hand_names(view.hand[-event.count :]))
        if isinstance(event, Drew) and event.seat == view.seat
        else play.happened(event, names, view.seat)
        for event in events
    ]


def ending(outcome: Outcome, score: Sequence[int] | None, names: Sequence[str], me: int | None) -> list[str]:
    return [play.result(outcome, names, me), *([play.score_line(score, names)] if score else [])]


def _invitation(listening: Listening) -> list[str]:
    lines = [_("Your table is open. Ask whoever is to play with you to use the menu, or to run:")]
    for index, one in enumerate(listening.invitations):
        if label := address_label(one.kind):  # on a line of its own, so that the command can be pasted whole
            lines.append(_("or ({where})").format(where=label) if index else f"({label})")
        elif index:
            lines.append(_("or"))
        lines.append(f"  {one.command}")
    return [*lines, *([_("The table is locked, so tell them the password too.")] if listening.locked else [])]


def _welcome(seated: Seated) -> list[str]:
    if seated.role == "learner":
        return [_("A short lesson. Type quit to leave it.")]
    names = told_apart(seated.names)
    if seated.role == "practice" and seated.seat is not None:
        message = _("You play on as {name}. This is practice, and is not recorded. Type quit to go back to the replay.")
        return [message.format(name=names[seated.seat])]
    warning = new_key_warning(seated)
    lines = [
        _introduction(seated, names),
        *lobby.machines(seated, names),
        seated.check_code and lobby.check_code(seated.check_code, seated.rules),
        warning and _("Warning: {warning}").format(warning=warning),
        None if seated.seat is None else _("Type help to see the moves and commands."),
    ]
    return list(filter(None, lines))


def _introduction(seated: Seated, names: Sequence[str]) -> str:
    rules, me = seated.rules, seated.seat
    if me is None:
        message = _("You are watching {players}. Rules: {rules}.")
        return message.format(players=play.line_up(names, rules.partners), rules=summary(rules))
    facts = {"name": names[me], "opponents": named(rules.seats.opponents(me), names)}
    if (partner := rules.seats.partner(me)) is None:
        return _("You are {name}, against {opponents}. Rules: {rules}.").format(**facts, rules=summary(rules))
    message = _("You are {name}, and your partner is {partner}, against {opponents}. Rules: {rules}.")
    return message.format(**facts, partner=names[partner], rules=summary(rules))
