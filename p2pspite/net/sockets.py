"""Listening and dialling, with the system's errors put into words."""

import errno
import os
import socket
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import trio

from .addresses import Address
from .errors import LinkDown, LinkError

DIAL_SECONDS = 8
_BACKLOG = 1024
_TRIES_FOR_A_FREE_PORT = 5

Handler = Callable[[trio.abc.Stream, str], Awaitable[None]]


async def listen(bind: str, port: int) -> list[trio.SocketListener]:
    """Listeners on one port for every address that `bind` stands for. trio's own would each take a different port 0."""
    try:
        found = await trio.socket.getaddrinfo(bind or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError):
        raise LinkError(f"Cannot listen on {bind!r}: it is not an address. Leave out --bind to use them all.") from None
    places = sorted({(family, place) for family, _, _, _, place in found})
    for tries_left in reversed(range(1 if port else _TRIES_FOR_A_FREE_PORT)):
        try:
            return await _bind_all(places)
        except OSError as error:
            if not tries_left:
                raise _listen_error(error, bind, port) from None
    raise AssertionError


async def serve(listeners: list[trio.SocketListener], handler: Handler) -> None:
    async def handle(stream: trio.SocketStream) -> None:
        try:
            address = str(stream.socket.getpeername()[0])
        except OSError:
            return  # a scanner, gone already
        await handler(stream, address)

    await trio.serve_listeners(handle, listeners)


async def dial(address: Address) -> tuple[trio.abc.Stream, str]:
    """A stream, and the IP address that it reached. trio turns Nagle's algorithm off."""
    try:
        with trio.fail_after(DIAL_SECONDS):
            stream = await trio.open_tcp_stream(address.host, address.port)
    except (socket.gaierror, UnicodeError):
        raise LinkDown(
            f"No machine called {address.host} is known here. Check the spelling, or use the host's IP address."
        ) from None
    except trio.TooSlowError:
        raise _dial_error(address, "timed out") from None
    except OSError as error:
        cause = error.__cause__ or error
        cause = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else cause
        number = getattr(cause, "errno", None)
        reason = "was refused" if number == errno.ECONNREFUSED else f"failed ({os.strerror(number or errno.EIO)})"
        raise _dial_error(address, reason) from None
    with suppress(OSError):
        return stream, str(stream.socket.getpeername()[0])
    return stream, address.host


async def _bind_all(places: Sequence[tuple[socket.AddressFamily, tuple[Any, ...]]]) -> list[trio.SocketListener]:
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


def _listen_error(error: OSError, bind: str, port: int) -> LinkError:
    if error.errno == errno.EADDRINUSE:
        return LinkError(
            f"Port {port} is already in use, perhaps by another table. Close that, or host with another --port."
        )
    if error.errno == errno.EADDRNOTAVAIL:
        return LinkError(
            f"{bind} is not an address of this machine. Name one that is, with `host --bind` or `resume --address`."
        )
    return LinkError(f"Cannot listen on port {port}: {error.strerror}. Try a --port above 1024.")


def _dial_error(address: Address, reason: str) -> LinkDown:
    return LinkDown(
        f"The connection to {address} {reason}. Check that the host is running, that the address is right, "
        f"and that the host's firewall allows TCP port {address.port}."
    )
