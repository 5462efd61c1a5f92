"""Leaving a table that plays on, rematches in a star, and the computers' seats."""

from functools import cache

import pytest
import trio

from p2pspite.deck import shuffle_proof
from p2pspite.net.errors import NeverBegan, WithdrawalUnconfirmed
from p2pspite.peer import start
from p2pspite.peer.host import OpenTable
from p2pspite.peer.linked_match import REMATCH_SECONDS
from p2pspite.peer.match import FAREWELL_SECONDS
from p2pspite.peer.notices import LinkClosed, NotBegun
from p2pspite.peer.player import (
    Changed,
    Chat,
    Cheated,
    Decided,
    Departed,
    LinkChanged,
    Over,
    Rematch,
    RematchOffered,
    Resign,
    Seated,
    SendChat,
    Shuffling,
    Turn,
)
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.entries import PlayEntry
from p2pspite.protocol.messages import (
    Admitted,
    Again,
    Done,
    EntryMessage,
    Farewell,
    First,
    Head,
    Nonces,
    Pledge,
    Refusal,
    Reveal,
    Roster,
)
from p2pspite.protocol.roster import MOST_REVEALS, TooManyRosters
from p2pspite.store import matches, verdicts
from p2pspite.store.records import reading
from scripts.lab.duel import Duel
from tests.peer.room import NAMES, PAIR, PARTNERS, THREE, claim_of, dealt, quiet, speech


def but_for_the_last_seed(duel):
    game = duel.referee.game
    return duel.until(lambda: len(game.seeds) == len(game.seats) - 1)


@cache
def nearly_over(rules):
    return but_for_the_last_seed(dealt() if rules == THREE else Duel(rules).give_up())


async def rematch(*programs):
    for program in programs:
        assert (await program.next(Over)).can_rematch
    for program in programs:
        program.do(Rematch())
    return [await program.next(Seated) for program in programs]


async def test_a_guest_who_withdraws_is_let_go_and_the_others_play_on(room, autojump_clock):
    ann, bob, cy = await room.take_up(dealt(1), 0, 1, 2)
    bob.do(Resign())
    assert await bob.end() is None and bob.events[-1] == Departed() and not bob.all(Over)
    assert bob.kept == [".spite"] and not list(matches.unfinished(bob.folder))
    assert verdicts.recall(bob.folder, bob.record).left == 1
    await cy.next(Turn)
    cy.do(Resign())
    for program in (ann, cy):
        assert (await program.next(Over)).outcome.winner == 0
        assert program.kept == [".spite"] and program.record.read_bytes().startswith(bob.record.read_bytes())
        assert not [told for told in program.all(LinkChanged) if told.state in ("lost", "left")]  # nobody is waited for


@pytest.mark.parametrize("lost", [EntryMessage, Farewell])
async def test_a_guest_who_is_killed_before_the_farewell_gets_it_on_resuming(room, autojump_clock, lost):
    _, bob, cy = await room.take_up(dealt(1), 0, 1, 2)
    room.hold_at("Bob", lost)
    bob.do(Resign())
    await quiet()
    await bob.kill()
    assert bob.kept == [".seed", ".spite"] and bool(cy.all(Turn)) == (lost is Farewell)
    left_with = bob.record.read_bytes()
    bob = room.resume("Bob")
    assert await bob.end() is None and bob.all(Departed)
    assert bob.kept == [".spite"] and bob.record.read_bytes() == left_with
    await cy.next(Turn)


async def finished_without_a_farewell(room):
    ann, bob, cy = await room.take_up(dealt(1), 0, 1, 2)
    room.cut_off_at("Bob", Farewell)
    bob.do(Resign())
    await cy.next(Turn)
    cy.do(Resign())
    for program in (ann, cy):
        await program.next(Over)
    return ann, bob, cy


async def test_a_guest_whose_farewell_is_lost_gets_it_from_a_host_that_has_finished(room, autojump_clock):
    _, bob, _ = await finished_without_a_farewell(room)
    room.unreachable.clear()
    assert await bob.end() is None and bob.events[-1] == Departed() and bob.kept == [".spite"]


async def test_a_guest_whose_farewell_never_comes_gives_up_each_time_and_can_abandon(room, autojump_clock):
    ann, bob, _ = await finished_without_a_farewell(room)
    await ann.quit()
    for attempt in (1, 2):
        since, failure = trio.current_time(), await bob.end()
        assert isinstance(failure, WithdrawalUnconfirmed) and failure.match_id == dealt().header.match_id
        assert trio.current_time() - since <= FAREWELL_SECONDS and bob.kept == [".seed", ".spite"]
        bob = room.resume("Bob") if attempt == 1 else bob
    matches.to_abandon(bob.folder, None).abandon()
    assert bob.kept == [".spite"] and verdicts.recall(bob.folder, bob.record).left == 1


