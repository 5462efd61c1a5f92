"""A seat never signs two entries for one position, whatever copy of its files is put back or sent to it."""

from dataclasses import replace

import pytest

from p2pspite.deck.group import BASE, minus, times
from p2pspite.game.cards import FACES
from p2pspite.peer.notices import LinkClosed, ResignationSaved
from p2pspite.peer.player import Resign, Turn
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.signer import Signer
from p2pspite.peer.start import resume_signer
from p2pspite.protocol.entries import ResignEntry, UndoEntry, envelope_of
from p2pspite.protocol.errors import Fork
from p2pspite.protocol.messages import Bye, EntryMessage, Head, Present, Refusal
from p2pspite.store import files, seed_file
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder, seed_path
from p2pspite.store.identity import identity_path
from p2pspite.store.seed_file import Endpoint
from scripts.lab.duel import SHORT, Duel
from scripts.lab.folders import folder_of
from tests.players import full_disk, on_disk, raises, reopen, resumed
from tests.saying import raises_saying

pytestmark = pytest.mark.usefixtures("no_threads")

TO_MOVE = Duel().until_due(0, "move")


@pytest.fixture
def duel():
    """Seat 0, the one under test, is to move."""
    return TO_MOVE.fork()


def after(duel, *entries):
    """A copy that has gone on by these entries. None is the honest one."""
    duel = duel.fork()
    for entry in entries:
        duel.add(entry)
    return duel


def discarding(duel, stack):
    half = duel.prover(0)
    return replace(half.play(half.view().legal_moves()[-1], duel.referee.head), stack=stack)


def restored(signed_up_to, copy, path):
    """The folder of a seat that has played one duel, with the record of another put in its place."""
    record = folder_of(signed_up_to, 0, path)
    record.write_bytes(copy.record())
    return record


async def stopped_by(error, record, theirs, entries):
    """What the seat says after its head, when a far end that holds `theirs` sends it these entries."""
    with raises(error):
        async with resumed(record) as (player, far):
            await far.next(Head)
            await far.head(theirs)
            for signed in entries:
                await far.send(EntryMessage(signed))
            said = await far.up_to(Bye)
    assert not player.all(Turn)
    return [message for message in said if not isinstance(message, Present)]


@pytest.mark.parametrize("further", [0, 1])
def test_a_record_with_another_entry_where_this_seat_last_signed_is_not_taken_up(tmp_path, duel, further):
    other = after(duel, discarding(duel, 1), *[None] * further)
    record = restored(after(duel, discarding(duel, 0)), other, tmp_path)
    before = on_disk(record)
    with pytest.raises(Fork):
        reopen(record)
    assert on_disk(record) == before


def test_the_last_signed_entry_is_not_added_to_a_record_that_it_does_not_follow(tmp_path, duel):
    ours, other = (after(duel, discarding(duel, stack)).until_due(0, "pass") for stack in (0, 1))
    assert len(ours.log) == len(other.log)
    record = restored(after(ours, None), other, tmp_path)
    before = on_disk(record)
    with pytest.raises(Fork):
        reopen(record)
    assert on_disk(record) == before


def test_a_record_is_not_taken_up_under_another_key(tmp_path, duel):
    record = folder_of(duel, 0, tmp_path)
    identity_path(Folder(tmp_path)).unlink()
    with pytest.raises(StoreError):
        reopen(record)
    assert record.read_bytes() == duel.record()


def test_no_entry_is_due_from_a_seat_whose_record_lacks_what_it_has_signed(tmp_path, duel):
    seat = resume_signer(Runtime(Folder(tmp_path)), restored(duel.fork().until_due(1, "move"), duel, tmp_path))
    seat.close()
    assert seat.log.due.seat == 0 and not seat.is_due


async def test_a_move_that_was_signed_but_never_recorded_is_sent_again_and_not_asked_for_again(
    tmp_path, duel, monkeypatch, autojump_clock
):
    record, move = folder_of(duel, 0, tmp_path), duel.prover(0).view().legal_moves()[-1]
    with monkeypatch.context() as patch, raises(StoreError):
        patch.setattr(files, "append", full_disk)
        async with resumed(record) as (player, far):
            await far.head(duel)
            player.do((await player.next(Turn)).answer(move))
            await far.up_to(Bye)
    assert record.read_bytes() == duel.record()
    moved = after(duel, duel.prover(0).play(move, duel.referee.head))
    async with resumed(record) as (player, far):
        assert (await far.next(Head)).hash == moved.referee.head
        await far.head(duel)
        assert await far.next(EntryMessage) == EntryMessage(moved.log[-1])
    assert not player.all(Turn) and record.read_bytes().startswith(moved.record())


async def test_another_entry_of_ours_in_the_place_of_the_last_that_we_signed_is_refused(tmp_path, duel, autojump_clock):
    start = Duel().until_due(0, "shares")
    record = restored(ours := after(duel, discarding(duel, 0)), start, tmp_path)
    seed, other = seed_path(record).read_bytes(), after(duel, discarding(duel, 1))
    assert await stopped_by(Fork, record, other, other.log[len(start.log) :]) == [Refusal("fork"), Bye("stopped")]
    assert on_disk(record) == (ours.record(), seed)


