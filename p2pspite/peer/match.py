"""One match in play. Each link has a `Sync`, which says what to send; this does that, signs, and tells the player.

The links form a star: a guest has one neighbour, the host, and the host has all the guests.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress

import trio

from p2pspite.game.errors import IllegalMove
from p2pspite.game.moves import Move
from p2pspite.net.errors import WithdrawalUnconfirmed
from p2pspite.net.link import Link
from p2pspite.protocol import sync
from p2pspite.protocol.entries import ResignEntry, envelope_of
from p2pspite.protocol.errors import Damage, Fork, Garbled
from p2pspite.protocol.header import HOST
from p2pspite.protocol.messages import EntryMessage, Farewell, Head
from p2pspite.protocol.referee import Accepted
from p2pspite.protocol.sync import Sync, SyncMessage, WayToMark

from . import reporting
from .notices import BrokePromise, MoveWaits, NoReceipt, ResignationSaved, WillResign
from .player import Awaited, Decision, Departed, Event, Player, Position, Refused, Turn, Undo
from .reporting import AuditWait
from .signer import Signer

FAREWELL_SECONDS = 60  # for a guest that has withdrawn. The match may be long over, with nobody left to say it.
_SLOW_SECONDS = 0.25


class Match:
    def __init__(self, signer: Signer, player: Player, links: Mapping[int, Link]) -> None:
        """`links` are the session's, by the neighbour's seat."""
        self.signer, self._log, self._player, self._links = signer, signer.log, player, links
        self._blocking = signer.runtime.blocking
        neighbours = signer.header.rules.seats.others(HOST) if signer.seat == HOST else (HOST,)
        self._syncs = {seat: Sync(signer.log) for seat in neighbours}
        self._newest: dict[int, bytes] = {}  # the last entry, by its position; sending it on needs no disk
        self._held: dict[int, tuple[WayToMark, list[bytes]]] = {}  # what each neighbour has sent towards the mark
        self._asked: Position | None = None  # where the player has been asked for a move
        self._decision: Decision | None = None
        self._promised: dict[int, int] = {}  # the seats that have said `resigning`, and from which position on
        self._audit_wait = AuditWait(signer.log, player)
        self._came_complete = signer.log.due is None
        self._is_told = False
        self._farewell_by = math.inf
        self._slow_at = math.inf  # when a wait for the others' programs is worth a word
        self._awaited: int | None = None
        self.host_is_level = False  # with all its other guests, by its word on the present link
        self.has_departed = False

    @property
    def deadline(self) -> float:
        """When `advance` has to be called, even if nothing has happened."""
        return min(self._audit_wait.deadline, self._farewell_by, self._slow_at if self._awaited is None else math.inf)

    @property
    def needed(self) -> list[int]:
        """The neighbours without whom the match cannot end."""
        return [seat for seat in self._syncs if not self.has_left(seat)]

    @property
    def is_level(self) -> bool:
        return all(map(self.is_level_with, self.needed))

    def is_level_with(self, seat: int) -> bool:
        return self._syncs[seat].is_level

    def has_left(self, seat: int) -> bool:
        """A guest that has withdrawn. A host stays for the others."""
        return seat != HOST and seat in self._log.gone

    async def begin(self) -> None:
        """Tell the player where things stand, once."""
        if not self._is_told:
            self._is_told = True
            self._audit_wait.tell(await self._blocking(reporting.seated, self.signer))
            if not self.signer.is_behind:
                self._audit_wait.tell(await self._blocking(reporting.as_it_stands, self._log, self.signer.view))

    async def linked(self, seat: int, from_seating: bool) -> None:
        await self.begin()
        self._held.pop(seat, None)
        self.host_is_level = self.signer.seat == HOST
        await self._obey(seat, self._syncs[seat].seated() if from_seating else self._syncs[seat].connected())

    def unlinked(self, seat: int, for_good: bool) -> None:
        self._syncs[seat].cut()
        if for_good and seat in self._awaited_to_the_end:
            self._audit_wait.stop_waiting()

    async def receive(self, seat: int, message: SyncMessage) -> None:
        link = self._syncs[seat]
        if link.is_linked and self._is_heard(seat, message):
            await self._obey(seat, link.receive(message))

    async def depart(self) -> None:
        """The host has said `farewell`."""
        if not self.has_left(self.signer.seat):
            raise Garbled("untimely", "farewell")
        await self._blocking(self.signer.settle)
        self.has_departed = True
        self._player.tell(Departed())

    def hear_resigning(self, seat: int, count: int) -> None:
        if seat not in self._promised and seat in self._log.still_in and not self._log.result:
            self._promised[seat] = count
            self._player.tell(WillResign(seat, self._log.game.engine.can_withdraw))

    def decide(self, decision: Decision) -> None:
        """A decision that comes while a new link is being compared waits until that is done."""
        if decision.position == self._asked == self._position and not self._decision:
            self._decision = decision
            if apart := [seat for seat in self._apart if seat not in self._links]:
                self._player.tell(MoveWaits(apart[0]))

    async def resign(self) -> None:
        signer, due = self.signer, self._log.due
        if self._log.result or not due or signer.seat not in self._log.still_in:
            return
        await self._blocking(signer.resign)
        if self._apart or not (signer.is_due and due.takes(ResignEntry)):
            self._player.tell(ResignationSaved(self._log.game.engine.can_withdraw))

    async def advance(self) -> None:
        """Do all that can be done without hearing from anybody."""
        signer = self.signer
        await self._spread()
        if signer.is_behind and self.host_is_level and all(self._syncs[seat].has_heard_all for seat in self.needed):
            raise Fork  # nobody has what leads to the mark
        while signer.is_due and not self._apart:
            if self._decision and self._decision.position != self._position:
                self._decision = None  # an entry of ours that was lost has come back, and stands there now
            if signer.needs_decision and not self._decision:
                self._ask(self._position)
                break
            decision, self._decision, self._asked = self._decision, None, None
            if signer.is_about_to_mix:  # which changes nothing that the player sees, so they can think meanwhile
                self._ask(Position(self._log.heads[0], self._log.count + 1))
            try:
                events = await self._blocking(self._sign, decision.choice if decision else None)
            except IllegalMove as refusal:
                events = [Refused(refusal)]
            await self._spread(events)
        self._tell_of_wait()
        if self.has_left(signer.seat) and self._log.due:
            self._farewell_by = min(self._farewell_by, trio.current_time() + FAREWELL_SECONDS)
            if trio.current_time() >= self._farewell_by:
                raise WithdrawalUnconfirmed(signer.header.match_id)

    @property
    def _position(self) -> Position:
        return Position(self._log.heads[0], self._log.count)

    @property
    def _apart(self) -> list[int]:
        """The neighbours whose logs have to be compared with ours before anything is signed."""
        return [seat for seat in self.needed if not self._syncs[seat].allows_signing]

    def _is_heard(self, seat: int, message: SyncMessage) -> bool:
        """A withdrawal's seed is the last entry on its link, unless the host's log had ended in a violation by then."""
        if isinstance(message, Head) or not (self.has_left(self.signer.seat) or self.has_left(seat)):
            return True
        if seat == HOST and isinstance(message, EntryMessage):
            with suppress(Damage):
                return envelope_of(message.entry).position < self._log.count
        return False

    def _tell_of_wait(self) -> None:
        due, now = self._log.due, trio.current_time()
        seat = due.seat if due and due.duty != "move" and due.seat != self.signer.seat and self._is_told else None
        self._slow_at = math.inf if seat is None else min(self._slow_at, now + _SLOW_SECONDS)
        if (awaited := seat if now >= self._slow_at else None) != self._awaited:
            self._awaited = awaited
            self._player.tell(Awaited(awaited))

    def _ask(self, position: Position) -> None:
        if self._asked != position:
            self._asked = position
            self._player.tell(Turn(self.signer.view(), position))

    async def _spread(self, events: Sequence[Event] = ()) -> None:
        """After the log has grown: the others are sent it first, so that they can get to work, and then our player."""
        for seat in self._syncs:
            await self._update(seat)
        self._audit_wait.tell(events)
        signer = self.signer
        if self._log.due is None and not (signer.settled or signer.is_behind or self._awaited_to_the_end):
            await self._blocking(signer.settle)
        news = self._audit_wait.news(signer.settled, can_rematch=True)
        if self._came_complete and self._audit_wait.has_given_up and not signer.waited_in_vain:
            signer.waited_in_vain = True
            news.insert(0, NoReceipt(self._log.heads[0]))
        self._audit_wait.tell(news)

    async def _update(self, seat: int) -> None:
        link, violation = self._syncs[seat], self._log.violation
        if violation and link.is_linked and seat == violation.seat:
            link.cut()
            self._links[seat].drop()
        while actions := link.update():
            await self._obey(seat, actions)
        if self.has_left(seat) and link.is_level:
            link.cut()
            self._links[seat].send(Farewell())

    @property
    def _awaited_to_the_end(self) -> set[int]:
        """The neighbours not known to hold the log's end. Until they do the seed file stays, for `resume`."""
        log, seat = self._log, self.signer.seat
        awaited = set(self.needed) - set(self.signer.delivered)
        if log.violation:
            ran_the_audit = log.findings and log.last_signer == seat  # by its own seed, in format 1 or 2
            return awaited - {log.violation.seat} if seat == HOST or ran_the_audit else set()
        if log.is_complete and log.last_signer != seat and len(self._syncs) == 1:
            return set()  # the last entry came from the only neighbour
        return awaited

    async def _obey(self, seat: int, actions: list[sync.SyncAction]) -> None:
        signer = self.signer
        for action in actions:
            match action:
                case sync.Send(message):
                    self._links[seat].send(message)
                case sync.SendEntries(start, stop):
                    stop = min(stop, self._log.signed_up_to(seat)) if self.has_left(seat) else stop  # it is no watcher
                    newest = self._newest.get(start) if stop == start + 1 else None
                    for entry in [newest] if newest else await self._blocking(signer.entries, start, stop):
                        self._links[seat].send(EntryMessage(entry))
                case sync.Judge(entry):
                    try:
                        events = await self._blocking(self._hold if signer.is_behind else self._judge, seat, entry)
                    except Damage as error:
                        raise Garbled("entry", self._log.count, error) from None
                    await self._spread(events)
                case sync.Delivered() if seat not in signer.delivered:
                    await self._blocking(signer.note_delivered, seat, self._awaited_to_the_end > {seat})
                case sync.Forked() if self.has_left(seat):  # it can spoil nothing, and may call again
                    self._syncs[seat] = Sync(self._log)
                case sync.Forked():
                    raise Fork

    def _sign(self, choice: Move | Undo | None) -> list[Event]:
        signed, accepted = self.signer.sign(choice)
        self._newest = {self._log.count - 1: signed}
        return reporting.for_seat(self.signer, accepted)

    def _judge(self, _: int, signed: bytes) -> list[Event]:
        due = self._log.due
        ruling = self.signer.receive(signed)
        if not isinstance(ruling, Accepted):
            return []
        self._newest = {self._log.count - 1: signed}
        events = reporting.for_seat(self.signer, ruling)
        if self._promised.get(ruling.seat, math.inf) < self._log.count and due and due.takes(ResignEntry):
            del self._promised[ruling.seat]
            events += [] if isinstance(ruling.entry, ResignEntry) else [BrokePromise(ruling.seat)]
        return events

    def _hold(self, seat: int, signed: bytes) -> list[Event]:
        way, entries = self._held.setdefault(seat, (self.signer.way_to_mark(), []))
        way.step(signed)
        entries.append(signed)
        if not way.has_arrived:
            return []
        self._held.clear()
        self.signer.catch_up(entries)
        return reporting.as_it_stands(self._log, self.signer.view)
