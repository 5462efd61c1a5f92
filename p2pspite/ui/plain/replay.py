"""Stepping through a record in sentences."""

import sys
from collections.abc import Awaitable, Callable, Sequence

import trio

from p2pspite.app import narration
from p2pspite.app.practice import practise, table_at
from p2pspite.app.replay import Replayer
from p2pspite.game.notation import fold
from p2pspite.review.timeline import Replay, Step
from p2pspite.store.settings import Display
from p2pspite.text import play, review, spoken
from p2pspite.text.cards import card_count, card_names, read_aloud
from p2pspite.text.language import _
from p2pspite.text.names import told_apart
from p2pspite.text.verdict import summary
from p2pspite.text.words import in_english
from p2pspite.ui.console import STDOUT
from p2pspite.ui.keyboards import retyped
from p2pspite.ui.lines import STDIN, Wakeup

from .player import open_plain


async def show_replay(display: Display, replay: Replay, pace: float) -> None:
    """Sentences need no `pace`: they wait to be read."""
    replayer, wakeup = Replayer(replay), Wakeup()
    async with trio.open_nursery() as nursery:
        if sys.stdin.isatty():
            nursery.start_soon(replayer.work, wakeup.give)

        async def judged() -> None:
            if replayer.is_busy:
                STDOUT.say([_("Judging every turn…")])
                if not nursery.child_tasks:  # a script pays for the review only if it asks
                    nursery.start_soon(replayer.work, wakeup.give)
                await wakeup.until(lambda: not replayer.is_busy)

        await _converse(display, replayer, judged)
        nursery.cancel_scope.cancel()


async def _converse(display: Display, replayer: Replayer, judged: Callable[[], Awaitable[None]]) -> None:
    replay, suits = replayer.replay, False
    steps, last, names = replay.steps, len(replay.steps) - 1, told_apart(replay.names)
    how = [
        _("Enter or next steps on; back steps back. Also: a step's number, start, end, table, suits, quit."),
        _("Type chances for how the game went, mistake for the next one, or play to play on against the computer."),
    ]
    STDOUT.say([_heading(replay), *how])
    _tell(replay, 0, suits, with_table=True)
    while (line := await STDIN.next()) is not None and (word := _word(line)) not in ("quit", "q"):
        at = replayer.at
        places = dict.fromkeys(("", "next", "n"), at + 1) | dict.fromkeys(("back", "b"), at - 1)
        places |= {"start": 0, "end": last, "table": at, "suits": at}
        suits ^= word == "suits"
        if word.isdecimal() and len(word) < 10:
            places[word] = int(word) - 1
        if word in ("chances", "graph", "review"):
            await judged()
            STDOUT.say(_chances(replayer, names))
        elif word in ("mistake", "m"):
            await judged()
            _go_to_mistake(replayer, names, suits)
        elif word in ("play", "practice", "practise"):
            await _practise(display, replayer)
        elif word not in places:
            STDOUT.say(how)
        elif not 0 <= places[word] <= last:
            STDOUT.say([_("There is no such step: they go from 1 to {last}.").format(last=len(steps))])
        else:
            replayer.at = places[word]
            _tell(replay, replayer.at, suits, with_table=replayer.at != at + 1)
    if line is None and not sys.stdin.isatty():  # nobody is there to step, so tell the rest
        for rest in range(replayer.at + 1, len(steps)):
            _tell(replay, rest, suits, with_table=rest == last)
            await STDOUT.flush()


def _word(line: str) -> str:
    """In the player's language, or else as it would have come from an English keyboard."""
    meant = in_english(line)
    return fold(meant if meant != line else [*retyped(line), line][0])


def _chances(replayer: Replayer, names: Sequence[str]) -> list[str]:
    if not (game := replayer.review):
        return [review.unfinished()]
    curves = [line for team in game.teams for line in review.curve(game, team, names)]
    now = [review.chance_at(replayer.turn, names)] if replayer.turn else []
    return [*review.findings(game, names), *curves, *now, *[review.rough()] * game.is_rough]


def _go_to_mistake(replayer: Replayer, names: Sequence[str], suits: bool) -> None:
    if (at := replayer.next_mistake()) is None:
        STDOUT.say([review.no_mistakes() if replayer.review else review.unfinished()])
        return
    replayer.at = at
    _tell(replayer.replay, at, suits, with_table=True)
    STDOUT.say(review.mistake(replayer.mistake, names) if replayer.mistake else [])


async def _practise(display: Display, replayer: Replayer) -> None:
    if not (table := table_at(replayer.script, replayer.standing)):
        STDOUT.say([review.no_practice()])
        return
    async with open_plain(display, attended=sys.stdin.isatty()) as player:
        await practise(player, table, replayer.replay.names)
    STDOUT.say(["", _("Back in the replay, at step {number}.").format(number=replayer.at + 1)])


def _heading(replay: Replay) -> str:
    players = play.line_up(told_apart(replay.names), replay.steps[0].table.rules.partners)
    finding = summary(replay.verdict, trusted=replay.steps[-1].outcome is not None)  # a claim has none
    return _("{players}. {verdict}").format(players=players, verdict=finding)


def _tell(replay: Replay, at: int, suits: bool, with_table: bool) -> None:
    with read_aloud(suits):
        STDOUT.say(_step(replay, at, with_table))


def _step(replay: Replay, at: int, with_table: bool) -> list[str]:
    step, names = replay.steps[at], told_apart(replay.names)
    place = _("Step {number} of {last}, game {game}.").format(number=at + 1, last=len(replay.steps), game=step.game + 1)
    told = [place, *narration.changes(step.table, step.events, names)]
    if step.open_cards and step.table.turn is not None and not with_table:
        told.append(spoken.hand(names[step.table.turn], step.open_cards.hands[step.table.turn]))
    if step.outcome:
        told += narration.ending(step.outcome, step.score, names, None)
    return [" ".join(told), *(_table(step, names) if with_table else [])]


def _table(step: Step, names: tuple[str, ...]) -> list[str]:
    view, cards = step.table, step.open_cards
    stock = _("Stock, from the top: {cards}.").format(cards=card_names(cards.stock)) if cards else spoken.stock(view)
    lines = [spoken.centre(view), stock]
    if cards and view.aside:
        lines.append(_("Set aside: {cards}.").format(cards=card_count(view.aside_count)))
    for seat, name in enumerate(names):
        if (piles := view.players[seat]).out:
            lines.append(spoken.withdrawn(name))
            if not piles.payoff:  # in an earlier game
                continue
        lines += [
            _("{name}'s pay-off pile, from the top: {cards}.").format(name=name, cards=card_names(cards.payoffs[seat]))
            if cards
            else spoken.payoff(view, seat, names),
            spoken.hand(name, cards.hands[seat] if cards else piles.shown or piles.hand),
            spoken.side_tops(view, seat, names),
        ]
    return lines
