"""German has the longest words, so it is what has to fit the smallest screen."""

import re
from importlib import resources

from babel.messages.pofile import read_po

from p2pspite.text.language import catalogue

GERMAN = catalogue("de")
with resources.files("p2pspite").joinpath("locale/de/LC_MESSAGES/p2pspite.po").open("rb") as _source:
    _MESSAGES = [message for message in read_po(_source) if message.id]
ORIGINALS = {message.id[0] if message.pluralizable else message.id for message in _MESSAGES if not message.context}
TRANSLATIONS = [text for one in _MESSAGES for text in (one.string if one.pluralizable else [one.string])]


def cut(lines):
    """The lines with an ellipsis that no translator wrote, as one text."""
    meant = {found for text in TRANSLATIONS for found in re.findall(r"[^{}]{1,5}…", text)}
    pattern = "|".join(["[0-9a-f]{16}…", *map(re.escape, meant)])  # a commitment is shortened in English too
    return "\n".join(sorted(line for line in lines if "…" in re.sub(pattern, "", line)))
