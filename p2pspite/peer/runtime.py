"""All that a seat takes from the world besides its links. The fault simulation hands in another."""

import os
from collections import deque
from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import TypeVar, TypeVarTuple

import trio

from p2pspite.net import tcp
from p2pspite.net.addresses import Address
from p2pspite.protocol.header import Participant
from p2pspite.protocol.identity import Identity
from p2pspite.store.folder import Folder
from p2pspite.store.identity import identity_of

R = TypeVar("R")
Arguments = TypeVarTuple("Arguments")

_REMEMBERED = 32  # entries; the seats in one process are never further apart


class Runtime:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._made = deque[bytes](maxlen=_REMEMBERED)

    def for_computers(self) -> "Runtime":
        """The same process, with the computers' folder and key."""
        runtime = copy(self)
        runtime.folder = self.folder.computer
        vars(runtime).pop("identity", None)
        return runtime

    @cached_property
    def identity(self) -> Identity:
        """Blocks the first time."""
        return identity_of(self.folder, self.random)

    def participant(self, name: str, computer: bool = False) -> Participant:
        """This machine's player, with a fresh nonce."""
        return Participant(self.identity.key, name, self.random(32), computer)

    def random(self, size: int) -> bytes:
        return os.urandom(size)

    def note_made(self, signed: bytes) -> None:
        self._made.append(signed)

    def made_here(self, signed: bytes) -> bool:
        """Whether this very process made the entry, and so need not check its proofs."""
        return signed in self._made.copy()  # another seat's thread may be adding to it

    async def blocking(self, work: Callable[[*Arguments], R], *arguments: *Arguments) -> R:
        """Wait for proofs or the disk, while the screen and the pings go on."""
        return await trio.to_thread.run_sync(work, *arguments)

    async def dial(self, address: Address) -> tuple[trio.abc.Stream, str]:
        return await tcp.dial(address)
