"""A real host on a loopback socket, and all sorts of callers."""

import errno
import os
import socket
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

import pytest
import trio

from p2pspite.net import handshake, tcp, tls
from p2pspite.net import password as passwords
from p2pspite.net.addresses import Address, OwnAddress
from p2pspite.net.channel import Channel
from p2pspite.net.errors import LinkDown, PasswordNeeded, UnknownMatch, WrongPassword, WrongTable
from p2pspite.net.handshake import hear_host
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.notices import AtAnotherMatch, NotBegun
from p2pspite.peer.player import (
    Changed,
    LinkChanged,
    Listening,
    Over,
    Quit,
    Rematch,
    RematchOffered,
    Resign,
    Seated,
    Turn,
)
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.start import resume_signer
from p2pspite.protocol.messages import (
    Admitted,
    Again,
    Claim,
    EntryMessage,
    First,
    Nonces,
    Pledge,
    Refusal,
    Reveal,
    Roster,
)
from p2pspite.store import files, verdicts
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder
from p2pspite.store.identity import identity_of, identity_path
from p2pspite.text.notices import new_key_warning
from scripts.lab.duel import SHORT, Duel
from scripts.lab.folders import folder_of
from tests.players import Puppet, raises
from tests.saying import said

NEWCOMER = Claim("player", "Eve")


class Obliging(Puppet):
    """Resigns as soon as it is asked for a move."""

    def tell(self, event):
        super().tell(event)
        if isinstance(event, Turn):
            self.do(Resign())


class Hasty(Puppet):
    """Resigns as soon as it is seated, which spares a deal."""

    def tell(self, event):
        super().tell(event)
        if isinstance(event, Seated):
            self.do(Resign())


@pytest.fixture
def before_sending(monkeypatch):
    """Takes a hook, which is awaited with the stream before either side sends a message."""

    def install(hook):
        send = Channel.send

        async def hooked(channel, message):
            await hook(channel.stream, message)
            await send(channel, message)

        monkeypatch.setattr(Channel, "send", hooked)

    return install


@pytest.fixture
def cut_at(before_sending):
    """Cuts the link in place of the nth message of a kind. Returns a list of all those of that kind."""

    def install(kind, nth=1):
        seen = []

        async def cut(stream, message):
            if isinstance(message, kind):
                seen.append(message)
                if len(seen) == nth:
                    await trio.aclose_forcefully(stream)

        before_sending(cut)
        return seen

    return install


def kept_in(home):
    """The matches of which a folder holds a record or a seed."""
    return {path.name[:64] for pattern in ("*.spite", "*.seed") for path in home.glob(pattern)}


@asynccontextmanager
async def running(run, player):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(run, player)
        yield player
        player.do(Quit())


@asynccontextmanager
async def hosting(home, password=None, port=0, kind=Puppet):
    table = OpenTable("Ann", SHORT, password)
    run = partial(start.host, runtime=Runtime(Folder(home)), table=table, bind="127.0.0.1", port=port, announce=True)
    async with running(run, kind()) as host:
        yield host, Address("127.0.0.1", (await host.next(Listening)).port)


def joining(home, address, password=None, kind=Puppet):
    return running(
        partial(
            start.join, runtime=Runtime(Folder(home)), credentials=Credentials("Bob", password), addresses=[address]
        ),
        kind(),
    )


def resuming(home, kind=Puppet, record=None):
    return running(partial(start.resume, signer=resume_signer(Runtime(Folder(home)), record), pace=0), kind())


async def turned_away(home, address, password=None):
    await start.join(Puppet(), Runtime(Folder(home)), Credentials("Eve", password), [address])


@asynccontextmanager
async def tunnel_to(address):
    stream, _ = await tcp.Tcp().dial(address)
    async with stream:
        yield await tls.as_guest(stream)


