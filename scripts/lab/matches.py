"""Playing a match to its end between real programs on private networks."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .machines import Machine
from .process import PATIENCE, Event, Peer, finish

MOST_MOVES = 3000


def end_fairly(*peers: Peer) -> bool:
    if set(finish(*peers)) != {0}:
        print(*(peer.errors for peer in peers), file=sys.stderr)
        return False
    ends = [peer.all("over")[-1] for peer in peers]
    records = {Path(end["record"]).read_bytes() for end in ends}
    return all(end["fair"] is True and end["match_over"] for end in ends) and len(records) == 1


def ask(machine: Machine, *arguments: str) -> tuple[int, Any]:
    """The exit code and the JSON of a command that reads records."""
    command, env = [*machine.program.command(0), *arguments], os.environ | {"P2PSPITE_HOME": str(machine.home)}
    done = subprocess.run(command, capture_output=True, env=env, timeout=PATIENCE)
    return done.returncode, json.loads(done.stdout or "{}")


def play_until(peer: Peer, is_enough: Callable[[Event], bool]) -> Event:
    """Follow the hints from the turn that was read last. Returns the `turn` or `over` that is enough."""
    event = peer.all("turn")[-1]
    for _ in range(MOST_MOVES):
        if event["event"] == "turn":
            peer.send("hint")
            move = peer.next("hint")["move"]
            peer.next("turn")
            peer.send(move)
        if is_enough(event := peer.next("turn", "over")):
            return event
    raise AssertionError("the match does not end")
