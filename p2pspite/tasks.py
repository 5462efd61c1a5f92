"""A few ways in which tasks work together under trio."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar, TypeVarTuple

import trio

R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")
Job = Callable[[], Awaitable[object]]


class Wakeup:
    """Lets a task wait for what another changes."""

    def __init__(self) -> None:
        self.count = 0
        self._waiting = trio.lowlevel.ParkingLot()

    def give(self) -> None:
        self.count += 1
        self._waiting.unpark_all()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._waiting.park()

    async def wait(self) -> None:
        """For the next."""
        await self._waiting.park()

    async def since(self, count: int) -> None:
        await self.until(lambda: self.count != count)


class Allowance:
    """A token bucket."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._left, self._rate = burst, float(burst), per_second
        self._at = trio.current_time()

    def spend(self) -> bool:
        now = trio.current_time()
        self._left, self._at = min(self._burst, self._left + (now - self._at) * self._rate), now
        if allowed := self._left >= 1:
            self._left -= 1
        return allowed


@asynccontextmanager
async def beside(*jobs: Job) -> AsyncIterator[trio.Nursery]:
    """They run for as long as the block does."""
    async with trio.open_nursery() as nursery:
        for job in jobs:
            nursery.start_soon(job)
        yield nursery
        nursery.cancel_scope.cancel()


async def unless(interruption: Job, work: Callable[[], Awaitable[R]]) -> R | None:
    """None if the interruption ends first."""

    async def interrupt() -> None:
        await interruption()
        nursery.cancel_scope.cancel()

    results = []
    async with beside(interrupt) as nursery:
        results.append(await work())
    return next(iter(results), None)


async def in_thread(work: Callable[[*Arguments], R], *arguments: *Arguments) -> R:
    """In one of its own. If that stalls, a cancelled caller does not wait, and the game is no thread short."""
    return await trio.to_thread.run_sync(work, *arguments, abandon_on_cancel=True, limiter=trio.CapacityLimiter(1))
