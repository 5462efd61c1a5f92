"""Addresses as people type them, and this machine's own in the order worth trying."""

import ipaddress
import platform
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from p2pspite.protocol.errors import Failure

from . import DEFAULT_PORT

_HOST_NAME = re.compile(r"\w[\w-]{0,62}(\.\w[\w-]{0,62})*\.?")
_ZONE = re.compile(r"[\w.-]{1,40}")
# Matched against an interface's name, and on Windows its description and the name of its connection.
_KINDS: dict["AddressKind", str] = {
    "container": r"^(docker|br-|veth(?!ernet)|cni|flannel|cali|podman|lxc|lxd|incus|kube)|\(wsl",
    "virtual-machine": r"^(virbr|vmnet|vboxnet|vnic|bridge1\d\d|mpqemu|vethernet)|virtualbox|vmware|hyper-v",
    "vpn": r"^(tun|tap|utun|wg|zt|ppp|ipsec|ham|nordlynx|proton|cscotun|gpd)|vpn|tailscale|wireguard|zerotier|wintun",
}
_CARRIER_NAT = ipaddress.ip_network("100.64.0.0/10")  # where mesh VPNs put their addresses
# Not `is_private`, which differs between Pythons, and takes in Teredo, through which anybody can call.
_PRIVATE = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 198.18.0.0/15 fc00::/7 fec0::/10".split()
_WSL_NAT = ipaddress.ip_network("172.16.0.0/12")
WSL_MIRROR = Path("/sys/class/net/loopback0")  # there only when WSL is given the addresses of Windows
_WSL_RESOLVER = ipaddress.ip_address("10.255.255.254")  # on the loopback interface

AddressKind = Literal["lan", "container", "virtual-machine", "vpn", "wsl", "loopback", "no-network", "gone"]
IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address


@dataclass(eq=False)
class BadAddress(Failure):
    text: str
    part: Literal["host", "port"]


@dataclass(frozen=True, slots=True)
class Address:
    host: str
    port: int = DEFAULT_PORT
    place: str = ""  # if the host is a relay: where the table waits there

    def __str__(self) -> str:
        return self.host if self.port == DEFAULT_PORT else self.with_port

    @property
    def with_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def quoted(self) -> str:
        """For any shell. Double quotes are those that sh, fish, cmd and PowerShell share; zsh expands brackets."""
        return f'"{self}"' if ":" in self.host else str(self)


@dataclass(frozen=True, slots=True)
class OwnAddress:
    ip: str
    kind: AddressKind


@dataclass(frozen=True, slots=True)
class Attachment:
    """One address of one of this machine's interfaces."""

    ip: IPAddress
    prefix: int
    kind: AddressKind
    interface: str
    index: int | None  # an interface that is made again, as a VPN's is, has a new one

    def reaches(self, host: str) -> bool:
        """Is that address on this network?"""
        ip = as_ip(host)
        return ip is not None and ip in ipaddress.ip_network((self.ip, self.prefix), strict=False)


def parse_address(text: str, usual_port: int = DEFAULT_PORT) -> Address:
    """Takes a name, an IPv4 or an IPv6 address, each with or without a port."""
    folded = unicodedata.normalize("NFKC", text)
    host = "".join(str(unicodedata.decimal(c, c)) for c in folded if unicodedata.category(c) != "Cf").strip(
        " \t\r\n'\""
    )
    port = None
    if bracketed := re.fullmatch(r"\[([^]]*)](?::(.*))?", host):
        host, port = bracketed.groups()
    elif host.count(":") == 1:
        host, port = host.split(":")
    if port is not None and not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) < 2**16):
        raise BadAddress(text, "port")
    if not is_host(host):
        raise BadAddress(text, "host")
    return Address(host, int(port or usual_port))


def address_in(text: str) -> str:
    """People paste the whole line from the host's screen, with its command and its comment."""
    command = re.search(r"(?:p2pspite\s+(?:join|watch)|--address)\s", text)
    return text[command.end() if command else 0 :].partition("#")[0].strip(" \t`")


def is_host(host: str) -> bool:
    bare, percent, zone = host.partition("%")
    if ip := as_ip(bare):
        return not percent or (ip.version == 6 and bool(_ZONE.fullmatch(zone)))
    # The resolver would read 192.168.1 as 192.168.0.1, and a slip of the finger would dial a stranger.
    return len(host) < 254 and bool(_HOST_NAME.fullmatch(host)) and not re.fullmatch("[0-9.]+", host)


def as_ip(host: str) -> IPAddress | None:
    try:
        ip = ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, ipaddress.IPv6Address) else ip


