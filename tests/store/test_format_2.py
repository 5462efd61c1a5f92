"""What a user of format 2 has stored must open whole in every later release. Never regenerate these fixtures."""

import json
import shutil
from pathlib import Path

import pytest

from scripts.lab.process import finish
from tests.store.frozen import digest_of, exported, holds, spare_address

pytestmark = pytest.mark.slow

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-2"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.fixture
def address():
    return spare_address()


@pytest.fixture
def resume(tmp_path, start, address):
    """Every seat of a stored table, the host first."""

    def every_seat(table):
        stored = shutil.copytree(FIXTURES / table, tmp_path / table)
        guests = sorted(stored.glob("guest-*"))
        host = start(stored / "host", "resume", *(["--address", address] if guests else []))
        if guests:
            host.next("listening")
        return host, *(start(guest, "resume", "--address", address) for guest in guests)

    return every_seat


def test_the_fixtures_are_those_that_were_frozen():
    assert digest_of(FIXTURES.rglob("*")) == "b1e6bbbd66c2ab996df9fcb1dae4fbd0547672ac00a0306c0ccc5d0d3643cbb9"


@pytest.mark.parametrize("name", EXPECTED["records"])
def test_a_record_opens(cli, name):
    export = exported(cli, FIXTURES / "records" / name)
    assert holds(export, EXPECTED["records"][name])


def test_three_people_resume_and_their_chat_goes_on_from_its_counters(resume):
    ann, bob, cy = resume("three-people")
    assert holds(ann.next("turn")["view"], EXPECTED["views"]["three-people"])
    ann.send("say Sorry, I have to go")
    assert cy.next("chat")["text"] == "Sorry, I have to go"
    ann.send("resign")
    bob.send("resign")
    assert finish(ann, bob, cy) == [0, 0, 0]
    assert holds(cy.all("over"), [{"winners": [2], "fair": True}])


def test_a_host_resumes_with_its_computers_and_still_admits_watchers(resume, start, address, tmp_path):
    ann, bob = resume("computers")
    assert holds(ann.next("turn")["view"], EXPECTED["views"]["computers"])
    watcher = start(tmp_path / "watcher", "watch", address)
    watcher.next("move")
    ann.send("resign")
    bob.send("resign")
    assert finish(ann, bob, watcher) == [0, 0, 0]
    assert watcher.all("over")[0]["fair"] and watcher.all("over")[0]["winner"] in (2, 3)


def test_a_solo_game_with_partners_resumes(resume):
    [player] = resume("solo-partners")
    assert holds(player.next("turn")["view"], EXPECTED["views"]["solo-partners"])
    player.send("resign")
    assert player.finish() == 0 and holds(player.all("over"), [{"winners": [1, 3], "fair": True}])


def test_a_withdrawal_that_was_cut_off_before_its_seed_is_completed(resume, tmp_path):
    ann, bob, cy = resume("withdrawing")
    ann.send("resign")
    assert finish(ann, bob, cy) == [0, 0, 0]
    assert holds(bob.all("over"), [{"winners": [1], "fair": True}]) and not cy.all("over")
    assert not list(tmp_path.glob("withdrawing/*/*.seed"))
