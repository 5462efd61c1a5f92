"""Drawing the table: the centre, each seat, and the card that is in the air."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from p2pspite.app.moves import KEYS, Slot, on_own_panel
from p2pspite.bots.reasons import cards_of
from p2pspite.game.cards import RANK_SIGNS, Card
from p2pspite.game.moves import Centre, Move, Side
from p2pspite.game.view import TableView, View
from p2pspite.text.language import _, pgettext

from ..toolkit.grid import Grid, Rect
from ..toolkit.measure import clip, wrap
from ..toolkit.theme import Ink, Paper
from .cards import Look, draw_empty, draw_face, draw_figure, draw_key, draw_pile, mark_recent
from .layout import Layout
from .scene import Scene, home_seat
from .seat import SeatPicture


def draw_table(grid: Grid, layout: Layout, scene: Scene) -> None:
    view = scene.view
    panels, centre = layout.panels(home_seat(view)), layout.centre_stacks
    grid.fill(layout.mat, Paper.MAT)
    _draw_stock(grid, layout.stock, view)
    for index, rect in enumerate(centre):
        _draw_centre_stack(grid, rect, layout.centre_step, Centre(index), scene)
    pictures = {seat: SeatPicture(grid, panel, scene, seat) for seat, panel in panels.items()}
    for picture in pictures.values():
        picture.draw()
    if not scene.lifted:
        return
    owner, place = scene.lifted
    if flight := scene.flight:
        start, target = panels[owner].card(place), flight.played.move.target
        end = panels[owner].card(target) if isinstance(target, Side) else centre[target.index]
        left = (1 - flight.progress) ** 2
        rect = end.moved(round((start.x - end.x) * left), round((start.y - end.y) * left))
        draw_face(grid, rect, flight.played.card, view.rules, Look.RECENT)
    elif scene.dragged_to and (card := pictures[owner].card(place)):
        rect = Rect(*scene.dragged_to, 1, 1).middle(layout.card_width, layout.card_height)
        draw_face(grid, rect, card, view.rules, Look.PICKED)


def draw_line(grid: Grid, layout: Layout, scene: Scene, mover: View, moves: Sequence[Move]) -> None:
    """Moves that were not made. Each has its number on the card that it takes, and again where that goes."""
    panels, hand = layout.panels(home_seat(scene.view)), list(scene.hands.get(mover.seat) or mover.hand)
    badges: dict[Rect, list[str]] = defaultdict(list)
    for number, (move, card) in enumerate(zip(moves, cards_of(mover, moves), strict=True), 1):
        if isinstance(move.source, Card):
            hand[slot := hand.index(card)] = None
        source = Slot(slot) if isinstance(move.source, Card) else on_own_panel(move.source)
        badges[panels[mover.owner(move.source)].card(source)].append(f"{number}►")
        target = (
            panels[mover.seat].card(move.target)
            if isinstance(move.target, Side)
            else layout.centre_stacks[move.target.index]
        )
        badges[target].append(f"►{number}")
    for rect, labels in badges.items():
        if rect.height:
            rows = wrap(" ".join(labels), rect.width + 1)
            for y, row in enumerate(rows, rect.bottom - len(rows)):
                grid.put(rect.x, y, row, Ink.BLACK, Paper.BADGE)


def _draw_stock(grid: Grid, rect: Rect, view: TableView) -> None:
    draw_pile(grid, rect, view.stock)
    room = Rect(rect.x - (view.stock > 99), rect.bottom, rect.width + 3, 1)  # or it could touch the next caption
    draw_figure(grid, room, _("stock {figure}"), str(view.stock), Ink.STRONG if view.stock >= 10 else Ink.BAD)
    if view.rules.completed == "aside":
        draw_figure(grid, replace(room, x=rect.x, y=rect.y - 1), _("aside {figure}"), str(view.aside_count))


def _draw_centre_stack(grid: Grid, rect: Rect, step: int, place: Centre, scene: Scene) -> None:
    stack, rules = scene.view.centre[place.index], scene.view.rules
    recent = any(p.move.target == place and stack[p.rank - 1 :] == (p.card,) for p in scene.recent)
    if stack:
        draw_face(grid, rect, stack[-1], rules, Look.RECENT if recent else Look.PLAIN, stands_for=len(stack))
    else:
        draw_empty(grid, rect, inviting=place in scene.marks.targets)
    if recent:
        mark_recent(grid, rect)
    room = replace(rect.middle(min(rect.width + 2, step - 1), 1), y=rect.bottom)
    if len(stack) == rules.top_rank:
        grid.centre(room, room.y, clip(pgettext("under a centre stack", "complete"), room.width), Ink.GOOD)
    else:
        draw_figure(grid, room, _("needs {figure}"), RANK_SIGNS[scene.view.needs(place.index)], centred=True)
    if scene.player is None:
        grid.centre(rect, rect.y - 1, str(place.index + 1), Ink.SOFT)
    else:
        draw_key(grid, rect, rect.y - 1, place, scene.marks)
        grid.spot(rect.inset(-1, -1), KEYS[place])
