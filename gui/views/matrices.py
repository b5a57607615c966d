"""A matrix as a heat map, with each row's point beside it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from marginlab.box import Box
from marginlab.document import Document
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.canvas.shading import blend
from marginlab.gui.figure.marks import Markers, Raster, Symbol
from marginlab.gui.theme import Theme
from marginlab.solvers.arrays import Floats, Indices


def heat_map(
    matrix: Floats,
    box: Box,
    theme: Theme,
    full: float = 0.0,
    colours: tuple[str, str] | None = None,
) -> Raster:
    """Row 0 is at the top. ±`full`, or else the largest entry, gets the full colour.

    `colours` are those of the positive entries and of the negative ones.
    """
    finite = np.nan_to_num(matrix, posinf=0, neginf=0)
    shares = np.clip(finite[::-1] / (full or float(np.abs(finite).max()) or 1.0), -1, 1)
    tints = _tints(theme.paper, *(colours or (theme.accent, theme.bad)))
    return Raster(box, np.round(127.5 + 127.49 * shares).astype(np.uint8), tints, False)


def row_points(
    document: Document, shown: Indices, x: float, box: Box, theme: Theme
) -> Iterator[Markers]:
    """The points `shown`, level with their rows of a heat map in the box."""
    xy, size = np.full((len(document.points), 2), np.nan), len(shown)
    xy[shown, 0], xy[shown, 1] = x, box.top - (np.arange(size) + 0.5) * box.height / size
    for each in point_markers(document, xy, theme):
        symbol = Symbol(each.symbol.shape, 7 if size < 20 else 4, each.symbol.fill)
        yield Markers(each.xy, symbol, points=each.points)


@lru_cache(maxsize=4)
def _tints(paper: str, positive: str, negative: str) -> tuple[int, ...]:
    levels = np.linspace(-1, 1, 256)
    return blend(paper, [positive if v > 0 else negative for v in levels], np.abs(levels))
