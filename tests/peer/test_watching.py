"""Watchers, and what a host announces."""

import pytest
import trio

from p2pspite.net import discovery
from p2pspite.net.errors import HostOutOfReach, PasswordNeeded, WatcherRefused, WrongPassword
from p2pspite.peer.host import Host, OpenTable
from p2pspite.peer.notices import WatchersNeedPassword
from p2pspite.peer.player import (
    Changed,
    Chat,
    Cheated,
    LinkChanged,
    Lobby,
    Over,
    Rematch,
    Resign,
    Seated,
    SendChat,
    Turn,
    Watching,
)
from p2pspite.peer.session import Session
from p2pspite.protocol.entries import ResignEntry
from p2pspite.protocol.messages import ChatMessage, Claim, EntryMessage, Head, HeaderMessage, Resigning
from p2pspite.protocol.referee import Referee
from p2pspite.store.seed_file import Endpoint
from scripts.lab.duel import Duel
from tests.peer.room import HERE, PAIR, PARTNERS, dealt, quiet, speech

EVE = Duel(PARTNERS).identities[3]


async def refusal_of(watcher):
    failure = await watcher.end()
    assert isinstance(failure, WatcherRefused)
    return failure.why


async def test_watchers_are_refused_unless_the_host_allows_them(room, autojump_clock):
    await room.host()
    assert await refusal_of(room.watch()) == "no-watchers"


async def test_the_seventeenth_watcher_is_refused_until_one_has_gone(room, autojump_clock):
    ann = await room.host(watchers=True)
    first, *_ = [await room.call(EVE, Claim("watcher", f"Eve {number}")) for number in range(16)]
    assert await refusal_of(room.watch()) == "many-watchers"
    first.link.close()
    await quiet()
    await room.watch().next(Lobby)
    await ann.next(Watching, names=(*(f"Eve {number}" for number in range(1, 16)), "Wes"))


async def test_a_locked_host_that_has_resumed_admits_no_watcher_until_it_is_given_the_password(room, autojump_clock):
    [ann] = await room.take_up(Duel(PAIR).until_due(1, "shuffle"), 0, watchers=True, locked=True)
    assert ann.all(WatchersNeedPassword)
    for password in (None, "swordfish"):
        assert await refusal_of(room.watch(password=password)) == "no-password"
    await ann.kill()
    await room.resume("Ann", "swordfish").next(Seated)
    assert isinstance(await room.watch().end(), PasswordNeeded)
    assert isinstance(await room.watch(password="herring").end(), WrongPassword)
    await room.watch(password="swordfish").next(Seated)


async def test_a_watcher_follows_from_the_lobby_through_the_match_and_into_the_rematch(room, autojump_clock):
    ann, wes = await room.host(PAIR, watchers=True), room.watch()
    assert (await wes.next(Lobby)).seat is None
    bob = await room.sit("Bob")
    for _ in range(2):
        seated, watching = await bob.next(Seated), await wes.next(Seated)
        assert (watching.seat, watching.role, watching.check_code) == (None, "watcher", seated.check_code)
        bob.do(Resign())
        for program in (ann, bob, wes):
            over = await program.next(Over)
            assert (over.outcome.winner, over.fair, over.can_rematch) == (0, True, program is not wes)
        if len(wes.all(Over)) == 1:
            ann.do(Rematch())
            bob.do(Rematch())
    assert wes.kept == []


async def test_a_late_watcher_is_told_the_game_from_its_start_and_goes_on_through_the_hosts_restart(
    room, autojump_clock
):
    duel = dealt(2)
    ann, bob, cy = await room.take_up(duel, 0, 1, 2, watchers=True)
    late = await (wes := room.watch()).next(Changed)
    referee = Referee(duel.header)
    events = tuple(event for signed in duel.log for event in referee.judge(signed, proven=True).events)
    assert late == Changed(referee.game.engine.onlooker_view(), events, late=True)
    await ann.kill()
    await wes.next(LinkChanged, state="lost", seat=0)
    ann, told = room.resume("Ann"), len(bob.all(Changed))
    await wes.next(LinkChanged, state="up", seat=0)
    cy.do(Resign())
    await ann.next(Turn)
    await quiet()
    assert [one.events for one in wes.all(Changed)[1:]] == [one.events for one in bob.all(Changed)[told:]] != []
    assert len(wes.all(Seated)) == 1


