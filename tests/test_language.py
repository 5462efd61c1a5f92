"""Under the pseudo-language, every command shows only translated words, and writes the JSON that it does in English."""

import io
import json
import os
import random
import re
import shutil
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
import trio

from p2pspite.bots import LEVELS
from p2pspite.cli import commands, main, options, runner
from p2pspite.cli.commands import program
from p2pspite.game.rules import CHOICES, RULE_KEYS, RULE_SETS
from p2pspite.protocol.entries import ResignEntry
from p2pspite.text import derivation
from p2pspite.text.language import ENGLISH, speaking
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from scripts.lab.process import PATIENCE
from tests.german import ORIGINALS
from tests.pseudo import Pseudo, accented, unaccented, untranslated

pytestmark = pytest.mark.slow

STORED = Path(__file__).parent / "fixtures" / "format-1"
NAMES = ["English", "Deutsch", "fa", "Ann", "Bob", "Zoë", *(f"Computer ({level})" for level in LEVELS)]
TYPED = ["p2pspite", *(f"p2pspite {name}" for name in program().commands), *RULE_SETS, *LEVELS, "exec:COMMAND"]


class Catalogued(Pseudo):
    """Only what the catalogues hold, since they take no more of click's sentences than they have been told to."""

    def gettext(self, message):
        return accented(message) if message in ORIGINALS else message

    def ngettext(self, one, many, count):
        return super().ngettext(one, many, count) if one in ORIGINALS else one


PSEUDO = Catalogued()


class Console(io.StringIO):
    """What a command prints, and a person who answers it. A step is a cue to wait for, and then a line or an action."""

    def __init__(self, steps, stays):
        super().__init__()
        self.steps = [("", step) if isinstance(step, str) else step for step in steps]
        self._stays = stays  # after the last step, until the command ends by itself
        self._changed, self._seen = threading.Condition(), 0

    def write(self, text):
        with self._changed:
            self._changed.notify_all()
            return super().write(text)

    async def read(self):
        while self.steps:
            found = await trio.to_thread.run_sync(self._wait_for, self.steps[0][0], abandon_on_cancel=True)
            assert found, f"{self.steps[0][0]} never came: {self.getvalue()}"
            self._seen, (_, answer) = found.end(), self.steps.pop(0)
            if isinstance(answer, str):
                return f"{answer}\n".encode()
            answer(found)
        if self._stays:
            with trio.fail_after(PATIENCE):
                await trio.sleep_forever()
        return b""

    def _wait_for(self, cue):
        with self._changed:
            return self._changed.wait_for(
                lambda: re.compile(cue).search(unaccented(self.getvalue()), self._seen), PATIENCE
            )


@pytest.fixture
def run(monkeypatch):
    """Runs a command in this process, and gives all that it printed."""
    monkeypatch.setattr("zeroconf.Zeroconf", lambda **_: pytest.fail("this would have sent multicast"))
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    monkeypatch.setattr("getpass.getuser", lambda: "Ann")

    def run(*arguments, typed=(), stays=False, code=0, language=PSEUDO):
        console = Console(typed, stays)
        monkeypatch.setattr("p2pspite.ui.console.Console.read", lambda _: console.read())
        with speaking(language), redirect_stdout(console), redirect_stderr(console), pytest.raises(SystemExit) as end:
            main(list(map(str, arguments)), prog_name="p2pspite")
        assert (end.value.code, console.steps) == (code, []), console.getvalue()
        return console.getvalue()

    return run


@pytest.fixture
def english(tmp_path):
    """Lists the untranslated words in some output. Names, paths and what is typed are never translated."""

    def english(output, *also):
        assert not output.isascii(), output
        paths = "|".join(re.escape(str(folder)) for folder in (tmp_path, STORED))
        return untranslated(re.sub(rf"({paths})\S*", "", output), [*NAMES, *TYPED, *also])

    return english


@pytest.fixture
def attended(monkeypatch):
    for module in (options, commands, runner):
        monkeypatch.setattr(module, "on_terminal", lambda: True)


@pytest.fixture
def shelf(tmp_path):
    """A record for every verdict, and for every duty that an unfinished one can stop at."""
    shelf = Path(shutil.copytree(STORED / "records", tmp_path / "shelf"))
    (shelf / "house-rules-match.spite").unlink()  # it takes seconds to check
    (shelf / "standard.spite").unlink()
    duel, records = Duel(), {"unreadable": b"Dear Ann,"}
    for duty in ("commit", "shuffle", "shares", "pass", "mix", "move"):
        records[duty] = duel.until(lambda duty=duty: duel.due.duty == duty).record()
    duel.add(ResignEntry())
    records |= {"withheld": duel.record(), "fair": (fair := duel.finish().record())}
    records |= {"torn": fair[:-5], "damaged": fair[:-1] + b"?", "headless": fair[:30]}
    for name, data in records.items():
        (shelf / f"{name}.spite").write_bytes(data)
    return shelf


