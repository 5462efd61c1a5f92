import errno
import json
import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
import trio

from p2pspite.app.run_context import UiOptions
from p2pspite.cli import arena, main, playing, records, runner
from p2pspite.cli.boundary import Stopped
from p2pspite.cli.options import ui_of
from p2pspite.net.errors import HostOutOfReach, NoTables, TooFar, WithdrawalUnconfirmed
from p2pspite.peer import start
from p2pspite.peer.notices import OpponentCheated
from p2pspite.peer.player import Quit
from p2pspite.store.settings import Display, Settings
from p2pspite.text.language import speaking
from tests.app.test_narration import CHEATED, SEATED
from tests.pseudo import PSEUDO


@pytest.mark.parametrize(
    ("arguments", "settings", "code"),
    [
        (("resume", "--ui", "json"), "", 1),
        (("resume", "missing.spite", "--ui=json"), "", 1),
        (("play", "--ui", "json"), "colour = [", 1),
        (("join", "over there!", "--ui", "json"), "", 2),
    ],
)
def test_a_failure_before_the_table_is_one_english_event_and_one_translated_sentence(
    cli, home, arguments, settings, code
):
    home.mkdir()
    (home / "settings.toml").write_text(settings)
    english = cli(*arguments)
    with speaking(PSEUDO):
        other = cli(*arguments)
    event = json.loads(other.stdout)
    assert (other.exit_code, event["event"], english.stderr) == (code, "error", f"Error: {event['message']}\n")
    assert other.stderr.count("\n") == 1 and event["message"] not in other.stderr


@pytest.mark.parametrize(
    ("command", "error", "words"),
    [
        ("join", TooFar(), "--password"),
        ("join", WithdrawalUnconfirmed(bytes(32)), "p2pspite abandon 0000"),
        ("watch", HostOutOfReach(), "out of reach"),
    ],
)
def test_a_table_that_is_too_far_or_out_of_reach_is_a_failure(cli, monkeypatch, command, error, words):
    async def fail(*_, **__):
        raise error

    monkeypatch.setattr(start, command, fail)
    result = cli(command, "127.0.0.1:1", "--ui", "json")
    assert result.exit_code == 1 and words in result.stderr and words in json.loads(result.stdout)["message"]


def test_a_player_whose_output_fails_had_to_stop_and_has_not_quit(cli, monkeypatch):
    partings = []

    def full_disk(_data):
        raise OSError(errno.ENOSPC, "full")

    async def play(player, *_):
        monkeypatch.setattr(sys.stdout.buffer, "write", full_disk)
        player.tell(SEATED)
        partings.append(await player.command())

    monkeypatch.setattr(start, "play", play)
    assert cli("play", "--ui", "json", "--bot", "easy").exit_code == 1 and partings == [Quit(had_to=True)]


@pytest.mark.parametrize("mode", ["json", "plain"])
def test_the_failure_of_a_match_names_every_breach(cli, monkeypatch, mode):
    async def play(player, *_):
        player.tell(SEATED)
        player.tell(CHEATED)
        raise OpponentCheated(CHEATED.findings.breaches, SEATED.names, Path("a.spite"))

    monkeypatch.setattr(start, "play", play)
    result = cli("play", "--ui", mode)
    assert result.exit_code == 1 and [result.stderr.count(f"at entry {at}:") for at in (30, 3)] == [1, 1]


@pytest.mark.parametrize(
    ("mode", "bot", "typed", "shown", "asks"),
    [
        ("screen", None, True, True, True),
        ("screen", "easy", True, True, True),
        ("plain", None, True, True, True),
        ("plain", None, True, False, True),
        ("plain", None, False, True, False),
        ("plain", "easy", True, False, False),
        ("json", None, True, True, False),
    ],
)
def test_only_a_host_at_a_terminal_is_asked_whom_to_let_in(monkeypatch, mode, bot, typed, shown, asks):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: typed))
        patch.setattr(sys, "stdout", SimpleNamespace(isatty=lambda: shown))
        assert ui_of(mode, None, bot, {}, Settings(), None).can_ask == asks


def instead_of(monkeypatch, command, function):
    module = next(one for one in (playing, records, arena) if hasattr(one, command))
    monkeypatch.setattr(module, command, function)


