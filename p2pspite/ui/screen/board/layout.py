"""Where everything goes in a window of a given size.

    status line
    a panel:     pay-off   hand           side stacks, hanging    | the log,
    the centre:  stock     centre stacks                          | in a wide
    a panel:     pay-off   hand           side stacks, standing   | window
    talk: the latest of the log, and what to do now
    keys

The side stacks have a column to themselves, so that they can fan out past the centre.

At a larger table the upper panel gives way to a strip for each other seat, from the top down in the order of play.
A strip keeps the three columns, so that all the pay-off cards are read at one glance, and needs only two rows. Seats
side by side would leave each 26 columns, for five cards and a name.
"""

from dataclasses import dataclass, replace

from p2pspite.app.moves import Origin, Slot
from p2pspite.game.moves import PayOff
from p2pspite.game.rules import HAND_SIZE, SIDE_STACKS, Rules

from ..toolkit.grid import Rect

# A card's width and height, and the fewest rows of a strip beside it. The smallest fills 80x24 exactly.
_SIZES = ((11, 7, 5), (9, 7, 5), (7, 5, 3), (6, 4, 2))
_TALK_ROWS = range(3, 10)
_LOG_COLUMNS = range(30, 61)
_STRIP_TEXT = 2  # rows: the name, and the counts
_AIRY_STRIP = 6  # rows


@dataclass(frozen=True, slots=True)
class Panel:
    """Where one seat's name and cards go."""

    name: Rect
    caption_row: int
    key_row: int
    payoff: Rect
    hand: Rect  # it has no height in a strip that is too low for it
    sides: Rect  # the room that the side stacks may fan out in
    hanging: bool = False  # the side stacks hang from the top of their room, and do not stand on its floor
    is_strip: bool = False

    def card(self, place: Origin) -> Rect:
        if isinstance(place, PayOff):
            return self.payoff
        first = self.hand if isinstance(place, Slot) else replace(self.payoff, x=self.sides.x)
        return replace(first, x=first.x + place.index * (self.payoff.width + 1), width=self.payoff.width)


