"""The review in a replay."""

import re
import threading

import pytest
import trio
import trio.testing

from p2pspite.app import replay
from p2pspite.review.judgement import review_game
from p2pspite.text.language import speaking
from tests.german import GERMAN, cut
from tests.players import PATIENCE
from tests.pseudo import PSEUDO, untranslated
from tests.review.games import brief_record, make_every_turn_a_mistake, scripts_of
from tests.ui.screen.harness import Dialogue


@pytest.fixture
def may_judge(monkeypatch):
    make_every_turn_a_mistake(monkeypatch)
    allowed = threading.Event()
    monkeypatch.setattr(replay, "review_game", lambda *given: allowed.wait(PATIENCE) and review_game(*given))
    yield allowed
    allowed.set()


@pytest.fixture
async def viewer(nursery, may_judge):
    return await Dialogue.reviewing(brief_record(), nursery)


async def judged(viewer, may_judge):
    may_judge.set()
    await trio.testing.wait_all_tasks_blocked()
    await trio.testing.wait_all_threads_completed()
    await viewer.resize(80, 24)


def mistakes():
    """A turn that is just what the judge would play is none, so the count goes by the weights."""
    count = len(review_game(*scripts_of(brief_record())).mistakes())
    assert count > 1
    return count


def step(viewer):
    return int(re.search(r"step (\d+) of", viewer.status)[1])


async def test_a_replay_answers_before_its_review_and_then_goes_to_the_mistake_that_was_asked_for(viewer, may_judge):
    await viewer.press("right left m")
    assert step(viewer) == 1 and "Judging game 1" in viewer.text
    await judged(viewer, may_judge)
    seen = []
    for _ in range(mistakes() + 1):
        mover = re.search(r"► (\w+) · to play", viewer.text)[1]
        assert re.search(rf"{mover}'s chance fell from \d+% to \d+%", viewer.text) and "►1" in viewer.text
        seen.append(step(viewer))
        await viewer.press("m")
    assert len(set(seen)) == len(seen) - 1 and seen[-1] == seen[0]


async def test_the_graph_marks_the_mistakes_and_a_click_goes_to_a_turn(viewer, may_judge):
    await judged(viewer, may_judge)
    await viewer.press("g")
    assert viewer.text.count("▲") == mistakes() and "in an average turn" in viewer.text and "rough" in viewer.text
    await viewer.click((70, viewer.find("100%")[1]))
    assert step(viewer) > 8
    await viewer.press("esc")
    assert "▲" not in viewer.text and not viewer.is_closed


async def test_practice_hides_the_other_hand_and_comes_back_to_the_same_step(viewer):
    await viewer.press("down down")
    at = step(viewer)
    await viewer.press("p")
    assert "practice, not recorded" in viewer.status and "YOUR TURN" in viewer.text and "[h] hint" in viewer.keys
    assert [line.strip() for line in viewer.lines[-4:-2] if line.strip()] == [
        "You play on from here against the computer. Nothing is recorded."
    ]
    await viewer.click(viewer.find("[q] back"))
    await viewer.click(viewer.find("[0] back"))
    assert step(viewer) == at
    await viewer.press("end p")
    assert "To play on, choose a turn" in viewer.text


async def test_a_key_that_comes_twice_begins_one_practice(viewer):
    await viewer.press("down down")
    at = step(viewer)
    await viewer.paste_unbracketed("pp")
    await viewer.click(viewer.find("[q] back"))
    await viewer.click(viewer.find("[0] back"))
    assert "practice" not in viewer.status and step(viewer) == at


async def all_of_it(nursery, may_judge, language):
    with speaking(language):
        viewer = await Dialogue.reviewing(brief_record(), nursery)
        await judged(viewer, may_judge)
        await viewer.press("m m g m end p")
    return viewer.shown


async def test_all_of_it_is_translated(nursery, may_judge):
    assert untranslated("\n".join(await all_of_it(nursery, may_judge, PSEUDO)), ("Ann", "Bob", "pspite")) == []


async def test_all_of_it_fits_in_german(nursery, may_judge):
    assert not (lines := cut(await all_of_it(nursery, may_judge, GERMAN))), lines
