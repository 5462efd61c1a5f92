"""A match: the score over its games, and when it is over."""

from collections.abc import Iterable

from .events import Outcome
from .rules import MOST_DRAWS, Rules


class Scoreboard:
    """Without `match_to`, a match is one game. `most_draws` drawn games running end it as a draw."""

    def __init__(self, rules: Rules, most_draws: int | None = MOST_DRAWS) -> None:
        self.score = (0,) * rules.players  # by seat; partners have the same
        self.result: Outcome | None = None  # of the match; its points are those of the deciding game
        self._rules, self._most_draws = rules, most_draws
        self._draws_running = 0
        self._score_before = self.score

    def add(self, outcome: Outcome) -> None:
        """Count a game."""
        assert self.result is None
        self._score_before = self.score
        self.score = tuple(
            points + outcome.points * (seat in outcome.winners) for seat, points in enumerate(self.score)
        )
        self._draws_running = 0 if outcome.winners else self._draws_running + 1
        if (
            max(self.score) >= self._rules.match_to
            or outcome.reason in ("resigned", "forfeit")
            or self._draws_running == self._most_draws
        ):
            self.result = outcome

    def overturn(self, forfeited: Outcome) -> None:
        """Count a forfeit in place of the last game, whose audit has shown that it was not played by the rules."""
        assert forfeited.reason == "forfeit"
        self.score, self.result = self._score_before, None
        self.add(forfeited)

    def forfeit(self, seat: int, out: Iterable[int] = ()) -> None:
        """End the match against a seat, between two games. The score stands, and so does a result already reached."""
        self.result = self.result or Outcome.conceded_by(seat, self._rules.seats.without(out), "forfeit", 0)
