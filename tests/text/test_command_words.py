"""What people type, with the words of the real catalogues."""

import pytest

from p2pspite.text.command_words import in_english
from p2pspite.text.language import catalogue, speaking


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("بی بی وسط ۱", "queen centre 1"),
        ("بی\u200cبی وسط ۱", "queen centre 1"),
        ("پس بگیر", "undo"),
        ("کناری ها", "sides"),
        ("حرکت ها", "moves"),
        ("جابه جا 1 2", "swap 1 2"),
        ("کناره گیری", "resign"),
        ("کناری 2 وسط 1", "side 2 centre 1"),
        ("بگو بی بی", "say بی بی"),
    ],
)
def test_a_half_space_in_a_persian_word_may_be_typed_as_a_space(typed, meant):
    with speaking(catalogue("fa")):
        assert in_english(typed) == meant
