"""A match as the page's script reads it: for each step what happened and which piles it changed, and the review.

A pile has a place, such as `side-1-3`, and its cards are listed bottom first. A card is `7H` face up, `~7H` face down
but laid open by the audit, or `?`. Hidden cards come from `Step.open_cards` alone, which only an audited game has.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from p2pspite.game import events
from p2pspite.game.cards import FACES, Card
from p2pspite.game.jsonform import rules_object
from p2pspite.protocol.identity import fingerprint
from p2pspite.review.judgement import GameReview, Review
from p2pspite.review.timeline import Step
from p2pspite.text import review as words
from p2pspite.text import shared_page
from p2pspite.text.names import named
from p2pspite.text.play import happened

from .places import event_object, line_object


def turns_of(steps: Sequence[Step]) -> list[int]:
    """The step at which each begins, with a draw. A second draw by the same seat, for an empty hand, begins none."""
    draws = [(one.seat, at) for at, step in enumerate(steps) for one in step.events if isinstance(one, events.Drew)]
    starts = [next(same)[1] for _, same in groupby(draws, key=lambda draw: draw[0])]
    # As in the review, a turn in which no move was made has no number.
    return [at for at, end in pairwise([*starts, len(steps) - 1]) if steps[end].moves > steps[at].moves]


def step_objects(steps: Sequence[Step], names: Sequence[str], ending: str) -> Iterator[dict[str, object]]:
    before: dict[str, str] = {}
    for step in steps:
        table = step.table
        piles = {place: " ".join(cards) for place, cards in _piles(step)}
        told = [*(happened(event, names, None) for event in step.events), *[ending] * (step is steps[-1])]
        actors = [event.seat for event in step.events if isinstance(event, events.Played | events.Withdrew)]
        yield {
            "told": " ".join(told),
            "seat": actors[0] if actors else table.turn,
            "out": sorted(table.seats.out),
            "shuffles": step.shuffles,
            "events": [event_object(event, table.rules.seats) for event in step.events],
            "piles": {place: cards for place, cards in piles.items() if before.get(place) != cards},
        }
        before = piles


def _piles(step: Step) -> Iterator[tuple[str, Iterable[str]]]:
    table, opened = step.table, step.open_cards

    def face_down(count: int, top_first: Sequence[Card]) -> list[str]:
        return [f"~{card}" for card in reversed(top_first)] or ["?"] * count

    for seat, piles in enumerate(table.players):
        payoff = face_down(piles.payoff, opened.payoffs[seat] if opened else ())
        yield f"payoff-{seat}", [*payoff[:-1], str(piles.payoff_top)] if piles.payoff_top else payoff
        yield f"hand-{seat}", [*map(str, opened.hands[seat] if opened else piles.shown)] or ["?"] * piles.hand
        for index, stack in enumerate(piles.sides):
            yield f"side-{seat}-{index}", map(str, stack)
    yield "stock", face_down(table.stock, opened.stock if opened else ())
    for index, stack in enumerate(table.centre):
        yield f"centre-{index}", map(str, stack)
    if table.rules.completed == "aside":
        yield "aside", (f"~{card}" for stack in table.aside for card in stack)


def match_data(review: Review, steps: Sequence[Step]) -> dict[str, object]:
    """A game in which nothing was seen to happen is left out."""
    verdict = review.verdict
    assert verdict.header
    rules, names = verdict.header.rules, shared_page.names_in(verdict)
    return {
        "id": verdict.header.match_id.hex(),
        "rules": rules_object(rules),
        "wild": [str(card) for card in FACES if rules.is_wild(card)],
        "seats": [
            {"name": names[seat], "key": fingerprint(player.key)} for seat, player in enumerate(verdict.header.players)
        ],
        "home": review.reader or 0,
        "words": shared_page.script_words(rules, names),
        "games": [_game(review, number, list(its)) for number, its in groupby(steps, lambda step: step.game)],
    }


def _game(review: Review, number: int, steps: Sequence[Step]) -> dict[str, object]:
    verdict, judged = review.verdict, next((game for game in review.games if game.script.number == number), None)
    report, names = verdict.games[number], shared_page.names_in(verdict)
    return {
        "number": number,
        "title": shared_page.game_title(number),
        "before": shared_page.score_after(verdict, number),
        "after": shared_page.score_after(verdict, number + 1),
        "open": steps[-1].open_cards is not None,
        "sealed": [
            {"seat": seat, "commitment": commitment.hex(), "seed": seed and seed.hex()}
            for seat, (commitment, seed) in enumerate(zip(report.commitments, report.seeds, strict=True))
            if commitment
        ],
        "turns": turns_of(steps),
        "steps": list(step_objects(steps, names, shared_page.ending(verdict, number))),
        "review": judged and review_object(judged, steps, names, review.reader),
    }


def review_object(
    game: GameReview, steps: Sequence[Step], names: Sequence[str], reader: int | None
) -> dict[str, object]:
    """A team goes by its lowest seat."""
    # Of the steps with so many moves standing, the last is the one from which the game went on.
    before = {step.moves: at for at, step in enumerate(steps)}
    seats, outcome, teams = game.script.rules.seats, game.script.outcome, game.script.teams
    points = [(before[turn.after], [round(turn.chances.get(team, 0), 3) for team in teams]) for turn in game.turns]
    if game.script.is_open and outcome.winners and outcome.conceded is None:
        points.append((len(steps) - 1, [float(team == outcome.winners) for team in teams]))
    return {
        "findings": words.findings(game, names),
        "teams": [{"team": team[0], "name": named(team, names)} for team in teams],
        "points": points,
        "turns": [words.chance_at(turn, names) for turn in game.turns],
        "mistakes": [
            {
                "step": before[slip.after],
                "end": before[slip.after + len(slip.played) - 1] + 1,
                "seat": turn.seat,
                "team": seats.team(turn.seat)[0],
                "told": words.mistake(turn, names),
                "advice": words.advice(turn, names),
                "better": line_object(slip.view, slip.better),
            }
            for turn in game.mistakes(reader)
            if (slip := turn.slip)
        ],
    }
