"""Contours of values that are already on a lattice."""

from collections.abc import Iterable
from typing import cast

from contourpy import LineType, contour_generator

from marginlab.picture import Paths
from marginlab.solvers.arrays import Floats


def level_lines(xs: Floats, ys: Floats, values: Floats, levels: Iterable[float]) -> Paths:
    """Where `values` (len(ys), len(xs)) takes any of the levels."""
    tracer = contour_generator(xs, ys, values, line_type=LineType.Separate)
    return tuple(path for level in levels for path in cast(list[Floats], tracer.lines(level)))
