"""A player's long-lived Ed25519 key. Each signature covers a label, so that none can be used for another purpose."""

import hashlib
from typing import Annotated, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from p2pspite.deck import group

PublicKey = Annotated[bytes, 32]
Signature = Annotated[bytes, 64]
Purpose = Literal["entry", "handshake", "roster", "chat", "resigning", "lobby-chat"]

# No label begins with another, so the label and the message can simply be joined.
_LABELS: dict[Purpose, bytes] = {
    "entry": b"p2pspite/1/entry",
    "handshake": b"p2pspite/3/handshake",
    "roster": b"p2pspite/3/roster",
    "chat": b"p2pspite/3/chat",
    "resigning": b"p2pspite/3/resigning",
    "lobby-chat": b"p2pspite/3/lobby-chat",
}


class Identity:
    def __init__(self, private: Ed25519PrivateKey) -> None:
        self._private = private
        self.key: PublicKey = private.public_key().public_bytes_raw()

    def sign(self, purpose: Purpose, message: bytes) -> Signature:
        return self._private.sign(_LABELS[purpose] + message)


def is_sound(key: bytes) -> bool:
    """`cryptography` takes the neutral point as a key, and under that one signature fits every message."""
    group.require_safe_library()
    return group.is_member(key)


def has_signed(key: PublicKey, purpose: Purpose, message: bytes, signature: Signature) -> bool:
    """The key must be known to be sound."""
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, _LABELS[purpose] + message)
    except InvalidSignature:
        return False
    return True


def fingerprint(key: PublicKey) -> str:
    return hashlib.sha256(key).digest()[:10].hex("-", 2)
