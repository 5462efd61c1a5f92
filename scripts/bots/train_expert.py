"""Train the network of `expert` by self-play, and write its weights. Needs gcc or clang, and 5 GB."""

import argparse
import multiprocessing
import os
import random
import sys
import time
from pathlib import Path

import numpy as np

from p2pspite.bots import network
from p2pspite.bots.inputs import INPUTS
from p2pspite.bots.network import NARROW, WIDE
from p2pspite.bots.win_chance import SEATINGS
from p2pspite.game.rules import RULE_SETS, RuleError, Rules, resolve_rules
from scripts.bots.training.simulator import Floats, Simulator

assert sys.platform != "win32"  # it forks

ROUND = 20  # games between looks at the clock
KEEP_EVERY = 120  # seconds between checkpoints
STRAY = 15  # of a thousand choices are random
TRACE = 0.5  # lambda
REPLAYS = 3  # how often a lesson is learnt from, on average
HOUSE_RULES: list[dict[str, object]] = [
    {"jokers": True},
    {"wild_ace": False},
    {"forced_aces": True},
    {"forced_hand_aces": True},
    {"stock_out": "fewest"},
    {"build_to": "king", "jokers": True},
    {"build_to": "king"},
    {"wild_barred": "7"},
    {"wild_barred": "2,7"},
    {"centre_stacks": 5},
    {"payoff": 13},
    {"payoff": 26},
]


def some_rules(rng: random.Random) -> Rules:
    """Most games are `standard`. The rest spread over the rule sets and the house rules."""
    given = dict(rng.choices(SEATINGS, (46, 16, 22, 16))[0])
    if rng.random() < 0.85:
        return resolve_rules(given=given)
    for rule in HOUSE_RULES:
        given |= rule if rng.random() < 0.06 else {}
    try:
        return resolve_rules(rng.choice(list(RULE_SETS)), given=given)
    except RuleError:
        return RULE_SETS["standard"]


def untrained() -> Floats:
    normal = np.random.default_rng(0).normal
    layers = normal(0, 0.03, INPUTS * WIDE), normal(0, 0.12, WIDE * NARROW), [0.1] * NARROW, normal(0, 0.1, 2 * NARROW)
    return np.concatenate(layers).astype(np.float32)


def keep(weights: Floats) -> None:
    """Write the product's weights."""
    whole = np.round(weights * network.ONE)
    assert abs(whole).max() < 2**15
    Path(network.__file__).with_name(network.FILE).write_bytes(whole.astype("<i2").tobytes())


def add_lessons(simulator: Simulator, seed: int, until: float) -> None:
    """On a core that nothing else wants."""
    os.nice(19)
    simulator.seed(seed)
    rng = random.Random(seed)
    while time.monotonic() < until:
        simulator.practise(some_rules(rng), STRAY, TRACE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="a .npy file; if it exists, training goes on from it")
    parser.add_argument("--minutes", type=float, default=60)
    # A lesson is mostly luck. At five times these rates the weights wander, and the network gets far weaker.
    parser.add_argument("--rate", type=float, nargs=2, default=(7e-5, 8e-6), help="at the start and at the end")
    parser.add_argument("--cores", type=int, default=2, help="one learns and plays, and the others only play")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    simulator = Simulator(quick=True, training=True)
    simulator.load(np.load(args.checkpoint) if args.checkpoint.exists() else untrained())
    simulator.seed(args.seed)
    rng, start, kept = random.Random(args.seed), time.monotonic(), 0
    for core in range(1, args.cores):
        work = simulator, 1000 * args.seed + core, start + 60 * args.minutes
        multiprocessing.get_context("fork").Process(target=add_lessons, args=work, daemon=True).start()
    while (spent := time.monotonic() - start) < 60 * args.minutes:
        for _ in range(ROUND):
            simulator.practise(some_rules(rng), STRAY, TRACE)
        rate = args.rate[0] * (args.rate[1] / args.rate[0]) ** (spent / 60 / args.minutes)
        lessons = simulator.study(TRACE, rate, 4 * rate, REPLAYS)
        if spent > (kept + 1) * KEEP_EVERY:
            kept += 1
            np.save(args.checkpoint, simulator.player)
            print(f"{lessons:,} lessons in {spent / 60:.0f} minutes", flush=True)
    np.save(args.checkpoint, simulator.player)
    keep(simulator.player)


if __name__ == "__main__":
    main()
