"""Who owes what. A game's log is a series of rounds, in each of which some seats do one duty, one after another.

commit     the guests in order of seat, then the host
shuffle    each, in order of seat
shares     for a turned-up card: whoever signed the entry before, then the others in order of seat
pass       for a draw: the same, without the drawer
mix, move  the seat whose turn it is
seed       the winners, then the others, each in order of seat

Only the seats that are still in take part. One that has just withdrawn owes its seed, in a round of its own.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

Duty = Literal["commit", "shuffle", "shares", "pass", "mix", "move", "seed", "key"]  # the last in formats 1 and 2


@dataclass(frozen=True, slots=True)
class Round:
    duty: Duty
    seats: tuple[int, ...]  # all that take part, in their order
    done: int = 0  # how many of them have

    @classmethod
    def led_by(cls, leaders: Collection[int], duty: Duty, seats: Sequence[int], done: int) -> "Round":
        return cls(duty, tuple(sorted(seats, key=lambda seat: seat not in leaders)), done)

    @property
    def owing(self) -> tuple[int, ...]:
        """The seats that still owe the duty. The first one's entry is due."""
        return self.seats[self.done :]