def test_plain_mode_gets_no_event(cli):
    result = cli("resume", "--ui", "json", "--ui", "plain")
    assert (result.exit_code, result.stdout) == (1, "")


@pytest.mark.parametrize("interrupt", [KeyboardInterrupt, click.Abort])  # the second is from a password prompt
@pytest.mark.parametrize(("command", "code"), [("join", 0), ("verify", 130)])
def test_ctrl_c_is_a_quit_but_never_a_verdict_of_fair(cli, monkeypatch, interrupt, command, code):
    def interrupted(**given):
        raise interrupt

    instead_of(monkeypatch, command, interrupted)
    assert cli(command).exit_code == code


def test_the_runner_leaves_a_failure_to_its_caller_and_can_run_again(capsys):
    ui, players = UiOptions("json", Display()), []

    async def fail(player):
        raise NoTables

    async def succeed(player):
        players.append(player)

    with pytest.raises(NoTables):
        runner.run_command(lambda _asked: ui, "Ann", lambda app: app.sit(fail))
    runner.run_command(lambda _asked: ui, "Ann", lambda app: app.sit(succeed))
    assert len(players) == 1 and capsys.readouterr() == ("", "")


@pytest.mark.parametrize("arguments", ["play --payoff 99", "host --no-such-option", "play --name=", "replay"])
def test_wrong_usage_under_json_is_an_english_event_too(cli, arguments):
    with speaking(PSEUDO):
        result = cli(*arguments.split(), "--ui", "json")
    event = json.loads(result.stdout)
    assert (result.exit_code, event["event"]) == (2, "error")
    assert event["message"].isascii() and event["message"] in cli(*arguments.split(), "--ui", "json").stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(
    "command", ["verify", "history", "arena easy easy", "export x", "share", "replay", "rules", "host"]
)
def test_a_signal_outside_a_game_is_quiet_and_gives_130_where_it_cuts_output_short(cli, monkeypatch, command, name):
    number, words = getattr(signal, name), command.split()
    before = signal.getsignal(number)

    def signalled(**given):
        assert signal.getsignal(number) not in (before, signal.SIG_DFL)
        signal.raise_signal(number)
        raise AssertionError("the command went on")

    instead_of(monkeypatch, words[0], signalled)
    result = cli(*words)
    assert (result.exit_code, result.output) == (0 if command == "host" else 130, "")
    assert signal.getsignal(number) == before


def test_a_signal_while_trio_is_starting_is_not_lost(monkeypatch):
    real = trio.run
    monkeypatch.setattr(trio, "run", lambda work: signal.raise_signal(signal.SIGINT) or real(work))
    with pytest.raises(Stopped):
        runner.run(trio.sleep_forever)


@pytest.mark.parametrize(("command", "code"), [("history", 1), ("verify", 4)])
@pytest.mark.parametrize(
    ("error", "words"), [(OSError(24, "Too many open files"), "Too many"), (OSError(13, "No", "x.spite"), "x.spite")]
)
def test_an_error_of_the_system_that_nothing_expects_is_one_sentence(cli, monkeypatch, command, code, error, words):
    def refused(**given):
        raise error

    instead_of(monkeypatch, command, refused)
    result = cli(command)
    assert (result.exit_code, result.stderr.count("\n")) == (code, 1) and words in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete a working folder")
@pytest.mark.parametrize(("command", "code"), [("history", 1), ("play", 1), ("resume", 1), ("verify", 4)])
def test_a_deleted_working_folder_is_named(cli, monkeypatch, home, command, code):
    home.mkdir()
    monkeypatch.chdir(home)
    home.rmdir()
    monkeypatch.setenv("P2PSPITE_HOME", "data")
    result = cli(command)
    assert result.exit_code == code and "working folder has been deleted" in result.stderr


def test_on_windows_no_argument_is_expanded(monkeypatch):
    seen = {}
    instead_of(monkeypatch, "join", lambda **given: seen.update(given))
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["p2pspite", "join", "--password", "~", "--name", "$P2PSPITE_HOME"])
    with pytest.raises(SystemExit):
        main(prog_name="p2pspite")
    assert (seen["password"], seen["name"]) == ("~", "$P2PSPITE_HOME")
