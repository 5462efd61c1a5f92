"""The page's files, events down and messages up, for callers who are all strangers until a message opens.

Hypercorn is given one connection at a time. Its own loop would take any number of them, and could not be cancelled
while one had stopped reading.
"""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from html import escape
from http import HTTPStatus
from string import Template
from typing import Any

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ASGIReceiveCallable, ASGISendCallable

from p2pspite.net import tcp
from p2pspite.net.addresses import BadAddress, as_ip, is_nearby, parse_address
from p2pspite.tasks import Allowance, beside
from p2pspite.text import browser
from p2pspite.text.language import catalogue, for_html, speaking
from p2pspite.text.locales import first_known

from .. import read
from .device import NONCE, Channel, Device, as_text

LONGEST_BODY = 2**14
MOST_CONNECTIONS = 64
STRANGER_SECONDS = 10  # for a connection on which no message has opened
PING_SECONDS, SILENCE_SECONDS = 3, 12  # the page answers each ping
BURST, PER_SECOND = 100, 10  # strangers' requests from one address; opening the page takes a dozen
_MOST_ADDRESSES = 1000
_TYPES = {"js": "text/javascript", "css": "text/css"}
FILES = (
    "cards.js",
    "cards.css",
    "board.js",
    "board.css",
    "live/live.css",
    *(f"live/{name}.js" for name in "main wire seal table sheet".split()),
)
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


@dataclass(eq=False, slots=True)
class _Stream:
    """An event stream, from before it is known whose it is."""

    nonce: bytes
    connection: trio.CancelScope
    language: str
    attached: trio.Event = field(default_factory=trio.Event)
    holder: tuple[Device, Channel] | None = None


class _Refused(Exception):
    def __init__(self, status: HTTPStatus) -> None:
        self.status = status


