"""What all the steps of one run share: who is playing, through which interface, and how to take a seat."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import trio

from p2pspite.deck.group import UnsafeLibrary
from p2pspite.game.rules import Rules
from p2pspite.net.addresses import Address
from p2pspite.net.relay import parse_relay
from p2pspite.peer.notices import SmallStock
from p2pspite.peer.player import Command, Event, Player, Quit
from p2pspite.peer.runtime import Runtime
from p2pspite.protocol.errors import Failure, ungrouped
from p2pspite.store import settings_file
from p2pspite.store.settings import SCREEN_PACE, BadSettings, Display, Settings
from p2pspite.tasks import R, beside
from p2pspite.text.home import refusal
from p2pspite.text.names import UNNAMED, fit_name, login_name
from p2pspite.text.system import CannotCover, SystemRefused

from .after_match import news_at_home
from .companions import Company, Party
from .forms import InputEnded, Interface
from .match_model import Model
from .phones import PHONE_PORT, OpenServer, Phones


@dataclass(frozen=True, slots=True)
class UiOptions:
    """How a player meets the game."""

    mode: str
    display: Display
    pace: float = 0
    bot: str | None = None
    attended: bool = True  # a person is there to answer questions
    can_ask: bool = True  # or at least to say whom to let in
    can_wipe: bool = True  # what it has shown

    @property
    def draws_cards(self) -> bool:
        return self.mode in ("screen", "web")

    @property
    def computer_pace(self) -> float:
        """The screen paces an opponent's moves itself, in a way that a key can skip."""
        return 0 if self.draws_cards and not self.bot else self.pace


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


class AppState:
    interface: Interface
    open_server: OpenServer
    company: Company  # of the present seat

    def __init__(
        self, runtime: Runtime, ui_for: Callable[[Settings, str | None], UiOptions], name: str | None = None
    ) -> None:
        self.runtime, self.folder, self._ui_for = runtime, runtime.folder, ui_for
        self.settings, self.usual_rules, self.settings_problem, self.can_save = Settings(name), Rules(), "", False
        self.bind, self.phone_port = "", PHONE_PORT  # on every address
        self.named_relay: str | None = None  # by an option
        self.mode: str | None = None  # the interface that has been asked for in this run
        self.news: list[str] = []  # for the menu to show next
        self.model = Model()  # of the last seat. It is up to date, where a paced screen's lags.
        self.has_warned = False  # of a small stock, as the home screen's set-up does
        self.scope = trio.CancelScope()  # of all the work
        self._seat: Seat | None = None
        self.is_stopping = False

    @property
    def ui(self) -> UiOptions:
        return self._ui_for(self.settings, self.mode)

    @property
    def relay(self) -> Address:
        return parse_relay(self.named_relay or self.settings.relay)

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

    async def sit(self, way: Callable[[Player], Awaitable[R]], party: Party | None = None) -> R:
        ui, self.model = self.ui, Model()
        if party and party.shares_screen and ui.attended and not ui.can_wipe:
            raise CannotCover
        async with beside() as nursery:
            pace = ui.pace if ui.draws_cards else SCREEN_PACE
            phones = Phones(self.open_server, self.folder, self.bind, self.phone_port, pace, nursery)
            covers = ui.attended or ui.draws_cards
            self.company = Company(self.interface, self.runtime, phones, party or Party(), covers, nursery)
            async with self.company.owner(self.name, ui.bot, ui.pace) as player:
                try:
                    self._seat = seat = Seat(player, self.model, self.has_warned)
                    result = await way(seat)
                    await self.company.outlast(seat, stays=ui.attended)
                finally:
                    self._seat = None
        if self.is_stopping:
            raise InputEnded
        self.news = news_at_home(self.model)
        return result

    def stop(self, how: Quit) -> None:
        """The program has to end. Only a table has to be taken leave of."""
        self.is_stopping = True
        if self._seat:
            self._seat.quit(how)
        else:
            self.scope.cancel()


class Seat:
    """Passes all on to the player, and quits for them when asked."""

    def __init__(self, player: Player, model: Model, has_warned: bool) -> None:
        self._player, self.model, self._has_warned = player, model, has_warned
        self._asking, self._parting = trio.CancelScope(), Quit()

    def tell(self, event: Event) -> None:
        self.model.hear(event)
        if not (self._has_warned and isinstance(event, SmallStock)):
            self._player.tell(event)

    async def command(self) -> Command:
        if not self._asking.cancel_called:
            with trio.CancelScope() as self._asking:
                self.model.gave(command := await self._player.command())
                return command
        return self._parting

    def quit(self, how: Quit) -> None:
        self._parting = how
        self._asking.cancel()
