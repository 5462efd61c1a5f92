"""A real seat, with the test at the other end of its link."""

import os
import stat
import sys
from dataclasses import replace

import pytest
import trio

from p2pspite.deck.draw_proof import Pass
from p2pspite.peer import chat
from p2pspite.peer.notices import ChatFlood, ChatRefused, LinkClosed, NoReceipt, Notice
from p2pspite.peer.player import (
    Changed,
    Chat,
    Decided,
    Decision,
    LinkChanged,
    Over,
    Quit,
    Refused,
    Resign,
    SendChat,
    Started,
    Turn,
    Undo,
)
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.start import resume_signer
from p2pspite.protocol.entries import HandEntry, MixEntry, ResignEntry, SharesEntry, envelope_of
from p2pspite.protocol.errors import Fork, Garbled
from p2pspite.protocol.messages import Bye, ChatMessage, Done, EntryMessage, Head, Ping, Refusal, Resigning
from p2pspite.store import files, seed_file, verdicts
from p2pspite.store.errors import NoMatch, SeatTaken, StoreError
from p2pspite.store.folder import Folder, seed_path
from p2pspite.text.notices import notice
from scripts.lab.duel import SHORT, Duel
from scripts.lab.folders import folder_of
from tests.peer.room import speech
from tests.players import full_disk, on_disk, raises, reopen, resumed, unlinked
from tests.saying import raises_saying, said

PLAYED = Duel().until_due(0, "move").until_due(1, "move").until_due(0, "move")


@pytest.fixture
def duel():
    return PLAYED.fork()


@pytest.mark.parametrize("duty", ["pass", "mix", "move"])
async def test_nothing_is_signed_or_asked_before_the_heads_have_been_compared(
    tmp_path, duel, no_threads, autojump_clock, duty
):
    record = folder_of(duel.until_due(0, duty), 0, tmp_path)
    async with resumed(record) as (player, far):
        await far.heard_by(player)
        player.do(Quit())
        assert await far.up_to(Bye) == [Head(duel.header.match_id, duel.referee.count, duel.referee.head), Bye()]
    assert not player.all(Turn) and record.read_bytes() == duel.record()
    async with resumed(record) as (player, far):
        await far.head(duel)
        if duty == "move":
            assert (await player.next(Turn)).view == duel.prover(0).view()
        else:
            assert await far.next(EntryMessage) == EntryMessage(duel.sign(duel.honest()))


async def test_a_player_is_asked_once_while_their_hand_is_mixed_and_sees_what_they_would_after(
    tmp_path, duel, no_threads, autojump_clock
):
    async with resumed(folder_of(duel.until_due(0, "mix"), 0, tmp_path)) as (player, far):
        await far.head(duel)
        turn = await player.next(Turn)
        assert await far.next(EntryMessage) == EntryMessage(duel.sign(duel.honest()))
        duel.add()
        view = duel.prover(0).view()
        assert (turn.view, turn.view.priority, turn.position.entries) == (view, view.priority, duel.referee.count)
        player.do(turn.answer(next(move for move in view.legal_moves() if move.is_discard)))
        assert isinstance(envelope_of((await far.next(EntryMessage)).entry).entry(), HandEntry)
    assert player.all(Turn) == [turn]


async def test_an_illegal_command_is_refused_and_never_signed(tmp_path, duel):
    record = folder_of(duel, 0, tmp_path)
    async with resumed(record) as (player, far):
        await far.head(duel)
        player.do((await player.next(Turn)).answer(Undo()))
        assert "no play to take back" in said((await player.next(Refused)).error)
        await player.next(Turn)
    assert record.read_bytes() == duel.record()


async def test_a_silent_link_is_noticed_within_10_seconds_but_an_hour_of_thought_is_no_time_out(
    tmp_path, duel, no_threads, autojump_clock
):
    async with resumed(folder_of(duel, 1, tmp_path), heartbeats=True) as (player, far):
        await far.head(duel)
        while trio.current_time() < 3600:
            await far.send(await far.next(Ping))
        assert [event.state for event in player.all(LinkChanged)] == ["up"]
        with trio.fail_after(10):
            await player.next(LinkChanged, state="lost")


