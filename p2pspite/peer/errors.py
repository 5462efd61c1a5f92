"""How a time at the table ends badly, when neither the link nor the disk is at fault."""

from dataclasses import dataclass
from pathlib import Path

from p2pspite.protocol.errors import Failure, Violation


@dataclass(eq=False)
class OpponentCheated(Failure):
    breaches: tuple[Violation, ...]  # the first is the one that is blamed
    names: tuple[str, ...]
    record: Path
