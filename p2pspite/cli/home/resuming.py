"""Going on with an unfinished match, or giving it up."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import trio

from p2pspite.net.errors import CannotListen, OtherMatch, OtherTable, WithdrawalUnconfirmed
from p2pspite.peer import start
from p2pspite.peer.runtime import Runtime
from p2pspite.store.matches import StoredSeat
from p2pspite.store.order import newest_first
from p2pspite.text.home import refusal
from p2pspite.text.language import _
from p2pspite.ui.forms import Action, Form, Text

from .. import unfinished
from ..boundary import ungrouped
from .evening import Evening, attempt


async def waiting(evening: Evening, kind: str | None = None) -> StoredSeat | None:
    """The newest match that can be taken up, in this role or in any."""

    def find() -> StoredSeat | None:
        with attempt():  # a folder that cannot be read is reported when something is done with it
            return unfinished.newest(evening.folder, kind)
        return None

    return await trio.to_thread.run_sync(find)


async def last_played(evening: Evening) -> Path | None:
    with attempt():
        return next(iter(await trio.to_thread.run_sync(newest_first, evening.folder)), None)
    return None


async def resume(evening: Evening, match: StoredSeat | None, address: str = "") -> bool:
    """False if the player goes back. With no `match`, it fails with the reason why none is waiting."""
    record = match.record if match else None
    password = await _watchers_password(evening, match) if match else ""
    if password is None:
        return False

    async def take_up(port: int | None) -> None:
        signer = await trio.to_thread.run_sync(start.resume_signer, Runtime(evening.folder), record)
        try:
            if address:
                start.redirect(signer, address)
            if port:
                signer.move_to(replace(signer.endpoint, port=port))
            pace = evening.ui.computer_pace
            await evening.sit(lambda player: start.resume(player, signer, pace, password or None, can_ask=True))
        finally:
            signer.close()  # a session that could not start has not done it

    try:
        with ungrouped():
            await take_up(None)
    except CannotListen as error:
        if not error.free_port:
            raise
        await take_up(error.free_port)
    except (OtherMatch, OtherTable, WithdrawalUnconfirmed) as error:
        if not (match and await abandon(evening, match, refusal(error))):
            raise
    return True


async def _watchers_password(evening: Evening, match: StoredSeat) -> str | None:
    """A match does not keep it, and the last set-up's may be that of another table, with other guests."""
    endpoint, typed = match.state.endpoint, [""]
    if not (endpoint.kind == "host" and endpoint.locked and endpoint.watchers):
        return ""

    def form() -> Form:
        about, blank, set_ = _("Only watchers need it."), _("nobody can watch"), partial(typed.__setitem__, 0)
        row = Text("password", _("Password"), about, typed[0], set_, blank, submits=True)
        return Form(unfinished.resume_label(match), [row])

    return typed[0].strip() if await evening.interface.ask(form, "password") else None


async def offer_first(evening: Evening, kind: str) -> bool:
    """People choose Host or Join again after a crash. Whether they want a new table after all."""
    if not (match := await waiting(evening, kind)):
        return True
    while answer := await evening.interface.ask(partial(unfinished.offer, match, kind)):
        if answer == "resume":
            if await resume(evening, match):
                return False
        elif answer == "fresh" or await abandon(evening, match):
            return True
    return False


async def abandon(evening: Evening, match: StoredSeat, why: str = "") -> bool:
    """False if the player would rather keep it."""
    question = unfinished.before_abandoning(match)
    rows = [
        Action("keep", _("Keep the match")),
        Action("abandon", _("Abandon it for good"), _("Its record stays. Nobody else is told.")),
    ]
    if await evening.interface.ask(lambda: Form(_("Abandon the match?"), rows, [question], warning=why)) != "abandon":
        return False
    await trio.to_thread.run_sync(match.abandon)
    return True
