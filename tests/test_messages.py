"""The script that keeps the catalogues."""

import ast

import pytest
from babel.messages import Catalog
from babel.messages.pofile import write_po

from scripts import messages

ONE, MANY = "{count} card for {name}", "{count} cards for {name}"


@pytest.fixture
def source():
    found = Catalog()
    for text, context in (("Hi {name}", None), ((ONE, MANY), None), (", ", "list"), ("yes", "typed"), ("no", "typed")):
        found.add(text, context=context, locations=[("a.py", 0)])
    return found


@pytest.fixture
def filled(source, tmp_path, monkeypatch):
    """Takes translations in the order of the source, and gives what `check` then finds."""
    monkeypatch.setattr(messages, "LOCALE", tmp_path)
    messages.update("de", source)

    def filled(hi="Hallo {name}", cards=("eine für {name}", "{count} für {name}"), yes="ja, klar", no="nein"):
        catalogue = messages.read("de")
        for message, text in zip(list(catalogue)[1:], (hi, cards, "; ", yes, no), strict=True):
            message.string = text
        with (tmp_path / "de/LC_MESSAGES/p2pspite.po").open("wb") as file:
            write_po(file, catalogue)
        return " ".join(messages.faults(messages.read("de"), source))

    return filled


def test_an_update_keeps_what_is_translated_and_guesses_at_nothing(filled, source):
    assert filled() == ""
    source.delete("Hi {name}")
    source.add("Hi, {name}")
    messages.update("de", source)
    assert messages.read("de").get(", ", "list").string == "; "
    assert list(messages.faults(messages.read("de"), source)) == ["missing: 'Hi, {name}'"]


@pytest.mark.parametrize(
    "wrong",
    [
        *({"hi": text} for text in ("Hallo", "Hallo {Name}", "Hallo {name", "Hallo {name.x}", "{name} {}")),
        *({"cards": text} for text in (("{count} für {name}", ""), ("eine für {name}", "viele für {name}"))),
    ],
)
def test_a_wrong_placeholder_or_form_fails(filled, wrong):
    assert any(fault in filled(**wrong) for fault in ("placeholders", "brace", "form(s)"))


@pytest.mark.parametrize("yes", ["nein", "no", "j", "hint", "na klar", "easy"])
def test_a_typed_word_with_two_meanings_fails(filled, yes):
    assert repr(yes) in filled(yes=yes)


def test_a_stale_a_fuzzy_and_a_hand_edited_message_fail(filled, source):
    filled()
    catalogue = messages.read("de")
    catalogue["Hi {name}"].string = "Hallo {nmae}"
    catalogue[ONE].flags.add("fuzzy")
    source.delete(", ", "list")
    found = " ".join(messages.faults(catalogue, source))
    assert all(word in found for word in ("placeholders", "fuzzy", "stale"))


def test_no_message_hides_from_the_catalogues():
    """Babel does not see into an f-string before Python 3.12."""
    nodes = (node for path in messages.PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_"]
    said = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert len(said) > 1000 and said <= {message.id for message in messages.template()}
