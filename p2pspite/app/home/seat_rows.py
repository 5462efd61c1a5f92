"""The rows of a form that say who takes each of the other seats."""

from collections.abc import Sequence
from functools import partial

from p2pspite.app.companions import Invited
from p2pspite.app.forms import Choice, Row, Text
from p2pspite.store.settings import LEVELS
from p2pspite.text.home import level_about
from p2pspite.text.language import _
from p2pspite.text.names import fit_name

OPEN, PHONE, PERSON = "guest", "phone", "person"


class SeatRows:
    def __init__(self, takers: Sequence[str], kinds: Sequence[str]) -> None:
        """From seat 1, as `stored` gives them. `kinds` are those that can be chosen."""
        self._kinds = kinds
        self._takers = [taker.partition(" ")[0] for taker in takers]
        self._names = [taker.partition(" ")[2] for taker in takers]

    def stored(self, players: int) -> tuple[str, ...]:
        return tuple(f"{PERSON} {self._names[at]}" if one == PERSON else one for at, one in self._taken(players))

    def levels(self, players: int) -> list[str]:
        return [one if one in LEVELS else "" for _at, one in self._taken(players)]

    def invited(self, players: int) -> list[Invited]:
        return [
            Invited("phone", seat=at + 1) if one == PHONE else Invited("person", self._name(at), at + 1)
            for at, one in self._taken(players)
            if one in (PHONE, PERSON)
        ]

    def problem(self, players: int) -> str:
        is_named = all(one.name for one in self.invited(players) if one.kind == "person")
        return "" if is_named else _("Give a short name for each person at this screen.")

    def rows(self, labels: Sequence[str], open_seat: tuple[str, str]) -> list[Row]:
        """`open_seat` is what it is called, and what it means, to leave one free."""
        words = {level: (level, level_about(level)) for level in LEVELS} | {
            OPEN: open_seat,
            PHONE: (_("on a phone"), _("They point its camera at a code, and play in its browser.")),
            PERSON: (_("at this screen"), _("You pass the screen round. A hand is covered between turns.")),
        }
        rows: list[Row] = []
        for at, (label, taker) in enumerate(zip(labels, self._takers, strict=False)):
            options, set_ = {kind: words[kind][0] for kind in self._kinds}, partial(self._takers.__setitem__, at)
            rows.append(Choice(f"seat {at + 1}", label, words[taker][1], taker, options, set_))
            if taker == PERSON:
                about, set_ = _("What the others at the table see."), partial(self._names.__setitem__, at)
                rows.append(Text(f"name {at + 1}", _("Their name"), about, self._names[at], set_, _("not given")))
        return rows

    def _taken(self, players: int) -> list[tuple[int, str]]:
        return list(enumerate(self._takers[: players - 1]))

    def _name(self, at: int) -> str:
        return fit_name(self._names[at]) or ""
