"""What a bot notices about the table where a plan ends. A table's worth is the sum of each feature times its weight.

The features come in groups that each depend on little, so that the search can remember a group's worth instead of
working it out again for every one of a turn's hundreds of endings.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from p2pspite.game.cards import QUEEN
from p2pspite.game.rules import HAND_SIZE

from .ranks import Ladder, Ranks
from .search_context import Outlook, Rival

# A plan runs until something is about to be shown: the next pay-off card, five new cards, or the next seat's turn.
End = Literal["payoff", "refill", "discard", "start"]  # the last is for a table from which no line has been tried
Features = Iterator[tuple[str, float]]


def of_side_stack(ladder: Ladder, stack: Ranks) -> Features:
    yield f"side depth {min(len(stack), 4)}", 1
    yield "side card", len(stack)
    for under, over in pairwise(stack):
        step = under - over
        if ladder.wild in (under, over):
            yield "side wild buried" if under == ladder.wild else "side wild on top", 1
        else:
            yield f"side step {step if abs(step) < 3 else 'down' if step > 0 else 'up'}", 1
    for depth, rank in enumerate(stack):
        yield f"side rank {ladder.as_tuned(rank)}", 1
        yield "side blocked", any(ladder.wild > above > rank for above in stack[depth + 1 :])
    yield "side top wild", stack[-1:] == (ladder.wild,)


def of_hand(ladder: Ladder, end: End, hand: Ranks) -> Features:
    wilds = hand.count(ladder.wild)
    yield f"{end} hand {len(hand)}", 1
    yield f"{end} wilds {min(wilds, 3)}", 1
    yield "hand wild", wilds
    yield "hand pair", len(hand) - wilds - len(set(hand) - {ladder.wild})
    for rank in hand:
        if rank != ladder.wild:
            yield f"hand rank {ladder.as_tuned(rank)}", 1


def of_ready(end: End, ready: int) -> Features:
    """Bit `k` of `ready` says that the rank `k + 1` below the goal can be had, from the hand or a side stack."""
    yield f"{end} ready ranks", ready.bit_count()
    yield f"{end} ready runs", (ready & ready >> 1).bit_count()
    if end != "payoff":
        for below in range(QUEEN):
            yield f"ready {below + 1} below", ready >> below & 1
        yield f"ready run to goal {min((ready ^ ready + 1).bit_length() - 1, 5)}", 1


def of_reach(end: End, gap: int, lacking: int, wilds: int, hand: int, fitting: int) -> Features:
    """The nearest centre stack is `gap` cards from the goal, of which we are `lacking` some."""
    yield f"{end} fitting", fitting
    if end != "payoff":
        short = max(-1, min(lacking - wilds, 4))
        yield f"{end} gap {min(gap, 8)}", 1
        yield f"{end} lacking {min(lacking, 5)}", 1
        yield f"{end} short {short}", 1
        yield f"{end} short {short} per draw", (HAND_SIZE - hand) / HAND_SIZE if end == "discard" else 0


def of_centre(outlook: Outlook, end: End, heights: Ranks, stock: int) -> Features:
    ladder, goals, nearest = outlook.ladder, outlook.goals, outlook.rivals[0]
    mine, theirs = outlook.left - (end == "payoff"), outlook.their_left
    for rival in outlook.rivals:
        for name, amount in _of_rival(outlook, rival, end, heights):
            yield name, amount * rival.heed
    yield f"{end} different heights", len(set(heights))
    for height in heights:
        yield f"height {min(height, QUEEN - 1)}", 1
    for goal in goals if end != "payoff" else ():
        own = sorted(ladder.distance(height, goal) for height in heights)
        yield f"{end} second gap {min(own[1], 8)}", 1
        if ladder.wild not in (goal, nearest.goal):
            # Whoever's goal comes first on a stack also carries it towards the other's.
            yield f"goals apart {(nearest.goal - goal) % ladder.top}", 1
    # A stock that runs out wipes out a lead, unless the house rules give the game to whoever leads.
    draws = outlook.view.rules.stock_out == "draw"
    due = {"payoff": 0, "refill": HAND_SIZE, "discard": outlook.next_draw}[end]
    left = "out" if stock < due else min((stock - due) // 4, 5)
    yield f"stock {left}", draws
    yield f"lead with stock {left}", max(0, theirs - mine) if draws else mine - theirs
    # The rest is the same for all of a turn's plans. It is here so that tuning does not blame it on something else.
    yield "lead near the end", (theirs - mine) / (1 + min(mine, theirs))
    yield "their side card", sum(map(len, nearest.sides))
    yield "their side tops", len({stack[-1] for stack in nearest.sides if stack})
    yield f"their hand {nearest.hand}", 1
    yield "their goal wild", nearest.goal == ladder.wild


def _of_rival(outlook: Outlook, rival: Rival, end: End, heights: Ranks) -> Features:
    gaps = sorted(outlook.ladder.distance(height, rival.goal) for height in heights)
    missing, lacks = rival.threat(gaps[0])
    threat = lacks[0] + lacks[1] * outlook.wild_chance
    yield f"{end} threat", lacks[0]
    yield f"{end} threat with a wild", lacks[1] * outlook.wild_chance
    yield f"{end} threat with two", lacks[2] * outlook.wild_chance
    yield f"{end} threat near their end", threat / rival.left
    yield f"{end} threat from a kept hand", threat * rival.hand / HAND_SIZE
    yield f"{end} their lacking {min(missing, 5)}", 1
    yield f"their gap {min(gaps[0], 8)}", 1
    yield f"their second gap {min(gaps[1], 8)}", 1
    yield f"{end} their fitting", sum(stack[-1] - 1 in heights for stack in rival.sides if stack)
