"""One link's state machine: how two logs of a match become, and stay, the same.

Links come and go. On each new one both sides first say how long their logs are, and whoever has more sends the rest.
Nothing may be signed before that: a seat whose record is short might otherwise sign a position for the second time.

The machine does no I/O, and does not care which side is the host. It reads the log, but never adds to it. Its caller
tells it what has happened, and does what comes back:

    connected(), cut()   the link has come or gone
    seated()             the link comes from the seating, which has left both logs the same
    receive(message)     the other side has said something
    update()             the log may have grown, by our entry, theirs or a third seat's

Each of those is boiled down to an `Input`, and `TRANSITIONS` gives the next state and what to do. A pair that is not
in the table is the other side's mistake.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from .entries import envelope_of
from .errors import Damage, Fork, Garbled
from .header import Hash
from .messages import Done, EntryMessage, Head, Message, Refusal, name_of


class Chain(Protocol):
    """All that a link needs to know of a log."""

    @property
    def heads(self) -> Sequence[Hash]:
        """`heads[n]` is the hash of the first n entries, and `heads[0]` the match id."""

    @property
    def is_complete(self) -> bool: ...

    @property
    def violation(self) -> object:
        """True if one has ended the log."""


class State(Enum):
    APART = auto()  # no link, and the logs have not been compared
    OPENING = auto()  # our head is sent, and theirs is awaited
    CATCHING_UP = auto()  # their head counts entries that we lack
    LEVEL = auto()  # we hold all that they had, and entries flow both ways
    COMPLETE = auto()  # so is the log, and we have said `done`
    BROKEN = auto()  # a violation has ended the log, and we have sent the evidence and said `done`
    CUT = auto()  # no link, but the last one was level
    REOPENING = auto()  # as OPENING, after that
    FORKED = auto()  # the logs disagree


class Input(Enum):
    CONNECTED = auto()
    SEATED = auto()
    CUT = auto()
    HEAD = auto()
    ENTRY = auto()
    DONE = auto()
    REFUSAL = auto()
    CAUGHT_UP = auto()  # our log has reached their head
    DIVERGED = auto()  # our log has another hash there
    AHEAD = auto()  # we have entries that they have neither sent nor been sent
    COMPLETED = auto()
    VIOLATED = auto()


@dataclass(frozen=True, slots=True)
class Send:
    message: Message


@dataclass(frozen=True, slots=True)
class SendEntries:
    """Frames of the record, of which the evidence, if there is any, is the last."""

    start: int
    stop: int


@dataclass(frozen=True, slots=True)
class Judge:
    """Give this to the referee, and then call `update`."""

    entry: bytes


@dataclass(frozen=True, slots=True)
class Level:
    """The other side has sent all that it had. There is nothing to do but call `update` again."""


@dataclass(frozen=True, slots=True)
class Delivered:
    """The other side holds the log to its end."""


@dataclass(frozen=True, slots=True)
class Forked:
    pass


SyncAction = Send | SendEntries | Judge | Level | Delivered | Forked


class Do(Enum):
    NOTHING = auto()
    SEND_HEAD = auto()
    SEND_THE_REST = auto()
    SEND_DONE = auto()
    SEND_EVIDENCE = auto()
    NOTE_HEAD = auto()
    JUDGE = auto()
    TELL_LEVEL = auto()
    TELL_DELIVERED = auto()
    TELL_FORKED = auto()


_LINKED = (State.OPENING, State.REOPENING, State.CATCHING_UP, State.LEVEL, State.COMPLETE, State.BROKEN)

# fmt: off
TRANSITIONS = {
    (State.APART,       Input.CONNECTED): (State.OPENING,     Do.SEND_HEAD),
    (State.APART,       Input.SEATED):    (State.LEVEL,       Do.NOTE_HEAD),
    (State.CUT,         Input.CONNECTED): (State.REOPENING,   Do.SEND_HEAD),

    (State.OPENING,     Input.HEAD):      (State.CATCHING_UP, Do.NOTE_HEAD),
    (State.OPENING,     Input.DONE):      (State.OPENING,     Do.NOTHING),
    (State.OPENING,     Input.CUT):       (State.APART,       Do.NOTHING),

    (State.REOPENING,   Input.HEAD):      (State.CATCHING_UP, Do.NOTE_HEAD),
    (State.REOPENING,   Input.DONE):      (State.REOPENING,   Do.NOTHING),
    (State.REOPENING,   Input.CUT):       (State.CUT,         Do.NOTHING),

    (State.CATCHING_UP, Input.ENTRY):     (State.CATCHING_UP, Do.JUDGE),
    (State.CATCHING_UP, Input.CAUGHT_UP): (State.LEVEL,       Do.TELL_LEVEL),
    (State.CATCHING_UP, Input.DIVERGED):  (State.FORKED,      Do.TELL_FORKED),
    (State.CATCHING_UP, Input.VIOLATED):  (State.BROKEN,      Do.SEND_EVIDENCE),
    (State.CATCHING_UP, Input.DONE):      (State.CATCHING_UP, Do.NOTHING),
    (State.CATCHING_UP, Input.CUT):       (State.APART,       Do.NOTHING),

    (State.LEVEL,       Input.ENTRY):     (State.LEVEL,       Do.JUDGE),
    (State.LEVEL,       Input.AHEAD):     (State.LEVEL,       Do.SEND_THE_REST),
    (State.LEVEL,       Input.COMPLETED): (State.COMPLETE,    Do.SEND_DONE),
    (State.LEVEL,       Input.VIOLATED):  (State.BROKEN,      Do.SEND_EVIDENCE),
    (State.LEVEL,       Input.DONE):      (State.LEVEL,       Do.NOTHING),
    (State.LEVEL,       Input.CUT):       (State.CUT,         Do.NOTHING),

    (State.COMPLETE,    Input.ENTRY):     (State.COMPLETE,    Do.NOTHING),  # evidence may cross the last seed
    (State.COMPLETE,    Input.DONE):      (State.COMPLETE,    Do.TELL_DELIVERED),
    (State.COMPLETE,    Input.CUT):       (State.CUT,         Do.NOTHING),

    (State.BROKEN,      Input.ENTRY):     (State.BROKEN,      Do.NOTHING),
    (State.BROKEN,      Input.DONE):      (State.BROKEN,      Do.TELL_DELIVERED),
    (State.BROKEN,      Input.CUT):       (State.CUT,         Do.NOTHING),

    **{(state,          Input.REFUSAL):   (State.FORKED,      Do.TELL_FORKED) for state in _LINKED},
}
# fmt: on

SyncMessage = Head | EntryMessage | Done | Refusal
_INPUTS = {Head: Input.HEAD, EntryMessage: Input.ENTRY, Done: Input.DONE, Refusal: Input.REFUSAL}


class Sync:
    def __init__(self, log: Chain) -> None:
        self._log = log
        self.state = State.APART
        self._theirs = Head(log.heads[0], 0, log.heads[0])
        self._shared = 0  # how many entries they have, or will have once all that we sent has arrived
        self._arrived = 0  # how far our head, and then their entries, have come on this link

    @property
    def is_linked(self) -> bool:
        return self.state in _LINKED

    @property
    def is_level(self) -> bool:
        return self.state in (State.LEVEL, State.COMPLETE, State.BROKEN)

    @property
    def has_heard_all(self) -> bool:
        """They have sent all that their head counts, whether or not the log has taken it."""
        return self.is_level or (self.state is State.CATCHING_UP and self._arrived >= self._theirs.count)

    @property
    def allows_signing(self) -> bool:
        """A move made while the link is down is as safe as one made just before, and is better off on the disk."""
        return self.state in (State.LEVEL, State.CUT)

    def connected(self) -> list[SyncAction]:
        """A new link takes the place of any other."""
        self.cut()
        return self._step(Input.CONNECTED)

    def seated(self) -> list[SyncAction]:
        return self._step(Input.SEATED, self._head)

    def cut(self) -> None:
        if self.is_linked:
            self._step(Input.CUT)

    def receive(self, message: SyncMessage) -> list[SyncAction]:
        if (self.state, given := _INPUTS[type(message)]) not in TRANSITIONS:
            raise Garbled("untimely", name_of(message))
        return self._step(given, message)

    def update(self) -> list[SyncAction]:
        """What follows from the log as it stands. That may change the log, so call this until it gives nothing."""
        theirs = self._theirs
        if self.state in (State.CATCHING_UP, State.LEVEL) and self._log.violation:
            return self._step(Input.VIOLATED)
        if self.state is State.CATCHING_UP and self._count >= theirs.count:
            return self._step(Input.CAUGHT_UP if self._log.heads[theirs.count] == theirs.hash else Input.DIVERGED)
        if self.state is State.LEVEL and self._count > self._shared:
            return self._step(Input.AHEAD)
        if self.state is State.LEVEL and self._log.is_complete:
            return self._step(Input.COMPLETED)
        return []

    @property
    def _count(self) -> int:
        return len(self._log.heads) - 1

    @property
    def _head(self) -> Head:
        return Head(self._log.heads[0], self._count, self._log.heads[-1])

    def _step(self, given: Input, message: SyncMessage | None = None) -> list[SyncAction]:
        self.state, effect = TRANSITIONS[self.state, given]
        match effect, message:
            case Do.SEND_HEAD, _:
                self._arrived = self._count
                return [Send(self._head)]
            case Do.NOTE_HEAD, Head() as head:
                self._theirs, self._shared = head, head.count
            case Do.JUDGE, EntryMessage(entry):
                return self._judge(entry)
            case Do.SEND_THE_REST, _:
                start, self._shared = self._shared, self._count
                return [SendEntries(start, self._count)]
            case Do.SEND_DONE, _:
                return [Send(Done()), *([Delivered()] if self._theirs.count == self._count else [])]
            case Do.SEND_EVIDENCE, _:
                return [SendEntries(min(self._shared, self._count), self._count + 1), Send(Done())]
            case Do.TELL_LEVEL, _:
                return [Level()]
            case Do.TELL_DELIVERED, _:
                return [Delivered()]
            case Do.TELL_FORKED, _:
                return [Forked()]
        return []

    def _judge(self, entry: bytes) -> list[SyncAction]:
        """Two guests may both send what the host lacks, so an entry that is held already is passed over."""
        with suppress(Damage):  # which is for the referee to find
            envelope = envelope_of(entry)
            after = envelope.position + 1
            self._arrived, self._shared = max(self._arrived, after), max(self._shared, after)
            if after <= self._count and self._log.heads[after] == envelope.hash:
                return []
        return [Judge(entry)]


class WayToMark:
    """Entries that are said to lead from a point of the log to the mark. Nothing is believed until they do.

    A seat's mark is the last entry that it signed. By its hash it vouches for the log before it, and no other.
    """

    def __init__(self, count: int, head: Hash, mark: bytes) -> None:
        self._count, self._head, self._mark = count, head, envelope_of(mark)

    @property
    def has_arrived(self) -> bool:
        return (self._count, self._head) == (self._mark.position, self._mark.previous)

    def step(self, signed: bytes) -> None:
        """Raises Damage for an entry that is not the next, and Fork if the way ends beside the mark."""
        envelope = envelope_of(signed)
        if (envelope.position, envelope.previous) != (self._count, self._head):
            raise Damage("elsewhere")
        self._count, self._head = self._count + 1, envelope.hash
        if self._count >= self._mark.position and not self.has_arrived:
            raise Fork
