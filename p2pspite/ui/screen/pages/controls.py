"""What each key and click does during a match. The chat line is asked first, then the dialogs, then the table.

People type words at the table, so no letter does what cannot be taken back, and nor does Enter after one. A letter
picks up a card or opens a question. It takes a digit, an arrow or a click to go further.
"""

from functools import partial

from p2pspite.app.after_match import ways_to_look_back
from p2pspite.app.match_model import Phase
from p2pspite.app.moves import PLACES, TARGETS, Touch, is_partners
from p2pspite.app.narration import LoggedModel
from p2pspite.app.pacing import PacedPlayer
from p2pspite.app.turn import TurnAction, TurnTaker
from p2pspite.peer.notices import Notice
from p2pspite.peer.player import (
    AddPhone,
    Chat,
    Command,
    Decided,
    Event,
    Lobby,
    Over,
    Quit,
    Rematch,
    Resign,
    Seated,
    SendChat,
    Started,
    TakeOver,
    Turn,
)
from p2pspite.text.language import _, pgettext
from p2pspite.ui import keyboards

from ..toolkit.dialogs import YES, Dialog, DialogStack, question
from ..toolkit.editor import Editor
from ..toolkit.grid import Button, cap
from ..toolkit.page_protocol import Click, Drag, Drop, HungUp, Key, UserInput, Window, key_of
from ..toolkit.panels import inked
from . import sheets
from .companions import CompanionsPage, stand_in
from .join_requests import JoinRequestBar
from .keys import LOOKING_BACK, Hotkey, no_such_key
from .lobby import Arranger

_UNREMARKABLE = ("esc", "right click", "wheel up", "wheel down")
_TURN_ACTIONS: dict[str, TurnAction] = {
    "enter": "enter",
    "esc": "cancel",
    "right click": "cancel",
    "left": "previous",
    "right": "next",
}


