"""Installed programs on a private network: discovery, IPv6, a partition, a VPN, a sleep, four seats and watchers.

Each machine is a network namespace, and nothing can leave them. It needs Linux, git, iproute2 and the right to make
namespaces, which usually means root; without those it says so and exits with 77. Name scenes to run only those.
"""

import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial

assert sys.platform != "win32"  # it needs network namespaces and a pseudo-terminal

from scripts.lab.machines import Machine, can_make_namespaces, lan, switch
from scripts.lab.matches import ask, end_fairly, play_until
from scripts.lab.process import Event, Peer, finish
from scripts.lab.programs import Program, install_checkout, install_release
from scripts.lab.scenes import perform, require

CANNOT_RUN = 77
AT_ONCE = 4
SHORT = ("--payoff", "5", "--centre-stacks", "4")
# It takes two wins. The guests' piles are too high to be cleared in the few turns that the host spends discarding.
FOUR_SEATS = ("--players", "4", "--packs", "2", "--payoffs", "5,13,13,13", "--bonus", "50", "--match-to", "100")
BOT = ("--bot", "easy")
# Stops the whole process, as a lid would, while zeroconf waits for a table to be withdrawn.
SLEEP_WHILE_WITHDRAWING = """
import asyncio, os, signal, zeroconf
withdraw = zeroconf.Zeroconf.async_unregister_all_services
async def sleepily(self):
    zeroconf.Zeroconf.async_unregister_all_services = withdraw
    await asyncio.sleep(0.1)
    os.kill(os.getpid(), signal.SIGSTOP)
    await withdraw(self)
zeroconf.Zeroconf.async_unregister_all_services = sleepily
"""


def four_seats(here: Machine, there: Machine) -> None:
    """The host is played from here, so the match cannot end before everybody has been killed."""
    others, sofa = [there, here.another("third"), here.another("fourth")], here.another("sofa")
    switch(here, *others, sofa)
    host = here.start("host", *FOUR_SEATS, "--watchers")
    host.next("listening")
    guests = [machine.start("join", "10.66.0.1", "--name", machine.home.name, *BOT) for machine in others]
    seated = [peer.next("seated") for peer in (host, *guests)]
    codes, seats = {one["check_code"] for one in seated}, sorted(one["seat"] for one in seated)
    require(len(codes) == 1 and all(codes) and seats == [0, 1, 2, 3], "four sit down, with one check code", seated)

    def discard() -> None:
        """The next seat has to draw, so a kill that follows finds every seat with work in hand."""
        host.send(host.all("turn")[-1]["legal"][-1])
        host.next("move")

    def resumes(peer: Peer, before: Event) -> None:
        again = peer.next("seated")
        host.next("turn")
        same = all(again[key] == before[key] for key in ("seat", "check_code", "record"))
        require(same, f"seat {before['seat']} resumes after kill -9, and play goes on", [before, again])

    host.next("turn")
    for number, machine in enumerate(others):
        discard()
        guests[number].kill()
        guests[number] = machine.start("resume", *BOT)
        resumes(guests[number], seated[number + 1])

    play_until(host, lambda event: event["event"] == "turn" and len(host.all("start")) > 1)
    discard()
    host.next("turn")
    watcher = sofa.start("watch", "10.66.0.1")
    require(watcher.next("seated")["seat"] is None, "a watcher comes in the middle of the second game")
    watcher.next("move")

    discard()
    seen = host.moves
    host.kill()
    host = here.start("resume")
    resumes(host, seated[0])
    states = [watcher.next("link")["state"]]
    while states[-1] != "up" or "lost" not in states:  # it ends with the process, at the latest
        states.append(watcher.next("link")["state"])
    play_until(host, lambda event: event.get("match_over", False))
    require(end_fairly(host, *guests), "the match ends fairly, and the four records are the same bytes")

    records = [one["record"] for one in seated]
    code, facts = ask(sofa, "verify", "--json", *records)
    verdicts = [(one["verdict"], one["confirmed"], one["format"]) for one in facts.get("records", ())]
    require(code == 0 and verdicts == [("fair", True, 3)] * 4, "they verify, in format 3", facts)
    first, *later = (game["moves"] for game in ask(sofa, "export", records[0])[1]["games"])
    watched = [move for game in later for move in game]
    require([*first, *watched][: len(seen)] == seen, "no move was lost")
    require(watcher.finish() == 0 and watcher.all("over")[-1]["match_over"], "the watcher exits 0", watcher.errors)
    require(watcher.moves == watched, "it had each move once, from the start of its game", [watcher.moves, watched])
    require(not watcher.all("turn") and not list(sofa.home.rglob("*.seed")), "it had no turn and no seed")


