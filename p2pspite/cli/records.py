"""The commands that read records."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from p2pspite.protocol.printable import printable
from p2pspite.store.folder import Folder
from p2pspite.text.language import _

from .options import UiOptions, ui_options
from .progress import Progress
from .translated import argument, command, option

if TYPE_CHECKING:
    from p2pspite.protocol.verdict import Observer, Verdict

_EXIT_CODES = {"fair": 0, "unfinished": 3, "withheld": 3, "cheated": 1, "damaged": 1, "unreadable": 1}
_JUDGED_AT_ONCE = 4  # games, by one `history`
_json_option = option("--json", "as_json", is_flag=True, help=lambda: _("Print one JSON object."))


@command(
    lambda: _(
        "Check that a match was fair; by default the newest.\n\n"
        "A RECORD is a file, a folder of them, a wildcard, or the start of a match's id as `history` shows it. "
        "Records of one match are compared. The exit code is 0 if all are finished and fair; 1 if any is altered, "
        "not a record, or shows cheating, or if two disagree; and else 3, for unfinished or a seed withheld."
    ),
    ["p2pspite verify", "p2pspite verify --explain", "p2pspite verify from-a-friend.spite old-games/"],
)
@argument("records", nargs=-1, type=click.Path(readable=False), metavar=lambda: _("[RECORD]..."))
@_json_option
@option("--explain", is_flag=True, help=lambda: _("Show the way from the seeds to the cards, step by step."))
def verify(records: Sequence[str], as_json: bool, explain: bool) -> None:
    from p2pspite.review.conflicts import disputes_among, disputes_with
    from p2pspite.review.derivation import DerivationCollector
    from p2pspite.store import verdicts
    from p2pspite.text.explain import explanation, story
    from p2pspite.text.verdict import checklist, dispute_lines, totals

    if as_json:
        from p2pspite.ui.json_reports import disputes_object, record_object

    named = [found for text in records for found in _all_named(text)] or [(_newest(), None)]
    if not any(map(os.path.lexists, records)):  # a match was asked for, and not a file, so its other copies count
        rivals = [
            other for path, _verdict in named for one in disputes_with(path, Folder.usual()) for other in one.records
        ]
        named += [(other, None) for other in dict.fromkeys(rivals) if (other, None) not in named]
    checked, facts = [], []
    for number, (path, not_found) in enumerate(named, 1):
        collector = DerivationCollector()
        with Progress(number, len(named)) as progress:
            verdict = not_found or verdicts.check(path, [progress.watch, *[collector.watch] * explain])
        checked.append((path, verdict))
        if as_json:
            facts.append(record_object(path, verdict, collector.games() if explain else None))
        else:
            told = [*(story(verdict) if explain else []), *checklist(path, verdict), *explanation(collector.games())]
            click.echo("\n".join([*told, *[""] * (len(named) > 1)]))
    statuses, disputes = [verdict.status for _path, verdict in checked], disputes_among(checked)
    code = 1 if disputes else min((_EXIT_CODES[status] for status in statuses), key=(1, 3, 0).index)
    if as_json:
        click.echo(json.dumps({"records": facts, **disputes_object(disputes), "exit_code": code}))
    elif len(named) > 1:
        click.echo("\n".join([totals(statuses), *dispute_lines(disputes)]))
    raise click.exceptions.Exit(code)


@command(
    lambda: _(
        "Print a record as JSON; by default the newest.\n\nThe checker in the example shares no code with this program."
    ),
    ["p2pspite export > game.json", "python scripts/check_deal.py game.json"],
)
@argument("record", lambda: _("[RECORD]"), required=False, type=click.Path(readable=False))
def export(record: str | None) -> None:
    from p2pspite.review.export import Exporter

    exporter = Exporter()
    click.echo(json.dumps(exporter.document(_sound(find_record(record), exporter.watch))))


@command(
    lambda: _(
        "Step through a match; by default the newest.\n\n"
        "All cards lie open in a game whose seeds are out. It has a graph of the chances, jumps to the mistakes, and "
        "lets you play on from any turn against the computer."
    ),
    ["p2pspite replay", "p2pspite replay 3fa85f64 --ui plain"],
)
@argument("record", lambda: _("[RECORD]"), required=False, type=click.Path(readable=False))
@ui_options(("screen", "plain"))
def replay(record: str | None, ui: UiOptions) -> None:
    from p2pspite.review.timeline import replay_record
    from p2pspite.ui.plain import show_replay

    from .runner import run

    if ui.mode == "screen":
        from p2pspite.ui.screen import show_replay
    path = find_record(record)
    with Progress(1, 1) as progress:
        found = replay_record(path, [progress.watch])
    run(lambda: show_replay(ui.display, found, ui.pace))


@command(lambda: _("List your matches, scores and luck, and whether you are getting better."))
@_json_option
def history(as_json: bool) -> None:
    from datetime import datetime

    from p2pspite.review.history import history_of
    from p2pspite.review.trend import trend_of
    from p2pspite.store import verdicts
    from p2pspite.store.order import newest_first
    from p2pspite.text.errors import failure
    from p2pspite.text.history import history_lines, trend_lines
    from p2pspite.ui.json_reports import history_object

    folder, records, budget = Folder.usual(), [], _JUDGED_AT_ONCE
    order = newest_first(folder)
    for number, (path, played) in enumerate(order.items(), 1):
        when = datetime.fromtimestamp(played.seconds).astimezone()
        with Progress(number, len(order)) as progress:
            records.append((path, when, verdicts.recall(folder, path, [progress.watch])))
        budget += progress.has_watched  # a record that had to be checked has cost more than judging it will
    past = history_of(folder, records, lambda error: click.echo(failure(error), err=True))
    with Progress(1, 1) as progress:
        trend = trend_of(folder, past.items, budget, progress.grading)
    if as_json:
        click.echo(json.dumps(history_object(past, trend)))
    else:
        where = _("The data folder is {path}").format(path=folder.path)
        click.echo("\n".join([*history_lines(past), *[""] * bool(trend), *trend_lines(trend), "", where]))


def find_record(text: str | None) -> Path:
    """For a command that looks back at one match: by default the last that was played."""
    from p2pspite.store import records

    if text is not None and os.path.lexists(text):
        return records.piped(text) or Path(text)
    return _own_copy(_newest() if text is None else records.find_record(Folder.usual(), text))


def _own_copy(record: Path) -> Path:
    """Where the folder's copies of a match have parted, that is said, and the one that was played here is taken."""
    from p2pspite.review.conflicts import disputes_with
    from p2pspite.store.identity import existing_identity
    from p2pspite.text.verdict import dispute_lines

    folder = Folder.usual()
    if disputes := disputes_with(record, folder):
        click.echo("\n".join(dispute_lines(disputes)), err=True)
        header, identity = disputes[0].header, existing_identity(folder)
        for seat, player in enumerate(header.players):
            if identity and player.key == identity.key and os.path.lexists(own := folder.record(header.match_id, seat)):
                return own
    return record


