"""What a user of format 3 has stored must open whole in every later release. Never regenerate these fixtures."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
import trio

from p2pspite.game.rules import resolve_rules
from p2pspite.store import known, last_setup, meetings, order, settings_file
from p2pspite.store.folder import Folder
from p2pspite.store.identity import existing_identity
from p2pspite.store.last_setup import Setup
from p2pspite.store.settings import Display
from scripts.lab.page_client import PATIENCE, Client
from scripts.lab.process import finish
from scripts.lab.relays import real_relay
from tests.store.frozen import digest_of, exported, holds, spare_address

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-3"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())
TABLES = EXPECTED["tables"]
BOT = ("--bot", "normal")
NO_PAUSES = "import p2pspite.app.companions as companions; companions.SCREEN_PACE = 0"  # of a stand-in
PLACE = "692866409"  # the first nine digits of the relayed host's codes


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES, tmp_path / "stored")


@pytest.fixture
def play_out(cli):
    """The peers are to go on by themselves."""

    def to_a_fair_end(table, *peers):
        assert finish(*peers) == [0] * len(peers), [peer.errors for peer in peers]
        ends = [peer.all("over")[-1] for peer in peers]
        assert all(end["fair"] and end["match_over"] for end in ends)
        assert len({Path(end["record"]).read_bytes() for end in ends}) == 1
        export = json.loads(cli("export", ends[0]["record"]).stdout)
        assert (export["id"], export["format"], export["verdict"]) == (TABLES[table]["id"], 3, "fair")
        assert export["games"][0]["moves"] == TABLES[table]["moves"] + peers[0].moves

    return to_a_fair_end


def key_of(table, seat):
    return bytes.fromhex(TABLES[table]["players"][seat]["key"])


async def call_again(port, key):
    """As a page does, until the laptop is back."""
    with trio.fail_after(PATIENCE):
        while True:
            with suppress(OSError):
                return await Client.calling(port, key)
            await trio.sleep(0.1)


def test_the_fixtures_are_those_that_were_frozen():
    assert digest_of(FIXTURES.rglob("*")) == "e2a8b5aa6de543b89a19567170bb311332ca1731a180f5d3a78a24e4e735eb1e"


@pytest.mark.parametrize("name", EXPECTED["records"])
def test_a_record_opens(cli, name):
    export = exported(cli, FIXTURES / "records" / name)
    assert holds(export, EXPECTED["records"][name])


@pytest.mark.parametrize("table", TABLES)
def test_an_unfinished_record_verifies_as_far_as_it_goes(cli, table):
    expected = {key: TABLES[table][key] for key in ("id", "format", "players", "verdict")}
    records = sorted(FIXTURES.glob(f"{table}/*/{expected['id']}-*.spite"))
    facts = json.loads(cli("verify", "--json", *records).stdout)
    assert records and holds(facts, {"records": [expected] * len(records), "parted": [], "exit_code": 3})


@pytest.mark.parametrize("table", ["hosted", "relayed"])
def test_identities_and_known_players_are_kept(stored, table):
    host, guest = Folder(stored / table / "host"), Folder(stored / table / "guest")
    ann, bob = key_of(table, 0), key_of(table, 1)
    assert (existing_identity(host).key, existing_identity(guest).key) == (ann, bob)
    assert known.has_met(host, "Bob", bob) and known.has_met(guest, "Ann", ann)
    assert known.meet(guest, "ANN", bytes(32))


def test_settings_and_the_last_set_ups_are_kept(stored):
    folder, rules = Folder(stored / "relayed" / "host"), resolve_rules("quick", given={"payoff": 5, "jokers": True})
    read = settings_file.load(folder.settings)
    assert (read.name, read.rules, read.relay) == ("Ann", rules, "127.0.0.1:4001")
    assert (read.display, read.pace, read.language) == (Display(bell=False, keys="qwertz"), 0.3, "en")
    assert last_setup.load(folder, "play") == Setup("quick", rules, ("easy",))
    assert last_setup.load(folder, "host") == Setup("quick", rules, ("guest",), internet=True)


def test_meeting_places_are_kept(stored):
    assert meetings.own_place(Folder(stored / "relayed" / "host"), lambda: "a new one") == PLACE
    [ann] = meetings.hosts(Folder(stored / "relayed" / "guest"))
    assert (ann.name, ann.key, ann.relay) == ("Ann", key_of("relayed", 0), ("127.0.0.1", 4001, PLACE))


def test_the_order_of_play_is_kept(stored):
    played = order.newest_first(Folder(stored / "relayed" / "host"))
    assert [(path.name[:8], int(when.seconds)) for path, when in played.items()] == [
        ("ca484224", 1798740784),
        ("27c696c3", 1798740771),
    ]


@pytest.mark.slow
def test_a_hosted_match_resumes_with_its_chat_and_its_locked_door(stored, start, play_out):
    address = spare_address()
    ann = start(stored / "hosted" / "host", "resume", "--address", address, "--password", "plum", prelude=NO_PAUSES)
    ann.next("listening")
    bob = start(stored / "hosted" / "guest", "resume", "--address", address, *BOT)
    stranger = start(stored / "stranger", "watch", address)
    assert stranger.finish() == 1 and "password" in stranger.errors
    assert holds(ann.next("turn")["view"], TABLES["hosted"]["view"])
    ann.send("say I am back")
    assert bob.next("chat")["text"] == "I am back"
    ann.send("away")
    play_out("hosted", ann, bob)


@pytest.mark.slow
async def test_a_phone_comes_back_by_the_key_that_it_kept(stored, start, play_out):
    """A page can call only the port that it came from, so this one is below those that a system gives out."""
    phone, ann = TABLES["phone"], start(stored / "phone" / "host", "resume", prelude=NO_PAUSES)
    by_the_link = await call_again(phone["port"], bytes.fromhex(phone["spent"]))
    bob = await call_again(phone["port"], bytes.fromhex(phone["key"]))
    async with by_the_link.stream, bob.stream:
        assert (by_the_link.status, bob.status) == (403, 204)
        table = await bob.next_turn()
        assert {place: table["piles"][place]["cards"] for place in phone["piles"]} == phone["piles"]
        await bob.discard(table)
        assert ann.next("move")["seat"] == 1
    ann.send("away 1")
    ann.send("away")
    play_out("phone", ann)
    assert not ann.all("phone") and not list(stored.glob("phone/host/phones/*"))


@pytest.mark.slow
def test_a_relayed_match_resumes_at_another_relay_with_no_code(stored, start, play_out):
    with real_relay("127.0.0.1", 0) as (_, port):
        relay = "--relay", f"127.0.0.1:{port}"
        ann = start(stored / "relayed" / "host", "resume", "--address", spare_address(), *relay, *BOT)
        bob = start(stored / "relayed" / "guest", "resume", *relay, prelude=NO_PAUSES)
        assert holds(bob.next("turn")["view"], TABLES["relayed"]["view"])
        bob.send("away")
        play_out("relayed", ann, bob)
    assert not ann.all("invitation")
