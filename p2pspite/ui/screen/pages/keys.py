"""Every key of a match and a replay, but for those of the table's places, which are printed beside them."""

# ruff: noqa: PIE796

from enum import Enum

from p2pspite.app.after_match import LookBack
from p2pspite.app.match_model import Phase
from p2pspite.app.narration import LoggedModel
from p2pspite.text.language import _
from p2pspite.ui import keyboards

from ..toolkit.grid import Button, cap, caps_in_turn


class Hotkey(Enum):
    """A letter stands for a word, so it stays that letter on AZERTY and QWERTZ. Pages may share one."""

    HELP = "?"
    RULES = "k"
    LOG = "l"
    PILES = "i"
    BELL = "b"
    CHAT = "tab"  # no letter, or a word and Enter would be sent
    QUIT = "q"
    CLOSE = "x"  # on the sheet that asks about quitting
    COMPANIONS = "t"  # telephones
    STAND_IN = "j"  # just a minute
    # On the page of companions
    NEW_LINK = "n"
    ADDRESS = "d"
    # In a turn
    HINT = "h"
    UNDO = "u"
    RESIGN = "r"
    # After a game
    NEXT_GAME = "n"
    REMATCH = "r"
    REVIEW = "v"
    REPLAY = "p"
    SHARE = "w"  # a web page
    DETAILS = "d"
    # In a replay
    GRAPH = "g"
    MISTAKE = "m"
    PRACTISE = "p"
    # In the host's lobby
    COPY = "c"
    HOLD = "h"
    MOUSE = "m"
    TURN_AWAY = "x"
    PHONE = "p"

    @property
    def key(self) -> str:
        """Quitting keeps its place instead, since AZERTY's q is a hand card."""
        return "q" if self is Hotkey.QUIT else keyboards.place(self.value)

    @property
    def cap(self) -> str:
        return cap(self.key)

    def button(self, label: str) -> Button:
        return Button(self.key, label)


LOOKING_BACK: dict[LookBack, Hotkey] = {
    "review": Hotkey.REVIEW,
    "replay": Hotkey.REPLAY,
    "share": Hotkey.SHARE,
    "details": Hotkey.DETAILS,
}


def caps(*actions: Hotkey) -> str:
    return caps_in_turn(*(action.key for action in actions))


def no_such_key() -> str:
    return _("That key does nothing here. {help} lists the keys.").format(help=Hotkey.HELP.cap)


def what_next(model: LoggedModel) -> list[Button]:
    if model.phase is Phase.BETWEEN_GAMES:
        return [Hotkey.NEXT_GAME.button(_("next game"))]
    return [Hotkey.REMATCH.button(_("rematch"))] if model.can_rematch and not model.rematch_asked else []