async def test_once_a_guest_is_seated_only_that_key_gets_the_seat_and_it_replaces_its_own_connection(tmp_path):
    async with hosting(tmp_path / "a") as (host, address), joining(tmp_path / "b", address) as guest:
        match_id = bytes.fromhex((await guest.next(Seated)).record.name[:64])
        await host.next(LinkChanged, state="up")
        for home in ("b", "e"):
            with raises(WrongTable) as refusal:
                await turned_away(tmp_path / home, address)
            assert "The table is full" in said(refusal.value)
        async with tunnel_to(address) as tunnel:
            await handshake.introduce(tunnel, identity_of(Folder(tmp_path / "e")), Claim("player", "Bob", match_id, 1))
            with pytest.raises(UnknownMatch):
                await hear_host(tunnel.channel, Admitted)
        assert [event.state for event in host.all(LinkChanged)] == ["up"]
        async with tunnel_to(address) as tunnel:
            await handshake.introduce(tunnel, identity_of(Folder(tmp_path / "b")), Claim("player", "Bob", match_id, 1))
            await hear_host(tunnel.channel, Admitted)
            await guest.next(LinkChanged, state="lost")
        await guest.next(LinkChanged, state="up")
    assert not list((tmp_path / "e").glob("*.spite"))


@pytest.mark.parametrize(("nth", "rosters"), [(1, 2), (2, 1)], ids=["its own", "the host's"])
async def test_a_guest_sits_afresh_if_its_first_entry_was_lost_but_not_if_only_the_hosts_was(
    tmp_path, cut_at, nth, rosters
):
    cut_at(First, nth)
    seen = cut_at(Roster, 0)
    async with (
        hosting(tmp_path / "a", kind=Hasty) as (host, address),
        joining(tmp_path / "b", address, kind=Hasty) as guest,
    ):
        assert (await host.next(Over)).fair and (await guest.next(Over)).fair
    assert len(seen) == rosters
    assert_both_keep(1, tmp_path, host, guest)


async def test_a_signature_meant_for_another_host_cannot_be_relayed(tmp_path):
    async with hosting(tmp_path / "a") as (_, address), tunnel_to(address) as tunnel:
        as_seen_by_the_victim = tls.Tunnel(tunnel.channel, Duel().identities[0].key, tunnel.opening)
        await handshake.introduce(as_seen_by_the_victim, identity_of(Folder(tmp_path / "b")), NEWCOMER)
        with pytest.raises(LinkDown):
            await tunnel.channel.receive()


@pytest.mark.parametrize("second_host", ["a", "e"])
async def test_a_guest_returns_only_to_its_own_table_and_says_so_if_another_is_there(tmp_path, second_host):
    async with hosting(tmp_path / "a") as (host, address), joining(tmp_path / "b", address) as guest:
        await guest.next(Changed)
    async with hosting(tmp_path / second_host, port=address.port) as (host, _):
        with raises(WrongTable) as refusal:
            await start.resume(Puppet(), resume_signer(Runtime(Folder(tmp_path / "b")), None), 0)
    assert ("Ann is at another match" if second_host == "a" else "Another table is at") in said(
        refusal.value
    ) and not host.all(Seated)


async def test_a_locked_table_takes_only_its_password_and_slows_wrong_guesses(tmp_path, monkeypatch):
    waits, sleep = [], trio.sleep

    async def noted(seconds):
        is_for_a_guess = sys._getframe(1).f_globals["__name__"] == passwords.__name__
        waits.extend([seconds] * is_for_a_guess)
        await sleep(0 if is_for_a_guess else seconds)

    monkeypatch.setattr(trio, "sleep", noted)
    async with hosting(tmp_path / "a", "plüm") as (host, address):
        with raises(PasswordNeeded):
            await turned_away(tmp_path / "b", address)
        with raises(WrongPassword):
            await turned_away(tmp_path / "b", address, "plum")
        assert waits == [passwords.WRONG_GUESS_SECONDS] and not list(tmp_path.rglob("*.spite"))
        async with joining(tmp_path / "b", address, "plu\u0308m") as guest:
            assert (await guest.next(Seated)).check_code == (await host.next(Seated)).check_code


