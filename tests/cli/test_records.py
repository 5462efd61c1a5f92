import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from p2pspite.protocol.entries import ResignEntry
from p2pspite.store import verdicts
from scripts.lab.cheats import CHEATS, attempt
from scripts.lab.duel import SHORT, Duel
from scripts.lab.folders import folder_of

CHECK_DEAL = Path(__file__).parents[2] / "scripts" / "check_deal.py"
TESTS = Path(__file__).parents[1]


@pytest.fixture
def shelf(tmp_path):
    """One small record of each kind, named by its verdict."""
    duel = Duel(names=("Ann\x1b[31m\u202e", "Bob")).until_due(0, "shuffle")
    records = {"unfinished": duel.record(), "unreadable": b"Dear Ann,"}
    duel.add(ResignEntry())
    records |= {"withheld": duel.record(), "fair": duel.finish().record()}
    records |= {"damaged": records["fair"][:-1] + b"?", "cheated": attempt(CHEATS["a rogue key"], 0).record("key")}
    for name, data in records.items():
        (tmp_path / f"{name}.spite").write_bytes(data)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("fair", 0, "Result: Bob wins, with 5 points"),
        ("unfinished", 3, "it stopped while waiting for Ann"),
        ("withheld", 3, "ends before Bob's seed"),
        ("damaged", 1, "Altered or damaged at entry 4"),
        ("cheated", 1, '(seat 0) signed entry 1, which breaks the rule "key"'),
        ("unreadable", 1, "not a p2pspite record"),
    ],
)
def test_verify_tells_the_verdicts_apart_and_names_stay_text(cli, shelf, name, code, words):
    told, data = (cli("verify", shelf / f"{name}.spite", *more) for more in (["--explain"], ["--json"]))
    assert (told.exit_code, data.exit_code, json.loads(data.stdout)["records"][0]["verdict"]) == (code, code, name)
    assert words in told.stdout and "\u202e" not in told.stdout and "\x1b" not in told.stdout
    assert ("does not show all of that" in told.stdout) == (name not in ("fair", "unreadable"))
    assert ("[FAILED]" in told.stdout) == (name == "cheated")


@pytest.mark.parametrize(
    ("cheat", "rule", "words"),
    [
        ("a mix that copies a card", "mix", "only mixed its own hand"),
        ("a mix that drops a card", "mix", "only mixed its own hand"),
        ("a false share in a pass", "pass", "the cards that it passed"),
    ],
)
def test_a_false_mix_or_pass_is_told_as_such(cli, tmp_path, cheat, rule, words):
    (path := tmp_path / "a.spite").write_bytes(attempt(CHEATS[cheat], 1).record(rule))
    [facts] = json.loads(cli("verify", "--json", path).stdout)["records"]
    assert facts["breaches"] == [facts["violation"] | {"decided": True}] and facts["violation"]["rule"] == rule
    assert words in facts["message"] and "shuffle" not in facts["message"]


def test_every_breach_is_told_and_which_of_them_decided_the_game(cli):
    record = TESTS / "fixtures" / "misreported" / "order-and-ace.spite"
    [facts] = json.loads(cli("verify", "--json", record).stdout)["records"]
    breaches = [(one["seat"], one["rule"], one["decided"]) for one in facts["breaches"]]
    assert breaches == [(0, "order", False), (1, "ace", True)] and facts["violation"]["rule"] == "order"
    told = cli("verify", record).stdout
    assert "could be played. That decided the game: P1 forfeits it. Cheated: P0" in told and told.count("[FAILED]") == 2


def test_a_breach_that_leaves_the_result_is_not_said_to_have_decided_it(cli, tmp_path):
    forged = attempt(CHEATS["a valid shuffle that is not its seed's"], 1)
    (path := tmp_path / "a.spite").write_bytes(forged.record("order"))
    [facts] = json.loads(cli("verify", "--json", path).stdout)["records"]
    assert [one["decided"] for one in facts["breaches"]] == [False] and "does not change" in facts["message"]


@pytest.mark.parametrize(("rules", "format"), [(SHORT, 1), (replace(SHORT, bonus=1), 2), (SHORT, 3)])
def test_a_record_tells_its_format_and_only_format_3_is_said_to_mix_hands(cli, tmp_path, rules, format):
    (path := tmp_path / "a.spite").write_bytes(Duel(rules, format=format).record())
    [facts] = json.loads(cli("verify", "--json", path).stdout)["records"]
    assert facts["format"] == json.loads(cli("export", path).stdout)["format"] == format
    assert ("mixes the hand" in cli("verify", "--explain", path).stdout) == (format == 3)


def test_people_who_share_a_key_are_said_to_share_a_machine(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Duel, "private_key", staticmethod(lambda seat: bytes([seat == 1]) * 32))
    (path := tmp_path / "a.spite").write_bytes(Duel(replace(SHORT, players=3)).record())
    assert "Ann and Cy have one key, and so play at one machine" in cli("verify", path).stdout


def test_over_several_records_1_beats_3_beats_0(cli, shelf):
    assert cli("verify", shelf / "fair.spite", shelf / "withheld.spite").exit_code == 3
    assert cli("verify", shelf / "withheld.spite", shelf / "missing.spite", shelf / "fair.spite").exit_code == 1
    whole = cli("verify", shelf)
    assert whole.exit_code == 1 and "6 records: " in whole.stdout


