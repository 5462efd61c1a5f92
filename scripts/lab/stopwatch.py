"""Timing real peers over loopback, from the stamps that each puts on its own events."""

import time
import timeit
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from nacl.bindings import crypto_scalarmult_ed25519_noclamp

from p2pspite.deck.group import encode, generator
from scripts import sparring_bot

from .process import PATIENCE, Peer, seeded_command

PEAK = """
import resource, sys
def peak():
    if sys.platform != "linux":
        return resource.getrusage(0).ru_maxrss
    with open("/proc/self/status") as status:  # there getrusage never gives less than the size of our parent
        return int(status.read().split("VmHWM:")[1].split()[0])
"""
# Run in each peer first. It only watches: every event gets the time, the CPU time and the fsyncs since the last event,
# and a prompt the peak memory.
_STAMPS = f"""{PEAK}
import time
from p2pspite.store import files
from p2pspite.ui.json_player import JsonPlayer
syncs, real_sync, real_emit = [], files.sync, JsonPlayer.emit
def sync(descriptor):
    began = time.monotonic()
    real_sync(descriptor)
    syncs.append((began, time.monotonic()))
def stamped(self, event, **facts):
    stamps = dict(at=time.monotonic(), cpu=time.process_time(), syncs=[syncs.pop(0) for _ in range(len(syncs))])
    real_emit(self, event, **facts, **stamps, peak=event in ("turn", "over") and peak())
files.sync, JsonPlayer.emit = sync, stamped
"""
_THINKING = 0.015  # seconds, so that one move's work is done before the next is timed
_MULTIPLY = partial(crypto_scalarmult_ed25519_noclamp, encode(3**150), generator(0))


class Span(NamedTuple):
    """A shared machine changes speed from second to second, so each span has the unit that was timed beside it."""

    units: float
    seconds: float


def unit(multiplications: int = 400) -> float:
    return timeit.timeit(_MULTIPLY, number=multiplications) / multiplications


def span(seconds: float, *units: float) -> Span:
    return Span(seconds / mean(units), seconds)


@dataclass(slots=True)
class Times:
    deals: list[Span] = field(default_factory=list)
    deal_work: list[Span] = field(default_factory=list)  # the CPU time of the peer that needed most
    moves: list[Span] = field(default_factory=list)
    arrivals: list[Span] = field(default_factory=list)  # until the next seat shows a move, fsync aside
    stacks: list[Span] = field(default_factory=list)
    peak: int = 0  # as getrusage counts


def start(home: Path, seed: object, *arguments: str, patience: float = PATIENCE) -> Peer:
    return Peer(seeded_command(f"{home.name} {seed}", _STAMPS), home, *arguments, patience=patience)


def play(peers: list[Peer], turn: int, times: Times, most_moves: int = 2000) -> None:
    """Play every seat until the game is over. The peer whose `turn` it is has been read up to its turn event."""
    for _ in range(most_moves):
        mover = peers[turn]
        view = mover.events[-1]["view"]
        move = sparring_bot.choose(view, mover.events[-1]["legal"])
        time.sleep(_THINKING)
        beside = unit(40)
        sent = time.monotonic()
        mover.send(move)
        target, hearer = move.split()[1], peers[(turn + 1) % len(peers)]
        turn = turn if target[0] == "c" else (turn + 1) % len(peers)
        following = peers[turn].next("turn", "over")
        times.peak = max(times.peak, following["peak"])
        if following["event"] == "over":
            return
        for other in peers:
            if other is not peers[turn]:
                other.next("move")
        told = [next(one for one in reversed(peer.events) if one["event"] == "move") for peer in (mover, hearer)]
        waited = sum(end - begin for event in told for begin, end in event["syncs"] if begin > sent)
        times.arrivals.append(span(told[1]["at"] - sent - waited, beside))
        times.moves.append(span(following["at"] - sent, beside))
        if target[0] == "c" and len(view["centre"][int(target[1]) - 1]) == 11:
            times.stacks.append(span(following["at"] - sent, beside, unit(100)))
