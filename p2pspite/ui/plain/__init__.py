"""Plain mode: sentences, one after another, with no colour or cursor movement. It suits a screen reader or a pipe."""

from .menu import ask, choose
from .player import open_plain
from .replay import show_replay

__all__ = ["ask", "choose", "open_plain", "show_replay"]
