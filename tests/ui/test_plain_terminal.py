"""Plain mode with a person at a terminal."""

import re

from lab.console import Console

PLAIN, TALL = ("--ui", "plain"), (200, 200)


def test_the_menu_is_there_in_plain_mode_too(tmp_path):
    with Console(tmp_path, *PLAIN) as menu:
        menu.wait_for("Your name")
        menu.send("\n99\n6\n")
        menu.wait_for("Play your ace")
        menu.send("quit\nyes\nquit\n")
        assert menu.wait_for_exit() == 0 and "\x1b" not in menu.output


def test_a_password_prompt_chat_at_any_time_the_bell_a_confirmed_resignation_and_a_rematch(tmp_path):
    hosting = ("host", "--bind", "127.0.0.1", "--port", "0", "--password", "plum", "--name", "Ann")
    with Console(tmp_path, *hosting, *PLAIN, size=TALL) as host:
        host.wait_for("locked")
        with Console(tmp_path, "join", re.search(r"join (\S+)", host.text)[1], *PLAIN, size=TALL, seed=1) as guest:
            guest.wait_for("Password:")
            guest.send("pear\n")
            guest.wait_for("not accepted. Password:")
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
