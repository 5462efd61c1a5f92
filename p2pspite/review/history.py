"""One's matches, the score against each opponent, and the wild cards and aces in them all."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from p2pspite.protocol.header import Header
from p2pspite.protocol.identity import PublicKey, fingerprint
from p2pspite.protocol.verdict import Verdict
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder, stem_of
from p2pspite.store.identity import existing_identity
from p2pspite.store.matches import is_abandoned

from .card_counts import Counts, counts_of
from .checks import ends_unconfirmed
from .conflicts import Conflict, Dispute, disputes_among


@dataclass(frozen=True, slots=True)
class Item:
    record: Path
    when: datetime
    verdict: Verdict
    seat: int | None  # ours; None in somebody else's record
    abandoned: bool = False
    disputes: tuple[Dispute, ...] = ()  # among the copies of its match

    @property
    def is_own(self) -> bool:
        """It was written here, as the match was played."""
        header = self.verdict.header
        return header is not None and self.seat is not None and self.record.stem == stem_of(header.match_id, self.seat)

    @property
    def is_claim(self) -> bool:
        """Its ending counts for nothing: it is somebody else's word, which the losers have not signed."""
        verdict = self.verdict
        return not self.is_own and (bool(verdict.unconfirmed) if verdict.result else ends_unconfirmed(verdict))

    @property
    def culprits(self) -> set[int]:
        """The seats that have signed two ways for the match to go."""
        return {one.seat for one in self.disputes if isinstance(one, Conflict)}

    @property
    def withdrew(self) -> bool:
        return self.seat in self.verdict.withdrawn

    @property
    def result(self) -> Literal["won", "lost", "drawn"] | None:
        """Whoever withdraws has lost, though to nobody in particular. So has a cheat, even if nobody wins."""
        header, outcome = self.verdict.header, self.verdict.result
        if self.seat is None or not header or self.verdict.status == "damaged":
            return None
        if self.withdrew:
            return "lost"
        if not outcome or self.is_claim:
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
        disputes: Sequence[Dispute] = (),
        abandoned: Collection[bytes] = (),
    ) -> None:
        """`records` come newest first. Of several copies of a match, the one most to be believed stands for it."""
        self.disputes = disputes
        copies: dict[object, list[Item]] = defaultdict(list)
        stems = {record.stem for record, _when, _verdict in records}
        for record, when, verdict in records:
            header = verdict.header
            seat = _own_seat(header, own_key, stems) if header else None
            match = header.match_id if header else record
            disputed = tuple(one for one in disputes if one.header.match_id == match)
            copies[match].append(Item(record, when, verdict, seat, match in abandoned, disputed))
        self.items = list(map(_believed, copies.values()))
        self._standings: dict[tuple[bytes, str], Standing] = {}
        self.counts = self.opponents_counts = Counts()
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
        winners = {header.players[one].key for one in verdict.result.winners} if verdict.result else set()
        for (key, name), theirs in points.items():
            standing = self._standings.setdefault((key, name), Standing(name, key.hex(), fingerprint(key)))
            if item.is_claim:
                continue
            standing.won += item.result == "won"
            standing.lost += item.result == "lost" and not item.withdrew and (key in winners or not winners)
            standing.drawn += item.result == "drawn"
            standing.points_for += verdict.score[seat]
            standing.points_against += theirs
        if counts := counts_of(verdict):
            self.counts += counts[seat]
            self.opponents_counts = sum((counts[opponent] for opponent in opponents), self.opponents_counts)


def _own_seat(header: Header, own_key: PublicKey | None, stems: Collection[str]) -> int | None:
    """Several seats may have our key. Then it is the lowest that has its own record here."""
    seats = [seat for seat, player in enumerate(header.players) if player.key == own_key]
    return min(seats, key=lambda seat: stem_of(header.match_id, seat) not in stems, default=None)


def history_of(
    folder: Folder, records: Sequence[tuple[Path, datetime, Verdict]], complain: Callable[[StoreError], None]
) -> History:
    """As the folder's owner sees them."""
    disputes = disputes_among((path, verdict) for path, _when, verdict in reversed(records))
    headers = [verdict.header for _path, _when, verdict in records if verdict.header]
    abandoned = {header.match_id for header in headers if is_abandoned(folder, header.match_id, header.rules.seats)}
    try:
        identity = existing_identity(folder)
    except StoreError as error:  # the matches can still be listed, though not as anybody's
        identity = None
        complain(error)
    return History(records, identity.key if identity else None, disputes, abandoned)


def _believed(copies: Sequence[Item]) -> Item:
    """Another copy may add to one's own record what the losers have signed, but never contradict it."""
    if any(item.is_own for item in copies):
        copies = [item for item in copies if item.is_own or not (item.disputes or item.is_claim)]
    return max(copies, key=_worth)


def _worth(item: Item) -> tuple[int, ...]:
    """Where copies part, length says nothing: whoever made up an ending can make it as long as he likes."""
    verdict, status = item.verdict, item.verdict.status
    believable = not (item.culprits and verdict.unconfirmed and item.culprits.isdisjoint(verdict.unconfirmed))
    confirmed = bool(item.disputes and verdict.confirmed)
    return (
        status == "fair",
        believable,
        confirmed,
        status == "cheated",
        status != "damaged",
        verdict.entries,
        item.is_own,
    )
