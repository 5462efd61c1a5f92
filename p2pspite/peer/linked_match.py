"""One match with its links, and all that goes on beside it: chat, who is there, and the way to a rematch."""

import math
from collections.abc import Mapping, Sequence
from itertools import count
from weakref import WeakKeyDictionary, WeakSet

import trio

from p2pspite.net.link import Link
from p2pspite.protocol.chat import SignedLine
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import HOST
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Claim, Farewell, Head, Message, Present, StandInMessage, Whereabouts, name_of
from p2pspite.protocol.printable import printable
from p2pspite.protocol.referee import Log
from p2pspite.protocol.sync import SyncMessage

from .chat import ChatInMatch, ChatLimits
from .host_seating import HostRematch
from .match import Match
from .player import Command, Decision, LinkChanged, Player, Rematch, Resign, StandIn, StandIns, Watching
from .seating import GuestSeating, Seating
from .signer import Signer

MOST_WATCHERS = 16
REMATCH_SECONDS = 60  # for a link to come back, once the match is over


class Presence:
    """Who is connected, and who is watching. The host knows, and everybody else has its word."""

    def __init__(self, log: Log, seat: int | None, player: Player) -> None:
        self._log, self._seat, self._player = log, seat, player
        self.seats: dict[int, Whereabouts] = {}
        self._watchers: tuple[str, ...] = ()
        self._told = WeakKeyDictionary[Link, Present]()
        self._patience: dict[int, float] = {}  # until when each is awaited that is away after the match
        self.word: Present | None = None  # the host's latest
        self.stand_ins: tuple[int, ...] = ()

    @property
    def deadline(self) -> float:
        return min(self._patience.values(), default=math.inf)

    def give_up_on(self, neighbours: Sequence[int]) -> None:
        """Those that have been away for long after the match count as gone, so that nobody waits for a rematch."""
        now = trio.current_time()
        away = [seat for seat in neighbours if self._is_away(seat) and self._log.is_complete]
        self._patience = {seat: self._patience.get(seat, now + REMATCH_SECONDS) for seat in away}
        for seat in [seat for seat in away if now >= self._patience[seat]]:
            self.give_up(seat)

    def give_up(self, seat: int) -> None:
        self._patience.pop(seat, None)
        if self._is_away(seat):
            self.note(seat, "quit")

    def note(self, seat: int, where: Whereabouts, tell: bool = True) -> None:
        self.seats[seat], log = where, self._log
        if not tell or log.violation or (seat != HOST and seat in log.gone):
            return
        name = log.header.names[seat]
        if where == "here":
            self._player.tell(LinkChanged("up", "connected", name, seat=seat))
        elif where == "away":
            self._player.tell(LinkChanged("lost", "lost", name, seat=seat))
        else:
            self._player.tell(LinkChanged("left", where if log.due else "gone", name, seat=seat))

    def note_stand_in(self, seat: int, on: bool) -> None:
        if on != (seat in self.stand_ins):
            self.stand_ins = tuple(sorted({*self.stand_ins} ^ {seat}))
            self._player.tell(StandIns(self.stand_ins))

    def hear(self, word: Present) -> None:
        """A seat that has been here all along is no news."""
        if len(word.seats) != len(self._log.header.players) or len(word.watchers) > MOST_WATCHERS:
            raise Garbled("untimely", "present")
        for seat, where in enumerate(word.seats):
            if seat not in (HOST, self._seat) and where != self.seats.get(seat, "here"):
                self.note(seat, where)
            if seat != self._seat:
                self.note_stand_in(seat, seat in word.stand_ins)
        if (names := tuple(map(printable, word.watchers))) != self._watchers:
            self._watchers = names
            self._player.tell(Watching(names))

    def spread(self, match: Match, links: Mapping[int, Link], watchers: Sequence[str]) -> None:
        """For the host, after it has sent the entries that its word counts on."""
        seats = tuple(self.seats.get(seat, "away") if seat != HOST else "here" for seat in self._log.header.rules.seats)
        self.word = Present(seats, match.is_level and not match.signer.is_behind, tuple(watchers), self.stand_ins)
        for seat, link in links.items():
            if match.is_level_with(seat) and self.word != self._told.get(link):
                self._told[link] = self.word
                link.send(self.word)

    def _is_away(self, seat: int) -> bool:
        return self.seats.get(seat, "away") == "away"


class Table:
    def __init__(self, signer: Signer, player: Player, chat: ChatLimits) -> None:
        self.signer, self._player = signer, player
        self.links: dict[int, Link] = {}  # by the seat at the other end
        self.match = Match(signer, player, self.links)
        self.presence = Presence(signer.log, signer.seat, player)
        self.rematch: Seating | None = None  # once anybody has asked for one
        self._wants_rematch = False  # which outlasts a link
        self._reveals = count()  # and so do a guest's tries at one
        self._told_of_stand_in = WeakSet[Link]()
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

    async def take_over(self, links: Mapping[int, Link], was_told: bool) -> None:
        """The links of a seating. If they come from the last match, the player knows that they are up."""
        for seat, link in sorted(links.items()):
            await self.linked(seat, link, tell=not was_told, from_seating=True)

    async def linked(self, seat: int, link: Link, tell: bool = True, from_seating: bool = False) -> None:
        if old := self.links.get(seat):
            old.drop()
            await self._let_go(seat, old)
        self.links[seat] = link
        if not link.local:
            self.signer.note_linked()
        await self.match.linked(seat, from_seating)
        self.presence.note(seat, "here", tell and not link.local)

    async def lost(self, link: Link) -> None:
        if (seat := self._seat_of(link)) is not None:
            del self.links[seat]
            self.match.unlinked(seat, for_good=link.parting is not None)
            self.presence.note(seat, link.parting or "away", not link.local)
            await self._let_go(seat, link)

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
        elif (link := self.links.get(HOST)) and self.match.is_level:
            on = self.signer.seat in self.presence.stand_ins
            if on != (link in self._told_of_stand_in):
                self._told_of_stand_in ^= {link}
                link.send(StandInMessage(on))
        await self._chat.advance()

    async def obey(self, command: Command) -> None:
        match command:
            case Decision():
                self.match.decide(command)
            case Resign():
                await self.match.resign()
            case StandIn(on):
                self.presence.note_stand_in(self.signer.seat, on)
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
        elif isinstance(message, StandInMessage) and not is_guest:
            self.presence.note_stand_in(seat, message.on)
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

    async def _let_go(self, seat: int, link: Link) -> None:
        if seat != HOST:
            self.presence.note_stand_in(seat, False)
        if self.rematch:
            await self.rematch.lost(link)
            if isinstance(self.rematch, GuestSeating) and not (self.rematch.fixed or self.rematch.saved):
                self.rematch = None  # it was bound to that link

    def _seat_of(self, link: Link) -> int | None:
        return next((seat for seat, known in self.links.items() if known is link), None)
