"""What is offered and asked about an unfinished match, by the commands and the home screen alike."""

from p2pspite.app.forms import Action, Form
from p2pspite.protocol.printable import short
from p2pspite.store import matches
from p2pspite.store.folder import Folder
from p2pspite.store.matches import StoredSeat
from p2pspite.text.language import _, all_of
from p2pspite.text.names import opponents_of


def newest(folder: Folder, kind: str | None = None) -> StoredSeat | None:
    """Of those that can be taken up, in this role or in any."""
    return next((one for one in matches.unfinished(folder) if kind in (None, one.state.endpoint.kind)), None)


def offer(match: StoredSeat, kind: str) -> Form:
    """For whoever hosts or joins again after a crash."""
    fresh = _("Open a new table") if kind == "host" else _("Join a new table")
    rows = [
        Action("resume", resume_label(match)),
        Action("fresh", fresh, _("The unfinished match is kept.")),
        Action("abandon", _("Abandon that match for good")),
    ]
    return Form(_("You have an unfinished match."), rows, logo=True)


def resume_label(match: StoredSeat) -> str:
    return _("Resume the match against {names}").format(**facts_of(match))


def before_abandoning(match: StoredSeat) -> str:
    return _("Abandon match {id} against {names}? It can never be resumed.").format(**facts_of(match))


def facts_of(match: StoredSeat) -> dict[str, str]:
    return {"id": short(match.header.match_id), "names": all_of(opponents_of(match.seat, match.header))}
