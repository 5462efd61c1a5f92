"""The page of a replay."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from functools import partial

import trio

from p2pspite.app.guidance import Remark
from p2pspite.app.replay import Replayer
from p2pspite.game.open_game import OpenGame
from p2pspite.review.timeline import Replay
from p2pspite.text import review
from p2pspite.text.language import _
from p2pspite.text.names import told_apart

from ..places import event_object, line_object
from .sheet import Act, Press, Sheet
from .table import Hands, stacks_sheet, table_object


class ReplayPage:
    is_in_front = True

    def __init__(self, replay: Replay) -> None:
        self.replayer, self._names = Replayer(replay), told_apart(replay.names)
        self.closed = trio.Event()
        self._wish, self.wishes = trio.open_memory_channel[OpenGame](0)
        self._sheet: Callable[[], Sheet] | None = None
        self._aside = ""

    def sheet(self) -> Sheet | None:
        return self._sheet and self._sheet()

    def table(self) -> dict[str, object]:
        replayer, step, steps = self.replayer, self.replayer.step, self.replayer.replay.steps
        where = _("Replay · game {game} of {games} · step {step} of {steps}").format(
            game=step.game + 1, games=steps[-1].game + 1, step=replayer.at + 1, steps=len(steps)
        )
        told = " ".join(one.text for one in replayer.log(self._names, whole_game=False))
        if replayer.at in (0, replayer.last):
            told = f"{told} {replayer.finding}"
        prompt, advice = Remark(self._aside, "bad") if self._aside else Remark(told), replayer.advice
        if (turn := replayer.mistake) and not self._aside:
            cost, played, _better = review.mistake(turn, self._names)
            prompt = Remark(review.advice(turn, self._names) if advice else played, "strong", f"{cost} ")
        moved = [event_object(event, step.table.rules.seats) for event in step.events]
        return table_object(replayer.table, self._names, step.score, self._hands, {}) | {
            "title": _("Replay"),
            "prompt": astuple(prompt),
            "advice": line_object(advice.view, advice.better) if advice else [],
            "news": [astuple(Remark(where, "soft"))],
            "flights": [(replayer.at, one["from"], one["to"]) for one in moved if "from" in one and "to" in one],
            "tools": [{"key": key, "label": label, "icon": icon} for key, (label, icon, _act) in self._tools.items()],
        }

    def handle(self, message: object) -> None:
        self._aside = ""
        match message:
            case {"press": str(key)} if key in self._tools:
                self._tools[key][2]()
            case {"inspect": str(place)}:
                self._show_stacks(place)

    @property
    def _hands(self) -> Hands:
        return dict(enumerate(cards.hands)) if (cards := self.replayer.step.open_cards) else {}

    @property
    def _tools(self) -> dict[str, tuple[str, str, Act]]:
        replayer = self.replayer
        return {
            "menu": (_("Menu"), "menu", partial(setattr, self, "_sheet", self._menu)),
            "mistake": (_("Go to the next mistake of this game."), "hint", self._to_mistake),
            "previous-turn": (_("Previous turn"), "turn", partial(replayer.step_back, "turn")),
            "previous": (_("Back"), "move", partial(replayer.step_back, "step")),
            "next": (_("Next"), "move", partial(replayer.step_on, "step")),
            "next-turn": (_("Next turn"), "turn", partial(replayer.step_on, "turn")),
        }

    def _menu(self) -> Sheet:
        replayer, found = self.replayer, self.replayer.review
        lines = review.findings(found, self._names) if found else [review.unfinished()]
        lines += [review.rough()] * bool(found and found.is_rough)
        if replayer.is_busy:
            lines = [replayer.progress]
        rows = [
            Press("practise", _("Play on from here against the computer"), self._practise),
            Press("stacks", _("Every stack"), self._show_stacks),
        ]
        if replayer.replay.steps[-1].game:
            rows.append(Press("next-game", _("Next game"), partial(self._close, partial(replayer.step_on, "game"))))
            rows.append(
                Press("last-game", _("Previous game"), partial(self._close, partial(replayer.step_back, "game")))
            )
        rows.append(Press("leave", _("Leave the replay."), self.closed.set))
        return Sheet("replay", _("Replay"), [*map(Remark, lines)], rows, self._close)

    def _close(self, then: Act = lambda: None) -> None:
        self._sheet = None
        then()

    def _show_stacks(self, *places: str) -> None:
        self._sheet = partial(stacks_sheet, self.replayer.step.table, self._names, self._hands, places, self._close)

    def _to_mistake(self) -> None:
        self._sheet, self._aside = None, self.replayer.go_to_mistake()

    def _practise(self) -> None:
        self._sheet = None
        if table := self.replayer.table_to_practise():
            with suppress(trio.WouldBlock):
                self._wish.send_nowait(table)
        else:
            self._aside = review.no_practice()
