"""What is in the page. How it behaves in a browser is for scripts/checks/page.py."""

import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from p2pspite.game.rules import Rules
from p2pspite.protocol.entries import ResignEntry
from p2pspite.review.judgement import review_record
from p2pspite.text.language import catalogue, isolated, speaking
from p2pspite.ui.web.live.interface import WebInterface
from p2pspite.ui.web.shared_page import make_page
from scripts.lab import cheats
from scripts.lab.duel import Duel
from scripts.lab.pages import HOSTILE_NAMES, data_of
from tests.pseudo import PSEUDO, untranslated
from tests.review.games import make_every_turn_a_mistake

FIXTURES = Path(__file__).parents[2] / "fixtures"
ISOLATES = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
NO_BREAK = "\N{NO-BREAK SPACE}"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.words, self.data = [], [], data_of(html)
        self.feed(html)
        self.text = re.sub("|".join(ISOLATES), "", " ".join(self.words)).replace(NO_BREAK, " ")

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.words += [value for name, value in attributes if name in ("title", "aria-label")]

    def handle_data(self, text):
        if not self.cdata_elem and text.strip():
            self.words.append(text)

    def cards(self, game=0):
        steps = self.data["games"][game]["steps"]
        return [(place, card) for step in steps for place, cards in step["piles"].items() for card in cards.split()]


@pytest.fixture
def page_of(tmp_path):
    def page_of(record):
        (tmp_path / "a.spite").write_bytes(record)
        return Parsed(make_page(tmp_path / "a.spite").html.decode())

    return page_of


def begun(*settings, **more):
    duel = Duel(*settings, **more)
    return duel.until(lambda: len(duel.referee.game.engine.discards) > 1 and duel.due.duty == "move")


@pytest.fixture(scope="module")
def under_way():
    return begun()


@pytest.fixture(scope="module")
def resigned(under_way):
    return under_way.fork().give_up(but=0).finish()


def test_a_fair_game_lies_open(page_of, resigned):
    page = page_of(resigned.record())
    assert "Ann wins, with" in page.text and "found no cheating" in page.text
    assert "?" not in {card for _place, card in page.cards()}
    assert [one["seed"] for one in page.data["games"][0]["sealed"]] == [resigned.seed(seat).hex() for seat in (0, 1)]


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ("unfinished", ["is not finished", "before the match has a result"]),
        ("withheld", ["seed is missing", "Ann wins"]),
        ("damaged", ["only the part before the damage", "says nothing against either player"]),
    ],
)
def test_without_an_audit_the_page_says_why_and_holds_no_hidden_card(page_of, under_way, resigned, state, said):
    one_seed = under_way.fork().give_up(but=0)
    one_seed.add()
    records = {"unfinished": under_way.record(), "withheld": one_seed.record()}
    page = page_of(records.get(state) or resigned.record()[:-1] + b"?")
    assert [words for words in said if words not in page.text] == [] and "no cheating" not in page.text
    assert {card for place, card in page.cards() if place.startswith(("hand", "stock"))} == {"?"}
    shown = set(map(str, one_seed.referee.game.shown.values()))
    assert {card for _place, card in page.cards()} - shown == {"?"}
    assert (page.data["games"][0]["review"] is None) == (state == "unfinished")


def test_the_graph_and_the_mistakes_are_the_reviews_and_a_mistake_is_at_its_very_move(monkeypatch):
    make_every_turn_a_mistake(monkeypatch)
    record = FIXTURES / "two-endings" / "true.spite"
    [judged], page = review_record(record).games, Parsed(make_page(record).html.decode())
    [game] = page.data["games"]
    *points, end = game["review"]["points"]
    for turn, (step, shares) in zip(judged.turns, points, strict=True):
        assert shares[turn.seat] == round(turn.chance, 3) and sum(shares) == pytest.approx(1)
        assert step == game["turns"][turn.number]
    assert end == [len(game["steps"]) - 1, [seat == judged.script.outcome.winner for seat in (0, 1)]]
    assert judged.mistakes()
    for turn, mistake in zip(judged.mistakes(), game["review"]["mistakes"], strict=True):
        steps = game["steps"][mistake["step"] + 1 : mistake["end"] + 1]
        targets = [event["to"] for step in steps for event in step["events"] if event["kind"] == "move"]
        assert [int(place[-1]) for place in targets] == [move.target.index for move in turn.slip.played]
        assert [int(to[-1]) for _, to, _ in mistake["better"]] == [move.target.index for move in turn.slip.better]
        assert steps[0]["seat"] == turn.seat and f"Turn {turn.number + 1}:" in mistake["told"][0]
    assert judged.is_rough and "are rough" in page.text


def test_a_match_lists_each_games_winner_and_the_running_score_and_says_what_a_point_is(page_of):
    page = page_of((FIXTURES.parent / "vectors" / "two-games.spite").read_bytes())
    first, second = page.data["games"]
    assert first["before"] != first["after"] == second["before"] != second["after"]
    for number, game in enumerate((first, second), 1):
        score = re.sub("|".join(ISOLATES), "", " ".join(game["after"]))
        assert re.search(rf"Game {number}: \w+ wins, [^:]* {score}", page.text)
    assert "tries to be the first" in page.text and "scores a point for each card" in page.text


