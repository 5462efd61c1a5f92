from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from p2pspite.game.events import Outcome
from p2pspite.game.rules import Rules
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.card_counts import CardCount, Counts
from p2pspite.review.history import History, Standing
from p2pspite.text.history import history_lines, opponent, overall

NAMES = ("Ann", "Bob", "Cyd", "Dee")
KEYS = [bytes([seat]) * 32 for seat in range(4)]


def history_of(seat, rules, score, winner):
    players = [SimpleNamespace(key=key) for key in KEYS[: rules.players]]
    header = SimpleNamespace(rules=rules, players=players, names=NAMES[: rules.players], match_id=bytes(32))
    verdict = Verdict("fair", header=header, score=score, result=Outcome(winner, "payoff", max(score)))
    return History([(Path("a.spite"), datetime(2000, 1, 1), verdict)], KEYS[seat])


@pytest.mark.parametrize(
    ("seat", "rules", "score", "standings", "line"),
    [
        (1, Rules(), (7, 0), [("Ann", 0, 1, 0, 7)], "lost 0-7 fair against Ann,"),
        (1, Rules(players=3, payoff=5), (7, 1, 2), [("Cyd", 0, 0, 1, 2), ("Ann", 0, 1, 1, 7)], "lost 1-7-2 fair"),
        (
            2,
            Rules(players=4, partners=True, payoff=5),
            (7, 0, 7, 0),
            [("Dee", 1, 0, 7, 0), ("Bob", 1, 0, 7, 0)],
            "won 7-0 fair with Ann against Dee and Bob,",
        ),
    ],
)
def test_a_match_counts_against_each_opponent_and_not_against_a_partner(seat, rules, score, standings, line):
    history = history_of(seat, rules, score, winner=0)
    assert [(s.name, s.won, s.lost, s.points_for, s.points_against) for s in history.standings] == standings
    assert line in " ".join(history_lines(history)[0].split())


def test_a_key_is_shown_only_to_tell_two_people_apart():
    among = [
        Standing(name, key, f"{key}-1234-5678") for name, key in [("Bob", "aaaa"), ("bob", "bbbb"), ("Cy", "cccc")]
    ]
    assert [opponent(one, among) for one in among] == ["Bob (key aaaa-1234)", "bob (key bbbb-1234)", "Cy"]


def test_wild_cards_and_aces_are_counted_in_whole_numbers_and_not_called_luck():
    history = History([], None)
    history.counts = Counts(CardCount(30, 0, 2.3, 2, 2.3), CardCount(100, 24, 7.7, 8, 7.7))
    told = " ".join(overall(history))
    assert "Your cards: wild cards 0 dealt and 24 drawn (usually about 2 and 8)" in told and "luck" not in told
