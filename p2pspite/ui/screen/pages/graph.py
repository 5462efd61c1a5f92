"""A replay's graph of the chances: a band for each team, a bar for each turn, and the mistakes."""

from collections.abc import Sequence

from p2pspite.app.replay import Replayer
from p2pspite.game.seats import Team
from p2pspite.review.judgement import GameReview
from p2pspite.text import review as words
from p2pspite.text.names import named

from ..toolkit.grid import Grid, Rect
from ..toolkit.measure import clip, width
from ..toolkit.panels import Line, draw_rows, rows_of
from ..toolkit.theme import Ink, Paper

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_IN_ASCII = " __..::##"
_LEAST_ROWS, _MOST_ROWS = 2, 10  # of a band's bars
_STEP = "step "  # a click on a bar is this key, with the number of a step


def step_clicked(key: str) -> int | None:
    return int(key.removeprefix(_STEP)) if key.startswith(_STEP) else None


def draw_graph(grid: Grid, within: Rect, replayer: Replayer, names: Sequence[str]) -> None:
    grid.fill(within, Paper.PANEL)
    grid.spot(within, None)
    room, review = within.inset(2, 0), replayer.review
    if not review:
        grid.centre(room, room.middle(0, 1).y, replayer.progress if replayer.is_busy else words.unfinished(), Ink.SOFT)
        return
    first, *rest = words.findings(review, names)
    lines = [Line(first, Ink.STRONG), *map(Line, rest), *[Line(words.rough(), Ink.SOFT)] * review.is_rough]
    teams = review.script.teams if review.turns else ()
    rows = rows_of(lines, room.width)[: room.height - len(teams) * (_LEAST_ROWS + 1)]
    draw_rows(grid, room.x, room.y, rows)
    spare = room.height - len(rows)
    gap = int(spare > len(teams) * (_LEAST_ROWS + 1))
    for index, team in enumerate(teams):
        height = min((spare - gap) // len(teams), _MOST_ROWS + 1)
        band = Rect(room.x, room.y + len(rows) + gap + index * height, room.width, height)
        _draw_band(grid, band, replayer, review, team, named(team, names))


def _draw_band(grid: Grid, band: Rect, replayer: Replayer, review: GameReview, team: Team, name: str) -> None:
    now, rows, chances = replayer.turn, band.height - 1, {turn.number: turn.chances.get(team) for turn in review.turns}
    curve = [*map(chances.get, range(len(review.turns) + review.unjudged))]
    labels = min(band.width // 4, 18)
    grid.put(band.x, band.y, clip(name, labels - 1), Ink.STRONG)
    if now and team in now.chances:
        grid.put(band.x, band.y + 1, clip(words.shares(now)[team], labels - 1), Ink.GOLD)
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
    for turn in review.mistakes():
        if turn.seat in team:
            grid.put(span(turn.number).start, band.y + rows, "▲", Ink.GOLD if turn is now else Ink.BAD)
