"""The engine with three and four seats, and with partners."""

import random
from collections import Counter

import pytest

from p2pspite.game.cards import BY_NAME, JOKER
from p2pspite.game.engine import Handle
from p2pspite.game.events import Outcome, Tied, TurnedUp
from p2pspite.game.open_game import OpenGame
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import RuleError, Rules
from tests.game.test_engine import play

THREE = {"players": 3, "packs": 3}
FOUR = {"players": 4, "packs": 4}
PARTNERS = {**FOUR, "partners": True}


def dealt(rules, *tops):
    """These cards lie on top of the pay-off piles: by seat, and then for each pile that a tie shuffles."""
    wanted = [BY_NAME[name] for name in tops]

    def shuffle(cards):
        for place in range(0, min(len(cards), rules.players * rules.payoff), rules.payoff):
            found = cards.index(wanted.pop(0), place)
            cards[place], cards[found] = cards[found], cards[place]

    open_game = OpenGame(rules, shuffle)
    return open_game, open_game.settle()


def test_each_seat_takes_its_pile_from_the_top_and_the_rest_is_the_stock():
    rules = Rules(**THREE, jokers=True)
    game = dealt(rules, "2S", "3S", "9S")[0].game
    assert [pile[1:] for pile in game.payoffs] == [
        [Handle(0, 20 * seat + at) for at in range(1, 20)] for seat in range(3)
    ]
    assert (game.turn, game.hands[2] + game.stock) == (2, [Handle(0, at) for at in range(60, 162)])
    assert Counter(rules.deck)[JOKER] == 6


def test_only_the_tied_seats_are_shuffled_and_compare_again():
    open_game, events = dealt(Rules(**THREE), "9S", "8H", "9D", "2S", "3C")
    assert events[3:6] == [Tied((0, 2)), TurnedUp(0, BY_NAME["2S"]), TurnedUp(2, BY_NAME["3C"])]
    assert (open_game.game.turn, open_game.game.shuffles) == (2, 3)
    assert open_game.game.payoffs[1][:2] == [BY_NAME["8H"], Handle(0, 21)]


def test_a_second_tie_narrows_the_field():
    open_game, events = dealt(Rules(**THREE), "9S", "9H", "9D", "2S", "QH", "QC", "8H", "4C")
    assert [event.seats for event in events if isinstance(event, Tied)] == [(0, 1, 2), (1, 2)]
    assert open_game.game.turn == 1


def test_a_tie_below_the_highest_card_is_no_tie():
    open_game, _ = dealt(Rules(**THREE), "4S", "9H", "4D")
    assert (open_game.game.turn, open_game.game.shuffles) == (1, 1)


@pytest.mark.parametrize(("rules", "turns"), [(THREE, [1, 2, 0, 1]), (PARTNERS, [1, 2, 3, 0])])
def test_play_passes_upwards_and_round(rules, turns):
    open_game = from_text("hand: 9S 9S", Rules(**rules))
    for turn in turns:
        play(open_game, "9S s1")
        assert open_game.game.turn == turn


def test_the_winner_scores_every_other_pile():
    open_game = from_text("payoff: AS / 9S 9S / 9H 9H 9H; hand: 5D", Rules(**THREE))
    play(open_game, "p c1")
    assert open_game.game.outcome == Outcome(0, "payoff", 5)


def test_a_partner_plays_on_with_an_empty_pile_until_both_are_empty():
    open_game = from_text("payoff: AS / 9S 9S / 2H / 9H; hand: 5D", Rules(**PARTNERS))
    play(open_game, "p c1")
    assert (open_game.game.outcome, open_game.game.turn) == (None, 0)
    play(open_game, "5D s1", "9S s1", "p c1")
    assert open_game.game.outcome == Outcome(0, "payoff", 3, partners=(2,))


@pytest.mark.parametrize(
    ("rules", "sizes", "outcome"),
    [
        (THREE, (3, 1, 5), Outcome(1, "stock", 6)),
        (THREE, (2, 2, 5), Outcome(None, "stock", 0)),
        (THREE, (4, 4, 3), Outcome(2, "stock", 2)),
        (PARTNERS, (1, 2, 6, 3), Outcome(1, "stock", 2, partners=(3,))),
    ],
)
def test_when_the_stock_runs_out_the_one_team_with_the_fewest_scores_its_leads(rules, sizes, outcome):
    piles = "/".join("9S " * size for size in sizes)
    open_game = from_text(f"payoff: {piles}; hand: 5D; stock:", Rules(**rules, stock_out="fewest"))
    play(open_game, "5D s1")
    assert open_game.game.outcome == outcome


def test_one_resignation_gives_up_for_both_partners():
    game = from_text("payoff: 9S / 9S / 9S 9S / 9S 9S 9S 9S", Rules(**PARTNERS)).game
    game.concede(2, "resigned")
    assert game.outcome == Outcome(1, "resigned", 3, partners=(3,), conceded=2)


def test_a_forfeit_among_three_has_no_winner():
    game = from_text("", Rules(**THREE)).game
    game.concede(1, "forfeit")
    assert game.outcome == Outcome(None, "forfeit", 0, conceded=1)


def test_an_onlooker_sees_the_table_and_no_hand():
    open_game = OpenGame(Rules(**THREE), random.Random(1).shuffle)
    open_game.settle()
    seen, mover = open_game.game.onlooker_view(), open_game.view(open_game.game.turn)
    assert (seen.seat, seen.hand, len(mover.hand)) == (None, (), 5)
    assert (seen.turn, seen.players, seen.centre, seen.stock) == (mover.turn, mover.players, mover.centre, mover.stock)


@pytest.mark.parametrize(
    ("rules", "key"),
    [
        ({"players": 5}, "players"),
        ({"packs": 1}, "packs"),
        ({**THREE, "partners": True}, "partners"),
        ({"players": 3}, "packs"),
    ],
)
def test_an_impossible_table_is_refused(rules, key):
    with pytest.raises(RuleError) as refused:
        Rules(**rules)
    assert refused.value.key == key