def test_the_pseudo_language_keeps_placeholders_and_gives_plain_words_away():
    sentence = accented("Wait for {name}, %(who)s").format(name="Ann") % {"who": "Bob"}
    assert unaccented(sentence) == "Wait for Ann, Bob"
    assert untranslated(f"{sentence} 7H c1 --match-to 3fa8 has left", ["Ann"]) == ["Bob", "has", "left"]


@pytest.mark.parametrize("name", ["", *program().commands])
def test_help(run, english, name):
    command = program().commands.get(name, program())
    choices = [choice for option in command.params for choice in getattr(option.type, "choices", ())]
    shown = re.sub(r"(?m)^    p2pspite .*?(  |$)|^    python .*", "", run(*name.split(), "--help"))  # the examples
    assert english(shown, *choices, *([] if name else program().commands), "P2PSPITE_PASSWORD") == []


@pytest.mark.parametrize(
    "arguments",
    [
        "plai",
        "play --jokerz",
        "play --jokers=1",
        "play --payoff",
        "play --payoff 31",
        "play --against ?",
        "play --pace ?",
        "play --pace 61",
        "play --pace 0,5",
        "play --pace nan",
        "play --name=",
        "play --ui screen",
        "play ?",
        "host --bind 127.0.0.1 --port ?",
        "join 127.0.0.1:99999",
        "export a b",
        "arena easy",
        "arena easy ?",
        "arena easy easy --games 3",
        "arena easy easy --games ?",
        "arena easy easy --seed ?",
        "arena easy easy --jobs ?",
        "arena easy easy --timeout ?",
    ],
)
def test_wrong_usage(run, english, arguments):
    assert english(run(*arguments.split(), code=2), *arguments.split(), *program().commands) == []


@pytest.mark.parametrize(
    "data",
    [
        b" " * 2**21,
        b"\xff",
        b"name = = 1",
        b"name = " + b"[" * 5000,
        b"name = 3",
        b"display = 3",
        b"jokers = true",
        b"[rules]\nname = 1",
        b"[rules]\njoker = true",
        b"[rules]\nx = 1",
        b"[rules]\npayoff = 99",
        b"[rules]\ncompleted = 1",
        b"[rules]\nset = 1",
        b"[display]\nui = 1",
        b"[display]\nbell = 1",
        b"[display]\npace = -1",
    ],
    ids=lambda data: repr(data[:24]),
)
def test_a_mistake_in_the_settings(run, english, home, data):
    home.mkdir()
    (home / "settings.toml").write_bytes(data)
    keys = "name rules set display ui bell pace joker true false screen plain web".split()
    assert english(run("rules", code=1), *keys, *RULE_KEYS, *CHOICES["completed"]) == []


@pytest.mark.parametrize(
    "house_rules",
    ["", "--completed into --jokers --no-wild-ace --forced-aces --stock-out fewest --no-undo --match-to 9"],
)
def test_the_rules(run, english, house_rules):
    assert english(run("rules", *house_rules.split())) == []


def test_every_verdict_and_its_explanation(run, english, shelf):
    shown = run("verify", "--explain", shelf, shelf / "missing.spite", code=1)
    assert all(word in unaccented(shown) for word in ("Fair:", "withheld:", "Cheated:", "Altered", "half written"))
    fingerprints_and_rules = re.findall(r'\b[0-9a-f]{4}\b|"[a-z]+"', shown)
    assert english(shown, derivation.COMMITMENT, derivation.SORT_KEY, *fingerprints_and_rules) == []


def test_history(run, english, home, shelf, finished):
    assert english(run("history")) == []
    folder_of(finished, 0, home)
    shutil.copy(shelf / "evidence.spite", home)
    shutil.copy(shelf / "unreadable.spite", home / "0.spite")
    assert english(run("history"), "0.spite") == []


@pytest.mark.parametrize("command", ["export", "replay", "review", "resume"])
def test_a_record_that_cannot_be_used(run, english, shelf, command):
    names = ["unreadable", "damaged", "missing", *["commit"] * (command in ("replay", "review"))]
    assert [english(run(command, shelf / f"{name}.spite", code=1)) for name in names] == [[]] * len(names)


def test_a_review(run, english, shelf, finished):
    (shelf / "whole.spite").write_bytes(finished.record())
    assert [english(run("review", shelf / f"{name}.spite")) for name in ("whole", "fair", "withheld")] == [[]] * 3


@pytest.mark.parametrize("more", [[], ["--match-to", "5"]])
def test_the_arena(run, english, more):
    assert english(run("arena", "easy", "easy", "--games", 2, "--jobs", 1, "--payoff", 5, *more)) == []


