"""What each key and click does during a match. The chat line is asked first, then the dialogs, then the table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from p2pspite.game.view import View
from p2pspite.peer.player import Command, Decided, Event, Over, Quit, Rematch, Resign, Seated, SendChat, Started, Turn
from p2pspite.text.language import _
from p2pspite.ui.model import Phase

from ..board.drag import Dragger
from ..board.keys import PLACES, is_partners
from ..board.mover import Touch
from ..board.turn import TurnTaker
from ..toolkit.dialogs import Dialog, DialogStack
from ..toolkit.editor import Editor
from ..toolkit.grid import cap
from ..toolkit.window import Click, Drag, Drop, HungUp, Key, UserInput, Window, key_of
from . import sheets
from .arranging import Arranger
from .captions import no_such_key
from .closing import result_sheet
from .keys import Hotkey, turn_action
from .sequels import Sequel, sequels
from .story import Story
from .stray import StrayText

_UNREMARKABLE = ("esc", "right click", "wheel up", "wheel down")


@dataclass(frozen=True, slots=True)
class Requests:
    """What the page may ask of the player that runs it. None of them waits."""

    send: Callable[[Command], None]
    think: Callable[[View], None]  # look for a hint
    hurry: Callable[[], None]  # bring the picture up to date
    go_on: Callable[[], None]  # the result has been read
    wake_at: Callable[[float], None]  # call `MatchPage.wake` then
    show: Callable[[Sequel], None]


class Controls:
    def __init__(self, window: Window, story: Story, requests: Requests) -> None:
        self._window, self._story, self._requests = window, story, requests
        self.stray = StrayText(self._take, self._ignore_text, requests.wake_at)
        self.turn = TurnTaker(story, self._send, requests.think, self.stray.hold)
        self.dragger = Dragger(self.turn)
        self.chat = Editor(lambda text: self._send(SendChat(text)))
        self.aside: str | None = None  # an answer to the last key, in place of the prompt

        help_ = Dialog(lambda: sheets.help_sheet(story))
        self._log = Dialog(lambda: sheets.log_sheet(story.log), from_end=True)
        self._piles = Dialog(lambda: sheets.piles_sheet(story.view, story.names) if story.view else None)
        self._result = Dialog(lambda: result_sheet(story, story.result) if story.result else None)
        self._quit = Dialog(
            lambda: sheets.quit_sheet(story), on_yes=partial(self.stray.confirm, partial(self._send, Quit()))
        )
        # The model is not told of a resignation, so that the table stays as it is until the result covers it.
        self._resign = Dialog(lambda: sheets.resign_sheet(story), on_yes=lambda: requests.send(Resign()))
        rules = Dialog(lambda: sheets.rules_sheet(story.rules) if story.table else None)
        shortcuts = {Hotkey.HELP: help_, Hotkey.RULES: rules, Hotkey.LOG: self._log, Hotkey.PILES: self._piles}
        self.dialogs = DialogStack({"f1": help_} | {action.key: dialog for action, dialog in shortcuts.items()})
        self.arranger = Arranger(story, self.dialogs, self._send, self.stray)
        self._mouse_switched = False

    @property
    def has_mouse(self) -> bool:
        """In a host's lobby it either selects the join command or, if there are several guests, arranges them."""
        return self._story.listening is None or (self._story.rules.players > 2) != self._mouse_switched

    def hear(self, event: Event) -> None:
        """Follow an event that the story has heard."""
        self.turn.hear(event)
        dialogs = self.dialogs
        if dialogs.front is self._resign and not self._story.can_resign:
            dialogs.close()
        if isinstance(event, Decided | Over) and not dialogs.base:
            self.aside, dialogs.base = None, self._result
            if dialogs.front is not self._quit:
                dialogs.open(self._result)
        elif isinstance(event, Turn):
            self.aside = None if self.aside == no_such_key() else self.aside  # it must not hide the turn's prompt
        elif isinstance(event, Seated | Started):
            self.aside, dialogs.base = None if isinstance(event, Seated) else self.aside, None
            if dialogs.front in (self._result, self._piles) or (dialogs.front and not dialogs.front.sheet()):
                dialogs.close()

    def handle(self, given: UserInput) -> None:
        match given:
            case HungUp():
                self._send(Quit())
            case Drag() if not self.dialogs.front:
                self.dragger.drag(given)
            case Drop():
                self.dragger.drop(given)
            case Key() | Click() if not self.chat.handle(given):
                self.aside = self.dragger.held_at = None
                self.stray.handle(given)

    def _take(self, given: Key | Click) -> None:
        if self.chat.handle(given) or self._press(key_of(given) or "") or not isinstance(given, Key):
            return
        if given.is_text:
            self.stray.begin()
            self._ignore_text()
        if (self.stray.is_first_key or not given.is_text) and given.name not in _UNREMARKABLE:
            self.aside = no_such_key()

    def _press(self, key: str) -> bool:
        """Whether the key means anything just now."""
        if self.dialogs.is_asking:
            return self.dialogs.answer(key) or key == "esc"
        return self.dialogs.press(key) or self._press_anywhere(key) or self._press_on_page(key)

    def _ignore_text(self) -> None:
        self.turn.let_go()
        plays, self.stray.plays = self.stray.plays, 0
        self.turn.take_back(plays)
        self.arranger.chosen = None
        if self.dialogs.is_asking:
            self.dialogs.close()
        self.aside = (
            _("Text is ignored here. To chat, press {escape} and then {key}.")
            if self._story.can_chat
            else _("Text is ignored here. Press {escape} to go on.")
        ).format(escape=cap("esc"), key=Hotkey.CHAT.cap)

    def _press_anywhere(self, key: str) -> bool:
        """Carry out a key that works whatever is in front."""
        story = self._story
        match key:
            case Hotkey.QUIT.key:
                self.dialogs.open(self._quit)
            case Hotkey.RESIGN.key if story.can_resign:
                self.dialogs.open(self._resign)
            case Hotkey.REMATCH.key if story.can_rematch and not story.rematch_asked:
                self.stray.hold(self._ask_for_rematch)
            case Hotkey.NEXT_GAME.key if story.phase is Phase.BETWEEN_GAMES:
                self.stray.hold(self._requests.go_on)
            case Hotkey.CHAT.key if story.can_chat:
                self.chat.is_open = True
            case Hotkey.BELL.key:
                self._window.bell = not self._window.bell
                self.aside = _("The bell is on.") if self._window.bell else _("The bell is off.")
            case Hotkey.COPY.key if not story.seated and story.listening and story.listening.invitations:
                self._window.copy(story.listening.invitations[0].command)
                self.aside = _("Copied, if your terminal allows it. If not, select it with the mouse.")
            case Hotkey.MOUSE.key if story.may_arrange:
                self._mouse_switched = not self._mouse_switched
            case _ if sequel := next((one for one in sequels(story) if one.key == key), None):
                self.stray.hold(partial(self._requests.show, sequel))
            case _:
                return False
        return True

    def _ask_for_rematch(self) -> None:
        if self._story.can_rematch and not self._story.rematch_asked:
            self._send(Rematch())

    def _press_on_page(self, key: str) -> bool:
        return (not self.dialogs.front and self.arranger.press(key)) or self._press_on_table(key)

    def _press_on_table(self, key: str) -> bool:
        place = PLACES.get(key)
        is_there = place and (self._story.rules.partners or not is_partners(place))
        action = Touch("tap", place) if place and is_there else turn_action(key)
        if self.dialogs.front:
            return action is not None and not self._story.result
        if key in ("wheel up", "page up"):
            self.dialogs.open(self._log)
        elif action == "hint" and self.turn.coached:
            self.aside = _("In a lesson, ► points to the next move.")
        elif action and self._story.is_my_move:
            self.turn.act(action)
        elif action or (key == " " and not self.turn.mover.picked):
            self._requests.hurry()
        else:
            return False
        return True

    def _send(self, command: Command) -> None:
        self._story.gave(command)
        self._requests.send(command)
