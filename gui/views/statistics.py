"""Marks for random trials: histograms, error bars and running means."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtGui import QFontMetricsF

from marginlab.box import Box
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Scale,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.demonstration import NO_AXIS
from marginlab.solvers.arrays import Floats
from marginlab.studies.proofs.estimates import ERRORS_IN_A_BAR, Estimate, running_mean

ERROR_BARS = f"± {ERRORS_IN_A_BAR} s.e."
BANDED_FLIPS = Scale(f"flips; a band is {ERROR_BARS}", logarithmic=True)
_BINS = 22
_MOST_CORNERS = 150  # of a running mean


def bin_edges(values: Floats) -> Floats:
    """Values on a lattice, such as error rates, get the same number of its steps in each bin."""
    distinct = np.unique(values.round(9))
    step = float(np.diff(distinct).min()) if len(distinct) > 1 else abs(distinct[0]) / 10 or 1.0
    width = step * max(1, np.ceil(np.ptp(distinct) / _BINS / step - 1e-6))
    return np.arange(distinct[0] - step / 2, distinct[-1] + width, width)


def histogram(values: Floats, edges: Floats) -> Floats:
    """The outline of the bars, (corners, 2). Their heights are shares of the values."""
    shares = np.histogram(values, edges)[0] / len(values)
    return np.column_stack([np.repeat(edges, 2), [0, *np.repeat(shares, 2), 0]])


def settling(trials: Floats, colour: str, label: str) -> Iterator[Mark]:
    """The running mean against the number of trials, in the band of its error bars."""
    means, errors = running_mean(trials)
    counts = np.unique(np.geomspace(1, len(trials), _MOST_CORNERS).round().astype(np.intp))
    path = np.column_stack([counts, means[counts - 1]])
    if len(counts) > 2:
        reach = np.outer(errors[counts[1:] - 1], (0, 1))
        yield Areas(
            [np.vstack([path[1:] + reach, (path[1:] - reach)[::-1]])], translucent(colour, 0.2)
        )
    yield Lines([path], Stroke(colour, 2.2), label)
    yield Markers(path[-1:], Symbol("circle", 7, colour))


def beside(
    at: tuple[float, float],
    text: str,
    colour: str,
    theme: Theme,
    side: Literal["left", "right"] = "right",
    down: float = 0.0,
) -> Text:
    """Words that start, or end, just clear of a place."""
    half = QFontMetricsF(theme.font()).horizontalAdvance(text) / theme.scale / 2 + 6
    return Text(at, text, colour, (half if side == "right" else -half, down))


class Bar(NamedTuple):
    line: str  # of the proof
    estimate: Estimate
    colour: str
    start: float = 0.0  # where the bars that it is added to end


def bars(rows: Sequence[Bar], shown: int, title: str, theme: Theme) -> Figure:
    """The first rows, each beside its line of the proof. The rest keep their room."""
    ends = [row.start + row.estimate.mean + np.nan_to_num(row.estimate.error) for row in rows]
    longest = max(*ends, 0.0) or 1.0
    left = -longest * (0.3 + 0.75 * theme.scale)  # larger type leaves the bars less room
    marks: list[Mark] = []
    for place, (line, (mean, error), colour, start) in enumerate(rows[:shown]):
        y, tip = -float(place), start + mean
        outline = np.array([(start, y - 0.3), (tip, y - 0.3), (tip, y + 0.3), (start, y + 0.3)])
        marks.append(Areas([outline], translucent(colour, 0.65)))
        if error > 0:
            low, high = np.array([(tip - error, y)]), np.array([(tip + error, y)])
            marks.append(Segments(low, high, Stroke(theme.ink, 1.2), heads="ruler"))
        marks.append(beside((left, y), line, theme.ink, theme))
        marks.append(beside((max(ends[place], 0), y), _decimals(mean, longest), theme.ink, theme))
    box = Box(1.01 * left, longest - 0.31 * left, 0.4 - len(rows), 0.6)
    return Figure(marks, NO_AXIS, NO_AXIS, box, title=title)


def _decimals(value: float, largest: float) -> str:
    """As many as give the largest value three digits."""
    places = 2 - int(np.floor(np.log10(largest)))
    return (f"{value:.{places}f}" if 0 <= places <= 5 else f"{value:.3g}").replace("-", "−")
