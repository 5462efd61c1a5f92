"""The full screen.

`player` takes a seat's events and shows them at a pace, `story` remembers them, `turn` and `mover` make moves out of
keys, and `page` puts it all on the `grid` that `terminal` hands to urwid. The menu and the replay are two more pages.
"""

from .menu import choose
from .player import open_screen
from .replay import show_replay

__all__ = ["choose", "open_screen", "show_replay"]