def looking_for_a_table_to_watch(here: Machine, there: Machine, release: Program) -> None:
    """Each search has a table that it must find, so that one which it does not list was not just missed."""
    old = here.another("old", release)
    here.ip("link delete eth0")
    switch(here, there, old)
    ann = here.start("host", "--name", "Ann", "--watchers", *SHORT)
    bob = here.start("host", "--name", "Bob", "--players", "3", "--port", "0")
    cat = here.start("host", "--name", "Cat", "--computer", "easy", "--port", "0", *SHORT)
    ann.next("listening")
    bob.next("listening")
    cat.next("turn")
    looking = ("join", "--password", "only looking")
    require(there.search(*looking, tables=2)[1] == ["Ann", "Bob"], "join lists both lobbies, and no table in play")
    early, found = there.search("watch")
    require(found == ["Ann"], "watch finds the lobby that allows it, and no other table", found)

    guest = there.start("join", "10.66.0.1", *BOT)
    ann.send(ann.next("turn")["legal"][-1])
    ann.next("turn")
    late, found = there.search("watch")
    require(found == ["Ann"], "watch finds that table in play, and no other", found)
    require(there.search(*looking)[1] == ["Bob"], "join does not list it")
    stranger, found = old.search("join")
    require(found == ["Bob"], "the released join finds the open table too", found)
    is_told = stranger.finish() == 1 and "Upgrade this one" in stranger.errors
    require(is_told, "and is told to upgrade there", stranger.errors)

    early.next("move")
    late.next("move")
    ann.send("resign")
    require(end_fairly(ann, guest), "the watched game ends fairly")
    require(finish(early, late) == [0, 0] and early.moves == late.moves == ann.moves, "both watchers had every move")


def from_the_menu_alone(here: Machine, there: Machine) -> None:
    """The guest is looking before there is a table, so only a live list can show it."""
    assert sys.platform != "win32"
    from scripts.lab.console import Console

    def open_menu(machine: Machine, name: str) -> Console:
        machine.home.mkdir(exist_ok=True)
        command = [*machine.inside, *machine.program.command(name)]
        return Console(machine.home, command=command, PATH=os.environ["PATH"])

    with open_menu(here, "Ann") as ann, open_menu(there, "Bob") as bob:
        for console, name in ((ann, "Ann"), (bob, "Bob")):
            console.wait_for("Your name")
            console.send(f"{name}\r")
        bob.choose("Join a table", then="No open table")
        ann.choose("Host a table", then="Open the table")
        ann.choose("House rules…", then="Jokers")
        ann.choose("Jokers", then="Two wild jokers")
        ann.choose("Done", then="Password")
        ann.choose("Password", then="Only those who know it")
        ann.send("plum")
        ann.choose("Open the table", then="p2pspite join 10.77.0.1")
        bob.wait_for("Ann ")
        require("house rules, 1 of 2 seats free, locked" in bob.text, "the table turns up in the open list", bob.text)
        bob.choose("Ann ", then="The table is locked")
        bob.send("plum\r")
        bob.wait_for("Sit down")
        is_early = not [*here.home.glob("*.spite"), *there.home.glob("*.spite")]
        require("four wild jokers" in bob.text and is_early, "the guest sees the house rules first", bob.text)
        bob.choose("Sit down", then="pay-off 20")
        ann.wait_for("pay-off 20")
        ann.wait_until(lambda: "YOUR TURN" in ann.text + bob.text, "the first turn")
        starter = ann if "YOUR TURN" in ann.text else bob  # the other could only promise to resign
        starter.send("r")
        starter.wait_for("Resign?")
        starter.send("\x12")
        for console in (ann, bob):
            console.wait_for("rematch")
        for console in (ann, bob):
            console.send("q0")
            console.wait_for("Past matches")
            console.send("q0")
        require([ann.wait_for_exit(), bob.wait_for_exit()] == [0, 0], "both come home, and quit there")
    require(ask(here, "verify", "--json")[0] == ask(there, "verify", "--json")[0] == 0, "both records are fair")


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
    guest, _ = there.search("join", "--password", "plum", *BOT)
    tables = [(table["name"], table["rules"], table["locked"]) for table in guest.all("tables")[0]["tables"]]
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
    host.kill()
    guest.kill()
    here.ip("address flush dev eth0", "address add 10.77.0.33/24 dev eth0")
    require(end_fairly(here.start("resume", *BOT), there.start("resume", *BOT)), "both resume after another change")


