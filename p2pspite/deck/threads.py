"""Sharing group arithmetic between two threads. libsodium releases the GIL, and results never depend on timing."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_helpers = ThreadPoolExecutor(max_workers=2, thread_name_prefix="group")
_WORTH_SHARING = 4  # handing work over costs about as much as one multiplication


def in_halves(work: Callable[[Sequence[T]], R], items: Sequence[T]) -> list[R]:
    """The results of `work` on consecutive parts of `items`. `work` must not call this in turn."""
    if len(items) < _WORTH_SHARING:
        return [work(items)]
    middle = len(items) // 2
    first = _helpers.submit(work, items[:middle])
    second = work(items[middle:])
    return [first.result(), second]


def each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`map`, on two threads."""
    return [result for half in in_halves(lambda part: list(map(work, part)), items) for result in half]
