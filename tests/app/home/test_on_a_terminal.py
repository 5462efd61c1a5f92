"""A whole evening on a real pseudo-terminal, from a fresh data folder and with no option."""

import json
import re
import signal

import pytest

from scripts.lab.console import Console

pytestmark = pytest.mark.slow

ESC = "\x1b"
MENU = "Past matches"
LESSON = "AS c1,2 c1,p c1,4 c1,KS c1,p c1,9 s1,s1 c1,T c1,JH c1,QD c1,AH c1,2S c1,p c1".split(",")


def rules_played(cli):
    return [match["rules"] for match in json.loads(cli("history", "--json").stdout)["matches"]]


def test_on_the_screen(home, cli):
    home.mkdir()
    with Console(home) as ann:
        ann.wait_for("Your name")
        ann.send("Ann\r")
        ann.choose("[8] Settings", then="Pace")
        ann.choose("Pace", then="slow")
        ann.choose("Pace", then="at once")
        ann.choose("Done", then=MENU)
        ann.choose("Learn the game", then="Play your ace")
        for _ in LESSON:
            ann.wait_for("or click where")
            prompt = ann.lines[-4:-1]
            ann.send("".join(re.findall(r"\[(.)\]", prompt[-1])))
            ann.wait_until(lambda prompt=prompt: ann.lines[-4:-2] != prompt[:2] and "tutor draws" not in ann.text)

        ann.choose("Set up a game", then="Start the game")
        ann.choose("House rules…", then="Jokers")
        ann.choose("Jokers", then="Two wild jokers")
        ann.choose("Pay-off cards", then="Fewer make")
        ann.send("5")
        ann.choose("Done", then="Pay-off cards: 5, Jokers: yes")
        ann.send("\r")
        for _ in range(3):
            assert ann.wait_for_turn()
            ann.follow_hint()
        ann.choose("[r] resign", then="Resign?")
        ann.choose("[Ctrl-R] resign", then="rematch")
        ann.send("q0")

        ann.choose(MENU, then="Against Computer")
        ann.choose("against Computer", then="Replay")
        ann.choose("Replay", then="all cards open")
        ann.send("q")
        ann.choose("Verify", then="Seat 0: Ann")
        assert "Fair:" in ann.text
        for page in ("Check the record afresh", "Against Computer", "Learn the game"):
            ann.send(ESC)
            ann.wait_for(page)

        ann.choose("Play the computer", then="Pay-off cards: 5, Jokers: yes")
        ann.send("\r")
        ann.wait_for("pay-off 5")
        ann.send("q0")
        ann.wait_for("The match is kept. Choose Resume")
        ann.send("q0")
        assert ann.wait_for_exit() == 0 and ann.is_restored
        assert ann.output.count("\x1b[?1049l") == 1  # the shell did not show when the settings changed
    assert [(rules["payoff"], rules["jokers"]) for rules in rules_played(cli)] == [(5, True)] * 2


def test_the_display_settings_take_effect_without_the_shell_showing(tmp_path):
    (tmp_path / "settings.toml").write_text('name = "Ann"')
    with Console(tmp_path) as ann:

        def lesson_after(*changes):
            """What is drawn for it."""
            ann.choose("[8] Settings", then="Keyboard")
            for label, about in changes:
                ann.choose(label, then=about)
            ann.choose("Done", then=MENU)
            start = len(ann.output)
            ann.send("6")
            ann.wait_for("or click where")
            return ann.output[start:]

        signs, colour = ("ASCII only", "in ASCII alone"), ("Colour", "own two colours")
        drawn = lesson_after(signs, colour, ("Keyboard", "AZERTY"))
        assert drawn.isascii() and "48;5;" not in drawn and "Press [q] then" in ann.text
        ann.send("q1")
        ann.wait_for("Play your 2")
        ann.choose("home", then="Leave the table?")
        ann.choose("[0] home", then=MENU)
        drawn = lesson_after(signs, colour)
        assert "♠" in drawn and "48;5;" in drawn and "\x1b[?1049l" not in ann.output