@pytest.mark.parametrize("goes_on", ["past the mark", "not so far"])
async def test_a_branch_that_does_not_lead_to_the_mark_is_never_written(tmp_path, duel, autojump_clock, goes_on):
    start = duel.fork().until_due(1, "move")
    half = start.prover(1)
    ours, branch = (after(start, half.play(move, start.referee.head)) for move in half.view().legal_moves()[-2:])
    ours.until_due(0, "move").add()
    if goes_on == "past the mark":
        branch.until(lambda: len(branch.log) > len(ours.log))
    record = restored(ours, start, tmp_path)
    before = on_disk(record)
    assert await stopped_by(Fork, record, branch, branch.log[len(start.log) :]) == [Refusal("fork"), Bye("stopped")]
    assert on_disk(record) == before


async def test_a_resignation_while_the_record_is_behind_its_mark_is_saved_and_told(tmp_path, duel, autojump_clock):
    later = duel.fork().until_due(1, "move")
    async with resumed(record := restored(later, duel, tmp_path)) as (player, far):
        await far.next(Head)
        player.do(Resign())
        await player.next(ResignationSaved)
        assert seed_file.load(seed_path(record)).resigning
        await far.head(later.until(lambda: later.due.seat == 0))
        for signed in later.log[len(duel.log) :]:
            await far.send(EntryMessage(signed))
        assert envelope_of((await far.next(EntryMessage)).entry).entry() == ResignEntry()


def test_nothing_below_the_mark_is_trusted_unless_the_hashes_lead_to_it(tmp_path, duel):
    """The opponent's share is changed so that its card opens to face 60, and signed again."""
    forged = Duel().until_due(1, "shares")
    entry, at = forged.honest(), len(forged.log)
    face = FACES.index(next(iter(duel.referee.game.shown.values())))
    share = minus(entry.shares[0], times(60 - face, BASE))
    forged.log += [forged.sign(replace(entry, shares=(share, *entry.shares[1:]))), *duel.log[at + 1 :]]
    record = restored(duel, forged, tmp_path)
    with raises_saying(StoreError, "damaged"):
        reopen(record)
    assert record.read_bytes() == forged.record()


@pytest.mark.parametrize("fault", ["a second for its position", "against the rules"])
async def test_a_seat_keeps_no_evidence_against_itself_and_keeps_its_seed(tmp_path, duel, autojump_clock, fault):
    if fault == "against the rules":
        ours, entry = duel, duel.sign(UndoEntry())
    else:  # which is evidence only in the older formats
        duel = Duel(format=1).until_due(0, "move")
        ours, entry = after(duel, discarding(duel, 0)), duel.sign(discarding(duel, 1))
    record = folder_of(ours, 0, tmp_path)
    before = on_disk(record)
    assert await stopped_by(Fork, record, after(ours, None), [entry]) == [Refusal("fork"), Bye("stopped")]
    assert on_disk(record) == before


async def test_a_second_entry_of_ours_for_a_position_only_closes_the_link_that_brought_it(
    tmp_path, duel, autojump_clock
):
    record = folder_of(ours := after(duel, discarding(duel, 0)), 0, tmp_path)
    before = on_disk(record)
    async with resumed(record) as (player, far):
        await far.head(after(ours, None))
        await far.send(EntryMessage(duel.sign(discarding(duel, 1))))
        assert (await player.next(LinkClosed)).error.cause.why == "twice"
    assert on_disk(record) == before


async def test_our_own_entries_that_come_back_from_the_other_side_are_never_signed_again(
    tmp_path, duel, autojump_clock
):
    record, later = folder_of(duel, 0, tmp_path), duel.fork().until_due(1, "move")
    async with resumed(record) as (player, far):
        await far.head(later)
        for signed in later.log[len(duel.log) :]:
            await far.send(EntryMessage(signed))
        assert [message for message in await far.so_far(player) if isinstance(message, EntryMessage)] == []
    assert not player.all(Turn) and record.read_bytes() == later.record()

    record.write_bytes(duel.record())
    assert await stopped_by(Fork, record, duel, []) == [Refusal("fork"), Bye("stopped")]
    assert record.read_bytes() == duel.record()


async def test_a_folder_from_an_earlier_game_stops_short_of_the_commitment_to_a_seed_that_it_lacks(
    tmp_path, autojump_clock
):
    duel = Duel(replace(SHORT, match_to=50))
    duel.until(lambda: duel.due.duty == "seed")
    record, count = folder_of(duel, 0, tmp_path), len(duel.log)
    later = after(duel.until_due(0, "commit"), None)
    assert await stopped_by(StoreError, record, later, later.log[count:]) == [Bye("stopped")]
    assert record.read_bytes() == duel.record()
    assert envelope_of(seed_file.load(seed_path(record)).mark).position < len(duel.log)


async def test_a_seat_that_has_caught_up_signs_nothing_with_a_seed_that_is_not_the_one_committed_to(
    tmp_path, autojump_clock
):
    start, duel = Duel(), Duel().until_due(0, "shuffle")
    duel.seed = lambda seat: bytes(32)
    assert await stopped_by(StoreError, restored(duel, start, tmp_path), duel, duel.log) == [Bye("stopped")]


def test_no_seat_is_made_on_a_first_entry_that_breaks_the_rules(tmp_path):
    duel, folder = Duel(), Folder(tmp_path)
    with pytest.raises(Fork):
        Signer.create(Runtime(folder), duel.header, 0, Endpoint("host"), [duel.sign(UndoEntry())])
    assert not [*tmp_path.glob("*.spite"), *tmp_path.glob("*.seed")]
