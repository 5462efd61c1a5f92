"""All that is drawn on the table in one frame."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from p2pspite.game.cards import Card
from p2pspite.game.events import Played
from p2pspite.game.view import TableView

from .keys import Origin, Place, is_partners, on_own_panel


@dataclass(frozen=True, slots=True)
class Marks:
    """What is pointed out to the player while they move."""

    playable: Mapping[Place, str] = field(default_factory=dict)  # with the key of the target, or "?" for a choice
    picked: Origin | None = None
    targets: Collection[Place] = ()  # where the picked card may go
    pointed: Collection[Place] = ()  # by the arrow keys, a hint or the coach


@dataclass(frozen=True, slots=True)
class Flight:
    """A card on its way across the table, `progress` of the way from 0 to 1."""

    played: Played
    source: Origin
    progress: float


@dataclass(frozen=True, slots=True)
class Scene:
    view: TableView
    names: Sequence[str]
    score: Sequence[int]
    hands: Mapping[int, Sequence[Card | None]]  # by seat, and slot by slot: those that are face up
    player: int | None = None  # the seat that this person moves for, whose keys are printed
    recent: Sequence[Played] = ()
    marks: Marks = field(default_factory=Marks)
    flight: Flight | None = None
    dragged_to: tuple[int, int] | None = None  # where the mouse holds the picked card
    computers: Collection[int] = ()  # the seats that the host's machine runs
    shared: Sequence[Collection[int]] = ()  # each group of people's seats on one machine
    away: Collection[int] = ()  # the seats that are not connected

    @property
    def lifted(self) -> tuple[int, Origin] | None:
        """Whose card is flying or being dragged, and its place among their own."""
        if self.flight:
            mover, place = self.flight.played.seat, self.flight.source
        elif self.dragged_to and self.player is not None and self.marks.picked:
            mover, place = self.player, self.marks.picked
        else:
            return None
        partner = self.view.rules.seats.partner(mover)
        return partner if partner is not None and is_partners(place) else mover, on_own_panel(place)


def home_seat(view: TableView) -> int:
    """The seat at the bottom of the screen. An onlooker stands behind the first."""
    return view.seat or 0
