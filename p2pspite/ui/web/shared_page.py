"""The page's files and a match, joined into one HTML document.

The result and the verdict are plain HTML, since the previews of many phones and mail programs run no script. The rest
is drawn from one block of JSON. The policy lets the page load nothing, and run only its own script and style.
"""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template

from p2pspite.protocol.printable import short
from p2pspite.protocol.scripts import ScriptCollector
from p2pspite.protocol.verdict import Observer, Verdict
from p2pspite.review.checks import Unsound, ends_unconfirmed, reader_of
from p2pspite.review.judgement import MatchProgress, Review, review_games
from p2pspite.review.timeline import StepCollector
from p2pspite.store import files, verdicts
from p2pspite.text import shared_page
from p2pspite.text.language import _
from p2pspite.text.review import notes

from . import read
from .match_data import match_data

BEGINNING = "<!doctype html>\n<!-- p2pspite share -->\n"  # by which a file is known to be such a page
SCRIPTS = ("cards.js", "board.js", "steps.js", "chances.js", "check.js", "replay.js")


def joined_script() -> str:
    return "".join(line for name in SCRIPTS for line in read(name).splitlines(True) if not line.startswith("import "))


def document(review: Review, data: Mapping[str, object]) -> str:
    verdict = review.verdict
    style, script = "".join(map(read, ("cards.css", "board.css", "page.css"))), joined_script()
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "style-src-attr 'unsafe-inline'; "  # a browser that saves the page again writes the cards' places so
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    texts = shared_page.labels(verdict, dealt=bool(data["games"])) | {"status": verdict.status}
    return BEGINNING + Template(read("page.html")).substitute(
        {key: escape(text) for key, text in texts.items()},
        result=_paragraphs(shared_page.result(verdict)),
        verdict=_paragraphs(shared_page.finding(verdict)),
        notes=_paragraphs([notes(review)]),
        aim=_paragraphs(shared_page.aim(verdict)),
        games="".join(
            f'<li><a href="#{number + 1}-1">{_paragraphs(told, "span")}</a></li>'
            for number, told in shared_page.games(verdict)
        ),
        limits=_paragraphs(shared_page.limits()),
        facts=_paragraphs(shared_page.facts(verdict)),
        policy=policy,
        shapes=read("shapes.svg"),
        style=style,
        script=script,
        # Only a "<" can end a script element, or change how the rest of one is parsed.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _paragraphs(sentences: Iterable[str], tag: str = "p") -> str:
    return "".join(f"<{tag}>{escape(sentence)}</{tag}>" for sentence in sentences)


@dataclass(frozen=True, slots=True)
class SharedPage:
    verdict: Verdict
    html: bytes

    @property
    def name(self) -> str:
        assert self.verdict.header
        return f"p2pspite-{short(self.verdict.header.match_id)}.html"

    @property
    def about(self) -> list[str]:
        """What to tell whoever has asked for it."""
        lines = [_("Send it to anybody: it opens in a browser, with no network and no p2pspite.")]
        return lines if self.verdict.status == "fair" else [*lines, shared_page.caveat(self.verdict)]

    def save(self, target: Path) -> Path:
        """To a file, or into a folder under its `name`. Gives the file."""
        return files.save_page(target, self.name, self.html, BEGINNING.encode())


def make_page(
    record: Path, observers: Sequence[Observer] = (), progress: MatchProgress = lambda *_: None
) -> SharedPage:
    """Of a damaged record it shows the sound part. Raises Unsound if not even the header is."""
    collector, finished = StepCollector(), ScriptCollector()
    verdict = verdicts.check(record, [*observers, collector.watch, finished.watch])
    if not verdict.header:
        raise Unsound(record, verdict)
    games = review_games(finished.scripts, progress)
    review = Review(verdict, games, ends_unconfirmed(verdict), reader_of(record, verdict))  # a claim to any reader
    return SharedPage(verdict, document(review, match_data(review, collector.steps)).encode())
