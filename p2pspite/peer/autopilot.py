"""A bot in a seat: for good, or standing in for somebody who has had to leave the table."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from p2pspite import bots
from p2pspite.tasks import beside, in_thread

from .player import (
    Command,
    Decided,
    Decision,
    Event,
    Player,
    Rematch,
    RematchOffered,
    Resign,
    Seated,
    StandIns,
    Turn,
)


@asynccontextmanager
async def autopilot(
    level: str, pace: float, person: Player | None = None, on_request: bool = False
) -> AsyncIterator[Player]:
    """The `person` is told all but the bot's turns, and may still chat, resign or quit. Alone, it takes any rematch.

    One that plays only `on_request` does so while its seat is among the `StandIns`.
    """
    async with beside() as nursery:
        pilot = _Autopilot(level, pace, person, on_request, nursery)
        if person:
            nursery.start_soon(pilot.relay, person)
        yield pilot


class _Autopilot:
    def __init__(self, level: str, pace: float, person: Player | None, on_request: bool, nursery: trio.Nursery) -> None:
        self._level, self._pace, self._person, self._nursery = level, pace, person, nursery
        self._on_request, self._is_on = on_request, not on_request
        self._give, self._commands = trio.open_memory_channel[Command](0)
        self._seated: Seated | None = None
        self._turn: Turn | None = None  # that is still to be answered

    def tell(self, event: Event) -> None:
        if isinstance(event, Turn):
            self._turn = event
            self._offer(event)
        elif self._person:
            self._person.tell(event)
        elif isinstance(event, RematchOffered):
            self._nursery.start_soon(self._give.send, Rematch())
        if isinstance(event, Seated):
            self._seated, self._is_on = event, not self._on_request
        elif isinstance(event, Decided):
            self._turn = None
        elif isinstance(event, StandIns) and self._on_request and self._seated:
            was_on, self._is_on = self._is_on, self._seated.seat in event.seats
            if self._turn and was_on != self._is_on:
                self._offer(self._turn)

    async def command(self) -> Command:
        return await self._commands.receive()

    async def relay(self, person: Player) -> None:
        while True:
            command = await person.command()
            answers = isinstance(command, Decision) and self._turn and command.position == self._turn.position
            if answers or isinstance(command, Resign):
                self._turn = None
            await self._give.send(command)

    def _offer(self, turn: Turn) -> None:
        if self._is_on:
            self._nursery.start_soon(self._move, turn)
        elif self._person:
            self._person.tell(turn)

    async def _move(self, turn: Turn) -> None:
        is_shown = not (self._seated and set(turn.view.seats) <= set(self._seated.computers))
        due = trio.current_time() + self._pace * is_shown
        move = await in_thread(bots.choose, self._level, turn.view)
        await trio.sleep_until(due)
        if self._is_on and self._turn is turn:
            self._turn = None
            await self._give.send(turn.answer(move))
