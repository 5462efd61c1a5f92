import json
import re
import subprocess
import sys

import pytest

from p2pspite.cli import boundary, main
from p2pspite.cli.commands import program
from p2pspite.text import locales
from p2pspite.text.language import catalogue, for_html
from scripts.lab.folders import folder_of
from scripts.lab.process import PATIENCE, seeded_command

ABOUT_THE_TERMINAL = ("TERM", "TERM_PROGRAM", "VTE_VERSION", "KONSOLE_VERSION")


def spoken_given(option):
    boundary.choose_language(option, None)
    return for_html()["lang"]


@pytest.fixture
def environment(monkeypatch):
    def set_to(settings):
        for key in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", *ABOUT_THE_TERMINAL):
            monkeypatch.delenv(key, raising=False)
        for setting in settings.split():
            monkeypatch.setenv(*setting.split("="))

    return set_to


@pytest.fixture
def on_terminal(monkeypatch, capsys):
    def pretend():
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setattr(locales, "speaks_utf8", lambda: True)

    return pretend


def usage(code):
    return catalogue(code).gettext("Usage:")


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ("LANG=de_AT.UTF-8", "de"),
        ("LANG=de_DE LC_MESSAGES=fa_IR", "fa"),
        ("LC_MESSAGES=fa_IR LC_ALL=de_DE@euro", "de"),
        ("LANG=de_DE LC_ALL=fr_FR", "en"),
        ("LANG=en_GB LANGUAGE=fr:fa:de", "fa"),
        ("LANG=de_DE LANGUAGE=en_US:de", "en"),
        ("LANGUAGE=de LC_ALL=C", "en"),
        ("LANGUAGE=de LANG=C", "en"),
        ("LANGUAGE=de LANG=de_DE LC_MESSAGES=POSIX", "en"),
        ("LANG=../de LANGUAGE=::", "en"),
    ],
)
def test_the_locale_chooses(environment, settings, code):
    environment(settings)
    assert spoken_given(None) == code


def test_the_system_is_asked_only_if_the_environment_has_no_locale(environment, monkeypatch):
    monkeypatch.setattr(locales, "of_system", lambda: ["tr-TR", "de-DE"])
    environment("")
    assert spoken_given(None) == "de"
    environment("LANG=C.UTF-8")
    assert spoken_given(None) == "en"
    monkeypatch.setattr(locales, "of_system", list)
    environment("LANGUAGE=de")  # with no locale at all, it is C
    assert spoken_given(None) == "en"


def test_the_settings_override_the_locale_and_the_option_overrides_them(environment, home, cli):
    environment("LANG=fa_IR")
    home.mkdir()
    (home / "settings.toml").write_text('[display]\nlanguage = "de"\n')
    assert len({usage(code) for code in ("en", "de", "fa")}) == 3
    assert cli("--help").output.startswith(usage("de"))
    assert cli("--language", "fa", "play", "--help", "--language=en").output.startswith(usage("en"))
    (home / "settings.toml").write_text('[display]\nlanguage = "xx"\n')
    assert cli("--help").output.startswith(usage("fa"))
    assert '"en", "de" or "fa"' in cli("rules", "--language", "en").output


def test_a_wrong_value_in_the_settings_is_told_in_their_language(home, cli):
    home.mkdir()
    (home / "settings.toml").write_text('[display]\nlanguage = "de"\npace = 99\n')
    assert catalogue("de").gettext("Mend that, or remove the file.") in cli("rules").stderr


@pytest.mark.parametrize("shell", ["zsh", "fish"])
@pytest.mark.parametrize(("settings", "code"), [("LANG=en_GB", "en"), ("LANG=de_DE", "de")])
def test_completion_describes_options(environment, capfd, shell, settings, code):
    environment(f"{settings} _P2PSPITE_COMPLETE={shell}_complete COMP_CWORD={2 if shell == 'zsh' else '--jo'}")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit):
        patch.setenv("COMP_WORDS", "p2pspite play --jo")
        main([], prog_name="p2pspite")
    assert catalogue(code).gettext("Two wild jokers join the deck for each pack.") in capfd.readouterr().out


