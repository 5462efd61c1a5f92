"""Tune the weights of the `hard` bot by self-play, and write them to p2pspite/bots/hard.py.

    python scripts/bots/tune_hard.py

It starts from `normal`'s rules of thumb. Each round plays games between two randomly disturbed copies of the current
weights, and fits new weights to predict, from the end of each plan, how many pay-off cards its player went on to gain
on the other (least squares on TD(lambda) returns). No outside bot takes part, so none can be learned by heart.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy

from p2pspite.bots import normal
from p2pspite.bots.features import Features, of_centre, of_hand, of_reach, of_ready, of_side_stack
from p2pspite.bots.heuristic import Ending, Heuristic, add_up
from p2pspite.bots.search import best_plan
from p2pspite.bots.search_context import Outlook
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import RULE_SETS

TARGET = Path(__file__).parents[2] / "p2pspite" / "bots" / "hard.py"
TRUST = 0.7  # lambda: how far a return follows what happened, rather than what was predicted
WIN = 3  # on top of the lead, in pay-off cards
NOISE = 0.012  # added to each weight of each player, so that some of what looks worse is tried too
RIDGE = 30  # pulls a weight with little evidence towards nothing
MEMORY = 0.75  # how much the evidence of one round counts in the next
BATCH = 20  # games for each pair of disturbed copies
LONGEST_GAME = 2000

Weights = dict[str, float]
Sample = tuple[dict[str, float], float]


def features_of(ending: Ending, outlook: Outlook) -> list[tuple[str, float]]:
    """The features themselves, of which a `Heuristic` gives only the weighted sum."""
    found: list[tuple[str, float]] = []

    def note(group: Callable[..., Features], *facts: object) -> float:
        found.extend(group(*facts))
        return 0

    groups = (partial(of_centre, outlook), of_side_stack, of_hand, of_ready, of_reach)
    centre, side, hand, ready, reach = (partial(note, group) for group in groups)
    add_up(outlook, centre, side, hand, ready, reach, ending)
    return found


def play_batch(weights: Weights, seed: str) -> list[Sample]:
    chance = random.Random(seed)
    judges = [Heuristic({name: weight + chance.gauss(0, NOISE) for name, weight in weights.items()}) for _ in range(2)]
    rule_sets = [RULE_SETS["standard"], RULE_SETS["standard"], RULE_SETS["four-stack"]]
    games = (OpenGame(chance.choice(rule_sets), chance.shuffle) for _ in range(BATCH))
    return [sample for open_game in games for sample in play_game(open_game, judges, weights)]


def play_game(open_game: OpenGame, judges: list[Heuristic], weights: Weights) -> list[Sample]:
    game = open_game.game
    seen: list[list[tuple[dict[str, float], int]]] = [
        [] for _ in game.seats
    ]  # by seat: the features, and the lead then

    def lead(seat: int) -> int:
        return len(game.payoffs[game.seats.after(seat)]) - len(game.payoffs[seat])

    open_game.settle()
    while not game.outcome and game.turn is not None and len(game.moves) < LONGEST_GAME:
        seat = game.turn
        view = open_game.view(seat)
        plan = best_plan(view, judges[seat])
        for move in plan.moves:
            open_game.play(move)
            open_game.settle()
        if game.payoffs[seat]:
            features: dict[str, float] = {}
            for name, amount in features_of(plan.ending, Outlook(view)):
                features[name] = features.get(name, 0) + amount
            seen[seat].append((features, lead(seat)))

    samples = []
    for seat in game.seats:
        winner = game.outcome.winner if game.outcome else None
        # A draw counts as a loss for both. Otherwise whoever is behind learns to hoard cards until the stock runs out.
        final: float = lead(seat) + WIN if winner == seat else min(lead(seat), 0) - WIN
        for features, then in reversed(seen[seat]):
            samples.append((features, final - then))
            predicted = then + sum(weights.get(name, 0) * amount for name, amount in features.items())
            final = TRUST * final + (1 - TRUST) * predicted
    return samples


class Evidence:
    """The normal equations of the fit, over however many features have turned up."""

    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.products, self.targets = numpy.zeros((0, 0)), numpy.zeros(0)

    def add(self, samples: list[Sample]) -> None:
        for name in Counter(name for features, _ in samples for name in features):
            self.columns.setdefault(name, len(self.columns))
        rows = numpy.zeros((len(samples), len(self.columns)))
        for row, (features, _) in zip(rows, samples, strict=True):
            row[[self.columns[name] for name in features]] = list(features.values())
        grown = (0, len(self.columns) - len(self.targets))
        self.products = numpy.pad(self.products, grown) + rows.T @ rows
        self.targets = numpy.pad(self.targets, grown) + rows.T @ numpy.array([target for _, target in samples])

    def fit(self) -> Weights:
        solution = numpy.linalg.solve(self.products + RIDGE * numpy.eye(len(self.columns)), self.targets)
        self.products, self.targets = MEMORY * self.products, MEMORY * self.targets
        return {name: round(float(solution[column]), 4) for name, column in sorted(self.columns.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--games", type=int, default=600, help="in each round")
    parser.add_argument("--out", type=Path, default=TARGET)
    options = parser.parse_args()
    weights, evidence = dict(normal.WEIGHTS), Evidence()
    with ProcessPoolExecutor() as pool:
        for number in range(options.rounds):
            seeds = [f"tuning/{number}/{batch}" for batch in range(options.games // BATCH)]
            for samples in pool.map(partial(play_batch, weights), seeds):
                evidence.add(samples)
            weights = evidence.fit()
            lines = "".join(f'    "{name}": {weight},\n' for name, weight in weights.items() if weight)
            options.out.write_text(
                '"""The weights of `hard`, in pay-off cards. Written by scripts/bots/tune_hard.py."""\n\n'
                f"WEIGHTS = {{\n{lines}}}\n"
            )
            print(f"round {number + 1} of {options.rounds}", flush=True)


if __name__ == "__main__":
    main()
