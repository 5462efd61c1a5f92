"""The scripts of a log's finished games."""

from p2pspite.game.script import Script

from .audit import redo
from .entries import SeedEntry
from .hands import known_faces
from .hidden import HiddenGame
from .referee import Accepted, Referee


def script_of(game: HiddenGame, is_open: bool, resigned_to_move: bool = False) -> Script:
    engine = game.engine
    assert engine.outcome
    return Script(
        number=game.number,
        rules=engine.rules,
        out=game.absent,
        faces=redo(game)[0] if is_open else known_faces(game),
        is_open=is_open,
        moves=tuple(engine.moves),
        withdrawals=tuple(one.after for one in game.withdrawals),
        resigned_to_move=resigned_to_move,
        outcome=engine.outcome,
    )


class ScriptCollector:
    """Watches the check of a record, and keeps the games that an entry has decided. So never one still in play."""

    def __init__(self) -> None:
        self._scripts: dict[int, Script] = {}
        self._move_was_due = False

    @property
    def scripts(self) -> list[Script]:
        return list(self._scripts.values())

    def watch(self, referee: Referee, accepted: Accepted) -> None:
        game = accepted.game
        if accepted.decided:
            self._scripts[game.number] = script_of(game, False, self._move_was_due and not accepted.events)
        elif isinstance(accepted.entry, SeedEntry) and (kept := self._scripts.get(game.number)):
            self._scripts[game.number] = script_of(game, len(referee.audited) > game.number, kept.resigned_to_move)
        self._move_was_due = game.due is not None and game.due.duty in ("mix", "move")
