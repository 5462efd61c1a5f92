"""A whole record before the referee, and what can be said of it afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from p2pspite.game.events import Outcome

from .audit import Findings
from .errors import Damage, NotARecord, Violation
from .header import Header
from .hidden import Due
from .record import Kind, Read, RecordReader
from .referee import Accepted, GameReport, Referee

Status = Literal["fair", "unfinished", "withheld", "cheated", "damaged", "unreadable"]
Observer = Callable[[Referee, Accepted], None]


@dataclass(frozen=True, slots=True)
class Flaw:
    """Where a file stops being a record."""

    position: int | None  # None in the header
    offset: int
    cause: Damage | NotARecord | OSError


@dataclass(frozen=True, slots=True)
class Verdict:
    """All but `status` and `flaw` describe the sound part of the record."""

    status: Status
    flaw: Flaw | None = None
    header: Header | None = None
    entries: int = 0
    games: tuple[GameReport, ...] = ()
    score: tuple[int, ...] = (0, 0)
    result: Outcome | None = None
    due: Due | None = None
    torn: bool = False
    violation: Violation | None = None
    unconfirmed: tuple[int, ...] = ()  # the seats that have yet to sign after a result that is not theirs
    findings: Findings | None = None  # of the audit, if that is what found the violation

    @property
    def confirmed(self) -> bool | None:
        """None while the match has no result."""
        return not self.unconfirmed if self.result else None

    @property
    def withdrawn(self) -> tuple[int, ...]:
        """The seats that have withdrawn, in the order in which they did."""
        return tuple(one.seat for game in self.games for one in game.withdrawals)

    @property
    def gone(self) -> tuple[int, ...]:
        """Those of them whose seeds are in the record, and of whom nothing more is needed."""
        return tuple(one.seat for game in self.games for one in game.withdrawals if game.seeds[one.seat])

    @property
    def left(self) -> int | None:
        """The seat at whose withdrawal the record stops, just after its seed, as that seat's own record does."""
        withdrawals = (one for game in self.games for one in game.withdrawals if self.due)
        return next((one.seat for one in withdrawals if one.position + 2 == self.entries), None)

    @property
    def unproven(self) -> bool:
        """The last result stands only if no ace was kept, and the audit that would show one has not passed."""
        return any(game.unproven for game in self.games)


def verdict_of(referee: Referee, torn: bool = False, flaw: Flaw | None = None) -> Verdict:
    due = referee.due
    status: Status
    if referee.violation:
        status = "cheated"  # whatever has been done to the file behind the proof
    elif flaw:
        status = "damaged"
    elif due:
        status = "withheld" if due.duty == "seed" else "unfinished"
    else:
        status = "fair"
    return Verdict(
        status=status,
        flaw=flaw,
        header=referee.header,
        entries=referee.count,
        games=tuple(referee.reports()),
        score=referee.score,
        result=referee.result,
        due=due,
        torn=torn,
        violation=referee.violation,
        unconfirmed=referee.unconfirmed,
        findings=referee.findings,
    )


def check_record(read: Read, observers: Sequence[Observer] = ()) -> Verdict:
    """Check every signature, proof, move and seed of a record."""
    reader = RecordReader(read)
    try:
        referee = Referee(reader.header())
    except NotARecord as error:
        return Verdict("unreadable", Flaw(None, 0, error))
    except Damage as error:
        return Verdict("damaged", Flaw(None, reader.offset, error))
    return hear(reader, referee, observers=observers)


def hear(reader: RecordReader, referee: Referee, proven_below: int = 0, observers: Sequence[Observer] = ()) -> Verdict:
    """Give the referee the frames after the header."""
    position = 0
    try:
        for frame in reader.frames():
            ruling = referee.judge(frame.payload, proven=position < proven_below)
            if isinstance(ruling, Accepted):
                if frame.kind == Kind.EVIDENCE:
                    raise Damage("no-evidence")
                position += 1
                for watch in observers:
                    watch(referee, ruling)
        if reader.torn and referee.due is None:
            raise Damage("after-the-end")
    except Damage as error:
        return verdict_of(referee, flaw=Flaw(position, reader.offset, error))
    return verdict_of(referee, torn=reader.torn)
