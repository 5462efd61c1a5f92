"""One match with its links, and all that goes on beside it: talk, who is there, and the way to a rematch."""

from collections.abc import Mapping, Sequence
from itertools import count

from p2pspite.net.link import Link
from p2pspite.protocol.chat import SignedLine
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import HOST
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Claim, Farewell, Head, Message, Present, name_of
from p2pspite.protocol.sync import SyncMessage

from .chat import ChatLimits
from .match import Match
from .player import Command, Decision, Player, Rematch, Resign
from .presence import Presence
from .seating.base import Seating
from .seating.guest import GuestSeating
from .seating.host import HostRematch
from .signer import Signer
from .talk import ChatInMatch


class Table:
    def __init__(self, signer: Signer, player: Player, chat: ChatLimits) -> None:
        self.signer, self._player = signer, player
        self.links: dict[int, Link] = {}  # by the seat at the other end
        self.match = Match(signer, player, self.links)
        self.presence = Presence(signer.log, signer.seat, player)
        self.rematch: Seating | None = None  # once anybody has asked for one
        self._wants_rematch = False  # which outlasts a link
        self._reveals = count()  # and so do a guest's tries at one
        self._chat = ChatInMatch(self.match, chat, player, self.links)

    @property
    def deadline(self) -> float:
        return min(self.match.deadline, self.presence.deadline)

    @property
    def missing(self) -> list[int]:
        """The neighbours that this seat is waiting for."""
        seats = () if self.signer.settled else self.match.needed
        return [seat for seat in seats if seat not in self.links and seat not in self.signer.delivered]

    def expects(self, key: PublicKey, claim: Claim) -> bool:
        header = self.signer.header
        return any(
            (player.key, header.match_id, seat) == (key, claim.match_id, claim.seat)
            for seat, player in enumerate(header.players)
            if seat != HOST and not player.computer
        )

    def close(self) -> None:
        self.signer.close()

    async def take_over(self, links: Mapping[int, Link], was_told: bool) -> None:
        """The links of a seating. If they come from the last match, the player knows that they are up."""
        for seat, link in sorted(links.items()):
            await self.linked(seat, link, tell=not was_told, from_seating=True)

    async def linked(self, seat: int, link: Link, tell: bool = True, from_seating: bool = False) -> None:
        if old := self.links.get(seat):
            old.drop()
            await self._let_go(old)
        self.links[seat] = link
        await self.match.linked(seat, from_seating)
        self.presence.note(seat, "here", tell and not link.local)

    async def lost(self, link: Link) -> None:
        if (seat := self._seat_of(link)) is not None:
            del self.links[seat]
            self.match.unlinked(seat, for_good=link.parting is not None)
            self.presence.note(seat, link.parting or "away", not link.local)
            await self._let_go(link)

    async def give_up_on_host(self) -> None:
        """The host has closed a match that has its result, or moved on, so no more seeds or receipts will come."""
        self.signer.waited_in_vain = True
        self.match.unlinked(HOST, for_good=True)
        self.presence.note(HOST, "closed", tell=self.presence.seats.get(HOST) != "closed")

    async def drop_rematch(self) -> None:
        """For a guest that has saved a rematch which the host never did. It can be asked for again."""
        if isinstance(self.rematch, GuestSeating):
            await self.rematch.discard()
            self.rematch = None

    async def advance(self, watchers: Sequence[str]) -> None:
        if self.signer.has_begun:  # otherwise there may be no match at all
            await self.match.begin()
        await self.match.advance()
        if self._wants_rematch and self.links and (rematch := self._rematch(next(iter(self.links.values())))):
            rematch.wanted = True
        self.presence.give_up_on(self.match.needed)
        if self.signer.seat == HOST:
            self.presence.spread(self.match, self.links, watchers)
        await self._chat.advance()

    async def obey(self, command: Command) -> None:
        match command:
            case Decision():
                self.match.decide(command)
            case Resign():
                await self.match.resign()
            case Rematch():
                self._wants_rematch = self.signer.log.is_complete

    async def receive(self, link: Link, message: Message) -> None:
        if (seat := self._seat_of(link)) is None:
            return
        is_guest = self.signer.seat != HOST
        if isinstance(message, Head) and message.match_id != self.signer.header.match_id:
            raise Garbled("untimely", "head")
        if isinstance(message, SyncMessage):
            await self.match.receive(seat, message)
        elif self.match.has_left(seat):
            pass  # whoever has withdrawn can spoil nothing
        elif isinstance(message, SignedLine):
            await self._chat.receive(seat, message)
        elif isinstance(message, Present) and is_guest:
            self.presence.hear(message)
            self.match.host_is_level = message.level
        elif isinstance(message, Farewell) and is_guest:
            await self.match.depart()
        elif rematch := self._rematch(link):
            await rematch.receive(link, message)
        else:
            raise Garbled("untimely", name_of(message))

    def _rematch(self, link: Link) -> Seating | None:
        signer = self.signer
        if not self.rematch and signer.log.is_complete:
            if signer.seat == HOST:
                self.rematch = HostRematch(signer, self._player, self.links)
            else:
                self.rematch = GuestSeating.after(signer, self._player, link, self._reveals)
        return self.rematch

    async def _let_go(self, link: Link) -> None:
        if self.rematch:
            await self.rematch.lost(link)
            if isinstance(self.rematch, GuestSeating) and not (self.rematch.fixed or self.rematch.saved):
                self.rematch = None  # it was bound to that link

    def _seat_of(self, link: Link) -> int | None:
        return next((seat for seat, known in self.links.items() if known is link), None)
