"""Drawing cards: a face, a back, an empty place and a fanned stack, and the counts and keys beside them."""

from collections.abc import Sequence
from enum import Enum

from p2pspite.app.moves import DIGITS, KEYS, Marks, Place, Slot
from p2pspite.game.cards import RANK_SIGNS, Card
from p2pspite.game.moves import Centre
from p2pspite.game.rules import Rules
from p2pspite.text.cards import SUIT_SIGNS, sign
from p2pspite.text.language import is_right_to_left, pgettext

from ..toolkit import letters
from ..toolkit.grid import ROUND, Grid, Rect, cap
from ..toolkit.measure import clip, width
from ..toolkit.panels import Chip
from ..toolkit.theme import Ink, Paper

LOGO_ROWS = 7


class Look(Enum):
    """A card's state, which its border shows by shape as well as by colour."""

    PLAIN = ROUND, Ink.EDGE, Paper.CARD
    BURIED = ROUND, Ink.EDGE, Paper.BURIED
    RECENT = ROUND, Ink.RECENT, Paper.CARD
    PLAYABLE = "┏┓┗┛━┃", Ink.READY, Paper.CARD
    PICKED = "╔╗╚╝═║", Ink.BLACK, Paper.PICKED

    def __init__(self, border: str, ink: Ink, paper: Paper) -> None:
        self.border, self.ink, self.paper = border, ink, paper


def ink_of(card: Card, rules: Rules) -> Ink:
    if rules.is_wild(card):
        return Ink.WILD
    return Ink.RED if card.suit in ("H", "D") else Ink.BLACK


def chip(card: Card, rules: Rules) -> Chip:
    return Chip(sign(card), ink_of(card, rules), Paper.CARD)


def draw_face(
    grid: Grid, rect: Rect, card: Card, rules: Rules, look: Look = Look.PLAIN, stands_for: int | None = None
) -> None:
    """A face at any size, down to the single row that shows of a buried card."""
    ink, name = ink_of(card, rules), sign(card)
    grid.fill(rect, look.paper)
    grid.border(rect, look.border, look.ink)
    if rect.height < 3:
        grid.put(rect.x + 1, rect.y, name, ink)
        return
    inside = rect.inset(1, 1)
    large = inside.height >= letters.ROWS + 2 and not grid.ascii
    foot, rank = name, RANK_SIGNS[card.rank] if card.suit else "★"
    if rules.is_wild(card) and stands_for:
        rank = RANK_SIGNS[stands_for]
        foot = _standing_for(rank, inside.width)
    elif rules.is_wild(card):
        foot = clip(pgettext("on a card", "wild"), inside.width)
    if large:
        for y, row in enumerate(letters.large(rank), inside.middle(0, letters.ROWS).y):
            grid.centre(inside, y, row, ink)
    elif inside.height >= 3:
        grid.centre(inside, inside.middle(0, 1).y, SUIT_SIGNS[card.suit] if not grid.ascii else rank, ink)
    if inside.height > 1:
        grid.put(inside.right - width(foot), inside.bottom - 1, foot, ink)
    grid.put(inside.x, inside.y, name, ink)


def _standing_for(rank: str, room: int) -> str:
    words = pgettext("on a wild card", "as {rank}").format(rank=rank)
    return next((text for text in (words, words.replace(" ", "")) if width(text) <= room), rank)


def draw_back(grid: Grid, rect: Rect) -> None:
    grid.fill(rect, Paper.BACK)
    grid.border(rect, ROUND, Ink.PATTERN)
    for y in range(rect.y + 1, rect.bottom - 1):
        grid.put(rect.x + 1, y, "░" * (rect.width - 2), Ink.PATTERN)


def draw_empty(grid: Grid, rect: Rect, inviting: bool = False) -> None:
    grid.border(rect, "┌┐└┘╌╎", Ink.GOLD if inviting else Ink.FAINT)


def draw_pile(grid: Grid, rect: Rect, face_down: int) -> None:
    if not face_down:
        draw_empty(grid, rect)
        return
    draw_back(grid, rect)
    if face_down > 1:
        for y in range(rect.y, rect.bottom):
            grid.put(rect.right, y, "▌", Ink.PATTERN)