def _newest() -> Path:
    from p2pspite.store import records

    record, passed_over = records.last_played(Folder.usual())
    if passed_over:
        message = _("No card was played in the rematch {name}, so this is the match before it.")
        click.echo(message.format(name=printable(passed_over.stem[:8])), err=True)
    return record


def _all_named(text: str) -> list[tuple[Path, "Verdict | None"]]:
    """What names nothing has its verdict already, as a missing file would, so that the rest are still checked."""
    from p2pspite.protocol.verdict import Flaw, Verdict
    from p2pspite.store import records
    from p2pspite.store.errors import FileError, NothingFound

    try:
        if pipe := records.piped(text):
            return [(pipe, None)]
    except FileError as error:
        return [(error.path, Verdict("unreadable", Flaw(None, 0, error.cause)))]
    try:
        return [(path, None) for path in records.records_at(Folder.usual(), text)]
    except FileError as error:
        if not isinstance(error.cause, NothingFound):
            raise
        return [(error.path, Verdict("unreadable", Flaw(None, 0, error.cause)))]


def _sound(path: Path, watch: "Observer") -> "Verdict":
    from p2pspite.review.checks import Unsound
    from p2pspite.store import verdicts

    with Progress(1, 1) as progress:
        verdict = verdicts.check(path, [progress.watch, watch])
    if verdict.status in ("damaged", "unreadable"):
        raise Unsound(path, verdict)
    return verdict
