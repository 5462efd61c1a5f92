"""A person's choices about how the game looks and sounds."""

from dataclasses import dataclass

LONGEST_PACE = 60  # seconds before a move


@dataclass(frozen=True, slots=True)
class Display:
    bell: bool = True
    ascii: bool = False  # draw with ASCII alone, even where the terminal speaks UTF-8
    colour: bool = True  # NO_COLOR turns it off too
    mouse: bool = True
