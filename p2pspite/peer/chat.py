"""What is said beside the log: chat in a lobby or a match, within limits, and word of a resignation to come.

In a match the last lines are sent again on each new link, since a receiver passes over what it has had.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from p2pspite.net.link import Link
from p2pspite.protocol.chat import SignedLine, is_genuine, is_genuine_in_lobby, sign_line, sign_lobby_chat
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import HOST, Nonce
from p2pspite.protocol.messages import ChatMessage, LobbyChat
from p2pspite.protocol.printable import printable
from p2pspite.tasks import Allowance

from .match import Match
from .notices import ChatFlood, ChatHeld, ChatRefused, ForgedChat, chat_refusal
from .player import Chat, Player
from .seating import Seating

BURST = 50  # lines
LINES_PER_SECOND = 5


class ChatLimits:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._waiting: list[str] = []
        self._ours = Allowance(BURST // 2, LINES_PER_SECOND)  # smaller, as the network may bunch lines up
        self._theirs = defaultdict[int, Allowance](partial(Allowance, BURST, LINES_PER_SECOND))
        self._flooders: set[int] = set()

    def say(self, text: str, linked: bool) -> None:
        refusal = chat_refusal(text)
        if not refusal and (len(self._waiting) >= BURST // 2 or not self._ours.spend()):
            refusal = ChatRefused("fast")
        if refusal:
            self._player.tell(refusal)
            return
        self._waiting.append(printable(text))
        if not linked:
            self._player.tell(ChatHeld())

    def take_waiting(self) -> list[str]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def admits(self, seat: int) -> bool:
        """Whether one more line of this author's may be shown and passed on."""
        if not (allowed := self._theirs[seat].spend()) and seat not in self._flooders:
            self._flooders.add(seat)
            self._player.tell(ChatFlood(seat))
        return allowed


class ChatInLobby:
    def __init__(self, limits: ChatLimits, player: Player) -> None:
        self._limits, self._player = limits, player
        self._heard: set[Nonce] = set()

    def advance(self, seating: Seating) -> None:
        if (lobby := seating.lobby) and lobby.seat is not None and (links := seating.listeners):
            for text in self._limits.take_waiting():
                line = sign_lobby_chat(seating.runtime.identity, lobby, lobby.seat, seating.runtime.random(32), text)
                self._show(line, links)

    def receive(self, seating: Seating, link: Link, line: LobbyChat) -> None:
        if not (lobby := seating.lobby):
            raise Garbled("untimely", "lobby-chat")
        others: Mapping[int, Link] = {}
        if lobby.seat == HOST:
            others = {seat: other for seat, other in seating.listeners.items() if other is not link}
            if not (authors := seating.listeners.keys() - others.keys()):
                return  # it has been turned away meanwhile
            line = replace(line, seat=authors.pop())
        if not is_genuine_in_lobby(line, lobby):
            raise Garbled("chat")
        if line.nonce not in self._heard and self._limits.admits(line.seat):
            self._show(line, others)

    def _show(self, line: LobbyChat, links: Mapping[int, Link]) -> None:
        self._heard.add(line.nonce)
        for link in links.values():
            link.send(line)
        self._player.tell(Chat(line.seat, printable(line.text)))


class ChatInMatch:
    def __init__(self, match: Match, limits: ChatLimits, player: Player, links: Mapping[int, Link]) -> None:
        self._match, self._signer, self._limits, self._player, self._links = match, match.signer, limits, player, links
        self._lines = deque[tuple[int, SignedLine]](maxlen=BURST // 2)  # to pass on, each with its number
        self._count = 0
        self._sent = WeakKeyDictionary[Link, int]()  # the number of the last line that each link was sent
        self._has_promised = False
        self._forged: set[int] = set()

    async def advance(self) -> None:
        signer, log = self._signer, self._signer.log
        links = {seat: link for seat, link in self._links.items() if self._match.is_level_with(seat)}
        if not links:
            return
        if signer.is_resigning and not (log.result or self._has_promised) and signer.seat in log.still_in:
            self._has_promised = True
            await self._speak(signer.known_length)
        for text in self._limits.take_waiting():
            await self._speak(text)
            self._player.tell(Chat(signer.seat, text))
        for seat, link in links.items():
            for number, line in self._lines:
                if number > self._sent.get(link, 0) and line.seat != seat:
                    link.send(line)
            self._sent[link] = self._count

    async def receive(self, seat: int, line: SignedLine) -> None:
        if line.match_id == self._signer.header.match_id:  # and not the last match's
            await self._hear(seat, line)

    async def _speak(self, said: str | int) -> None:
        signer = self._signer
        counter = signer.counter(signer.seat) + 1
        await signer.runtime.blocking(signer.note_counter, signer.seat, counter)
        self._pass_on(sign_line(signer.runtime.identity, signer.header.match_id, signer.seat, counter, said))

    async def _hear(self, neighbour: int, line: SignedLine) -> None:
        signer, author = self._signer, line.seat
        if not is_genuine(line, signer.header) or neighbour not in (HOST, author):
            if neighbour != HOST or author >= len(signer.header.players):
                raise Garbled("chat")
            if author not in self._forged:
                self._forged.add(author)
                self._player.tell(ForgedChat(author))
        elif author != signer.seat and line.counter > signer.counter(author) and self._limits.admits(author):
            await signer.runtime.blocking(signer.note_counter, author, line.counter)
            if signer.seat == HOST:
                self._pass_on(line)
            if isinstance(line, ChatMessage):
                self._player.tell(Chat(author, printable(line.text)))
            else:
                self._match.hear_resigning(author, line.count)

    def _pass_on(self, line: SignedLine) -> None:
        self._count += 1
        self._lines.append((self._count, line))
