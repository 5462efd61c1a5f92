"""What is printed beside a card: a count, or a key with its marks."""

from p2pspite.game.moves import Centre
from p2pspite.text.language import is_right_to_left

from ..toolkit.grid import Grid, Rect, cap
from ..toolkit.measure import clip, width
from ..toolkit.theme import Ink, Paper
from .keys import DIGITS, KEYS, Place, Slot
from .scene import Marks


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
