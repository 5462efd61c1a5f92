"""The page until there are cards on the table: the seats as they fill, the host's keys for them, and the shuffle."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from p2pspite.app.guidance import slow
from p2pspite.app.match_model import Model
from p2pspite.app.moves import SLOTS
from p2pspite.app.narration import LoggedModel
from p2pspite.bots import LEVELS
from p2pspite.peer.player import AddPhone, Command, Hold, Listening, Lobby, SeatComputer, Seated, SwapSeats, TurnAway
from p2pspite.protocol.header import HOST
from p2pspite.text import lobby as lobby_text
from p2pspite.text import play
from p2pspite.text.language import _, joined, pgettext
from p2pspite.text.network import address_label, firewall
from p2pspite.text.notices import link_change, notice
from p2pspite.text.rules import rules_line

from ..board.cards import LOGO_ROWS, draw_logo
from ..toolkit import letters
from ..toolkit.dialogs import DialogStack, question
from ..toolkit.grid import Button, Grid, Rect, cap
from ..toolkit.measure import clip, pad, width
from ..toolkit.panels import Line, aligned, draw_rows, inked, rows_of
from ..toolkit.theme import Ink, Paper
from .keys import Hotkey
from .sheets import company_lines

_LEVELS = dict(zip(SLOTS.values(), LEVELS, strict=False))
_STEPS = {"up": -1, "down": 1}


class Arranger:
    def __init__(self, model: Model, dialogs: DialogStack, send: Callable[[Command], None]) -> None:
        self._model, self._dialogs, self._send = model, dialogs, send
        self.chosen: int | None = None

    def press(self, key: str, clicked: bool) -> bool:
        """Whether the key means anything in the lobby."""
        if not (self._model.may_arrange and (lobby := self._model.lobby)):
            return False
        guests, seat = lobby.rules.seats.others(HOST), self.chosen
        if key == Hotkey.HOLD.key:
            title = _("Let the match start?") if lobby.held else _("Hold the start?")
            hold = partial(self._send, Hold(not lobby.held))
            self._dialogs.confirm(question(title, hold, lambda: self._model.may_arrange), clicked)
        elif key in map(str, guests):
            self.chosen = None if int(key) == seat else int(key)
        elif key in ("esc", "right click"):
            self.chosen = None
        elif seat is None:
            if key not in _STEPS:
                return False
            self.chosen = guests[0 if key == "down" else -1]
        elif key in _STEPS:
            if (other := seat + _STEPS[key]) in guests:
                self.chosen = other
                if lobby.seats[seat]:
                    self._send(SwapSeats(seat, other))
        elif key == Hotkey.TURN_AWAY.key and (occupant := lobby.seats[seat]):
            title = _("Turn {name} away?").format(name=lobby_text.names_in(lobby)[seat])
            self._change(title, seat, TurnAway(seat), clicked and occupant.computer)
        elif key == Hotkey.PHONE.key and not lobby.seats[seat]:
            self._change(_("Seat somebody on a phone?"), seat, AddPhone(seat), clicked)
        elif key in _LEVELS and not lobby.seats[seat]:
            title = _("Give seat {number} to the computer ({level})?").format(number=seat, level=_LEVELS[key])
            self._change(title, seat, SeatComputer(seat, _LEVELS[key]), clicked)
        else:
            return False
        return True

    def buttons(self, lobby: Lobby, seat: int) -> list[Button]:
        """What the host can do with a chosen seat."""
        if not lobby.seats[seat]:
            return [Hotkey.PHONE.button(_("on a phone")), *(Button(key, level) for key, level in _LEVELS.items())]
        moves = [Button("up", _("move up")), Button("down", _("move down"))] * (lobby.rules.players > 2)
        return [*moves, Hotkey.TURN_AWAY.button(_("turn away")), Button("esc", _("done"))]

    def _change(self, title: str, seat: int, command: Command, is_sure: bool) -> None:
        occupant = self._model.lobby and self._model.lobby.seats[seat]

        def change() -> None:
            self.chosen = None
            self._send(command)

        def is_as_it_was() -> bool:
            return self._model.lobby is not None and self._model.lobby.seats[seat] == occupant

        self._dialogs.confirm(question(title, change, is_as_it_was), is_sure)


_ADDRESSES = 6  # a machine full of containers has dozens, and the likeliest come first
_BAR_COLUMNS = 48
_NAME_COLUMNS = 32
_SEAT_COLUMNS = 72


def draw_lobby(grid: Grid, within: Rect, model: LoggedModel, arranger: Arranger) -> None:
    room, lobby = min(within.width - 2, 100), model.lobby
    seats = rows_of(_seats(lobby, model.may_arrange), room) if lobby else []
    offer = [Line(), Line()] if model.may_arrange else []  # kept for `_draw_choice`
    for addresses in range(_ADDRESSES, 0, -1):
        above = rows_of(_above(model, addresses, 0 if grid.ascii else room), room)
        below = rows_of(_below(model, max(addresses, 2)), room)
        if len(above + seats + offer + below) <= within.height:
            break
    else:
        above, below = ([row for row in rows if row.width] for rows in (above, below))
    rows = [*above, *seats, *offer, *below][: within.height]
    logo = LOGO_ROWS + 1 if len(rows) + LOGO_ROWS + 2 <= within.height else 0
    block = within.middle(max([*(row.width for row in rows), _SEAT_COLUMNS if lobby else 0]), logo + len(rows))
    if logo:
        draw_logo(grid, within, block.y)
    first = Rect(block.x, block.y + logo + len(above), block.width, 1)
    if lobby and model.may_arrange:
        _draw_choice(grid, first, lobby, arranger)
    draw_rows(grid, block.x, block.y + logo, [replace(row, edge=row.edge and block.width) for row in rows])


def _draw_choice(grid: Grid, first: Rect, lobby: Lobby, arranger: Arranger) -> None:
    """Under the seats, of which `first` is the host's row."""
    for seat in lobby.rules.seats.others(HOST):
        grid.spot(first.moved(0, seat), str(seat))
    row = first.moved(0, len(lobby.seats) + 1)
    if (chosen := arranger.chosen) is None:
        words = _("Choose a seat, to move or turn away a guest, or seat a phone or computer.")
        if lobby.rules.players == 2:
            words = _("Press a seat's key to give it to a phone or the computer, or to free it.")
        grid.put(row.x, row.y, clip(words, row.width), Ink.SOFT)
    else:
        grid.fill(first.moved(0, chosen), Paper.BAR)
        grid.put(first.x - 1, first.y + chosen, "►", Ink.GOLD)
        buttons = arranger.buttons(lobby, chosen)
        grid.buttons(replace(row, width=min(row.width, sum(one.width + 3 for one in buttons))), row.y, buttons)


