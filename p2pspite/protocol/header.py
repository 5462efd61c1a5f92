"""Who plays, and by which rules. The header's hash names the match, and every signature hangs from it."""

import hashlib
from dataclasses import dataclass
from typing import Annotated, Literal

from p2pspite.game.rules import Rules

from . import codec
from .identity import PublicKey, is_sound
from .text import printable

HOST, GUEST = 0, 1
VERSION: Literal[1] = 1
LONGEST_NAME = 256  # bytes

Hash = Annotated[bytes, 32]
Nonce = Annotated[bytes, 32]
Name = Annotated[str, range(1, LONGEST_NAME + 1)]


@dataclass(frozen=True, slots=True)
class Participant:
    key: PublicKey
    name: Name
    nonce: Nonce

    def __post_init__(self) -> None:
        if not is_sound(self.key):
            raise ValueError("a player's key is not a point of prime order")


@dataclass(frozen=True, slots=True)
class Header:
    version: Literal[1]
    rules: Rules
    players: tuple[Participant, Participant]

    @property
    def match_id(self) -> Hash:
        return hashlib.sha256(codec.encode(self)).digest()

    @property
    def names(self) -> tuple[str, str]:
        """The names, safe to show."""
        return printable(self.players[HOST].name), printable(self.players[GUEST].name)

    @property
    def check_code(self) -> str:
        """Eight digits to compare aloud. Names and rules are left out: a relay could vary them until the codes met."""
        host, guest = self.players
        digest = hashlib.sha256(b"p2pspite/1/check" + host.key + guest.key + host.nonce + guest.nonce).digest()
        digits = f"{int.from_bytes(digest) % 10**8:08}"
        return f"{digits[:4]} {digits[4:]}"


def pledge_of(nonce: Nonce) -> Hash:
    """What the host sends before it sees the guest's nonce, so that neither can steer the check code."""
    return hashlib.sha256(b"p2pspite/1/pledge" + nonce).digest()
