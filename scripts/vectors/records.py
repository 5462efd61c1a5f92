"""The matches of format 3's vectors, and the cases and pairs that are cut from them."""

import hashlib
from collections.abc import Iterator
from functools import cached_property

from p2pspite.game.cards import Card
from p2pspite.game.rules import Rules
from p2pspite.protocol import codec
from p2pspite.protocol.entries import PlayEntry, ResignEntry, SeedEntry, UndoEntry, seal
from p2pspite.protocol.record import MAGIC, Frame, Kind, beginning
from scripts.lab.cheats import (
    CHEATS,
    WIDER_CHEATS,
    Attempt,
    keep_an_ace,
    shuffle_in_a_wrong_order,
    shuffle_with_other_masks,
)
from scripts.lab.duel import Duel

TWO = Rules(payoff=7, centre_stacks=4, forced_hand_aces=True)
THREE = Rules(players=3, payoff=6, centre_stacks=4, forced_hand_aces=True, match_to=100)
PARTNERS = Rules(players=4, partners=True, payoff=5, centre_stacks=5, completed="into", jokers=True, bonus=5)

Said = dict[str, object]
Case = tuple[str, bytes, Said]  # a name, a record, and what it was made to show

_TRICKS = (
    *("a padded integer", "true for 1", "bytes after the fields", "an unknown kind of entry"),
    *("a commitment without its key", "a copied commitment", "a copied key", "a key that cancels the other"),
    *("a point outside the subgroup as a key", "a duplicated card", "a proof from the other seat", "a false share"),
    *("a pass in place of shares", "shares in place of a pass", "a move in place of a mix", "a seed before the end"),
    *("a mix with no draw before it", "a false share in a pass", "a false mask in a pass", "a pass of another card"),
    *("two false shares in a pass that cancel", "a pass to another seat's key", "a pass that leaves a card out"),
    *("the neutral point as a mask in a pass", "an oversized scalar in a pass", "a mix that copies a card"),
    *("a mix that swaps a card for the stock's top", "a mix that drops a card", "a mix with a shuffle's labels"),
    *("a mix under the joint key", "a zero scalar in a mix", "a card that it does not hold", "a sixth hand card"),
    *("a share made to show another card", "an illegal move", "a wrong seed", "a key that is not its seed's"),
    *("a move out of turn", "an entry out of turn for an old position", "two entries for one position"),
)
_WIDER_TRICKS = (
    *("a withdrawal with a false seed", "a withdrawal in place of a pass", "a pass before a withdrawer's seed"),
    "a partner's pay-off card, with no partner",
)


class Stages:
    """Copies of one match on its way, by the names that the tricks have for them."""

    def __init__(self, duel: Duel) -> None:
        self._copies = {"fresh": duel.fork()}
        self._copies["dealt"] = duel.until(lambda: duel.due.duty == "move").fork()
        self._copies["reshuffle"] = duel.until_due(0, "shuffle").fork()

    def __getitem__(self, name: str) -> Duel:
        return self._copies[name].fork()

    def __setitem__(self, name: str, duel: Duel) -> None:
        self._copies[name] = duel.fork()


class Matches:
    """The labels are chosen so that each match has what protocol.md says of it, and each trick gets its chance."""

    def __init__(self) -> None:
        duel = Duel(TWO, "two 2")
        self.two = Stages(duel)
        self.two["decided"] = duel.until(lambda: duel.due.duty == "seed")
        self.two["whole"] = duel.finish()

        duel = Duel(THREE, "three 4")
        self.three, self.games = Stages(duel), [duel.referee.game]
        self.three["left"] = duel.withdraw(1)
        self.three["second game"] = duel.until(lambda: duel.referee.game.number == 1)
        self.games.append(duel.referee.game)
        duel.until(lambda: duel.due.duty == "move").add(ResignEntry())
        self.three["whole"] = duel.finish()

    @cached_property
    def partners(self) -> Duel:
        duel = Duel(PARTNERS, "partners 4", computers=(3,))
        moves = duel.referee.game.engine.moves
        duel.until(lambda: moves and isinstance(moves[-1].source, Card) and duel.due.duty == "move").add(UndoEntry())
        return duel.finish()

    @cached_property
    def old(self) -> tuple[bytes, Said]:
        """Format 2's own vectors have no case of two cheaters."""
        duel = Duel(TWO, "two cheaters", format=2)
        order, ace = shuffle_in_a_wrong_order(duel, 0), keep_an_ace(duel, 1)
        said = _told((0, order, "order"), (1, ace, "ace")) | {"winners": [0], "reason": "forfeit"}
        return duel.give_up(but=1).finish().record(), said