@dataclass(frozen=True, slots=True)
class Layout:
    rules: Rules
    felt: Rect
    board: Rect  # the part of the felt that has cards on it
    talk: Rect
    log: Rect | None
    card_width: int
    card_height: int

    @classmethod
    def of(cls, window: Rect, rules: Rules) -> "Layout":
        rows, strips = window.height - 2 - _TALK_ROWS[0], rules.players - 1 if rules.players > 2 else 0
        sizes = [(w, h, _lower_height(h) + (strips * strip or h + 2)) for w, h, strip in _SIZES]
        if strips and window.width < _board_width(sizes[0][0]) + _LOG_COLUMNS[0]:
            del sizes[0]  # with so many turns to follow, the log is worth more than the widest cards
        across, down, least = next((s for s in sizes if _board_width(s[0]) <= window.width and s[2] <= rows), sizes[-1])
        most = _lower_height(down) + 3 + strips * (down + 1) if strips else least + 10
        spare_columns, spare_rows = window.width - _board_width(across), rows - least
        log_columns = min(spare_columns, _LOG_COLUMNS[-1]) if spare_columns >= _LOG_COLUMNS[0] else 0
        talk_rows = _TALK_ROWS[0] if log_columns else min(_TALK_ROWS[0] + spare_rows // 3, _TALK_ROWS[-1])
        felt = Rect(0, 1, window.width - log_columns, window.height - 2 - talk_rows)
        return cls(
            rules=rules,
            felt=felt,
            board=felt.middle(_board_width(across), min(felt.height, most)).inset(2, 0),
            talk=Rect(0, felt.bottom, window.width, talk_rows),
            log=Rect(felt.right, 1, log_columns, felt.height) if log_columns else None,
            card_width=across,
            card_height=down,
        )

    @property
    def stock(self) -> Rect:
        if self._has_strips:
            return self._card(self.board.x, self._lower.y - 2 - self._air - self.card_height)
        return self._card(self.board.x, self.board.middle(0, self.card_height + 1).y)

    @property
    def mat(self) -> Rect:
        """The cloth under the stock and the centre stacks."""
        right = max(self._lower.right, self.centre_stacks[-1].right - 1)
        return replace(self.stock, width=right - self.board.x).inset(-1, -1 - self._air)

    @property
    def centre_step(self) -> int:
        return self.card_width + 7 - self.rules.centre_stacks

    @property
    def centre_stacks(self) -> list[Rect]:
        count, step, hand = self.rules.centre_stacks, self.centre_step, self._lower
        left = max(hand.middle(step * (count - 1) + self.card_width, 0).x, hand.x - (self.card_width > _SIZES[-1][0]))
        return [self._card(left + index * step, self.stock.y) for index in range(count)]

    def panels(self, home: int) -> dict[int, Panel]:
        """The panel of every seat, with `home` at the bottom."""
        others, lower = self.rules.seats.others(home), self._lower
        if self._has_strips:
            divide = self.mat.y - 1
            above = {seat: self._strip(index) for index, seat in enumerate(others)}
        else:
            upper = self._hand(self.board.y + 2 * self._air + 1)
            divide = (upper.y + lower.bottom - 1) // 2
            sides = self._sides(upper.y, divide)
            above = {others[0]: self._panel(upper, upper.y - self._air - 1, upper.bottom, sides, hanging=True)}
        sides = self._sides(divide + 1, lower.bottom)
        return {**above, home: self._panel(lower, lower.bottom + 1 + self._air, lower.y - 1, sides, hanging=False)}

    @property
    def _has_strips(self) -> bool:
        return self.rules.players > 2

    @property
    def _air(self) -> int:
        """Spare rows, of which there are as many at each of several seams."""
        above = self.board.height - _lower_height(self.card_height)
        if self._has_strips:
            return int(above - 3 >= (self.rules.players - 1) * min(_AIRY_STRIP, self.card_height + 1))
        return min(1, (above - self.card_height - 2) // 6)

    @property
    def _lower(self) -> Rect:
        """The hand at the bottom."""
        return self._hand(self.board.bottom - 2 - self._air * (1 if self._has_strips else 2) - self.card_height)

    def _panel(self, hand: Rect, name_row: int, caption_row: int, sides: Rect, hanging: bool) -> Panel:
        name = Rect(self.board.x, name_row, hand.right - self.board.x, 1)
        return Panel(name, caption_row, hand.bottom, self._card(self.board.x, hand.y), hand, sides, hanging)

    def _strip(self, index: int) -> Panel:
        rows = (self.mat.y - self.board.y) // (self.rules.players - 1)
        y, height = self.board.y + index * rows, min(self.card_height, max(_STRIP_TEXT, rows - 1))
        payoff, sides = Rect(self.board.x, y, self.card_width, height), self._sides(y, y + height)
        hand = replace(self._hand(y + _STRIP_TEXT), height=height - _STRIP_TEXT if height > 3 else 0)
        left = hand.x if hand.height else payoff.right + 2
        name = Rect(left, y, sides.x - 2 - left, 1)
        return Panel(name, y + 1, y + min(height, rows - 1), payoff, hand, sides, hanging=True, is_strip=True)

    def _hand(self, y: int) -> Rect:
        return Rect(self.board.x + self.card_width + 4, y, self._span(HAND_SIZE), self.card_height)

    def _sides(self, top: int, bottom: int) -> Rect:
        return Rect(self.board.right - self._span(SIDE_STACKS), top, self._span(SIDE_STACKS), bottom - top)

    def _card(self, x: int, y: int) -> Rect:
        return Rect(x, y, self.card_width, self.card_height)

    def _span(self, cards: int) -> int:
        return cards * (self.card_width + 1) - 1


def _board_width(card_width: int) -> int:
    return 10 * card_width + 20


def _lower_height(card_height: int) -> int:
    """The rows of the centre and of the panel below it."""
    return 2 * card_height + 5
