"""Playing on from a turn of a replay, against `expert`. It runs on the bare engine, and keeps no record.

The face-down cards lie as they did, so that one can see where another choice would have led. Later shuffles are new.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from random import Random

import trio

from p2pspite import bots
from p2pspite.game.open_game import OpenGame
from p2pspite.peer.player import Player, Quit
from p2pspite.review.bare_game import Script, decision_points
from p2pspite.text.language import _
from p2pspite.ui.bare_game import BareGame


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
    names = [name if at == seat else stand_in.format(number=at + 1) for at, name in enumerate(names)]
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
