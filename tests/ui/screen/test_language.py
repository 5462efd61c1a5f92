"""Every word on the screen is translated, German fits uncut, and a still longer translation is cut or wrapped."""

import re
from typing import get_args

import pytest

from p2pspite import bots
from p2pspite.app import lesson
from p2pspite.bots.hints import Discard, PlayFirst
from p2pspite.bots.reasons import Kind, Reason
from p2pspite.game.cards import BY_NAME
from p2pspite.game.moves import Move, Side
from p2pspite.text import reasons
from p2pspite.text.direction import unmarked
from p2pspite.text.language import catalogue, pgettext, speaking
from p2pspite.ui.screen.toolkit import letters
from p2pspite.ui.screen.toolkit.grid import Grid
from p2pspite.ui.screen.toolkit.terminal import draw_too_small, in_ascii
from p2pspite.ui.screen.toolkit.theme import ASCII
from tests.german import GERMAN, TRANSLATIONS, cut
from tests.pseudo import PSEUDO, Pseudo, accented, unaccented, untranslated
from tests.ui.screen.harness import ME, NAMES, OPPONENT, Dialogue, lines_of

TYPED = ("p2pspite join", "p2pspite resume", "p2pspite learn", "p2pspite", "match.spite", "standard")
ALLOWED = (
    *NAMES,
    *TYPED,
    "JK",
    *(byte * 32 for byte in ("aa", "bb", "cc")),
)
LAST_CARD = "payoff: AH / QD QC; hand: 9D"


class Longer(Pseudo):
    def gettext(self, message):
        return accented(message) + "ŵ" * 20

    def pgettext(self, context, message):
        return self.gettext(message)


@pytest.fixture(params=[(PSEUDO, 80, 24), (PSEUDO, 160, 60), (GERMAN, 80, 24)], ids=["small", "large", "german"])
async def screen(open_table, request):
    """The screen's tasks take the language over from the one that starts them."""
    language, *size = request.param
    with speaking(language):
        table = await open_table()
        await table.resize(*size)
        yield table


def check(window, *seen):
    """No English was ever drawn, and the visit did reach these words. Or, in German, nothing was cut."""
    if pgettext("key", "Esc") != accented("Esc"):
        assert not (lines := cut(window.shown)), lines
        return
    shown = "\n".join(sorted(window.shown))
    assert untranslated(shown, ALLOWED) == []
    assert [words for words in seen if words not in unaccented(shown)] == []


async def read_sheet(window, key):
    await window.press(key + " page-down" * 8 + " esc")


async def test_the_lobby_is_translated(screen):
    await screen.press("l esc b b")
    await screen.link("connecting")
    await screen.listen(locked=True)
    await screen.listen(("192.168.1.5", "lan"), ("10.8.0.2", "vpn"))
    await screen.press("c 0")
    await screen.wait(21)
    await screen.chat("123")
    await screen.sit(new_key=True)
    await screen.start()
    await screen.shuffle(done=1)
    check(
        screen,
        "Setting the",
        "Nothing has",
        "bell is on",
        "ADDRESS",
        "Copied",
        "firewall",
        "getting ready",
        "shuffled by",
    )


async def test_the_prompts_of_a_turn_are_translated(screen):
    await screen.sit(forced_aces=True)
    await screen.deal("payoff: AH KH QH / 4D QD; hand: KS 7D 9C / 5H 8C 9C")
    await screen.press("s esc u h")
    await screen.finish_thinking()
    await screen.move("esc p 1")
    await screen.press("p esc d esc a")  # two wild cards with a choice of stacks, and then a card that fits nowhere
    await screen.click(screen.place("6"))
    await screen.move("esc p 1")
    await screen.move("d 1")
    await screen.move("a 6")
    await screen.play("p c1", "5H c1", "8C s1")
    await screen.press("tab esc")
    check(screen, "Your ace", "Looking for", "Hint:", "plays it", "ends your turn", "could still", "(pay-off)", "Say:")


async def test_the_sheets_and_the_states_of_the_link_are_translated(screen):
    await screen.sit()
    await screen.deal()
    for key in "?liqr":
        await read_sheet(screen, key)
    await screen.move("g 6")
    await screen.shuffle(done=1)
    for state in ("lost", "left", "up"):
        await screen.link(state)
    check(screen, "This table", "Log", "side 1", "Quit?", "Resign?", "Both sides", "link lost", "opponent left")


