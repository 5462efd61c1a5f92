"""`--ui json`: an object a line on standard output, and a command a line on standard input. See docs/scripting.md."""

import json
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from p2pspite.app.guidance import breaches, breaches_in
from p2pspite.app.match_model import Model, Phase
from p2pspite.app.typed import Answer, Objection, dispatch
from p2pspite.bots import Hint
from p2pspite.game.events import GameEvent, Played, Undone, Withdrew
from p2pspite.game.jsonform import over_event, rules_object, turn_event
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import (
    ByCode,
    Changed,
    Chat,
    Cheated,
    Command,
    Companions,
    Event,
    LinkChanged,
    Listening,
    Lobby,
    Over,
    Player,
    Quit,
    Refused,
    Seated,
    StandIns,
    Started,
    Watching,
)
from p2pspite.protocol.errors import Violation
from p2pspite.text import hints
from p2pspite.text.errors import failure
from p2pspite.text.language import ENGLISH, speaking
from p2pspite.text.notices import link_change, new_key_warning, notice

from .console import Console, MatchInput
from .plain.interface import PlainInterface


class JsonInterface(PlainInterface):
    """A script is asked nothing but its moves."""

    @asynccontextmanager
    async def seat(self, bot_has_seat: bool = False) -> AsyncIterator[Player]:
        yield JsonPlayer(self._console, bot_has_seat)


class JsonPlayer:
    def __init__(self, console: Console, bot_has_seat: bool) -> None:
        self._console, self._model = console, Model(bot_has_seat)
        self._input = MatchInput(console, self._model)
        self._code = ""  # the last that was told
        self._has_ended = False  # the input has, while the computer stands in

    def tell(self, event: Event) -> None:
        if not self._is_over():  # nothing follows the last `over`, not even an audit that comes late
            links = {one.links[:1] for one in self._model.companions.people}
            self._model.hear(event)
            is_owner = not self._model.screen or self._model.screen.is_owner
            with speaking(ENGLISH):
                if is_owner or isinstance(event, Refused):  # one account of the match is enough
                    self._show(event, links)
        self._input.wakeup.give()

    async def command(self) -> Command:
        while (line := await self._line()) is not None:
            with speaking(ENGLISH):
                if command := await self._obey(line):
                    self._model.gave(command)
                    return command
        return Quit()

    async def _line(self) -> str | None:
        """Whoever is asked for no move never meets the end of input, and so stays until the match is over."""
        model = self._model
        while not (model.wanted or self._is_over()):
            if model.has_stand_in and not self._has_ended:
                line = await self._input.line(when=lambda: True, until=lambda: model.wanted or self._is_over())
                self._has_ended = line is None and model.has_stand_in
            else:
                line = await self._input.lobby_line(until=self._has_news)
            if line:
                return line
        if not (model.wanted and model.seated):
            return None
        self.emit(**turn_event(model.wanted.view, model.seated.names))
        return await self._input.line(when=lambda: True, until=self._is_over)

    def _has_news(self) -> bool:
        return bool(self._model.wanted) or self._is_over() or (self._model.has_stand_in and not self._has_ended)

    def _is_over(self) -> bool:
        return self._model.phase is Phase.OVER

    def _show(self, event: Event, links: Collection[tuple[str, ...]]) -> None:
        seated, names = self._model.seated, self._model.speakers
        match event:
            case Listening(port, invitations):
                self.emit("listening", port=port, addresses=[invitation.address for invitation in invitations])
            case Lobby(rules, seats, seat, held, watchers, shared):
                taken = [one and {"name": one.name, "computer": one.computer} for one in seats]
                table = rules_object(rules)
                self.emit("lobby", seat=seat, seats=taken, rules=table, held=held, watchers=watchers, shared=shared)
            case ByCode(code, relay, is_reached=True) if code != self._code:
                self._code = code
                self.emit("invitation", code=code, relay=relay.with_port)
            case Companions(people):
                for one in [one for one in people if one.links and one.links[:1] not in links]:
                    self.emit("phone", name=one.name, url=one.links[0], number=one.number)
            case StandIns(seats):
                self.emit("stand-ins", seats=seats)
            case Watching(watching):
                self.emit("watching", names=watching)
            case LinkChanged(state, cause, seat=seat):
                self.emit("link", state=state, cause=cause, seat=seat, message=link_change(self._model.as_shown(event)))
            case Seated(seat, check_code=code, record=record):
                self.emit(
                    "seated",
                    seat=seat,
                    names=event.names,
                    check_code=code,
                    warning=new_key_warning(event),
                    record=record and str(record),
                    computers=event.computers,
                    shared=event.shared,
                )
            case Started(game, commitments) if seated:
                hexes = [commitment.hex() if commitment else None for commitment in commitments]
                self.emit("start", game=game, seat=seated.seat, rules=rules_object(seated.rules), commitments=hexes)
            case Changed(_, events):
                for done in events:
                    self._show_done(done)
            case Refused(error):
                self.emit("error", message=failure(error))
            case Chat(seat, text):
                self.emit("chat", seat=seat, text=text)
            case Notice():
                self.emit("notice", message=notice(event, names))
            case Cheated(cheat):
                every = list(map(_breach, breaches_in(event)))
                self.emit("violation", **_breach(cheat), message=" ".join(breaches(event, names)), breaches=every)
            case Over(outcome, score, match_over, fair) if seated:
                path = str(seated.record) if seated.record else None
                self.emit(**over_event(outcome, fair=fair, score=score, match_over=match_over, record=path))

    async def _obey(self, line: str) -> Command | None:
        match reply := await dispatch(line, self._model):
            case Answer(question, lines):
                self.emit("answer", to=question, text="\n".join(lines))
            case Hint(move=move, reason=reason):
                self.emit("hint", move=str(move), reason=hints.reason(reason, self._model.rules))
            case Objection(sentence):
                self.emit("error", message=sentence)
            case _:
                return reply
        return None

    def _show_done(self, event: GameEvent) -> None:
        match event:
            case Played(seat, move, card):
                self.emit("move", seat=seat, move=str(move), card=str(card))
            case Undone(seat, move, card):
                self.emit("undo", seat=seat, move=str(move), card=str(card))
            case Withdrew(seat):
                self.emit("withdrew", seat=seat)

    def emit(self, event: object, **facts: object) -> None:
        self._console.say([json.dumps({"event": event, **facts})])


def _breach(violation: Violation) -> dict[str, object]:
    return {"seat": violation.seat, "position": violation.position, "rule": violation.rule}