@pytest.mark.parametrize("name", ["", *program().commands])
def test_every_command_takes_the_option_even_when_it_is_used_wrongly(cli, name):
    assert cli(*name.split(), "--help", "--language", "de").output.startswith(usage("de"))
    assert cli(*name.split(), "--nonsense", "--language", "de").output.startswith(usage("de"))
    assert "'en', 'de', 'fa'" in cli(*name.split(), "--language", "xx").output


@pytest.mark.parametrize(
    "terminal",
    [
        *("", "TERM=xterm-256color", "TERM=tmux-256color TERM_PROGRAM=tmux", "VTE_VERSION=5202"),
        *(f"TERM=xterm-256color TERM_PROGRAM={name}" for name in ("WezTerm", "iTerm.app", "Hyper", "vscode")),
        *(f"VTE_VERSION=7006 {started}" for started in ("TERM=linux", "TERM=xterm-kitty", "TERM_PROGRAM=WezTerm")),
    ],
)
def test_a_terminal_not_known_to_show_persian_gets_english_unless_asked_and_is_told_why_once(
    environment, on_terminal, capsys, terminal
):
    environment(f"LANG=fa_IR.UTF-8 {terminal}")
    assert spoken_given(None) == "fa"  # into a file
    on_terminal()
    assert spoken_given("fa") == "fa" and not capsys.readouterr().err
    assert [spoken_given(None), spoken_given(None)] == ["en", "en"]
    assert capsys.readouterr().err.count("--language fa") == 1


@pytest.mark.parametrize(
    "terminal",
    [
        "TERM=xterm-256color VTE_VERSION=7006",
        "TERM=tmux-256color TERM_PROGRAM=tmux VTE_VERSION=7006",
        "TERM=xterm-256color KONSOLE_VERSION=221203",
        "TERM_PROGRAM=Apple_Terminal",
        "TERM_PROGRAM=mintty",
    ],
)
def test_a_terminal_that_is_known_to_show_persian_gets_it(environment, on_terminal, terminal):
    environment(f"LANG=fa_IR.UTF-8 {terminal}")
    on_terminal()
    assert spoken_given(None) == "fa"


def test_german_figures_have_a_decimal_comma_and_what_is_typed_keeps_its_point(cli, home, finished):
    folder_of(finished, 0, home)
    for command in ("arena easy easy --games 3 --jobs 1 --payoff 5 --players 3", "history"):
        english, german = (cli(*command.split(), "--language", code).stdout for code in ("en", "de"))
        figures = [re.findall(rf"\b(\d+){mark}(\d)\b", text) for mark, text in ((r"\.", english), (",", german))]
        assert figures[0] and figures[0] == figures[1]
    assert "with a point" in cli("play", "--pace", "0,5", "--language", "en").stderr


def test_an_error_under_ui_json_is_in_english(cli):
    told = [cli("play", "--ui", "json", "--payoff", 99, "--language", code).output for code in ("en", "de")]
    assert told[0] == told[1] and '"error"' in told[0]


@pytest.mark.slow
def test_peers_in_different_languages_play_together_and_keep_the_same_match(tmp_path, monkeypatch, cli):
    def peer(code, *arguments):
        monkeypatch.setenv("P2PSPITE_HOME", str(tmp_path / code))
        command = [*seeded_command(code), *arguments, "--language", code, "--bot", "normal", "--name", code]
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8")

    with peer("de", "host", "--bind", "127.0.0.1", "--port", "0", "--rules", "quick", "--payoff", "5") as host:
        try:
            address = next(found[0] for line in host.stdout if (found := re.search(r"127\.0\.0\.1:\d+", line)))
            with peer("fa", "join", address) as guest:
                try:
                    told = {"fa": guest.communicate(timeout=PATIENCE)[0], "de": host.communicate(timeout=PATIENCE)[0]}
                finally:
                    guest.kill()
        finally:
            host.kill()
    assert (host.returncode, guest.returncode) == (0, 0)
    exported = []
    for code, output in told.items():
        assert (
            catalogue(code).gettext("To check it, run: p2pspite verify {id}").format(id="").strip() in output
            and "To check" not in output
        )
        monkeypatch.setenv("P2PSPITE_HOME", str(tmp_path / code))
        assert cli("verify", "--language", code).exit_code == 0
        exported.append(json.loads(cli("export", "--language", code).output))
    assert exported[0] == exported[1]
