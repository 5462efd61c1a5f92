"""A contest between two bots: playing its deals in this process, and how far to trust the result."""

import math
import random
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import count

from p2pspite import workers
from p2pspite.game.events import Outcome
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import Rules
from p2pspite.game.scoreboard import Scoreboard

from .entrants import Entrant, enter

# The rules let two bots that never touch their pay-off piles go on for ever. This limit calls that a draw.
LONGEST_GAME = 10_000  # moves; a usual game has 175
# Outside bots start afresh for each batch, and the batches do not depend on the number of workers. That keeps a run
# repeatable even when a bot carries something, such as a seeded generator, from one game to the next.
MOST_BATCHES = 64

Winner = int | None  # 0 for A, 1 for B, None for a draw


@dataclass(frozen=True, slots=True)
class Contest:
    names: tuple[str, str]  # A and B
    rules: Rules
    games: int  # a multiple of the teams; whole matches if the rules have `match_to`
    seed: int
    timeout: float  # seconds for one move of an outside bot


def run(contest: Contest, jobs: int | None = None, on_game: Callable[[], None] = lambda: None) -> "Tally":
    """Play the whole contest on `jobs` cores, or on all."""
    deals, tally = range(contest.games // len(contest.rules.seats.teams)), Tally()
    batches = [partial(play_deals, contest, deals[first::MOST_BATCHES]) for first in deals[:MOST_BATCHES]]
    with workers.started(min(jobs or workers.cores(), len(batches))) as started:
        for winner in started.run(batches):
            tally = tally.plus(winner)
            on_game()
    return tally


def play_deals(contest: Contest, deals: range, watch: Callable[[], None]) -> Generator[Winner, None, None]:
    """Play each deal with A as each team in turn and B in all other seats, so that A gets the luck of every place."""
    seats = contest.rules.seats
    with ExitStack() as stack:

        def copies(name: str, number: int) -> list[Entrant]:
            """One for each seat, so that no program sees two hands."""
            return [stack.enter_context(enter(name, contest.timeout, watch)) for _ in range(number)]

        a, b = copies(contest.names[0], len(seats.team(0))), copies(contest.names[1], len(seats.opponents(0)))
        for deal in deals:
            for team in seats.teams:
                ours, theirs = iter(a), iter(b)
                line_up = [next(ours if seat in team else theirs) for seat in seats]
                winner = play_match(line_up, contest.rules, f"{contest.seed}/{deal}")
                yield None if winner is None else int(winner not in team)


def play_match(seats: Sequence[Entrant], rules: Rules, seed: str) -> int | None:
    """The lowest seat of the team that wins."""
    scoreboard, numbers = Scoreboard(rules), count()
    out: tuple[int, ...] = ()
    while not scoreboard.result:
        open_game = OpenGame(rules, random.Random(f"{seed}/{next(numbers)}").shuffle, out)
        outcome, out = play_game(seats, open_game), open_game.game.out
        scoreboard.add(outcome)
        for entrant in seats:
            entrant.game_over(outcome, scoreboard.score, scoreboard.result is not None)
    return scoreboard.result.winner


def play_game(seats: Sequence[Entrant], open_game: OpenGame) -> Outcome:
    game = open_game.game
    names = [entrant.name for entrant in seats]
    open_game.settle()
    while not game.outcome and len(game.moves) < LONGEST_GAME:
        assert game.turn is not None
        match seats[game.turn].decide(open_game.view(game.turn), names):
            case "undo":
                game.undo()
            case "resign":
                open_game.resign(game.turn)
            case move:
                open_game.play(move)
        open_game.settle()
    return game.outcome or Outcome(None, "stock", 0)


_Z = 1.96  # 95% of a normal distribution lies within this many deviations


@dataclass(frozen=True, slots=True)
class Tally:
    wins: tuple[int, int] = (0, 0)  # A's, then B's
    draws: int = 0

    def plus(self, winner: int | None) -> "Tally":
        return Tally((self.wins[0] + (winner == 0), self.wins[1] + (winner == 1)), self.draws + (winner is None))

    @property
    def games(self) -> int:
        return sum(self.wins) + self.draws

    @property
    def share(self) -> float | None:
        """A's share of the decided games, if there are any."""
        return self.wins[0] / sum(self.wins) if any(self.wins) else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval for `share`, which stays sensible for few games and for a clean sweep.

        It takes the games as independent. The games of one deal cancel some luck, so it errs on the wide side.
        """
        if (share := self.share) is None:
            return None
        prior = _Z**2 / sum(self.wins)
        middle = (share + prior / 2) / (1 + prior)
        reach = math.sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
        return max(0.0, middle - reach), min(1.0, middle + reach)
