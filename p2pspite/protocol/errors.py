"""The ways in which bytes from a peer or a file can be wrong, which differ in who can be blamed."""

from dataclasses import dataclass


class Failure(Exception):
    """Something expected went wrong. The message gives a player the cause and the next step."""


class Malformed(Exception):
    """Bytes are not the one encoding of what they should be."""


class Damage(Exception):
    """Bytes that do not belong where they stand. Anybody could have put them there, so nobody is blamed."""


class BrokenRule(Exception):
    """An entry breaks the rule of this name in protocol.md. The referee knows whose entry it is."""

    def __init__(self, rule: str, detail: str) -> None:
        super().__init__(detail)
        self.rule = rule


@dataclass(frozen=True, slots=True)
class Violation:
    """A seat's signature stands on an entry that an honest program never signs."""

    seat: int
    position: int
    rule: str
    detail: str
