"""One seat at one match: the referee, the prover and the files, kept in step.

The order of things is what makes a crash harmless:

    our entry:    the referee accepts it, the seed file marks it, the record holds it, and only then is it sent
    their entry:  the referee accepts it, the record holds it, and only then is it shown or built upon

The mark is our last signed entry. While the record falls short of it, as when an older copy has been put back, this
seat signs nothing: two different entries at one position would be a proven violation, and might give away its key.
Nor does it write what it is sent, until that leads to the mark.

Methods block, on proofs or on the disk, so the session calls them in a thread. Properties do not.
"""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from p2pspite.deck.group import require_safe_library
from p2pspite.game.moves import Move
from p2pspite.game.view import View
from p2pspite.protocol.entries import Entry, ResignEntry, UndoEntry, envelope_of, seal
from p2pspite.protocol.errors import Damage, Fork, Violation
from p2pspite.protocol.header import Header
from p2pspite.protocol.hidden import Duty
from p2pspite.protocol.prover import Prover
from p2pspite.protocol.record import Frame, Kind
from p2pspite.protocol.referee import Accepted, Log, Referee
from p2pspite.protocol.sync import WayToMark
from p2pspite.protocol.verdict import Observer, hear, verdict_of
from p2pspite.store import seed_file, verdicts
from p2pspite.store.errors import BadRecord, BadSeedFile, OtherIdentity, StoreError
from p2pspite.store.records import reading
from p2pspite.store.seat_files import SeatFiles
from p2pspite.store.seed_file import Endpoint, SeatState

from .player import Undo
from .runtime import Runtime


