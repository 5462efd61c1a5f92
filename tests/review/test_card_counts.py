import random
from types import SimpleNamespace

import pytest

from p2pspite.game.events import Drew
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import Rules
from p2pspite.protocol import audit
from p2pspite.review.card_counts import counts_in
from scripts.lab.duel import eager

GAMES = 100


def opened(rules, chance, monkeypatch, moves=40):
    """A game with ordinary cards, laid open as the audit would. Of three or more teams, one withdraws."""
    table, drawn = OpenGame(rules, chance.shuffle), [[] for _ in rules.seats]
    engine = table.game
    for move in range(moves):
        for event in table.steps():
            if isinstance(event, Drew):
                drawn[event.seat] += engine.hands[event.seat][-event.count :]
        if engine.outcome:
            break
        if move == 10 and engine.can_withdraw:
            table.resign(engine.turn)
        else:
            table.play(eager(table.view(engine.turn)))
    results = [[[]] for _ in range(engine.shuffles)]
    for handle, card in table.faces.items():
        results[handle.shuffle][0].append(card)
    monkeypatch.setattr(audit, "redo", lambda _game: (table.faces, results))
    return audit.lay_open(SimpleNamespace(engine=engine, seats=tuple(rules.seats), drawn=drawn))


@pytest.mark.parametrize(
    ("rules", "wild_share"),
    [
        (Rules(players=3, packs=3, payoffs=(5, 30, 12), jokers=True, completed="aside"), 6 / 54),
        (Rules(players=4, packs=4, partners=True, jokers=True, build_to="king"), 2 / 54),
        (Rules(players=4, payoff=10, centre_stacks=5, completed="into"), 4 / 52),
        (Rules(build_to="king"), 0),
    ],
)
def test_the_counts_average_what_is_expected(rules, wild_share, monkeypatch):
    chance = random.Random(1)
    for seat, counts in enumerate(counts_in(opened(rules, chance, monkeypatch) for _ in range(GAMES))):
        assert counts.dealt.cards == GAMES * rules.pile(seat)
        assert counts.dealt.wild_expected == pytest.approx(counts.dealt.cards * wild_share)
        for count in (counts.dealt, counts.drawn):
            for got, expected in ((count.wild, count.wild_expected), (count.aces, count.aces_expected)):
                assert abs(got - expected) <= 3.5 * expected**0.5  # that root is at least the standard deviation
