"""The guest's side of getting a link: sitting down at a table, and dialling it again for as long as it takes."""

import math
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import astuple, replace
from itertools import count, islice

import trio

from p2pspite.net.addresses import Address
from p2pspite.net.channel import LONGEST_MESSAGE
from p2pspite.net.errors import (
    LinkDown,
    MatchClosed,
    NeverBegan,
    NoAnswer,
    OtherHost,
    OtherMatch,
    OtherTable,
    OtherVersion,
    TableClosed,
    TableFull,
    UnknownMatch,
    WithdrawalUnconfirmed,
    WrongTable,
)
from p2pspite.net.handshake import HANDSHAKE_SECONDS, hear_host
from p2pspite.net.link import SILENCE_SECONDS, Link
from p2pspite.protocol.errors import Garbled, LinkError
from p2pspite.protocol.header import HOST, pledge_of
from p2pspite.protocol.identity import PublicKey
from p2pspite.protocol.messages import Claim, LobbyMessage
from p2pspite.store import matches
from p2pspite.store.errors import StoreError
from p2pspite.store.seed_file import Endpoint

from .dialling import (
    LOBBY_SECONDS,
    LONGEST_PAUSE,
    Credentials,
    Patience,
    announced_at,
    calling,
    come_in,
    first_to_answer,
    knock,
    redial,
)
from .linked_match import REMATCH_SECONDS, Table
from .notices import AtAnotherMatch, NotBegun
from .player import LinkChanged, Lobby
from .runtime import Runtime
from .seating import GuestSeating, lobby_of
from .session import Session
from .signer import Signer

_TRIES_AT_A_PLACE = 6


class Guest:
    def __init__(self, session: Session, runtime: Runtime, credentials: Credentials) -> None:
        self._session, self._runtime, self._credentials = session, runtime, credentials
        self._tell = session.player.tell
        self._address: Address | None = None  # where this guest has sat down
        self._patience = Patience(session.player)
        self._other_matches = 0  # that have answered at the relay, one after the other
        self._reveals = count()

    async def join(self, addresses: Sequence[Address]) -> None:
        """Take a seat at the first of a table's addresses that answers, and keep the link up."""
        await self._stay(await first_to_answer(addresses, self._enter, self._session.player))

    async def come_back(self) -> None:
        signer = self._session.signer
        assert signer
        await self._session.ask(trio.lowlevel.checkpoint)  # the player is told of the match first
        self._tell(LinkChanged("connecting", "searching", signer.header.names[HOST], str(_address_of(signer)), HOST))
        await self._stay(None)

    async def _stay(self, link: Link | None) -> None:
        while True:
            if link:
                await self._session.carry(HOST, link)
            table = self._session.table
            if table and table.signer.settled:
                link = None if link and link.parting else await self.find_for_rematch(table)
                if not link and self._session.table is table:
                    return table.presence.give_up(HOST)
            elif table:
                try:
                    if link and link.parting == "closed":
                        raise MatchClosed
                    link = await self._find(table.signer, was_linked=link is not None)
                except MatchClosed:
                    if table.signer.log.result:  # which a host that has lost must not be able to make void
                        return await self._session.ask(table.give_up_on_host)
                    self._session.closed_for_good = True
                    raise
                except WrongTable as error:
                    if table.signer.log.is_complete and isinstance(error, OtherMatch):  # only a receipt is missing
                        return await self._session.ask(table.give_up_on_host)
                    if table.match.has_left(table.signer.seat):  # the host has most likely finished, and moved on
                        raise WithdrawalUnconfirmed(table.signer.header.match_id) from None
                    raise
            elif link and link.parting:
                raise TableClosed
            else:
                link = await self._enter_again(TableFull())

    async def _find(self, signer: Signer, was_linked: bool) -> Link | None:
        """Redial until the host takes us back, or turns out never to have had the match."""
        is_told = False

        async def attempt() -> Link | None:
            nonlocal is_told
            if not ((link := await self._call_again(signer)) or signer.has_begun or is_told):
                is_told = True
                self._tell(LinkChanged("lost", "lost", signer.header.names[HOST], seat=HOST))
                self._tell(NotBegun(is_host=False, match_id=signer.header.match_id))
            return link

        try:
            return await redial(attempt, _address_of(signer), math.inf, at_once=not was_linked)
        except UnknownMatch:
            self._address, self._credentials.pinned[:] = _address_of(signer), [signer.header.players[HOST].key]
            await self._session.ask(self._session.unseat)
            return await self._enter_again(NeverBegan())

    async def find_for_rematch(self, table: Table) -> Link | None:
        """Redial for a while after a match. If a rematch is saved here, the host is asked first whether it has that."""

        async def attempt() -> Link | None:
            saved = table.rematch.saved if table.rematch else None
            with suppress(UnknownMatch) if saved else nullcontext():
                return await self._return(saved or table.signer, _address_of(table.signer))
            await self._session.ask(table.drop_rematch)
            return None

        link = None
        with suppress(LinkError):
            link = await redial(attempt, _address_of(table.signer), REMATCH_SECONDS * table.signer.log.is_complete)
        if isinstance(table.rematch, GuestSeating):
            await self._session.ask(table.rematch.keep_saved)
        return link

    async def _call_again(self, signer: Signer) -> Link | None:
        address, header = _address_of(signer), signer.header
        stranger: WrongTable | None = None
        try:
            return await self._return(signer, address)
        except LinkDown:
            pass
        except UnknownMatch:
            self._other_matches += 1
            if address.place and self._other_matches < _TRIES_AT_A_PLACE:  # the host may have two tables there
                return None
            if not signer.has_begun:
                raise
            stranger = OtherMatch(header.names[HOST], header.match_id)
        except (WrongTable, OtherVersion, Garbled) as error:
            if address.place:  # anybody who has had the code can wait there, and must not be able to end the match
                self._patience.note(error if isinstance(error, OtherVersion) else OtherHost())
            elif isinstance(error, WrongTable):
                stranger = OtherTable(address, header.names[HOST])
            else:
                raise
        for address in await announced_at(self._runtime, header.match_id) if signer.endpoint.discovery else ():
            try:
                link = await self._return(signer, address)
            except MatchClosed:
                raise
            except LinkError:
                continue
            await self._relocate(signer, address)
            return link
        if stranger:
            raise stranger
        return None

    async def _relocate(self, signer: Signer, address: Address) -> None:
        async def move() -> None:
            signer.move_to(replace(signer.endpoint, address=address.host, port=address.port))

        await self._session.ask(move)

    async def _return(self, signer: Signer, address: Address) -> Link:
        async with calling(self._runtime, address, self._patience) as (tunnel, _):
            if tunnel.host_key != signer.header.players[HOST].key:
                raise OtherTable(address, signer.header.names[HOST])
            await knock(tunnel, self._runtime, claim_of(signer))
        self._other_matches = 0
        return Link(tunnel.channel)

    async def _enter_again(self, if_full: LinkError) -> Link:
        """Nothing was dealt, so a new seat is as good. Our old one stays taken until the host finds its link dead."""
        assert self._address
        address, since = self._address, trio.current_time()

        async def attempt() -> Link | None:
            with suppress(TableFull):
                return await self._enter(address)
            if trio.current_time() - since > SILENCE_SECONDS:
                raise if_full
            return None

        self._tell(LinkChanged("lost", "unseated", address=str(address)))
        if not (link := await redial(attempt, address, LOBBY_SECONDS, at_once=True)):
            raise self._patience.trouble or TableClosed
        return link

    async def _enter(self, address: Address) -> Link:
        runtime, session, credentials = self._runtime, self._session, self._credentials
        guest = runtime.participant(credentials.name)
        claim = Claim("player", guest.name, pledge=pledge_of(guest.nonce))
        tunnel, origin = await come_in(runtime, address, claim, credentials, self._patience if self._address else None)
        link, self._address = Link(tunnel.channel), address
        is_remote = not address.place and runtime.transport.reach(origin) != "this-machine"
        endpoint = Endpoint("guest", address.host, address.port, is_remote, companion=credentials.companion)
        endpoint = replace(endpoint, relay=astuple(address)) if address.place else endpoint
        session.lobby = GuestSeating(
            runtime, session.player, link, tunnel.host_key, credentials, endpoint, self._reveals, pledged=guest
        )
        return link


