"""The commands that lead to a table, or away from one. Each enters the home screen's flow at a step."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import click
from click.core import ParameterSource

from p2pspite.app.companions import Invited
from p2pspite.app.forms import Action, Form
from p2pspite.app.home import joining, resuming, setup
from p2pspite.app.run_context import AppState, UiOptions
from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address
from p2pspite.net.discovery import FoundTable
from p2pspite.net.errors import NoTables, NoTablesToWatch
from p2pspite.net.relay import destination, parse_relay
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.printable import printable
from p2pspite.store import matches
from p2pspite.store.folder import Folder
from p2pspite.store.records import find_record
from p2pspite.store.settings import Settings
from p2pspite.text.command_words import in_english, in_own_words
from p2pspite.text.language import _
from p2pspite.text.system import SeveralTables, table_line

from .options import usual_settings
from .progress import Progress
from .runner import UiFor, attend, run, run_command


def menu(ui: Callable[[Settings, str | None], UiOptions]) -> None:
    from p2pspite.app.home.menu import Home

    app = AppState(Runtime(Folder.usual()), ui)
    attend(app, Home(app).run, has_home=True)


def play(against: str, name: str, invited: list[Invited], bind: str, rules: Rules, ui: UiFor) -> None:
    levels = [against] * (rules.players - 1 - len(invited))
    run_command(ui, name, lambda app: setup.play_with(app, rules, levels, invited), bind)


def learn(name: str, ui: UiFor) -> None:
    run_command(ui, name, partial(setup.learn, at_home=False))


def host(
    port: int,
    bind: str,
    announce: bool,
    computers: tuple[str, ...],
    watchers: bool,
    internet: bool,
    new_place: bool,
    relay: str | None,
    password: str | None,
    name: str,
    invited: list[Invited],
    rules: Rules,
    ui: UiFor,
) -> None:
    if len(computers) >= rules.players:
        message = _("You and {computers} computers do not fit at a table for {players}. Raise --players, up to 4.")
        raise click.UsageError(message.format(computers=len(computers), players=rules.players))
    if internet and click.get_current_context().get_parameter_source("password") == ParameterSource.COMMANDLINE:
        raise click.UsageError(_("With --internet the table's code is its password, so leave out --password."))
    if (relay or new_place) and not internet:
        raise click.UsageError(_("--relay and --new-place are for a table with --internet."))
    relay = _relay(relay) if internet else None

    async def hosting(app: AppState) -> None:
        app.named_relay = relay
        app.phone_port = app.phone_port if port else 0
        if await resuming.offer_first(app, "host", None, password):
            table = OpenTable(name, rules, password, computers, watchers, app.ui.can_ask)
            table = replace(table, password=None, relay=setup.meeting_place(app, new_place)) if internet else table
            await setup.host_with(app, table, invited, port, announce)

    run_command(ui, name, hosting, bind)


def join(
    address: Sequence[str],
    relay: str | None,
    password: str | None,
    name: str,
    invited: list[Invited],
    bind: str,
    ui: UiFor,
    to_watch: bool = False,
) -> None:
    text, relay = " ".join(address), _relay(relay)
    given, secret = destination(text, partial(parse_relay, relay)) if address else (None, None)

    async def entering(app: AppState) -> None:
        app.named_relay = relay
        if not (to_watch or await resuming.offer_first(app, "guest", None if secret else text or None, password)):
            return
        addresses: Sequence[Address] = [given] if given else []
        credentials = Credentials(name, secret or password)
        if not given and app.ui.attended:
            addresses = await (page := joining.JoinPage(app, to_watch)).choose()
            credentials = page.credentials if page.credentials.password or page.credentials.pinned else credentials
        if addresses := addresses or (() if app.ui.attended else await _for_a_script(app, found)):
            await joining.enter(app, addresses, credentials, to_watch, invited)

    found = [] if given or ui(None).attended else _look(ui(None), to_watch)
    run_command(ui, name, entering, bind)


def watch(address: Sequence[str], relay: str | None, password: str | None, name: str, ui: UiFor) -> None:
    join(address, relay, password, name, [], "", ui, to_watch=True)


def resume(
    record: str | None, address: str | None, relay: str | None, password: str | None, bind: str, ui: UiFor
) -> None:
    folder = Folder.usual()
    path = None if record is None else find_record(folder, record)
    with Progress() as progress:
        signer = start.resume_signer(Runtime(folder), path, [progress.watch])
    if address is not None:
        start.redirect(signer, address, lambda: parse_relay(_relay(relay)))
    if relay is not None:
        start.change_relay(signer, parse_relay(_relay(relay)))
    run_command(ui, None, lambda app: resuming.sit_again(app, signer, password), bind)


def _relay(given: str | None) -> str | None:
    """One that is no address is wrong usage, before anything is opened."""
    if given is not None:
        parse_relay(given or " ")
    return given or usual_settings().relay


def abandon(record: str | None, yes: bool) -> None:
    folder = Folder.usual()
    match = matches.to_abandon(folder, None if record is None else find_record(folder, record))
    facts = resuming.facts_of(match)
    # Wherever the output goes, since the question goes to standard error.
    if sys.stdin.isatty() and not (yes or _is_confirmed(resuming.before_abandoning(match))):
        click.echo(_("The match is kept. To go on, run: p2pspite resume {id}").format(**facts))
        return
    match.abandon()
    click.echo(_("Match {id} against {names} is closed, and will not be offered again.").format(**facts))
    click.echo(_("The record is {path}").format(path=printable(str(match.record))))


def _is_confirmed(question: str) -> bool:
    """click's own question takes only English answers."""

    def read(line: str) -> bool:
        answer = in_english(line).strip().lower()
        for word in ("yes", "no"):
            if answer in (word, word[0], in_own_words(word)[0]):
                return word == "yes"
        raise click.UsageError(_("Type yes or no."))

    # Translators: the answers to a question, of which Enter gives the second
    asked = _("{question} [y/N]").format(question=question)
    return bool(click.prompt(asked, default="no", show_default=False, value_proc=read, err=True))


def _look(ui: UiOptions, to_watch: bool) -> list[FoundTable]:
    """Once, for a script. Never none, and only one unless its input can choose."""
    click.echo(_("Looking for tables on this network."), err=True)
    transport = Runtime(Folder.usual()).transport
    tables = [one for one in run(transport.browse) if joining.is_listed(one, to_watch)]
    if ui.mode == "json":
        click.echo(json.dumps({"event": "tables", "tables": list(map(_facts, tables))}))
    if not tables:
        raise NoTablesToWatch if to_watch else NoTables
    if tables[1:] and (ui.mode == "json" or ui.bot):
        raise SeveralTables(tables)
    return tables


async def _for_a_script(app: AppState, tables: Sequence[FoundTable]) -> Sequence[Address]:
    rows, chosen = [Action(str(at), table_line(table)) for at, table in enumerate(tables)], "0"
    if not (app.ui.mode == "json" or app.ui.bot):
        chosen = await app.interface.ask(lambda: Form(_("Tables on this network:"), rows)) or ""
    return tables[int(chosen)].addresses if chosen else ()


def _facts(table: FoundTable) -> dict[str, object]:
    announcement, addresses = table.announcement, list(map(str, table.addresses))
    return {
        "name": announcement.name,
        "rules": announcement.rules,
        "locked": announcement.locked,
        "addresses": addresses,
    }