async def test_a_loser_who_falls_silent_delays_only_the_audit_and_resume_can_still_fetch_the_seed(
    tmp_path, duel, no_threads, autojump_clock
):
    duel.add(ResignEntry())
    record = folder_of(duel, 1, tmp_path)
    async with resumed(record) as (player, far):
        await far.head(duel)
        assert (await player.next(Decided)).outcome.winner == 1 and trio.current_time() == 0
        over = await player.next(Over)
        assert (over.outcome.winner, over.fair, trio.current_time()) == (1, None, 15)
    duel.finish()
    async with resumed(record) as (player, far):
        await far.head(duel)
        await far.send(EntryMessage(duel.log[-1]))
        assert (await player.next(Over)).fair is True and await far.next(Done)
    assert record.read_bytes() == duel.record() and not seed_path(record).exists()


async def test_a_loser_who_says_goodbye_keeps_nobody_waiting(tmp_path, duel, no_threads, autojump_clock):
    duel.add(ResignEntry())
    async with resumed(folder_of(duel, 1, tmp_path)) as (player, far):
        await far.head(duel)
        await far.send(Bye())
        assert ((await player.next(Over)).fair, trio.current_time()) == (None, 0)


async def test_a_resignation_out_of_turn_outlives_a_restart_and_becomes_the_next_entry(tmp_path, duel):
    record = folder_of(duel, 1, tmp_path)
    async with resumed(record) as (player, far):
        await far.head(duel)
        player.do(Resign())
        assert await far.next(Resigning)
    sent = len(duel.log)
    duel.until(lambda: duel.due.seat == 1)
    async with resumed(record) as (player, far):
        await far.head(duel)
        for signed in duel.log[sent:]:
            await far.send(EntryMessage(signed))
        assert envelope_of((await far.next(EntryMessage)).entry).entry() == ResignEntry()


async def test_a_resignation_out_of_turn_is_promised_once_and_that_is_sent_on_each_link(
    tmp_path, duel, no_threads, autojump_clock
):
    async with unlinked(folder_of(duel, 1, tmp_path)) as (player, connect):
        for _ in range(2):
            far = connect()
            await far.next(Head)
            await far.head(duel)
            player.do(Resign())
            assert await far.so_far(player) == [speech(duel, 1, 1, len(duel.log))]
            player.do(Resign())
            assert not [one for one in await far.so_far(player) if isinstance(one, Resigning)]


async def test_a_resignation_in_turn_is_an_entry_and_needs_no_announcement(tmp_path, duel, no_threads, autojump_clock):
    async with resumed(folder_of(duel, 0, tmp_path)) as (player, far):
        await far.head(duel)
        await player.next(Turn)
        player.do(Resign())
        said = await far.so_far(player)
    assert EntryMessage(duel.sign(ResignEntry())) in said and not any(isinstance(one, Resigning) for one in said)


async def test_word_that_the_opponent_resigns_is_told_once_and_decides_nothing(
    tmp_path, duel, no_threads, autojump_clock
):
    record = folder_of(duel, 0, tmp_path)
    async with unlinked(record) as (player, connect):
        for _ in range(2):
            far = connect()
            await far.head(duel)
            for _ in range(2):
                await far.say(len(duel.log))
                await far.heard_by(player)
                assert len(player.all(Notice)) == 1
    assert len(player.all(Turn)) == 1 and not player.all(Decided) and record.read_bytes() == duel.record()


