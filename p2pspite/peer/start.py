"""The ways to a table: host, join, watch, play the computer, resume. Each returns when the player quits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address, is_loopback, parse_address
from p2pspite.store import files, matches
from p2pspite.store.errors import SeatTaken
from p2pspite.store.folder import Folder
from p2pspite.store.seed_file import Endpoint

from . import guest
from .computer import Computers
from .dialling import Credentials, first_to_answer
from .elsewhere import look_elsewhere
from .guest import Guest
from .host import Host, OpenTable, open_lobby
from .machine import Machine
from .player import Lobby, Player
from .session import Session
from .signer import Signer
from .watcher import Watcher


async def host(
    player: Player, folder: Folder, table: OpenTable, bind: str, port: int, announce: bool, pace: float = 0
) -> None:
    discovery = announce and not is_loopback(bind)
    endpoint = Endpoint("host", bind, port, discovery, watchers=table.watchers, locked=bool(table.password))
    await Host(Session(player), await _machine(folder), endpoint, table, pace).run()


async def join(player: Player, folder: Folder, credentials: Credentials, addresses: Sequence[Address]) -> None:
    session = Session(player)
    await session.run(partial(Guest(session, await _machine(folder), credentials).join, addresses))


async def visit(folder: Folder, credentials: Credentials, addresses: Sequence[Address]) -> Lobby:
    """An open table's rules, and who has sat down. No seat is taken."""
    return await first_to_answer(addresses, partial(guest.visit, await _machine(folder), credentials))


async def watch(player: Player, folder: Folder, credentials: Credentials, addresses: Sequence[Address]) -> None:
    await Watcher(player, await _machine(folder), credentials).run(addresses)


async def play(
    player: Player, folder: Folder, name: str, level: str | Sequence[str], rules: Rules, pace: float
) -> None:
    """One level for all the computers, or one for each."""
    levels = [level] * (rules.players - 1) if isinstance(level, str) else level
    session, machine = Session(player), await _machine(folder)
    computers, table = Computers(session, machine, pace), OpenTable(name, rules, None, levels)
    await open_lobby(session, machine, table, Endpoint("computer", level=levels[0]), computers)
    await session.run(computers.run)


def resume_signer(folder: Folder, record: Path | None) -> Signer:
    """For this record, or by default for the newest unfinished match that is not running."""
    for stored in matches.to_resume(folder, record):
        with suppress(SeatTaken):
            return Signer.resume(Machine(stored.folder), stored.record, stored.header, stored.seat)
    raise SeatTaken(every=record is None)


async def resume(
    player: Player, signer: Signer, pace: float, password: str | None = None, can_ask: bool = False
) -> None:
    """A host's `password` and `can_ask` are for watchers alone: the players are known by their keys."""
    machine, endpoint, name = signer.machine, signer.endpoint, signer.header.players[signer.seat].name
    session = Session(player)
    session.sit(signer)
    looking = partial(look_elsewhere, session, signer)
    if endpoint.kind == "computer":
        await (computers := Computers(session, machine, pace)).resume(signer)
        await session.run(computers.run)
    elif endpoint.kind == "host":
        table = OpenTable(name, signer.header.rules, password if endpoint.locked else None, can_ask=can_ask)
        await Host(session, machine, endpoint, table, pace).run(looking)
    else:
        await session.run(Guest(session, machine, Credentials(name, password)).come_back, looking)


def redirect(signer: Signer, text: str) -> None:
    """`resume --address`: where a guest is to dial, or a host to listen. Without a port, the old one stays.

    It is saved only once play goes on, so a mistyped address does not cost the right one.
    """
    endpoint = signer.endpoint
    address = parse_address(text, endpoint.port)
    discovery = endpoint.discovery and not is_loopback(address.host)
    signer.move_to(replace(endpoint, address=address.host, port=address.port, discovery=discovery))


async def _machine(folder: Folder) -> Machine:
    """Nobody is kept waiting at a table whose match could not be saved."""
    machine = Machine(folder)
    await machine.blocking(files.require_writable, folder.path)
    await machine.blocking(lambda: machine.identity)  # on a first run it has to be made
    return machine
