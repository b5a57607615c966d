"""What Newton's method needs to be safe, on features and through a kernel alike."""

from collections.abc import Callable

import numpy as np

from marginlab.solvers.arrays import EPS, Floats
from marginlab.solvers.losses import SmoothLoss
from marginlab.solvers.problem import Problem


def derivatives(problem: Problem, values: Floats) -> tuple[Floats, Floats]:
    """Minus the loss's slope, and its curvature: never so tiny that a step would be huge."""
    loss, y = problem.loss, problem.y
    assert isinstance(loss, SmoothLoss), "Newton's method needs a SmoothLoss"
    slopes = loss.neg_gradient(y, values)
    reach = 1e8 * (float(np.abs(y).max()) or 1.0)
    return slopes, np.maximum(loss.curvature(y, values), np.abs(slopes) / reach + 1e-305)


def search(objective: Callable[[float], float], noise: float = 0.0) -> tuple[float, float]:
    """A step length that does not raise the objective, and the share of it that is gained."""
    start, length = objective(0.0), 1.0
    while not (reached := objective(length)) <= start * (1 + 16 * EPS) + noise:
        length *= 0.4
        if length < 1e-18:
            return 0.0, 0.0
    # In the exponential tail of a loss, Newton's steps are far too short.
    while length >= 1 and reached < 0.6 * start and (further := objective(2 * length)) < reached:
        length, reached = 2 * length, further
        if length >= 8:
            break
    return length, max(start - reached - noise, 0.0) / start if start else 0.0
