import pytest
import trio

from p2pspite.app.home import setup
from p2pspite.net import discovery
from tests.app.home.visitor import MENU, Visitor


@pytest.fixture(autouse=True)
def lan(monkeypatch):
    """Stands in for the network: call it with the tables that are there now, or with None if it cannot be searched."""
    following = []

    async def follow(show):
        following[:] = [show]
        await trio.sleep_forever()

    monkeypatch.setattr(discovery, "follow", follow)
    monkeypatch.setattr("zeroconf.Zeroconf", lambda **_: pytest.fail("this would have sent multicast"))
    monkeypatch.setattr("getpass.getuser", lambda: "pi")
    monkeypatch.setattr(setup, "DEFAULT_PORT", 0)
    return lambda tables: following[0](tables, True)


@pytest.fixture
async def come(nursery, home):
    """Starts the program, by default as Ann."""

    async def come(settings='name = "Ann"\n', path=home, first=MENU):
        if settings is not None:
            path.mkdir(exist_ok=True)
            (path / "settings.toml").write_text(settings)
        visitor = Visitor(path)
        nursery.start_soon(visitor.run)
        await visitor.reaches(first)
        return visitor

    return come


@pytest.fixture
async def ann(come):
    return await come()
