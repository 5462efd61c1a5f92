"""Partners' piles, withdrawing, and the house rules that format 2 adds, alone and in any combination."""

import random
from collections import Counter

import pytest

from p2pspite.game import errors
from p2pspite.game.cards import BY_NAME, PACK, Card
from p2pspite.game.engine import Deal, Game, Handle, Shuffle
from p2pspite.game.events import Drew, Outcome, Restocked, SetAside, Tied, TurnedUp, Withdrew
from p2pspite.game.jsonform import over_event, turn_event
from p2pspite.game.moves import Move, Side
from p2pspite.game.notation import parse_move
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import Rules
from tests.game.test_engine import is_allowed, names, play, table
from tests.game.test_seats import FOUR, PARTNERS, THREE, dealt
from tests.saying import raises_saying
from tests.strategies import every_move, random_rules


def test_a_partners_pay_off_card_is_played_and_their_next_is_turned_up():
    open_game = table("payoff: 9S / / AS 7D; hand: 5D", **PARTNERS)
    assert play(open_game, "pp c1")[1:] == [TurnedUp(2, BY_NAME["7D"])]
    assert (open_game.game.turn, [len(pile) for pile in open_game.game.payoffs]) == (0, [1, 2, 1, 2])


def test_playing_the_partners_last_card_wins_for_one_whose_pile_is_empty():
    open_game = table("payoff: - / / AS; hand: 5D", **PARTNERS, bonus=3)
    play(open_game, "pp")
    assert over_event(open_game.game.outcome, fair=True, score=(), match_over=True, record=None)["winners"] == [0, 2]
    assert open_game.game.outcome.points == 7


@pytest.mark.parametrize("move", ["ps2 c1", "pp c1", "p c1"])
def test_undo_puts_back_a_partners_card_and_a_last_pay_off_card(move):
    open_game = table("payoff: AH / / AS; hand: 5D; sides: / / , 4C AD", **PARTNERS)
    before = open_game.view(0).players
    play(open_game, move)
    assert open_game.view(0).players != before
    open_game.game.undo()
    assert open_game.view(0).players == before


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("ps2c3", "ps2 c3"),
        ("PS2 to c3", "ps2 c3"),
        ("pp", "pp c1"),
        ("partner's pay-off to centre 2", "pp c2"),
        ("partner side 2", "ps2 c1"),
    ],
)
def test_a_partners_piles_can_be_typed(text, move):
    view = table("payoff: / / AS; hand: 5D; sides: / / , AD", **PARTNERS).view(0)
    assert str(parse_move(text, view)) == move


@pytest.mark.parametrize(
    ("rules", "text", "words"),
    [
        (PARTNERS, "ps2", "Only a hand card"),
        (PARTNERS, "pp s1", "Only a hand card"),
        (PARTNERS, "ps1 c1", "partner's side stack 1 is empty"),
        (PARTNERS, "ps5 c1", "no side stack 5"),
        (FOUR, "ps2 c1", "without partners"),
        ({}, "pp c1", "without partners"),
        ({**PARTNERS, "forced_aces": True}, "5D s1", "ace on your partner's side stack 2"),
        ({"wild_barred": (2, 7)}, "KS c2", "needs a 7, and at this table no wild card"),
        ({"build_to": "king"}, "KS c2", "needs a 7."),
        ({"forced_hand_aces": True}, "5D s1", "ace in your hand"),
        ({"forced_hand_aces": True}, "AH s1", "ace in your hand"),
    ],
)
def test_a_refused_move_says_why(rules, text, words):
    with raises_saying(errors.IllegalMove, words):
        play(table("hand: 5D KS AH; sides: / / , AD; centre: 0, 6", **rules), text)


def test_each_seat_is_dealt_its_handicap_and_a_seat_that_is_out_nothing():
    game = Game(Rules(**FOUR, payoffs=(7, 30, 5, 6)), out=[1])
    game.shuffled()
    assert game.need.cards == (Handle(0, 0), Handle(0, 7), Handle(0, 12))
    assert (game.stock[0], game.still_in) == (Handle(0, 18), (0, 2, 3))
    out = turn_event(game.view(0, {}), "abcd")["view"]["players"][1]
    assert (out["out"], out["payoff"], out["payoff_top"], out["hand"]) == (True, 0, None, 0)


def test_three_of_four_may_tie_with_a_joker_as_a_king():
    _, events = dealt(Rules(**FOUR, jokers=True, build_to="king"), "KS", "QH", "JK", "KD", "AS", "2S", "KD")
    assert Tied((0, 2, 3)) in events and events[-1] == Drew(3, 5)


def test_a_completed_stack_is_set_aside_and_cannot_be_undone():
    open_game = table("hand: JH QH 5D; centre: 10", completed="aside")
    assert play(open_game, "JH c1", "QH c1")[-1] == SetAside(0)
    seen = turn_event(open_game.view(0), "ab")
    assert [seen["view"][key] for key in ("aside", "stock", "centre")] == [12, 20, [[], [], []]]
    assert not seen["can_undo"]


