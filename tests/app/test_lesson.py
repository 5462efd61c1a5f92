from p2pspite.app.lesson import teach
from p2pspite.game.notation import parse_move
from p2pspite.peer.player import Changed, Quit, Refused, Turn, Undo


async def test_a_stale_decision_is_dropped_even_if_an_undo_has_brought_its_table_back():
    events = []

    def latest():
        return next(event for event in reversed(events) if isinstance(event, Turn))

    def commands():
        first = latest().answer(parse_move("AS c1", latest().view))
        yield first
        yield first
        yield latest().answer(Undo())
        yield first
        yield Quit()

    class Learner:
        tell, script = events.append, commands()

        async def command(self):
            return next(self.script)

    await teach(Learner(), "Ann")
    happened = [type(one).__name__ for event in events if isinstance(event, Changed) for one in event.events]
    assert happened == ["Played", "Undone"] and not any(isinstance(event, Refused) for event in events)
