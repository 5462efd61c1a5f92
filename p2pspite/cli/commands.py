"""Every command, with its options and its help. They are made once the language is known.

A command's function is imported only when it runs, so that `--help` and `verify` start at once.
"""

import gc
from collections.abc import Iterable, Sequence
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import click
import click.parser
from click import Argument, Option

from p2pspite import __version__
from p2pspite.net import DEFAULT_PORT
from p2pspite.store.settings import LANGUAGES, LEVELS
from p2pspite.text.direction import unmarked
from p2pspite.text.language import _, directed, ngettext

from .options import (
    Seconds,
    WholeNumber,
    companion_options,
    on_terminal,
    own_name,
    rule_options,
    take_companions,
    take_rules,
    take_ui,
    ui_options,
    usual_settings,
)

_MOST_GAMES = 1_000_000_000
_ORDER = "p2pspite.order"

# click has no setting for its own sentences, such as "Usage:". It asks the process-wide gettext, which heeds only the
# environment: that would reach the programs that we start, and could not follow `speaking`.
for _module in (click.core, click.exceptions, click.formatting, click.parser, click.termui, click.types):
    vars(_module).update(_=_, ngettext=ngettext)


class _Formatter(click.HelpFormatter):
    """Marks of direction take no room, so they are left out until the help has been laid out."""

    def write_text(self, text: str) -> None:
        super().write_text(unmarked(text))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        super().write_dl([(unmarked(term), unmarked(about)) for term, about in rows], col_max, col_spacing)


class _Context(click.Context):
    formatter_class = _Formatter


class _Command(click.Command):
    context_class = _Context

    def __init__(
        self,
        name: str,
        module: str,
        params: list[click.Parameter],
        about: str,
        examples: Sequence[str] = (),
        **more: Any,
    ) -> None:
        """It runs the function `name` of that module. The first sentence of `about` is its line in the list."""
        if examples:  # after \b, click does not rewrap
            about += "\n  ".join(["\n\n\b\n" + ngettext("Example:", "Examples:", len(examples)), *examples])
        language = Option(  # `boundary` has obeyed it by the time that it is parsed
            ["--language"],
            type=click.Choice(list(LANGUAGES)),
            expose_value=False,
            help=_("By default that of the settings, or else of your system."),
        )
        super().__init__(name, params=[*params, language], help=about, options_metavar=_("[OPTIONS]"), **more)
        self.callback, self._module = self._run, module

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click keeps the order within one option, but not between --phone and --person."""
        given, rest = list(args), super().parse_args(ctx, args)
        if "phone" in ctx.params:
            ctx.meta[_ORDER] = [one.name for one in self.make_parser(ctx).parse_args(given)[2]]
        return rest

    def _run(self, **given: Any) -> None:
        if click.get_current_context().invoked_subcommand:
            return  # those options were the menu's, and a broken settings file must not stop `verify`
        if self.name == "menu" and not on_terminal() and given["ui"] != "web":
            take_ui(given)  # which refuses --ui screen
            click.echo(click.get_current_context().get_help())
            return
        work = getattr(_load(self._module), str(self.name))
        if "phone" in given:
            given["invited"] = take_companions(given, click.get_current_context().meta[_ORDER])
        if "rule_set" in given:
            # The arena leaves the settings out, so that a command line gives the same result for everybody.
            given["rules"] = take_rules(given, use_settings=self.name != "arena")
        if "ui" in given:
            chosen = take_ui(given)
            given["ui"] = chosen if self.name == "menu" else partial(chosen, usual_settings())
        work(**given)

    def get_help(self, ctx: click.Context) -> str:
        """click puts it together from the options' names and limits, so it gets its marks of direction as a whole."""
        return directed(unmarked(super().get_help(ctx)))

    def get_usage(self, ctx: click.Context) -> str:
        return directed(unmarked(super().get_usage(ctx)))

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if found := super().get_help_option(ctx):
            found.help = _("Show this message and exit.")
        return found


