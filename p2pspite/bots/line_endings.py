"""Where a line of moves ends, and the chance of winning from there. `win_chance` says what a line is."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log, sqrt
from typing import Any

from p2pspite.game.cards import Card
from p2pspite.game.moves import Move, PayOff, Side
from p2pspite.game.view import View

from .features import End
from .heuristic import Ending
from .network_view import Inputs, Sight
from .search import Candidate, Search

_OPTIMISM = 1.11  # in the odds. It is fitted to the weights, by `scripts/bots/measure_expert.py chances`.


def judge(view: View, sight: Sight, search: Search, candidates: Sequence[Candidate]) -> list[float]:
    is_last = view.payoff_left(view.seat) == 1
    endings = [(one[0], pile_played(one), is_last and bool(search.goal_reached(*one))) for one in candidates]
    return chances_of(view, sight, endings)


def pile_played(candidate: Candidate) -> PayOff | None:
    _, plays = candidate
    return source if plays and isinstance(source := plays[-1][0], PayOff) else None


def chances_of(view: View, sight: Sight, endings: Sequence[tuple[Ending, PayOff | None, bool]]) -> list[float]:
    """Each ending comes with the pile that it played from, and with whether it wins."""
    known = [settled(view, sight, ending, wins) for ending, _, wins in endings]
    asked = (one for one, result in zip(endings, known, strict=True) if result is None)
    predicted = iter(predict(view, sight, [(ending, sight.inputs(ending, played)) for ending, played, _ in asked]))
    return [next(predicted) if result is None else result for result in known]


def settled(view: View, sight: Sight, ending: Ending, wins: bool) -> float | None:
    if wins:
        return 1.0
    if ending.stock < sight.due[ending.end]:
        return float(view.rules.stock_out == "fewest" and view.payoff_left(view.seat) < sight.their_left)
    return None


def predict(view: View, sight: Sight, endings: Sequence[tuple[Ending, Inputs]]) -> list[float]:
    """The network gives an edge, in pay-off cards, and the log-odds that the game is decided, less 3.

    That a lead counts for more as the piles shrink is built in, so that it has only the rest to learn.
    """
    from .network import outputs

    left, theirs, field = view.payoff_left(view.seat), sight.their_left, log(len(view.seats.teams) - 1)
    chances = []
    for (ending, _), (edge, decided) in zip(endings, outputs([inputs for _, inputs in endings]), strict=True):
        ours = left - (ending.end == "payoff")
        odds = 1.4 * (theirs - ours + edge) / sqrt(ours + theirs + 1) - field
        chances.append(corrected(1 / (1 + exp(-odds)) / (1 + exp(-3 - decided))))
    return chances


def corrected(hoped: float) -> float:
    """The network is a little too hopeful. This keeps the order of any two endings."""
    return hoped / (hoped + (1 - hoped) * _OPTIMISM)


def end_of(view: View, move: Move) -> End | None:
    if move.is_discard:
        return "discard"
    if isinstance(move.source, PayOff):
        return "payoff"
    return "refill" if isinstance(move.source, Card) and len(view.hand) == 1 else None


def view_after(view: View, move: Move) -> View:
    """As much of the view after a move as a search reads. A pay-off card is left where it was."""
    card, source, index = view.check(move), move.source, move.target.index
    if isinstance(source, Card):
        at = view.hand.index(card)
        view = replace(view, hand=view.hand[:at] + view.hand[at + 1 :])
    elif isinstance(source, Side):
        sides = list(view.players[view.owner(source)].sides)
        sides[source.index] = sides[source.index][:-1]
        view = _with_piles(view, view.owner(source), sides=tuple(sides))
    stacks = list(view.mine.sides if move.is_discard else view.centre)
    stacks[index] += (card,)
    if move.is_discard:
        return _with_piles(view, view.seat, sides=tuple(stacks))
    return _cleared(replace(view, centre=tuple(stacks)))


def _cleared(view: View) -> View:
    """With any completed stack back in the stock."""
    top = view.rules.top_rank
    centre = tuple(() if len(stack) == top else stack for stack in view.centre)
    return replace(view, centre=centre, stock=view.stock + top * sum(len(stack) == top for stack in view.centre))


def _with_piles(view: View, seat: int, **changes: Any) -> View:
    players = list(view.players)
    players[seat] = replace(players[seat], **changes)
    return replace(view, players=tuple(players))
