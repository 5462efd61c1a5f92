"""`settings.toml` in the data folder. A person may have written it, so saving changes only the values given."""

import codecs
import difflib
import os
import re
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from io import StringIO
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable
from tomlkit.parser import Parser

from p2pspite.game.rules import CHOICES, LISTS, RANGES, RULE_KEYS, RULE_SETS, RuleError, read_rule
from p2pspite.protocol.printable import printable

from . import files
from .errors import FileError
from .settings import AUTOMATIC, LANGUAGES, LAYOUTS, LONGEST_PACE, BadSettings, Display, Mistake, Settings

LONGEST_FILE = 2**20
_LONGEST_SECTION = 30  # lines, apart from comments, that are looked back over for the start of a syntax error
_NOT_TOML = TOMLKitError, ValueError, RecursionError
_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LOOKALIKE = re.compile(r"(settings?|config|p2pspite)([ .]*\.(toml|tml|txt|text|rtf|docx?|ini|cfg|conf|json|ya?ml))* *")
_RELAY = re.compile(r"|(tcp:)?(\[[\w:.%]+\]|\w[\w.-]*)(:\d{1,5})?")

_KEYS = {
    "": ["name", "rules", "display", "network"],
    "rules": ["set", *RULE_KEYS],
    "display": ["ui", "pace", "language", *(one.name for one in fields(Display))],
    "network": ["relay"],
}
_WORDS = {**CHOICES, "set": tuple(RULE_SETS), "rules": tuple(RULE_SETS)}
_WORDS |= {"ui": ("screen", "plain", "web"), "keys": LAYOUTS, "language": (AUTOMATIC, *LANGUAGES)}
_SPELLINGS = {"center_stacks": "centre_stacks", "color": "colour"}

Changes = Mapping[tuple[str, str], object]  # by section and key; the section "" is the top


def load(path: Path) -> Settings:
    try:
        return replace(parse(_read(path)), path=path)
    except Mistake as mistake:
        raise BadSettings(path, mistake) from None


def language(path: Path) -> str | None:
    """By itself, so that a wrong value elsewhere in the file is told in it."""
    with suppress(Mistake):
        display = _parsed(_decoded(_read(path))).unwrap().get("display")
        return next((code for code in LANGUAGES if isinstance(display, dict) and display.get("language") == code), None)
    return None


def lookalike(path: Path) -> Path | None:
    """A file that was probably meant for the settings, unless the real one is newer. Notepad adds .txt, unseen."""
    with suppress(OSError):
        found = [one for one in path.parent.iterdir() if _LOOKALIKE.fullmatch(one.name.lower()) and one.is_file()]
        newest = max(found, key=lambda one: (one.stat().st_mtime, one == path), default=None)
        if newest and not (path.exists() and newest.samefile(path)):
            return newest
    return None


def parse(data: bytes) -> Settings:
    text = _decoded(data)
    top = _checked(_parsed(text).unwrap(), "", text)
    rules = top.get("rules", {})
    rules = {"set": rules} if isinstance(rules, str) else _checked(rules, "rules", text)
    display = _checked(top.get("display", {}), "display", text)
    ui, pace, code = (display.pop(key, None) for key in ("ui", "pace", "language"))
    relay = _checked(top.get("network", {}), "network", text).get("relay") or None
    return Settings(top.get("name"), rules, Display(**display), ui, pace, None if code == AUTOMATIC else code, relay)


def save(path: Path, changes: Changes) -> None:
    """Raises BadSettings, and changes nothing, if the file cannot be read before or after."""
    old = _read(path)
    try:
        parse(old)
        text = _decoded(old)
        for (section, key), value in changes.items():
            text = _with(text, section, key, value)
        parse(new := _encoded_like(old, text))
    except Mistake as mistake:
        raise BadSettings(path, mistake) from None
    target = Path(os.path.realpath(path))  # a link, as into somebody's dotfiles, stays a link
    files.make_folder(target.parent)
    with files.file_errors(target, "write"):
        before = target.stat() if files.exists(target) else None
        files.replace(target, new, stat.S_IMODE(before.st_mode) if before else 0o644)
    if before and sys.platform != "win32":
        with suppress(OSError):
            target.chmod(stat.S_IMODE(before.st_mode))  # the umask has had its say
            os.chown(target, before.st_uid, before.st_gid)


def _read(path: Path) -> bytes:
    try:
        return files.read(path, LONGEST_FILE)
    except FileError as error:
        if isinstance(error.cause, FileNotFoundError | NotADirectoryError) and not os.path.lexists(path):
            return b""
        raise


def _decoded(data: bytes) -> str:
    """Without its byte order mark, and with plain line ends."""
    encoding = _ENCODINGS.get(data[:2], "utf-8")
    try:
        return StringIO(data.decode(encoding).removeprefix("\ufeff"), newline=None).read()
    except UnicodeDecodeError as error:
        raise Mistake("encoding", line=_decoded(data[: error.start]).count("\n") + 1) from None


def _encoded_like(old: bytes, text: str) -> bytes:
    encoding = _ENCODINGS.get(old[:2], "utf-8")
    before = old.decode(encoding)
    ending = next((one for one in ("\r\n", "\n", "\r") if one in before), os.linesep)
    return ("\ufeff" * before.startswith("\ufeff") + text.replace("\n", ending)).encode(encoding)


def _parsed(text: str) -> tomlkit.TOMLDocument:
    parser = Parser(text)
    try:
        (document := parser.parse()).unwrap()  # which finds a dotted key that is given twice
        return document
    except _NOT_TOML:
        lines = text.split("\n")[: parser.parse_error().line]
    # A list that is left open, or a heading given twice, is noticed late. The fault begins where sound TOML ends.
    numbers = _in_use(lines) or [len(lines) - 1]
    at = next((at for at in numbers[: -_LONGEST_SECTION - 1 : -1] if _is_toml(lines[:at])), numbers[-1])
    raise Mistake("syntax", line=at + 1, written=lines[at])


