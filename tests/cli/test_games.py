"""Real processes over loopback."""

import hashlib
import hmac
import json
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from scripts.lab.process import finish

pytestmark = pytest.mark.slow

HOST = ("host", "--bind", "127.0.0.1", "--port", "0")
BOT = ("--bot", "easy")
CHECK_DEAL = Path(__file__).parents[2] / "scripts" / "check_deal.py"


def address_of(host):
    return f"127.0.0.1:{host.next('listening')['port']}"


def deal_by_the_formulas(export):
    """Written from protocol.md alone."""
    game, deck = export["games"][0], [r + s for s in "SHDC" for r in "A 2 3 4 5 6 7 8 9 10 J Q K".split()] * 2
    salt = hashlib.sha256(bytes.fromhex("".join(game["commitments"]))).digest()
    for seat, seed in enumerate(map(bytes.fromhex, game["seeds"])):
        committed = b"p2pspite/1/commit" + bytes.fromhex(export["id"]) + bytes([0, 0, seat]) + seed
        assert hashlib.sha256(committed).hexdigest() == game["commitments"][seat]
        keys = [hmac.digest(seed, b"p2pspite/1/order" + salt + bytes([0, 0, 0, i]), "sha256") for i in range(104)]
        deck = [card for _, card in sorted(zip(keys, deck, strict=True))]
    return deck


@pytest.mark.parametrize(("rules", "homes"), [("standard", "ab"), ("four-stack", "ab"), ("quick", "aa")])
def test_two_processes_finish_a_game_that_verifies_even_in_one_data_folder(tmp_path, start, cli, rules, homes):
    host = start(tmp_path / homes[0], *HOST, *BOT, "--rules", rules)
    guest = start(tmp_path / homes[1], "join", address_of(host), *BOT)
    assert finish(host, guest) == [0, 0]
    overs = [peer.all("over")[0] for peer in (host, guest)]
    records = [over.pop("record") for over in overs]
    assert overs[0] == overs[1] and overs[0]["fair"] is True
    assert records[0] != records[1] and Path(records[0]).read_bytes() == Path(records[1]).read_bytes()
    assert host.all("seated")[0]["check_code"] == guest.all("seated")[0]["check_code"]
    assert [peer.all("seated")[0]["shared"] for peer in (host, guest)] == [[[0, 1]] if homes == "aa" else []] * 2
    assert not list(tmp_path.rglob("*.seed"))
    assert cli("verify", records[1]).exit_code == 0

    export = json.loads(cli("export", records[0]).stdout)
    game, deck = export["games"][0], deal_by_the_formulas(export)
    assert game["moves"] == [event["move"] for event in guest.all("move")]
    assert game["commitments"] == host.all("start")[0]["commitments"]
    shown = [(one["card"], deck[one["position"]]) for one in game["shown"] if one["shuffle"] == 0]
    assert len(shown) >= 12 and all(card == dealt for card, dealt in shown)


@pytest.mark.parametrize("victims", [[0], [1], [0, 1]])
def test_a_game_survives_kill_9_in_the_middle(tmp_path, start, cli, victims):
    homes, by_hand = [tmp_path / "a", tmp_path / "b"], victims[0]
    # One victim is played from here, so the game waits for it and cannot end before the kill.
    options = [("--password", "x", *(() if seat == by_hand else BOT)) for seat in (0, 1)]
    host = start(homes[0], *HOST, *options[0], "--payoff", "7", "--centre-stacks", "4")
    peers = [host, start(homes[1], "join", address_of(host), *options[1])]
    for _ in range(4):
        peers[by_hand].send(peers[by_hand].next("turn")["legal"][-1])
    peers[by_hand].next("turn")
    seen = [event["move"] for event in peers[by_hand].all("move")]
    assert len(seen) >= 8
    for seat in victims:
        peers[seat].process.kill()
        assert peers[seat].process.wait() != 0
    for seat in reversed(victims):
        peers[seat] = start(homes[seat], "resume", *BOT)
    assert finish(*peers) == [0, 0]
    first, second = (next(home.glob("*.spite")) for home in homes)
    assert first.read_bytes() == second.read_bytes()
    export = json.loads(cli("export", first).stdout)
    assert (export["verdict"], export["games"][0]["moves"][: len(seen)]) == ("fair", seen)