async def test_every_result_is_translated(screen):
    await screen.sit(match_to=10)
    for fair in (True, None, False):
        await screen.deal(LAST_CARD)
        await screen.move("p 1")
        await screen.audit(fair)
        await screen.press("n 0")
    await screen.deal()
    await screen.resign(ME)
    await screen.audit()
    await screen.offer_rematch()
    await screen.press("esc enter r 0")
    await screen.sit()
    await screen.deal()
    await screen.cheat()
    await screen.press("esc")
    check(screen, "next game", "not checked", "not fair", "Match over", "asks for", "to agree", "cheating proven")


async def test_a_larger_table_is_translated(screen):
    await screen.gather("Ann", "Bob", None, "Di", computers=(3,), shared=((0, 1),), partners=True)
    await screen.press("1 x n")
    await screen.sit(players=3, packs=3, computers=(2,), shared=((0, 1),), completed="aside")
    await screen.deal()
    await screen.watched_by("Di")
    await screen.link("left")
    await screen.press("r n")
    await screen.withdraw()
    check(screen, "partner of", "Bob away?", "move up", "aside 0", "away", "Withdraw?", "withdrawn", "watches")


async def test_requests_and_the_offer_to_close_are_translated(screen):
    await screen.gather("Ann", None)
    await screen.asked_by("Bob", "Cy")
    await screen.sit()
    await screen.deal()
    await screen.asked_by("Cy", to_watch=True, was_turned_away=True)
    await screen.press("b 0 0")
    await screen.move("g 6")
    await screen.link("left", cause="stopped")
    await screen.press("q x esc")
    check(screen, "Somebody new", "you turned away", "let in", "give it again", "stop waiting", "Close the match?")


async def test_a_bots_seat_is_translated(screen):
    await screen.sit(by_bot=True)
    await screen.deal("hand: AS QS 9D; centre: 0, 11")
    await screen.play("AS c1", "QS c2")
    check(screen, "[Space] skip", "complete")


async def test_the_lesson_is_translated(screen):
    await screen.teach()
    await screen.press("h q n a 6 esc")
    for _ in range(20):
        if screen.sheet:
            break
        await screen.press(" ".join(re.findall(r"\[(.)\]", screen.prompt)))
    assert screen.sheet
    check(screen, "You win", "a lesson", "again, choose", "click where")


@pytest.mark.parametrize("code", ["en", "de", "fa"])
async def test_the_smallest_screen_holds_all_of_the_lessons_advice(open_table, code):
    """The panel under the table drops its first rows, and leaves no ellipsis."""
    with speaking(catalogue(code)):
        screen, panels = await open_table(), []
        await screen.teach()
        while not screen.sheet and len(panels) < 20:
            panels.append(" ".join(" ".join(screen.lines[-4:-1]).split()))
            await screen.press(" ".join(re.findall(r"\[(.)\]", screen.prompt)))
        advice = [unmarked(beat.advice) for beat in lesson.script() if beat.advice]
    assert len(advice) > 10 and [one for one in advice if not any(one in panel for panel in panels)] == []


@pytest.mark.parametrize("code", ["en", "de", "fa"])
async def test_the_smallest_screen_holds_all_of_the_longest_hints(open_table, code, monkeypatch):
    jack, queen, king = (BY_NAME[name] for name in ("JC", "QC", "KS"))
    with speaking(catalogue(code)):
        why = max((Reason(kind, (queen, jack), True) for kind in get_args(Kind)), key=lambda one: len(reasons.why(one)))
        for facts in (
            Discard(jack, 0, queen, False, True, why),
            Discard(jack, 0, queen, False, False, Reason("sheds", (jack, queen))),
            PlayFirst((king, queen, jack), jack, 0, why),
        ):
            monkeypatch.setattr(bots, "hint", lambda _view, facts=facts: bots.Hint(Move(jack, Side(0)), facts))
            screen = await open_table()
            await screen.sit()
            await screen.deal("payoff: 4S 9S 9S / 6C 9C 9C; hand: KS 6D 6H QC JC; centre: 2")
            await screen.press("h")
            await screen.finish_thinking()
            assert catalogue(code).gettext("Hint:") in screen.text and screen.prompt.count("[6]")


