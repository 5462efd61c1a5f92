"""The JSON of `review`. It stands apart from `report`, so that `verify` and `history` need not load the bots."""

from collections.abc import Sequence

from p2pspite.review.judgement import GameReview
from p2pspite.review.match_review import Review
from p2pspite.text import review
from p2pspite.text.language import ENGLISH, speaking
from p2pspite.text.verdict import summary


def review_object(found: Review) -> dict[str, object]:
    with speaking(ENGLISH):
        games = [_game_review(game, review.names_in(found)) for game in found.games]
        return {"games": games, "verdict": found.verdict.status, "message": summary(found.verdict, not found.is_claim)}


def _game_review(game: GameReview, names: Sequence[str]) -> dict[str, object]:
    turns = [
        {
            "seat": turn.seat,
            "moves": list(map(str, turn.moves)),
            "chance": turn.chance,
            "loss": turn.loss,
            "best": list(map(str, turn.best)),
            "reason": review.reason(turn, names),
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
