"""What the cards did for each team, in chances of winning. Whatever speaks of luck gets it from here.

Whenever a card is drawn or turned up, the mover's chance with that card is compared with the average over the cards
that could have come instead. The mover's team gains the difference, and the other teams lose it.

It would be cheaper to call luck whatever play leaves unexplained. But then every error of the judge would count as
luck, and a weak player would seem lucky or unlucky for life. Measured directly, luck averages zero whatever the judge
and the players are like. The price is that luck and play do not add up to the result exactly.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from random import Random

from p2pspite.bots.ranks import ladder_of
from p2pspite.bots.win_chance import Estimator
from p2pspite.game.cards import Card
from p2pspite.game.engine import Handle
from p2pspite.game.moves import PayOff
from p2pspite.game.script import DecisionPoint, Script, decision_points
from p2pspite.game.seats import Team

CLEAR = 0.1  # a smaller lead in a game's luck or play is called even
_SAMPLES = 12  # of a draw of several cards. For one card, every rank is tried.


@lru_cache(1)  # every seat on a machine asks as a game ends
def luck_in(script: Script) -> Mapping[Team, float] | None:
    """None unless the game lies open, and a move was made."""
    if not (script.is_open and script.moves):
        return None
    luck, standing = dict.fromkeys(script.teams, 0.0), dict.fromkeys(script.teams, 1 / len(script.teams))
    # The draw before a resignation counts too: to leave out the draws that make people give up would be a bias.
    for point in decision_points(replace(script, resigned_to_move=True)):
        if point.shown:
            ours = script.rules.seats.team(point.seat)
            standing[ours], gain = luck_at(point, script.faces)
            for team, share in shares_of_the_rest(point.game.playing.teams, ours, standing).items():
                luck[team] -= share * gain
            luck[ours] += gain
    return luck


def shares_of_the_rest(teams: tuple[Team, ...], ours: Team, standing: Mapping[Team, float]) -> dict[Team, float]:
    """The other teams', each in proportion to the chance that it last had."""
    stakes = {team: max(standing[team], 1e-6) for team in teams if team != ours}
    return {team: stake / sum(stakes.values()) for team, stake in stakes.items()}


def leaders(edges: Mapping[Team, float]) -> tuple[int, ...]:
    """The seats that lead in luck or in play, together with any that are close behind. None if all are about even."""
    best = max(edges.values(), default=0)
    if best - min(edges.values(), default=0) < 2 * CLEAR:
        return ()
    return tuple(seat for team, edge in edges.items() if edge > max(0, best - CLEAR) for seat in team)


def luck_at(point: DecisionPoint, faces: Mapping[Handle, Card]) -> tuple[float, float]:
    """The mover's chance with the cards that have just been shown, and how far that is above the average."""
    view, ladder, pile = point.game.view(point.seat, faces), ladder_of(point.game.rules), None
    if point.shown[0] in point.game.hands[point.seat]:
        view = replace(view, hand=view.hand[: -len(point.shown)])
    else:
        source, players = point.game.moves[-1].source, list(view.players)
        assert isinstance(source, PayOff)
        pile = source
        players[view.owner(pile)] = replace(players[view.owner(pile)], payoff_top=None)
        view = replace(view, players=tuple(players))
    others = Counter(tuple(sorted(ladder.ranks(cards))) for cards in _in_its_place(point, faces))
    came, *worths = Estimator(view).once_shown([ladder.ranks(faces[one] for one in point.shown), *others], pile)
    return came, came - sum(
        worth * count for worth, count in zip(worths, others.values(), strict=True)
    ) / others.total()


def _in_its_place(point: DecisionPoint, faces: Mapping[Handle, Card]) -> Iterator[tuple[Card, ...]]:
    """Each as likely as what came: a card could have been any of its own shuffle that nobody had yet seen."""
    game, pools = point.game, defaultdict(list)
    for card in (*point.shown, *game.stock, *(card for pile in game.payoffs for card in pile)):
        if isinstance(card, Handle):
            pools[card.shuffle].append(faces[card])
    wanted = Counter(handle.shuffle for handle in point.shown)
    if len(point.shown) == 1:
        yield from ((card,) for card in pools[point.shown[0].shuffle])
        return
    # Sorted, so that the samples owe nothing to where the cards really lay; seeded, so that a review never changes.
    unseen = {shuffle: sorted(pools[shuffle], key=str) for shuffle in wanted}
    chance = Random(" ".join([str(len(game.moves)), *(str(card) for pool in unseen.values() for card in pool)]))
    deals = [_deals(unseen[shuffle], count, chance) for shuffle, count in wanted.items()]
    for _ in range(_SAMPLES):
        yield tuple(card for deal in deals for card in next(deal))


def _deals(pool: list[Card], count: int, chance: Random) -> Iterator[list[Card]]:
    """Right through the pool before any card comes again, which makes a small sample more even."""
    while True:
        chance.shuffle(pool)
        yield from (pool[at : at + count] for at in range(0, len(pool) - count + 1, count))
