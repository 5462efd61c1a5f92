import json

import pytest

from p2pspite.game.rules import Rules
from p2pspite.store import files, last_setup
from p2pspite.store.folder import Folder
from p2pspite.store.last_setup import Setup

SETUP = Setup("long", Rules(players=3, packs=3, payoffs=(9, 8, 7), wild_barred=(2, 13)), ("easy",), True, True)


@pytest.fixture
def folder(home):
    last_setup.save(Folder(home), "host", SETUP)
    return Folder(home)


def test_each_kind_is_remembered_by_itself(folder):
    assert (last_setup.load(folder, "host"), last_setup.load(folder, "play")) == (SETUP, None)


def test_no_damaged_file_is_believed(folder):
    path = folder.path / "last-host"
    sound = path.read_bytes()
    for data in (b"", sound[:-1], sound.replace(b"easy", b"hard"), sound + b" " * 10_000):
        path.write_bytes(data)
        assert last_setup.load(folder, "host") is None


@pytest.mark.parametrize(
    "change",
    [{"version": 2}, {"rule_set": "x"}, {"rules": {"x": 1}}, {"rules": {"payoff": 99}}, {"rules": []}, {"watchers": 1}],
)
def test_nor_is_one_that_says_what_this_version_never_would(folder, change):
    path = folder.path / "last-host"
    document = json.loads(files.checked(path.read_bytes())) | change
    path.write_bytes(files.with_checksum(json.dumps(document).encode()))
    assert last_setup.load(folder, "host") is None


# As the release that kept a password wrote it.
RELEASED = (
    '{"version": 1, "rule_set": "standard", "rules": {"payoff": %d, "jokers": true}, "computers": [], '
    '"password": "%s", "watchers": true}'
)


@pytest.mark.parametrize("password", ["plum", ""])
def test_an_older_file_opens_and_loses_its_password(folder, password):
    (path := folder.path / "last-host").write_bytes(files.with_checksum((RELEASED % (12, password)).encode()))
    for _ in range(2):
        assert last_setup.load(folder, "host") == Setup("standard", Rules(12, jokers=True), (), bool(password), True)
        assert b"password" not in path.read_bytes() and b"plum" not in path.read_bytes()


@pytest.mark.parametrize("seal", [files.with_checksum, bytes])
def test_a_password_is_taken_out_of_a_damaged_file_too(folder, seal):
    (folder.path / "last-host").write_bytes(seal((RELEASED % (99, "plum")).encode()))
    assert last_setup.load(folder, "host") is None and not list(folder.path.glob("last-*"))


def test_a_folder_in_its_place_stops_nothing(home):
    (home / "last-play").mkdir(parents=True)
    last_setup.save(Folder(home), "play", SETUP)
    assert last_setup.load(Folder(home), "play") is None
