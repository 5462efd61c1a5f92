"""Two machines on a private link: discovery, IPv4 and IPv6, two interfaces, a partition and a change of address.

Each machine is a network namespace, and nothing can leave the pair. It needs Linux, iproute2 and the right to make
namespaces, which usually means root; without those it says so and exits with 77.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lab.process import Peer, finish, seeded_command

CANNOT_RUN = 77
SHORT = ("--payoff", "5", "--centre-stacks", "4")
BOT = ("--bot", "easy")


class Machine:
    def __init__(self, name: str, home: Path, cleanup: ExitStack) -> None:
        self.name, self._home, self._cleanup = f"p2pspite-{os.getpid()}-{name}", home / name, cleanup
        self._started = 0
        subprocess.run(["ip", "netns", "add", self.name], check=True)
        cleanup.callback(subprocess.run, ["ip", "netns", "delete", self.name], check=True)
        self.ip("link set lo up")

    def ip(self, *commands: str) -> None:
        for command in commands:
            subprocess.run(["ip", "-n", self.name, *command.split()], check=True)

    def start(self, *arguments: str) -> Peer:
        self._started += 1
        command = ["ip", "netns", "exec", self.name, *seeded_command(f"{self._home.name} {self._started}")]
        return self._cleanup.enter_context(Peer(command, self._home, *arguments))


@contextmanager
def lan() -> Iterator[tuple[Machine, Machine]]:
    """The host also has a container bridge, with a lower address, that the guest has no route to."""
    with tempfile.TemporaryDirectory() as home, ExitStack() as cleanup:
        host, guest = Machine("host", Path(home), cleanup), Machine("guest", Path(home), cleanup)
        host.ip(
            "link add docker0 type veth peer name veth0", f"link add eth0 type veth peer name eth0 netns {guest.name}"
        )
        host.ip("address add 10.0.0.1/24 dev docker0", "link set docker0 up", "link set veth0 up")
        for number, machine in enumerate((host, guest), 1):
            machine.ip(f"address add 10.77.0.{number}/24 dev eth0", f"address add fd77::{number}/64 dev eth0 nodad")
            machine.ip(f"address add fe80::{number}/64 dev eth0 nodad", "link set eth0 up")
        yield host, guest


def require(truth: object, what: str) -> None:
    if not truth:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def end_fairly(*peers: Peer) -> bool:
    if finish(*peers) != [0, 0]:
        print(*(peer.errors for peer in peers), file=sys.stderr)
        return False
    ours, theirs = (peer.all("over")[0] for peer in peers)
    return ours["fair"] is True and Path(ours["record"]).read_bytes() == Path(theirs["record"]).read_bytes()


def joining_by_address(here: Machine, there: Machine) -> None:
    for address in ("10.77.0.1", "[fd77::1]:21104", "[fe80::1%eth0]:21104"):
        host = here.start("host", "--no-announce", *SHORT, *BOT)
        addresses = host.next("listening")["addresses"]
        require(end_fairly(host, there.start("join", address, *BOT)), f"a game joined at {address}")
    require(addresses == ["10.77.0.1", "fd77::1", "10.0.0.1"], "the LAN address is offered first, the container's last")


def discovering(here: Machine, there: Machine) -> None:
    here.start("host", "--no-announce", "--port", "0", "--name", "Hidden").next("listening")
    host = here.start("host", "--name", "Ann", "--rules", "quick", "--password", "plum")
    host.next("listening")
    guest = there.start("join", "--password", "plum", *BOT)
    tables = [(table["name"], table["rules"], table["locked"]) for table in guest.next("tables")["tables"]]
    require(tables == [("Ann", "quick", True)], "the announced table is found, with its name, rules and lock")
    host.next("turn")
    late = there.start("join")
    require(late.finish() == 1 and "No table was found" in late.errors, "a full table is withdrawn")
    host.send("resign")
    require(end_fairly(host, guest), "a game at a table found by discovery")


def partition_and_new_address(here: Machine, there: Machine) -> None:
    host = here.start("host", *SHORT, *BOT, "--pace", "0.1")
    host.next("listening")
    guest = there.start("join", "10.77.0.1", *BOT, "--pace", "0.1")
    guest.next("move")
    here.ip("link set eth0 down")
    require(guest.next("link")["state"] == "lost", "a partition is noticed")
    here.ip("address flush dev eth0", "address add 10.77.0.9/24 dev eth0", "link set eth0 up")
    require(guest.next("link")["state"] == "up", "the guest finds the host at its new address")
    guest.next("move")
    for peer in (host, guest):
        peer.process.kill()
        peer.process.wait()
    here.ip("address flush dev eth0", "address add 10.77.0.33/24 dev eth0")
    require(end_fairly(here.start("resume", *BOT), there.start("resume", *BOT)), "both resume after another change")


def no_multicast(_: Machine, there: Machine) -> None:
    there.ip("link set eth0 down")
    guest = there.start("join")
    require(guest.finish() == 1 and "multicast" in guest.errors, "without multicast, join says so")


SCENES: list[Callable[[Machine, Machine], None]] = [
    joining_by_address,
    discovering,
    partition_and_new_address,
    no_multicast,
]


def can_make_namespaces() -> bool:
    try:
        with lan():
            return True
    except (OSError, subprocess.CalledProcessError):
        return False


if __name__ == "__main__":
    if not can_make_namespaces():
        print("Not run: network namespaces cannot be made here. Try as root on Linux, with iproute2.", file=sys.stderr)
        sys.exit(CANNOT_RUN)
    for scene in SCENES:
        with lan() as machines:
            scene(*machines)
