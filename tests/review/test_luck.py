from dataclasses import replace
from statistics import fmean, stdev

import pytest

from p2pspite.bots.win_chance import Estimator
from p2pspite.game.rules import Rules
from p2pspite.game.script import decision_points
from p2pspite.review.luck import luck_at, luck_in
from scripts.lab.duel import SHORT
from tests.review.games import played


@pytest.fixture
def crude_judge(monkeypatch):
    """Luck must average zero under any judge, so a cheap one will do, and one that is badly biased is the best test."""

    monkeypatch.setattr(Estimator, "__init__", lambda estimator, view: None)
    monkeypatch.setattr(Estimator, "once_shown", lambda _, cards, pile: [0.3 + sum(ranks) / 200 for ranks in cards])


def errors_from_zero(lucks):
    lucks = list(lucks)
    return fmean(lucks) / (stdev(lucks) / len(lucks) ** 0.5)


@pytest.mark.parametrize("completed", ["under", "into"])
def test_over_many_fair_games_luck_averages_zero(crude_judge, completed):
    scripts = (played(replace(SHORT, completed=completed), seed) for seed in range(40))
    lucks = (sum(luck_at(cue, one.faces)[1] for cue in decision_points(one) if cue.shown) for one in scripts)
    assert abs(errors_from_zero(lucks)) < 3


def test_luck_does_not_average_zero_if_the_cards_are_stacked(crude_judge):
    def stacked(faces, cue):
        best = max(cue.game.stock[:2], key=lambda handle: faces[handle].rank, default=cue.shown[0])
        return {**faces, cue.shown[0]: faces[best], best: faces[cue.shown[0]]}

    scripts = (played(SHORT, seed) for seed in range(12))
    lucks = (
        sum(luck_at(cue, stacked(one.faces, cue))[1] for cue in decision_points(one) if cue.shown) for one in scripts
    )
    assert errors_from_zero(lucks) > 3


def test_partners_share_their_luck():
    script = played(Rules(players=4, partners=True, packs=3, payoff=5), 1)
    luck = luck_in(replace(script, moves=script.moves[:8]))
    assert set(luck) == {(0, 2), (1, 3)} and luck[0, 2] == pytest.approx(-luck[1, 3]) != 0


def test_a_wild_card_is_a_lucky_draw_and_a_lucky_pay_off_card():
    script, kinds = played(Rules(), 1), {True: [], False: []}
    for cue in decision_points(script):
        if len(cue.shown) == 1 and script.faces[cue.shown[0]].wild:
            kinds[cue.shown[0] in cue.game.hands[cue.seat]].append(luck_at(cue, script.faces)[1])
    assert all(gains and fmean(gains) > 0 for gains in kinds.values())
