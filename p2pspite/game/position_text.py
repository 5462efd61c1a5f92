"""A short text form of a position, so that a rule's test or a lesson is a few lines.

    payoff: 7H 2S / 9C      the piles, top first; slashes part the seats
    hand: 4D KS / QC
    sides: QS 4D, 8H / 3C   stacks between commas, bottom first
    centre: 3, 0, 11        heights, or cards
    stock: 5S 5H            top first

Parts go on separate lines or between semicolons. What is left out is empty, except that there is a pay-off pile of
two queens and a stock of twenty 9s. A pay-off pile of "-" has been played out. It is seat 0's move.
"""

from .cards import BY_NAME, PACK
from .engine import Handle
from .open_game import OpenGame
from .rules import SIDE_STACKS, Rules
from .view import Stack

_DEFAULTS = {"payoff": "QS QH / QD QC / QS QH / QD QC", "hand": "", "sides": "", "centre": "", "stock": "9S " * 20}


def from_text(text: str, rules: Rules) -> OpenGame:
    given = (part.partition(":") for part in text.replace("\n", ";").split(";") if part.strip())
    parts = _DEFAULTS | {key.strip(): value for key, _, value in given}
    open_game = OpenGame(rules, list.reverse)
    game = open_game.game

    def face_down(names: str) -> list[Handle]:
        handles = [Handle(0, len(open_game.faces) + i) for i in range(len(names.split()))]
        open_game.faces.update(zip(handles, _stack(names), strict=True))
        return handles

    for seat in rules.seats:
        payoff, hand, sides = (_part(parts[key], seat) for key in ("payoff", "hand", "sides"))
        if payoff.strip() != "-":
            top, *rest = face_down(payoff if payoff.strip() else _part(_DEFAULTS["payoff"], seat))
            game.payoffs[seat] = [open_game.faces[top], *rest]
        game.hands[seat] = face_down(hand)
        game.sides[seat] = _stacks(sides, SIDE_STACKS)
    game.centre = _stacks(parts["centre"], rules.centre_stacks)
    game.stock = face_down(parts["stock"])
    game.take_up(turn=0)
    return open_game


def _part(text: str, seat: int) -> str:
    return "".join(text.split("/")[seat : seat + 1])


def _stack(text: str) -> Stack:
    return PACK[: int(text)] if text.strip().isdigit() else tuple(BY_NAME[name] for name in text.split())


def _stacks(text: str, count: int) -> list[Stack]:
    stacks = [_stack(part) for part in text.split(",")]
    return stacks + [()] * (count - len(stacks))
