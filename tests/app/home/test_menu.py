import random
import re
import stat
import threading

import pytest
import trio

from p2pspite.app.home import resuming
from p2pspite.bots import LEVELS
from p2pspite.game.rules import RULE_SETS
from p2pspite.net import errors
from p2pspite.peer import start
from p2pspite.peer.player import Quit
from p2pspite.protocol.errors import Failure
from p2pspite.protocol.header import LONGEST_NAME
from p2pspite.store import settings_file
from p2pspite.store.folder import Folder
from p2pspite.store.order import note_played
from p2pspite.text.home import refusal
from p2pspite.text.language import speaking
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from tests.app.home.visitor import MENU, Visitor
from tests.german import GERMAN, cut
from tests.pseudo import PSEUDO, unaccented, untranslated
from tests.test_sentences import kinds_of, samples
from tests.ui.chatter import WORDS


async def test_the_first_run_asks_for_a_name_and_the_next_does_not(come, home):
    first = await come(None, first="name")
    await first.type("語" * (LONGEST_NAME // 3 + 1) + "\n")
    assert "too long" in first.words
    await first.fill("name", " Zoë \n")
    await first.reaches(MENU)
    assert settings_file.load(home / "settings.toml").name == "Zoë"
    assert (await come(None)).app.name == "Zoë"


@pytest.mark.parametrize(("key", "saved"), [("enter", "pi"), ("esc", None)])
async def test_the_login_name_can_be_taken_or_the_question_put_off(come, home, key, saved):
    first = await come(None, first="name")
    await first.press(key)
    await first.reaches(MENU)
    assert first.app.name == "pi" and settings_file.load(home / "settings.toml").name == saved


@pytest.mark.parametrize("key", "123478")
async def test_escape_returns_from_every_page(ann, key):
    await ann.press(key)
    await ann.until(lambda: MENU not in ann.rows)
    await ann.press("esc")
    await ann.reaches(MENU)
    assert ann.pointed_row.startswith(f"[{key}]")


async def test_a_refusal_is_shown_at_home_until_something_else_is_done(ann, monkeypatch):
    async def as_on_a_busy_machine(_app):
        await trio.sleep(0.05)

    monkeypatch.setattr(resuming, "waiting", as_on_a_busy_machine)
    await ann.go("resume", then="No match is waiting")
    await ann.go("settings", to="bell")
    await ann.go("done", to=MENU)
    assert "No match is waiting" not in ann.words


@pytest.mark.parametrize(
    "path",
    [
        [],
        ["play"],
        ["play", "house", "payoff"],
        ["host"],
        ["host", "fresh"],
        ["host", "abandon"],
        ["settings"],
        ["settings", "rules"],
    ],
    ids=str,
)
async def test_no_word_chooses_or_changes_a_row(come, home, path):
    folder_of(Duel().until_due(0, "move"), 0, home, port=0)
    ann = await come()
    for key in path:
        await ann.go(key)
    await ann.type("x")
    before = ann.text
    for word in random.Random(str(path)).sample(WORDS, 30):
        await ann.press("home" if len(path) < 3 else "down up")  # so that Enter would choose
        await ann.paste_unbracketed(f"{word}\n\n")
    await ann.type("x")
    assert not ann.has_left and ann.text.replace("►", " ") == before.replace("►", " ")


@pytest.mark.parametrize(("first", "second"), [("q", "0"), ("up", "enter")])
async def test_quitting_takes_two_keys(ann, first, second):
    await ann.press(first)
    assert not ann.has_left and "Quit" in ann.pointed_row and f"Press [{second.title()}] to quit" in ann.words
    await ann.press(second)
    assert ann.has_left


@pytest.mark.parametrize("keys", ["0", "q enter", "q x 0"])
async def test_no_other_keys_quit(ann, keys):
    await ann.press(keys)
    assert not ann.has_left


async def test_a_number_that_is_typed_and_entered_is_set_and_named_in_the_set_up(ann):
    for key in ("play", "house", "payoff"):
        await ann.go(key)
    await ann.type("12\n")
    await ann.go("done")
    assert ann.row("House rules") == "House rules… Pay-off cards: 12"


async def test_a_closed_terminal_ends_it_from_a_table_too(ann):
    await ann.go("learn", then="Play your ace")
    await ann.hang_up()
    await ann.until(lambda: ann.has_left)


async def test_a_signal_at_a_table_does_not_return_home(ann):
    await ann.go("learn", then="Play your ace")
    ann.app.stop(Quit())
    await ann.until(lambda: ann.has_left)


async def test_a_lesson_that_is_left_offers_no_game(ann):
    await ann.go("learn", then="Play your ace")
    await ann.leave_table()


@pytest.mark.parametrize("broken", ["name = Ann\n", "[rules]\npartners = true\nplayers = 3\n"])
async def test_a_broken_settings_file_is_reported_and_left_alone_and_locks_nobody_out(come, home, broken):
    ann = await come(broken)
    assert "settings.toml" in "".join(ann.text.split())
    await ann.go("play", to="start")
    assert ann.row("Players") == "Players 2" and (home / "settings.toml").read_text() == broken


async def test_a_setting_that_cannot_be_saved_holds_for_the_evening(come, home):
    ann = await come("name = Ann\n")
    await ann.go("settings", then="only until you quit")
    await ann.fill("name", "Cy")
    await ann.go("done", then="was not saved")
    assert ann.app.name == "Cy" and (home / "settings.toml").read_text() == "name = Ann\n"


async def test_settings_are_saved_among_the_comments_and_hold_at_once(come, home):
    ann = await come('# mine\nname = "Ann" # me\n[rules]\njokers = true # always\n')
    await ann.go("settings", to="bell")
    await ann.go("bell")
    await ann.go("pace")
    await ann.go("rules", to="set")
    await ann.go("set")
    await ann.go("done", to="bell")
    await ann.press("esc")
    await ann.reaches(MENU)
    saved, text = settings_file.load(home / "settings.toml"), (home / "settings.toml").read_text()
    assert (saved.display.bell, saved.pace, saved.house_rules) == (False, 1.2, {"jokers": True, "set": "four-stack"})
    assert all(comment in text for comment in ("# mine", "# me", "# always")) and not ann.bell


async def test_a_game_that_is_left_is_kept_and_resumed_with_its_levels_and_remembered_privately(ann, home):
    await ann.go("play")
    await ann.go("players", to="seat 2")
    await ann.go("seat 2")
    await ann.go("start", then="pay-off 20")
    await ann.leave_table()
    assert "The match is kept. Choose Resume" in ann.words
    assert re.search(r"Resume the match against Computer.*\(normal\) and Computer.*\(hard\)", ann.words)
    await ann.press("enter")
    await ann.sees("pay-off 20")
    await ann.leave_table()
    await ann.go("play", to="start")
    assert ann.row("Seat 2") == "Seat 2 hard"
    assert stat.S_IMODE((home / "last-play").stat().st_mode) in (0o600, 0o666)  # Windows has no modes


async def test_a_long_record_is_resumed_behind_a_page_that_says_so(come, home, monkeypatch):
    shown, real = threading.Event(), start.resume_signer
    monkeypatch.setattr(resuming, "LONG_RECORD", 0)
    monkeypatch.setattr(start, "resume_signer", lambda *arguments: shown.wait(60) and real(*arguments))
    folder_of(Duel().until_due(0, "move"), 0, home, port=0)
    ann = await come()
    await ann.go("resume", then="Checking the record")
    shown.set()
    await ann.sees("pay-off 5")


async def test_an_unfinished_match_is_offered_before_hosting_and_can_be_abandoned_there(come, home):
    record = folder_of(Duel().until_due(0, "move"), 0, home, port=0)
    ann = await come()
    await ann.go("host", then="You have an unfinished match")
    await ann.go("abandon")
    await ann.go("keep")
    assert not record.with_suffix(".abandoned").exists()
    await ann.go("abandon")
    await ann.go("abandon", to="start")
    assert record.with_suffix(".abandoned").exists()


@pytest.mark.parametrize(("played_since", "row"), [(False, "[5] Resume"), (True, "[1] Play")])
async def test_the_menu_opens_at_resume_if_the_last_match_was_cut_short(come, home, finished, played_since, row):
    folder_of(Duel().until_due(0, "move"), 0, home, port=0)
    if played_since:
        (Folder(home).record(bytes(32), 0)).write_bytes(finished.record())
        note_played(Folder(home), bytes(32), 0)
    ann = await come()
    assert "Resume the match against Bob" in ann.words and ann.pointed_row.startswith(row)


def test_no_refusal_that_home_can_meet_names_an_option():
    for error in (sample for kind in kinds_of(Failure) for sample in samples(kind)):
        if not (isinstance(error, errors.CannotListen) and error.cause is None):  # only `--bind` can be no address
            assert not re.search(r"--[a-z]", refusal(error)), error
        with speaking(PSEUDO):
            assert untranslated(refusal(error), ["players =", "packs ="]) == []


async def every_page(nursery, home, language):
    folder_of(Duel().until_due(0, "move"), 1, home)
    with speaking(language):
        ann = Visitor(home)
        nursery.start_soon(ann.run)
        await ann.until(lambda: "►" in ann.text)
        await ann.type("Ann\n")
        for keys in ("1", "1 down down enter down down down down down enter", "2 down enter", "3", "3 2", "4", "8"):
            await ann.until(lambda: "[8]" in ann.text)
            await ann.press(keys.split()[0])
            await ann.until(lambda: "[8]" not in ann.text)
            await ann.press(keys[1:] + " down" * 17)
            while "[8]" not in (before := ann.text):
                await ann.press("esc")
                await ann.until(lambda before=before: ann.text != before)
    return ann.shown


async def test_german_fits_every_page(nursery, home):
    assert not (lines := cut(await every_page(nursery, home, GERMAN))), lines


async def test_a_language_takes_effect_at_once_and_is_kept(ann, home):
    await ann.go("settings", to="language")
    await ann.press("end right right")
    await ann.sees(GERMAN.gettext("Settings"))
    assert "Settings" not in ann.text and "Deutsch" in ann.pointed_row
    await ann.press("esc")
    await ann.sees(GERMAN.gettext("Learn the game"))
    assert settings_file.load(home / "settings.toml").language == "de"


async def test_the_screen_says_why_it_is_not_in_the_locales_language(come, monkeypatch):
    for key, value in (("LANGUAGE", "fa"), ("LC_ALL", "fa_IR.UTF-8"), ("TERM", "linux")):
        monkeypatch.setenv(key, value)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    ann = await come(None, first="name")
    await ann.sees("which runs from right to left.")
    await ann.type("Ann\n")
    await ann.go("settings", to="language")
    await ann.press("end")
    assert "right to left." in ann.text and "model-translated." in ann.text


async def test_every_page_is_translated(nursery, home):
    shown = "\n".join(await every_page(nursery, home, PSEUDO))
    assert untranslated(shown, ["Ann", "An", "Bob", "pi", "p2pspite play", *RULE_SETS, *LEVELS]) == []
    assert "Build up to" in unaccented(shown) and "Interface" in unaccented(shown)
