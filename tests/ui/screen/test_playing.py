"""The real program on a real pseudo-terminal: two whole games, and what only a terminal shows."""

import json
import re

import pytest

from scripts.lab.console import Console

pytestmark = pytest.mark.slow

SHORT = ("--payoff", "5", "--centre-stacks", "4", "--pace", "0", "--name", "Ann")
PLAY = ("play", "--against", "easy", *SHORT)
HOST = ("host", "--bind", "127.0.0.1", "--port", "0", *SHORT[:-1])
PLAYABLE = re.compile(r"\[([pasdfgzxcv])\]→([1-4?])")


@pytest.fixture
def home(home):
    home.mkdir()
    return home


def place_of(table, key):
    """The middle of the card or stack that has this key."""
    row = next(y for y, line in enumerate(table.lines) if ("[1]" if key.isdigit() else "[p]") in line)
    return table.lines[row].index(f"[{key}]") + 1, row + (2 if key.isdigit() else -2)


def play_out(table, carry):
    """Play whatever the screen marks, and else discard. Returns the number of moves."""
    for moves in range(500):
        if not table.wait_for_turn():
            return moves
        before = table.lines[1:20]
        if found := PLAYABLE.search(table.text):
            source, target = found.groups()
            carry(source, target.replace("?", "1"))
        else:
            held = [
                key for key in "asdfg" for x, y in [place_of(table, key)] if table.lines[y][x - 2 : x + 3].strip(" ╎")
            ]
            carry(held[-1], "zxcv"[moves % 4])
        # From the first key of a move until the next is wanted, no frame has a prompt that `wait_for_turn` takes.
        table.wait_until(lambda before=before: table.lines[1:20] != before)
    raise AssertionError("the game does not end")


def assert_closed_fairly(table, home, cli, moves):
    table.wait_for("checked: fair")
    [record] = home.glob("*.spite")
    game = json.loads(cli("export", record).stdout)["games"][0]
    assert {0: "You win", 1: "Computer (easy) wins", None: "a draw"}[game["winner"]] in table.text
    assert record.name[:8] not in table.text and "The luck of the cards" in table.text
    assert game["reason"] != "resigned" and 10 < moves < len(game["moves"])


def test_a_whole_game_by_keys_and_then_a_rematch(home, cli):
    with Console(home, *PLAY) as table:
        table.wait_for_turn()
        assert all(word in table.text for word in ("pay-off 5", "stock", "needs", "score 0", "YOUR TURN", "[p]", "[4]"))
        digits = str.maketrans("zxcv", "6789")
        moves = play_out(table, lambda source, target: table.send(source + target.translate(digits)))
        assert_closed_fairly(table, home, cli, moves)
        table.send("r0")
        table.wait_for("YOUR TURN")
        table.send("q")
        table.wait_for("Quit?")
        table.send("0")
        assert table.wait_for_exit() == 0 and table.is_restored and "p2pspite resume" in table.text
    assert len(list(home.glob("*.spite"))) == 2


def test_a_whole_game_by_mouse(home, cli):
    with Console(home, *PLAY, seed=2) as table:

        def carry(source, target):
            if source not in "fg":
                table.drag(place_of(table, source), place_of(table, target))
            else:
                places = [place_of(table, source), place_of(table, target)]
                for place in places:
                    table.click(*place)

        moves = play_out(table, carry)
        assert_closed_fairly(table, home, cli, moves)
        table.click(*table.find("[q] quit"))
        table.wait_for("Quit?")
        table.click(*table.find("[0] quit"))
        assert table.wait_for_exit() == 0


def test_the_menu_hands_the_terminal_to_a_lesson_where_escape_arrows_and_pasting_are_told_apart(home):
    with Console(home) as table:
        table.wait_for("Your name")
        table.send("\r")
        table.wait_for("Learn the game")
        assert all(word in table.text for word in ("Play the computer", "Host", "Join", "Resume"))
        table.send("6")
        table.wait_for("Play your ace")
        table.wait_for("or click where")
        table.send("a")
        table.wait_for("put it back")
        table.send("\x1b")
        table.wait_until(lambda: "put it back" not in table.text)
        table.send("\x1b[200~qy\x1b[201~\x1b[C")
        table.wait_for("►[p]")
        table.send("a1")
        table.wait_for("Play your 2")


