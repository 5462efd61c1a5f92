"""Was it the cards, or the play?"""

import json

import click

from p2pspite.text.language import _

from .progress import Progress
from .records import find_record
from .translated import argument, command, option


@command(
    lambda: _(
        "Find the mistakes and the luck in a match; by default the newest.\n\n"
        "Each turn of a finished game is judged by what the player could see, in chances of winning."
    ),
    ["p2pspite review", "p2pspite review 3fa85f64 --json"],
)
@argument("record", lambda: _("[RECORD]"), required=False, type=click.Path(readable=False))
@option("--json", "as_json", is_flag=True, help=lambda: _("Print one JSON object."))
def review(record: str | None, as_json: bool) -> None:
    from p2pspite.review.match_review import review_record
    from p2pspite.text.review import caveat, review_lines
    from p2pspite.ui.review_report import review_object

    path = find_record(record)
    with Progress(1, 1) as progress:
        found = review_record(path, [progress.watch], progress.judging)
    click.echo(json.dumps(review_object(found)) if as_json else "\n".join(review_lines(found)))
    if doubt := caveat(found):
        click.echo(doubt, err=True)
    if found.verdict.flaw:
        raise click.exceptions.Exit(1)
