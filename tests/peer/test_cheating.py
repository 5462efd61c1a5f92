"""Each trick of `lab.cheats` against a real seat, which has just been restarted."""

from contextlib import nullcontext

import pytest

from p2pspite.peer.notices import LinkClosed, OpponentCheated
from p2pspite.peer.player import Cheated, Over, Turn
from p2pspite.protocol.entries import envelope_of
from p2pspite.protocol.errors import Fork, Garbled
from p2pspite.protocol.header import HOST
from p2pspite.protocol.messages import EntryMessage, Head, Present, Refusal
from scripts.lab.cheats import CHEATS, attempt, honest_duel
from scripts.lab.folders import folder_of
from tests.players import raises, reopen, resumed


def cases(is_damage):
    return [(name, seat) for name, cheat in CHEATS.items() for seat in cheat.seats if cheat.is_damage == is_damage]


@pytest.mark.parametrize(("name", "seat"), cases(is_damage=False))
@pytest.mark.slow
async def test_a_cheat_is_caught_at_its_entry_blamed_on_its_seat_and_gains_nothing(tmp_path, name, seat):
    cheat = CHEATS[name]
    tried = attempt(cheat, seat)
    record = folder_of(tried.duel, 1 - seat, tmp_path)
    undecided = tried.duel.referee.result is None
    with raises(OpponentCheated):
        async with resumed(record) as (victim, cheater):
            await cheater.head(tried.duel)
            await cheater.send(EntryMessage(tried.signed))
            caught, over = (await victim.next(Cheated)).violation, await victim.next(Over)
            assert not [message for message in await cheater.rest() if isinstance(message, EntryMessage)]

    assert (caught.seat, caught.rule) == (seat, cheat.rule)
    assert cheat.rule == "order" or caught.position == envelope_of(tried.signed).position
    assert over.fair is False and over.match_over
    assert not undecided or (over.outcome.winner, over.outcome.reason) == (1 - seat, "forfeit")
    assert undecided or over.outcome == tried.duel.referee.result
    assert record.read_bytes() == tried.record(cheat.rule)


@pytest.mark.parametrize(("name", "seat"), cases(is_damage=True))
async def test_an_entry_that_is_not_due_stops_the_link_blames_nobody_and_is_not_kept(tmp_path, name, seat):
    tried = attempt(CHEATS[name], seat)
    record = folder_of(tried.duel, 1 - seat, tmp_path)
    with raises(Garbled) if seat == HOST else nullcontext():  # a host closes only that link, and waits
        async with resumed(record) as (victim, cheater):
            await cheater.head(tried.duel)
            await cheater.send(EntryMessage(tried.signed))
            await cheater.rest()
            assert seat == HOST or (await victim.next(LinkClosed)).error.cause.why == CHEATS[name].rule

    log = reopen(record).log
    assert not victim.all(Cheated) and (log.violation, log.result) == (None, tried.duel.referee.result)
    assert record.read_bytes().startswith(tried.duel.record()) and tried.signed not in record.read_bytes()


async def test_a_second_deck_gets_no_second_shuffle_from_a_victim_whose_record_was_rolled_back(tmp_path):
    tried = attempt(CHEATS["a different deck after the victim restarts"], 0)
    before = honest_duel("fresh").fork().until_due(0, "shuffle")
    record = folder_of(before.fork().until_due(1, "shares"), 1, tmp_path)  # the last that it signed is its shuffle
    record.write_bytes(before.record())
    assert before.referee.judge(tried.signed).seat == 0
    with raises(Fork):
        async with resumed(record) as (_, cheater):
            await cheater.head(before)
            await cheater.send(EntryMessage(tried.signed))
            assert isinstance(await cheater.next(EntryMessage | Refusal), Refusal)


async def test_our_own_old_entry_sent_back_to_us_frames_nobody(tmp_path):
    duel = honest_duel("dealt").fork().until_due(0, "move")
    record = folder_of(duel, 0, tmp_path)
    async with resumed(record) as (victim, cheater):
        await cheater.head(duel)
        await victim.next(Turn)
        await cheater.send(EntryMessage(duel.log[1]))
        assert [type(message) for message in await cheater.so_far(victim)] == [Head, Present]
    assert record.read_bytes() == duel.record()
