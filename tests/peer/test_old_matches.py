"""An unfinished match of format 1 or 2 goes on in its own format, over the one link."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from p2pspite.game.rules import Rules
from p2pspite.peer.notices import NotBegun
from p2pspite.peer.player import Chat, Over, Rematch, Resign, Seated, SendChat, Turn
from p2pspite.protocol.entries import envelope_of, kind_of
from p2pspite.protocol.header import Header
from p2pspite.store import verdicts
from p2pspite.store.records import reading
from scripts.lab.duel import Duel
from tests.peer.room import PAIR, PARTNERS, quiet

FIXTURES = Path(__file__).parent.parent / "fixtures"


def header_of(record) -> Header:
    with reading(record) as (header, _):
        return header


def kinds_in(record):
    with reading(record) as (header, reader):
        return [kind_of(envelope_of(frame.payload).entry(header.format)) for frame in reader.frames()]


async def discard(program):
    turn = await program.next(Turn)
    program.do(turn.answer(turn.view.legal_moves()[-1]))


async def finish_and_play_again(programs, format):
    """The host resigns. Returns the header of the rematch."""
    programs[0].do(Resign())
    for program in programs:
        assert (await program.next(Over)).fair
    verdict = verdicts.check(programs[0].record)
    assert (verdict.status, verdict.header.format) == ("fair", format)
    assert len({program.record.read_bytes() for program in programs}) == 1
    for program in programs:
        program.do(Rematch())
    [header] = {header_of((await program.next(Seated)).record) for program in programs}
    assert (header.format, header.rules, header.names) == (3, verdict.header.rules, verdict.header.names)
    return header


@pytest.mark.parametrize(
    ("format", "rules"), [(1, PAIR), (2, replace(PAIR, bonus=1)), (2, PARTNERS)], ids=["1", "2, two", "2, four"]
)
async def test_it_goes_on_through_a_draw_a_lost_link_and_chat_and_its_rematch_is_format_3(
    room, autojump_clock, format, rules
):
    duel = Duel(rules, format=format).until_due(0, "move")
    ann, bob, *_ = programs = await room.take_up(duel, *rules.seats)
    room.cut("Bob")
    await discard(ann)
    await bob.next(Turn)
    bob.do(SendChat("hello"))
    assert await ann.next(Chat) == Chat(1, "hello")
    assert set(kinds_in(bob.record)[len(duel.log) :]) == {"hand", "shares"}
    bob.do(Resign())
    await finish_and_play_again(programs, format)


@pytest.mark.parametrize("entries", [0, 1], ids=["a rematch, with no entry", "with the guest's alone"])
async def test_a_format_1_host_that_was_saved_before_its_own_commitment_begins_the_match(room, autojump_clock, entries):
    duel = Duel(Rules(payoff=30), format=1)  # the smallest stock that it allows
    [ann] = await room.take_up(duel.until(lambda: len(duel.log) == entries), 0)
    assert ann.all(NotBegun) == [NotBegun(is_host=True, match_id=duel.header.match_id)]
    ann.do(Resign())
    [bob] = await room.take_up(duel, 1)
    await finish_and_play_again([ann, bob], 1)


async def test_a_format_1_match_against_the_computer_goes_on_and_its_rematch_names_the_computer(room, autojump_clock):
    shutil.copytree(FIXTURES / "format-1" / "solo", room.folder("Ann").path)
    ann = room.resume("Ann")
    seated = await ann.next(Seated)
    before = kinds_in(seated.record)
    await discard(ann)
    await ann.next(Turn)
    await quiet()
    assert seated.role == "solo" and "shares" in kinds_in(seated.record)[len(before) :]
    assert (await finish_and_play_again([ann], 1)).computers == (1,)
