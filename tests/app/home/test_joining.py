import json
import re
from dataclasses import replace

import pytest

from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address, address_in
from p2pspite.net.discovery import Announcement, FoundTable
from p2pspite.store import files, last_setup, matches, seed_file
from p2pspite.store.folder import Folder
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from tests.app.home.visitor import MENU


def table(port, **said):
    return FoundTable(Announcement(**said), (Address("127.0.0.1", port),))


@pytest.fixture
async def bob(come, tmp_path):
    """Is about to open a table with jokers."""
    bob = await come('name = "Bob"\n[rules]\njokers = true\n', tmp_path / "bob")
    await bob.go("host", to="start")
    return bob


async def opened(host):
    await host.go("start", then="p2pspite join 127.0.0.1:")
    return int(re.search(r"127\.0\.0\.1:(\d+)", host.text)[1])


async def test_the_list_follows_the_network_and_the_pointer_stays_on_its_table(ann, lan):
    await ann.go("join", then="Looking for tables")
    lan([])
    await ann.sees("No open table has been found")
    di, playing = table(1, name="Di", rules="quick"), table(2, name="Ed", tag="ab", watchers=True)
    lan([di, playing])
    await ann.sees("Di")
    await ann.press("down up")
    lan([table(3, name="Cy", rules="long", locked=True, players=4, free=2), di, playing])
    await ann.sees("Cy long, 2 of 4 seats free, locked")
    assert ann.pointed_row == "Di quick" and "Ed" not in ann.text
    lan(None)
    await ann.sees("cannot be looked for here")
    assert "Di" not in ann.text


async def test_only_tables_that_allow_it_are_listed_for_watching(ann, lan):
    await ann.go("watch", then="Looking for tables")
    lan([table(1, name="Di"), table(2, name="Ed", tag="ab", watchers=True)])
    await ann.sees("Ed in play")
    assert "Di" not in ann.text


async def test_a_guest_gives_the_password_in_place_and_sees_the_rules_before_sitting_down(ann, bob, lan, home):
    await bob.fill("password", "plum")
    port = await opened(bob)
    await ann.go("join", then="Looking for tables")
    lan([table(port, name="Bob", locked=True)])
    await ann.choose("Bob", then="The table is locked")
    await ann.type("pear\n")
    await ann.sees("The password is wrong")
    await ann.type("plum")
    assert "plum" not in ann.text
    await ann.press("enter")
    await ann.sees("four wild jokers")
    assert "At the table: Bob. 1 seat is free." in ann.words
    await ann.go("rules", then="A king or a joker is wild")
    await ann.press("esc")
    assert not list(home.glob("*.spite"))
    await ann.go("sit", then="pay-off 20")
    await ann.leave_table()
    await ann.go("join", then="Resume the match against Bob")
    await bob.leave_table()


async def test_a_pasted_line_is_an_address_and_rules_that_change_meanwhile_are_refused(ann, bob, monkeypatch):
    port = await opened(bob)
    await ann.go("join", to="address")
    await ann.paste(f"p2pspite join 127.0.0.1:{port}   # this machine only\n")
    await ann.press("enter")
    await ann.sees("four wild jokers")
    await bob.leave_table()
    monkeypatch.setattr("p2pspite.app.home.setup.DEFAULT_PORT", port)
    await bob.go("host")
    await bob.go("set")
    assert await opened(bob) == port
    await ann.go("sit")
    await bob.choose("[0] let in")
    await ann.sees("no longer those that you were shown")
    await bob.leave_table()


async def test_a_match_is_watched_from_its_lobby_to_its_result_and_leaves_no_record(ann, bob, come, tmp_path):
    await bob.go("watchers")
    address = f"127.0.0.1:{await opened(bob)}\n"
    cy = await come('name = "Cy"\n', tmp_path / "cy")
    await cy.go("watch", to="address")
    await cy.type(address)
    await cy.sees("The host has yet to let you in")
    await bob.sees('Somebody new, at 127.0.0.1, asks to watch as "Cy".')
    await bob.choose("[0] let in")
    await cy.sees("You are watching Bob's table")
    await ann.go("join", to="address")
    await ann.type(address)
    await ann.go("sit", then="The host has yet to let you in")
    await bob.sees('asks to play as "Ann".')
    await bob.press("0")
    await ann.sees("pay-off 20")
    await cy.sees("is playing")
    name, mover = ("Ann", ann) if "Ann is playing" in cy.words else ("Bob", bob)
    await mover.choose("[r] resign", then="Resign?")
    await mover.choose("[Ctrl-R] resign")
    await cy.sees("The game was fair")
    assert f"{name} resigned" in cy.words
    for one in (cy, ann, bob):
        await one.sees("The game was fair")
        await one.leave_table()
    assert cy.pointed_row == "[4] Watch a table" and not list((tmp_path / "cy").glob("*.spite"))


async def test_a_bad_address_and_a_table_that_cannot_be_watched_are_said_on_the_page(ann, bob):
    port = await opened(bob)
    await ann.go("watch", to="address")
    await ann.type("1.2\n")
    await ann.sees("'1.2' is not an address")
    await ann.fill("address", f"127.0.0.1:{port}\n")
    await ann.sees("Its host can allow watchers")
    await bob.leave_table()


