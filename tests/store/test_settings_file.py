import os
import random

import pytest

from p2pspite.protocol.header import LONGEST_NAME
from p2pspite.store import settings_file
from p2pspite.store.settings import BadSettings, Mistake
from p2pspite.text.direction import unmarked
from p2pspite.text.errors import failure

R, D = "[rules]\n", "[display]\n"
NOT_TOML = [  # the last line is the wrong one
    *("name = Ann", "name = سارا", "name = “Ann”", 'name = "Ann', r'name = "HOME\Ann"', 'name = "Ann";', "name: Ann"),
    *("name =", "[rules", "; mine", "My own settings", r"{\rtf1\ansi name = 1}", 'name = """Ann'),
    *(R + line for line in ("jokers", "jokers = yes", "jokers = True", "--jokers", "payoff = 08", "payoffs = 20,12")),
    R + "wild_barred = [\n2,\n]\npayoffs = [20, 12",
    D + "pace = 0,5",
    'name = "Ann"\nname = "Bob"',
    R + "jokers = true\njokers = false",
    "display.bell = true\ndisplay.bell = false",
    R + D + "[rules]",
    'rules = "quick"\n[rules]',
]
WRONG = [
    (D + 'bell = "no"', "display.bell must be true or false"),
    (R + "jokers = 1", "rules.jokers must be true or false"),
    ("rules.undo = true\nrules.jokers = 1", "rules.jokers must be true or false"),
    ('name = "Ann"\ndisplay = {bell = true, pace = 99}', "display.pace must be a number of seconds"),
    (R + "--payoff=10", "did you mean payoff?"),
    (R + "jokers = true\njoker = true", "did you mean jokers?"),
    ('Name = "Ann"', "did you mean name?"),
    (R + 'rules = "quick"', "did you mean set?"),
    (R + 'set = "Quick"', '"four-stack"'),
    ('rules = "fast"', '"four-stack"'),
    (R + 'payoff = "10"', "whole number from 5 to 30"),
    (R + "payoffs = [20, 99]", "for each seat"),
    (R + 'wild_barred = ["X"]', "ranks from 2 to K"),
    (R + "cheese = true", "there are set, payoff"),
    (R + "[[display]]", "display must be a section"),
    (R + "jokers = true\n\n[dispaly]", "no section [dispaly]: there are [rules], [display] and [network]"),
    (R + 'name = "Ann"', "above the first section"),
    (R + "bell = false", "under [display]"),
    ('name = "\u200e"', "name must be text"),
]


def refusal(tmp_path, data):
    (tmp_path / "settings.toml").write_bytes(data)
    with pytest.raises(BadSettings) as raised:
        settings_file.load(tmp_path / "settings.toml")
    return failure(raised.value)


def refusals(tmp_path, text, later=""):
    """At the end of a file, and amid one from Windows. Each has to name the last line of the text."""
    lines = ["# Mine", "", *text.split("\n")]
    for data in ("\n".join(lines).encode(), "\r\n".join([*lines, "", "# End", later, ""]).encode("utf-16")):
        said = refusal(tmp_path, data)
        assert f"line {len(lines)}." in said
        yield said


@pytest.mark.parametrize("text", NOT_TOML, ids=ascii)
def test_a_syntax_error_shows_its_line_and_how_values_are_written(tmp_path, text):
    for said in refusals(tmp_path, text, later="undo = true"):
        assert unmarked(said).endswith(f"reads: {text.splitlines()[-1]}") and "straight quotes, true and false" in said


@pytest.mark.parametrize(("text", "cause"), WRONG, ids=[ascii(text) for text, _ in WRONG])
def test_a_wrong_key_or_value_is_named_with_its_line(tmp_path, text, cause):
    assert all(cause in said for said in refusals(tmp_path, text))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ('name\xa0= "Ann"'.encode(), 'name<U+00A0>= "Ann"'),
        (b"\x1b[2J", "<U+001B>[2J"),
        (b"\xef\xbb\xbf\r\n\r\n\xe9", "line 3. It is not UTF-8"),
        (b"name = " + b"[" * 1500, "line 1."),
        (b"a." * 20_000 + b"a = 1", "line 1."),
    ],
    ids=range(5),
)
def test_what_cannot_be_seen_decoded_or_fathomed_is_told_in_a_short_line(tmp_path, data, words):
    said = refusal(tmp_path, data)
    assert words in said and said.isprintable() and len(said) < 400 + len(str(tmp_path))


def test_a_name_that_is_too_long_is_blamed_on_its_line_and_not_on_the_option(cli, home):
    home.mkdir()
    (home / "settings.toml").write_text(f'# Me\nname = "{"n" * (LONGEST_NAME + 1)}"')
    result = cli("learn")
    assert result.exit_code == 1 and "settings.toml, line 2. That name is too long" in result.stderr
    assert len(settings_file.parse(f'name = "{"n" * LONGEST_NAME}"'.encode()).name) == LONGEST_NAME


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (os.mkdir, "Cannot read"),
        (lambda path: path.write_bytes(b"#" * 2**21), "1 MiB"),
        pytest.param(lambda path: os.mkfifo(path), "pipe", marks=pytest.mark.skipif(os.name == "nt", reason="no FIFO")),
    ],
    ids=["folder", "large", "FIFO"],
)
def test_what_is_not_a_plain_file_within_the_limit_is_refused(cli, home, make, words):
    home.mkdir()
    make(home / "settings.toml")
    result = cli("rules")
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1) and words in result.stderr


def test_whatever_is_mistyped_gets_a_sentence_and_one_of_its_lines():
    chance, refused = random.Random(1), 0
    for _ in range(1000):
        text = list("\n".join(chance.sample([*NOT_TOML, *dict(WRONG)], 2)))
        for _ in range(chance.randrange(3)):
            text[chance.randrange(len(text))] = chance.choice(["", *"\"'[]{}=.,#\\\n\t \0\x7f\u2028²é-1"])
        try:
            settings_file.parse("".join(text).encode())
        except Mistake as mistake:
            assert failure(BadSettings("here", mistake)).startswith("There is a mistake")
            assert 1 <= mistake.line <= text.count("\n") + 1
            refused += 1
    assert refused > 900


@pytest.mark.parametrize("name", ["settings.toml.txt", "settings.txt", "settings", "settings.toml.toml", "config.toml"])
def test_settings_under_another_name_get_one_hint_until_the_real_file_is_newer(cli, home, name):
    home.mkdir()
    (home / name).write_text('name = "Ann"')
    os.utime(home / name, (10**9, 10**9))
    result = cli("learn")
    assert (result.exit_code, result.stderr.count(f"{home / name} is not read")) == (0, 1)
    (home / "settings.toml").touch()
    (home / "settings.toml.bak").touch()
    assert cli("rules").stderr == ""


def test_the_keyboard_is_one_of_three():
    assert settings_file.parse(b'[display]\nkeys = "azerty"').display.keys == "azerty"
    with pytest.raises(Mistake) as refused:
        settings_file.parse(b'[display]\nkeys = "dvorak"')
    assert refused.value.allowed == ('"qwerty"', '"azerty"', '"qwertz"')
