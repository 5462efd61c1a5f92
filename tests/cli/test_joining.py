"""From `join` or `host` to a table. Discovery is a stand-in, and every address is on loopback."""

import io
import json
import socket
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from p2pspite.cli import main
from p2pspite.net import discovery
from p2pspite.net.addresses import Address
from p2pspite.net.discovery import Announcement, FoundTable
from p2pspite.net.errors import NoMulticast

HOST = ("host", "--bind", "127.0.0.1", "--port", "0")
PLAIN, JSON, BOT = ("--ui", "plain"), ("--ui", "json"), ("--ui", "plain", "--bot", "easy")
NO_TABLE = "No table was found."
OFFER = "You have an unfinished match."


@pytest.fixture(autouse=True)
def searches(monkeypatch):
    """What each search will find, or raise. A test has to use up all that it puts here, and may search no more."""
    results = []

    async def browse():
        assert results, "one search too many"
        if isinstance(result := results.pop(0), Exception):
            raise result
        return result

    async def follow(show):
        result = results.pop(0)
        show(None if isinstance(result, Exception) else result, True)

    monkeypatch.setattr(discovery, "browse", browse)
    monkeypatch.setattr(discovery, "follow", follow)
    monkeypatch.setattr("zeroconf.Zeroconf", lambda **_: pytest.fail("this would have sent multicast"))
    yield results
    assert not results, "a search was left out"


@pytest.fixture
def address():
    """Makes addresses that refuse a call, so the error tells which one was dialled."""
    with ExitStack() as sockets:

        def reserve():
            closed = sockets.enter_context(socket.socket())
            closed.bind(("127.0.0.1", 0))
            return Address(*closed.getsockname())

        yield reserve


@pytest.fixture
def ann(address):
    return FoundTable(Announcement("Ann", "quick"), (address(),))