def test_the_menu(run, english, attended, home):
    setting_up = ["1", "help", "2", "4", "3", "1", "8", "help", "2", "1", "back", "back", "2", "help", "back"]
    assert (
        english(run("--ui", "plain", typed=["Ann", "0", "help", *setting_up, "5", "7", "", "8", "help", "", "quit"]))
        == []
    )
    folder_of(Duel().until_due(0, "move"), 0, home)
    shown = run("--ui", "plain", typed=["7", "1", "help", "3", "", "4", "1", "back", "2", "", "back", "quit"])
    assert "against Bob" in unaccented(shown) and english(shown, *re.findall(r"\b[0-9a-f]{4}\b", shown)) == []


def test_the_lesson(run, english):
    moves = "AS c1,2,p,4 to c1,k,c1,p,T s1,9 s1,s1,T,j,q,A,2s,p".split(",")
    shown = run("learn", typed=moves)
    assert "You win" in unaccented(shown) and english(shown) == []


def test_a_game_against_the_computer_with_every_typed_command(run, english, attended):
    questions = "hand centre sides opponent last table rules help hint moves score stock repeat log suits".split()
    refused = ["", "?!", "undo", "rematch", "say", "s1 c1", "p s1", "p c9", "s9 c1", "JK c1"]
    typed = [("Your move:", line) for line in [*questions, *refused, "say 1", "resign"]]
    typed += [("Type yes", "no"), ("Your move:", "resign"), ("Type yes", "yes")]
    typed += [("Type rematch", "p c1"), ("is over", "resign"), ("no match", "rematch"), ("Your move:", "quit")]
    assert english(run("play", "--against", "easy", "--ui", "plain", typed=typed)) == []


def test_a_whole_match_played_by_a_bot(run, english):
    shown = run("play", "--against", "easy", "--bot", "easy", "--rules", "quick", "--payoff", 5, "--match-to", 1)
    assert "Score:" in unaccented(shown) and english(shown) == []


@pytest.mark.parametrize("name", ["fair", "withheld"])
def test_a_replay(run, english, shelf, name):
    assert english(run("replay", shelf / f"{name}.spite", typed=["", "back", "?", "0", "table", "start"])) == []


AT_A_TABLE = [("Your move:", "say 1"), ("Your move:", "resign"), ("Type yes", "yes")]


def test_a_host(run, english, attended, start, tmp_path):
    def join(address):
        start(tmp_path / "guest", "join", address[0], "--name", "Bob", "--bot", "easy", "--password", "1")

    typed = [(r"127\.0\.0\.1:\d+(?=\s)", join), *AT_A_TABLE]
    shown = run("host", "--bind", "127.0.0.1", "--port", 0, "--password", 1, "--ui", "plain", typed=typed, stays=True)
    assert english(shown, *re.findall(r"\b[0-9a-f]{4}\b", shown)) == []


def test_a_guest(run, english, attended, start, tmp_path):
    host = start(tmp_path / "host", "host", "--bind", "127.0.0.1", "--port", "0", "--name", "Bob", "--bot", "easy")
    address = f"127.0.0.1:{host.next('listening')['port']}"
    assert english(run("join", address, "--password", 1, "--ui", "plain", code=1)) == []
    shown = run("join", address, "--ui", "plain", typed=AT_A_TABLE, stays=True)
    assert english(shown, *re.findall(r"\b[0-9a-f]{4}\b", shown)) == []


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("verify --json --explain . missing.spite", 1),
        ("history --json", 0),
        ("review fair.spite --json", 0),
        ("export fair.spite", 0),
        ("arena easy easy --games 2 --jobs 1 --payoff 5 --json", 0),
    ],
)
def test_a_report_in_json_is_the_same_in_every_language(run, shelf, monkeypatch, arguments, code):
    monkeypatch.chdir(shelf)
    monkeypatch.setenv("P2PSPITE_HOME", str(shelf))
    ours, theirs = (run(*arguments.split(), code=code, language=language) for language in (ENGLISH, PSEUDO))
    assert json.loads(ours) and ours == theirs


@pytest.mark.parametrize(
    ("arguments", "typed", "code"),
    [
        ("play --against easy", ["hint", "help", "table", "?!", "undo", "say", "rematch", "resign"], 0),
        ("resume", [], 1),
    ],
)
def test_events_in_json_are_the_same_in_every_language(run, home, monkeypatch, arguments, typed, code):
    def events(language):
        shutil.rmtree(home, ignore_errors=True)
        monkeypatch.setattr(os, "urandom", random.Random(1).randbytes)
        shown = run(*arguments.split(), "--ui", "json", typed=typed, code=code, language=language)
        return [json.loads(line) for line in shown.splitlines() if line.startswith("{")]

    told = events(ENGLISH)
    assert told and told == events(PSEUDO)
