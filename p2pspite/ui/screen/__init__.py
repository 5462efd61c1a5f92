"""The full screen.

`toolkit` has the terminal, a grid to draw on, text and dialogs, and knows no cards. `board` draws the table and makes
moves out of keys. `pages` puts those together as the menu, a match and a replay. `player` gives a match's page the
events of its seat, at a pace, and `interface` shows one page after another for the home screen.
"""

from .pages.forms import choose
from .player import open_screen, show_replay

__all__ = ["choose", "open_screen", "show_replay"]
