"""Setting up a game against the computer, or a table, from last time's choice."""

import secrets
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from functools import partial

from p2pspite.app import lesson
from p2pspite.app.companions import Invited, Party
from p2pspite.app.forms import Action, Choice, Form, Row, Text, switch
from p2pspite.app.run_context import AppState
from p2pspite.game.rules import RULE_SETS, Rules
from p2pspite.net import DEFAULT_PORT, codes
from p2pspite.net.addresses import Address
from p2pspite.net.errors import CannotListen
from p2pspite.peer import start
from p2pspite.peer.host import OpenTable
from p2pspite.peer.player import Player
from p2pspite.protocol.errors import ungrouped
from p2pspite.store import last_setup, meetings
from p2pspite.store.last_setup import Setup, SetupKind
from p2pspite.store.settings import LEVELS
from p2pspite.text.language import _, pgettext
from p2pspite.text.lobby import seat_label
from p2pspite.text.notices import OfferedPassword

from .rule_forms import RuleForm
from .seat_rows import OPEN, PERSON, PHONE, SeatRows

_PASSWORD_DIGITS = 8  # which every keyboard has. A table allows four guesses a second.
_TAKERS = {"play": (*LEVELS, PHONE, PERSON), "host": (OPEN, PHONE, PERSON, *LEVELS)}


async def play(app: AppState) -> None:
    page = _SetupPage(app, "play")
    if rules := await page.ask():
        await play_with(app, rules, page.seats.levels(rules.players), page.seats.invited(rules.players))


async def play_with(app: AppState, rules: Rules, levels: Sequence[str], invited: Sequence[Invited] = ()) -> None:
    def way(player: Player) -> Awaitable[None]:
        table = OpenTable(app.name, rules, None, levels, companions=app.company.seat)
        return start.play(player, app.runtime, table, app.ui.computer_pace)

    await app.sit(way, Party(invited))


async def host_with(
    app: AppState, table: OpenTable, invited: Sequence[Invited], port: int, announce: bool = True, offered: str = ""
) -> None:
    """A password that was `offered`, and not chosen, is shown in the lobby."""

    def way(player: Player) -> Awaitable[None]:
        if table.password == offered:
            player.tell(OfferedPassword(offered))
        whole = replace(table, companions=app.company.seat)
        return start.host(player, app.runtime, whole, app.bind, port, announce, app.ui.computer_pace)

    await app.sit(way, Party(invited))


def meeting_place(app: AppState, afresh: bool) -> Address:
    """It stays the same, so that whoever has played here needs no new code."""
    place = meetings.own_place(
        app.folder, lambda: codes.digits_from(app.runtime.random(16), codes.PLACE_DIGITS), afresh
    )
    return replace(app.relay, place=place)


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
    title = _("You win, and that is the whole game. Try a real one? It has hints too.")
    offer = Form(title, rows, logo=True, headline=pgettext("headline", "YOU WIN"))
    match await app.interface.ask(lambda: offer):
        case "easy":
            await play_with(app, RULE_SETS["quick"], ["easy"])
        case "setup":
            await play(app)


async def host(app: AppState) -> None:
    page = _SetupPage(app, "host")
    if not (rules := await page.ask()):
        return
    levels, invited = page.seats.levels(rules.players), page.seats.invited(rules.players)
    table = OpenTable(app.name, rules, page.password or None, levels, page.watchers, app.ui.can_ask)
    table = replace(table, relay=meeting_place(app, page.moves)) if page.internet else table
    try:
        with ungrouped():
            await host_with(app, table, invited, DEFAULT_PORT, offered=page.offered)
    except CannotListen:
        await host_with(app, table, invited, 0, offered=page.offered)  # the lobby and the announcement name the port


def usual_draft(app: AppState) -> RuleForm:
    named = app.settings.house_rules.get("set", "standard") if not app.settings_problem else "standard"
    return RuleForm(str(named), app.usual_rules)


