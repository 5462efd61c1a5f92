"""A match as a page to send to a friend."""

import os
from pathlib import Path

import click

from p2pspite.protocol.printable import printable
from p2pspite.text.language import _

from .progress import Progress
from .records import find_record
from .translated import argument, command, option


@command(
    lambda: _(
        "Write a match as a web page; by default the newest.\n\n"
        "It is one file, with the result, a replay, the mistakes and a check of the shuffle. It opens in any browser, "
        "with no network and no p2pspite. Only an earlier page is ever written over."
    ),
    ["p2pspite share", "p2pspite share 3fa85f64 -o final.html"],
)
@argument("record", lambda: _("[RECORD]"), required=False, type=click.Path(readable=False))
@option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    default=".",
    metavar=lambda: _("FILE"),
    help=lambda: _("The file to write, a folder for it, or - for standard output. By default it goes in this folder."),
)
def share(record: str | None, output: str) -> None:
    from p2pspite.text.shared_page import caveat
    from p2pspite.ui.web import make_page

    path = find_record(record)
    with Progress(1, 1) as progress:
        page = make_page(path, [progress.watch], progress.judging)
    if output == "-":
        click.echo(page.html, nl=False)
    else:
        target = Path(os.path.expanduser(output))  # noqa: PTH111 (pathlib's raises on a stray ~)
        saved = page.save(target / page.name if output.endswith(("/", os.sep)) else target)
        click.echo(_("The page is {path}").format(path=printable(str(saved))))
    if page.verdict.status != "fair":
        click.echo(caveat(page.verdict), err=True)