def draw_fan(
    grid: Grid, room: Rect, height: int, stack: Sequence[Card], rules: Rules, look: Look, hanging: bool
) -> Rect | None:
    """A side stack, each buried card showing its top row. It hangs from the top of `room`, or stands on its floor.

    The top card gives up rows before any card is hidden. If some still are, returns the row that counts them.
    In a room of two rows the count is on the top card's border.
    """
    *buried, top = stack
    height = max(2, min(height, room.height - len(buried)))
    strips = min(len(buried), room.height - height)
    y = room.y if hanging else room.bottom - height - strips
    counter = None
    uncounted = 0 if strips else len(buried)
    if uncounted:
        buried = []
    elif strips < len(buried):
        counter = Rect(room.x, y, room.width, 1)
        grid.fill(counter, Paper.BAR)
        grid.centre(counter, y, f"+{len(buried) - strips + 1}", Ink.STRONG)
        buried, y = buried[len(buried) - strips + 1 :], y + 1
    for row, card in enumerate(buried, y):
        draw_face(grid, Rect(room.x, row, room.width, 1), card, rules, Look.BURIED)
    rect = Rect(room.x, y + len(buried), room.width, height)
    draw_face(grid, rect, top, rules, look)
    if uncounted:
        grid.put(rect.right - 1 - len(f"+{uncounted}"), rect.bottom - 1, f"+{uncounted}", Ink.BLACK)
    if look is Look.RECENT:
        mark_recent(grid, rect)
    return counter


def mark_recent(grid: Grid, rect: Rect) -> None:
    grid.put(rect.right - 1, rect.y, "◆", Ink.RECENT)


def draw_logo(grid: Grid, within: Rect, y: int) -> None:
    """Five cards that spell the game's name."""
    x = within.middle(5 * 8 - 1, 0).x
    for index, (letter, suit) in enumerate(zip("SPITE", "♠♥♣♦♠", strict=True)):
        rect = Rect(x + 8 * index, y + index % 2, 7, 5)
        ink = Ink.RED if index % 2 else Ink.BLACK
        grid.fill(rect, Paper.CARD)
        grid.border(rect, ROUND, Ink.EDGE)
        for row, text in enumerate(("", letter, "") if grid.ascii else letters.large(letter), rect.y + 1):
            grid.centre(rect, row, text, ink)
        if not grid.ascii:
            grid.put(rect.x, rect.y, suit, ink)
            grid.put(rect.right - 1, rect.bottom - 1, suit, ink)
    grid.centre(
        within, y + 6, clip(pgettext("under the cards that spell SPITE", "a n d   M a l i c e"), within.width), Ink.GOLD
    )


def draw_figure(grid: Grid, room: Rect, caption: str, figure: str, ink: Ink = Ink.STRONG, centred: bool = False) -> int:
    """A caption whose `{figure}` stands out. Where room is short, it is the words that are cut. Returns its end."""
    before, _placeholder, after = caption.partition("{figure}")
    if width(before + figure) > room.width:
        before = clip(before.rstrip(), room.width - width(figure))
    after = clip(after, room.width - width(before + figure))
    if is_right_to_left():  # the words change sides, and their spaces stay next to the figure
        before, after = after.lstrip().ljust(len(after)), before.rstrip().rjust(len(before))
    x = room.middle(width(before + figure + after), 0).x if centred else room.x
    for text, its_ink in ((before, Ink.SOFT), (figure, ink), (after, Ink.SOFT)):
        x = grid.put(x, room.y, text, its_ink)
    return x


def draw_key(grid: Grid, card: Rect, y: int, place: Place, marks: Marks) -> None:
    """A place's key, in a row above or below its card, or else on the card's own border."""
    key = DIGITS[place] if isinstance(marks.picked, Slot) and place in DIGITS else KEYS[place]
    label, ink, paper = cap(key), Ink.SOFT, None
    if place in marks.targets:
        arrow = "▼" if isinstance(place, Centre) else "▲"
        label, ink = arrow + label + arrow, Ink.GOLD
    elif place in marks.playable and not marks.picked:
        label, ink = f"{label}→{marks.playable[place]}", Ink.GOLD
    if place in marks.pointed:
        label, ink, paper = f"►{label}", Ink.BLACK, Paper.BADGE
    if card.holds(card.x, y):
        grid.put(card.x, y, label, ink, paper)
    else:
        grid.centre(card, y, label, ink, paper)
    grid.spot(Rect(card.x, y, card.width, 1), KEYS[place])
