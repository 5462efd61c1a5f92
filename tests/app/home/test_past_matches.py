import socket
import threading

import pytest

from p2pspite.app.home import past_matches
from p2pspite.game.rules import Rules
from p2pspite.store import verdicts
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from tests.app.home.visitor import MENU
from tests.players import PATIENCE
from tests.review.games import brief_record


async def test_a_finished_match_is_listed_with_the_score_and_can_be_verified_and_replayed(come, home, finished):
    folder_of(finished, 0, home).with_suffix(".seed").unlink()
    ann = await come()
    await ann.go("past", then="Against Bob")
    assert ann.row("against Bob").endswith("fair") and f"{finished.referee.score[0]}-" in ann.row("against Bob")
    await ann.choose("against Bob", then="Replay")
    assert "Resume" not in ann.text and "Abandon" not in ann.text
    await ann.go("verify", then="Seat 0")
    assert ann.sheet.startswith("Verify Fair:")
    await ann.press("esc")
    await ann.go("replay", then="all cards open")
    await ann.press("q")
    await ann.reaches("verify")


async def test_a_match_that_one_withdrew_from_says_so_and_counts_against_nobody(come, home):
    folder_of(Duel(Rules(players=3, payoff=5)).withdraw(1), 1, home).with_suffix(".seed").unlink()
    bob = await come()
    await bob.go("past", then="withdrew")
    assert "0-0-0" not in bob.text and "lost" not in bob.text


async def test_names_that_a_row_cuts_off_stand_in_full_below_the_list(come, home):
    names = ("Ann", "Bob, who has a long name", "Cy, who has another")
    folder_of(Duel(Rules(players=3, packs=3), names=names), 0, home)
    ann = await come()
    await ann.go("past", then="unfinished")
    assert "…" in ann.row("against Bob") and f"{names[1]} and {names[2]}." in ann.text


async def test_a_finished_match_is_reviewed_and_shared(come, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home.mkdir()
    (home / "brief.spite").write_bytes(brief_record())
    ann = await come()
    await ann.go("past", then="Bob")
    await ann.choose("Bob", then="Review")
    await ann.go("review", then="in an average turn")
    await ann.press("esc")
    await ann.go("share", then="The page is")
    assert len(list(tmp_path.glob("p2pspite-*.html"))) == 1


async def test_an_unfinished_match_is_resumed_though_its_port_is_taken_and_then_abandoned(come, home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        folder_of(Duel().until_due(0, "move"), 0, home, taken.getsockname()[1])
        ann = await come()
        await ann.go("past", then="unfinished")
        await ann.choose("against Bob", then="Abandon")
        await ann.go("resume", then="pay-off 5")
    await ann.leave_table()
    await ann.go("past", then="unfinished")
    await ann.choose("against Bob")
    await ann.go("abandon")
    await ann.go("abandon", then="abandoned")


@pytest.mark.parametrize(
    ("seat", "duty", "words"), [(0, "move", "It is your turn."), (1, "move", "It is Bob's turn."), (1, "shares", "")]
)
async def test_an_unfinished_match_is_told_in_a_players_words_with_the_verdict_one_key_away(
    come, home, seat, duty, words
):
    folder_of(Duel().until_due(seat, duty), 0, home)
    ann = await come()
    await ann.go("past", then="unfinished")
    await ann.choose("against Bob", then=f"This match is not finished. {words}")
    assert "sound" not in ann.words and "share in" not in ann.words
    await ann.go("verify", then="sound as far as it goes")


async def test_a_file_that_is_no_record_is_listed_and_its_replay_is_refused_in_place(ann, home):
    (home / "letter.spite").write_text("Dear Ann,")
    await ann.go("past")
    await ann.choose("letter.spite")
    await ann.go("replay")
    await ann.until(lambda: ann.words.count("not a p2pspite record") == 2)
    assert "Verify" in ann.text


async def test_the_list_answers_while_records_are_checked_and_has_pages(ann, home, monkeypatch):
    for number in range(past_matches.PAGE + 2):
        (home / f"{number:02}.spite").write_text("?")
    may_go_on, recall = threading.Event(), verdicts.recall
    monkeypatch.setattr(past_matches, "UPDATE_SECONDS", 0)
    monkeypatch.setattr(
        verdicts, "recall", lambda *given: (given[1].stem < "03" or may_go_on.wait(PATIENCE)) and recall(*given)
    )
    await ann.go("past", then="Checked 3 of 11")
    assert "02.spite" in ann.text and "03.spite" not in ann.text
    await ann.press("esc")
    await ann.reaches(MENU)
    may_go_on.set()
    await ann.go("past")
    await ann.go("older", then="10.spite")
    assert "08.spite" not in ann.text


async def test_names_that_do_not_fit_a_row_or_a_title_are_given_in_full(ann):
    await ann.go("play", to="partners")
    await ann.go("partners", then="Your partner")
    await ann.go("start", then="pay-off 20")
    await ann.leave_table()
    everybody = "with Computer 2 (normal) against Computer 1 (normal) and Computer 3 (normal)"
    await ann.go("past", then=everybody)
    await ann.press("enter")
    await ann.reaches("abandon")
    assert everybody in ann.words
