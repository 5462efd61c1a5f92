"""A game's review as the page's script reads it, with each turn tied to its steps in the replay."""

from collections.abc import Sequence

from p2pspite.game.seats import Team
from p2pspite.review.judgement import GameReview, TurnReview
from p2pspite.text import review as words

from .steps import Moment, TurnSteps, turns_of


def review_object(game: GameReview, moments: Sequence[Moment], names: Sequence[str]) -> dict[str, object]:
    """A team goes by its lowest seat."""
    spans = {(span.seat, span.after): span for span in turns_of(moments)}
    seats, outcome = game.script.rules.seats, game.script.outcome
    played_out = game.script.is_open and outcome.winners and outcome.conceded is None

    def span(turn: TurnReview) -> TurnSteps:
        return spans[turn.seat, turn.after]

    def points(team: Team) -> list[tuple[int, float]]:
        judged = [(span(turn).start, round(turn.chance, 3)) for turn in game.turns if turn.seat in team]
        stayed = team in moments[-1].step.table.seats.teams
        return [*judged, (len(moments) - 1, float(team == outcome.winners))] if played_out and stayed else judged

    return {
        "findings": words.findings(game, names),
        "curves": [
            {"team": team[0], "name": words.team_name(team, names), "points": points(team)} for team in game.teams
        ],
        "turns": [words.chance_at(turn, names) for turn in game.turns],
        "mistakes": [
            {
                "step": span(turn).start,
                "end": span(turn).end,
                "team": seats.team(turn.seat)[0],
                "chance": round(turn.chance, 3),
                "told": words.mistake(turn, names),
            }
            for turn in game.mistakes
        ],
    }
