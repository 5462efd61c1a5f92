"""Games on the bare engine, told to a player through the same events as a real one. They keep no record.

The lesson is one. Practice is another: playing on from a turn of a replay, against `expert`. There the face-down cards
lie as they did, so that one can see where another choice would have led. Later shuffles are new.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random

import trio

from p2pspite import bots
from p2pspite.game.errors import IllegalMove
from p2pspite.game.events import GameEvent
from p2pspite.game.moves import Move
from p2pspite.game.open_game import OpenGame
from p2pspite.game.scoreboard import Scoreboard
from p2pspite.game.script import Script, decision_points
from p2pspite.peer.player import (
    Changed,
    Coaching,
    Command,
    Decided,
    Decision,
    Over,
    Player,
    Position,
    Quit,
    Refused,
    Resign,
    Role,
    Seated,
    Started,
    Turn,
    Undo,
)
from p2pspite.text.direction import unmarked
from p2pspite.text.language import _


class BareGame:
    def __init__(self, player: Player, table: OpenGame, seat: int) -> None:
        self._tell, self._table, self._seat = player.tell, table, seat
        self.game, self.view = table.game, table.view
        self._changes = 0  # stands in for the length of a log, so an undo does not turn it back

    def begin(self, names: Sequence[str], role: Role) -> None:
        self._tell(Seated(self._seat, tuple(names), self.game.rules, role))
        self._tell(Started(0, (), Scoreboard(self.game.rules).score))
        self._show([])

    def ask(self) -> None:
        self._tell(Turn(self.view(self._seat), self._position))

    def obey(self, command: Command, check: Callable[[Move], None] = lambda _move: None) -> bool:
        """Whether it has done anything. `check` may refuse a legal move, by raising IllegalMove."""
        if self.game.outcome:
            return False
        if isinstance(command, Resign):
            self.game.concede(self._seat, "resigned")
            return True
        if not (isinstance(command, Decision) and command.position == self._position):
            return False
        try:
            if isinstance(command.choice, Undo):
                self._show(self.game.undo())
            else:
                self.view(self._seat).check(command.choice)
                check(command.choice)
                self.play(command.choice)
        except IllegalMove as refusal:
            self._tell(Refused(refusal))
            self.ask()
            return False
        return True

    def play(self, move: Move) -> None:
        """For whichever seat is to move."""
        self._show(self._table.play(move))
        for event in self._table.steps():
            self._show([event])

    def tell_result(self, farewell: str = "") -> None:
        outcome, board = self.game.outcome, Scoreboard(self.game.rules)
        assert outcome
        board.add(outcome)
        self._tell(Decided(outcome, board.score, match_over=True))
        if farewell:
            self._tell(Coaching(farewell, None))
        self._tell(Over(outcome, board.score, match_over=True, fair=None, script=None, can_rematch=False))

    @property
    def _position(self) -> Position:
        return Position(b"", self._changes)

    def _show(self, events: list[GameEvent]) -> None:
        self._changes += 1
        self._tell(Changed(self.view(self._seat), tuple(events)))


def table_at(script: Script | None, after: int) -> OpenGame | None:
    """The game as it stood when a seat was to move, after so many moves. None if none was, or a card is not known."""
    if not (script and script.is_open):
        return None
    games = [deepcopy(point.game) for point in decision_points(script) if len(point.game.moves) == after]
    if not games:
        return None
    table = OpenGame(script.rules, Random().shuffle)
    table.game, table.faces = games[-1], dict(script.faces)
    table.game.rules = replace(script.rules, match_to=0)
    return table


async def practise(player: Player, table: OpenGame, names: Sequence[str]) -> None:
    """The player has the seat that is to move, until they quit."""
    seat = table.game.turn
    assert seat is not None
    practice, game = BareGame(player, table, seat), table.game
    stand_in = _("Computer {number}") if len(names) > 2 else _("Computer")
    names = [name if at == seat else unmarked(stand_in.format(number=at + 1)) for at, name in enumerate(names)]
    practice.begin(names, "practice")
    practice.ask()
    while not isinstance(command := await player.command(), Quit):
        if not practice.obey(command):
            continue
        while not game.outcome and game.turn is not None and game.turn != seat:
            practice.play(await trio.to_thread.run_sync(bots.choose, "expert", table.view(game.turn)))
        if game.outcome:
            practice.tell_result()
        else:
            practice.ask()
