"""A played card's slot and suit tell nothing about the rest of the hand."""

import shutil
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations
from pathlib import Path

import pytest

from p2pspite import bots
from p2pspite.deck import shuffle_proof
from p2pspite.deck.seeds import Seed
from p2pspite.game.cards import BY_NAME, Card
from p2pspite.game.moves import Move, Side
from p2pspite.game.notation import parse_move
from p2pspite.protocol.entries import HandEntry, MixEntry, UndoEntry
from p2pspite.protocol.hands import OpenHands
from p2pspite.protocol.prover import Prover
from scripts.lab.cheats import hand_entry, honest_duel
from scripts.lab.duel import SHORT, Duel
from tests.players import reopen, seed_of

CHANCE = 3.5  # standard deviations, which chance exceeds once in 2,000 times
LONG = replace(SHORT, payoff=20)


@dataclass(frozen=True)
class Play:
    hand: tuple[Card, ...]  # in the order drawn
    card: Card
    slot: int

    @property
    def equals(self):
        return [card for card in self.hand if card.rank == self.card.rank]


class LowestSlotFirst(Prover):
    """Without a mix, that is the oldest card."""

    def _by_priority(self):
        return list(self.game.engine.hands[self._seat])

    def _priority(self, handle):
        return b""


class BySuit(Prover):
    def _by_priority(self):
        return sorted(super()._by_priority(), key=lambda handle: self._hands.face(handle).suit)


class MixingNothing(Prover):
    def duty(self, head):
        if self.game.due.duty != "mix":
            return super().duty(head)
        context, cards = self.game.mix_context(head, self._seat), self.game.to_mix(self._seat)
        return MixEntry(*shuffle_proof.shuffle(context, self._seed, cards, range(len(cards))))


@cache
def plays(format, prover, level, many):
    """From games between two bots."""
    found, views = [], []

    def choose(view):
        views.append(view)
        return bots.choose(level, view)

    for number in range(many):
        duel = Duel(LONG, f"slots {number}", choose=choose, format=format)
        for seat in LONG.seats:
            duel.replace_prover(seat, prover(duel.referee.game, seat, duel.seed(seat)))
        while not duel.referee.result:
            accepted = duel.add()
            if isinstance(accepted.entry, HandEntry):
                found.append(Play(views[-1].hand, accepted.events[0].card, accepted.entry.slot))
            if len(found) == many:
                return found
    raise AssertionError("these games have too few plays")


def deviation(draws):
    """Each is a choice, the number of options, and a weight. If the choices are uniform, this is standard normal."""
    draws = list(draws)
    total = sum(weight * (choice - (options - 1) / 2) for choice, options, weight in draws)
    return total / sum(weight**2 * (options**2 - 1) / 12 for _, options, weight in draws) ** 0.5


def leaks(plays):
    """How far the slot goes with the card's age and with having an equal, and the suit with the suits held."""
    suits = [(sorted({card.suit for card in play.equals}), play.card.suit) for play in plays]
    return {
        "age": deviation(
            (one.slot, len(one.hand), one.hand.index(one.card) - (len(one.hand) - 1) / 2) for one in plays
        ),
        "equals": deviation((one.slot, len(one.hand), len(one.equals) - 1) for one in plays),
        "suit": deviation((held.index(suit), len(held), 1) for held, suit in suits),
    }


@pytest.mark.parametrize(("level", "many"), [("easy", 500), pytest.param("hard", 1200, marks=pytest.mark.slow)])
def test_a_played_cards_slot_and_suit_say_nothing_of_its_age_or_of_how_many_of_its_rank_are_held(level, many):
    found = plays(3, Prover, level, many)
    assert {name: far for name, far in leaks(found).items() if abs(far) > CHANCE} == {}

    # Beyond a trend: in a full hand every slot is as likely as any other, for each age and with or without an equal.
    for fact in (lambda play: play.hand.index(play.card), lambda play: len(play.equals) > 1):
        cells = Counter((fact(play), play.slot) for play in found if len(play.hand) == 5)
        rows = Counter(row for row, _ in cells.elements())
        chi_square = sum((cells[row, slot] - n / 5) ** 2 / (n / 5) for row, n in rows.items() for slot in range(5))
        assert chi_square - 4 * len(rows) < CHANCE * (8 * len(rows)) ** 0.5


@pytest.mark.parametrize(
    ("format", "prover", "leak", "many"),
    [
        (2, LowestSlotFirst, "age", 100),
        (2, Prover, "age", 100),
        (3, MixingNothing, "age", 100),
        (3, LowestSlotFirst, "equals", 500),
        (3, BySuit, "suit", 150),
    ],
)
def test_the_same_measures_find_the_leak_without_a_mix_or_with_a_choice_by_slot_or_suit(format, prover, leak, many):
    assert abs(leaks(plays(format, prover, "easy", many))[leak]) > CHANCE


@pytest.mark.parametrize("format", [1, 3])
def test_the_oldest_of_equal_cards_is_not_preferred_in_an_old_match_either(format):
    def oldest_first(prover):
        choices = [
            play for play in plays(format, prover, "easy", 500 if format == 3 else 150) if len(set(play.equals)) > 1
        ]
        return sum(play.card == play.equals[0] for play in choices) / len(choices)

    assert 0.2 < oldest_first(Prover) < 0.65
    assert format == 3 or oldest_first(LowestSlotFirst) == 1


