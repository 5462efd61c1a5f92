"""Spreading a contest over the cores.

Each worker has one pipe to the parent, and the only way to stop it is to close that pipe. So a failure elsewhere,
Ctrl-C and the parent's sudden death all look alike, and the worker lives to end its outside bots. A pool from the
standard library would either wait for the running batches or kill the workers and orphan those bots.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from multiprocessing.connection import wait

from .contest import Contest, Tally, Winner, play_deals
from .errors import ArenaError, WorkerDied, WorkerNotStarted

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Pipe
else:
    from multiprocessing.connection import Connection as Pipe

# Outside bots start afresh for each batch, and the batches do not depend on the number of workers. That keeps a run
# repeatable even when a bot carries something, such as a seeded generator, from one game to the next.
MOST_BATCHES = 64
_MOST_WORKERS = 60  # Windows cannot wait on more pipes at once
_BATCH_DONE = "done"


def run(contest: Contest, jobs: int | None = None, on_game: Callable[[], None] = lambda: None) -> Tally:
    """Play the whole contest on `jobs` cores, or on all. Nothing that it starts outlives the call."""
    deals = range(contest.games // len(contest.rules.seats.teams))
    batches = [deals[first::MOST_BATCHES] for first in deals[:MOST_BATCHES]]
    with _workers(contest, min(jobs or _cores(), len(batches), _MOST_WORKERS)) as pipes:
        tally = Tally()
        for winner in _collect(pipes, batches):
            tally = tally.plus(winner)
            on_game()
    return tally


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _workers(contest: Contest, count: int) -> Iterator[list[Pipe]]:
    context = multiprocessing.get_context("spawn")  # the one method that every platform has
    pipes: list[Pipe] = []
    with contextlib.ExitStack() as joining, contextlib.ExitStack() as closing:
        for _ in range(count):
            ours, theirs = context.Pipe()
            pipes.append(closing.enter_context(ours))
            worker = context.Process(target=_work, args=(contest, theirs))
            with theirs, _deaf_to_ctrl_c():
                try:
                    worker.start()
                except OSError as error:
                    raise WorkerNotStarted(error) from None
                joining.callback(worker.join)
        yield pipes


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A child inherits this, which spares a traceback if Ctrl-C comes while it is still importing."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _collect(idle: list[Pipe], batches: list[range]) -> Iterator[Winner]:
    busy: list[Pipe] = []
    try:
        while batches or busy:
            while batches and idle:
                busy.append(idle.pop())
                busy[-1].send(batches.pop(0))
            ready = wait(busy)
            for pipe in [pipe for pipe in busy if pipe in ready]:
                message = pipe.recv()
                if isinstance(message, ArenaError):
                    raise message
                if message == _BATCH_DONE:
                    busy.remove(pipe)
                    idle.append(pipe)
                else:
                    yield message
    except (EOFError, OSError):
        raise WorkerDied from None


def _work(contest: Contest, pipe: Pipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(number, lambda *_: sys.exit(1))  # unwinding is what ends the outside bots

    def watch() -> None:
        if pipe.poll():  # nothing is sent during a batch, so the pipe has closed
            raise EOFError

    with pipe, contextlib.suppress(EOFError, ConnectionError):
        try:
            while True:
                with contextlib.closing(play_deals(contest, pipe.recv(), watch)) as winners:
                    for winner in winners:
                        pipe.send(winner)
                pipe.send(_BATCH_DONE)
        except ArenaError as error:
            pipe.send(error)