def _is_toml(lines: list[str]) -> bool:
    with suppress(*_NOT_TOML):
        tomlkit.parse("\n".join(lines)).unwrap()
        return True
    return False


def _in_use(lines: list[str]) -> list[int]:
    """The indices of those that are neither blank nor comments."""
    return [at for at, line in enumerate(lines) if line.lstrip(" \t")[:1] not in ("", "#")]


def _index_of(text: str, section: str, key: str) -> int:
    """Of a key's line. tomlkit keeps no positions, so it is the first that changes when the key is taken out."""
    document: Any = tomlkit.parse(text)
    del (document[section] if section else document)[key]
    pairs = zip(text.split("\n"), [*tomlkit.dumps(document).split("\n"), None], strict=False)
    return next((at for at, (old, new) in enumerate(pairs) if old != new), 0)


def _spelt(key: str) -> str:
    return _SPELLINGS.get(plain := key.replace("-", "_"), plain)


def _checked(given: dict[str, Any], section: str, text: str) -> dict[str, Any]:
    for key, value in given.items():
        known = _spelt(key) in _KEYS[section]
        if mistake := _wrong_value(_spelt(key), value) if known else _wrong_key(_spelt(key)[:40], value, section):
            shown = f"{section}.{key[:40]}" if section else key[:40]
            raise replace(mistake, key=shown, line=_index_of(text, section, key) + 1)
    return {_spelt(key): value for key, value in given.items()}


def _wrong_key(key: str, value: object, section: str) -> Mistake:
    if isinstance(value, dict) and not section:
        return Mistake("no-section", allowed=("[rules]", "[display]", "[network]"))
    likely = "set" if key == "rules" else key.lower()
    for home, keys in _KEYS.items():
        if likely in keys and home != section:
            return Mistake("misplaced", allowed=(home,) if home else ())
    anywhere = [one for keys in _KEYS.values() for one in keys]
    close = difflib.get_close_matches(likely, _KEYS[section], 1) or difflib.get_close_matches(likely, anywhere, 1, 0.8)
    return Mistake("misspelt", allowed=tuple(close)) if close else Mistake("unknown", allowed=tuple(_KEYS[section]))


def _wrong_value(key: str, value: object) -> Mistake | None:
    if key in _KEYS and not (key == "rules" and isinstance(value, str)):  # `rules = "quick"` is short for its `set`
        return None if isinstance(value, dict) else Mistake("section")
    if key == "name":
        from p2pspite.protocol.header import LONGEST_NAME  # `--help` has no use for libsodium

        if not (isinstance(value, str) and (name := printable(value).strip())):
            return Mistake("text")
        return Mistake("long", allowed=range(LONGEST_NAME + 1)) if len(name.encode()) > LONGEST_NAME else None
    if key == "relay":
        return None if isinstance(value, str) and _RELAY.fullmatch(value) else Mistake("relay")
    if key == "pace":
        sound = isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= LONGEST_PACE
        return None if sound else Mistake("pace")
    if key in _WORDS:
        return None if value in _WORDS[key] else Mistake("choice", allowed=tuple(f'"{word}"' for word in _WORDS[key]))
    if key not in (*RANGES, *LISTS):
        return None if isinstance(value, bool) else Mistake("choice", allowed=("true", "false"))
    try:
        read_rule(key, value)
    except RuleError:
        if key in RANGES:
            return Mistake("whole", allowed=RANGES[key])
        return Mistake("piles" if key == "payoffs" else "ranks", allowed=LISTS[key])
    return None


def _with(text: str, section: str, key: str, value: Any) -> str:
    """The text with one value set."""
    document: Any = tomlkit.parse(text)
    table, lines = document.get(section, {}) if section else document, text.split("\n")
    if isinstance(table, str):
        if key == "set":
            return _with(text, "", "rules", value)
        at = _index_of(text, "", "rules")
        lines[at] = re.sub(r"\s*=", r".set\g<0>", lines[at], count=1)
        return _with("\n".join(lines), section, key, value)
    written = {_spelt(one): one for one in table}.get(key)
    if written is None and not isinstance(table, InlineTable):
        return _with_line(text, section, tomlkit.dumps({key: value}).rstrip("\n"))
    if written and table.unwrap()[written] == value:
        return text
    old, table[written or key] = table.get(written or key), value
    lines = tomlkit.dumps(document).split("\n")
    if isinstance(old, Array) and "#" in old.as_string():  # its items have comments, so it stays as one
        at = _index_of(text, section, written or key)
        lines[at:at] = [f"# {line}" for line in text.split("\n")[at : at + old.as_string().count("\n") + 1]]
    return "\n".join(lines)


def _with_line(text: str, section: str, line: str) -> str:
    """It follows its section's last setting. tomlkit would put it below the comments, which are the next section's."""
    lines = text.removesuffix("\n").split("\n") if text else []
    starts = {name: _index_of(text, "", name) for name in tomlkit.parse(text) if name in _KEYS}
    headings = {name: at for name, at in starts.items() if lines[at].lstrip().startswith("[")}
    if section and section not in starts:
        return "\n".join([*lines, *[""] * bool(lines and lines[-1]), f"[{section}]", line, ""])
    end = min((at for at in headings.values() if at > headings.get(section, -1)), default=len(lines))
    at = max(_in_use(lines[:end]), default=-1) + 1
    lines.insert(at, line if section in ("", *headings) else f"{section}.{line}")
    return "\n".join([*lines, ""])
