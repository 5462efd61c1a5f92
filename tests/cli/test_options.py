import subprocess
import sys

import pytest

from p2pspite import __version__, bots
from p2pspite.cli import options
from p2pspite.cli.commands import program
from p2pspite.game.rules import Rules
from p2pspite.store import settings_file

SETTINGS = 'name = "Zoë"\n[rules]\nset = "quick"\njokers = true\nmatch-to = 50\n[display]\nbell = false\npace = 1\n'
SAVED = {
    "plain": SETTINGS.encode(),
    "BOM and CRLF": SETTINGS.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": SETTINGS.replace("\n", "\r\n").encode("utf-16"),
    "CR, and no last line ending": SETTINGS.strip().replace("\n", "\r").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_settings_may_be_saved_by_any_editor(data):
    read = settings_file.parse(data)
    assert (read.name, read.display.bell, read.pace) == ("Zoë", False, 1)
    assert read.rules == Rules(payoff=10, centre_stacks=4, jokers=True, match_to=50)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (b'name = "Ann"\njokers = = 1', "line 2"),
        (b'\nname = "Zo\xeb"', "line 2. It is not UTF-8"),
        (b"[rules]\npayoff = 99", "rules.payoff must be a whole number from 5 to 30"),
        (b"[rules]\njoker = true", "rules.joker (did you mean jokers?)"),
        (b"jokers = true", "belongs under [rules]"),
        (b'[rules]\nset = ["quick"]', "rules.set"),
        (b'[display]\nbell = "no"', "display.bell"),
        (b"[display]\npace = nan", "display.pace"),
        (b"display = 3", "must be a section"),
        (b"name = 3", "name must be text"),
    ],
)
def test_a_mistake_in_the_settings_is_named_and_does_not_stop_the_reading_of_records(cli, home, text, named):
    home.mkdir()
    (home / "settings.toml").write_bytes(text)
    result = cli("rules")
    assert result.exit_code == 1 and named in result.stderr and "settings.toml" in result.stderr
    assert cli("history").exit_code == 0


def test_options_override_the_settings_and_house_rules_override_the_set(cli, home):
    def rules(*arguments):
        return " ".join(cli("rules", *arguments).stdout.split("\n\n")[0].split())

    home.mkdir()
    (home / "settings.toml").write_bytes(SAVED["plain"])
    assert all(part in rules() for part in ("10 pay-off", "4 centre", "jokers", "match to 50"))
    assert all(part in rules("--rules", "standard", "--payoff", "7") for part in ("7 pay-off", "3 centre", "jokers"))
    assert rules("--no-jokers", "--match-to", "0").startswith("Spite and Malice: quick (")
    assert (options.own_name(None), options.own_name("Bob")) == ("Zoë", "Bob")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("play --payoff 31", "from 5 to 30"),
        ("play --center-stacks five", "from 3 to 5"),
        ("play --match-to -1", "from 0 to 1000"),
        ("play --pace nan", "not a valid number of seconds"),
        ("arena easy easy --timeout nan", "not a valid number of seconds"),
        ("play --name=", "1 to 256 bytes"),
        ("play --ui screen", "needs a terminal"),
        ("--ui screen play", "needs a terminal"),
        ("join 127.0.0.1:99999", "1 to 65535"),
        ("join 127.0.1", "not an address"),
    ],
)
def test_wrong_usage_is_exit_2_and_says_what_is_allowed(cli, arguments, words):
    result = cli(*arguments.split())
    assert result.exit_code == 2 and words in result.stderr


def test_help_and_version(cli):
    assert cli("--version").stdout == f"p2pspite {__version__}\n"
    assert "Examples:" in cli().stdout
    assert all(cli(name, "--help").exit_code == 0 for name in program().commands)
    assert options.LEVELS == bots.LEVELS


