"""Each numbered rule of docs/playing.md, and each house rule."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from p2pspite.game.cards import BY_NAME, Card, fresh_deck
from p2pspite.game.engine import Deal, Handle, MoveBy, Shuffle
from p2pspite.game.errors import IllegalMove
from p2pspite.game.events import Drew, Outcome, Played, Returned, Tied, TurnedUp
from p2pspite.game.moves import PAY_OFF, Centre, Move, Side
from p2pspite.game.notation import parse_move
from p2pspite.game.open_game import OpenGame
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import RuleError, Rules
from tests.saying import raises_saying
from tests.strategies import any_rules, every_move


def table(text, **rules):
    return from_text(text, Rules(**rules))


def play(open_game, *moves):
    events = []
    for move in moves:
        events += open_game.play(parse_move(move, open_game.view(open_game.game.turn))) + open_game.settle()
    return events


def names(cards):
    return " ".join(map(str, cards))


def dealt(*tops, **rules):
    """A new game with these cards on top of the pay-off piles: seat 0's, seat 1's, and so on after ties."""
    wanted, size = [BY_NAME[name] for name in tops], Rules(**rules).payoff

    def shuffle(cards):
        for place in (0, size) if len(cards) > size else (0,):
            found = len(cards) - 1 - cards[::-1].index(wanted.pop(0))
            cards[place], cards[found] = cards[found], cards[place]

    open_game = OpenGame(Rules(**rules), shuffle)
    return open_game, open_game.settle()


@pytest.mark.parametrize(
    ("tops", "starter"), [(("9C", "2H"), 0), (("AD", "2H"), 1), (("QD", "KD"), 1), (("JK", "QD"), 0)]
)
def test_rule_1_the_higher_pay_off_card_starts(tops, starter):
    assert dealt(*tops, jokers=True)[0].game.turn == starter


@pytest.mark.parametrize("tops", [("9C", "9D"), ("KC", "JK")])
def test_rule_1_a_tie_shuffles_both_whole_piles_and_turns_up_again(tops):
    open_game, events = dealt(*tops, "2S", "QH", jokers=True)
    assert [type(one) for one in events] == [TurnedUp, TurnedUp, Tied, TurnedUp, TurnedUp, Drew]
    assert (open_game.game.shuffles, open_game.game.turn) == (3, 1)
    for seat in (0, 1):
        pile = [open_game.faces[Handle(seat + 1, place)] for place in range(20)]
        assert BY_NAME[tops[seat]] in pile
        assert Counter(pile) == Counter(open_game.faces[Handle(0, 20 * seat + place)] for place in range(20))


def test_rule_2_no_hands_are_dealt_and_each_turn_draws_up_to_five():
    open_game, _ = dealt("9C", "2H")
    assert [len(hand) for hand in open_game.game.hands] == [5, 0]
    open_game = table("hand: 7H 8H / 3C 4C; stock: 5S 6S 7S 8S")
    assert play(open_game, "7H s1")[-1] == Drew(1, 3)
    assert names(open_game.view(1).hand) == "3C 4C 5S 6S 7S"


def test_rule_3_plays_come_from_the_hand_the_pay_off_pile_and_side_tops():
    open_game = table("payoff: 2S 9S; hand: AH 7H; sides: 4D 3C")
    with raises_saying(IllegalMove, "centre stack 1 needs an ace"):
        play(open_game, "s1 c1")
    play(open_game, "AH c1", "p c1", "s1 c1", "s1 c1")
    assert names(open_game.game.centre[0]) == "AH 2S 3C 4D"


def test_rule_3_no_play_is_forced():
    open_game = table("payoff: AS 9S; hand: AH 7H; sides: AD")
    play(open_game, "AH s2")
    assert open_game.game.turn == 1


def test_rule_3_a_play_to_a_stack_that_does_not_take_it_goes_nowhere_else():
    open_game = table("hand: 4H 7H; centre: 3, 5")
    before = open_game.view(0)
    with raises_saying(IllegalMove, "centre stack 2 needs a 6"):
        open_game.play(Move(BY_NAME["4H"], Centre(1)))
    assert open_game.view(0) == before


def test_rule_4_two_kings_on_an_empty_stack_need_a_3():
    open_game = table("hand: KS KH 2D 3D")
    assert [one.rank for one in play(open_game, "KS c1", "KH c1")] == [1, 2]
    assert [str(move) for move in open_game.view(0).legal_moves() if not move.is_discard] == ["3D c1"]


def test_rule_4_a_king_can_be_the_queen():
    assert Returned(0) in play(table("hand: KS 3D; centre: 11"), "KS c1")


def test_rule_4_a_discarded_king_stays_wild():
    open_game = table("hand: KS 3D / 9C; sides: 5H; centre: 7")
    play(open_game, "KS s1", "9C s1")
    assert play(open_game, "s1 c1") == [Played(0, Move(Side(0), Centre(0)), BY_NAME["KS"], 8)]


def test_rule_5_the_next_pay_off_card_is_turned_up_at_once():
    open_game = table("payoff: AS 2D 9S; hand: 7H")
    assert play(open_game, "p c1")[1:] == [TurnedUp(0, BY_NAME["2D"])]
    assert open_game.game.need == MoveBy(0)


@pytest.mark.parametrize(
    ("completed", "stock"),
    [("under", "5H 6H QH JS 10S 9S 8S 7S 6S 5S 4S 3S 2S AS"), ("into", "QH JS 10S 9S 8S 7S 6S 5S 4S 3S 2S AS 6H 5H")],
)
def test_rule_6_a_completed_stack_is_shuffled_back_and_its_place_is_free(completed, stock):
    open_game = table("hand: QH AH 7H; centre: 11; stock: 5H 6H", completed=completed)  # its shuffle reverses
    play(open_game, "QH c1", "AH c1")
    assert names(open_game.faces[handle] for handle in open_game.game.stock) == stock
    assert names(open_game.game.centre[0]) == "AH"


def test_rule_7_an_emptied_hand_draws_five_and_goes_on():
    open_game = table("hand: AH")
    assert play(open_game, "AH c1")[-1] == Drew(0, 5)
    assert open_game.game.need == MoveBy(0)


def test_rule_7_when_the_fifth_hand_card_completes_a_stack_that_is_returned_first():
    open_game = table("hand: 8H 9H 10H JH QH; centre: 7; stock:")
    assert play(open_game, "8H c1", "9H c1", "10H c1", "JH c1", "QH c1")[-2:] == [Returned(0), Drew(0, 5)]
    assert (open_game.game.outcome, len(open_game.game.stock)) == (None, 7)


def test_rule_8_only_a_discard_ends_the_turn_and_discarding_the_last_card_draws_nothing():
    open_game = table("hand: AH 7H")
    play(open_game, "AH c1")
    assert open_game.game.turn == 0
    play(open_game, "7H s4")
    assert (open_game.game.turn, open_game.view(0).hand) == (1, ())


@pytest.mark.parametrize("source", [PAY_OFF, Side(0)])
def test_rule_9_nothing_but_a_hand_card_goes_on_a_side_stack(source):
    with raises_saying(IllegalMove, "only a hand card"):
        table("hand: 7H; sides: 4D").play(Move(source, Side(1)))


def test_rule_10_the_last_pay_off_card_wins_at_once_even_if_it_completes_a_stack():
    open_game = table("payoff: QH / 3C 4C 5C; hand: 7H; centre: 11")
    assert [type(one) for one in play(open_game, "p c1")] == [Played]
    assert (open_game.game.outcome, open_game.game.need, open_game.game.shuffles) == (Outcome(0, "payoff", 3), None, 1)


def test_rule_11_a_stock_one_card_short_is_a_draw_and_nothing_is_drawn():
    open_game = table("hand: 7H / 3C; stock: 5S 6S 7S")
    play(open_game, "7H s1")
    assert (open_game.game.outcome, len(open_game.game.stock), len(open_game.game.hands[1])) == (
        Outcome(None, "stock", 0),
        3,
        1,
    )


def test_rule_11_an_empty_stock_alone_ends_nothing():
    open_game = table("hand: 7H / QC; centre: 11; stock: 5S 6S 7S 8S")
    play(open_game, "7H s1")
    assert (open_game.game.outcome, open_game.game.stock) == (None, [])
    play(open_game, "QC c1", "5S s1")
    assert (open_game.game.outcome, len(open_game.game.stock)) == (None, 7)


def test_without_wild_ace_a_wild_card_cannot_start_a_stack():
    open_game = table("hand: KS JK 7H; centre: 0, 1", wild_ace=False, jokers=True)
    for card in ("KS", "JK"):
        with raises_saying(IllegalMove, "may not start"):
            play(open_game, f"{card} c1")
    assert [one.rank for one in play(open_game, "JK c2", "KS c2")] == [2, 3]


@pytest.mark.parametrize(
    ("position", "forced"),
    [("payoff: AS 2S", True), ("sides: 4D, AD", True), ("sides: AD 4D", False), ("sides: AD; centre: 1, 1, 1", False)],
)
def test_forced_aces_bar_a_discard_only_while_a_face_up_ace_can_be_played(position, forced):
    view = table(f"hand: AH 7H; {position}", forced_aces=True).view(0)
    assert any(move.is_discard for move in view.legal_moves()) != forced


@pytest.mark.parametrize(
    ("payoff", "outcome"),
    [
        ("9S / 9H 9D 9C", Outcome(0, "stock", 2)),
        ("9S 9H / 9D", Outcome(1, "stock", 1)),
        ("9S / 9H", Outcome(None, "stock", 0)),
    ],
)
def test_with_fewest_the_smaller_pile_wins_the_difference(payoff, outcome):
    open_game = table(f"payoff: {payoff}; hand: 7H; stock:", stock_out="fewest")
    play(open_game, "7H s1")
    assert open_game.game.outcome == outcome


def test_undo_puts_cards_back_where_they_were():
    open_game = table("hand: 7H AH 9H; sides: 5D 2D")
    before = open_game.view(0)
    play(open_game, "AH c1", "s1 c1")
    open_game.game.undo()
    open_game.game.undo()
    assert (open_game.view(0), open_game.game.moves) == (replace(before, undos=2), [])


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        ("hand: AH 7H", []),
        ("hand: AH 7H", ["AH c1", "7H s1"]),
        ("hand: AH", ["AH c1"]),
        ("hand: AH 7H; payoff: 2S 9S", ["AH c1", "p c1"]),
        ("hand: JH QH 7H; centre: 10", ["JH c1", "QH c1"]),
    ],
    ids=["nothing", "a discard", "a draw", "a turned-up card", "a shuffle"],
)
def test_undo_never_crosses(position, moves):
    open_game = table(position)
    play(open_game, *moves)
    with raises_saying(IllegalMove, "no play to take back"):
        open_game.game.undo()


@pytest.mark.parametrize(("undo", "allowed"), [(True, 50), (False, 0)])
def test_undo_is_limited_for_each_turn(undo, allowed):
    open_game = table("hand: AH 7H / AD 3C", undo=undo)
    for _ in range(allowed):
        play(open_game, "AH c1")
        open_game.game.undo()
    play(open_game, "AH c1")
    with pytest.raises(IllegalMove):
        open_game.game.undo()
    play(open_game, "7H s1", "AD c2")
    assert open_game.view(1).can_undo == undo


@pytest.mark.parametrize("wrong", [{"payoff": 4}, {"payoff": 31}, {"centre_stacks": 6}, {"payoff": True}, {"undo": 1}])
def test_a_rule_out_of_range_is_refused(wrong):
    with pytest.raises(RuleError, match=next(iter(wrong))):
        Rules(**wrong)


def all_cards(open_game):
    game = open_game.game
    piles = [*game.payoffs, game.stock, *game.hands, *game.sides[0], *game.sides[1], *game.centre]
    return Counter(card if isinstance(card, Card) else open_game.faces[card] for pile in piles for card in pile)


@settings(max_examples=25)
@given(any_rules, st.integers(0, 2**32))
@pytest.mark.slow
def test_no_card_is_ever_lost_and_exactly_the_legal_moves_are_allowed_until_the_end(rules, seed):
    chance = random.Random(seed)
    open_game, deck = OpenGame(rules, chance.shuffle), Counter(fresh_deck(rules.jokers))
    for _ in range(5000):
        for _ in open_game.steps():
            assert all_cards(open_game) == deck
        assert all_cards(open_game) == deck and not isinstance(open_game.game.need, Shuffle | Deal)
        if open_game.game.outcome:
            return
        view = open_game.view(open_game.game.turn)
        legal = view.legal_moves()
        assert legal and len(set(legal)) == len(legal)
        assert set(legal) == {move for move in every_move(view) if is_allowed(view, move)}
        if view.can_undo and chance.random() < 0.1:
            open_game.game.undo()
        else:
            open_game.play(legal[0] if chance.random() < 0.5 else chance.choice(legal))
    pytest.fail("the game does not end")


def is_allowed(view, move):
    try:
        return bool(view.check(move))
    except IllegalMove:
        return False
