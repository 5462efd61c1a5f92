"""Whom a host lets in. Anybody on a network can call, and give any name, so a person decides about a stranger."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import trio

from p2pspite.net.link import Link
from p2pspite.protocol.identity import PublicKey, fingerprint
from p2pspite.protocol.messages import Claim, Refusal, Waiting
from p2pspite.protocol.printable import printable
from p2pspite.store import known

from .player import AnswerRequest, JoinRequest, JoinRequests, Player
from .runtime import Runtime

MOST_WAITING = 8

Ask = Callable[[], Awaitable[bool]]  # `Admission.ask`, for one caller
Standing = Literal["welcome", "ask", "sent-away", "code"]  # the last two are refusals


@dataclass(eq=False, slots=True)
class _Waiter:
    request: JoinRequest
    key: PublicKey
    answered: trio.Event = field(default_factory=trio.Event)
    refusal: str | None = None


class Admission:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._turned_away: set[PublicKey] = set()  # from this table, until the host lets them in
        self._may_sit: set[PublicKey] = set()
        self._may_watch: set[PublicKey] = set()  # which gives nobody a seat
        self._waiters: list[_Waiter] = []
        self._known: set[PublicKey] = set()
        self._numbers = count(1)

    async def standing(self, runtime: Runtime, key: PublicKey, claim: Claim, can_ask: bool, by_code: bool) -> Standing:
        """Of a caller who has given the table's password, if it has one. Only a code can be done without."""
        is_watcher = claim.role == "watcher"
        if is_watcher and key in self._may_watch:
            return "welcome"
        needs_code = by_code and not (claim.has_password or key in self._may_sit)
        if needs_code and not (can_ask and await self._has_met(runtime, key, claim)):
            return "code"
        if needs_code:
            self._known.add(key)
        if key in self._turned_away:
            return "ask" if can_ask else "sent-away"
        if by_code and claim.has_password:  # it is not asked for twice, since it may change meanwhile
            (self._may_watch if is_watcher else self._may_sit).add(key)
        if not can_ask or claim.has_password or key in self._may_sit or key == runtime.identity.key:
            return "welcome"
        return "welcome" if not by_code and await self._has_met(runtime, key, claim) else "ask"

    async def _has_met(self, runtime: Runtime, key: PublicKey, claim: Claim) -> bool:
        return await runtime.blocking(known.has_met, runtime.folder, printable(claim.name), key)

    async def ask(self, link: Link, key: PublicKey, claim: Claim, address: str) -> bool:
        """Wait for the host's answer. If that is no, the caller is told so."""
        facts = printable(claim.name), address, fingerprint(key), claim.role == "watcher", key in self._turned_away
        self._waiters.append(waiter := _Waiter(JoinRequest(next(self._numbers), *facts, key in self._known), key))
        if len(self._waiters) > MOST_WAITING:  # one machine must not keep the others out
            crowd = Counter(one.request.address for one in self._waiters)
            self._end(max(self._waiters, key=lambda one: crowd[one.request.address]), "full")
        self._tell()
        link.send(Waiting())
        try:
            await waiter.answered.wait()
        finally:
            if waiter in self._waiters:  # it has hung up
                self._end(waiter, None)
                self._tell()
        if waiter.refusal:
            link.send(Refusal(waiter.refusal))
            link.close()
        return not waiter.refusal

    def answer(self, command: AnswerRequest) -> None:
        for waiter in [one for one in self._waiters if one.request.number == command.number]:
            if not command.let_in:
                self.turn_away(waiter.key)
            elif waiter.request.to_watch:
                self._may_watch.add(waiter.key)
            else:
                self._turned_away.discard(waiter.key)
                self._may_sit.add(waiter.key)
            self._end(waiter, None if command.let_in else "sent-away")
            self._tell()

    def turn_away(self, key: PublicKey) -> None:
        self._turned_away.add(key)
        self._may_watch.discard(key)

    def refuse_players(self) -> None:
        """The seats are fixed."""
        if players := [one for one in self._waiters if not one.request.to_watch]:
            for waiter in players:
                self._end(waiter, "full")
            self._tell()

    def _end(self, waiter: _Waiter, refusal: str | None) -> None:
        self._waiters.remove(waiter)
        waiter.refusal = refusal
        waiter.answered.set()

    def _tell(self) -> None:
        self._player.tell(JoinRequests(tuple(waiter.request for waiter in self._waiters)))
