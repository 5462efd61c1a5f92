"""Who may sit, watch, and read who is seated."""

import ifaddr
import pytest
import trio

from p2pspite.net.addresses import is_nearby
from p2pspite.net.errors import SentAway, TableClosed, TableFull, TooFar
from p2pspite.peer import start
from p2pspite.peer.admission import MOST_WAITING
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.notices import FarCaller, NotLetInYet
from p2pspite.peer.player import (
    AnswerRequest,
    Chat,
    JoinRequests,
    LinkChanged,
    Lobby,
    Occupant,
    SeatComputer,
    Seated,
    SendChat,
    TurnAway,
    Watching,
)
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.messages import Admitted, Claim, LobbyMessage, Ping, Refusal, Waiting
from p2pspite.store import known
from p2pspite.store.identity import identity_of
from scripts.lab.duel import Duel
from tests.net.adapters import plug_in
from tests.peer.room import HERE, PAIR, PARTNERS, THREE, quiet

FAR = "203.0.113.9"


@pytest.fixture(autouse=True)
def machine(monkeypatch):
    return plug_in(monkeypatch, {"eth0": ["192.168.7.1"]})


def key_of(room, name):
    return identity_of(room.folder(name), lambda size: name.encode().ljust(size)).key


def names_at(host):
    return [seat and seat.name for seat in host.all(Lobby)[-1].seats]


def waiting_at(host):
    return [request.name for request in host.all(JoinRequests)[-1].requests]


async def answer(host, let_in):
    await quiet()
    [request] = host.all(JoinRequests)[-1].requests
    host.do(AnswerRequest(request.number, let_in))
    await quiet()
    return request


async def look(room, name, password=None):
    """The seats as a visitor sees them, or why it is refused."""

    async def visit(me):
        me.tell(await start.visit(me.runtime, Credentials(name, password), [HERE]))

    return await (visitor := room.run(name, visit)).end() or [seat and seat.name for seat in visitor.events[0].seats]


async def test_an_unknown_key_waits_and_learns_nothing_until_it_is_let_in(room, autojump_clock):
    room.addresses["Mum"] = "192.168.7.9"
    ann, bob = await room.host(THREE, can_ask=True), room.join("Bob")
    await answer(ann, True)
    await (mum := room.join("Mum")).next(NotLetInYet)
    bob.do(SendChat("who is that?"))
    await trio.sleep(300)
    assert names_at(ann) == names_at(bob) == ["Ann", "Bob", None] and not mum.all(Lobby | Chat)
    assert {type(message) for message in room.on_wire("Mum", object)[1:]} == {Admitted, Waiting, Ping}
    request = await answer(ann, True)
    assert (request.name, request.address, request.to_watch) == ("Mum", "192.168.7.9", False)
    assert request.fingerprint == fingerprint(key_of(room, "Mum")) and waiting_at(ann) == []
    assert (await mum.next(Seated)).names == ("Ann", "Bob", "Mum")


async def test_a_stranger_who_comes_first_keeps_nobody_known_from_the_last_seat(room, autojump_clock):
    known.meet(room.folder("Ann"), "Robert", key_of(room, "Bob"))
    known.meet(room.folder("Ann"), "Mum", key_of(room, "The real one"))
    ann = await room.host(PAIR, can_ask=True)
    await (mum := room.join("Mum")).next(NotLetInYet)
    assert (await (bob := room.join("Bob")).next(Seated)).names == ("Ann", "Bob") and not bob.all(NotLetInYet)
    assert isinstance(await mum.end(), TableFull) and waiting_at(ann) == []


async def test_a_known_key_cannot_take_a_name_that_is_known_with_another(room, autojump_clock):
    known.meet(room.folder("Ann"), "Eve", key_of(room, "Eve"))
    known.meet(room.folder("Ann"), "Mum", key_of(room, "The real one"))
    ann = await room.host(PAIR, can_ask=True)
    await room.join("Mum", home="Eve").next(NotLetInYet)
    assert not ann.all(Seated)


async def test_a_watcher_who_is_refused_a_seat_has_to_ask_again(room, autojump_clock):
    ann, wes = await room.host(THREE, can_ask=True, watchers=True), room.watch()
    await answer(ann, True)
    await wes.next(Lobby)
    await wes.quit()
    await (wes := room.join("Wes")).next(NotLetInYet)
    await answer(ann, False)
    assert isinstance(await wes.end(), SentAway)
    await room.watch().next(NotLetInYet)


async def test_whoever_has_played_here_sits_at_once_next_time(room, autojump_clock):
    ann, bob = await room.host(PAIR, can_ask=True), room.join("Bob")
    await answer(ann, True)
    await ann.next(Seated)
    for program in (bob, ann):
        await program.quit()
    ann = await room.host(THREE, can_ask=True)
    await room.sit("Bob")
    assert not ann.all(JoinRequests)


