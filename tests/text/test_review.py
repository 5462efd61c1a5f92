from dataclasses import replace

import pytest

from p2pspite.game.cards import BY_NAME
from p2pspite.game.events import Outcome
from p2pspite.review import reasons
from p2pspite.review.bare_game import Script
from p2pspite.review.judgement import GameReview, Slip, TurnReview
from p2pspite.text import review
from p2pspite.text.language import speaking
from scripts.lab.duel import SHORT
from tests.pseudo import PSEUDO, untranslated

NAMES = ("Ann", "Bob")
SCRIPT = Script(0, SHORT, (), {}, True, (), (), False, Outcome(0, "payoff", 1))
KING, FOUR = BY_NAME["KS"], BY_NAME["4S"]


def game(luck, losses, script=SCRIPT):
    turns = tuple(TurnReview(seat, seat, 0, (), 0.5, loss, None) for seat, loss in enumerate(losses))
    return GameReview(script, turns, 0, (luck, -luck), ())


@pytest.mark.parametrize(
    ("luck", "losses", "said"),
    [
        (0.4, (0.3, 0.3), "It was the cards: Ann had more luck, and the play was about even."),
        (0.4, (0.9, 0.3), "It was the cards: Ann played worse"),
        (0.6, (0.1, 0.4), "It was mostly the cards"),
        (0.2, (0.1, 0.5), "It was both"),
        (0.1, (0.1, 0.9), "It was mostly the play"),
        (-0.3, (0.1, 0.9), "It was the play: Ann had less luck"),
        (0.05, (0.1, 0.2), "Neither"),
        (-0.3, (0.9, 0.1), "Neither"),
    ],
)
def test_the_sentence_follows_the_figures(luck, losses, said):
    assert review.findings(game(luck, losses), NAMES)[0].startswith(said)


def test_a_draw_names_who_had_the_cards_and_who_played_best():
    drawn = game(-0.3, (0.1, 0.9), replace(SCRIPT, outcome=Outcome(None, "stock", 0)))
    assert review.findings(drawn, NAMES)[0] == "The cards were kindest to Bob. The best play came from Ann."


@pytest.mark.parametrize(
    ("reason", "gave_up", "said"),
    [
        ("resigned", ((1, 0.03),), "It was the cards"),
        ("resigned", ((1, 0.74),), "The cards were kindest to Ann."),
        ("forfeit", (), "The cards were kindest to Ann."),
    ],
)
def test_a_game_that_was_conceded_while_still_open_is_not_put_down_to_the_cards(reason, gave_up, said):
    conceded = game(0.4, (0.3, 0.3), replace(SCRIPT, outcome=Outcome(0, reason, 1, conceded=1)))
    assert review.findings(replace(conceded, gave_up=gave_up), NAMES)[0].startswith(said)


def test_every_reason_has_its_own_sentence_and_all_of_it_is_translated():
    found = [reasons.MissedGoal(chain, FOUR, wins) for chain in ((), (KING,)) for wins in (False, True)]
    found += [reasons.HelpedRival(1, FOUR, gap, 3, ended) for gap, ended in ((0, True), (1, True), (1, False))]
    found += [reasons.MissedRefill(), reasons.SpentWild(KING), reasons.Buried(FOUR, KING), reasons.Hasty((KING,))]
    found += [reasons.OtherDiscard(), None]
    with speaking(PSEUDO):
        told = {review.reason(TurnReview(0, 0, 0, (), 0.5, 0.1, Slip(0, 0.1, (), (), (), one)), NAMES) for one in found}
    assert len(told) == len(found) and untranslated(" ".join(told), NAMES) == []


@pytest.mark.parametrize(("in_all", "rest"), [(0.21, ""), (0.28, " The rest was lost elsewhere in the turn.")])
def test_a_reason_whose_figure_is_not_the_whole_turns_says_so(in_all, rest):
    turn = TurnReview(0, 0, 0, (), 0.5, in_all, Slip(0, 0.21, (), (), (), None))
    assert review.reason(turn, NAMES) == f"Another play was better, by 21%.{rest}"