async def test_a_guest_whose_farewell_is_lost_is_not_told_to_call_the_host_back_from_a_rematch(room, autojump_clock):
    ann, bob, cy = await finished_without_a_farewell(room)
    for program in (ann, cy):
        program.do(Rematch())
    await ann.next(Seated)
    room.unreachable.clear()
    assert isinstance(await bob.end(), WithdrawalUnconfirmed) and room.on_wire("Bob", Refusal) == [Refusal("unknown")]


async def test_a_guest_gives_up_on_a_host_that_keeps_the_link_and_says_no_farewell(room, autojump_clock):
    duel, next_caller = dealt(1).withdraw(1), room.script_the_host()
    [bob], far = await room.take_up(duel, 1), await next_caller()
    far.head(duel)
    assert isinstance(await bob.end(), WithdrawalUnconfirmed) and trio.current_time() >= FAREWELL_SECONDS
    assert "lost" not in [told.state for told in bob.all(LinkChanged)]


async def test_a_resumed_host_does_not_wait_for_a_seat_that_has_left(room, autojump_clock):
    ann, _ = await room.take_up(dealt().withdraw(1).until_due(0, "move"), 0, 2)
    await ann.next(Turn)


async def test_nothing_that_a_seat_sends_after_it_has_left_spoils_the_match(room, autojump_clock):
    duel = dealt().withdraw(1).until_due(2, "move")
    ann, cy = await room.take_up(duel, 0, 2)
    match_id, count = duel.header.match_id, duel.referee.count
    spoilers = EntryMessage(duel.sign(PlayEntry(0, 0), 1)), Refusal("fork"), speech(duel, 1, 1, "boo"), Done()
    for head in (Head(match_id, count, bytes(32)), Head(match_id, count + 1, bytes(32)), Head(match_id, 0, match_id)):
        (bob := await room.call(duel.identities[1], claim_of(duel, 1))).send(head, *spoilers)
        await quiet()
    assert bob.all(Farewell) and ann.record.read_bytes() == duel.record()
    cy.do(Resign())
    for program in (ann, cy):
        assert (await program.next(Over)).fair and not program.all(Cheated | Chat)


async def test_a_guest_that_passes_on_an_entry_by_a_seat_that_has_left_only_loses_its_link(room, autojump_clock):
    duel = dealt().withdraw(1).until_due(2, "move")
    [ann] = await room.take_up(duel, 0)
    (await room.come_back(duel, 2)).entries(duel.sign(PlayEntry(0, 0), 1))
    assert (await ann.next(LinkClosed)).error.cause.why == "gone" and ann.record.read_bytes() == duel.record()


async def test_a_host_who_withdraws_carries_the_others_to_the_end_and_plays_in_the_rematch(room, autojump_clock):
    ann, bob, cy = await room.take_up(dealt(0), 0, 1, 2)
    ann.do(Resign())
    await bob.next(Turn)
    await ann.kill()
    ann = room.resume("Ann")
    await ann.next(LinkChanged, state="up", seat=2)
    bob.do(SendChat("thanks"))
    await cy.next(Chat)
    bob.do(Resign())
    for program in (ann, bob, cy):
        over = await program.next(Over)
        assert (over.outcome.winner, over.fair, over.can_rematch) == (2, True, True)
    assert not ann.all(Turn | Departed)
    assert len({program.record.read_bytes() for program in (ann, bob, cy)}) == 1 and ann.kept == [".spite"]
    ann.do(Rematch())
    for program in (bob, cy):
        assert (await program.next(RematchOffered)).seat == 0
        program.do(Rematch())
    for seat, program in enumerate((ann, bob, cy)):
        told = await program.next(Seated)
        assert (told.seat, told.names, told.rules) == (seat, ("Ann", "Bob", "Cy"), THREE)


