"""Whether a review's luck averages zero, and how much of a result luck and play explain. For docs/review.md.

python scripts/bots/measure_luck.py GAMES LEVEL LEVEL
"""

import random
import sys
from statistics import correlation, fmean, stdev

from p2pspite import bots
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import Rules
from p2pspite.review.bare_game import Script
from p2pspite.review.judgement import review_game


def played(seed: int, levels: list[str]) -> Script:
    table = OpenGame(Rules(), random.Random(f"luck {seed}").shuffle)
    table.settle()
    while not table.game.outcome and (seat := table.game.turn) is not None:
        table.play(bots.choose(levels[seat], table.view(seat)))
        table.settle()
    assert table.game.outcome
    return Script(0, Rules(), (), table.faces, True, tuple(table.game.moves), (), False, table.game.outcome)


def main() -> None:
    games, *levels = sys.argv[1:]
    reviews = [review_game(played(seed, levels)) for seed in range(int(games))]
    luck, play = zip(*(review.edges((0,)) for review in reviews), strict=True)
    results = [{0: 1.0, 1: 0.0, None: 0.5}[review.script.outcome.winner] for review in reviews]
    print(f"{levels[0]}'s luck: {fmean(luck):+.3f} ± {stdev(luck) / len(luck) ** 0.5:.3f}; deviation {stdev(luck):.2f}")
    for seat, level in enumerate(levels):
        print(f"{level} gives away {fmean(review.loss(seat) for review in reviews):.2f} a game")
    both = [sum(pair) for pair in zip(luck, play, strict=True)]
    print(
        f"The result correlates with luck {correlation(luck, results):.2f}; with both {correlation(both, results):.2f}"
    )


if __name__ == "__main__":
    main()