@pytest.mark.parametrize("kept", [True, False])
async def test_word_that_the_opponent_resigns_is_a_promise_and_its_breach_is_told(
    tmp_path, duel, no_threads, autojump_clock, kept
):
    async with resumed(folder_of(duel, 1, tmp_path)) as (player, far):
        await far.head(duel)
        await far.say(len(duel.log))
        await far.send(EntryMessage(duel.sign(ResignEntry() if kept else duel.honest())))
        await far.heard_by(player)
    promise, *breach = (notice(one, duel.header.names) for one in player.all(Notice))
    assert "Ann has promised" in promise and breach == ([] if kept else ["Ann promised to resign, but has played on."])


async def test_a_move_is_saved_though_a_link_has_come_and_gone_without_a_head(
    tmp_path, duel, no_threads, autojump_clock
):
    async with unlinked(record := folder_of(duel, 0, tmp_path)) as (player, connect):
        await (far := connect()).head(duel)
        turn = await player.next(Turn)
        for _ in range(2):
            await far.stream.aclose()
            await player.next(LinkChanged, state="lost")
            await (far := connect()).next(Head)
        await far.stream.aclose()
        await player.next(LinkChanged, state="lost")
        player.do(turn.answer(turn.view.legal_moves()[-1]))
        await player.next(Changed)
    assert len(record.read_bytes()) > len(duel.record())


async def test_a_complete_match_whose_receipt_never_comes_is_put_away_and_can_still_be_sent(
    tmp_path, duel, no_threads, autojump_clock
):
    duel.add(ResignEntry())
    record = folder_of(duel.finish(), 0, tmp_path)  # the loser's seed is the last entry
    async with unlinked(record) as (player, _):
        await player.next(NoReceipt)
        assert (await player.next(Over)).fair
    assert not list(tmp_path.rglob("*.seed"))
    with pytest.raises(NoMatch):
        resume_signer(Runtime(Folder(tmp_path)), None)
    async with resumed(record) as (player, far):
        await far.head(duel, len(duel.log) - 1)
        assert await far.next(EntryMessage) == EntryMessage(duel.log[-1])
        await far.send(Done())
        await player.next(Over)
    assert not [path for path in tmp_path.rglob(f"{record.stem}*") if path != record]


async def test_word_that_the_opponent_resigns_is_not_told_after_the_result(tmp_path, duel, no_threads, autojump_clock):
    duel.add(ResignEntry())
    async with resumed(folder_of(duel, 0, tmp_path)) as (player, far):
        await far.head(duel)
        await far.say(len(duel.log))
        await far.heard_by(player)
    assert len(player.all(Decided)) == 1 and not player.all(Notice)


@pytest.mark.parametrize("compared", [False, True])
async def test_word_of_a_fork_stops_play_blames_nobody_and_keeps_the_files(
    tmp_path, duel, no_threads, autojump_clock, compared
):
    record = folder_of(duel, 1, tmp_path)
    before = on_disk(record)
    with raises(Fork):
        async with resumed(record) as (player, far):
            if compared:
                await far.head(duel)
            await far.send(Refusal("fork"))
            await far.next(Bye)
    assert not player.all(Decided | Over) and on_disk(record) == before


async def test_an_older_copy_of_the_record_is_made_good_by_the_other_side_even_from_an_earlier_game(tmp_path):
    duel = Duel(replace(SHORT, match_to=50)).until_due(0, "move")
    old, count = duel.record(), len(duel.log)
    duel.until(lambda: duel.referee.game.number == 1).until_due(0, "move")
    record = folder_of(duel, 0, tmp_path)
    record.write_bytes(old)
    async with resumed(record) as (player, far):
        await far.head(duel)
        for signed in duel.log[count:]:
            await far.send(EntryMessage(signed))
        assert (await player.next(Turn)).view == duel.prover(0).view()
    assert [event.game for event in player.all(Started)] == [1] and record.read_bytes() == duel.record()


