"""The sheet that follows a match, and what it leads to."""

import errno
import re
from pathlib import Path

import pytest
import trio.testing

from p2pspite.text.language import speaking
from tests.app.test_narration import BREACHES
from tests.pseudo import Pseudo
from tests.review.games import brief_record, make_every_turn_a_mistake
from tests.ui.screen.harness import ME, OPPONENT

RECORD = Path(__file__).parents[2] / "vectors" / "game.spite"


class AThirdLonger(Pseudo):
    def gettext(self, message):
        return message + " wort" * -(-len(message) // 15)

    def pgettext(self, context, message):
        return message if context == "key" else self.gettext(message)

    def ngettext(self, one, many, count):
        return self.gettext(many)


async def finish(table, loser=OPPONENT, **how):
    await table.sit(**how)
    await table.deal("payoff: 9H / QD; hand: 9D")
    await table.resign(loser)
    await table.audit()


async def opened(table, key):
    await table.press(key)
    for _ in range(3):  # a page may need one thread after another
        await trio.testing.wait_all_threads_completed()
        await table.wait(0.1)


async def test_the_wins_are_counted_over_rematches(lobby):
    await finish(lobby)
    assert "Wins after" not in lobby.sheet
    await finish(lobby, ME)
    await finish(lobby)
    assert "Wins after 3 matches: Ann 2, Bob 1." in lobby.sheet


async def test_a_rematch_names_all_who_ask_and_all_who_are_awaited(lobby):
    await finish(lobby, players=4, packs=4, partners=True)
    await lobby.offer_rematch(1)
    await lobby.offer_rematch(3)
    assert "Bob and Di ask for a rematch." in lobby.sheet
    await lobby.press("r 0")
    assert lobby.sent() == ["rematch"] and "Waiting for Cy to agree" in lobby.sheet


async def test_it_fits_a_small_window_with_four_seats_and_longer_words(open_table):
    with speaking(AThirdLonger()):
        table = await open_table()
        for _ in range(2):
            await finish(table, players=4, packs=4, partners=True, match_to=50)
        await table.offer_rematch()
    assert "luck of the cards" in table.sheet and "[q] quit" in table.sheet
    assert "[PgDn]" not in table.sheet and "…" not in table.sheet


@pytest.mark.parametrize(("key", "shown"), [("p", "Replay · game 1"), ("d", "The details of the check")])
async def test_the_record_is_one_key_away_and_escape_comes_back(lobby, key, shown):
    await finish(lobby, record=RECORD)
    await opened(lobby, key)
    assert shown in lobby.text
    await lobby.press("esc")
    assert lobby.sheet.startswith("Game over") and lobby.sent() == []


async def test_the_details_give_each_players_wild_cards_and_aces_once(lobby):
    await lobby.resize(120, 50)
    await finish(lobby, record=RECORD)
    await opened(lobby, "d")
    assert "The record is" in lobby.text and lobby.text.count("Cards of") == 2


async def test_what_the_system_refuses_while_looking_back_is_told_on_a_page(lobby, monkeypatch):
    def check(*_given):
        raise OSError(errno.EMFILE, "")

    monkeypatch.setattr("p2pspite.store.verdicts.check", check)
    await finish(lobby, record=RECORD)
    await opened(lobby, "d")
    assert "Too many open files" in lobby.sheet


async def test_the_review_and_the_page_are_one_key_away(lobby, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "brief.spite").write_bytes(brief_record())
    await finish(lobby, record=tmp_path / "brief.spite")
    await opened(lobby, "v")
    assert lobby.sheet.startswith("Review") and "in an average turn" in lobby.sheet
    await lobby.press("esc")
    await lobby.wait(5)
    await opened(lobby, "w 0")
    assert "The page is" in lobby.sheet and len(list(tmp_path.glob("p2pspite-*.html"))) == 1


async def test_a_mistake_in_the_review_opens_the_table_at_that_move_with_the_better_play(lobby, tmp_path, monkeypatch):
    make_every_turn_a_mistake(monkeypatch)
    (tmp_path / "brief.spite").write_bytes(brief_record())
    await finish(lobby, record=tmp_path / "brief.spite")
    await opened(lobby, "v")
    cost = re.search(r"Turn \d+: \w+'s chance fell from \d+% to \d+%", lobby.text)[0]
    await opened(lobby, "enter")
    assert "Replay · game 1" in lobby.text and cost in lobby.text and "1►" in lobby.text and "►1" in lobby.text
    await lobby.press("right")
    assert "►1" not in lobby.text
    await opened(lobby, "esc")
    assert "Choose a mistake" in lobby.text


@pytest.mark.parametrize("key", ["p", "d", "v", "w 0"])
async def test_a_record_that_has_gone_is_explained_and_a_rematch_takes_the_screen(lobby, key, tmp_path):
    await finish(lobby, record=tmp_path / "gone.spite")
    await opened(lobby, key)
    assert "No such file" in lobby.sheet
    await lobby.sit()
    assert "getting ready" in lobby.text


async def test_every_breach_that_the_audit_found_is_on_the_sheet_and_in_the_log(table):
    await table.cheat(*BREACHES)
    assert "entry 30" in table.sheet and "entry 3:" in table.sheet
    await table.press("l")
    assert "entry 30" in table.sheet and "entry 3:" in table.sheet
