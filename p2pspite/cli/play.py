"""The commands that lead to a table."""

import shutil
import textwrap

import click

from p2pspite.game.rules import RULE_SETS, Rules
from p2pspite.net import DEFAULT_PORT
from p2pspite.store.folder import Folder
from p2pspite.text.language import _, series

from .options import LEVELS, UiOptions, name_option, password_option, rule_options, ui_options
from .translated import WholeNumber, argument, command, option


@command(
    lambda: _(
        "Play the computer.\n\n"
        "It plays through the same protocol as a person, so it cannot see your cards, and the record can be "
        "verified."
    ),
    [
        "p2pspite play --against easy --rules quick",
        "p2pspite play --against hard --match-to 50",
        "p2pspite play --partners",
    ],
)
@option(
    "--against", type=click.Choice(LEVELS), default="normal", show_default=True, help=lambda: _("The computer's level.")
)
@name_option
@rule_options()
@ui_options(with_bot=True)
def play(against: str, name: str, rules: Rules, ui: UiOptions) -> None:
    from . import prompts

    prompts.play(ui, name, against, rules)


@command(
    lambda: _("Open a table, and show the command that joins it."),
    [
        "p2pspite host",
        "p2pspite host --rules four-stack --jokers --match-to 50",
        "p2pspite host --players 4 --computer normal --watchers",
        'p2pspite host --password "plum pudding" --no-announce',
    ],
)
@option(
    "--port",
    type=WholeNumber(0, 65535),
    metavar=lambda: _("N"),
    default=DEFAULT_PORT,
    show_default=True,
    help=lambda: _("0 takes a free one."),
)
@option("--bind", default="", metavar=lambda: _("ADDRESS"), help=lambda: _("Listen on one address, and not on all."))
@option("--announce/--no-announce", default=True, help=lambda: _("Whether the table is listed on the LAN."))
@option(
    "--computer",
    "computers",
    type=click.Choice(LEVELS),
    multiple=True,
    help=lambda: _("The computer takes one of the last seats. Give it once for each."),
)
@option("--watchers/--no-watchers", default=False, help=lambda: _("Whether others may watch."))
@password_option
@name_option
@rule_options()
@ui_options(with_bot=True)
def host(
    port: int,
    bind: str,
    announce: bool,
    computers: tuple[str, ...],
    watchers: bool,
    password: str | None,
    name: str,
    rules: Rules,
    ui: UiOptions,
) -> None:
    if len(computers) >= rules.players:
        message = _("You and {computers} computers do not fit at a table for {players}. Raise --players, up to 4.")
        raise click.UsageError(message.format(computers=len(computers), players=rules.players))
    from p2pspite.peer.host import OpenTable

    from . import prompts

    table = OpenTable(name, rules, password, computers, watchers, ui.can_ask)
    prompts.host(ui, table, bind.strip("[]"), port, announce)


@command(
    lambda: _("Join a table, by its address or from a list of those on the LAN."),
    [
        "p2pspite join",
        "p2pspite join 192.168.1.5",
        "p2pspite join laptop.local:21104",
        'p2pspite join "[fe80::1%eth0]:21104"',
    ],
)
@argument("address", lambda: _("[ADDRESS]"), required=False)
@password_option
@name_option
@ui_options(with_bot=True)
def join(address: str | None, password: str | None, name: str, ui: UiOptions) -> None:
    from . import prompts

    prompts.join(ui, name, password, address)


@command(
    lambda: _(
        "Watch a table, by its address or from a list of those on the LAN.\n\n"
        "The host has to allow it. You see only the cards that lie face up, and the players are told your name."
    ),
    ["p2pspite watch", "p2pspite watch 192.168.1.5"],
)
@argument("address", lambda: _("[ADDRESS]"), required=False)
@password_option
@name_option
@ui_options()
def watch(address: str | None, password: str | None, name: str, ui: UiOptions) -> None:
    from . import prompts

    prompts.watch(ui, name, password, address)


@command(
    lambda: _(
        "Go on with an unfinished match.\n\n"
        "By default that is the newest one which is not running. Every player runs this, in any order."
    ),
    ["p2pspite resume", "p2pspite resume --address 192.168.1.9"],
)
@argument("record", lambda: _("[RECORD]"), required=False, type=click.Path())
@option("--address", metavar=lambda: _("ADDRESS"), help=lambda: _("Where the host is now."))
@password_option
@ui_options(with_bot=True)
def resume(record: str | None, address: str | None, password: str | None, ui: UiOptions) -> None:
    from p2pspite.store.records import find_record

    from . import prompts

    prompts.resume(ui, None if record is None else find_record(Folder.usual(), record), address, password)


@command(lambda: _("Learn the game by playing a short guided one."))
@name_option
@ui_options(("screen", "plain"))
def learn(name: str, ui: UiOptions) -> None:
    from . import prompts

    prompts.learn(ui, name)


@command(lambda: _("Show how to play."), ["p2pspite rules", "p2pspite rules --rules four-stack --jokers"])
@rule_options()
def rules(rules: Rules) -> None:
    from p2pspite.text.rules import clauses, how_to_play, summary
    from p2pspite.text.spoken import typing_help

    columns = max(40, min(shutil.get_terminal_size().columns - 1, 100))
    sets = [
        _("--rules {name}: {clauses}.").format(name=name, clauses=series(clauses(one)))
        for name, one in RULE_SETS.items()
    ]
    house = _("House rules, such as --jokers, override the rule set: `p2pspite rules --help` lists them.")
    click.echo(textwrap.fill(_("Spite and Malice: {rules}").format(rules=summary(rules)), columns))
    for heading, paragraphs in [*how_to_play(rules), (_("Rule sets"), [*sets, house])]:
        click.echo(f"\n{heading}")
        for paragraph in paragraphs:
            click.echo(textwrap.fill(paragraph, columns, initial_indent="- ", subsequent_indent="  "))
    click.echo("\n".join(["", _("In plain mode"), *typing_help(rules)]))
