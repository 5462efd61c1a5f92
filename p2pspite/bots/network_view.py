"""What the network is shown of the table where a line ends.

A centre stack goes round and round, so a rank matters less than its distance below a pay-off card. Most cards are
therefore shown twice: counted down from our pay-off card, and from the next rival's. Those two ranks are the *frame*.
The inputs come in groups that each depend on little, and are remembered for the length of a search.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, get_args

from p2pspite.game.moves import PARTNERS_PAY_OFF, PAY_OFF, PayOff
from p2pspite.game.rules import HAND_SIZE
from p2pspite.game.view import View

from .features import End
from .heuristic import Ending
from .inputs import FIRST as AT
from .ranks import Ranks, ladder_of
from .reach import SEEN_DEEP, as_ranks, bridge, covers, lacking_from, steps_at, supply_of, way_to
from .search_context import likely_draws

Inputs = tuple[int, ...]  # those that are on; one may be on several times
_ENDS: tuple[End, ...] = get_args(End)
_DISCARD, _START = _ENDS.index("discard"), _ENDS.index("start")
_PILES = PAY_OFF, PARTNERS_PAY_OFF
_WILD = 13  # in place of a distance


class _Rival(NamedTuple):
    goal: int
    left: int
    hand: int
    supply: int
    wilds: int


class _Aim(NamedTuple):
    """What differs between the kinds of ending."""

    end: int
    left: int
    goals: Ranks  # after a pay-off card the next is unknown
    frame: tuple[int, int]  # 0 for a card that is unknown or wild


class Sight:
    def __init__(self, view: View) -> None:
        self._view, self._ladder = view, ladder_of(view.rules)
        self._top, self.wild, self._unseen = self._ladder.top, self._ladder.wild, likely_draws(view)
        order, following = view.opponents, view.seats.after(view.seat)
        self._their_sides = self._sides_of(order[0])
        self._rivals = [self._rival(seat, order[0]) for seat in order if view.players[seat].payoff]
        self.their_left = min(rival.left for rival in self._rivals)
        self.due = {"start": 0, "payoff": 0, "refill": HAND_SIZE, "discard": HAND_SIZE - view.players[following].hand}
        barred = sum(1 << height for height in range(self._top) if not view.rules.wild_may_be(height + 1))
        self._bridge = cache(partial(bridge, self._ladder, barred, self._unseen))
        self._aim, self._held, self._lying = cache(self._aim_of), cache(self._supply_of_hand), cache(self._supply_of)
        self._race, self._centre = _remembered(self._of_race), _remembered(self._of_centre)
        self._offer, self._hand = _remembered(self._of_offer), _remembered(self._of_hand)
        self._side = _remembered(self._of_side)

    def inputs(self, ending: Ending, played: PayOff | None, offered: Ranks | None = None, turned: int = 0) -> Inputs:
        """`played` is the pile whose card has gone, and `turned` the rank that has come up there, if that is known.

        `offered` pretends that the rivals find other heights.
        """
        end, heights, hand, sides, stock = ending
        aim = self._aim(end, played, turned)
        on = self._race(aim) + self._centre(aim, heights, stock) + self._offer(aim.end, offered or heights)
        on += self._hand(aim, heights, hand)
        for stack in sides:
            on += self._side(aim.frame, heights, stack)
        return on + self._of_means(aim, heights, hand, sides)

    def _sides_of(self, seat: int) -> tuple[Ranks, ...]:
        view = self._view
        return tuple(self._ladder.ranks(stack) for one in view.seats.team(seat) for stack in view.players[one].sides)

    def _rival(self, seat: int, first: int) -> _Rival:
        view, top = self._view, self._view.players[seat].payoff_top
        hand = view.players[first if view.rules.partners else seat].hand  # of partners, the next plays either's piles
        supply, wilds, *_ = self._supply_of(self._sides_of(seat))
        return _Rival(self._ladder.rank(top) if top else self.wild, view.payoff_left(seat), hand, supply, wilds)

    def _aim_of(self, end: End, played: PayOff | None, turned: int) -> _Aim:
        view = self._view
        tops = {pile: self._ladder.rank(top) for pile in _PILES if (top := view.card_at(pile))} | {played: turned}
        goals = tuple(filter(None, map(tops.get, _PILES)))
        frame = (goals[0] % self.wild if goals else 0, self._rivals[0].goal % self.wild)
        return _Aim(_ENDS.index(end), view.payoff_left(view.seat) - (end == "payoff"), goals, frame)

    def _of_race(self, aim: _Aim) -> Iterator[int]:
        rules, seats, (ours, theirs) = self._view.rules, self._view.seats, aim.frame
        yield AT.END + aim.end
        yield AT.LEFT + min(aim.left, 20)
        yield AT.THEIR_LEFT + min(self.their_left, 20)
        yield AT.LEAD + _clip(self.their_left - aim.left, -8, 8)
        yield AT.SEATS + len(seats) - 2 + rules.partners
        flags = (
            *(rules.centre_stacks == 4, rules.centre_stacks == 5),
            *(rules.completed == "into", rules.completed == "aside", rules.stock_out == "fewest"),
            *(rules.build_to == "king", rules.forced_aces, rules.forced_hand_aces, not rules.wild_ace),
            *(any(rank <= self._top for rank in rules.wild_barred), rules.jokers),
        )
        yield from (AT.RULE + at for at, flag in enumerate(flags) if flag)
        yield AT.WILD_SHARE + min(9, 40 * self._unseen[self.wild] // max(self._unseen.total(), 1))
        yield AT.GOAL + (ours or 14 * bool(aim.goals))
        yield AT.THEIR_GOAL + (theirs or 14)
        if ours and theirs:
            yield AT.APART + self._below(ours, theirs)
        if self._view.partner is not None:
            yield AT.GOALS + len(aim.goals)
            yield AT.PARTNERS_HAND + self._view.players[self._view.partner].hand
            yield from (AT.OTHER_APART + self._below(goal, ours) for goal in aim.goals[1:] if ours)
        for at, rival in enumerate(self._rivals):
            yield AT.THEIR_HAND + at * 6 + rival.hand
            if at:  # a card that is played leaves a stack for those who come after
                before = self._rivals[at - 1].goal % self.wild
                yield from self._framed((ours, before), AT.LATER_APART + (at - 1) * 28, rival.goal)
            if len(seats.teams) > 2:
                yield AT.RIVAL_LEFT + at * 9 + min(rival.left, 8)
                yield AT.RIVAL_LEAD + at * 13 + _clip(rival.left - aim.left, -6, 6)
        for stack in filter(None, self._their_sides):
            yield from self._framed(aim.frame, AT.THEIR_TOP, stack[-1])
            yield from (AT.THEIR_STEP + step for step in self._steps(stack[-4:]))
        yield AT.THEIR_CARDS + min(sum(map(len, self._their_sides)) // 2, 12)
        yield AT.THEIR_TOPS + len({stack[-1] for stack in self._their_sides if stack})

    def _of_centre(self, aim: _Aim, heights: Ranks, stock: int) -> Iterator[int]:
        spare = max(0, stock - self.due[_ENDS[aim.end]])
        yield from (AT.HEIGHT + height for height in heights)
        yield AT.DISTINCT + len(set(heights))
        yield AT.STOCK + min(spare, 6 + spare // 4, 19)
        yield AT.RESERVE + min((stock + sum(heights)) // 6, 15)
        yield from self._gaps(0, aim.frame[0], heights)
        yield from (AT.OTHER_GAP + self._wait(heights, goal) for goal in aim.goals[1:])
        if aim.frame[0]:
            rival = self._rivals[0]
            yield (
                AT.THEIR_BLOCK
                + (aim.end == _DISCARD) * 7
                + self._block(rival.supply, rival.wilds, heights, aim.frame[0])
            )

    def _of_offer(self, end: int, heights: Ranks) -> Iterator[int]:
        """What these heights offer the rivals. It counts for more once the turn is over."""
        over = end == _DISCARD
        yield from self._gaps(1, self._rivals[0].goal % self.wild, heights)
        for at, rival in enumerate(self._rivals):
            lacking, second, missing = way_to(self._ladder, rival.supply, heights, rival.goal)
            threat = self._bridge(missing, rival.wilds, HAND_SIZE)
            yield AT.THEIR_LACKING + (at * 2 + over) * 7 + min(lacking, 6)
            yield AT.THREAT + (at * 2 + over) * 24 + threat
            if over:
                yield AT.THREAT_BY_LEFT + (at * 5 + min(rival.left, 5) - 1) * 8 + threat // 3
            if at:
                yield AT.LATER_GAP + (at - 1) * 14 + self._wait(heights, rival.goal)
            else:
                if over:  # cards that were kept are cards that could not be played
                    yield AT.THREAT_BY_HAND + rival.hand * 8 + threat // 3
                _, covered, nearly = covers(self._top, rival.supply, heights, rival.wilds)
                yield AT.THEIR_SECOND + min(second, 6)
                yield AT.THEIR_COVER + covered.bit_count()
                yield AT.THEIR_COVER + 14 + nearly.bit_count()

    def _of_hand(self, aim: _Aim, heights: Ranks, hand: Ranks) -> Iterator[int]:
        plain = [rank for rank in hand if rank != self.wild]
        for rank in plain:
            yield from self._framed(aim.frame, AT.HELD, rank)
            yield AT.HELD_WAIT + self._wait(heights, rank)
            yield AT.HELD_RANK + rank
        yield AT.HAND + aim.end * 6 + len(hand)
        yield AT.WILDS + aim.end * 5 + min(len(hand) - len(plain), 4)
        yield AT.PAIRS + len(plain) - len(set(plain))

    def _of_side(self, frame: tuple[int, int], heights: Ranks, stack: Ranks) -> Iterator[int]:
        yield AT.DEPTH + min(len(stack), 8)
        if not stack:
            return
        yield from self._framed(frame, AT.TOP, stack[-1])
        yield AT.TOP_WAIT + self._wait(heights, stack[-1])
        yield from (AT.BURIED_WAIT + self._wait(heights, rank) for rank in stack[-2:-1])
        steps = self._steps(stack[-SEEN_DEEP:])
        for deep, step in enumerate(steps):
            yield AT.STEP + min(deep, 2) * 15 + step
            if frame[0] and deep < 3:
                yield AT.BURIED + (deep > 0) * 14 + self._below(stack[-2 - deep], frame[0])
        yield AT.SPAN + min(sum(step for step in steps if step < _WILD) // 3, 11)

    def _of_means(self, aim: _Aim, heights: Ranks, hand: Ranks, sides: tuple[Ranks, ...]) -> Inputs:
        """What the hand and the side stacks can do together. It differs for nearly every ending."""
        (supply, wilds, held, _), (lying, wilds_lying, tops, under) = self._held(hand), self._lying(sides)
        supply, wilds, ready = supply | lying, wilds + wilds_lying, held | tops
        top, over, theirs = self._top, aim.end == _DISCARD, aim.frame[1]
        now, covered, nearly = covers(top, supply, heights, wilds)
        on = [
            AT.READY + aim.end * 14 + ready.bit_count(),
            AT.RUNS + (ready & as_ranks(top, ready, 1)).bit_count(),
            AT.DOUBLED + (held & tops).bit_count(),
            AT.TOPS + tops.bit_count(),
            AT.STUCK + aim.end * 6 + (held & ~now).bit_count(),
            AT.STILL_STUCK + (held & ~covered).bit_count(),
            AT.LOOSE + (tops & now).bit_count(),
            AT.NEAT + (as_ranks(top, held, 1) & tops).bit_count(),
            AT.HIDDEN + (under & ~ready).bit_count(),
            AT.COVER + over * 14 + now.bit_count(),
            AT.COVER + (2 + over) * 14 + covered.bit_count(),
            AT.COVER + (4 + over) * 14 + nearly.bit_count(),
        ]
        for at, goal in enumerate(aim.goals):
            lacking, second, missing = way_to(self._ladder, supply, heights, goal)
            on.append(AT.LACKING + (at * 7 + min(lacking, 6)) * 4 + min(wilds, 3))
            if aim.end == _START:
                on.append(AT.SHORT_NOW + at * 5 + _clip(lacking - wilds, -2, 2))
            else:
                on.append(AT.BRIDGE + (at * 2 + over) * 24 + self._bridge(missing, wilds, HAND_SIZE - len(hand)))
            if over and self._view.partner is not None:  # who moves before we do again, with a hand of its own
                *_, missing = way_to(self._ladder, lying, heights, goal)
                on.append(AT.PARTNERS_BRIDGE + at * 24 + self._bridge(missing, wilds_lying, HAND_SIZE))
            if goal == self.wild:
                continue
            on.append(AT.APPROACH + at * 32 + (steps_at(supply, (goal - 6) % top) & 31))  # the five ranks below it
            if at == 0:
                on.append(AT.SHORT + _clip(lacking - wilds, -2, 4) * 6 + len(hand))
                on.append(AT.SECOND + min(second, 6))
                on.append(AT.AFTER_GOAL + lacking_from(supply, goal % top, 6).bit_count())
                for place, rival in enumerate(self._rivals):  # from the stack on which they will have played their card
                    if rival.goal != self.wild:
                        lacking = lacking_from(supply, rival.goal % top, (goal - 1 - rival.goal) % top).bit_count()
                        on.append(AT.AFTER_THEM + (place * 7 + min(lacking, 6)) * 4 + min(wilds, 3))
        if theirs:
            on.append(AT.BLOCK + over * 7 + self._block(supply, wilds, heights, theirs))
        return tuple(on)

    def _block(self, supply: int, wilds: int, heights: Ranks, goal: int) -> int:
        """How short these means are of carrying the nearest stack past somebody's pay-off card."""
        gap = self._wait(heights, goal)
        return _clip(lacking_from(supply, (goal - 1 - gap) % self._top, gap + 1).bit_count() - wilds, -2, 4)

    def _supply_of(self, stacks: tuple[Ranks, ...]) -> tuple[int, int, int, int]:
        """The supply, the wild cards that are free, the other ranks on top, and those just under a top."""
        supply = wilds = tops = under = 0
        for stack in filter(None, stacks):
            more, free = supply_of(self._ladder, stack)
            supply, wilds, tops = supply | more, wilds + free, tops | 1 << stack[-1] - 1
            under |= 1 << stack[-2] - 1 if len(stack) > 1 else 0
        plain = (1 << self._top) - 1
        return supply, wilds, tops & plain, under & plain

    def _supply_of_hand(self, hand: Ranks) -> tuple[int, int, int, int]:
        return self._supply_of(tuple((rank,) for rank in hand))

    def _below(self, rank: int, goal: int) -> int:
        return _WILD if rank == self.wild else (goal - rank) % self._top

    def _framed(self, frame: tuple[int, int], first: int, rank: int) -> list[int]:
        return [first + at * 14 + self._below(rank, goal) for at, goal in enumerate(frame) if goal]

    def _wait(self, heights: Ranks, rank: int) -> int:
        """The cards that the nearest centre stack needs before it takes this one."""
        return _WILD if rank == self.wild else min([(rank - 1 - height) % self._top for height in heights])

    def _gaps(self, side: int, goal: int, heights: Ranks) -> list[int]:
        gaps = sorted((goal - 1 - height) % self._top for height in heights) if goal else []
        return [AT.GAP + (side * 3 + min(order, 2)) * 13 + gap for order, gap in enumerate(gaps)]

    def _steps(self, stack: Ranks) -> list[int]:
        """From the top of a side stack down, how far each card is below the one under it."""
        pairs = zip(stack[:0:-1], stack[-2::-1], strict=True)
        return [_WILD + 1 if under == self.wild != over else self._below(over, under) for over, under in pairs]


def _remembered(group: Callable[..., Iterator[int]]) -> Callable[..., Inputs]:
    return cache(lambda *facts: tuple(group(*facts)))


def _clip(number: int, low: int, high: int) -> int:
    """Held between `low` and `high`, and counted from `low`."""
    return max(low, min(number, high)) - low
