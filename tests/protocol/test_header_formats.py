from dataclasses import make_dataclass

import pytest

from p2pspite.game.rules import Rules, resolve_rules
from p2pspite.protocol import codec
from p2pspite.protocol.errors import Malformed
from p2pspite.protocol.header import Header
from p2pspite.protocol.header_formats import RulesV1
from scripts.lab.duel import Duel

HEADER = Duel(Rules(), format=1).header
STANDARD = [20, 3, "under", False, True, False, "draw", True, 0]


def encoded(rules):
    return codec.encode([1, rules, [[player.key, player.name, player.nonce] for player in HEADER.players]])


def test_a_new_field_in_the_rules_changes_no_byte_of_a_header():
    later = make_dataclass("Later", [("aces_high", bool, False)], bases=(Rules,), frozen=True)
    assert Header(later(), HEADER.players, 1).encode() == encoded(STANDARD)


@pytest.mark.parametrize(("field", "value"), [(0, 4), (0, 31), (1, 5), (2, "aside"), (6, "most"), (8, 1001)])
def test_format_1_keeps_its_own_ranges(field, value):
    assert Header.decode(encoded(STANDARD)) == HEADER
    with pytest.raises(Malformed):
        Header.decode(encoded([*STANDARD[:field], value, *STANDARD[field + 1 :]]))


def test_format_1_can_say_only_two_seats_with_the_rules_of_its_release():
    assert RulesV1.can_say(Rules(30, 4, "into", True, False, True, "fewest", False, 1000, payoffs=(9, 9)))
    later = {"players": 3, "partners": True, "packs": 3, "centre_stacks": 5, "payoffs": "5,6", "completed": "aside"}
    later |= {"build_to": "king", "wild_barred": "K", "forced_hand_aces": True, "bonus": 1}
    assert [key for key, value in later.items() if RulesV1.can_say(resolve_rules(given={key: value}))] == []
