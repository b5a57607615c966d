"""The charts that judge a fit: a confusion matrix, an ROC curve, and the residuals."""

from functools import partial

import numpy as np

from marginlab.box import Box
from marginlab.gui.canvas.point_symbols import point_size
from marginlab.gui.figure.axis import NamedScale
from marginlab.gui.figure.marks import (
    Figure,
    Lines,
    Mark,
    Markers,
    Rule,
    Scale,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.formats import MISSING, number, percent
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import span
from marginlab.gui.views.matrices import heat_map
from marginlab.solvers.arrays import Floats, Indices
from marginlab.studies import evenly
from marginlab.studies.outcomes import Roc, precision_and_recall

_MOST_WITH_RATES = 6  # classes; with more, the matrix has no room for precision and recall
_MOST_DRAWN = 2000  # corners of the curve


def rate_text(value: float) -> str:
    return MISSING if np.isnan(value) else percent(value)


def roc_point(counts: Indices, chosen: int) -> Floats:
    """The false and the true positive rate of a class, (1, 2)."""
    hits, own = counts[chosen, chosen], counts[chosen].sum()
    return np.array([[(counts[:, chosen].sum() - hits) / (counts.sum() - own), hits / own]])


def confusion_figure(counts: Indices, names: tuple[str, ...], title: str, theme: Theme) -> Figure:
    """A cell's tint is its share of its true class. The rates stand in a last column and row."""
    size, extra = len(names), int(len(names) <= _MOST_WITH_RATES)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    tints = (0.12 * (counts > 0) + 0.5 * shares) * (2 * np.eye(size) - 1)
    cells = Box(-0.5, size - 0.5, extra - 0.5, size + extra - 0.5)
    marks: list[Mark] = [heat_map(tints, cells, theme, full=1.0)]
    heights = range(extra, size + extra)[::-1]
    for (true, said), count in np.ndenumerate(counts):
        ink = theme.ink if count else theme.faint
        marks.append(Text((said, heights[true]), f"{count:,}", ink, plate=False))
    if extra:
        for k, (precision, recall) in enumerate(zip(*precision_and_recall(counts), strict=True)):
            marks.append(Text((k, 0), rate_text(precision), theme.faint, plate=False))
            marks.append(Text((size, heights[k]), rate_text(recall), theme.faint, plate=False))
        marks += [Rule("x", cells.right, Stroke(theme.rule)), Rule("y", 0.5, Stroke(theme.rule))]
    across = NamedScale("predicted", names=names + ("recall",) * extra, every=True)
    up = NamedScale("true", names=("precision",) * extra + names[::-1], every=True)
    return Figure(marks, across, up, Box(-0.5, cells.top, -0.5, cells.top), title=title)


def roc_figure(
    roc: Roc, own: Floats, now: Floats, threshold: float, title: str, theme: Theme
) -> Figure:
    corners = np.column_stack([roc.false_rates, roc.true_rates])
    colour, name = theme.series[4], f"Threshold {number(threshold, 3)}"
    marks: list[Mark] = [
        Lines([np.array([(0.0, 0.0), (1.0, 1.0)])], Stroke(theme.faint, 1, "dashed"), "Guessing"),
        Lines([corners[evenly(len(corners), _MOST_DRAWN)]], Stroke(theme.accent, 2)),
        Markers(now, Symbol("circle", 20, translucent(colour, 0.2), Stroke(colour)), hint=True),
        Markers(own, Symbol("circle", 8, theme.ink), "Threshold 0"),
    ]
    if threshold:
        marks.append(Markers(now, Symbol("circle", 9, colour), name))
    axes = Scale("false positive rate"), Scale("true positive rate")
    return Figure(marks, *axes, Box(-0.05, 1.05, -0.12, 1.12), title=title)


def residual_figures(
    y: Floats, f: Floats, rows: Indices | None, name: str, title: str, theme: Theme
) -> dict[str, Figure]:
    """The target `name`, and y − f, against f. `rows` link the dots to the document's points."""
    symbol = Symbol("circle", point_size(len(y)) - 2, translucent(theme.positive, 0.8))
    dots = partial(Markers, symbol=symbol, points=rows)
    (low, high), guide = span([y, f]), Stroke(theme.faint, 1, "dashed")
    diagonal, predicted = np.array([(low, low), (high, high)]), Scale(f"predicted {name}")
    against = Figure(
        [Lines([diagonal], guide), dots(np.column_stack([f, y]))],
        predicted,
        Scale(name),
        Box(low, high, low, high),
        title=title,
    )
    residuals = Figure(
        [Rule("y", 0, guide), dots(np.column_stack([f, y - f]))],
        predicted,
        Scale("y − f"),
        Box(low, high, *span([y - f, 0.0])),
        title="Residuals",
    )
    return {"predictions": against, "residuals": residuals}
