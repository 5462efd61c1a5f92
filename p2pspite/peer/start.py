"""The ways to a table: host, join, watch, play the computer, resume. Each returns when the player quits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path

from p2pspite.net import DEFAULT_PORT
from p2pspite.net.addresses import Address, is_loopback
from p2pspite.net.errors import NotRelayed
from p2pspite.net.relay import destination
from p2pspite.protocol.verdict import Observer
from p2pspite.store import matches
from p2pspite.store.errors import SeatTaken
from p2pspite.store.seed_file import Endpoint

from . import guest
from .dialling import Credentials, first_to_answer
from .guest import Guest, find_other_match
from .host import Host, OpenTable, open_lobby
from .local_seats import LocalSeats
from .player import CompanionSeats, Lobby, Player
from .runtime import Runtime
from .session import Session
from .signer import Signer
from .watching import Watcher


async def host(
    player: Player, runtime: Runtime, table: OpenTable, bind: str, port: int, announce: bool, pace: float = 0
) -> None:
    discovery = announce and not is_loopback(bind)
    endpoint = Endpoint("host", bind, port, discovery, watchers=table.watchers, locked=bool(table.password))
    endpoint = replace(endpoint, locked=True, relay=astuple(table.relay)) if table.relay else endpoint
    await runtime.prepare()
    await Host(Session(player), runtime, endpoint, table, pace).run()


async def join(player: Player, runtime: Runtime, credentials: Credentials, addresses: Sequence[Address]) -> None:
    await runtime.prepare()
    session = Session(player)
    await session.run(partial(Guest(session, runtime, credentials).join, addresses))


async def visit(runtime: Runtime, credentials: Credentials, addresses: Sequence[Address]) -> Lobby:
    """An open table's rules, and who has sat down. No seat is taken."""
    await runtime.prepare()
    return await first_to_answer(addresses, partial(guest.visit, runtime, credentials))


async def watch(player: Player, runtime: Runtime, credentials: Credentials, addresses: Sequence[Address]) -> None:
    await runtime.prepare()
    await Watcher(player, runtime, credentials).run(addresses)


async def play(player: Player, runtime: Runtime, table: OpenTable, pace: float) -> None:
    """Every other seat is a computer's or a companion's, so nothing listens."""
    await runtime.prepare()
    session = Session(player)
    local = LocalSeats(session, runtime, pace, table.companions)
    await open_lobby(session, runtime, table, Endpoint("computer"), local)
    await session.run(local.run)


def resume_signer(runtime: Runtime, record: Path | None, observers: Sequence[Observer] = ()) -> Signer:
    """For this record, or by default for the newest unfinished match that is not running."""
    for stored in matches.to_resume(runtime.folder, record):
        with suppress(SeatTaken):
            return take_up(runtime, stored, observers)
    raise SeatTaken(every=record is None)


def take_up(runtime: Runtime, stored: matches.StoredSeat, observers: Sequence[Observer] = ()) -> Signer:
    return Signer.resume(runtime.at(stored.folder), stored.record, stored.header, stored.seat, observers)


async def resume(
    player: Player,
    signer: Signer,
    pace: float,
    password: str | None = None,
    can_ask: bool = False,
    companions: CompanionSeats | None = None,
) -> None:
    """A host's `password` and `can_ask` are for watchers alone: the players are known by their keys."""
    runtime, endpoint, name = signer.runtime, signer.endpoint, signer.header.players[signer.seat].name
    session = Session(player)
    session.sit(signer)
    looking = partial(find_other_match, session, signer)
    if endpoint.kind == "computer":
        await (local := LocalSeats(session, runtime, pace, companions)).resume(signer)
        await session.run(local.run)
    elif endpoint.kind == "host":
        password = password if endpoint.locked else None
        table = OpenTable(name, signer.header.rules, password, can_ask=can_ask, companions=companions)
        await Host(session, runtime, endpoint, table, pace).run(looking)
    else:
        await session.run(Guest(session, runtime, Credentials(name, password)).come_back, looking)


def redirect(signer: Signer, text: str, relay: Callable[[], Address]) -> None:
    """`resume --address`: where a guest is to dial, or a host to listen. Without a port, the old one stays."""
    endpoint = signer.endpoint
    is_relayed = endpoint.relay and endpoint.kind == "guest"
    address, _secret = destination(text, relay, DEFAULT_PORT if is_relayed else endpoint.port)
    if address.place and endpoint.kind == "guest":
        return signer.move_to(replace(endpoint, relay=astuple(address), discovery=False))
    if address.place:
        return change_relay(signer, address)
    discovery, kept = endpoint.discovery and not is_loopback(address.host), None if is_relayed else endpoint.relay
    return signer.move_to(replace(endpoint, address=address.host, port=address.port, discovery=discovery, relay=kept))


def change_relay(signer: Signer, relay: Address) -> None:
    """`resume --relay`. The meeting place stays."""
    if not signer.endpoint.relay:
        raise NotRelayed
    signer.move_to(replace(signer.endpoint, relay=(relay.host, relay.port, signer.endpoint.relay[2])))
