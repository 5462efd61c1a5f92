import socket

import pytest

from scripts.lab.process import PATIENCE


@pytest.mark.parametrize(("version", "advice"), [(2, "Upgrade the other"), (4, "Upgrade this one")])
def test_a_watcher_is_told_who_has_to_upgrade(start, home, version, advice):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        watcher = start(home, "watch", f"127.0.0.1:{server.getsockname()[1]}")
        with server.accept()[0] as caller:
            caller.sendall(b"p2pspite" + version.to_bytes(2) * 2 + b"\r\n")
            assert watcher.finish() == 1
    assert advice in watcher.errors
