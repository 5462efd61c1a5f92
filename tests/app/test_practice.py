import io
from dataclasses import replace
from pathlib import Path

from p2pspite.app.practice import practise, table_at
from p2pspite.app.replay import Replayer
from p2pspite.game.moves import PAY_OFF, Move, Side
from p2pspite.game.script import decision_points
from p2pspite.peer.player import Over, Quit, Refused, Seated, Turn
from p2pspite.protocol.entries import UndoEntry
from p2pspite.protocol.verdict import check_record
from p2pspite.review.timeline import StepCollector
from scripts.lab.duel import SHORT, Duel, eager
from tests.review.games import played


class Eager:
    """Tries one move that is not allowed, and then plays whatever fits."""

    def __init__(self):
        self.events = []

    def tell(self, event):
        self.events.append(event)

    async def command(self):
        if not isinstance(turn := self.events[-1], Turn):
            return Quit()
        was_refused = any(isinstance(event, Refused) for event in self.events)
        return turn.answer(eager(turn.view) if was_refused else Move(PAY_OFF, Side(0)))


async def test_practice_begins_where_the_game_stood_and_is_played_out_with_no_record(home):
    script, player = played(SHORT, 1), Eager()
    after = len(script.moves) - 8
    view = next(
        cue.game.view(cue.seat, script.faces) for cue in decision_points(script) if len(cue.game.moves) == after
    )
    await practise(player, table_at(script, after), ("Ann", "Bob"))
    seated, first = (next(one for one in player.events if isinstance(one, kind)) for kind in (Seated, Turn))
    assert first.view == view and seated.names[1 - view.seat] == "Computer" and seated.record is None
    assert isinstance(player.events[-1], Over) and not home.exists()


def test_there_is_no_practice_after_the_last_move_or_with_cards_unknown():
    script = played(SHORT, 1)
    assert table_at(script, 0) and not table_at(script, len(script.moves))
    assert not table_at(replace(script, is_open=False), 0) and not table_at(None, 0)


def test_practice_from_a_move_that_was_taken_back_begins_before_it_and_not_after_another():
    duel, collector = Duel(), StepCollector()
    duel.until(lambda: duel.due.duty == "move" and duel.prover(duel.due.seat).view().can_undo)
    made = len(duel.referee.game.engine.moves)
    duel.add(UndoEntry())
    duel.until(lambda: len(duel.referee.game.engine.moves) > made).give_up().finish()
    replayer = Replayer(
        collector.replay(Path("match.spite"), check_record(io.BytesIO(duel.record()).read, [collector.watch]))
    )
    replayer.at, *_, again = (at for at, step in enumerate(replayer.replay.steps) if step.moves == made)
    assert replayer.standing == made - 1
    replayer.at = again
    assert replayer.standing == made