class _Group(_Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order that a newcomer needs them


@cache
def _load(module: str) -> ModuleType:
    """What is imported stays, so searching it for garbage, now or amid the deal, would only lose time."""
    gc.disable()
    try:
        return import_module(f".{module}", __package__)
    finally:
        gc.freeze()
        gc.enable()


def program() -> click.Group:
    about = _(
        "Spite and Malice for two to four players, with no server and a shuffle that you can check.\n\n"
        "With no command, on a terminal, it shows a menu with all of this. P2PSPITE_HOME overrides the data folder."
    )
    examples = [
        "p2pspite learn                 " + _("a two-minute lesson"),
        "p2pspite play --against easy   " + _("a game against the computer"),
        "p2pspite host                  " + _("open a table, and show how to join it"),
        "p2pspite join 192.168.1.5      " + _("sit down at it, from the other machine"),
        "p2pspite verify                " + _("check that the last game was fair"),
    ]
    group = _Group(
        "menu",
        "playing",
        ui_options(("screen", "plain", "web")),
        about,
        examples,
        commands=_commands(),
        invoke_without_command=True,
        subcommand_metavar=_("[COMMAND] [ARGS]..."),
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    click.version_option(__version__, message="p2pspite %(version)s", help=_("Show the version and exit."))(group)
    group.params.insert(0, group.params.pop())
    return group


def _commands() -> list[click.Command]:
    rules, at_table, for_people = rule_options(), ui_options(with_bot=True), ui_options(("screen", "plain", "web"))
    record = Argument(["record"], metavar=_("[RECORD]"), required=False, type=click.Path(readable=False))
    address = Argument(["address"], metavar=_("[ADDRESS or CODE]"), nargs=-1)  # a code may have spaces
    as_json = Option(["--json", "as_json"], is_flag=True, help=_("Print one JSON object."))
    name = Option(
        ["--name"],
        callback=lambda _context, _option, given: own_name(given),
        metavar=_("NAME"),
        help=_("Your name at the table; by default your login name."),
    )
    relay = Option(["--relay"], metavar=_("HOST:PORT"), help=_("For a code: another relay than the public one."))
    for_phones = Option(["--bind"], default="", metavar=_("ADDRESS"), help=_("Listen for phones on one address only."))
    password = Option(
        ["--password"], envvar="P2PSPITE_PASSWORD", show_envvar=True, metavar=_("TEXT"), help=_("The table's password.")
    )
    return [
        _Command(
            "play",
            "playing",
            [
                Option(
                    ["--against"],
                    type=click.Choice(LEVELS),
                    default="normal",
                    show_default=True,
                    help=_("The computer's level."),
                ),
                name,
                *companion_options(),
                for_phones,
                *rules,
                *at_table,
            ],
            _(
                "Play the computer.\n\n"
                "It plays through the same protocol as a person, so it cannot see your cards, and the record can be "
                "verified."
            ),
            [
                "p2pspite play --against easy --rules quick",
                "p2pspite play --against hard --match-to 50",
                "p2pspite play --partners",
                "p2pspite play --phone Bob --phone Cy --person Di",
            ],
        ),
        _Command(
            "host",
            "playing",
            [
                Option(
                    ["--port"],
                    type=WholeNumber(0, 65535),
                    metavar=_("N"),
                    default=DEFAULT_PORT,
                    show_default=True,
                    help=_("0 takes a free one."),
                ),
                Option(["--bind"], default="", metavar=_("ADDRESS"), help=_("Listen on one address, and not on all.")),
                Option(["--announce/--no-announce"], default=True, help=_("Whether the table is listed on the LAN.")),
                Option(
                    ["--computer", "computers"],
                    type=click.Choice(LEVELS),
                    multiple=True,
                    help=_("The computer takes one of the last seats. Give it once for each."),
                ),
                Option(["--watchers/--no-watchers"], default=False, help=_("Whether others may watch.")),
                Option(["--internet"], is_flag=True, help=_("People in other homes can join too, by a code.")),
                Option(
                    ["--new-place"], is_flag=True, help=_("Whoever has joined by an earlier code needs the new one.")
                ),
                relay,
                password,
                name,
                *companion_options(),
                *rules,
                *at_table,
            ],
            _("Open a table, and show the command that joins it."),
            [
                "p2pspite host",
                "p2pspite host --internet",
                "p2pspite host --rules four-stack --jokers --match-to 50",
                "p2pspite host --players 4 --computer normal --watchers",
                'p2pspite host --password "plum pudding" --no-announce',
            ],
        ),
        _Command(
            "join",
            "playing",
            [address, relay, password, name, *companion_options(), for_phones, *at_table],
            _("Join a table, by its address or its code, or from a list."),
            [
                "p2pspite join",
                "p2pspite join 192.168.1.5",
                "p2pspite join 4821-0937-5562-1043",
                "p2pspite join laptop.local:21104",
                'p2pspite join "[fe80::1%eth0]:21104"',
            ],
        ),
        _Command(
            "watch",
            "playing",
            [address, relay, password, name, *ui_options()],
            _(
                "Watch a table, by its address or its code, or from a list.\n\n"
                "The host has to allow it. You see only the cards that lie face up, and the players are told your name."
            ),
            ["p2pspite watch", "p2pspite watch 192.168.1.5"],
        ),
        _Command(
            "resume",
            "playing",
            [
                Argument(["record"], metavar=_("[RECORD]"), required=False, type=click.Path()),
                Option(["--address"], metavar=_("ADDRESS"), help=_("Where the host is now.")),
                relay,
                password,
                for_phones,
                *at_table,
            ],
            _(
                "Go on with an unfinished match.\n\n"
                "By default that is the newest one which is not running. Every player runs this, in any order."
            ),
            ["p2pspite resume", "p2pspite resume --address 192.168.1.9"],
        ),
        _Command(
            "abandon",
            "playing",
            [record, Option(["--yes"], is_flag=True, help=_("Do not ask."))],
            _(
                "Close an unfinished match for good.\n\n"
                "By default that is the one which `resume` would take. Its record stays, and nothing offers it again. "
                "The others are not told. On a terminal it asks first."
            ),
            ["p2pspite abandon", "p2pspite abandon 3fa85f64"],
        ),
        _Command("learn", "playing", [name, *for_people], _("Learn the game by playing a short guided one.")),
        _Command(
            "rules",
            "records",
            [*rules],
            _("Show how to play."),
            ["p2pspite rules", "p2pspite rules --rules four-stack --jokers"],
        ),
        _Command(
            "verify",
            "records",
            [
                Argument(["records"], nargs=-1, type=click.Path(readable=False), metavar=_("[RECORD]...")),
                as_json,
                Option(["--explain"], is_flag=True, help=_("Show the way from the seeds to the cards, step by step.")),
            ],
            _(
                "Check that a match was fair; by default the newest.\n\n"
                "A RECORD is a file, a folder of them, a wildcard, or the start of a match's id as `history` shows "
                "it. Records of one match are compared. The exit code is 0 if all are finished and fair; 1 if any is "
                "altered, not a record, or shows cheating, or if two disagree; and else 3, for unfinished or a seed "
                "withheld."
            ),
            ["p2pspite verify", "p2pspite verify --explain", "p2pspite verify from-a-friend.spite old-games/"],
        ),
        _Command(
            "review",
            "records",
            [record, as_json],
            _(
                "Find the mistakes and the luck in a match; by default the newest.\n\n"
                "Each turn of a finished game is judged by what the player could see, in chances of winning."
            ),
            ["p2pspite review", "p2pspite review 3fa85f64 --json"],
        ),
        _Command(
            "replay",
            "records",
            [record, *for_people],
            _(
                "Step through a match; by default the newest.\n\n"
                "All cards lie open in a game whose seeds are out. It has a graph of the chances, jumps to the "
                "mistakes, and lets you play on from any turn against the computer."
            ),
            ["p2pspite replay", "p2pspite replay 3fa85f64 --ui plain"],
        ),
        _Command(
            "history",
            "records",
            [as_json],
            _("List your matches, scores and luck, and whether you are getting better."),
        ),
        _Command(
            "export",
            "records",
            [record],
            _(
                "Print a record as JSON; by default the newest.\n\n"
                "The checker in the example shares no code with this program."
            ),
            ["p2pspite export > game.json", "python scripts/check_deal.py game.json"],
        ),
        _Command(
            "share",
            "records",
            [
                record,
                Option(
                    ["-o", "--output"],
                    type=click.Path(readable=False),
                    default=".",
                    metavar=_("FILE"),
                    help=_(
                        "The file to write, a folder for it, or - for standard output. "
                        "By default it goes in this folder."
                    ),
                ),
            ],
            _(
                "Write a match as a web page; by default the newest.\n\n"
                "It is one file, with the result, a replay, the mistakes and a check of the shuffle. It opens in any "
                "browser, with no network and no p2pspite. Only an earlier page is ever written over."
            ),
            ["p2pspite share", "p2pspite share 3fa85f64 -o final.html"],
        ),
        _Command(
            "arena",
            "arena",
            [
                Argument(["a"], metavar=_("A")),
                Argument(["b"], metavar=_("B")),
                Option(
                    ["--games"],
                    type=WholeNumber(2, _MOST_GAMES),
                    default=100,
                    metavar=_("N"),
                    show_default=True,
                    help=_("Games in all; a multiple of the number of teams."),
                ),
                Option(
                    ["--seed"], type=_seed, default=0, metavar=_("S"), show_default=True, help=_("Chooses the deals.")
                ),
                Option(["--jobs"], type=WholeNumber(1), metavar=_("N"), help=_("Cores to use; by default, all.")),
                Option(
                    ["--timeout"],
                    type=Seconds(0, min_open=True),
                    default=10,
                    metavar=_("SECONDS"),
                    show_default=True,
                    help=_("How long an exec: bot may take over a move."),
                ),
                Option(["--json", "as_json"], is_flag=True, help=_("Print the result as one JSON object.")),
                *rules,
            ],
            _(
                "Play two bots against each other, and count the wins.\n\n"
                "A and B are easy, normal, hard, expert or exec:COMMAND: "
                "a program that reads the turn and over events of --ui json, "
                "and answers each turn with a line: a move, undo or resign. A has one team and B all the others, "
                "and each deal is played with A in each place. With --match-to, each of the N games is a whole match."
            ),
            [
                "p2pspite arena hard normal --games 200",
                "p2pspite arena normal easy --games 1000 --seed 7 --rules quick --json",
                "p2pspite arena hard normal --players 4",
                'p2pspite arena "exec:python3 my_bot.py" hard --games 100',
            ],
        ),
    ]


def _seed(value: str | int) -> int:
    """Given a range with no ends as an option's type, click would print "x<=None" in the help."""
    return int(WholeNumber().convert(value, None, None))
