"""The four ways to a table: host, join, play the computer, resume. Each returns when the player quits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import trio

from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address, is_loopback, parse_address
from p2pspite.protocol.header import GUEST
from p2pspite.store.folder import Folder
from p2pspite.store.identity import identity_of
from p2pspite.store.seat_files import seed_path
from p2pspite.store.seed_file import Venue

from . import computer
from .guest import Guest, Visitor
from .host import Host, OpenTable
from .player import Player
from .seat import Seat
from .session import Session


async def host(player: Player, folder: Folder, table: OpenTable, bind: str, port: int, announce: bool) -> None:
    identity = await trio.to_thread.run_sync(identity_of, folder)
    venue = Venue("host", bind, port, discovery=announce and not is_loopback(bind))
    await Host(Session(player), folder, identity, venue, table).run()


async def join(player: Player, folder: Folder, visitor: Visitor, addresses: Sequence[Address]) -> None:
    identity = await trio.to_thread.run_sync(identity_of, folder)
    session = Session(player)
    await session.run(partial(Guest(session, folder, identity, visitor).join, addresses))


async def play(player: Player, folder: Folder, name: str, level: str, rules: Rules, pace: float) -> None:
    ours, theirs = await trio.to_thread.run_sync(computer.new_seats, folder, name, level, rules)
    await computer.play_computer(player, ours, theirs, pace)


async def resume(player: Player, seat: Seat, pace: float) -> None:
    venue = seat.state.venue
    if venue.kind == "computer":
        theirs = None
        if seat.referee.due or seed_path(seat.folder.computer.record(seat.header.match_id, GUEST)).exists():
            theirs = await trio.to_thread.run_sync(computer.computer_seat_for, seat)
        else:
            seat.settle()
        await computer.play_computer(player, seat, theirs, pace)
        return
    session = Session(player)
    session.sit(seat)
    if venue.kind == "host":
        await Host(session, seat.folder, seat.identity, venue, None).run()
    else:
        visitor = Visitor(seat.header.players[GUEST].name)
        await session.run(Guest(session, seat.folder, seat.identity, visitor).come_back)


def redirect(seat: Seat, text: str) -> None:
    """`resume --address`: where a guest is to dial, or a host to listen. Without a port, the old one stays.

    It is saved only once play goes on, so a mistyped address does not cost the right one.
    """
    venue = seat.state.venue
    address = parse_address(text, venue.port)
    discovery = venue.discovery and not is_loopback(address.host)
    seat.move_to(replace(venue, address=address.host, port=address.port, discovery=discovery))
