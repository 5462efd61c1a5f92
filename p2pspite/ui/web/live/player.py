"""A browser as a `Player`: the table, the cards on their way, and the buttons beside it."""

from collections import deque
from dataclasses import astuple
from functools import partial
from itertools import count, groupby
from pathlib import Path
from typing import TYPE_CHECKING

from p2pspite.app.after_match import LookBack, look_back
from p2pspite.app.guidance import Remark, recap, waiting, window_title
from p2pspite.app.match_model import Phase
from p2pspite.app.narration import LoggedModel
from p2pspite.app.pacing import PacedPlayer
from p2pspite.app.run_context import attempt
from p2pspite.app.turn import TurnTaker
from p2pspite.game.events import Drew, Played
from p2pspite.game.moves import Centre
from p2pspite.peer.player import Changed, Command, Event, Position, Refused, StandIn, TakeOver
from p2pspite.text.errors import failure
from p2pspite.text.language import _, pgettext

from ..places import event_object
from .menus import Menus
from .sheet import Act, Sheet
from .table import Hands, moves_object, own_places, table_object

if TYPE_CHECKING:
    from .interface import WebInterface

_NEWS = 12  # lines; the page shows as many of the last as fit


class WebPlayer(PacedPlayer):
    def __init__(self, interface: "WebInterface", bot_has_seat: bool) -> None:
        super().__init__(interface.pace)
        self.interface, self.model = interface, LoggedModel(bot_has_seat)
        self.turn = TurnTaker(self.model, self.give, self.think)
        self._menus = Menus(self)
        self._sent: tuple[str, str] | None = None  # a move that the page shows, and the seat has not yet made
        self._serials, self._flights = count(1), deque[tuple[int, object, object]](maxlen=12)

    @property
    def is_in_front(self) -> bool:
        return self.model.is_in_front

    @property
    def hands(self) -> Hands:
        model = self.model
        return {} if model.me is None or model.is_onlooker or model.hides_hand else {model.me: self.turn.mover.slots}

    def give(self, command: Command) -> None:
        self.model.gave(command)
        self.send(command)

    def tell(self, event: Event) -> None:
        super().tell(event)
        model = self.model
        match event:
            case Changed(events=[Played(seat), *_]) if not (model.is_bare or model.bot_has_seat):
                if seat not in (*model.computers, *model.stand_ins):
                    self.skip_pauses()  # a person sets their own pace

    def show(self, event: Event) -> None:
        self.model.hear(event)
        self.turn.hear(event)
        self._menus.hear(event)
        if isinstance(event, Changed) and not event.late:
            self._note_flights(event)
        if isinstance(event, Changed | Refused) or not self.model.sent:
            self._sent = None

    def refresh(self) -> None:
        self.interface.refresh()

    async def look_back(self, way: LookBack, record: Path) -> None:
        with attempt() as outcome:
            await look_back(self.interface, way, record, _("Game over"), is_here=not self.interface.is_phone)
        if outcome.error:
            await self.interface.read(_("Game over"), [("", [failure(outcome.error)])])

    def sheet(self) -> Sheet | None:
        return self._menus.front()

    def table(self) -> dict[str, object] | None:
        model, view = self.model, self.turn.wanted
        if not model.view:
            return None
        notes = dict.fromkeys(model.stand_ins, _("stand-in")) | dict.fromkeys(model.away, pgettext("status", "away"))
        prompt = self.turn.advice(view) if view and not model.is_cut_off else waiting(model)
        facts: dict[str, object] = {
            "title": window_title(model),
            "banner": self._banner,
            "prompt": astuple(prompt),
            "news": [astuple(line) for line in self._news[-_NEWS:]],
            "said": [line.label + line.text for line in model.log[-4:]],
            "flights": list(self._flights),
            "recent": [event_object(played, model.rules.seats)["to"] for played in model.recent],
            "sent": self._sent,
            "buttons": [{"key": key, "label": label} for key, (label, _act) in self._buttons.items()],
            "tools": [
                {"key": key, "icon": key, "label": label, "off": not act, "count": self._menus.unread * (key == "chat")}
                for key, (label, act) in self._tools.items()
            ],
        }
        if view and model.wanted:
            facts |= moves_object(view, self.turn.mover, self.turn.suggested) | {"turn": _name(model.wanted.position)}
        return table_object(model.view, model.names, model.score, self.hands, notes) | facts

    def handle(self, message: object) -> None:
        wanted = self.model.wanted
        match message:
            case {"press": str(key)}:
                _label, act = {**self._tools, **self._buttons}.get(key, ("", None))
                (act or self.hurry)()
            case {"inspect": str(place)}:
                self._menus.show_stacks(place)
            case {"turn": turn, "from": str(start), "to": str(end)} if wanted and turn == _name(wanted.position):
                places = own_places(wanted.view)
                if (origin := places.get(start)) and not isinstance(origin, Centre):
                    self.turn.carry(origin, places.get(end))
                    self._sent = (start, end) if self.model.sent else None

    @property
    def _banner(self) -> str:
        model = self.model
        if not (model.is_my_move and model.me is not None):
            return ""
        return _("{name}'s turn.").format(name=model.names[model.me]) if model.screen else _("Your turn.")

    @property
    def _news(self) -> list[Remark]:
        """The last matters most."""
        model = self.model
        turns = groupby([] if model.result else model.recent, lambda played: played.seat)
        recaps = [recap(model.names[seat], list(plays)) for seat, plays in turns]
        return [*(line for line in model.log[-_NEWS:] if line not in model.pinned), *recaps, *model.pinned]

    @property
    def _buttons(self) -> dict[str, tuple[str, Act]]:
        model, menus = self.model, self._menus
        if model.requests:
            return {"request": (_("Somebody asks to come in"), menus.show_request)}
        if model.result:
            label = _("Go on") if model.phase is Phase.BETWEEN_GAMES else _("Result")
            return {"result": (label, menus.show_result)}
        if model.awaited is not None:
            label = _("I am {name}").format(name=model.names[model.awaited])
            return {"take-over": (label, partial(self.send, TakeOver()))}
        return {"back": (_("Take my seat"), partial(self.give, StandIn(False)))} if model.has_stand_in else {}

    @property
    def _tools(self) -> dict[str, tuple[str, Act | None]]:
        model, view, act = self.model, self.turn.wanted, self.turn.act
        tools: dict[str, tuple[str, Act | None]] = {"menu": (_("Menu"), self._menus.show_menu)}
        if model.can_chat and model.is_remote:
            tools["chat"] = _("Chat"), self._menus.show_chat
        if model.rules.undo and not model.is_onlooker:
            tools["undo"] = _("Undo"), partial(act, "undo") if view and view.can_undo else None
        if not (model.is_onlooker or model.is_lesson):
            tools["hint"] = _("Hint"), partial(act, "hint") if view else None
        return tools

    def _note_flights(self, changed: Changed) -> None:
        view, slots = changed.view, self.turn.mover.slots
        for event in changed.events[bool(self._sent) :]:
            moved = event_object(event, view.rules.seats)
            ends = [moved.get("to")]
            if isinstance(event, Drew) and event.seat == view.seat:
                ends = [f"slot-{at}" for at, card in enumerate(slots) if card in view.hand[-event.count :]]
            if "from" in moved:
                serial = next(self._serials)
                self._flights += [(serial, moved["from"], end) for end in ends]


def _name(position: Position) -> str:
    return f"{position.match_id[:4].hex()} {position.entries}"
