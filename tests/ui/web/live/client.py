"""The page's side of the sealed channel, over bare HTTP."""

import base64
import json
import re
from itertools import count

import trio
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2pspite.ui.web.live.device import derive
from tests.players import PATIENCE


def raw(port, method="GET", path="/", body=b"", **headers):
    own = f"127.0.0.1:{port}"
    headers = {"host": own, "origin": f"http://{own}", "content-length": len(body)} | headers
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items() if value is not None)]
    return "\r\n".join([*lines, "", ""]).encode() + body


async def answer_to(port, request):
    """The status and the head of the answer."""
    async with await trio.open_tcp_stream("127.0.0.1", port) as stream:
        await stream.send_all(request)
        with trio.fail_after(PATIENCE):
            head = await stream.receive_some()
    return int(head[9:12]), head.decode()


def key_in(link):
    return base64.urlsafe_b64decode(link.partition("#")[2] + "==")


class Client:
    @classmethod
    async def calling(cls, port, key, language="en"):
        self = cls()
        self.port, self.stream, self._unread = port, await trio.open_tcp_stream("127.0.0.1", port), b""
        await self.stream.send_all(raw(port, path="/events", **{"accept-language": language}))
        text = await self._event()
        self.path, nonces = f"/say/{text.decode()}", (base64.urlsafe_b64decode(text), bytes(range(12)))
        self._up, self._down = (ChaCha20Poly1305(derive(key, *nonces, way)) for way in (b"up", b"down"))
        self._sent, self._received, self.device_key = count(), count(), derive(key, *nonces, b"device")
        self.hello = nonces[1] + self.sealed(b"")
        self.status = await self.post(self.hello)
        return self

    def sealed(self, message):
        return self._up.encrypt(next(self._sent).to_bytes(12), message, None)

    async def post(self, body):
        return (await answer_to(self.port, raw(self.port, "POST", self.path, body)))[0]

    async def say(self, **message):
        assert await self.post(self.sealed(json.dumps(message).encode())) == 204

    async def view(self, condition=lambda _: True):
        """None once the stream has ended."""
        while (text := await self._event()) is not None:
            self.last = self._down.decrypt(
                next(self._received).to_bytes(12), base64.urlsafe_b64decode(text + b"=="), None
            )
            if self.last and condition(view := json.loads(self.last)):
                return view
        return None

    async def _event(self):
        with trio.fail_after(PATIENCE):
            while not (found := re.search(rb"data: (.*)\n\n", self._unread)):
                if not (more := await self.stream.receive_some()):
                    return None
                self._unread += more
        self._unread = self._unread[found.end() :]
        return found[1]