async def test_a_watcher_is_named_to_every_player_and_neither_reads_nor_writes_chat(room, autojump_clock):
    duel = dealt(0)
    _, bob, _ = players = await room.take_up(duel, 0, 1, 2, watchers=True)
    eve = await room.call(EVE, Claim("watcher", "Eve\x1b[2J"))
    for player in players:
        [name] = (await player.next(Watching)).names
        assert name.startswith("Eve") and name.isprintable()
    bob.do(SendChat("a secret"))
    bob.do(Resign())
    await quiet()
    eve.send(speech(duel, 2, 1, "even with a player's key"))
    for player in players:
        await player.next(Watching, names=())
        assert player.chat == [(1, "a secret")]
    assert eve.is_closed and eve.all(EntryMessage) and not eve.all(ChatMessage | Resigning)


async def test_a_table_for_two_names_its_watchers_too(room, autojump_clock):
    players = await room.take_up(Duel(PAIR).until_due(0, "move"), 0, 1, watchers=True)
    wes = room.watch()
    for player in players:
        await player.next(Watching, names=("Wes",))
    await wes.quit()
    for player in players:
        await player.next(Watching, names=())
        assert player.chat == []


async def test_a_watcher_that_stops_reading_is_dropped_and_costs_the_players_no_time(room, autojump_clock):
    ann, bob, _ = await room.take_up(dealt(0), 0, 1, 2, watchers=True)
    await room.call(EVE, Claim("watcher", "Eve"))
    await bob.next(Watching, names=("Eve",))
    room.stall("Eve")
    since = trio.current_time()
    ann.do(Resign())
    await bob.next(Turn)
    assert trio.current_time() == since
    await bob.next(Watching, names=())
    assert 20 <= trio.current_time() - since <= 21


async def watched_pair(room):
    players = await room.take_up(Duel(PAIR).until_due(0, "move"), 0, 1, watchers=True)
    await (wes := room.watch()).next(Changed)
    return *players, wes


async def test_a_watcher_whose_link_stalls_at_the_end_gives_up_and_claims_no_audit(room, autojump_clock):
    ann, _, wes = await watched_pair(room)
    room.stall("Wes")
    ann.do(Resign())
    await ann.next(Over)
    await ann.quit()
    assert isinstance(await wes.end(), HostOutOfReach) and [over.fair for over in wes.all(Over)] == [None]


@pytest.mark.parametrize("is_host_there", [True, False])
async def test_a_watcher_cut_off_after_the_match_sees_the_rematch_or_is_told_that_the_host_has_gone(
    room, autojump_clock, is_host_there
):
    ann, bob, wes = await watched_pair(room)
    ann.do(Resign())
    await wes.next(Over)
    if is_host_there:
        room.cut("Wes")
        ann.do(Rematch())
        bob.do(Rematch())
        assert (await wes.next(Seated)).check_code == ann.all(Seated)[1].check_code
    else:
        await ann.kill()
        await trio.sleep(65)
        assert wes.all(LinkChanged)[-1] == LinkChanged("left", "gone", "Ann", seat=0) and await wes.quit() is None


async def test_a_host_can_show_a_watcher_a_false_ending(room, autojump_clock):
    """This is a limit, and protocol.md says so. Such an ending is never shown as audited."""
    duel, next_caller = Duel(PAIR).until_due(0, "shuffle"), room.script_the_host()
    true = duel.fork().give_up(but=0)
    wes, far = room.watch(), await next_caller()
    far.send(HeaderMessage(duel.header.encode()), Head(duel.header.match_id, 0, duel.header.match_id))
    far.entries(*duel.log, duel.sign(ResignEntry()))
    over = await wes.next(Over)
    assert (true.referee.result.winner, over.outcome.winner, over.fair) == (0, 1, None) and not wes.all(Cheated | Chat)


@pytest.mark.parametrize("watchers", [False, True])
async def test_a_table_in_play_is_never_announced_without_its_match(room, autojump_clock, watchers):
    async def hosting(me):
        machine, endpoint = me.runtime, Endpoint("host", HERE.host, HERE.port, True, watchers=watchers)
        assert machine.identity  # which makes the certificate
        await Host(Session(me), machine, endpoint, OpenTable("Ann", PARTNERS)).run()

    room.callers_are_remote = True
    ann = room.run("Ann", hosting)
    await ann.next(Lobby)
    for name in ("Bob", "Cy"):
        await room.sit(name)
        await quiet()
    assert [(one.tag, one.free, one.watchers) for one in room.announced] == [("", n, watchers) for n in (3, 2, 1)]
    room.announced.clear()
    room.hold_at("Bob", EntryMessage)  # which spares the deal
    await (di := await room.sit("Di")).next(Seated)
    await quiet()
    assert len(room.announced) == watchers
    await di.kill()
    await quiet()
    tag = discovery.tag_of(bytes.fromhex(ann.record.name[:64]))
    assert [(one.tag, one.free, one.watchers) for one in room.announced] == [(tag, 0, watchers)]
