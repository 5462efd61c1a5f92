"""The waits that a player notices, timed from outside, so that any version of the program can be timed alike."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, NamedTuple

from scripts import sparring_bot

from .process import PATIENCE, Event, seeded_command
from .stopwatch import Span, span, unit

THINKING = 0.05  # seconds


class Heard(NamedTuple):
    at: float
    event: Event
    answer: IO[str]


class Waits:
    def __init__(self, source: Path, home: Path) -> None:
        """`source` is the folder that holds the package."""
        self._source, self._home = source, home
        self._heard = SimpleQueue[Heard]()
        self.spans: dict[str, list[Span]] = defaultdict(list)

    def game_of_two(self, seed: int) -> None:
        self._heard = SimpleQueue()
        with ExitStack() as running:
            running.enter_context(self._seat("host", seed, "host", "--bind", "127.0.0.1", "--port", "0"))
            port = self._next("listening").event["port"]
            time.sleep(0.5)  # a host is kept waiting for longer
            before, began = unit(), time.monotonic()
            running.enter_context(self._seat("guest", seed, "join", f"127.0.0.1:{port}"))
            turn = self._next("turn")
            time.sleep(0.2)  # for the other seat to finish
            self.spans["join"].append(span(turn.at - began, before, unit()))
            while turn.event["event"] == "turn":
                move = sparring_bot.choose(turn.event["view"], turn.event["legal"])
                time.sleep(THINKING)
                beside, began = unit(40), time.monotonic()
                print(move, file=turn.answer, flush=True)
                if (turn := self._next("turn", "over")).event["event"] == "turn":
                    self.spans["move"].append(span(turn.at - began, beside))
            self._next("over")

    def deal_of_four(self, seed: int) -> None:
        """Until our first prompt, or the first move of a computer that begins."""
        self._heard = SimpleQueue()
        before, began = unit(), time.monotonic()
        with self._seat("solo", seed, "play", "--players", "4"):
            first = self._next("turn", "move")
        self.spans["play"].append(span(first.at - began, before, unit()))

    def command(self, name: str) -> None:
        """`verify` is of the last game of two."""
        before, began = unit(), time.monotonic()
        with self._start("host", [sys.executable, "-m", "p2pspite", name]) as process:
            process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, name
        self.spans[name].append(span(time.monotonic() - began, before, unit()))

    def _start(self, who: str, command: list[str]) -> subprocess.Popen[str]:
        """Python looks for the package in the working folder first."""
        variables, pipe = os.environ | {"P2PSPITE_HOME": str(self._home / who)}, subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=self._source, env=variables, encoding="utf-8")

    @contextmanager
    def _seat(self, who: str, seed: int, *arguments: str) -> Iterator[None]:
        def listen() -> None:
            assert process.stdin and process.stdout
            for line in process.stdout:
                self._heard.put(Heard(time.monotonic(), json.loads(line), process.stdin))

        with self._start(who, [*seeded_command(f"{who} {seed}"), *arguments, "--ui", "json"]) as process:
            (listener := Thread(target=listen)).start()
            try:
                yield
            finally:
                process.terminate()
                listener.join()

    def _next(self, *kinds: str) -> Heard:
        while (heard := self._heard.get(timeout=PATIENCE)).event["event"] not in kinds:
            pass
        return heard
