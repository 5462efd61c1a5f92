"""Where a character lies on the keyboard. A place is named by what a US QWERTY keyboard types there.

A terminal reports characters and not keys, so this is worked out backwards. Persian, Arabic, Russian, Greek, Hebrew and
Korean letters give their layout away. AZERTY and QWERTZ use the same letters as QWERTY, so they have to be named.

All over the screen a key is named by its place. Only what comes in and what is printed depend on the layout. Both go
through one table, so the letter that is shown for a key is always the one that presses it.
"""

import unicodedata
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from p2pspite.game.notation import fold
from p2pspite.store.settings import KeyboardLayout
from p2pspite.text.command_words import in_english


def _keys(characters: str, places: str) -> dict[str, str]:
    return dict(zip(characters, places, strict=True))


_ARABIC = _keys("ضصثقفغعهخحجدشسيبلاتنمكطئءؤرﻻىةوزظذ؟", "qwertyuiop[]asdfghjkl;'zxcvbnm,./`?")
_PERSIAN = _keys("ضصثقفغعهخحجچشسیبلاتنمکگظطزرذدپوژآ", "qwertyuiop[]asdfghjkl;'zxcvbnm,CH")
_ONLY_ARABIC, _ONLY_PERSIAN = set("ئءؤىة"), set("یکپچگژ")  # without Shift
_RUSSIAN = _keys("йцукенгшщзхъфывапролджэячсмитьбюё", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`")
_GREEK = _keys("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm")
_HEBREW = _keys("קראטוןםפשדגכעיחלךףזסבהנמצתץ", "ertyuiopasdfghjkl;zxcvbnm,.")
_KOREAN = _keys(
    "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ", "qwertyuiopasdfghjklzxcvbnmQWERTOP"
)
_KOREAN_VOWEL_PAIRS = {"ㅘ": "hk", "ㅙ": "ho", "ㅚ": "hl", "ㅝ": "nj", "ㅞ": "np", "ㅟ": "nl", "ㅢ": "ml"}

# Where Arabic and Persian disagree, Persian has it on a letter's key and Arabic on a sign's, so Persian wins
# until other letters show that the keyboard is Arabic.
_SCRIPTS = _ARABIC | _PERSIAN | _RUSSIAN | _GREEK | _HEBREW | _KOREAN | _KOREAN_VOWEL_PAIRS
_SIGNS_OF_SCRIPTS = {"GREEK": {";": "q"}, "HEBREW": {"/": "q", "'": "w", ".": "/"}, "CYRILLIC": {".": "/"}}

# A sign keeps its own meaning, so that ? is help everywhere, unless it lies on a key that the table uses.
_MOVED: dict[KeyboardLayout, dict[str, str]] = {
    "qwerty": {},
    "azerty": _keys("azqwm,ù;:!", "qwaz;m',./"),
    "qwertz": _keys("zyüöäß-", "yz[;'-/"),
}
# What AZERTY's digit keys type without Shift. These are no digits: "déjà" and "c'est" would be moves.
_UNSHIFTED = set("&é\"'(-è_çà")


def place_of(character: str, layout: KeyboardLayout = "qwerty", beside: str = "") -> str | None:
    """None if no known keyboard has it. A capital gives a capital, and a Korean syllable gives its several keys.

    Greek, Hebrew and Russian move some ASCII signs. Those count as moved only if `beside`, which is other text from
    the same keyboard, shows the script.
    """
    if len(character) != 1:
        return None
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    for script, signs in _SIGNS_OF_SCRIPTS.items():
        if character in signs and any(unicodedata.name(other, "").startswith(script) for other in beside):
            return signs[character]
    if character == ";" and not beside and character not in _MOVED[layout]:
        return "q"  # Greek's, before any letter has shown the script
    if character in _ARABIC and _ONLY_ARABIC & set(beside) and not _ONLY_PERSIAN & set(beside):
        return _ARABIC[character]
    small = character.lower()
    place = _MOVED[layout].get(small) or (character if character.isascii() else _in_a_script(small))
    return place.upper() if place and character.isupper() else place


def label_of(place: str, layout: KeyboardLayout = "qwerty") -> str:
    """What is printed on that key."""
    labels = {at: character for character, at in _MOVED[layout].items()}
    label = labels.get(place.lower(), place)
    return label.upper() if place.isupper() else label


def retyped(line: str) -> list[str]:
    """What the same keys may have typed with QWERTY switched on. Empty unless another script was."""
    if not any(character.isalpha() and not character.isascii() for character in line):
        return []
    visible = "".join(char for char in line if unicodedata.category(char) not in ("Cf", "Mn"))
    readings = []
    # On Windows, Arabic's b key types two letters, and the older Persian layout has a letter of Arabic's on m.
    for text in dict.fromkeys((visible, visible.replace("لا", "ﻻ"), visible.replace("ئ", "m"))):
        places = [place_of(character, beside=text[:80]) for character in text]
        if all(places):
            readings.append("".join(filter(None, places)))
    return readings


def meant(line: str, words: Container[str]) -> str:
    """The line, folded. If that is none of `words`, the one that it means in English or types on QWERTY, if any."""
    readings = map(fold, (line, in_english(line), *retyped(line)))
    return next((word for word in readings if word in words), fold(line))


def _in_a_script(letter: str) -> str | None:
    if letter in _SCRIPTS:
        return _SCRIPTS[letter]
    name, parts = unicodedata.name(letter[0], ""), unicodedata.normalize("NFD", letter)
    if name.startswith("GREEK"):  # an accent is a dead key, and means nothing here
        return _GREEK.get(parts[0])
    if not name.startswith("HANGUL"):
        return None
    # Unicode names a part of a syllable after its letters, as in HANGUL JONGSEONG RIEUL-KIYEOK.
    names = [one for part in parts for one in unicodedata.name(part).split()[-1].split("-")]
    places = [_KOREAN_BY_NAME.get(one, "") for one in names]
    return "".join(places) if all(places) else None


_KOREAN_BY_NAME = {unicodedata.name(jamo).split()[-1]: at for jamo, at in (_KOREAN | _KOREAN_VOWEL_PAIRS).items()}


_layout: ContextVar[Callable[[], KeyboardLayout]] = ContextVar("layout", default=lambda: "qwerty")
_REMEMBERED = 200  # letters


@contextmanager
def using(layout: Callable[[], KeyboardLayout]) -> Iterator[None]:
    """For this task, and for those that it starts. It is a function, so that a change reaches them all."""
    token = _layout.set(layout)
    try:
        yield
    finally:
        _layout.reset(token)


def place(name: str, beside: str = "") -> str:
    """Where a key lies. What is on no one key stays as it is, and so means nothing."""
    if len(name) > 1:
        return name.lower()
    found = place_of(name, _layout.get()(), beside)
    return found.lower() if found and len(found) == 1 else name


def label(key: str) -> str:
    """What is printed on the key at a place."""
    return label_of(key, _layout.get()())


def needed_shift(name: str) -> bool:
    """Whether its key would have typed a digit with Shift."""
    return _layout.get()() == "azerty" and name in _UNSHIFTED


def in_latin(name: str) -> str:
    """Some terminals report Ctrl-R on a Russian keyboard as "ctrl к"."""
    held, _space, key = name.rpartition(" ")
    return f"{held} {label(place(key))}" if held and not key.isascii() else name


def after(beside: str, name: str) -> str:
    """The latest letters, since the script last changed. They tell whose keyboard a sign comes from."""
    if len(name) > 1 or not name.isalpha():
        return beside
    return (beside + name)[-_REMEMBERED:] if _script(beside) == _script(name) else name


def _script(letters: str) -> str:
    return unicodedata.name(letters[-1], "").partition(" ")[0] if letters else ""
