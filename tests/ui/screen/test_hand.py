"""The hand on the screen, with a real seat behind it."""

import trio

from p2pspite.game.events import Drew
from p2pspite.game.rules import RULE_SETS
from p2pspite.peer import start
from p2pspite.peer.host import OpenTable
from p2pspite.peer.player import Changed, Quit, Turn
from p2pspite.peer.runtime import Runtime
from p2pspite.store.folder import Folder
from p2pspite.ui.screen.player import ScreenPlayer
from tests.players import PATIENCE
from tests.ui.screen.harness import Window

TURNS = 4


class Discarder:
    """Shows each event on a page, and notes the hand's slots after each draw and at the turn that follows."""

    def __init__(self):
        self.page = ScreenPlayer(Window(), 0, False, False, None).page
        self._asked, self._turns = trio.open_memory_channel(1)
        self.drawn, self.mixed = [], []

    def tell(self, event):
        self.page.hear(event)
        slots = list(self.page.turn.mover.slots)
        if isinstance(event, Changed) and any(isinstance(one, Drew) and one.seat == 0 for one in event.events):
            self.drawn.append(slots)
        elif isinstance(event, Turn):
            self.mixed.append(slots)
            self._asked.send_nowait(event)

    async def command(self):
        turn = await self._turns.receive()
        return turn.answer(turn.view.legal_moves()[-1]) if len(self.mixed) < TURNS else Quit()


async def test_drawn_cards_are_shown_before_the_mix_which_moves_none_of_them(home):
    player = Discarder()
    with trio.fail_after(PATIENCE):
        await start.play(player, Runtime(Folder(home)), OpenTable("Ann", RULE_SETS["quick"], None, ["easy"]), 0)
    assert player.drawn == player.mixed and len(player.drawn) == TURNS and all(map(all, player.drawn))
