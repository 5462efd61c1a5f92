"""The engine with ordinary cards, for bots and lessons, where nobody needs convincing."""

from collections.abc import Callable, Iterable, Iterator

from .cards import Card
from .engine import Deal, Game, Handle, Shuffle, TurnUp
from .events import GameEvent
from .moves import Move
from .rules import Rules
from .view import View


class OpenGame:
    """A game whose shuffles are done in place by `shuffle`, such as `random.Random(seed).shuffle`.

    `settle` must be run, to its end, before the first move and after each one.
    """

    def __init__(self, rules: Rules, shuffle: Callable[[list[Card]], None], out: Iterable[int] = ()) -> None:
        self.game = Game(rules, out)
        self.faces: dict[Handle, Card] = {}
        self._shuffle = shuffle

    def view(self, seat: int) -> View:
        return self.game.view(seat, self.faces)

    def play(self, move: Move) -> list[GameEvent]:
        seat = self.game.turn
        assert seat is not None
        if not isinstance(move.source, Card):
            return self.game.play(move)
        view = self.view(seat)
        return self.game.play(move, view.hand.index(view.check(move)))

    def resign(self, seat: int) -> list[GameEvent]:
        """Withdraw in place of a move if the others can play on, and else give up the match."""
        if not self.game.can_withdraw:
            self.game.concede(seat, "resigned")
            return []
        events = self.game.withdraw(seat)
        self.game.show_hand(seat, self.view(seat).hand)
        return events

    def steps(self) -> Iterator[GameEvent]:
        """Shuffle, turn up and deal, a step at a time, until a move is needed or the game is over."""
        while True:
            match self.game.need:
                case Shuffle(number, cards):
                    mixed = [self.faces[card] if isinstance(card, Handle) else card for card in cards]
                    self._shuffle(mixed)
                    self.faces.update((Handle(number, position), card) for position, card in enumerate(mixed))
                    yield from self.game.shuffled()
                case TurnUp(handles):
                    yield from self.game.turned_up([self.faces[handle] for handle in handles])
                case Deal():
                    yield from self.game.dealt()
                case _:
                    return

    def settle(self) -> list[GameEvent]:
        return list(self.steps())
