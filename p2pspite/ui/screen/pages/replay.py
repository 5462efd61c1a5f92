"""The page of a replay."""

from contextlib import suppress
from dataclasses import replace

import trio

from p2pspite.app.replay import Replayer, Stride
from p2pspite.game.events import Played
from p2pspite.game.open_game import OpenGame
from p2pspite.review.timeline import Replay
from p2pspite.text import review
from p2pspite.text.language import _, pgettext

from ..board.layout import Layout
from ..board.scene import Scene, short_names
from ..board.table import draw_line, draw_table
from ..toolkit.dialogs import Dialog, DialogStack, Sheet, question
from ..toolkit.grid import Button, Grid, Rect, caps_in_turn
from ..toolkit.page_protocol import Click, HungUp, Key, UserInput, key_of
from ..toolkit.panels import Line, draw_keys, draw_status, draw_tail, inked, labelled, rows_of
from ..toolkit.theme import Ink
from . import sheets
from .graph import draw_graph, step_clicked
from .keys import Hotkey, no_such_key

_FORWARD: dict[str, Stride] = {"down": "turn", "page down": "game"}
_FORWARD |= dict.fromkeys(("right", " ", "enter", "wheel down"), "step")
_BACKWARD: dict[str, Stride] = {"up": "turn", "page up": "game"}
_BACKWARD |= dict.fromkeys(("left", "backspace", "wheel up"), "step")


