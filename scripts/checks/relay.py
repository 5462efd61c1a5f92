"""Installed programs in different homes, each behind symmetric NAT, and the real relay between them.

The homes and their internet are network namespaces, and nothing can leave them. It needs Linux, iproute2, nftables and
the right to make namespaces; without those it says so and exits with 77. Name scenes to run only those.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

assert sys.platform != "win32"  # it needs network namespaces

from scripts.lab.machines import Machine, can_make_namespaces
from scripts.lab.matches import ask, end_fairly, play_until
from scripts.lab.process import Event, Peer
from scripts.lab.programs import Program, install_checkout
from scripts.lab.relays import real_relay
from scripts.lab.scenes import perform, require

CANNOT_RUN = 77
RELAY_HOST, RELAY_PORT = "198.18.0.1", 4001
RELAY = ("--relay", f"{RELAY_HOST}:{RELAY_PORT}")
BOT = ("--bot", "easy")
# The guests' piles are too high to be cleared in the few turns that the host spends discarding.
FOUR_SEATS = ("--players", "4", "--packs", "3", "--payoffs", "5,25,25,25")
# Every connection gets a random port of its own, and nothing comes in unasked.
ROUTER = """
table inet home {
    counter left {}
    chain nat { type nat hook postrouting priority 100; oifname "wan" masquerade fully-random; }
    chain out { type filter hook forward priority 0; policy drop; oifname "wan" counter name left;
                iifname "lan" accept; ct state established,related accept; }
}
"""


class Internet:
    def __init__(self, program: Program, homes: Path, cleanup: ExitStack) -> None:
        self._box, self._cleanup, self._numbers = Machine("internet", program, homes, cleanup), cleanup, count(2)
        self._box.ip("link add br0 type bridge", f"address add {RELAY_HOST}/24 dev br0", "link set br0 up")
        self.start_relay()

    def start_relay(self) -> None:
        self.relay, _ = self._cleanup.enter_context(real_relay(RELAY_HOST, RELAY_PORT, self._box.inside))

    def home(self, *names: str) -> list[Machine]:
        """Its router, and its machines. Every home has the same private addresses, from 192.168.1.2."""
        router, number = self._box.another(f"{names[0]}-router"), next(self._numbers)
        self._box.ip(f"link add to{number} type veth peer name wan netns {router.name}")
        self._box.ip(f"link set to{number} master br0 up")
        router.ip(f"address add 198.18.0.{number}/24 dev wan", "link set wan up", f"route add default via {RELAY_HOST}")
        router.ip("link add lan type bridge mcast_snooping 0", "address add 192.168.1.1/24 dev lan", "link set lan up")
        subprocess.run([*router.inside, "sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"], check=True)
        subprocess.run([*router.inside, "nft", "-f", "-"], input=ROUTER, text=True, check=True)
        machines = [router.another(name) for name in names]
        for port, machine in enumerate(machines, 2):
            router.ip(f"link add port{port} type veth peer name eth0 netns {machine.name}")
            router.ip(f"link set port{port} master lan up")
            machine.ip(f"address add 192.168.1.{port}/24 dev eth0", "link set eth0 up")
            machine.ip("route add default via 192.168.1.1")
        return [router, *machines]

    def renumber(self, router: Machine) -> None:
        """As a provider does at night. Nobody inside is told."""
        router.ip("address flush dev wan", f"address add 198.18.0.{next(self._numbers)}/24 dev wan")


def packets_that_left(router: Machine) -> int:
    listing = subprocess.check_output([*router.inside, "nft", "list", "counter", "inet", "home", "left"], text=True)
    return int(re.findall(r"packets (\d+)", listing)[0])


def is_lost_and_found(peer: Peer) -> bool:
    """It ends with the process, at the latest."""
    states = [peer.next("link")["state"]]
    while states[-1] != "up" or "lost" not in states:
        states.append(peer.next("link")["state"])
    return True


def three_homes(internet: Internet) -> None:
    """The host is played from here, so the match cannot end before everybody has been killed."""
    (_, ann, bob), (_, cy), (_, di) = internet.home("Ann", "Bob"), internet.home("Cy"), internet.home("Di")
    host = ann.start("host", "--internet", *RELAY, *FOUR_SEATS)
    code = host.next("invitation")["code"]
    guests = [bob.start("join", "192.168.1.2", "--password", code, *BOT)]
    guests += [machine.start("join", code, *RELAY, *BOT) for machine in (cy, di)]
    seated = [peer.next("seated") for peer in (host, *guests)]
    require(len({one["check_code"] for one in seated}) == 1, "a guest on the LAN and two other homes sit down", seated)

    def discard() -> None:
        host.send(host.all("turn")[-1]["legal"][-1])
        host.next("move")

    def resumes(peer: Peer, before: Event) -> None:
        again = peer.next("seated")
        host.next("turn")
        require(again["record"] == before["record"], f"seat {before['seat']} resumes with no code, and play goes on")

    host.next("turn")
    discard()
    internet.relay.kill()
    time.sleep(3)
    internet.start_relay()
    host.next("turn")
    require(all(map(is_lost_and_found, guests[1:])), "play goes on after kill -9 of the relay")
    for number, machine in enumerate((bob, cy, di)):
        discard()
        guests[number].kill()
        guests[number] = machine.start("resume", *BOT)
        resumes(guests[number], seated[number + 1])
    discard()
    seen = host.moves
    host.kill()
    resumes(host := ann.start("resume"), seated[0])
    play_until(host, lambda event: event.get("match_over", False))
    require(end_fairly(host, *guests), "the match ends fairly, and the four records are the same bytes")
    moves = ask(di, "export", seated[3]["record"])[1]["games"][0]["moves"]
    require(moves[: len(seen)] == seen and ask(di, "verify", "--json")[0] == 0, "it verifies, and no move was lost")


def in_the_same_instant(internet: Internet) -> None:
    (_, ann), *homes = (internet.home(name) for name in ("Ann", "Bob", "Cy", "Di"))
    code = ann.start("host", "--internet", *RELAY, "--players", "4").next("invitation")["code"]
    internet.relay.send_signal(signal.SIGSTOP)  # so that it finds all three calls waiting
    guests = [machine.start("join", code, *RELAY) for _, machine in homes]
    for guest in guests:
        guest.next("link")
    time.sleep(0.5)
    internet.relay.send_signal(signal.SIGCONT)
    require(sorted(guest.next("seated")["seat"] for guest in guests) == [1, 2, 3], "three who dial at once all sit")


def new_addresses_and_sleep(internet: Internet) -> None:
    (anns_router, ann), (bobs_router, bob) = internet.home("Ann"), internet.home("Bob")
    host = ann.start("host", "--internet", *RELAY)
    guest = bob.start("join", host.next("invitation")["code"], *RELAY, *BOT)
    host.next("turn")
    for whose, router in (("guest", bobs_router), ("host", anns_router)):
        internet.renumber(router)
        require(is_lost_and_found(guest), f"the link comes back after the {whose}'s home gets a new address")
    host.process.send_signal(signal.SIGSTOP)
    time.sleep(12)
    host.process.send_signal(signal.SIGCONT)
    require(is_lost_and_found(guest), "and after the host has slept")
    host.send("resign")
    require(end_fairly(host, guest), "the match ends fairly")


def nothing_leaves_the_lan(internet: Internet) -> None:
    router, ann, bob = internet.home("Ann", "Bob")
    host = ann.start("host", "--payoff", "5", "--centre-stacks", "4", *BOT)
    host.next("listening")
    require(end_fairly(host, bob.search("join", *BOT)[0]), "a table is found on the LAN, and played")
    require(not packets_that_left(router), "no packet has left the home")
    ann.start("host", "--internet", *RELAY).next("invitation")
    require(packets_that_left(router), "with --internet some do, so they are being counted")


def main() -> None:
    if not (shutil.which("nft") and can_make_namespaces()):
        print("Not run: it needs network namespaces. Try as root, with iproute2 and nftables.", file=sys.stderr)
        sys.exit(CANNOT_RUN)
    os.environ.pop("P2PSPITE_PASSWORD", None)
    os.environ["P2PSPITE_RELAY"] = RELAY[1]  # so that a call which nobody has asked for would be counted
    today = install_checkout()

    def on_its_own_internet(scene: Callable[[Internet], None]) -> None:
        with tempfile.TemporaryDirectory() as homes, ExitStack() as cleanup:
            scene(Internet(today, Path(homes), cleanup))

    scenes = three_homes, new_addresses_and_sleep, in_the_same_instant, nothing_leaves_the_lan
    perform({scene.__name__: partial(on_its_own_internet, scene) for scene in scenes}, at_once=2)


if __name__ == "__main__":
    main()
