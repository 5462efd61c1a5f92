"""One's name, usual rules and display. `settings_file` reads them, apart from this so that `--help` loads no parser."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from p2pspite.game.rules import RuleError, Rules, resolve_rules
from p2pspite.protocol.errors import Failure

LONGEST_PACE = 60  # seconds before a move
SCREEN_PACE = 0.6
LEVELS = ("easy", "normal", "hard", "expert")  # as in `bots`, which `--help` should not have to load

KeyboardLayout = Literal["qwerty", "azerty", "qwertz"]
LAYOUTS: tuple[KeyboardLayout, ...] = get_args(KeyboardLayout)
LANGUAGES = {"en": "English", "de": "Deutsch", "fa": "فارسی"}  # each by its own name
AUTOMATIC = "auto"  # the language that follows the locale


@dataclass(frozen=True, slots=True)
class Display:
    """A person's choices about how the game looks and sounds."""

    bell: bool = True
    ascii: bool = False  # draw with ASCII alone, even where the terminal speaks UTF-8
    colour: bool = True  # NO_COLOR turns it off too
    mouse: bool = True
    keys: KeyboardLayout = "qwerty"


@dataclass(frozen=True, slots=True)
class Settings:
    name: str | None = None
    house_rules: Mapping[str, object] = field(default_factory=dict)  # as written, since options may yet complete them
    display: Display = field(default_factory=Display)
    ui: str | None = None
    pace: float | None = None
    language: str | None = None
    relay: str | None = None
    path: Path = field(default=Path(), compare=False)

    @property
    def rules(self) -> Rules:
        """With no option to override them."""
        try:
            return resolve_rules(usual=self.house_rules)
        except RuleError as error:
            raise BadSettings(self.path, error) from None


@dataclass(eq=False)
class Mistake(Exception):
    """What is wrong in a settings file."""

    why: (
        Literal["encoding", "syntax", "no-section", "section", "unknown", "misspelt", "misplaced"]
        | Literal["text", "long", "choice", "whole", "pace", "piles", "ranks", "relay"]
    )
    key: str = ""  # with its section, as in rules.payoff
    allowed: tuple[str, ...] | range = ()  # the values, keys or section that would have been right
    line: int = 0
    written: str = ""  # the line itself, if it is not TOML


@dataclass(eq=False)
class BadSettings(Failure):
    path: Path
    mistake: Mistake | RuleError
