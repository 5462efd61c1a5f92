"""House rules as a header writes them: `[name, value]` pairs, so that a later house rule needs no new format.

A set of rules has one encoding. The pairs are sorted by name, and a rule at its wire default is left out. So a release
that lacks some rule still reads every table that does not use it, and can say of the others that it is too old.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from p2pspite.game.cards import RANK_SIGNS
from p2pspite.game.rules import RuleError, Rules

from . import codec
from .errors import Malformed, NeedsNewer
from .header_formats import Pairs

_FEWEST_SEATS, _MOST_SEATS = 2, 4
_FLAG = (False, True)
_PILE = range(5, 31)
_RANKS = {sign: rank for rank, sign in RANK_SIGNS.items()}


@dataclass(frozen=True, slots=True)
class _Known:
    """A rule that this release knows. Its default never changes; a later release may allow more."""

    default: codec.Plain
    allowed: Sequence[object]  # for an array, of each item


SAYABLE = {
    "bonus": _Known(0, range(51)),
    "build_to": _Known("queen", ("queen", "king")),
    "centre_stacks": _Known(3, range(3, 6)),
    "completed": _Known("under", ("under", "into", "aside")),
    "forced_aces": _Known(False, _FLAG),
    "forced_hand_aces": _Known(False, _FLAG),
    "jokers": _Known(False, _FLAG),
    "match_to": _Known(0, range(1001)),
    "packs": _Known(2, range(2, 5)),
    "partners": _Known(False, _FLAG),
    "payoff": _Known(20, _PILE),
    "payoffs": _Known((), _PILE),
    "stock_out": _Known("draw", ("draw", "fewest")),
    "undo": _Known(True, _FLAG),
    "wild_ace": _Known(True, _FLAG),
    "wild_barred": _Known((), "2 3 4 5 6 7 8 9 10 J Q K".split()),
}


def encode_rules(rules: Rules) -> bytes:
    """The number of players is not in it."""
    return codec.encode(pairs_of(rules))


def decode_rules(data: bytes, players: int) -> Rules:
    """Or Malformed, or NeedsNewer."""
    return rules_of(codec.decode(data, Pairs), players)


def pairs_of(rules: Rules) -> Pairs:
    values = {name: getattr(rules, name) for name in SAYABLE}
    values |= {"payoffs": rules.payoffs or (), "wild_barred": tuple(RANK_SIGNS[rank] for rank in rules.wild_barred)}
    return tuple((name, value) for name, value in sorted(values.items()) if value != SAYABLE[name].default)


def rules_of(pairs: Pairs, players: int) -> Rules:
    """What no release could have written is looked for first, and what only this one would refuse last."""
    _require_one_encoding(pairs)
    if players < _FEWEST_SEATS:
        raise Malformed("set-up")
    if players > _MOST_SEATS:
        raise NeedsNewer("players")
    for name, value in pairs:
        if name not in SAYABLE or any(item not in SAYABLE[name].allowed for item in _items(value)):
            raise NeedsNewer(name)
    values: dict[str, Any] = {name: known.default for name, known in SAYABLE.items()} | dict(pairs)
    values |= {"payoffs": values["payoffs"] or None, "wild_barred": tuple(map(_RANKS.get, values["wild_barred"]))}
    try:
        rules = Rules(players=players, **values)
    except RuleError:
        raise Malformed("set-up") from None
    if pairs_of(rules) != pairs:  # the engine has tidied them, as it does ranks that are out of order
        raise Malformed("pairs")
    return rules


def _require_one_encoding(pairs: Pairs) -> None:
    values = dict(pairs)
    if any(first >= second for (first, _), (second, _) in pairwise(pairs)):
        raise Malformed("pairs")
    for name, known in SAYABLE.items():
        if name in values:
            kind = type(known.allowed[0])
            if type(values[name]) is not type(known.default):
                raise Malformed("type", type(known.default).__name__)
            if any(type(item) is not kind for item in _items(values[name])):
                raise Malformed("type", kind.__name__)
            if values[name] == known.default:
                raise Malformed("pairs")
    if "players" in values or ("payoffs" in values and ("payoff" in values or len(set(_items(values["payoffs"]))) < 2)):
        raise Malformed("pairs")


def _items(value: codec.Plain) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else (value,)
