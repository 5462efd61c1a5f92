"""The page of a replay, with its graph of the chances: a band for each team, a bar for each turn, and the mistakes."""

from collections.abc import Sequence
from contextlib import suppress

import trio

from p2pspite.app.replay import Replayer, Stride
from p2pspite.game.events import Played
from p2pspite.game.open_game import OpenGame
from p2pspite.game.seats import Team
from p2pspite.review.judgement import GameReview
from p2pspite.review.timeline import Replay
from p2pspite.text import review
from p2pspite.text import review as words
from p2pspite.text.language import _, pgettext
from p2pspite.ui.screen.toolkit.page_protocol import Click, HungUp, Key, UserInput, key_of

from ..board.layout import Layout
from ..board.scene import Scene, short_names
from ..board.table import draw_table
from ..toolkit.dialogs import Dialog, DialogStack, Sheet, close_button, question
from ..toolkit.grid import Button, Grid, Rect, caps_in_turn
from ..toolkit.measure import clip, width
from ..toolkit.panels import Line, draw_keys, draw_rows, draw_status, draw_tail, inked, labelled, rows_of
from ..toolkit.theme import Ink, Paper
from . import sheets
from .keys import Hotkey, no_such_key

_FORWARD: dict[str, Stride] = {"down": "turn", "page down": "game"}
_FORWARD |= dict.fromkeys(("right", " ", "enter", "wheel down"), "step")
_BACKWARD: dict[str, Stride] = {
    "up": "turn",
    "page up": "game",
    "left": "step",
    "backspace": "step",
    "wheel up": "step",
}


class ReplayPage:
    """The interface works out its review, and seats whoever wants to play on."""

    def __init__(self, replay: Replay, goes_back: bool = False) -> None:
        self._goes_back = goes_back
        self._leave = Hotkey.QUIT.button(_("back") if goes_back else _("quit"))
        self._aside = ""  # an answer to the last key
        self._replay, self._names = replay, short_names(replay.names)
        header = replay.verdict.header
        self._computers, self._shared = (header.computers, header.shared_machines) if header else ((), ())
        self.replayer = Replayer(replay)
        self._shows_graph = False
        self._wants_mistake = False  # the key came before the review
        self._wish, self.wishes = trio.open_memory_channel[OpenGame](1)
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
        steps, layout = self._replay.steps, Layout.of(grid.area, self.replayer.step.table.rules)
        step, log, cards = self.replayer.step, self._log(), self.replayer.step.open_cards
        grid.title = f"{_('Replay')} - p2pspite"
        where = _("Replay · game {game} of {games} · step {step} of {steps}").format(
            game=step.game + 1, games=steps[-1].game + 1, step=self.replayer.at + 1, steps=len(steps)
        )
        shorter = where.partition(" · ")[2] or where
        shown = Line(_("all cards open"), Ink.GOOD) if cards else Line(_("public cards only"), Ink.GOLD)
        draw_status(grid, [where, shorter], [*self._chance(), shown])
        hands = dict(enumerate(cards.hands)) if cards else {}
        recent = [event for event in step.events if isinstance(event, Played)]
        scene = Scene(
            step.table, self._names, step.score, hands, recent=recent, computers=self._computers, shared=self._shared
        )
        draw_table(grid, layout, scene)
        if self._shows_graph:
            draw_graph(grid, layout.felt, self.replayer, self._names)
        if layout.log:
            draw_tail(grid, layout.log, log)
        finding = [Line(self.replayer.finding, Ink.STRONG)] if self.replayer.at in (0, len(steps) - 1) else []
        draw_tail(grid, layout.talk, self._log(whole_game=not layout.log), [*finding, *self._remarks(layout.talk)])
        self._dialogs.draw(grid, layout.felt)
        draw_keys(grid, [*_buttons(self._shows_graph), self._leave])

    def _chance(self) -> list[Line]:
        if not (turn := self.replayer.turn) or self.replayer.step.outcome:
            return []
        message = _("{name}: {chance}")
        return [Line(message.format(name=self._names[turn.seat], chance=review.percent(turn.chance)), Ink.SOFT)]

    def _remarks(self, panel: Rect) -> list[Line]:
        if self._aside or self._wants_mistake:
            return [Line(self._aside or progress(self.replayer), Ink.NEWS)]
        if not (turn := self.replayer.mistake):
            return []
        heading, reason, better = review.mistake(turn, self._names)
        whole = [Line(heading, Ink.BAD), Line(reason), Line(better)]
        rows = rows_of(whole, panel.width - 3)
        if len(rows) > panel.height:  # what was played can be seen by stepping on
            rows = rows_of(map(Line, review.briefly(turn, self._names)), panel.width - 3)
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
        return Sheet(_("Replay"), [*labelled(keys), Line(), Line(self.replayer.finding)], [close_button()])


