"""The header as each format lays it out.

A schema here is frozen once it is released: its fields, their order and their ranges are bytes in people's records.
So it repeats what `Rules` and `Header` say, on purpose. Those may gain a field or a wider range, and no record changes.
What else differs in formats 1 and 2 is in `old_game`.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Literal

from p2pspite.game.rules import Rules

from . import codec
from .errors import Malformed
from .identity import PublicKey, is_sound

FORMAT = 3  # of every new match
RECORD_FORMATS = range(1, FORMAT + 1)  # those that this release reads and resumes
LINK_VERSION = 3


def format_of(header: bytes) -> int:
    """What an encoded header says that it is, sound or not."""
    return int.from_bytes(header[1:2])


@dataclass(frozen=True, slots=True)
class RulesV1:
    payoff: Annotated[int, range(5, 31)]
    centre_stacks: Literal[3, 4]
    completed: Literal["under", "into"]
    jokers: bool
    wild_ace: bool
    forced_aces: bool
    stock_out: Literal["draw", "fewest"]
    undo: bool
    match_to: Annotated[int, range(1001)]

    @classmethod
    def of(cls, rules: Rules) -> "RulesV1":
        return cls(*(getattr(rules, field.name) for field in fields(cls)))

    @classmethod
    def can_say(cls, rules: Rules) -> bool:
        with suppress(Malformed):
            return codec.decode(codec.encode(cls.of(rules)), cls).as_rules() == rules
        return False

    def as_rules(self) -> Rules:
        return Rules(**asdict(self))


@dataclass(frozen=True, slots=True)
class PlayerV1:
    key: PublicKey
    name: Annotated[str, range(1, 257)]
    nonce: Annotated[bytes, 32]

    def __post_init__(self) -> None:
        if not is_sound(self.key):
            raise Malformed("key")


@dataclass(frozen=True, slots=True)
class HeaderV1:
    format: Literal[1]
    rules: RulesV1
    players: tuple[PlayerV1, PlayerV1]


Pairs = tuple[tuple[Annotated[str, range(1, 65)], codec.Plain], ...]  # `rule_pairs` says which, and what they mean


@dataclass(frozen=True, slots=True)
class PlayerV2(PlayerV1):
    computer: bool


@dataclass(frozen=True, slots=True)
class HeaderV2:
    """That of format 3 too."""

    format: Literal[2, 3]
    rules: Pairs
    players: tuple[PlayerV2, ...]
