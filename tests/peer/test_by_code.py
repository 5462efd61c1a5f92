"""A table between homes: the code, what can go wrong at the relay, and coming back through it."""

import errno
from dataclasses import replace

import pytest
import trio

from p2pspite.game.rules import Rules
from p2pspite.net import errors, relay
from p2pspite.net.addresses import Address
from p2pspite.net.codes import read_code
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.host import OpenTable
from p2pspite.peer.notices import CodeChanged, NotLetInYet, RelayTrouble
from p2pspite.peer.player import AnswerRequest, ByCode, Chat, JoinRequests, LinkChanged, Lobby, Seated, SendChat
from p2pspite.protocol.messages import Confirm
from p2pspite.store import meetings
from p2pspite.text.errors import failure
from tests.peer.relay import RELAY
from tests.peer.room import HERE, PAIR, THREE, quiet

PLACE = replace(RELAY, place="482109375")


async def hosting(room, rules=PAIR, **table):
    ann = await room.host(rules, relay=PLACE, **table)
    await trio.sleep(1)
    return ann, read_code(ann.all(ByCode)[-1].code)


def dial(room, name, secret, place=PLACE, way=start.join, pinned=()):
    return room.run(name, lambda me: way(me, me.runtime, Credentials(name, secret, pinned=list(pinned)), [place]))


async def seated_pair(room, **table):
    ann, code = await hosting(room, **table)
    await (bob := dial(room, "Bob", code.secret)).next(Seated)
    await ann.next(Seated)
    await quiet()
    return ann, bob


async def hear_each_other(ann, bob):
    for speaker, listener in ((ann, bob), (bob, ann)):
        speaker.do(SendChat(line := f"at {trio.current_time()}"))
        await listener.next(Chat, text=line)


def other_than(secret):
    return f"{(int(secret) + 1) % 10**6:06}"


async def test_guests_who_dial_in_the_same_instant_all_sit(room, autojump_clock):
    ann, code = await hosting(room, Rules(players=4, payoff=5))
    guests = [dial(room, name, code.secret) for name in ("Bob", "Cy", "Di")]
    assert sorted([(await one.next(Seated)).seat for one in (ann, *guests)]) == [0, 1, 2, 3]


async def test_the_code_locks_the_lan_too_and_any_mix_sits_and_chats(room, autojump_clock):
    ann, code = await hosting(room, Rules(players=4, payoff=5), computers=("easy",), watchers=True, can_ask=True)
    assert isinstance(await room.join("Eve").end(), errors.CodeNeeded)
    await (bob := dial(room, "Bob", code.secret)).next(Lobby)
    await hear_each_other(ann, bob)
    wes, cy = dial(room, "Wes", code.secret, way=start.watch), room.join("Cy", str(code))
    assert [(await one.next(Seated)).seat for one in (bob, cy, wes)] == [1, 2, None]


async def test_a_relay_that_records_everything_learns_no_name_and_no_secret(room, autojump_clock):
    ann, code = await hosting(room)
    await (bob := dial(room, "Bartholomew", code.secret)).next(Seated)
    bob.do(SendChat("plum pudding"))
    await ann.next(Chat)
    assert len(room.relay.heard) > 10_000
    for secret in ("Bartholomew", "plum pudding", code.secret, code.place):
        assert secret.encode() not in room.relay.heard


async def silence(stream):
    await trio.sleep_forever()


async def web_server(stream):
    await stream.send_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")


async def hanging_up(stream):
    pass


async def somebody_else(stream):
    await stream.send_all(b"ok\ntransit sender ready\n\n")
    await trio.sleep_forever()


@pytest.mark.parametrize(
    ("fault", "value", "why"),
    [
        ("failure", errors.UnknownHost(RELAY), "unknown"),
        ("failure", errors.DialFailed(RELAY, errno.ENETUNREACH), "unreachable"),
        ("failure", errors.DialFailed(RELAY, errno.ECONNREFUSED), "unreachable"),
        ("instead", silence, "silent"),
        ("stalls", True, "silent"),
        ("instead", web_server, "no-relay"),
        ("instead", hanging_up, "no-relay"),
        ("instead", somebody_else, "mispaired"),
    ],
)
async def test_each_fault_of_the_relay_is_named_within_15_seconds(room, autojump_clock, fault, value, why):
    _, code = await hosting(room)
    setattr(room.relay, fault, value)
    with trio.fail_after(15):
        error = await dial(room, "Bob", code.secret).end()
    assert isinstance(error, errors.RelayFailed) and error.why == why and "relay.invalid:4001" in failure(error)
    setattr(room.relay, fault, None)
    await trio.sleep(relay.RENEW_SECONDS + relay.LONGEST_PAUSE)
    assert (await dial(room, "Bob", code.secret).next(Seated)).seat == 1


