"""The inputs of the network. Each is one value of one kind of fact, and is either on or off.

The simulator in scripts/bots/training gets its numbering from here. A change needs new weights.
"""

from itertools import accumulate
from types import SimpleNamespace

# How many values each kind has. `network_view` says what they mean; a product is a kind with several parts.
_SIZES = {
    # the race and the rules
    "END": 4,
    "LEFT": 21,
    "THEIR_LEFT": 21,
    "LEAD": 17,
    "RIVAL_LEFT": 3 * 9,
    "RIVAL_LEAD": 3 * 13,
    "SEATS": 4,
    "RULE": 11,
    "WILD_SHARE": 10,
    "GOAL": 15,
    "THEIR_GOAL": 15,
    "APART": 13,
    "GOALS": 3,
    "OTHER_APART": 14,
    "PARTNERS_HAND": 6,
    "LATER_APART": 2 * 2 * 14,
    # the rivals' cards
    "THEIR_HAND": 3 * 6,
    "THEIR_CARDS": 13,
    "THEIR_TOPS": 9,
    "THEIR_TOP": 2 * 14,
    "THEIR_STEP": 15,
    # the centre, and what it offers the rivals
    "HEIGHT": 13,
    "GAP": 2 * 3 * 13,
    "DISTINCT": 6,
    "STOCK": 20,
    "RESERVE": 16,
    "THEIR_LACKING": 3 * 2 * 7,
    "THREAT": 3 * 2 * 24,
    "THREAT_BY_HAND": 6 * 8,
    "THEIR_SECOND": 7,
    "THEIR_COVER": 2 * 14,
    "THEIR_BLOCK": 2 * 7,
    "THREAT_BY_LEFT": 3 * 5 * 8,
    "LATER_GAP": 2 * 14,
    "OTHER_GAP": 14,
    # the hand
    "HAND": 4 * 6,
    "WILDS": 4 * 5,
    "PAIRS": 5,
    "HELD": 2 * 14,
    "HELD_WAIT": 14,
    "HELD_RANK": 14,
    # each side stack
    "DEPTH": 9,
    "TOP": 2 * 14,
    "TOP_WAIT": 14,
    "BURIED": 2 * 14,
    "BURIED_WAIT": 14,
    "STEP": 3 * 15,
    "SPAN": 12,
    # what hand and side stacks can do together
    "READY": 4 * 14,
    "RUNS": 14,
    "DOUBLED": 6,
    "TOPS": 9,
    "COVER": 3 * 2 * 14,
    "STUCK": 4 * 6,
    "STILL_STUCK": 6,
    "LOOSE": 9,
    "NEAT": 6,
    "HIDDEN": 9,
    "LACKING": 2 * 7 * 4,
    "BRIDGE": 2 * 2 * 24,
    "SHORT": 7 * 6,
    "SHORT_NOW": 2 * 5,
    "SECOND": 7,
    "APPROACH": 2 * 32,
    "AFTER_THEM": 3 * 7 * 4,
    "AFTER_GOAL": 7,
    "PARTNERS_BRIDGE": 2 * 24,
    "BLOCK": 2 * 7,
}
INPUTS = sum(_SIZES.values())
FIRST = SimpleNamespace(**dict(zip(_SIZES, accumulate(_SIZES.values(), initial=0), strict=False)))  # of each kind
