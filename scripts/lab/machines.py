"""Machines on a private network. Each is a network namespace, and nothing can leave them."""

import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .process import Peer
from .programs import Program
from .scenes import LIFETIME

SEARCHES = 5  # one is short, so a busy machine can miss a table, and a host looks at its addresses only now and then
# Asks one machine for its tables with an ordinary DNS query, which is answered to the asker alone.
ASK = """
import socket, sys
with socket.socket(type=socket.SOCK_DGRAM) as sock:
    sock.settimeout(1.5)
    header, question = bytes.fromhex("000100000001000000000000"), b"\\x09_p2pspite\\x04_tcp\\x05local\\0\\0\\x0c\\0\\1"
    sock.sendto(header + question, (sys.argv[1], 5353))
    sock.recv(2000)
"""

_numbers = itertools.count()


class Machine:
    def __init__(self, name: str, program: Program, homes: Path, cleanup: ExitStack) -> None:
        self.name, self.home = f"p2pspite-{os.getpid()}-{next(_numbers)}-{name}", homes / name
        self.program, self._cleanup = program, cleanup
        self._seeds = (f"{name} {number}" for number in itertools.count(1))
        subprocess.run(["ip", "netns", "add", self.name], check=True)
        cleanup.callback(subprocess.run, ["ip", "netns", "delete", self.name], check=True)
        self.ip("link set lo up")

    def ip(self, *commands: str) -> None:
        for command in commands:
            subprocess.run(["ip", "-n", self.name, *command.split()], check=True)

    @property
    def inside(self) -> list[str]:
        """What goes before a command that is to run there."""
        return ["ip", "netns", "exec", self.name]

    def start(self, *arguments: str, prelude: str = "") -> Peer:
        command = [*self.inside, *self.program.command(next(self._seeds), prelude)]
        return self._cleanup.enter_context(Peer(command, self.home, *arguments, patience=LIFETIME))

    def another(self, name: str, program: Program | None = None) -> "Machine":
        return Machine(name, program or self.program, self.home.parent, self._cleanup)

    def search(self, *arguments: str, tables: int = 1) -> tuple[Peer, list[str]]:
        """Run a command with no address until it finds at least so many tables. Returns it, and their names."""
        for _ in range(SEARCHES):
            peer = self.start(*arguments)
            if len(found := peer.next("tables")["tables"]) >= tables:
                return peer, [table["name"] for table in found]
            peer.kill()
        raise AssertionError(f"{arguments} found only {found}")

    def tables(self) -> list[list[str]]:
        """The addresses of each table that `join` lists. It sits at none, since it has the wrong password."""
        guest = self.start("join", "--password", "only looking")
        guest.finish()
        return [table["addresses"] for event in guest.all("tables") for table in event["tables"]]

    def finds(self, address: str) -> bool:
        return any(any(address in table for table in self.tables()) for _ in range(SEARCHES))

    def is_answered_by(self, address: str) -> bool:
        command = [*self.inside, sys.executable, "-c", ASK, address]
        return subprocess.run(command, capture_output=True).returncode == 0


@contextmanager
def lan(program: Program) -> Iterator[tuple[Machine, Machine]]:
    """The host also has a container bridge, with a lower address, that the guest has no route to."""
    with tempfile.TemporaryDirectory() as home, ExitStack() as cleanup:
        host, guest = (Machine(name, program, Path(home), cleanup) for name in ("host", "guest"))
        host.ip(
            "link add docker0 type veth peer name veth0", f"link add eth0 type veth peer name eth0 netns {guest.name}"
        )
        host.ip("address add 10.0.0.1/24 dev docker0", "link set docker0 up", "link set veth0 up")
        for number, machine in enumerate((host, guest), 1):
            machine.ip(f"address add 10.77.0.{number}/24 dev eth0", f"address add fd77::{number}/64 dev eth0 nodad")
            machine.ip(f"address add fe80::{number}/64 dev eth0 nodad", "link set eth0 up")
        yield host, guest


def switch(*machines: Machine) -> None:
    """Put them all on one more network, as 10.66.0.1 and upwards."""
    box = machines[0].another("switch")
    box.ip("link add br0 type bridge mcast_snooping 0", "link set br0 up")
    for number, machine in enumerate(machines, 1):
        box.ip(f"link add port{number} type veth peer name eth1 netns {machine.name}")
        box.ip(f"link set port{number} master br0 up")
        machine.ip(f"address add 10.66.0.{number}/24 dev eth1", "link set eth1 up")


def can_make_namespaces() -> bool:
    try:
        with lan(Program(Path(), Path())):  # nothing is started
            return True
    except (OSError, subprocess.CalledProcessError):
        return False
