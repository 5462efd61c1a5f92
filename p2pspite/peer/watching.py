"""The two ends of watching a table.

A watcher has a referee and no seed, so it sees only what is public, and checks all of that. The host feeds each
from the record, by a task of its own, so none can hold up play.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import trio

from p2pspite.game.events import GameEvent
from p2pspite.net.addresses import Address, is_loopback
from p2pspite.net.errors import HostOutOfReach, LinkDown, MatchClosed, TableClosed, WrongTable
from p2pspite.net.handshake import error_of
from p2pspite.net.link import Link
from p2pspite.protocol.entries import envelope_of
from p2pspite.protocol.errors import Damage, Garbled, LinkError, Malformed
from p2pspite.protocol.header import HOST, Header
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import (
    Claim,
    EntryMessage,
    Head,
    HeaderMessage,
    LobbyMessage,
    Message,
    Parting,
    Present,
    Refusal,
    Waiting,
    name_of,
)
from p2pspite.protocol.referee import Accepted, Referee
from p2pspite.store.errors import StoreError
from p2pspite.tasks import Wakeup, beside

from . import reporting
from .admission import Ask
from .dialling import LOBBY_SECONDS, Credentials, Patience, announced_at, come_in, first_to_answer, redial
from .host_seating import OpenLobby
from .linked_match import MOST_WATCHERS, REMATCH_SECONDS, Presence
from .notices import NotLetInYet
from .player import Event, LinkChanged, Player, Quit, Seated
from .reporting import AuditWait
from .runtime import Runtime
from .seating import lobby_of
from .session import Session
from .signer import Signer

_READ_AHEAD = 2000  # messages, so that a host which leaves need not wait for this side's checking
_PAUSED_SECONDS = 1800  # of waiting for a host that has said goodbye in mid-match, and so may resume


class Watcher:
    def __init__(self, player: Player, runtime: Runtime, credentials: Credentials) -> None:
        self._player, self._runtime, self._credentials = player, runtime, credentials
        self._post, self._inbox = trio.open_memory_channel[Message | Link](_READ_AHEAD)  # a link comes when it ends
        self._patience = Patience(player)
        self._table: tuple[Address, PublicKey] | None = None
        self._match: _Watched | None = None
        self._link_ended = Wakeup()

    async def run(self, addresses: Sequence[Address]) -> None:
        """Until the player quits."""
        async with beside(partial(self._stay, addresses), self._work):
            while not isinstance(await self._player.command(), Quit):
                pass

    async def _stay(self, addresses: Sequence[Address]) -> None:
        link = await first_to_answer(addresses, self._enter, self._player)
        while True:
            ended = self._link_ended.count
            await link.run(self._post.send)
            await self._post.send(link)
            await self._link_ended.since(ended)
            match = self._match
            if match and match.log.is_complete and not link.parting:  # there may be a rematch
                with suppress(LinkError):
                    link = await self._find(REMATCH_SECONDS)
                    continue
                return match.presence.note(HOST, "quit")
            if match and (match.log.due is None or (match.log.result and link.parting == "closed")):
                return None
            if link.parting == "closed":
                raise MatchClosed
            if link.parting and not self._match:
                raise TableClosed
            link = await self._find(_PAUSED_SECONDS if link.parting else LOBBY_SECONDS)

    async def _find(self, seconds: float) -> Link:
        assert self._table
        if not (link := await redial(self._call_again, self._table[0], seconds)):
            raise HostOutOfReach if self._match else TableClosed
        return link

    async def _call_again(self) -> Link | None:
        assert self._table
        (address, _), match = self._table, self._match
        with suppress(LinkDown):
            return await self._enter(address)
        if match and not (address.place or is_loopback(address.host)):
            for other in await announced_at(self._runtime, match.log.heads[0]):
                with suppress(LinkDown, WrongTable, TableClosed):
                    return await self._enter(other)
        return None

    async def _enter(self, address: Address) -> Link:
        claim, patience = Claim("watcher", self._credentials.name), self._patience if self._table else None
        tunnel, _ = await come_in(self._runtime, address, claim, self._credentials, patience)
        self._table = address, tunnel.host_key
        return Link(tunnel.channel)

    async def _work(self) -> None:
        while True:
            with trio.move_on_at(self._match.audit_wait.deadline if self._match else math.inf):
                item = await self._inbox.receive()
                with trio.CancelScope(shield=True):  # from the deadline; one entry takes no time to speak of
                    await self._take(item)
            if self._match:
                self._match.tell_news()

    async def _take(self, item: Message | Link) -> None:
        match = self._match
        match item:
            case Link():
                self._note_loss(item)
                self._link_ended.give()
            case Refusal():
                raise error_of(item)
            case Waiting():
                self._player.tell(NotLetInYet())
            case LobbyMessage():
                self._player.tell(lobby_of(item))
            case HeaderMessage(header):
                self._follow(header)
            case Head(_, count) if match:
                match.catch_up_to(count)
            case EntryMessage(entry) if match:
                match.audit_wait.tell(await self._runtime.blocking(match.judge, entry))
            case Present() if match:
                match.presence.hear(item)
            case _:
                raise Garbled("untimely", name_of(item))

    def _follow(self, data: bytes) -> None:
        try:
            header = Header.decode(data)
        except Malformed as error:
            raise Garbled("message", cause=error) from None
        if not self._table or header.players[HOST].key != self._table[1]:
            raise Garbled("header")
        if not self._match or self._match.log.heads[0] != header.match_id:
            self._match = _Watched(header, self._player)
        self._match.presence.note(HOST, "here")

    def _note_loss(self, link: Link) -> None:
        if match := self._match:
            match.presence.note(HOST, link.parting or "away")
            if link.parting:
                match.audit_wait.stop_waiting()
        elif self._table and not link.parting:
            self._player.tell(LinkChanged("lost", "unseated", address=str(self._table[0])))


class _Watched:
    """One match. What was played before the watcher came is checked first, and only its last game is told."""

    def __init__(self, header: Header, player: Player) -> None:
        self.log = Referee(header)
        self.audit_wait, self.presence = AuditWait(self.log, player), Presence(self.log, None, player)
        self._past: int | None = None  # how many entries there were when the watcher came
        self._missed: list[GameEvent] = []
        seated = Seated(None, header.names, header.rules, "watcher", header.check_code)
        player.tell(replace(seated, computers=header.computers, shared=header.shared_machines))

    def catch_up_to(self, count: int) -> None:
        if self._past is None:
            self._past = count

    def judge(self, signed: bytes) -> list[Event]:
        log = self.log
        try:
            envelope = envelope_of(signed)
            if log.violation or (envelope.position < log.count and log.heads[envelope.position + 1] == envelope.hash):
                return []  # each new link starts from the first
            ruling = log.judge(signed)
        except Damage as error:
            raise Garbled("entry", log.count, error) from None
        if not isinstance(ruling, Accepted):
            return []
        if log.count > (self._past or 0):
            return reporting.after(log, ruling.game.engine.onlooker_view, ruling)
        self._missed = [*self._missed, *ruling.events] if ruling.game is log.game else []
        if log.count < (self._past or 0):
            return []
        return reporting.as_it_stands(log, log.game.engine.onlooker_view, self._missed)

    def tell_news(self) -> None:
        self.audit_wait.tell(self.audit_wait.news(settled=self.log.due is None, can_rematch=False))


_BATCH = 16  # entries; under 1 MB
_PATIENCE_SECONDS = 20  # for a watcher to take a batch
_NEWS_SECONDS = 1  # between two words to the players of who is watching
_CLOSING_SECONDS = 3


class WatcherFeeds:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._links: set[Link] = set()
        self._names: dict[Link, str] = {}  # of those that have been let in
        self._came_or_went = Wakeup()
        self._parting: Parting | None = None

    async def run(self) -> None:
        """Keep the players told."""
        told: list[str] = []
        while True:
            await self._came_or_went.until(lambda: list(self._names.values()) != told)
            told[:] = self._names.values()
            await self._session.ask(partial(self._session.watched_by, told))
            await trio.sleep(_NEWS_SECONDS)

    async def serve(self, link: Link, name: str, ask: Ask | None) -> None:
        async def refuse(_: Message) -> None:
            link.drop()  # a watcher has nothing to say

        async def show() -> None:
            if ask and not await ask():
                return
            if len(self._names) >= MOST_WATCHERS:
                link.send(Refusal("many-watchers"))
                link.close()
                return
            self._names[link] = name
            self._came_or_went.give()
            await self._feed(link)

        self._links.add(link)
        async with beside(show):
            with suppress(Garbled):
                await link.run(refuse)
        self._links.remove(link)
        self._names.pop(link, None)
        self._came_or_went.give()

    async def close(self, reason: Parting) -> None:
        """Give each watcher a moment to take the end."""
        self._parting = reason
        self._session.changed.give()
        for link in self._links - self._names.keys():
            link.close(reason)
        with trio.move_on_after(_CLOSING_SECONDS):
            await self._came_or_went.until(lambda: not self._links)

    async def _feed(self, link: Link) -> None:
        session, signer, sent, last_word = self._session, None, 0, None
        with suppress(trio.TooSlowError, StoreError):
            while True:
                seen, parting = session.changed.count, self._parting
                if signer:  # the last match's end goes before a rematch
                    sent = await self._send_entries(link, signer, sent)
                if session.signer and session.signer is not signer:
                    signer, sent, last_word = session.signer, 0, None
                    count = min(signer.frames, signer.log.count)
                    link.send(HeaderMessage(signer.header.encode()))
                    link.send(Head(signer.header.match_id, count, signer.log.heads[count]))
                    continue
                if (word := self._word()) and word != last_word:
                    link.send(last_word := word)
                    await self._flush(link)
                if parting:
                    link.close(parting)
                    return
                await session.changed.since(seen)
        link.drop()

    def _word(self) -> Message | None:
        table, lobby = self._session.table, self._session.lobby
        return table.presence.word if table else lobby.message(None) if isinstance(lobby, OpenLobby) else None

    async def _send_entries(self, link: Link, signer: Signer, sent: int) -> int:
        while sent < signer.frames:
            for entry in await signer.runtime.blocking(signer.entries, sent, sent + _BATCH):
                link.send(EntryMessage(entry))
                sent += 1
            await self._flush(link)
        return sent

    async def _flush(self, link: Link) -> None:
        with trio.fail_after(_PATIENCE_SECONDS):
            await link.flush()
