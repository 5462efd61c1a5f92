"""`p2pspite arena`."""

import json
import sys

import click
from click.core import ParameterSource

from p2pspite.arena import entrants
from p2pspite.arena.contest import Contest, Tally, run
from p2pspite.arena.errors import ArenaError, UnknownBot
from p2pspite.game.rules import Rules
from p2pspite.text.arena import arena_failure, standings
from p2pspite.text.language import _
from p2pspite.workers import WorkerFailed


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


def arena(a: str, b: str, games: int, seed: int, jobs: int | None, timeout: float, as_json: bool, rules: Rules) -> None:
    contest = Contest((a, b), rules, _whole_deals(games, len(rules.seats.teams)), seed, timeout)
    try:
        for name in contest.names:
            entrants.check_name(name)
        with click.progressbar(
            length=contest.games, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
        ) as bar:
            tally = run(contest, jobs, lambda: bar.update(1))
    except UnknownBot as error:
        raise click.UsageError(arena_failure(error)) from None
    except (ArenaError, WorkerFailed) as error:
        raise click.ClickException(arena_failure(error)) from None
    click.echo(_as_json(contest, tally) if as_json else "\n".join(standings(contest, tally)))


def _as_json(contest: Contest, tally: Tally) -> str:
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
