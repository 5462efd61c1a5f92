"""What follows a match: the ways to look back at it, and what to say as the player leaves the table."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import trio

from p2pspite.protocol.printable import printable
from p2pspite.review.judgement import Review, review_record
from p2pspite.review.timeline import StepCollector, replay_record
from p2pspite.store import verdicts
from p2pspite.tasks import R, in_thread, unless
from p2pspite.text import play, review
from p2pspite.text.language import _
from p2pspite.text.verdict import checklist

from .forms import Action, Form, Interface, wait_for
from .match_model import Model

LookBack = Literal["review", "replay", "share", "details", "verify"]  # the last two differ only in their titles


def ways_to_look_back(model: Model) -> dict[LookBack, str]:
    """With their labels. There are none while the record is being written, or for whoever keeps none."""
    if not model.finished_record:
        return {}
    return {"review": _("review"), "replay": _("replay"), "share": _("share"), "details": _("details")}


def doing(way: str) -> str:
    return {"review": _("Judging every turn…"), "share": _("Making the page…")}.get(way, _("Checking the record…"))


async def look_back(
    interface: Interface, way: str, record: Path, title: str, warnings: Sequence[str] = (), is_here: bool = True
) -> None:
    """The work is done in a thread, under this `title`, and stops if the player will not wait for it."""

    async def wait(work: Callable[[], Awaitable[R]]) -> R | None:
        return await wait_for(interface, title, doing(way), work)

    if way == "review":
        await _Reviewing(interface, record, title).run()
    elif way == "replay":
        if replay := await wait(partial(in_thread, replay_record, record, [unless_cancelled])):
            await interface.replay(replay)
    elif way == "share":
        if lines := await wait(partial(interface.share, record)):
            await interface.read(_("Share"), [("", lines)])
    elif verdict := await wait(partial(in_thread, verdicts.check, record, [unless_cancelled])):
        # What `verify` prints, with the finding first, since a page may have to be scrolled.
        path, *checks, finding = (line.strip() for line in checklist(record, verdict))
        parts = [*warnings, finding], checks, [_("The record is {path}").format(path=path)] * is_here
        title = _("Verify") if way == "verify" else _("The details of the check")
        await interface.read(title, [("", lines) for lines in parts if lines])


class _Reviewing:
    """A game at a time: what decided it, and its mistakes, each of which opens the replay at that very move."""

    def __init__(self, interface: Interface, record: Path, title: str) -> None:
        self._interface, self._record, self._title = interface, record, title
        self._busy, self._steps, self._at = doing("verify"), StepCollector(), 0

    async def run(self) -> None:
        waiting = partial(self._interface.ask, lambda: Form(self._title, (), busy=self._busy))
        work = partial(review_record, self._record, [unless_cancelled, self._steps.watch], self._progress)
        found, key = await unless(waiting, partial(in_thread, work)), ""
        while found and (key := await self._interface.ask(partial(self._form, found), key) or "back") != "back":
            game = found.games[self._at]
            if key == "next-game":
                self._at = (self._at + 1) % len(found.games)
            else:
                replay, turn = self._steps.replay(self._record, found.verdict), game.mistakes(found.reader)[int(key)]
                await self._interface.replay(replace(replay, reviews=found.games, opens_at=(game.script.number, turn)))

    def _progress(self, game: int, done: float) -> None:
        trio.from_thread.check_cancelled()
        if (busy := review.judging(game, done)) != self._busy:
            self._busy = busy
            trio.from_thread.run_sync(self._interface.refresh)

    def _form(self, found: Review) -> Form:
        game, names = found.games[self._at], review.names_in(found)
        rows = [
            Action(str(at), review.cost(turn, names), " ".join(review.mistake(turn, names)[1:]))
            for at, turn in enumerate(game.mistakes(found.reader))
        ]
        notes = [review.result(found, game), *review.findings(game, names), *filter(None, [review.caveat(found)])]
        notes += [review.rough()] * game.is_rough
        notes.append(_("Choose a mistake to see it on the table.") if rows else review.no_mistakes())
        rows += [Action("next-game", _("Next game"))] * (len(found.games) > 1)
        return Form(_("Review"), [*rows, Action("back", _("Back"))], notes)


async def review_of(record: Path) -> Review:
    return await in_thread(review_record, record, [unless_cancelled], unless_cancelled)


def unless_cancelled(*_progress: object) -> None:
    """As an observer in a thread, it stops long work that nobody waits for any more."""
    trio.from_thread.check_cancelled()


def news_at_home(model: Model) -> list[str]:
    if not (model.seated and model.seated.record):  # a lesson, or a match that was only watched
        return []
    return _ending(model) or [_going_on(model)[0]]


def farewell(model: Model, with_result: bool, short_id: str | None) -> list[str]:
    """What should stay in the terminal after a command. With no `short_id`, the record goes by its path."""
    if not model.seated or model.is_bare:
        return []
    lines, commands = _ending(model) if with_result or model.departed else [], list[str]()
    if not model.seated.record:
        return [*lines, _("You have stopped watching. Only the players keep a record.")]
    if model.departed:
        commands = [_("To see your part of the match again, run: p2pspite replay {id}")] * bool(short_id)
    elif model.in_match:
        commands = _going_on(model)[1:]
    elif short_id:
        commands = [
            _("For the mistakes and the luck, run: p2pspite review {id}"),
            _("To see the match again, run: p2pspite replay {id}"),
        ]
    if not (model.departed or model.in_match):
        commands.append(_("To check it, run: p2pspite verify {id}"))
    lines += [] if short_id else [_("The record is {path}").format(path=printable(str(model.seated.record)))]
    return [*lines, *(line.format(id=short_id or "").rstrip() for line in commands)]


def _ending(model: Model) -> list[str]:
    if model.departed:
        return [play.after_withdrawing(is_host=False)]
    return [play.result(model.result.outcome, model.names, model.reader)] if model.result and not model.in_match else []


def _going_on(model: Model) -> list[str]:
    """What becomes of an unfinished match: first in the home screen's words, and then in those for a command."""
    if model.has_closed:
        return [_("The match is closed, and will not be offered again.")] * 2
    if model.closed_link:
        return [
            _("The match cannot go on. To put it away, abandon it under Past matches."),
            _("The match cannot go on. To put it away, run: p2pspite abandon {id}"),
        ]
    if model.is_out:
        return [
            _("You have withdrawn, but the others cannot play on until you choose Resume."),
            _("You have withdrawn, but the others cannot play on until you run: p2pspite resume {id}"),
        ]
    if model.awaits_absent:
        return [
            _("The match is kept. Choose Resume if the others come back to it."),
            _("The match is kept. If the others come back to it, run: p2pspite resume {id}"),
            _("To give it up, run: p2pspite abandon {id}"),
        ]
    return [
        _("The match is kept. Choose Resume to go on with it."),
        _("The match is kept. To go on, run: p2pspite resume {id}"),
    ]
