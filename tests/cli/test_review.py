import json
import re

import pytest

from p2pspite.cli.boundary import Stopped
from p2pspite.review import judgement
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from tests.review.games import scripts_of

pytestmark = pytest.mark.slow


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "game.spite").write_bytes(data)
        return tmp_path / "game.spite"

    return save


def test_the_newest_match_is_reviewed_move_for_move(cli, home, finished):
    folder_of(finished, 0, home)
    [game], [exported] = (json.loads(cli(*words).stdout)["games"] for words in (["review", "--json"], ["export"]))
    assert [move for turn in game["turns"] for move in turn["moves"]] == exported["moves"]
    assert all(turn.keys() == {"seat", "moves", "chance", "loss", "best", "reason", "named"} for turn in game["turns"])
    for seat, totals in enumerate(game["seats"]):
        assert totals["loss"] == pytest.approx(min(1, sum(one["loss"] for one in game["turns"] if one["seat"] == seat)))
    assert all(turn["loss"] <= turn["chance"] for turn in game["turns"])


def test_luck_has_one_verdict_as_the_game_ends_in_the_review_on_the_page_and_in_the_history(cli):
    told = cli("play", "--bot", "easy", "--against", "easy", "--ui", "plain", "--name", "Ann").stdout
    [verdict] = re.findall(r"The luck of the cards was [^.]*\.", told)
    page = re.sub("[\u2068\u2069]", "", cli("share", "-o", "-").stdout).replace("\N{NO-BREAK SPACE}", " ")
    assert verdict in cli("review").stdout and verdict in page
    who = "with you" if "Ann" in verdict else "about even" if "even" in verdict else "with an opponent"
    assert f"{who}: 1" in cli("history").stdout


def test_a_game_that_goes_on_is_not_reviewed(cli, saved):
    duel = Duel()
    result = cli("review", saved(duel.until(lambda: len(duel.referee.game.engine.moves) > 9).record()))
    assert (result.exit_code, result.stdout) == (1, "") and "played to its end" in result.stderr


def test_a_mixed_hand_is_judged_only_if_its_seed_is_out(cli, saved):
    duel = Duel()
    duel.until(lambda: len(duel.referee.game.engine.discards) == 4).give_up(but=0)
    for seats in ([], [0, 0]):
        [game] = json.loads(cli("review", saved(duel.record()), "--json").stdout)["games"]
        assert ([turn["seat"] for turn in game["turns"]], game["unjudged"]) == (seats, 4 - len(seats))
        duel.add()


def test_without_a_seed_in_an_old_format_only_hands_that_were_shown_are_judged(cli, saved):
    duel = Duel(format=1)
    record = duel.until(lambda: duel.due.duty == "seed").record()
    assert scripts_of(record)[0].faces == duel.referee.game.shown
    result = cli("review", saved(record), "--json")
    [game] = json.loads(result.stdout)["games"]
    assert game["turns"] and game["unjudged"] and [seat["luck"] for seat in game["seats"]] == [None, None]
    assert "Seed withheld" in result.stderr


def test_a_damaged_record_is_called_so(cli, saved, finished):
    data = bytearray(finished.record())
    data[len(data) // 2] ^= 1
    result = cli("review", saved(data))
    assert result.exit_code == 1 and "damaged" in result.stderr


def test_an_interrupted_review_does_not_pass_for_a_whole_one(cli, saved, finished, monkeypatch):
    def stop(*_):
        raise Stopped

    monkeypatch.setattr(judgement, "review_game", stop)
    assert cli("review", saved(finished.record())).exit_code == 130
