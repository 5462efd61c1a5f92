"""Train the network of `expert` by self-play, on one core, and write its weights. Needs gcc or clang and 1.2 GB."""

import argparse
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from p2pspite.bots import network
from p2pspite.bots.inputs import INPUTS
from p2pspite.bots.network import NARROW, WIDE
from p2pspite.game.rules import RULE_SETS, RuleError, Rules, resolve_rules
from scripts.bots.training.simulator import Floats, Simulator

ROUND = 2000  # games between checkpoints
STRAY = 15  # of a thousand choices are random, so that the network also learns what bad endings are worth
REPLAYS = 4  # how often an ending is learnt from, on average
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
    """Most games are `standard` for two. The rest spread over the rule sets, the seats and the house rules."""
    if rng.random() < 0.65:
        return RULE_SETS["standard"]
    seats: list[dict[str, object]] = [{"players": 2}, {"players": 3}, {"players": 4}, {"partners": True}]
    given = dict(rng.choices(seats, (6, 2, 1, 1))[0])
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="a .npy file; if it exists, training goes on from it")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rate", type=float, nargs=2, default=(6e-4, 1e-4), help="at the start and at the end")
    parser.add_argument("--trace", type=float, nargs=2, default=(0.5, 0.3), help="lambda, likewise")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        simulator = Simulator(Path(folder), training=True)
    simulator.player[:] = simulator.learner[:] = np.load(args.checkpoint) if args.checkpoint.exists() else untrained()
    simulator.seed(args.seed)
    rng, start, games = random.Random(args.seed), time.monotonic(), 0
    while (done := (time.monotonic() - start) / 60 / args.minutes) < 1:
        rate = args.rate[0] * (args.rate[1] / args.rate[0]) ** done
        trace = args.trace[0] + (args.trace[1] - args.trace[0]) * done
        decided = sum(simulator.train(some_rules(rng), STRAY, trace, rate, 1.5 * rate, REPLAYS) for _ in range(ROUND))
        games += ROUND
        np.save(args.checkpoint, simulator.player)
        print(f"{games} games in {time.process_time():.0f} s of CPU, {1 - decided / ROUND:.1%} drawn", flush=True)
    keep(simulator.player)


if __name__ == "__main__":
    main()
