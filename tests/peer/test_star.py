"""Play in a star: keeping three logs level, cheats, and chat."""

from dataclasses import replace

import pytest
import trio

from p2pspite.peer import chat, local_seats
from p2pspite.peer.notices import (
    BrokePromise,
    ChatFlood,
    CheckingRecords,
    ForgedChat,
    LinkClosed,
    Notice,
    OpponentCheated,
    WillResign,
)
from p2pspite.peer.player import Chat, Cheated, LinkChanged, Over, Resign, Seated, SendChat, Turn
from p2pspite.protocol.conflicts import signed_in, signed_twice
from p2pspite.protocol.entries import PlayEntry, ResignEntry, envelope_of
from p2pspite.protocol.errors import Fork, Garbled
from p2pspite.protocol.messages import (
    ChatMessage,
    Done,
    EntryMessage,
    Farewell,
    Head,
    LobbyChat,
    Ping,
    Pledge,
    Present,
    Refusal,
    Resigning,
    Roster,
)
from p2pspite.protocol.record import Frame, Kind, beginning
from p2pspite.store import verdicts
from p2pspite.store.folder import seed_path
from p2pspite.store.records import reading
from scripts.lab import cheats
from scripts.lab.cheats import CHEATS, WIDER_CHEATS, attempt
from scripts.lab.duel import Duel
from tests.peer.room import NAMES, PARTNERS, THREE, dealt, quiet, speech


def cut_back(record, duel, count):
    record.write_bytes(beginning(duel.header) + b"".join(bytes(Frame(Kind.ENTRY, one)) for one in duel.log[:count]))


def discard(duel, stack):
    """The due seat's entry for a discard on this side stack."""
    prover = duel.prover(duel.due.seat)
    move = next(move for move in prover.view().legal_moves() if move.is_discard and move.target.index == stack)
    return prover.play(move, duel.referee.head)


async def at_a_scripted_hosts(room, duel, *seats):
    """Real guests, each with the host's end of its link, and level."""
    next_caller, guests = room.script_the_host(), []
    for seat in seats:
        [guest], far = await room.take_up(duel, seat), await next_caller()
        far.head(duel)
        guests.append((guest, far))
    await quiet()
    return guests


@pytest.mark.parametrize(
    ("longest", "order"), [((0,), (0, 1, 2)), ((1,), (0, 1, 2)), ((1,), (0, 2, 1)), ((1, 2), (0, 2, 1))], ids=str
)
async def test_any_seat_may_hold_the_longest_log_and_nobody_calls_a_short_one_a_fork(
    room, autojump_clock, longest, order
):
    start, duel = dealt(0).referee.count, dealt(0).until_due(2, "move").until_due(0, "move")
    records = [room.store(duel, seat) for seat in range(3)]
    for seat in set(range(3)) - set(longest):
        cut_back(records[seat], duel, start + seat)
    programs = {}
    for seat in order:
        assert not any(program.all(Turn) for program in programs.values())
        programs[seat] = room.resume(NAMES[seat])
        await trio.sleep(1)
    assert (await programs[0].next(Turn)).view == duel.prover(0).view()
    assert {record.read_bytes() for record in records} == {duel.record()}


async def test_entries_that_two_guests_both_send_are_taken_once(room, autojump_clock):
    duel = dealt(0).until_due(0, "move").until_due(1, "move").until_due(0, "pass")
    longer = duel.fork().until_due(0, "move")
    [ann] = await room.take_up(duel, 0)
    guests = [await room.come_back(longer, seat) for seat in (1, 2)]
    for far in guests:
        far.entries(*longer.log[len(duel.log) :])
    await ann.next(Turn)
    await quiet()
    assert ann.record.read_bytes() == longer.record() and not any(far.is_closed for far in guests)


async def test_a_resumed_host_signs_nothing_until_it_is_level_with_every_guest(room, autojump_clock):
    duel = dealt(0).until_due(0, "pass")
    ann, bob = await room.take_up(duel, 0, 1)
    await trio.sleep(30)
    assert ann.record.read_bytes() == duel.record() and not room.on_wire("Bob", Present)[-1].level
    await room.take_up(duel, 2)
    assert bob.record.read_bytes().startswith(duel.record() + bytes(Frame(Kind.ENTRY, duel.sign(duel.honest()))))