@pytest.mark.parametrize(
    "line",
    [
        "[::1]:7",
        "$ p2pspite  join [::1]:7",
        " or p2pspite watch [::1]:7   # VPN",
        "`p2pspite resume --address [::1]:7`",
    ],
)
def test_the_address_is_found_in_a_line_from_the_hosts_screen(line):
    assert address_in(line) == "[::1]:7"


async def test_resuming_asks_for_the_watchers_password_and_does_not_take_another_tables(come, home, tmp_path):
    seed = folder_of(Duel().until_due(0, "move"), 0, home, port=0).with_suffix(".seed")
    state = seed_file.load(seed)
    seed.write_bytes(seed_file.encode(replace(state, endpoint=replace(state.endpoint, watchers=True, locked=True))))
    last_setup.save(Folder(home), "host", last_setup.Setup("standard", Rules(), locked=True, watchers=True))
    ann, cy = await come(), await come('name = "Cy"\n', tmp_path / "cy")
    await ann.go("resume", then="nobody can watch")
    await ann.press("esc")
    await ann.reaches("learn")
    await ann.go("resume", then="nobody can watch")
    await ann.type("plum\n")
    await ann.sees("127.0.0.1:")
    address = re.search(r"127\.0\.0\.1:\d+", ann.words)[0]
    await cy.go("watch", to="address")
    await cy.type(f"{address}\n")
    await cy.sees("The table is locked")
    await cy.type("pear\n")
    await cy.sees("The password is wrong")
    await cy.type("plum\n")
    await cy.sees("pay-off 5")


async def test_a_guest_who_comes_back_to_a_closed_match_is_told_so_and_not_offered_it_again(come, home, tmp_path):
    duel, path = Duel().until_due(0, "move"), tmp_path / "host"
    matches.to_abandon(Folder(path), folder_of(duel, 0, path)).abandon()
    host = await come('name = "Ann"\n', path)
    await host.go("host", to="start")
    folder_of(duel, 1, home, port=await opened(host))
    guest = await come()
    await guest.go("resume", then="closed this match for good")
    assert "none is waiting" in guest.words
    await host.leave_table()


@pytest.mark.parametrize(("choice", "is_abandoned"), [("keep", False), ("abandon", True)])
async def test_a_guest_who_finds_another_table_is_promised_nothing_and_may_abandon(
    bob, come, home, choice, is_abandoned
):
    record = folder_of(Duel().until_due(0, "move"), 1, home, port=await opened(bob))
    guest = await come()
    await guest.go("resume", then="Abandon the match?")
    assert "Ask whether Ann still has your match" in guest.words
    await guest.go(choice, to=MENU)
    assert record.with_suffix(".abandoned").exists() == is_abandoned
    await bob.leave_table()


async def test_a_host_closes_a_match_whose_guest_stays_away(come, home):
    record = folder_of(Duel().until_due(1, "move"), 0, home, port=0)
    ann = await come()
    await ann.go("resume", then="you can keep the match or close it")
    await ann.press("q x 0")
    await ann.sees("The match is closed")
    assert record.with_suffix(".abandoned").exists() and "none is waiting" in ann.words


async def test_a_stranger_is_told_how_many_are_there_and_that_the_host_says_no(ann, bob):
    await bob.go("players")
    for _taker in ("phone", "person", "easy"):
        await bob.go("seat 2")
    address = f"127.0.0.1:{await opened(bob)}\n"
    await ann.go("join", to="address")
    await ann.type(address)
    await ann.sees("At the table: Bob and 1 other player. 1 seat is free.")
    for who in ("Somebody new", "Somebody you turned away"):
        await ann.go("sit")
        await bob.sees(who)
        await bob.press("9")
        await ann.sees("The host has turned you away")
        await ann.type("\n")
    await bob.leave_table()


async def test_a_password_is_not_kept_and_the_next_table_gets_a_fresh_one_that_works(ann, bob, tmp_path):
    await bob.fill("password", "plum")
    await opened(bob)
    assert "plum" not in bob.text
    offered = []
    for _ in range(2):
        await bob.leave_table()
        await bob.go("host", to="start")
        offered.append(re.fullmatch(r"Password (\d{8})", bob.row("Password"))[1])
        port = await opened(bob)
        assert f"password is {offered[-1]}" in bob.words
    kept = (tmp_path / "bob" / "last-host").read_bytes()
    assert len(set(offered)) == 2 and not any(word.encode() in kept for word in ("plum", *offered))
    await ann.go("join", to="address")
    await ann.type(f"127.0.0.1:{port}\n")
    await ann.sees("The table is locked")
    await ann.type(f"{offered[-1]}\n")
    await ann.sees("At the table: Bob.")
    await bob.leave_table()


async def test_opening_the_home_screen_takes_the_password_out_of_an_older_file(come, home):
    older = {"version": 1, "rule_set": "quick", "rules": {}, "computers": [], "password": "plum", "watchers": False}
    home.mkdir()
    (home / "last-host").write_bytes(files.with_checksum(json.dumps(older).encode()))
    await come()
    assert b"plum" not in (home / "last-host").read_bytes() and last_setup.load(Folder(home), "host").locked


async def test_whoever_abandons_a_match_that_is_no_longer_there_goes_on_to_join(bob, come, home):
    folder_of(Duel().until_due(0, "move"), 1, home, port=await opened(bob))
    guest = await come()
    await guest.go("join")
    await guest.go("resume", to="keep")
    await guest.go("abandon", to="address")
    assert not guest.app.model.seated
