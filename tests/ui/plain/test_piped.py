"""Plain mode through pipes."""

import re
import subprocess

import pytest

from scripts.lab.process import seeded_command
from tests.review.games import brief_record

LESSON = "AS c1\n2\np\n4 to c1\nk\nc1\np\n9 s1\ns1\nT\nj\nq\nA\n2s\np\n"


def run(*arguments, typed=b"", **more):
    done = subprocess.run([*seeded_command(1), *arguments], input=typed, capture_output=True, timeout=120, **more)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode(errors="replace").replace("\r\n", "\n")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_lesson_can_be_typed_with_any_line_ending_and_needs_no_colour_or_cursor(ending):
    told = run("learn", typed=LESSON.replace("\n", ending).encode("utf-8-sig"))
    assert "You win" in told and "Which centre stack?" in told and "Type a move" not in told
    assert "Tutor plays the 8 from the pay-off pile to centre stack 1." in told
    assert "Play your ace. Type: A c1" in told and "run: p2pspite play" in told and "Try a real one?" not in told
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", told)


def test_questions_are_answered_and_bad_input_is_explained_and_asked_again():
    script = LESSON.split("s1\nT")[0] + "hand\ncentre\nsides\nopponent\nlast\n\n\xff!\nT c1\nhint\nhelp\n"
    answers = run("learn", typed=script.encode("latin-1")).split("Your move:\n")[-11:-1]
    expected = [
        "Your hand: ace, 2, 10, jack, queen.",
        "stack 1 has the 8 on top and needs a 9",
        "Your side stack 1: 9.",
        "Tutor's side stack 1: 5.",
        "Tutor discards the 5 on side stack 1.",
        "Type a move",
        "That is not a move",
        "Centre stack 1 needs a 9.",
        "Hint: Play ace and 2 to win. Type: A c2",
        "say TEXT",
    ]
    assert [words for words, answer in zip(expected, answers, strict=True) if words not in answer] == []


def test_the_end_of_input_keeps_a_match_which_resumes_as_it_was(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    first = run("play", "--name", "王", "--rules", "quick")
    assert "You are 王, against Computer (normal)" in first and "p2pspite resume" in first
    assert "machine" not in first and "Seat 1" not in first
    second = run("resume", typed=b"resign")
    assert first.split("Your turn.")[1].split("Your move")[0] in second
    assert "You resigned" in second and "The game was fair" in second
    assert re.search(r"The record is .*[0-9a-f]{64}-0.spite", second)


def test_a_replay_steps_both_ways_and_shows_hands_only_once_the_seeds_are_out(tmp_path, finished):
    (tmp_path / "whole").write_bytes(finished.record())
    (tmp_path / "cut").write_bytes(finished.record()[:-5])
    whole, cut = (
        run("replay", name, typed=b"\n\n\nback\n0\nend\nsuits\nquit\n", cwd=tmp_path) for name in ("whole", "cut")
    )
    assert re.findall(r"Step (\d+)", whole)[:5] == ["1", "2", "3", "4", "3"] and "no such step" in whole
    assert re.search(r"hand: \w+ of ", whole) and "Stock, from the top" in whole
    assert not re.search(r"hand: \w+ of ", cut) and "from the top" not in cut and "Seed withheld" in cut


def test_a_replay_tells_the_chances_and_comes_back_from_practice(tmp_path):
    (tmp_path / "brief").write_bytes(brief_record())
    told = run("replay", "brief", typed=b"chances\n6\nplay\nhand\nquit\nnext\nquit\n", cwd=tmp_path)
    assert re.search(r"The chance of Ann, from first to last: [^,]+%, [^,]+%\.", told)
    assert re.search(r"This is practice.*Your hand: .*Back in the replay, at step 6\.\nStep 7 ", told, re.DOTALL)
