"""All that is drawn on the table in one frame."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from p2pspite.app.moves import Marks, Origin, is_partners, on_own_panel
from p2pspite.game.cards import Card
from p2pspite.game.events import Played
from p2pspite.game.view import TableView
from p2pspite.text.names import told_apart

from ..toolkit.measure import clip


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


_NAME_COLUMNS = 20


def short_names(names: Sequence[str]) -> tuple[str, ...]:
    """Cut before they are told apart: a cut can make two names alike, and must not take off what tells them apart."""
    short = tuple(clip(name, _NAME_COLUMNS) for name in names)
    return short if told_apart(short) == short else told_apart([clip(name, _NAME_COLUMNS // 2) for name in names])