@pytest.mark.parametrize("signer", [0, 1])
async def test_a_log_that_nobody_can_make_whole_is_a_fork_once_all_are_there(room, autojump_clock, signer):
    start, duel = dealt(0), dealt(0).until_due(2, "move")
    records = [room.store(duel if seat == signer else start, seat) for seat in range(3)]
    cut_back(records[signer], duel, start.referee.count)
    programs = [room.resume("Ann"), room.resume("Bob")]
    await trio.sleep(10)
    assert not any(program.ended.is_set() for program in programs)
    programs.append(room.resume("Cy"))
    assert [type(await program.end()) for program in programs] == [Fork] * 3
    assert {record.read_bytes() for record in records} == {start.record()}


async def test_the_host_stays_resumable_until_every_guest_is_done_and_remembers_who_was(room, autojump_clock):
    duel = Duel(PARTNERS).give_up()
    duel.until(lambda: len(duel.referee.game.seeds) == 3)
    away = next(seat for seat in (1, 2, 3) if seat != duel.due.seat)
    room.hold_at(NAMES[away], EntryMessage)
    programs = await room.take_up(duel, 0, 1, 2, 3)
    ann = programs[0]
    assert ann.record.read_bytes() == duel.finish().record() and seed_path(ann.record).exists() and not ann.all(Over)
    for program in programs:
        await program.kill()
    ann, late = room.resume("Ann"), room.resume(NAMES[away])
    assert (await ann.next(Over)).fair and (await late.next(Over)).fair
    assert [program.kept for program in programs] == [[".spite"]] * 4


@pytest.mark.parametrize(
    ("messages", "what"),
    [
        (lambda duel: [EntryMessage(b"junk")], "entry"),
        (lambda duel: [EntryMessage(duel.sign(PlayEntry(0, 0), 0)[:-64] + bytes(64))], "entry"),
        (lambda duel: [EntryMessage(duel.sign(PlayEntry(0, 0), 2))], "entry"),  # out of turn
        (lambda duel: [Head(duel.header.match_id, 0, duel.header.match_id)], "untimely"),
        (lambda duel: [Present(("here",) * 3, True, ())], "untimely"),
        (lambda duel: [Farewell()], "untimely"),
        (lambda duel: [LobbyChat(2, bytes(32), "too late", bytes(64))], "untimely"),
        (lambda duel: [Pledge(bytes(32))], "untimely"),
        (lambda duel: [Roster(b"", (), bytes(64), 1)], "untimely"),
        (lambda duel: [Refusal("")], "message"),
        (lambda duel: [speech(duel, 1, 1, "Bob's own words")], "chat"),
        (lambda duel: [replace(speech(duel, 2, 1, "these"), text="those")], "chat"),
        (lambda duel: [replace(speech(duel, 2, 1, "from an empty seat"), seat=3)], "chat"),
    ],
)
async def test_garbage_from_a_guest_closes_that_link_alone(room, autojump_clock, messages, what):
    duel = dealt(0)
    ann, bob = await room.take_up(duel, 0, 1)
    (cy := await room.come_back(duel, 2)).send(*messages(duel))
    closed = await ann.next(LinkClosed)
    bob.do(SendChat("still here"))
    await ann.next(Chat)
    assert (closed.name, closed.error.what, cy.is_closed, ann.chat) == ("Cy", what, True, [(1, "still here")])
    assert ann.record.read_bytes() == duel.record()


ALL_CHEATS = CHEATS | WIDER_CHEATS


def assert_convicted(program, failure, seat, rule):
    assert isinstance(failure, OpponentCheated) and [(one.seat, one.rule) for one in failure.breaches] == [(seat, rule)]
    assert [told.violation for told in program.all(Cheated)] == [failure.breaches[0]]
    violation = verdicts.recall(program.folder, program.record).violation
    assert (violation.seat, violation.rule) == (seat, rule)


@pytest.mark.parametrize(
    "name", ["a false share in a pass", "a mix that copies a card", "a withdrawal with a false seed"]
)
async def test_the_evidence_against_a_guest_reaches_an_absent_one_after_the_host_has_resumed(
    room, autojump_clock, name
):
    tried, rule = attempt(ALL_CHEATS[name], 2, cheats.THREE), ALL_CHEATS[name].rule
    [ann] = await room.take_up(tried.duel, 0)
    (cy := await room.come_back(tried.duel, 2)).entries(tried.signed)
    await ann.next(Over, fair=False)
    assert cy.is_closed and ann.kept == [".seed", ".spite"]
    assert_convicted(ann, await ann.quit(), 2, rule)
    room.store(tried.duel, 1)
    for program in (programs := [room.resume("Ann"), room.resume("Bob")]):
        await program.next(Over, fair=False)
    for program in programs:
        assert_convicted(program, await program.quit(), 2, rule)
        assert program.kept == [".spite"]