@pytest.mark.parametrize("folder", ["format-1/host", "format-2/three-people/host"])
def test_a_stored_match_that_is_resumed_has_a_priority_from_its_seed(tmp_path, folder):
    [record] = shutil.copytree(Path(__file__).parents[1] / "fixtures" / folder, tmp_path / "seat").glob("*.spite")
    signer = reopen(record)
    view, handles, seed = signer.view(), signer.log.game.engine.hands[0], Seed(seed_of(signer))
    held = signer.log.game.held
    ranked = sorted(zip([seed.priority(held[one].a) for one in handles], view.hand, strict=True))
    assert view.priority == tuple(card for _, card in ranked) != view.hand


def slots_of(duel, seat):
    game = duel.referee.game
    return list(map(OpenHands(game, seat, Seed(duel.seed(seat))).face, game.engine.hands[seat]))


def test_a_view_lists_the_hand_in_the_order_drawn_and_a_mix_changes_neither_that_nor_the_priority():
    duel, moved = honest_duel("dealt").fork(), 0
    game = duel.referee.game
    for _ in range(12):
        seat = duel.until(lambda: duel.due.duty == "pass").referee.game.engine.need.seat
        held, handles = duel.prover(seat).view().hand, game.engine.need.cards
        duel.add()
        drawn, before = map(OpenHands(game, seat, Seed(duel.seed(seat))).face, handles), duel.prover(seat).view()
        duel.add()
        after = duel.prover(seat).view()
        assert before.hand == after.hand == (*held, *drawn)
        assert before.priority == after.priority and Counter(after.priority) == Counter(after.hand)
        assert Prover(game, seat, duel.seed(seat)).view().priority == after.priority  # as after a restart
        moved += slots_of(duel, seat) != list(after.hand)
    assert moved > 9


@pytest.mark.parametrize("format", [1, 3])
def test_a_card_that_was_shown_and_taken_back_returns_to_its_slot_and_goes_first_even_in_later_turns(format):
    duel = Duel(LONG, "taking back", format=format)

    def plays_of_the_later_of_two_equals():
        view = duel.prover(duel.due.seat).view()
        moves = [move for move in view.legal_moves() if not move.is_discard and view.with_first_equal(move) != move]
        return [move for move in moves if len(view.hand) > 2 and len(view.centre[move.target.index]) < 11]

    duel.until(lambda: duel.due.duty == "move" and plays_of_the_later_of_two_equals())
    move, seat = plays_of_the_later_of_two_equals()[0], duel.due.seat
    prover, slots = duel.prover(seat), slots_of(duel, seat)
    shown = duel.add(prover.play(move, duel.referee.head)).entry
    duel.add(UndoEntry())
    assert slots_of(duel, seat) == slots and prover.play(move, duel.referee.head).slot == shown.slot
    for _ in range(4):
        view = prover.view()
        assert view.priority[0] == move.source == parse_move(f"{str(move.source)[:-1]} s1", view).source
        other = next(card for card in view.hand if card.rank != move.source.rank)
        duel.add(prover.play(Move(other, Side(0)), duel.referee.head))
        duel.until_due(seat, "move")


@pytest.mark.parametrize("names", ["AS AH AD", "9S 9H 9D", "KS KH JK"])
def test_a_typed_rank_each_bot_and_a_hint_take_the_first_equal_card_by_priority(names):
    duel, hand = honest_duel("dealt"), tuple(BY_NAME[name] for name in names.split())
    view = duel.prover(duel.due.seat).view()
    view = replace(view, hand=hand, players=tuple(replace(one, payoff_top=Card(7, "S")) for one in view.players))
    for priority in permutations(hand):
        view = replace(view, priority=priority)
        hint = bots.hint(view)
        assert {bots.choose(level, view).source for level in bots.LEVELS} == {hint.move.source} == {priority[0]}
        assert (hint.reason.card if hint.move.is_discard else hint.reason.cards[0]) == priority[0]
        assert parse_move(f"{names[0]} s1", view).source == next(card for card in priority if card.suit)


def test_which_of_two_cards_with_one_face_is_played_does_not_follow_from_their_slots():
    """Not even if one was shown before the last mix: a slot that is always the lower would rule a twin out."""
    duel, lower = Duel(replace(LONG, packs=4), "twins", choose=lambda view: view.legal_moves()[-1]), []

    def twins():
        view = duel.prover(duel.due.seat).view()
        return [move for move in view.legal_moves() if not move.is_discard and view.hand.count(move.source) == 2]

    duel.until(lambda: duel.due.duty == "move" and twins())
    move, seat = twins()[0], duel.due.seat
    prover = duel.prover(seat)
    duel.add(hand_entry(duel, seat, move))
    duel.add(UndoEntry())
    while len(lower) < 16:
        other = next(card for card in prover.view().hand[::-1] if card != move.source)
        duel.add(prover.play(Move(other, Side(0)), duel.referee.head))
        duel.until_due(seat, "move")
        lower.append(prover.play(move, duel.referee.head).slot == slots_of(duel, seat).index(move.source))
    assert 2 < sum(lower) < 14
