"""Setting up a game against the computer, or a table, from last time's choice."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from p2pspite.app import lesson
from p2pspite.app.forms import Action, Choice, Form, Row, Text, switch
from p2pspite.app.run_context import AppState
from p2pspite.game.rules import RULE_SETS, Rules
from p2pspite.net import DEFAULT_PORT
from p2pspite.net.errors import CannotListen
from p2pspite.peer import start
from p2pspite.peer.host import OpenTable
from p2pspite.peer.player import Player
from p2pspite.protocol.errors import ungrouped
from p2pspite.store import last_setup
from p2pspite.store.last_setup import Setup, SetupKind
from p2pspite.store.settings import LEVELS
from p2pspite.text.home import level_about
from p2pspite.text.language import _, pgettext
from p2pspite.text.notices import OfferedPassword

from .rule_forms import RuleForm

_PASSWORD_DIGITS = 8  # which every keyboard has. A table allows four guesses a second.


async def play(app: AppState) -> None:
    if setup := await _SetupPage(app, "play").ask():
        await play_with(app, setup.rules, setup.computers)


async def play_with(app: AppState, rules: Rules, levels: str | Sequence[str]) -> None:
    await app.sit(lambda player: start.play(player, app.runtime, app.name, levels, rules, app.ui.computer_pace))


async def learn(app: AppState, at_home: bool) -> None:
    """A person who wins is offered a game. A script is only told the command."""
    won = await app.sit(partial(lesson.teach, name=app.name, linger=not app.ui.attended))
    if not (won and app.ui.attended):
        return
    more = [
        Action("setup", _("Set up a game"), _("Choose the level and the rules.")),
        Action("menu", _("Go to the menu")),
    ]
    easy = Action("easy", _("Play a short game"), _("Ten pay-off cards each, against the easy computer."))
    rows = [easy, *(more if at_home else [Action("menu", _("Quit"))])]
    offer = Form(lesson.offer(), rows, logo=True, headline=pgettext("headline", "YOU WIN"))
    match await app.interface.ask(lambda: offer):
        case "easy":
            await play_with(app, RULE_SETS["quick"], "easy")
        case "setup":
            await play(app)


async def host(app: AppState) -> None:
    page = _SetupPage(app, "host")
    if not (setup := await page.ask()):
        return
    table = OpenTable(app.name, setup.rules, page.password or None, setup.computers, setup.watchers, app.ui.can_ask)

    async def open_on(port: int, player: Player) -> None:
        if table.password == page.offered:
            player.tell(OfferedPassword(page.offered))
        await start.host(player, app.runtime, table, app.bind, port, True, app.ui.computer_pace)

    try:
        with ungrouped():
            await app.sit(partial(open_on, DEFAULT_PORT))
    except CannotListen:
        await app.sit(partial(open_on, 0))  # the lobby and the announcement both name the port


def usual_draft(app: AppState) -> RuleForm:
    named = app.settings.house_rules.get("set", "standard") if not app.settings_problem else "standard"
    return RuleForm(str(named), app.usual_rules)


def remembered(app: AppState, kind: SetupKind) -> Setup | None:
    setup = last_setup.load(app.folder, kind)
    return setup if setup and set(setup.computers) <= set(LEVELS) else None


class _SetupPage:
    def __init__(self, app: AppState, kind: SetupKind) -> None:
        self._app, self._kind = app, kind
        self._usual = usual_draft(app)
        last = remembered(app, kind) or Setup(self._usual.rule_set, app.usual_rules)
        self._draft = RuleForm(last.rule_set, last.rules)
        self._levels = [*last.computers, *[next(iter(last.computers), "normal")] * 3]
        self._count = len(last.computers)
        self.offered = "".join(secrets.choice("0123456789") for _digit in range(_PASSWORD_DIGITS * last.locked))
        self._typed, self._watchers = self.offered, last.watchers

    @property
    def password(self) -> str:
        return self._typed.strip()

    async def ask(self) -> Setup | None:
        interface = self._app.interface
        while answer := await interface.ask(self._form):
            if answer == "house":
                await self._draft.ask_house_rules(interface)
            elif answer == "usual":
                self._draft = usual_draft(self._app)
            elif rules := self._draft.rules:
                last_setup.save(self._app.folder, self._kind, setup := self._setup(rules))
                return setup
        return None

    def _setup(self, rules: Rules) -> Setup:
        levels = tuple(self._levels[: self._computers])
        return Setup(self._draft.rule_set, rules, levels, bool(self.password), self._watchers)

    @property
    def _computers(self) -> int:
        """A table keeps a seat for a guest."""
        players: int = self._draft["players"]
        return players - 1 if self._kind == "play" else min(self._count, players - 2)

    def _form(self) -> Form:
        draft, hosting = self._draft, self._kind == "host"
        begin = Action("start", _("Start the game"), _("These choices are remembered for next time."))
        rows: list[Row] = [replace(begin, label=_("Open the table")) if hosting else begin, *draft.seating_rows()]
        if hosting and draft["players"] > 2:
            numbers, about = range(draft["players"] - 1), _("How many of the last seats the computer takes.")
            options = {number: str(number) for number in numbers}
            set_count = partial(setattr, self, "_count")
            rows.append(Choice("computers", _("Computers"), about, self._computers, options, set_count, numbers))
        rows += [*map(self._level_row, range(self._computers)), *draft.rule_rows()]
        if hosting:
            rows += self._door_rows()
        if draft.rules != self._app.usual_rules:
            rows.append(Action("usual", _("Back to my usual rules"), _("Those are the rules in your settings.")))
        return draft.form(_("Host a table") if hosting else _("Play the computer"), rows)

    def _level_row(self, index: int) -> Choice:
        seat, level = self._draft["players"] - self._computers + index, self._levels[index]
        label = _("Computer in seat {seat}").format(seat=seat) if self._draft["players"] > 2 else _("Computer")
        if self._draft["partners"] and seat == 2:
            label = _("Your partner")
        options, set_level = {one: one for one in LEVELS}, partial(self._levels.__setitem__, index)
        return Choice(f"level {index}", label, level_about(level), level, options, set_level)

    def _door_rows(self) -> list[Row]:
        locks = _("Only those who know it can sit down or watch.")
        watch = _("Others may watch. They see only the cards that lie face up.")
        set_password, none = partial(setattr, self, "_typed"), pgettext("a password", "none")
        return [
            Text("password", _("Password"), locks, self._typed, set_password, none),
            switch("watchers", _("Watchers"), watch, self._watchers, partial(setattr, self, "_watchers")),
        ]
