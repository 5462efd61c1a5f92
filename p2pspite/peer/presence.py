"""Who is connected, and who is watching. The host knows, and everybody else has its word."""

import math
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import trio

from p2pspite.net.link import Link
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import HOST
from p2pspite.protocol.messages import Present, Whereabouts
from p2pspite.protocol.printable import printable
from p2pspite.protocol.referee import Log

from .match import Match
from .player import LinkChanged, Player, Watching

MOST_WATCHERS = 16
REMATCH_SECONDS = 60  # for a link to come back, once the match is over


class Presence:
    def __init__(self, log: Log, seat: int | None, player: Player) -> None:
        self._log, self._seat, self._player = log, seat, player
        self.seats: dict[int, Whereabouts] = {}
        self._watchers: tuple[str, ...] = ()
        self._told = WeakKeyDictionary[Link, Present]()
        self._patience: dict[int, float] = {}  # until when each is awaited that is away after the match
        self.word: Present | None = None  # the host's latest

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

    def hear(self, word: Present) -> None:
        """A seat that has been here all along is no news."""
        if len(word.seats) != len(self._log.header.players) or len(word.watchers) > MOST_WATCHERS:
            raise Garbled("untimely", "present")
        for seat, where in enumerate(word.seats):
            if seat not in (HOST, self._seat) and where != self.seats.get(seat, "here"):
                self.note(seat, where)
        if (names := tuple(map(printable, word.watchers))) != self._watchers:
            self._watchers = names
            self._player.tell(Watching(names))

    def spread(self, match: Match, links: Mapping[int, Link], watchers: Sequence[str]) -> None:
        """For the host, after it has sent the entries that its word counts on."""
        seats = tuple(self.seats.get(seat, "away") if seat != HOST else "here" for seat in self._log.header.rules.seats)
        self.word = Present(seats, match.is_level and not match.signer.is_behind, tuple(watchers))
        for seat, link in links.items():
            if match.is_level_with(seat) and self.word != self._told.get(link):
                self._told[link] = self.word
                link.send(self.word)

    def _is_away(self, seat: int) -> bool:
        return self.seats.get(seat, "away") == "away"
