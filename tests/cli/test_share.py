import os
import sys
from pathlib import Path

import pytest

from scripts.lab.duel import Duel

RESIGNED = (Path(__file__).parents[1] / "vectors" / "resigned.spite").read_bytes()
BEGUN = Duel().record()  # only a header, which takes no time to check


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    (here / "a.spite").write_bytes(BEGUN)
    return here


def is_page(path):
    return Path(path).read_bytes().startswith(b"<!doctype html>")


def test_the_newest_record_becomes_a_page_in_this_folder_that_its_id_names(cli, home, here):
    home.mkdir()
    for folder in (home, here):
        (folder / "a.spite").write_bytes(RESIGNED)
    result = cli("share")
    [page] = here.glob("p2pspite-????????.html")
    assert (result.exit_code, result.stdout, result.stderr) == (0, f"The page is {page}\n", "")
    for named in (page.stem[-8:], "*.spite"):
        assert cli("share", named, "-o", "-").stdout_bytes == page.read_bytes()


def test_an_earlier_page_or_an_empty_file_is_replaced_and_nothing_beside_it(cli, here):
    (here / "x.html").touch()
    (here / "x.html.new").write_text("mine")
    assert [cli("share", "a.spite", "-o", "x.html").exit_code for _ in range(2)] == [0, 0] and is_page("x.html")
    assert sorted(path.name for path in here.iterdir()) == ["a.spite", "x.html", "x.html.new"]


@pytest.mark.parametrize("content", [RESIGNED, b"<!doctype html>\n<p>My own page", b"<"], ids=["record", "html", "<"])
def test_any_other_file_is_left_alone(cli, here, content):
    (here / "x.html").write_bytes(content)
    result = cli("share", "a.spite", "-o", "x.html")
    assert result.exit_code == 1 and "is not a page that p2pspite wrote" in result.stderr
    assert (here / "x.html").read_bytes() == content


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a link and a pipe")
def test_neither_a_link_to_the_record_nor_a_pipe_is_written_to(cli, here):
    (here / "link").symlink_to("a.spite")
    os.mkfifo("pipe")
    assert [cli("share", "a.spite", "-o", name).exit_code for name in ("a.spite", "link", "pipe")] == [1, 1, 1]
    assert (here / "a.spite").read_bytes() == BEGUN


@pytest.mark.parametrize("target", ["nowhere/x.html", "nowhere/", "a.spite/x.html", "x" * 300])
def test_a_place_that_cannot_be_written_is_named(cli, here, target):
    result = cli("share", "a.spite", "-o", target)
    assert result.exit_code == 1 and "Cannot write the page" in result.stderr
    assert [path.name for path in here.iterdir()] == ["a.spite"]


def test_a_damaged_record_gives_its_sound_part_and_a_warning(cli, here):
    (here / "a.spite").write_bytes(RESIGNED[:-1] + b"?")
    result = cli("share", "a.spite", "-o", "x.html")
    assert result.exit_code == 0 and "Altered or damaged" in result.stderr and is_page("x.html")


@pytest.mark.parametrize("content", [b"Dear Ann,", RESIGNED[:30]], ids=["letter", "half a header"])
def test_what_has_no_header_gives_no_page(cli, here, content):
    (here / "a.spite").write_bytes(content)
    result = cli("share", "a.spite", "-o", "x.html")
    assert result.exit_code == 1 and "a.spite: " in result.stderr and not (here / "x.html").exists()
