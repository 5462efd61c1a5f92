"""The menu that every game, lesson, refusal and Escape returns to."""

from functools import partial
from pathlib import Path

from p2pspite.app.forms import QUIT, Action, Form
from p2pspite.app.match_model import Model
from p2pspite.app.run_context import AppState, attempt
from p2pspite.store import settings_file
from p2pspite.store.matches import StoredSeat
from p2pspite.text import locales
from p2pspite.text.language import _
from p2pspite.text.settings import not_the_settings

from . import resuming, setup
from .joining import JoinPage
from .past_matches import PastMatches
from .settings import SettingsPage


class Home:
    def __init__(self, app: AppState) -> None:
        self._app, app.has_warned = app, True
        app.read_settings()
        if found := settings_file.lookalike(app.folder.settings):
            app.news.append(not_the_settings(found, app.folder.settings))
        self._last_record: Path | None = None  # if its match is unfinished, the menu points to Resume
        self._at = ""
        self._is_opening = True
        self._problem = app.settings_problem

    async def run(self) -> bool:
        """Until the player quits. True if they have only changed the interface, which has to be opened afresh."""
        app, mode = self._app, self._app.ui.mode
        if self._is_opening:
            self._is_opening = False
            await self._open()
        while app.ui.mode == mode:
            app.interface.restyle(app.ui.display, app.ui.pace)
            waiting = await resuming.waiting(app)
            at = "resume" if waiting and waiting.record == self._last_record else self._at
            answer = await app.interface.ask(partial(self._form, waiting), at)
            if answer == QUIT:
                return False
            app.news, app.model = [], Model()
            with attempt() as outcome:
                await self._go_to(answer, waiting)
            self._last_record = app.model.seated.record if app.model.seated else None
            self._problem, self._at = outcome.problem, answer if answer and answer != "learn" else ""
        return True

    async def _open(self) -> None:
        app = self._app
        setup.remembered(app, "host")  # which takes a password out of an older release's file
        if not (app.own_name or app.settings_problem or app.news):
            await SettingsPage(app).ask_name()
        self._last_record = await resuming.last_played(app)

    def _form(self, waiting: StoredSeat | None) -> Form:
        resume = resuming.resume_label(waiting) if waiting else _("Resume a match (none is waiting)")
        why_not = locales.why_not()
        rows = [
            Action(
                "play",
                _("Play the computer"),
                _("It cannot see your cards. Others can join, on phones or at this screen."),
            ),
            Action("host", _("Host a table"), _("Open a table for others to join.")),
            Action("join", _("Join a table"), _("Pick one on this network, or give its address or code.")),
            Action("watch", _("Watch a table"), _("Follow a match, if its host allows that.")),
            Action("resume", resume, _("Go on where you left off.")),
            Action("learn", _("Learn the game"), _("A guided game of two minutes.")),
            Action("past", _("Past matches"), _("Results and scores. Replay or verify a match.")),
            Action("settings", _("Settings"), _("Your name, your usual rules and the display.")),
            *[Action("web", _("Open the game in your browser"), why_not)] * bool(why_not),
            Action(QUIT, _("Quit")),
        ]
        title = _("A card game for two to four, with a shuffle that you can check")
        return Form(title, rows, self._app.news, self._problem, logo=True)

    async def _go_to(self, answer: str | None, waiting: StoredSeat | None) -> None:
        app = self._app
        match answer:
            case "play":
                await setup.play(app)
            case "host" if await resuming.offer_first(app, "host"):
                await setup.host(app)
            case "join" if await resuming.offer_first(app, "guest"):
                await JoinPage(app, to_watch=False).run()
            case "watch":
                await JoinPage(app, to_watch=True).run()
            case "resume":
                await resuming.resume(app, waiting)
            case "learn":
                await setup.learn(app, at_home=True)
            case "past":
                await PastMatches(app).run()
            case "settings":
                if app.settings_problem:
                    app.read_settings()  # it may have been mended meanwhile
                await SettingsPage(app).ask()
            case "web":
                app.mode = "web"