def _above(model: LoggedModel, addresses: int, room: int) -> list[Line]:
    """`room` is for large letters."""
    lobby = model.lobby
    if model.seated:
        return _shuffle(model, model.seated)
    if model.listening and model.by_code and (not lobby or None in lobby.seats):
        large = letters.headline(model.by_code.code.replace("-", "  "), room) if room else ()
        lines = [Line(lobby_text.by_code(model.by_code), Ink.STRONG), *(Line(row, Ink.GOLD) for row in large)]
        nearby = [one.command for one in model.listening.invitations[: (addresses + 1) // 3]]
        return [*lines, Line(lobby_text.join_command(model.by_code)), *(Line(one, Ink.SOFT) for one in nearby), Line()]
    if model.listening and (not lobby or None in lobby.seats):
        lines = _invitation(model.listening, model.rules.players - 1, addresses)
        lines += [Line(notice(model.password, ()), Ink.GOLD)] if model.password else []
        return [*lines, *[Line()] * bool(lobby)]
    if model.at_door and model.pinned and not lobby:
        return []  # the notice says so
    if not lobby:
        return [Line(link_change(model.link) if model.link else _("Setting the table…"))]
    heading = _("You are watching {host}'s table.") if model.is_watcher else _("You are at {host}'s table.")
    heading = _("Your table") if model.may_arrange else heading.format(host=lobby_text.names_in(lobby)[HOST])
    return [Line(heading, Ink.STRONG), Line()]


def _below(model: LoggedModel, remarks: int) -> list[Line]:
    if model.seated:
        return []
    lobby, lines = model.lobby, []
    if lobby:
        lines = [Line(), Line(lobby_text.waiting(lobby), Ink.STRONG), Line(rules_line(lobby.rules))]
        lines += map(Line, lobby_text.sharing(lobby.shared, lobby_text.names_in(lobby)))
        if model.watchers:
            lines.append(Line(lobby_text.watching(model.watchers), Ink.SOFT))
        elif lobby.watchers:
            lines.append(Line(lobby_text.watchers_allowed(), Ink.SOFT))
    lines += map(inked, model.pinned[-remarks:])
    if model.listening and model.has_waited_long and (not lobby or None in lobby.seats) and not model.somebody_came:
        first, *systems = firewall(model.listening.port)
        lines += [Line(), Line(first, Ink.NEWS), *(Line(system, label="  ") for system in systems)]
    return lines


def _seats(lobby: Lobby, with_keys: bool) -> list[Line]:
    """One row for each, however long the words are."""
    seats, names = lobby.rules.seats, lobby_text.names_in(lobby)
    shown = [clip(name or _("empty"), _NAME_COLUMNS) for name in names]
    keys = [f"{cap(str(seat)) if seat != HOST else '   '} " * with_keys for seat in seats]
    labels = aligned([key + lobby_text.seat_label(seat) for seat, key in enumerate(keys)])
    lines = []
    for seat, label in enumerate(labels):
        text = pad(shown[seat], max(map(width, shown)) + 2) + joined(" · ", _notes(lobby, seat, names))
        lines.append(
            Line(clip(text, _SEAT_COLUMNS - width(label)).rstrip(), Ink.STRONG if names[seat] else Ink.FAINT, label)
        )
    return lines


def _notes(lobby: Lobby, seat: int, names: Sequence[str]) -> list[str]:
    notes, one = [pgettext("after a name", "you")] * (seat == lobby.seat), lobby.seats[seat]
    if one and one.computer:
        notes.append(_("{host}'s computer").format(host=clip(names[HOST], _NAME_COLUMNS // 2)))
    if (partner := lobby.rules.seats.partner(seat)) is not None:
        called = names[partner] or _("seat {number}").format(number=partner)
        notes.append(pgettext("after a name", "partner of {name}").format(name=called))
    return notes


def _invitation(listening: Listening, guests: int, addresses: int) -> list[Line]:
    lines = [Line(lobby_text.invite(guests), Ink.STRONG), Line()]
    another = f" {pgettext('before another command', 'or')} "
    indent = " " * width(another)
    for index, invitation in enumerate(listening.invitations[:addresses]):
        note = f"   # {label}" if (label := address_label(invitation.kind)) else ""
        lines.append(Line(invitation.command + note, Ink.TEXT if index else Ink.GOLD, another if index else indent))
    if not listening.invitations:
        lines.append(Line(f"p2pspite join {_('ADDRESS')}:{listening.port}", Ink.GOLD, indent))
    if listening.locked:
        lines += [Line(), Line(_("The table is locked, so tell them the password too."))]
    return lines


def _shuffle(model: LoggedModel, seated: Seated) -> list[Line]:
    lines = [Line(play.line_up(model.names, seated.rules.partners), Ink.GOLD), Line(rules_line(seated.rules))]
    lines += company_lines(model)
    if code := seated.check_code:
        lines.append(Line(lobby_text.check_code(code, seated.rules), Ink.NEWS))
    done, seats = model.shuffling.done if model.shuffling else 0, len(model.still_in)
    columns = min(_BAR_COLUMNS, 16 * seats)
    bar = ("█" * (columns * done // seats)).ljust(columns, "░")
    doing = _("getting ready to shuffle")
    if model.started:
        doing = _("shuffled by {done} of {seats}").format(done=done, seats=seats)
    return [*lines, Line(), Line(f"{bar} {doing}", Ink.GOOD), Line(slow(model), Ink.SOFT)]