def test_odd_names_and_chat_stay_text_and_the_bell_and_the_title_reach_the_terminal(home):
    with Console(home, *HOST, "علی\u200cرضا\u202e\x1b[2J") as host:
        host.wait_for("p2pspite join 127.0.0.1:")
        address = re.search(r"join (\S+)", host.text)[1]
        with Console(home, "join", address, "--name", "王小明🎲", "--pace", "0", "--no-bell", seed=1) as guest:
            host.wait_for("pay-off 5")
            guest.wait_for("pay-off 5")
            assert re.search(r"code (\d+ \d+)", host.text)[1] in guest.text
            assert host.find("score")[0] == guest.find("score")[0] and host.find("side stacks") == guest.find(
                "side stacks"
            )
            host.wait_for("YOUR TURN", "is playing")
            mover, waiter = (host, guest) if "YOUR TURN" in host.text else (guest, host)
            mover.wait_for_turn()
            waiter.send("\thurry\u202e up\r")
            mover.wait_until(lambda: re.search("hurry.? up", mover.text), "the chat")
            assert "Your turn" in mover.screen.title
            mover.send("r\x12")
            waiter.wait_for("You win")
            assert "\u202e" not in host.output + guest.output
            rings = [re.sub(r"\x1b\].*?(\x07|\x1b\\)", "", side.output).count("\x07") for side in (host, guest)]
            assert rings[0] > 0 == rings[1]


@pytest.mark.parametrize("busy", ["p2pspite.deck.shuffle_proof.shuffle", "p2pspite.bots.choose"])
def test_a_key_redraws_while_a_proof_or_a_bot_is_at_work(home, busy):
    module = busy.rpartition(".")[0]
    prelude = f"import {module}, threading; {busy} = lambda *_: (open('stuck', 'w').close(), threading.Event().wait())"
    with Console(home, *PLAY, "--bot", "easy", prelude=prelude) as table:
        table.wait_until((home / "stuck").exists)
        table.send("?")
        assert table.wait_for("How to play")


def test_an_idle_table_never_wakes_up(home):
    # The file is there while trio sleeps with no deadline, which it does for a day at a time.
    prelude = """
import functools, pathlib, trio
class Watch(trio.abc.Instrument):
    def before_io_wait(self, timeout):
        if timeout >= 24 * 60 * 60:
            pathlib.Path("asleep").touch()
    def after_io_wait(self, timeout):
        pathlib.Path("asleep").unlink(missing_ok=True)
trio.run = functools.partial(trio.run, instruments=[Watch()])
"""
    with Console(home, *PLAY, prelude=prelude) as table:
        table.wait_for_turn()
        table.wait_until((home / "asleep").exists, "a sleep with no deadline")


@pytest.mark.parametrize("ending", ["ctrl-c", "SIGTERM", "crash"])
def test_the_terminal_is_restored(home, ending):
    prelude = "import p2pspite.bots; p2pspite.bots.hint = lambda view: 1 / 0"
    with Console(home, *PLAY, prelude=prelude) as table:
        table.wait_for_turn()
        assert not table.is_restored
        if ending == "SIGTERM":
            table.process.terminate()
        else:
            table.send("h" if ending == "crash" else "\x03")
        assert table.wait_for_exit() == (ending == "crash") and table.is_restored
        assert ("Traceback" in table.output) == (ending == "crash")


def test_closing_the_window_keeps_the_match_and_typing_host_again_offers_it(home, start):
    with Console(home, *HOST, "Ann") as host:
        host.wait_for("p2pspite join")
        guest = start(home / "guest", "join", re.search(r"join (\S+)", host.text)[1], "--name", "Bob", "--bot", "easy")
        host.wait_for('asks to play as "Bob"')
        host.send("0")
        host.wait_for_turn()
        table = host.lines[1:20]
        host.hang_up()
        assert host.process.wait(60) == 0
    with Console(home, *HOST, "Ann", seed=2) as host:
        host.wait_for("Resume the match against Bob")
        host.send("1")
        host.wait_for_turn()
        assert host.lines[13:18] == table[12:17] and guest.process.poll() is None


