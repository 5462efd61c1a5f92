import io
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from p2pspite.cli import main
from scripts.lab.process import seeded_command

pytestmark = pytest.mark.slow

RECORD = str(Path(__file__).parents[1] / "vectors" / "game.spite")
COMMANDS = [
    ["--help"],
    ["--version"],
    ["play", "--help"],
    ["rules"],
    ["history"],
    ["history", "--json"],
    ["learn"],
    ["play", "--ui", "json"],
    ["host", "--bind", "127.0.0.1", "--port", "0", "--no-announce"],
    ["verify", __file__],
    ["verify", "--json", __file__],
]


class Broken(io.RawIOBase):
    def __init__(self, error):
        self.error = error

    def writable(self):
        return True

    def write(self, data):
        raise self.error


@pytest.fixture
def run(monkeypatch):
    """Runs a command in this process, with no standard input, and gives its exit code and what it said."""

    def run(arguments, **streams):
        streams = {"stdin": None, "stdout": io.StringIO(), "stderr": io.StringIO()} | streams
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            for name, stream in streams.items():
                patch.setattr(sys, name, stream)
            main(arguments, prog_name="p2pspite")
        return ended.value.code, streams["stderr"].getvalue() if isinstance(streams["stderr"], io.StringIO) else None

    return run


@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda words: " ".join(words[:2]).replace(__file__, "FILE"))
@pytest.mark.parametrize(
    ("error", "words"), [(OSError(28, "?"), "No space left"), (BrokenPipeError(32, "?"), "has closed it")]
)
def test_output_that_cannot_be_written_is_one_sentence_and_no_verdict(run, arguments, error, words):
    code, said = run(arguments, stdout=io.TextIOWrapper(Broken(error)))
    assert (code, said.count("\n")) == (4 if arguments[0] == "verify" else 1, 1) and words in said


@pytest.mark.skipif(os.name == "nt", reason="its null device passes for a terminal")
def test_closed_output_is_a_failure_but_for_verify_whose_exit_code_is_its_answer(run):
    code, said = run(["rules"], stdout=None)
    assert code == 1 and "Standard output is closed" in said
    assert run(["verify", RECORD], stdout=None) == (0, "")


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(("arguments", "code"), [(["rules"], 0), (["resume"], 1), (["rules", "--payoff", "1"], 2)])
def test_a_message_that_cannot_be_written_leaves_the_exit_code_as_it_is(run, arguments, code, closed):
    out = io.StringIO()
    assert run(arguments, stdout=out, stderr=None if closed else io.TextIOWrapper(Broken(OSError(28, "?"))))[0] == code
    assert "Error" not in out.getvalue()


def test_closed_input_is_the_end_of_input(run):
    assert run(["replay", RECORD]) == (0, "")


def test_redirected_output_and_messages_are_utf_8_whatever_the_code_page(run, monkeypatch, tmp_path):
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="cp1252") for _ in range(2))
    monkeypatch.setenv("P2PSPITE_HOME", str(tmp_path / "سارا"))
    run(["history"], stdout=out)
    run(["resume"], stderr=err)
    assert "سارا".encode() in out.buffer.getvalue() and "سارا".encode() in err.buffer.getvalue()


def test_piped_input_is_utf_8_whatever_the_code_page(run, tmp_path):
    (tmp_path / "typed").write_bytes("say سلام\n".encode())
    out = io.StringIO()
    with (tmp_path / "typed").open(encoding="cp1252") as typed:
        run(["play", "--ui", "json", "--against", "easy"], stdin=typed, stdout=out)
    assert [event["text"] for event in map(json.loads, out.getvalue().splitlines()) if "text" in event] == ["سلام"]


def full_pipe():
    """Its writing end does not block."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with pytest.raises(BlockingIOError):
        for _ in range(10_000):
            os.write(writing, b"\0" * 4096)
    return reading, writing


@pytest.mark.skipif(os.name == "nt", reason="pipes that do not block")
def test_a_full_pipe_that_does_not_block_is_waited_for(run, monkeypatch):
    reading, writing = full_pipe()
    got, real = [], select.select
    with os.fdopen(reading, "rb") as source:
        reader = threading.Thread(target=lambda: got.append(source.read()))
        monkeypatch.setattr(select, "select", lambda *lists: (reader.ident or reader.start(), real(*lists))[1])
        with os.fdopen(writing, "w") as out:
            assert run(["--version"], stdout=out) == (0, "")
        reader.join()
    assert got[0].lstrip(b"\0").startswith(b"p2pspite ")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_real_export_to_a_full_disk_is_one_sentence():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "p2pspite", "export", RECORD], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "No space left" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="signals")
def test_a_host_in_plain_mode_plays_on_and_leaves_on_a_signal_with_both_its_streams_unread(start, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    reading, writing = full_pipe()
    os.set_blocking(writing, True)
    arguments = f"host --bind 127.0.0.1 --port {port} --no-announce --bot easy --ui plain".split()
    # It says on a third stream when it listens, since the other two are full.
    prelude = "from p2pspite.ui.console import Console as O\nO.say = lambda s, t, r=O.say: (r(s, t), os.write(0, b'.'))"
    told, telling = os.pipe()
    with subprocess.Popen(
        [*seeded_command(1, prelude), *arguments], stdin=telling, stdout=writing, stderr=writing
    ) as host:
        try:
            os.close(telling)
            os.read(told, 1)
            guest = start(tmp_path / "guest", "join", f"127.0.0.1:{port}")
            guest.next("turn")
            host.send_signal(signal.SIGTERM)
            assert (guest.next("link")["state"], host.wait(60)) == ("left", 0)
        finally:
            host.kill()
            for descriptor in (reading, writing, told):
                os.close(descriptor)
