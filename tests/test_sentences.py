"""Sentences are made in `text` and above, in a form that can be translated, and every error and notice has one."""

import ast
import dataclasses
import errno
import importlib
import itertools
import re
import string
import typing
from pathlib import Path
from types import NoneType, UnionType

import pytest

import p2pspite
from p2pspite.arena.errors import ArenaError
from p2pspite.bots import LEVELS
from p2pspite.deck.group import ProofError, UnsafeLibrary
from p2pspite.game.cards import FACES, Card
from p2pspite.game.errors import IllegalMove, MoveError, NoCardAt
from p2pspite.game.moves import PAY_OFF
from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address
from p2pspite.net.discovery import FoundTable
from p2pspite.net.errors import TableFull
from p2pspite.peer.notices import Notice
from p2pspite.protocol.errors import Failure, NotARecord
from p2pspite.protocol.verdict import Flaw, Verdict
from p2pspite.text.arena import arena_failure
from p2pspite.text.errors import failure
from p2pspite.text.language import speaking
from p2pspite.text.notices import notice
from tests.pseudo import PSEUDO, untranslated

PACKAGE = Path(p2pspite.__file__).parent
TREES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted(PACKAGE.rglob("*.py"))
}
BELOW_TEXT = [name for name in TREES if name.split("/")[0] not in ("cli", "ui", "app", "text")]

WEIGHT_NAMES = {"bots/features.py", "bots/hard.py", "bots/normal.py"}  # nobody is shown the names of a bot's weights
NOT_SENTENCES = {
    "house rules",  # on the wire
    ", match to ",
    "please relay ",
    " for side ",
    "[watching: ",
    "Computer (",  # a signed name
    "Computer ",
    "p2pspite join ",  # typed
    "p2pspite resume",
    "p2pspite resume --address ",
    "Application Support",  # a folder
}
FOR_PROGRAMMERS = {"ValueError", "TypeError", "AssertionError", "RuntimeError"}