def test_partners_have_one_score(page_of):
    duel = Duel(Rules(players=4, partners=True, payoff=5, match_to=12), names=("Ann", "Bob", "Cy", "Di"))
    assert "Ann and Cy: 0 points Bob and Di: 0 points" in page_of(duel.record()).text


def test_a_withdrawal_opens_that_hand_and_no_other(page_of):
    page = page_of(Duel(Rules(players=3, packs=3, payoff=5)).withdraw(1).until_due(0, "move").record())
    assert {place for place, card in page.cards() if card != "?" and place.startswith(("hand", "stock"))} == {"hand-1"}
    assert "Bob withdrew in game 1" in page.text


def test_a_result_that_the_loser_has_not_signed_is_called_unconfirmed(page_of):
    page = page_of((FIXTURES / "two-endings" / "rewritten.spite").read_bytes())
    assert "Unconfirmed result: Bob claims the win" in page.text and "Bob wins" not in page.text
    assert "claims the win" in page.data["games"][0]["steps"][-1]["told"]


def test_every_seat_that_the_audit_found_out_is_named(page_of):
    page = page_of((FIXTURES / "misreported" / "order-and-ace.spite").read_bytes())
    assert "P0 broke the rules" in page.text and "P1 broke the rules" in page.text


def test_a_result_that_may_hide_a_kept_ace_is_called_unproven(page_of):
    duel = Duel(Rules(payoff=5, forced_hand_aces=True)).until_due(0, "move")
    duel.add(ResignEntry())
    assert "Unproven result: Bob wins" in page_of(duel.record()).text


def test_a_cheat_is_named_even_if_there_is_nothing_to_replay(page_of):
    page = page_of((FIXTURES / "format-1" / "records" / "evidence.spite").read_bytes())
    assert "broke the rules of fair play" in page.text and "nothing to replay" in page.text
    assert page.data["games"] == []


def test_a_game_that_fails_its_audit_is_not_laid_open(page_of):
    duel = Duel(Rules(payoff=5, forced_hand_aces=True))
    cheats.keep_an_ace(duel, 0)
    page = page_of(duel.give_up(but=0).finish().record())
    assert "Ann broke the rules" in page.text and "Ann wins" not in page.text
    [game] = page.data["games"]
    assert game["steps"][-1]["told"].startswith(f"{'Bob'.join(ISOLATES)} wins") and not game["open"]


def test_names_add_no_markup_and_are_isolated(page_of, under_way):
    duel = begun(names=HOSTILE_NAMES)
    duel.until(lambda: len(duel.referee.game.engine.discards) > 3)
    page = page_of(duel.record())
    assert page.tags == page_of(under_way.record()).tags
    for name in duel.header.names:
        sentences = [*page.words, *(step["told"] for step in page.data["games"][0]["steps"])]
        sentences = [one.replace(NO_BREAK, " ") for one in sentences]
        apart = [name.join(ISOLATES), isolated(name)]  # the verdict has it as the terminal does
        counts = [max(map(one.count, apart)) for one in sentences]
        assert counts == [one.count(name) for one in sentences] and sum(one.count(apart[0]) for one in sentences) > 5


def strings_in(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
    elif isinstance(value, str):
        yield re.sub(r"\{\w+\}", "", value)


def test_every_word_is_translated_and_so_is_a_computers_name(page_of):
    duel = begun(names=("Ann", "Computer (hard)")).give_up(but=0).finish()
    with speaking(PSEUDO):
        page = page_of(duel.record())
    [game] = page.data["games"]
    told = [
        page.text,
        page.data["words"],
        game["title"],
        game["review"]["findings"],
        game["review"]["turns"],
        [step["told"] for step in game["steps"]],
    ]
    words = re.sub(r"\b[0-9a-f]{4}(-[0-9a-f]{4})+", "", " ".join(strings_in(told)))
    assert untranslated(words, ["Ann", "p2pspite", "dev"]) == []


def test_an_interface_gets_the_path_of_the_page(tmp_path, monkeypatch, under_way):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.spite").write_bytes(under_way.record())
    saved = make_page(tmp_path / "a.spite").save(Path())
    assert saved == tmp_path / f"p2pspite-{under_way.header.match_id.hex()[:8]}.html"


def test_a_persian_page_runs_from_the_right(finished, tmp_path):
    (record := tmp_path / "match.spite").write_bytes(finished.record())
    with speaking(catalogue("fa")):
        assert b'<html lang="fa" dir="rtl">' in make_page(record).html


@pytest.mark.parametrize("is_phone", [False, True])
async def test_whoever_shares_a_doubtful_record_is_told_so(finished, tmp_path, monkeypatch, is_phone):
    async def read(title, sections, file):
        shown.extend(sections[0][1])

    monkeypatch.chdir(tmp_path)
    (record := tmp_path / "a.spite").write_bytes(finished.record()[:-5])
    shown, interface = [], WebInterface(None, 0, lambda: None, is_phone)
    interface.read = read
    said = await interface.share(record)
    assert "shows only what the record bears out" in (shown if is_phone else said)[-1]
