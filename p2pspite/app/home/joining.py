"""Finding a table to join or to watch, and looking at it before sitting down."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from p2pspite.app.companions import Invited, Party
from p2pspite.app.forms import Action, Form, Row, Text, ask_while, wait_for
from p2pspite.app.match_model import Model
from p2pspite.app.run_context import AppState, attempt
from p2pspite.net import discovery
from p2pspite.net.addresses import Address, address_in
from p2pspite.net.errors import (
    NoMulticast,
    NoTables,
    NoTablesToWatch,
    PasswordNeeded,
    TableNotLocked,
    TooFewSeats,
    WrongPassword,
)
from p2pspite.net.relay import destination
from p2pspite.peer import start
from p2pspite.peer.dialling import Credentials
from p2pspite.peer.player import Lobby, Player
from p2pspite.protocol.errors import ungrouped
from p2pspite.protocol.identity import PublicKey
from p2pspite.store import meetings
from p2pspite.store.seed_file import Companion
from p2pspite.text import rules as rules_text
from p2pspite.text.home import refusal, table_facts
from p2pspite.text.language import _, all_of, ngettext, pgettext
from p2pspite.text.names import told_apart

from .seat_rows import OPEN, PERSON, PHONE, SeatRows

_MOST_BULLETS = 9
_HIDDEN = "?"  # a guest's name, for a visitor whom the host has not met
_PASSWORD_TRIES = 3
_MOST_KNOWN = 5


def is_listed(table: discovery.FoundTable, to_watch: bool) -> bool:
    return table.announcement.watchers if to_watch else not table.announcement.tag


async def _sit_down(
    app: AppState, credentials: Credentials, addresses: Sequence[Address], invited: Sequence[Invited], to_watch: bool
) -> None:
    def join(companion: Companion, player: Player, name: str) -> Awaitable[None]:
        return start.join(player, app.runtime, replace(credentials, name=name, companion=companion), addresses)

    if invited and (free := (await start.visit(app.runtime, credentials, addresses)).seats.count(None)) <= len(invited):
        raise TooFewSeats(free, len(invited) + 1)
    way = start.watch if to_watch else start.join
    await app.sit(lambda player: way(player, app.runtime, credentials, addresses), Party(invited, join=join))


async def enter(
    app: AppState,
    addresses: Sequence[Address],
    credentials: Credentials,
    to_watch: bool,
    invited: Sequence[Invited] = (),
) -> None:
    """For a command. A person is asked for a password that is missing or wrong."""
    typed = [credentials.password or ""]

    def form(problem: str) -> Form:
        return Form(problem, [_password_row(typed[0], partial(typed.__setitem__, 0))])

    for tries_left in reversed(range(_PASSWORD_TRIES + 1)):
        try:
            with ungrouped():
                return await _sit_down(
                    app, replace(credentials, password=typed[0] or None), addresses, invited, to_watch
                )
        except (PasswordNeeded, WrongPassword) as error:
            if not (app.ui.attended and tries_left):
                raise
            typed[0], credentials = "", replace(credentials, pinned=[])
            if not await app.interface.ask(partial(form, refusal(error)), "password"):
                return None
    return None


class JoinPage:
    def __init__(self, app: AppState, to_watch: bool) -> None:
        self._app, self._to_watch = app, to_watch
        self._title = _("Watch a table") if to_watch else _("Join a table")
        self._tables: dict[str, discovery.FoundTable] = {}
        self._searched, self._blocked = False, False
        self._address = self._password = self._problem = ""
        self._wanted: Sequence[Address] = ()  # the table that a password is for
        self._secret: str | None = None  # of its code
        self._known = {f"host {one.key.hex()}": one for one in meetings.hosts(app.folder)[:_MOST_KNOWN]}
        self._pinned: list[PublicKey] = []

    async def run(self) -> None:
        """A refusal at the door is shown here, where the address and the password can be mended."""
        app, at = self._app, ""
        follow = partial(discovery.follow, self._found)
        while answer := await ask_while(app.interface, self._form, follow, at):
            app.model = Model()
            with attempt() as outcome:
                if (addresses := self._addresses(answer)) and await self._enter(addresses):
                    return
            if outcome.error and app.model.seated:
                raise outcome.error
            self._problem, at = outcome.problem, answer if answer in {*self._tables, *self._known} else ""
            if isinstance(outcome.error, PasswordNeeded | WrongPassword):
                self._password, self._secret, at = "", None, "password"
            elif isinstance(outcome.error, TableNotLocked):
                at = "password"
            elif answer == "address" and outcome.error:
                at = "address"

    async def choose(self) -> Sequence[Address]:
        """For a command, which goes on by itself, with the `credentials`."""
        follow, at = partial(discovery.follow, self._found), ""
        while at := await ask_while(self._app.interface, self._form, follow, at) or "":
            with attempt() as outcome:
                if addresses := self._addresses(at):
                    return addresses
            self._problem = outcome.problem
        return ()

    @property
    def credentials(self) -> Credentials:
        password = self._secret or self._password or None
        return Credentials(self._app.name, password, pinned=[] if password else list(self._pinned))

    def _addresses(self, answer: str) -> Sequence[Address]:
        if answer == "password" and self._wanted:
            return self._wanted
        self._wanted, self._secret, self._pinned = (), None, []
        if table := self._tables.get(answer):
            self._wanted = table.addresses
        elif host := self._known.get(answer):
            self._wanted, self._pinned, self._password = (Address(*host.relay),), [host.key], ""
        elif answer in ("address", "password") and (text := address_in(self._address)):
            address, self._secret = destination(text, lambda: self._app.relay)
            self._wanted = (address,)
        return self._wanted

    async def _enter(self, addresses: Sequence[Address]) -> bool:
        """False if the player thinks better of it."""
        app, runtime = self._app, self._app.runtime
        credentials = self.credentials
        if self._to_watch:
            await _sit_down(app, credentials, addresses, (), to_watch=True)
            return True
        calling = _("Looking for the host at the relay {address}…") if addresses[0].place else _("Calling {address}…")
        calling = calling.format(address=addresses[0])
        visit = partial(start.visit, runtime, credentials, addresses)
        lobby = await wait_for(app.interface, self._title, calling, visit)
        seats = SeatRows([OPEN] * 2, (OPEN, PHONE, PERSON))
        if not (lobby and await self._agrees_to(lobby, seats)):
            return False
        invited = seats.invited(lobby.seats.count(None))
        await _sit_down(app, replace(credentials, rules=lobby.rules), addresses, invited, to_watch=False)
        return True

    async def _agrees_to(self, lobby: Lobby, seats: SeatRows) -> bool:
        interface = self._app.interface
        while (answer := await interface.ask(partial(_preview, lobby, seats))) in ("rules", "sit"):
            if answer == "rules":
                await interface.read(_("How to play"), rules_text.how_to_play(lobby.rules))
            elif not seats.problem(lobby.seats.count(None)):
                return True
        return False

    def _found(self, tables: Sequence[discovery.FoundTable] | None, whole: bool) -> None:
        self._blocked, self._searched = tables is None, self._searched or whole
        self._tables = {str(table.addresses[0]): table for table in tables or () if is_listed(table, self._to_watch)}
        self._app.interface.refresh()

    def _set_address(self, text: str) -> None:
        self._address, self._wanted, self._problem = text, (), ""

    def _form(self) -> Form:
        about = _("It is at {address}.") if self._to_watch else _("It is at {address}. You see its rules first.")
        rows: list[Row] = [
            Action(key, table.announcement.name or key, about.format(address=key), table_facts(table.announcement))
            for key, table in self._tables.items()
        ]
        again = _("You have joined them by a code, and need no new one. They have to let you in.")
        rows += [Action(key, host.name, again, _("in another home")) for key, host in self._known.items()]
        where = _("Type the address or the code on the host's screen, or paste the whole line.")
        rows += [
            Text(
                "address", _("Address or code"), where, self._address, self._set_address, _("not given"), submits=True
            ),
            _password_row(self._password, partial(setattr, self, "_password")),
        ]
        form = Form(self._title, rows, problem=self._problem, catch_all="address")
        if self._tables or self._problem or self._known:
            return form
        if not self._searched:
            return replace(form, busy=_("Looking for tables on this network."))
        none_found = NoMulticast() if self._blocked else NoTablesToWatch() if self._to_watch else NoTables()
        return replace(form, warning=refusal(none_found))


def _password_row(value: str, set_: Callable[[str], None]) -> Text:
    about, none = _("Only a locked table needs one."), pgettext("a password", "none")
    return Text("password", _("Password"), about, value, set_, none, secret=True, submits=True)


def _preview(lobby: Lobby, seats: SeatRows) -> Form:
    present = [one.name for one in lobby.seats if one]
    names = [*told_apart([*present[:1], *(name for name in present[1:] if name != _HIDDEN)])]
    if hidden := len(present) - len(names):
        names.append(ngettext("{count} other player", "{count} other players", hidden).format(count=hidden))
    free = lobby.seats.count(None)
    who = ngettext(
        "At the table: {names}. {count} seat is free.", "At the table: {names}. {count} seats are free.", free
    )
    clauses = rules_text.clauses(lobby.rules)
    rules = [rules_text.rules_line(lobby.rules)]
    if len(clauses) <= _MOST_BULLETS:
        rules = [_("Rules: {rules}.").format(rules=rules_text.title(lobby.rules)), *(f"· {one}" for one in clauses)]
    nobody = _("nobody"), _("Your machine can run a seat for a phone, or for another person at this screen.")
    rows = [
        Action("sit", _("Sit down"), _("You are seated only if the rules are still these.")),
        Action("rules", _("Read the rules in full")),
        Action("back", _("Look for another table")),
        *seats.rows([_("Somebody with you")] * (free - 1), nobody),
    ]
    title = _("{name}'s table").format(name=names[0]) if names else _("Join a table")
    return Form(title, rows, [who.format(names=all_of(names), count=free), "", *rules], seats.problem(free))
