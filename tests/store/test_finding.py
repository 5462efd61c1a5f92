"""Which record a command takes, and what it does with files that are not what they should be."""

import json
import os
import shutil

import pytest

from p2pspite.protocol.entries import ResignEntry
from p2pspite.store import known, matches, order
from p2pspite.store.folder import Folder
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of

COMMANDS = ["verify", "export", "replay", "resume", "abandon"]


@pytest.fixture
def over(home):
    """Resigned before the deal, so that it is quick to check."""
    duel = Duel(label="over").until_due(0, "shuffle")
    duel.add(ResignEntry())
    record = folder_of(duel.finish(), 0, home)
    record.with_suffix(".seed").unlink()
    os.utime(record, (1e9, 1e9))
    return record


def until(duel, duty):
    return duel.until(lambda: duel.due.duty == duty)


@pytest.mark.parametrize(("command", "format"), [("verify", 3), ("export", 3), ("replay", 3), ("export", 1)])
def test_looking_back_passes_over_an_empty_rematch_and_resume_does_not(cli, home, over, command, format):
    rematch = folder_of(
        until(Duel(label="again", format=format), "move" if command == "verify" else "shuffle"), 0, home
    )
    bare, named = cli(command), cli(command, over)
    note, _, rest = bare.stderr.partition("\n")
    assert (bare.exit_code, bare.stdout, rest) == (named.exit_code, named.stdout, named.stderr)
    assert rematch.name[:8] in note
    assert next(matches.to_resume(Folder(home), None)).record == rematch


@pytest.mark.parametrize("case", ["a card", "a result", "another player", "a new table"])
def test_no_other_match_is_passed_over(cli, home, over, case):
    duel = Duel(label="again", names=("Ann", "Cy" if case == "another player" else "Bob"))
    until(duel, "move" if case == "a card" else "shuffle")
    if case in ("a card", "a result"):
        duel.add(ResignEntry() if case == "a result" else None)
    newest = folder_of(duel, 0, home)
    if case == "a new table":
        (home / "locks").mkdir()
        order.note_played(Folder(home), duel.header.match_id, 0, new_table=True)
    result = cli("verify")
    assert (result.exit_code, result.stderr) == (3, "") and newest.name in result.stdout


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("text", "words"),
    [("0123abcd", "has an id that begins so"), ("x*.spite", "fits that pattern"), ("no/x?", "fits that pattern")],
)
def test_what_names_nothing_says_what_was_looked_for(cli, home, command, text, words):
    result = cli(command, text)
    assert result.exit_code == 1 and words in result.output and text in result.output.replace("\\", "/")
    assert (str(home) in result.output) == ("/" not in text)


def test_ids_wildcards_and_the_home_folder_name_a_record_alike_in_every_command(cli, over, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    renamed = over.rename(over.with_name("game[1].spite"))
    for command in COMMANDS:
        expected = cli(command, renamed)
        for text in (
            over.name[:8],
            over.name[:8].upper(),
            "~/home/g*.spite",
            "~/home/game[1].spite",
            "game*",
            renamed.name,
        ):
            assert cli(command, text).output == expected.output, (command, text)


def test_a_wildcard_that_fits_several_is_refused_where_one_record_is_wanted(cli, home, over):
    shutil.copy(over, home / "copy.spite")
    assert "2 records: 2 fair" in cli("verify", home / "*.spite").stdout
    for command in COMMANDS[1:]:
        assert "fits 2 files" in cli(command, home / "*.spite").stderr


def test_an_id_that_names_nothing_does_not_keep_verify_from_the_rest(cli, over):
    records = json.loads(cli("verify", "--json", "0123abcd", over).stdout)["records"]
    assert [one["verdict"] for one in records] == ["unreadable", "fair"]


def huge(path):
    with path.open("wb") as file:
        file.truncate(2**31)


UNFIT = [
    pytest.param(huge, "larger than", marks=pytest.mark.skipif(os.name == "nt", reason="it would write 2 GB")),
    pytest.param(
        getattr(os, "mkfifo", None), "a pipe or a device", marks=pytest.mark.skipif(os.name == "nt", reason="no pipes")
    ),
]


@pytest.mark.parametrize(("make", "words"), UNFIT)
def test_a_record_that_is_huge_or_no_plain_file_is_refused_unread(cli, home, over, make, words):
    make(home / "odd.spite")
    listed = json.loads(cli("history", "--json").stdout)["matches"]
    assert [one["verdict"] for one in listed] == ["unreadable", "fair"] and words in listed[0]["message"]
    for command in COMMANDS:
        result = cli(command, home / "odd.spite")
        assert result.exit_code == 1 and words in result.output


@pytest.mark.parametrize(("make", "words"), UNFIT)
@pytest.mark.parametrize("pattern", ["*.seed", "identity.pem"])
def test_such_a_seed_or_identity_is_refused_in_a_sentence(cli, home, make, words, pattern):
    folder_of(Duel(), 0, home)
    (path,) = home.glob(pattern)
    path.unlink()
    make(path)
    result = cli("resume")
    assert result.exit_code == 1 and words in result.stderr and path.name in result.stderr


@pytest.mark.parametrize(("make", "words"), UNFIT)
def test_such_a_side_file_is_done_without(cli, home, over, make, words):
    before = cli("history").stdout
    known.meet(Folder(home), "Bob", bytes(32))
    for path in [*home.glob("cache/*/*"), *home.glob("known/*"), home / "order"]:
        path.unlink(missing_ok=True)
        make(path)
    assert cli("history").stdout == before and not known.meet(Folder(home), "Bob", bytes(32))


@pytest.mark.parametrize("command", [*COMMANDS, "history"])
def test_a_data_folder_that_is_a_file_gets_one_sentence(cli, home, command):
    home.write_text("")
    result = cli(command)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1) and str(home) in result.stderr
