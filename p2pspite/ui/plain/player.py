"""Plain mode as a `Player`.

A person at a terminal may type at any time, to chat or to look around. Piped input is a script, and is read only when
a move is wanted; otherwise its moves would be spent during the opponent's turn, and its end would come too soon.
Only a host's commands for the lobby are read before that. A request to be let in comes only to a host at a terminal,
and is answered there even if the output is piped or a bot has the seat.
"""

import re
from collections import deque
from collections.abc import Iterable

import trio

from p2pspite.app.after_match import doing, review_of
from p2pspite.app.match_model import FIREWALL_SECONDS, Phase
from p2pspite.app.narration import SpokenModel
from p2pspite.app.run_context import attempt
from p2pspite.app.typed import Answer, Objection, Question, dispatch, has_meaning, question_about
from p2pspite.bots import Hint
from p2pspite.game.errors import AmbiguousMove
from p2pspite.game.events import Played, Undone
from p2pspite.game.moves import Move
from p2pspite.game.notation import fold
from p2pspite.game.view import View
from p2pspite.peer.player import (
    AnswerRequest,
    Changed,
    Chat,
    Command,
    Covered,
    Decided,
    Event,
    InFront,
    JoinRequests,
    LinkChanged,
    Listening,
    Quit,
    Rematch,
    RematchOffered,
    TakeOver,
    Turn,
)
from p2pspite.store.settings import Display
from p2pspite.text import hints, review, spoken
from p2pspite.text.cards import as_typed, read_aloud
from p2pspite.text.command_words import in_english
from p2pspite.text.errors import failure
from p2pspite.text.language import _
from p2pspite.text.network import firewall
from p2pspite.text.rules import rules_line
from p2pspite.ui import qr_code
from p2pspite.ui.console import Console, MatchInput
from p2pspite.ui.keyboards import retyped
from p2pspite.ui.web import share_here

_LOG_TOLD = 10  # lines
_CAUGHT_UP = 30
_OWN_WORDS = re.compile(r"suits|log(?: +(?P<lines>[1-9][0-9]{0,3}))?")
_AFTERWARDS = ("review", "share")
_STACK = re.compile(r"c? ?([0-9])")


