import errno
import platform
import re
import shlex
import socket
from contextlib import suppress
from unittest.mock import Mock

import ifaddr
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pspite.net import addresses, tcp
from p2pspite.net.addresses import Address, BadAddress, OwnAddress, nearest_first, own_addresses, parse_address
from p2pspite.net.errors import CannotListen, DialFailed, LinkDown, NoTables
from p2pspite.text.network import address_label
from tests.net.adapters import plug_in
from tests.saying import raises_saying, said
from tests.strategies import mutations

FORMS = {
    "192.168.1.5": Address("192.168.1.5"),
    " 192.168.1.5:9\r\n": Address("192.168.1.5", 9),
    "۱۹۲.۱۶۸.۱.۵": Address("192.168.1.5"),
    "laptop.local": Address("laptop.local"),
    "[fe80::1%eth0]:21104": Address("fe80::1%eth0"),
    "fd00::2": Address("fd00::2"),
    '"[::1]:80"': Address("::1", 80),
}


@pytest.mark.parametrize(("text", "address"), FORMS.items())
def test_an_address_is_read_and_printed_safely_for_a_shell(text, address):
    assert parse_address(text) == address
    assert parse_address(*shlex.split(address.quoted)) == address
    assert address.quoted.startswith('"') or not set(address.quoted) & set("[]%")


