"""Squared errors as squares, and the largest that the ridge bound allows: M = (√c·R + R_y)²."""

import math
from dataclasses import dataclass

import numpy as np

from marginlab import populations, sliders
from marginlab.analysis import Analysis
from marginlab.box import Box
from marginlab.document import Document
from marginlab.populations.distributions import AMPLITUDE, Curve
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.ridge import RIDGE


@dataclass(frozen=True, eq=False)
class LargestLoss:
    box: Box  # holds every point
    reach: Floats  # (m, 2): the largest f(x) of any ‖w‖² ≤ c, which is √c·√k(x, x)
    x: float  # where that is largest
    top: float  # √c·R

    @property
    def M(self) -> float:
        return (self.top - self.box.bottom) ** 2


def squares(x: Floats, starts: Floats, ends: Floats, widths: Floats) -> Floats:
    """Closed outlines (n, 5, 2), each with one upright side at x, and a signed width."""
    across = x[:, None] + np.outer(widths, [0, 0, 1, 1, 0])
    return np.stack([across, np.column_stack([starts, ends, ends, starts, starts])], axis=-1)


def largest_loss(analysis: Analysis) -> LargestLoss | None:
    """With the c, R and R_y of the ridge bound, if that applies."""
    solution, given = analysis.solution, analysis.bounds[RIDGE.name].inputs
    if "M" not in given or analysis.radius is None:
        return None
    corners = sliders.input_corners(analysis.document)
    inputs = solution.X if corners is None else np.vstack([solution.X, corners])
    xs = np.linspace(inputs.min(), inputs.max(), 101)
    constant = analysis.radius * solution.model.offset  # the feature whose weight is the offset
    reach = np.sqrt(given["c"] * (solution.space.diagonal(xs[:, None]) + constant**2))
    box = Box(float(xs[0]), float(xs[-1]), -given["R_y"], given["R_y"])
    x = box.right if reach[-1] >= reach[0] else box.left
    return LargestLoss(box, np.column_stack([xs, reach]), x, math.sqrt(given["c"]) * given["R"])


def true_curve(document: Document) -> Floats | None:
    """The mean of y at each x, (m, 2), if the points come from a population that has one."""
    spec = document.provenance.spec if document.provenance else None
    if spec is None or not isinstance(source := populations.population(spec.population), Curve):
        return None
    xs = np.linspace(*source.box(spec)[:2], 801)
    return np.column_stack([xs, AMPLITUDE * source.f(xs)])
