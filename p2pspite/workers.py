"""Spreading work over the cores.

Each worker has one pipe to the parent, and the only way to stop it is to close that pipe. So a failure elsewhere,
Ctrl-C and the parent's sudden death all look alike, and the worker lives to end what it has started. A pool from the
standard library would either wait for the running jobs or kill the workers and orphan the arena's outside bots.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing import resource_tracker, util
from multiprocessing.connection import wait
from typing import Any, TypeVar

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Pipe
else:
    from multiprocessing.connection import Connection as Pipe

R = TypeVar("R")
Watch = Callable[[], None]  # raises once the work is no longer wanted
Job = Callable[[Watch], Generator[R, None, None]]  # it has to pickle, and so has all that it yields or raises

_MOST_WORKERS = 60  # Windows cannot wait on more pipes at once

# A worker starts as `python -c`, which looks for the standard library in the working folder first, and that may hold
# anybody's files. PYTHONSAFEPATH would be ignored under -E, and would reach the arena's outside bots.
_usual_flags = vars(util)["_args_from_interpreter_flags"]
vars(util).update(_args_from_interpreter_flags=lambda: [*_usual_flags(), "-P"])


@dataclass(eq=False)
class WorkerFailed(Exception):
    cause: OSError | None  # why it could not be started; None if it died


@dataclass(frozen=True, slots=True)
class Workers:
    """With no pipes, the work is done in this process."""

    pipes: Sequence[Pipe] = ()

    def run(self, jobs: Iterable[Job[R]]) -> Iterator[R]:
        """All that the jobs yield, as it comes."""
        if self.pipes:
            return _collect([*self.pipes], [*jobs])
        return (result for job in jobs for result in job(lambda: None))

    def each(self, calls: Sequence[Callable[[], R]], progress: Callable[[int], None]) -> list[R]:
        """Their results, in order. `progress` is told how many are done."""
        results: dict[int, R] = {}
        for number, result in self.run(partial(_call, number, call) for number, call in enumerate(calls)):
            results[number] = result
            progress(len(results))
        return [results[number] for number in range(len(calls))]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def started(count: int) -> Iterator[Workers]:
    """Nothing that they start outlives the block."""
    context = multiprocessing.get_context("spawn")  # the one method that every platform has
    pipes: list[Pipe] = []
    with contextlib.ExitStack() as joining, contextlib.ExitStack() as closing:
        for _ in range(min(count, _MOST_WORKERS)):
            ours, theirs = context.Pipe()
            pipes.append(closing.enter_context(ours))
            worker = context.Process(target=_work, args=(theirs,))
            with theirs, _deaf_to_ctrl_c():
                try:
                    worker.start()
                except OSError as error:
                    raise WorkerFailed(error) from None
                joining.callback(worker.join)
        yield Workers(pipes)


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A child inherits this, which spares a traceback if Ctrl-C comes while it is still importing."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # which would unblock it as it starts
            stack.callback(
                signal.pthread_sigmask, signal.SIG_SETMASK, signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            )
        elif threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _call(number: int, call: Callable[[], R], _watch: Watch) -> Generator[tuple[int, R], None, None]:
    yield number, call()


def _collect(idle: list[Pipe], jobs: list[Job[Any]]) -> Iterator[Any]:
    busy: list[Pipe] = []
    while jobs or busy:
        try:
            while jobs and idle:
                busy.append(idle.pop())
                busy[-1].send(jobs.pop(0))
            ready = wait(busy)
            messages = [(pipe, pipe.recv()) for pipe in busy if pipe in ready]
        except (EOFError, OSError):
            raise WorkerFailed(None) from None
        for pipe, message in messages:
            if isinstance(message, Exception):
                raise message
            yield from message
            if not message:  # the job is done
                busy.remove(pipe)
                idle.append(pipe)


def _work(pipe: Pipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(number, lambda *_: sys.exit(1))  # unwinding is what ends the outside bots

    def watch() -> None:
        if pipe.poll():  # nothing is sent during a job, so the pipe has closed
            raise EOFError

    with pipe, contextlib.suppress(EOFError, ConnectionError):
        while job := pipe.recv():
            try:
                with contextlib.closing(job(watch)) as results:
                    for result in results:
                        pipe.send([result])
                pipe.send([])
            except Exception as error:
                pipe.send(error)
