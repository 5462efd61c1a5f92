"""What was last chosen at home for a game against the computer, and for a table. No command line reads it.

It is only a convenience, so a file that is damaged or from another version is passed over, and so is a failed write.
It never holds a table's password. An older release's does, and loses it on being read.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from p2pspite.game.rules import RULE_KEYS, Rules, resolve_rules

from . import files
from .errors import StoreError
from .folder import Folder

VERSION = 1
_LONGEST = 8192

SetupKind = Literal["play", "host"]


@dataclass(frozen=True, slots=True)
class Setup:
    rule_set: str
    rules: Rules
    computers: tuple[str, ...] = ()  # who takes the last seats: a level, "guest", "phone", or "person" and a name
    locked: bool = False
    watchers: bool = False
    internet: bool = False


def load(folder: Folder, kind: SetupKind) -> Setup | None:
    data, setup = b"", None
    with suppress(StoreError, ValueError, RecursionError):
        data = files.read(_path(folder, kind), _LONGEST)
        setup = _read(json.loads(files.checked(data) or b""))
    if b'"password":' in data:
        with suppress(StoreError):
            files.remove(_path(folder, kind))  # first, since that works on a full disk too
        if setup:
            save(folder, kind, setup)
    return setup


def save(folder: Folder, kind: SetupKind, setup: Setup) -> None:
    with suppress(StoreError):
        files.make_folder(folder.path)
        content = json.dumps({"version": VERSION, **asdict(setup)}).encode()
        files.replace(_path(folder, kind), files.with_checksum(content))


def _path(folder: Folder, kind: SetupKind) -> Path:
    return folder.path / f"last-{kind}"


def _read(document: Any) -> Setup | None:
    match document:
        case {
            "version": int(version),
            "rule_set": str(rule_set),
            "rules": Mapping() as rules,
            "computers": list(computers),
            "watchers": bool(watchers),
        } if version == VERSION and rule_set and set(rules) <= set(RULE_KEYS):
            locked = bool(document.get("locked") or document.get("password"))
            takers, internet = tuple(map(str, computers)), document.get("internet") is True
            return Setup(rule_set, resolve_rules(rule_set, given=rules), takers, locked, watchers, internet)
    return None
