"""The sheets that lie over a browser's table, or stand in its place until there are cards."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from p2pspite.app import guidance
from p2pspite.app.after_match import ways_to_look_back
from p2pspite.app.forms import Row, Text, switch
from p2pspite.app.guidance import Remark
from p2pspite.app.match_model import Phase
from p2pspite.peer.player import (
    AddPhone,
    AnswerRequest,
    Chat,
    Command,
    CompanionState,
    Decided,
    Event,
    Hold,
    Lobby,
    NewLink,
    Over,
    Quit,
    Rematch,
    Resign,
    SeatComputer,
    Seated,
    SendChat,
    StandIn,
    Started,
    SwapSeats,
    TurnAway,
)
from p2pspite.protocol.header import HOST
from p2pspite.store.settings import LEVELS
from p2pspite.text import browser, companions, lobby, play
from p2pspite.text.language import _
from p2pspite.text.network import firewall
from p2pspite.text.notices import link_change, notice
from p2pspite.text.rules import how_to_play, rules_line

from .sheet import Press, Sheet
from .table import stacks_sheet

if TYPE_CHECKING:
    from .player import WebPlayer

Build = Callable[[], Sheet | None]  # asked for each view, so that a sheet follows play. None once it has lapsed.
_LOG_LINES = 200


class Menus:
    def __init__(self, player: "WebPlayer") -> None:
        self._player, self._model = player, player.model
        self._open: Build | None = None
        self._hides_result, self._typed = False, ""
        self._offered: set[tuple[str, ...]] = set()  # the links that have come up by themselves
        self.unread = 0

    def hear(self, event: Event) -> None:
        if isinstance(event, Chat) and self._open != self._chat:
            self.unread += 1
        elif isinstance(event, Seated | Started | Decided):
            self._hides_result = False
            self._open = None if isinstance(event, Decided) and self._open != self._chat else self._open

    def front(self) -> Sheet | None:
        model = self._model
        if sheet := self._open and self._open():
            return sheet
        self._open = None
        fresh = [one for one in model.companions.people if one.links and one.links not in self._offered]
        if fresh and (not model.screen or model.screen.is_owner):
            self._offered.add(fresh[0].links)
            self._open = partial(self._companion, fresh[0].number, until_used=True)
            return self._open()
        if model.result and not self._hides_result:
            return self._result(model.result)
        return None if model.view else self._before_the_cards()

    def show_menu(self) -> None:
        self._open = self._menu

    def show_chat(self) -> None:
        self._open, self.unread = self._chat, 0

    def show_request(self) -> None:
        self._open = lambda: (
            Sheet("request", _("Somebody asks to come in"), *asked, self._close) if (asked := self._request()) else None
        )

    def show_result(self) -> None:
        self._hides_result = False

    def show_stacks(self, *places: str) -> None:
        model, player = self._model, self._player
        self._open = lambda: (
            stacks_sheet(model.view, model.names, player.hands, places, self._close) if model.view else None
        )

    def _close(self) -> None:
        self._open = None

    def _to(self, key: str, label: str, build: Build, detail: str = "") -> Press:
        return Press(key, label, partial(setattr, self, "_open", build), detail)

    def _giving(self, key: str, label: str, command: Command) -> Press:
        def give() -> None:
            self._close()
            self._player.give(command)

        return Press(key, label, give)

    def _asking(
        self, key: str, label: str, about: Callable[[], str], command: Command, stands: Callable[[], object]
    ) -> Press:
        """What cannot be taken back takes a second press, in another place."""

        def question() -> Sheet | None:
            rows = [Press("no", _("Cancel"), self._close), self._giving("yes", label, command)]
            return Sheet(key, label, [Remark(about())], rows, self._close) if stands() else None

        return self._to(key, label, question)

    def _ways_out(self) -> list[Press]:
        """A phone has none: its seat stays, whatever becomes of its page."""
        model, interface = self._model, self._player.interface
        if model.is_practice:
            return [self._giving("leave", _("Back to the replay"), Quit())]
        if interface.is_phone:
            return []
        label = _("Leave the table") if interface.has_home else _("Quit")
        if not (model.in_match or model.companions.people):
            return [self._giving("leave", label, Quit())]
        leave = self._asking("leave", label, partial(guidance.before_quitting, model), Quit(), lambda: True)
        about, stands = partial(guidance.before_closing, model), lambda: model.awaits_absent
        close = self._asking("close", _("Close the match for good"), about, Quit(True), stands)
        return [leave, close] if model.awaits_absent else [leave]

    def _menu(self) -> Sheet:
        model, interface = self._model, self._player.interface
        rows: list[Row | Press] = [
            self._to("rules", _("How to play"), self._rules),
            Press("stacks", _("Every stack"), self.show_stacks),
            self._to("log", _("Log"), self._log),
            *self._companion_rows(),
            switch("large", _("Large text"), "", interface.is_large, partial(setattr, interface, "is_large")),
        ]
        if model.may_have_stand_in and not model.has_stand_in:
            label = _("Let the computer stand in")
            label = companions.ask_of_stand_in(True, model.names[model.me or 0]) if model.screen else label
            about = companions.before_standing_in
            rows.append(self._asking("stand-in", label, about, StandIn(True), lambda: model.may_have_stand_in))
        if model.can_resign and not model.is_bare:
            label = _("Withdraw") if model.would_withdraw else _("Resign")
            about = partial(guidance.before_resigning, model)
            rows.append(self._asking("resign", label, about, Resign(), lambda: model.can_resign))
        lines = [] if model.is_bare else [guidance.fairness(model), *self._company()]
        return Sheet("menu", _("Menu"), lines, [*rows, *self._ways_out()], self._close)

    def _company(self) -> list[Remark]:
        """Whose machines hold which hands, who is watching, and the code to compare."""
        model, seated = self._model, self._model.seated
        lines = [*lobby.machines(seated, model.names)] if seated else []
        lines += [lobby.join_command(model.by_code)] if model.by_code else []
        lines += [lobby.watching(model.watchers)] * bool(model.watchers)
        lines += [lobby.check_code(seated.check_code, model.rules)] if seated and seated.check_code else []
        return [Remark(line, "soft") for line in lines]

    def _rules(self) -> Sheet:
        rules = self._model.rules
        sections = [("", [rules_line(rules)]), (_("At the table"), browser.how_to_move()), *how_to_play(rules)]
        return Sheet.to_read("rules", _("How to play"), sections, self._close)

    def _log(self) -> Sheet:
        return Sheet("log", _("Log"), self._model.log[-_LOG_LINES:], back=self._close, from_end=True)

    def _chat(self) -> Sheet:
        def say(_key: str) -> None:
            if self._typed.strip():
                self._player.give(SendChat(self._typed))
            self._typed = ""

        said = [line for line in self._model.log if line.tone == "chat"][-_LOG_LINES:]
        row = Text("say", _("Say:"), "", self._typed, partial(setattr, self, "_typed"), submits=True)
        alerts = [line for line in self._model.pinned if line.tone != "chat"]
        return Sheet("chat", _("Chat"), said, [row], self._close, say, alerts, at="say", from_end=True)

    def _result(self, result: Decided | Over) -> Sheet:
        model, player = self._model, self._player
        rows = [Press("next", _("Next game"), player.go_on)] * (model.phase is Phase.BETWEEN_GAMES)
        rows += [self._giving("rematch", _("Rematch"), Rematch())] * (model.can_rematch and not model.rematch_asked)
        labels = {"review": _("Review"), "replay": _("Replay"), "share": _("Share"), "details": _("Verify")}
        rows += [Press(way, labels[way], partial(player.open, way)) for way in ways_to_look_back(model)]
        title = _("Match over") if model.rules.match_to and result.match_over else _("Game over")
        lines, hide = guidance.result_remarks(model, result), partial(setattr, self, "_hides_result", True)
        rows += self._ways_out() * result.match_over
        return Sheet("result", title, lines, rows, hide, headline=guidance.headline(result.outcome, model.reader))

    def _companion_rows(self) -> list[Press]:
        return [
            self._to(f"companion {one.number}", companions.state(one), partial(self._companion, one.number))
            for one in self._model.companions.people
        ]

    def _companion(self, number: int, until_used: bool = False) -> Sheet | None:
        model = self._model
        one = next((one for one in model.companions.people if one.number == number), None)
        if not one or (until_used and not one.links):
            return None
        sheet = Sheet("companion", companions.called(one), [Remark(companions.state(one))], self._for(one), self._close)
        if not one.links:
            return sheet
        lines = [companions.how_to_open(one), companions.link_is_private(), *one.links[1:]]
        alerts = [Remark(line, "news") for line in companions.unreached(model.companions)]
        return replace(sheet, lines=[*map(Remark, lines)], link=one.links[0], alerts=alerts)

    def _for(self, one: CompanionState) -> list[Press]:
        model, number = self._model, one.number
        rows = [self._asking("link", _("Make a new link"), companions.before_new_link, NewLink(number), lambda: True)]
        rows *= one.is_phone
        if one.has_stand_in:
            return [*rows, self._giving("back", _("Give the seat back"), StandIn(False, number))]
        about, label = companions.before_standing_in, _("Let the computer stand in")
        return rows + [self._asking("stand-in", label, about, StandIn(True, number), lambda: True)] * model.in_match

    def _request(self) -> tuple[list[Remark], list[Press]] | None:
        if not (asked := next(iter(self._model.requests), None)):
            return None
        answers = {"admit": (_("Let them in"), True), "refuse": (_("Turn them away"), False)}
        return [Remark(lobby.request(asked), "gold")], [
            self._giving(f"{key} {asked.number}", label, AnswerRequest(asked.number, let_in))
            for key, (label, let_in) in answers.items()
        ]

    def _before_the_cards(self) -> Sheet:
        model, table = self._model, self._model.lobby
        alerts, rows = self._request() or ([], [])
        if model.seated:
            title, lines = play.line_up(model.names, model.rules.partners), [Remark(rules_line(model.rules))]
            lines += [*self._company(), guidance.waiting(model) if model.is_cut_off else guidance.fairness(model)]
            lines.append(Remark(guidance.slow(model), "soft"))
        elif table:
            title, lines = lobby.waiting(table), self._lobby_lines(table)
            rows += self._lobby_rows(table)
        else:
            title, lines = link_change(model.link) if model.link else _("Setting the table…"), []
        rows += self._companion_rows()
        rows += [Press("chat", _("Chat"), self.show_chat)] * (model.can_chat and model.is_remote)
        rows += self._ways_out()
        sheet = Sheet("lobby", title, [*lines, *model.pinned], rows, alerts=alerts, logo=not table)
        if not (table and None in table.seats):
            return sheet
        return replace(sheet, headline=model.by_code.code if model.by_code else "", to_copy=model.to_copy)

    def _lobby_lines(self, table: Lobby) -> list[Remark]:
        model, lines = self._model, list[Remark]()
        if model.listening and None in table.seats:
            lines = [Remark(lobby.invite(table.rules.players - 1))]
            if model.by_code:
                lines = [Remark(lobby.by_code(model.by_code)), Remark(lobby.join_command(model.by_code), "gold")]
            lines += [Remark(one.command, "gold") for one in model.listening.invitations[:3]]
            lines += [Remark(notice(model.password, ()), "gold")] if model.password else []
            if model.has_waited_long and not model.somebody_came:
                lines += [Remark(line, "news") for line in firewall(model.listening.port)]
        told = lobby.in_words(table)[len(table.seats) * model.may_arrange : -1]
        return [*lines, *map(Remark, told), Remark(rules_line(table.rules), "soft")]

    def _lobby_rows(self, table: Lobby) -> list[Press]:
        model = self._model
        if not model.may_arrange:
            may_add = model.may_add_phone and not self._player.interface.is_phone
            return [self._giving("phone", _("Seat somebody on a phone"), AddPhone())] * may_add
        rows = [
            self._to(f"seat {seat}", lobby.seat_label(seat), partial(self._seat, seat), name or _("empty"))
            for seat, name in enumerate(lobby.names_in(table))
            if seat != HOST
        ]
        label = _("Start the game") if table.held else _("Hold the start")
        return [*rows, self._giving("hold", label, Hold(not table.held))]

    def _seat(self, seat: int) -> Sheet | None:
        if not (table := self._model.lobby):
            return None
        rows = [self._giving("phone", _("Seat somebody on a phone"), AddPhone(seat))]
        for level in LEVELS:
            label = _("Seat the computer ({level})").format(level=level)
            rows.append(self._giving(level, label, SeatComputer(seat, level)))
        if table.seats[seat]:
            rows = [self._giving("remove", _("Turn them away"), TurnAway(seat))]
            for other in [one for one in table.rules.seats.others(HOST) if one != seat]:
                label = _("Move to seat {number}").format(number=other)
                rows.append(self._giving(f"swap {other}", label, SwapSeats(seat, other)))
        return Sheet(f"seat {table.seats[seat]}", lobby.seat_lines(table)[seat], (), rows, self._close)
