"""Agreeing on a header, for a first match and a rematch alike. There is no I/O here.

    each guest   pledge    binds itself to a nonce
    the host     roster    the rules, and each seat's key, name and pledge, signed
    each guest   nonce     only now, when nobody can choose a nonce any more
    the host     nonces    all of them, which completes the header
    each seat    first     its `commit`: the guests in order of seat, and then the host

With the host's pledge alone, a relay could invent a third player and try nonces for it until two check codes met.
Each class here is one attempt. When a guest drops out, the next attempt has new objects and fresh nonces.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from p2pspite.game.rules import Rules

from . import codec
from .errors import Damage, Garbled, LinkError, Malformed
from .header import HOST, Header, Nonce, Participant, pledge_of
from .identity import Identity, PublicKey, has_signed, is_sound
from .messages import First, Message, Nonces, Pledge, Reveal, Roster, RosterPlace, name_of
from .referee import Accepted, Referee
from .rule_pairs import decode_rules, encode_rules

MOST_REVEALS = 20  # each is a throw of the dice for a relay that wants two check codes to meet


class OtherSeating(LinkError):
    """A first entry names another match, so not everybody was shown one roster. Nobody can be blamed for that."""


class TooManyRosters(LinkError):
    pass


@dataclass(frozen=True, slots=True)
class LineUp:
    """What a rematch keeps: the seats that are still linked, in their order, and the rules as far as they fit."""

    seats: tuple[int, ...]  # by their numbers in the last match
    rules: Rules
    players: tuple[Participant, ...]

    @classmethod
    def after(cls, last: Header, still_in: Sequence[int]) -> "LineUp":
        """A host that has withdrawn has stayed to carry the others' moves, and plays again."""
        seats = tuple(sorted({HOST, *still_in}))
        return cls(seats, last.rules.for_seats(seats), tuple(last.players[seat] for seat in seats))


def place_of(player: Participant) -> RosterPlace:
    return RosterPlace(player.key, player.name, player.computer, pledge_of(player.nonce))


def read_rules(data: bytes, players: int) -> Rules:
    try:
        return decode_rules(data, players)
    except Malformed as error:
        raise Garbled("message", cause=error) from None


class HostRoster:
    def __init__(self, rules: Rules, host: Participant, guests: Sequence[RosterPlace]) -> None:
        self._rules, self._places = rules, (place_of(host), *guests)
        self._nonces = {HOST: host.nonce}
        self._referee: Referee | None = None
        self.firsts: list[bytes] = []

    @property
    def match_id(self) -> bytes | None:
        return self._referee.header.match_id if self._referee else None

    @property
    def header(self) -> Header | None:
        """Once only the host's own first entry is missing."""
        return self._referee.header if self._referee and len(self.firsts) == len(self._guests) else None

    def opening(self, identity: Identity) -> list[tuple[int, Message]]:
        """Like `receive`, it gives the messages to send, each with its seat."""
        rules = encode_rules(self._rules)
        signature = identity.sign("roster", _statement(rules, self._places))
        return [(seat, Roster(rules, self._places, signature, seat)) for seat in self._guests]

    def receive(self, seat: int, message: Message) -> list[tuple[int, Message]]:
        match message:
            case Reveal(nonce) if seat not in self._nonces:
                if pledge_of(nonce) != self._places[seat].pledge:
                    raise Garbled("nonce")
                self._nonces[seat] = nonce
                if len(self._nonces) < len(self._places):
                    return []
                nonces = tuple(nonce for _, nonce in sorted(self._nonces.items()))
                self._referee = Referee(_header(self._rules, self._places, nonces))
                return [(guest, Nonces(nonces)) for guest in self._guests]
            case First(entry) if self._referee and seat == len(self.firsts) + 1:
                with suppress(Damage):
                    if isinstance(self._referee.judge(entry), Accepted):
                        self.firsts.append(entry)
                        return [(guest, message) for guest in self._guests if guest != seat]
                raise Garbled("first-entry")
        raise Garbled("untimely", name_of(message))

    @property
    def _guests(self) -> range:
        return range(1, len(self._places))


class GuestRoster:
    def __init__(self, host_key: PublicKey, guest: Participant, line_up: LineUp | None) -> None:
        """At a new table there is no `line_up`, and the host chooses."""
        self._host_key, self._guest, self._line_up = host_key, guest, line_up
        self._roster: Roster | None = None
        self._referee: Referee | None = None
        self.firsts: list[bytes] = []  # of the guests before this one

    @property
    def pledge(self) -> Pledge:
        return Pledge(pledge_of(self._guest.nonce))

    @property
    def has_revealed(self) -> bool:
        return self._roster is not None

    @property
    def ready(self) -> tuple[Header, int] | None:
        """The header and this guest's seat, once its own first entry is due."""
        if self._roster and self._referee and len(self.firsts) + 1 == self._roster.seat:
            return self._referee.header, self._roster.seat
        return None

    def receive(self, message: Message) -> list[Message]:
        match message:
            case Roster() if not self._roster:
                self._check(message)
                self._roster = message
                return [Reveal(self._guest.nonce)]
            case Nonces(nonces) if self._roster and not self._referee:
                places = self._roster.places
                if [pledge_of(nonce) for nonce in nonces] != [place.pledge for place in places]:
                    raise Garbled("nonce")
                self._referee = Referee(_header(read_rules(self._roster.rules, len(places)), places, nonces))
                return []
            case First(entry) if self._referee and not self.ready:
                try:
                    ruling = self._referee.judge(entry)
                except Damage:
                    raise OtherSeating from None
                if not isinstance(ruling, Accepted):
                    raise Garbled("first-entry")
                self.firsts.append(entry)
                return []
        raise Garbled("untimely", name_of(message))

    def _check(self, roster: Roster) -> None:
        places, line_up = roster.places, self._line_up
        if not has_signed(self._host_key, "roster", _statement(roster.rules, places), roster.signature):
            raise Garbled("roster")
        rules = read_rules(roster.rules, len(places))
        is_ours = HOST < roster.seat < len(places) and places[roster.seat] == place_of(self._guest)
        if not (is_ours and places[HOST].key == self._host_key and all(is_sound(place.key) for place in places)):
            raise Garbled("roster")
        if line_up and (encode_rules(line_up.rules), _who(line_up.players)) != (encode_rules(rules), _who(places)):
            raise Garbled("roster")


def _statement(rules: bytes, places: Sequence[RosterPlace]) -> bytes:
    return codec.encode([rules, places])


def _who(seats: Sequence[RosterPlace | Participant]) -> list[tuple[PublicKey, str]]:
    return [(one.key, one.name) for one in seats]


def _header(rules: Rules, places: Sequence[RosterPlace], nonces: Sequence[Nonce]) -> Header:
    seats = zip(places, nonces, strict=True)
    return Header(rules, tuple(Participant(place.key, place.name, nonce, place.computer) for place, nonce in seats))
