"""Why a seat has gone, and closing a match for good."""

from functools import cache

import pytest
import trio

from p2pspite.net.errors import MatchClosed, TableClosed
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import LinkChanged, Lobby, Over, Resign, Seated, SendChat, Turn
from p2pspite.protocol.entries import ResignEntry
from p2pspite.protocol.messages import Bye, Done, Hello, Refusal
from p2pspite.store import files, matches
from p2pspite.store.errors import NoMatch, StoreError
from p2pspite.store.identity import identity_of
from scripts.lab.duel import Duel
from tests.peer.room import NAMES, PAIR, PARTNERS, THREE, dealt, quiet
from tests.players import full_disk


@cache
def to_move(rules):
    return dealt() if rules == THREE else Duel(rules).until_due(0, "move")


def lost_by_the_host():
    """Only the host's seed is missing."""
    duel = to_move(PAIR).fork()
    duel.add(ResignEntry())
    return duel.until_due(0, "seed")


def is_abandoned(program):
    return any(program.folder.path.glob("*.abandoned"))


def has_nothing_to_resume(program):
    try:
        return not list(matches.to_resume(program.folder, None))
    except NoMatch:
        return True


async def watched(room, duel):
    """Everybody, with the watcher last."""
    programs = await room.take_up(duel, *duel.header.rules.seats, watchers=True)
    await (wes := room.watch()).next(Seated)
    await quiet()
    return [*programs, wes]


async def part(program, reason, monkeypatch):
    if reason != "stopped":
        assert await program.quit(for_good=reason == "closed") is None
        return
    with monkeypatch.context() as patch:
        patch.setattr(files, "replace", full_disk)
        program.do(SendChat("this needs the disk"))
        assert isinstance(await program.end(), StoreError)


@pytest.mark.parametrize("rules", [PAIR, THREE], ids=["two", "three"])
@pytest.mark.parametrize("reason", ["quit", "stopped", "closed"])
async def test_everybody_is_told_why_a_guest_has_gone_and_keeps_the_match(
    room, autojump_clock, monkeypatch, rules, reason
):
    others = await watched(room, to_move(rules))
    await part(bob := others.pop(1), reason, monkeypatch)
    for program in others:
        assert await program.next(LinkChanged, state="left") == LinkChanged("left", reason, "Bob", seat=1)
        assert not program.ended.is_set() and not is_abandoned(program)
    assert room.on_wire("Bob", Bye) == [Bye(reason)]
    assert is_abandoned(bob) == has_nothing_to_resume(bob) == (reason == "closed")


@pytest.mark.parametrize("rules", [PAIR, THREE], ids=["two", "three"])
@pytest.mark.parametrize("reason", ["quit", "stopped"])
async def test_everybody_is_told_why_the_host_has_gone_and_waits_for_it(
    room, autojump_clock, monkeypatch, rules, reason
):
    ann, *others = await watched(room, to_move(rules))
    await part(ann, reason, monkeypatch)
    for program in others:
        assert await program.next(LinkChanged, state="left") == LinkChanged("left", reason, "Ann", seat=0)
    await room.resume("Ann").next(Turn)
    for program in others:
        await program.next(LinkChanged, state="up", seat=0)


async def test_the_guests_are_told_that_the_host_had_to_stop_when_its_computer_finds_the_disk_full(
    room, autojump_clock, monkeypatch
):
    append = files.append

    def full_for_computers(path, *arguments, **options):
        is_full = path.parent == room.folder("Ann").computer.path
        return (full_disk if is_full else append)(path, *arguments, **options)

    ann, bob = await room.table(THREE, computers=["easy"])
    monkeypatch.setattr(files, "append", full_for_computers)
    assert isinstance(await ann.end(), StoreError)
    await quiet()
    assert bob.all(LinkChanged)[-1] == LinkChanged("left", "stopped", "Ann", seat=0)


async def test_a_host_closes_for_everybody_a_match_that_waits_for_one_who_has_quit(room, autojump_clock):
    ann, bob, cy, di = await room.take_up(Duel(PARTNERS).until_due(1, "shuffle"), 0, 1, 2, 3)
    await bob.quit()
    cy.do(Resign())
    await quiet()
    assert not cy.all(Over) and await ann.quit(for_good=True) is None
    assert [type(await program.end()) for program in (cy, di)] == [MatchClosed] * 2
    assert [has_nothing_to_resume(program) for program in (ann, bob, cy, di)] == [True, False, True, True]


async def test_a_guest_who_resumes_and_finds_no_host_can_close_the_match(room, autojump_clock):
    [bob] = await room.take_up(to_move(PAIR), 1)
    await trio.sleep(100)
    assert bob.all(LinkChanged)[-1].state == "connecting" and await bob.quit(for_good=True) is None
    assert is_abandoned(bob) and has_nothing_to_resume(bob)


@pytest.mark.parametrize("rules", [PAIR, THREE], ids=["two", "three"])
async def test_a_host_closes_a_match_for_all_who_are_linked(room, autojump_clock, rules):
    ann, *guests, wes = await watched(room, to_move(rules))
    assert await ann.quit(for_good=True) is None
    for program in (*guests, wes):
        assert isinstance(await program.end(), MatchClosed)
        assert program.all(LinkChanged)[-1] == LinkChanged("left", "closed", "Ann", seat=0)
    for program in (ann, *guests):
        assert is_abandoned(program) and has_nothing_to_resume(program) and program.kept == [".spite"]
        assert program.record.read_bytes() == to_move(rules).record()


