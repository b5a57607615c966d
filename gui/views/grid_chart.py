"""A tuning grid as a figure: a heat map with its colour bar, or a curve for one parameter.

Places on its axes count the positions: 0, 1, 2, …
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from marginlab.box import Box
from marginlab.gui.figure.axis import NamedScale
from marginlab.gui.figure.marks import (
    Figure,
    Lines,
    Mark,
    Markers,
    Raster,
    Rule,
    Scale,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.figure.shapes import rectangle
from marginlab.gui.formats import number
from marginlab.gui.theme import Theme
from marginlab.gui.views.chart import span
from marginlab.solvers.arrays import Floats
from marginlab.studies.tuning import Cell, Grid

# From the least value to the largest, after van der Walt and Smith's viridis. It suits grey print.
_STOPS = "#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"
_BAR = 1.03, 1.07, 1.25  # its two sides and the figure's edge, as shares of the map's width
_DARK, _LIGHT, _RED = "#111111", "#ffffff", "#e8114b"  # of markers, on the map's own colours


def grid_figure(
    grid: Grid,
    names: Sequence[str],
    title: str,
    ceiling: float,
    now: Sequence[float],
    hovered: Cell | None,
    theme: Theme,
) -> Figure:
    """`now` is the present setting. Values above `ceiling` are all equally bad."""
    axes = [
        NamedScale(name, names=tuple(number(each, 3) for each in stops))
        for name, stops in zip(names, grid.positions, strict=True)
    ]
    places = [
        float(np.interp(value, stops, range(len(stops)), np.nan, np.nan))
        for value, stops in zip(now, grid.positions, strict=True)
    ]
    known = grid.heights[~np.isnan(grid.heights)]
    low = float(known.min()) if len(known) else 0.0
    high = min(float(known.max()), max(ceiling, 2 * low)) if len(known) else ceiling
    if len(axes) == 1:
        return _curve(grid, axes[0], title, span([low, high]), places[0], hovered, theme)
    across, up = grid.heights.shape
    box = Box(-0.5, across - 0.5, -0.5, up - 0.5)
    # The square root spends most of the colours on the cells that are nearly the best.
    shares = np.sqrt(np.clip((grid.heights.T - low) / (high - low or 1.0), 0, 1))
    cells = np.where(np.isnan(shares), grid.done.T, 2 + np.round(253 * np.nan_to_num(shares)))
    marks: list[Mark] = [Raster(box, cells.astype(np.uint8), _colours(theme), smooth=False)]
    if len(known):
        marks += _colour_bar(box, low, high, bool(known.max() > high), theme)
    if hovered:
        x, y = hovered
        outline = rectangle(x - 0.5, x + 0.5, y - 0.5, y + 0.5)
        marks += [Lines([outline], Stroke(c, w), hint=True) for c, w in ((_DARK, 3), (_LIGHT, 1))]
    if best := grid.best:
        marks.append(_best_marker(best, grid))
    marks.append(
        Markers(np.array([places]), Symbol("circle", 8, _LIGHT, Stroke(_DARK, 1.5)), "Now")
    )
    whole = Box(box.left, box.left + _BAR[2] * across, box.bottom, box.top)
    return Figure(marks, axes[0], axes[1], whole, title=title)


def _curve(
    grid: Grid,
    axis: Scale,
    title: str,
    heights: tuple[float, float],
    now: float,
    hovered: Cell | None,
    theme: Theme,
) -> Figure:
    xy = np.column_stack([np.arange(len(grid.heights)), grid.heights])
    marks: list[Mark] = [
        Lines([xy], Stroke(theme.series[0], 1.8)),
        Markers(xy, Symbol("circle", 5, theme.series[0])),
    ]
    if hovered:
        marks.append(Rule("x", hovered[0], Stroke(theme.faint, 1, "dotted"), hint=True))
    if best := grid.best:
        marks.append(_best_marker(xy[best], grid))
    marks.append(Rule("x", now, Stroke(theme.ink, 1.5), "Now"))
    return Figure(marks, axis, Scale(), Box(-0.5, len(xy) - 0.5, *heights), title=title)


def _best_marker(place: Cell | Floats, grid: Grid) -> Markers:
    symbol = Symbol("circle", 15, None, Stroke(_RED, 2.5))
    name = "Best" if grid.done.all() else "Best so far"
    return Markers(np.array([place], dtype=np.float64), symbol, name)


def _colour_bar(box: Box, low: float, high: float, is_cut: bool, theme: Theme) -> Iterator[Mark]:
    left, right, edge = (box.left + share * box.width for share in _BAR)
    bottom, top = box.bottom + 0.04 * box.height, box.top - 0.04 * box.height
    shades = np.arange(2, 256, dtype=np.uint8)[:, None]
    yield Raster(Box(left, right, bottom, top), shades, _colours(theme), smooth=False)
    for share in np.linspace(0, 1, 5 if high > low else 1).tolist():
        text = "≥" * (is_cut and share == 1) + number(
            low + share**2 * (high - low), 3 if high >= 100 else 2
        )
        yield Text(
            ((right + edge) / 2, bottom + share * (top - bottom)), text, theme.faint, plate=False
        )


@lru_cache(maxsize=4)
def _colours(theme: Theme) -> tuple[int, ...]:
    """For a cell still to come, for one with no value, and then the scale."""
    stops = np.array([list(bytes.fromhex(each[1:])) for each in _STOPS])
    places = np.linspace(0, len(_STOPS) - 1, 254)
    channels = np.column_stack([np.interp(places, range(len(stops)), each) for each in stops.T])
    blanks = (int(each[1:], 16) for each in (theme.panel, theme.rule))
    return tuple(0xFF000000 + int(rgb) for rgb in (*blanks, *channels.round() @ (65536, 256, 1)))
