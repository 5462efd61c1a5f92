"""The one referee. Live play, `resume`, `verify`, `export` and `replay` all hand it the same entries, one by one.

It has no secrets and does not know which seat is local, so it reaches the same verdict on every machine. At each
moment it names one seat whose entry is due; that is why all logs are the same bytes and nothing can race.

The delicate part is blame. A signature shows who wrote an entry, but not who put it here, nor when it was written. So
only the seat that is due can forfeit, by an entry that names the head and breaks a rule there: that is a Violation.
Anything else that does not fit is Damage, and blames nobody. If an entry out of turn could end the match, a loser
could cut a copy short, add one, and have a second verdict. As it is, any other ending takes two signatures by one
seat at one place, and `conflicts` finds those.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from p2pspite.game.events import GameEvent, Outcome
from p2pspite.game.rules import MOST_DRAWS
from p2pspite.game.scoreboard import Scoreboard

from . import old_game
from .audit import Findings, Opened, audit, forfeit_for, hides_an_ace, is_unproven, lay_open
from .entries import Entry, Envelope, SeedEntry, envelope_of
from .errors import BrokenRule, Damage, Malformed, Offence, Violation
from .header import Hash, Header
from .hidden import Due, HiddenGame, Withdrawal
from .identity import has_signed
from .sync import Chain


@dataclass(frozen=True, slots=True)
class Format:
    """How a match of each format is refereed. A header says which it is."""

    game: type[HiddenGame]
    audit: Callable[[HiddenGame, int, int], Findings | None]  # after each seed, with its seat and position
    is_unproven: Callable[[HiddenGame], bool]
    hides_an_ace: Callable[[HiddenGame, int], bool]  # of a violation by that seat, which then takes the result back
    blames_strays: bool  # an entry out of turn or for an old position forfeits, where otherwise it is damage
    most_draws: int | None = MOST_DRAWS


_SECOND = Format(old_game.OldGame, old_game.audit, old_game.is_unproven, lambda *_: False, blames_strays=True)
FORMATS = {
    1: replace(_SECOND, most_draws=None),
    2: _SECOND,
    3: Format(HiddenGame, audit, is_unproven, hides_an_ace, blames_strays=False),
}


LONGEST_LOG = 256 * 2**20  # bytes of entries. It also keeps games and shuffles within their 16-bit counters.


@dataclass(frozen=True, slots=True)
class Accepted:
    """What an entry did. The game is named since, after a game's last entry, the referee has moved on to the next."""

    entry: Entry
    seat: int
    game: HiddenGame
    events: tuple[GameEvent, ...]
    decided: bool  # this entry gave the game its result


@dataclass(frozen=True, slots=True)
class GameReport:
    """Its lists have an item for each seat of the header, which is None for a seat that is `out`."""

    commitments: tuple[Hash | None, ...]
    seeds: tuple[bytes | None, ...]
    shuffles: int
    cards_shown: int
    moves: int
    outcome: Outcome | None
    opened: Opened | None  # once the game has passed its audit, if it got as far as the deal
    out: tuple[int, ...] = ()  # the seats that withdrew in an earlier game
    withdrawals: tuple[Withdrawal, ...] = ()  # in this one
    unproven: bool = False  # its result may yet hide a kept ace, which only the audit can rule out


