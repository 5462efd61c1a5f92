import io
import os
import signal
import sys
import threading

import pytest
import trio

from p2pspite.text.interface import OutputStalled
from p2pspite.ui import console, lines


class Reader(io.RawIOBase):
    """The other end of a pipe. It takes a few bytes at a time, and only while `reading` is set."""

    def __init__(self):
        self.got, self.gone = b"", False
        self.reading, self.called = threading.Event(), threading.Event()

    def writable(self):
        return True

    def write(self, data):
        self.called.set()
        self.reading.wait(60)
        if self.gone:
            raise BrokenPipeError
        self.got += bytes(data[:5])
        return len(data[:5])


@pytest.fixture
def connect(monkeypatch):
    """Called in the test itself, since pytest replaces standard output after the fixtures."""
    reader = Reader()
    stream = io.TextIOWrapper(io.BufferedWriter(reader), encoding="utf-8")

    def connect():
        monkeypatch.setattr(sys, "stdout", stream)
        return reader, console.Output()

    yield connect
    reader.reading.set()


async def test_a_reader_who_pauses_holds_up_no_task_and_then_gets_everything_in_order(connect):
    reader, out = connect()
    async with out.writing(pytest.fail):
        for number in range(50):
            out.say([f"♥ {number}"])
            await trio.to_thread.run_sync(reader.called.wait)
        assert reader.got == b""
        reader.reading.set()
    assert reader.got.decode().splitlines() == [f"♥ {number}" for number in range(50)]


async def test_no_line_is_read_until_the_question_is_out(connect, monkeypatch):
    reader, out = connect()

    async def read():
        return reader.got + b" Yes\n"

    monkeypatch.setattr(lines, "STDOUT", out)
    monkeypatch.setattr(lines, "_read", read)
    async with out.writing(pytest.fail):
        out.write("Ready?")
        reader.reading.set()
        assert await lines.Lines().next() == "Ready? Yes"


async def test_what_came_before_a_failure_is_written(connect):
    reader, out = connect()
    reader.reading.set()
    with pytest.RaisesGroup(LookupError):
        async with out.writing(pytest.fail):
            out.write("last words")
            raise LookupError
    assert reader.got == b"last words"


async def test_past_the_limit_the_work_is_told_and_nothing_more_is_tried(connect, monkeypatch):
    (reader, out), errors = connect(), []
    monkeypatch.setattr(console, "MOST_QUEUED", 100)
    async with out.writing(errors.append):
        for _ in range(11):
            out.write("0123456789")
            await trio.to_thread.run_sync(reader.called.wait)
    assert list(map(type, errors)) == [OutputStalled]
    reader.reading.set()
    out.write("late")
    assert b"late" not in reader.got


async def test_cancelled_work_does_not_wait_for_a_reader_who_has_stopped(connect, autojump_clock):
    reader, out = connect()
    with trio.CancelScope() as scope:
        async with out.writing(pytest.fail):
            out.write("unread")
            scope.cancel()
    assert scope.cancelled_caught and reader.got == b""


async def test_a_broken_pipe_is_reported_unless_the_program_is_leaving(connect):
    (reader, out), errors = connect(), []
    reader.gone = True
    reader.reading.set()
    async with out.writing(errors.append):
        out.write("unread")
    async with (leaving := console.Output()).writing(errors.append):
        leaving.ignore_errors()
        leaving.write("goodbye")
    assert list(map(type, errors)) == [BrokenPipeError]


def test_a_terminal_gets_no_byte_order_marks(connect):
    reader, out = connect()
    sys.stdout.reconfigure(encoding="utf-8-sig")
    reader.reading.set()
    out.write("one ")
    out.write("two")
    assert reader.got == b"one two"


# Once it is seated, the program has more to say than a pipe holds.
TALKATIVE = """
from p2pspite.ui import jsonlines
def padded(event, real=jsonlines._print):
    real(event | {"padding": " " * 2_000_000 * (event["event"] == "seated")})
jsonlines._print = padded
"""


@pytest.mark.skipif(os.name == "nt", reason="signals")
def test_a_host_that_nobody_reads_plays_on_and_leaves_on_a_signal(start, tmp_path):
    host = start(tmp_path / "a", "host", "--bind", "127.0.0.1", "--port", "0", "--bot", "easy", prelude=TALKATIVE)
    guest = start(tmp_path / "b", "join", f"127.0.0.1:{host.next('listening')['port']}")
    guest.next("turn")
    host.process.send_signal(signal.SIGTERM)
    assert guest.next("link")["state"] == "left"
    assert (host.process.wait(), host.process.stderr.read()) == (0, "")


def test_a_reader_who_leaves_ends_the_program_with_one_sentence(start, home):
    player = start(home, "play", "--against", "easy")
    player.next("turn")
    player.process.stdout.close()
    player.send("hand")
    (sentence,) = player.process.stderr.readlines()
    assert player.process.wait() == 1 and "has closed it" in sentence


def test_a_player_whose_reader_leaves_still_says_goodbye(start, tmp_path):
    host = start(tmp_path / "a", "host", "--bind", "127.0.0.1", "--port", "0", "--bot", "easy")
    guest = start(tmp_path / "b", "join", f"127.0.0.1:{host.next('listening')['port']}")
    assert host.next("link")["state"] == "up"
    guest.next("turn")
    guest.process.stdout.close()
    guest.send("hand")
    assert (host.next("link")["state"], guest.process.wait()) == ("left", 1)
