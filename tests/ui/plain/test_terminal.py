"""Plain mode with a person at a terminal."""

import re

import pytest

from scripts.lab.console import Console

PLAIN, TALL = ("--ui", "plain"), (200, 200)


def test_the_menu_is_there_in_plain_mode_too(tmp_path):
    with Console(tmp_path, *PLAIN) as menu:
        menu.wait_for("Your name")
        menu.send("\n99\n6\n")
        menu.wait_for("Play your ace")
        menu.send("quit\nyes\nquit\n")
        assert menu.wait_for_exit() == 0 and "\x1b" not in menu.output


@pytest.mark.slow
def test_a_password_prompt_chat_at_any_time_the_bell_a_confirmed_resignation_and_a_rematch(tmp_path):
    hosting = ("host", "--bind", "127.0.0.1", "--port", "0", "--password", "plum", "--name", "Ann")
    with Console(tmp_path, *hosting, *PLAIN, size=TALL) as host:
        host.wait_for("locked")
        with Console(tmp_path, "join", re.search(r"join (\S+)", host.text)[1], *PLAIN, size=TALL, seed=1) as guest:
            guest.wait_for("Password:")
            guest.send("pear\n")
            guest.wait_until(lambda: "password is wrong" in guest.text and guest.text.count("Password:") == 2)
            guest.send("plum\n")
            host.wait_for("Your move:", "draws 5")
            mover, waiter = (host, guest) if "Your move:" in host.text else (guest, host)
            waiter.wait_for("draws 5")
            waiter.send("p c1\nsay hello\n")
            waiter.wait_for("It is not your turn")
            mover.wait_for("says: hello")
            mover.send("resign\nno\n")
            mover.wait_for("You play on")
            mover.send("resign\nyes\n")
            for side in (mover, waiter):
                side.wait_for("Type rematch")
                side.send("rematch\n")
            host.wait_until(lambda: host.text.count("Game 1.") == 2)
            assert "\a" in mover.output and "plum" not in host.output + guest.output
            guest.send("\x03")
            assert host.wait_for("has quit", "is lost") == "has quit" and guest.wait_for_exit() == 0


@pytest.mark.slow
def test_a_stranger_waits_to_be_let_in_and_so_does_a_watcher_after_resume_and_the_host_closes_the_match(tmp_path):
    ann, bob, cy = homes = [tmp_path / name for name in "abc"]
    for home in homes:
        home.mkdir()
    with Console(ann, "host", "--bind", "127.0.0.1", "--port", "0", "--watchers", *PLAIN, size=TALL) as host:
        host.wait_for("To chat: say TEXT")
        address = re.search(r"join (\S+)", host.text)[1]
        with Console(bob, "join", address, "--name", "Mum", *PLAIN, size=TALL, seed=1) as guest:
            guest.wait_for("The host has yet to let you in.")
            host.wait_for('at 127.0.0.1, asks to play as "Mum". Type admit 1')
            assert "Mum is connected" not in host.text
            host.send("admit 1\n")
            for side in (host, guest):
                side.wait_for("Your move:", "draws 5")
            host.send("\x03")
            guest.wait_for("or close, which ends it for good")
            guest.send("quit\nyes\n")
            guest.wait_for("To give it up, run: p2pspite abandon")
            assert (host.wait_for_exit(), guest.wait_for_exit()) == (0, 0)
    with Console(ann, "resume", *PLAIN, size=TALL) as host:
        host.wait_for("or close, which ends it for good")
        with Console(cy, "watch", address, "--name", "Cy", *PLAIN, size=TALL, seed=2) as watcher:
            host.wait_for('asks to watch as "Cy"')
            host.send("admit 1\n")
            watcher.wait_for("The game is under way")
            host.send("close\nyes\n")
            host.wait_for("The match is closed")
            watcher.wait_for("closed this match for good")
            assert (host.wait_for_exit(), watcher.wait_for_exit()) == (0, 1) and list(ann.glob("*.abandoned"))


def test_two_people_chat_at_a_held_table_before_its_host_starts_it(tmp_path):
    hosting = ("host", "--bind", "127.0.0.1", "--port", "0", "--name", "Ann")
    with Console(tmp_path, *hosting, *PLAIN, size=TALL) as host:
        host.wait_for("To chat: say TEXT")
        host.send("hold\nsay welcome\n")
        host.wait_for("when somebody is there")
        joining = ("join", re.search(r"join (\S+)", host.text)[1], "--name", "Bob")
        with Console(tmp_path, *joining, *PLAIN, size=TALL, seed=1) as guest:
            guest.wait_for("Ann says: welcome")
            guest.send("say ready\n")
            host.wait_for("Bob says: ready")
            assert "Ann and Bob play on one machine" in host.text and "Game 1." not in host.text
            host.send("start\n")
            guest.wait_for("Game 1.")
