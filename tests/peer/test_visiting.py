from dataclasses import replace
from functools import partial

import pytest

from p2pspite.net.addresses import Address
from p2pspite.net.errors import PasswordNeeded, RulesChanged
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.player import Listening, Lobby, Occupant, Seated
from p2pspite.peer.runtime import Runtime
from p2pspite.store.folder import Folder
from scripts.lab.duel import SHORT
from tests.peer.test_table import running
from tests.players import Puppet, raises


async def test_a_visitor_sees_the_rules_takes_no_seat_and_sits_down_only_to_those(tmp_path):
    rules = replace(SHORT, jokers=True)
    table, ours = OpenTable("Ann", rules, "plum"), Runtime(Folder(tmp_path / "b"))
    hosting = partial(
        start.host, runtime=Runtime(Folder(tmp_path / "a")), table=table, bind="127.0.0.1", port=0, announce=False
    )
    async with running(hosting, Puppet()) as host:
        at = [Address("127.0.0.1", (await host.next(Listening)).port)]
        with pytest.raises(PasswordNeeded):
            await start.visit(ours, Credentials("Bob"), at)
        assert await start.visit(ours, Credentials("Bob", "plum"), at) == Lobby(rules, (Occupant("Ann"), None), None)
        assert [lobby.seats for lobby in host.all(Lobby)] == [(Occupant("Ann"), None)]
        with raises(RulesChanged):
            await start.join(Puppet(), ours, Credentials("Bob", "plum", SHORT), at)
        assert not host.all(Seated) and not list(tmp_path.rglob("*.spite"))
        await host.next(Lobby, seats=(Occupant("Ann"), None))
        await host.next(Lobby, seats=(Occupant("Ann"), None))  # once Bob has come and gone
        joining = partial(start.join, runtime=ours, credentials=Credentials("Bob", "plum", rules), addresses=at)
        async with running(joining, Puppet()) as guest:
            assert (await guest.next(Seated)).rules == rules
