"""A host's way in for people from other homes: its code, and its wait at the relay."""

from collections.abc import Callable

import trio

from p2pspite.net import codes, relay
from p2pspite.net.addresses import Address, own_addresses
from p2pspite.net.errors import RelayFailed
from p2pspite.net.link import SILENCE_SECONDS
from p2pspite.net.password import PasswordGate
from p2pspite.net.transport import Handler
from p2pspite.store import meetings
from p2pspite.store.seed_file import Endpoint
from p2pspite.tasks import Wakeup, beside

from .notices import CodeChanged, RelayTrouble
from .player import ByCode, Player
from .runtime import Runtime


class CodeDoor:
    def __init__(self, player: Player, runtime: Runtime, endpoint: Endpoint, is_full: Callable[[], bool]) -> None:
        """The secret is never stored. Once the seats are taken, it is shown only if there can be watchers."""
        assert endpoint.relay
        self._player, self._runtime, self._address = player, runtime, Address(*endpoint.relay)
        self._has_watchers, self._is_full = endpoint.watchers, is_full
        self._code = self._new_code()
        self._is_reached: bool | None = None
        self._trouble, self._stale = "", Wakeup()
        self.gate = PasswordGate(self._code.secret, self._change_code)

    @property
    def _invites(self) -> bool:
        return self._has_watchers or not self._is_full()

    async def run(self, answer: Handler) -> None:
        async def answer_and_doubt(stream: trio.abc.Stream, origin: str) -> None:
            began = trio.current_time()
            await answer(stream, origin)
            if trio.current_time() > began + SILENCE_SECONDS:  # what has cut this link may have cut the other
                self._stale.give()

        self._tell()
        runtime, address = self._runtime, self._address
        with meetings.waiting_at(runtime.folder, address.place):
            async with beside(self._follow_addresses):
                await relay.serve(runtime.transport, address, answer_and_doubt, self._report, self._stale.wait)

    async def _follow_addresses(self) -> None:
        addresses = own_addresses("")
        while True:
            addresses = await self._runtime.transport.addresses_changed("", addresses)
            self._stale.give()

    def _report(self, error: RelayFailed | None) -> None:
        trouble = error.why if error else ""
        if self._is_reached is not None and trouble == self._trouble:
            return
        self._is_reached, self._trouble = not error, trouble
        self._tell()
        if error:
            self._player.tell(RelayTrouble(error, None if self._is_full() else str(self._code)))

    def _new_code(self) -> codes.Code:
        return codes.Code(self._address.place, codes.digits_from(self._runtime.random(16), codes.SECRET_DIGITS))

    def _change_code(self) -> str:
        self._code = self._new_code()
        if self._invites:
            self._player.tell(CodeChanged())
        self._tell()
        return self._code.secret

    def _tell(self) -> None:
        if self._invites:
            self._player.tell(ByCode(str(self._code), self._address, self._is_reached, self._is_full()))