class Signer:
    def __init__(self, runtime: Runtime, seat: int, referee: Referee, files: SeatFiles, state: SeatState) -> None:
        require_safe_library()
        self.runtime, self.seat = runtime, seat
        self.log: Log = referee
        self.torn_copy: Path | None = None
        self.settled = False  # everybody has all that they need of this seat, so there is nothing left to resume
        self.waited_in_vain = False  # for a receipt or a seed, so the match is put by when this closes
        self._referee, self._files, self._state = referee, files, state
        self._has_moved = False
        self._mark = _position_of(state.mark)
        self._game_prover: Prover | None = None
        self._in_step = True  # the record holds all that the referee has accepted

    @classmethod
    def create(
        cls, runtime: Runtime, header: Header, seat: int, endpoint: Endpoint, firsts: Sequence[bytes] = ()
    ) -> "Signer":
        """For a new match. `firsts` are the commitments that came with the seating, and must be sound."""
        referee = Referee(header, made_here=runtime.made_here)
        if not all(isinstance(referee.judge(first), Accepted) for first in firsts):
            raise Fork
        state = SeatState(endpoint, game=0, seed=runtime.random(32))
        with ExitStack() as on_error:
            files = SeatFiles(runtime.folder, header.match_id, seat)
            on_error.callback(files.close)
            files.create(header, state, firsts)
            signer = cls(runtime, seat, referee, files, state)
            on_error.pop_all()
        return signer

    @classmethod
    def resume(
        cls, runtime: Runtime, record: Path, header: Header, seat: int, observers: Sequence[Observer] = ()
    ) -> "Signer":
        """Replay a seat's own record. Nothing is changed unless all of it is sound."""
        if header.players[seat].key != runtime.identity.key:
            raise OtherIdentity(record, runtime.folder.path)
        with ExitStack() as on_error:
            files = SeatFiles(runtime.folder, header.match_id, seat, record)
            on_error.callback(files.close)
            state = seed_file.load(files.seed)
            # This seat checked everything below its mark before it signed that, if this is the same log.
            mark = _position_of(state.mark)
            trusted = mark if state.mark and _holds_mark(record, state.mark) else -1
            with reading(record) as (_, reader):
                referee = Referee(header, trusted, runtime.made_here)
                verdict = hear(reader, referee, trusted + 1, observers)
            if verdict.flaw:
                raise BadRecord(record, verdict.flaw.cause, verdict.flaw.offset)
            signer = cls(runtime, seat, referee, files, state)
            if referee.count > mark != trusted:
                raise Fork
            signer._require_own_seed()
            signer.torn_copy = files.take_up()
            signer.recover_mark()
            on_error.pop_all()
        return signer

    @property
    def header(self) -> Header:
        return self._referee.header

    @property
    def record(self) -> Path:
        return self._files.record

    @property
    def endpoint(self) -> Endpoint:
        return self._state.endpoint

    @property
    def is_resigning(self) -> bool:
        return self._state.resigning

    @property
    def is_behind(self) -> bool:
        """The record lacks entries that this seat has signed."""
        return self._referee.count <= self._mark

    @property
    def known_length(self) -> int:
        """Of the log, by the record or by the mark, whichever goes further."""
        return max(self._referee.count, self._mark + 1)

    @property
    def has_begun(self) -> bool:
        """The host's first commitment is known to be on its disk, which fixes the seats."""
        return self.known_length >= len(self.header.players)

    @property
    def delivered(self) -> tuple[int, ...]:
        return self._state.delivered

    @property
    def frames(self) -> int:
        """The entries that are on the disk, and the evidence."""
        return self._files.frames

    def counter(self, seat: int) -> int:
        """That of the seat's last signed line of chat."""
        return self._state.counters[seat] if self._state.counters else 0

    @property
    def is_due(self) -> bool:
        due = self._referee.due
        return due is not None and due.seat == self.seat and not self.is_behind

    @property
    def needs_decision(self) -> bool:
        return self._is_about_to("move")

    @property
    def is_about_to_mix(self) -> bool:
        return self._is_about_to("mix")

    def way_to_mark(self) -> WayToMark:
        return WayToMark(self._referee.count, self._referee.head, self._state.mark)

    def view(self) -> View:
        game = self._referee.game
        return self._prover().view() if self.seat in game.commitments else game.engine.view(self.seat, {})

    def entries(self, start: int, stop: int) -> list[bytes]:
        return self._files.entries(start, stop)

    def sign(self, choice: Move | Undo | None) -> tuple[bytes, Accepted]:
        """Make and save the entry that is due, or raise IllegalMove before anything is signed."""
        referee = self._referee
        assert self.is_due
        signed = seal(self.runtime.identity, referee.count, self.seat, referee.head, self._entry(choice))
        self._in_step = False
        accepted = referee.judge(signed, proven=True)
        assert isinstance(accepted, Accepted), accepted
        self._set_mark(signed)
        self._keep(Frame(Kind.ENTRY, signed))
        self.runtime.note_made(signed)
        return signed, accepted

    def receive(self, signed: bytes) -> Accepted | Violation:
        """Judge and save an entry from elsewhere. Raises Damage, or Fork, having changed nothing on disk."""
        envelope = envelope_of(signed)
        if self.is_behind and envelope.position == self._mark and signed != self._state.mark:
            raise Fork
        has_seed = not self.is_behind and self.seat in self._referee.game.commitments  # that of this game
        if has_seed and not self.runtime.made_here(signed):
            self._prover().expect(envelope)
        ruling = self._referee.judge(signed)
        self._in_step = False
        if envelope.seat == self.seat:  # one of our own, which this side had lost
            if isinstance(ruling, Violation):
                raise Fork
            if envelope.position > self._mark:
                self._require_own_seed()
                self._set_mark(signed)
        self._keep(Frame(Kind.ENTRY if isinstance(ruling, Accepted) else Kind.EVIDENCE, signed))
        if self._stage() != self._state.stage and not self.is_behind:
            self._save(self._state)
        if envelope.position == self._mark:
            self._require_own_seed()
        return ruling

    def catch_up(self, entries: Sequence[bytes]) -> None:
        """Take entries that are known to lead to the mark, and the mark after them."""
        for signed in entries:
            self.receive(signed)
        self.recover_mark()

    def note_counter(self, seat: int, counter: int) -> None:
        counters = tuple(counter if other == seat else self.counter(other) for other in self.header.rules.seats)
        self._save(replace(self._state, counters=counters))

    def note_delivered(self, seat: int, lasting: bool) -> None:
        """The last receipt need not be `lasting`, since the seed file is about to go."""
        self._state = replace(self._state, delivered=(*self._state.delivered, seat))
        if lasting:
            self._save(self._state)

    def resign(self) -> None:
        self._save(replace(self._state, resigning=True))

    def move_to(self, endpoint: Endpoint) -> None:
        """It is saved once it has led to a link, so that a mistyped address does not cost the right one."""
        self._state, self._has_moved = replace(self._state, endpoint=endpoint), True

    def note_linked(self) -> None:
        if self._has_moved and not self.is_behind:
            self._has_moved = False
            self._save(self._state)

    def settle(self) -> None:
        self._files.forget_seed()
        self.settled = True

    def discard(self) -> None:
        """Remove the record and the seed."""
        self._files.discard()

    def close(self) -> None:
        folder = self.runtime.folder
        if self.waited_in_vain and not self.settled:
            with suppress(StoreError):
                self._files.shelve()
        if folder.scratch and self.settled:
            self.discard()
        elif self._in_step and self._files.is_untouched and not folder.scratch:
            verdicts.remember(folder, self.record, verdict_of(self._referee))
        self._files.close()

    def _is_about_to(self, duty: Duty) -> bool:
        due = self._referee.due
        return self.is_due and due is not None and due.duty == duty and not self._state.resigning

    def _entry(self, choice: Move | Undo | None) -> Entry:
        referee = self._referee
        assert referee.due
        if self._state.resigning and referee.due.takes(ResignEntry):
            return ResignEntry()
        if isinstance(choice, Undo):
            if refusal := self.view().undo_refusal:
                raise refusal
            return UndoEntry()
        if choice:
            return self._prover().play(choice, referee.head)
        if referee.due.duty == "commit" and self._state.game < referee.game.number:
            # Saved together with the mark. The seed that it replaces has been revealed.
            self._state = replace(self._state, game=referee.game.number, seed=self.runtime.random(32))
        return self._prover().duty(referee.head)

    def _prover(self) -> Prover:
        if not self._game_prover or self._game_prover.game is not self._referee.game:
            self._game_prover = Prover(self._referee.game, self.seat, self._state.seed)
        return self._game_prover

    def _require_own_seed(self) -> None:
        commitment = self._referee.game.commitments.get(self.seat)
        if commitment and not self.is_behind and commitment != self._prover().commitment:
            raise BadSeedFile(self._files.seed, "other-game")

    def recover_mark(self) -> None:
        """A crash between the two writes of `sign` leaves the entry in the seed file alone."""
        if self._referee.count == self._mark:
            if envelope_of(self._state.mark).previous != self._referee.head:
                raise Fork
            self.receive(self._state.mark)

    def _stage(self) -> seed_file.MatchStage:
        return "complete" if self._referee.due is None else "decided" if self._referee.result else "playing"

    def _set_mark(self, signed: bytes) -> None:
        self._save(replace(self._state, mark=signed))
        self._mark = _position_of(signed)

    def _save(self, state: SeatState) -> None:
        self._state = replace(state, stage=self._stage())
        if not self.settled:
            self._files.save(self._state)

    def _keep(self, frame: Frame) -> None:
        self._files.append(frame)
        self._in_step = True


def _holds_mark(record: Path, mark: bytes) -> bool:
    """By the hashes alone, which is quick."""
    with reading(record) as (header, reader), suppress(Damage, Fork):
        way = WayToMark(0, header.match_id, mark)
        for frame in reader.frames():
            if way.has_arrived:
                return frame.payload == mark
            way.step(frame.payload)
    return False


def _position_of(mark: bytes) -> int:
    return envelope_of(mark).position if mark else -1
