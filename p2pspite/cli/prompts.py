"""From a command to a seat, with the questions that a person may be asked on the way."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import click

from p2pspite.app import lesson
from p2pspite.game.rules import RULE_SETS, Rules
from p2pspite.net import discovery
from p2pspite.net.addresses import Address, BadAddress, address_in, parse_address
from p2pspite.net.errors import LinkDown, NoTables, NoTablesToWatch, PasswordNeeded, WrongPassword
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.player import Player
from p2pspite.peer.runtime import Runtime
from p2pspite.store.folder import Folder
from p2pspite.text.errors import failure
from p2pspite.text.interface import SeveralTables, table_line
from p2pspite.text.language import _
from p2pspite.ui import json_player

from . import unfinished
from .abandon import abandon_match
from .boundary import Stopped
from .options import UiOptions
from .runner import choose, run, sit

_PASSWORD_TRIES = 3

_Way = Callable[[Player, Runtime, Credentials, Sequence[Address]], Awaitable[None]]


def play(ui: UiOptions, name: str, level: str, rules: Rules) -> None:
    sit(ui, lambda player: start.play(player, Runtime(Folder.usual()), name, level, rules, ui.computer_pace))


def learn(ui: UiOptions, name: str) -> None:
    """A person who wins is offered a game. A script is only told the command."""
    won = False

    async def teach(player: Player) -> None:
        nonlocal won
        won = await lesson.teach(player, name, linger=not ui.attended)

    sit(ui, teach)
    if won and ui.attended and choose(ui, lesson.offer(), [_("Play a short game"), _("Quit")]) == 0:
        play(ui, name, lesson.NEXT_LEVEL, RULE_SETS[lesson.NEXT_RULE_SET])


def host(ui: UiOptions, table: OpenTable, bind: str, port: int, announce: bool) -> None:
    if not _resumed_instead(ui, "host", None, table.password):
        sit(
            ui,
            lambda player: start.host(player, Runtime(Folder.usual()), table, bind, port, announce, ui.computer_pace),
        )


def join(ui: UiOptions, name: str, password: str | None, text: str | None) -> None:
    address = None if text is None else parse_address(text)
    if not _resumed_instead(ui, "guest", text, password):
        _enter(ui, start.join, name, password, (address,) if address else _choose_table(ui, to_watch=False))


def watch(ui: UiOptions, name: str, password: str | None, text: str | None) -> None:
    addresses = _choose_table(ui, to_watch=True) if text is None else (parse_address(text),)
    _enter(ui, start.watch, name, password, addresses)


def resume(ui: UiOptions, record: Path | None, address: str | None, password: str | None = None) -> None:
    signer = start.resume_signer(Runtime(Folder.usual()), record)
    if address is not None:
        start.redirect(signer, address)
    sit(ui, lambda player: start.resume(player, signer, ui.computer_pace, password, ui.can_ask))


def _enter(ui: UiOptions, way: _Way, name: str, password: str | None, addresses: Sequence[Address]) -> None:
    def attempt(player: Player) -> Awaitable[None]:
        return way(player, Runtime(Folder.usual()), Credentials(name, password), addresses)

    for tries_left in reversed(range(_PASSWORD_TRIES + 1)):
        try:
            sit(ui, attempt)
            return
        except (PasswordNeeded, WrongPassword) as error:
            if not (ui.attended and tries_left):
                raise
            locked, wrong = _("The table is locked. Password"), _("That password was not accepted. Password")
            password = click.prompt(locked if isinstance(error, PasswordNeeded) else wrong, hide_input=True)


def _resumed_instead(ui: UiOptions, kind: str, address: str | None, password: str | None) -> bool:
    """People retype `host` and `join` after a crash."""
    if not (ui.attended and (match := unfinished.newest(Folder.usual(), kind))):
        return False
    offer = unfinished.offer(match, kind)
    chosen = offer.rows[choose(ui, offer.title, [row.label for row in offer.rows])].key
    if chosen == "resume":
        resume(ui, match.record, address, password)
    elif chosen == "abandon" and not abandon_match(match):
        raise Stopped
    return chosen == "resume"


def _choose_table(ui: UiOptions, to_watch: bool) -> tuple[Address, ...]:
    none = NoTablesToWatch() if to_watch else NoTables()
    while True:
        click.echo(_("Looking for tables on this network."), err=True)
        try:
            found = run(discovery.browse)
            tables = [one for one in found if (one.announcement.watchers if to_watch else not one.announcement.tag)]
        except LinkDown:
            if not ui.attended:
                raise
            tables = []
        if ui.mode == "json":
            json_player.emit("tables", tables=list(map(_facts, tables)))
        if not (tables or ui.attended):
            raise none
        if ui.mode == "json" or ui.bot:  # nobody is there to choose
            if len(tables) > 1:
                raise SeveralTables(tables)
            return tables[0].addresses
        options = [*map(table_line, tables), *([_("Look again"), _("Type an address")] if ui.attended else [])]
        chosen = choose(ui, _("Tables on this network:") if tables else failure(none), options)
        if chosen != len(tables):
            return tables[chosen].addresses if chosen < len(tables) else (_ask_address(),)


def _ask_address() -> Address:
    from p2pspite.ui import plain

    while (text := run(lambda: plain.ask(_("The address on the host's screen:")))) is not None:
        try:
            return parse_address(address_in(text))
        except BadAddress as error:
            click.echo(failure(error))
    raise Stopped


def _facts(table: discovery.FoundTable) -> dict[str, object]:
    announcement, addresses = table.announcement, list(map(str, table.addresses))
    return {
        "name": announcement.name,
        "rules": announcement.rules,
        "locked": announcement.locked,
        "addresses": addresses,
    }