async def test_a_code_with_no_host_and_a_wrong_secret_are_told_apart(room, autojump_clock):
    _, code = await hosting(room)
    with trio.fail_after(15):
        lost = await dial(room, "Bob", code.secret, replace(PLACE, place="000000000")).end()
    with trio.fail_after(15):
        wrong = await dial(room, "Bob", other_than(code.secret)).end()
    assert isinstance(lost, errors.NobodyThere) and isinstance(wrong, errors.WrongCode)


async def test_after_ten_wrong_guesses_the_secret_changes_and_a_seated_guest_still_returns(room, autojump_clock):
    ann, code = await hosting(room, THREE)
    await (bob := dial(room, "Bob", code.secret)).next(Lobby)
    for _ in range(10):
        assert not ann.all(CodeChanged)
        assert isinstance(await dial(room, "Eve", other_than(code.secret)).end(), errors.WrongCode)
    new = read_code(ann.all(ByCode)[-1].code)
    assert ann.all(CodeChanged) and new.place == code.place and new.secret != code.secret
    assert isinstance(await dial(room, "Cy", code.secret).end(), errors.WrongCode)
    room.relay.restart()
    dial(room, "Cy", new.secret)
    assert (await bob.next(Seated)).seat in (1, 2)


async def test_whoever_poses_as_the_host_gets_one_guess(room, autojump_clock, monkeypatch):
    guesses = []
    monkeypatch.setattr(room, "_tap", lambda _, message: trio.to_thread.run_sync(guesses.append, message))
    _, code = await hosting(room)
    assert isinstance(await dial(room, "Bob", other_than(code.secret)).end(), errors.WrongCode)
    await trio.sleep(120)
    assert sum(isinstance(message, Confirm) for message in guesses) == 1


async def test_with_the_relay_down_the_table_opens_on_the_lan_and_keeps_trying_sparingly(room, autojump_clock):
    room.relay.failure = errors.DialFailed(RELAY, errno.ECONNREFUSED)
    ann, code = await hosting(room, THREE)
    assert ann.all(ByCode)[-1].is_reached is False and [one.code for one in ann.all(RelayTrouble)] == [str(code)]
    await room.sit("Cy", password=str(code))
    await trio.sleep(600)
    assert 20 < len(room.relay.calls) < 100 and len(ann.all(RelayTrouble)) == 1
    room.relay.failure = None
    await ann.next(ByCode, is_reached=True)
    assert (await dial(room, "Bob", code.secret).next(Seated)).seat == 2


async def test_a_match_outlives_the_relay_and_is_resumed_days_later_with_no_code(room, autojump_clock):
    ann, bob = await seated_pair(room)
    room.relay.restart()
    await bob.next(LinkChanged, state="lost")
    await bob.next(LinkChanged, state="up")
    await hear_each_other(ann, bob)
    await ann.kill()
    await bob.kill()
    await trio.sleep(3 * 86400)
    bob = room.resume("Bob")
    await trio.sleep(600)
    assert len([at for at, caller in room.relay.calls if caller == "Bob" and at > 86400]) < 40
    ann = room.resume("Ann")
    with trio.fail_after(3):
        await bob.next(LinkChanged, state="up")
    await hear_each_other(ann, bob)
    assert not ann.all(ByCode)


async def test_somebody_else_at_the_meeting_place_cannot_end_a_match(room, autojump_clock):
    ann, bob = await seated_pair(room)
    await ann.kill()
    table = OpenTable("Eve", PAIR, relay=PLACE)
    eve = room.run("Eve", lambda me: start.host(me, me.runtime, table, HERE.host, HERE.port, False, 0))
    assert isinstance((await bob.next(RelayTrouble)).error, errors.OtherHost)
    await eve.kill()
    ann = room.resume("Ann")
    await bob.next(LinkChanged, state="up")
    await hear_each_other(ann, bob)


