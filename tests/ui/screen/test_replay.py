import re

import pytest

from p2pspite.app.replay import Replayer
from p2pspite.game.rules import Rules
from p2pspite.review.timeline import replay_record
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from tests.ui.screen.harness import Dialogue


@pytest.fixture
async def viewer(finished):
    return await Dialogue.replay(finished.record())


def step(viewer):
    return int(re.search(r"step (\d+) of", viewer.status)[1])


def mover(viewer):
    return re.search(r"► (\w+) · to play", viewer.text)[1]


async def test_a_replay_steps_both_ways_and_stops_at_its_ends(viewer):
    first = viewer.text
    await viewer.press("left right space enter wheel-down backspace")
    assert step(viewer) == 4 and viewer.lines[1:] != first.splitlines()[1:]
    await viewer.click(viewer.find("[→] step"))
    assert step(viewer) == 5
    await viewer.press("end right down page-down")
    assert f"step {step(viewer)} of {step(viewer)}" in viewer.status and "Fair: neither" in viewer.text
    await viewer.press("home")
    assert viewer.text == first


async def test_up_and_down_go_by_turns(viewer):
    await viewer.press("down")
    start, name = step(viewer), mover(viewer)
    await viewer.press("down")
    assert mover(viewer) != name
    await viewer.press("left")
    assert mover(viewer) == name
    await viewer.press("right up")
    assert step(viewer) == start


async def test_page_keys_go_by_games_and_the_log_is_that_of_one_game():
    duel = Duel(Rules(payoff=5, centre_stacks=4, match_to=6))
    for _ in range(1000):
        if duel.add().game.number == 1 and duel.due.duty == "move":
            break
    viewer = await Dialogue.replay(duel.record())
    await viewer.press("page-down l")
    assert "game 2 of" in viewer.status and "turns up" in viewer.sheet and "discards" not in viewer.sheet
    await viewer.press("l left")
    assert "game 1 of" in viewer.status
    await viewer.press("page-up")
    assert step(viewer) == 1


async def test_the_cards_are_open_only_once_the_seeds_are_out(viewer, finished):
    cut = await Dialogue.replay(finished.record()[:-5])
    for window in (viewer, cut):
        await window.resize(100, 45)
        await window.press("down down down")
    assert "all cards open" in viewer.status and "public cards only" in cut.status
    assert sum(map(viewer.text.count, "♠♥♦♣")) > sum(map(cut.text.count, "♠♥♦♣"))
    for window in (viewer, cut):
        await window.press("i")
    assert all(pile in viewer.sheet and pile not in cut.sheet for pile in ("pay-off", "stock"))
    assert "side 1" in cut.sheet


async def test_a_sheet_takes_the_scrolling_keys_and_q_closes_it_before_the_replay(viewer):
    await viewer.press("end l")
    last = step(viewer)
    assert " wins, with " in viewer.sheet
    await viewer.press("home")
    assert " wins, with " not in viewer.sheet and step(viewer) == last
    await viewer.press("?")
    assert "One turn back or on." in viewer.sheet
    await viewer.press("q")
    assert not viewer.sheet and not viewer.is_closed
    await viewer.press("q 0")
    assert viewer.is_closed


async def test_a_closed_window_ends_the_replay(viewer):
    await viewer.press("i")
    await viewer.hang_up()
    assert viewer.is_closed


async def test_an_unconfirmed_win_is_a_claim_only_in_somebody_elses_record(home, tmp_path):
    duel = Duel()
    duel.until(lambda: duel.referee.game.engine.outcome is not None)
    own = folder_of(duel, duel.referee.game.engine.outcome.winner, home)
    (copy := tmp_path / "copy.spite").write_bytes(own.read_bytes())
    for record in (own, copy):
        viewer = await Dialogue.viewing(replay := replay_record(record))
        await viewer.resize(200, 60)
        assert ("claims the win" in viewer.text) == ("claims the win" in Replayer(replay).finding) == (record == copy)
