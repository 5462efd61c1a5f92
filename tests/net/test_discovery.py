"""With a stand-in for zeroconf, which opens no socket. scripts/checks/lan.py tries the real one."""

import threading
import time
from contextlib import asynccontextmanager
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import trio
import zeroconf

from p2pspite.net import discovery
from p2pspite.net.addresses import Address
from p2pspite.net.discovery import Announcement
from p2pspite.net.errors import NoMulticast
from tests.net.adapters import plug_in

ERRORS = [zeroconf.EventLoopBlocked(), TimeoutError(), OSError(), RuntimeError(), KeyError()]


@pytest.fixture
def lan(monkeypatch):
    """`faults` has what happens at the next `open`, `register` or `close`; `steps` has those that went through."""
    lan = SimpleNamespace(steps=[], faults={}, opened=[], sent=[], complaints=[], thaw=threading.Event())
    lan.machine = plug_in(monkeypatch, {"wlan0": ["192.168.1.5"], "tun0": ["10.8.0.2"]})

    def step(name, *facts):
        lan.faults.pop(name, lambda: None)()
        lan.steps.append((name, *facts))

    class StandIn:
        engine = SimpleNamespace(senders=["a socket"])

        def __init__(self, **options):
            self.options = options
            step("open")
            lan.opened.append(self)

        def register_service(self, info, cooperating_responders):
            step("register", *info.parsed_addresses())

        def async_send(self, out, addr=None, port=5353):
            lan.sent.append(addr)

        def close(self):
            step("close")

    monkeypatch.setattr(zeroconf, "Zeroconf", StandIn)
    monkeypatch.setattr(zeroconf, "ServiceBrowser", Mock())
    for name in ("CHECK", "RETRY", "BROWSE"):
        monkeypatch.setattr(discovery, f"{name}_SECONDS", 0.01)
    yield lan
    lan.thaw.set()


@asynccontextmanager
async def announcing(lan, bind=""):
    with trio.fail_after(60):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(discovery.announce, Announcement("Ann"), bind, 5, lambda: lan.complaints.append(1))
            yield
            nursery.cancel_scope.cancel()


async def until(truth):
    with trio.fail_after(60):
        while not truth():  # noqa: ASYNC110 (it comes true in a thread)
            await trio.sleep(0.005)


BOTH = ("register", "192.168.1.5", "10.8.0.2")


@pytest.mark.parametrize("error", ERRORS, ids=repr)
async def test_a_failure_to_announce_is_told_once_and_tried_again(lan, error):
    lan.faults["register"] = Mock(side_effect=error)
    async with announcing(lan):
        await until(lambda: BOTH in lan.steps)
    assert lan.complaints == [1] and lan.steps == [("open",), ("close",), ("open",), BOTH, ("close",)]


@pytest.mark.parametrize("error", ERRORS, ids=repr)
async def test_a_failure_to_withdraw_ends_nothing_and_is_tried_again(lan, error):
    lan.faults["close"] = Mock(side_effect=error)
    async with announcing(lan):
        await until(lambda: BOTH in lan.steps)
    assert not lan.complaints and lan.steps[-1] == ("close",)


@pytest.mark.parametrize("step", ["open", "register", "close"])
async def test_a_stall_does_not_keep_a_host_from_leaving_and_the_table_is_withdrawn_later(lan, monkeypatch, step):
    monkeypatch.setattr(discovery, "WITHDRAW_SECONDS", 0.01)
    lan.faults[step] = lambda: lan.thaw.wait(60)
    async with announcing(lan):
        await until(lambda: BOTH in lan.steps or not lan.faults)
    assert ("close",) not in lan.steps
    lan.thaw.set()
    await until(lambda: ("close",) in lan.steps)


async def test_an_announcement_that_stalls_is_told_and_made_again(lan, monkeypatch):
    monkeypatch.setattr(discovery, "STALL_SECONDS", 0.05)
    monkeypatch.setattr(discovery, "WITHDRAW_SECONDS", 0.01)
    lan.faults["register"] = lambda: lan.thaw.wait(60)
    async with announcing(lan):
        await until(lambda: BOTH in lan.steps and lan.complaints)
    assert lan.complaints == [1]


@pytest.mark.parametrize("error", [KeyError(), zeroconf.EventLoopBlocked(), None], ids=repr)
async def test_a_search_that_fails_or_stalls_is_only_no_multicast(lan, monkeypatch, error):
    monkeypatch.setattr(discovery, "STALL_SECONDS", 0.05)
    zeroconf.ServiceBrowser.side_effect = error or (lambda *_, **__: lan.thaw.wait(60))
    with pytest.raises(NoMulticast):
        await discovery.browse()


