"""Options that several commands share. Each group reaches its command as one value, with the settings filled in."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any

import click

from p2pspite.game.rules import CHOICES, LISTS, RANGES, RULE_KEYS, RULE_SETS, RuleError, Rules, read_rule, resolve_rules
from p2pspite.protocol.printable import printable
from p2pspite.store.folder import Folder
from p2pspite.store.settings import LAYOUTS, LONGEST_PACE, BadSettings, Display, Settings
from p2pspite.text.language import _

from .translated import Function, Seconds, WholeNumber, option

LEVELS = ("easy", "normal", "hard", "expert")  # as in `bots`, which `--help` should not have to load
SCREEN_PACE = 0.6
UNNAMED = "Player"  # in every language, since a name is signed

Decorator = Callable[[Function], Function]


@dataclass(frozen=True, slots=True)
class UiOptions:
    """How a player meets the game."""

    mode: str
    display: Display
    pace: float = 0
    bot: str | None = None

    @property
    def attended(self) -> bool:
        """A person is there to answer questions."""
        return on_terminal() and self.mode != "json" and not self.bot

    @property
    def can_ask(self) -> bool:
        """A host can be asked whom to let in. A bot whose output goes elsewhere only has its script's terminal."""
        is_typed_at = on_terminal() if self.bot else bool(sys.stdin and sys.stdin.isatty())
        return self.mode != "json" and is_typed_at

    @property
    def computer_pace(self) -> float:
        """The screen paces an opponent's moves itself, in a way that a key can skip."""
        return 0 if self.mode == "screen" and not self.bot else self.pace


def _within(key: str) -> WholeNumber:
    return WholeNumber(RANGES[key][0], RANGES[key][-1])


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty())


def usual_settings() -> Settings:
    """Read once for each command."""
    from p2pspite.store import settings_file
    from p2pspite.text.settings import not_the_settings

    context = click.get_current_context(silent=True)
    kept: dict[str, Settings] = context.meta if context else {}
    if __name__ not in kept:
        path = Folder.usual().settings
        if found := settings_file.lookalike(path):
            click.echo(not_the_settings(found, path), err=True)
        kept[__name__] = settings_file.load(path)
    return kept[__name__]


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


def _resolved(name: str | None, usual: Settings, given: dict[str, Any]) -> Rules:
    """An impossible set-up is wrong usage, unless the settings file is as wrong without the options."""
    try:
        return resolve_rules(name, usual.house_rules, given)
    except RuleError as error:
        from p2pspite.text.settings import impossible_rules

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


def rule_options(use_settings: bool = True) -> Decorator:
    """Gives the command `rules`."""
    options = [
        option(
            "--rules", "rule_set", type=click.Choice(list(RULE_SETS)), help=lambda: _("The rule set; usually standard.")
        ),
        option("--players", type=_within("players"), metavar=lambda: _("N"), help=lambda: _("Seats at the table.")),
        option("--partners/--no-partners", default=None, help=lambda: _("Four players, in two teams.")),
        option("--packs", type=_within("packs"), metavar=lambda: _("N"), help=lambda: _("Packs; usually one a seat.")),
        option(
            "--payoff", type=_within("payoff"), metavar=lambda: _("N"), help=lambda: _("Cards in each pay-off pile.")
        ),
        option(
            "--payoffs",
            callback=_rule_list,
            metavar=lambda: _("LIST"),
            help=lambda: _("A handicap: each seat's pile, as in 20,12; or none."),
        ),
        option(
            "--centre-stacks",
            "--center-stacks",
            type=_within("centre_stacks"),
            metavar=lambda: _("N"),
            help=lambda: _("Centre stacks."),
        ),
        option(
            "--completed", type=click.Choice(CHOICES["completed"]), help=lambda: _("How a stack rejoins the stock.")
        ),
        option(
            "--build-to",
            type=click.Choice(CHOICES["build_to"]),
            help=lambda: _("A stack's last card. With king, only jokers are wild."),
        ),
        option("--jokers/--no-jokers", default=None, help=lambda: _("Two wild jokers for each pack.")),
        option("--wild-ace/--no-wild-ace", default=None, help=lambda: _("Whether a wild card may start a stack.")),
        option(
            "--wild-barred",
            callback=_rule_list,
            metavar=lambda: _("LIST"),
            help=lambda: _("Ranks that a wild card may not stand for, as in 2,7; or none."),
        ),
        option("--forced-aces/--no-forced-aces", default=None, help=lambda: _("Face-up aces must be played.")),
        option(
            "--forced-hand-aces/--no-forced-hand-aces", default=None, help=lambda: _("Aces in a hand must be played.")
        ),
        option(
            "--stock-out", type=click.Choice(CHOICES["stock_out"]), help=lambda: _("The result if the stock runs out.")
        ),
        option("--undo/--no-undo", default=None, help=lambda: _("Whether a play can be taken back.")),
        option("--bonus", type=_within("bonus"), metavar=lambda: _("N"), help=lambda: _("More points for every win.")),
        option(
            "--match-to",
            type=_within("match_to"),
            metavar=lambda: _("N"),
            help=lambda: _("Play to N points; 0 is one game."),
        ),
    ]

    def gather(given: dict[str, Any]) -> None:
        usual = usual_settings() if use_settings else Settings()
        given["rules"] = _resolved(given.pop("rule_set"), usual, _taken(given, RULE_KEYS))

    return _group(options, gather)


