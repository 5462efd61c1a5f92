"""Passing the laptop round: several people's players, of which the screen shows one at a time.

Between turns it is the owner's, with no hand in view. When somebody's turn comes they are asked to take over, and only
then is their player shown their cards. The hands are taken out here, so no interface can show one by mistake.
"""

from dataclasses import replace
from functools import partial

from p2pspite.game.view import View
from p2pspite.peer.player import (
    Changed,
    Command,
    Covered,
    Decided,
    Departed,
    Event,
    InFront,
    Player,
    Seated,
    StandIns,
    TakeOver,
    Turn,
)
from p2pspite.tasks import Wakeup, unless


class SharedScreen:
    def __init__(self, covers: bool) -> None:
        """Nothing is covered for a script, which is given each turn as it comes."""
        self.covers, self.changed = covers, Wakeup()
        self.people: list[_Person] = []  # the owner first
        self.holder: _Person | None = None  # whose hand is in view

    def add(self, player: Player) -> "_Person":
        self.people.append(person := _Person(self, player, is_owner=not self.people))
        self.follow()
        return person

    def remove(self, person: "_Person") -> None:
        self.people.remove(person)
        self.follow()

    @property
    def front(self) -> "_Person | None":
        return self.holder or min(self.people, key=lambda one: one.has_departed, default=None)

    @property
    def awaited(self) -> "_Person | None":
        return None if self.holder else next((one for one in self.people if one.held), None)

    def follow(self, takes_over: bool = False) -> None:
        if self.holder not in self.people:
            self.holder = None
        if (awaited := self.awaited) and (takes_over or not self.covers):
            self.holder = awaited
        # The last is hidden before the next shows.
        for person in sorted(self.people, key=lambda one: one is self.front):
            person.follow()
        self.changed.give()


class _Person:
    """A `Player` to the seat, in front of the one that the interface has made for it."""

    def __init__(self, screen: SharedScreen, player: Player, is_owner: bool) -> None:
        self._screen, self._player, self._is_owner = screen, player, is_owner
        self.seat: int | None = None
        self.held: Turn | None = None  # until this person has taken over
        self.has_departed = False
        self._view: View | None = None
        self._place: InFront | None = None
        self._cover: Covered | None = None

    def tell(self, event: Event) -> None:
        screen, is_done = self._screen, isinstance(event, Decided | Departed)
        match event:
            case Seated(seat):
                self.seat, self._view = seat, None
            case Turn():
                self.held = event
                screen.follow()
                return
            case Changed(View() as view):
                self._view, is_done = view, view.turn != self.seat
                event = replace(event, view=_without_hand(view)) if self._cover else event
            case StandIns(seats):
                is_done = self.seat in seats
            case Departed():
                self.has_departed = True
        if is_last := isinstance(event, Changed | StandIns):  # a result is told afterwards, or it would be wiped too
            self._player.tell(event)
        if is_done:
            self.held, screen.holder = None, None if screen.holder is self else screen.holder
            screen.follow()
        if not is_last:
            self._player.tell(event)

    async def command(self) -> Command:
        screen = self._screen
        while True:
            await screen.changed.until(lambda: screen.front is self)
            command = await unless(
                partial(screen.changed.until, lambda: screen.front is not self), self._player.command
            )
            if isinstance(command, TakeOver):
                screen.follow(takes_over=True)
            elif command:
                return command

    def follow(self) -> None:
        screen, tell = self._screen, self._player.tell
        is_holder, place = screen.holder is self, InFront(screen.front is self, self._is_owner)
        awaited = screen.awaited.seat if screen.awaited and place.is_in_front else None
        was, self._cover = self._cover, Covered(awaited) if screen.covers and not is_holder else None
        if self._cover and self._cover != was:
            tell(self._cover)
            if self._view and not was:
                tell(Changed(_without_hand(self._view), ()))
        if place != self._place:
            self._place = place
            tell(place)
        if is_holder and (turn := self.held):
            self.held = None
            tell(turn)


def _without_hand(view: View) -> View:
    return replace(view, hand=(), priority=())
