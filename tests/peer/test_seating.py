"""From a first greeting to fixed seats."""

from dataclasses import replace
from functools import partial

import pytest
import trio

from p2pspite.net.channel import Channel
from p2pspite.net.errors import (
    LinkDown,
    PasswordNeeded,
    SentAway,
    TableClosed,
    TableFull,
    UnknownMatch,
    WrongPassword,
)
from p2pspite.peer.notices import LinkClosed, NotBegun
from p2pspite.peer.player import (
    Hold,
    LinkChanged,
    Lobby,
    Occupant,
    Over,
    Resign,
    SeatComputer,
    Seated,
    Shuffling,
    SwapSeats,
    TurnAway,
)
from p2pspite.protocol.entries import PlayEntry, seal
from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import Header, Participant, pledge_of
from p2pspite.protocol.messages import (
    Afresh,
    Bye,
    Claim,
    EntryMessage,
    First,
    Head,
    Hello,
    LobbyMessage,
    Nonces,
    Pledge,
    Reveal,
    Roster,
    RosterPlace,
)
from p2pspite.protocol.prover import Prover
from p2pspite.protocol.referee import Referee
from p2pspite.protocol.roster import HostRoster, OtherSeating, TooManyRosters, place_of
from p2pspite.store import files
from p2pspite.store.errors import StoreError
from p2pspite.store.records import reading
from scripts.lab.duel import Duel
from tests.peer.room import PAIR, PARTNERS, THREE, claim_of, dealt, quiet
from tests.players import full_disk

STRANGERS = Duel(PARTNERS)
EVE = STRANGERS.identities[3]
NEWCOMER = Claim("player", "Eve")


def names_in(lobby):
    return [seat and seat.name for seat in lobby.seats]


async def seated_alike(*programs):
    """Returns their names. The programs are given in order of seat."""
    told = [await program.next(Seated) for program in programs]
    assert [one.seat for one in told] == sorted({one.seat for one in told})
    [(names, _, _)] = {(one.names, one.check_code, one.record.name[:64]) for one in told}
    return names


@pytest.mark.parametrize(
    "change",
    [
        {"role": "watcher"},
        {"seat": 2},
        {"name": "Cy"},
        {"match_id": None},
        {"has_password": True},
        {"pledge": bytes(32)},
    ],
    ids=str,
)
async def test_all_of_a_claim_is_signed(room, autojump_clock, monkeypatch, change):
    duel = dealt()
    await room.take_up(duel, 0, watchers=True)
    await room.come_back(duel, 1)
    send = Channel.send

    async def altered(channel, message):
        is_hello = isinstance(message, Hello)
        await send(channel, replace(message, claim=replace(message.claim, **change)) if is_hello else message)

    monkeypatch.setattr(Channel, "send", altered)
    with pytest.raises(LinkDown):  # closed, and not refused
        await room.come_back(duel, 1)


async def test_guests_sit_in_order_of_arrival_and_computers_take_the_last_seats(room, autojump_clock):
    ann = await room.host(PARTNERS, computers=["easy"])
    di = await room.sit("Di")
    lobby = di.all(Lobby)[-1]
    assert (names_in(lobby), lobby.seat, lobby.rules) == (["Ann", "Di", None, "Computer 1 (easy)"], 1, PARTNERS)
    assert [seat and seat.computer for seat in lobby.seats] == [False, False, None, True]
    bob = await room.sit("Bob")
    assert await seated_alike(ann, di, bob) == ("Ann", "Di", "Bob", "Computer 1 (easy)")
    assert {program.all(Seated)[0].computers for program in (ann, di, bob)} == {(3,)}


async def test_a_table_for_two_has_a_lobby_a_hold_and_a_named_computer(room, autojump_clock):
    ann = await room.host(PAIR)
    ann.do(Hold(True))
    bob = await room.sit("Bob")
    await trio.sleep(60)
    assert bob.all(Lobby)[-1] == Lobby(PAIR, (Occupant("Ann"), Occupant("Bob")), 1, held=True)
    assert not room.on_wire("Bob", Roster) and ann.kept == bob.kept == []
    for command in (TurnAway(1), SeatComputer(1, "easy"), Hold(False)):
        ann.do(command)
    seated = await ann.next(Seated)
    assert (seated.names, seated.computers) == (("Ann", "Computer (easy)"), (1,))
    with reading(seated.record) as (header, _):
        assert (header.format, header.computers) == (3, (1,))
    assert isinstance(await bob.end(), SentAway)


