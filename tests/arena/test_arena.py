import json
import pickle
import shlex
import sys
from pathlib import Path

import pytest

from p2pspite.arena import errors
from p2pspite.arena.contest import Contest, Tally, play_deals
from p2pspite.game.cards import JOKER
from p2pspite.game.errors import FitsNowhere
from p2pspite.game.rules import Rules
from p2pspite.text.arena import arena_failure
from p2pspite.workers import WorkerFailed

SPARRING = Path(__file__).parents[2] / "scripts" / "sparring_bot.py"


def program(path):
    return "exec:" + (
        f'"{sys.executable}" "{path}"' if sys.platform == "win32" else shlex.join([sys.executable, str(path)])
    )


@pytest.mark.slow
def test_a_run_repeats_from_its_seed_on_any_number_of_cores(cli):
    def run(seed, jobs):
        arguments = ("--games", 12, "--seed", seed, "--jobs", jobs, "--rules", "quick", "--json")
        return json.loads(cli("arena", "easy", program(SPARRING), *arguments).stdout)

    first = run(1, 1)
    assert first == run(1, 2) and first["games"] == sum(first["wins"]) + first["draws"] == 12


@pytest.mark.parametrize(("table", "games"), [("--players=3", 3), ("--partners", 2)])
def test_a_program_takes_several_seats_at_a_larger_table(cli, table, games):
    arguments = (table, "--games", games, "--payoff", 5, "--build-to", "king", "--forced-aces", "--json")
    result = json.loads(cli("arena", "easy", program(SPARRING), *arguments).stdout)
    assert result["games"] == sum(result["wins"]) + result["draws"] == games


def test_each_deal_is_played_from_both_seats(cli):
    wins = json.loads(cli("arena", "easy", "easy", "--games", 20, "--json").stdout)["wins"]
    assert wins[0] == wins[1] > 0


@pytest.mark.slow
def test_hard_beats_easy(cli):
    told = cli("arena", "hard", "easy", "--games", 20, "--payoff", 12)
    wins = [int(line.split()[0]) for line in told.stdout.splitlines()[1:3]]
    assert wins[0] > 2 * wins[1] and "95% confidence" in told.stdout


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("input(); 1/0", 'exited with status 1 when a move was due, saying "ZeroDivisionError'),
        ("import time; time.sleep(60)", "timed out"),
        ("input(); print('p s1', flush=True); input()", 'illegal move "p s1"'),
        ("input(); print('\\x1b[2Jhello', flush=True); input()", 'answered "\ufffd[2Jhello", which is not a move'),
        ("input(); print('x' * 10**6, flush=True); input()", "1000 bytes or more"),
    ],
)
def test_a_bot_that_crashes_stalls_or_cheats_gets_a_clear_error(cli, tmp_path, source, words):
    (tmp_path / "bot.py").write_text(source)
    timeout = 0.3 if "sleep" in source else 60
    result = cli("arena", program(tmp_path / "bot.py"), "easy", "--games", 2, "--timeout", timeout)
    assert result.exit_code == 1 and words in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("easy silly", 2, "no bot called"),
        ("easy easy --games 3", 2, "odd"),
        ("easy easy --games 4 --players 3", 2, "try 6"),
        ("easy exec:/no/such/bot", 1, "could not be"),
    ],
)
def test_a_wrong_command_line_is_explained(cli, arguments, code, words):
    result = cli("arena", *arguments.split())
    assert result.exit_code == code and words in result.stderr


def test_the_interval_is_wilsons():
    assert Tally((81, 182), 9).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert Tally((0, 0), 4).interval is None


@pytest.mark.parametrize(("players", "partners", "teams"), [(3, False, 3), (4, False, 4), (4, True, 2)])
def test_at_a_larger_table_a_gets_the_luck_of_every_place(players, partners, teams):
    rules = Rules(payoff=5, packs=4, players=players, partners=partners)
    contest = Contest(("easy", "easy"), rules, games=teams, seed=0, timeout=1)
    assert sorted(play_deals(contest, range(1), lambda: None)) == [0] + [1] * (teams - 1)


def test_a_program_that_resigns_withdraws_and_the_others_finish_the_match(tmp_path):
    source = "import sys\nfor line in sys.stdin:\n    if 'legal' in line: print('resign', flush=True)"
    (tmp_path / "bot.py").write_text(source)
    rules = Rules(payoff=5, packs=4, players=3, match_to=12)
    contest = Contest((program(tmp_path / "bot.py"), "easy"), rules, games=3, seed=0, timeout=60)
    assert list(play_deals(contest, range(1), lambda: None)) == [1, 1, 1]


FAILURES = [
    (errors.UnknownBot("exec:'", "quotes"), "check its quotes"),
    (errors.NotStarted("bot", FileNotFoundError(2, "gone")), "No such file"),
    (errors.BadAnswer("bot", "JK", FitsNowhere(JOKER, True)), "No centre stack takes the joker"),
    (errors.LongAnswer("bot", 9), "9 bytes"),
    (errors.TimedOut("bot", 0.5), "0.5 s"),
    (errors.OutputClosed("bot"), "closed its output"),
    (errors.Exited("bot", -9, ""), "bot was killed by signal 9 when a move was due: run it"),
    (WorkerFailed(OSError(12, "no memory")), "(no memory)"),
    (WorkerFailed(None), "died"),
]


def test_every_failure_crosses_a_pipe_with_its_facts():
    assert {type(error) for error, _ in FAILURES} == {*errors.ArenaError.__subclasses__(), WorkerFailed}
    for error, words in FAILURES:
        assert words in arena_failure(pickle.loads(pickle.dumps(error)))
