"""`p2pspite` alone."""

import click

from p2pspite.net.addresses import DEFAULT_PORT
from p2pspite.store.folder import Folder

from .options import LEVELS, Face, on_terminal, own_name, usual_settings

_LEVELS = ("Easy: for a first game", "Normal: a sound player", "Hard: plans ahead and counts cards")


def menu(context: click.Context, face: Face) -> None:
    if not on_terminal():
        click.echo(context.get_help())
        return
    from p2pspite.peer import resuming

    from . import tables
    from .sitting import choose

    name, rules = own_name(None), usual_settings().rules
    waiting = next(resuming.unfinished(Folder.usual()), None)
    actions = {
        "Play the computer": lambda: tables.play(face, name, LEVELS[choose(face, "How strong?", _LEVELS)], rules),
        "Host a table": lambda: tables.host(face, name, rules, None, "", DEFAULT_PORT, announce=True),
        "Join a table": lambda: tables.join(face, name, None, None),
        f"Resume the match against {waiting.opponent}" if waiting else "Resume a match (none is waiting)": lambda: (
            tables.resume(face, waiting.record if waiting else None, None)
        ),
        "Learn the game": lambda: tables.learn(face, name),
    }
    list(actions.values())[choose(face, "A card game for two, with a shuffle that you can check", list(actions))]()
