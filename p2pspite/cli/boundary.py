"""The one place where the end of a command becomes a message, an `error` event and an exit code."""

import atexit
import gc
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from p2pspite.protocol.errors import Failure, ungrouped
from p2pspite.store.errors import NoHome
from p2pspite.store.folder import Folder
from p2pspite.store.settings import LANGUAGES
from p2pspite.text import locales
from p2pspite.text.language import ENGLISH, _, speaking
from p2pspite.text.locales import of_locale, usual
from p2pspite.text.system import MachineFailure, NoWorkingFolder, OutputFailed, SystemRefused
from p2pspite.ui.streams import standard_streams

from .commands import program

if TYPE_CHECKING:  # `--help` has no use for libsodium
    from p2pspite.deck.group import UnsafeLibrary

# From `verify`, 0, 1 and 3 are verdicts, so it has codes of its own for not having given one.
_VERIFY_FAILED = 4
_INTERRUPTED = 130
# Here Ctrl-C is a way to quit. From any other command, 0 vouches for a whole output.
_CONVERSATIONS = (None, "play", "host", "join", "watch", "resume", "abandon", "learn")
_REPORTS = ("rules", "verify", "review", "replay", "history", "export", "share", "arena")


class Stopped(BaseException):
    """The person has ended the program: by a signal, or by backing out of a question.

    A signal raises it wherever the program happens to be, so `except Exception` must not catch it.
    """


def main(args: Sequence[str] | None = None, **settings: Any) -> NoReturn:
    """It stands around the parsing too, since that prints `--help` and reads the settings."""
    _collect_less()
    arguments = list(sys.argv[1:] if args is None else args)
    command = next((word for word in arguments if word in (*_CONVERSATIONS, *_REPORTS)), None)
    verifying, as_json = command == "verify", _value_of("--ui", arguments) == "json"
    # On Windows click would expand `~`, variables and wildcards in every argument, a password included.
    settings |= {"windows_expand_args": False, "standalone_mode": False}
    is_stepping = command == "replay" and sys.stdin is not None and sys.stdin.isatty()  # else it tells all
    code = 0 if command in _CONVERSATIONS or is_stepping else _INTERRUPTED
    with suppress(Stopped), on_stop_signal(_stop), standard_streams(output_may_be_closed=verifying):
        try:
            choose_language("en" if as_json else _value_of("--language", arguments), _value_of("--ui", arguments))
            # click words its own errors as it raises them, and JSON is the same in every language.
            with speaking(ENGLISH) if as_json else nullcontext(), _expected_errors():
                code = program().main(arguments, **settings) or 0
        except click.Abort:
            pass
        except click.ClickException as error:
            code = error.exit_code
            _report(error.format_message, error.show, as_json)
        except Exception as error:
            from p2pspite.deck.group import UnsafeLibrary

            if not isinstance(error, Failure | UnsafeLibrary):
                raise
            code = _exit_code(error, verifying)
            _report_failure(error, as_json)
    sys.exit(code)


@cache
def _collect_less() -> None:
    """By default Python searches all that was imported for garbage: on starting, amid the deal, and on leaving."""
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)


def _stop() -> NoReturn:
    raise Stopped


@contextmanager
def _expected_errors() -> Iterator[None]:
    """An error of the system that no layer has claimed is still no fault of the program."""
    try:
        with ungrouped():
            yield
    except OSError as error:
        try:
            Path.cwd()
        except FileNotFoundError:
            if isinstance(error, FileNotFoundError):
                raise NoWorkingFolder from None
        raise SystemRefused(error) from None


def _exit_code(error: Exception, verifying: bool) -> int:
    from p2pspite.deck.group import UnsafeLibrary
    from p2pspite.net.addresses import BadAddress
    from p2pspite.net.codes import BadCode

    if verifying and isinstance(error, MachineFailure | NoHome | UnsafeLibrary):
        return _VERIFY_FAILED
    return 2 if isinstance(error, BadAddress | BadCode) else 1


def _report_failure(error: "Failure | UnsafeLibrary", as_json: bool) -> None:
    from p2pspite.text.errors import failure

    _report(lambda: failure(error), click.ClickException(failure(error)).show, as_json)


def _report(words: Callable[[], str], show: Callable[[], None], as_json: bool) -> None:
    if as_json:
        import json

        with speaking(ENGLISH), suppress(OutputFailed, OSError):  # the reader may have gone
            click.echo(json.dumps({"event": "error", "message": words()}))
    with suppress(OSError):  # so may the terminal
        show()


def _value_of(option: str, arguments: Sequence[str]) -> str | None:
    """From the bare arguments, since a command can fail while they are being parsed."""
    words = [word for one in arguments for word in (one.split("=") if one.startswith(f"{option}=") else [one])]
    return next((value for value, word in pairwise(reversed(words)) if word == option), None)


def stop_signals() -> list[int]:
    """They all mean what Ctrl-C means."""
    names = ["SIGINT", "SIGTERM", "SIGBREAK"]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        names.append("SIGHUP")
    return [getattr(signal, name) for name in names if hasattr(signal, name)]


@contextmanager
def on_stop_signal(act: Callable[[], object]) -> Iterator[None]:
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in stop_signals():
                stack.callback(signal.signal, number, signal.signal(number, lambda *_details: act()))
        yield


def choose_language(given: str | None, ui: str | None) -> None:
    """Before the arguments are parsed, since parsing prints. A wrong --language is left for click to refuse."""
    locales.choose(chosen := given if given in LANGUAGES else _of_settings())
    if not chosen and usual() != of_locale() and ui != "web":
        _say_why_not()


def _of_settings() -> str | None:
    """A mistake in the file is for the commands that need the file to report."""
    with suppress(Failure, OSError):
        if (path := Folder.usual().settings).exists():
            from p2pspite.store import settings_file

            return settings_file.language(path)
    return None


def _say_why_not() -> None:
    """Once for a data folder, or each time if there can be none."""
    with suppress(Failure, OSError):
        from p2pspite.store import files

        if (told := Folder.usual().path / "told-of-english").exists():
            return
        files.make_folder(told.parent)
        told.touch()
    message = _(
        "This terminal is not known to show text that runs from right to left, so p2pspite speaks English. "
        "Play in your browser with --ui web, or try anyway with --language {code}."
    )
    click.echo(message.format(code=of_locale()), err=True)