async def test_a_search_survives_a_failure_to_close(lan):
    lan.faults["close"] = Mock(side_effect=zeroconf.EventLoopBlocked)
    assert await discovery.browse() == []


async def test_a_table_is_announced_afresh_after_a_change_of_address_or_a_sleep(lan, monkeypatch):
    async with announcing(lan):
        await until(lambda: BOTH in lan.steps)
        lan.machine["wlan0"] = ["192.168.7.7"]
        moved = ("register", "192.168.7.7", "10.8.0.2")
        await until(lambda: moved in lan.steps)
        monkeypatch.setattr(discovery, "time", SimpleNamespace(time=lambda: time.time() + 3600))
        await until(lambda: lan.steps.count(moved) > 1)


async def test_a_bound_address_is_announced_on_its_interface_alone_also_when_it_comes_back(lan):
    async with announcing(lan, "10.8.0.2"):
        await until(lambda: ("register", "10.8.0.2") in lan.steps)
        del lan.machine["tun0"]
        await until(lambda: ("close",) in lan.steps)
        lan.machine["tun1"] = ["10.8.0.2"]
        await until(lambda: lan.steps.count(("register", "10.8.0.2")) == 2)
    assert [one.options for one in lan.opened] == [{"interfaces": ["10.8.0.2"]}] * 2 and not lan.complaints
    for asker in (None, "192.168.1.9", "fe80::9", "10.8.0.9", "::ffff:10.8.0.9"):
        lan.opened[-1].async_send("an answer", asker, 5353)
    assert lan.sent == [None, "10.8.0.9", "::ffff:10.8.0.9"]


@pytest.mark.parametrize(("system", "version"), [("darwin", "V4Only"), ("linux", "All"), ("win32", "All")])
async def test_macos_uses_ipv4_alone(lan, monkeypatch, system, version):
    monkeypatch.setattr(discovery, "sys", SimpleNamespace(platform=system))
    await discovery.browse()
    assert lan.opened[0].options == {"ip_version": zeroconf.IPVersion[version]}


@pytest.mark.parametrize(
    "announcement",
    [
        Announcement("Ann", "quick", locked=True, players=4, free=2),
        Announcement("Ann", "quick", tag="ab", players=3, watchers=True),
        Announcement(tag="ab"),
    ],
)
def test_an_announcement_is_read_as_it_was_made_and_a_match_in_play_has_its_key(announcement):
    text = discovery.text_of(announcement)
    heard = discovery.table_from({key.encode(): value.encode() for key, value in text.items()}, ["10.0.0.7"], 5)
    assert heard.announcement == announcement and ("match" in text) == bool(announcement.tag)
    assert announcement.name or text == {"match": "ab"}


def test_the_keys_of_an_announcement_ignore_case_and_the_first_counts():
    heard = discovery.table_from({b"LOCKED": b"1", b"Name": b"Ann", b"locked": b"0", b"FREE": b"1"}, ["10.0.0.7"], 5)
    assert heard.announcement == Announcement("Ann", locked=True, free=1)


def test_an_announcement_is_only_text_and_cannot_point_at_this_machine():
    text = {b"name": b"\x1b]0;x\x07\xff" + b"a" * 999, b"rules": None, b"locked": b"1", b"players": b"9" * 99}
    table = discovery.table_from(text, ["127.0.0.1", "::", "224.0.0.251", "$(reboot)", "10.0.0.7"], 5)
    assert table.addresses == (Address("10.0.0.7", 5),) and table.announcement.locked
    assert table.announcement.name.isprintable() and len(table.announcement.name) == 200
    assert table.announcement.players == 2
    assert discovery.table_from(text, ["::1"], 5) is None


async def test_a_list_that_is_followed_shows_a_table_early_and_drops_it_when_a_search_misses_it(
    monkeypatch, autojump_clock
):
    ann, bob = (discovery.FoundTable(Announcement(name), (Address(name),)) for name in ("Ann", "Bob"))
    searches, shown = [[bob], [ann], None, []], []

    async def browse(early):
        if (found := searches.pop(0)) is None:
            raise NoMulticast
        early += found
        await trio.sleep(discovery.BROWSE_SECONDS)
        return found

    def show(tables, whole):
        shown.append((tables, whole))
        if not searches:
            scope.cancel()

    monkeypatch.setattr(discovery, "browse", browse)
    with trio.fail_after(60), trio.CancelScope() as scope:
        await discovery.follow(show)
    assert shown == [([bob], False), ([bob], True), ([ann, bob], False), ([ann], True), (None, True), ([], True)]