def header_with(duel: Duel, pairs: list[list[object]], seats: int, first: int = 3) -> bytes:
    return codec.encode([first, pairs, (duel.header.players * 3)[:seats]])


def cases(matches: Matches) -> Iterator[Case]:
    two, three = matches.two, matches.three
    for name, duel in (("two", two["whole"]), ("three", three["whole"]), ("partners", matches.partners)):
        yield f"a whole match for {name}", duel.record(), {"verdict": "fair", "confirmed": True}
    yield from _frames_of(two["whole"])
    yield from _withdrawals(three)
    for stages, cheats, names in ((two, CHEATS, _TRICKS), (three, WIDER_CHEATS, _WIDER_TRICKS)):
        for name in names:
            cheat, seat = cheats[name], 0 if stages is two else 1
            forged = cheat.trick(duel := stages[cheat.start], seat)
            signed = forged if isinstance(forged, bytes) else duel.sign(forged, seat)
            said = _damaged(len(duel.log)) if cheat.is_damage else _told((seat, len(duel.log), cheat.rule))
            yield name, Attempt(duel, signed).record(cheat.rule), said
    yield from _results(two)
    yield from _audits(two, three)
    yield "in format 2, one seat's wrong order and another's kept ace", *matches.old


def _frames_of(duel: Duel) -> Iterator[Case]:
    start, log, later = MAGIC + b"\0\3", duel.log, header_with(duel, [["later", 1]], 2)
    newer, own = start + _frames(later, kind=Kind.HEADER), hashlib.sha256(later).digest()
    unreadable: Said = {"verdict": "unreadable"}
    yield "format 4", MAGIC + b"\0\4" + _cut(duel, 0)[len(start) :], unreadable
    yield "no header", start, unreadable
    yield "header 2 in format 3", start + _frames(header_with(duel, [["bonus", 1]], 2, 2), kind=Kind.HEADER), unreadable
    yield "header 3 in format 2", MAGIC + b"\0\2" + _cut(duel, 0)[len(start) :], _damaged(None)
    yield "half a header", _cut(duel, 0)[:60], _damaged(None)
    yield "a later house rule", newer + _frames(seal(duel.identities[1], 0, 1, own, UndoEntry())), unreadable
    yield "a later house rule, and another header's entry 0", newer + _frames(log[0]), _damaged(None)
    yield "only a header", _cut(duel, 0), {"verdict": "unfinished", "torn": False}
    yield "a torn entry", _cut(duel, 2)[:-1], {"verdict": "unfinished", "torn": True}
    yield "a changed signature", _cut(duel, 1, log[1][:-64] + log[0][-64:]), _damaged(1)
    yield "an entry left out", _cut(duel, 0, log[1]), _damaged(0)
    yield "an entry repeated", _cut(duel, 2, log[1]), _damaged(2)
    yield "a sound entry as evidence", _cut(duel, 1) + _frames(log[1], kind=Kind.EVIDENCE), _damaged(1)
    yield "a byte after the end", duel.record() + b"\0", _damaged(len(log))


def _withdrawals(three: Stages) -> Iterator[Case]:
    left, second = three["left"], three["second game"]
    yield "a withdrawal without its seed", _cut(left, len(left.log) - 1), {"verdict": "withheld"}
    yield "the record of a seat that has left", left.record(), {"verdict": "unfinished"}
    move = left.sign(PlayEntry(0, 0), 1)
    yield "a move by a seat that has left", left.record() + _frames(move), _damaged(len(left.log))
    said = _told((2, len(second.log), "kind")) | {"winners": [0], "reason": "forfeit", "confirmed": True}
    yield "a violation in a second game", Attempt(second, second.sign(SeedEntry(bytes(32)))).record("kind"), said


