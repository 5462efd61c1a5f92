"""The JSON of `verify`, `export`, `history` and `review`. The sentences in it are English in every language.

An export is all that `scripts/check_deal.py`, or a doubter's own program, needs.
"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from p2pspite.game.engine import Handle
from p2pspite.game.jsonform import rules_object
from p2pspite.protocol.errors import Violation
from p2pspite.protocol.hands import shown_in_shuffles
from p2pspite.protocol.hidden import HiddenGame
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.referee import Accepted, GameReport, Referee
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.card_counts import counts_of
from p2pspite.review.checks import breaches_in, deciding_breach, is_claim
from p2pspite.review.conflicts import Conflict, Dispute, Parting
from p2pspite.review.derivation import Derivation
from p2pspite.review.history import History
from p2pspite.review.trend import Trend
from p2pspite.text import faults
from p2pspite.text.derivation import explanation
from p2pspite.text.language import ENGLISH, speaking
from p2pspite.text.verdict import flaw_detail, summary

if TYPE_CHECKING:  # `verify` and `history` need not load the bots
    from p2pspite.review.judgement import GameReview, Review


def record_object(record: Path, verdict: Verdict, explained: Sequence[Derivation] | None = None) -> dict[str, object]:
    flaw, cheat, deciding = verdict.flaw, verdict.violation, deciding_breach(verdict)
    with speaking(ENGLISH):
        return {
            "record": str(record),
            "verdict": verdict.status,
            "message": summary(verdict, not is_claim(record, verdict)),
            **_verdict_facts(verdict),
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
        "luck": {"you": asdict(history.counts), "opponents": asdict(history.opponents_counts)},
        "trend": trend and {"loss_per_turn": trend.costs, "direction": trend.direction, "waiting": trend.waiting},
    }


def review_object(found: "Review") -> dict[str, object]:
    with speaking(ENGLISH):
        games = list(map(_game_review, found.games))
        return {"games": games, "verdict": found.verdict.status, "message": summary(found.verdict, not found.is_claim)}


def _game_review(game: "GameReview") -> dict[str, object]:
    from p2pspite.text.review import reason

    def totals(seat: int) -> dict[str, object]:
        team = game.script.rules.seats.team(seat)
        luck = game.luck and game.luck.get(team, 0) / max(1, *map(abs, game.luck.values()))
        return {"loss": min(1, sum(turn.loss for turn in game.turns_of([seat]))), "luck": luck}

    turns = [
        {
            "seat": turn.seat,
            "moves": list(map(str, turn.moves)),
            "chance": turn.chance,
            "loss": turn.loss,
            "best": list(map(str, turn.best)),
            "reason": reason(turn),
            "named": turn.named,
        }
        for turn in game.turns
    ]
    return {
        "turns": turns,
        "seats": list(map(totals, game.script.rules.seats)),
        "game": game.script.number,
        "rough": game.is_rough,
        "unjudged": game.unjudged,
    }


class Exporter:
    """Watches a review, and keeps of each game only what it will print."""

    def __init__(self) -> None:
        self._cards: list[dict[str, object]] = []
        self._game: HiddenGame | None = None

    def watch(self, _referee: Referee, accepted: Accepted) -> None:
        if self._game and self._game is not accepted.game:
            self._cards.append(_cards(self._game))
        self._game = accepted.game

    def document(self, verdict: Verdict) -> dict[str, object]:
        assert verdict.header
        cards = [*self._cards, *([_cards(self._game)] if self._game else [])]
        cards += [{"moves": [], "shuffles": [], "mixers": [], "shown": []}] * (len(verdict.games) - len(cards))
        return {
            "id": verdict.header.match_id.hex(),
            "format": verdict.header.format,
            "rules": rules_object(verdict.header.rules),
            "players": [{"name": player.name, "key": player.key.hex()} for player in verdict.header.players],
            "computers": verdict.header.computers,
            "shared": verdict.header.shared_machines,
            "verdict": verdict.status,
            "confirmed": verdict.confirmed,
            "unproven": verdict.unproven,
            "score": verdict.score,
            "games": [_game_facts(game) | part for game, part in zip(verdict.games, cards, strict=True)],
        }


def _verdict_facts(verdict: Verdict) -> dict[str, object]:
    """What the sound part of a record shows."""
    header, result = verdict.header, verdict.result
    players = zip(header.names, header.players, strict=True) if header else ()
    return {
        "id": header and header.match_id.hex(),
        "format": header and header.format,
        "rules": header and rules_object(header.rules),
        "players": [{"name": name, "key": one.key.hex(), "fingerprint": fingerprint(one.key)} for name, one in players],
        "computers": header.computers if header else (),
        "shared": header.shared_machines if header else (),
        "entries": verdict.entries,
        "games": [_game_facts(game) for game in verdict.games],
        "score": verdict.score,
        "winner": result and result.winner,
        "winners": result.winners if result else (),
        "reason": result and result.reason,
        "confirmed": verdict.confirmed,
        "unproven": verdict.unproven,
        "left": verdict.left,
        "luck": [asdict(counts) for counts in counts_of(verdict)],
        "due": verdict.due and {"seat": verdict.due.seat, "duty": verdict.due.duty},
        "torn": verdict.torn,
    }


def _game_facts(game: GameReport) -> dict[str, object]:
    return {
        "commitments": [commitment and commitment.hex() for commitment in game.commitments],
        "seeds": [seed and seed.hex() for seed in game.seeds],
        "winner": game.outcome and game.outcome.winner,
        "withdrawn": [{"seat": one.seat, "after": one.after} for one in game.withdrawals],
        "winners": game.outcome.winners if game.outcome else (),
        "reason": game.outcome and game.outcome.reason,
        "points": game.outcome and game.outcome.points,
    }


def _cards(game: HiddenGame) -> dict[str, object]:
    return {
        "moves": [str(move) for move in game.engine.moves],
        "shuffles": [
            [[card.shuffle, card.position] if isinstance(card, Handle) else str(card) for card in shuffle.inputs]
            for shuffle in game.shuffles[: game.engine.shuffles]
        ],
        "mixers": [shuffle.seats for shuffle in game.shuffles[: game.engine.shuffles]],
        "shown": [
            {"shuffle": handle.shuffle, "position": handle.position, "card": str(card)}
            for handle, card in shown_in_shuffles(game).items()
        ],
    }
