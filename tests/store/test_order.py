import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from p2pspite.peer.player import Over, Rematch, Seated
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.signer import Signer
from p2pspite.store import matches, order
from p2pspite.store.folder import Folder
from p2pspite.store.identity import identity_of
from p2pspite.store.seed_file import Endpoint
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from tests.peer.test_table import Hasty, hosting, joining


def begin(home, label):
    identity_of(Folder(home), lambda _: Duel.private_key(0))
    signer = Signer.create(Runtime(Folder(home)), Duel(label=label).header, 0, Endpoint("host"))
    signer.close()
    return signer.record


def set_times(records, step):
    for number, record in enumerate(records):
        os.utime(record, (1e9 + number * step,) * 2)


def test_a_folder_copied_without_its_file_times_keeps_its_order_and_its_dates(cli, home, tmp_path, monkeypatch):
    records = [begin(home, label) for label in "abcd"]
    Signer.resume(Runtime(Folder(home)), records[1], Duel(label="b").header, 0).close()
    before = [(one["id"], one["time"]) for one in json.loads(cli("history", "--json").stdout)["matches"]]
    copy = shutil.copytree(home, tmp_path / "copy", copy_function=shutil.copyfile)
    set_times([copy / record.name for record in reversed(records)], 60)
    monkeypatch.setenv("P2PSPITE_HOME", str(copy))
    assert [(one["id"], one["time"]) for one in json.loads(cli("history", "--json").stdout)["matches"]] == before
    assert [match_id for match_id, _ in before] == [records[number].name[:64] for number in (1, 3, 2, 0)]
    assert next(matches.to_resume(Folder(copy), None)).record.name == records[1].name
    assert records[1].name in cli("verify").stdout


def test_a_clock_that_is_put_back_does_not_change_the_order(home, monkeypatch):
    first = begin(home, "a")
    monkeypatch.setattr(order.time, "time", lambda: 1e9)
    second = begin(home, "b")
    assert list(order.newest_first(Folder(home))) == [second, first]


def test_records_without_notes_go_by_file_times_and_keep_that_order_from_the_next_match_on(home):
    records = [folder_of(Duel(label=label), 0, home) for label in "abc"]
    set_times(records, 60)
    assert list(order.newest_first(Folder(home))) == records[::-1]
    newest = begin(home, "d")
    set_times(records, -60)
    assert list(order.newest_first(Folder(home))) == [newest, *records[::-1]]


def test_two_copied_folders_without_notes_agree_and_put_unfinished_matches_first(tmp_path):
    orders = []
    for seat, step in enumerate((0.001, -0.001)):
        records = [folder_of(Duel(label=label), seat, tmp_path / str(seat)) for label in "abcd"]
        records[0].with_suffix(".seed").unlink()
        set_times(records, step)
        orders.append([record.name[:64] for record in order.newest_first(Folder(tmp_path / str(seat)))])
    assert orders[0] == orders[1] and orders[0][-1] == records[0].name[:64]


@pytest.mark.parametrize("spoil", [lambda data: data.replace(b"/1/", b"/0/"), lambda data: bytes(len(data))])
def test_damaged_notes_are_not_believed(home, spoil):
    records = [begin(home, label) for label in "ab"]
    set_times(records, -60)
    (home / "order").write_bytes(spoil((home / "order").read_bytes()))
    assert list(order.newest_first(Folder(home))) == records


async def test_a_rematch_comes_after_its_match_and_only_the_first_is_noted_as_a_new_table(tmp_path):
    async with (
        hosting(tmp_path / "a", kind=Hasty) as (host, address),
        joining(tmp_path / "b", address, kind=Hasty) as guest,
    ):
        for player in (host, guest):
            await player.next(Over)
            player.do(Rematch())
        for player in (host, guest):
            await player.next(Over)
    for name, player in (("a", host), ("b", guest)):
        first, second = (seated.record for seated in player.all(Seated))
        noted = order.newest_first(Folder(tmp_path / name))
        assert [(record, played.new_table) for record, played in noted.items()] == [(second, False), (first, True)]


def test_a_folder_that_can_be_listed_but_not_entered_is_not_called_empty(cli, home, monkeypatch):
    folder_of(Duel(), 0, home)
    real = Path.stat

    def stat(path, **options):
        if path.parent == home:
            raise PermissionError(errno.EACCES, "denied")
        return real(path, **options)

    monkeypatch.setattr(Path, "stat", stat)
    assert f"Cannot read {home}: Permission denied" in cli("verify").stderr
