"""Questions outside a match."""

from collections.abc import Sequence

from p2pspite.game.notation import fold
from p2pspite.ui.display import Display
from p2pspite.ui.lines import STDIN


async def ask(question: str) -> str | None:
    """None at the end of input."""
    print(question, end=" ", flush=True)
    if (answer := await STDIN.next()) is None:
        print()
    return answer


async def choose(display: Display, title: str, options: Sequence[str]) -> int | None:
    print(title)
    numbers = {str(index + 1): index for index in range(len(options))}
    for number, index in numbers.items():
        print(f"{number}. {options[index]}")
    while (answer := await ask(f"Type a number from 1 to {len(options)}, or quit:")) is not None:
        if fold(answer) in ("quit", "q"):
            break
        if fold(answer) in numbers:
            return numbers[fold(answer)]
    return None
