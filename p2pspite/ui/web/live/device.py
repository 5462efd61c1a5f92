"""Whoever holds one link, and the sealed channel to their page. docs/phones.md has the construction.

A page from plain http has no cryptography of the browser's, so it brings ChaCha20-Poly1305, and all is made of that.
Each connection has keys of its own, from a nonce of each side's, so nothing that was recorded is ever good again.
"""

import base64
import json
import os
from collections.abc import Callable
from dataclasses import replace
from itertools import count

import trio
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from p2pspite.net.addresses import Address
from p2pspite.store.phones import Pairing
from p2pspite.tasks import Allowance, Wakeup

NONCE = 12
_LINK_KEY = 16  # bytes, so that the QR code fits a terminal
_PADDED = 2**14  # a view's length must not tell what the hand can play
_MOST_CHANNELS = 3  # tabs
_BURST, _PER_SECOND = 100, 30  # messages


def derive(key: bytes, *parts: bytes) -> bytes:
    """Each part is a nonce, under which the cipher's stream is the next key."""
    for part in parts:
        key = ChaCha20Poly1305(key.ljust(32, b"\0")).encrypt(part.ljust(NONCE, b"\0"), bytes(32), None)[:32]
    return key


def as_text(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Channel:
    """The counters are not sent. A message that is repeated, dropped or out of order does not open."""

    def __init__(self, key: bytes, nonces: tuple[bytes, bytes]) -> None:
        self._up, self._down = (ChaCha20Poly1305(derive(key, *nonces, way)) for way in (b"up", b"down"))
        self._received, self._sent = 0, count()
        self.allowance, self.scope = Allowance(_BURST, _PER_SECOND), trio.CancelScope()

    def open(self, sealed: bytes) -> bytes | None:
        try:
            message = self._up.decrypt(self._received.to_bytes(NONCE), sealed, None)
        except InvalidTag:
            return None
        self._received += 1
        return message

    def seal(self, message: bytes) -> bytes:
        return self._down.encrypt(next(self._sent).to_bytes(NONCE), message, None)


class Device:
    def __init__(self, pairing: Pairing | None, port: int, on_change: Callable[[], None]) -> None:
        self.pairing, self._port, self._on_change = pairing or Pairing(os.urandom(_LINK_KEY)), port, on_change
        self._channels: list[Channel] = []
        self.view, self.shown = b"", Wakeup()
        self.post, self.messages = trio.open_memory_channel[object](0)

    @property
    def is_connected(self) -> bool:
        return bool(self._channels)

    def link(self, address: str) -> str:
        """A browser sends no fragment, so the key is never on the wire."""
        return f"http://{Address(address, self._port).with_port}/#{as_text(self.pairing.key)}"

    def renew(self) -> None:
        self.pairing = Pairing(os.urandom(_LINK_KEY), language=self.pairing.language)
        for channel in list(self._channels):
            self.detach(channel)
        self._on_change()

    def attach(self, ours: bytes, hello: bytes, language: str) -> Channel | None:
        """If the first message is under this device's key. A link's key is then spent, for one that both derive."""
        key, nonces = self.pairing.key, (ours, hello[:NONCE])
        if (channel := Channel(key, nonces)).open(hello[NONCE:]) is None:
            return None
        key = key if self.pairing.is_claimed else derive(key, *nonces, b"device")
        self.pairing = replace(self.pairing, key=key, is_claimed=True, language=language)
        self._channels.append(channel)
        for oldest in self._channels[:-_MOST_CHANNELS]:
            self.detach(oldest)
        self.view = b""  # it may be in another language
        self.refresh()
        self._on_change()
        return channel

    def detach(self, channel: Channel) -> None:
        channel.scope.cancel()
        if channel in self._channels:
            self._channels.remove(channel)
            self._on_change()

    def refresh(self) -> None:
        """Have `show` called soon."""
        raise NotImplementedError

    def show(self, view: object) -> None:
        data = json.dumps(view, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        if (padded := data + b" " * (-len(data) % _PADDED)) != self.view:
            self.view = padded
            self.shown.give()
