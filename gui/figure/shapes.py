"""Arrows, straight lines, balls and rectangles, as marks or as the paths of marks."""

import numpy as np
from numpy.typing import ArrayLike

from marginlab.box import Box
from marginlab.gui.figure.marks import Segments, Stroke
from marginlab.solvers.arrays import Floats


def arrows(starts: ArrayLike, ends: ArrayLike, stroke: Stroke, label: str = "") -> Segments:
    """From each start to each end. One start serves for all."""
    first, last = np.broadcast_arrays(*(np.array(e, np.float64, ndmin=2) for e in (starts, ends)))
    return Segments(first, last, stroke, label, heads="arrow")


def away(direction: Floats, pixels: float) -> tuple[float, float]:
    """The shift of a Text that sets it off in a direction of the data."""
    x, y = pixels * direction / (np.hypot(*direction) or 1.0)
    return float(x), float(-y)


def straight(w: Floats, b: float, box: Box) -> Floats:
    """The ends (2, 2) of the line w·x + b = 0, well beyond the box. NaN if w = 0."""
    middle = np.array([box.left + box.right, box.bottom + box.top]) / 2
    length = float(np.hypot(*w)) or np.nan
    unit = w / length
    foot = middle - (middle @ w + b) / length * unit
    ends: Floats = foot + np.outer([-1, 1], (unit[1], -unit[0])) * (box.width + box.height)
    return ends


def ball(radius: float, *, l1: bool = False) -> Floats:
    """The closed outline of the l2 disc, or of the l1 diamond."""
    angles = np.linspace(0, 2 * np.pi, 5 if l1 else 121)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def rectangle(left: float, right: float, bottom: float, top: float) -> Floats:
    """A closed outline."""
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])


def closed(polygon: Floats) -> Floats:
    return np.vstack([polygon, polygon[:1]])
