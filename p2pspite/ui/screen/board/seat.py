"""Drawing one seat: its name, how it stands, and its cards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from p2pspite.app.moves import KEYS, SIDES, SLOTS, Origin, Slot, as_partners
from p2pspite.game.cards import Card
from p2pspite.game.moves import PAY_OFF, Side
from p2pspite.game.view import Piles
from p2pspite.protocol.header import HOST
from p2pspite.text.language import _, pgettext

from ..toolkit.grid import Grid, Rect
from ..toolkit.measure import clip, width
from ..toolkit.panels import Line, draw_rows
from ..toolkit.theme import Ink, Paper
from .cards import Look, chip, draw_back, draw_empty, draw_face, draw_fan, draw_figure, draw_key, draw_pile
from .layout import Panel
from .scene import Scene, home_seat

_SHORTEST_NAME = 6  # columns


@dataclass(frozen=True, slots=True)
class SeatPicture:
    grid: Grid
    panel: Panel
    scene: Scene
    seat: int

    def draw(self) -> None:
        self._name()
        if self.panel.is_strip:
            self._strip_captions()
        else:
            self._captions()
        if self.panel.hand.height:
            self._hand()
        self._payoff()
        self._sides()

    def card(self, place: Origin) -> Card | None:
        match place:
            case Slot(index):
                faces = self._faces or ()
                return faces[index] if index < len(faces) else None
            case Side(index):
                return next(reversed(self._piles.sides[index]), None)
        return self._piles.payoff_top

    @property
    def _piles(self) -> Piles:
        return self.scene.view.players[self.seat]

    @property
    def _faces(self) -> Sequence[Card | None] | None:
        """The hand, if it lies open."""
        return self._piles.shown or self.scene.hands.get(self.seat)

    @property
    def _is_players(self) -> bool:
        return self.seat == self.scene.player

    @property
    def _is_partner(self) -> bool:
        """Of the seat at the bottom."""
        return self.seat == self.scene.view.rules.seats.partner(home_seat(self.scene.view))

    def _to_player(self, place: Origin) -> Origin | None:
        """What one of this seat's places is to the player, if they can play from it."""
        if self._is_players:
            return place
        if self.scene.player is not None and self._is_partner and not isinstance(place, Slot):
            return as_partners(place)
        return None

    def _name(self) -> None:
        grid, scene, row = self.grid, self.scene, self.panel.name
        score = clip(_("score {points}").format(points=scene.score[self.seat]), row.width // 3)
        room = row.width - width(score) - 1
        standing = self._standing()
        tag = clip(standing.text, room // 2)
        left = room - (width(tag) + 1 if tag else 0)
        if scene.view.turn == self.seat:
            turn = clip(_("YOUR TURN") if self._is_players else pgettext("after a name", "to play"), room // 2)
            kept = width(scene.names[self.seat]) if self.panel.is_strip else _SHORTEST_NAME
            turn = f" · {turn}" if left - width(turn) - 7 >= kept else ""
            name = clip(scene.names[self.seat], left - width(turn) - 4)
            end = row.x
            for text in (" ► ", name + turn, " "):  # apart, so that the pointer stays outside right-to-left words
                end = grid.put(end, row.y, text, Ink.BLACK, Paper.BADGE)
        else:
            end = grid.put(
                row.x, row.y, clip(scene.names[self.seat], left), Ink.SOFT if self._piles.out else Ink.STRONG
            )
        if tag:
            end = grid.put(end + 1, row.y, tag, standing.ink)
        grid.put(end + 1, row.y, "─" * (row.x + room - end - 1), Ink.FAINT)
        grid.put(row.right - width(score), row.y, score, Ink.SOFT)

    def _standing(self) -> Line:
        if self._piles.out:
            return Line("✗ " + pgettext("after a name", "withdrawn"), Ink.BAD)
        if self.seat in self.scene.away:
            return Line("○ " + pgettext("after a name", "away"), Ink.BAD)
        view = self.scene.view
        partner = view.rules.seats.partner(self.seat)
        if self._is_partner and view.seat is not None:
            return Line(pgettext("after a name", "partner"), Ink.GOOD)
        if partner is None or view.seat is not None:  # the other two are plain to whoever knows their own
            return Line()
        return Line(pgettext("after a name", "with {partner}").format(partner=self.scene.names[partner]), Ink.SOFT)

    def _machine(self, room: int) -> str:
        """Which machine holds this seat's hand, if it holds another too."""
        if any(self.seat in group for group in self.scene.shared):
            return clip(_("shared machine"), room)
        if self.seat not in self.scene.computers:
            return ""
        words = _("{host}'s computer")
        host = clip(self.scene.names[HOST], max(_SHORTEST_NAME, room - width(words.format(host=""))))
        return clip(words.format(host=host), room)

    def _captions(self) -> None:
        grid, panel, y = self.grid, self.panel, self.panel.caption_row
        grid.put(panel.sides.x, panel.name.y, "─" * panel.sides.width, Ink.FAINT)
        sides = _("your side stacks") if self._is_players else _("side stacks")
        grid.centre(panel.sides, panel.name.y, f" {clip(sides, panel.sides.width - 2)} ", Ink.SOFT)
        hand, room = _("hand {count}").format(count=self._piles.hand), panel.hand.width - 4
        if self._is_players:
            hand = _("your hand")
        elif machine := self._machine(room - width(hand) - 3):
            hand = f"{hand} · {machine}"
        grid.centre(panel.hand, y, clip(hand, room), Ink.SOFT)
        payoff = Rect(panel.payoff.x, y, panel.hand.x + 1 - panel.payoff.x, 1)
        draw_figure(grid, payoff, _("pay-off {figure}"), str(self._piles.payoff))

    def _strip_captions(self) -> None:
        grid, row = self.grid, replace(self.panel.name, y=self.panel.caption_row)
        payoff = replace(row, width=row.width // 3)
        draw_figure(grid, payoff, _("pay-off {figure}"), str(self._piles.payoff))
        chips = () if self.panel.hand.height else tuple(chip(c, self.scene.view.rules) for c in self._faces or () if c)
        if chips:
            draw_rows(grid, payoff.right, row.y, [Line(chips=chips)])
            end = payoff.right + Line(chips=chips).width - 1
        else:
            hand = replace(row, x=payoff.right, width=row.width // 4)
            end = draw_figure(grid, hand, _("hand {figure}"), str(self._piles.hand))
        machine = self._machine(row.right - end - 1)
        grid.put(row.right - width(machine), row.y, machine, Ink.NEWS)

    def _payoff(self) -> None:
        piles, rect = self._piles, self.panel.payoff
        draw_pile(self.grid, rect, piles.payoff - (piles.payoff_top is not None))
        if piles.payoff_top and not self._in_the_air(PAY_OFF):
            self._face(rect, piles.payoff_top, PAY_OFF)
        self._foot(PAY_OFF)

    def _hand(self) -> None:
        for slot in SLOTS:
            rect = self.panel.card(slot)
            if self._in_the_air(slot):
                draw_empty(self.grid, rect)
            elif card := self.card(slot):
                self._face(rect, card, slot)
            elif self._faces is None and slot.index < self._piles.hand:
                draw_back(self.grid, rect)
            elif not self.panel.is_strip:
                draw_empty(self.grid, rect)
            self._foot(slot)

    def _sides(self) -> None:
        for side, stack in zip(SIDES, self._piles.sides, strict=True):
            rect, place = self.panel.card(side), self._to_player(side)
            column = replace(self.panel.sides, x=rect.x, width=rect.width)
            self.grid.spot(column, KEYS[place] if place else "i")
            counter = None
            if shown := stack[:-1] if self._in_the_air(side) else stack:
                look = self._look(side) if shown == stack else Look.PLAIN
                if look is Look.PLAIN and any((p.seat, p.move.target) == (self.seat, side) for p in self.scene.recent):
                    look = Look.RECENT
                rules = self.scene.view.rules
                counter = draw_fan(self.grid, column, rect.height, shown, rules, look, self.panel.hanging)
            else:
                draw_empty(self.grid, rect, inviting=place in self.scene.marks.targets)
            self._foot(side)
            if counter:
                self.grid.spot(counter, "i")

    def _face(self, rect: Rect, card: Card, place: Origin) -> None:
        look = self._look(place)
        raised = look is Look.PICKED and not self.panel.is_strip
        draw_face(self.grid, rect.moved(0, -1) if raised else rect, card, self.scene.view.rules, look)

    def _foot(self, own: Origin) -> None:
        rect = self.panel.card(own)
        if self.panel.key_row < rect.bottom:  # no row parts this card from the next, and the two would run together
            self.grid.recolour(replace(rect, y=self.panel.key_row, height=1), Ink.SOFT, Paper.FELT)
        if place := self._to_player(own):
            draw_key(self.grid, rect, self.panel.key_row, place, self.scene.marks)
            self.grid.spot(rect.inset(0, 0 if self.panel.is_strip else -1), KEYS[place])
        elif self.scene.player is None and isinstance(own, Side) and self.seat == home_seat(self.scene.view):
            self.grid.centre(rect, self.panel.key_row, str(own.index + 1), Ink.SOFT)

    def _in_the_air(self, place: Origin) -> bool:
        return self.scene.lifted == (self.seat, place)

    def _look(self, own: Origin) -> Look:
        if self._piles.out:
            return Look.BURIED
        place, marks = self._to_player(own), self.scene.marks
        if place and place == marks.picked:
            return Look.PICKED
        return Look.PLAYABLE if place in marks.playable else Look.PLAIN