async def test_the_password_is_bound_to_the_hosts_key(tmp_path):
    async with hosting(tmp_path / "a", "plum") as (_, address), tunnel_to(address) as tunnel:
        identity = identity_of(Folder(tmp_path / "b"))
        await handshake.introduce(tunnel, identity, replace(NEWCOMER, has_password=True))
        relayed = tls.Tunnel(tunnel.channel, Duel().identities[0].key, tunnel.opening)
        with pytest.raises(WrongPassword):
            await passwords.give_password(relayed, identity.key, "plum")


async def test_browsers_scanners_garbage_and_500_idle_connections_do_not_keep_the_guest_out(tmp_path):
    noises = [
        b"GET / HTTP/1.1\r\n\r\n",
        b"",
        os.urandom(3000),
        tls.GREETING + os.urandom(300),
        b"p2pspite\0\7\0\7\r\n",
    ]
    async with hosting(tmp_path / "a") as (host, address):
        for noise in noises:
            async with (await tcp.Tcp().dial(address))[0] as stream:
                await stream.send_all(noise)
        async with tunnel_to(address) as tunnel:
            await tunnel.channel.stream.send_all((2049).to_bytes(4))
            with pytest.raises(LinkDown):
                await tunnel.channel.receive()
        idle = [socket.socket() for _ in range(500)]
        try:
            for caller in idle:
                caller.connect((address.host, address.port))
                caller.setblocking(False)
                await trio.lowlevel.checkpoint()
            async with joining(tmp_path / "b", address) as guest:
                await guest.next(LinkChanged, state="up")
                assert sum(map(is_open, idle)) <= handshake.MOST_PENDING
        finally:
            for caller in idle:
                caller.close()
    assert len(host.all(Seated)) == 1


def is_open(caller):
    with suppress(ConnectionError):
        try:
            caller.recv(1)
        except BlockingIOError:
            return True
    return False


async def test_a_rematch_is_a_new_record_over_the_same_link_and_a_known_name_with_a_new_key_gets_a_warning(tmp_path):
    async with (
        hosting(tmp_path / "a", kind=Obliging) as (host, address),
        joining(tmp_path / "b", address, kind=Obliging) as guest,
    ):
        for first, second in ((host, guest), (guest, host)):
            assert (await first.next(Over)).can_rematch and (await second.next(Over)).can_rematch
            first.do(Rematch())
            await second.next(RematchOffered)
            second.do(Rematch())
        assert (await host.next(Over)).fair and (await guest.next(Over)).fair
    assert [event.state for event in guest.all(LinkChanged)] == ["connecting", "up"]
    assert [verdicts.recall(Folder(tmp_path / "b"), one.record).status for one in guest.all(Seated)] == ["fair"] * 3
    assert len({one.record for one in host.all(Seated)}) == 3 and not any(one.new_keys for one in host.all(Seated))

    async with hosting(tmp_path / "a") as (host, address), joining(tmp_path / "e", address):
        assert "Bob has come with a new key" in new_key_warning(await host.next(Seated))


@asynccontextmanager
async def after_a_match(path):
    async with hosting(path / "a", kind=Hasty) as (host, address), joining(path / "b", address, kind=Hasty) as guest:
        assert (await host.next(Over)).can_rematch and (await guest.next(Over)).can_rematch
        yield host, guest


def assert_both_keep(count, path, host, guest):
    """That many matches, each of them fair and the same bytes on both sides, and nothing else."""
    assert len(kept_in(path / "a")) == count and kept_in(path / "a") == kept_in(path / "b")
    assert len(host.all(Seated)) == count
    for ours, theirs in zip(host.all(Seated), guest.all(Seated), strict=True):
        assert ours.record.read_bytes() == theirs.record.read_bytes() and verdicts.check(ours.record).status == "fair"


