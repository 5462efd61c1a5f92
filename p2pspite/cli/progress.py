"""Showing that a command is at work."""

import sys
from typing import TYPE_CHECKING, Self

import click

from p2pspite.text.language import _

if TYPE_CHECKING:
    from p2pspite.protocol.referee import Accepted, Referee


class Progress:
    """A line on a terminal that shows how far the check of one record out of `total` has come. It is wiped after."""

    def __init__(self, number: int = 1, total: int = 1) -> None:
        self._number, self._total = number, total
        self._line = ""
        self.has_watched = False

    def watch(self, _referee: "Referee", accepted: "Accepted") -> None:
        several, self.has_watched = self._total > 1, True
        line = (
            _("Checking record {number} of {total}, game {game}") if several else _("Checking the record, game {game}")
        )
        self._show(line.format(number=self._number, total=self._total, game=accepted.game.number + 1))

    def checked(self, done: int, total: int) -> None:
        self._show(_("Checked {number} of {total} records…").format(number=done, total=total))

    def judging(self, game: int, done: float) -> None:
        from p2pspite.text.review import judging

        self._show(judging(game, done))

    def grading(self, number: int) -> None:
        self._show(_("Judging your play, game {number}").format(number=number))

    def _show(self, line: str) -> None:
        if (line := line.ljust(len(self._line))) != self._line and sys.stderr.isatty():
            self._line = line
            click.echo(f"\r{line}", nl=False, err=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._line:
            click.echo(f"\r{' ' * len(self._line)}  \r", nl=False, err=True)  # two more, for an echoed ^C
