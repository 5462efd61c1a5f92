"""The network is replaced by a judge that cares for one thing, so each test says what a reason has to bear out."""

import pytest

from p2pspite.bots.reasons import Reason, why_better
from p2pspite.bots.win_chance import Estimator, plan_of
from p2pspite.game.cards import BY_NAME
from p2pspite.game.moves import PAY_OFF, Centre, Move, Side
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules


def line(text):
    def place(word):
        return BY_NAME.get(word) or (PAY_OFF if word == "p" else (Side if word[0] == "s" else Centre)(int(word[1]) - 1))

    return tuple(Move(*map(place, move.split())) for move in text.split(", "))


@pytest.fixture
def why(monkeypatch):
    def ask(position, played, best, cares=lambda ending, offered: 0.5):
        def weigh(_, plan, offered=None):
            return cares(plan.ending, offered or plan.ending.heights)

        monkeypatch.setattr(Estimator, "weigh", weigh)
        view = from_text(position, Rules()).view(0)
        return why_better(view, plan_of(view, line(played)), plan_of(view, line(best)))

    return ask


def reason(kind, names=""):
    return Reason(kind, tuple(BY_NAME[name] for name in names.split()))


def low_offer(ending, offered):
    return -max(offered)


def high_offer(ending, offered):
    return max(offered)


def low_stacks(ending, offered):
    return -max(ending.heights)


def high_stacks(ending, offered):
    return max(ending.heights)


def holding(rank):
    return lambda ending, offered: ending.hand.count(rank)


def on_top(rank):
    return lambda ending, offered: sum(stack[-1:] == (rank,) for stack in ending.sides)


def empty_stacks(ending, offered):
    return ending.sides.count(())


READY = "payoff: QS QH / 6C 2C; hand: KS 9D 9C; centre: 4", "KS c1, 9D s1", "9D s1"
FIVE = "5S c1, 9D s1"


@pytest.mark.parametrize(
    ("lines", "cares", "expected"),
    [
        (("payoff: 4S 9H / QC; hand: KS 9D 9C; centre: 2", "9D s1", "KS c1, p c1"), None, reason("reaches", "4S")),
        (("payoff: 4S / QC; hand: KS 9D 9C; centre: 2", "9D s1", "KS c1, p c1"), None, reason("wins", "4S")),
        (("hand: 3S 4S; centre: 2", "3S c1, 4S s1", "3S c1, 4S c1"), None, reason("refills")),
        (READY, low_offer, reason("hinders", "6C")),
        (READY, holding(13), reason("keeps-wild")),
        (("payoff: QS / 5C; hand: 5S 9D 9C; centre: 4", "9D s1", FIVE), high_offer, reason("blocks", "5C")),
        (
            ("payoff: QS / 2C; hand: 5S 9D; sides: / 6H; centre: 4, 1, 1", FIVE, "9D s1"),
            low_offer,
            reason("starves", "6H"),
        ),
        (("payoff: 8S / 2C; hand: 5S 9D 9C; centre: 4", "9D s1", FIVE), high_stacks, reason("nears", "8S")),
        (("payoff: 7S / 2C; hand: 4S 9D 9C; centre: 3", "4S c1, 9D s1", "9D s1"), low_stacks, reason("suits", "4S")),
        (("payoff: 7S / 2C; hand: KS 9D 9C; centre: 4", "KS c1, 9D s1", "9D s1"), low_stacks, reason("guards", "7S")),
        (("hand: 5S 9D 9C; centre: 4", FIVE, "9D s1"), holding(5), reason("keeps-card", "5S")),
        (("hand: 6S QD 9C; centre: 4, 4, 4", "6S s1", "QD s1"), holding(6), reason("sheds", "QD 6S")),
        (("hand: 5S 9D 9C; centre: 4", "9D s1", FIVE), lambda ending, _: -len(ending.hand), reason("draws", "5S")),
        (("payoff: 3S 9H / QC; hand: AS 9D; centre: 2", "AS c2, p c1", "p c1"), holding(1), reason("waits", "AS")),
        (("hand: 9D JC; sides: 5H", "9D s1", "9D s2"), on_top(5), reason("uncovers", "5H 9D")),
        (("hand: 9D JC; sides: 5H; centre: 4", "9D s2", "s1 c1, 9D s2"), empty_stacks, reason("clears", "5H")),
        (("hand: 9D JC; sides: 10H", "9D s2", "9D s1"), empty_stacks, reason("in-order", "9D 10H")),
        (("hand: 9D JC; sides: 2H", "9D s2", "9D s1"), empty_stacks, reason("keeps-empty")),
    ],
)
def test_the_reason_is_what_differs_in_the_part_that_the_judge_minded(why, lines, cares, expected):
    assert why(*lines, cares) == expected


@pytest.mark.parametrize(("card", "rank"), [("5S", 5), ("KS", 13)])
def test_a_card_that_both_lines_spend_is_not_said_to_be_kept(why, card, rank):
    position, from_hand, from_side = f"hand: {card} 9D; sides: {card}; centre: 4", f"{card} c1, 9D s2", "s1 c1, 9D s2"
    assert why(position, from_hand, from_side, holding(rank)) == reason("clears", card)
    assert why(position, from_side, from_hand, on_top(rank)) == reason("draws", card)


def test_a_card_that_both_lines_build_past_or_leave_ready_is_not_said_to_be_blocked(why):
    lines = "5S c1, 2S c2, 9D s1", "5S c1, 9D s1"
    lowest = lambda ending, offered: -sum(offered)  # noqa: E731
    assert why("payoff: QS / 5C; hand: 5S 2S 9D; centre: 4, 1", *lines, lowest) == reason("hinders", "5C")
    assert why("payoff: QS / 5C; hand: 2S 9D; centre: 4, 1", "2S c2, 9D s1", "9D s1", lowest) is None


def test_what_is_true_but_did_not_count_is_no_reason(why):
    assert why(*READY, lambda ending, offered: 0.5) is None


def test_a_stack_that_was_taken_past_their_card_did_not_help_them(why):
    assert why("payoff: QS QH / 5C 2C; hand: 5S 9D 9C; centre: 4", FIVE, "9D s1", low_offer) is None
