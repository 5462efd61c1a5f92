"""A record as a series of tables, for stepping through."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from p2pspite.game.cards import Card
from p2pspite.game.engine import Handle
from p2pspite.game.events import GameEvent, Outcome
from p2pspite.game.script import Script
from p2pspite.game.view import Stack, TableView
from p2pspite.protocol.audit import redo
from p2pspite.protocol.entries import SeedEntry
from p2pspite.protocol.errors import Failure
from p2pspite.protocol.hands import origins_in
from p2pspite.protocol.hidden import HiddenGame
from p2pspite.protocol.referee import Accepted, Referee
from p2pspite.protocol.scripts import ScriptCollector
from p2pspite.protocol.verdict import Observer, Verdict

from .checks import check_sound, is_claim, reader_of
from .judgement import GameReview, TurnReview


@dataclass(frozen=True, slots=True)
class OpenCards:
    """The cards that were face down, which the seeds lay open. Piles are listed top first."""

    hands: tuple[Stack, ...]  # by seat
    payoffs: tuple[Stack, ...]  # by seat
    stock: Stack


@dataclass(frozen=True, slots=True)
class Step:
    game: int
    score: tuple[int, ...]
    table: TableView  # an onlooker's
    events: tuple[GameEvent, ...]
    open_cards: OpenCards | None
    outcome: Outcome | None  # on a game's last step, unless it is only a claim, which the verdict tells
    moves: int = 0  # of its game, that stand
    shuffles: int = 0  # made so far in its game


@dataclass(frozen=True, slots=True)
class Replay:
    verdict: Verdict
    steps: list[Step]  # never empty
    scripts: Sequence[Script] = ()  # of the games that were played to their end
    reader: int | None = None  # the seat of whoever has the record
    reviews: Sequence[GameReview] = ()  # those that have been made already
    opens_at: tuple[int, TurnReview] | None = None  # a game's number, and a mistake in it

    @property
    def names(self) -> tuple[str, ...]:
        assert self.verdict.header
        return self.verdict.header.names


Pile = tuple[Card | Handle, ...]
FaceDown = tuple[list[tuple[Handle, ...]], list[Pile], Pile]  # the hands, the pay-off piles and the stock


class StepCollector:
    """Watches a review. A game's cards are laid open only when it has passed its audit."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._scripts = ScriptCollector()
        self._face_down: list[FaceDown] = []  # for each step of the present game

    def replay(self, record: Path, verdict: Verdict) -> Replay:
        steps = [*self.steps]
        if steps[1:] and steps[-1].outcome and is_claim(record, verdict):
            steps[-1] = replace(steps[-1], outcome=None, score=steps[-2].score)
        return Replay(verdict, steps, self._scripts.scripts, reader_of(record, verdict))

    def watch(self, referee: Referee, accepted: Accepted) -> None:
        self._scripts.watch(referee, accepted)
        game, engine = accepted.game, accepted.game.engine
        if accepted.events or accepted.decided:
            table = engine.onlooker_view()
            step = Step(game.number, referee.score, table, accepted.events, None, engine.outcome, len(engine.moves))
            self.steps.append(replace(step, shuffles=engine.shuffles))
            self._face_down.append(([*map(tuple, engine.hands)], [*map(tuple, engine.payoffs)], tuple(engine.stock)))
        elif isinstance(accepted.entry, SeedEntry) and self._face_down:
            # A withdrawn seat's seed shows its hand, and any seed may show a kept ace, which is a forfeit.
            table = engine.onlooker_view()
            self.steps[-1] = replace(self.steps[-1], table=table, score=referee.score, outcome=engine.outcome)
        if len(referee.audited) > game.number:
            self._lay_open(game)

    def _lay_open(self, game: HiddenGame) -> None:
        faces, origins = redo(game)[0], origins_in(game)

        def as_drawn(hand: Iterable[Handle], drawn: Sequence[Handle]) -> Stack:
            return shown(sorted((origins.get(handle, handle) for handle in hand), key=drawn.index))

        def shown(cards: Iterable[Card | Handle]) -> Stack:
            return tuple(faces[card] if isinstance(card, Handle) else card for card in cards)

        for index, (hands, payoffs, stock) in enumerate(self._face_down, len(self.steps) - len(self._face_down)):
            cards = OpenCards(tuple(map(as_drawn, hands, game.drawn)), tuple(map(shown, payoffs)), shown(stock))
            self.steps[index] = replace(self.steps[index], open_cards=cards)
        self._face_down = []


def replay_record(record: Path, observers: Sequence[Observer] = ()) -> Replay:
    collector = StepCollector()
    verdict = check_sound(record, [*observers, collector.watch])
    if not collector.steps:
        raise NothingDealt(record)
    return collector.replay(record, verdict)


@dataclass(eq=False)
class NothingDealt(Failure):
    record: Path