@pytest.mark.parametrize("name", ["a card that it does not hold", "a withdrawal with a false seed", "a kept ace"])
async def test_each_guest_convicts_a_cheating_host(room, autojump_clock, name):
    tried = attempt(ALL_CHEATS[name], 0, cheats.THREE)
    for guest, far in await at_a_scripted_hosts(room, tried.duel, *tried.duel.referee.still_in[1:]):
        far.entries(tried.signed)
        await guest.next(Over, fair=False)
        await quiet()
        assert far.is_closed and guest.kept == [".spite"]
        assert_convicted(guest, await guest.quit(), 0, ALL_CHEATS[name].rule)


async def test_in_format_2_a_guest_whose_seed_shows_up_a_cheat_stays_resumable_until_the_host_has_it(
    room, autojump_clock
):
    duel = Duel(cheats.THREE, "cheats 499", format=2).until_due(0, "move")
    cheats.keep_an_ace(duel, 2)
    duel.until_due(0, "move").withdraw(0).give_up(but=2).until_due(1, "seed")
    assert len(duel.referee.game.seeds) == 2
    [ann] = await room.take_up(duel, 0)
    room.cut_at("Bob", EntryMessage)
    [bob] = await room.take_up(duel, 1)
    await bob.next(Cheated)
    await ann.next(Cheated)
    await bob.next(Over)
    for program in (ann, bob):
        assert_convicted(program, await program.quit(), 2, "ace")
        assert program.kept == [".spite"]


async def test_in_format_2_a_guest_who_withdraws_just_as_another_cheats_is_shown_the_evidence(room, autojump_clock):
    duel = Duel(THREE, format=2).until_due(1, "move")
    duel.add(ResignEntry())
    [ann] = await room.take_up(duel, 0)
    (await room.come_back(duel, 2)).entries(duel.sign(PlayEntry(0, 0), 2))
    await quiet()
    duel.add()
    [bob] = await room.take_up(duel, 1)
    for program in (bob, ann):
        await program.next(Over)
        assert_convicted(program, await program.quit(), 2, "turn")
        assert program.kept == [".spite"]


async def test_a_host_that_shows_two_guests_different_entries_stops_the_table_and_their_records_convict_it(
    room, autojump_clock
):
    duel = dealt(0)
    (bob, to_bob), (cy, to_cy) = await at_a_scripted_hosts(room, duel, 1, 2)
    for stack, far in enumerate((to_bob, to_cy)):
        (branch := duel.fork()).add(discard(duel, stack))
        far.entries(*branch.until(lambda b=branch: b.due.seat != 0).log[len(duel.log) :])
    await quiet()
    assert branch.due.duty == "pass" and not bob.all(Turn)
    to_bob.send(*to_cy.all(EntryMessage))  # the shares without which Bob cannot draw
    assert isinstance(await bob.end(), Garbled) and not bob.all(Turn) and not cy.all(Turn)
    copies = {}
    for guest in (bob, cy):
        with reading(guest.record) as (header, reader):
            copies[guest] = signed_in(header, reader)
    assert [(place.seat, place.position) for place, _, _ in signed_twice(copies)] == [(0, len(duel.log))]


async def test_chat_and_a_resignation_to_come_reach_everybody_and_one_who_was_away_once(room, autojump_clock):
    ann, bob, cy = await room.take_up(dealt(0), 0, 1, 2)
    bob.do(SendChat("one"))
    await cy.next(Chat)
    await cy.kill()
    bob.do(SendChat("two"))
    bob.do(Resign())
    assert await ann.next(WillResign) == WillResign(1, withdraws=True)
    cy = room.resume("Cy")
    assert await cy.next(WillResign) == WillResign(1, withdraws=True)
    await bob.kill()
    (bob := room.resume("Bob")).do(SendChat("three"))
    await cy.next(Chat, text="three")
    assert ann.chat == [(1, "one"), (1, "two"), (1, "three")] and cy.chat == ann.chat[1:]


@pytest.mark.parametrize("text", ["I give up", 0], ids=["chat", "resigning"])
async def test_a_host_can_neither_forge_a_line_nor_give_it_to_another_seat(room, autojump_clock, text):
    duel = dealt(0)
    [(bob, far)] = await at_a_scripted_hosts(room, duel, 1)
    hosts, cys, elsewhere = speech(duel, 0, 1, text), speech(duel, 2, 1, text), speech(Duel(PARTNERS), 2, 1, text)
    other_kind = (
        Resigning(cys.match_id, 2, 1, 0, cys.signature) if text else ChatMessage(cys.match_id, 2, 1, "x", cys.signature)
    )
    far.send(replace(hosts, seat=2), replace(cys, seat=0), replace(cys, counter=2), other_kind)
    far.send(elsewhere, replace(elsewhere, match_id=cys.match_id), speech(duel, 1, 1, text))
    await quiet()
    assert bob.all(ForgedChat) == [ForgedChat(2), ForgedChat(0)] and not bob.all(Chat | WillResign)
    far.send(cys)
    assert (await bob.next(Chat | WillResign)).seat == 2


