"""The places on the table, and the key that is printed at each."""

from dataclasses import dataclass, replace

from p2pspite.game.moves import PARTNERS_PAY_OFF, PAY_OFF, Centre, PayOff, Side


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in the hand."""

    index: int


Origin = PayOff | Slot | Side  # the places that belong to a seat
Place = Origin | Centre

# Three rows under the left hand. Cards have letters, since a digit under a card would read as its rank.
SLOTS = {Slot(index): key for index, key in enumerate("asdfg")}
SIDES = {Side(index): key for index, key in enumerate("zxcv")}
CENTRES = {Centre(index): key for index, key in enumerate("12345")}
DISCARDS = {Side(index): key for index, key in enumerate("6789")}
# The partner's piles are under the right hand, in the rows of one's own.
PARTNERS: dict[Origin, str] = {PARTNERS_PAY_OFF: "o"}
PARTNERS |= {Side(index, partner=True): key for index, key in enumerate("m,./")}
KEYS: dict[Place, str] = dict([(PAY_OFF, "p"), *SLOTS.items(), *SIDES.items(), *CENTRES.items(), *PARTNERS.items()])
PLACES = {key: place for place, key in KEYS.items()}
# A letter only picks a card up, and a digit puts it down. So no word is a move.
DIGITS: dict[Place, str] = dict([*CENTRES.items(), *DISCARDS.items()])
TARGETS = {key: place for place, key in DIGITS.items()}


def is_partners(place: Place) -> bool:
    return place in PARTNERS


def as_partners(place: PayOff | Side) -> Origin:
    return replace(place, partner=True)


def on_own_panel(place: Origin) -> Origin:
    """A place as its owner knows it."""
    return place if isinstance(place, Slot) else replace(place, partner=False)
