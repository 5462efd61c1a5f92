"""Everybody whose seat this program runs: its owner, and companions on phones or at the same screen.

Each has a session and a player of their own. This gives them their players, and routes the few commands that concern
another seat than the one that gave them. Any of them can have the computer stand in.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Literal

import trio

from p2pspite.peer.autopilot import autopilot
from p2pspite.peer.notices import CompanionsPlayOn, NotSeated
from p2pspite.peer.player import (
    AddPhone,
    Command,
    Companions,
    CompanionState,
    Event,
    Lobby,
    NewLink,
    Player,
    Quit,
    Rematch,
    SeatCompanion,
    Seated,
    StandIn,
    StandIns,
)
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.errors import Failure, ungrouped
from p2pspite.store.records import drop_copies
from p2pspite.store.seed_file import Companion
from p2pspite.store.settings import SCREEN_PACE
from p2pspite.tasks import beside, unless

from .forms import Interface
from .match_model import Model
from .phones import Phone, Phones
from .shared_screen import SharedScreen

STAND_IN_LEVEL = "hard"
_PARTING_SECONDS = 3

Way = Callable[[Player, str], Awaitable[object]]  # runs a seat, with its player and name


@dataclass(frozen=True, slots=True)
class Invited:
    kind: Literal["phone", "person"]
    name: str = ""  # a phone can give its own
    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Party:
    """Who comes to the table with the owner."""

    invited: Sequence[Invited] = ()
    returning: Sequence[Companion] = ()  # to a match that is resumed
    join: Callable[[Companion, Player, str], Awaitable[object]] | None = None  # how a guest's companions get a seat

    @property
    def shares_screen(self) -> bool:
        return "person" in [one.kind for one in self.invited] + [one.kind for one in self.returning]


class _Member:
    """A `Player` to one seat's session."""

    def __init__(self, number: int, name: str, phone: Phone | None, heard: Callable[["_Member", Event], None]) -> None:
        self.number, self.name, self.phone, self._heard = number, name, phone, heard
        self.model = Model()
        self.player: Player | None = None  # until a phone has given its name
        self.give, self._commands = trio.open_memory_channel[Command](0)

    def tell(self, event: Event) -> None:
        self.model.hear(event)
        if self.player:
            self.player.tell(event)
        self._heard(self, event)

    async def command(self) -> Command:
        return await self._commands.receive()

    @property
    def state(self) -> CompanionState:
        links, is_connected = (self.phone.links, self.phone.browser.is_connected) if self.phone else ((), True)
        return CompanionState(self.number, self.name, bool(self.phone), links, is_connected, self.model.has_stand_in)


