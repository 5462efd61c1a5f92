"""The JSON of `verify`, `history` and `review`. The sentences in it are English in every language."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from p2pspite.protocol.errors import Violation
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.checks import breaches_in, deciding_breach, is_claim
from p2pspite.review.conflicts import Conflict, Dispute, Parting
from p2pspite.review.derivation import Derivation
from p2pspite.review.export import verdict_facts
from p2pspite.review.history import History
from p2pspite.review.trend import Trend
from p2pspite.text import faults
from p2pspite.text.explain import explanation
from p2pspite.text.language import ENGLISH, speaking
from p2pspite.text.verdict import flaw_detail, summary

if TYPE_CHECKING:  # `verify` and `history` need not load the bots
    from p2pspite.review.judgement import GameReview
    from p2pspite.review.match_review import Review


def record_object(record: Path, verdict: Verdict, explained: Sequence[Derivation] | None = None) -> dict[str, object]:
    flaw, cheat, deciding = verdict.flaw, verdict.violation, deciding_breach(verdict)
    with speaking(ENGLISH):
        return {
            "record": str(record),
            "verdict": verdict.status,
            "message": summary(verdict, not is_claim(record, verdict)),
            **verdict_facts(verdict),
            "damage": flaw and {"position": flaw.position, "offset": flaw.offset, "detail": flaw_detail(flaw)},
            "violation": cheat and _breach(cheat),
            "breaches": [_breach(one) | {"decided": one is deciding} for one in breaches_in(verdict)],
            **({} if explained is None else {"explanation": explanation(explained)}),
        }


def _breach(cheat: Violation) -> dict[str, object]:
    return {"seat": cheat.seat, "position": cheat.position, "rule": cheat.rule, "detail": faults.offence(cheat)}


def disputes_object(disputes: Sequence[Dispute]) -> dict[str, object]:
    def facts(one: Dispute, **who: int) -> dict[str, object]:
        return {"id": one.header.match_id.hex(), **who, "position": one.position, "records": [*map(str, one.records)]}

    return {
        "conflicts": [facts(one, seat=one.seat) for one in disputes if isinstance(one, Conflict)],
        "parted": [facts(one) for one in disputes if isinstance(one, Parting)],
    }


def history_object(history: History, trend: Trend | None) -> dict[str, object]:
    return {
        "matches": [
            record_object(item.record, item.verdict)
            | {"time": item.when.isoformat(timespec="seconds"), "seat": item.seat, "result": item.result}
            | {"abandoned": item.abandoned, "withdrew": item.withdrew}
            for item in history.items
        ],
        **disputes_object(history.disputes),
        "opponents": [asdict(standing) for standing in history.standings],
        "luck": {"you": asdict(history.luck), "opponents": asdict(history.opponents_luck)},
        "trend": trend and {"loss_per_turn": trend.costs, "direction": trend.direction, "waiting": trend.waiting},
    }


def review_object(found: "Review") -> dict[str, object]:
    from p2pspite.text.review import names_in

    with speaking(ENGLISH):
        games = [_game_review(game, names_in(found)) for game in found.games]
        return {"games": games, "verdict": found.verdict.status, "message": summary(found.verdict, not found.is_claim)}


def _game_review(game: "GameReview", names: Sequence[str]) -> dict[str, object]:
    from p2pspite.text.review import reason

    turns = [
        {
            "seat": turn.seat,
            "moves": list(map(str, turn.moves)),
            "chance": turn.chance,
            "loss": turn.loss,
            "best": list(map(str, turn.best)),
            "reason": reason(turn, names),
        }
        for turn in game.turns
    ]
    return {
        "turns": turns,
        "seats": [{"loss": game.loss(seat), "luck": game.luck and game.luck[seat]} for seat in game.script.rules.seats],
        "game": game.script.number,
        "rough": game.is_rough,
        "unjudged": game.unjudged,
    }
