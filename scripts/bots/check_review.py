"""Hold the review to its targets, by playing out both lines of each mistake that it names. Exits 1 if it misses one.

It reviews games of `normal`. The lines get the same deals, made from what the mover knew, and `expert` plays on in the
simulator, which needs gcc or clang. The real loss comes from play-outs to the end. They are too noisy to tell of a
single mistake whether the better line is better, so that comes from more of them that stop after some rounds.
"""

import argparse
import random
import sys
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from statistics import fmean, stdev

from p2pspite import bots, workers
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import Rules
from p2pspite.game.script import Script
from p2pspite.review.judgement import TurnReview, review_game
from p2pspite.review.replies import imagined
from scripts.bots.measure_expert import TABLES
from scripts.bots.training.simulator import Simulator

REAL_SHARE = 0.8, 1.2  # of the claimed loss
NO_BETTER, WITH_REASON = 0.10, 0.85
NAMED = 2  # for a player in a game of two
ENDGAME = 3  # cards in a pay-off pile
ROUNDS, TO_THE_END = 6, 1000
MOST_PLAY_OUTS = 1200  # of those, while it is in doubt which line is better
DEALS = 10  # that the simulator makes of each imagined game, by shuffling its hidden cards again
UNSEEN = 1000  # the first game; the review's constants are chosen on those before it


@dataclass(frozen=True, slots=True)
class Checked:
    turn: TurnReview
    real: float
    soon: float  # the loss after `ROUNDS`


@cache
def simulator() -> Simulator:
    return Simulator(quick=True)


def played(rules: Rules, seed: int) -> Script:
    table = OpenGame(rules, random.Random(f"review {seed}").shuffle)
    table.settle()
    while not table.game.outcome and (seat := table.game.turn) is not None:
        table.play(bots.choose("normal", table.view(seat)))
        table.settle()
    assert table.game.outcome
    return Script(0, rules, (), table.faces, True, tuple(table.game.moves), (), False, table.game.outcome)


def checked(turn: TurnReview, play_outs: int) -> Checked:
    assert turn.slip
    slip, chance = turn.slip, random.Random(turn.after)

    def losses(rounds: int, count: int) -> list[float]:
        gaps = []
        for _ in range(count // DEALS):
            table, seeds = imagined(slip.view, chance), [chance.getrandbits(48) for _ in range(DEALS)]
            better, worse = (simulator().play_out(table, line, rounds, seeds) for line in (slip.better, slip.played))
            gaps.append(float((better - worse).mean()))
        return gaps

    soon = losses(ROUNDS, play_outs)
    while abs(fmean(soon)) < 2 * stdev(soon) / len(soon) ** 0.5 and len(soon) * DEALS < MOST_PLAY_OUTS:
        soon += losses(ROUNDS, play_outs)
    return Checked(turn, fmean(losses(TO_THE_END, play_outs)), fmean(soon))


def check_game(
    rules: Rules, seed: int, play_outs: int, _watch: workers.Watch
) -> Generator[tuple[float, list[Checked]], None, None]:
    """The first seat's luck, and the mistakes."""
    review = review_game(played(rules, seed), cores=1)
    assert review.luck
    yield review.luck[rules.seats.team(0)], [checked(turn, play_outs) for turn in review.mistakes()]


def with_error(numbers: Sequence[float]) -> str:
    return f"{100 * fmean(numbers):.1f} ± {196 * stdev(numbers) / len(numbers) ** 0.5:.1f}"


def report(name: str, found: Sequence[Checked]) -> bool:
    if len(found) < 2:
        print(f"{name}: too few mistakes to tell")
        return False
    claimed, real = fmean(one.turn.loss for one in found), [one.real for one in found]
    no_better = fmean(one.soon <= 0 for one in found)
    with_reason = fmean(bool(one.turn.slip and one.turn.slip.reason) for one in found)
    print(
        f"{name}: {len(found)} named; claimed {100 * claimed:.1f} points, real {with_error(real)}",
        f"({fmean(real) / claimed:.0%}), after {ROUNDS} rounds {with_error([one.soon for one in found])};",
        f"{no_better:.0%} no better; {with_reason:.0%} with a reason",
        flush=True,
    )
    is_true = REAL_SHARE[0] <= fmean(real) / claimed <= REAL_SHARE[1]
    return is_true and no_better <= NO_BETTER and with_reason >= WITH_REASON


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", default=["standard", "three", "four", "partners"], metavar="TABLE")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--play-outs", type=int, default=200, help="of each line to the end")
    parser.add_argument("--first", type=int, default=UNSEEN)
    args, met = parser.parse_args(), []
    with workers.started(workers.cores()) as cores:
        for name in args.tables:
            rules, seeds = TABLES[name], range(args.first, args.first + args.games)
            games = list(cores.run(partial(check_game, rules, seed, args.play_outs) for seed in seeds))
            found = [one for _, mistakes in games for one in mistakes]
            met.append(report(name, found))
            each = len(found) / len(games) / rules.players
            print(f"{name}: {each:.1f} for a player in a game; luck {with_error([luck for luck, _ in games])}")
            if rules.players == 2:
                views = ((one, one.turn.slip.view) for one in found if one.turn.slip)
                late = [one for one, view in views if min(map(view.payoff_left, view.seats)) <= ENDGAME]
                met += [report(f"{name}, endgame", late), each >= NAMED]
    sys.exit(0 if all(met) else "A target is missed.")


if __name__ == "__main__":
    main()