@pytest.mark.parametrize("command", ["export", "replay", "resume"])
@pytest.mark.parametrize("name", ["unreadable.spite", "damaged.spite", "missing.spite", "."])
def test_a_bad_file_is_one_line_and_exit_1(cli, shelf, command, name):
    result = cli(command, shelf / name)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_with_no_records_there_is_advice(cli):
    assert "Play a game first" in cli("verify").stderr
    assert json.loads(cli("history", "--json").stdout)["matches"] == []


def test_explain_shows_the_seeds_the_salt_and_the_deal(cli, home, finished):
    folder_of(finished, 0, home)
    game, told = finished.referee.game, cli("verify", "--explain").stdout
    assert all(value.hex() in told for value in (finished.seed(0), finished.seed(1), game.salt, game.commitments[0]))
    assert told.startswith("How the cards are dealt\n1. Before the deal, the programs of Ann and Bob")
    assert "has just been done" in told
    assert f"Ann's pay-off pile:\n     {next(iter(game.shown.values()))} " in told


def test_history_lists_a_match_once_and_checks_a_record_again_only_when_it_has_changed(
    cli, home, finished, monkeypatch
):
    record = folder_of(finished, 1, home)
    shutil.copy(record, home / "copy.spite")
    listed = json.loads(cli("history", "--json").stdout)
    won = finished.referee.result.winner == 1
    assert [(one["seat"], one["result"], one["verdict"]) for one in listed["matches"]] == [
        (1, "won" if won else "lost", "fair")
    ]
    assert [(one["name"], one["won"], one["lost"]) for one in listed["opponents"]] == [("Ann", won, not won)]
    assert listed["luck"]["you"]["drawn"]["cards"] == len(finished.referee.game.drawn[1])
    with monkeypatch.context() as patched:
        patched.delattr(verdicts, "check")
        assert "against Ann" in cli("history").stdout
    (home / "copy.spite").unlink()
    record.write_bytes(record.read_bytes()[:-1] + b"?")
    assert "damaged" in cli("history").stdout
    assert cli("verify", record.name[:8]).exit_code == 1


def check_deal(path, export):
    path.write_text(json.dumps(export))
    return subprocess.run([sys.executable, "-I", "-S", CHECK_DEAL, path], capture_output=True, text=True)


def test_check_deal_needs_only_the_standard_library_and_notices_any_mismatch(cli, home, finished, tmp_path):
    text, path = cli("export", folder_of(finished, 0, home)).stdout, tmp_path / "export.json"
    passed = check_deal(path, json.loads(text))
    assert (
        passed.returncode == 0 and f"pay-off pile: {json.loads(text)['games'][0]['shown'][0]['card']}" in passed.stdout
    )
    changes = [
        lambda game: game["seeds"].reverse(),
        lambda game: game["shown"][-1].update(card="JK"),
        lambda game: game["shuffles"][0].reverse(),
        lambda game: game["shuffles"].clear(),
    ]
    for change in changes:
        export = json.loads(text)
        change(export["games"][0])
        failed = check_deal(path, export)
        assert failed.returncode == 1 and "Traceback" not in failed.stderr
    export["games"][0]["seeds"][1] = None
    assert check_deal(path, export).returncode == 3


def test_check_deal_does_not_take_the_exports_word_for_what_went_into_a_later_shuffle(cli, home, finished, tmp_path):
    text = cli("export", folder_of(finished, 0, home)).stdout
    changes = {
        "other cards went into": lambda game: game["shuffles"][-1].reverse(),
        "no move calls for": lambda game: game["shuffles"].append(["AS"]),
        "the moves go on": lambda game: game.update(shuffles=game["shuffles"][:1]),
        "the seeds do not give it": lambda game: game["moves"].insert(0, "JK s1"),
    }
    for words, change in changes.items():
        export = json.loads(text)
        [game] = export["games"]
        game["shown"] = []  # so that only the moves can give it away
        change(game)
        failed = check_deal(tmp_path / "export.json", export)
        assert failed.returncode == 1 and words in failed.stderr


def test_check_deal_reads_an_export_that_has_only_the_first_releases_keys(cli, tmp_path):
    export = json.loads(cli("export", TESTS / "vectors" / "two-games.spite").stdout)
    export["rules"] = {key: export["rules"][key] for key in ("payoff", "jokers", "completed")}
    for game in export["games"]:
        del game["mixers"], game["withdrawn"]
    assert check_deal(tmp_path / "export.json", export).returncode == 0


@pytest.mark.parametrize("given", ["record", "[]", '{"games": [{}]}', '{"records": []}', "folder", "missing"])
def test_check_deal_given_anything_else_says_so_in_one_sentence(finished, tmp_path, given):
    path = tmp_path if given == "folder" else tmp_path / "given"
    if given not in ("folder", "missing"):
        path.write_bytes(finished.record() if given == "record" else given.encode())
    result = subprocess.run([sys.executable, "-I", "-S", CHECK_DEAL, path], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and len(result.stderr) < 160
    assert "p2pspite export" in result.stderr and ("is a record" in result.stderr) == (given == "record")
    assert "Error" not in result.stderr


def test_people_read_games_numbered_from_one(cli, home, finished, tmp_path):
    folder_of(finished, 0, home)
    assert "Game 1 of match" in cli("verify", "--explain").stdout
    assert check_deal(tmp_path / "export.json", json.loads(cli("export").stdout)).stdout.startswith("Game 1:")
