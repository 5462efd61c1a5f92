"""Rules while they are being chosen, when they need not go together yet, and the rows that change them."""

from functools import partial
from typing import Any

from p2pspite.app.forms import Action, Choice, Form, Interface, Row, Text, switch, value_of
from p2pspite.game.cards import RANK_SIGNS
from p2pspite.game.rules import CHOICES, RANGES, RULE_KEYS, RULE_SETS, RuleError, Rules, resolve_rules
from p2pspite.text import home
from p2pspite.text.language import _, series
from p2pspite.text.rules import clauses
from p2pspite.text.settings import house_rules

_SEATING = ("players", "partners")
_OF_THE_TABLE = (*_SEATING, "match_to")  # these leave a rule set what it is
_OF_A_SET = ("centre_stacks", "completed", "payoff", "payoffs")  # as with `--rules`, the other house rules outlive it
_LENGTHS = (0, 10, 25, 50, 100, 200, 500)


class RuleForm:
    """A rule set, and where the rules differ from it. So all else follows the rule set and the number of players."""

    def __init__(self, rule_set: str, rules: Rules) -> None:
        self.rule_set = rule_set
        self.changes: dict[str, Any] = {"players": rules.players} if rules.players != 2 else {}
        self._barred = " ".join(RANK_SIGNS[rank] for rank in rules.wild_barred)  # as it is typed
        for key in RULE_KEYS:
            if key not in ("players", "wild_barred"):
                self.set(key, getattr(rules, key))

    def __getitem__(self, key: str) -> Any:
        return self.changes.get(key, getattr(self._base, key))

    @property
    def _base(self) -> Rules:
        return resolve_rules(self.rule_set, given={"players": self.changes.get("players", 2)})

    def set(self, key: str, value: object) -> None:
        if key == "partners" and value:
            self.set("players", 4)
        if key == "players" and isinstance(value, int):
            if value != 4:
                self.changes.pop("partners", None)
            if piles := self["payoffs"]:
                self.changes["payoffs"] = (*piles, *[self["payoff"]] * value)[:value]
        self.changes.pop(key, None)
        if value != self[key]:
            self.changes[key] = value

    def resolve(self) -> Rules:
        """Raises RuleError."""
        return resolve_rules(self.rule_set, given=self.changes | {"wild_barred": self._barred.strip() or None})

    @property
    def rules(self) -> Rules | None:
        try:
            return self.resolve()
        except RuleError:
            return None

    def form(self, title: str, rows: list[Row]) -> Form:
        """With what is wrong or doubtful about the rules as they stand."""
        try:
            return Form(title, rows, warning=home.stock_warning(self.resolve()))
        except RuleError as error:
            ranks = _("Give the ranks that are barred to wild cards from 2 to K, as in 2 7, or leave that empty.")
            return Form(title, rows, problem=home.impossible(error) if error.impossible else ranks)

    def seating_rows(self) -> list[Row]:
        return [self._row(key) for key in _SEATING]

    def rule_rows(self) -> list[Row]:
        names = {name: name for name in RULE_SETS}
        about = _("Rules: {rules}.").format(rules=series(clauses(self._base)))
        changed = [self._told(key) for key in RULE_KEYS if key in self.changes and key not in _OF_THE_TABLE]
        changed += [self._told("wild_barred")] * bool(self._barred.strip())
        lengths = {points: home.match_length(points) for points in sorted({*_LENGTHS, self["match_to"]})}
        return [
            Choice("set", _("Rule set"), about, self.rule_set, names, self._choose_set),
            Action("house", _("House rules…"), _("Change any rule of the rule set."), series(changed) or _("none")),
            self._choice("match_to", lengths),
        ]

    async def ask_house_rules(self, interface: Interface) -> None:
        def form() -> Form:
            done = Action("done", _("Done"), _("Go back, with these rules."))
            clear = Action("clear", _("Clear all house rules"), _("Put every rule back as the rule set has it."))
            return self.form(_("House rules"), [done, *self._house_rows(), clear])

        while await interface.ask(form) == "clear":
            self.changes, self._barred = {key: self.changes[key] for key in _OF_THE_TABLE if key in self.changes}, ""

    def _told(self, key: str) -> str:
        row = self._row(key)
        value = "/".join(map(str, self[key])) if key == "payoffs" and self[key] else value_of(row)
        return _("{label}: {value}").format(label=row.label, value=value)

    def _house_rows(self) -> list[Row]:
        piles = map(self._pile_row, range(self["players"])) if self["payoffs"] else [self._row("payoff")]
        rest = [key for key in house_rules() if key not in (*_OF_THE_TABLE, "payoff", "payoffs")]
        return [self._row("payoffs"), *piles, *map(self._row, rest)]

    def _row(self, key: str) -> Row:
        label, about = house_rules()[key]
        if key == "payoffs":
            return switch(key, label, about, bool(self[key]), self._set_handicap)
        if key == "wild_barred":
            return Text(key, label, about, self._barred, self._set_barred, _("none; type as in 2 7"))
        if key in RANGES:
            return self._choice(key, {number: str(number) for number in RANGES[key]})
        if key in CHOICES:
            return self._choice(key, {value: home.rule_value(value) for value in CHOICES[key]})
        return switch(key, label, about, self[key], partial(self.set, key))

    def _choice(self, key: str, options: dict[Any, str]) -> Choice:
        return Choice(key, *house_rules()[key], self[key], options, partial(self.set, key), RANGES.get(key, range(0)))

    def _pile_row(self, seat: int) -> Choice:
        def set_pile(count: int) -> None:
            self.set("payoffs", tuple(count if at == seat else old for at, old in enumerate(self["payoffs"])))

        label = _("Pay-off cards of seat {seat}").format(seat=seat) if seat else _("Your pay-off cards")
        options = {number: str(number) for number in RANGES["payoff"]}
        about = house_rules()["payoff"][1]
        return Choice(f"pile {seat}", label, about, self["payoffs"][seat], options, set_pile, RANGES["payoff"])

    def _choose_set(self, name: str) -> None:
        self.rule_set = name
        self.changes = {key: value for key, value in self.changes.items() if key not in _OF_A_SET}

    def _set_handicap(self, on: bool) -> None:
        self.set("payoffs", (self["payoffs"] or (self["payoff"],) * self["players"]) if on else None)

    def _set_barred(self, text: str) -> None:
        self._barred = text