def ui_options(uis: Sequence[str] = ("screen", "plain", "json"), with_bot: bool = False) -> Decorator:
    """Gives the command `ui`. The menu reads and changes the settings itself, so it gets a function of them."""
    options = [
        option("--ui", type=click.Choice(uis), help=lambda: _("By default screen on a terminal, and else plain.")),
        option("--bell/--no-bell", default=None, help=lambda: _("Ring when it is your turn.")),
        option("--ascii/--no-ascii", default=None, help=lambda: _("Draw the cards in ASCII alone.")),
        option(
            "--colour/--no-colour", "--color/--no-color", default=None, help=lambda: _("NO_COLOR turns it off too.")
        ),
        option("--mouse/--no-mouse", default=None, help=lambda: _("Without it, text can be selected as usual.")),
        option("--keys", type=click.Choice(LAYOUTS), help=lambda: _("Your keyboard; other scripts need no setting.")),
    ]
    if with_bot:
        options += [
            option("--bot", type=click.Choice(LEVELS), help=lambda: _("A bot takes your seat.")),
            option(
                "--pace",
                type=Seconds(0, LONGEST_PACE),
                metavar=lambda: _("SECONDS"),
                help=lambda: _("The pause before a bot's move: {pace} on the screen, and else 0.").format(
                    pace=SCREEN_PACE
                ),
            ),
        ]

    def gather(given: dict[str, Any]) -> None:
        context = click.get_current_context()
        if context.parent:  # as in `p2pspite --ui plain play`
            given |= {key: value for key, value in context.parent.params.items() if given.get(key, "") is None}
        ui, pace, bot = given.pop("ui"), given.pop("pace", None), given.pop("bot", None)
        display = _taken(given, [one.name for one in fields(Display)])
        if context.invoked_subcommand:
            given["ui"] = None  # these were the menu's, and a broken settings file must not stop `verify`
            return
        if ui == "screen" and not on_terminal():
            raise click.UsageError(_("--ui screen needs a terminal. Use --ui plain or --ui json with pipes and files."))

        def ui_for(usual: Settings) -> UiOptions:
            mode = ui or (usual.ui or "screen" if on_terminal() and os.environ.get("TERM") != "dumb" else "plain")
            usual_pace = 0 if mode != "screen" else SCREEN_PACE if usual.pace is None else usual.pace
            return UiOptions(mode, replace(usual.display, **display), usual_pace if pace is None else pace, bot)

        given["ui"] = ui_for if isinstance(context.command, click.Group) else ui_for(usual_settings())

    return _group(options, gather)


def own_name(given: str | None) -> str:
    from p2pspite.protocol.header import LONGEST_NAME

    if not (name := fit_name(given if given is not None else usual_settings().name or login_name())):
        raise click.BadParameter(_("a name takes 1 to {most} bytes.").format(most=LONGEST_NAME))
    return name


def fit_name(text: str) -> str | None:
    """As it is used at a table, or None if it is empty or too long."""
    from p2pspite.protocol.header import LONGEST_NAME

    name = printable(text).strip()
    return name if 0 < len(name.encode()) <= LONGEST_NAME else None


def login_name() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return UNNAMED


name_option = option(
    "--name",
    callback=lambda _context, _option, given: own_name(given),
    metavar=lambda: _("NAME"),
    help=lambda: _("Your name at the table; by default your login name."),
)
password_option = option(
    "--password",
    envvar="P2PSPITE_PASSWORD",
    show_envvar=True,
    metavar=lambda: _("TEXT"),
    help=lambda: _("The table's password."),
)


def _taken(given: dict[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    return {key: value for key in keys if (value := given.pop(key)) is not None}


def _group(options: Sequence[Decorator], gather: Callable[[dict[str, Any]], None]) -> Decorator:
    def decorate(command: Function) -> Function:
        @wraps(command)
        def gathering(**given: Any) -> Any:
            gather(given)
            return command(**given)

        decorated: Function = gathering
        for add in reversed(options):
            decorated = add(decorated)
        return decorated

    return decorate
