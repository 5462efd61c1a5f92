"""Strike matches, rematches and watchers with seeded faults until 1,000 have struck.

Each match must end with equal logs that verify, and nobody may be left waiting with no way out.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from p2pspite.deck.draw_proof import Pass
from p2pspite.game.rules import Rules, resolve_rules
from p2pspite.protocol.entries import Envelope, MixEntry, ResignEntry, SeedEntry
from scripts.lab.simulation import FAULTS, LINK_FAULTS, MOMENTS, Fault, Schedule, World, at_random

MOST_MATCHES = 10_000


def tables(players: int) -> list[Rules]:
    def of(name: str, **given: object) -> Rules:
        return resolve_rules(name, {}, {"players": players, **given})

    if players == 2:
        return [
            of("standard"),
            of("four-stack"),
            of("quick"),
            of("quick", match_to=8, jokers=True),
            of("long", payoff=9),
        ]
    return [
        of("quick", payoff=5),
        of("quick", payoff=5, match_to=12),
        of("long", payoff=6, partners=players == 4),
        of("four-stack", payoff=5, forced_hand_aces=True),
    ]


def often_where_it_is_delicate(seed: int) -> Schedule:
    """At every resignation and seed, and at a third of the entries of a draw."""
    usual = at_random(seed, rate=0.08)
    rates = {ResignEntry: 1, SeedEntry: 1, Pass: 1 / 3, MixEntry: 1 / 3}

    def schedule(process: int, envelope: Envelope) -> Fault | None:
        chance = random.Random(f"delicate {seed} {process} {envelope.position}")
        if chance.random() < rates.get(type(envelope.entry()), 0):
            return chance.choice(FAULTS)
        return usual(process, envelope)

    return schedule


def world_for(home: Path, players: int, seed: int) -> World:
    """One match in four is played out. The rest are resigned at the first turns, for the sake of what follows."""
    chance, rules = random.Random(seed), tables(players)
    kills = seed % 2 == 0  # where only links break, the rematch has to begin
    if seed % 4:
        schedule, leavers = at_random(seed, 0.05, FAULTS if kills else LINK_FAULTS), dict.fromkeys(range(players), 0)
    else:
        leaving = chance.sample(range(players), chance.randrange(players) if players > 2 else 0)
        schedule, leavers = often_where_it_is_delicate(seed), {process: chance.randrange(20, 90) for process in leaving}
    table = rules[seed // 4 % len(rules)]
    return World(home, table, seed, schedule, leavers=leavers, message_faults=4, kills=kills, rematch=True, watchers=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--players", type=int, choices=(2, 3, 4), default=2)
    parser.add_argument("--seed", type=int, default=0, help="of the first match")
    options = parser.parse_args()
    moments = [moment for moment in MOMENTS if options.players > 2 or moment != "after a withdrawal"]
    struck, withdrawals, rematches, before_a_mix = Counter[str](), 0, 0, 0
    for seed in range(options.seed, options.seed + MOST_MATCHES):
        print(f"match with seed {seed}, after {struck.total()} faults", flush=True)
        with tempfile.TemporaryDirectory() as home:
            world = world_for(Path(home), options.players, seed)
            played = world.run()
        withdrawals += sum(len(game.withdrawals) for verdict in played for game in verdict.games)
        rematches += len(played) - 1
        before_a_mix += world.struck_before_a_mix
        struck += world.faults
        has_tried_all = all(any(fault.endswith(moment) for fault in struck) for moment in moments)
        if struck.total() >= options.faults and has_tried_all and before_a_mix and rematches:
            break
    else:
        raise SystemExit("Some moment was never struck, or no rematch began.")
    print(f"{struck.total()} faults, {withdrawals} withdrawals and {rematches} rematches: {dict(struck)}")
    print(f"{before_a_mix} faults struck a drawer between its draw's last pass and its mix")
    print("No move was lost, and nobody was left waiting.")


if __name__ == "__main__":
    main()
