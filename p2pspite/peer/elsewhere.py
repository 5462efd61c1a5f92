"""Two people who have each resumed another of their matches would wait for ever. This finds that out, and tells both.

While somebody is missing, a seat calls at the addresses where that player has hosted its other unfinished matches. If
they answer, they are at one of those; and the call, which names this match, tells them the same of us.
"""

from contextlib import suppress
from itertools import islice

import trio

from p2pspite.net.addresses import Address
from p2pspite.net.errors import UnknownMatch
from p2pspite.protocol.errors import LinkError
from p2pspite.protocol.header import HOST
from p2pspite.protocol.identity import PublicKey
from p2pspite.store import matches
from p2pspite.store.errors import StoreError

from .dialling import LONGEST_PAUSE, calling, knock
from .guest import claim_of
from .notices import AtAnotherMatch
from .session import Session
from .signer import Signer

_MOST_MATCHES = 5


async def find_other_match(session: Session, signer: Signer) -> None:
    """Until everybody has come, or has been found."""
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
            if to.kind == "guest" and (to.address, to.port) != (ours.address, ours.port):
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