@pytest.mark.parametrize(("can_ask", "password"), [(True, "plum"), (False, None)], ids=["password", "script"])
async def test_nobody_is_asked_about_at_a_locked_table_or_a_scripts(room, autojump_clock, can_ask, password):
    ann = await room.host(THREE, can_ask=can_ask, password=password, watchers=True)
    await room.sit("Bob", password=password)
    await room.watch(password=password).next(Lobby)
    assert await look(room, "Vi", password) == ["Ann", "Bob", None] and not ann.all(JoinRequests)


async def test_a_stranger_who_is_refused_is_told_so_and_marked_when_it_comes_again(room, autojump_clock):
    ann = await room.host(PAIR, can_ask=True)
    for is_again in (False, True):
        mum = room.join("Mum")
        assert (await answer(ann, False)).was_turned_away == is_again
        assert isinstance(await mum.end(), SentAway) and not mum.all(Lobby)
    assert len(ann.all(Lobby)) == 1


@pytest.mark.parametrize("password", [None, "plum"])
@pytest.mark.parametrize("can_ask", [False, True])
async def test_a_key_that_is_turned_away_stays_out_unless_the_host_lets_it_in(room, autojump_clock, can_ask, password):
    known.meet(room.folder("Ann"), "Bob", key_of(room, "Bob"))
    ann = await room.host(THREE, can_ask=can_ask, password=password, watchers=True)
    bob = await room.sit("Bob", password=password)
    ann.do(TurnAway(1))
    assert isinstance(await bob.end(), SentAway)
    watcher = room.watch("Bob", password)
    if can_ask:
        assert (await answer(ann, False)).was_turned_away
    assert isinstance(await watcher.end(), SentAway) and not watcher.all(Lobby)
    bob = room.join("Robert", password, home="Bob")
    await quiet()
    assert names_at(ann) == ["Ann", None, None]
    if can_ask:
        assert (await answer(ann, True)).was_turned_away and names_at(ann) == ["Ann", "Robert", None]
    else:
        assert isinstance(await bob.end(), SentAway)


async def test_one_who_was_let_in_and_drops_is_not_asked_about_again(room, autojump_clock):
    ann, bob = await room.host(THREE, can_ask=True), room.join("Bob")
    await answer(ann, True)
    room.cut("Bob")
    await bob.next(LinkChanged, state="lost")
    await bob.next(Lobby)
    assert len(bob.all(NotLetInYet)) == 1


@pytest.mark.parametrize("let_in", [False, True])
async def test_an_unknown_watcher_waits_too_even_at_a_resumed_match(room, autojump_clock, let_in):
    room.store(Duel(PAIR).until_due(1, "shuffle"), 0, watchers=True)
    await (ann := room.resume("Ann", can_ask=True)).next(Seated)
    await (wes := room.watch()).next(NotLetInYet)
    await trio.sleep(30)
    assert not wes.all(Seated | Lobby) and not ann.all(Watching)
    assert (await answer(ann, let_in)).to_watch
    if let_in:
        await wes.next(Seated)
        await ann.next(Watching, names=("Wes",))
    else:
        assert isinstance(await wes.end(), SentAway) and not wes.all(Seated)


@pytest.mark.parametrize("was_turned_away", [False, True])
async def test_leave_to_watch_is_no_leave_to_sit(room, autojump_clock, was_turned_away):
    ann = await room.host(PAIR, can_ask=True, watchers=True)
    if was_turned_away:
        wes = room.join("Wes")
        await answer(ann, False)
        assert isinstance(await wes.end(), SentAway)
        known.meet(ann.folder, "Wes", key_of(room, "Wes"))
    wes = room.watch()
    await answer(ann, True)
    await wes.next(Lobby)
    await room.join("Wes").next(NotLetInYet)
    assert names_at(ann) == ["Ann", None]


async def test_a_visitor_who_would_have_to_wait_reads_no_guests_name_or_key(room, autojump_clock):
    for name in ("Bob", "Cy"):
        known.meet(room.folder("Ann"), name, key_of(room, name))
    ann = await room.host(PARTNERS, can_ask=True)
    await room.sit("Bob")
    assert await look(room, "Mum") == ["Ann", "?", None, None] and not ann.all(JoinRequests)
    assert key_of(room, "Bob") not in [seat.key for seat in room.on_wire("Mum", LobbyMessage)[0].seats if seat]
    assert await look(room, "Cy") == ["Ann", "Bob", None, None]