class Company:
    def __init__(
        self, interface: Interface, runtime: Runtime, phones: Phones, party: Party, covers: bool, nursery: trio.Nursery
    ) -> None:
        self._interface, self._runtime, self._phones, self._party = interface, runtime, phones, party
        self._screen = SharedScreen(covers) if party.shares_screen else None
        self._nursery, self._changed = nursery, phones.changed
        self._context = copy_context()  # with the screen's language, since a phone's task may be the one that invites
        self._members: list[_Member] = []  # the owner first
        self._numbers, self._running = count(), 0
        self._uninvited = list(party.invited)
        self._records: list[Path] = []  # those of a guest's companions, which are copies of the owner's

    @asynccontextmanager
    async def owner(self, name: str, bot: str | None, pace: float) -> AsyncIterator[Player]:
        async with self._member(name, None, bot, pace) as (player, _name), beside(self._tell_of_changes):
            yield player

    @asynccontextmanager
    async def seat(self, companion: Companion, name: str) -> AsyncIterator[tuple[Player, str]]:
        async with AsyncExitStack() as stack:
            phone = await stack.enter_async_context(self._phones.open(companion)) if companion.kind == "phone" else None
            yield await stack.enter_async_context(self._member(name, phone))

    def run_beside(self, companion: Companion, name: str, way: Way) -> None:
        """For a guest. A host's session runs its companions' seats itself."""

        async def run() -> None:
            called = name
            try:
                with ungrouped():
                    async with self.seat(companion, name) as (player, called):
                        await way(player, called)
            except Failure as error:
                self._members[0].tell(NotSeated(called, error))
            self._running -= 1
            self._invite_next()
            self._changed.give()

        self._running += 1
        self._context.run(self._nursery.start_soon, run)

    async def outlast(self, owner: Player, stays: bool) -> None:
        """The owner's seat is done with. If that is by withdrawing, the companions still need the program."""
        others, model = self._members[1:], self._members[0].model

        def is_needed() -> bool:
            return self._running > 0 and any(one.model.in_match or not one.model.seated for one in self._members[1:])

        async def until_quit() -> None:
            while not isinstance(await owner.command(), Quit):
                pass

        if self._running and (model.departed or not model.table) and not model.has_quit:
            owner.tell(CompanionsPlayOn())
            await unless(
                partial(self._changed.until, lambda: not (self._running and stays) and not is_needed()), until_quit
            )
        for member in others:
            self._nursery.start_soon(member.give.send, Quit(for_good=model.has_closed))
        with trio.move_on_after(_PARTING_SECONDS):
            await self._changed.until(lambda: not self._running)
        drop_copies(self._records)

    @asynccontextmanager
    async def _member(
        self, name: str, phone: Phone | None, bot: str | None = None, pace: float = SCREEN_PACE
    ) -> AsyncIterator[tuple[Player, str]]:
        member = _Member(next(self._numbers), name, phone, self._heard)
        async with AsyncExitStack() as stack:
            self._members.append(member)
            stack.callback(self._leave, member)
            self._changed.give()
            if phone:
                member.name = name or await phone.ask_name()
                phone.model = member.model
                self._changed.give()
            player = await stack.enter_async_context((phone.browser if phone else self._interface).seat(bool(bot)))
            if self._screen and not phone:
                stack.callback(self._screen.remove, player := self._screen.add(player))
            member.player = player
            await stack.enter_async_context(beside(partial(self._route, member, player)))
            pilot = autopilot(bot or STAND_IN_LEVEL, pace if bot else SCREEN_PACE, member, on_request=not bot)
            yield await stack.enter_async_context(pilot), member.name

    def _leave(self, member: _Member) -> None:
        self._members.remove(member)
        self._changed.give()

    def _heard(self, member: _Member, event: Event) -> None:
        if isinstance(event, Lobby) and self._party.join and member is self._members[-1]:
            self._invite_next()  # one by one, so that they sit in order, and after the owner has been let in
        if isinstance(event, Seated) and event.record and self._party.join:
            drop_copies(self._records)
            self._records.insert(len(self._records) if member.number else 0, event.record)
        if isinstance(event, Seated | StandIns) or member.number:
            self._changed.give()

    def _invite_next(self) -> None:
        if self._uninvited and self._party.join:
            self._invite(self._uninvited.pop(0))

    def _invite(self, invited: Invited) -> None:
        companion = Companion(invited.kind, self._runtime.random(8))
        if join := self._party.join:
            self.run_beside(companion, invited.name, partial(join, companion))
            if not invited.name:
                self._invite_next()
        else:
            self._nursery.start_soon(self._members[0].give.send, SeatCompanion(invited.seat, companion, invited.name))

    async def _route(self, member: _Member, player: Player) -> None:
        owner = self._members[0]
        while member is owner and self._uninvited and not self._party.join:
            one = self._uninvited.pop(0)
            await owner.give.send(SeatCompanion(one.seat, Companion(one.kind, self._runtime.random(8)), one.name))
        while True:
            command = await player.command()
            numbered = {one.number: one for one in self._members}
            match command:
                case AddPhone(seat) if member is owner and owner.model.may_add_phone:
                    self._invite(Invited("phone", seat=seat))
                case NewLink(number) if (other := numbered.get(number)) and other.phone:
                    other.phone.browser.renew()
                case StandIn(on, int(number)) if other := numbered.get(number):
                    self._nursery.start_soon(other.give.send, StandIn(on))
                case Rematch() if not member.phone:
                    for person in [one for one in self._members if not one.phone]:
                        self._nursery.start_soon(person.give.send, command)
                case Quit():
                    owner.model.gave(command)
                    await owner.give.send(command)
                    return
                case _:
                    await member.give.send(command)

    async def _tell_of_changes(self) -> None:
        """In a task of its own, since a change may come from a task that speaks a phone's language."""
        told = dict[_Member, Companions]()
        while True:
            since = self._changed.count
            people = tuple(one.state for one in self._members[0 if self._screen else 1 :])
            news = Companions(people, self._phones.unreached_port)
            for member in [one for one in self._members if one.player and not one.phone]:
                if news != told.get(member, Companions(())):
                    told[member] = news
                    member.tell(news)
            await self._changed.since(since)
