"""A player's time at the table: the seating, one match and any rematches, over any number of links.

One task does all the work, a job at a time, so nothing here needs a lock. The player and each link have a task that
does nothing but hand it jobs, and waits when it is busy.
"""

import math
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import trio

from p2pspite.net.link import Link
from p2pspite.protocol.errors import Fork, Garbled
from p2pspite.protocol.header import HOST
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Claim, LobbyChat, Message, Parting, Refusal
from p2pspite.protocol.printable import printable
from p2pspite.store.matches import StoredSeat
from p2pspite.store.order import note_rematch
from p2pspite.tasks import Job, R, Wakeup, beside

from .admission import Admission
from .chat import ChatInLobby, ChatLimits
from .host_seating import OpenLobby
from .linked_match import Table
from .notices import LinkClosed, OpponentCheated
from .player import AnswerRequest, Arrangement, Command, Player, Quit, SeatCompanion, SendChat, Watching
from .seating import Seating
from .signer import Signer

LastWords = Callable[[Parting], Awaitable[None]]

_MOST_COMPLAINTS = 5  # strangers must not fill the screen


class Session:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.lobby: Seating | None = None  # until there is a table
        self.table: Table | None = None
        self.changed = Wakeup()  # after each job
        self._post, self._jobs = trio.open_memory_channel[Job | Quit](0)
        self.admission = Admission(player)  # for a host
        self.closed_for_good = False  # the match is to be abandoned when the session ends
        self._chat = ChatLimits(player)
        self._lobby_chat = ChatInLobby(self._chat, player)
        self._open: dict[Link, str] = {}  # every link, with the name at its other end
        self._watchers: tuple[str, ...] = ()
        self._complained_of: set[str] = set()

    @property
    def signer(self) -> Signer | None:
        return self.table.signer if self.table else None

    def sit(self, signer: Signer) -> None:
        """Before `run`, or when there is no table. The session closes the signer."""
        assert not self.table
        self.lobby, self.table = None, Table(signer, self.player, self._chat)
        with suppress(trio.WouldBlock, trio.BrokenResourceError):
            self._post.send_nowait(self._advance)  # to wake an idle session, since a link may be slow to follow

    async def ask(self, job: Callable[[], Awaitable[R]]) -> R:
        """Have the session's task do something, and all that follows from it."""
        results, done = list[R](), trio.Event()

        async def answer() -> None:
            results.append(await job())
            await self._take_up_fixed()
            done.set()

        await self._hand_over(answer)
        await done.wait()
        return results[0]

    async def expects(self, key: PublicKey, claim: Claim) -> bool:
        """Is this a seated guest, coming back? It is a job, since the seats may be being fixed at this moment."""
        if self.table and self.table.expects(key, claim):
            return True
        if seating := self._seating:
            await seating.disown(key, claim)
        return False

    async def unseat(self) -> None:
        """A job: throw away a match that never began."""
        assert self.table
        table, self.table = self.table, None
        await table.signer.runtime.blocking(table.signer.discard)
        table.signer.close()

    async def watched_by(self, names: Sequence[str]) -> None:
        """A job, for the host."""
        self._watchers = tuple(names)
        self.player.tell(Watching(tuple(map(printable, names))))

    async def carry(self, seat: int | None, link: Link, name: str = "") -> None:
        """Run a link until it ends: to a seat, in place of any other to that seat, or to somebody in the lobby."""
        self._open[link] = name
        if seat is not None:
            await self._hand_over(partial(self._on_link, seat, link))
        await self._listen(link)

    async def readmit(self, key: PublicKey, claim: Claim, link: Link) -> None:
        """As `carry`, for a guest that was expected. A rematch may have given its seat's number to another since."""

        async def link_up() -> None:
            if claim.seat is not None and self.table and self.table.expects(key, claim):
                await self.table.linked(claim.seat, link)
            else:
                link.drop()

        self._open[link] = claim.name
        await self._hand_over(link_up)
        await self._listen(link)

    async def run(self, *companions: Job, last_words: LastWords | None = None) -> None:
        """Play until the player quits or has withdrawn. The companions, which supply the links, run for as long."""
        try:
            async with beside(self._take_commands, *companions):
                await self._work(last_words)
        finally:
            if (seating := self._seating) and (saved := seating.fixed.signer if seating.fixed else seating.saved):
                saved.close()
            if self.table:
                self.table.signer.close()
            if self.closed_for_good and (signer := self.signer):
                StoredSeat(signer.runtime.folder, signer.record, signer.header, signer.seat).abandon()
        if self.signer and (violation := self.signer.log.violation):
            breaches = findings.breaches if (findings := self.signer.log.findings) else (violation,)
            raise OpponentCheated(breaches, self.signer.header.names, self.signer.record)

    @property
    def _seating(self) -> Seating | None:
        return self.table.rematch if self.table else self.lobby

    @property
    def _deadline(self) -> float:
        return min((part.deadline for part in (self.table, self._seating) if part), default=math.inf)

    async def _work(self, last_words: LastWords | None) -> None:
        reason: Parting = "stopped"
        try:
            while not (self.table and self.table.match.has_departed):
                await self._advance()
                self.changed.give()
                job: Job | Quit = self._advance
                with trio.move_on_at(self._deadline):
                    job = await self._jobs.receive()
                if isinstance(job, Quit):
                    self.closed_for_good = job.for_good and self.signer is not None and not self.signer.settled
                    reason = "closed" if self.closed_for_good else "stopped" if job.had_to else "quit"
                    return
                await job()
            reason = "quit"
        except Fork:
            for link in self._open:
                link.send(Refusal("fork"))
            raise
        finally:
            self._jobs.close()
            async with trio.open_nursery() as parting:
                for task in (*(link.part for link in self._open), *([last_words] if last_words else [])):
                    parting.start_soon(task, reason)

    async def _listen(self, link: Link) -> None:
        try:
            await link.run(lambda message: self._hand_over(partial(self._on_message, link, message)))
        except Garbled as error:
            await self._hand_over(partial(self._on_garbage, link, error))
        await self.ask(partial(self._on_loss, link))

    async def _hand_over(self, job: Job | Quit) -> None:
        with suppress(trio.BrokenResourceError):  # the session is ending
            await self._post.send(job)

    async def _take_commands(self) -> None:
        while not isinstance(command := await self.player.command(), Quit):
            await self._hand_over(partial(self._on_command, command))
        await self._hand_over(command)

    async def _advance(self) -> None:
        await self._take_up_fixed()
        if self.table:
            await self.table.advance(self._watchers)
        if (seating := self._seating) and trio.current_time() >= seating.deadline:
            seating.deadline = math.inf
        if (seating := self._seating) and (not self.table or self.table.match.is_level):
            await seating.advance()
        if self.lobby:
            self._lobby_chat.advance(self.lobby)

    async def _take_up_fixed(self) -> None:
        if not ((seating := self._seating) and (fixed := seating.fixed)):
            return
        last, self.lobby, self.table = self.table, None, Table(fixed.signer, self.player, self._chat)
        self.admission.refuse_players()
        if last:
            await last.signer.runtime.blocking(last.signer.close)
            signer = fixed.signer
            await signer.runtime.blocking(note_rematch, signer.runtime.folder, signer.header.match_id, signer.seat)
        await self.table.take_over(fixed.links, was_told=last is not None)

    async def _on_command(self, command: Command) -> None:
        if isinstance(command, SendChat):
            self._chat.say(
                command.text, linked=bool(self.table.links if self.table else self.lobby and self.lobby.listeners)
            )
        elif isinstance(command, AnswerRequest):
            self.admission.answer(command)
        elif self.table:
            await self.table.obey(command)
        elif isinstance(command, Arrangement | SeatCompanion) and isinstance(self.lobby, OpenLobby):
            await self.lobby.arrange(command)

    async def _on_link(self, seat: int, link: Link) -> None:
        if self.table:
            await self.table.linked(seat, link)

    async def _on_loss(self, link: Link) -> None:
        if self._open.pop(link, None) is None:
            return
        if self.table:
            await self.table.lost(link)
        elif self.lobby:
            await self.lobby.lost(link)

    async def _on_message(self, link: Link, message: Message) -> None:
        if link not in self._open:
            return
        try:
            if self.table:
                await self.table.receive(link, message)
            elif self.lobby and isinstance(message, LobbyChat):
                self._lobby_chat.receive(self.lobby, link, message)
            elif self.lobby:
                await self.lobby.receive(link, message)
        except Garbled as error:
            await self._on_garbage(link, error)

    async def _on_garbage(self, link: Link, error: Garbled) -> None:
        """One guest must not be able to end the others' match, so a host closes only that link."""
        is_host = self.signer.seat == HOST if self.signer else isinstance(self.lobby, OpenLobby)
        if link.local or not is_host:
            raise error
        name = printable(self._open.get(link, ""))
        if name not in self._complained_of and len(self._complained_of) < _MOST_COMPLAINTS:
            self._complained_of.add(name)
            self.player.tell(LinkClosed(name, error))
        link.drop()
        await self._on_loss(link)