def hosting_before_the_network_is_up(here: Machine, there: Machine) -> None:
    here.ip("address flush dev eth0", "address flush dev docker0")
    host = here.start("host")
    require(host.next("listening")["addresses"] == ["127.0.0.1"], "with no network, a host has only loopback")
    here.ip("address add 10.77.0.1/24 dev eth0")
    require(there.finds("10.77.0.1"), "the table is announced once the network is up")
    require(host.next("listening")["addresses"] == ["10.77.0.1"], "the lobby shows the new address")


def bound_to_a_vpn(here: Machine, there: Machine) -> None:
    friend = here.another("friend")

    def connect() -> None:
        here.ip(f"link add tun0 type veth peer name tun0 netns {friend.name}")
        for number, machine in enumerate((here, friend), 1):
            machine.ip(f"address add 10.88.0.{number}/24 dev tun0", "link set tun0 up")

    connect()
    here.start("host", "--bind", "10.88.0.1").next("listening")
    for when in ("at first", "after the VPN has come back"):
        require(friend.finds("10.88.0.1") and friend.is_answered_by("10.88.0.1"), f"the VPN sees the table {when}")
        require(not there.tables() and not there.is_answered_by("10.77.0.1"), f"the LAN does not {when}")
        here.ip("link delete tun0")
        connect()


def sleeping_as_a_guest_sits_down(here: Machine, there: Machine) -> None:
    host = here.start("host", *SHORT, prelude=SLEEP_WHILE_WITHDRAWING)
    host.next("listening")
    guest, _ = there.search("join", *BOT)
    require(os.WIFSTOPPED(os.waitpid(host.process.pid, os.WUNTRACED)[1]), "the host sleeps as it withdraws its table")
    time.sleep(16)  # longer than zeroconf waits for itself
    host.process.send_signal(signal.SIGCONT)
    host.next("turn")
    host.send("resign")
    require(end_fairly(host, guest), "the game goes on when it wakes")


def no_multicast(_: Machine, there: Machine) -> None:
    there.ip("link set eth0 down")
    guest = there.start("join")
    require(guest.finish() == 1 and "multicast" in guest.errors, "without multicast, join says so")


def main() -> None:
    if not can_make_namespaces():
        print("Not run: network namespaces cannot be made here. Try as root on Linux, with iproute2.", file=sys.stderr)
        sys.exit(CANNOT_RUN)
    os.environ.pop("P2PSPITE_PASSWORD", None)
    release, today = install_release(2), install_checkout()
    scenes: dict[str, Callable[[Machine, Machine], None]] = {  # the longest first
        "four_seats": four_seats,
        "looking_for_a_table_to_watch": partial(looking_for_a_table_to_watch, release=release),
        "bound_to_a_vpn": bound_to_a_vpn,
        "sleeping_as_a_guest_sits_down": sleeping_as_a_guest_sits_down,
        "partition_and_new_address": partition_and_new_address,
        "joining_by_address": joining_by_address,
        "from_the_menu_alone": from_the_menu_alone,
        "discovering": discovering,
        "hosting_before_the_network_is_up": hosting_before_the_network_is_up,
        "no_multicast": no_multicast,
    }

    def on_its_own_network(title: str) -> None:
        with lan(today) as machines:
            scenes[title](*machines)

    perform({title: partial(on_its_own_network, title) for title in scenes}, AT_ONCE)


if __name__ == "__main__":
    main()
