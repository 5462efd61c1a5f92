"""The colours of the screen, and its signs in ASCII.

Every cell is an ink on a paper. In colour the whole window is painted, so the terminal's own background, dark or
light, never shows. Without colour nothing is painted, and the terminal's own two colours are used. No meaning rests
on colour alone: each mark is also a shape.
"""

from enum import Enum


class Colour(Enum):
    """A colour at each depth that a terminal may have, in urwid's words."""

    def __init__(self, true: str, of_256: str, of_16: str, mono: str) -> None:
        self.true, self.of_256, self.of_16, self.mono = true, of_256, of_16, mono


class Paper(Colour):
    # The green of 16 colours is too bright to write on in many terminals, so there the table is black.
    FELT = "#14573d", "h22", "black", ""
    MAT = "#0e4430", "h22", "black", ""
    PANEL = "#0f1c18", "h233", "black", ""
    BAR = "#1d302a", "h235", "dark blue", ""
    CARD = "#fcfaf2", "h231", "light gray", ""
    BURIED = "#dcd9cb", "h252", "light gray", ""
    PICKED = "#ffe8a0", "h229", "brown", "standout"
    BACK = "#8e2637", "h88", "dark red", ""
    CODE = "#ffffff", "h231", "light gray", "standout"
    BADGE = "#f5c84c", "h221", "brown", "standout"


class Ink(Colour):
    # On the table and the panels.
    TEXT = "#e6efe8", "h254", "light gray", ""
    STRONG = "#ffffff,bold", "h231,bold", "white,bold", "bold"
    SOFT = "#a3c4b2", "h151", "light gray", ""
    FAINT = "#4f8a70", "h65", "dark green", ""
    GOLD = "#ffd866,bold", "h221,bold", "yellow,bold", "bold"
    GOOD = "#8fe3a4", "h120", "light green", ""
    BAD = "#ff9d8f,bold", "h217,bold", "light red,bold", "bold"
    NEWS = "#8fd6ff", "h117", "light cyan", ""
    CHAT = "#f3b8ff", "h219", "light magenta", "bold"
    CODE = "#000000", "h16", "black", ""  # of a QR code
    # On cards.
    BLACK = "#1b1d22,bold", "h16,bold", "black", "bold"
    RED = "#c4182b,bold", "h160,bold", "dark red", "bold"
    WILD = "#7a2fc0,bold", "h91,bold", "dark magenta", "bold"
    EDGE = "#b0ac9c", "h248", "black", ""
    READY = "#12904a", "h28", "dark blue", "bold"
    RECENT = "#1c74d4", "h26", "dark blue", ""
    PATTERN = "#d98a92", "h174", "light gray", ""


def palette_entry(ink: Ink, paper: Paper, true_colour: bool) -> tuple[str, str, str, str, str]:
    """Foreground and background in 16 colours, the style without colour, and both again in many colours."""
    mono = ",".join(filter(None, (ink.mono, paper.mono))) or "default"
    many = (ink.true, paper.true) if true_colour else (ink.of_256, paper.of_256)
    return ink.of_16, paper.of_16, mono, *many


# Each sign has a stand-in of the same width, so that one layout serves both.
ASCII = str.maketrans(
    "♠♥♦♣★╭╮╰╯─│┏┓┗┛━┃╔╗╚╝═║┌┐└┘╌╎░▌█►▼▲◆●○✓✗→←↑↓·…",
    "SHDC*++++-|####=#@@@@@@.....:/|#>v^**o+x><^v-~",
)
