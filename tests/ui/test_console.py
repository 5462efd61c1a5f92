import io
import os
import signal
import sys
import threading

import pytest
import trio

from p2pspite.text.system import OutputFailed, OutputStalled
from p2pspite.ui import console
from p2pspite.ui.streams import standard_streams
from tests.ui.typist import Typist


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
    reader = Reader()

    def connect():
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stream)
            with standard_streams(output_may_be_closed=False):
                return reader, Typist(sys.stdout)

    stream = io.TextIOWrapper(io.BufferedWriter(reader), encoding="utf-8")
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


async def test_no_line_is_read_until_the_question_is_out(connect):
    reader, out = connect()

    out.type("Yes")
    async with out.writing(pytest.fail):
        out.write("Ready?")
        reader.reading.set()
        assert (await out.next_line(), reader.got) == ("Yes", b"Ready?")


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
    async with (leaving := connect()[1]).writing(errors.append):
        leaving.ignore_errors()
        leaving.write("goodbye")
    assert list(map(type, errors)) == [OutputFailed]


async def test_a_line_ending_or_a_letter_split_between_reads_is_read_once():
    typist = Typist()
    for chunk in (b"one\r", b"\n\xe2\x99", b"\xa5\r", b"\r", b"last", None, None):
        typist.type(chunk)
    assert [await typist.next_line() for _ in range(5)] == ["one", "♥", "", "last", None]


def test_a_terminal_gets_no_byte_order_mark_with_each_write(monkeypatch):
    (reader := Reader()).reading.set()
    reader.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BufferedWriter(reader), encoding="utf-8-sig"))
    with standard_streams(output_may_be_closed=False):
        out = Typist(sys.stdout)
        out.write("one ")
        out.write("two")
    assert reader.got.decode("utf-8-sig") == "one two"


# Once it is seated, the program has more to say than a pipe holds.
TALKATIVE = """
from p2pspite.ui.json_player import JsonPlayer
def padded(self, event, real=JsonPlayer.emit, **facts):
    real(self, event, **facts, padding=" " * 2_000_000 * (event == "seated"))
JsonPlayer.emit = padded
"""


@pytest.mark.skipif(os.name == "nt", reason="signals")
@pytest.mark.slow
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


@pytest.mark.slow
def test_a_player_whose_reader_leaves_still_says_goodbye(start, tmp_path):
    host = start(tmp_path / "a", "host", "--bind", "127.0.0.1", "--port", "0", "--bot", "easy")
    guest = start(tmp_path / "b", "join", f"127.0.0.1:{host.next('listening')['port']}")
    assert host.next("link")["state"] == "up"
    guest.next("turn")
    guest.process.stdout.close()
    guest.send("hand")
    assert (host.next("link")["state"], guest.process.wait()) == ("left", 1)