def is_loopback(host: str) -> bool:
    ip = as_ip(host)
    return ip.is_loopback if ip else host.lower().rstrip(".") == "localhost"


def is_nearby(host: str) -> bool:
    """Is that IP address a private one, or on one of this machine's own networks?"""
    if not (ip := as_ip(host)):
        return False
    if ip.is_loopback or ip.is_link_local or any(ip in ipaddress.ip_network(block) for block in _PRIVATE):
        return True
    if isinstance(ip, ipaddress.IPv6Address):  # a network is a /64, whatever the system says; Teredo's is the world's
        return not ip.teredo and any(
            replace(one, prefix=64).reaches(host) for one in attachments() if one.ip.version == 6
        )
    return any(one.reaches(host) for one in attachments() if one.prefix >= 8)  # a tunnel may claim every address


def is_everywhere(bind: str) -> bool:
    ip = as_ip(bind)
    return ip.is_unspecified if ip else not bind


def own_addresses(bind: str) -> list[OwnAddress]:
    """Where a host that listens on `bind` can be reached. Nothing is sent to find out, and no name is looked up."""
    if is_loopback(bind):
        return [OwnAddress(bind, "loopback")]
    wanted, machine = as_ip(bind), attachments()
    found = listened_on(bind, machine)
    if not is_everywhere(bind):
        return [OwnAddress(bind, found[0].kind if found else "gone" if wanted and machine else "lan")]
    alone = OwnAddress("::1" if wanted and wanted.version == 6 else "127.0.0.1", "no-network")
    return list(dict.fromkeys(OwnAddress(str(one.ip), one.kind) for one in found)) or [alone]


def listened_on(bind: str, machine: Iterable[Attachment]) -> list[Attachment]:
    """Those at which another machine may reach a host that listens on `bind`, with the likeliest first."""
    wanted, zone = as_ip(bind), bind.partition("%")[2]
    outward = [one for one in machine if not one.ip.is_loopback]
    if not is_everywhere(bind):
        return [one for one in outward if one.ip == wanted and zone in ("", one.interface, str(one.index))]
    found = [
        one
        for one in outward
        # An IPv6 link-local address is no use without the name of the guest's interface, which a host cannot know.
        if not (one.ip.version == 6 and one.ip.is_link_local) and (wanted is None or one.ip.version == wanted.version)
    ]
    found.sort(key=lambda one: (one.kind != "lan", one.ip.version, one.ip.is_link_local, not one.ip.is_private))
    return found


def nearest_first(addresses: Iterable[Address]) -> tuple[Address, ...]:
    """Another machine's addresses, with those on our own LAN first. Its container bridge may well have our address."""
    lans = [one for one in attachments() if one.kind == "lan"]
    return tuple(sorted(addresses, key=lambda address: not any(lan.reaches(address.host) for lan in lans)))


def attachments() -> list[Attachment]:
    """Empty if the system will not say."""
    import ifaddr

    try:
        adapters = list(ifaddr.get_adapters())
    except Exception:  # besides OSError, it fails on a name that is not UTF-8 and on an address without a mask
        return []
    behind_windows = _is_behind_windows()
    found = []
    for adapter in adapters:
        for given in adapter.ips:
            ip = as_ip(given.ip if isinstance(given.ip, str) else given.ip[0])
            if not ip or (ip == _WSL_RESOLVER and adapter.name == "lo"):
                continue
            kind = _kind(ip, f"{adapter.name}\n{adapter.nice_name}\n{given.nice_name}")
            # Windows takes a /20 from 192.168 when 172.16 is in use. Any other address is a bridge's, and on the LAN.
            if behind_windows and kind == "lan" and (ip in _WSL_NAT or given.network_prefix == 20):
                kind = "wsl"
            prefix = min(given.network_prefix, ip.max_prefixlen)  # Windows says 255 when it does not know
            found.append(Attachment(ip, prefix, kind, adapter.name, adapter.index))
    return found


def _is_behind_windows() -> bool:
    """Is this WSL 2 with a network of its own? WSL 1, whose kernel ends in "-Microsoft", shares that of Windows."""
    return bool(re.search("microsoft-standard|WSL2", platform.release())) and not WSL_MIRROR.exists()


def _kind(ip: IPAddress, names: str) -> AddressKind:
    kinds = (kind for kind, pattern in _KINDS.items() if re.search(pattern, names, re.IGNORECASE | re.MULTILINE))
    return next(kinds, "vpn" if ip in _CARRIER_NAT else "lan")
