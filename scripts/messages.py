"""Keeps the catalogues in p2pspite/locale in step with the source.

python scripts/messages.py update [LANGUAGE...]   add new messages and drop stale ones; starts a new language
python scripts/messages.py check [LANGUAGE...]    fail on a missing, fuzzy or stale message, or a wrong one
"""

import argparse
import re
import string
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import click
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from p2pspite.app.typed import has_meaning
from p2pspite.bots import LEVELS
from p2pspite.text.command_words import words_in

PACKAGE = Path(__file__).resolve().parent.parent / "p2pspite"
LOCALE = PACKAGE / "locale"
ONE_LETTER = set("ynqbcsphd")  # what is short for an answer, a pile or a suit

# Those of click's own sentences that a player can meet, by how they begin. Its others are for programmers.
FROM_CLICK = (
    *("Usage:", "Options", "Commands", "default: ", "Error: {message}", "Try '{command}"),
    *("Got unexpected extra", "Did you mean", "No such option", "No such command", "Invalid value", "Missing argument"),
    *("Option {name!r} does not take", "Option {name!r} requires", "{value!r} is not {choice}"),
    *("{value!r} is not a valid {number_type}", "{value} is not in the range", "{name} {filename!r} is not readable"),
    *("path", "Aborted!", "env var: "),
)


def template() -> Catalog:
    """Every message, in the order of the source. No line numbers: they would change with every edit."""
    found = Catalog()
    for path in sorted(PACKAGE.rglob("*.py")):
        for _line, text, comments, context in _extract(path):
            place = path.relative_to(PACKAGE).as_posix()
            found.add(text, locations=[(place, 0)], auto_comments=comments, context=context)
    wanted = set(FROM_CLICK)
    for path in sorted(Path(click.__file__).parent.glob("*.py")):
        for _line, text, _comments, _context in _extract(path):
            if starts := {start for start in FROM_CLICK if _forms(text)[0].startswith(start)}:
                found.add(text, locations=[("click", 0)])
                wanted -= starts
    if wanted:
        sys.exit(f"This version of click no longer says {sorted(wanted)}. Bring FROM_CLICK up to date.")
    return found


def _extract(path: Path) -> list[tuple[int, str | tuple[str, ...], list[str], str | None]]:
    if not re.search(rb"\b_\(|gettext\(", path.read_bytes()):
        return []
    keywords = {"_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
    return extract_from_file("python", path, keywords, comment_tags=["Translators:"], strip_comment_tags=True)


def languages() -> list[str]:
    return sorted(path.parts[-3] for path in LOCALE.glob("*/LC_MESSAGES/p2pspite.po"))


def _path(code: str) -> Path:
    return LOCALE / code / "LC_MESSAGES" / "p2pspite.po"


def read(code: str) -> Catalog:
    return read_po(BytesIO(_path(code).read_bytes()), abort_invalid=True)


def update(code: str, source: Catalog) -> None:
    """A message whose English has changed is translated afresh: a near match would be a wrong sentence."""
    how = "update --init-missing --no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date --width 120"
    with tempfile.TemporaryDirectory() as folder:
        with (pot := Path(folder, "p2pspite.pot")).open("wb") as file:
            write_po(file, source, include_lineno=False)
        where = ["--input-file", str(pot), "--output-dir", str(LOCALE), "--domain", "p2pspite", "--locale", code]
        subprocess.run([sys.executable, "-m", "babel.messages.frontend", *how.split(), *where], check=True)


def _messages(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id]


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def _placeholders(text: str) -> set[str]:
    return {
        f"{{{name}{f'!{conversion}' if conversion else ''}{f':{form}' if form else ''}}}"
        for _text, name, form, conversion in string.Formatter().parse(text)
        if name is not None
    }


def _fault(message: Message, forms: list[str], plurals: int) -> str | None:
    if len(forms) != (wanted := plurals if message.pluralizable else 1) or not all(forms):
        return f"it needs {wanted} form(s), none of them empty"
    english = [_placeholders(form) for form in _forms(message.id)]
    allowed = set.union(*english)
    for index, form in enumerate(forms):
        try:
            used = _placeholders(form)
        except ValueError:
            return "a brace is not closed"
        # The singular may spell its number out.
        needed = set.intersection(*english) - {"{count}"} if index == 0 and len(forms) > 1 else english[-1]
        if not needed <= used <= allowed:
            return f"its placeholders must be {' '.join(sorted(allowed)) or 'none'}"
    return None


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    have, wanted = (
        {(message.context, message.id): message for message in _messages(one)} for one in (catalogue, source)
    )
    for key, message in (wanted | have).items():
        if key not in wanted:
            fault: str | None = "stale"
        elif key not in have or not any(_forms(message.string)):
            fault = "missing"
        else:
            fault = "fuzzy" if message.fuzzy else _fault(message, _forms(message.string), catalogue.num_plurals)
        if fault:
            yield f"{fault}: {message.id!r}"
    yield from collisions(catalogue)


def collisions(catalogue: Catalog) -> Iterator[str]:
    """A word that plain mode takes has one meaning, which cannot be another than it has in English."""
    typed = [message for message in _messages(catalogue) if message.context == "typed"]
    meanings = {message.id: message.id for message in typed}
    for message in typed:
        for word in words_in(str(message.string)):
            if not word.isalpha():
                yield f"{word!r} is not one word"
            elif meanings.setdefault(word, message.id) != message.id:
                yield f"{word!r} cannot mean both {message.id} and {meanings[word]}"
            elif word != message.id and (has_meaning(word) or word in ONE_LETTER or word in LEVELS):
                yield f"{word!r} means something in English already"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=("update", "check"))
    parser.add_argument("codes", nargs="*", metavar="LANGUAGE")
    asked = parser.parse_args()
    source, wrong = template(), []
    for code in asked.codes or languages():
        if asked.command == "update":
            update(code, source)
        else:
            wrong += [f"{code}: {fault}" for fault in faults(read(code), source)]
    for fault in wrong:
        print(fault, file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
