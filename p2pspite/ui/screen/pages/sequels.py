"""What the closing screen can open from the match's record. Another takes a line in `sequels`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import trio

from p2pspite.app.after_match import check_sections, replay_of, review_of, share_here, verdict_on
from p2pspite.app.story_ import LoggedModel
from p2pspite.peer.player import Over
from p2pspite.protocol.errors import Failure
from p2pspite.text import review
from p2pspite.text.errors import failure
from p2pspite.text.language import _

from ..toolkit.window import Page
from .forms import ReadingPage
from .keys import Hotkey
from .replay import ReplayPage


class Closable(Page, Protocol):
    closed: trio.Event


@dataclass(frozen=True, slots=True)
class Sequel:
    key: str
    label: str
    doing: str  # while it is being made
    make: Callable[[Path], Awaitable[Closable]]
    question: str = ""  # to ask first, if it does more than show something

    async def page(self, record: Path) -> Closable:
        try:
            return await self.make(record)
        except Failure as error:
            return ReadingPage(self.label, [("", [failure(error)])])


def sequels(model: LoggedModel) -> list[Sequel]:
    """None while the record is still being written, and none for whoever keeps no record."""
    if not (isinstance(model.result, Over) and model.result.match_over and model.seated and model.seated.record):
        return []
    return [
        Sequel(Hotkey.REVIEW.key, _("review"), _("Judging every turn…"), _review),
        Sequel(Hotkey.REPLAY.key, _("replay"), _("Checking the record…"), _replay),
        Sequel(Hotkey.SHARE.key, _("share"), _("Making the page…"), _share, _("Write the web page?")),
        Sequel(Hotkey.DETAILS.key, _("details"), _("Checking the record…"), _details),
    ]


async def _replay(record: Path) -> Closable:
    return ReplayPage(await replay_of(record), goes_back=True)


async def _review(record: Path) -> Closable:
    return ReadingPage(_("Review"), review.sections(await review_of(record)))


async def _share(record: Path) -> Closable:
    return ReadingPage(_("Share"), [("", await share_here(record))])


async def _details(record: Path) -> Closable:
    return ReadingPage(_("The details of the check"), check_sections(record, await verdict_on(record)))
