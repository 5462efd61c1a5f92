"""The rule sets, and the house rules that override them.

Two `Rules` that play alike in every way that a header can say are equal: a `Rules` puts its lists in one form as it is
made. `resolve_rules` makes one from what a person has chosen.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, Literal

from .cards import ACE, JOKER, KING, QUEEN, RANK_SIGNS, Card, fresh_deck
from .seats import Seats

HAND_SIZE = 5
SIDE_STACKS = 4
UNDOS_PER_TURN = 50
USUAL_PAYOFF = 20
LEAST_STOCK = 15  # cards for each player after the deal; with fewer, too many games are drawn
AMPLE_STOCK = 60  # cards after the deal; with fewer, the host is warned
MOST_DRAWS = 20  # drawn games running that end a match

RANGES = {
    "payoff": range(5, 31),
    "centre_stacks": range(3, 6),
    "match_to": range(1001),
    "players": range(2, 5),
    "packs": range(2, 5),
    "bonus": range(51),
}
CHOICES = {"completed": ("under", "into", "aside"), "stock_out": ("draw", "fewest"), "build_to": ("queen", "king")}
LISTS = {"payoffs": RANGES["payoff"], "wild_barred": range(ACE + 1, KING + 1)}  # what their items may be

_seats = cache(Seats)


@dataclass(eq=False)
class RuleError(ValueError):
    """The rule `key` is refused.

    type      its value is of the wrong kind
    range     its value, or an item of it, is of the right kind but not one of those allowed
    partners  partners were asked for among `players` players
    piles     `count` pay-off piles were listed for `players` players
    stock     the deal would leave `count` cards, too few for `players` players; `packs` packs would do
    """

    key: str
    why: Literal["type", "range", "partners", "piles", "stock"]
    players: int = 0
    count: int = 0
    packs: int = 0

    @property
    def impossible(self) -> bool:
        """Each value is allowed, but they do not go together."""
        return self.why not in ("type", "range")


@dataclass(frozen=True, slots=True)
class Rules:
    """Everything the host may choose. The defaults are two-player `standard`, and never depend on each other."""

    payoff: int = USUAL_PAYOFF  # not to be read for a pile's size: see `pile`
    centre_stacks: int = 3
    completed: str = "under"
    jokers: bool = False
    wild_ace: bool = True
    forced_aces: bool = False
    stock_out: str = "draw"
    undo: bool = True
    match_to: int = 0
    players: int = 2
    partners: bool = False
    packs: int = 2
    payoffs: tuple[int, ...] | None = None  # by seat, and only if they differ
    build_to: str = "queen"
    wild_barred: tuple[int, ...] = ()  # ranks, in order; the ace has `wild_ace`
    forced_hand_aces: bool = False
    bonus: int = 0

    def __post_init__(self) -> None:
        for key in RULE_KEYS:
            _check(key, getattr(self, key))
        if self.partners and self.players != 4:
            raise RuleError("partners", "partners", self.players)
        if (piles := self.payoffs) is not None:
            if len(piles) != self.players:
                raise RuleError("payoffs", "piles", self.players, len(piles))
            # A header has no `payoff` beside `payoffs`, so a guest reads the default. The host must hold the same.
            equal = len(set(piles)) == 1
            object.__setattr__(self, "payoff", piles[0] if equal else USUAL_PAYOFF)
            object.__setattr__(self, "payoffs", None if equal else piles)
        object.__setattr__(self, "wild_barred", tuple(sorted(set(self.wild_barred))))
        if self.stock < LEAST_STOCK * self.players:
            packs = self.packs_for(LEAST_STOCK * self.players)
            raise RuleError("packs", "stock", self.players, self.stock, packs)

    @property
    def deck(self) -> tuple[Card, ...]:
        return fresh_deck(self.jokers, self.packs)

    @property
    def seats(self) -> Seats:
        return _seats(self.players, self.partners)

    def pile(self, seat: int) -> int:
        """The cards that a seat is dealt for its pay-off pile."""
        return self.payoffs[seat] if self.payoffs else self.payoff

    @property
    def stock(self) -> int:
        """The cards left when every seat has its pay-off pile."""
        return len(self.deck) - sum(map(self.pile, self.seats))

    @property
    def stock_may_run_out(self) -> bool:
        return self.stock < AMPLE_STOCK

    def packs_for(self, stock: int) -> int:
        """The fewest packs that leave a stock of this size."""
        dealt, pack = len(self.deck) - self.stock, len(self.deck) // self.packs
        return -(-(dealt + stock) // pack)

    @property
    def top_rank(self) -> int:
        """The rank that completes a centre stack, and so its height."""
        return KING if self.build_to == "king" else QUEEN

    def is_wild(self, card: Card) -> bool:
        return card.rank == KING and (self.build_to == "queen" or card == JOKER)

    def wild_may_be(self, rank: int) -> bool:
        return self.wild_ace if rank == ACE else rank not in self.wild_barred

    @property
    def rule_set(self) -> str | None:
        """The name of the rule set, if these are one; who plays, and the length of the match, aside."""
        table = {"players": self.players, "partners": self.partners, "match_to": self.match_to}
        return next((name for name in RULE_SETS if resolve_rules(name, given=table) == self), None)

    def for_seats(self, seats: Sequence[int]) -> "Rules":
        """The rules of a rematch among some of the seats, which keep their order and their handicaps."""
        partners = self.partners and len(seats) == self.players
        return replace(self, players=len(seats), partners=partners, payoffs=tuple(map(self.pile, sorted(seats))))


RULE_KEYS = tuple(field.name for field in fields(Rules))  # what options, settings, headers and JSON call the rules


def resolve_rules(
    name: str | None = None, usual: Mapping[str, object] | None = None, given: Mapping[str, object] | None = None
) -> Rules:
    """The rules of a command line: `--rules NAME`, over it the settings file's `usual` rules, and over those `given`.

    `usual` may name its own rule set under "set". A value of None was not chosen; for the rest, see `read_rule`.
    """
    usual = dict(usual or {})
    usual_set = usual.pop("set", "standard")
    below, above = _read_all(usual), _read_all(given or {})
    if name:
        for key in ("centre_stacks", "completed", "payoff", "payoffs"):
            below.pop(key, None)
    if "payoff" in above:
        below.pop("payoffs", None)
    # Each of these two implies something of the other, so an option for one overrides the file's word on both.
    if above.get("partners"):
        below.pop("players", None)
    if above.get("players", 4) != 4:
        below.pop("partners", None)
    chosen = below | above
    if ACE in (barred := chosen.get("wild_barred", ())):
        chosen["wild_barred"] = tuple(rank for rank in barred if rank != ACE)
        if "wild_barred" in above or "wild_ace" not in above:
            chosen["wild_ace"] = False
    players = chosen.setdefault("players", 4 if chosen.get("partners") else 2)
    sets, name = _rule_sets(players), name or str(usual_set)
    if name not in sets:
        raise RuleError("set", "range")
    return Rules(**({"packs": players} | sets[name] | chosen))


def read_rule(key: str, value: object) -> Any:
    """One rule's value as a person gives it, checked by itself. Raises RuleError.

    A list may also be text, as in "20,12" or "none". Ranks are signs or numbers, and may include the ace.
    """
    if key not in LISTS:
        _check(key, value)
        return value
    if isinstance(value, str):
        value = [] if value.strip().lower() == "none" else value.replace(",", " ").split() or [""]
    if not isinstance(value, list | tuple):
        raise RuleError(key, "type")
    items = tuple(_read_item(key, item) for item in value)
    _check(key, tuple(item for item in items if key == "payoffs" or type(item) is not int or item != ACE))
    return (items or None) if key == "payoffs" else items


def _read_all(values: Mapping[str, object]) -> dict[str, Any]:
    return {key: read_rule(key, value) for key, value in values.items() if value is not None}


def _read_item(key: str, item: object) -> object:
    if not isinstance(item, str):
        return item
    if key == "payoffs":
        return int(item) if item.isdecimal() and len(item) < 10 else item
    ranks = {sign: rank for rank, sign in RANK_SIGNS.items()} | {"T": 10}
    sign = str(int(item)) if item.isdecimal() and len(item) < 10 else item.strip().upper()
    if sign not in ranks:
        raise RuleError(key, "range")
    return ranks[sign]


def _check(key: str, value: object) -> None:
    allowed: Sequence[object] = LISTS.get(key) or RANGES.get(key) or CHOICES.get(key) or (False, True)
    if key not in LISTS:
        value = (value,)
    elif key == "payoffs" and value is None:
        return
    if not isinstance(value, tuple) or any(type(item) is not type(allowed[0]) for item in value):
        raise RuleError(key, "type")
    if any(item not in allowed for item in value):
        raise RuleError(key, "range")


def _rule_sets(players: int) -> dict[str, dict[str, Any]]:
    """Where each differs from the defaults of `Rules`, with a pack for each player."""
    return {
        "standard": {"centre_stacks": players + 1},
        "four-stack": {"centre_stacks": 4, "completed": "into"},
        "quick": {"centre_stacks": 4, "payoff": 10},
        "long": {
            "centre_stacks": 4,
            "completed": "aside",
            "payoff": 30,
            "packs": max(players, 3),
            "jokers": True,
            "bonus": 5,
        },
    }


RULE_SETS = {name: resolve_rules(name) for name in _rule_sets(2)}  # for two players
