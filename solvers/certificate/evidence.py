"""What each kind of check finds out about a candidate."""

from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.functions import Function
from marginlab.solvers.problem import Problem

GAP_LIMIT = 1e-8  # of the objective
_THROUGH = 1e-7  # a miss of this share of the targets' spread is none
ROUNDING_LIMIT = 1e-5  # the values must keep this many digits


@dataclass(frozen=True, eq=False)
class Evidence:
    function: Function
    values: Floats  # f at each point
    norm: float  # ‖w‖₂
    penalty: float  # R(w)
    b: float
    w: Floats | None
    coefficients: Floats
    loss: float
    gap: float  # P − D, but for rounding; infinite where no dual point is known to be feasible
    proved: bool  # that the fit is optimal


def on_kinks(problem: Problem, values: Floats, rounding: Floats | float) -> Floats:
    """A point within its rounding of the margin is on it, and has no slack however small P is."""
    for kink in problem.loss.kinks(problem.y):
        values = np.where(np.abs(values - kink) <= rounding, kink, values)
    return values


def total_loss(problem: Problem, values: Floats) -> float:
    return 0.0 if problem.hard else float(problem.loss(problem.y, values).sum())


def fenchel_gap(problem: Problem, values: Floats, dual: Floats, penalty: float) -> float:
    """The points' share of the duality gap."""
    if not problem.hard:
        return float(problem.loss.fenchel_gap(problem.y, values, dual).sum())
    margins = problem.y * values
    if (smallest := float(margins.min())) <= 0:
        return np.inf
    # The primal point is the fit scaled up until every point clears the margin.
    stretch = penalty * (1.0 / min(smallest, 1.0) ** 2 - 1.0)
    return stretch + float(np.abs(dual) @ np.abs(margins - 1.0))


def typical_target(problem: Problem) -> float:
    """The size of f that matters. One far target does not change it."""
    if problem.space.model.task == "classify":
        return 1.0
    sizes = np.abs(problem.y[problem.y != 0])
    return float(np.sort(sizes)[(len(sizes) - 1) // 2]) if len(sizes) else 1.0


def is_small(problem: Problem, gap: float, objective: float) -> bool:
    """At λ = 0 the optimum may be 0, so there it is enough for f to pass through the points."""
    if (is_within := gap <= GAP_LIMIT * objective) or problem.reg_lambda:
        return is_within
    spread = float(np.median(np.abs(problem.y - np.median(problem.y)))) or typical_target(problem)
    least_count = len(problem.y) * float(problem.weights.min())
    return max(gap, objective) <= least_count * (_THROUGH * spread) ** 2