class PlainPlayer:
    def __init__(
        self, console: Console, display: Display, attended: bool, bot_has_seat: bool, nursery: trio.Nursery
    ) -> None:
        """`attended`: a person is typing at a terminal."""
        model = SpokenModel(bot_has_seat, attended)
        self._bell, self._attended, self._nursery = display.bell and attended, attended, nursery
        self._console, self._model, self._input = console, model, MatchInput(console, model)
        self._in_turn = False  # the table has been read out for this turn, and the link has held since
        self._prompted = False
        self._asked_about: AmbiguousMove | Question | None = None  # the next line may settle it
        self._hinted: Move | None = None  # at this moment of the turn
        self._suits = False
        self._play: list[str] = []  # what this seat's play has led to, held back to be said as one line
        self._moved: Played | Undone | None = None
        self._said: list[str] = []  # last
        self._unsaid = deque[str](maxlen=_CAUGHT_UP)  # while another had the shared screen
        self._is_private = False  # what is written now will vanish

    def tell(self, event: Event) -> None:
        with read_aloud(self._suits):
            self._tell(event)
        self._prompt()
        self._input.wakeup.give()

    def _tell(self, event: Event) -> None:
        model = self._model
        is_chat = isinstance(event, Chat) and event.seat != (model.table.seat if model.table else None)
        is_call = isinstance(event, JoinRequests) and not set(event.requests) <= set(model.requests)
        if is_chat or is_call or isinstance(event, Decided | RematchOffered):
            self._ring()
            if isinstance(self._asked_about, Question):
                self._drop_question()  # a yes might now be meant for them
        if isinstance(event, Covered | Turn) and model.screen and self._attended:
            self._keep_private(isinstance(event, Turn))
        lines = model.narrate(event)
        if isinstance(event, InFront) and event.is_in_front and event.is_owner:
            lines, self._unsaid = list(self._unsaid), deque(maxlen=_CAUGHT_UP)
        self._in_turn &= model.is_my_move and not (isinstance(event, LinkChanged) and event.state in ("lost", "left"))
        if isinstance(event, Changed) and self._in_turn:
            self._play += lines
            self._moved = next((one for one in event.events if isinstance(one, Played | Undone)), self._moved)
        else:
            self._say(lines)
        if isinstance(event, Turn):
            self._read_out(event.view)
        elif isinstance(event, Listening):
            self._nursery.start_soon(self._suspect_firewall, event.port)
        asked = self._asked_about
        if isinstance(asked, Question) and asked.command == Quit(for_good=True) and not model.awaits_absent:
            self._drop_question()

    def _keep_private(self, is_private: bool) -> None:
        if is_private != self._is_private:
            self._end_line()
            self._is_private, self._said, self._asked_about = is_private, [], None
            self._console.keep_private(is_private)

    def close(self) -> None:
        self._end_line()
        self._keep_private(False)

    def _drop_question(self) -> None:
        self._asked_about = None
        self._say([_("That question is dropped: type your command again if you still mean it.")])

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

    def _end_line(self) -> None:
        if self._prompted:
            self._prompted = False
            self._console.write("\n")
        if self._play:
            self._said, self._play = [" ".join(self._play)], []
            self._console.say(self._said)

    async def _line(self) -> str | None:
        if self._attended:
            await self._input.arranged()
        elif line := await self._input.lobby_line(until=lambda: self._is_listening() or self._is_done()):
            return line
        line = await self._input.line(when=self._is_listening, until=self._is_done)
        if line is None and self._model.has_stand_in and not self._attended:  # a script that has left for good
            await self._input.wakeup.until(self._is_done)
        return line

    def _is_listening(self) -> bool:
        # What a person types just after a play is the next move of the same turn, so it waits for that.
        model = self._model
        has_table = model.listening or model.at_door or model.table or model.companions.people
        is_there = self._attended or model.was_called_on or model.has_stand_in
        return bool(model.wanted or (is_there and has_table and not self._in_turn))

    def _is_done(self) -> bool:
        return self._model.phase is Phase.OVER and not self._model.stays

    async def _obey(self, line: str) -> Command | None:
        meant = self._meant(line)
        if fold(meant) == "repeat":  # a question still stands afterwards
            self._say(self._said or [_("Nothing has been said yet.")])
            return None
        model, asked_about, self._asked_about = self._model, self._asked_about, None
        if isinstance(asked_about, Question):
            if _confirms(line, asked_about):
                return asked_about.command
            self._say([_("You stay.") if model.is_onlooker or model.awaits_absent else _("You play on.")])
            if fold(meant) in ("", "no", "n"):
                return None
        elif asked_about and (stack := _STACK.fullmatch(fold(meant))):
            meant = f"{asked_about.choices[0].source} c{stack[1]}"
        if model.awaited is not None and not meant.strip():
            return TakeOver()
        if own := _OWN_WORDS.fullmatch(fold(meant)):
            self._say(self._switch_suits() if own[0] == "suits" else self._look_back(int(own["lines"] or _LOG_TOLD)))
        elif fold(meant) in _AFTERWARDS:
            await self._afterwards(fold(meant))
        elif not has_meaning(meant):
            self._say(
                [spoken.means_nothing(on_turn=bool(model.wanted), may_chat=model.is_remote and not model.is_watcher)]
            )
        else:
            return await self._dispatch(meant, guessed=not has_meaning(line))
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
        if not (record := self._model.finished_record):
            self._say([_("That is for a match that is over, and has a record.")])
            return
        self._say([doing(word)])
        with attempt() as outcome:
            if word == "review":
                self._say(review.review_lines(await review_of(record)))
            else:
                self._say(await share_here(record))
        if outcome.error:
            self._say([failure(outcome.error)])

    def _switch_suits(self) -> list[str]:
        self._suits = not self._suits
        return [_("Suits are now named.") if self._suits else _("Suits are now left out.")]

    def _look_back(self, count: int) -> list[str]:
        return list(self._model.log)[-count:] or [_("Nothing has happened yet.")]

    async def _dispatch(self, line: str, guessed: bool) -> Command | None:
        model = self._model
        match reply := await dispatch(line, model):
            case None:
                self._say([_("Type a move, such as 7 c1, or moves, or help.")] if model.wanted else [])
            case Answer("help", lines) if not model.lobby:
                self._say([*lines, *spoken.listeners_help(model.is_onlooker)])
            case Answer("phones", lines):
                links = [one.links[0] for one in model.companions.people if one.links]
                self._say([*lines, *(row for link in links[:1] for row in qr_code.in_blocks(link, inks_dark=False))])
            case Answer("rules", lines):
                self._say([rules_line(model.rules), *lines])
            case Answer(lines=lines):
                self._say(lines)
            case Hint(move=move, reason=reason):
                self._hinted, why = move, hints.reason(reason, model.rules)
                self._say([_("Hint: {reason} Type: {move}").format(reason=why, move=as_typed(move))])
            case Objection():
                self._refuse(reply)
            case Rematch():
                self._say([_("Waiting for {names} to agree.").format(names=model.named(model.rematch_others))])
                return reply
            case AnswerRequest(let_in=let_in):
                self._say([_("You let them in.") if let_in else _("You turn them away.")])
                return reply
            case _ if self._attended and (question := question_about(reply, line, model, self._hinted, guessed)):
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

    def _read_out(self, view: View) -> None:
        if self._in_turn:
            self._play += spoken.after_play(self._moved, view) if self._moved else []
            if self._play:
                self._end_line()
        else:
            self._ring()
            turn = (
                _("{name}'s turn.").format(name=self._model.names[view.seat]) if self._model.screen else _("Your turn.")
            )
            self._say(["", turn, *spoken.before_turn(view, self._model.names)])
        self._in_turn, self._moved, self._hinted = True, None, None

    def _say(self, lines: Iterable[str]) -> None:
        if not self._model.is_in_front:
            self._unsaid += lines
        elif lines := list(lines):
            self._end_line()
            self._console.say(lines)
            self._said = list(filter(None, lines))

    def _prompt(self) -> None:
        if self._model.wanted and not self._prompted and not isinstance(self._asked_about, Question):
            self._prompted = self._attended
            self._console.write(_("Your move:") + (" " if self._attended else "\n"))

    def _ring(self) -> None:
        # Only with other people: the computer answers before anybody has looked away.
        if self._bell and self._model.is_remote and self._model.is_in_front:
            self._console.write("\a")

    async def _suspect_firewall(self, port: int) -> None:
        await trio.sleep(FIREWALL_SECONDS)
        if self._model.phase is Phase.LOBBY and not self._model.somebody_came:
            self._say(firewall(port))


def _confirms(line: str, question: Question) -> bool:
    """With another layout switched on it takes the whole word: the y key is Russian's first letter of "no"."""
    words = {"yes", question.also_yes}
    return fold(line) in ("y", *words) or not words.isdisjoint(map(fold, retyped(line)))
