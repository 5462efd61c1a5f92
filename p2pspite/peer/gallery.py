"""The host's watchers. Each is fed from the record by a task of its own, so none can hold up play."""

from contextlib import suppress

import trio

from p2pspite.net.link import Link
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.messages import EntryMessage, Head, HeaderMessage, Message, Parting, Refusal
from p2pspite.store.errors import StoreError

from .admission import Ask
from .presence import MOST_WATCHERS
from .seating.lobby import OpenLobby
from .session import Session
from .signer import Signer

_BATCH = 16  # entries; under 1 MB
_PATIENCE_SECONDS = 20  # for a watcher to take a batch
_NEWS_SECONDS = 1  # between two words to the players of who is watching
_CLOSING_SECONDS = 3


class WatcherFeeds:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._links: set[Link] = set()
        self._names: dict[Link, str] = {}  # of those that have been let in
        self._came_or_went = trio.Event()
        self._parting: Parting | None = None

    async def run(self) -> None:
        """Keep the players told."""
        told: list[str] = []
        while True:
            if (names := list(self._names.values())) == told:
                await self._came_or_went.wait()
                continue
            told = names
            await self._session.ask(lambda: self._session.watched_by(told))  # noqa: B023 (it is awaited at once)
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
            self._note_change()
            await self._feed(link)

        self._links.add(link)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(show)
            with suppress(Garbled):
                await link.run(refuse)
            nursery.cancel_scope.cancel()
        self._links.remove(link)
        self._names.pop(link, None)
        self._note_change()

    async def close(self, reason: Parting) -> None:
        """Give each watcher a moment to take the end."""
        self._parting = reason
        self._session.note_change()
        for link in self._links - self._names.keys():
            link.close(reason)
        with trio.move_on_after(_CLOSING_SECONDS):
            while self._links:
                await self._came_or_went.wait()

    def _note_change(self) -> None:
        self._came_or_went.set()
        self._came_or_went = trio.Event()

    async def _feed(self, link: Link) -> None:
        session, signer, sent, last_word = self._session, None, 0, None
        with suppress(trio.TooSlowError, StoreError):
            while True:
                changed, parting = session.changed, self._parting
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
                await changed.wait()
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
