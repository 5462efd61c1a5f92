"""The menu that every game, lesson, refusal and Escape returns to."""

from collections.abc import Awaitable, Callable
from functools import partial

from p2pspite.game.rules import RULE_SETS
from p2pspite.peer.player import Player
from p2pspite.store.last_setup import Setup
from p2pspite.store.matches import StoredSeat
from p2pspite.text.language import _, pgettext
from p2pspite.ui import lesson
from p2pspite.ui.forms import QUIT, Action, Form

from .. import unfinished
from . import resuming, setup
from .evening import Evening, attempt
from .joining import Finding
from .past import PastMatches
from .preferences import Preferences


class Home:
    def __init__(self, evening: Evening) -> None:
        self._evening = evening
        self._at = ""
        self._is_opening = True
        self._problem = evening.settings_problem

    async def run(self) -> bool:
        """Until the player quits. True if they have only changed the interface, which has to be opened afresh."""
        evening, mode = self._evening, self._evening.ui.mode
        if self._is_opening:
            self._is_opening = False
            await self._open()
        while evening.ui.mode == mode:
            evening.interface.restyle(evening.ui.display, evening.ui.pace)
            waiting = await resuming.waiting(evening)
            at = "resume" if waiting and waiting.record == evening.last_record else self._at
            answer = await evening.interface.ask(partial(self._form, waiting), at)
            if answer == QUIT:
                return False
            evening.news, evening.last_record = [], None
            with attempt() as outcome:
                if answer:
                    await self._ways(waiting)[answer]()
            self._problem, self._at = outcome.problem, answer if answer and answer != "learn" else ""
        return True

    async def _open(self) -> None:
        evening = self._evening
        setup.remembered(evening, "host")  # which takes a password out of an older release's file
        if not (evening.own_name or evening.settings_problem or evening.news):
            await Preferences(evening).ask_name()
        evening.last_record = await resuming.last_played(evening)

    def _form(self, waiting: StoredSeat | None) -> Form:
        resume = unfinished.resume_label(waiting) if waiting else _("Resume a match (none is waiting)")
        rows = [
            Action("play", _("Play the computer"), _("It cannot see your cards.")),
            Action("host", _("Host a table"), _("Open a table for others to join.")),
            Action("join", _("Join a table"), _("Pick one on this network, or give its address.")),
            Action("watch", _("Watch a table"), _("Follow a match, if its host allows that.")),
            Action("resume", resume, _("Go on where you left off.")),
            Action("learn", _("Learn the game"), _("A guided game of two minutes.")),
            Action("past", _("Past matches"), _("Results and scores. Replay or verify a match.")),
            Action("settings", _("Settings"), _("Your name, your usual rules and the display.")),
            Action(QUIT, _("Quit")),
        ]
        title = _("A card game for two to four, with a shuffle that you can check")
        return Form(title, rows, self._evening.news, self._problem, logo=True)

    def _ways(self, waiting: StoredSeat | None) -> dict[str, Callable[[], Awaitable[object]]]:
        evening = self._evening
        return {
            "play": partial(setup.play, evening),
            "host": self._host,
            "join": self._join,
            "watch": Finding(evening, to_watch=True).run,
            "resume": partial(resuming.resume, evening, waiting),
            "learn": self._learn,
            "past": PastMatches(evening).run,
            "settings": self._settings,
        }

    async def _host(self) -> None:
        if await resuming.offer_first(self._evening, "host"):
            await setup.host(self._evening)

    async def _join(self) -> None:
        if await resuming.offer_first(self._evening, "guest"):
            await Finding(self._evening, to_watch=False).run()

    async def _settings(self) -> None:
        if self._evening.settings_problem:
            self._evening.read_settings()  # it may have been mended meanwhile
        await Preferences(self._evening).ask()

    async def _learn(self) -> None:
        evening, won = self._evening, False

        async def teach(player: Player) -> None:
            nonlocal won
            won = await lesson.teach(player, evening.name, linger=False)

        await evening.sit(teach)
        if not won:
            return
        rows = [
            Action("easy", _("Play a short game"), _("Ten pay-off cards each, against the easy computer.")),
            Action("setup", _("Set up a game"), _("Choose the level and the rules.")),
            Action("menu", _("Go to the menu")),
        ]
        offer = Form(lesson.offer(), rows, logo=True, headline=pgettext("headline", "YOU WIN"))
        match await evening.interface.ask(lambda: offer):
            case "easy":
                name = lesson.NEXT_RULE_SET
                await setup.play_with(evening, Setup(name, RULE_SETS[name], (lesson.NEXT_LEVEL,)))
            case "setup":
                await setup.play(evening)
