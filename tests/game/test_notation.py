from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pspite.game.errors import AmbiguousMove, IllegalMove, MoveError, UnreadableMove
from p2pspite.game.notation import parse_move
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
from tests.saying import raises_saying
from tests.strategies import mutations

VIEW = from_text("payoff: AS 2S; hand: 7S 7H 10D QC KC; sides: , 7D; centre: 9, 6, 6, 0", Rules(centre_stacks=4)).view(
    0
)
FORMS = {
    "7H c2": [
        "7H c2",
        "7hC2",
        "  7 h   c 2\r\n",
        "7♥ c2",
        "7♥\ufe0f to c2",
        "7H->c2",
        "７Ｈ ｃ２",
        "۷h c۲",
        "7h",
        "\u200f7h",
    ],
    "7S c2": ["7", "7 c2", "7s", "seven of spades to centre stack 2"],
    "7S c3": ["7c3", "7 to c3", "7sc3"],
    "7S s1": ["7s1", "7 s1", "7ss1"],
    "10D c1": ["T", "td c1", "10", "१० c१"],
    "QC s4": ["q s4", "qcs4"],
    "p c4": ["p", "P C4", "pay-off"],
    "s2 c2": ["s2", "s2c2"],
    "s2 c3": ["S2 -> C3"],
}


@pytest.mark.parametrize(("text", "move"), [(text, move) for move, texts in FORMS.items() for text in texts])
def test_input_is_forgiving(text, move):
    assert str(parse_move(text, VIEW)) == move


@pytest.mark.parametrize(
    ("text", "error", "reason"),
    [
        ("", UnreadableMove, "as in 7H c1"),
        ("7H c2 c3", UnreadableMove, "not a move"),
        ("7H c1", IllegalMove, "centre stack 1 needs a 10"),
        ("7H c5", IllegalMove, "no centre stack 5"),
        ("7H s0", IllegalMove, "no side stack 0"),
        ("7C c2", IllegalMove, "no 7 of clubs in your hand"),
        ("s1 c1", IllegalMove, "side stack 1 is empty"),
        ("q", IllegalMove, "to discard it"),
        ("k", AmbiguousMove, "a 10 on c1, a 7 on c2 or an ace on c4"),
    ],
)
def test_a_refusal_gives_its_reason(text, error, reason):
    with raises_saying(error, reason):
        parse_move(text, VIEW)


def test_a_wild_card_that_can_stand_for_one_rank_only_needs_no_target():
    assert str(parse_move("k", from_text("hand: KS", Rules()).view(0))) == "KS c1"


def test_every_legal_move_reads_back_as_itself():
    assert [parse_move(str(move), VIEW) for move in VIEW.legal_moves()] == VIEW.legal_moves()


@settings(max_examples=500)
@given(st.text() | mutations([text for texts in FORMS.values() for text in texts]))
def test_any_text_gives_a_legal_move_or_a_move_error(text):
    with suppress(MoveError):
        assert parse_move(text, VIEW) in VIEW.legal_moves()
