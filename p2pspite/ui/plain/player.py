"""Plain mode as a `Player`.

A person at a terminal may type at any time, to chat or to look around. Piped input is a script, and is read only when
a move is wanted; otherwise its moves would be spent during the opponent's turn, and its end would come too soon.
Only a host's commands for the lobby are read before that. A request to be let in comes only to a host at a terminal,
and is answered there even if the output is piped or a bot has the seat.
"""

import re
from collections import deque
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace

import trio

from p2pspite.app import narration
from p2pspite.app.after_match import review_of, share_here
from p2pspite.app.model import FIREWALL_SECONDS, Model, Phase
from p2pspite.app.prompts import why_no_rematch
from p2pspite.app.typed import Answer, Objection, dispatch, has_meaning
from p2pspite.bots import Hint
from p2pspite.game.errors import AmbiguousMove
from p2pspite.game.events import Played, Undone
from p2pspite.game.notation import fold
from p2pspite.game.view import View
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import (
    AnswerRequest,
    Changed,
    Chat,
    Command,
    Decided,
    Event,
    JoinRequests,
    LinkChanged,
    Listening,
    Lobby,
    Over,
    Player,
    Quit,
    Refused,
    Rematch,
    RematchOffered,
    Seated,
    Started,
    Turn,
    Watching,
)
from p2pspite.protocol.errors import Failure
from p2pspite.store.settings import Display
from p2pspite.text import briefing, closing, hints, lobby, review, spoken
from p2pspite.text.cards import as_typed, read_aloud
from p2pspite.text.errors import failure
from p2pspite.text.language import _, all_of
from p2pspite.text.network import firewall
from p2pspite.text.notices import link_change, notice
from p2pspite.text.rules import summary
from p2pspite.text.words import in_english
from p2pspite.ui.console import STDOUT
from p2pspite.ui.keyboards import retyped
from p2pspite.ui.lines import Wakeup

from .questions import Question, question_about

_LOG_KEPT, _LOG_TOLD = 1000, 10  # lines
_OWN_WORDS = re.compile(r"suits|log(?: +(?P<lines>[1-9][0-9]{0,3}))?")
_AFTERWARDS = ("review", "share")
_STACK = re.compile(r"c? ?([0-9])")


@asynccontextmanager
async def open_plain(display: Display, attended: bool, bot_has_seat: bool = False) -> AsyncIterator[Player]:
    """`attended`: a person is typing at a terminal."""
    async with trio.open_nursery() as nursery:
        player = PlainPlayer(Model(bot_has_seat), display, attended, nursery)
        try:
            yield player
        finally:
            player.end_line()
        nursery.cancel_scope.cancel()