def prose_in(node):
    """The strings in which a word stands beside a space, or before a full stop."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Assert() | ast.arg():
            return
        case ast.Call(ast.Attribute(ast.Constant(), "split")) | ast.Call(ast.Attribute(ast.Name("re"))):
            return
        case ast.Raise(ast.Call(ast.Name(kind))) if kind in FOR_PROGRAMMERS:
            return
        case ast.Constant(str(text)) if re.search(r"[a-z]{2}[,:.]? | [a-z]{2}|^[A-Z][a-z]+[.!?]$", text):
            yield text
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                yield from prose_in(child)


def test_prose_is_told_from_docstrings_and_keys():
    source = '"A docstring."\nassert x, "for us"\nkey = "no-header"\nraise Failure(f"{name} has left", "Done.")'
    assert list(prose_in(ast.parse(source))) == [" has left", "Done."]


def test_nothing_below_text_holds_a_sentence():
    found = {name: set(prose_in(TREES[name])) - NOT_SENTENCES for name in BELOW_TEXT if name not in WEIGHT_NAMES}
    assert {name: prose for name, prose in found.items() if prose} == {}


LITERALS = {"_": 1, "ngettext": 2, "pgettext": 2}  # how many of the first arguments Babel extracts


def gettext_faults(node, in_function=False):
    match node:
        case ast.Call(ast.Name(name), arguments) if name in LITERALS:
            messages = arguments[: LITERALS[name]]
            if not in_function:
                yield node.lineno, "translated at import"
            if not all(isinstance(message, ast.Constant) for message in messages):
                yield node.lineno, "not a literal"
            elif not all(field.isidentifier() for message in messages for field in placeholders(message.value)):
                yield node.lineno, "a placeholder has no plain name"
    for field, value in ast.iter_fields(node):
        deferred = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) and field == "body"
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from gettext_faults(child, in_function or deferred)


def placeholders(message):
    fields = [field for _, field, _, _ in string.Formatter().parse(message) if field is not None]
    return fields + re.findall(r"%[sd]\b", message)


@pytest.mark.parametrize(
    "source",
    ['_("Hello")', 'def f(a=_("Hello")): pass', 'lambda: _(f"{a} won")', 'lambda: ngettext("one", "{} more", 2)'],
)
def test_a_message_that_cannot_be_translated_is_noticed(source):
    assert len(list(gettext_faults(ast.parse(source)))) == 1


def test_every_message_is_a_literal_with_named_placeholders_and_is_translated_when_it_is_shown():
    assert [(name, *fault) for name, tree in TREES.items() for fault in gettext_faults(tree)] == []


SAMPLES = {
    Failure: [TableFull()],
    int: [1],
    float: [1.5],
    bool: [False, True],
    str: ["?"],
    bytes: [b"?"],
    range: [range(1, 3)],
    NoneType: [None],
    Path: [Path("?")],
    OSError: [OSError(errno.ENOENT, "?")],
    Card: [FACES[0], next(card for card in FACES if card.wild)],
    Rules: [Rules(players=3, payoff=19)],
    Address: [Address("127.0.0.1")],
    MoveError: [NoCardAt(PAY_OFF)],
    IllegalMove: [NoCardAt(PAY_OFF)],
    Verdict: [Verdict("unreadable", Flaw(None, 0, NotARecord()))],
}


def samples(kind):
    """Values of a type, among which is every choice of every field."""
    if kind in SAMPLES:
        return SAMPLES[kind]
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return list(parts)
    if origin is typing.Annotated:
        return samples(parts[0])
    if origin in (UnionType, typing.Union):
        return [sample for part in parts for sample in samples(part)]
    if origin:
        return [(sample, sample) for sample in samples(parts[0])]
    if not dataclasses.is_dataclass(kind):
        return [kind()]
    hints = typing.get_type_hints(
        kind, localns={"ProofError": ProofError, "IllegalMove": IllegalMove, "FoundTable": FoundTable}
    )
    choices = [samples(hints[field.name]) for field in dataclasses.fields(kind)]
    if typing.Literal in map(typing.get_origin, hints.values()):  # it says which other fields are needed, so fill all
        choices = [[value for value in values if value is not None] for values in choices]
    rows = zip(range(max(map(len, choices), default=1)), *map(itertools.cycle, choices), strict=False)
    return [kind(*values) for _, *values in rows]


def kinds_of(base):
    """The package's own. One that has subclasses only groups them, unless it is raised somewhere."""
    for name in TREES:
        if not name.endswith("__main__.py") and not name.startswith("ui/screen/"):
            importlib.import_module(".".join(["p2pspite", *Path(name).with_suffix("").parts]).removesuffix(".__init__"))
    raised = {
        re.match(r"[\w.]*", ast.unparse(node.exc))[0].rpartition(".")[2]
        for tree in TREES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Raise) and node.exc
    }
    family = [base]
    for kind in family:
        family += [child for child in kind.__subclasses__() if child.__module__.startswith("p2pspite.")]
    return [kind for kind in family if not kind.__subclasses__() or kind.__name__ in raised]


@pytest.mark.parametrize(
    ("base", "word"),
    [
        (Failure, failure),
        (MoveError, failure),
        (UnsafeLibrary, failure),
        (ArenaError, arena_failure),
        (Notice, lambda facts: notice(facts, ["A", "B"])),
    ],
)
def test_every_error_and_notice_has_a_sentence_and_all_of_it_is_translated(base, word):
    kinds = kinds_of(base)
    assert kinds
    for facts in (sample for kind in kinds for sample in samples(kind)):
        with speaking(PSEUDO):
            sentence = word(facts)
        assert not sentence.isascii() and "{" not in sentence, facts
        assert untranslated(sentence, [*LEVELS, "exec:COMMAND", "players =", "packs =", "pp", "ps"]) == [], facts


def test_an_error_without_a_sentence_is_a_fault_of_the_program():
    with pytest.raises(TypeError):
        failure(Failure("Made below the text layer."))
