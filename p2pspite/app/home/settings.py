"""The settings, and the name that is asked for on a first run. What is not changed here stays as it is in the file."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from p2pspite.app.forms import Action, Choice, Form, Row, Text, switch
from p2pspite.app.run_context import AppState, attempt
from p2pspite.game.cards import RANK_SIGNS
from p2pspite.game.rules import RULE_KEYS, RuleError, Rules, read_rule, resolve_rules
from p2pspite.net.relay import parse_relay
from p2pspite.store import last_setup, settings_file
from p2pspite.store.last_setup import SetupKind
from p2pspite.store.settings import AUTOMATIC, LANGUAGES, SCREEN_PACE, Settings
from p2pspite.store.settings_file import Changes
from p2pspite.text import locales
from p2pspite.text.language import RIGHT_TO_LEFT, _
from p2pspite.text.locales import shows_right_to_left
from p2pspite.text.names import fit_name, name_problem
from p2pspite.text.rules import title

from .rule_forms import RuleForm
from .setup import remembered

_KINDS: tuple[SetupKind, ...] = ("play", "host")
_MAY_CLASH = ("partners", "payoff", "payoffs", "players", "packs")  # the other rules go with anything


class SettingsPage:
    def __init__(self, app: AppState) -> None:
        self._app = app
        if app.can_save:
            app.read_settings()  # an editor may have changed them
        self._settings = app.settings
        self._name = app.own_name or ""

    async def ask_name(self) -> None:
        def form() -> Form:
            about = locales.why_not() or _("You can change it later, under Settings.")
            row = replace(self._name_row(), about=about, submits=True)
            return Form(_("Welcome! What shall the others call you?"), [row], problem=self._problem(), logo=True)

        while await self._app.interface.ask(form, "name"):
            if not self._problem():
                self._name = self._name.strip() or self._app.name
                self._save()
                return

    async def ask(self) -> None:
        """However the page is left, the changes are kept."""
        app = self._app
        while answer := await app.interface.ask(self._form):
            if answer == "rules":
                await self._ask_rules()
            elif not self._problem():
                break
        self._save()

    def _problem(self) -> str:
        return name_problem(self._name) or self._relay_problem()

    def _name_row(self) -> Text:
        about = _("What the others at the table see.")
        return Text("name", _("Your name"), about, self._name, partial(setattr, self, "_name"), self._app.name)

    def _form(self) -> Form:
        app, settings = self._app, self._settings
        usual = _("What commands such as p2pspite play use. Changing them changes the next set-up too.")
        pace = SCREEN_PACE if settings.pace is None else settings.pace
        paces = {0: _("at once"), 0.3: _("fast"), SCREEN_PACE: _("steady"), 1.2: _("slow")}
        if (own := app.settings.pace) is not None:
            paces = dict(sorted(({own: str(own)} | paces).items()))
        modes = {"screen": _("full screen"), "plain": _("plain lines"), "web": _("the browser")}
        shows, plain = _("How fast the screen shows the others' moves."), _("Plain lines suit a screen reader.")
        keys = _("Where the letters lie. Other scripts need no setting.")
        layouts = {"qwerty": _("QWERTY"), "azerty": _("AZERTY"), "qwertz": _("QWERTZ")}
        relayed = _("For a table with a code. Everybody at it has to use the same.")
        rows: list[Row] = [
            Action("done", _("Done"), _("Save the settings, and go back.")),
            self._name_row(),
            Action("rules", _("Usual rules…"), usual, title(app.usual_rules)),
            self._switch("bell", _("Bell"), _("Ring when it is your turn.")),
            self._switch("ascii", _("ASCII only"), _("Draw the cards in ASCII alone.")),
            self._switch("colour", _("Colour"), _("Without it, the terminal's own two colours are used.")),
            self._switch("mouse", _("Mouse"), _("Without it, text can be selected as usual.")),
            Choice("keys", _("Keyboard"), keys, settings.display.keys, layouts, partial(self._set_display, "keys")),
            Text("relay", _("Relay"), relayed, settings.relay or "", self._set_relay, _("the public one")),
            Choice("pace", _("Pace"), shows, pace, paces, partial(self._set, "pace")),
            Choice("ui", _("Interface"), plain, settings.ui or "screen", modes, partial(self._set, "ui")),
            self._language_row(),
        ]
        is_broken = app.settings_problem and not app.can_save
        unsaved = _("Until that file is mended, changes here last only until you quit.") if is_broken else ""
        return Form(_("Settings"), rows, problem=self._problem() or app.settings_problem, warning=unsaved)

    def _language_row(self) -> Choice:
        names: dict[str | None, str] = {None: _("automatic")}
        names |= LANGUAGES.items()
        about = _("Automatic follows your system. German and Persian are model-translated.")
        if not shows_right_to_left():
            about = f"{locales.why_not()} {about}".lstrip()
            names |= {code: _("{code} (not for this terminal)").format(code=code) for code in RIGHT_TO_LEFT}
        return Choice("language", _("Language"), about, self._settings.language, names, self._set_language)

    def _set_language(self, code: str | None) -> None:
        self._set("language", code)
        locales.choose(code)

    def _switch(self, key: str, label: str, about: str) -> Choice:
        return switch(key, label, about, getattr(self._settings.display, key), partial(self._set_display, key))

    def _set_relay(self, text: str) -> None:
        self._set("relay", text.strip() or None)

    def _relay_problem(self) -> str:
        with attempt() as outcome:
            parse_relay(self._settings.relay)
        return outcome.problem

    def _set_display(self, key: str, value: Any) -> None:
        self._settings = replace(self._settings, display=replace(self._settings.display, **{key: value}))

    def _set(self, key: str, value: Any) -> None:
        self._settings = replace(self._settings, **{key: value})

    async def _ask_rules(self) -> None:
        app, draft = self._app, _draft_of(self._app.settings.house_rules)
        before = draft.rule_set, draft.rules

        def form() -> Form:
            done = Action("done", _("Done"), _("Save the rules, and go back."))
            return draft.form(_("Usual rules"), [done, *draft.seating_rows(), *draft.rule_rows()])

        while (answer := await app.interface.ask(form)) == "house" or (answer and not draft.rules):
            if answer == "house":
                await draft.ask_house_rules(app.interface)
        if draft.rules and ((draft.rule_set, draft.rules) != before or (answer and app.settings_problem)):
            self._keep_rules(draft.rule_set, draft.rules)

    def _keep_rules(self, rule_set: str, rules: Rules) -> None:
        app, usual = self._app, self._app.settings.house_rules
        changes = fewest_changes(usual, rule_set, rules)
        app.settings, app.usual_rules = replace(app.settings, house_rules={**usual, **changes}), rules
        if self._write({("rules", key): value for key, value in changes.items()}):
            with attempt() as outcome:  # with what an editor has changed meanwhile
                saved = settings_file.load(app.folder.settings)
                app.usual_rules, rule_set = saved.rules, str(saved.house_rules.get("set", "standard"))
                app.settings = replace(app.settings, house_rules=saved.house_rules)
            app.settings_problem = outcome.problem
        for kind in _KINDS:
            if last := remembered(app, kind):
                last_setup.save(app.folder, kind, replace(last, rule_set=rule_set, rules=app.usual_rules))

    def _save(self) -> None:
        app, typed = self._app, fit_name(self._name)
        name = app.settings.name if typed in (None, app.own_name) else typed
        relay = app.settings.relay if self._relay_problem() else self._settings.relay
        new = replace(self._settings, name=name, relay=relay, house_rules=app.settings.house_rules)
        before = _lines(app.settings)
        self._write({place: value for place, value in _lines(new).items() if value != before[place]})
        app.settings = new

    def _write(self, changes: Changes) -> bool:
        with attempt() as outcome:
            if changes:
                settings_file.save(self._app.folder.settings, changes)
        if outcome.error:
            self._app.can_save = False  # so the file is not read over what could not be saved
            self._app.news = [_("The change was not saved, and lasts until you quit."), outcome.problem]
        return bool(changes) and not outcome.error


def _lines(settings: Settings) -> dict[tuple[str, str], object]:
    display = {"pace": settings.pace, "ui": settings.ui, "language": settings.language or AUTOMATIC}
    display |= asdict(settings.display)
    return {("", "name"): settings.name, ("network", "relay"): settings.relay or ""} | {
        ("display", key): value for key, value in display.items()
    }


def _draft_of(usual: Mapping[str, object]) -> RuleForm:
    """Rules that do not go together are shown as they were written, to be mended."""
    rule_set = str(usual.get("set", "standard"))
    with suppress(RuleError):
        return RuleForm(rule_set, resolve_rules(usual=usual))
    draft = RuleForm(rule_set, resolve_rules(usual={key: usual[key] for key in usual if key not in _MAY_CLASH}))
    for key in _MAY_CLASH:
        draft.set(key, read_rule(key, usual[key]) if key in usual else draft[key])
    return draft


def fewest_changes(usual: Mapping[str, object], rule_set: str, rules: Rules) -> dict[str, object]:
    """What has to be set in the file's `usual` rules for them to be these. No line has to go."""
    changes: dict[str, object] = {"set": rule_set} if rule_set != usual.get("set", "standard") else {}
    changes |= asdict(rules)
    changes |= {"payoffs": list(rules.payoffs or ()), "wild_barred": [RANK_SIGNS[rank] for rank in rules.wild_barred]}
    for key in RULE_KEYS * 2:  # one may be needed only for as long as another is there
        rest = {other: value for other, value in changes.items() if other != key}
        with suppress(RuleError):
            if resolve_rules(usual={**usual, **rest}) == rules:
                changes = rest
    return changes
