"""Stepping through a record in sentences."""

from collections.abc import Sequence

from p2pspite.app import narration
from p2pspite.app.forms import Interface
from p2pspite.app.practice import practise
from p2pspite.app.replay import Replayer
from p2pspite.game.notation import fold
from p2pspite.review.timeline import Replay, Step
from p2pspite.tasks import Wakeup, beside
from p2pspite.text import play, review, spoken
from p2pspite.text.cards import card_count, card_names, read_aloud
from p2pspite.text.command_words import in_english
from p2pspite.text.language import _
from p2pspite.text.names import told_apart
from p2pspite.ui.console import Console
from p2pspite.ui.keyboards import retyped


class PlainReplay:
    """Its sentences need no pace: they wait to be read."""

    def __init__(self, console: Console, replay: Replay, interface: Interface) -> None:
        self._console, self._replayer, self._interface = console, Replayer(replay), interface
        self._names, self._suits, self._judged = told_apart(replay.names), False, Wakeup()

    async def run(self) -> None:
        console, replayer = self._console, self._replayer
        players = play.line_up(self._names, replayer.step.table.rules.partners)
        console.say([_("{players}. {verdict}").format(players=players, verdict=replayer.finding), *_how()])
        self._tell(replayer.at, with_table=True)
        console.say(review.mistake(replayer.mistake, self._names) if replayer.mistake else [])
        async with beside() as self._nursery:
            if console.is_typed_at:
                self._nursery.start_soon(replayer.work, self._judged.give)
            while (line := await console.next_line()) is not None and (word := _word(line)) not in ("quit", "q"):
                await self._obey(word)
        if line is None and not console.is_typed_at:  # nobody is there to step, so tell the rest
            for rest in range(replayer.at + 1, replayer.last + 1):
                self._tell(rest, with_table=rest == replayer.last)
                await console.flush()

    async def _obey(self, word: str) -> None:
        say, replayer, at = self._console.say, self._replayer, self._replayer.at
        places = dict.fromkeys(("", "next", "n"), at + 1) | dict.fromkeys(("back", "b"), at - 1)
        places |= {"start": 0, "end": replayer.last, "table": at, "suits": at}
        self._suits ^= word == "suits"
        if word.isdecimal() and len(word) < 10:
            places[word] = int(word) - 1
        if word in ("chances", "graph", "review"):
            await self._judge()
            say(_chances(replayer, self._names))
        elif word in ("mistake", "m"):
            await self._judge()
            if not (why_not := replayer.go_to_mistake()):
                self._tell(replayer.at, with_table=True)
            say([why_not] if why_not else review.mistake(replayer.mistake, self._names) if replayer.mistake else [])
        elif word in ("play", "practice", "practise"):
            await self._practise()
        elif word not in places:
            say(_how())
        elif not 0 <= places[word] <= replayer.last:
            say([_("There is no such step: they go from 1 to {last}.").format(last=replayer.last + 1)])
        else:
            self._tell(places[word], with_table=places[word] != at + 1)

    async def _judge(self) -> None:
        if self._replayer.is_busy:
            self._console.say([_("Judging every turn…")])
            if not self._nursery.child_tasks:  # a script pays for the review only if it asks
                self._nursery.start_soon(self._replayer.work, self._judged.give)
            await self._judged.until(lambda: not self._replayer.is_busy)

    async def _practise(self) -> None:
        if not (table := self._replayer.table_to_practise()):
            self._console.say([review.no_practice()])
            return
        async with self._interface.seat() as player:
            await practise(player, table, self._replayer.replay.names)
        self._console.say(["", _("Back in the replay, at step {number}.").format(number=self._replayer.at + 1)])

    def _tell(self, at: int, with_table: bool) -> None:
        self._replayer.at = at
        with read_aloud(self._suits):
            self._console.say(_step(self._replayer.replay, at, with_table))


def _how() -> list[str]:
    return [
        _("Enter or next steps on; back steps back. Also: a step's number, start, end, table, suits, quit."),
        _("Type chances for how the game went, mistake for the next one, or play to play on against the computer."),
    ]


def _word(line: str) -> str:
    """In the player's language, or else as it would have come from an English keyboard."""
    meant = in_english(line)
    return fold(meant if meant != line else [*retyped(line), line][0])


def _chances(replayer: Replayer, names: Sequence[str]) -> list[str]:
    if not (game := replayer.review):
        return [review.unfinished()]
    curves = [line for team in game.script.teams for line in review.curve(game, team, names)]
    now = [review.chance_at(replayer.turn, names)] if replayer.turn else []
    return [*review.findings(game, names), *curves, *now, *[review.rough()] * game.is_rough]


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
