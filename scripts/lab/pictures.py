"""A terminal's screen as a picture."""

from html import escape
from itertools import groupby

import pyte

WIDTH, HEIGHT, MARGIN = 9, 18, 10  # of a cell, and around them all
_NAMED = {"default": "d0d0d0", "black": "000000", "white": "e5e5e5"}
_BACKGROUND = "101010"


def svg_of(screen: pyte.Screen) -> str:
    """Each glyph gets its own place, so the picture holds together in any monospaced font."""
    size = f'width="{screen.columns * WIDTH + 2 * MARGIN}" height="{screen.lines * HEIGHT + 2 * MARGIN}"'
    papers, inks = [f'<rect {size} rx="8" fill="#{_BACKGROUND}"/>'], []
    for y in range(screen.lines):
        cells = [(MARGIN + x * WIDTH, screen.buffer[y][x]) for x in range(screen.columns)]
        top = MARGIN + y * HEIGHT
        for (ink, paper, bold), alike in groupby(cells, lambda placed: _style(placed[1])):
            run = list(alike)
            papers.append(
                f'<rect x="{run[0][0]}" y="{top}" width="{len(run) * WIDTH}" height="{HEIGHT}" fill="#{paper}"/>'
            )
            glyphs = "".join(f'<tspan x="{x}">{escape(cell.data)}</tspan>' for x, cell in run if cell.data.strip())
            weight = ' font-weight="bold"' * bold
            inks.append(glyphs and f'<text y="{top + 14}" fill="#{ink}"{weight}>{glyphs}</text>')
    font = 'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15" shape-rendering="crispEdges"'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', *papers, *filter(None, inks), "</svg>\n"]
    )


def _style(cell: pyte.screens.Char) -> tuple[str, str, bool]:
    ink, paper = _NAMED.get(cell.fg, cell.fg), _BACKGROUND if cell.bg == "default" else _NAMED.get(cell.bg, cell.bg)
    return (paper, ink, cell.bold) if cell.reverse else (ink, paper, cell.bold)
