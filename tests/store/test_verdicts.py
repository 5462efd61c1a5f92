from p2pspite.protocol.entries import ResignEntry
from p2pspite.store import verdicts
from p2pspite.store.folder import Folder
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of


def test_a_verdict_comes_out_of_the_cache_as_it_went_in(home, finished, monkeypatch):
    record = folder_of(finished, 0, home)
    checked = verdicts.recall(Folder(home), record)
    monkeypatch.delattr(verdicts, "check")
    assert verdicts.recall(Folder(home), record) == checked and checked.games[0].opened


def test_a_damaged_or_misplaced_cache_file_is_not_believed(home):
    duel = Duel().until_due(0, "shuffle")
    record = folder_of(duel, 0, home)
    verdicts.recall(Folder(home), record)
    (earlier,) = (home / "cache").glob("*/*")
    duel.add(ResignEntry())
    checked = verdicts.recall(Folder(home), folder_of(duel, 0, home))
    (slot,) = set((home / "cache").glob("*/*")) - {earlier}
    sound = slot.read_bytes()
    flipped = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in range(len(sound) - 70, len(sound) - 30)]
    for damaged in (earlier.read_bytes(), b"", *flipped):
        slot.write_bytes(damaged)
        assert verdicts.recall(Folder(home), record) == checked and slot.read_bytes() == sound


def test_workers_give_the_same_verdicts_and_leave_every_fault_to_the_caller(home, monkeypatch):
    records = [folder_of(Duel(label=str(number)).until_due(0, "shuffle"), 0, home) for number in range(5)]
    records[2].write_bytes(records[2].read_bytes()[:-1] + b"?")
    sound, told = {record: verdicts.check(record) for record in records if record != records[2]}, []
    assert verdicts.check_on_all_cores(records, lambda *so_far: told.append(so_far)) == sound
    assert told == [(done, 5) for done in range(6)] and verdicts.check(records[2]).status == "damaged"
    assert verdicts.learn(Folder(home), records, lambda *_: None) == sound
    monkeypatch.delattr(verdicts, "check")
    assert {record: verdicts.recall(Folder(home), record) for record in sound} == sound


def test_history_does_not_check_again_what_the_workers_could_not_cache(cli, home, monkeypatch):
    for number in range(4):
        folder_of(Duel(label=str(number)).until_due(0, "shuffle"), 0, home)
    (home / "cache").touch()
    monkeypatch.delattr(verdicts, "check")  # the workers have their own
    assert cli("history").exit_code == 0


def test_workers_import_nothing_from_the_folder_that_is_being_verified(home, tmp_path, monkeypatch):
    records = [folder_of(Duel(label=str(number)).until_due(0, "shuffle"), 0, home) for number in range(4)]
    (tmp_path / "signal.py").write_text("open('imported', 'w').close()")
    monkeypatch.chdir(tmp_path)
    assert list(verdicts.check_on_all_cores(records, lambda *_: None)) == records
    assert not (tmp_path / "imported").exists()