class Talk:
    """Plain mode, a question at a time."""

    def __init__(self, console):
        self._console, self._seen, self.heard = console, 0, ""

    def hear(self, pattern):
        console, cue = self._console, re.compile(pattern)
        console.wait_until(lambda: cue.search(console.output, self._seen), pattern)
        found = cue.search(console.output, self._seen)
        self.heard, self._seen = console.output[self._seen : found.end()], found.end()
        return found

    def answer(self, question, line):
        self.hear(question)
        self._console.send(f"{line}\n")

    def choose(self, label):
        self.answer("Enter is", self.hear(rf"(\d+)\. {label}")[1])


def test_in_plain_mode(home, cli):
    home.mkdir()
    with Console(home, TERM="dumb") as console:
        ann = Talk(console)
        ann.answer("Your name", "Ann")
        ann.choose("Learn the game")
        for move in LESSON:
            ann.answer("Your move:", move)

        ann.choose("Set up a game")
        ann.choose("House rules")
        ann.choose("Jokers")
        ann.answer("Two wild jokers", "yes")
        ann.answer("Jokers: yes", "3")
        ann.answer("Pay-off cards: type a number from 5 to 30", "5")
        ann.answer("Pay-off cards: 5", "back")
        ann.answer("House rules…: Pay-off cards: 5, Jokers: yes", "")
        ann.answer("Your move:", "resign")
        ann.answer("Type yes", "yes")
        ann.answer("Type rematch", "quit")

        ann.choose(MENU)
        ann.choose("against Computer")
        ann.choose("Replay")
        ann.answer("Step 1 of", "quit")
        ann.choose("Verify")
        ann.answer(r"(?s)Fair:.*Seat 0: Ann.*Press Enter", "")
        ann.answer("Enter is", "back")
        ann.answer("Enter is", "back")

        ann.choose("Play the computer")
        ann.answer("House rules…: Pay-off cards: 5, Jokers: yes", "")
        ann.answer("Your move:", "quit")
        ann.answer("Type yes", "yes")
        ann.answer("The match is kept. Choose Resume", "quit")
        assert console.wait_for_exit() == 0 and "\x1b" not in console.output
    assert [(rules["payoff"], rules["jokers"]) for rules in rules_played(cli)] == [(5, True)] * 2


@pytest.mark.parametrize("at_table", [False, True])
def test_a_signal_ends_the_program_and_a_broken_settings_file_does_not(tmp_path, at_table):
    (tmp_path / "settings.toml").write_text("name = Ann")
    with Console(tmp_path) as ann:
        ann.wait_for("There is a mistake")
        if at_table:
            ann.choose("Learn the game", then="Play your ace")
            ann.process.send_signal(signal.SIGTERM)
        else:
            ann.send("\x03")
        assert ann.wait_for_exit() == 0 and ann.is_restored


def test_the_learn_command_ends_by_offering_a_game_and_exits_after_it(home, cli):
    home.mkdir()
    with Console(home, "learn", TERM="dumb") as console:
        ann = Talk(console)
        for move in LESSON:
            ann.answer("Your move:", move)
        ann.answer(r"(?s)Try a real one.*1\. Play a short game.*Type a number", "1")
        ann.answer(r"(?s)Computer \(easy\).*Your move:", "quit")
        ann.answer("Type yes", "yes")
        assert console.wait_for_exit() == 0
    assert [rules["payoff"] for rules in rules_played(cli)] == [10]


@pytest.mark.parametrize("ending", ["\n", "\x03"])
def test_plain_mode_does_not_show_a_guests_password_and_gives_the_echo_back(tmp_path, ending):
    (tmp_path / "settings.toml").write_text('name = "Ann"')
    no_network = "from p2pspite.net import discovery\nasync def none(show): show([], True)\ndiscovery.follow = none"
    with Console(tmp_path, prelude=no_network, TERM="dumb") as console:
        ann = Talk(console)
        ann.choose("Join a table")
        ann.choose("Password")
        ann.hear("Password: type it")
        console.send(f"plum{ending}")
        if ending == "\n":
            ann.answer(r"Password: \*{4}", "back")
            ann.answer(MENU, "quit")
        assert console.wait_for_exit() == 0 and "plum" not in console.output and console.echoes