class ReplayPage:
    """The interface works out its review, and seats whoever wants to play on."""

    def __init__(self, replay: Replay, goes_back: bool = False) -> None:
        self._goes_back = goes_back
        self._leave = Hotkey.QUIT.button(_("back") if goes_back else _("quit"))
        self._aside = ""  # an answer to the last key
        self.replayer, self._names = Replayer(replay), short_names(replay.names)
        self._shows_graph = False
        self._wants_mistake = False  # the key came before the review
        self._wish, self.wishes = trio.open_memory_channel[OpenGame](0)
        self._dialogs = DialogStack(
            {
                Hotkey.PILES.key: Dialog(
                    lambda: sheets.piles_sheet(self.replayer.step.table, self._names, self.replayer.step.open_cards)
                ),
                Hotkey.LOG.key: Dialog(lambda: sheets.log_sheet(self._log()), from_end=True),
                Hotkey.RULES.key: Dialog(lambda: sheets.rules_sheet(self.replayer.step.table.rules)),
                Hotkey.HELP.key: Dialog(self._help_sheet),
            }
        )
        self.closed = trio.Event()

    def handle(self, given: UserInput) -> None:
        key, self._aside = key_of(given), ""
        self._wants_mistake &= not key
        if key and self._dialogs.press(key):
            return
        if key == Hotkey.GRAPH.key or (key == "esc" and self._shows_graph):
            self._shows_graph = not self._shows_graph
        elif isinstance(given, HungUp) or key == "esc":
            self.closed.set()
        elif key == Hotkey.QUIT.key:
            self._dialogs.confirm(question(_("Quit?"), self.closed.set), self._goes_back or isinstance(given, Click))
        elif key == Hotkey.MISTAKE.key:
            self._wants_mistake = True
            self.follow_review()
        elif key == Hotkey.PRACTISE.key:
            self._practise()
        elif key in _FORWARD:
            self.replayer.step_on(_FORWARD[key])
        elif key in _BACKWARD:
            self.replayer.step_back(_BACKWARD[key])
        elif key and (to := {"home": 0, "end": self.replayer.last}.get(key, step_clicked(key))) is not None:
            self.replayer.at = to
        elif key and isinstance(given, Key):
            self._aside = no_such_key()

    def follow_review(self) -> None:
        """More of it may be ready."""
        if self._wants_mistake and not self.replayer.is_busy:
            self._wants_mistake, self._aside = False, self.replayer.go_to_mistake()

    def draw(self, grid: Grid) -> None:
        steps, layout = self.replayer.replay.steps, Layout.of(grid.area, self.replayer.step.table.rules)
        step, log, cards = self.replayer.step, self._log(), self.replayer.step.open_cards
        grid.title = f"{_('Replay')} - p2pspite"
        where = _("Replay · game {game} of {games} · step {step} of {steps}").format(
            game=step.game + 1, games=steps[-1].game + 1, step=self.replayer.at + 1, steps=len(steps)
        )
        shorter = where.partition(" · ")[2] or where
        shown = Line(_("all cards open"), Ink.GOOD) if cards else Line(_("public cards only"), Ink.GOLD)
        draw_status(grid, [where, shorter], [*self._chance(), shown])
        scene = self._scene()
        draw_table(grid, layout, replace(scene, recent=()) if self.replayer.advice else scene)
        if advice := self.replayer.advice:
            draw_line(grid, layout, scene, advice.view, advice.better)
        if self._shows_graph:
            draw_graph(grid, layout.felt, self.replayer, self._names)
        if layout.log:
            draw_tail(grid, layout.log, log)
        finding = [Line(self.replayer.finding, Ink.STRONG)] if self.replayer.at in (0, len(steps) - 1) else []
        draw_tail(grid, layout.talk, self._log(whole_game=not layout.log), [*finding, *self._remarks(layout.talk)])
        self._dialogs.draw(grid, layout.felt)
        draw_keys(grid, [*_buttons(self._shows_graph), self._leave])

    def _scene(self) -> Scene:
        step, header = self.replayer.step, self.replayer.replay.verdict.header
        assert header
        hands = dict(enumerate(step.open_cards.hands)) if step.open_cards else {}
        recent = [event for event in step.events if isinstance(event, Played)]
        scene = Scene(self.replayer.table, self._names, step.score, hands, recent=recent)
        return replace(scene, computers=header.computers, shared=header.shared_machines)

    def _chance(self) -> list[Line]:
        if not (turn := self.replayer.turn) or self.replayer.step.outcome:
            return []
        message = _("{name}: {chance}")
        return [Line(message.format(name=self._names[turn.seat], chance=review.percent(turn.chance)), Ink.SOFT)]

    def _remarks(self, panel: Rect) -> list[Line]:
        if self._aside or self._wants_mistake:
            return [Line(self._aside or self.replayer.progress, Ink.NEWS)]
        if not (turn := self.replayer.mistake):
            return []
        cost, played, _better = review.mistake(turn, self._names)
        room = (panel.height - 1) * (panel.width - 10)  # wrapping wastes a few columns of each row
        told = review.advice(turn, self._names, room) if self.replayer.advice else played
        rows = rows_of([Line(cost, Ink.BAD), Line(told)], panel.width - 3)
        return rows[: panel.height]

    def _practise(self) -> None:
        if table := self.replayer.table_to_practise():
            with suppress(trio.WouldBlock):  # the key has come twice
                self._wish.send_nowait(table)
        else:
            self._aside = review.no_practice()

    def _log(self, whole_game: bool = True) -> list[Line]:
        return [*map(inked, self.replayer.log(self._names, whole_game))]

    def _help_sheet(self) -> Sheet:
        keys = {
            caps_in_turn("left", "right"): _("One step back or on. So does the mouse wheel."),
            caps_in_turn("up", "down"): _("One turn back or on."),
            caps_in_turn("page up", "page down"): _("One game back or on."),
            caps_in_turn("home", "end"): _("The start or the end of the record."),
            Hotkey.GRAPH.cap: _("The graph of the chances of winning. ▲ marks a mistake, and a click goes to a turn."),
            Hotkey.MISTAKE.cap: _("Go to the next mistake of this game."),
            Hotkey.PRACTISE.cap: _("Play on from here against the computer. It is practice, and is not recorded."),
            Hotkey.PILES.cap: _("Inspect every stack, and the face-down cards if they are open."),
            Hotkey.LOG.cap: _("Read the log up to here."),
            Hotkey.RULES.cap: _("Read the rules."),
            Hotkey.QUIT.cap: _("Leave the replay."),
        }
        return Sheet(_("Replay"), [*labelled(keys), Line(), Line(self.replayer.finding)])


def _buttons(shows_graph: bool) -> list[Button]:
    return [
        *(Button("left", ""), Button("right", pgettext("in a replay", "step"))),
        *(Button("up", ""), Button("down", pgettext("in a replay", "turn"))),
        Hotkey.GRAPH.button(pgettext("see the table", "table") if shows_graph else _("graph")),
        *(Hotkey.MISTAKE.button(_("mistake")), Hotkey.PRACTISE.button(pgettext("play on, in a replay", "play"))),
        Hotkey.HELP.button(_("help")),
    ]
