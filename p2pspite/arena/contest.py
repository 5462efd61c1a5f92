"""Playing the deals of a contest between two bots, in this process."""

import random
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count

from p2pspite.game.events import Outcome
from p2pspite.game.match import Scoreboard
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import Rules

from .entrants import Entrant, enter

# The rules let two bots that never touch their pay-off piles go on for ever. This limit calls that a draw.
LONGEST_GAME = 10_000  # moves; a usual game has 175

Winner = int | None  # 0 for A, 1 for B, None for a draw


@dataclass(frozen=True, slots=True)
class Contest:
    names: tuple[str, str]  # A and B
    rules: Rules
    games: int  # a multiple of the teams; whole matches if the rules have `match_to`
    seed: int
    timeout: float  # seconds for one move of an outside bot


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
