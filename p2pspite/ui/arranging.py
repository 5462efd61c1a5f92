"""What a host types in the lobby, in plain mode and JSON alike."""

from p2pspite.bots import LEVELS
from p2pspite.game.notation import fold
from p2pspite.peer.player import Arrangement, Hold, Lobby, SeatComputer, SwapSeats, TurnAway
from p2pspite.protocol.header import HOST
from p2pspite.text.language import _, one_of
from p2pspite.text.words import in_own_words

_FORMS = {"swap": "swap 1 2", "computer": "computer 1 normal", "remove": "remove 1", "hold": "hold", "start": "start"}


def is_arrangement(line: str) -> bool:
    """No move begins with one of these words, so a script's moves can wait behind them."""
    return next(iter(fold(line).split()), "") in _FORMS


def arrangement(line: str, lobby: Lobby | None) -> Arrangement | str:
    """The command, or a sentence that says why there is none."""
    if not lobby or lobby.seat != HOST:
        return _("Only the host arranges the table, and only before the match.")
    verb, *words = fold(line).split()
    seats = {str(seat): seat for seat in lobby.rules.seats.others(HOST)}
    for word in words:
        if word.isdecimal() and word not in seats:
            return _("That is no guest's seat: name seat {seats}.").format(seats=one_of(list(seats)))
    match verb, [seats.get(word, word) for word in words]:
        case "swap", [int(first), int(second)]:
            if lobby.seats[first] is lobby.seats[second]:
                return _("That would change nothing: name two seats, with somebody in at least one.")
            return SwapSeats(first, second)
        case "computer", [int(seat)]:
            return _computer(lobby, seat, "normal")
        case "computer", [int(seat), str(level)]:
            return _computer(lobby, seat, level)
        case "remove", [int(seat)]:
            return TurnAway(seat) if lobby.seats[seat] else _("Seat {number} is empty already.").format(number=seat)
        case "hold", []:
            return _("The table is held already: type start to let it begin.") if lobby.held else Hold(True)
        case "start", [] if lobby.held:
            return Hold(False)
        case "start", []:
            message = _("The match begins when every seat is taken. To fill one now, type: computer {number}")
            return message.format(number=lobby.seats.index(None)) if None in lobby.seats else Hold(False)
    return _("Type it like this: {example}").format(example=in_own_words(_FORMS[verb]))


def _computer(lobby: Lobby, seat: int, level: str) -> SeatComputer | str:
    if level not in LEVELS:
        return _("The computer's level is {levels}.").format(levels=one_of(LEVELS))
    if lobby.seats[seat]:
        return _("Seat {number} is taken. To empty it, type: remove {number}").format(number=seat)
    return SeatComputer(seat, level)
