"""The page's side of the sealed channel, over bare HTTP."""

import base64
import json
import re
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection
from itertools import count
from typing import Any, Self
from urllib.parse import urlsplit

import trio
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2pspite.ui.web.live.device import derive
from p2pspite.ui.web.live.server import FILES

PATIENCE = 60  # seconds; only a failure waits this long
_HEARTBEAT = 3  # seconds; the laptop hangs up on a page that stays silent

View = dict[str, Any]


def raw(port: int, method: str = "GET", path: str = "/", body: bytes = b"", **headers: object) -> bytes:
    own = f"127.0.0.1:{port}"
    headers = {"host": own, "origin": f"http://{own}", "content-length": len(body)} | headers
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items() if value is not None)]
    return "\r\n".join([*lines, "", ""]).encode() + body


async def answer_to(port: int, request: bytes) -> tuple[int, str]:
    """The status and the head of the answer."""
    async with await trio.open_tcp_stream("127.0.0.1", port) as stream:
        await stream.send_all(request)
        with trio.fail_after(PATIENCE):
            head = await stream.receive_some()
    return int(head[9:12]), head.decode()


def port_in(link: str) -> int:
    return urlsplit(link).port or 80


def key_in(link: str) -> bytes:
    return base64.urlsafe_b64decode(link.partition("#")[2] + "==")


class Client:
    def __init__(self, port: int, stream: trio.SocketStream) -> None:
        self.port, self.stream, self._unread = port, stream, b""
        self._answered = ""  # the last turn that a move was sent for

    @classmethod
    async def calling(cls, port: int, key: bytes, language: str = "en") -> Self:
        self = cls(port, await trio.open_tcp_stream("127.0.0.1", port))
        await self._greet(key, language)
        return self

    async def _greet(self, key: bytes, language: str) -> None:
        await self.stream.send_all(raw(self.port, "GET", "/events", b"", **{"accept-language": language}))
        text = await self._event()
        assert text, "the laptop has hung up"
        self.path, nonces = f"/say/{text.decode()}", (base64.urlsafe_b64decode(text), bytes(range(12)))
        self._up, self._down = (ChaCha20Poly1305(derive(key, *nonces, way)) for way in (b"up", b"down"))
        self._sent, self._received, self.device_key = count(), count(), derive(key, *nonces, b"device")
        self.hello = nonces[1] + self.sealed(b"")
        self.status = await self.post(self.hello)

    def sealed(self, message: bytes) -> bytes:
        return self._up.encrypt(next(self._sent).to_bytes(12), message, None)

    async def post(self, body: bytes) -> int:
        return (await answer_to(self.port, raw(self.port, "POST", self.path, body)))[0]

    async def say(self, **message: object) -> None:
        assert await self.post(self.sealed(json.dumps(message).encode())) == 204

    async def view(self, condition: Callable[[View], object] = lambda _: True) -> View | None:
        """None once the stream has ended."""
        while (text := await self._event()) is not None:
            self.last = self._down.decrypt(
                next(self._received).to_bytes(12), base64.urlsafe_b64decode(text + b"=="), None
            )
            if self.last and condition(view := json.loads(self.last)):
                return View(view)
        return None

    async def _event(self) -> bytes | None:
        with trio.fail_after(PATIENCE):
            while not (found := re.search(rb"data: (.*)\n\n", self._unread)):
                if not (more := await self.stream.receive_some()):
                    return None
                self._unread += more
        self._unread = self._unread[found.end() :]
        return found[1]

    async def next_turn(self) -> View:
        """The table, once this seat is to move and has not yet done so."""

        def is_due(view: View) -> bool:
            return (view["table"] or {}).get("turn") not in (None, self._answered)

        with trio.fail_after(PATIENCE):
            while True:
                with trio.move_on_after(_HEARTBEAT):
                    view = await self.view(is_due)
                    assert view, "the laptop has hung up"
                    return View(view["table"])
                await self.say()

    async def discard(self, table: View) -> str:
        """Returns the card."""
        start, end = max((start, end) for start, ends in table["moves"].items() for end in ends if "side" in end)
        self._answered = table["turn"]
        await self.say(**{"turn": table["turn"], "from": start, "to": end})
        return str(table["piles"][start]["cards"][-1])


async def play_on(link: str, games: int) -> None:
    """So many games, or until the laptop hangs up: the pay-off card if it fits, else any that does, else a discard."""
    client, answered = await Client.calling(port_in(link), key_in(link)), ""
    async with client.stream:
        while games:
            with trio.move_on_after(_HEARTBEAT) as silence:
                view = await client.view()
            if silence.cancelled_caught:
                await client.say()
            elif not view:
                return
            elif sheet := view["sheet"]:
                if "next" in (row["key"] for row in sheet["rows"]) and answered != "next":
                    answered, games = "next", games - 1
                    await client.say(sheet=sheet["name"], key="next")
            elif (table := view["table"]) and table.get("turn", answered) != answered:
                moves = ((start, end) for start, ends in table["moves"].items() for end in ends)
                start, end = min(moves, key=lambda move: ("side" in move[1], "payoff" not in move[0]))
                await client.say(**{"turn": (answered := table["turn"]), "from": start, "to": end})


def open_and_discard(link: str) -> str:
    """What a phone does with a new link: it fetches the page and its files, and ends a turn. Returns the card."""

    async def discard() -> str:
        client = await Client.calling(port_in(link), key_in(link))
        async with client.stream:
            return await client.discard(await client.next_turn())

    with closing(HTTPConnection("127.0.0.1", port_in(link), timeout=PATIENCE)) as laptop:
        for name in ("", *FILES):
            laptop.request("GET", f"/{name}")
            answer = laptop.getresponse()
            assert answer.read() and answer.status == 200, f"/{name} was answered with {answer.status}"
    return trio.run(discard)
