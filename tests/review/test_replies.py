from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from p2pspite.game.engine import Handle
from p2pspite.game.position_text import from_text
from p2pspite.game.rules import Rules
from p2pspite.game.script import decision_points
from p2pspite.review.replies import confirm, imagined
from tests.bots.test_reasons import line
from tests.review.games import played


@pytest.mark.parametrize("completed", ["under", "into", "aside"])
@pytest.mark.parametrize("seating", [{}, {"players": 4, "partners": True, "payoff": 8}])
def test_an_imagined_game_looks_the_same_to_the_mover_and_has_each_card_of_the_deck(completed, seating):
    script = played(Rules(completed=completed, **seating), 1)
    views = [cue.game.view(cue.seat, script.faces) for cue in decision_points(script)]
    assert views[-1].returned or views[-1].aside
    for view in views[::9]:
        table = imagined(view, Random(1))
        game = table.game
        assert table.view(view.seat) == replace(view, undoable=0)
        piles = [*game.payoffs, *game.hands, game.stock, *game.centre, *game.aside, *sum(game.sides, [])]  # noqa: RUF017
        cards = Counter(table.faces[one] if isinstance(one, Handle) else one for pile in piles for one in pile)
        assert cards == Counter(view.rules.deck)


@pytest.mark.all_deals
def test_a_real_mistake_is_confirmed_and_a_judges_wrong_word_is_not():
    """The 4 lets the other player win at once."""
    view = from_text("payoff: 9S 9H / 5C; hand: 4H 8D 8C QS JD / 2S 2H; centre: 3", Rules()).view(0)
    careless, careful = line("4H c1, QS s1"), line("QS s1")
    found = confirm(view, careless, careful, 0.05)
    assert found.is_sure and found == confirm(view, careless, careful, 0.05)
    assert not confirm(view, careful, careless, 0.05).is_sure