@pytest.fixture
def bob(address):
    return FoundTable(Announcement("Bob", "standard", locked=True), (address(),))


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def options(self):
        return [line for line in self.out.splitlines() if line[:1].isdigit() and line[1:3] == ". "]

    @property
    def events(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def dialled(self, address):
        return self.code == 1 and str(address) in self.err and "refused" in self.err


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in this process, with `typed` as all of its input. By default it seems to be on a terminal."""

    def run(*arguments, typed="", terminal=True):
        class Keyboard(io.TextIOWrapper):
            def isatty(self):
                return terminal

        class Screen(io.StringIO):
            def isatty(self):
                return terminal

        (tmp_path / "typed").write_text(typed)
        out, err = Screen(), io.StringIO()
        with Keyboard((tmp_path / "typed").open("rb")) as keyboard, monkeypatch.context() as patch:
            for name, stream in {"stdin": keyboard, "stdout": out, "stderr": err}.items():
                patch.setattr(sys, name, stream)
            with pytest.raises(SystemExit) as ending:
                main(arguments, prog_name="p2pspite")
        return Result(ending.value.code, out.getvalue(), err.getvalue())

    return run


@pytest.mark.parametrize(("face", "terminal"), [(JSON, True), (BOT, True), (PLAIN, False)])
def test_with_nobody_to_ask_finding_no_table_is_an_error_that_names_the_next_step(run, searches, face, terminal):
    searches.append([])
    result = run("join", *face, terminal=terminal)
    assert (result.code, result.options) == (1, [])
    assert NO_TABLE in result.err and "p2pspite join ADDRESS" in result.err


@pytest.mark.parametrize("face", [JSON, BOT])
def test_a_program_takes_the_only_table(run, searches, ann, face):
    searches.append([ann])
    result = run("join", *face)
    assert result.dialled(ann.addresses[0]) and result.options == []


@pytest.mark.parametrize("face", [JSON, BOT])
def test_a_program_does_not_guess_between_tables(run, searches, ann, bob, face):
    searches.append([ann, bob])
    result = run("join", *face)
    listed = f"{ann.addresses[0]}, open: Ann, quick; {bob.addresses[0]}, locked: Bob, standard"
    assert result.code == 1 and f"Several tables are open. Name one: {listed}." in result.err


@pytest.mark.parametrize("count", [0, 2])
def test_json_lists_what_was_found(run, searches, ann, bob, count):
    searches.append([ann, bob][:count])
    tables = [
        {"name": "Ann", "rules": "quick", "locked": False, "addresses": [str(ann.addresses[0])]},
        {"name": "Bob", "rules": "standard", "locked": True, "addresses": [str(bob.addresses[0])]},
    ]
    result = run("join", *JSON)
    error = {"event": "error", "message": result.err.partition("Error: ")[2].strip()}
    assert result.events == [{"event": "tables", "tables": tables[:count]}, error]


def test_a_table_is_tried_at_each_of_its_addresses_until_one_seats_us(run, searches, address, start, tmp_path):
    host = start(tmp_path / "host", *HOST, "--name", "Ann", "--bot", "easy")
    addresses = (address(), Address("127.0.0.1", host.next("listening")["port"]))
    searches.append([FoundTable(Announcement("Ann", "standard"), addresses)])
    result = run("join", *JSON, "--name", "Cy", typed="resign\n")
    calls = [event["message"] for event in result.events if event.get("state") == "connecting"]
    assert calls == [f"Connecting to {one}." for one in addresses]
    assert (result.code, host.finish(), host.all("seated")[0]["names"]) == (0, 0, ["Ann", "Cy"])


def test_a_person_is_asked_even_about_one_table(run, searches, ann):
    searches.append([ann])
    result = run("join", *PLAIN, typed="quit\n")
    assert result.options == ["1. Ann: quick", "2. Address or code: not given", "3. Password: none"]
    assert result.code == 0 and "Connecting" not in result.out


@pytest.mark.parametrize(("typed", "chosen"), [("1\n", 0), ("2\n", 1), ("0\n5\n2\n", 1)])
def test_a_person_gets_the_table_whose_number_they_type(run, searches, ann, bob, typed, chosen):
    searches.append([ann, bob])
    result = run("join", *PLAIN, typed=typed)
    assert result.options[:2] == ["1. Ann: quick", "2. Bob: standard, locked"]
    assert result.dialled((ann, bob)[chosen].addresses[0])


def test_piped_input_chooses_among_the_tables_alone(run, searches, ann, bob):
    searches.append([ann, bob])
    result = run("join", *PLAIN, typed="2\n", terminal=False)
    assert len(result.options) == 2 and result.dialled(bob.addresses[0])


@pytest.mark.parametrize("form", ["{}", "  p2pspite join {} "])
def test_an_address_can_be_typed_or_pasted_and_a_bad_one_is_asked_for_again(run, searches, ann, address, form):
    searches += [[ann]] * 3
    wanted = address()
    result = run("join", *PLAIN, typed=f"2\nover there!\n127.0.0.1:99999\n{form.format(wanted)}\n")
    assert "'over there!' is not an address" in result.out and "'127.0.0.1:99999' does not end in a port" in result.out
    assert result.dialled(wanted)


@pytest.mark.parametrize(("typed", "question"), [("", "Type a number"), ("1\n", "Address or code: type it")])
def test_the_end_of_input_at_a_question_leaves_quietly(run, searches, typed, question):
    searches.append([])
    result = run("join", *PLAIN, typed=typed)
    assert result.code == 0 and question in result.out.splitlines()[-1]


def test_without_multicast_a_program_is_told_why_and_a_person_can_still_type_an_address(run, searches, address):
    searches += [NoMulticast(), NoMulticast()]
    result, wanted = run("join", *JSON), address()
    assert result.code == 1 and "multicast is blocked" in result.err
    assert run("join", *PLAIN, typed=f"1\n{wanted}\n").dialled(wanted)


def test_a_host_that_waits_for_its_own_guest_is_not_listed(run, searches, ann, address):
    waiting = FoundTable(Announcement(tag=discovery.tag_of(bytes(32))), (address(),))
    searches += [[waiting, ann], [waiting, ann], [waiting]]
    assert run("join", *JSON).dialled(ann.addresses[0])
    result = run("join", *PLAIN, typed="1\n")
    assert len(result.options) == 3 and result.dialled(ann.addresses[0])
    assert run("join", *JSON).events[:-1] == [{"event": "tables", "tables": []}]


@pytest.fixture
def leave(start, home, tmp_path):
    """Leaves a match against Ann unfinished in the data folder, and returns its record. Ann stays at the table."""

    def leave(seat):
        ours, theirs = (home, "--name", "Cy"), (tmp_path / "ann", "--name", "Ann", "--bot", "easy")
        (host_home, *hosting), (guest_home, *joining) = (theirs, ours) if seat else (ours, theirs)
        host = start(host_home, *HOST, *hosting)
        guest = start(guest_home, "join", f"127.0.0.1:{host.next('listening')['port']}", *joining)
        player = (host, guest)[seat]
        player.next("turn")
        player.send("quit")
        assert player.finish() == 0
        return Path(player.all("seated")[0]["record"])

    return leave


@pytest.mark.parametrize(
    ("seat", "command", "fresh"), [(0, HOST, "Open a new table"), (1, ("join",), "Join a new table")]
)
@pytest.mark.slow
def test_retyping_the_command_after_a_crash_offers_to_resume(run, leave, home, seat, command, fresh):
    record = leave(seat)
    result = run(*command, *PLAIN, typed="1\n")
    assert OFFER in result.out and result.options[:2] == ["1. Resume the match against Ann", f"2. {fresh}"]
    assert result.options[2:] == ["3. Abandon that match for good"]
    assert result.code == 0 and "You are Cy, against Ann." in result.out and record.name[:8] in result.out
    assert list(home.glob("*.spite")) == [record]


def test_the_offer_to_resume_can_be_declined_and_is_made_only_to_a_person_in_the_same_role(run, searches, leave, ann):
    record = leave(1)
    saved = record.read_bytes()
    searches += [[ann], [ann]]
    declined = run("join", *PLAIN, typed="2\n1\n")
    assert OFFER in declined.out and declined.dialled(ann.addresses[0])
    unasked = run("join", *BOT)
    assert OFFER not in unasked.out and unasked.dialled(ann.addresses[0])
    hosting = run(*HOST, *PLAIN)
    assert hosting.code == 0 and OFFER not in hosting.out and "Your table is open." in hosting.out
    assert record.read_bytes() == saved