async def test_closing_a_match_removes_the_computers_seeds_too(room, autojump_clock):
    [ann] = await room.table(PAIR, computers=["easy"])
    assert list(ann.folder.computer.path.glob("*.seed"))
    assert await ann.quit(for_good=True) is None
    assert is_abandoned(ann) and not list(ann.folder.path.rglob("*.seed"))


@pytest.mark.parametrize("is_redialling", [False, True], ids=["resumed", "redialling"])
async def test_a_guest_who_was_away_learns_at_the_hosts_next_table_that_the_match_is_closed(
    room, autojump_clock, is_redialling
):
    ann, bob = await room.take_up(to_move(PAIR), 0, 1)
    if is_redialling:
        room.cut("Bob")
        await quiet()
    else:
        await bob.kill()
    await ann.quit(for_good=True)
    assert not is_abandoned(bob)
    ann = await room.host(PAIR)
    bob = bob if is_redialling else room.resume("Bob")
    assert isinstance(await bob.end(), MatchClosed) and room.on_wire("Bob", Refusal) == [Refusal("closed")]
    assert is_abandoned(bob) and has_nothing_to_resume(bob) and bob.kept == [".spite"]
    assert len(ann.all(Lobby)) == 1


async def test_a_host_that_has_lost_cannot_make_the_result_void_by_closing_the_match(room, autojump_clock):
    duel, next_caller = lost_by_the_host(), room.script_the_host()
    [bob], far = await room.take_up(duel, 1), await next_caller()
    far.head(duel)
    far.link.close("closed")
    over = await bob.next(Over)
    assert (over.outcome.winner, over.fair) == (1, None) and trio.current_time() < 1
    await trio.sleep(30)
    assert [told.cause for told in bob.all(LinkChanged) if told.state == "left"] == ["closed"]
    assert await bob.quit() is None and len(room.on_wire("Bob", Hello)) == 1
    assert not is_abandoned(bob) and has_nothing_to_resume(bob) and not bob.all(Notice)


async def test_a_winner_who_comes_back_to_a_closed_match_keeps_the_result_and_waits_no_more(room, autojump_clock):
    [ann] = await room.take_up(duel := lost_by_the_host(), 0)
    await ann.quit(for_good=True)
    await room.host(PAIR)
    [bob] = await room.take_up(duel, 1)
    over = await bob.next(Over)
    assert (over.outcome.winner, over.fair) == (1, None) and trio.current_time() < 1
    assert bob.all(LinkChanged)[-1] == LinkChanged("left", "closed", "Ann", seat=0)
    assert await bob.quit() is None and not is_abandoned(bob) and has_nothing_to_resume(bob)


async def test_a_watcher_keeps_the_result_of_a_match_that_is_closed_for_want_of_a_seed(room, autojump_clock):
    duel = Duel(PAIR).give_up(but=0).until_due(1, "seed")
    [ann] = await room.take_up(duel, 0, watchers=True)
    await (wes := room.watch()).next(Seated)
    await ann.quit(for_good=True)
    over = await wes.next(Over)
    assert (over.outcome.winner, over.fair) == (0, None) and await wes.quit() is None


async def test_a_complete_match_is_not_abandoned_for_want_of_a_receipt(room, autojump_clock):
    duel, next_caller = Duel(PAIR).give_up(but=0).finish(), room.script_the_host()
    [bob], far = await room.take_up(duel, 1), await next_caller()
    far.head(Duel(PAIR).give_up(but=0))
    await far.next(Done)
    assert bob.kept == [".seed", ".spite"]
    far.link.close("closed")
    assert (await bob.next(Over)).fair and await bob.quit() is None
    assert not is_abandoned(bob) and has_nothing_to_resume(bob)
    [ann] = await room.take_up(duel, 0)
    assert await ann.quit(for_good=True) is None and not is_abandoned(ann) and ann.kept == [".spite"]


async def test_a_guest_that_lacks_only_a_receipt_has_its_result_though_the_host_is_at_a_new_table(room, autojump_clock):
    identity_of(room.folder("Ann"), lambda _: Duel.private_key(0))
    await room.host(PAIR)
    [bob] = await room.take_up(Duel(PAIR).give_up(but=0).finish(), 1)
    assert (await bob.next(Over)).fair and room.on_wire("Bob", Refusal) == [Refusal("unknown")]
    assert bob.all(LinkChanged)[-1] == LinkChanged("left", "gone", "Ann", seat=0)
    assert await bob.quit() is None and not is_abandoned(bob) and has_nothing_to_resume(bob)


@pytest.mark.parametrize("seat", [0, 1])
async def test_a_finished_match_cannot_be_closed(room, autojump_clock, seat):
    programs = await room.take_up(to_move(PAIR), 0, 1)
    programs[0].do(Resign())
    for program in programs:
        assert (await program.next(Over)).fair
    assert await programs[seat].quit(for_good=True) is None
    assert (await programs[1 - seat].next(LinkChanged, state="left")).cause == "gone"
    assert room.on_wire(NAMES[1], Bye) == [Bye("quit")] and not any(map(is_abandoned, programs))


async def test_a_lobby_has_no_match_to_close(room, autojump_clock):
    ann, wes = await room.host(THREE, watchers=True), room.watch()
    bob = await room.sit("Bob")
    await wes.next(Lobby)
    assert await ann.quit(for_good=True) is None
    assert [type(await program.end()) for program in (bob, wes)] == [TableClosed] * 2