class PlainPlayer:
    def __init__(self, model: Model, display: Display, attended: bool, nursery: trio.Nursery) -> None:
        self._bell, self._attended, self._nursery = display.bell and attended, attended, nursery
        self._model = model
        self._in_turn = False  # the table has been read out for this turn, and the link has held since
        self._prompted = False
        self._was_called_on = False  # to let somebody in, which shows that the input is a terminal
        self._asked_about: AmbiguousMove | Question | None = None  # the next line may settle it
        self._wakeup = Wakeup()
        self._suits = False
        self._play: list[str] = []  # what this seat's play has led to, held back to be said as one line
        self._moved: Played | Undone | None = None
        self._said: list[str] = []  # last
        self._log: deque[str] = deque(maxlen=_LOG_KEPT)

    def tell(self, event: Event) -> None:
        with read_aloud(self._suits):
            self._tell(event)
        self._prompt()
        self._wakeup.give()

    def _tell(self, event: Event) -> None:
        model = self._model
        own_seat = model.table.seat if model.table else None
        callers = (
            [one for one in event.requests if one not in model.requests] if isinstance(event, JoinRequests) else []
        )
        is_addressed = callers or (isinstance(event, Chat) and event.seat != own_seat)
        if is_addressed or isinstance(event, Decided | RematchOffered):
            self._ring()
            if isinstance(self._asked_about, Question):
                self._drop_question()  # a yes might now be meant for them
        last_lobby, last_table = model.lobby, model.seated if model.phase is Phase.OVER else None
        awaited, no_rematch = model.awaits_absent, why_no_rematch(model)
        model.hear(event)
        self._in_turn &= model.is_my_move
        match event:
            case Listening(port):
                self._say(narration.invitation(event))
                self._nursery.start_soon(self._suspect_firewall, port)
            case Lobby():
                self._tell_lobby(event, last_lobby)
            case JoinRequests():
                self._was_called_on = True
                self._say(map(lobby.how_to_answer, callers))
            case Watching(names):
                self._say([lobby.watching(names)])
            case Seated() if self._attended and last_table and replace(last_table, record=event.record) == event:
                self._say([_("The rematch begins.")])
            case Seated(seat=None) if self._attended:
                self._say([*narration.narrate(event, event), *spoken.onlookers_help()])
            case LinkChanged(state):
                self._say([link_change(model.as_shown(event))])
                self._in_turn &= state not in ("lost", "left")
            case Chat():
                self._narrate(event, [narration.said(event, model.speakers, own_seat)])
            case Notice():
                self._say([notice(event, model.speakers)])
            case Refused(error):
                self._say([failure(error)])
            case Turn(view):
                self._read_out(view)
            case _ if model.seated:
                self._narrate(event, narration.narrate(event, model.seated))
        if self._attended:
            self._tell_prospects(event, awaited, no_rematch)

    def _tell_prospects(self, event: Event, awaited: bool, no_rematch: str | None) -> None:
        """What can be done next, if this event has changed that."""
        model, asked = self._model, self._asked_about
        if model.awaits_absent and isinstance(event, LinkChanged) and event.cause == "closed":
            self._say([_("To close it here too, type close.")])
        elif model.awaits_absent and not awaited:
            self._say([_("To stop waiting, type quit, which keeps the match, or close, which ends it for good.")])
        elif not model.awaits_absent and isinstance(asked, Question) and asked.command == Quit(for_good=True):
            self._drop_question()
        if (why := why_no_rematch(model)) and why != no_rematch:
            self._say([why])
        if isinstance(event, Over) and event.match_over and self._stays():
            watching = _("If the players have a rematch, you will see it. Type quit to leave.")
            self._say([watching if model.is_watcher else closing.what_to_type(model.can_rematch)])

    def _drop_question(self) -> None:
        self._asked_about = None
        self._say([_("That question is dropped: type your command again if you still mean it.")])

    def _narrate(self, event: Event, lines: list[str]) -> None:
        model = self._model
        self._log += filter(None, lines)
        match event:
            case Changed(_, events) if self._in_turn:
                self._play += lines
                self._moved = next((one for one in events if isinstance(one, Played | Undone)), self._moved)
                return
            case Started():
                self._log += narration.sealed(event, model.names)  # for whoever asks
            case Over(match_over=True):
                lines += filter(None, [closing.tally(model.wins, model.matches_played)])
        self._say(lines)

    async def command(self) -> Command:
        while (line := await self._line()) is not None:
            self._prompted = False
            with read_aloud(self._suits):
                command = await self._obey(in_english(line))
            if command:
                self._model.gave(command)
                return command
            self._prompt()
        return Quit()

    def end_line(self) -> None:
        if self._prompted:
            self._prompted = False
            STDOUT.write("\n")
        if self._play:
            self._said, self._play = [" ".join(self._play)], []
            STDOUT.say(self._said)

    async def _line(self) -> str | None:
        model, wakeup = self._model, self._wakeup
        if self._attended:
            await wakeup.arranged(model)
        elif line := await wakeup.lobby_line(model, unless=lambda: self._is_listening() or self._is_done()):
            return line
        return await wakeup.line(when=self._is_listening, unless=self._is_done)

    def _is_listening(self) -> bool:
        # What a person types just after a play is the next move of the same turn, so it waits for that.
        model = self._model
        has_table = model.listening or model.at_door or model.table
        return bool(model.wanted or ((self._attended or self._was_called_on) and has_table and not self._in_turn))

    def _is_done(self) -> bool:
        return self._model.phase is Phase.OVER and not self._stays()

    def _stays(self) -> bool:
        """After a match, for as long as a rematch may follow."""
        model = self._model
        may_go_on = model.is_remote and not (model.leavers or model.cheated)
        return self._attended and (model.can_rematch or may_go_on)

    async def _obey(self, line: str) -> Command | None:
        meant = self._meant(line)
        if fold(meant) == "repeat":  # a question still stands afterwards
            self._say(self._said or [_("Nothing has been said yet.")])
            return None
        model, asked_about, self._asked_about = self._model, self._asked_about, None
        if isinstance(asked_about, Question):
            if asked_about.is_confirmed_by(line):
                return asked_about.command
            self._say([_("You stay.") if model.is_onlooker or model.awaits_absent else _("You play on.")])
            if fold(meant) in ("", "no", "n"):
                return None
        elif asked_about and (stack := _STACK.fullmatch(fold(meant))):
            meant = f"{asked_about.choices[0].source} c{stack[1]}"
        if own := _OWN_WORDS.fullmatch(fold(meant)):
            self._say(self._switch_suits() if own[0] == "suits" else self._look_back(int(own["lines"] or _LOG_TOLD)))
        elif fold(meant) in _AFTERWARDS:
            await self._afterwards(fold(meant))
        elif not has_meaning(meant):
            self._say(
                [briefing.means_nothing(on_turn=bool(model.wanted), may_chat=model.is_remote and not model.is_watcher)]
            )
        else:
            return await self._dispatch(meant)
        return None

    def _meant(self, line: str) -> str:
        """A line that means nothing may have been typed with another layout on. A script has no keyboard."""
        if not self._attended or has_meaning(line):
            return line
        first, *rest = line.split(maxsplit=1)
        if "say" in map(fold, retyped(first)):
            return " ".join(["say", *rest])
        for reading in map(fold, retyped(line)):
            is_own = (
                reading in ("repeat", "no", *_AFTERWARDS) or _OWN_WORDS.fullmatch(reading) or _STACK.fullmatch(reading)
            )
            if is_own or has_meaning(reading):
                return reading
        return line

    async def _afterwards(self, word: str) -> None:
        seated = self._model.seated
        if not (self._model.phase is Phase.OVER and seated and seated.record):
            self._say([_("That is for a match that is over, and has a record.")])
            return
        self._say([_("Judging every turn…") if word == "review" else _("Making the page…")])
        try:
            if word == "review":
                self._say(review.review_lines(await review_of(seated.record)))
            else:
                self._say(await share_here(seated.record))
        except Failure as error:
            self._say([failure(error)])

    def _switch_suits(self) -> list[str]:
        self._suits = not self._suits
        return [_("Suits are now named.") if self._suits else _("Suits are now left out.")]

    def _look_back(self, count: int) -> list[str]:
        return list(self._log)[-count:] or [_("Nothing has happened yet.")]

    async def _dispatch(self, line: str) -> Command | None:
        model = self._model
        match reply := await dispatch(line, model):
            case None:
                self._say([_("Type a move, such as 7 c1, or moves, or help.")] if model.wanted else [])
            case Answer("help", lines) if not model.lobby:
                self._say([*lines, *briefing.listeners_help(model.is_onlooker)])
            case Answer("rules", lines):
                self._say([_("Rules: {rules}.").format(rules=summary(model.rules)), *lines])
            case Answer(lines=lines):
                self._say(lines)
            case Hint(move=move, reason=reason):
                why = hints.reason(reason, model.rules)
                self._say([_("Hint: {reason} Type: {move}").format(reason=why, move=as_typed(move))])
            case Objection():
                self._refuse(reply)
            case Rematch():
                others = all_of([model.names[seat] for seat in model.rematch_others])
                self._say([_("Waiting for {names} to agree.").format(names=others)])
                return reply
            case AnswerRequest(let_in=let_in):
                self._say([_("You let them in.") if let_in else _("You turn them away.")])
                return reply
            case _ if self._attended and (question := question_about(reply, line, model)):
                self._asked_about = question
                self._say(question.lines)
            case _:
                return reply
        return None

    def _refuse(self, refusal: Objection) -> None:
        if isinstance(refusal.cause, AmbiguousMove):
            self._asked_about = refusal.cause
            self._say([refusal.sentence, _("Which centre stack?")])
        else:
            self._say([refusal.sentence])

    def _tell_lobby(self, now: Lobby, before: Lobby | None) -> None:
        """All of it at first, and then what has changed."""
        if before:
            *seats, waiting = lobby.in_words(now)
            self._say([*(line for line in seats if line not in lobby.in_words(before)), waiting])
            return
        self._say([_("Rules: {rules}.").format(rules=summary(now.rules))])
        if now.watchers:
            self._say([lobby.watchers_allowed()])
        self._say(lobby.in_words(now))
        if self._attended and (now.held or None in now.seats):
            self._say(lobby.typing_help(now))

    def _read_out(self, view: View) -> None:
        if self._in_turn:
            self._play += briefing.after(self._moved, view) if self._moved else []
            if self._play:
                self.end_line()
        else:
            self._ring()
            self._say(["", _("Your turn."), *briefing.turn(view, self._model.names)])
        self._in_turn, self._moved = True, None

    def _say(self, lines: Iterable[str]) -> None:
        if lines := list(lines):
            self.end_line()
            STDOUT.say(lines)
            self._said = list(filter(None, lines))

    def _prompt(self) -> None:
        if self._model.wanted and not self._prompted and not isinstance(self._asked_about, Question):
            self._prompted = self._attended
            STDOUT.write(_("Your move:") + (" " if self._attended else "\n"))

    def _ring(self) -> None:
        if self._bell and self._model.is_remote:  # the computer answers before anybody has looked away
            STDOUT.write("\a")

    async def _suspect_firewall(self, port: int) -> None:
        await trio.sleep(FIREWALL_SECONDS)
        guests = self._model.lobby.seats[1:] if self._model.lobby else ()
        somebody_came = self._was_called_on or any(guest and not guest.computer for guest in guests)
        if self._model.phase is Phase.LOBBY and not somebody_came:
            self._say(firewall(port))