def test_json_gives_one_turn_before_each_line_and_keeps_the_match_at_the_end_of_input(home, start):
    player = start(home, "play", "--against", "easy", "--name", "Ann")
    turn = player.next("turn")
    assert set(turn["view"]) == {"seat", "hand", "stock", "aside", "centre", "players"}
    assert len(turn["view"]["hand"]) == 5
    assert set(turn["view"]["players"][0]) == {"name", "payoff", "payoff_top", "hand", "sides", "out", "shown"}
    answers = {"": [], "dance": ["error"], "p s1": ["error"], "undo": ["error"], "hint": ["hint"], "hand": ["answer"]}
    for line, expected in (answers | {"say": ["error"], "x" * 100_000: ["error"]}).items():
        player.send(line)
        assert [player.next()["event"] for _ in expected] == expected
        assert player.next() == turn
    assert player.all("hint")[0]["move"] in turn["legal"]
    player.process.stdin.close()
    assert player.finish() == 0

    again = start(home, "resume")
    assert again.next("turn") == turn
    second = start(home, "resume")
    assert second.finish() == 1 and "another window" in second.errors
    again.send("resign")
    assert again.finish() == 0
    assert {"winner": 1, "reason": "resigned", "fair": True}.items() <= again.all("over")[0].items()
    assert not list(home.rglob("*.seed")) and not list(home.rglob("*.copy"))
    done = start(home, "resume")
    assert done.finish() == 1 and "no unfinished match" in done.errors


def test_undo_and_chat_reach_the_other_side_and_a_move_taken_back_is_not_exported(tmp_path, start, cli):
    host = start(tmp_path / "a", *HOST, "--name", "A\x1b[2Jnn")
    guest = start(tmp_path / "b", "join", address_of(host), *BOT)
    while not (plays := [m for m in host.next("turn")["legal"] if " c" in m and m[0] != "p"]):
        host.send(host.events[-1]["legal"][-1])
    before = host.events[-1]
    host.send(plays[0])
    assert host.next("turn")["can_undo"]
    host.send("undo")
    assert host.next("turn") == before
    host.send("say so \u202esorry")
    host.send("resign")
    assert finish(host, guest) == [0, 0]
    assert [event["move"] for event in guest.all("undo")] == plays[:1]
    assert guest.all("chat") == [{"event": "chat", "seat": 0, "text": "so \ufffdsorry"}]
    assert guest.all("seated")[0]["names"][0] == "A\ufffd[2Jnn"
    moves = json.loads(cli("export", guest.all("over")[0]["record"]).stdout)["games"][0]["moves"]
    assert moves == [event["move"] for event in guest.all("move")][:-1]


def test_a_match_with_every_house_rule_is_played_checked_and_listed(home, start, cli, tmp_path):
    rules = "--payoff 5 --center-stacks 4 --completed into --jokers --no-wild-ace --forced-aces --stock-out fewest"
    player = start(home, "play", "--bot", "hard", "--against", "easy", *rules.split(), "--no-undo", "--match-to", "6")
    assert player.finish() == 0
    overs = player.all("over")
    assert [over["match_over"] for over in overs] == [False] * (len(overs) - 1) + [True] and len(overs) > 1
    export = json.loads(cli("export", overs[-1]["record"]).stdout)
    assert list(export["rules"].values())[:9] == [5, 4, "into", True, False, True, "fewest", False, 6]
    assert export["rules"] == player.all("start")[0]["rules"]
    assert json.loads(cli("history", "--json").stdout)["matches"][0]["score"] == overs[-1]["score"]
    (tmp_path / "export.json").write_text(json.dumps(export))
    assert (
        subprocess.run([sys.executable, "-I", CHECK_DEAL, tmp_path / "export.json"], capture_output=True).returncode
        == 0
    )


