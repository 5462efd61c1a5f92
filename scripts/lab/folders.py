"""A duel's seat as a data folder, as if a real peer had played it so far."""

from pathlib import Path

from p2pspite.protocol.entries import envelope_of
from p2pspite.store import files, seed_file
from p2pspite.store.folder import Folder, seed_path
from p2pspite.store.identity import identity_of
from p2pspite.store.seed_file import Endpoint, SeatState

from .duel import Duel


def folder_of(duel: Duel, seat: int, path: Path, port: int = 21104) -> Path:
    """Returns the record."""
    folder = Folder(path)
    identity_of(folder, lambda _: duel.private_key(seat))
    record = folder.record(duel.header.match_id, seat)
    record.write_bytes(duel.record())
    mark = next((signed for signed in reversed(duel.log) if envelope_of(signed).seat == seat), b"")
    endpoint = Endpoint("guest" if seat else "host", "127.0.0.1", port)
    files.replace(
        seed_path(record), seed_file.encode(SeatState(endpoint, duel.referee.game.number, duel.seed(seat), mark))
    )
    return record
