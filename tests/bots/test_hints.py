"""What a hint says is checked by doing it on the engine."""

import copy
import random
from collections import Counter

import pytest

from p2pspite import bots
from p2pspite.bots.hints import Discard, EmptyHand, PlayFirst, ReachGoal
from p2pspite.bots.ranks import ladder_of
from p2pspite.game.events import Drew
from p2pspite.game.moves import PARTNERS_PAY_OFF, PAY_OFF
from p2pspite.game.open_game import OpenGame
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import RULE_SETS, Rules
from p2pspite.text import hints


def said(position, **rules):
    return hints.reason(bots.hint(from_text(position, Rules(**rules)).view(0)).reason, Rules(**rules))


def test_a_card_that_is_held_back_for_the_opponents_sake_is_said_to_be():
    position = "payoff: QS 9S 9S / 5C; hand: 4S 8D 8H 9H JD / 2D 2H; centre: 3"
    assert said(position).endswith(". That keeps the centre stacks further from an opponent's pay-off 5.")


@pytest.mark.parametrize(
    ("sides", "why"),
    [("", "it covers nothing there"), ("9S, 9H, 9C, 9D", "in order with the 9"), ("2S, 2H, 2C, 2D", "covering the 2")],
)
def test_a_discard_has_its_reason(sides, why):
    told = said(f"hand: 8D 8H; sides: {sides}; centre: 4, 4, 4")
    assert told.startswith("Discard your 8") and why in told


def test_a_forced_ace_is_said_to_be_forced():
    assert said("hand: AD 8H 9H; centre: 4", forced_hand_aces=True).endswith("An ace that fits has to be played.")


def test_a_partners_card_is_not_called_yours():
    position = "payoff: 8S / 2C 9C / - / 2D 9D; hand: 3D 3H; sides: / / 7H /; centre: 6"
    assert said(position, players=4, packs=4, partners=True) == "Play the 7 to win."


def test_five_more_cards_are_not_promised_from_a_stock_of_two():
    position = "payoff: 9S 9S / 5C 5C 5C; hand: 4H / 2D 2H 2C 2S; centre: 3; stock: 8D 8C"
    assert "ends the game" in said(position, stock_out="fewest")


def after_playing(open_game, cards):
    """Every game, with its last events, that playing these cards to the centre in this order can lead to."""
    seat, games = open_game.game.turn, [(open_game, [])]
    for card in cards:
        earlier, games = games, []
        for game, _ in earlier:
            view = game.view(seat)
            fitting = [move for move in view.legal_moves() if not move.is_discard and view.card_at(move.source) == card]
            for move in {(move.source, view.needs(move.target.index)): move for move in fitting}.values():
                fork = copy.deepcopy(game)
                games.append((fork, [*fork.play(move), *fork.steps()]))
    return games


def gap(view, goal):
    ladder = ladder_of(view.rules)
    return min(ladder.distance(len(stack), ladder.rank(goal)) for stack in view.centre)


def is_true(hint, open_game):
    seat = open_game.game.turn
    view = open_game.view(seat)
    fitting = [view.card_at(move.source) for move in view.legal_moves() if not move.is_discard]
    match hint.reason:
        case ReachGoal(chain, goal, wins, is_partners):
            ends = [game for game, _ in after_playing(open_game, [*chain, goal])]
            reached = [game.game for game in ends if game.view(seat).payoff_left(seat) < view.payoff_left(seat)]
            won = any(game.outcome and game.outcome.reason == "payoff" for game in reached)
            return goal == view.card_at(PARTNERS_PAY_OFF if is_partners else PAY_OFF) and bool(reached) and won == wins
        case EmptyHand(cards, draws):
            ends = after_playing(open_game, cards)
            return any(Drew(seat, 5) in events if draws else game.game.outcome for game, events in ends)
        case PlayFirst(cards, discard, why=why):
            ends = [game.view(seat) for game, _ in after_playing(open_game, cards)]
            if why and why.kind in ("blocks", "nears"):
                change = {"blocks": 1, "nears": -1}[why.kind]
                ends = [end for end in ends if change * (gap(end, *why.cards) - gap(view, *why.cards)) >= 0]
            return any(discard in end.hand for end in ends)
        case Discard(card, stack, under, holds_back=holds_back):
            lies = view.mine.sides[stack][-1:] == ((under,) if under else ())
            return card in view.hand and lies and holds_back == bool(fitting)


def check_a_game(rules, seed, moves):
    """Returns how often each kind of reason came."""
    open_game, kinds = OpenGame(rules, random.Random(seed).shuffle), Counter()
    for _ in range(moves):
        open_game.settle()
        if open_game.game.outcome:
            break
        hint = bots.hint(open_game.view(open_game.game.turn))
        assert is_true(hint, open_game), (seed, hint)
        kinds[type(hint.reason)] += 1
        open_game.play(hint.move)
    return kinds


def test_every_hint_of_some_seeded_games_is_true():
    kinds = check_a_game(RULE_SETS["standard"], 2, 110)
    kinds += check_a_game(Rules(players=4, packs=4, partners=True), 0, 30)
    assert set(kinds) == {ReachGoal, EmptyHand, PlayFirst, Discard}