async def test_computers_are_resumed_with_their_host_and_finish_at_once_and_unshown_when_it_withdraws(
    room, autojump_clock
):
    ann = room.run("Ann", lambda me: start.play(me, me.runtime, OpenTable("Ann", THREE, None, ["normal"] * 2), 0))
    view = (await ann.next(Turn)).view
    await ann.kill()
    ann = room.run("Ann", lambda me: start.resume(me, start.resume_signer(me.runtime, None), pace=5))
    assert (await ann.next(Turn)).view == view and ann.all(Seated)[0].computers == (1, 2)
    since, told = trio.current_time(), len(ann.events)
    ann.do(Resign())
    assert (await ann.next(Over)).outcome.winner in (1, 2) and trio.current_time() == since
    shown = [event for event in ann.events[told:] if isinstance(event, Changed | Shuffling | Decided)]
    assert len(shown) <= 4 and isinstance(shown[-1], Decided)
    assert await ann.quit() is None
    assert ann.kept == [".spite"] and not [*ann.folder.computer.records(), *ann.folder.computer.path.glob("*.seed")]


async def test_a_computers_proof_is_passed_over_only_by_the_process_that_has_just_made_it(
    room, autojump_clock, monkeypatch
):
    checked, verify = [], shuffle_proof.check

    def counting(context, *arguments):
        checked.append(context.seat)
        return verify(context, *arguments)

    room.runtime = Runtime
    monkeypatch.setattr(shuffle_proof, "check", counting)
    ann = await room.host(THREE, computers=["easy"])
    await room.join("Bob", home="Ann").next(Shuffling, done=3)  # the same key and folder, in another process
    assert sorted(checked) == [0, 1, 1, 2]  # Bob checks two shuffles, and the host and its computer check only his
    await ann.kill()


@pytest.mark.parametrize("rules", [THREE, PARTNERS], ids=["three", "four"])
async def test_a_rematch_begins_once_everybody_wants_it_with_the_same_seats_and_rules(room, autojump_clock, rules):
    *keen, slow = programs = await room.take_up(nearly_over(rules), *rules.seats)
    for program in reversed(keen):
        program.do(Rematch())
    await quiet()
    assert sorted(offer.seat for offer in slow.all(RematchOffered)) == list(range(len(keen)))
    assert not room.on_wire("Bob", Roster)
    before, after = [program.all(Seated)[0] for program in programs], await rematch(*programs)
    assert [(one.seat, one.names, one.rules) for one in after] == [(one.seat, one.names, one.rules) for one in before]
    assert len({one.check_code for one in after} - {before[0].check_code}) == 1


async def test_a_rematch_after_a_withdrawal_is_renumbered_and_can_be_resumed(room, autojump_clock):
    ann, cy = await room.take_up(but_for_the_last_seed(dealt().withdraw(1).give_up()), 0, 2)
    told = await rematch(ann, cy)
    assert [(one.seat, one.names) for one in told] == [(0, ("Ann", "Cy")), (1, ("Ann", "Cy"))]
    with reading(cy.record) as (header, _):
        assert header.rules.players == 2
    await cy.kill()
    (cy := room.resume("Cy")).do(Resign())
    told = await rematch(ann, cy)
    assert told[1].names == ("Ann", "Cy")


async def test_a_seat_that_has_left_cannot_slip_into_the_rematch_under_its_old_number(room, autojump_clock):
    duel = but_for_the_last_seed(dealt().withdraw(1).give_up())
    ann, cy = await room.take_up(duel, 0, 2)
    admit = room.hold_at("Bob", Admitted)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(room.call, duel.identities[1], claim_of(duel, 1))
        await quiet()
        room.hold_at("Cy", EntryMessage)  # which spares the deal
        await rematch(ann, cy)
        admit.set()
    await quiet()
    assert {head.match_id for head in room.on_wire("Bob", Head)} <= {duel.header.match_id}
    assert cy.all(LinkChanged)[-1].state == "up"


async def test_a_guest_that_is_still_catching_up_hears_of_a_rematch_only_after_the_end(room, autojump_clock):
    duel = nearly_over(PARTNERS)
    late = next(seat for seat in (1, 2, 3) if seat != duel.due.seat)
    name, others = duel.header.names[late], [seat for seat in range(4) if seat != late]
    room.hold_at(name, EntryMessage)
    ann, keen, _, guest = await room.take_up(duel, *others, late)
    await guest.kill()
    await quiet()
    room.before(name, Head, trio.lowlevel.checkpoint)

    async def ask_meanwhile():
        keen.do(Rematch())
        await ann.next(RematchOffered)

    room.before(name, Head, ask_meanwhile)
    guest = room.resume(name)
    await guest.next(Over)
    assert (await guest.next(RematchOffered)).seat == others[1]