async def test_with_an_older_copy_that_nobody_can_make_good_a_seat_signs_nothing(
    tmp_path, duel, no_threads, autojump_clock
):
    old = duel.fork()
    record = folder_of(duel.until_due(1, "move"), 0, tmp_path)
    record.write_bytes(old.record())
    with raises(Fork):
        async with resumed(record) as (player, far):
            await far.head(old)
            answer = await far.next(EntryMessage | Refusal)
    assert answer == Refusal("fork")
    assert not player.all(Turn) and record.read_bytes() == old.record()


async def test_logs_that_disagree_are_refused_and_kept(tmp_path, duel, no_threads, autojump_clock):
    other = duel.fork()
    other.add(ResignEntry())
    record = folder_of(duel.until_due(1, "move"), 1, tmp_path)
    with raises(Fork):
        async with resumed(record) as (_, far):
            await far.head(other)
            answer = await far.next(Refusal)
    assert answer == Refusal("fork")
    assert record.read_bytes() == duel.record() and seed_path(record).exists()


@pytest.mark.parametrize("failing", ["replace", "append"])
async def test_an_entry_that_cannot_be_saved_is_not_sent(
    tmp_path, duel, monkeypatch, no_threads, autojump_clock, failing
):
    record = folder_of(duel.until_due(0, "pass"), 0, tmp_path)
    monkeypatch.setattr(files, failing, full_disk)
    with raises(StoreError):
        async with resumed(record) as (_, far):
            await far.head(duel)
            answer = await far.next(EntryMessage | Bye)
    assert answer == Bye("stopped")


@pytest.mark.parametrize("frame", [b"\xff\xff\xff\xff", b"\0\0\0\1\xc1", b"\0\0\0\7\x92\xa4done\xc0"])
async def test_garbage_from_the_host_stops_play_and_blames_nobody(tmp_path, duel, frame):
    record = folder_of(duel, 1, tmp_path)
    with raises(Garbled):
        async with resumed(record) as (player, far):
            await far.stream.send_all(frame)
            await player.next(Over)  # the error ends this wait; quitting now would race with it
    assert not player.all(Decided | Over) and record.read_bytes() == duel.record()


async def test_garbage_from_the_only_guest_closes_its_link_and_it_may_come_back(tmp_path, duel):
    async with unlinked(folder_of(duel, 0, tmp_path)) as (player, connect):
        await (far := connect()).send(Head(bytes(32), len(duel.log), duel.referee.head))  # of another match
        assert (await player.next(LinkClosed)).error.what == "untimely"
        assert not any(isinstance(one, Refusal) for one in await far.rest())
        await connect().head(duel)
        await player.next(Turn)


async def test_chat_is_limited_both_ways_and_an_unknown_message_is_passed_over(
    tmp_path, duel, no_threads, autojump_clock
):
    async with resumed(folder_of(duel, 0, tmp_path)) as (player, far):
        await far.head(duel)
        await far.stream.send_all(b"\0\0\0\7\x92\xa4wave\x90")
        for _ in range(3 * chat.BURST):
            await far.say("spam\x1b")
        await player.next(ChatFlood)
        await trio.sleep(1)
        assert player.all(Chat) == [Chat(1, "spam\ufffd")] * chat.BURST and len(player.all(Notice)) == 1
        player.do(SendChat("é" * 1001))
        player.do(SendChat("hello"))
        assert await far.next(ChatMessage) == speech(duel, 0, 1, "hello")
        assert player.all(Notice) == [ChatFlood(1), ChatRefused("long")]


def test_a_torn_last_entry_is_dropped_and_kept_in_a_copy(tmp_path, duel):
    duel.until_due(0, "mix")  # so that the last entry is not the seat's own, which its mark would make good
    record, whole = folder_of(duel, 0, tmp_path), duel.record()
    record.write_bytes(whole[:-9])
    seat = reopen(record)
    assert seat.torn_copy.read_bytes() == whole[:-9] and seat.log.count == len(duel.log) - 1
    assert whole.startswith(record.read_bytes())