@pytest.mark.parametrize("kept", [True, False])
async def test_a_promise_that_the_host_passes_on_ahead_of_an_earlier_move_is_broken_only_by_a_later_one(
    room, autojump_clock, kept
):
    def can_move_and_keep_the_turn():
        return (duel.due.seat, duel.due.duty) == (2, "move") and not duel.prover(2).view().legal_moves()[0].is_discard

    duel = dealt(2)
    [(bob, far)] = await at_a_scripted_hosts(room, duel.until(can_move_and_keep_the_turn), 1)
    duel.add()
    far.send(speech(duel, 2, 1, len(duel.log)))
    far.entries(duel.log[-1])
    await quiet()
    assert bob.all(Notice) == [WillResign(2, withdraws=True)] and bob.record.read_bytes() == duel.record()
    far.entries(duel.sign(ResignEntry() if kept else duel.honest()))
    await quiet()
    assert bob.all(BrokePromise) == ([] if kept else [BrokePromise(2)])


async def test_a_host_cannot_move_a_promise_to_an_earlier_position(room, autojump_clock):
    duel = dealt(2)
    [(bob, far)] = await at_a_scripted_hosts(room, duel, 1)
    far.send(replace(speech(duel, 2, 1, len(duel.log) + 1), count=len(duel.log)))
    far.entries(duel.sign(duel.honest()))
    await quiet()
    assert bob.all(Notice) == [ForgedChat(2)] and len(bob.record.read_bytes()) > len(duel.record())


async def test_a_host_cannot_repeat_a_line_even_after_the_receiver_has_restarted(room, autojump_clock):
    duel, next_caller = dealt(0), room.script_the_host()
    lines = [speech(duel, 2, counter, text) for counter, text in enumerate(("yes", 0, "no"), 1)]
    room.store(duel, 1)
    for sent, heard in (
        ([lines[0], *lines[:2], lines[0]], [Chat(2, "yes"), WillResign(2, True)]),
        (lines * 2, [Chat(2, "no")]),
    ):
        bob, far = room.resume("Bob"), await next_caller()
        far.head(duel)
        far.send(*sent)
        await quiet()
        assert bob.all(Chat | WillResign) == heard
        await bob.kill()


async def test_one_guests_flood_is_cut_short_and_silences_nobody_else(room, autojump_clock):
    duel = dealt(0)
    ann, bob = await room.take_up(duel, 0, 1)
    cy = await room.come_back(duel, 2)
    cy.send(*(speech(duel, 2, counter, "spam") for counter in range(1, chat.BURST + 11)))
    await quiet()
    ann.do(SendChat("Ann"))
    await quiet()
    bob.do(SendChat("Bob"))
    await quiet()
    assert ann.chat == bob.chat == [*[(2, "spam")] * chat.BURST, (0, "Ann"), (1, "Bob")]
    assert ann.all(ChatFlood) == [ChatFlood(2)] and [line.text for line in cy.all(ChatMessage)] == ["Ann", "Bob"]


async def test_chat_pings_and_entries_go_on_beside_a_stalled_link(room, autojump_clock):
    duel = dealt(0)
    ann, bob = await room.take_up(duel, 0, 1)
    cy = await room.come_back(duel, 2)
    room.stall("Cy")
    turn = await ann.next(Turn)
    ann.do(turn.answer(turn.view.legal_moves()[-1]))
    for second in range(20):
        bob.do(SendChat(f"{second}"))
        await trio.sleep(1)
    assert len(ann.chat) == 20 and len(room.on_wire("Bob", Ping)) >= 8 and not cy.all(ChatMessage | EntryMessage | Done)
    assert envelope_of(room.on_wire("Bob", EntryMessage)[0].entry).position == len(duel.log)
    assert [told.state for told in bob.all(LinkChanged) if told.seat == 0] == ["connecting", "up"]


@pytest.mark.parametrize(("slow", "told"), [(0, 1), (local_seats.SLOW_ENTRIES, 0)])
async def test_a_host_says_when_its_computers_records_will_take_a_while(room, autojump_clock, monkeypatch, slow, told):
    monkeypatch.setattr(local_seats, "SLOW_ENTRIES", slow)
    [ann] = await room.table(THREE, computers=("easy", "easy"))
    await ann.quit()
    await (again := room.resume("Ann")).next(Seated)
    assert len(again.all(CheckingRecords)) == told
