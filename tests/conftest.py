import itertools
import os
import random
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from p2pspite.cli import main
from p2pspite.review import judgement, replies
from p2pspite.text import locales
from scripts.lab.duel import Duel
from scripts.lab.process import Peer, seeded_command

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

if sys.platform == "win32":
    # These need a pseudo-terminal.
    collect_ignore = ["ui/screen/test_playing.py", "ui/plain/test_terminal.py", "app/home/test_on_a_terminal.py"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("P2PSPITE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("P2PSPITE_PASSWORD", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    """Whatever the machine's locale is, and whatever an earlier test has chosen."""
    monkeypatch.setenv("LANGUAGE", "en")
    locales.use_browser(False)
    locales.choose("en")


@pytest.fixture(autouse=True)
def seeded(request, monkeypatch):
    monkeypatch.setattr(os, "urandom", random.Random(request.node.nodeid).randbytes)


@pytest.fixture(scope="session")
def finished():
    """A whole short game. Shared, so fork it before changing it."""
    return Duel().finish()


@pytest.fixture
def start(request):
    """Starts a real process with `--ui json`, and kills it when the test ends."""
    numbers = itertools.count()
    with ExitStack() as peers:
        yield lambda home, *arguments, prelude="": peers.enter_context(
            Peer(seeded_command(f"{request.node.name} {next(numbers)}", prelude), home, *arguments)
        )


@pytest.fixture
def cli():
    """Runs a command that needs no terminal and no input, in this process."""
    program = SimpleNamespace(main=main, name="p2pspite")
    return lambda *arguments, input=None: CliRunner().invoke(
        program, [*map(str, arguments)], input, catch_exceptions=False
    )


@pytest.fixture(autouse=True)
def few_deals(request, monkeypatch):
    if not request.node.get_closest_marker("all_deals"):
        monkeypatch.setattr(replies, "MOST_DEALS", 2)
        monkeypatch.setattr(judgement, "MOVES_FOR_A_WORKER", 10**9)  # which would not know of that