@pytest.mark.parametrize(
    "text", ["", "a b", "192.168.1", "1.2.3.256", "host:", "host:0", "[::1", "1.2.3.4%eth0", "a;b"]
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(BadAddress):
        parse_address(text)


@settings(max_examples=500)
@given(st.text() | mutations(list(FORMS)))
def test_any_text_is_an_address_or_our_own_error(text):
    with suppress(BadAddress):
        address = parse_address(text)
        assert 0 < address.port < 65536 and not set(address.host) & set(" \"'`$;&|\n\0")


def test_the_lan_address_comes_first_and_the_others_are_labelled(monkeypatch):
    machine = {
        "lo": ["127.0.0.1", "127.0.1.1", "::1"],
        "docker0": ["172.17.0.1"],
        "virbr0": ["172.20.0.1"],
        "tailscale0": ["100.64.1.2"],
        "wlan0": ["fe80::5", "fd00::5", "192.168.1.5"],
    }
    plug_in(monkeypatch, machine)
    assert [(own.ip, own.kind) for own in own_addresses("")] == [
        *[("192.168.1.5", "lan"), ("fd00::5", "lan")],
        *[("172.17.0.1", "container"), ("172.20.0.1", "virtual-machine"), ("100.64.1.2", "vpn")],
    ]
    theirs = [Address("172.17.0.1"), Address("10.9.9.9"), Address("192.168.1.77")]
    assert nearest_first(theirs)[0] == theirs[2]
    assert own_addresses("127.0.0.1") == [OwnAddress("127.0.0.1", "loopback")]


def labels(bind=""):
    return [(own.ip, own.kind) for own in own_addresses(bind)]


def test_on_windows_both_the_device_and_the_name_of_the_connection_are_read(monkeypatch):
    machine = [
        ("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "172.20.0.1", 20),
        ("WAN Miniport (IKEv2)", "Office VPN", "10.8.0.2", 255),
        ("WireGuard Tunnel", "home", "10.9.0.2", 24),
        ("Intel(R) Wi-Fi 6 AX201 160MHz", "Wi-Fi", "192.168.1.5", 255),
    ]
    adapters = [
        ifaddr.Adapter(f"{{846EE342-7039-11DE-9D20-806E6F6E696{index}}}", device, [ifaddr.IP(ip, prefix, name)], index)
        for index, (device, name, ip, prefix) in enumerate(machine)
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert labels() == [("192.168.1.5", "lan"), ("172.20.0.1", "container"), ("10.8.0.2", "vpn"), ("10.9.0.2", "vpn")]
    assert nearest_first([Address("10.0.0.7")]) == (Address("10.0.0.7"),)


@pytest.mark.parametrize(
    ("kernel", "mirrored", "ip", "kind"),
    [
        ("5.15.167.4-microsoft-standard-WSL2", False, "172.28.5.9", "wsl"),
        ("5.15.167.4-microsoft-standard-WSL2", True, "172.28.5.9", "lan"),
        ("5.15.167.4-microsoft-standard-WSL2", False, "192.168.1.5", "lan"),  # bridged
        ("4.4.0-19041-Microsoft", False, "172.28.5.9", "lan"),
        ("6.8.0-generic", False, "172.28.5.9", "lan"),
    ],
)
def test_the_private_address_of_wsl_2_is_labelled_with_what_to_do(monkeypatch, tmp_path, kernel, mirrored, ip, kind):
    monkeypatch.setattr(platform, "release", lambda: kernel)
    monkeypatch.setattr(addresses, "WSL_MIRROR", tmp_path if mirrored else tmp_path / "missing")
    plug_in(monkeypatch, {"lo": ["127.0.0.1", "10.255.255.254"], "eth0": [ip]})
    assert labels() == labels(ip) == [(ip, kind)]
    assert ("host from Windows" in address_label(kind)) == (kind == "wsl")


async def test_a_change_of_address_is_noticed_also_for_one_that_is_bound(monkeypatch, autojump_clock):
    machine = plug_in(monkeypatch, {"lo": ["127.0.0.1"]})
    alone = own_addresses("")
    machine |= {"wlan0": ["192.168.1.5"], "tun0": ["10.8.0.2"]}
    lan, vpn = await tcp.Tcp().addresses_changed("", alone)
    assert (lan, vpn) == (OwnAddress("192.168.1.5", "lan"), OwnAddress("10.8.0.2", "vpn"))
    del machine["tun0"]
    assert await tcp.Tcp().addresses_changed("10.8.0.2", [vpn]) == [OwnAddress("10.8.0.2", "gone")]


@pytest.mark.parametrize("error", [PermissionError(), UnicodeError(), AssertionError()], ids=repr)
def test_a_system_that_will_not_list_its_addresses_stops_nothing(monkeypatch, error):
    monkeypatch.setattr(ifaddr, "get_adapters", Mock(side_effect=error))
    assert labels() == [("127.0.0.1", "no-network")] and labels("10.8.0.2") == [("10.8.0.2", "lan")]


def forbid(monkeypatch, number, is_forbidden):
    bind = socket.socket.bind

    def refusing(sock, place):
        if is_forbidden(place[1]):
            raise OSError(number, "Unknown error")
        bind(sock, place)

    monkeypatch.setattr(socket.socket, "bind", refusing)


@pytest.mark.parametrize("number", [errno.EACCES, errno.EPERM, errno.EADDRINUSE, 10013, 10048])
async def test_the_port_that_is_advised_can_be_listened_on(monkeypatch, number):
    forbid(monkeypatch, number, lambda port: port == 21104)
    with pytest.raises(CannotListen) as raised:
        await tcp.listen("127.0.0.1", 21104)
    advice = said(raised.value)
    port = int(re.search(r"host --port (\d+)", advice)[1])
    assert f"resume --address 127.0.0.1:{port}" in advice and "1024" not in advice and "Unknown" not in advice
    (listener,) = await tcp.listen("127.0.0.1", port)
    await listener.aclose()


async def test_no_port_is_advised_when_all_are_forbidden(monkeypatch):
    forbid(monkeypatch, errno.EACCES, lambda _: True)
    with raises_saying(CannotListen, "No other port works either"):
        await tcp.listen("127.0.0.1", 21104)


@pytest.mark.parametrize(
    ("number", "words"),
    [(10061, "was refused"), (10060, "timed out"), (10051, "Network is unreachable"), (10065, "No route to host")],
)
def test_winsocks_numbers_are_put_into_words(number, words):
    assert words in said(DialFailed(Address("127.0.0.1"), number))


def test_finding_no_table_says_that_a_full_one_is_not_listed():
    assert "full and so is not listed" in said(NoTables())


async def test_an_unknown_name_and_a_time_out_are_put_into_words(monkeypatch, autojump_clock):
    async def open_tcp_stream(host, port):
        if host == "nobody":
            raise socket.gaierror
        await trio.sleep_forever()

    monkeypatch.setattr(trio, "open_tcp_stream", open_tcp_stream)
    with raises_saying(LinkDown, "No machine called nobody"):
        await tcp.Tcp().dial(Address("nobody"))
    with raises_saying(LinkDown, r"timed out.*firewall allows TCP port 21104"):
        await tcp.Tcp().dial(Address("localhost"))
