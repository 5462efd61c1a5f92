"""click, in the player's language. Commands are declared at import, before that is known, so help is a function."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import click
import click.parser

from p2pspite.store.settings import LANGUAGES
from p2pspite.text.language import _, ngettext

Words = Callable[[], str]
Function = Callable[..., Any]

# click has no setting for its own sentences, such as "Usage:". It asks the process-wide gettext, which heeds only the
# environment: that would reach the programs that we start, and could not follow `speaking`.
for _module in (click.core, click.exceptions, click.formatting, click.parser, click.termui, click.types):
    vars(_module).update(_=_, ngettext=ngettext)


class TranslatedCommand(click.Command):
    def __init__(self, *arguments: Any, about: Words, examples: Sequence[str | Words] = (), **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._about, self._examples = about, examples
        self.params.append(  # `Boundary` has obeyed it by the time that it is parsed
            Option(
                ["--language"],
                type=click.Choice(list(LANGUAGES)),
                expose_value=False,
                help=lambda: _("By default that of the settings, or else of your system."),
            )
        )

    def get_short_help_str(self, limit: int = 45) -> str:
        self.help = self._about()
        return super().get_short_help_str(limit)

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.help = self._about()
        if lines := [one if isinstance(one, str) else one() for one in self._examples]:
            heading = ngettext("Example:", "Examples:", len(lines))
            self.help += "\n  ".join([f"\n\n\b\n{heading}", *lines])  # after \b, click does not rewrap
        super().format_help_text(ctx, formatter)

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        self.options_metavar = _("[OPTIONS]")
        return super().collect_usage_pieces(ctx)

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if found := super().get_help_option(ctx):
            found.help = _("Show this message and exit.")
        return found


class Option(click.Option):
    def __init__(self, *arguments: Any, help: Words, metavar: Words | None = None, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._help, self._metavar = help, metavar

    @property
    def help(self) -> str | None:
        """Shell completion reads it too."""
        return self._help()

    @help.setter
    def help(self, _given: str | None) -> None:
        pass

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.metavar = self._metavar() if self._metavar else None
        return super().get_help_record(ctx)


class _Argument(click.Argument):
    def __init__(self, *arguments: Any, metavar: Words, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._metavar = metavar

    def make_metavar(self, ctx: click.Context) -> str:
        return self._metavar()


def command(about: Words, examples: Sequence[str] = ()) -> Callable[[Function], TranslatedCommand]:
    """The first sentence of `about` is the command's line in the list of commands."""
    return click.command(cls=TranslatedCommand, about=about, examples=examples)


def option(*names: str, help: Words, metavar: Words | None = None, **settings: Any) -> Callable[[Function], Function]:
    """One that takes a value needs a `metavar`, unless it lists its choices: click's own are English."""
    return click.option(*names, cls=Option, help=help, metavar=metavar, **settings)


def argument(name: str, metavar: Words, **settings: Any) -> Callable[[Function], Function]:
    return click.argument(name, cls=_Argument, metavar=metavar, **settings)


class WholeNumber(click.IntRange):
    """click's own complaint has the English name of the type in it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return super().convert(value, param, ctx)
        except click.BadParameter:
            if self.min is None:
                message = _("{value!r} is not a whole number.")
            elif self.max is None:
                message = _("{value!r} is not a whole number from {least} up.")
            else:
                message = _("{value!r} is not a whole number from {least} to {most}.")
            self.fail(message.format(value=value, least=self.min, most=self.max), param, ctx)


class Seconds(click.FloatRange):
    @property
    def name(self) -> str:  # type: ignore[override]
        """As in "'x' is not a valid number of seconds"."""
        return _("number of seconds")

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if re.fullmatch(r"\d*,\d+", str(value)):
            self.fail(_("A fraction is written with a point, and not a comma."), param, ctx)
        if math.isnan(seconds := super().convert(value, param, ctx)):  # no comparison holds for it, so no range does
            message = _("{value!r} is not a valid {number_type}.")
            self.fail(message.format(value=value, number_type=self.name), param, ctx)
        return seconds
