"""What stays the same through a search of one turn: our goals and our rivals', the race, and what they might hold."""

from collections import Counter
from functools import cache, lru_cache
from math import ceil, comb

from p2pspite.game.cards import Card
from p2pspite.game.rules import HAND_SIZE, Rules
from p2pspite.game.view import View

from .ranks import Ladder, Ranks, ladder_of

# How much a bot minds each opponent, in their order of play, by how many there are. The next one gets the table as it
# is left, and the later ones only what the others leave of it.
_HEED = {1: (1.0,), 2: (0.7, 0.3), 3: (0.6, 0.25, 0.15)}


class Rival:
    """An opponent's pay-off card, and what there is to reach it with."""

    def __init__(self, view: View, seat: int, card: Card, heed: float, unseen: Counter[int]) -> None:
        self._ladder, self._unseen = ladder_of(view.rules), unseen
        team = view.seats.team(seat)
        player = next(one for one in view.opponents if one in team)  # of partners, the next can play either's piles
        self.goal, self.heed = self._ladder.rank(card), heed
        self.left, self.hand = view.payoff_left(seat), view.players[player].hand
        self.sides = tuple(self._ladder.ranks(stack) for one in team for stack in view.players[one].sides)
        self.threat = cache(self._threat)

    def _threat(self, gap: int) -> tuple[int, list[float]]:
        """For a centre stack `gap` cards short of the goal: how many of those their side stacks cannot give, and the
        chance that their hand will lack none of them, exactly one, or exactly two that a wild card could stand for."""
        ladder = self._ladder
        if self.goal == ladder.wild:  # it waits only for barred ranks to be passed
            chain = ladder.barred[:gap]
        else:
            chain = tuple((self.goal - 1 - step) % ladder.top + 1 for step in range(gap, 0, -1))
        missing = _lacking(ladder, chain, self.sides)
        total = self._unseen.total()
        lacks = [1.0, 0.0, 0.0]
        for rank in missing:
            absent = _chance_of_none(self._unseen[rank], total)
            excused = 0 if rank in ladder.barred else absent
            lacks = [now * (1 - absent) + fewer * excused for now, fewer in zip(lacks, [0.0, *lacks], strict=False)]
        return len(missing), lacks if len(missing) <= HAND_SIZE else [0.0] * 3


class Outlook:
    def __init__(self, view: View) -> None:
        seats, unseen = view.seats, likely_draws(view)
        self.view, self.ladder = view, ladder_of(view.rules)
        # Partners can each play either pay-off card, so both are goals, and a partner is never a rival.
        self.goals = self.ladder.ranks(top for seat in seats.team(view.seat) if (top := view.players[seat].payoff_top))
        theirs = [(seat, top) for seat in view.opponents if (top := view.players[seat].payoff_top)]
        heed = (1 / len(theirs),) * len(theirs) if view.rules.partners else _HEED[len(theirs)]
        self.rivals = [Rival(view, seat, top, much, unseen) for (seat, top), much in zip(theirs, heed, strict=True)]
        self.left, self.their_left = view.payoff_left(view.seat), min(rival.left for rival in self.rivals)
        self.next_draw = HAND_SIZE - view.players[seats.after(view.seat)].hand
        self.wild_chance = 1 - _chance_of_none(unseen[self.ladder.wild], unseen.total())


def likely_draws(view: View) -> Counter[int]:
    """Counting cards: the ranks among which the next draws lie."""
    ladder = ladder_of(view.rules)
    if view.restocked:
        return Counter(rank for stack in view.returned[-view.restocked :] for rank in ladder.ranks(stack))
    returned = view.returned if view.rules.completed == "under" else ()
    if 0 < view.stock <= ladder.top * len(returned):
        # The stock is now nothing but completed stacks, in the order that they went under it.
        first = len(returned) - ceil(view.stock / ladder.top)
        return Counter(rank for stack in returned[max(0, first - 1) : first + 2] for rank in ladder.ranks(stack))
    tops = tuple(piles.payoff_top for piles in view.players if piles.payoff_top)
    theirs = (stack for piles in view.players for stack in (*piles.sides, piles.shown))
    seen = (view.hand, tops, *view.centre, *theirs, *view.aside, *returned[: view.stock])
    return _deck(view.rules) - Counter(rank for stack in seen for rank in ladder.ranks(stack))


@lru_cache(8)
def _deck(rules: Rules) -> Counter[int]:
    return Counter(ladder_of(rules).ranks(rules.deck))


def _chance_of_none(copies: int, total: int) -> float:
    return comb(total - copies, HAND_SIZE) / comb(total, HAND_SIZE) if total >= HAND_SIZE else float(not copies)


def _lacking(ladder: Ladder, chain: Ranks, sides: tuple[Ranks, ...]) -> Ranks:
    """The ranks of a chain that cannot be dug out of these side stacks on the way."""
    if not chain:
        return ()
    rank, rest = chain[0], chain[1:]
    tops = [index for index, stack in enumerate(sides) if stack and stack[-1] == rank]
    if not tops and rank not in ladder.barred:
        tops = [index for index, stack in enumerate(sides) if stack and stack[-1] == ladder.wild][:1]
    ways = [_lacking(ladder, rest, (*sides[:index], sides[index][:-1], *sides[index + 1 :])) for index in tops[:2]]
    return min(ways, key=len) if ways else (rank, *_lacking(ladder, rest, sides))