def test_all_that_is_aside_goes_under_a_stock_that_is_too_short():
    open_game = table("hand: QH QD 5D; centre: 11, 11; stock: 2C 3C 4C 5C", completed="aside")
    play(open_game, "QD c2", "QH c1")
    open_game.play(Move(BY_NAME["5D"], Side(0)))
    assert open_game.game.need == Shuffle(1, (*PACK[:11], BY_NAME["QD"], *PACK[:11], BY_NAME["QH"]))
    assert open_game.settle() == [Restocked(24), Drew(1, 5)]
    assert (names(open_game.view(1).hand), open_game.view(1).aside) == ("2C 3C 4C 5C QH", ())


def test_a_stock_that_is_just_enough_is_not_filled_up():
    open_game = table("hand: QH 5D; centre: 11; stock: 2C 3C 4C 5C 6C", completed="aside")
    play(open_game, "QH c1", "5D s1")
    assert (open_game.view(1).stock, open_game.view(1).aside_count, open_game.game.outcome) == (0, 12, None)


def test_building_to_the_king_takes_thirteen_cards():
    open_game = table("hand: JK KH 5D; centre: 11", build_to="king", jokers=True)
    play(open_game, "JK c1")
    assert len(open_game.game.centre[0]) == 12
    play(open_game, "KH")
    assert (open_game.game.centre[0], len(open_game.game.stock)) == ((), 33)


@pytest.mark.parametrize(
    ("position", "kept"), [("hand: 5D AH", True), ("hand: 5D KH", False), ("hand: 5D AH; centre: 1, 1, 1", False)]
)
def test_an_engine_that_cannot_see_the_hand_leaves_a_kept_ace_to_the_audit(position, kept):
    open_game = table(position, forced_hand_aces=True)
    discard = Move(BY_NAME["5D"], Side(0))
    assert (discard in open_game.view(0).legal_moves()) != kept
    open_game.game.play(discard, 0)
    assert [(one.seat, one.kept_ace(open_game.faces.get)) for one in open_game.game.discards] == [(0, kept)]


def test_withdrawing_ends_the_turn_shows_the_hand_and_leaves_the_cards_out_of_play():
    open_game = table("payoff: 9S 9S 9S / AS / 9H 9H; hand: AD 5D 6D; centre: 0", **THREE)
    play(open_game, "AD c1")
    assert open_game.resign(0) + open_game.settle() == [Withdrew(0), Drew(1, 5)]
    left = open_game.game.onlooker_view().players[0]
    assert (left.out, left.payoff, left.hand, names(left.shown)) == (True, 3, 2, "5D 6D")
    assert (open_game.game.out, open_game.view(1).can_undo) == ((0,), False)
    play(open_game, "9S s1", "9S s1", "p c2")
    assert open_game.game.outcome == Outcome(1, "payoff", 2)


def test_with_two_teams_left_resigning_gives_the_other_its_cards_and_the_bonus():
    open_game = table("payoff: 9S / 9S 9S 9S / 9H; hand: 5D", **THREE, bonus=10)
    open_game.resign(0)
    open_game.settle()
    open_game.resign(1)
    assert open_game.game.outcome == Outcome(2, "resigned", 13, conceded=1)


def test_a_withdrawn_seat_has_no_part_in_the_fewest():
    open_game = table("payoff: 9S / 9S 9S / 9H 9H 9H; hand: 5D; stock:", **THREE, stock_out="fewest", bonus=2)
    open_game.resign(0)
    assert open_game.game.outcome == Outcome(1, "stock", 3)


@pytest.mark.parametrize(("violator", "winner"), [(0, None), (1, 2)])
def test_a_forfeit_has_a_winner_only_if_one_other_team_is_still_in(violator, winner):
    open_game = table("hand: 5D", **THREE)
    open_game.resign(0)
    open_game.game.concede(violator, "forfeit")
    assert open_game.game.outcome.winner == winner


def every_card(open_game):
    game = open_game.game
    sides = [stack for stacks in game.sides for stack in stacks]
    piles = [*game.payoffs, game.stock, *game.hands, *sides, *game.centre, *game.aside]
    return Counter(card if isinstance(card, Card) else open_game.faces[card] for pile in piles for card in pile)


@pytest.mark.parametrize("seed", range(40))
def test_under_any_rules_no_card_is_lost_there_is_always_a_move_and_the_game_ends(seed):
    chance = random.Random(seed)
    rules = random_rules(chance)
    open_game, deck = (
        OpenGame(rules, chance.shuffle, [1] if rules.players == 3 and seed % 2 else []),
        Counter(rules.deck),
    )
    game = open_game.game
    for number in range(5000):
        open_game.settle()
        if game.outcome:
            break
        assert game.turn in game.still_in and not isinstance(game.need, Shuffle | Deal)
        view = open_game.view(game.turn)
        legal = view.legal_moves()
        assert legal
        if number % 25 == 0:
            assert every_card(open_game) == deck
            assert Counter(legal) == Counter({move for move in every_move(view) if is_allowed(view, move)})
            assert [parse_move(str(move), view) for move in legal] == legal
        if game.can_withdraw and chance.random() < 0.005:
            open_game.resign(game.turn)
        elif view.can_undo and chance.random() < 0.1:
            game.undo()
        else:
            open_game.play(legal[0] if chance.random() < 0.8 else chance.choice(legal))
    assert game.outcome and set(game.outcome.winners) <= set(game.still_in)
    assert every_card(open_game) == deck
    assert not (rules.forced_hand_aces and any(one.kept_ace(open_game.faces.get) for one in game.discards))
