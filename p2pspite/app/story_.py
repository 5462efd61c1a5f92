"""The model of a match, with what only the screen keeps: the log's lines, and those that are pinned in view."""

from collections.abc import Iterable, Sequence

from p2pspite.game.events import GameEvent, Played, Undone, Withdrew
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import (
    Changed,
    Chat,
    Cheated,
    Decided,
    Event,
    JoinRequests,
    LinkChanged,
    Lobby,
    Over,
    Seated,
    Started,
    Watching,
)
from p2pspite.text import lobby, play
from p2pspite.text import rules as rules_text
from p2pspite.text.language import _, all_of
from p2pspite.text.names import told_apart
from p2pspite.text.notices import OfferedPassword, link_change, new_key_warning, notice
from p2pspite.ui.screen.toolkit.measure import clip
from p2pspite.ui.screen.toolkit.panels import Line
from p2pspite.ui.screen.toolkit.theme import Ink

from . import narration
from .model import Model

_LOG_LINES = 2000  # several games; a flood of chat must not grow it without end
_PINNED_LINES = 2
_PINNED_TURNS = 2  # with one, a line that came just before a discard would be gone unread
_NAME_COLUMNS = 20


class LoggedModel(Model):
    def __init__(self) -> None:
        super().__init__()
        self.has_home = False  # leaving the table leads to the home screen
        self.newest_table: Lobby | Seated | None = None  # which the picture may not have got to
        self.was_called_on = False  # somebody has asked to be let in, so callers get through
        self.password: OfferedPassword | None = None
        self.log: list[Line] = []
        self._pinned: list[tuple[int, Line]] = []

    @property
    def names(self) -> tuple[str, ...]:
        """Cut to fit the screen."""
        return short_names(self.seated.names) if self.seated else ()

    @property
    def speakers(self) -> list[str]:
        """Chat and notices are not paced, so they can overtake the event that brings their seats."""
        table = self.newest_table
        if isinstance(table, Lobby):
            return lobby.speakers(lobby.names_in(table, short_names))
        return lobby.speakers(short_names(table.names) if table else ())

    @property
    def computers(self) -> tuple[int, ...]:
        return self.seated.computers if self.seated else ()

    @property
    def away(self) -> list[int]:
        """The seats that are being waited for."""
        return [link.seat for link in self.broken_links if link.seat is not None]

    @property
    def can_chat(self) -> bool:
        return self.table is not None and not (self.is_bare or self.is_watcher or self.departed)

    @property
    def only_looks_on(self) -> bool:
        """No key of this person's is ever waited for."""
        return self.is_onlooker or self.bot_has_seat

    @property
    def rematch_asked(self) -> bool:
        return self.me in self.rematch_offers

    @property
    def pinned(self) -> list[Line]:
        """Chat and notices, which stay in view for a while, however fast the log moves."""
        return [line for turn, line in self._pinned if self.turns_ended < turn + _PINNED_TURNS]

    def named(self, seats: Iterable[int]) -> str:
        return all_of([self.names[seat] for seat in seats])

    def hear(self, event: Event) -> None:
        last_link, last_watchers, was_decided = self.link, self.watchers, self.result is not None
        if isinstance(event, Lobby | LinkChanged) and self.at_door:
            self._unpin_notices()
        super().hear(event)
        names = self.names
        match event:
            case LinkChanged(state) if self.seated and event != last_link:
                self._write(Line(link_change(self.as_shown(event)), Ink.GOOD if state == "up" else Ink.BAD))
            case Watching(watchers) if watchers != last_watchers:
                self._write(Line(lobby.watching(watchers), Ink.SOFT))
            case Seated():
                self._sit(event)
            case Started(game) if self.is_practice:
                self._write(Line(_("You play on from here against the computer. Nothing is recorded."), Ink.GOLD))
            case Started(game):
                self._write(Line(_("Game {number}").format(number=game + 1), Ink.GOLD))
            case Changed(events=events, late=late):
                for game_event in events:
                    is_news = isinstance(game_event, Withdrew) and not late
                    (self._pin if is_news else self._write)(log_line(game_event, names, self.me))
            case Chat(seat, text):
                self._pin(Line(text, Ink.CHAT, f"{self.speakers[seat]}: "))
            case JoinRequests():
                self.was_called_on = True
            case OfferedPassword():
                self.password = event
                self._write(Line(notice(event, names), Ink.NEWS))
            case Notice():
                self._pin(Line(notice(event, self.speakers), Ink.NEWS))
            case Decided() | Over():
                if not was_decided:
                    self._unpin_notices()
                    self._write(Line(play.result(event.outcome, names, self.me), Ink.GOLD))
                if isinstance(event, Over) and not self.is_bare:
                    self._write(Line(play.audit(event.fair, self.rules), Ink.SOFT))
            case Cheated():
                for sentence in narration.breaches(event, names):
                    self._write(Line(sentence, Ink.BAD))

    def _sit(self, seated: Seated) -> None:
        self._unpin_notices()
        if not self.is_lesson:
            facts = {
                "players": play.line_up(self.names, self.rules.partners),
                "rules": rules_text.summary(seated.rules),
            }
            self._write(Line(_("{players}. Rules: {rules}.").format(**facts), Ink.SOFT))
        for sentence in lobby.machines(seated, self.names):
            self._write(Line(sentence, Ink.SOFT))
        if warning := new_key_warning(seated):
            self._pin(Line(warning, Ink.BAD))

    def _pin(self, line: Line) -> None:
        self._write(line)
        self._pinned = [*self._pinned, (self.turns_ended, line)][-_PINNED_LINES:]

    def _unpin_notices(self) -> None:
        self._pinned = [(turn, line) for turn, line in self._pinned if line.ink == Ink.CHAT]

    def _write(self, line: Line) -> None:
        self.log.append(line)
        del self.log[:-_LOG_LINES]


def short_names(names: Sequence[str]) -> tuple[str, ...]:
    """Cut before they are told apart: a cut can make two names alike, and must not take off what tells them apart."""
    short = tuple(clip(name, _NAME_COLUMNS) for name in names)
    return short if told_apart(short) == short else told_apart([clip(name, _NAME_COLUMNS // 2) for name in names])


def log_line(game_event: GameEvent, names: Sequence[str], me: int | None) -> Line:
    """An event for the log, where the moves of the seat at the bottom stand out from the others'."""
    ink = Ink.GOLD if isinstance(game_event, Withdrew) else Ink.SOFT
    if isinstance(game_event, Played | Undone):
        ink = Ink.TEXT if game_event.seat == (me or 0) else Ink.NEWS
    return Line(play.happened(game_event, names, me), ink)