def test_ctrl_z_and_one_fg_bring_the_table_back_when_a_script_started_it(home):
    # The first process is a shell with job control, its child is the script, and the script's child goes on to play.
    prelude = """
import signal, sys
signal.signal(signal.SIGTTOU, signal.SIG_IGN)
if script := os.fork():
    os.waitpid(script, os.WUNTRACED)
    os.tcsetpgrp(0, os.getpgrp())
    print("Stopped", flush=True)
    sys.stdin.readline()
    os.tcsetpgrp(0, script)
    os.killpg(script, signal.SIGCONT)
    os._exit(os.waitpid(script, 0)[1] != 0)
os.setpgid(0, 0)
os.tcsetpgrp(0, os.getpgrp())
signal.signal(signal.SIGTTOU, signal.SIG_DFL)
if program := os.fork():
    os._exit(os.waitpid(program, 0)[1] != 0)
"""
    with Console(home, "learn", prelude=prelude) as table:
        table.wait_for("or click where")
        table.send("\x1a")
        table.wait_until(lambda: "Stopped" in table.output)
        assert table.is_restored
        table.send("fg\n")
        table.wait_for("or click where")
        table.send("q0")
        assert table.wait_for_exit() == 0 and table.is_restored


@pytest.mark.parametrize("columns", [1, 2])
def test_a_terminal_that_draws_the_signs_wide_gets_ascii_and_is_told_of_the_option(home, columns):
    with Console(home, "learn") as table:
        table.wait_for("or click where")
        signs = re.search(r"\x1b\[2;1H([^\x1b]+)\x1b\[6n", table.output)[1]
        table.send(f"\x1b[2;{1 + columns * len(signs)}R")
        if columns == 2:
            table.wait_for("--ascii")
        table.send("a")
        table.wait_for("put it back")
        assert table.text.isascii() == ("--ascii" in table.output) == (columns == 2) and "--ascii" not in table.text


def test_an_unmarked_paste_moves_nothing_and_a_mark_of_direction_vanishes_from_chat(home):
    with Console(home, *PLAY) as table:
        table.wait_for_turn()
        before = table.lines[1:20]
        table.send("azz, pass\rqy\rry\re")
        table.wait_for("begins chat")
        assert table.lines[1:20] == before
        table.send("\x1b")
        table.wait_for_turn()
        table.send("\tone\u200f two\r")
        table.wait_for("Ann: one two")


def test_resizing_redraws_and_too_small_a_window_says_so(home):
    with Console(home, "learn") as table:
        table.wait_for("or click where")
        table.resize(60, 20)
        table.wait_for("too small: 60x20")
        table.resize(140, 45)
        table.wait_for("YOUR TURN")
        assert "quit" in table.lines[44] and table.find("[p]")[1] > 24


@pytest.mark.parametrize(
    ("env", "present", "absent"),
    [
        ({"NO_COLOR": "1"}, "♠|♥|♦|♣", r"\x1b\[(\d+;)*(3[0-8]|4[0-8]|9\d)[;m]"),
        ({"TERM": "xterm"}, r"\x1b\[(\d+;)*47[;m]", "[34]8;[25];"),
        ({}, "48;5;", "48;2;"),
        ({"FORCE_COLOR": "3"}, "48;2;", "48;5;"),
        ({"LC_ALL": "C"}, r"\[a\]", r"[^\x00-\x7f]"),
    ],
    ids=["no colour", "16 colours", "256 colours", "true colour", "ASCII"],
)
def test_the_table_suits_the_terminal(home, env, present, absent):
    with Console(home, "learn", **env) as table:
        table.wait_for("or click where")
        drawn = table.output[table.output.index("Spite and Malice") :]
        assert re.search(present, drawn) and not re.search(absent, drawn)


def test_a_replay_takes_the_terminal_and_gives_it_back(home, finished):
    (home / "whole.spite").write_bytes(finished.record())
    with Console(home, "replay", "whole.spite") as table:
        table.wait_for("all cards open")
        table.send("\x1b[C" * 9 + "\x1b[D" * 2)
        table.wait_for("step 8 of")
        table.send("q0")
        assert table.wait_for_exit() == 0 and table.is_restored
