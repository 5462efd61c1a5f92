"""One's matches, the score against each opponent, and one's luck over them all."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from p2pspite.protocol.header import Header
from p2pspite.protocol.identity import PublicKey, fingerprint
from p2pspite.protocol.verdict import Verdict
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder
from p2pspite.store.identity import existing_identity
from p2pspite.store.matches import is_abandoned

from .conflicts import Conflict, conflicts_among
from .luck import Luck, luck_of


@dataclass(frozen=True, slots=True)
class Item:
    record: Path
    when: datetime
    verdict: Verdict
    seat: int | None  # ours; None in somebody else's record
    abandoned: bool = False
    disputed: bool = False  # somebody has signed two ways for the match to go

    @property
    def withdrew(self) -> bool:
        return self.seat in self.verdict.withdrawn

    @property
    def result(self) -> Literal["won", "lost", "drawn"] | None:
        """Whoever withdraws has lost, however the others end. So has a cheat, even if nobody wins."""
        header, outcome = self.verdict.header, self.verdict.result
        if self.seat is None or not header or self.verdict.status == "damaged":
            return None
        if self.withdrew:
            return "lost"
        if not outcome:
            return None
        if outcome.winner is None:
            return "lost" if outcome.conceded == self.seat else "drawn"
        return "won" if outcome.winner in header.rules.seats.team(self.seat) else "lost"


@dataclass(slots=True)
class Standing:
    name: str
    key: str
    fingerprint: str
    won: int = 0
    lost: int = 0
    drawn: int = 0
    points_for: int = 0
    points_against: int = 0


class History:
    def __init__(
        self,
        records: Sequence[tuple[Path, datetime, Verdict]],
        own_key: PublicKey | None,
        conflicts: Sequence[Conflict] = (),
        abandoned: Collection[bytes] = (),
    ) -> None:
        """`records` come newest first. Of several copies of a match, the one most to be believed stands for it."""
        self.conflicts = conflicts
        best: dict[object, Item] = {}
        stems = {record.stem for record, _when, _verdict in records}
        for record, when, verdict in records:
            header = verdict.header
            seat = _own_seat(header, own_key, stems) if header else None
            match = header.match_id if header else record
            culprits = {conflict.seat for conflict in conflicts if conflict.header.match_id == match}
            item = Item(record, when, verdict, seat, match in abandoned, bool(culprits))
            if match not in best or _worth(item, culprits) > _worth(best[match], culprits):
                best[match] = item
        self.items = list(best.values())
        self._standings: dict[tuple[bytes, str], Standing] = {}
        self.luck = self.opponents_luck = Luck()
        for item in self.items:
            self._count(item)

    @property
    def standings(self) -> list[Standing]:
        return list(self._standings.values())

    def _count(self, item: Item) -> None:
        verdict, header, seat = item.verdict, item.verdict.header, item.seat
        if not header or seat is None or verdict.status == "damaged":
            return
        opponents = header.rules.seats.opponents(seat)
        points: dict[tuple[bytes, str], int] = {}  # seats with one key and name are one opponent, met once
        for opponent in opponents:
            who = header.players[opponent].key, header.names[opponent]
            points[who] = max(points.get(who, 0), verdict.score[opponent])
        for (key, name), theirs in points.items():
            standing = self._standings.setdefault((key, name), Standing(name, key.hex(), fingerprint(key)))
            standing.won += item.result == "won"
            standing.lost += item.result == "lost"
            standing.drawn += item.result == "drawn"
            standing.points_for += verdict.score[seat]
            standing.points_against += theirs
        if luck := luck_of(verdict):
            self.luck += luck[seat]
            self.opponents_luck = sum((luck[opponent] for opponent in opponents), self.opponents_luck)


def _own_seat(header: Header, own_key: PublicKey | None, stems: Collection[str]) -> int | None:
    """Several seats may have our key. Then it is the lowest that has its own record here."""
    seats = [seat for seat, player in enumerate(header.players) if player.key == own_key]
    return min(seats, key=lambda seat: f"{header.match_id.hex()}-{seat}" not in stems, default=None)


def history_of(
    folder: Folder, records: Sequence[tuple[Path, datetime, Verdict]], complain: Callable[[StoreError], None]
) -> History:
    """As the folder's owner sees them."""
    conflicts = conflicts_among((path, verdict) for path, _when, verdict in reversed(records))
    headers = [verdict.header for _path, _when, verdict in records if verdict.header]
    abandoned = {header.match_id for header in headers if is_abandoned(folder, header.match_id, header.rules.seats)}
    try:
        identity = existing_identity(folder)
    except StoreError as error:  # the matches can still be listed, though not as anybody's
        identity = None
        complain(error)
    return History(records, identity.key if identity else None, conflicts, abandoned)


def _worth(item: Item, culprits: set[int]) -> tuple[int, ...]:
    """Where copies conflict, length says nothing: whoever signed twice can make his ending as long as he likes."""
    verdict, header = item.verdict, item.verdict.header
    believable = not (culprits and verdict.unconfirmed and culprits.isdisjoint(verdict.unconfirmed))
    our_own = bool(culprits and header and item.record.stem == f"{header.match_id.hex()}-{item.seat}")
    return our_own, believable, verdict.status == "cheated", verdict.status != "damaged", verdict.entries
