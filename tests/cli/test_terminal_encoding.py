import os
import sys

import pytest

from p2pspite.store import settings_file
from p2pspite.ui import console as ours

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="no pseudo-terminals")


@pytest.mark.parametrize(("encoding", "name"), [("iso8859-15", "Jürgen Œ€"), ("koi8-r", "Юра"), ("utf-8", "Jürgen")])
async def test_a_terminal_is_read_in_the_encoding_that_it_is_written_in(encoding, name):
    master, slave = os.openpty()
    with os.fdopen(master, "wb", buffering=0) as keyboard, os.fdopen(slave, encoding=encoding) as stdin:
        keyboard.write(f"{name}\n".encode(encoding))
        assert await ours.Console(stdin, sys.stdout).next_line() == name


@pytest.mark.slow
@pytest.mark.parametrize(("encoding", "name"), [("iso8859-15", "Jürgen Œ€"), ("euc-jp", "花子"), ("utf-8", "Юра")])
def test_the_screen_reads_it_so_too_where_it_draws_in_ascii(tmp_path, encoding, name):
    from scripts.lab.console import Console

    with Console(tmp_path, LC_ALL="C", PYTHONIOENCODING=encoding) as console:
        console.wait_for("Your name")
        console.send(f"{name} Smith", encoding)
        console.wait_for("Smith")
        console.send("\r")
        console.wait_for("Learn the game")
    assert settings_file.load(tmp_path / "settings.toml").name == f"{name} Smith"