class Controls:
    def __init__(self, window: Window, model: LoggedModel, player: PacedPlayer, has_home: bool) -> None:
        """`has_home`: leaving the table leads to the home screen."""
        self._window, self._model, self._player, self._has_home = window, model, player, has_home
        self.turn = TurnTaker(model, self._send, player.think)
        self.dragger = Dragger(self.turn)
        self.chat = Editor(lambda text: self._send(SendChat(text)))
        self.aside: str | None = None  # an answer to the last key, in place of the prompt
        self._was_stray = False  # that key meant nothing

        help_ = Dialog(lambda: sheets.help_sheet(model))
        self._log = Dialog(lambda: sheets.log_sheet([*map(inked, model.log)]), from_end=True)
        self._piles = Dialog(lambda: sheets.piles_sheet(model.view, model.names) if model.view else None)
        self._result = Dialog(lambda: sheets.result_sheet(model, model.result, self.leave) if model.result else None)
        self._quit = Dialog(lambda: sheets.quit_sheet(model, self.leave, has_home), on_yes=partial(self._send, Quit()))
        self._close = Dialog(lambda: sheets.close_sheet(model), on_yes=partial(self._send, Quit(for_good=True)))
        # The model is not told of a resignation, so that the table stays as it is until the result covers it.
        self._resign = Dialog(lambda: sheets.resign_sheet(model), on_yes=lambda: player.send(Resign()))
        rules = Dialog(lambda: sheets.rules_sheet(model.rules) if model.table else None)
        shortcuts = {Hotkey.HELP: help_, Hotkey.RULES: rules, Hotkey.LOG: self._log, Hotkey.PILES: self._piles}
        self.dialogs = DialogStack({"f1": help_} | {action.key: dialog for action, dialog in shortcuts.items()})
        self.arranger = Arranger(model, self.dialogs, self._send)
        self.join_requests = JoinRequestBar(model, self._send)
        self.companions = CompanionsPage(model, self.dialogs, self._send)
        self._mouse_switched = False

    @property
    def leave(self) -> Button:
        if self._model.is_practice:
            return Hotkey.QUIT.button(_("back"))
        return Hotkey.QUIT.button(pgettext("the home screen", "home") if self._has_home else _("quit"))

    @property
    def has_mouse(self) -> bool:
        """In a host's lobby it either selects the join command or, if there are several guests, arranges them."""
        model = self._model
        return model.listening is None or bool(model.requests) or (model.rules.players > 2) != self._mouse_switched

    @property
    def is_busy(self) -> bool:
        """A digit would go to a question, or to a card that is up or may be."""
        is_asked = self.dialogs.front is not None and self.dialogs.front.on_yes is not None
        return is_asked or self.turn.mover.picked is not None or self.turn.has_keys_ahead

    def hear(self, event: Event) -> None:
        """Follow an event that the model has heard."""
        self.turn.hear(event)
        self.join_requests.follow()
        if not self._model.screen or self._model.screen.is_owner:
            self.companions.follow()
        dialogs = self.dialogs
        if dialogs.front and not dialogs.front.sheet():
            dialogs.close()
        if isinstance(event, Decided | Over) and not dialogs.base:
            self.aside, dialogs.base = None, self._result
            if dialogs.front is not self._quit:
                dialogs.open(self._result)
        elif isinstance(event, Turn):
            self.aside = None if self._was_stray else self.aside  # it must not hide the turn's prompt
        elif not self._model.seated and isinstance(event, Lobby | Chat | Notice):
            self.aside = None  # there it would lie on what has come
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
        if self.join_requests.press(key, clicked, was_busy):
            return
        if (one := self.companions.shown) and not self.dialogs.front and key != Hotkey.QUIT.key:
            self.companions.press(one, key, clicked)
            return
        if self._model.awaited is not None and not self.dialogs.front and key == YES:
            self._send(TakeOver())
            return
        if self.dialogs.front is self._quit and key == Hotkey.CLOSE.key and self._model.awaits_absent:
            self.dialogs.open(self._close)
            return
        action = None if self.dialogs.front else self._turn_action(key, clicked)
        if self._model.is_my_move:
            self.turn.act(action or "put back")
        elif action:
            self._player.hurry()
        is_taken = self.dialogs.press(key) or self._press_anywhere(key, clicked) or self._press_on_page(key, clicked)
        self._was_stray = not (is_taken or self._turn_action(key, clicked) or key in _UNREMARKABLE)
        if self.join_requests.is_its_key(key) and not was_busy:
            self.aside = _("If that was your answer, press {key} and then give it again.").format(key=cap("esc"))
        elif self._was_stray and isinstance(given, Key):
            self.aside = self._instead_of(given)

    def _turn_action(self, key: str, clicked: bool) -> TurnAction | None:
        if key in TARGETS and not clicked:
            return Touch("put", TARGETS[key])
        if (place := PLACES.get(key)) and (self._model.rules.partners or not is_partners(place)):
            return Touch("tap" if clicked else "lift", place)
        return "hint" if key == Hotkey.HINT.key else _TURN_ACTIONS.get(key)

    def _instead_of(self, key: Key) -> str:
        if keyboards.needed_shift(key.name):
            return _("For a digit, hold Shift.")
        if self._model.can_chat and (key.pasted or len(key.name) == 1):
            message = _("That key does nothing here. {chat} begins chat, and {help} lists the keys.")
            return message.format(chat=Hotkey.CHAT.cap, help=Hotkey.HELP.cap)
        return no_such_key()

    def _press_anywhere(self, key: str, clicked: bool) -> bool:
        """Carry out a key that works whatever is in front."""
        model, ask = self._model, partial(self.dialogs.confirm, is_sure=clicked)
        match key:
            case Hotkey.QUIT.key:
                self.dialogs.open(self._quit)
            case Hotkey.RESIGN.key if model.can_resign:
                self.dialogs.open(self._resign)
            case Hotkey.REMATCH.key if model.can_rematch and not model.rematch_asked:
                ask(question(_("Ask for a rematch?"), partial(self._send, Rematch()), lambda: model.can_rematch))
            case Hotkey.NEXT_GAME.key if model.phase is Phase.BETWEEN_GAMES:
                ask(question(_("Go on to the next game?"), self._player.go_on, lambda: model.result))
            case Hotkey.COMPANIONS.key if model.companions.people:
                self.dialogs.open(None)
                self.companions.open()
            case Hotkey.STAND_IN.key if model.may_have_stand_in:
                asked = stand_in(self._send, not model.has_stand_in, model.names[model.me or 0])
                self.dialogs.confirm(asked, model.has_stand_in and not model.screen)  # there a `0` would show a hand
            case Hotkey.PHONE.key if model.may_add_phone and self.arranger.chosen is None:
                ask(question(_("Seat somebody on a phone?"), partial(self._send, AddPhone()), lambda: model.lobby))
            case Hotkey.CHAT.key if model.can_chat:
                self.chat.is_open = True
            case Hotkey.BELL.key:
                self._window.bell = not self._window.bell
                self.aside = _("The bell is on.") if self._window.bell else _("The bell is off.")
            case Hotkey.COPY.key if not model.seated and model.to_copy:
                title = _("Copy a message to send?") if model.by_code else _("Copy the command?")
                ask(question(title, lambda: self._copy(model.to_copy or ""), lambda: not model.seated))
            case Hotkey.MOUSE.key if model.may_arrange:
                self._mouse_switched = not self._mouse_switched
            case _ if way := next((one for one in ways_to_look_back(model) if LOOKING_BACK[one].key == key), None):
                asked = question(_("Write the web page?"), partial(self._player.open, way), lambda: model.result)
                self.dialogs.confirm(asked, clicked or way != "share")
            case _:
                return False
        return True

    def _copy(self, text: str) -> None:
        self._window.copy(text)
        self.aside = _("Copied, if your terminal allows it. If not, select it with the mouse.")

    def _press_on_page(self, key: str, clicked: bool) -> bool:
        model = self._model
        if self.dialogs.front:
            return False
        if key in ("wheel up", "page up"):
            self.dialogs.open(self._log)
        elif key in (Hotkey.UNDO.key, "backspace") and model.is_my_move:
            undo = partial(self.turn.act, "undo")
            is_refused = bool(self.turn.wanted and not self.turn.wanted.can_undo)  # so it only says why
            self.dialogs.confirm(
                question(_("Take back a play?"), undo, lambda: model.is_my_move), clicked or is_refused
            )
        elif key in (" ", Hotkey.UNDO.key):
            self._player.hurry()
        else:
            return self.arranger.press(key, clicked)
        return True

    def _send(self, command: Command) -> None:
        self._model.gave(command)
        self._player.send(command)


class Dragger:
    """Carries a card with the mouse."""

    def __init__(self, turn: TurnTaker) -> None:
        self._turn = turn
        self.held_at: tuple[int, int] | None = None  # where the mouse holds the picked card

    def drag(self, drag: Drag) -> None:
        if (place := PLACES.get(drag.key)) and self._turn.wanted:
            if not self.held_at:
                self._turn.act(Touch("lift", place))
            self.held_at = (drag.x, drag.y) if self._turn.mover.picked == place else None

    def drop(self, drop: Drop) -> None:
        if self.held_at:
            place = PLACES.get(drop.key or "")
            self._turn.act(Touch("drop", place) if place else "cancel")
        self.held_at = None
