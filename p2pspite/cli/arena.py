"""`p2pspite arena`. `--help` imports this module, so the arena itself is imported only when it runs."""

import json
import sys
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from p2pspite.game.rules import Rules
from p2pspite.text.language import _

from .options import rule_options
from .translated import Seconds, WholeNumber, argument, command, option

if TYPE_CHECKING:
    from p2pspite.arena.contest import Contest, Tally

_MOST_GAMES = 1_000_000_000


def _whole_deals(games: int, teams: int) -> int:
    """The default is rounded up, but a number that was asked for is never changed."""
    whole = games + -games % teams
    if whole == games or click.get_current_context().get_parameter_source("games") == ParameterSource.DEFAULT:
        return whole
    if teams == 2:
        message = _("{games} is odd, and each deal is played twice: try {whole}")
    else:
        message = _("each deal is played {teams} times, and {games} is no multiple of that: try {whole}")
    raise click.BadParameter(message.format(games=games, teams=teams, whole=whole), param_hint="'--games'")


def _seed(value: str | int) -> int:
    """Given a range with no ends as an option's type, click would print "x<=None" in the help."""
    return int(WholeNumber().convert(value, None, None))


@command(
    lambda: _(
        "Play two bots against each other, and count the wins.\n\n"
        "A and B are easy, normal, hard, expert or exec:COMMAND: "
        "a program that reads the turn and over events of --ui json, "
        "and answers each turn with a line: a move, undo or resign. A has one team and B all the others, "
        "and each deal is played with A in each place. With --match-to, each of the N games is a whole match."
    ),
    examples=[
        "p2pspite arena hard normal --games 200",
        "p2pspite arena normal easy --games 1000 --seed 7 --rules quick --json",
        "p2pspite arena hard normal --players 4",
        'p2pspite arena "exec:python3 my_bot.py" hard --games 100',
    ],
)
@argument("a", lambda: _("A"))
@argument("b", lambda: _("B"))
@option(
    "--games",
    type=WholeNumber(2, _MOST_GAMES),
    default=100,
    metavar=lambda: _("N"),
    show_default=True,
    help=lambda: _("Games in all; a multiple of the number of teams."),
)
@option(
    "--seed",
    type=_seed,
    default=0,
    metavar=lambda: _("S"),
    show_default=True,
    help=lambda: _("Chooses the deals."),
)
@option("--jobs", type=WholeNumber(1), metavar=lambda: _("N"), help=lambda: _("Cores to use; by default, all."))
@option(
    "--timeout",
    type=Seconds(0, min_open=True),
    default=10,
    metavar=lambda: _("SECONDS"),
    show_default=True,
    help=lambda: _("How long an exec: bot may take over a move."),
)
@option("--json", "as_json", is_flag=True, help=lambda: _("Print the result as one JSON object."))
@rule_options(use_settings=False)  # so that a command line gives the same result for everybody
def arena(a: str, b: str, games: int, seed: int, jobs: int | None, timeout: float, as_json: bool, rules: Rules) -> None:
    from p2pspite.arena import entrants, workers
    from p2pspite.arena.contest import Contest
    from p2pspite.arena.errors import ArenaError, UnknownBot
    from p2pspite.text.arena import arena_failure, standings

    contest = Contest((a, b), rules, _whole_deals(games, len(rules.seats.teams)), seed, timeout)
    try:
        for name in contest.names:
            entrants.check_name(name)
        with click.progressbar(
            length=contest.games, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as bar:
            tally = workers.run(contest, jobs, lambda: bar.update(1))
    except UnknownBot as error:
        raise click.UsageError(arena_failure(error)) from None
    except ArenaError as error:
        raise click.ClickException(arena_failure(error)) from None
    click.echo(_as_json(contest, tally) if as_json else "\n".join(standings(contest, tally)))


def _as_json(contest: "Contest", tally: "Tally") -> str:
    return json.dumps(
        {
            "games": tally.games,
            "wins": tally.wins,
            "draws": tally.draws,
            "share": tally.share and round(tally.share, 4),
            "interval": tally.interval and [round(end, 4) for end in tally.interval],
            "seed": contest.seed,
        }
    )
