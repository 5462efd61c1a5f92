"""Tables on the LAN, over DNS-SD. Anybody can announce anything, so what is found is only a list of places to try.

zeroconf has no trio interface, so its blocking one runs in threads. It is large, and imported late.

Discovery is only a convenience, so whatever goes wrong in those threads comes out as `NoMulticast` or not at all, and
every wait for one has a limit. zeroconf raises more than it documents: when a laptop sleeps, its own time-outs expire.
"""

import hashlib
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import trio

from p2pspite.protocol.printable import clipped, printable
from p2pspite.tasks import in_thread

from .addresses import (
    Address,
    Attachment,
    as_ip,
    attachments,
    is_everywhere,
    is_host,
    listened_on,
    nearest_first,
)
from .errors import NoMulticast

if TYPE_CHECKING:
    from zeroconf import ServiceInfo, Zeroconf

SERVICE = "_p2pspite._tcp.local."
CHECK_SECONDS = 2  # no portable event tells that an address has changed, so we look
BROWSE_SECONDS = 2.5
MOST_TABLES = 50
MOST_ADDRESSES = 8
_LONGEST_TEXT = 200  # bytes; a TXT string holds 255 with its key
STALL_SECONDS = 10  # for announcing or browsing; the first takes half a second, the second at most twice BROWSE_SECONDS
WITHDRAW_SECONDS = 1.5  # a quarter of a second, unless the announcement is still being made
RETRY_SECONDS = 5
_SLEPT_SECONDS = 10
_GLANCE_SECONDS = 0.2
_PAUSE_SECONDS = 0.5  # between searches


@dataclass(frozen=True, slots=True)
class Announcement:
    """What a host announces: an open table, or the tag of a match in play, described only if it takes watchers."""

    name: str = ""
    rules: str = ""
    locked: bool = False
    tag: str = ""
    players: int = 2
    free: int = 0  # seats; 0 from a host that does not say
    watchers: bool = False


@dataclass(frozen=True, slots=True)
class FoundTable:
    announcement: Announcement
    addresses: tuple[Address, ...]


@dataclass(frozen=True, slots=True)
class _Reach:
    ips: tuple[str, ...]  # what is announced
    through: frozenset[Attachment]  # every address of their interfaces
    confined: bool  # to those interfaces, as RFC 6762, 6.2 asks of an address that is no use on the others


def tag_of(match_id: bytes) -> str:
    return hashlib.sha256(b"p2pspite/1/announce" + match_id).hexdigest()[:32]


async def announce(announcement: Announcement, bind: str, port: int, complain: Callable[[], None]) -> None:
    """Announce until cancelled, and afresh whenever this machine's network changes. It complains at most once."""
    complained = False

    async def keep_trying(reach: _Reach) -> None:
        nonlocal complained
        while True:
            await _announce_until_it_fails(announcement, reach, port)
            if not complained:
                complained = True
                complain()
            await trio.sleep(RETRY_SECONDS)

    while True:
        reach = await in_thread(lambda: _reach(bind))
        async with trio.open_nursery() as nursery:
            if reach.ips:
                nursery.start_soon(keep_trying, reach)
            await _outdated(reach, bind)
            nursery.cancel_scope.cancel()


async def browse(early: list[FoundTable] | None = None) -> list[FoundTable]:
    """Each table is also added to `early`, as soon as it is heard of."""
    with trio.move_on_after(STALL_SECONDS), suppress(Exception):
        return await in_thread(lambda: _browse([] if early is None else early))
    raise NoMulticast


async def follow(show: Callable[[list[FoundTable] | None, bool], None]) -> None:
    """Until cancelled, `show` the tables, or None while they cannot be looked for, and whether a search has ended.

    It searches again and again. One long search would keep a crashed host's table for an hour, and miss a new network.
    """
    known: list[FoundTable] = []

    async def show_early(early: list[FoundTable]) -> None:
        shown = 0
        while True:
            await trio.sleep(_GLANCE_SECONDS)
            if len(early) > shown:
                shown = len(early)
                show(_by_name({table.addresses: table for table in [*known, *early]}.values())[:MOST_TABLES], False)

    while True:
        found: list[FoundTable] | None = None
        async with trio.open_nursery() as nursery:
            nursery.start_soon(show_early, early := list[FoundTable]())
            with suppress(NoMulticast):
                found = await browse(early)
            nursery.cancel_scope.cancel()
        known = found or []
        show(found, True)
        await trio.sleep(RETRY_SECONDS if found is None else _PAUSE_SECONDS)