def _buttons(shows_graph: bool) -> list[Button]:
    return [
        *(Button("left", ""), Button("right", pgettext("in a replay", "step"))),
        *(Button("up", ""), Button("down", pgettext("in a replay", "turn"))),
        Hotkey.GRAPH.button(pgettext("see the table", "table") if shows_graph else _("graph")),
        *(Hotkey.MISTAKE.button(_("mistake")), Hotkey.PRACTISE.button(pgettext("play on, in a replay", "play"))),
        Hotkey.HELP.button(_("help")),
    ]


_EIGHTHS = " ▁▂▃▄▅▆▇█"
_IN_ASCII = " __..::##"
_LEAST_ROWS, _MOST_ROWS = 2, 10  # of a band's bars
_STEP = "step "  # a click on a bar is this key, with the number of a step


def step_clicked(key: str) -> int | None:
    return int(key.removeprefix(_STEP)) if key.startswith(_STEP) else None


def progress(replayer: Replayer) -> str:
    return _("Judging every turn… {done}").format(done=words.percent(replayer.done))


def draw_graph(grid: Grid, within: Rect, replayer: Replayer, names: Sequence[str]) -> None:
    grid.fill(within, Paper.PANEL)
    grid.spot(within, None)
    room, review = within.inset(2, 0), replayer.review
    if not review:
        grid.centre(room, room.middle(0, 1).y, progress(replayer) if replayer.is_busy else words.unfinished(), Ink.SOFT)
        return
    first, *rest = words.findings(review, names)
    lines = [Line(first, Ink.STRONG), *map(Line, rest), *[Line(words.rough(), Ink.SOFT)] * review.is_rough]
    teams = review.teams if review.turns else ()
    rows = rows_of(lines, room.width)[: room.height - len(teams) * (_LEAST_ROWS + 1)]
    draw_rows(grid, room.x, room.y, rows)
    spare = room.height - len(rows)
    gap = int(spare > len(teams) * (_LEAST_ROWS + 1))
    for index, team in enumerate(teams):
        height = min((spare - gap) // len(teams), _MOST_ROWS + 1)
        band = Rect(room.x, room.y + len(rows) + gap + index * height, room.width, height)
        _draw_band(grid, band, replayer, review, team, words.team_name(team, names))


def _draw_band(grid: Grid, band: Rect, replayer: Replayer, review: GameReview, team: Team, name: str) -> None:
    curve, now, rows = review.curve(team), replayer.turn, band.height - 1
    labels = min(band.width // 4, 18)
    grid.put(band.x, band.y, clip(name, labels - 1), Ink.STRONG)
    if now and (chance := curve[now.number]) is not None:
        grid.put(band.x, band.y + 1, clip(words.percent(chance), labels - 1), Ink.GOLD)
    top, bottom = words.percent(1), words.percent(0)
    left = band.x + labels + width(top) + 1
    for y, label in ((band.y, top), (band.y + rows - 1, bottom)):
        grid.put(left - 1 - width(label), y, label, Ink.FAINT)
    columns = band.right - left
    grid.fill(Rect(left, band.y, columns, rows), Paper.BAR)

    def span(number: int) -> range:
        """In a long game several turns share a column."""
        start = number * columns // len(curve)
        return range(left + start, left + max(start + 1, (number + 1) * columns // len(curve)))

    signs = _IN_ASCII if grid.ascii else _EIGHTHS
    for number in (*range(len(curve)), *([now.number] if now else [])):  # so the present one is never covered
        if (chance := curve[number]) is not None:
            eighths, bar = max(1, round(8 * rows * chance)), span(number)
            ink = Ink.GOLD if now and number == now.number else Ink.NEWS
            for row in range(rows):
                grid.put(bar.start, band.y + rows - 1 - row, signs[max(0, min(8, eighths - 8 * row))] * len(bar), ink)
    for turn in review.turns:
        bar = span(turn.number)
        grid.spot(Rect(bar.start, band.y, len(bar), band.height), f"{_STEP}{replayer.start_of(turn)}")
    if now:
        grid.put(span(now.number).start, band.y + rows, "─" * len(span(now.number)), Ink.GOLD)
    for turn in review.mistakes:
        if turn.seat in team:
            grid.put(span(turn.number).start, band.y + rows, "▲", Ink.GOLD if turn is now else Ink.BAD)
