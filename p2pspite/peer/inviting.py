"""How a host is found: the commands on its screen, and its announcement on the LAN. Both follow its addresses."""

from collections.abc import Callable

import trio

from p2pspite.game.rules import Rules
from p2pspite.net import discovery
from p2pspite.net.address_changes import addresses_changed
from p2pspite.net.addresses import Address, own_addresses
from p2pspite.net.discovery import Announcement
from p2pspite.protocol.header import announced_rules
from p2pspite.store.seed_file import Endpoint

from .notices import NotAnnounced, NotBegun, Notice
from .player import Invitation, LinkChanged, Listening
from .seating.lobby import OpenLobby
from .session import Session


class Announcer:
    def __init__(
        self, session: Session, endpoint: Endpoint, name: str, rules: Rules, notice: Callable[[Notice], None]
    ) -> None:
        self._session, self._endpoint, self._name, self._rules, self._notice = session, endpoint, name, rules, notice
        self._addresses = own_addresses(endpoint.address)

    def invite(self) -> None:
        table, port, tell = self._session.table, self._endpoint.port, self._session.player.tell
        invitations = []
        for own in self._addresses:
            argument = Address(own.ip, port).quoted
            command = f"p2pspite resume --address {argument}" if table else f"p2pspite join {argument}"
            invitations.append(Invitation(own.ip, command, own.kind))
        tell(Listening(port, tuple(invitations), self._endpoint.locked))
        if table:
            header = table.signer.header
            for seat in table.missing:
                if not header.players[seat].computer:
                    tell(LinkChanged("connecting", "awaiting", header.names[seat], invitations[0].command, seat))
            if not table.signer.has_begun and table.missing:
                self._notice(NotBegun(is_host=True, match_id=header.match_id))

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._announce)
            while True:
                self._addresses = await addresses_changed(self._endpoint.address, self._addresses)
                if not self._session.table or self._session.table.missing:
                    self.invite()

    async def _announce(self) -> None:
        bind, port = self._endpoint.address, self._endpoint.port
        while True:
            async with trio.open_nursery() as nursery:
                if announcement := self._announcement():
                    nursery.start_soon(
                        discovery.announce, announcement, bind, port, lambda: self._notice(NotAnnounced())
                    )
                while self._announcement() == announcement:
                    await self._session.changed.wait()
                nursery.cancel_scope.cancel()

    def _announcement(self) -> Announcement | None:
        """An open table, until it fills. After that a match's tag, while a guest is away or if it can be watched."""
        table, lobby, endpoint = self._session.table, self._session.lobby, self._endpoint
        rules = table.signer.header.rules if table else self._rules
        tag = discovery.tag_of(table.signer.header.match_id) if table else ""
        free = len(lobby.free) if isinstance(lobby, OpenLobby) else 0
        if not (table.signer.endpoint if table else endpoint).discovery or (table and table.signer.settled):
            return None
        if free or (table and endpoint.watchers):
            title = announced_rules(rules)
            return Announcement(self._name, title, endpoint.locked, tag, rules.players, free, endpoint.watchers)
        return Announcement(tag=tag) if table and table.missing else None
