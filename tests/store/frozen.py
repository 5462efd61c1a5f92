"""What the tests of the released formats share."""

import hashlib
import json
import socket


def digest_of(paths):
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths) if path.is_file())).hexdigest()


def exported(cli, record):
    """With each game's count of moves and its withdrawals, as the expectations have them."""
    export = json.loads(cli("export", record).stdout)
    export["moves"] = [len(game["moves"]) for game in export["games"]]
    export["withdrawn"] = [game["withdrawn"] for game in export["games"]]
    return export


def holds(found, expected):
    """Keys may have been added since."""
    if isinstance(expected, dict):
        return all(holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def spare_address():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return f"127.0.0.1:{spare.getsockname()[1]}"