@pytest.mark.parametrize("at", [30, 500, 30_000, -1])
def test_damage_is_reported_and_the_file_left_alone(tmp_path, duel, at):
    record, data = folder_of(duel, 0, tmp_path), bytearray(duel.record())
    data[at] ^= 1
    record.write_bytes(data)
    with raises_saying(StoreError, "damaged"):
        reopen(record)
    assert record.read_bytes() == data


@pytest.mark.parametrize("harm", ["lost", "damaged", "of another game"])
def test_a_seed_is_never_made_anew(tmp_path, duel, harm):
    record = folder_of(duel, 0, tmp_path)
    if harm == "lost":
        seed_path(record).unlink()
    elif harm == "damaged":
        seed_path(record).write_bytes(seed_path(record).read_bytes()[1:])
    else:
        duel.seed = lambda seat: bytes(32)
        folder_of(duel, 0, tmp_path)
    with raises_saying(StoreError, "never made anew"):
        reopen(record)


def test_a_seat_is_run_once_and_resume_passes_on_to_the_next(tmp_path, duel):
    folder_of(duel, 0, tmp_path)
    folder_of(Duel(label="another").until_due(0, "shuffle"), 0, tmp_path)
    seats = [resume_signer(Runtime(Folder(tmp_path)), None) for _ in range(2)]
    assert seats[0].header != seats[1].header
    with pytest.raises(SeatTaken):
        resume_signer(Runtime(Folder(tmp_path)), seats[0].record)
    for seat in seats:
        seat.close()


def test_resume_skips_only_the_proofs_below_its_own_mark(tmp_path, duel, monkeypatch):
    checked = []
    for check in ("key_proof.check_shares", "draw_proof.check", "shuffle_proof.check"):
        monkeypatch.setattr(f"p2pspite.deck.{check}", lambda *given, check=check: checked.append(check))
    duel.until_due(1, "mix").add()
    duel.until_due(0, "mix")
    mark = max(envelope_of(signed).position for signed in duel.log if envelope_of(signed).seat == 0)
    proofs = {HandEntry: "key_proof.check_shares", SharesEntry: "key_proof.check_shares", Pass: "draw_proof.check"}
    proofs[MixEntry] = "shuffle_proof.check"
    after = [type(envelope_of(signed).entry()) for signed in duel.log[mark + 1 :]]
    reopen(folder_of(duel, 0, tmp_path))
    assert checked == [proofs[kind] for kind in after if kind in proofs] and len(set(checked)) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="file modes")
def test_secrets_are_private_and_appear_in_no_repr(tmp_path, duel):
    seat = reopen(folder_of(duel, 0, tmp_path))
    assert [stat.S_IMODE(path.stat().st_mode) for path in (seed_path(seat.record), tmp_path / "identity.pem")] == [
        0o600
    ] * 2
    assert repr(duel.seed(0))[2:-1] not in repr(seed_file.load(seed_path(seat.record)))


def test_a_seat_does_not_vouch_to_history_for_a_record_that_was_changed_under_it(tmp_path, duel):
    record = folder_of(duel, 0, tmp_path)
    seat = resume_signer(Runtime(Folder(tmp_path)), record)
    record.write_bytes(duel.record()[:-1] + bytes([duel.record()[-1] ^ 1]))
    os.utime(record, (0, 0))  # a file system's clock may be too coarse to have moved on
    seat.close()
    assert verdicts.recall(Folder(tmp_path), record).status == "damaged"


async def test_a_move_that_answers_an_earlier_turn_or_another_match_is_dropped(tmp_path, duel):
    record = folder_of(duel, 0, tmp_path)
    async with resumed(record) as (player, far):
        await far.head(duel)
        turn = await player.next(Turn)
        first, *_, last = turn.view.legal_moves()
        for stale in (replace(turn.position, entries=9), replace(turn.position, match_id=bytes(32))):
            player.do(Decision(stale, first))
        player.do(turn.answer(last))
        signed = duel.sign(duel.prover(0).play(last, duel.referee.head))
        assert await far.next(EntryMessage) == EntryMessage(signed)