async def test_the_menu_is_translated():
    with speaking(PSEUDO):
        check(await Dialogue.menu("?", [str(number) for number in range(30)]), "more", "choose")


@pytest.mark.slow
async def test_the_replay_is_translated(finished):
    for record, cards in ((finished.record(), "all cards open"), (finished.record()[:-5], "public cards only")):
        with speaking(PSEUDO):
            viewer = await Dialogue.replay(record)
            await viewer.press("down down end")
            for key in "?li":
                await read_sheet(viewer, key)
        assert untranslated("\n".join(viewer.shown), (*ALLOWED, *finished.header.names)) == []
        assert all(words in unaccented("\n".join(viewer.shown)) for words in (cards, "One turn back", "side 1"))


async def test_german_fits_the_replay(finished):
    with speaking(GERMAN):
        for record in (finished.record(), finished.record()[:-5]):
            viewer = await Dialogue.replay(record)
            await viewer.press("down down end")
            for key in "?li":
                await read_sheet(viewer, key)
            assert not (lines := cut(viewer.shown)), lines


@pytest.mark.parametrize("rules", [{"players": 3}, {"players": 4}, {"players": 4, "partners": True}], ids=str)
@pytest.mark.parametrize("seat", [ME, OPPONENT, None])
async def test_german_fits_every_table(open_table, rules, seat):
    with speaking(GERMAN):
        screen = await open_table()
        await screen.gather(*NAMES[: rules["players"]], seat=seat, computers=(2,), held=True)
        await screen.sit(seat=seat, computers=(2,), packs=4, jokers=True, match_to=50, completed="aside", **rules)
        await screen.deal()
        await screen.link("left", seat=2)
        await screen.play("AS c1", "JC s1")
        for key in "?ikq":
            await read_sheet(screen, key)
        await screen.resign(ME)
        await screen.audit()
        await screen.press("esc")
    assert not (lines := cut(screen.shown)), lines


@pytest.mark.parametrize("headline", ["YOU WIN", "YOU LOSE", "A DRAW"])
def test_german_headlines_fit_the_smallest_screen_in_large_letters(headline):
    with speaking(GERMAN):
        assert len(letters.headline(pgettext("headline", headline), 72)) == letters.ROWS


def test_the_notice_about_wide_signs_fits_in_german():
    notice = "This terminal draws card signs too wide, so letters stand in, as with --ascii."
    assert notice != GERMAN.gettext(notice) and len(GERMAN.gettext(notice)) <= 78


def test_german_needs_no_question_marks_on_a_terminal_without_utf8():
    signs = set("".join(TRANSLATIONS).translate(ASCII))
    assert "ß" in signs and [sign for sign in signs if not sign.isascii() and in_ascii(sign) == "?"] == []


def test_a_window_that_is_too_small_says_so_in_translation():
    grid = Grid(40, 10)
    with speaking(PSEUDO):
        draw_too_small(grid)
    assert untranslated("\n".join(lines_of(grid))) == [] and "too small" in unaccented("".join(lines_of(grid)))


async def test_a_headline_that_the_large_letters_cannot_spell_is_ordinary_text(table):
    await table.resize(100, 40)
    await table.resign(OPPONENT)
    assert "YOU WIN" not in table.sheet and "▀" in table.text[table.text.index("Game over") :]
    with speaking(PSEUDO):
        await table.resize(100, 40)
    assert accented("YOU WIN") in table.sheet


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_longer_words_cover_no_card_figure_or_key(seated, size):
    def marks():
        return [
            (y, found.start(), found[0])
            for y, line in enumerate(seated.lines[1:-4])
            for found in re.finditer(r"[╭╮╰╯┏┓┗┛│┃♠♥♦♣]|\[.\]", line)
        ]

    await seated.deal("payoff: 9H 8H 7H / QD QC; hand: AS KS; sides: 4D / 5C; centre: 9, AS KD")
    await seated.resize(*size)
    english, keys = marks(), re.findall(r"\[.\]", seated.keys)
    with speaking(Longer()):
        await seated.resize(*size)
        assert marks() == english and re.findall(r"\[.\]", seated.keys) == keys
        assert re.search(r"stock 20.*needs 10.*needs 3.*needs A", unaccented(seated.text))
        await seated.press("q")
        assert "[0]" in seated.sheet and seated.sheet.count("[") == 2
