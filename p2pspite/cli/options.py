"""Options that several commands share. Each group reaches its command as one value, with the settings filled in."""

import math
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click
from click import Option

from p2pspite.game.rules import CHOICES, LISTS, RANGES, RULE_KEYS, RULE_SETS, RuleError, Rules, read_rule, resolve_rules
from p2pspite.protocol.printable import printable
from p2pspite.store.folder import Folder
from p2pspite.store.settings import LAYOUTS, LEVELS, LONGEST_PACE, SCREEN_PACE, BadSettings, Display, Settings
from p2pspite.text.language import _
from p2pspite.text.settings import house_rules, impossible_rules, not_the_settings

if TYPE_CHECKING:
    from p2pspite.app.companions import Invited
    from p2pspite.app.run_context import UiOptions


class WholeNumber(click.IntRange):
    """click's own complaint has the English name of the type in it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            if self.min is None:
                message = _("{value!r} is not a whole number.")
            elif self.max is None:
                message = _("{value!r} is not a whole number from {least} up.")
            else:
                message = _("{value!r} is not a whole number from {least} to {most}.")
            self.fail(message.format(value=value, least=self.min, most=self.max), param, ctx)


class Seconds(click.FloatRange):
    @property
    def name(self) -> str:  # type: ignore[override]
        """As in "'x' is not a valid number of seconds"."""
        return _("number of seconds")

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if re.fullmatch(r"\d*,\d+", str(value)):
            self.fail(_("A fraction is written with a point, and not a comma."), param, ctx)
        if math.isnan(seconds := super().convert(value, param, ctx)):  # no comparison holds for it, so no range does
            message = _("{value!r} is not a valid {number_type}.")
            self.fail(message.format(value=value, number_type=self.name), param, ctx)
        return seconds


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty())


def usual_settings() -> Settings:
    """Read once for each command."""
    from p2pspite.store import settings_file

    context = click.get_current_context(silent=True)
    kept: dict[str, Settings] = context.meta if context else {}
    if __name__ not in kept:
        path = Folder.usual().settings
        if found := settings_file.lookalike(path):
            click.echo(not_the_settings(found, path), err=True)
        kept[__name__] = settings_file.load(path)
    return kept[__name__]


def own_name(given: str | None) -> str:
    from p2pspite.protocol.header import LONGEST_NAME
    from p2pspite.text.names import fit_name, login_name

    if not (name := fit_name(given if given is not None else usual_settings().name or login_name())):
        raise click.BadParameter(_("a name takes 1 to {most} bytes.").format(most=LONGEST_NAME))
    return name


def rule_options() -> list[click.Parameter]:
    sets = Option(
        ["--rules", "rule_set"], type=click.Choice(list(RULE_SETS)), help=_("The rule set; usually standard.")
    )
    return [sets, *(_rule_option(key, about) for key, (_label, about) in house_rules().items())]


def _rule_option(key: str, about: str) -> Option:
    name = key.replace("_", "-")
    if key in RANGES:
        names = dict.fromkeys([f"--{name}", f"--{name}".replace("centre", "center")])
        return Option(list(names), type=WholeNumber(RANGES[key][0], RANGES[key][-1]), metavar=_("N"), help=about)
    if key in CHOICES:
        return Option([f"--{name}"], type=click.Choice(CHOICES[key]), help=about)
    if key in LISTS:
        example = _("As in {list}, or none.").format(list="20,12" if key == "payoffs" else "2,7")
        return Option([f"--{name}"], callback=_rule_list, metavar=_("LIST"), help=f"{about} {example}")
    return Option([f"--{name}/--no-{name}"], default=None, help=about)


def _rule_list(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    """It stays text, since `none` has to be told from no option at all."""
    try:
        if text is not None:
            read_rule(str(parameter.name), text)
    except RuleError:
        if parameter.name == "payoffs":
            message = _("{value!r} is not a whole number from {least} to {most} for each seat, as in 20,12, or none.")
        else:
            message = _("{value!r} is not a list of ranks from 2 to K, as in 2,7, or none.")
        piles = LISTS["payoffs"]
        raise click.BadParameter(message.format(value=text, least=piles[0], most=piles[-1])) from None
    return text


def take_rules(options: dict[str, Any], use_settings: bool) -> Rules:
    """An impossible set-up is wrong usage, unless the settings file is as wrong without the options."""
    name, given = options.pop("rule_set"), _taken(options, RULE_KEYS)
    usual = usual_settings() if use_settings else Settings()
    try:
        return resolve_rules(name, usual.house_rules, given)
    except RuleError as error:
        refusal = _refusal(None, usual.house_rules, {})
        if refusal == vars(error):
            raise BadSettings(usual.path, error) from None
        sentences = [impossible_rules(error)]
        if _refusal(name, {}, given) != vars(error):
            sentences.append(_("The rules in {path} count too.").format(path=printable(str(usual.path))))
        raise click.UsageError(" ".join(sentences)) from None


def _refusal(name: str | None, usual: Mapping[str, object], given: Mapping[str, object]) -> dict[str, Any] | None:
    try:
        resolve_rules(name, usual, given)
    except RuleError as error:
        return vars(error)
    return None


def ui_options(
    uis: Sequence[str] = ("screen", "plain", "web", "json"), with_bot: bool = False
) -> list[click.Parameter]:
    pause = _("The pause before a bot's move: {pace} on the screen, and else 0.").format(pace=SCREEN_PACE)
    bot = Option(["--bot"], type=click.Choice(LEVELS), help=_("A bot takes your seat."))
    pace = Option(["--pace"], type=Seconds(0, LONGEST_PACE), metavar=_("SECONDS"), help=pause)
    return [
        Option(
            ["--ui"],
            type=click.Choice(uis),
            help=_("By default screen on a terminal, and else plain. web is your browser."),
        ),
        Option(["--bell/--no-bell"], default=None, help=_("Ring when it is your turn.")),
        Option(["--ascii/--no-ascii"], default=None, help=_("Draw the cards in ASCII alone.")),
        Option(["--colour/--no-colour", "--color/--no-color"], default=None, help=_("NO_COLOR turns it off too.")),
        Option(["--mouse/--no-mouse"], default=None, help=_("Without it, text can be selected as usual.")),
        Option(["--keys"], type=click.Choice(LAYOUTS), help=_("Your keyboard; other scripts need no setting.")),
        *[bot, pace] * with_bot,
    ]


def take_ui(given: dict[str, Any]) -> "partial[UiOptions]":
    """A function of the settings, which the menu reads and changes itself, and of any interface that is asked for."""
    if parent := click.get_current_context().parent:  # as in `p2pspite --ui plain play`
        given |= {key: value for key, value in parent.params.items() if given.get(key, "") is None}
    ui, pace, bot = given.pop("ui"), given.pop("pace", None), given.pop("bot", None)
    if ui == "screen" and not on_terminal():
        raise click.UsageError(_("--ui screen needs a terminal. Use --ui plain or --ui json with pipes and files."))
    return partial(ui_of, ui, pace, bot, _taken(given, [one.name for one in fields(Display)]))


def ui_of(
    ui: str | None, pace: float | None, bot: str | None, display: dict[str, Any], usual: Settings, asked: str | None
) -> "UiOptions":
    from p2pspite.app.run_context import UiOptions

    is_dumb = os.environ.get("TERM") == "dumb"
    mode = asked or ui or (usual.ui or "screen" if on_terminal() and not is_dumb else "plain")
    if pace is None:
        pace = 0 if mode not in ("screen", "web") else SCREEN_PACE if usual.pace is None else usual.pace
    attended = (on_terminal() or mode == "web") and mode != "json" and not bot
    # A bot whose output goes elsewhere only has its script's terminal.
    can_ask = mode == "web" or (mode != "json" and (on_terminal() if bot else sys.stdin.isatty()))
    return UiOptions(
        mode, replace(usual.display, **display), pace, bot, attended, can_ask, mode == "web" or not is_dumb
    )


def companion_options() -> list[click.Parameter]:
    def names(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> list[str]:
        return [own_name(name) for name in given]

    abouts = {
        "phone": _("A seat for somebody on a phone or tablet. Give it once for each."),
        "person": _("A seat for another person at this screen. Give it once for each."),
    }
    return [
        Option([f"--{kind}"], multiple=True, callback=names, metavar=_("NAME"), help=about)
        for kind, about in abouts.items()
    ]


def take_companions(given: dict[str, Any], order: Sequence[str | None]) -> "list[Invited]":
    """In the `order` of their options. Unless --players says otherwise, the table is large enough for them."""
    from p2pspite.app.companions import Invited

    names = {kind: iter(given.pop(kind)) for kind in ("phone", "person")}
    invited = [Invited("phone" if kind == "phone" else "person", next(names[kind])) for kind in order if kind in names]
    needed, most = 1 + len(invited) + len(given.get("computers", ())), RANGES["players"][-1]
    if invited and needed > (given.get("players") or most):
        message = _("That is {count} players, and the table is for {players}. A table takes up to 4.")
        raise click.UsageError(message.format(count=needed, players=given.get("players") or most))
    if invited and "players" in given and not given["players"] and needed > take_rules(dict(given), True).players:
        given["players"] = needed
    return invited


def _taken(given: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    return {key: value for key in keys if (value := given.pop(key)) is not None}
