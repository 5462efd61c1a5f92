"""`easy`: plays whatever fits, and looks one card ahead."""

from p2pspite.game.moves import Move, PayOff
from p2pspite.game.view import View

from .ranks import ladder_of


def choose(view: View) -> Move:
    return max(view.legal_moves(), key=lambda move: _appeal(view, move))


def _appeal(view: View, move: Move) -> int:
    ladder = ladder_of(view.rules)
    rank = ladder.rank(view.require_card(move.source))
    wild = rank == ladder.wild
    if move.is_discard:
        stack = view.mine.sides[move.target.index]
        step = ladder.rank(stack[-1]) - rank if stack else 1
        return -50 if wild else -step if step >= 0 else 2 * step - 2  # it would rather not bury a lower card
    if isinstance(move.source, PayOff):
        return 300
    goals = ladder.ranks(top for seat in view.rules.seats.team(view.seat) if (top := view.players[seat].payoff_top))
    if view.needs(move.target.index) % ladder.top + 1 in goals:
        return 200 - wild
    return -100 if wild else 100
