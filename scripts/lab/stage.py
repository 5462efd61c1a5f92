"""Data folders and processes that last for one scene on loopback."""

import itertools
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from .process import PATIENCE, Peer, finish
from .scenes import LIFETIME, require
from .terminal import Terminal

HOST = ("host", "--bind", "127.0.0.1", "--port", "0")
BOT = ("--bot", "easy")
_ANY_DISCARD = [line for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split() for line in (f"{rank} s1", "yes")]

Launcher = Callable[[object], list[str]]  # the command that starts a program, given a seed


class Stage:
    def __init__(self, title: str, cleanup: ExitStack) -> None:
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._cleanup, self._seeds = cleanup, (f"{title} {number}" for number in itertools.count())

    def start(self, program: Launcher, home: str, *arguments: str) -> Peer:
        peer = Peer(program(next(self._seeds)), self.folder / home, *arguments, patience=LIFETIME)
        return self._cleanup.enter_context(peer)

    def terminal(self, program: Launcher, home: str, *arguments: str) -> Terminal:
        return Terminal([*program(next(self._seeds)), *arguments], self.folder / home, self._cleanup)

    def ask(self, program: Launcher, *arguments: str | Path, home: str = "onlooker") -> tuple[int, Any]:
        """The exit code and the JSON of a command that reads records."""
        env = os.environ | {"P2PSPITE_HOME": str(self.folder / home)}
        done = subprocess.run([*program(0), *arguments], capture_output=True, env=env, timeout=PATIENCE)
        return done.returncode, json.loads(done.stdout or "{}")

    def require_fair(self, program: Launcher, records: Sequence[Path], format: int) -> Any:
        """The records are those of one match. Returns what `verify` says of it."""
        require(len({record.read_bytes() for record in records}) == 1, "the records are the same bytes")
        code, facts = self.ask(program, "verify", "--json", records[0])
        found = [(one["verdict"], one["format"]) for one in facts.get("records", ())]
        require((code, found) == (0, [("fair", format)]), f"they verify as fair, in format {format}", facts)
        return facts["records"][0]


@contextmanager
def stage_for(title: str) -> Iterator[Stage]:
    with ExitStack() as cleanup:
        yield Stage(title, cleanup)


def address_of(host: Peer) -> str:
    return f"127.0.0.1:{host.next('listening')['port']}"


def require_fair_end(*peers: Peer) -> list[Path]:
    """Returns the records of those that have one."""
    codes = finish(*peers)
    ends = [peer.all("over") for peer in peers]
    is_fair = set(codes) == {0} and all(end and end[-1]["match_over"] and all(o["fair"] for o in end) for end in ends)
    require(is_fair, "the match is played to a fair end", [codes, ends, *(peer.errors for peer in peers)])
    return [Path(end[-1]["record"]) for end in ends if end[-1]["record"]]


def type_until(terminals: Sequence[Terminal], lines: Sequence[str], condition: Callable[[], object], what: str) -> None:
    """Prompts are not read. A line that comes at the wrong time is only refused, so it is typed until it works."""
    deadline = time.monotonic() + PATIENCE
    while not (is_met := condition()) and time.monotonic() < deadline:
        if all(terminal.process.poll() is not None for terminal in terminals):
            is_met = condition()
            break
        for terminal in terminals:
            terminal.type(*lines)
        time.sleep(0.2)
    require(is_met, what, "\n\n".join(one.output[-1500:].decode(errors="replace") for one in terminals))


def address_on(terminal: Terminal) -> str:
    def shown() -> list[bytes]:
        return re.findall(rb"(127\.0\.0\.1:\d+)\D", terminal.output)

    type_until([terminal], [], shown, "a table is opened on a terminal")
    return shown()[0].decode()


def play_a_rematch(stage: Stage, program: Launcher, terminals: Sequence[Terminal]) -> list[list[Path]]:
    """Only a person at a terminal is offered one. Both matches are resigned. Returns the records of each."""

    def files(suffix: str) -> list[list[Path]]:
        return [list(terminal.home.glob(f"*{suffix}")) for terminal in terminals]

    def has_gone_round(record: Path) -> bool:
        export = stage.ask(program, "export", record)[1]
        moves = [move for game in export.get("games", ()) for move in game["moves"]]
        return sum(" s" in move for move in moves) >= len(export.get("players", terminals))

    type_until(terminals, [], lambda: all(files(".spite")), "a match begins")
    first = [record for [record] in files(".spite")]
    type_until(terminals, ["resign", "yes"], lambda: not any(files(".seed")), "it ends by resignation")
    type_until(terminals, ["rematch"], lambda: min(map(len, files(".spite"))) == 2, "all agree to a rematch")
    second = [record for records in files(".spite") for record in records if record not in first]
    type_until(terminals, _ANY_DISCARD, lambda: has_gone_round(second[0]), "every seat moves in it")
    type_until(terminals, ["resign", "yes"], lambda: not any(files(".seed")), "the rematch ends")
    type_until(terminals, ["quit"], lambda: all(one.process.poll() == 0 for one in terminals), "all leave with code 0")
    return [first, second]
