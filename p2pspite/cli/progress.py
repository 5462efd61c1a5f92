"""A line on a terminal that shows how far the checking of records has come."""

import sys
from typing import TYPE_CHECKING, Self

import click

if TYPE_CHECKING:
    from p2pspite.protocol.referee import Accepted, Referee


class Progress:
    """Watches the review of one record out of `total`, and wipes its line afterwards."""

    def __init__(self, number: int, total: int) -> None:
        self._record = f"record {number} of {total}" if total > 1 else "the record"
        self._line = ""

    def watch(self, _referee: "Referee", accepted: "Accepted") -> None:
        line = f"Checking {self._record}, game {accepted.game.number + 1}"
        if line != self._line and sys.stderr.isatty():
            self._line = line
            click.echo(f"\r{line}", nl=False, err=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._line:
            click.echo(f"\r{' ' * len(self._line)}\r", nl=False, err=True)