@pytest.mark.parametrize("role", ["join", "watch"])
async def test_a_request_goes_when_its_caller_does_and_a_caller_when_the_host_does(room, autojump_clock, role):
    ann = await room.host(PAIR, can_ask=True, watchers=True)
    await (mum := getattr(room, role)("Mum")).next(NotLetInYet)
    await (dad := getattr(room, role)("Dad")).next(NotLetInYet)
    late = AnswerRequest(ann.all(JoinRequests)[-1].requests[0].number, True)
    await mum.quit()
    await quiet()
    ann.do(late)
    await quiet()
    assert waiting_at(ann) == ["Dad"] and not dad.all(Lobby)
    await ann.quit()
    assert isinstance(await dad.end(), TableClosed) and trio.current_time() < 1


async def test_one_who_is_let_in_after_the_last_seat_has_gone_is_told_that_the_table_is_full(room, autojump_clock):
    ann = await room.host(PAIR, can_ask=True)
    await (mum := room.join("Mum")).next(NotLetInYet)
    ann.do(SeatComputer(1, "easy"))
    ann.do(AnswerRequest(1, True))
    assert isinstance(await mum.end(), TableFull)
    assert ann.all(Lobby)[-1].seats[1] == Occupant("Computer (easy)", True)


async def test_a_crowd_from_one_address_pushes_nobody_else_out_of_the_queue(room, autojump_clock):
    room.addresses["Bob"] = "192.168.7.9"
    ann = await room.host(PAIR, can_ask=True)
    await room.join("Bob").next(NotLetInYet)
    crowd = [await room.call(Duel(PAIR).identities[1], Claim("player", f"Eve\x1b{n}")) for n in range(MOST_WAITING)]
    await quiet()
    assert len(waiting := waiting_at(ann)) == MOST_WAITING and waiting[0] == "Bob"
    assert crowd[0].all(Refusal) == [Refusal("full")] and all(name.isprintable() for name in waiting)


@pytest.mark.parametrize("can_ask", [False, True])
async def test_a_public_address_gets_no_seat_no_view_and_no_names_without_a_password(room, autojump_clock, can_ask):
    room.addresses["Mum"] = FAR
    known.meet(room.folder("Ann"), "Mum", key_of(room, "Mum"))
    ann = await room.host(THREE, can_ask=can_ask, watchers=True)
    failures = await room.join("Mum").end(), await room.watch("Mum").end(), await look(room, "Mum")
    assert [type(failure) for failure in failures] == [TooFar] * 3
    assert room.on_wire("Mum", Refusal | Admitted | LobbyMessage) == [Refusal("far")] * 3
    assert ann.all(FarCaller) == [FarCaller(FAR)] and not ann.all(JoinRequests)


async def test_a_public_address_sits_with_the_password_and_returns_by_its_key(room, autojump_clock):
    room.addresses["Bob"] = FAR
    ann, bob = await room.table(PAIR, password="plum", can_ask=True)
    await ann.kill()
    await bob.next(LinkChanged, state="lost")
    ann = room.resume("Ann")
    await bob.next(LinkChanged, state="up")
    assert not ann.all(FarCaller | JoinRequests)


@pytest.mark.parametrize(
    "address",
    "10.8.0.2 172.31.0.9 192.168.1.5 ::ffff:192.168.1.5 169.254.3.4 100.101.102.103 fd7a:115c:a1e0::1 fe80::1%eth0 ::1 "
    "198.51.100.200".split(),
)
async def test_private_and_vpn_ranges_and_the_hosts_own_networks_need_no_password(
    room, autojump_clock, machine, address
):
    machine["campus"], room.addresses["Bob"] = ["198.51.100.7"], address
    await room.host(THREE)
    assert (await room.sit("Bob")).all(Lobby)[0].seat == 1


@pytest.mark.parametrize(
    ("own", "prefix", "caller", "is_near"),
    [
        ("198.51.100.7", 24, "198.51.101.7", False),
        ("198.51.100.7", 24, "::ffff:203.0.113.9", False),
        ("198.51.100.7", 0, FAR, False),
        ("192.168.7.1", 24, "172.32.0.1", False),
        ("192.168.7.1", 24, "", False),
        ("2001:db8:1:2::5", 128, "2001:db8:1:2::9", True),
        ("2001:db8:1:2::5", 32, "2001:db8:1:3::9", False),
        ("2001:0:c633:6407::5", 64, "2001:0:c633:6407::9", False),  # Teredo
    ],
)
def test_an_own_network_is_never_taken_wider_than_it_can_be(monkeypatch, own, prefix, caller, is_near):
    given = ifaddr.IP((own, 0, 0) if ":" in own else own, prefix, "eth0")
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("eth0", "eth0", [given], 1)])
    assert is_nearby(caller) == is_near
