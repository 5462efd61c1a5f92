"""Past matches: the list, the score against each opponent, and what can be done with one match."""

import time
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import trio

from p2pspite.app.after_match import look_back, unless_cancelled
from p2pspite.app.forms import Action, Form, Row, Text, ask_while, wait_for
from p2pspite.app.match_model import Model
from p2pspite.app.run_context import AppState, attempt
from p2pspite.net.addresses import address_in
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.history import History, Item, Standing, history_of
from p2pspite.review.trend import WINDOW, trend_of
from p2pspite.store import matches, verdicts
from p2pspite.store.matches import StoredSeat
from p2pspite.store.order import newest_first
from p2pspite.store.seed_file import Endpoint
from p2pspite.tasks import in_thread
from p2pspite.text import history as words
from p2pspite.text.home import refusal
from p2pspite.text.language import _, series
from p2pspite.text.rules import rules_line
from p2pspite.text.verdict import dispute_lines, summary

from . import resuming

PAGE = 9  # matches, so that each has a digit
_NEAREST = 3  # opponents whose score stands above the list
UPDATE_SECONDS = 0.25

Checked = tuple[Path, datetime, Verdict]


class PastMatches:
    def __init__(self, app: AppState) -> None:
        self._app = app
        self._history = History([], None)
        self._busy = _("Checking the records…")
        self._problem = ""
        self._first = 0  # of the page

    async def run(self) -> None:
        interface, at = self._app.interface, ""
        while (answer := await ask_while(interface, self._form, self._check_all, at)) not in (None, "back"):
            at = ""
            if answer in ("older", "newer"):
                self._first += PAGE if answer == "older" else -PAGE
            elif answer == "scores":
                await self._scores()
            elif item := next((one for one in self._history.items if str(one.record) == answer), None):
                at = str(item.record)
                if await _OneMatch(self._app, item).run():
                    return

    async def _scores(self) -> None:
        """Whoever will not wait for the games to be judged gets the rest."""
        interface, title = self._app.interface, _("Scores and luck")
        judge = partial(trend_of, self._app.folder, self._history.items, WINDOW, unless_cancelled)
        if (trend := await in_thread(trend_of, self._app.folder, self._history.items, 0)) and trend.waiting:
            trend = await wait_for(interface, title, _("Judging your latest games…"), partial(in_thread, judge))
        sections = [words.overall(self._history), words.trend_lines(trend)]
        await interface.read(title, [("", lines) for lines in sections if lines])

    def _form(self) -> Form:
        history, first = self._history, self._first
        rows = [
            Action(str(item.record), words.who(item), _about(item), _outcome(item, f"{item.when:%Y-%m-%d}"))
            for item in history.items[first : first + PAGE]
        ]
        rows += [Action("older", _("Older matches"))] * (first + PAGE < len(history.items))
        rows += [Action("newer", _("Newer matches"))] * (first > 0)
        rows += [Action("scores", _("Scores and luck"), _("Against every opponent."))] * bool(history.standings)
        met = [one for one in history.standings if one.won + one.lost + one.drawn]
        notes = [_standing(one, met) for one in met[:_NEAREST]]
        if not (rows or self._busy):
            notes, rows = [_("You have not played yet.")], [Action("back", _("Back"))]
        return Form(_("Past matches"), rows, notes, self._problem, busy=self._busy)

    async def _check_all(self) -> None:
        """A record that has not been checked before takes a while, so the list grows as they are done."""
        folder, checked = self._app.folder, list[Checked]()
        order = list((await in_thread(newest_first, folder)).items())

        def check_some() -> History:
            until = time.monotonic() + UPDATE_SECONDS
            for path, played in order[len(checked) :]:
                when = datetime.fromtimestamp(played.seconds).astimezone()
                checked.append((path, when, verdicts.recall(folder, path, [unless_cancelled])))
                if time.monotonic() >= until:
                    break
            return history_of(folder, checked, lambda error: setattr(self, "_problem", refusal(error)))

        while True:
            history = await in_thread(check_some)
            done = len(checked) == len(order)
            if done or len(history.items) >= len(self._history.items):
                self._history = history
            progress = _("Checked {number} of {total} records…").format(number=len(checked), total=len(order))
            self._busy = "" if done else progress
            self._app.interface.refresh()
            if done:
                return


class _OneMatch:
    def __init__(self, app: AppState, item: Item) -> None:
        self._app, self._item = app, item
        self._stored: StoredSeat | None = None
        self._endpoint: Endpoint | None = None  # if it can be resumed
        self._address = self._problem = ""

    async def run(self) -> bool:
        """Whether the match was resumed, which ends at home like every game."""
        app, item, at = self._app, self._item, ""
        await trio.to_thread.run_sync(self._find_seat)
        while at := await app.interface.ask(self._form, at) or "":
            app.model = Model()
            with attempt() as outcome:
                if at == "resume" and await resuming.resume(app, self._stored, address_in(self._address)):
                    return True
                if at == "abandon" and self._stored and await resuming.abandon(app, self._stored):
                    return False
                if at in ("replay", "verify", "review", "share"):
                    await look_back(app.interface, at, item.record, words.who(item), dispute_lines(item.disputes))
            if outcome.error and app.model.seated:
                raise outcome.error
            self._problem = outcome.problem
        return False

    def _find_seat(self) -> None:
        with attempt():
            if not self._item.abandoned and self._item.verdict.status in ("unfinished", "withheld"):
                self._stored = matches.to_abandon(self._app.folder, self._item.record)
                self._endpoint = self._stored.state.endpoint

    def _form(self) -> Form:
        item, endpoint = self._item, self._endpoint
        rows: list[Row] = [Action("resume", _("Resume"), _("Every player does this, in any order."))] * bool(endpoint)
        rows += [
            Action("replay", _("Replay"), _("Step through the match, move by move.")),
            Action("verify", _("Verify"), _("Check the record afresh: every shuffle, card and move.")),
        ]
        rows += [Action("abandon", _("Abandon"), _("Close the match for good."))] * bool(self._stored)
        if any(game.outcome for game in item.verdict.games):
            rows.append(Action("review", _("Review"), _("Was it the cards, or the play? The turns that cost most.")))
        if item.verdict.header:
            rows.append(Action("share", _("Share"), _("Write the match as a web page, in the working folder.")))
        has_address = endpoint and (endpoint.kind == "guest" or (endpoint.kind == "host" and endpoint.address))
        if endpoint and has_address and not endpoint.relay:
            about, set_ = _("Give it only if the host has moved."), partial(setattr, self, "_address")
            rows.append(Text("address", _("The host's address"), about, self._address, set_, _("as before")))
        state = words.paused(item) if endpoint and not item.result else summary(item.verdict, item.is_own)
        notes = [_outcome(item, words.when(item)), _rules_of(item), "", state]
        return Form(words.who(item), rows, notes, self._problem)


def _standing(one: Standing, among: Sequence[Standing]) -> str:
    message = _("Against {name}: {won} won, {lost} lost, {drawn} drawn.")
    return message.format(name=words.opponent(one, among), won=one.won, lost=one.lost, drawn=one.drawn)


def _outcome(item: Item, when: str) -> str:
    score = f"{words.result(item)} {words.score(item)}".strip() if item.result else ""
    return series([when, *filter(None, [score, words.status(item)])])


def _about(item: Item) -> str:
    """A row has no room for the names of a larger table."""
    header = item.verdict.header
    return f"{words.who(item)}. {_rules_of(item)}" if header and header.rules.players > 2 else _rules_of(item)


def _rules_of(item: Item) -> str:
    header = item.verdict.header
    return rules_line(header.rules) if header else ""
