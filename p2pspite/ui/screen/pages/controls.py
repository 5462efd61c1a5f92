"""What each key and click does during a match. The chat line is asked first, then the dialogs, then the table.

People type words at the table, so no letter does what cannot be taken back, and nor does Enter after one. A letter
picks up a card or opens a question. It takes a digit, an arrow or a click to go further.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from p2pspite.game.view import View
from p2pspite.peer.player import Command, Decided, Event, Over, Quit, Rematch, Resign, Seated, SendChat, Started, Turn
from p2pspite.text.language import _
from p2pspite.ui.model import Phase

from ..board.drag import Dragger
from ..board.keys import PLACES, TARGETS, is_partners
from ..board.mover import Touch
from ..board.turn import TurnAction, TurnTaker
from ..toolkit import keyboard
from ..toolkit.dialogs import Dialog, DialogStack, question
from ..toolkit.editor import Editor
from ..toolkit.window import Click, Drag, Drop, HungUp, Key, UserInput, Window, key_of
from . import sheets
from .arranging import Arranger
from .captions import no_such_key
from .closing import result_sheet
from .door import Door
from .keys import Hotkey, turn_action
from .sequels import Sequel, sequels
from .story import Story

_UNREMARKABLE = ("esc", "right click", "wheel up", "wheel down")


@dataclass(frozen=True, slots=True)
class Requests:
    """What the page may ask of the player that runs it. None of them waits."""

    send: Callable[[Command], None]
    think: Callable[[View], None]  # look for a hint
    hurry: Callable[[], None]  # bring the picture up to date
    go_on: Callable[[], None]  # the result has been read
    show: Callable[[Sequel], None]


class Controls:
    def __init__(self, window: Window, story: Story, requests: Requests) -> None:
        self._window, self._story, self._requests = window, story, requests
        self.turn = TurnTaker(story, self._send, requests.think)
        self.dragger = Dragger(self.turn)
        self.chat = Editor(lambda text: self._send(SendChat(text)))
        self.aside: str | None = None  # an answer to the last key, in place of the prompt
        self._was_stray = False  # that key meant nothing

        help_ = Dialog(lambda: sheets.help_sheet(story))
        self._log = Dialog(lambda: sheets.log_sheet(story.log), from_end=True)
        self._piles = Dialog(lambda: sheets.piles_sheet(story.view, story.names) if story.view else None)
        self._result = Dialog(lambda: result_sheet(story, story.result) if story.result else None)
        self._quit = Dialog(lambda: sheets.quit_sheet(story), on_yes=partial(self._send, Quit()))
        self._close = Dialog(lambda: sheets.close_sheet(story), on_yes=partial(self._send, Quit(for_good=True)))
        # The model is not told of a resignation, so that the table stays as it is until the result covers it.
        self._resign = Dialog(lambda: sheets.resign_sheet(story), on_yes=lambda: requests.send(Resign()))
        rules = Dialog(lambda: sheets.rules_sheet(story.rules) if story.table else None)
        shortcuts = {Hotkey.HELP: help_, Hotkey.RULES: rules, Hotkey.LOG: self._log, Hotkey.PILES: self._piles}
        self.dialogs = DialogStack({"f1": help_} | {action.key: dialog for action, dialog in shortcuts.items()})
        self.arranger = Arranger(story, self.dialogs, self._send)
        self.door = Door(story, self._send)
        self._mouse_switched = False

    @property
    def has_mouse(self) -> bool:
        """In a host's lobby it either selects the join command or, if there are several guests, arranges them."""
        story = self._story
        return story.listening is None or bool(story.requests) or (story.rules.players > 2) != self._mouse_switched

    @property
    def is_busy(self) -> bool:
        """A digit would go to a question, or to a card that is up or may be."""
        is_asked = self.dialogs.front is not None and self.dialogs.front.on_yes is not None
        return is_asked or self.turn.mover.picked is not None or self.turn.has_keys_ahead

    def hear(self, event: Event) -> None:
        """Follow an event that the story has heard."""
        self.turn.hear(event)
        self.door.follow()
        dialogs = self.dialogs
        if (dialogs.front is self._resign and not self._story.can_resign) or (
            dialogs.front and not dialogs.front.sheet()
        ):
            dialogs.close()
        if isinstance(event, Decided | Over) and not dialogs.base:
            self.aside, dialogs.base = None, self._result
            if dialogs.front is not self._quit:
                dialogs.open(self._result)
        elif isinstance(event, Turn):
            self.aside = None if self._was_stray else self.aside  # it must not hide the turn's prompt
        elif isinstance(event, Seated | Started):
            self.aside, dialogs.base = None if isinstance(event, Seated) else self.aside, None
            if dialogs.front in (self._result, self._piles):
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
                self._press(given)

    def _press(self, given: Key | Click) -> None:
        key, clicked = key_of(given) or "", isinstance(given, Click)
        was_busy = self.is_busy
        if self.door.press(key, clicked, was_busy):
            return
        if self.dialogs.front is self._quit and key == Hotkey.CLOSE.key and self._story.awaits_absent:
            self.dialogs.open(self._close)
            return
        action = None if self.dialogs.front else self._turn_action(key, clicked)
        if self._story.is_my_move:
            self.turn.act(action or "put back")
        elif action:
            self._requests.hurry()
        is_taken = self.dialogs.press(key) or self._press_anywhere(key, clicked) or self._press_on_page(key, clicked)
        self._was_stray = not (is_taken or self._turn_action(key, clicked) or key in _UNREMARKABLE)
        if self.door.is_its_key(key) and not was_busy:
            self.aside = _("If that was your answer, press it again.")
        elif self._was_stray and isinstance(given, Key):
            self.aside = self._instead_of(given)

    def _turn_action(self, key: str, clicked: bool) -> TurnAction | None:
        if key in TARGETS and not clicked:
            return Touch("put", TARGETS[key])
        if (place := PLACES.get(key)) and (self._story.rules.partners or not is_partners(place)):
            return Touch("tap" if clicked else "lift", place)
        return turn_action(key)

    def _instead_of(self, key: Key) -> str:
        if keyboard.needed_shift(key.name):
            return _("For a digit, hold Shift.")
        if self._story.can_chat and (key.pasted or len(key.name) == 1):
            message = _("That key does nothing here. {chat} begins chat, and {help} lists the keys.")
            return message.format(chat=Hotkey.CHAT.cap, help=Hotkey.HELP.cap)
        return no_such_key()

    def _press_anywhere(self, key: str, clicked: bool) -> bool:
        """Carry out a key that works whatever is in front."""
        story, ask = self._story, partial(self.dialogs.confirm, is_sure=clicked)
        match key:
            case Hotkey.QUIT.key:
                self.dialogs.open(self._quit)
            case Hotkey.RESIGN.key if story.can_resign:
                self.dialogs.open(self._resign)
            case Hotkey.REMATCH.key if story.can_rematch and not story.rematch_asked:
                ask(question(_("Ask for a rematch?"), partial(self._send, Rematch()), lambda: story.can_rematch))
            case Hotkey.NEXT_GAME.key if story.phase is Phase.BETWEEN_GAMES:
                ask(question(_("Go on to the next game?"), self._requests.go_on, lambda: story.result))
            case Hotkey.CHAT.key if story.can_chat:
                self.chat.is_open = True
            case Hotkey.BELL.key:
                self._window.bell = not self._window.bell
                self.aside = _("The bell is on.") if self._window.bell else _("The bell is off.")
            case Hotkey.COPY.key if not story.seated and story.listening and story.listening.invitations:
                copy = partial(self._copy, story.listening.invitations[0].command)
                ask(question(_("Copy the command?"), copy, lambda: not story.seated))
            case Hotkey.MOUSE.key if story.may_arrange:
                self._mouse_switched = not self._mouse_switched
            case _ if sequel := next((one for one in sequels(story) if one.key == key), None):
                show = partial(self._requests.show, sequel)
                self.dialogs.confirm(
                    question(sequel.question, show, lambda: story.result), clicked or not sequel.question
                )
            case _:
                return False
        return True

    def _copy(self, text: str) -> None:
        self._window.copy(text)
        self.aside = _("Copied, if your terminal allows it. If not, select it with the mouse.")

    def _press_on_page(self, key: str, clicked: bool) -> bool:
        story = self._story
        if self.dialogs.front:
            return False
        if key in ("wheel up", "page up"):
            self.dialogs.open(self._log)
        elif key in (Hotkey.UNDO.key, "backspace") and story.is_my_move:
            undo = partial(self.turn.act, "undo")
            is_refused = bool(self.turn.wanted and not self.turn.wanted.can_undo)  # so it only says why
            self.dialogs.confirm(
                question(_("Take back a play?"), undo, lambda: story.is_my_move), clicked or is_refused
            )
        elif key in (" ", Hotkey.UNDO.key):
            self._requests.hurry()
        else:
            return self.arranger.press(key, clicked)
        return True

    def _send(self, command: Command) -> None:
        self._story.gave(command)
        self._requests.send(command)
