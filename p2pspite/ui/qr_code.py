"""A link as a QR code."""

from functools import lru_cache

_BLOCKS = " ▄▀█"


@lru_cache(maxsize=8)
def modules(link: str) -> tuple[tuple[bool, ...], ...]:
    """By row, True where it is dark, with its quiet zone."""
    import segno

    code = segno.make(link, error="l", micro=False)
    return tuple(tuple(map(bool, row)) for row in code.matrix_iter())


def in_blocks(link: str, inks_dark: bool) -> list[str]:
    """Two rows to a line. Where the colours are not ours the light is inked, as suits a dark terminal."""
    rows, blocks = modules(link), _BLOCKS if inks_dark else _BLOCKS[::-1]
    pairs = zip(rows[::2], [*rows[1::2], rows[0]], strict=True)
    return ["".join(blocks[2 * above + below] for above, below in zip(*pair, strict=True)) for pair in pairs]