async def test_whoever_has_played_here_needs_no_code_but_waits_to_be_let_in(room, autojump_clock):
    ann, bob = await seated_pair(room)
    await ann.kill()
    await bob.kill()
    [known] = meetings.hosts(bob.folder)
    assert (known.name, Address(*known.relay)) == ("Ann", PLACE)
    ann, _ = await hosting(room, can_ask=True)
    assert isinstance(await dial(room, "Eve", None).end(), errors.CodeNeeded)
    assert isinstance(await dial(room, "Bob", None, pinned=[bytes(32)]).end(), errors.OtherHost)
    await (bob := dial(room, "Bob", None, pinned=[known.key])).next(NotLetInYet)
    [request] = (await ann.next(JoinRequests)).requests
    ann.do(AnswerRequest(request.number, True))
    assert request.is_known and (await bob.next(Seated)).seat == 1


async def test_callers_at_the_relay_do_not_crowd_out_the_lan_or_a_seated_guest(room, autojump_clock, nursery):
    ann, code = await hosting(room, THREE)
    await (bob := dial(room, "Bob", code.secret)).next(Lobby)
    for _ in range(80):
        await relay.call(room, PLACE)  # and say nothing
    await room.join("Cy", str(code)).next(Seated)
    await bob.next(Seated)
    await hear_each_other(ann, bob)


async def pairing_and_hanging_up(stream):
    await stream.send_all(b"ok\n")


@pytest.mark.parametrize("instead", [pairing_and_hanging_up, hanging_up, silence])
async def test_a_relay_that_turns_bad_is_called_sparingly_and_a_waiting_guest_is_told(room, autojump_clock, instead):
    ann, bob = await seated_pair(room)
    room.relay.instead = instead
    room.relay.restart()
    await trio.sleep(600)
    callers = [caller for _, caller in room.relay.calls]
    assert callers.count("Ann") < 200 and callers.count("Bob") < 400 and bob.all(RelayTrouble)
    assert ann.all(RelayTrouble) or instead is pairing_and_hanging_up


async def test_a_guest_in_the_lobby_is_told_that_it_is_the_relay_which_has_gone(room, autojump_clock):
    _, code = await hosting(room, THREE)
    await (bob := dial(room, "Bob", code.secret)).next(Lobby)
    room.relay.failure = errors.DialFailed(RELAY, errno.ECONNREFUSED)
    room.relay.restart()
    with trio.fail_after(15):
        await bob.next(RelayTrouble)
    assert isinstance(await bob.end(), errors.RelayFailed)


async def test_a_guest_on_the_lan_outlasts_a_new_secret_and_later_comes_back_from_afar(room, autojump_clock):
    ann, code = await hosting(room, THREE)
    cy = await room.sit("Cy", password=str(code))
    for _ in range(10):
        await dial(room, "Eve", other_than(code.secret)).end()
    room.cut("Cy")
    await cy.next(Lobby)
    dial(room, "Bob", read_code(ann.all(ByCode)[-1].code).secret)
    await cy.next(Seated)
    await quiet()
    await cy.kill()
    room.unreachable.add("Cy")

    async def from_afar(me):
        start.redirect(signer := start.resume_signer(me.runtime, None), str(code), lambda: RELAY)
        await start.resume(me, signer, 0)

    await (cy := room.run("Cy", from_afar)).next(LinkChanged, state="up")
    await cy.kill()
    await (cy := room.resume("Cy")).next(LinkChanged, state="up")
    await hear_each_other(ann, cy)


async def test_a_second_table_at_the_same_time_gets_a_place_of_its_own(room, autojump_clock):
    folder = room.folder("Ann")
    assert meetings.own_place(folder, lambda: PLACE.place) == PLACE.place
    ann, _ = await hosting(room)
    assert meetings.own_place(folder, lambda: "1") == "1"
    await ann.kill()
    assert meetings.own_place(folder, lambda: "2") == PLACE.place


async def test_a_script_that_hosts_seats_nobody_without_the_code(room, autojump_clock):
    for program in await seated_pair(room):
        await program.kill()
    await hosting(room)
    assert isinstance(await room.join("Bob").end(), errors.CodeNeeded)


async def test_without_a_code_the_relay_is_never_called(room, autojump_clock):
    await room.table(PAIR)
    await trio.sleep(60)
    assert not room.relay.calls
