"""Records of one match, compared.

One record cannot show that it is the only one. A loser can cut a copy back to the last turn and sign a better one, and
every check passes. But then that key has signed two entries for one place, and the two records together prove it.

A place is a seat, a position and the hash of the log before it. So a seat is never blamed for an entry that another
made in its turn, nor for what it signed after the logs had parted. Bodies are compared, since one body can have several
valid signatures. Nothing rests on a verdict: an entry counts, legal or not, if it is signed and hangs from the header.

Copies can also part with no conflict, where one has an entry by a seat that was not due.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from .entries import envelope_of
from .errors import Damage
from .header import Hash, Header
from .identity import has_signed
from .record import RecordReader
from .referee import FORMATS

Copy = TypeVar("Copy")


@dataclass(frozen=True, slots=True, order=True)
class LogPlace:
    position: int
    seat: int
    previous: Hash


Signed = tuple[tuple[LogPlace, Hash], ...]


def signed_in(header: Header, reader: RecordReader) -> Signed:
    """The place and the hash of each entry in turn, evidence included, up to the first damage."""
    lengths, found = {header.match_id: 0}, list[tuple[LogPlace, Hash]]()  # of the logs that these hashes end
    with suppress(Damage):
        for frame in reader.frames():
            entry = envelope_of(frame.payload)
            if entry.seat >= len(header.players) or lengths.get(entry.previous) != entry.position:
                break
            if entry.position != len(found) and not FORMATS[header.format].blames_strays:
                break  # or a false ending could hide its conflict, by having the true entry after it
            if not has_signed(header.players[entry.seat].key, "entry", entry.body, entry.signature):
                break
            lengths[entry.hash] = entry.position + 1
            found.append((LogPlace(entry.position, entry.seat, entry.previous), entry.hash))
    return tuple(dict.fromkeys(found))


def signed_twice(copies: Mapping[Copy, Signed]) -> Iterator[tuple[LogPlace, Copy, Copy]]:
    """Each place once, with the first two copies that differ there. A copy that only lacks entries does not differ."""
    told: set[LogPlace] = set()
    for (one, first), (other, second) in _pairs(copies):
        places = {place for place, _ in set(one) - set(other)} & {place for place, _ in set(other) - set(one)}
        for place in sorted(places - told):
            yield place, first, second
        told |= places


def parted(copies: Mapping[Copy, Signed]) -> Iterator[tuple[int, Copy, Copy]]:
    """Each two copies of which neither is the start of the other, after the number of entries that they share."""
    for (one, first), (other, second) in _pairs(copies):
        differences = (at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
        if (position := next(differences, None)) is not None:
            yield position, first, second


def _pairs(copies: Mapping[Copy, Signed]) -> Iterator[tuple[tuple[Signed, Copy], tuple[Signed, Copy]]]:
    """The first of equal copies stands for them all."""
    distinct: dict[Signed, Copy] = {}
    for name, signed in copies.items():
        distinct.setdefault(signed, name)
    return combinations(distinct.items(), 2)
