from dataclasses import replace
from typing import get_args

import pytest

from p2pspite.bots.reasons import Kind, Reason
from p2pspite.game.cards import BY_NAME
from p2pspite.game.events import Outcome
from p2pspite.game.moves import PARTNERS_PAY_OFF, Centre, Move
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
from p2pspite.game.script import Script
from p2pspite.review.judgement import GameReview, Slip, TurnReview
from p2pspite.text import play, reasons, review
from p2pspite.text.language import speaking
from scripts.lab.duel import SHORT
from tests.pseudo import PSEUDO, untranslated

NAMES = ("Ann", "Bob")
MOVE = Move(PARTNERS_PAY_OFF, Centre(0))
SCRIPT = Script(0, SHORT, (), {}, True, (MOVE,), (), False, Outcome(0, "payoff", 1))
KING, FOUR = BY_NAME["KS"], BY_NAME["4S"]


def game(luck, losses, script=SCRIPT):
    """Of ten turns each, which lose so much in all."""
    turns = tuple(TurnReview(seat, 0, (), 0.5, loss / 10) for seat, loss in enumerate(losses))
    return GameReview(script, turns * 10, 0, {(0,): luck, (1,): -luck}, ())


@pytest.mark.parametrize(
    ("luck", "losses", "said"),
    [
        (0.4, (0.3, 0.3), "with Ann. The play was about even. The cards decided it."),
        (0.4, (0.9, 0.3), "with Ann. The best play came from Bob. The cards decided it."),
        (0.2, (0.1, 0.5), "with Ann. The best play came from Ann. Both the cards and the play decided it."),
        (-0.3, (0.1, 0.9), "with Bob. The best play came from Ann. The play decided it."),
        (0.05, (0.1, 0.15), "about even. The play was about even."),
        (-0.3, (0.9, 0.1), "with Bob. The best play came from Bob."),
    ],
)
def test_the_sentence_follows_the_figures_and_begins_with_the_one_verdict_on_luck(luck, losses, said):
    found = game(luck, losses)
    sentence = review.findings(found, NAMES)[0]
    assert sentence == f"The luck of the cards was {said}" and sentence.startswith(play.luck(found.luck, NAMES))


def test_the_figures_are_for_an_average_turn_and_so_never_pass_a_hundred():
    assert review.findings(game(1.3, (1.5, 0.2)), NAMES)[1:] == [
        "Ann, in an average turn: the cards gave 13.0%, and the play gave away 15.0%.",
        "Bob, in an average turn: the cards took 13.0%, and the play gave away 2.0%.",
    ]


@pytest.mark.parametrize(
    ("outcome", "gave_up", "has_cause"),
    [
        (Outcome(0, "resigned", 1, conceded=1), ((1, 0.03),), True),
        (Outcome(0, "resigned", 1, conceded=1), ((1, 0.74),), False),
        (Outcome(0, "forfeit", 1, conceded=1), (), False),
        (Outcome(None, "stock", 0), (), False),
    ],
)
def test_a_game_that_was_drawn_or_conceded_while_still_open_is_not_put_down_to_the_cards(outcome, gave_up, has_cause):
    found = replace(game(0.4, (0.3, 0.3), replace(SCRIPT, outcome=outcome)), gave_up=gave_up)
    assert ("decided it" in review.findings(found, NAMES)[0]) == has_cause


def test_whoever_never_moved_did_not_play_best_and_a_near_tie_shares_the_luck():
    script = replace(SCRIPT, rules=Rules(players=3, packs=3), outcome=Outcome(1, "payoff", 1))
    found = replace(game(0, (0.7, 0.3), script), luck={(0,): 0.3, (1,): 0.29, (2,): -0.59})
    assert review.findings(found, "ABC")[0] == (
        "The luck of the cards was with A and B. The best play came from B. Both the cards and the play decided it."
    )


def test_only_what_is_certain_reads_so():
    turn = TurnReview(0, 0, (), 0.996, chances={(0,): 0.996, (1,): 0.004})
    assert list(review.shares(turn).values()) == ["over 99%", "under 1%"]


def test_rounded_chances_add_up():
    turn = TurnReview(0, 0, (), 0.334, chances={(0,): 0.334, (1,): 0.333, (2,): 0.333})
    assert review.chance_at(turn, "ABC") == "Turn 1. The chances are A: 33%, B: 34%, C: 33%."


def test_every_reason_has_its_own_sentence_and_a_habit_and_all_of_it_is_translated():
    found = [None, Reason("reaches", (FOUR,), True), *(Reason(kind, (FOUR, KING)) for kind in get_args(Kind))]
    with speaking(PSEUDO):
        told, habits = set(map(reasons.why, found)), list(map(reasons.habit, get_args(Kind)))
    assert len(told) == len(found) and untranslated(" ".join([*told, *habits]), NAMES) == []


def test_a_partners_pay_off_card_is_said_to_be_theirs():
    view = from_text("payoff: 8S / 2C / JH / 2D; centre: 10", Rules(players=4, packs=4, partners=True)).view(0)
    slip = Slip(0, view, 0.5, (), (MOVE,), Reason("reaches", (BY_NAME["JH"],), True))
    told = review.mistake(TurnReview(0, 0, (), 0.5, 0.1, slip), NAMES)[-1]
    assert told == "Better: the partner's pay-off jack to centre 1. That reaches the partner's pay-off jack."
