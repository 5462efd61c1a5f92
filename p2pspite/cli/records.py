"""The commands that read records, and `rules`. Each imports what it needs, so that `verify` starts at once."""

import json
import os
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from p2pspite.game.rules import RULE_SETS, Rules
from p2pspite.protocol.printable import printable
from p2pspite.store.folder import Folder
from p2pspite.text.direction import unmarked
from p2pspite.text.language import _, directed, series

from .progress import Progress

if TYPE_CHECKING:
    from p2pspite.protocol.verdict import Verdict

    from .runner import UiFor

_EXIT_CODES = {"fair": 0, "unfinished": 3, "withheld": 3, "cheated": 1, "damaged": 1, "unreadable": 1}
JUDGED_AT_ONCE = 4  # games, by one `history`


def verify(records: Sequence[str], as_json: bool, explain: bool) -> None:
    from p2pspite.review.conflicts import disputes_among, disputes_with
    from p2pspite.review.derivation import DerivationCollector
    from p2pspite.store import verdicts
    from p2pspite.text.derivation import explanation, story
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
    with Progress() as progress:
        ahead = {} if explain else verdicts.check_on_all_cores([path for path, _verdict in named], progress.checked)
    for number, (path, not_found) in enumerate(named, 1):
        collector = DerivationCollector()
        with Progress(number, len(named)) as progress:
            verdict = (
                not_found or ahead.get(path) or verdicts.check(path, [progress.watch, *[collector.watch] * explain])
            )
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


def export(record: str | None) -> None:
    from p2pspite.review.checks import check_sound
    from p2pspite.ui.json_reports import Exporter

    path, exporter = find_record(record), Exporter()
    with Progress() as progress:
        verdict = check_sound(path, [progress.watch, exporter.watch])
    click.echo(json.dumps(exporter.document(verdict)))


def replay(record: str | None, ui: "UiFor") -> None:
    from p2pspite.review.timeline import replay_record

    from .runner import run_command

    path = find_record(record)
    with Progress() as progress:
        found = replay_record(path, [progress.watch])
    run_command(ui, None, lambda app: app.interface.replay(found))


def history(as_json: bool) -> None:
    from datetime import datetime

    from p2pspite.review.history import history_of
    from p2pspite.review.trend import trend_of
    from p2pspite.store import verdicts
    from p2pspite.store.order import newest_first
    from p2pspite.text.errors import failure
    from p2pspite.text.history import history_lines, trend_lines
    from p2pspite.ui.json_reports import history_object

    folder, records = Folder.usual(), []
    order = newest_first(folder)
    with Progress() as progress:
        learnt = verdicts.learn(folder, list(order), progress.checked)
    budget = JUDGED_AT_ONCE + len(learnt)
    for number, (path, played) in enumerate(order.items(), 1):
        when = datetime.fromtimestamp(played.seconds).astimezone()
        with Progress(number, len(order)) as progress:
            records.append((path, when, learnt.get(path) or verdicts.recall(folder, path, [progress.watch])))
        budget += progress.has_watched  # a record that had to be checked has cost more than judging it will
    past = history_of(folder, records, lambda error: click.echo(failure(error), err=True))
    with Progress() as progress:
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
    from p2pspite.store.identity import own_seats
    from p2pspite.text.verdict import dispute_lines

    folder = Folder.usual()
    if disputes := disputes_with(record, folder):
        click.echo("\n".join(dispute_lines(disputes)), err=True)
        for seat in own_seats(folder, header := disputes[0].header):
            if os.path.lexists(own := folder.record(header.match_id, seat)):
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


def review(record: str | None, as_json: bool) -> None:
    from p2pspite.review.judgement import review_record
    from p2pspite.text.review import caveat, review_lines
    from p2pspite.ui.json_reports import review_object

    path = find_record(record)
    with Progress() as progress:
        found = review_record(path, [progress.watch], progress.judging)
    click.echo(json.dumps(review_object(found)) if as_json else "\n".join(review_lines(found)))
    if doubt := caveat(found):
        click.echo(doubt, err=True)
    if found.verdict.flaw:
        raise click.exceptions.Exit(1)


def share(record: str | None, output: str) -> None:
    from p2pspite.text.shared_page import caveat
    from p2pspite.ui.web.shared_page import make_page

    path = find_record(record)
    with Progress() as progress:
        page = make_page(path, [progress.watch], progress.judging)
    if output == "-":
        click.echo(page.html, nl=False)
    else:
        target = Path(os.path.expanduser(output))  # noqa: PTH111 (pathlib's raises on a stray ~)
        saved = page.save(target / page.name if output.endswith(("/", os.sep)) else target)
        click.echo(_("The page is {path}").format(path=printable(str(saved))))
    if page.verdict.status != "fair":
        click.echo(caveat(page.verdict), err=True)


def rules(rules: Rules) -> None:
    from p2pspite.text.rules import clauses, how_to_play, summary
    from p2pspite.text.spoken import typing_help

    columns = max(40, min(shutil.get_terminal_size().columns - 1, 100))
    sets = [
        _("--rules {name}: {clauses}.").format(name=name, clauses=series(clauses(one)))
        for name, one in RULE_SETS.items()
    ]
    house = _("House rules, such as --jokers, override the rule set: `p2pspite rules --help` lists them.")
    click.echo(directed(textwrap.fill(unmarked(_("Spite and Malice: {rules}").format(rules=summary(rules))), columns)))
    for heading, paragraphs in [*how_to_play(rules), (_("Rule sets"), [*sets, house])]:
        click.echo(f"\n{heading}")
        for paragraph in paragraphs:
            click.echo(directed(textwrap.fill(f"- {unmarked(paragraph)}", columns, subsequent_indent="  ")))
    click.echo("\n".join(["", _("In plain mode"), *typing_help(rules)]))