class Referee:
    def __init__(
        self, header: Header, audited_below: int = 0, made_here: Callable[[bytes], bool] = lambda _: False
    ) -> None:
        """A caller that has itself audited the seeds before position `audited_below` may say so.

        `made_here` tells the entries that this very process has made, whose proofs need no check.
        """
        self._made_here = made_here
        self.header, self._format = header, FORMATS[header.format]
        self.heads = [header.match_id]  # heads[n] is the hash of the log's first n entries
        self.game = self._format.game(self.heads[0], 0, header.rules)
        self.audited: list[GameReport] = []
        self._scoreboard = Scoreboard(header.rules, self._format.most_draws)
        self.violation: Violation | None = None
        self.findings: Findings | None = None  # of the audit, if that is what found the violation
        self._audited_below = audited_below
        self._signers = bytearray()
        self._size = 0
        self._last_signed: dict[int, int] = {}  # by seat, evidence included
        self._decided_at = 0  # the position of the entry that gave the match its result

    @property
    def score(self) -> tuple[int, ...]:
        return self._scoreboard.score

    @property
    def result(self) -> Outcome | None:
        """Of the match."""
        return self._scoreboard.result

    @property
    def count(self) -> int:
        return len(self._signers)

    @property
    def head(self) -> Hash:
        return self.heads[-1]

    @property
    def due(self) -> Due | None:
        """None once the log is complete, or a violation has ended it."""
        return None if self.violation else self.game.due

    @property
    def is_complete(self) -> bool:
        return not self.violation and self.game.due is None

    @property
    def still_in(self) -> tuple[int, ...]:
        """The seats that have not withdrawn."""
        return self.game.engine.still_in

    @property
    def gone(self) -> tuple[int, ...]:
        """The seats that have withdrawn, and whose seeds have been accepted. Nothing more is needed of them."""
        game = self.game
        return tuple(seat for seat in game.engine.out if seat in game.absent or seat in game.seeds)

    @property
    def last_signer(self) -> int:
        return self._signers[-1]

    def signed_up_to(self, seat: int) -> int:
        """The length of the log after this seat's last entry."""
        return self._last_signed.get(seat, -1) + 1

    @property
    def unconfirmed(self) -> tuple[int, ...]:
        """The seats still in that did not win, and whose teams have signed neither the deciding entry nor a later one.

        Until they have, the winner may have cut the log short afterwards, and signed another ending alone.
        """
        if not self.result:
            return ()
        signers = {seat for seat, position in self._last_signed.items() if position >= self._decided_at}
        seats = self.game.engine.playing
        return tuple(seat for seat in seats if seat not in self.result.winners and signers.isdisjoint(seats.team(seat)))

    def reports(self) -> list[GameReport]:
        """One for each game that has begun."""
        if self.game.number < len(self.audited) or not (self.game.commitments or self.violation):
            return [*self.audited]
        return [*self.audited, self._report(None)]

    def judge(self, signed: bytes, proven: bool = False) -> Accepted | Violation:
        """Add an entry to the log, or refuse it and end the match, or raise Damage and change nothing.

        `proven` skips the proofs, for entries that the caller has made or checked itself. An accepted entry can end the
        match too, by the audit that it allows: see `violation`.
        """
        envelope = self._place(signed)
        try:
            if envelope.position < self.count:
                if envelope.seat != self._signers[envelope.position]:
                    raise BrokenRule("turn", Offence("out-of-turn"))
                raise BrokenRule("twice", Offence("twice"))
            try:
                entry = envelope.entry(self.header.format)
            except Malformed as error:
                raise BrokenRule("form", error) from None
            game, was_decided = self.game, self.game.engine.outcome is not None
            events = game.take(entry, envelope.seat, envelope.position, self.head, proven or self._made_here(signed))
        except BrokenRule as broken:
            # It counts from now, whatever position it names: the others had not seen it when they signed.
            return self._convict(Violation(envelope.seat, envelope.position, broken.rule, broken.cause), self.count)

        self.heads.append(envelope.hash)
        self._signers.append(envelope.seat)
        self._size += len(signed)
        self._last_signed[envelope.seat] = envelope.position
        decided = game.engine.outcome is not None and not was_decided
        if decided:
            self._decided_at = envelope.position
            self._count_points()
        if isinstance(entry, SeedEntry):
            self._audit(envelope.seat, envelope.position)
        return Accepted(entry, envelope.seat, game, tuple(events), decided)

    def _place(self, signed: bytes) -> Envelope:
        if (due := self.due) is None:
            raise Damage("after-the-end")
        if self._size + len(signed) > LONGEST_LOG:
            raise Damage("too-long")
        envelope = envelope_of(signed)
        if envelope.seat >= len(self.header.players):
            raise Damage("no-entry")
        if not has_signed(self.header.players[envelope.seat].key, "entry", envelope.body, envelope.signature):
            raise Damage("signature")
        if envelope.position > self.count or envelope.previous != self.heads[envelope.position]:
            raise Damage("elsewhere")
        if envelope.position < self.count and envelope.hash == self.heads[envelope.position + 1]:
            raise Damage("copy", envelope.position)
        if envelope.seat in self.gone:
            raise Damage("gone")
        if (envelope.position, envelope.seat) != (self.count, due.seat) and not self._format.blames_strays:
            is_second = envelope.position < self.count and envelope.seat == self._signers[envelope.position]
            raise Damage("twice" if is_second else "out-of-turn", envelope.position)
        return envelope

    def _count_points(self) -> None:
        assert self.game.engine.outcome
        self._scoreboard.add(self.game.engine.outcome)

    def _audit(self, seat: int, position: int) -> None:
        """After each seed. The last one of a game closes it."""
        game = self.game
        if position >= self._audited_below and (findings := self._format.audit(game, seat, position)):
            self.findings = findings
            if ace := findings.overturning:
                game.engine.outcome = forfeit_for(game, ace)
                self._scoreboard.overturn(game.engine.outcome)
                self._decided_at = max(ace.position, findings.signed_at)
            self._convict(findings.breaches[0], findings.signed_at)
        elif game.due is None:
            self.audited.append(self._report(lay_open(game)))
            if not self.result:
                self.game = self._format.game(self.heads[0], game.number + 1, self.header.rules, self.gone)

    def _convict(self, violation: Violation, signed_at: int) -> Violation:
        self.violation = violation
        self._last_signed[violation.seat] = max(signed_at, self._last_signed.get(violation.seat, 0))
        if self._format.hides_an_ace(self.game, violation.seat):
            self.game.engine.concede(violation.seat, "forfeit")
            assert self.game.engine.outcome
            self._scoreboard.overturn(self.game.engine.outcome)
            self._decided_at = signed_at
        elif not self.result:
            self._decided_at = signed_at
        if not self.game.engine.outcome:
            self.game.engine.concede(violation.seat, "forfeit")
            self._count_points()
        self._scoreboard.forfeit(violation.seat, self.game.engine.out)
        return violation

    def _report(self, opened: Opened | None) -> GameReport:
        game = self.game
        return GameReport(
            commitments=tuple(game.commitments.get(seat) for seat in game.engine.seats),
            seeds=tuple(game.seeds[seat].value if seat in game.seeds else None for seat in game.engine.seats),
            shuffles=game.engine.shuffles,
            cards_shown=len(game.shown),
            moves=len(game.engine.moves),
            outcome=game.engine.outcome,
            opened=opened,
            out=game.absent,
            withdrawals=tuple(game.withdrawals),
            unproven=self._format.is_unproven(game),
        )


class Log(Chain, Protocol):
    """What may be read of a referee, without the means to add to its log."""

    @property
    def header(self) -> Header: ...
    @property
    def count(self) -> int: ...
    @property
    def due(self) -> Due | None: ...
    @property
    def still_in(self) -> tuple[int, ...]: ...
    @property
    def gone(self) -> tuple[int, ...]: ...
    @property
    def last_signer(self) -> int: ...
    @property
    def game(self) -> HiddenGame: ...
    @property
    def audited(self) -> Sequence[GameReport]: ...
    @property
    def score(self) -> tuple[int, ...]: ...
    @property
    def result(self) -> Outcome | None: ...
    @property
    def violation(self) -> Violation | None: ...
    @property
    def findings(self) -> Findings | None: ...
    def signed_up_to(self, seat: int) -> int: ...
