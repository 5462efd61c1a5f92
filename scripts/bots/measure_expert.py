"""Hold `expert` to its targets, on one core. Exits 1 if it misses one.

strength   against `hard`, in the simulator, which needs gcc or clang
chances    its chances against what happens, likewise
turns      the product itself against `hard`, with the time that its turns take
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from itertools import groupby, product
from statistics import fmean, mean

from p2pspite import bots
from p2pspite.arena.contest import LONGEST_GAME, Tally
from p2pspite.bots.win_chance import is_calibrated
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import RULE_SETS, Rules, resolve_rules
from p2pspite.game.seats import Team
from scripts.bots.training.simulator import Simulator

# Of decided games. At other tables it is an equal player's share.
LEAST_SHARE = {"standard": 0.65, "three": 0.41, "four": 0.30, "partners": 0.60}
MEAN_TURN, SLOWEST_TURN = 0.1, 1.0  # seconds
WORST_TENTH = 0.05
UNSEEN = 10**9  # the first seed; training takes small ones

TABLES = RULE_SETS | {
    "three": resolve_rules(given={"players": 3}),
    "four": resolve_rules(given={"players": 4}),
    "partners": resolve_rules(given={"partners": True}),
    "house": resolve_rules(
        given={"build_to": "king", "jokers": True, "wild_barred": "7", "forced_aces": True, "stock_out": "fewest"}
    ),
}


def play(rules: Rules, deal: int, team: Team, turns: list[float]) -> int | None:
    """0 if `expert` wins, as this team. The deal is that of `p2pspite arena expert hard --seed 1`."""
    open_game, spent = OpenGame(rules, random.Random(f"1/{deal}/0").shuffle), 0.0
    game = open_game.game
    open_game.settle()
    while not game.outcome and game.turn is not None and len(game.moves) < LONGEST_GAME:
        view, began = open_game.view(game.turn), time.process_time()
        move = bots.choose("expert" if view.seat in team else "hard", view)
        spent += time.process_time() - began
        open_game.play(move)
        open_game.settle()
        if move.is_discard or game.outcome:
            turns += [spent] * (view.seat in team)
            spent = 0
    return int(game.outcome.winner not in team) if game.outcome and game.outcome.winner is not None else None


def described(tally: Tally) -> str:
    low, high = tally.interval or (0, 1)
    return f"won, lost {tally.wins}, drawn {tally.draws}: {tally.share or 0:.1%} ({low:.1%} to {high:.1%})"


def strength(names: list[str], deals: int) -> Iterator[bool]:
    """Each deal is played with `expert` in each place."""
    games = Simulator()
    for name in names:
        rules, tally = TABLES[name], Tally()
        for deal, team in product(range(deals), range(len(rules.seats.teams))):
            games.seed(UNSEEN + deal)
            tally = tally.plus(games.contest(rules, team))
        least = LEAST_SHARE.get(name, 1 / len(rules.seats.teams))
        print(f"{name}: {described(tally)}, target {least:.0%}", flush=True)
        yield (tally.share or 0) >= least


def chances(names: list[str], deals: int) -> Iterator[bool]:
    games = Simulator()
    for name in names:
        games.seed(4 * UNSEEN)  # not the games to which the correction was fitted
        said = sorted(choice for _ in range(deals) for choice in games.play(TABLES[name])[1])
        groups = (zip(*group, strict=True) for _, group in groupby(said, key=lambda one: min(int(one[0] * 10), 9)))
        tenths = [(fmean(chances), fmean(wins)) for chances, wins in groups]
        worst, claimed = max(abs(said - won) for said, won in tenths), is_calibrated(TABLES[name])
        print(f"{name}: said/won", *(f"{said * 100:.1f}/{won * 100:.1f}" for said, won in tenths))
        print(f"{name}: off by at most {worst * 100:.1f} points; {'calibrated' if claimed else 'rough'}", flush=True)
        yield worst <= WORST_TENTH or not claimed


def turns(names: list[str], deals: int) -> Iterator[bool]:
    for name in names:
        rules, tally, times = TABLES[name], Tally(), list[float]()
        for deal, team in product(range(deals), rules.seats.teams):
            tally = tally.plus(play(rules, deal, team, times))
        print(f"{name}: {described(tally)}")
        print(f"{name}: {len(times):,} turns, mean {mean(times) * 1000:.1f} ms, slowest {max(times) * 1000:.0f} ms")
        yield mean(times) < MEAN_TURN and max(times) <= SLOWEST_TURN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = {"strength": strength, "chances": chances, "turns": turns}
    parser.add_argument("part", choices=parts)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(TABLES)}; by default all")
    parser.add_argument("--deals", type=int, help="by default 2,000, or 50 for turns")
    args = parser.parse_args()
    if unknown := set(args.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")
    met = list(parts[args.part](args.tables or list(TABLES), args.deals or (50 if args.part == "turns" else 2000)))
    sys.exit(0 if all(met) else "A target is missed.")


if __name__ == "__main__":
    main()
