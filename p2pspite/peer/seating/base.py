"""What the session asks of any seating. It calls all of this from its one task."""

import math
from dataclasses import dataclass

from p2pspite.net.link import Link
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Claim, LobbyMessage, Message

from ..signer import Signer


@dataclass(frozen=True, slots=True)
class Fixed:
    """A match to play, and the links that it takes over, by the seat at the other end."""

    signer: Signer
    links: dict[int, Link]


class Seating:
    runtime: Runtime
    fixed: Fixed | None = None
    saved: Signer | None = None  # a match that is on this side's disk, and may yet come to nothing
    wanted = False  # by this side's player
    deadline = math.inf  # the end of a pause, when the session clears it and calls `advance`

    @property
    def lobby(self) -> LobbyMessage | None:
        """As this side sees it, at a new table."""
        return None

    @property
    def listeners(self) -> dict[int, Link]:
        """Where a line of chat would go now, by the seat at the other end."""
        return {}

    async def advance(self) -> None:
        """Do all that can be done without hearing from anybody."""

    async def receive(self, link: Link, message: Message) -> None:
        raise NotImplementedError

    async def lost(self, link: Link) -> None:
        """A link has ended, or another has taken its place."""

    async def disown(self, key: PublicKey, claim: Claim) -> None:
        """A returning guest is about to be told `unknown`, and will throw its copy of that match away."""
