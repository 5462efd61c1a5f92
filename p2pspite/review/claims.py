"""An ending that the losers have not signed is only its signer's word, except in the record that was written here."""

from contextlib import suppress
from pathlib import Path

from p2pspite.protocol.verdict import Verdict
from p2pspite.store.errors import StoreError
from p2pspite.store.folder import Folder
from p2pspite.store.identity import existing_identity
from p2pspite.store.location import NoHome


def ends_unconfirmed(verdict: Verdict) -> bool:
    """Of the last game, whether or not it ends the match. The earlier ones have all their seeds."""
    if not (verdict.header and verdict.games and (outcome := verdict.games[-1].outcome)):
        return False
    if outcome == verdict.result:
        return bool(verdict.unconfirmed)
    game = verdict.games[-1]
    signers = {outcome.conceded, *game.out, *(seat for seat, seed in enumerate(game.seeds) if seed)}
    return any(signers.isdisjoint(team) for team in verdict.header.rules.seats.teams if team != outcome.winners)


def is_claim(record: Path, verdict: Verdict) -> bool:
    """It ends unconfirmed, and is somebody else's."""
    return ends_unconfirmed(verdict) and not _is_own(record, verdict)


def _is_own(record: Path, verdict: Verdict) -> bool:
    with suppress(NoHome, StoreError, OSError):
        if (header := verdict.header) and (identity := existing_identity(folder := Folder.usual())):
            seats = (seat for seat, player in enumerate(header.players) if player.key == identity.key)
            return record.resolve() in (folder.record(header.match_id, seat).resolve() for seat in seats)
    return False
