"""Standard input as a real pipe."""

import os
import sys

import pytest
import trio
import trio.testing

from p2pspite.ui.console import Console


@pytest.fixture
def pipe(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading, encoding="utf-8") as stdin, os.fdopen(writing, "wb", buffering=0) as script:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield script


async def test_a_line_that_comes_later_is_read_and_then_the_end(pipe, nursery):
    async def write():
        await trio.testing.wait_all_tasks_blocked()
        pipe.write("Grüße\r\n".encode())
        pipe.close()

    lines = Console(sys.stdin, sys.stdout)
    nursery.start_soon(write)
    assert [await lines.next_line(), await lines.next_line()] == ["Grüße", None]


async def test_no_thread_is_left_waiting_on_an_empty_pipe(pipe):
    """On Windows it would hold up the loading of numpy, and so `expert`, until the script wrote something."""
    async with trio.open_nursery() as nursery:
        nursery.start_soon(Console(sys.stdin, sys.stdout).next_line)
        await trio.testing.wait_all_tasks_blocked()
        threads = trio.testing.active_thread_count()
        nursery.cancel_scope.cancel()
    assert threads == 0
