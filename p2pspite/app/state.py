"""What the pages of the home screen share: who is playing, through which interface, and how to take a seat."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import trio

from p2pspite.cli.boundary import ungrouped
from p2pspite.cli.options import UNNAMED, UiOptions, fit_name, login_name
from p2pspite.cli.runner import TrackedPlayer
from p2pspite.deck.group import UnsafeLibrary
from p2pspite.game.rules import Rules
from p2pspite.peer.notices import SmallStock
from p2pspite.peer.player import Decided, Departed, Event, Over, Player, Quit
from p2pspite.protocol.errors import Failure
from p2pspite.store import settings_file
from p2pspite.store.folder import Folder
from p2pspite.store.settings import BadSettings, Settings
from p2pspite.text import play
from p2pspite.text.home import refusal
from p2pspite.text.interface import SystemRefused
from p2pspite.text.language import _
from p2pspite.text.names import told_apart
from p2pspite.text.settings import not_the_settings

from .forms import InputEnded, Interface


@dataclass(slots=True)
class Attempt:
    error: Failure | UnsafeLibrary | None = None

    @property
    def problem(self) -> str:
        return refusal(self.error) if self.error else ""


@contextmanager
def attempt() -> Iterator[Attempt]:
    """What would have ended a command is kept, to be shown on a page."""
    outcome = Attempt()
    try:
        with ungrouped():
            yield outcome
    except (Failure, UnsafeLibrary) as error:
        outcome.error = error
    except OSError as error:
        outcome.error = SystemRefused(error)


class _Forewarned(TrackedPlayer):
    """The set-up has warned of a small stock already."""

    def tell(self, event: Event) -> None:
        if not isinstance(event, SmallStock):
            super().tell(event)


class AppState:
    interface: Interface

    def __init__(self, folder: Folder, ui_for: Callable[[Settings], UiOptions]) -> None:
        self.folder, self._ui_for = folder, ui_for
        self.bind = ""  # every address
        self.news: list[str] = []  # for the menu to show next
        self.was_at_table = False  # the last `sit` got as far as a match
        self.last_record: Path | None = None  # if its match is unfinished, the menu points to Resume
        self.scope = trio.CancelScope()  # of all the work
        self._tracked: TrackedPlayer | None = None
        self._stopping = False
        self.read_settings()
        if found := settings_file.lookalike(self.folder.settings):
            self.news.append(not_the_settings(found, self.folder.settings))

    @property
    def ui(self) -> UiOptions:
        return self._ui_for(self.settings)

    @property
    def own_name(self) -> str | None:
        """None until one has been chosen."""
        return fit_name(self.settings.name or "")

    @property
    def name(self) -> str:
        return self.own_name or fit_name(login_name()) or UNNAMED

    def read_settings(self) -> None:
        """A file with a mistake is passed over, and `settings_problem` says why."""
        self.settings, self.usual_rules = Settings(path=self.folder.settings), Rules()
        with attempt() as outcome:
            self.settings = settings_file.load(self.folder.settings)
            self.usual_rules = self.settings.rules
        self.settings_problem = outcome.problem
        self.can_save = not outcome.error or (
            isinstance(outcome.error, BadSettings) and bool(self.settings.house_rules)  # read, but impossible
        )

    async def sit(self, way: Callable[[Player], Awaitable[object]]) -> None:
        self._tracked = tracked = _Forewarned()
        try:
            async with self.interface.seat() as tracked.player:
                await way(tracked)
        finally:
            seated = tracked.model.seated
            self._tracked, self.was_at_table = None, seated is not None
            self.last_record = seated.record if seated else None
        if self._stopping:
            raise InputEnded
        self.news = _after(tracked)

    def stop(self, how: Quit) -> None:
        """A signal has come. Only a table has to be taken leave of."""
        self._stopping = True
        if self._tracked:
            self._tracked.quit(how)
        else:
            self.scope.cancel()


def _after(tracked: TrackedPlayer) -> list[str]:
    model, seated, ending = tracked.model, tracked.model.seated, tracked.ending
    if not (seated and seated.record):  # a lesson, or a match that was only watched
        return []
    if isinstance(ending, Decided | Over):
        return [play.result(ending.outcome, told_apart(seated.names), seated.seat)]
    if isinstance(ending, Departed):
        return [play.after_withdrawing(is_host=False)]
    if tracked.has_closed:
        return [_("The match is closed, and will not be offered again.")]
    if model.closed_link:
        return [_("The match cannot go on. To put it away, abandon it under Past matches.")]
    if model.is_out:
        return [_("You have withdrawn, but the others cannot play on until you choose Resume.")]
    if model.awaits_absent:
        return [_("The match is kept. Choose Resume if the others come back to it.")]
    return [_("The match is kept. Choose Resume to go on with it.")]
