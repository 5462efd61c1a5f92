"""The usual transport: listening and dialling over TCP."""

import errno
import socket
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any

import trio

from p2pspite.tasks import in_thread

from . import discovery
from .addresses import Address, OwnAddress, is_loopback, is_nearby, own_addresses
from .discovery import Announcement, FoundTable
from .errors import CannotListen, DialFailed, UnknownHost
from .transport import Handler, Listener, Reach, Transport

DIAL_SECONDS = 8
_BACKLOG = 1024
_TRIES_FOR_A_FREE_PORT = 5

_Place = tuple[socket.AddressFamily, tuple[Any, ...]]


async def listen(bind: str, port: int) -> list[trio.SocketListener]:
    """Listeners on one port for every address that `bind` stands for. trio's own would each take a different port 0."""
    try:
        found = await trio.socket.getaddrinfo(bind or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError):
        raise CannotListen(bind, port, None) from None
    places = sorted({(family, place) for family, _, _, _, place in found})
    for tries_left in reversed(range(1 if port else _TRIES_FOR_A_FREE_PORT)):
        try:
            return await _bind_all(places)
        except OSError as error:
            if not tries_left:
                raise CannotListen(bind, port, error, await _free_port(places)) from None
    raise AssertionError


async def _free_port(places: Sequence[_Place]) -> int | None:
    """A port to advise, which has just been tried. No rule of thumb would do: Windows reserves ranges anywhere."""
    for _ in range(_TRIES_FOR_A_FREE_PORT):
        with suppress(OSError):
            listeners = await _bind_all([(family, (host, 0, *rest)) for family, (host, _, *rest) in places])
            port = port_of(listeners)
            for listener in listeners:
                listener.socket.close()
            return port
    return None


async def serve(listeners: list[trio.SocketListener], handler: Handler) -> None:
    async def handle(stream: trio.SocketStream) -> None:
        try:
            address = str(stream.socket.getpeername()[0])
        except OSError:
            return  # a scanner, gone already
        await handler(stream, address)

    await trio.serve_listeners(handle, listeners)


async def _bind_all(places: Sequence[_Place]) -> list[trio.SocketListener]:
    listeners: list[trio.SocketListener] = []
    with ExitStack() as opened:
        for family, (host, port, *rest) in places:
            try:
                sock = opened.enter_context(trio.socket.socket(family, socket.SOCK_STREAM))
                if sys.platform != "win32":  # there it would let two hosts share the port
                    sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                if family == socket.AF_INET6:
                    sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
                await sock.bind((host, port_of(listeners) if listeners else port, *rest))
            except OSError as error:
                if listeners and error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL):
                    continue  # a machine without IPv6
                raise
            sock.listen(_BACKLOG)
            listeners.append(trio.SocketListener(sock))
        opened.pop_all()
    return listeners


def port_of(listeners: list[trio.SocketListener]) -> int:
    return int(listeners[0].socket.getsockname()[1])


class Tcp(Transport):
    """An origin is an IP address, and tables are found on the LAN."""

    async def dial(self, address: Address) -> tuple[trio.abc.Stream, str]:
        """A stream, and the IP address that it reached. trio turns Nagle's algorithm off."""
        try:
            with trio.fail_after(DIAL_SECONDS):
                stream = await trio.open_tcp_stream(address.host, address.port)
        except (socket.gaierror, UnicodeError):
            raise UnknownHost(address.host) from None
        except trio.TooSlowError:
            raise DialFailed(address, None) from None
        except OSError as error:
            cause = error.__cause__ or error
            cause = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else cause
            raise DialFailed(address, getattr(cause, "errno", None) or errno.EIO) from None
        with suppress(OSError):
            return stream, str(stream.socket.getpeername()[0])
        return stream, address.host

    @asynccontextmanager
    async def listen(self, bind: str, port: int) -> AsyncIterator[Listener]:
        listeners = await listen(bind, port)
        try:
            yield Listener(port_of(listeners), partial(serve, listeners))
        finally:
            for listener in listeners:
                listener.socket.close()

    def reach(self, origin: str) -> Reach:
        return "this-machine" if is_loopback(origin) else "nearby" if is_nearby(origin) else "far"

    async def browse(self) -> list[FoundTable]:
        return await discovery.browse()

    async def announce(self, announcement: Announcement, bind: str, port: int, complain: Callable[[], None]) -> None:
        await discovery.announce(announcement, bind, port, complain)

    async def addresses_changed(self, bind: str, since: list[OwnAddress]) -> list[OwnAddress]:
        """`own_addresses(bind)`, as soon as that differs from `since`."""
        while True:
            await trio.sleep(discovery.CHECK_SECONDS)
            now = own_addresses(bind) if is_loopback(bind) else await in_thread(own_addresses, bind)
            if now != since:
                return now
