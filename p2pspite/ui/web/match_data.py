"""All that the page's script is given."""

from collections.abc import Mapping, Sequence

from p2pspite.game.cards import FACES
from p2pspite.game.jsonform import rules_object
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.judgement import GameReview
from p2pspite.review.match_review import Review
from p2pspite.text import shared_page

from .chances import review_object
from .steps import Moment, step_objects, turns_of


def match_data(review: Review, games: Mapping[int, Sequence[Moment]]) -> dict[str, object]:
    verdict, judged = review.verdict, {game.script.number: game for game in review.games}
    assert verdict.header
    rules, names = verdict.header.rules, shared_page.names_in(verdict)
    return {
        "id": verdict.header.match_id.hex(),
        "rules": rules_object(rules),
        "wild": [str(card) for card in FACES if rules.is_wild(card)],
        "seats": [
            {"name": names[seat], "key": fingerprint(player.key), "partner": shared_page.partner(seat, rules, names)}
            for seat, player in enumerate(verdict.header.players)
        ],
        "words": shared_page.script_words(rules, names),
        "games": [_game(verdict, number, moments, judged.get(number)) for number, moments in games.items()],
    }


def _game(verdict: Verdict, number: int, moments: Sequence[Moment], review: GameReview | None) -> dict[str, object]:
    report, names = verdict.games[number], shared_page.names_in(verdict)
    return {
        "number": number,
        "title": shared_page.game_title(number),
        "open": moments[-1].step.open_cards is not None,
        "sealed": [
            {"seat": seat, "commitment": commitment.hex(), "seed": seed and seed.hex()}
            for seat, (commitment, seed) in enumerate(zip(report.commitments, report.seeds, strict=True))
            if commitment
        ],
        "turns": [turn.start for turn in turns_of(moments)],
        "steps": list(step_objects(moments, names, shared_page.ending(verdict, number))),
        "review": review and review_object(review, moments, names),
    }