def remembered(app: AppState, kind: SetupKind) -> Setup | None:
    setup = last_setup.load(app.folder, kind)
    return setup if setup and {one.partition(" ")[0] for one in setup.computers} <= set(_TAKERS[kind]) else None


class _SetupPage:
    def __init__(self, app: AppState, kind: SetupKind) -> None:
        self._app, self._kind = app, kind
        self._usual = usual_draft(app)
        last = remembered(app, kind) or Setup(self._usual.rule_set, app.usual_rules)
        self._draft = RuleForm(last.rule_set, last.rules)
        usual = OPEN if kind == "host" else next((one for one in last.computers if one in LEVELS), "normal")
        unsaid = last.rules.players - 1 - len(last.computers)  # those that are stored take the last seats
        self.seats = SeatRows([*[usual] * unsaid, *last.computers, *[usual] * 3], _TAKERS[kind])
        self.offered = "".join(secrets.choice("0123456789") for _digit in range(_PASSWORD_DIGITS * last.locked))
        self._typed, self.watchers = self.offered, last.watchers
        self.internet, self.moves = last.internet, False

    @property
    def password(self) -> str:
        return "" if self.internet else self._typed.strip()

    async def ask(self) -> Rules | None:
        interface = self._app.interface
        while answer := await interface.ask(self._form):
            if answer == "house":
                await self._draft.ask_house_rules(interface)
            elif answer == "usual":
                self._draft = usual_draft(self._app)
            elif (rules := self._draft.rules) and not self.seats.problem(rules.players):
                takers = self.seats.stored(rules.players)
                setup = Setup(self._draft.rule_set, rules, takers, bool(self.password), self.watchers, self.internet)
                last_setup.save(self._app.folder, self._kind, setup)
                return rules
        return None

    def _form(self) -> Form:
        draft, hosting = self._draft, self._kind == "host"
        begin = Action("start", _("Start the game"), _("These choices are remembered for next time."))
        rows: list[Row] = [replace(begin, label=_("Open the table")) if hosting else begin, *draft.seating_rows()]
        anybody = _("whoever joins"), _("Somebody with p2pspite on a machine of their own.")
        rows += [*self.seats.rows([*map(self._label, range(1, draft["players"]))], anybody), *draft.rule_rows()]
        if hosting:
            rows += self._door_rows()
        if draft.rules != self._app.usual_rules:
            rows.append(Action("usual", _("Back to my usual rules"), _("Those are the rules in your settings.")))
        form = draft.form(_("Host a table") if hosting else _("Play the computer"), rows)
        return replace(form, problem=form.problem or self.seats.problem(draft["players"]))

    def _label(self, seat: int) -> str:
        if self._draft["partners"] and seat == 2:
            return _("Your partner")
        return seat_label(seat) if self._draft["players"] > 2 else _("Your opponent")

    def _set_reach(self, reach: str) -> None:
        self.internet = reach == "code"

    def _door_rows(self) -> list[Row]:
        locks = _("Only those who know it can sit down or watch.")
        watch = _("Others may watch. They see only the cards that lie face up.")
        set_password, none = partial(setattr, self, "_typed"), pgettext("a password", "none")
        reach = {"lan": _("this network"), "code": _("anybody with the code")}
        relayed = _("People in other homes type a code. They come through a relay, which cannot read the game.")
        afresh = _("Those who have played with you come without a code, and you let them in. A new place ends that.")
        new_place = switch("place", _("New meeting place"), afresh, self.moves, partial(setattr, self, "moves"))
        return [
            Choice("reach", _("Who can join"), relayed, "code" if self.internet else "lan", reach, self._set_reach),
            new_place if self.internet else Text("password", _("Password"), locks, self._typed, set_password, none),
            switch("watchers", _("Watchers"), watch, self.watchers, partial(setattr, self, "watchers")),
        ]
