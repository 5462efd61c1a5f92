from dataclasses import replace

import pytest

from p2pspite.app.typed import arrangement, is_arrangement
from p2pspite.game.rules import Rules
from p2pspite.peer.player import Hold, Lobby, Occupant, SeatComputer, SwapSeats, TurnAway

LOBBY = Lobby(Rules(players=4, packs=4), (Occupant("Ann"), Occupant("Bob"), None, None), 0)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("Swap 1 ۳", SwapSeats(1, 3)),
        ("computer 2", SeatComputer(2, "normal")),
        ("computer 3 hard", SeatComputer(3, "hard")),
        ("remove 1", TurnAway(1)),
        ("hold", Hold(True)),
    ],
)
def test_a_line_arranges_the_table(line, command):
    assert is_arrangement(line) and arrangement(line, LOBBY) == command


@pytest.mark.parametrize(
    ("line", "lobby", "why"),
    [
        ("swap 0 1", LOBBY, "seat 1, 2 or 3"),
        ("remove " + "9" * 5000, LOBBY, "seat 1, 2 or 3"),
        ("swap 2 3", LOBBY, "change nothing"),
        ("swap Bob", LOBBY, "swap 1 2"),
        ("computer 1", LOBBY, "remove 1"),
        ("computer 2 brutal", LOBBY, "easy, normal"),
        ("remove 2", LOBBY, "empty already"),
        ("start", LOBBY, "computer 2"),
        ("hold", replace(LOBBY, held=True), "type start"),
        ("swap 1 2", Lobby(Rules(), (Occupant("Ann"), None), 0), "name seat 1."),
        ("hold", replace(LOBBY, seat=1), "Only the host"),
        ("hold", None, "before the match"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_line_that_does_not_fit_is_refused_with_the_next_step(line, lobby, why):
    assert why in arrangement(line, lobby)


@pytest.mark.parametrize("line", ["", "s1 c1", "hint", "resign", "quit", "say start"])
def test_what_a_script_types_ahead_is_not_for_the_lobby(line):
    assert not is_arrangement(line)
