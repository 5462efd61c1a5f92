"""Looking back at a match from an interface: in a thread, which stops when nobody waits for it any more."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import trio

from p2pspite.protocol.printable import printable
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.match_review import Review, review_record
from p2pspite.review.timeline import Replay, replay_record
from p2pspite.store import verdicts
from p2pspite.text.language import _
from p2pspite.text.verdict import checklist

from .forms import Section


async def verdict_on(record: Path) -> Verdict:
    return await trio.to_thread.run_sync(verdicts.check, record, [unless_cancelled], abandon_on_cancel=True)


def check_sections(record: Path, verdict: Verdict, warnings: Sequence[str] = ()) -> list[Section]:
    """What `verify` prints, with the finding first, since a page may have to be scrolled."""
    path, *checks, finding = (line.strip() for line in checklist(record, verdict))
    parts = [*warnings, finding], checks, [_("The record is {path}").format(path=path)]
    return [("", lines) for lines in parts if lines]


async def replay_of(record: Path) -> Replay:
    return await trio.to_thread.run_sync(replay_record, record, [unless_cancelled], abandon_on_cancel=True)


async def review_of(record: Path) -> Review:
    work = partial(review_record, record, [unless_cancelled], unless_cancelled)
    return await trio.to_thread.run_sync(work, abandon_on_cancel=True)


async def share_here(record: Path) -> list[str]:
    """Write the page into the working folder. Gives what to say of it."""
    from p2pspite.text.shared_page import caveat
    from p2pspite.ui.web import make_page

    page = await trio.to_thread.run_sync(make_page, record, [unless_cancelled], abandon_on_cancel=True)
    saved = await trio.to_thread.run_sync(lambda: page.save(Path()).absolute())
    lines = [_("The page is {path}").format(path=printable(str(saved)))]
    lines.append(_("Send it to anybody: it opens in a browser, with no network and no p2pspite."))
    return [*lines, *([caveat(page.verdict)] if page.verdict.status != "fair" else [])]


def unless_cancelled(*_progress: object) -> None:
    """As an observer in a thread, it stops long work that nobody waits for any more."""
    trio.from_thread.check_cancelled()