@pytest.mark.parametrize(
    ("arguments", "unwanted"), [("--help", {"nacl", "cryptography", "tomllib"}), ("verify", set())]
)
def test_help_and_verify_load_no_trio_urwid_or_zeroconf(arguments, unwanted):
    run = subprocess.run([sys.executable, "-Ximporttime", "-m", "p2pspite", arguments], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in loaded and not loaded & {"trio", "urwid", "zeroconf", *unwanted}


@pytest.fixture
def chosen(cli, home, monkeypatch):
    """The rules that a command gets, or else its result."""

    def chosen(arguments, usual=""):
        got = []
        monkeypatch.setattr("p2pspite.cli.records.rules", lambda rules: got.append(rules))
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_text("[rules]\n" + usual.replace("; ", "\n"))
        result = cli("rules", *arguments.split())
        return got[0] if got else result

    return chosen


@pytest.mark.parametrize(
    ("arguments", "usual", "expected"),
    [
        ("--players 3", "players = 3", {"players": 3, "packs": 3, "centre_stacks": 4}),
        ("--partners", "partners = true", {"players": 4, "partners": True, "packs": 4, "centre_stacks": 5}),
        ("--packs 3 --centre-stacks 5", "packs = 3; centre_stacks = 5", {"packs": 3, "centre_stacks": 5}),
        ("--payoffs 20,12", "payoffs = [20, 12]", {"payoffs": (20, 12)}),
        ("--payoffs 9,9", 'payoffs = "9,9"', {"payoff": 9}),
        ("--completed aside --bonus 50", 'completed = "aside"; bonus = 50', {"completed": "aside", "bonus": 50}),
        ("--build-to king", 'build-to = "king"', {"build_to": "king"}),
        ("--wild-barred 7,a,2", 'wild_barred = ["7", "A", 2]', {"wild_barred": (2, 7), "wild_ace": False}),
        ("--forced-hand-aces", "forced_hand_aces = true", {"forced_hand_aces": True}),
        (
            "--rules long",
            'set = "long"',
            {"centre_stacks": 4, "completed": "aside", "payoff": 30, "packs": 3, "jokers": True, "bonus": 5},
        ),
    ],
)
def test_every_rule_is_an_option_and_a_setting(chosen, arguments, usual, expected):
    assert chosen(arguments) == chosen("", usual) == Rules(**expected)


@pytest.mark.parametrize(
    ("arguments", "usual", "expected"),
    [
        ("--payoff 9", "payoffs = [20, 12]", {"payoff": 9}),
        ("--rules standard", "payoffs = [20, 12]; centre_stacks = 5; bonus = 3", {"bonus": 3}),
        ("--payoffs none", "payoffs = [20, 12]; payoff = 9", {"payoff": 9}),
        ("--wild-barred none", 'wild_barred = ["2"]', {}),
        ("--no-partners --no-forced-hand-aces", "partners = true; forced_hand_aces = true", {}),
        ("--players 3", 'set = "quick"', {"players": 3, "packs": 3, "centre_stacks": 4, "payoff": 10}),
        ("--players 3", "payoffs = [9, 8, 7]", {"players": 3, "packs": 3, "centre_stacks": 4, "payoffs": (9, 8, 7)}),
    ],
)
def test_options_clear_and_complete_the_settings(chosen, arguments, usual, expected):
    assert chosen(arguments, usual) == Rules(**expected)


@pytest.mark.parametrize(
    ("arguments", "usual", "code", "words"),
    [
        ("--players 5", "", 2, "from 2 to 4"),
        ("--packs 1", "", 2, "from 2 to 4"),
        ("--bonus 51", "", 2, "from 0 to 50"),
        ("--payoffs 20,31", "", 2, "from 5 to 30 for each seat"),
        ("--payoffs=", "", 2, "from 5 to 30 for each seat"),
        ("--wild-barred 2,X", "", 2, "ranks from 2 to K"),
        ("--payoffs 20", "", 2, "1 pay-off pile for 2 players"),
        ("--partners --players 3", "", 2, "choose --players 4"),
        ("--players 4 --packs 2", "", 2, "leave 24 cards in the stock, and 4 players need 60. Choose --packs 3"),
        ("--players 4 --packs 2 --payoff 30", "", 2, "would take all the cards"),
        ("--players 3", "payoffs = [20, 12]", 2, "settings.toml count too"),
        ("--jokers", "partners = true; players = 3", 1, "choose players = 4"),
        ("", "players = 4; packs = 2", 1, "Choose packs = 3"),
        ("", "payoffs = [20, 4]", 1, "line 2. rules.payoffs must list a whole number from 5 to 30"),
        ("", 'wild_barred = ["Z"]', 1, "must list ranks"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_with_the_reason(chosen, arguments, usual, code, words):
    result = chosen(arguments, usual)
    assert result.exit_code == code and words in result.stderr
    assert ("settings.toml" in result.stderr) == bool(usual)