class Server:
    def __init__(self, listeners: list[trio.SocketListener], for_phones: bool) -> None:
        self._listeners, self.port, self._for_phones = listeners, tcp.port_of(listeners), for_phones
        self.devices: list[Device] = []
        self._config = Config.from_mapping(
            errorlog=None, include_server_header=False, keep_alive_timeout=SILENCE_SECONDS, h2_max_concurrent_streams=1
        )
        self._connections: dict[trio.CancelScope, str] = {}  # with their addresses. A stranger's has a deadline.
        self._trusted: set[trio.CancelScope] = set()
        self._streams: dict[str, _Stream] = {}  # by the path that takes their messages
        self._allowances: dict[str, Allowance] = {}

    async def run(self) -> None:
        await tcp.serve(self._listeners, self._connect)

    async def _connect(self, stream: Any, address: str) -> None:
        async def hang_up() -> None:
            try:
                await trio.sleep_forever()
            finally:
                stream.socket.close()

        async def application(request: Any, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
            if request["type"] == "http":
                await self._answer(request, receive, send, connection)

        if len(self._connections) >= MOST_CONNECTIONS:  # as at the table's own door, the newcomer is not the one to go
            crowd = Counter(self._connections.values())
            dropped = min(self._connections, key=lambda one: (one in self._trusted, -crowd[self._connections[one]]))
            del self._connections[dropped]
            dropped.cancel()
        with trio.move_on_after(STRANGER_SECONDS if is_nearby(address) else 0) as connection:
            self._connections[connection] = address
            try:
                async with beside(hang_up):
                    await TCPServer(ASGIWrapper(application), self._config, WorkerContext(None), {}, stream).run()
            except* Exception:
                pass  # whatever a stranger can provoke in HTTP must not end the game
            finally:
                self._connections.pop(connection, None)
                self._trusted.discard(connection)

    async def _answer(
        self, request: Any, receive: ASGIReceiveCallable, send: ASGISendCallable, connection: trio.CancelScope
    ) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in request["headers"]}
        language, path = first_known(headers.get("accept-language", "").split(",")), request["path"]
        try:
            self._require_own_site(request["method"], headers)
            if request["method"] == "POST":
                await self._take(path, await _body(headers, receive), connection)
                return await _respond(send, HTTPStatus.NO_CONTENT)
            if not self._allows(request["client"][0]):
                raise _Refused(HTTPStatus.TOO_MANY_REQUESTS)
            if path == "/events":
                return await self._stream(_Stream(os.urandom(NONCE), connection, language), receive, send)
            if path[1:] not in FILES:  # a mistyped link too gets the page, which says what to do
                with speaking(catalogue(language)) if self._for_phones else nullcontext():
                    status = HTTPStatus.OK if path == "/" else HTTPStatus.NOT_FOUND
                    return await _respond(send, status, "text/html", _first_page())
            await _respond(send, HTTPStatus.OK, _TYPES[path.rpartition(".")[2]], read(path[1:]))
        except _Refused as refused:
            if refused.status == HTTPStatus.TOO_MANY_REQUESTS or not self._allows(request["client"][0]):
                refused.status = HTTPStatus.TOO_MANY_REQUESTS
                await trio.sleep(1)  # so that a flood waits on few connections, and takes no time from the game
            await _respond(send, refused.status, text=refused.status.phrase, closes=True)

    def _require_own_site(self, method: str, headers: dict[str, str]) -> None:
        """Another site can have a browser call here: by a name that it has pointed at us, or from its own page."""
        host = headers.get("host", "")
        try:
            called = parse_address(host, 80).host
        except BadAddress:
            raise _Refused(HTTPStatus.BAD_REQUEST) from None
        if not (as_ip(called) or called == "localhost"):
            raise _Refused(HTTPStatus.MISDIRECTED_REQUEST)
        if method not in ("GET", "POST"):
            raise _Refused(HTTPStatus.METHOD_NOT_ALLOWED)
        if headers.get("origin", "" if method == "POST" else f"http://{host}") != f"http://{host}":
            raise _Refused(HTTPStatus.BAD_REQUEST)

    def _allows(self, address: str) -> bool:
        if len(self._allowances) > _MOST_ADDRESSES:
            self._allowances.clear()
        return self._allowances.setdefault(address, Allowance(BURST, PER_SECOND)).spend()

    async def _take(self, path: str, body: bytes, connection: trio.CancelScope) -> None:
        if not (stream := self._streams.get(path)):
            raise _Refused(HTTPStatus.GONE)
        if not stream.holder:
            found = ((device, device.attach(stream.nonce, body, stream.language)) for device in self.devices)
            stream.holder = next(((device, channel) for device, channel in found if channel), None)
            if not stream.holder:
                raise _Refused(HTTPStatus.FORBIDDEN)
            stream.attached.set()
            return self._trust([connection, stream.connection])
        device, channel = stream.holder
        if channel.scope.cancel_called or (message := channel.open(body)) is None:
            raise _Refused(HTTPStatus.CONFLICT)
        if not channel.allowance.spend():
            raise _Refused(HTTPStatus.TOO_MANY_REQUESTS)
        self._trust([connection])
        channel.scope.deadline = trio.current_time() + SILENCE_SECONDS
        with suppress(ValueError, RecursionError):  # the answer to a ping is empty
            await device.post.send(json.loads(message))
        return None

    def _trust(self, connections: Sequence[trio.CancelScope]) -> None:
        for connection in [one for one in connections if one in self._connections]:
            connection.deadline = float("inf")
            self._trusted.add(connection)

    async def _stream(self, stream: _Stream, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        async def emit(data: bytes) -> None:
            await send({"type": "http.response.body", "body": f"data: {as_text(data)}\n\n".encode(), "more_body": True})

        async def until_closed() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            stream.connection.cancel()

        self._streams[path := f"/say/{as_text(stream.nonce)}"] = stream
        try:
            async with beside(until_closed):
                await _begin(send, HTTPStatus.OK, "text/event-stream", closes=True)
                await emit(stream.nonce)
                await stream.attached.wait()
                assert stream.holder
                (device, channel), sent = stream.holder, b""
                channel.scope.deadline = trio.current_time() + SILENCE_SECONDS
                async with beside(lambda: _end_with(channel, stream.connection)):
                    while True:
                        with trio.move_on_after(PING_SECONDS):
                            await device.shown.until(lambda: device.view not in (sent, b""))  # noqa: B023
                        news, sent = device.view * (device.view != sent), device.view
                        await emit(channel.seal(news))
        finally:
            del self._streams[path]
            if stream.holder:
                stream.holder[0].detach(stream.holder[1])


async def _end_with(channel: Channel, connection: trio.CancelScope) -> None:
    with channel.scope:
        await trio.sleep_forever()
    connection.cancel()


def _first_page() -> str:
    """It has the few sentences that are needed before the channel is open."""
    texts = {key: escape(text) for key, text in (for_html() | browser.before_the_table()).items()}
    return Template(read("live/live.html")).substitute(texts, shapes=read("shapes.svg"))


async def _body(headers: dict[str, str], receive: ASGIReceiveCallable) -> bytes:
    length, body = headers.get("content-length", ""), b""
    if not (length.isdecimal() and len(length) < 10 and int(length) <= LONGEST_BODY) or "transfer-encoding" in headers:
        raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    while (part := await receive())["type"] == "http.request":
        body += part["body"]
        if not part["more_body"]:
            break
    return body


async def _begin(send: ASGISendCallable, status: HTTPStatus, kind: str, closes: bool) -> None:
    headers = _HEADERS | {"content-type": f"{kind}; charset=utf-8"} | ({"connection": "close"} if closes else {})
    pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": int(status), "headers": pairs})


async def _respond(
    send: ASGISendCallable, status: HTTPStatus, kind: str = "text/plain", text: str = "", closes: bool = False
) -> None:
    await _begin(send, status, kind, closes)
    await send({"type": "http.response.body", "body": text.encode(), "more_body": False})