async def visit(runtime: Runtime, credentials: Credentials, address: Address) -> Lobby:
    """See an open table without sitting down."""
    tunnel, _ = await come_in(runtime, address, Claim("visitor", credentials.name), credentials)
    try:
        tunnel.channel.limit = LONGEST_MESSAGE
        with trio.move_on_after(HANDSHAKE_SECONDS):
            return lobby_of(await hear_host(tunnel.channel, LobbyMessage))
        raise NoAnswer(address)
    finally:
        await trio.aclose_forcefully(tunnel.channel.stream)


def claim_of(signer: Signer) -> Claim:
    return Claim("player", signer.header.players[signer.seat].name, signer.header.match_id, signer.seat)


def _address_of(signer: Signer) -> Address:
    endpoint = signer.endpoint
    return Address(*endpoint.relay) if endpoint.relay else Address(endpoint.address, endpoint.port)


_MOST_MATCHES = 5


async def find_other_match(session: Session, signer: Signer) -> None:
    """Two people who have each resumed another of their matches would wait for ever. This finds out, and tells both.

    While somebody is missing, a seat calls at the addresses where that player has hosted its other unfinished matches.
    If they answer, they are at one of those; and the call, which names this match, tells them the same of us.
    """
    await trio.sleep(LONGEST_PAUSE)
    places = await signer.runtime.blocking(_places, signer) if session.table and session.table.missing else set()
    while places and (table := session.table) and table.signer is signer and table.missing:
        for key, address in list(places):
            seats = [seat for seat in table.missing if signer.header.players[seat].key == key]
            if seats and await _is_at(signer, key, address):
                places.remove((key, address))
                session.player.tell(AtAnotherMatch(seats[0], signer.header.match_id))
        await trio.sleep(LONGEST_PAUSE)


def _places(signer: Signer) -> set[tuple[PublicKey, Address]]:
    places, ours = set(), signer.endpoint
    with suppress(StoreError):
        for other in islice(matches.unfinished(signer.runtime.folder), _MOST_MATCHES):
            to = other.state.endpoint
            if to.kind == "guest" and not to.relay and (to.address, to.port) != (ours.address, ours.port):
                places.add((other.header.players[HOST].key, Address(to.address, to.port)))
    return places


async def _is_at(signer: Signer, key: PublicKey, address: Address) -> bool:
    try:
        async with calling(signer.runtime, address) as (tunnel, _):
            if tunnel.host_key == key:
                await knock(tunnel, signer.runtime, claim_of(signer))
            await trio.aclose_forcefully(tunnel.channel.stream)
    except LinkError as error:
        return isinstance(error, UnknownMatch)
    return False
