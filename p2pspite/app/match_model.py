"""What the events have told so far: all that an interface knows of a match. It holds facts, and no sentences.

An interface passes each event to `hear` before it shows it, and each command that it gives to `gave`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from p2pspite.game.events import Drew, GameEvent, Played, TurnedUp, Undone, Withdrew
from p2pspite.game.moves import Move
from p2pspite.game.rules import Rules
from p2pspite.game.seats import Seats
from p2pspite.game.view import TableView, View
from p2pspite.peer.notices import NotLetInYet
from p2pspite.peer.player import (
    AnswerRequest,
    Arrangement,
    Awaited,
    ByCode,
    Changed,
    Cheated,
    Coaching,
    Command,
    Companions,
    Covered,
    Decided,
    Decision,
    Departed,
    Event,
    InFront,
    JoinRequest,
    JoinRequests,
    LinkChanged,
    Listening,
    Lobby,
    Over,
    Quit,
    Rematch,
    RematchOffered,
    Resign,
    Role,
    Seated,
    Shuffling,
    StandIn,
    StandIns,
    Started,
    Turn,
    Undo,
    Watching,
)
from p2pspite.protocol.header import HOST
from p2pspite.text.lobby import message_to_send, names_in, speakers
from p2pspite.text.names import named, told_apart
from p2pspite.text.notices import OfferedPassword

FIREWALL_SECONDS = 20  # in the lobby, before a host is warned; a guest who was sitting ready would be in by now


NamesShown = Callable[[Sequence[str]], tuple[str, ...]]


class Phase(Enum):
    LOBBY = auto()  # no match yet
    DEALING = auto()  # no cards on the table yet
    WAITING = auto()  # for another seat, or for a bot in this one
    ASKED = auto()  # a decision is wanted
    SENT = auto()  # it has been given, and the seat has neither asked again nor ended the turn
    DECIDED = auto()  # the game has its result, and the audit is to come
    BETWEEN_GAMES = auto()
    OVER = auto()  # the match is; a rematch may follow


@dataclass(frozen=True, slots=True)
class _Person:
    name: str  # as signed
    shown: str
    wins: int


class Model:
    def __init__(self, bot_has_seat: bool = False, shown: NamesShown = told_apart) -> None:
        """An interface with little room says how names are `shown`."""
        self.bot_has_seat, self._shown = bot_has_seat, shown
        self.has_quit = False
        self.has_closed = False  # this player has, the match, for good
        self.was_called_on = False  # somebody has asked to be let in, so callers get through
        self.password: OfferedPassword | None = None
        self.phase = Phase.LOBBY
        self.listening: Listening | None = None
        self.by_code: ByCode | None = None
        self.slow_seat: int | None = None  # whose program is being waited for
        self.link: LinkChanged | None = None  # the latest change
        self.links: dict[int | None, LinkChanged] = {}  # by the seat at the other end
        self.at_door = False  # the host has yet to let this player in
        self.requests: tuple[JoinRequest, ...] = ()  # of those who wait for this host's answer
        self.lobby: Lobby | None = None  # until there is a match
        self._arranged: Lobby | None = None  # what the host's last command was to change
        self.watchers: tuple[str, ...] = ()
        self.companions = Companions(())
        self.screen: InFront | None = None  # if several people share it
        self.covered: Covered | None = None
        self.stand_ins: tuple[int, ...] = ()
        self.seated: Seated | None = None
        self.out: set[int] = set()  # the seats that have withdrawn from this match
        self.departed = False  # this seat is one of them, and has nothing left to do
        self.coaching: Coaching | None = None
        self.cheated: Cheated | None = None
        self.rematch_offers: set[int] = set()  # the seats that have asked, this one included
        self.turns_ended = 0  # by this seat, or by anybody for an onlooker
        self._people: list[_Person] = []  # by seat, and then those who have left; with their wins before this match
        self._earlier_matches = 0
        self._clear_table(None)

    def _clear_table(self, started: Started | None) -> None:
        self.started = started
        self.shuffling: Shuffling | None = None
        self.view: TableView | None = None  # None until the cards are dealt; a `View`, unless it is a watcher's
        self.result: Decided | Over | None = None
        self.recent: list[Played] = []  # the others' moves that stand, since this seat last ended a turn
        self.last: list[GameEvent] = []  # all that they did in their latest turns; it stays until they play again
        self._last_is_whole = False
        self._turn: Turn | None = None
        self._choice: Move | Undo | None = None

    @property
    def role(self) -> Role | None:
        return self.seated.role if self.seated else None

    @property
    def me(self) -> int | None:
        """None for whoever has no seat: in the lobby, or watching."""
        return self.seated.seat if self.seated else None

    @property
    def reader(self) -> int | None:
        """The seat that a sentence calls "you". At a shared screen that could be anybody, so it is nobody."""
        return None if self.screen or self.has_stand_in else self.me

    @property
    def hides_hand(self) -> bool:
        """Whoever has a stand-in has left the screen to the room."""
        return bool(self.covered or self.has_stand_in)

    @property
    def is_in_front(self) -> bool:
        return not self.screen or self.screen.is_in_front

    @property
    def awaited(self) -> int | None:
        """The seat whose person is to take over the shared screen."""
        return self.covered.awaited if self.covered and self.in_match else None

    @property
    def has_stand_in(self) -> bool:
        return self.in_match and self.me in self.stand_ins

    @property
    def may_have_stand_in(self) -> bool:
        return self.can_resign and not (self.is_bare or self.bot_has_seat)

    @property
    def may_add_phone(self) -> bool:
        return self.lobby is not None and self.lobby.seat is not None and None in self.lobby.seats

    @property
    def names(self) -> tuple[str, ...]:
        """By seat, as a person reads them; empty in the lobby."""
        return self._shown(self.seated.names) if self.seated else ()

    @property
    def table(self) -> Seated | Lobby | None:
        return self.seated or self.lobby

    @property
    def speakers(self) -> list[str]:
        """By seat, the names in chat and notices, at any moment."""
        return speakers(names_in(self.lobby) if self.lobby else self.names)

    @property
    def others(self) -> tuple[int, ...]:
        """The other seats that are still in, in the order in which they play after this one."""
        return tuple(self.still_in) if self.me is None else self.still_in.others(self.me)

    @property
    def still_in(self) -> Seats:
        return self.seated.rules.seats.without(self.out) if self.seated else Seats(0)

    @property
    def rules(self) -> Rules:
        """The usual ones, until the table has told its own."""
        return self.table.rules if self.table else Rules()

    @property
    def own_view(self) -> View | None:
        return self.view if isinstance(self.view, View) else None

    @property
    def is_watcher(self) -> bool:
        return self.table is not None and self.table.seat is None

    @property
    def is_out(self) -> bool:
        """This seat has withdrawn. A guest then departs, and a host looks on."""
        return self.me in self.out

    @property
    def is_onlooker(self) -> bool:
        return self.is_watcher or self.is_out

    @property
    def may_arrange(self) -> bool:
        return self.lobby is not None and self.lobby.seat == HOST

    @property
    def is_arranging(self) -> bool:
        """The lobby does not show the host's last command yet."""
        return self.lobby is not None and self.lobby is self._arranged

    @property
    def can_resign(self) -> bool:
        return self.in_match and not self.is_onlooker

    @property
    def would_withdraw(self) -> bool:
        """The others would play on after a resignation."""
        return len(self.still_in.teams) > 2

    @property
    def score(self) -> tuple[int, ...]:
        latest = self.result or self.started
        return latest.score if latest else (0,) * len(self.names)

    @property
    def matches_played(self) -> int:
        """At this sitting, to their end."""
        return self._earlier_matches + bool(self.result and self.result.match_over)

    @property
    def wins(self) -> list[tuple[str, int]]:
        """Each person's name and matches won at this sitting: by seat, and then any winner who has left."""
        people = enumerate(self._people_now())
        return [(one.shown, one.wins) for seat, one in people if one.wins or seat < len(self.names)]

    @property
    def is_lesson(self) -> bool:
        return self.role == "learner"

    @property
    def is_practice(self) -> bool:
        return self.role == "practice"

    @property
    def is_bare(self) -> bool:
        """It is played on the bare engine, with no seeds, proofs or record."""
        return self.is_lesson or self.is_practice

    @property
    def is_remote(self) -> bool:
        has_people = self.seated is not None and bool(self.seated.shared)
        return self.table is not None and (self.role != "solo" or has_people) and not self.is_bare

    @property
    def is_cut_off(self) -> bool:
        return bool(self.broken_links)

    @property
    def broken_links(self) -> list[LinkChanged]:
        """Those that hold up play. A host who has withdrawn still carries the others' moves; a guest is not missed."""
        return [link for seat, link in self.links.items() if link.state != "up" and seat not in self.out - {HOST}]

    @property
    def closed_link(self) -> LinkChanged | None:
        """To a seat that has closed the match for good."""
        return next((link for link in self.broken_links if link.cause == "closed"), None)

    @property
    def awaits_absent(self) -> bool:
        """The match cannot go on without a seat that is not there, so this one may close it for good."""
        return self.in_match and self.is_cut_off and not (self.is_watcher or self.departed)

    @property
    def leavers(self) -> list[LinkChanged]:
        """A link that is only lost is being redialled, after the match too."""
        return [self.as_shown(link) for link in self.broken_links if link.state == "left"]

    @property
    def in_match(self) -> bool:
        """There is a match, and it has no result yet."""
        return self.seated is not None and not (self.result and self.result.match_over)

    @property
    def is_my_move(self) -> bool:
        """A decision is wanted now, or may be as soon as the last has gone through."""
        return self.phase in (Phase.ASKED, Phase.SENT)

    @property
    def wanted(self) -> Turn | None:
        return self._turn if self.phase is Phase.ASKED else None

    @property
    def sent(self) -> Move | Undo | None:
        return self._choice if self.phase is Phase.SENT else None

    @property
    def can_rematch(self) -> bool:
        is_offered = isinstance(self.result, Over) and self.result.can_rematch
        return is_offered and self.me in self.rematch_seats and not self.leavers

    @property
    def rematch_seats(self) -> list[int]:
        """A host who has withdrawn has stayed, and plays again."""
        return sorted({HOST, *self.still_in})

    @property
    def rematch_others(self) -> list[int]:
        return [seat for seat in self.rematch_seats if seat != self.me]

    @property
    def rematch_offered_by(self) -> tuple[int, ...]:
        """The other seats that have asked."""
        return tuple(seat for seat in self.rematch_others if seat in self.rematch_offers)

    @property
    def rematch_asked(self) -> bool:
        return self.me in self.rematch_offers

    @property
    def computers(self) -> tuple[int, ...]:
        return self.seated.computers if self.seated else ()

    @property
    def away(self) -> list[int]:
        """The seats that are being waited for."""
        return [link.seat for link in self.broken_links if link.seat is not None]

    @property
    def somebody_came(self) -> bool:
        """So no firewall is in the way. Nor is one for those who come by a code."""
        guests = self.lobby.seats[1:] if self.lobby else ()
        return self.was_called_on or self.by_code is not None or any(guest and not guest.computer for guest in guests)

    @property
    def to_copy(self) -> str | None:
        """What a host would send to those whom it invites."""
        if self.by_code:
            return message_to_send(self.by_code)
        return self.listening.invitations[0].command if self.listening and self.listening.invitations else None

    @property
    def can_chat(self) -> bool:
        return self.table is not None and not (self.is_bare or self.is_watcher or self.departed)

    @property
    def only_looks_on(self) -> bool:
        """No key of this person's is ever waited for."""
        return self.is_onlooker or self.bot_has_seat or (self.has_stand_in and not self.screen)

    @property
    def finished_record(self) -> Path | None:
        return self.seated.record if self.seated and self.phase is Phase.OVER else None

    def named(self, seats: Iterable[int]) -> str:
        return named(seats, self.names)

    def as_shown(self, link: LinkChanged) -> LinkChanged:
        """With the name that its player has in `names`."""
        if link.seat is None or link.seat >= len(self.names):
            return link
        return replace(link, name=self.names[link.seat])

    def hear(self, event: Event) -> None:
        match event:
            case Listening():
                self.listening = event
            case ByCode():
                self.by_code = event
            case Awaited(seat):
                self.slow_seat = seat
            case NotLetInYet():
                self.at_door = True
            case Lobby():
                self._leave_match()
                self.lobby, self.at_door = event, False
            case JoinRequests(requests):
                self.requests, self.was_called_on = requests, True
            case OfferedPassword():
                self.password = event
            case Watching(names):
                self.watchers = names
            case Companions():
                self.companions = event
            case InFront():
                self.screen = event
            case Covered():
                self.covered = event
            case StandIns(seats):
                self.stand_ins = seats
                self.phase = Phase.WAITING if self.has_stand_in and self.is_my_move else self.phase
            case Departed():
                self.departed = True
            case LinkChanged(cause="unseated"):
                self._leave_match()
                self.at_door = False
                self.link = self.links[None] = event
            case LinkChanged(seat=seat):
                self.links.pop(None, None)  # whoever was being dialled has a seat by now
                self.link = self.links[seat] = event
            case Seated():
                self._begin_match(event)
            case Started(commitments=commitments):
                self.phase = Phase.DEALING
                self.out |= {seat for seat, commitment in enumerate(commitments) if commitment is None}
                self._clear_table(event)
            case Shuffling():
                self.shuffling = event
            case Changed(view, events):
                for game_event in events:
                    self._note(game_event, view)
                self._see(view)
            case Turn(view):
                self._see(view)
                self.phase, self._turn, self.covered = Phase.ASKED, event, None
            case Coaching():
                self.coaching = event
            case Decided():
                self._end(event, Phase.DECIDED)
            case Over(match_over=match_over):
                self._end(event, Phase.OVER if match_over else Phase.BETWEEN_GAMES)
            case Cheated():
                self.cheated = event
            case RematchOffered(seat):
                self.rematch_offers.add(seat)

    def gave(self, command: Command) -> None:
        match command:
            case Decision(position, choice) if self.wanted and self.wanted.position == position:
                self.phase, self._choice = Phase.SENT, choice
            case Resign() if self.is_my_move:
                self.phase = Phase.WAITING
            case StandIn(True, None) if self.may_have_stand_in and self.is_my_move:
                self.phase = Phase.WAITING
            case Rematch() if self.me is not None:
                self.rematch_offers.add(self.me)
            case Quit(for_good):
                self.has_quit, self.has_closed = True, for_good
            case AnswerRequest(number):
                self.requests = tuple(one for one in self.requests if one.number != number)
            case _ if isinstance(command, Arrangement):
                self._arranged = self.lobby

    def _leave_match(self) -> None:
        """Until the deal, a match can turn out never to have begun."""
        self._people, self._earlier_matches = self._people_now(), self.matches_played
        self.phase, self.lobby, self.seated, self.link, self.links = Phase.LOBBY, None, None, None, {}
        self.out, self.rematch_offers = set(), set()
        self._clear_table(None)

    def _people_now(self) -> list[_Person]:
        winners = self.result.outcome.winners if self.result and self.result.match_over else ()
        return [replace(one, wins=one.wins + (seat in winners)) for seat, one in enumerate(self._people)]

    def _reseat_people(self, names: tuple[str, ...]) -> None:
        """People are known by name. Namesakes keep their order, but for one who has withdrawn and is left out."""
        people, gone = self._people_now(), self.out - {HOST} if len(names) < len(self.names) else set()
        waiting = [people[seat] for seat in sorted(range(len(people)), key=gone.__contains__)]
        self._people, self._earlier_matches = [], self.matches_played
        for name, shown in zip(names, told_apart(names), strict=True):
            at = next((at for at, one in enumerate(waiting) if one.name == name), None)
            self._people.append(_Person(name, shown, 0 if at is None else waiting.pop(at).wins))
        self._people += waiting

    def _begin_match(self, seated: Seated) -> None:
        self.at_door, self.stand_ins = False, ()
        self._reseat_people(seated.names)
        if len(seated.names) == len(self.rematch_seats) < len(self.names):  # a rematch closes up the seats
            kept = {new: self.links.get(old) for new, old in enumerate(self.rematch_seats)}
            self.links = {seat: replace(link, seat=seat) for seat, link in kept.items() if link}
        self.links = {seat: link for seat, link in self.links.items() if link.name in ("", *seated.names)}
        self.phase, self.lobby, self.seated, self.cheated = Phase.DEALING, None, seated, None
        self.out, self.rematch_offers = set(), set()
        self._clear_table(None)

    def _see(self, view: TableView) -> None:
        self.shuffling = None
        self.out |= {seat for seat, piles in enumerate(view.players) if piles.out}
        if any(piles.payoff for piles in view.players):
            self.view = view
            if self.phase is Phase.DEALING or (self.is_my_move and view.turn != self.me):
                self.phase = Phase.WAITING

    def _note(self, event: GameEvent, view: TableView) -> None:
        if not isinstance(event, TurnedUp | Drew | Played | Undone | Withdrew):
            return
        if event.seat != self.me:
            self._note_of_another(event, view)
        if isinstance(event, Played) and event.move.is_discard and (event.seat == self.me or self.is_onlooker):
            self.recent, self._last_is_whole = [], True
            self.turns_ended += 1

    def _note_of_another(self, event: GameEvent, view: TableView) -> None:
        if isinstance(event, Played):
            self.recent.append(event)
        elif isinstance(event, Undone):
            del self.recent[-1:]
        if view.turn is not None:  # the cards that are turned up to settle the start belong to no turn
            self.last, self._last_is_whole = [event] if self._last_is_whole else [*self.last, event], False

    def _end(self, result: Decided | Over, phase: Phase) -> None:
        self.phase, self.result, self.shuffling = phase, result, None
        self.view = self.view and replace(self.view, turn=None)  # a resignation changes no card
