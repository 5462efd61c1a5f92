"""Make format 3's test vectors, which protocol.md describes, from fixed labels, in a folder that does not exist yet.

Those in tests/vectors/ are released, and nothing writes over them.
"""

import io
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from p2pspite.deck import draw_proof, shuffle_proof
from p2pspite.deck.group import NEUTRAL, encode, generator
from p2pspite.deck.masking import flat
from p2pspite.deck.seeds import Seed
from p2pspite.protocol.audit import redo
from p2pspite.protocol.entries import MixEntry, ShuffleEntry
from p2pspite.protocol.header import Header, pledge_of
from p2pspite.protocol.hidden import HiddenGame
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.record import RecordReader
from p2pspite.protocol.referee import Referee
from p2pspite.protocol.verdict import Verdict, check_record, hear
from scripts.lab.duel import Duel
from scripts.vectors.link import link
from scripts.vectors.records import Matches, Said, cases, header_with, pairs

_HEADERS: list[tuple[str, list[list[object]], int, str]] = [
    ("no house rule", [], 2, "sound"),
    ("arrays as values", [["payoffs", [10, 12]], ["wild_barred", ["2", "10"]]], 2, "sound"),
    ("a stock of 60 for four seats", [["payoff", 11]], 4, "sound"),
    ("pairs out of order", [["packs", 3], ["bonus", 1]], 2, "malformed"),
    ("a repeated pair", [["bonus", 1], ["bonus", 1]], 2, "malformed"),
    ("a pair at its default", [["bonus", 1], ["packs", 2]], 2, "malformed"),
    ("an empty array, which is its default", [["bonus", 1], ["wild_barred", []]], 2, "malformed"),
    ("a pair at its default, beside an unknown name", [["later", 1], ["packs", 2]], 2, "malformed"),
    ("players listed", [["packs", 3], ["players", 3]], 3, "malformed"),
    ("payoff beside payoffs", [["payoff", 10], ["payoffs", [10, 12]]], 2, "malformed"),
    ("equal payoffs", [["payoffs", [12, 12]]], 2, "malformed"),
    ("true for 1", [["bonus", True]], 2, "malformed"),
    ("ranks as integers", [["wild_barred", [2, 7]]], 2, "malformed"),
    ("ranks in the order of their bytes", [["wild_barred", ["10", "2"]]], 2, "malformed"),
    ("a nested array", [["later", [[1]]]], 2, "malformed"),
    ("one seat", [["bonus", 1]], 1, "malformed"),
    ("partners among three", [["packs", 3], ["partners", True]], 3, "malformed"),
    ("three piles for two seats", [["payoffs", [10, 12, 14]]], 2, "malformed"),
    ("a stock of 59 for four seats", [["payoffs", [11, 11, 11, 12]]], 4, "malformed"),
    ("an unknown name", [["later", ["a", 1, True]]], 2, "newer"),
    ("a number beyond its range", [["bonus", 51]], 2, "newer"),
    ("a number below its range", [["payoff", 4]], 2, "newer"),
    ("an unknown word", [["completed", "burnt"]], 2, "newer"),
    ("an item beyond its range", [["payoffs", [20, 31]]], 2, "newer"),
    ("an unknown name at a table that cannot be set up", [["later", 1], ["partners", True]], 2, "newer"),
    ("five seats", [["packs", 4]], 5, "newer"),
]


def values(matches: Matches) -> Said:
    """What a second implementation works out on its way through `withdrawal.spite`."""
    duel = matches.three["fresh"]
    header = duel.header
    return {
        "identity_private_keys": list(map(duel.private_key, header.rules.seats)),
        "fingerprints": [fingerprint(player.key) for player in header.players],
        "pledges": [pledge_of(player.nonce) for player in header.players],
        "header": header.encode(),
        "match_id": header.match_id,
        "check_code": header.check_code,
        "generators": list(map(generator, range(3))),
        "games": list(map(_game_values, matches.games)),
        **{f"first_{duty}": _proof_values(duel, duty) for duty in ("shuffle", "pass", "mix")},
    }


def _game_values(game: HiddenGame) -> Said:
    return {
        "seats": game.seats,
        "seeds": [game.seeds[seat].value for seat in game.seats],
        "commitments": [game.commitments[seat] for seat in game.seats],
        "salt": game.salt,
        "game_secrets": [encode(game.secret_of(seat, game.seeds[seat])) for seat in game.seats],
        "game_keys": [game.keys[seat] for seat in game.seats],
        "shuffles": [
            {"seats": shuffle.seats, "positions": shuffle.positions, "result": " ".join(map(str, results[-1]))}
            for shuffle, results in zip(game.shuffles, redo(game)[1], strict=True)
        ],
    }


