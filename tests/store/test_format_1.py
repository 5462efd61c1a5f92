"""What a user of format 1 has stored must open whole in every later release. Never regenerate these fixtures."""

import json
import shutil
import socket
from pathlib import Path

import pytest

from p2pspite.game.rules import Rules
from p2pspite.store import known, settings_file
from p2pspite.store.folder import Folder
from p2pspite.store.identity import identity_of
from p2pspite.store.settings import Display
from scripts.lab.process import finish
from tests.store.frozen import digest_of, exported

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES, tmp_path / "stored")


def widened(view):
    """A released view, with the keys that have been added since."""
    return view | {"aside": 0, "players": [player | {"out": False, "shown": []} for player in view["players"]]}


def test_the_fixtures_are_those_that_were_released():
    assert digest_of(FIXTURES.rglob("*")) == "e78099a8ea8da8823f9aa9ea3b1e8750c6863b9925df9f32fa262623d487f33f"


@pytest.mark.parametrize("name", EXPECTED["records"])
def test_a_record_opens(cli, name):
    export = exported(cli, FIXTURES / "records" / name)
    assert EXPECTED["records"][name].items() <= export.items()


def test_an_unfinished_match_between_two_players_resumes(stored, start):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    host = start(stored / "host", "resume", "--address", address)
    guest = start(stored / "guest", "resume", "--address", address, "--bot", "easy")
    assert host.next("turn")["view"] == widened(EXPECTED["views"]["host"])
    host.send("resign")
    assert finish(host, guest) == [0, 0] and guest.all("over")[0]["fair"]


def test_an_unfinished_match_against_the_computer_resumes(stored, start):
    player = start(stored / "solo", "resume")
    assert player.next("turn")["view"] == widened(EXPECTED["views"]["solo"])
    player.send("resign")
    assert player.finish() == 0 and player.all("over")[0]["fair"]


def test_known_names_and_settings_are_kept(stored):
    guest = Folder(stored / "guest")
    assert not known.meet(guest, "Ann", identity_of(Folder(stored / "host")).key)
    assert known.meet(guest, "ANN", bytes(32))
    rules, display = Rules(7, 3, "into", True, False, True, "fewest", False, 50), Display(False, True, False, False)
    read = settings_file.load(stored / "solo" / "settings.toml")
    assert (read.name, read.rules, read.display, read.ui, read.pace) == ("Zoë", rules, display, "plain", 0.4)