def _results(two: Stages) -> Iterator[Case]:
    duel = two["decided"]
    yield "a win, and no seed", duel.record(), {"verdict": "withheld", "confirmed": False, "unproven": True}
    duel.add()
    yield "a win, and the winner's seed", duel.record(), {"verdict": "withheld", "confirmed": False, "unproven": False}
    duel = two["fresh"].until_due(1, "shuffle")
    duel.add(ResignEntry())
    yield "a resignation in the deal", duel.finish().record(), {"verdict": "fair", "score": [TWO.payoff, 0]}


def _audits(two: Stages, three: Stages) -> Iterator[Case]:
    stands: Said = {"winners": [0], "reason": "resigned"}
    forfeited: Said = {"winners": [1], "reason": "forfeit", "confirmed": True}
    for name, breach in (("wrong order", shuffle_in_a_wrong_order), ("wrong masks", shuffle_with_other_masks)):
        said = _told((0, breach(duel := two["reshuffle"], 0), "order"))
        yield f"a winner's {name}", duel.give_up(but=0).finish().record(), said | stands

    said = _told((0, keep_an_ace(duel := two["dealt"], 0), "ace"))
    unproven: Said = {"verdict": "withheld", "confirmed": True, "unproven": True}
    yield "a winner's kept ace, and no seed", duel.give_up(but=0).record(), unproven | stands
    false = _told((0, len(duel.log), "seed")) | forfeited
    evidence = _frames(duel.sign(SeedEntry(bytes(32))), kind=Kind.EVIDENCE)
    yield "a winner's kept ace, and a false seed", duel.record() + evidence, false
    yield "a winner's kept ace", duel.finish().record(), said | forfeited
    said = _told((1, keep_an_ace(duel := two["dealt"], 1), "ace"))
    yield "a loser's kept ace", duel.give_up(but=0).finish().record(), said | stands
    order, ace = shuffle_in_a_wrong_order(duel := two["reshuffle"], 0), keep_an_ace(duel, 0)
    said = _told((0, ace, "ace"), (0, order, "order"))
    yield "a winner's wrong order, and then its kept ace", duel.give_up(but=0).finish().record(), said | forfeited

    for name, stage, breach in (
        ("wrong order", "reshuffle", shuffle_in_a_wrong_order),
        ("kept ace", "dealt", keep_an_ace),
    ):
        said = _told((1, breach(duel := three[stage], 1), name.split()[1]))
        yield f"a withdrawer's {name}", duel.withdraw(1).record(), said | {"winners": [], "confirmed": False}


def pairs(matches: Matches) -> Iterator[tuple[str, bytes, bytes, int | None, Said | None]]:
    """Two records, where they have parted, and their conflict."""
    whole, cut = matches.two["whole"], matches.two["dealt"]
    ours, at, seat = whole.record(), len(cut.log), cut.due.seat
    resignation, evidence = cut.sign(ResignEntry()), _frames(cut.sign(PlayEntry(0, 9)), kind=Kind.EVIDENCE)
    conflict: Said = {"position": at, "seat": seat}
    yield "a shorter copy", ours, cut.record(), None, None
    yield "a false signature", ours, _cut(cut, at, resignation[:-64] + whole.log[at][-64:]), None, None
    yield "a second entry behind the true one", ours, _cut(whole, at + 1, resignation), None, None
    yield "a cut copy with an entry out of turn", ours, _cut(cut, at, cut.sign(ResignEntry(), 1 - seat)), at, None
    yield "a false ending", ours, _cut(cut, at, resignation), at, conflict
    yield "a false ending with the true entry behind it", ours, _cut(cut, at, resignation, whole.log[at]), at, conflict
    yield "another body as evidence", ours, cut.record() + evidence, at, conflict


def _told(*breaches: tuple[int, int, str]) -> Said:
    listed = [dict(zip(("seat", "position", "rule"), breach, strict=True)) for breach in breaches]
    return {"verdict": "cheated", "breaches": listed}


def _damaged(position: int | None) -> Said:
    return {"verdict": "damaged", "position": position}


def _frames(*payloads: bytes, kind: Kind = Kind.ENTRY) -> bytes:
    return b"".join(bytes(Frame(kind, payload)) for payload in payloads)


def _cut(duel: Duel, count: int, *more: bytes) -> bytes:
    return beginning(duel.header) + _frames(*duel.log[:count], *more)