@pytest.mark.skipif(sys.platform == "win32", reason="signals and file size limits")
def test_a_full_disk_stops_play_before_anything_unsaved_is_sent_and_resume_goes_on(tmp_path, start):
    def lose_the_link():
        while (link := guest.next("link"))["state"] not in ("left", "lost"):
            pass
        return link["state"], link["cause"]

    host = start(tmp_path / "a", *HOST, "--payoff", "6", "--centre-stacks", "4")
    guest = start(tmp_path / "b", "join", address_of(host), *BOT)
    host.next("turn")
    host.send("quit")
    assert host.finish() == 0
    assert lose_the_link() == ("left", "quit")
    ours, theirs = (Path(peer.all("seated")[0]["record"]) for peer in (host, guest))
    saved = ours.read_bytes()

    room = len(saved) + 10  # the next entry is the host's own move, and only its beginning fits
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    host = start(tmp_path / "a", "resume", *BOT, prelude=limit)
    assert host.finish() == 1 and "Cannot write" in host.errors and "Traceback" not in host.errors
    assert lose_the_link() == ("left", "stopped")  # by when the guest has taken in all that was sent
    guest.process.send_signal(signal.SIGINT)
    assert guest.finish() == 0
    assert (ours.stat().st_size, theirs.read_bytes()) == (room, saved)
    assert [event for event in host.all("move") + guest.all("move") if event["seat"] == 0] == []

    peers = [start(tmp_path / name, "resume", *BOT) for name in "ab"]
    assert finish(*peers) == [0, 0]
    assert "half-written" in peers[0].all("notice")[0]["message"] and peers[0].all("over")[0]["fair"]


@pytest.fixture
def stranger():
    """Starts a server on loopback that says one thing to whoever calls."""
    with socket.create_server(("127.0.0.1", 0)) as server:

        def answer(words):
            with server.accept()[0] as caller:
                caller.recv(100)
                caller.sendall(words)

        yield lambda words: (
            threading.Thread(target=answer, args=[words], daemon=True).start(),
            server.getsockname()[1],
        )[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (b"HTTP/1.1 400 Bad Request\r\n", "Another program"),
        (b"", "another program"),
        (b"p2pspite\0\4\0\5\r\n", "protocol version 4, and this one speaks version 3. Upgrade this one."),
    ],
)
def test_joining_something_else_is_one_sentence(home, start, stranger, words, message):
    guest = start(home, "join", f"127.0.0.1:{stranger(words)}")
    assert guest.finish() == 1 and message in guest.errors and guest.errors.count("\n") == 1
    assert not list(home.glob("*.spite"))


def test_a_busy_port_and_a_refused_connection_name_the_next_step(home, start):
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = start(home, *HOST[:-1], str(server.getsockname()[1]))
        guest = start(home, "join", f"127.0.0.1:{closed.getsockname()[1]}")
        assert finish(host, guest) == [1, 1]
    assert "already in use" in host.errors and "--port" in host.errors
    assert "refused" in guest.errors and "firewall" in guest.errors
    assert guest.events[-1]["event"] == "error"


def test_a_cheat_over_a_real_link_ends_in_a_violation_a_forfeit_and_exit_1(tmp_path, start, cli):
    crooked = """
from p2pspite.peer.signer import Signer
from p2pspite.protocol.entries import UndoEntry, seal
def sign(seat, decision, honest=Signer.sign):
    place = (seat.runtime.identity, seat.log.count, seat.seat, seat.log.head)
    signed, accepted = honest(seat, decision)
    return seal(*place, UndoEntry()) if decision else signed, accepted
Signer.sign = sign
"""
    host = start(tmp_path / "a", *HOST, *BOT)
    start(tmp_path / "b", "join", address_of(host), *BOT, "--name", "Eve", prelude=crooked)
    assert host.finish() == 1 and "Eve's program broke the protocol" in host.errors
    [violation], [over] = host.all("violation"), host.all("over")
    assert (violation["seat"], violation["rule"]) == (1, "move")
    assert (over["winner"], over["reason"], over["fair"]) == (0, "forfeit", False)
    verdict = json.loads(cli("verify", "--json", over["record"]).stdout)["records"][0]
    assert (verdict["verdict"], verdict["violation"]["position"]) == ("cheated", violation["position"])
