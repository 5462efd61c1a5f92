"""An invitation code, to read out: nine digits of meeting place, six of secret, and a check digit."""

import re
from dataclasses import dataclass, field

from p2pspite.protocol.errors import Failure

PLACE_DIGITS, SECRET_DIGITS, DIGITS = 9, 6, 16
_IN_A_MESSAGE = re.compile(r"(?<![\d:])\d{4}(?:[^\w:]{1,3}\d{4}){3}(?!\d)")
# Damm's quasigroup. Any one wrong digit, and any swap of neighbours, changes where a number ends up in it.
_DAMM = "0317598642 7092154863 4206871359 1750983426 6123045978 3674209581 5869720134 8945362017 9438617205 2581436790"


@dataclass(eq=False)
class BadCode(Failure):
    digits: int  # if there are enough, one is wrong


@dataclass(frozen=True, slots=True)
class Code:
    place: str
    secret: str = field(repr=False)

    def __str__(self) -> str:
        digits = self.place + self.secret + _check_digit(self.place + self.secret)
        return "-".join(digits[at : at + 4] for at in range(0, DIGITS, 4))


def read_code(text: str) -> Code | None:
    """None if it is not meant for one. Its digits may be of any script, with any spaces or punctuation.

    Whatever is nearly one is refused here. Taken for a host's name, it would be sent to a name server.
    """
    text = found[0] if (found := _IN_A_MESSAGE.search(text)) else text
    digits, letters = "".join(str(int(char)) for char in text if char.isdecimal()), sum(map(str.isalpha, text))
    is_part = len(digits) >= SECRET_DIGITS and not letters and "." not in text
    if ":" in text.strip(": ") or not (is_part or (len(digits) >= DIGITS - 2 and letters <= 2)):
        return None
    if len(digits) != DIGITS or _check_digit(digits) != "0":
        raise BadCode(len(digits))
    return Code(digits[:PLACE_DIGITS], digits[PLACE_DIGITS:-1])


def digits_from(randomness: bytes, count: int) -> str:
    return f"{int.from_bytes(randomness) % 10**count:0{count}}"


def _check_digit(digits: str) -> str:
    rows, last = _DAMM.split(), "0"
    for digit in digits:
        last = rows[int(last)][int(digit)]
    return last
