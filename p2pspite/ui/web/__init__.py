"""A match as one HTML file, which needs no network and no p2pspite."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from p2pspite.protocol.printable import short
from p2pspite.protocol.verdict import Observer, Verdict
from p2pspite.review.bare_game import ScriptCollector
from p2pspite.review.checks import Unsound, ends_unconfirmed
from p2pspite.review.match_review import MatchProgress, review_of
from p2pspite.store import files, verdicts

from .document import BEGINNING, document
from .match_data import match_data
from .steps import MomentCollector


@dataclass(frozen=True, slots=True)
class SharedPage:
    verdict: Verdict
    html: bytes

    @property
    def name(self) -> str:
        assert self.verdict.header
        return f"p2pspite-{short(self.verdict.header.match_id)}.html"

    def save(self, target: Path) -> Path:
        """To a file, or into a folder under its `name`. Gives the file."""
        return files.save_page(target, self.name, self.html, BEGINNING.encode())


def make_page(
    record: Path, observers: Sequence[Observer] = (), progress: MatchProgress = lambda *_: None
) -> SharedPage:
    """Of a damaged record it shows the sound part. Raises Unsound if not even the header is."""
    moments, finished = MomentCollector(), ScriptCollector()
    verdict = verdicts.check(record, [*observers, moments.watch, finished.watch])
    if not verdict.header:
        raise Unsound(record, verdict)
    review = review_of(verdict, finished.scripts, ends_unconfirmed(verdict), progress)  # for any reader
    return SharedPage(verdict, document(review, match_data(review, moments.games())).encode())
