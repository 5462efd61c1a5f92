"""Going on with an unfinished match, or giving it up."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import trio

from p2pspite.app.after_match import doing, unless_cancelled
from p2pspite.app.companions import Party
from p2pspite.app.forms import Action, Form, Text, wait_for
from p2pspite.app.match_model import Model
from p2pspite.app.run_context import AppState, attempt
from p2pspite.net.errors import CannotListen, OtherMatch, OtherTable, WithdrawalUnconfirmed
from p2pspite.peer import start
from p2pspite.peer.player import Player
from p2pspite.peer.signer import Signer
from p2pspite.protocol.errors import ungrouped
from p2pspite.protocol.printable import short
from p2pspite.store import matches
from p2pspite.store.matches import StoredSeat
from p2pspite.store.order import newest_first
from p2pspite.tasks import in_thread
from p2pspite.text.home import refusal
from p2pspite.text.language import _
from p2pspite.text.names import opponents_of

LONG_RECORD = 2**19  # bytes, which may take a second to go through


async def waiting(app: AppState, kind: str | None = None) -> StoredSeat | None:
    """The newest match that can be taken up, in this role or in any."""

    def find() -> StoredSeat | None:
        with attempt():  # a folder that cannot be read is reported when something is done with it
            return next(
                (one for one in matches.unfinished(app.folder) if kind in (None, one.state.endpoint.kind)), None
            )
        return None

    return await trio.to_thread.run_sync(find)


async def last_played(app: AppState) -> Path | None:
    with attempt():
        return next(iter(await trio.to_thread.run_sync(newest_first, app.folder)), None)
    return None


async def resume(
    app: AppState, match: StoredSeat | None, address: str | None = None, password: str | None = None
) -> bool:
    """False if the player goes back. With no `match`, it fails with the reason why none is waiting."""
    record = match.record if match else None
    if match and not password and (password := await _watchers_password(app, match)) is None:
        return False

    async def take_up(port: int | None) -> bool:
        work = partial(trio.to_thread.run_sync, start.resume_signer, app.runtime, record, [unless_cancelled])
        is_long = match and match.record.stat().st_size > LONG_RECORD
        if not (signer := await (wait_for(app.interface, _("Resume"), doing("verify"), work) if is_long else work())):
            return False
        try:
            if address:
                start.redirect(signer, address, lambda: app.relay)
            if port:
                signer.move_to(replace(signer.endpoint, port=port))
            await sit_again(app, signer, password or None)
        finally:
            signer.close()  # a session that could not start has not done it
        return True

    try:
        with ungrouped():
            return await take_up(None)
    except CannotListen as error:
        if not error.free_port:
            raise
        return await take_up(error.free_port)
    except (OtherMatch, OtherTable, WithdrawalUnconfirmed) as error:
        if not (match and await abandon(app, match, refusal(error))):
            raise
    return True


async def sit_again(app: AppState, signer: Signer, password: str | None) -> None:
    """With everybody who was at this machine. If its owner has withdrawn, even the `signer` is a companion's."""
    header, own = signer.header, signer.endpoint.companion
    seat = StoredSeat(signer.runtime.folder, signer.record, header, signer.seat)
    others = [(other, companion) for other, companion in seat.neighbours if companion]

    async def come_back(other: StoredSeat, player: Player, _name: str) -> None:
        theirs = signer if other is seat else await in_thread(start.take_up, app.runtime, other)
        theirs.move_to(replace(signer.endpoint, companion=theirs.endpoint.companion))
        await start.resume(player, theirs, 0)

    async def way(player: Player) -> None:
        for other, companion in [*others, *([(seat, own)] if own else [])] if signer.endpoint.kind == "guest" else ():
            app.company.run_beside(companion, header.names[other.seat], partial(come_back, other))
        if not own:
            await start.resume(player, signer, app.ui.computer_pace, password, app.ui.can_ask, app.company.seat)

    await app.sit(way, Party(returning=[*(companion for _other, companion in others), *filter(None, [own])]))


async def _watchers_password(app: AppState, match: StoredSeat) -> str | None:
    """A match does not keep it, and the last set-up's may be that of another table, with other guests."""
    endpoint, typed = match.state.endpoint, [""]
    if not (endpoint.kind == "host" and endpoint.locked and endpoint.watchers) or endpoint.relay:
        return ""

    def form() -> Form:
        about, blank, set_ = _("Only watchers need it."), _("nobody can watch"), partial(typed.__setitem__, 0)
        row = Text("password", _("Password"), about, typed[0], set_, blank, submits=True)
        return Form(resume_label(match), [row])

    return typed[0].strip() if await app.interface.ask(form, "password") else None


async def offer_first(app: AppState, kind: str, address: str | None = None, password: str | None = None) -> bool:
    """People choose Host or Join again after a crash. Whether they want a new table after all."""
    if not (app.ui.attended and (match := await waiting(app, kind))):
        return True
    fresh = _("Open a new table") if kind == "host" else _("Join a new table")
    rows = [
        Action("resume", resume_label(match)),
        Action("fresh", fresh, _("The unfinished match is kept.")),
        Action("abandon", _("Abandon that match for good")),
    ]
    while answer := await app.interface.ask(lambda: Form(_("You have an unfinished match."), rows, logo=True)):
        if answer == "resume":
            if await resume(app, match, address, password):
                return matches.is_abandoned(match.folder, match.header.match_id, [match.seat]) and not app.model.seated
        elif answer == "fresh" or await abandon(app, match):
            return True
    return False


async def abandon(app: AppState, match: StoredSeat, why: str = "") -> bool:
    """False if the player would rather keep it."""
    question = before_abandoning(match)
    rows = [
        Action("keep", _("Keep the match")),
        Action("abandon", _("Abandon it for good"), _("Its record stays. Nobody else is told.")),
    ]
    if await app.interface.ask(lambda: Form(_("Abandon the match?"), rows, [question], warning=why)) != "abandon":
        return False
    await trio.to_thread.run_sync(match.abandon)
    app.model = Model()  # nothing is to be said of going on with it
    return True


def resume_label(match: StoredSeat) -> str:
    return _("Resume the match against {names}").format(**facts_of(match))


def before_abandoning(match: StoredSeat) -> str:
    return _("Abandon match {id} against {names}? It can never be resumed.").format(**facts_of(match))


def facts_of(match: StoredSeat) -> dict[str, str]:
    return {"id": short(match.header.match_id), "names": opponents_of(match.seat, match.header)}
