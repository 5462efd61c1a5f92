"""Who plays, and by which rules. The header's hash names the match, and every signature hangs from it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from p2pspite.game.rules import Rules

from . import codec
from .errors import Malformed
from .header_formats import FORMAT, HeaderV1, HeaderV2, RulesV1, format_of
from .identity import PublicKey
from .printable import printable
from .rule_pairs import pairs_of, rules_of

HOST = 0
LONGEST_NAME = 256  # bytes

Hash = Annotated[bytes, 32]
Nonce = Annotated[bytes, 32]
Name = Annotated[str, range(1, LONGEST_NAME + 1)]


@dataclass(frozen=True, slots=True)
class Participant:
    key: PublicKey
    name: Name
    nonce: Nonce
    computer: bool = False  # the host runs this seat, by its own word


@dataclass(frozen=True)
class Header:
    rules: Rules
    players: tuple[Participant, ...]  # by seat
    format: int = FORMAT

    def __post_init__(self) -> None:
        if len(self.players) != self.rules.players:
            raise ValueError(f"{len(self.players)} players at a table for {self.rules.players}")

    @classmethod
    def decode(cls, data: bytes) -> "Header":
        """Or Malformed, or NeedsNewer."""
        if format_of(data) == 1:
            first = codec.decode(data, HeaderV1)
            return cls(first.rules.as_rules(), tuple(Participant(p.key, p.name, p.nonce) for p in first.players), 1)
        schema = codec.decode(data, HeaderV2)
        rules = rules_of(schema.rules, len(schema.players))
        if schema.format == 2 and RulesV1.can_say(rules):
            raise Malformed("format-1")
        return cls(rules, tuple(Participant(p.key, p.name, p.nonce, p.computer) for p in schema.players), schema.format)

    def encode(self) -> bytes:
        if self.format == 1:
            return codec.encode([1, RulesV1.of(self.rules), [(p.key, p.name, p.nonce) for p in self.players]])
        return codec.encode([self.format, pairs_of(self.rules), self.players])

    @cached_property
    def match_id(self) -> Hash:
        return hashlib.sha256(self.encode()).digest()

    @property
    def names(self) -> tuple[str, ...]:
        """The names, safe to show."""
        return tuple(printable(player.name) for player in self.players)

    @property
    def computers(self) -> tuple[int, ...]:
        """The seats that the host says it runs. Format 1 does not tell."""
        return tuple(seat for seat, player in enumerate(self.players) if player.computer)

    @property
    def shared_machines(self) -> tuple[tuple[int, ...], ...]:
        """Each group of people's seats that have one key, and so one machine, which holds all their hands."""
        return seats_sharing([None if player.computer else player.key for player in self.players])

    @property
    def check_code(self) -> str:
        """Eight digits to compare aloud. Names and rules are left out: a relay could vary them until the codes met."""
        keys, nonces = [player.key for player in self.players], [player.nonce for player in self.players]
        digest = hashlib.sha256(b"".join([b"p2pspite/1/check", *keys, *nonces])).digest()
        digits = f"{int.from_bytes(digest) % 10**8:08}"
        return f"{digits[:4]} {digits[4:]}"


def seats_sharing(keys: Sequence[PublicKey | None]) -> tuple[tuple[int, ...], ...]:
    groups = (tuple(seat for seat, other in enumerate(keys) if other == key) for key in dict.fromkeys(keys) if key)
    return tuple(group for group in groups if len(group) > 1)


def pledge_of(nonce: Nonce) -> Hash:
    """What binds a seat to its nonce before it sees the others', so that nobody can steer the check code."""
    return hashlib.sha256(b"p2pspite/1/pledge" + nonce).digest()


def announced_rules(rules: Rules) -> str:
    """The `rules` of an announcement. It goes on the wire and into JSON, so it is the same in every language."""
    name = rules.rule_set or "house rules"
    return f"{name}, match to {rules.match_to}" if rules.match_to else name
