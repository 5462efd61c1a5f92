"""The network that turns the inputs of an ending into a chance of winning. Importing this loads numpy.

Its two hidden layers are worked out in whole numbers, small enough to be exact, so no processor or library can add
them up differently. scripts/bots/train_expert.py writes the weights, layer by layer, as little-endian 16-bit numbers.
"""

import os
from collections.abc import Sequence
from functools import cache
from importlib import resources
from itertools import chain

from .inputs import INPUTS

# OpenBLAS reads this as it loads, and would otherwise start a thread and take memory for each core. It is unset again
# so that programs which the arena starts do not inherit it.
_THREADS = "OPENBLAS_NUM_THREADS"
_chosen = _THREADS in os.environ
os.environ.setdefault(_THREADS, "1")
import numpy as np  # noqa: E402
from numpy.typing import NDArray  # noqa: E402

if not _chosen:
    os.environ.pop(_THREADS, None)

FILE = "expert.bin"
WIDE, NARROW = 192, 32
WEIGHTS = INPUTS * WIDE + WIDE * NARROW + NARROW + 2 * NARROW
ONE = 4096  # a weight of 1
_BATCH = 16  # endings at once; more would only take memory

_Reals = NDArray[np.float64]


def outputs(endings: Sequence[tuple[int, ...]]) -> list[list[float]]:
    """For the inputs that are on at each ending, the two numbers that `win_chance` makes a chance of."""
    first, second, bias, last = _layers()
    found: list[list[float]] = []
    for start in range(0, len(endings), _BATCH):
        batch = endings[start : start + _BATCH]
        width = max(map(len, batch))
        padded = chain.from_iterable(inputs + (INPUTS,) * (width - len(inputs)) for inputs in batch)
        on = np.fromiter(padded, np.intp, len(batch) * width).reshape(-1, width)
        wide = np.maximum(first.take(on.T, axis=0).sum(axis=0, dtype=np.int32), 0)
        narrow = np.maximum(wide @ second + bias, 0)
        found += (narrow @ last / ONE**3).tolist()
    return found


def weights() -> NDArray[np.int16]:
    return np.frombuffer(resources.files(__package__).joinpath(FILE).read_bytes(), "<i2")


@cache
def _layers() -> tuple[NDArray[np.int32], _Reals, _Reals, _Reals]:
    first = weights()[: INPUTS * WIDE]
    second, bias, last = np.split(weights()[INPUTS * WIDE :].astype(np.float64), np.cumsum([WIDE * NARROW, NARROW]))
    rows = np.zeros((INPUTS + 1, WIDE), np.int32)  # the last is for padding
    rows[:INPUTS] = first.reshape(INPUTS, WIDE)
    return rows, second.reshape(WIDE, NARROW), bias * ONE, last.reshape(2, NARROW).T