async def test_the_first_pledge_takes_no_message_and_the_first_link_no_head(room, autojump_clock):
    ann, bob = await room.table(PAIR)
    await bob.next(Shuffling, done=1)
    assert room.on_wire("Bob", EntryMessage) and not room.on_wire("Bob", Pledge | Head) and not ann.all(LinkClosed)


async def test_a_guest_keeps_its_match_if_the_hosts_disk_fails_just_as_it_fixes_the_seats(
    room, autojump_clock, monkeypatch
):
    append = files.append

    def full_for_ann(path, *arguments, **options):
        (full_disk if path.parent.name == "Ann" else append)(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(files, "append", full_for_ann)
        ann, bob = await room.host(PAIR), room.join("Bob")
        assert isinstance(await ann.end(), StoreError) and room.on_wire("Bob", Bye) == [Bye("stopped")]
    await bob.next(NotBegun)
    assert await seated_alike(room.resume("Ann"), bob) == ("Ann", "Bob")
    await bob.next(Shuffling, done=1)


async def test_a_held_table_waits_for_hours_with_nothing_saved_and_starts_as_the_host_has_arranged_it(
    room, autojump_clock
):
    ann = await room.host(PARTNERS)
    ann.do(Hold(True))
    bob, cy, di = [await room.sit(name) for name in ("Bob", "Cy", "Di")]
    await trio.sleep(60)  # many times any time-out
    assert cy.all(Lobby)[-1].held and not room.on_wire("Bob", Roster) and ann.kept == bob.kept == []
    for command in (SwapSeats(1, 3), TurnAway(2), SeatComputer(2, "easy"), Hold(False)):
        ann.do(command)
    assert await seated_alike(ann, di, bob) == ("Ann", "Di", "Computer 1 (easy)", "Bob")
    assert isinstance(await cy.end(), SentAway) and cy.kept == []


async def test_an_arrangement_that_does_not_fit_is_dropped_and_a_computer_can_be_turned_away(room, autojump_clock):
    ann = await room.host(PARTNERS, computers=["easy"])
    await room.sit("Bob")
    for command in (SwapSeats(0, 1), SwapSeats(1, 4), SeatComputer(1, "easy"), SeatComputer(0, "easy"), TurnAway(0)):
        ann.do(command)
    await quiet()
    assert names_in(ann.all(Lobby)[-1]) == ["Ann", "Bob", None, "Computer 1 (easy)"]
    ann.do(TurnAway(3))
    ann.do(SwapSeats(1, 2))
    await quiet()
    assert names_in(ann.all(Lobby)[-1]) == ["Ann", None, "Bob", None]


@pytest.mark.parametrize("step", [Reveal, First])
@pytest.mark.parametrize(
    ("commands", "names"),
    [
        ([SwapSeats(1, 2)], ("Ann", "Cy", "Bob")),
        ([Hold(True), Hold(False)], ("Ann", "Bob", "Cy")),
        ([TurnAway(1), SeatComputer(1, "easy")], ("Ann", "Computer 1 (easy)", "Cy")),
    ],
    ids=["swap", "hold", "turn away"],
)
async def test_a_table_that_is_changed_in_mid_roster_starts_afresh_with_new_nonces(
    room, autojump_clock, step, commands, names
):
    ann, bob = await room.host(), await room.sit("Bob")
    room.before("Cy", step, (reached := trio.Event()).wait)
    cy = await room.sit("Cy")
    await quiet()
    for command in commands:
        ann.do(command)
    await quiet()
    reached.set()
    people = {"Ann": ann, "Bob": bob, "Cy": cy}
    assert await seated_alike(*(people[name] for name in names if name in people)) == names
    first, second = ({place.pledge for place in roster.places} for roster in room.on_wire("Cy", Roster))
    assert first.isdisjoint(second) and cy.kept == [".seed", ".spite"]
    assert "Bob" in names or (isinstance(await bob.end(), SentAway) and bob.kept == [])


@pytest.mark.parametrize("step", [LobbyMessage, Roster, Reveal, Nonces, First])
async def test_a_guest_who_goes_at_any_step_frees_the_seat_for_another(room, autojump_clock, step):
    ann, bob = await room.host(), await room.sit("Bob")
    room.hold_at("Cy", step)
    cy = room.join("Cy")
    await quiet()
    assert room.on_wire("Cy", step) and ann.kept == []
    await cy.kill()
    await quiet()
    assert names_in(bob.all(Lobby)[-1]) == ["Ann", "Bob", None] and bob.kept == []
    di = await room.sit("Di")
    assert await seated_alike(ann, bob, di) == ("Ann", "Bob", "Di")


@pytest.mark.parametrize("step", [LobbyMessage, Roster, Reveal, Nonces, First])
async def test_a_guest_whose_link_breaks_at_any_step_sits_again_with_a_new_nonce(room, autojump_clock, step):
    ann = await room.host(PAIR)
    room.cut_at("Bob", step)
    bob = room.join("Bob")
    assert await seated_alike(ann, bob) == ("Ann", "Bob")
    pledges = {hello.claim.pledge for hello in room.on_wire("Bob", Hello)} - {None}
    assert len(pledges) == 2 and ann.kept == bob.kept == [".seed", ".spite"]
    claims = [hello.claim.match_id is not None for hello in room.on_wire("Bob", Hello)]
    assert claims == ([False, True, False] if step is First else [False, False])  # only a saved match is asked for
    assert len(set(room.on_wire("Bob", First))) == 2 + (step is First)


async def test_a_guest_that_missed_only_the_hosts_commitment_keeps_its_seat(room, autojump_clock):
    ann = await room.host(PAIR)
    room.before("Bob", First, trio.lowlevel.checkpoint)
    room.cut_at("Bob", First)
    assert await seated_alike(ann, room.join("Bob")) == ("Ann", "Bob")
    assert len(room.on_wire("Bob", Roster)) == 1


async def test_a_guest_reveals_twenty_nonces_over_all_its_connections_and_then_stops(room, autojump_clock):
    ann, bob = await room.host(), await room.sit("Bob")
    for throw in range(21):
        eve = await room.call(EVE, NEWCOMER)
        eve.send(Pledge(bytes(32)))
        await quiet()
        if throw == 6:  # the host has begun to pause between rosters
            assert not eve.all(Roster)
        await eve.next(Roster)
        await quiet()
        eve.link.drop()
        if throw == 10:
            room.cut("Bob")
        await quiet()
    assert isinstance(await bob.end(), TooManyRosters)
    assert len(set(room.on_wire("Bob", Reveal))) == len(room.on_wire("Bob", Reveal)) == 20
    assert len(room.on_wire("Bob", Hello)) == 2 and not ann.all(Seated)


async def test_a_full_table_turns_a_newcomer_away_before_and_after_the_seats_are_fixed(room, autojump_clock):
    ann = await room.host(PAIR)
    ann.do(Hold(True))
    bob = await room.sit("Bob")
    assert isinstance(await room.join("Cy").end(), TableFull)
    ann.do(Hold(False))
    await bob.next(Seated)
    assert isinstance(await room.join("Cy").end(), TableFull)


async def test_of_two_who_reach_for_the_last_seat_one_gets_it(room, autojump_clock):
    ann = await room.host(PAIR)
    ann.do(Hold(True))
    both = room.join("Bob"), room.join("Cy")
    await quiet()
    [late] = [guest for guest in both if not guest.all(Lobby)]
    assert isinstance(await late.end(), TableFull)


@pytest.mark.parametrize("mid_roster", [False, True])
async def test_a_host_that_leaves_its_lobby_leaves_nothing_behind(room, autojump_clock, mid_roster):
    ann, bob = await room.host(), await room.sit("Bob")
    if mid_roster:
        eve = await room.call(EVE, NEWCOMER)
        eve.send(Pledge(pledge_of(bytes(32))), Reveal(bytes(32)))
        await eve.next(First)
        assert bob.kept == [".seed", ".spite"]
    assert await ann.quit() is None
    assert isinstance(await bob.end(), TableClosed) and ann.kept == bob.kept == []


async def test_a_locked_table_seats_only_those_with_its_password_and_takes_them_back_by_their_keys(
    room, autojump_clock
):
    ann = await room.host(PAIR, password="swordfish")
    assert isinstance(await room.join("Eve").end(), PasswordNeeded)
    assert isinstance(await room.join("Eve", "herring").end(), WrongPassword)
    assert not room.on_wire("Eve", LobbyMessage)
    bob = room.join("Bob", "swordfish")
    await seated_alike(ann, bob)
    await bob.kill()
    await room.resume("Bob").next(LinkChanged, state="up")


async def test_four_seats_may_share_a_key_and_a_folder_and_each_comes_back_to_its_own(room, autojump_clock):
    ann = await room.host(PARTNERS)
    bob, cy, di = [await room.sit(name, home="Ann") for name in ("Bob", "Cy", "Di")]
    await seated_alike(ann, bob, cy, di)
    await cy.kill()
    cy = room.resume("Cy", home="Ann")
    assert (await cy.next(Seated)).seat == 2
    cy.do(Resign())
    for program in (ann, bob, cy, di):
        assert (await program.next(Over)).outcome.winners == (1, 3)
    await quiet()
    assert ann.kept == [".spite"] * 4 and len({record.read_bytes() for record in ann.folder.records()}) == 1


async def test_a_fixed_seat_is_kept_for_its_key_and_the_others_are_told_for_whom_they_wait(room, autojump_clock):
    duel = dealt()
    ann, bob, cy = await room.take_up(duel, 0, 1, 2)
    assert [(told.state, told.name) for told in bob.all(LinkChanged) if told.seat == 2] == [
        ("lost", "Cy"),
        ("up", "Cy"),
    ]
    await cy.quit()
    for program in (ann, bob):
        assert (await program.next(LinkChanged, state="left", seat=2)).name == "Cy"
    for identity, seat in ((EVE, 2), (duel.identities[1], 2), (duel.identities[0], 0), (duel.identities[2], None)):
        with pytest.raises(UnknownMatch):
            await room.call(identity, replace(claim_of(duel, 2), seat=seat))
    room.resume("Cy")
    for program in (ann, bob):
        await program.next(LinkChanged, state="up", seat=2)


async def test_one_guest_cannot_have_another_unseated_by_claiming_to_return_in_its_place(room, autojump_clock):
    await room.host()
    await room.sit("Bob")
    eve = await room.call(EVE, NEWCOMER)
    eve.send(Pledge(pledge_of(bytes(32))), Reveal(bytes(32)))
    await eve.next(First)
    match_id = bytes.fromhex(room.folder("Bob").records()[0].name[:64])
    with pytest.raises(UnknownMatch):
        await room.call(EVE, Claim("player", "Eve", match_id, 1))
    await trio.sleep(1)
    assert not eve.all(Afresh) and len(room.on_wire("Bob", Hello)) == 1
    with pytest.raises(UnknownMatch):
        await room.call(EVE, Claim("player", "Eve", match_id, 2))
    await quiet()
    assert eve.is_closed and room.on_wire("Bob", Afresh)


@pytest.mark.parametrize(
    ("messages", "what"),
    [
        ([Reveal(b"x" * 32)], "nonce"),
        ([Reveal(bytes(32)), Reveal(bytes(32))], "untimely"),
        ([Pledge(bytes(32))], "untimely"),
        ([First(STRANGERS.fork().sign(STRANGERS.fork().honest()))], "untimely"),
    ],
    ids=["a nonce that is not its pledge's", "two nonces", "two pledges", "an early entry"],
)
async def test_a_guest_that_spoils_a_roster_loses_its_seat_and_the_others_start_afresh(
    room, autojump_clock, messages, what
):
    ann, bob = await room.host(), await room.sit("Bob")
    eve = await room.call(EVE, NEWCOMER)
    eve.send(Pledge(pledge_of(bytes(32))))
    await eve.next(Roster)
    eve.send(*messages)
    closed = await ann.next(LinkClosed)
    assert (closed.name, closed.error.what) == ("Eve", what)
    assert await seated_alike(ann, bob, await room.sit("Cy")) == ("Ann", "Bob", "Cy") and eve.is_closed


def first_entry(header, entry=None, identity=EVE):
    """Seat 1's. It is a sound commitment, unless another entry is given."""
    honest = Prover(Referee(header).game, 1, bytes(range(32))).duty(header.match_id)
    return seal(identity, 0, 1, header.match_id, entry or honest)


BAD_FIRST_ENTRIES = {
    "unreadable": lambda _: b"\xc1",
    "badly signed": lambda header: first_entry(header)[:-64] + bytes(64),
    "signed by another": partial(first_entry, identity=STRANGERS.identities[1]),
    "a violation": partial(first_entry, entry=PlayEntry(0, 0)),
    "another match's": lambda _: first_entry(STRANGERS.header),
}


@pytest.mark.parametrize("fault", BAD_FIRST_ENTRIES)
async def test_a_bad_first_entry_is_not_written_and_the_table_stays_open(room, autojump_clock, fault):
    async def sit_down_with(make_entry):
        eve = await room.call(EVE, replace(NEWCOMER, pledge=pledge_of(bytes(32))))
        places = (await eve.next(Roster)).places
        eve.send(Reveal(bytes(32)))
        seats = zip(places, (await eve.next(Nonces)).nonces, strict=True)
        eve.send(First(make_entry(Header(PAIR, tuple(Participant(one.key, one.name, nonce) for one, nonce in seats)))))
        await quiet()
        return eve

    ann = await room.host(PAIR)
    assert (await sit_down_with(BAD_FIRST_ENTRIES[fault])).is_closed
    assert (
        [told.error.what for told in ann.all(LinkClosed)] == ["first-entry"] and ann.kept == [] and not ann.all(Seated)
    )
    assert (await sit_down_with(first_entry)).all(First) and ann.all(Seated)


async def scripted_seating(room, *names):
    """Real guests at a scripted host's table: each with the host's end of its link, and its place."""
    next_caller, guests = room.script_the_host(), []
    for name in names:
        guest, far = room.join(name), await next_caller()
        guests.append((guest, far, RosterPlace(far.key, name, False, far.claim.pledge)))
    return guests


async def test_a_guest_stops_at_a_hosts_nonce_that_is_not_its_pledges(room, autojump_clock):
    [(bob, far, place)] = await scripted_seating(room, "Bob")
    roster = HostRoster(PAIR, STRANGERS.header.players[0], [place])
    far.send(roster.opening(STRANGERS.identities[0])[0][1])
    far.send(Nonces((b"x" * 32, (await far.next(Reveal)).nonce)))
    failure = await bob.end()
    assert isinstance(failure, Garbled) and failure.what == "nonce" and not far.all(First) and bob.kept == []


async def test_two_guests_who_are_shown_different_rosters_get_different_codes_and_never_a_match(room, autojump_clock):
    (bob, to_bob, bobs), (cy, to_cy, cys) = await scripted_seating(room, "Bob", "Cy")
    host, identity = STRANGERS.header.players[0], STRANGERS.identities[0]
    stand_in = Participant(EVE.key, "Cy", bytes(32))
    for_bob, for_cy = HostRoster(THREE, host, [bobs, place_of(stand_in)]), HostRoster(THREE, host, [bobs, cys])
    to_bob.send(for_bob.opening(identity)[0][1])
    to_cy.send(for_cy.opening(identity)[1][1])
    from_bob, from_cy = await to_bob.next(Reveal), await to_cy.next(Reveal)
    to_bob.send(Nonces((host.nonce, from_bob.nonce, stand_in.nonce)))
    to_cy.send(Nonces((host.nonce, from_bob.nonce, from_cy.nonce)))
    to_cy.send(await to_bob.next(First))
    with reading(bob.folder.records()[0]) as (bobs_header, _):
        cys_header = Header(THREE, (*bobs_header.players[:2], Participant(cys.key, "Cy", from_cy.nonce)))
    assert isinstance(await cy.end(), OtherSeating) and cy.kept == [] and not to_cy.all(First)
    assert bobs_header.check_code != cys_header.check_code
    to_bob.send(First(STRANGERS.fork().sign(STRANGERS.fork().honest())))
    assert isinstance(await bob.end(), OtherSeating) and bob.kept == []
    assert not bob.all(Seated | Over) and not cy.all(Seated | Over)
