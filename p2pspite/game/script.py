"""A finished game without its cryptography: enough to play it again on the bare engine."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .cards import Card
from .engine import Deal, Game, Handle, Shuffle, TurnUp
from .events import Outcome
from .moves import Move
from .rules import Rules
from .seats import Team


@dataclass(frozen=True, slots=True)
class Script:
    number: int  # of the game, from 0
    rules: Rules
    out: tuple[int, ...]  # the seats that withdrew in an earlier game
    faces: Mapping[Handle, Card] = field(hash=False)
    is_open: bool  # it has passed its audit, so `faces` has every card; if not, only those that are known
    moves: tuple[Move, ...]  # those that stand
    withdrawals: tuple[int, ...]  # for each, the moves before it
    resigned_to_move: bool  # it ended by a resignation in place of a move, and not while cards were being shown
    outcome: Outcome

    @property
    def teams(self) -> tuple[Team, ...]:
        return self.rules.seats.without(self.out).teams


@dataclass(frozen=True, slots=True)
class DecisionPoint:
    """A seat is to move. `game` moves on with the next point."""

    game: Game
    seat: int
    shown: tuple[Handle, ...]  # the cards that it has drawn or turned up since the last move
    move: Move | None  # None if it resigned or withdrew


def decision_points(script: Script) -> Iterator[DecisionPoint]:
    game, withdrawals = Game(script.rules, script.out), list(script.withdrawals)
    while (after := len(game.moves)) < len(script.moves) or withdrawals or script.resigned_to_move:
        shown = _settle(game, script.faces)
        if game.outcome or (seat := game.turn) is None:
            return
        withdraws = withdrawals[:1] == [after]
        move = None if withdraws or after == len(script.moves) else script.moves[after]
        yield DecisionPoint(game, seat, shown, move)
        hand = [script.faces.get(handle) for handle in game.hands[seat]]
        if move:
            # In a hand that was mixed and never opened, any card may stand for the one that was played.
            slot = hand.index(move.source) if isinstance(move.source, Card) and move.source in hand else 0
            game.play(move, slot)
        elif withdraws:
            del withdrawals[0]
            game.withdraw(seat)
            if all(hand):
                game.show_hand(seat, list(filter(None, hand)))
        else:
            return


def _settle(game: Game, faces: Mapping[Handle, Card]) -> tuple[Handle, ...]:
    shown: tuple[Handle, ...] = ()
    while True:
        match game.need:
            case Shuffle():
                game.shuffled()
            case TurnUp(handles):
                shown = () if game.turn is None else handles  # the first only settle who starts
                game.turned_up([faces[handle] for handle in handles])
            case Deal(_, handles):
                shown = handles
                game.dealt()
            case _:
                return shown
