"""Strike matches with seeded faults until 1,000 have struck. Each match must end with two equal logs that verify."""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from lab.simulation import Fault, World, at_random
from p2pspite.game.rules import RULE_SETS

MOST_MATCHES = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first match")
    options = parser.parse_args()
    rules = [*RULE_SETS.values(), replace(RULE_SETS["quick"], match_to=8, jokers=True)]
    struck: Counter[Fault] = Counter()
    for seed in range(options.seed, options.seed + MOST_MATCHES):
        print(f"match with seed {seed}, after {struck.total()} faults", flush=True)
        with tempfile.TemporaryDirectory() as home:
            world = World(Path(home), rules[seed % len(rules)], seed, at_random(seed, rate=0.1))
            world.run()
        struck += world.faults
        if struck.total() >= options.faults:
            break
    print(f"{struck.total()} faults, and no move lost: {dict(struck)}")


if __name__ == "__main__":
    main()
