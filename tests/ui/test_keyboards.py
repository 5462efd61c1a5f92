import string

import pytest

from p2pspite.store.settings import LAYOUTS
from p2pspite.ui.keyboards import label_of, place_of, retyped


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("ح ز۱", "p c1"),  # Persian
        ("پخرثس", "moves"),
        ("ئخرثس", "moves"),  # legacy Persian
        ("ةخرثس", "moves"),  # Arabic
        ("٧ ؤ٢", "7 c2"),
        ("فشلامث", "table"),
        ("Рфтв", "Hand"),
        ("ηάνδ", "hand"),
        (";θιτ", "quit"),
        ("/ ב1", "q c1"),
        ("ㅗ뭉", "hand"),
        ("ㅗ디ㅔ", "help"),
        ("닭 왜", "ekfr dho"),
    ],
)
def test_a_line_is_retyped_by_the_places_of_its_keys(line, meant):
    assert meant in retyped(line)


@pytest.mark.parametrize("line", ["", "hand", "7 c۱", "王 c1", "café"])
def test_a_line_from_no_other_known_script_is_not_retyped(line):
    assert retyped(line) == []


def test_a_sign_is_a_letters_key_only_beside_the_script_that_puts_it_there():
    assert [place_of("/"), place_of("/", beside="ש"), place_of("/", beside="ф")] == ["/", "q", "/"]


def test_azerty_and_qwertz_move_letters_but_not_help_and_no_letter_is_a_digit():
    assert [place_of(key, "azerty") for key in "qAzé&3,?ф"] == ["a", "Q", "w", None, *"&3m?a"]
    assert [place_of(key, "qwertz") for key in "zYa?"] == [*"yZa?"]
    assert [label_of(place, "azerty") for place in "aqw1"] == [*"qaz1"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_key_with_a_places_label_is_at_that_place(layout):
    places = [*string.ascii_lowercase, *string.digits, *"?,./ "]
    assert [place_of(label_of(place, layout), layout) for place in places] == places


def test_every_korean_syllable_is_two_to_five_keys():
    assert {len(place_of(chr(code))) for code in range(0xAC00, 0xD7A4)} == {2, 3, 4, 5}