def _proof_values(duel: Duel, duty: str) -> Said:
    entry, game = duel.until(lambda: duel.due.duty == duty).honest(), duel.referee.game
    seat, head, seed = duel.due.seat, duel.referee.head, Seed(duel.seed(duel.due.seat))
    context = replace(game.context(head, seat), is_mix=duty == "mix")
    if isinstance(entry, ShuffleEntry | MixEntry):
        cards = game.to_mix(seat) if context.is_mix else game.to_shuffle()
        order = seed.mix_order(head, len(cards)) if context.is_mix else seed.order(game.salt, 0, len(cards))
        purpose, digest = b"mask", context.digest(duty.encode(), flat(cards))
        weights = shuffle_proof.weights_for(context, cards, entry.cards, entry.proof.commitments)
    else:
        assert isinstance(entry, draw_proof.Pass)
        cards, order = game.to_open(), []
        purpose, digest = b"pass-mask", context.digest(b"pass-mask", [game.drawer_key], flat(cards))
        _, weights = draw_proof.weigh(context, game.drawer_key, cards, entry.masks, entry.shares)
    return {
        "position": duel.referee.count,
        "card": [cards[0].a, cards[0].b],
        "order": " ".join(map(str, order)),
        "mask_context": digest,
        "mask": encode(seed.scalars(purpose, digest, 1)[0]),
        "weight": encode(weights[0]),
    }


def headers(four: Duel) -> Iterator[Said]:
    host, *guests = four.header.players
    listed = [(name, header_with(four, rules, seats), kind) for name, rules, seats, kind in _HEADERS]
    for name, player, kind in (
        ("one key in two seats", replace(host, key=guests[0].key), "sound"),
        ("the neutral point as a key", replace(host, key=NEUTRAL), "malformed"),
        ("an empty name", replace(host, name=""), "malformed"),
    ):
        listed.append((name, replace(four.header, players=(player, *guests)).encode(), kind))
    for name, data, kind in listed:
        header = Header.decode(data) if kind == "sound" else None
        facts = {"match_id": header.match_id, "check_code": header.check_code} if header else {}
        yield {"name": name, "class": kind, "header": data, **facts}


def judged(record: bytes, proven: int) -> Verdict:
    """The first `proven` entries are those of a sound record, so their proofs and audits are passed over."""
    if not proven:
        return check_record(io.BytesIO(record).read)
    reader = RecordReader(io.BytesIO(record).read)
    return hear(reader, Referee(reader.header(), audited_below=proven), proven_below=proven)


def entries_in(record: bytes) -> int:
    """The whole frames after the header, unchecked."""
    count, offset = -1, 15
    while (offset := offset + 9 + int.from_bytes(record[offset + 1 : offset + 5])) <= len(record):
        count += 1
    return max(count, 0)


def facts_of(verdict: Verdict) -> Said:
    """By the keys of a case."""
    facts: Said = {"verdict": verdict.status}
    if verdict.flaw and verdict.status != "cheated":
        return facts | ({"position": verdict.flaw.position} if verdict.status == "damaged" else {})
    if violation := verdict.violation:
        found = verdict.findings.breaches if verdict.findings else (violation,)
        breaches = [{"seat": one.seat, "position": one.position, "rule": one.rule} for one in found]
        facts |= {**breaches[0], "breaches": breaches}
    facts |= {"entries": verdict.entries, "torn": verdict.torn, "score": list(verdict.score)}
    if result := verdict.result:
        facts |= {"winners": list(result.winners), "reason": result.reason}
        facts |= {"confirmed": verdict.confirmed, "unproven": verdict.unproven}
    return facts


def files() -> dict[str, bytes]:
    matches = Matches()
    records = {
        "two-seats.spite": matches.two["whole"].record(),
        "withdrawal.spite": matches.three["whole"].record(),
        "partners.spite": matches.partners.record(),
        "two-cheaters.spite": matches.old[0],
    }

    def recipe(record: bytes) -> tuple[str, int, bytes]:
        file = max(records, key=lambda name: _in_common(records[name], record))
        kept = _in_common(records[file], record)
        return file, kept, record[kept:]

    def written(record: bytes) -> Said:
        return dict(zip(("file", "keep", "append"), recipe(record), strict=True))

    def case(name: str, record: bytes, meant: Said) -> Said:
        facts = facts_of(judged(record, max(entries_in(record[: recipe(record)[1]]) - 1, 0)))
        assert {key: facts[key] for key in meant} == meant, (name, facts)
        return {"name": name, **facts, **written(record)}

    texts = {
        "values.json": values(matches),
        "headers.json": list(headers(matches.partners)),
        "cases.json": [case(*one) for one in cases(matches)],
        "pairs.json": [
            {"name": name, "parted": parted, "conflict": conflict, "records": [written(one), written(other)]}
            for name, one, other, parted, conflict in pairs(matches)
        ],
        "link.json": link(matches.three["dealt"]),
    }
    return records | {
        name: f"{json.dumps(text, indent=1, default=bytes.hex)}\n".encode() for name, text in texts.items()
    }


def _in_common(one: bytes, other: bytes) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


if __name__ == "__main__":
    (target := Path(sys.argv[1] if sys.argv[1:] else "vectors")).mkdir()
    for name, content in files().items():
        (target / name).write_bytes(content)
