"""The ways in which bytes from a peer or a file can be wrong, which differ in who can be blamed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:  # `--help` imports this module, and has no use for libsodium
    from p2pspite.deck.group import ProofError
    from p2pspite.game.errors import IllegalMove

Rule = Literal[
    "form", "kind", "commit", "key", "shuffle", "shares", "pass", "mix", "card", "move", "seed", "order", "ace",
    "twice", "turn",  # in formats 1 and 2
]  # fmt: skip


class Failure(Exception):
    """Something expected went wrong. It carries facts, which `text.errors` turns into the cause and the next step."""


@dataclass(eq=False)
class Malformed(Exception):
    """Bytes are not the one encoding of what they should be."""

    why: Literal[
        "array",
        "nesting",
        "type",
        "padded",
        "length",
        "choice",
        "items",
        "fields",
        "key",
        "kind",
        "pairs",
        "set-up",
        "format-1",
    ]
    wanted: str = ""  # the name of the type


@dataclass(eq=False)
class NeedsNewer(Failure):
    """Rules are well formed, but one has a name or a value that only a later release can know."""

    rule: str  # its name, as the other side wrote it


@dataclass(eq=False)
class Damage(Exception):
    """Bytes that do not belong where they stand. Anybody could have put them there, so nobody is blamed."""

    why: Literal[
        "no-header",
        "header",
        "other-header",
        "second-header",
        "frame",
        "no-entry",
        "after-the-end",
        "too-long",
        "signature",
        "elsewhere",
        "copy",
        "no-evidence",
        "gone",
        "out-of-turn",
        "twice",
    ]
    original: int = 0  # the position of the entry that it is a copy of, or would replace
    malformed: Malformed | None = None  # what is wrong with the header


@dataclass(eq=False)
class NotARecord(Exception):
    """The bytes do not begin as a record that this release can read."""

    format: int | None = None  # if they are a record of another format
    newer: NeedsNewer | None = None  # if they are a record under a later release's house rule


@dataclass(frozen=True, slots=True)
class Offence:
    """What a signer did wrong, where the fault is not in a proof, a move or an encoding."""

    what: Literal[
        "twice",
        "out-of-turn",
        "not-due",
        "copied-commitment",
        "cancelling-key",
        "share-count",
        "slot",
        "face",
        "other-seed",
        "unseeded-key",
        "unseeded-shuffle",
        "kept-ace",
    ]
    given: int | str = 0  # what it sent, and what should have stood there
    due: int | str = 0


@dataclass(eq=False)
class BrokenRule(Exception):
    """An entry breaks the rule of this name in protocol.md. The referee knows whose entry it is."""

    rule: Rule
    cause: "Offence | ProofError | IllegalMove | Malformed"


@dataclass(frozen=True, slots=True)
class Violation:
    """A seat's signature stands on an entry that an honest program never signs."""

    seat: int
    position: int
    rule: Rule
    cause: "Offence | ProofError | IllegalMove | Malformed"


class Fork(Failure):
    """Two records of a match cannot both be right."""


class LinkError(Failure):
    """A link has failed, and trying again would not help unless a subclass says so."""


@dataclass(eq=False)
class Garbled(LinkError):
    """The other side sent what the protocol does not allow here."""

    what: Literal[
        "size",
        "message",
        "untimely",
        "entry",
        "first-entry",
        "header",
        "hello",
        "spake",
        "certificate",
        "roster",
        "nonce",
        "chat",
    ]
    which: int | str = ""  # the size, the kind of message, or the entry's position
    cause: Malformed | Damage | None = None


@contextmanager
def ungrouped() -> Iterator[None]:
    """trio wraps an error in a group for each nursery that it leaves. Expected ones come out bare, the first alone."""
    try:
        yield
    except BaseExceptionGroup as group:
        errors = list(_leaves(group))
        if len(errors) == 1 or all(isinstance(error, Failure | OSError) for error in errors):
            raise errors[0] from None
        raise


def _leaves(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from _leaves(inner)
    else:
        yield error
