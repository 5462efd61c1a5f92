"""All that a seat takes from the world: a folder, a transport, randomness and threads. A test hands in its own."""

import os
from collections import deque
from collections.abc import Callable
from copy import copy
from functools import cached_property

import trio

from p2pspite.net.tcp import Tcp
from p2pspite.net.transport import Transport
from p2pspite.protocol.header import Participant
from p2pspite.protocol.identity import Identity
from p2pspite.store import files
from p2pspite.store.folder import Folder
from p2pspite.store.identity import identity_of
from p2pspite.tasks import Arguments, R

_REMEMBERED = 32  # entries; the seats in one process are never further apart


class Runtime:
    def __init__(self, folder: Folder, transport: Transport | None = None) -> None:
        self.folder, self.transport = folder, transport or Tcp()
        self._made = deque[bytes](maxlen=_REMEMBERED)

    def at(self, folder: Folder, same_key: bool = False) -> "Runtime":
        """The same process, with another folder, and usually with that folder's key."""
        runtime = copy(self)
        runtime.folder = folder
        if same_key:
            runtime.identity = self.identity
        else:
            vars(runtime).pop("identity", None)
        return runtime

    @cached_property
    def identity(self) -> Identity:
        """Blocks the first time."""
        return identity_of(self.folder, self.random)

    async def prepare(self) -> None:
        """Nobody is kept waiting at a table whose match could not be saved."""
        await self.blocking(files.require_writable, self.folder.path)
        await self.blocking(lambda: self.identity)  # on a first run it has to be made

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
