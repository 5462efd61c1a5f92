"""The real transit relay, from PyPI, and a long way to it."""

import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from pathlib import Path

import trio

from . import stopwatch
from .page_client import play_on
from .process import PATIENCE, Event, Peer
from .wiretap import Wiretap


@contextmanager
def real_relay(address: str, port: int, inside: Sequence[str] = ()) -> Iterator[tuple[subprocess.Popen[str], int]]:
    """By the manual's command. Gives the process and its port, once it listens."""
    command = [*inside, sys.executable, "-um", "twisted", "transitrelay", f"--port=tcp:{port}:interface={address}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            port = next(int(found[1]) for line in process.stdout if (found := re.search(r"starting on (\d+)", line)))
            threading.Thread(target=process.stdout.read, daemon=True).start()  # or its log would fill the pipe
            yield process, port
        finally:
            process.kill()


def time_from_afar(home: Path, players: int, seed: int, delay: float, turns: int) -> tuple[float, list[float]]:
    """Seconds from the last guest's dialling until the first turn, and from each discard until the next turn."""
    with real_relay("127.0.0.1", 0) as (_, port), Wiretap(port, delay) as way, ExitStack() as running:

        def start(seat: int, *arguments: str) -> Peer:
            relay = "--relay", f"127.0.0.1:{way.port}"
            return running.enter_context(stopwatch.start(home / str(seat), seed, *arguments, *relay))

        peers = [start(0, "host", "--bind", "127.0.0.1", "--port", "0", "--internet", "--players", str(players))]
        code = peers[0].next("invitation")["code"]
        for seat in range(1, players):
            time.sleep(1)  # for the host to wait at the relay again
            peers.append(start(seat, "join", code))
            dialled = peers[seat].next("link")
            peers[seat].next("lobby", "seated")
        with ThreadPoolExecutor(players) as readers:  # nobody knows who starts, so all are read
            waits = {readers.submit(peer.next, "turn"): peer for peer in peers}
            times, sent = [], dialled["at"]
            for _turn in range(1 + turns):
                done = next(as_completed(waits))
                times.append(done.result()["at"] - sent)
                time.sleep(0.5)
                mover, sent = waits.pop(done), time.monotonic()
                mover.send(done.result()["legal"][-1])  # a discard, so that every seat has to draw
                waits[readers.submit(mover.next, "turn")] = mover
            for peer in peers:
                peer.kill()
    return times[0], times[1:]


def match_with_a_phone(home: Path, games: int) -> Iterator[Event]:
    """The host's stamped `over` for each game, at a table of three: itself, its phone, and a guest by code."""
    with real_relay("127.0.0.1", 0) as (_, port), ThreadPoolExecutor(2) as others, ExitStack() as running:

        def start(who: str, *arguments: str) -> Peer:
            both = "--relay", f"127.0.0.1:{port}", "--bot", "normal"
            return running.enter_context(stopwatch.start(home / who, 0, *arguments, *both, patience=games * PATIENCE))

        table = "--players", "3", "--match-to", "1000", "--phone", "Cy"
        host = start("host", "host", "--bind", "127.0.0.1", "--port", "0", "--internet", *table)
        told = {event["event"]: event for event in (host.next("invitation", "phone") for _ in range(2))}
        others.submit(trio.run, play_on, told["phone"]["url"], games)
        others.submit((guest := start("guest", "join", told["invitation"]["code"])).finish)
        running.callback(guest.kill)
        for _game in range(games):
            yield host.next("over")