def text_of(announcement: Announcement) -> dict[str, str]:
    """The TXT record. One without `match` is an open table to every release, so a match in play always has it."""
    text = {"match": announcement.tag} if announcement.tag else {}
    if announcement.tag and announcement == Announcement(tag=announcement.tag):
        return text
    return text | {
        "name": clipped(announcement.name, _LONGEST_TEXT),
        "rules": clipped(announcement.rules, _LONGEST_TEXT),
        "locked": str(int(announcement.locked)),
        "players": str(announcement.players),
        "free": str(announcement.free),
        "watchers": str(int(announcement.watchers)),
    }


def table_from(text: Mapping[bytes, bytes | None], hosts: Sequence[str], port: int | None) -> FoundTable | None:
    # RFC 6763, 6.4: keys ignore case, and the first of a kind counts.
    text = {key.lower(): value for key, value in reversed(list(text.items()))}

    def field(key: bytes) -> str:
        return printable((text.get(key) or b"")[:_LONGEST_TEXT].decode(errors="replace"))

    def count(key: bytes, usual: int) -> int:
        digit = text.get(key) or b""
        return int(digit) if len(digit) == 1 and digit.isdigit() else usual

    # An announcement must not steer a guest to services on the guest's own machine.
    ips = {host: ip for host in hosts if is_host(host) and (ip := as_ip(host))}
    usable = [host for host, ip in ips.items() if not (ip.is_loopback or ip.is_unspecified or ip.is_multicast)]
    if not (usable and port):
        return None
    announcement = Announcement(
        field(b"name"),
        field(b"rules"),
        locked=field(b"locked") == "1",
        tag=field(b"match"),
        players=count(b"players", 2),
        free=count(b"free", 0),
        watchers=field(b"watchers") == "1",
    )
    return FoundTable(announcement, nearest_first(Address(host, port) for host in usable)[:MOST_ADDRESSES])


def _reach(bind: str) -> _Reach:
    machine = attachments()
    found = listened_on(bind, machine)
    interfaces = {one.interface for one in found}
    return _Reach(
        tuple(dict.fromkeys(str(one.ip) for one in found))[:MOST_ADDRESSES],
        frozenset(one for one in machine if one.interface in interfaces),
        confined=not is_everywhere(bind),
    )


async def _outdated(reach: _Reach, bind: str) -> None:
    """Wait until the network has changed, or the machine has slept and so may have missed a change."""
    while True:
        before = time.time()  # trio's clock stands still during sleep
        await trio.sleep(CHECK_SECONDS)
        if await in_thread(lambda: _reach(bind)) != reach or time.time() - before > _SLEPT_SECONDS:
            return


async def _announce_until_it_fails(announcement: Announcement, reach: _Reach, port: int) -> None:
    """One thread does it all, so that it withdraws the table even if it gets that far only after we have left."""
    made, unwanted = threading.Event(), threading.Event()

    def hold() -> None:
        with suppress(Exception), _opened(reach) as zeroconf:
            _register(zeroconf, announcement, reach.ips, port)
            made.set()
            unwanted.wait()

    async def wait_for_it() -> None:
        with withdrawing:
            await in_thread(hold)
        nursery.cancel_scope.cancel()

    withdrawing = trio.CancelScope(shield=True)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(wait_for_it)
        try:
            await trio.sleep(STALL_SECONDS)
            if made.is_set():
                await trio.sleep_forever()
        finally:
            unwanted.set()
            withdrawing.deadline = trio.current_time() + WITHDRAW_SECONDS


@contextmanager
def _opened(reach: _Reach | None = None) -> Iterator["Zeroconf"]:
    zeroconf = _open(reach)
    try:
        yield zeroconf
    finally:
        for _ in range(2):  # a sleep breaks off the first try, and leaves the sockets open
            with suppress(Exception):
                zeroconf.close()  # which withdraws the table
                break


