"""Lobbies, and more than two at a table, through the pipes of real processes."""

import json
import subprocess

import pytest

from scripts.lab.process import finish, seeded_command

pytestmark = pytest.mark.slow

HOST = ("host", "--bind", "127.0.0.1", "--port", "0", "--payoff", "5", "--packs", "2")


def test_a_script_arranges_a_table_where_two_withdraw_and_a_late_watcher_sees_it_all(tmp_path, start, cli):
    host = start(tmp_path / "a", *HOST, "--players", "4", "--watchers", "--name", "Ann")
    address = f"127.0.0.1:{host.next('listening')['port']}"
    for line in ("computer 1 easy", "computer 1", "swap 1 3", "computer 2", "remove 2", "computer 2 easy"):
        host.send(line)
    assert "Seat 1 is taken" in host.next("error")["message"]
    guest = start(tmp_path / "b", "join", address, "--name", "Bob")
    guest.send("resign")
    guest.process.stdin.close()
    while not guest.all("withdrew") and (event := host.next("turn", "withdrew"))["event"] == "turn":
        host.send(event["legal"][-1])
    assert guest.finish() == 0 and guest.all("withdrew") == [{"event": "withdrew", "seat": 1}]
    assert not guest.all("over") and not list((tmp_path / "b").rglob("*.seed"))
    assert [one["computer"] for one in guest.all("lobby")[-1]["seats"]] == [False, False, True, True]

    host.next("turn")
    watcher = start(tmp_path / "c", "watch", address, "--name", "Cy")
    watcher.process.stdin.close()
    assert host.next("watching")["names"] == ["Cy"]
    watcher.next("withdrew")
    host.send("resign")
    host.process.stdin.close()
    assert finish(host, watcher) == [0, 0]

    (over,), (seated,) = watcher.all("over"), watcher.all("seated")
    assert over == host.all("over")[0] | {"record": None} and over["fair"] and over == watcher.events[-1]
    assert (seated["seat"], seated["record"], watcher.all("start")[0]["seat"]) == (None, None, None)
    assert [one["seat"] for one in watcher.all("withdrew")] == [1, 0] and not watcher.all("turn")
    export = json.loads(cli("export", host.all("over")[0]["record"]).stdout)
    assert [one["move"] for one in watcher.all("move")] == export["games"][0]["moves"]


def test_a_script_holds_the_table_for_two_and_seats_a_named_computer(home, start):
    host = start(home, *HOST, "--name", "Ann")
    for line in ("hold", "computer 1 easy", "start", "resign"):
        host.send(line)
    assert host.finish() == 0 and not host.all("error")
    full = [{"name": "Ann", "computer": False}, {"name": "Computer (easy)", "computer": True}]
    assert [lobby["held"] for lobby in host.all("lobby") if lobby["seats"] == full] == [True, False]
    assert host.all("seated")[0]["computers"] == [1] and host.all("over")[0]["winner"] == 1


def test_lines_piped_ahead_at_the_table_for_two_each_wait_for_a_turn(tmp_path, start):
    host = start(tmp_path / "a", *HOST)
    for line in ("say hello", "hand", "resign"):
        host.send(line)
    host.process.stdin.close()
    guest = start(tmp_path / "b", "join", f"127.0.0.1:{host.next('listening')['port']}", "--bot", "easy")
    assert finish(host, guest) == [0, 0]
    kinds = [event["event"] for event in host.events if event["event"] not in ("move", "lobby", "link", "chat")]
    assert kinds == ["listening", "seated", "start", "turn", "turn", "answer", "turn", "over"]
    assert [event["event"] for event in guest.events if event["event"] in ("start", "chat")] == ["start", "chat"]


def test_a_small_stock_is_warned_of_once_and_play_has_no_lobby(home, start):
    player = start(home, "play", "--payoff", "30")
    player.process.stdin.close()
    assert player.finish() == 0
    kinds = [event["event"] for event in player.events if event["event"] != "move"]
    assert kinds == ["notice", "seated", "start", "turn"] and "only 44 cards" in player.events[0]["message"]


def test_plain_mode_keeps_piped_moves_for_the_game_and_tells_partners_apart_from_opponents():
    typed = b"computer 1 easy\ncomputer 2 easy\ncomputer 3 hard\npartner\nresign\n"
    command = [*seeded_command(1), *HOST, "--partners", "--name", "Ann"]
    done = subprocess.run(command, input=typed, capture_output=True, timeout=120)
    told = done.stdout.decode()
    assert (done.returncode, done.stderr) == (0, b"")
    expected = [
        "Seat 3: empty.",
        "Partners: Ann and Computer 2 (easy) play against Computer 1 (easy) and seat 3.",
        "Your machine runs Computer 1 (easy), Computer 2 (easy) and Computer 3 (hard)",
        "Your partner Computer 2 (easy)'s pay-off pile, pp:",
        "Computer 2 (easy)'s side stack 4",
        "Computer 1 (easy) and Computer 3 (hard) win",
    ]
    assert [words for words in expected if words not in told] == []
