import math
import random
from dataclasses import replace

import pytest

from p2pspite.peer import linked_match, match, watching
from p2pspite.peer.guest import Guest
from p2pspite.peer.signer import Signer
from p2pspite.protocol.entries import CommitEntry, ResignEntry, SeedEntry
from p2pspite.store import verdicts
from p2pspite.store.order import newest_first
from scripts.lab.duel import SHORT
from scripts.lab.simulation import FAULTS, LINK_FAULTS, MOMENTS, World, at_random


def verdict_in(world):
    return verdicts.recall(world.folders[0], next(iter(newest_first(world.folders[0]))))


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_a_short_game_survives_this_fault_at_every_position_on_both_sides(tmp_path, fault):
    world = World(tmp_path, replace(SHORT, payoff=10, centre_stacks=3, jokers=True), 3, lambda *_: fault, brief=True)
    world.run()
    verdict = verdict_in(world)
    assert verdict.games[0].shuffles > 1
    assert world.faults[fault] >= verdict.entries * (1 if fault == "kill before the mark" else 2)
    assert world.struck_before_a_mix > 0


@pytest.mark.parametrize("rules", [replace(SHORT, match_to=6), replace(SHORT, payoff=12, completed="into")], ids=str)
@pytest.mark.slow
def test_a_long_match_survives_random_faults_and_one_at_each_step_between_games(tmp_path, rules):
    def schedule(seat, envelope):
        chance = random.Random(f"{seat} {envelope.position}")
        is_struck = isinstance(envelope.entry(), CommitEntry | SeedEntry) or chance.random() < 0.02
        return chance.choice(FAULTS) if is_struck else None

    world = World(tmp_path, rules, 1, schedule)
    world.run()
    assert len(world.faults) >= 6
    assert (len(verdict_in(world).games) > 1) == (rules.match_to > 0)


@pytest.mark.slow
def test_the_simulation_notices_a_seat_that_ignores_its_mark(tmp_path, monkeypatch):
    monkeypatch.setattr(Signer, "recover_mark", lambda seat: None)
    monkeypatch.setattr(Signer, "is_behind", False)
    world = World(
        tmp_path, SHORT, 3, lambda _, entry: "kill before the write" if 9 < entry.position < 50 else None, brief=True
    )
    with pytest.raises(AssertionError, match="signed twice"):
        world.run()


@pytest.mark.parametrize(("players", "leavers"), [(3, {2: 20}), (4, {0: 25, 1: 40})])
@pytest.mark.slow
def test_a_larger_table_survives_faults_in_the_seating_and_at_each_step_of_a_withdrawal(tmp_path, players, leavers):
    def schedule(process, envelope):
        chance = random.Random(f"{process} {envelope.position}")
        is_struck = isinstance(envelope.entry(), CommitEntry | ResignEntry | SeedEntry) or chance.random() < 0.01
        return chance.choice(FAULTS) if is_struck else None

    world = World(tmp_path, replace(SHORT, players=players, payoff=8), 2, schedule, leavers=leavers, message_faults=6)
    assert len(world.run()[0].games[0].withdrawals) == len(leavers)
    assert sum(count for fault, count in world.faults.items() if "seating" in fault) >= 3


def evening(home, seed, kills):
    """Everybody at a table for three resigns at once, and asks for a rematch, with a watcher looking on."""
    schedule, leavers = at_random(seed, 0.05, FAULTS if kills else LINK_FAULTS), dict.fromkeys(range(3), 0)
    rules = replace(SHORT, players=3)
    return World(home, rules, seed, schedule, leavers=leavers, message_faults=3, kills=kills, rematch=True, watchers=1)


@pytest.mark.parametrize("kills", [False, True], ids=["links", "kills"])
@pytest.mark.slow
def test_nobody_is_left_waiting_by_faults_in_rematches_withdrawals_and_watching(tmp_path, kills):
    worlds = [evening(tmp_path / str(seed), seed, kills) for seed in range(3)]
    matches = [len(world.run()) for world in worlds]
    assert matches == [2, 2, 2] or kills
    assert all(any(fault.endswith(moment) for world in worlds for fault in world.faults) for moment in MOMENTS)


async def no_redial(*_):
    return None


@pytest.mark.parametrize(
    ("broken", "complaint"),
    [
        ((match, "FAREWELL_SECONDS", math.inf), "no way out"),
        ((linked_match, "REMATCH_SECONDS", math.inf), "no way out"),
        ((watching, "REMATCH_SECONDS", math.inf), "no way out"),
        ((Guest, "find_for_rematch", no_redial), "cost the rematch"),
    ],
    ids=["farewell", "host", "watcher", "redial"],
)
@pytest.mark.slow
def test_the_simulation_notices_a_wait_without_bound_and_a_lost_rematch(tmp_path, monkeypatch, broken, complaint):
    monkeypatch.setattr(*broken)
    with pytest.raises(AssertionError, match=complaint):
        for seed in range(300):  # it takes a rare order of events, and the first that has one ends this
            evening(tmp_path / str(seed), seed, kills=complaint == "no way out").run()
