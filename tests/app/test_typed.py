import pytest

from p2pspite.app.typed import Objection, dispatch
from p2pspite.peer.player import Over, Quit, Rematch, Resign, SendChat, Undo
from tests.app.test_match_model import PLAY, SEATED, TURN, WON, after

LOBBY, WAITING, ASKED = (), (SEATED,), (SEATED, TURN)
OVER = (SEATED, Over(WON, (6, 0), True, True, None, True))


@pytest.mark.parametrize(
    ("events", "line", "command"),
    [
        (ASKED, "as c1", TURN.answer(PLAY)),
        (WAITING, "Resign", Resign()),
        (LOBBY, "SAY  Good luck ", SendChat("Good luck")),
        (OVER, "rematch", Rematch()),
        (LOBBY, "exit", Quit()),
    ],
)
async def test_a_line_becomes_a_command(events, line, command):
    assert await dispatch(line, after(*events)) == command


@pytest.mark.parametrize(
    ("events", "line", "why"),
    [
        (WAITING, "as c1", "not your turn"),
        ((*ASKED, TURN.answer(Undo())), "hint", "not your turn"),
        (OVER, "undo", "The match is over"),
        (ASKED, "undo", "no play to take back"),
        (ASKED, "rematch", "not over yet"),
        (LOBBY, "resign", "no match to resign"),
        (OVER, "resign", "no match to resign"),
        (ASKED, "say", "nothing to say"),
    ],
)
async def test_a_line_at_the_wrong_time_is_refused_with_the_reason(events, line, why):
    reply = await dispatch(line, after(*events))
    assert isinstance(reply, Objection) and why in reply.sentence