def _open(reach: _Reach | None) -> "Zeroconf":
    from zeroconf import IPVersion, Zeroconf

    # asyncio would print what goes wrong in zeroconf's thread across the table.
    if not (log := logging.getLogger("asyncio")).handlers:
        log.addHandler(logging.NullHandler())
    # macOS refuses IPv4 multicast on a socket for both versions, and zeroconf hides that, so there is no falling back.
    versions = [IPVersion.V4Only] if sys.platform == "darwin" else [IPVersion.All, IPVersion.V4Only]
    for version in versions:
        with suppress(OSError, RuntimeError):
            if reach and reach.confined:
                return _confined(reach.through, with_ipv6=version is IPVersion.All)
            return Zeroconf(ip_version=version)
    raise NoMulticast


def _confined(through: frozenset[Attachment], with_ipv6: bool) -> "Zeroconf":
    from zeroconf import Zeroconf

    networks = [one for one in through if one.ip.version == 4 or not one.ip.is_link_local]  # fe80:: is on every link

    class Confined(Zeroconf):
        """zeroconf listens on every interface, whichever it is given, and answers whoever asks it directly."""

        def async_send(self, out: Any, addr: str | None = None, *rest: Any, **named: Any) -> None:
            if addr is None or any(one.reaches(addr) for one in networks):
                super().async_send(out, addr, *rest, **named)

    # An interface is named by an address for IPv4, and by its index for IPv6.
    by_address = {one.interface: str(one.ip) for one in through if one.ip.version == 4}
    by_index = {one.index for one in through if with_ipv6 and one.ip.version == 6 and one.index}
    if not (by_address or by_index):
        raise NoMulticast
    return Confined(interfaces=[*by_address.values(), *by_index])


def _register(zeroconf: "Zeroconf", announcement: Announcement, ips: Sequence[str], port: int) -> None:
    from zeroconf import ServiceInfo

    label = f"table-{os.urandom(8).hex()}"  # too random to clash, so there is no need to probe for that
    info = ServiceInfo(
        SERVICE,
        f"{label}.{SERVICE}",
        port,
        properties=text_of(announcement),
        server=f"{label}.local.",
        parsed_addresses=list(ips),
    )
    zeroconf.register_service(info, cooperating_responders=True)
    if not zeroconf.engine.senders:  # it passes over an interface that has no multicast, or is not ready
        raise NoMulticast


def _browse(early: list[FoundTable]) -> list[FoundTable]:
    from zeroconf import DNSQuestionType, ServiceBrowser, ServiceInfo

    names: dict[str, None] = {}

    def heard(name: str, **_: object) -> None:
        if len(names) < MOST_TABLES:
            names[name] = None

    tables = []
    with _opened() as zeroconf:
        # Multicast answers reach us even when another program on this machine shares the port.
        browser = ServiceBrowser(zeroconf, SERVICE, handlers=[heard], question_type=DNSQuestionType.QM)
        deadline, told = time.monotonic() + BROWSE_SECONDS, set[str]()
        while (left := deadline - time.monotonic()) > 0:
            time.sleep(min(left, _GLANCE_SECONDS))
            for name in set(names) - told:
                with suppress(Exception):
                    if (info := ServiceInfo(SERVICE, name)).load_from_cache(zeroconf):
                        told.add(name)
                        early += filter(None, [_table_of(info)])
        browser.cancel()
        deadline = time.monotonic() + BROWSE_SECONDS
        for name in list(names):
            with suppress(Exception):  # one bad announcement must not hide the others
                info = ServiceInfo(SERVICE, name)
                if info.request(zeroconf, max(0, deadline - time.monotonic()) * 200):
                    tables.append(_table_of(info))
    return _by_name(filter(None, tables))


def _table_of(info: "ServiceInfo") -> FoundTable | None:
    return table_from(info.properties, info.parsed_scoped_addresses(), info.port)


def _by_name(tables: Iterable[FoundTable]) -> list[FoundTable]:
    return sorted(tables, key=lambda table: (table.announcement.name, str(table.addresses[0])))
