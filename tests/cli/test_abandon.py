import io
import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from p2pspite.store import matches
from p2pspite.store.folder import Folder
from p2pspite.store.seat_files import SeatFiles
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of

RELEASED = Path(__file__).parents[1] / "fixtures" / "format-1"


def abandoned(cli):
    return [one["abandoned"] for one in json.loads(cli("history", "--json").stdout)["matches"]]


@pytest.mark.parametrize("name", ["host", "guest", "solo"])
def test_an_abandoned_match_keeps_its_record_and_is_never_offered_again(cli, home, name):
    shutil.copytree(RELEASED / name, home)
    (record,) = home.glob("*.spite")
    data = record.read_bytes()
    assert abandoned(cli) == [False] and cli("abandon").exit_code == 0
    assert record.read_bytes() == data and not [*home.rglob("*.seed"), *home.rglob("*.copy")]
    assert abandoned(cli) == [True] and "abandoned" in cli("history").stdout
    assert list(matches.unfinished(Folder(home))) == []
    for command in ("resume", "abandon"):
        result = cli(command)
        assert result.exit_code == 1 and "no unfinished match" in result.stderr
    assert "was abandoned" in cli("resume", record).stderr and cli("abandon", record).exit_code == 0


def test_by_default_it_is_the_match_that_resume_would_take_and_never_a_running_one(cli, home):
    duels = [Duel(label=label) for label in "abc"]
    for number, duel in enumerate(duels):
        os.utime(record := folder_of(duel, 0, home), (1e9 + 60 * number,) * 2)
    with closing(SeatFiles(Folder(home), duels[2].header.match_id, 0)):
        assert "another window" in cli("abandon", record).stderr and cli("abandon").exit_code == 0
    assert abandoned(cli) == [False, True, False]


class Keyboard(io.BytesIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("typed", "closed"), [("y\n", True), ("n\n", False), ("\n", False), ("", False)])
def test_on_a_terminal_it_asks_first(cli, home, typed, closed):
    folder_of(Duel(), 0, home)
    assert "against Bob?" in cli("abandon", input=Keyboard(typed.encode())).stderr
    assert abandoned(cli) == [closed] and bool(list(home.glob("*.seed"))) != closed


@pytest.mark.parametrize(
    ("code", "typed", "closed"),
    [("de", "Ja", True), ("de", "j", True), ("de", "was?\ny", True), ("de", "nein\ny", False), ("fa", "بله", True)],
)
def test_it_takes_the_answer_in_the_language_that_it_asks_in(cli, home, code, typed, closed):
    folder_of(Duel(), 0, home)
    asked = cli("abandon", "--language", code, input=Keyboard(f"{typed}\n".encode()))
    assert asked.exit_code == 0 and "y/N" not in asked.stderr and abandoned(cli) == [closed]


@pytest.mark.parametrize("spoil", [Path.unlink, lambda seed: seed.write_bytes(b"?")])
def test_it_is_the_way_out_when_the_seed_is_lost(cli, home, spoil):
    spoil((record := folder_of(Duel(), 0, home)).with_suffix(".seed"))
    assert f"`p2pspite abandon {record.name[:8]}`" in cli("resume").stderr
    assert cli("abandon").exit_code == 0 and abandoned(cli) == [True]


def test_a_match_that_is_over_or_somebody_elses_is_not_abandoned(cli, home, finished, tmp_path):
    record = folder_of(finished, 0, home)
    record.with_suffix(".seed").unlink()
    theirs = tmp_path / f"{Duel(label='theirs').header.match_id.hex()}-1.spite"
    theirs.write_bytes(Duel(label="theirs").record())
    assert "nothing to abandon" in cli("abandon", record).stderr
    assert "not played from this data folder" in cli("abandon", theirs).stderr and abandoned(cli) == [False]