@pytest.mark.parametrize("lost", [Pledge, Again, Roster, Reveal, Nonces])
async def test_a_cut_before_the_guest_has_committed_to_a_rematch_leaves_no_trace_of_it(tmp_path, cut_at, lost):
    async with after_a_match(tmp_path) as (host, guest):
        cut = cut_at(lost)
        guest.do(Rematch())
        if lost is not Pledge:
            await host.next(RematchOffered)
            host.do(Rematch())
        for player in (host, guest):
            await player.next(LinkChanged, state="lost")
    assert len(cut) == 1
    assert_both_keep(1, tmp_path, host, guest)


@pytest.mark.parametrize(("lost", "nth"), [(First, 2), (EntryMessage, 1)], ids=["the host's commitment", "the next"])
async def test_a_rematch_that_the_host_has_saved_is_played_in_spite_of_a_cut(tmp_path, cut_at, lost, nth):
    async with after_a_match(tmp_path) as (host, guest):
        cut_at(lost, nth)
        guest.do(Rematch())
        await host.next(RematchOffered)
        host.do(Rematch())
        assert (await host.next(Over)).fair and (await guest.next(Over)).fair
    assert [event.state for event in guest.all(LinkChanged)][-1] == "up" and len(host.all(LinkChanged)) > 1
    assert_both_keep(2, tmp_path, host, guest)


async def test_a_rematch_that_both_have_saved_goes_on_though_the_guest_never_heard_of_that(tmp_path, before_sending):
    saved, firsts = trio.Event(), []

    async def hold(_, message):
        firsts.extend([message] * isinstance(message, First))
        if len(firsts) == 2 and not saved.is_set():
            saved.set()
            await trio.sleep_forever()

    with trio.CancelScope() as killing:
        async with after_a_match(tmp_path) as (host, guest):
            before_sending(hold)
            for player in (host, guest):
                player.do(Rematch())
            await saved.wait()
            killing.cancel()
    assert len(guest.all(Seated)) == 1
    async with resuming(tmp_path / "a", Hasty) as host, resuming(tmp_path / "b", Hasty) as guest:
        assert (await host.next(Over)).fair and (await guest.next(Over)).fair
    assert len(kept_in(tmp_path / "a")) == 2 and kept_in(tmp_path / "a") == kept_in(tmp_path / "b")


async def test_a_guest_whose_host_dies_before_the_deal_is_told_and_is_seated_when_it_hosts_again(
    tmp_path, before_sending
):
    async def die(_, message):
        if isinstance(message, First) and not killing.cancel_called:
            killing.cancel()
            await dead.wait()

    async def host_and_die(task_status):
        with killing:
            async with hosting(tmp_path / "a") as (_, address):
                task_status.started(address)
                await trio.sleep_forever()
        dead.set()

    killing, dead = trio.CancelScope(), trio.Event()
    before_sending(die)
    async with trio.open_nursery() as nursery:
        address = await nursery.start(host_and_die)
        async with joining(tmp_path / "b", address) as guest:
            await guest.next(LinkChanged, state="lost")
            await guest.next(NotBegun)
            async with hosting(tmp_path / "a", port=address.port):
                await guest.next(Changed)
    assert len(kept_in(tmp_path / "b")) == 1 and kept_in(tmp_path / "a") == kept_in(tmp_path / "b")


async def test_a_folder_that_cannot_be_written_is_refused_before_listening(tmp_path, monkeypatch):
    identity_of(Folder(tmp_path))

    def full(_):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(files, "sync", full)
    with raises(StoreError):
        await start.host(host := Puppet(), Runtime(Folder(tmp_path)), OpenTable("Ann", SHORT), "127.0.0.1", 0, False)
    assert not host.events


