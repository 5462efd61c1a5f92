"""Questions outside a match."""

from collections.abc import Sequence

from p2pspite.game.notation import fold
from p2pspite.store.settings import Display
from p2pspite.text.language import _
from p2pspite.ui.console import STDOUT
from p2pspite.ui.keyboards import meant
from p2pspite.ui.lines import STDIN

_LEAVING = ("quit", "q")


async def ask(question: str) -> str | None:
    """None at the end of input."""
    STDOUT.write(f"{question} ")
    if (answer := await STDIN.next()) is None:
        STDOUT.write("\n")
    return answer


async def choose(display: Display, title: str, options: Sequence[str]) -> int | None:
    numbers = {str(index + 1): index for index in range(len(options))}
    STDOUT.say([title, *(f"{number}. {options[index]}" for number, index in numbers.items())])
    question = _("Type a number from 1 to {last}, or quit:").format(last=len(options))
    while (answer := await ask(question)) is not None:
        if meant(answer, _LEAVING) in _LEAVING:
            break
        if fold(answer) in numbers:
            return numbers[fold(answer)]
    return None
