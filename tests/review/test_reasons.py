"""The network is replaced by a judge that cares for one thing, so each test says what a reason has to bear out."""

import pytest

from p2pspite.bots.search import Plan
from p2pspite.bots.win_chance import Estimator
from p2pspite.game.cards import BY_NAME
from p2pspite.game.moves import PAY_OFF, Centre, Move, Side
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
from p2pspite.review import reasons


def line(text):
    def place(word):
        return BY_NAME.get(word) or (PAY_OFF if word == "p" else (Side if word[0] == "s" else Centre)(int(word[1]) - 1))

    return tuple(Move(*map(place, move.split())) for move in text.split(", "))


@pytest.fixture
def why(monkeypatch):
    def ask(position, played, best, cares=lambda ending, offered: 0.5):
        monkeypatch.setattr(Estimator, "weigh", lambda _, left, offered=None: cares(left.ending, offered))
        view, moves = from_text(position, Rules()).view(0), line(best)
        plan = Plan(moves, Estimator(view).left_by(moves).ending, PAY_OFF if moves[-1].source == PAY_OFF else None)
        return reasons.why_better(view, line(played), plan)

    return ask


def cards(names):
    return tuple(BY_NAME[name] for name in names.split())


def low_stacks(ending, offered):
    return 0.5 - max(offered or ending.heights) / 100


def wild_cards(ending, offered):
    return 0.5 + ending.hand.count(13) / 10


@pytest.mark.parametrize(("pile", "wins"), [("4S 9H", False), ("4S", True)])
def test_a_chain_to_the_payoff_card_is_named(why, pile, wins):
    found = why(f"payoff: {pile} / QC; hand: KS 9D 9C; centre: 2", "9D s1", "KS c1, p c1")
    assert found == reasons.MissedGoal(cards("KS"), BY_NAME["4S"], wins)


def test_a_hand_that_could_be_emptied_is_named(why):
    assert why("hand: 3S 4S; centre: 2", "3S c1, 4S s1", "3S c1, 4S c1") == reasons.MissedRefill()


READY = "payoff: QS QH / 6C 2C; hand: KS 9D 9C; centre: 4", "KS c1, 9D s1", "9D s1"


def test_of_two_things_that_are_true_the_reason_is_the_one_that_the_judge_minded(why):
    assert why(*READY, low_stacks) == reasons.HelpedRival(1, BY_NAME["6C"], 0, 1, ended_turn=True)
    assert why(*READY, wild_cards) == reasons.SpentWild(BY_NAME["KS"])


def test_the_wild_card_that_is_named_is_one_that_the_better_line_keeps(why):
    found = why("hand: KS KH 9D 9C; centre: 2", "KS c1, KH c1, 9D s1", "KS c1, 9D s1", wild_cards)
    assert found == reasons.SpentWild(BY_NAME["KH"])


def test_what_is_true_but_did_not_count_is_no_reason(why):
    assert why(*READY, lambda ending, offered: 0.5 - ending.heights[-1] / 100) is None


def test_a_stack_that_was_taken_past_their_card_did_not_help_them(why):
    assert why("payoff: QS QH / 5C 2C; hand: 5S 9D 9C; centre: 4", "5S c1, 9D s1", "9D s1", low_stacks) is None


def test_a_buried_card_is_named_only_if_it_mattered(why):
    lines = "hand: 9D JC; sides: 5H", "9D s1", "9D s2"
    five_is_free = lambda ending, offered: 0.4 + (ending.sides[0][-1] == 5) / 10  # noqa: E731
    assert why(*lines, five_is_free) == reasons.Buried(*cards("5H 9D"))
    assert why(*lines, lambda ending, offered: 0.4 + len(ending.sides[1]) / 10) == reasons.OtherDiscard()


def test_a_play_that_the_payoff_card_did_not_need_is_named(why):
    found = why("payoff: 3S 9H / QC; hand: AS 9D; centre: 2", "AS c2, p c1", "p c1")
    assert found == reasons.Hasty(cards("AS"))
