"""Nobody waits for good: for an absent seat, or for a rematch."""

import pytest

from p2pspite.peer.notices import WillResign
from tests.ui.screen.harness import ME, OPPONENT


@pytest.mark.parametrize(("keys", "command"), [("q 0", "quit"), ("q x 0", "close")])
async def test_whoever_waits_for_an_absent_partner_keeps_the_match_or_closes_it(lobby, keys, command):
    await lobby.sit(players=4, packs=4, partners=True)
    await lobby.deal()
    await lobby.move("g 6")
    lobby.sent()
    await lobby.link("left", seat=2, cause="quit")
    await lobby.notice(WillResign(3, False))
    assert "press [q]: you can keep the match or close it" in lobby.prompt
    assert "promised to resign" in lobby.text and "it goes on" not in lobby.text
    await lobby.press(keys)
    assert lobby.sent() == [command]


@pytest.mark.parametrize(("seat", "effect"), [(ME, "for everybody"), (OPPONENT, "nobody can finish it")])
async def test_closing_is_asked_about_and_lapses_when_the_seat_comes_back(lobby, seat, effect):
    await lobby.sit(seat=seat)
    await lobby.deal()
    await lobby.link("lost", seat=1 - seat)
    await lobby.press("q")
    await lobby.click(lobby.find("[x] close it for good"))
    assert effect in lobby.sheet
    await lobby.link("up", seat=1 - seat)
    await lobby.press("0 q")
    assert "close it" not in lobby.text
    await lobby.press("x 0")
    assert lobby.sent() == []


async def test_a_watcher_cannot_close_the_match(lobby):
    await lobby.sit(seat=None)
    await lobby.deal()
    await lobby.link("left", cause="quit")
    await lobby.press("q x 0")
    assert lobby.sent() == [] and not any("close it" in line for line in lobby.shown)


async def test_programs_that_had_to_stop_are_not_said_to_have_quit(lobby):
    await lobby.sit(players=3, packs=3)
    await lobby.deal()
    for seat in (1, 2):
        await lobby.link("left", seat=seat, cause="stopped")
        assert "a program stopped" in lobby.status and "has quit" not in lobby.text
    assert "Waiting for Bob and Cy" in lobby.text


async def test_a_rematch_can_be_asked_for_while_the_link_is_redialled_and_not_once_they_have_left(table):
    await table.resign(OPPONENT)
    await table.audit()
    await table.link("lost")
    await table.press("r 0")
    assert table.sent() == ["rematch"] and "Waiting for Bob to agree" in table.sheet
    assert "left" not in table.text and "close it" not in table.text
    await table.link("left")
    assert "Bob has left, so there can be no rematch." in table.sheet and "Waiting" not in table.sheet


async def test_a_host_who_withdrew_plays_in_the_rematch(lobby):
    await lobby.sit(players=3, packs=3)
    await lobby.deal()
    await lobby.withdraw()
    await lobby.resign(OPPONENT)
    await lobby.audit()
    await lobby.offer_rematch(2)
    assert "Cy asks for a rematch" in lobby.sheet
    await lobby.press("r 0")
    assert lobby.sent() == ["rematch"] and "Waiting for Bob to agree" in lobby.sheet
