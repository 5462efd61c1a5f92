"""A record as plain JSON values: all that `scripts/check_deal.py`, or a doubter's own program, needs."""

from dataclasses import asdict

from p2pspite.game.engine import Handle
from p2pspite.game.jsonform import rules_object
from p2pspite.protocol.hands import shown_in_shuffles
from p2pspite.protocol.hidden import HiddenGame
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.referee import Accepted, GameReport, Referee
from p2pspite.protocol.verdict import Verdict

from .luck import luck_of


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


def verdict_facts(verdict: Verdict) -> dict[str, object]:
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
        "luck": [asdict(luck) for luck in luck_of(verdict)],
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
