"""All the seats of a match in one object, with no link and no disk, and everything derived from one label."""

import copy
import hashlib
from collections.abc import Callable

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pspite.game.moves import Move
from p2pspite.game.rules import Rules
from p2pspite.game.view import View
from p2pspite.protocol.entries import Entry, ResignEntry, seal
from p2pspite.protocol.header import Header, Participant
from p2pspite.protocol.header_formats import FORMAT
from p2pspite.protocol.hidden import Due
from p2pspite.protocol.identity import Identity
from p2pspite.protocol.prover import Prover
from p2pspite.protocol.record import Frame, Kind, beginning
from p2pspite.protocol.referee import Accepted, Referee

SHORT = Rules(payoff=5, centre_stacks=4)
_LONGEST = 200_000  # entries


def eager(view: View) -> Move:
    """Plays whatever fits. The vectors depend on it, so unlike a bot it must never get better."""
    legal = view.legal_moves()
    return legal[view.stock % len(legal)] if legal[0].is_discard else legal[0]


class Duel:
    def __init__(
        self,
        rules: Rules = SHORT,
        label: str = "duel",
        names: tuple[str, ...] = ("Ann", "Bob", "Cy", "Di"),
        choose: Callable[[View], Move] = eager,
        computers: tuple[int, ...] = (),
        format: int = FORMAT,
    ) -> None:
        self._label, self._choose = label, choose
        self.identities = [
            Identity(Ed25519PrivateKey.from_private_bytes(self.private_key(seat))) for seat in rules.seats
        ]
        players = (
            Participant(identity.key, names[seat], self._derive(f"nonce {seat}"), seat in computers)
            for seat, identity in enumerate(self.identities)
        )
        self.header = Header(rules, tuple(players), format)
        self.referee = Referee(self.header)
        self.log: list[bytes] = []
        self._provers: dict[int, Prover] = {}

    @staticmethod
    def private_key(seat: int) -> bytes:
        """The same players meet in every duel."""
        return hashlib.sha256(f"identity {seat}".encode()).digest()

    def seed(self, seat: int) -> bytes:
        return self._derive(f"seed {self.referee.game.number} {seat}")

    @property
    def due(self) -> Due:
        assert self.referee.due
        return self.referee.due

    def prover(self, seat: int) -> Prover:
        if seat not in self._provers or self._provers[seat].game is not self.referee.game:
            self._provers[seat] = Prover(self.referee.game, seat, self.seed(seat))
        return self._provers[seat]

    def replace_prover(self, seat: int, prover: Prover) -> None:
        """For the rest of this game."""
        self._provers[seat] = prover

    def honest(self) -> Entry:
        prover, head = self.prover(self.due.seat), self.referee.head
        return prover.play(self._choose(prover.view()), head) if self.due.duty == "move" else prover.duty(head)

    def sign(self, entry: Entry, seat: int | None = None) -> bytes:
        seat = self.due.seat if seat is None else seat
        return seal(self.identities[seat], self.referee.count, seat, self.referee.head, entry)

    def add(self, entry: Entry | None = None) -> Accepted:
        """Its proofs are not checked here: that is for whoever reads the record."""
        signed = self.sign(entry or self.honest())
        ruling = self.referee.judge(signed, proven=True)
        assert isinstance(ruling, Accepted), ruling
        self.log.append(signed)
        return ruling

    def until(self, reached: Callable[[], object]) -> "Duel":
        for _ in range(_LONGEST):
            if reached():
                return self
            self.add()
        raise AssertionError("the duel does not end")

    def until_due(self, seat: int, duty: str) -> "Duel":
        return self.until(lambda: (self.due.seat, self.due.duty) == (seat, duty))

    def withdraw(self, seat: int) -> "Duel":
        """Play on to the seat's next move, where it resigns and leaves its seed."""
        self.until_due(seat, "move").add(ResignEntry())
        self.add()
        assert seat in self.referee.gone
        return self

    def give_up(self, but: int | None = None) -> "Duel":
        """The quickest way to a result: every seat `but` one resigns as soon as it may."""
        for _ in range(_LONGEST):
            if self.referee.game.engine.outcome:
                return self
            self.add(ResignEntry() if self.due.seat != but and self.due.takes(ResignEntry) else None)
        raise AssertionError("the duel does not end")

    def finish(self) -> "Duel":
        return self.until(lambda: self.referee.due is None)

    def fork(self) -> "Duel":
        """What never changes is shared, since copying the cards would take longer than most tests."""
        cards = [output for shuffle in self.referee.game.shuffles for output in (shuffle.inputs, *shuffle.outputs)]
        return copy.deepcopy(self, {id(fixed): fixed for fixed in (self.header, *self.identities, *cards)})

    def record(self) -> bytes:
        return beginning(self.header) + b"".join(bytes(Frame(Kind.ENTRY, signed)) for signed in self.log)

    def _derive(self, purpose: str) -> bytes:
        return hashlib.sha256(f"{self._label} {purpose}".encode()).digest()