@pytest.mark.parametrize("rules", [PARTNERS, PAIR], ids=["four", "two"])
async def test_computers_take_any_rematch(room, autojump_clock, rules):
    people = await room.table(rules, computers=["easy"] * (rules.players // 2))
    people[0].do(Resign())
    for told in await rematch(*people):
        assert told.computers == tuple(range(rules.players // 2, rules.players))


async def strike_a_rematch(room, rules, step, passed, strike):
    """At the last guest's message of this kind, once so many have passed."""
    programs = await room.take_up(nearly_over(rules), *rules.seats)
    name = NAMES[rules.players - 1]
    for _ in range(passed):
        room.before(name, step, trio.lowlevel.checkpoint)
    strike(name, step)
    for program in programs:
        await program.next(Over)
    for program in programs:
        program.do(Rematch())
        await quiet()
    return programs


@pytest.mark.parametrize(
    ("rules", "step", "passed"),
    [(rules, step, 0) for rules in (PAIR, PARTNERS) for step in (Again, Pledge, Roster, Reveal, Nonces, First)]
    + [(PAIR, First, 1), (PARTNERS, First, 2), (PARTNERS, First, 3)],
    ids=lambda given: str(getattr(given, "players", getattr(given, "__name__", given))),
)
async def test_a_rematch_begins_though_a_link_is_cut_at_any_step(room, autojump_clock, rules, step, passed):
    programs = await strike_a_rematch(room, rules, step, passed, room.cut_at)
    assert len({(await program.next(Seated)).check_code for program in programs}) == 1
    for program in programs:
        await program.next(Shuffling, done=1)
        assert program.kept == [".seed", ".spite", ".spite"]
        assert "left" not in [told.state for told in program.all(LinkChanged)]
    assert "lost" in [told.state for told in programs[-1].all(LinkChanged)]


@pytest.mark.parametrize(("step", "passed"), [(Reveal, 0), (First, 2)])
async def test_a_rematch_is_called_off_when_a_guest_stays_away_and_leaves_nothing_behind(
    room, autojump_clock, step, passed
):
    *others, di = await strike_a_rematch(room, PARTNERS, step, passed, room.cut_off_at)
    await trio.sleep(REMATCH_SECONDS + 5)
    for program in others:
        assert program.all(LinkChanged)[-1] == LinkChanged("left", "gone", "Di", seat=3)
        assert (program.kept, len(program.all(Seated))) == ([".spite"], 1)
    if step is First:  # Di has saved it, and cannot know that the host has not
        await di.next(NotBegun)
        room.unreachable.clear()
        assert isinstance(await di.end(), NeverBegan)
    else:
        assert di.all(LinkChanged)[-1] == LinkChanged("left", "gone", "Ann", seat=0)
    assert di.kept == [".spite"]


async def test_a_guest_is_told_at_once_that_there_is_no_rematch_with_a_host_at_another_table(room, autojump_clock):
    ann, bob = await room.take_up(nearly_over(PAIR), 0, 1)
    await ann.kill()
    await room.host(PAIR)
    assert (await bob.next(LinkChanged, state="left")).cause == "gone" and trio.current_time() < 1


@pytest.mark.parametrize("seat", [0, 1])
async def test_whoever_resumes_a_complete_match_alone_is_told_that_the_other_has_gone(room, autojump_clock, seat):
    [program] = await room.take_up(nearly_over(PAIR).fork().finish(), seat)
    await trio.sleep(REMATCH_SECONDS + 5)
    assert program.all(LinkChanged)[-1] == LinkChanged("left", "gone", NAMES[1 - seat], seat=1 - seat)


async def test_a_guest_counts_its_nonces_for_a_rematch_over_all_its_links(room, autojump_clock):
    ann, bob = await room.take_up(nearly_over(PAIR), 0, 1)
    for _ in range(MOST_REVEALS):
        room.cut_at("Bob", Nonces)
    for program in (ann, bob):
        program.do(Rematch())
    assert isinstance(await bob.end(), TooManyRosters) and len(room.on_wire("Bob", Reveal)) == MOST_REVEALS


async def test_a_guest_that_has_left_is_sent_nothing_after_its_own_seed(room, autojump_clock):
    duel = dealt(1)
    duel.withdraw(1)
    left_at = len(duel.log)
    await room.take_up(duel.until(lambda: len(duel.log) > left_at + 2), 0)
    bob = await room.call(duel.identities[1], claim_of(duel, 1))
    bob.send(Head(duel.header.match_id, 0, duel.header.match_id))
    await bob.next(Farewell)
    assert [message.entry for message in bob.all(EntryMessage)] == duel.log[:left_at]