async def test_a_lobby_follows_the_machines_addresses(tmp_path, monkeypatch):
    async def changed(_, since):
        return wifi if since != wifi else await trio.sleep_forever()

    wifi = [OwnAddress("192.0.2.7", "lan")]
    monkeypatch.setattr(tcp.Tcp, "addresses_changed", staticmethod(changed))
    async with hosting(tmp_path) as (host, address):
        [invitation] = (await host.next(Listening)).invitations
    assert invitation.command == f"p2pspite join 192.0.2.7:{address.port}"


@pytest.mark.parametrize("same_port", [True, False])
async def test_two_who_have_resumed_different_matches_are_each_told(tmp_path, monkeypatch, same_port):
    monkeypatch.setattr("p2pspite.peer.guest.LONGEST_PAUSE", 0.05)
    ours, theirs = (Duel(label=label).until_due(0, "shuffle") for label in "xy")
    async with resuming(tmp_path / "a", record=folder_of(ours, 0, tmp_path / "a", port=0)) as host:
        port = (await host.next(Listening)).port
        folder_of(ours, 1, tmp_path / "b", port)
        with socket.socket() as nobody:
            nobody.bind(("127.0.0.1", 0))
            record = folder_of(theirs, 1, tmp_path / "b", port if same_port else nobody.getsockname()[1])
            if same_port:
                with raises(WrongTable) as refusal:
                    await start.resume(Puppet(), resume_signer(Runtime(Folder(record.parent)), record), 0)
                assert f"p2pspite resume {record.name[:8]}" in said(refusal.value)
            else:
                async with resuming(record.parent, record=record) as guest:
                    assert await guest.next(AtAnotherMatch) == AtAnotherMatch(0, theirs.header.match_id)
        assert await host.next(AtAnotherMatch) == AtAnotherMatch(1, ours.header.match_id)


@asynccontextmanager
async def impostor(home, act):
    """A host with a key of its own, which does `act` with each tunnel."""
    identity, listeners = identity_of(Folder(home)), await tcp.listen("127.0.0.1", 0)

    async def answer(stream, _):
        context = tls.host_context(identity_path(Folder(home)))
        with suppress(LinkDown):
            await act(await tls.as_host(stream, context, identity.key, await tls.greet_guest(stream, bytes(32))))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(tcp.serve, listeners, answer)
        yield Address("127.0.0.1", tcp.port_of(listeners))
        nursery.cancel_scope.cancel()


async def test_a_returning_guest_does_not_even_name_its_match_to_another_key(tmp_path):
    heard = []

    async def listen(tunnel):
        heard.append(await handshake.identify(tunnel))
        await tunnel.channel.send(Refusal("unknown"))

    async with impostor(tmp_path / "e", listen) as address:
        record = folder_of(Duel().until_due(0, "shuffle"), 1, tmp_path / "b", address.port)
        with raises(WrongTable):
            await start.resume(Puppet(), resume_signer(Runtime(Folder(record.parent)), record), 0)
    assert heard == []


async def test_a_hello_that_was_signed_for_another_challenge_cannot_be_replayed(tmp_path):
    async with hosting(tmp_path / "a") as (_, address), tunnel_to(address) as old, tunnel_to(address) as tunnel:
        await handshake.introduce(replace(tunnel, opening=old.opening), identity_of(Folder(tmp_path / "b")), NEWCOMER)
        with pytest.raises(LinkDown):
            await tunnel.channel.receive()


async def test_a_host_that_only_pretends_to_know_the_password_is_found_out(tmp_path):
    async def pretend(tunnel):
        key, _ = await handshake.identify(tunnel)
        await tunnel.channel.send(passwords.SpakeSide("host", "a guess", tunnel.host_key, key).message)
        await tunnel.channel.receive()
        await tunnel.channel.send(await tunnel.channel.receive())  # the guest's own confirmation, reflected

    async with impostor(tmp_path / "e", pretend) as address:
        with raises(WrongPassword):
            await turned_away(tmp_path / "b", address, "plum")
