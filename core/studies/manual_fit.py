"""A line placed by hand, scored by the method's own objective."""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginlab.analysis import Analysis, fitted
from marginlab.box import Box
from marginlab.evaluation import point_errors
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.kernels import FEATURES, Linear
from marginlab.solvers.multiclass import single
from marginlab.solvers.parameters import CONSTRAINT
from marginlab.solvers.solution import Solution
from marginlab.solvers.weighting import weighted


@dataclass(frozen=True, eq=False)
class Line:
    """f(x) = w·x + b, in the units of the points."""

    w: Floats
    b: float
    objective: float  # in the λ form; infinite if the line breaks a constraint
    smallest_margin: float | None  # of y·f/‖w‖; None for regression
    error: float  # the number of errors, or the MSE

    def decision(self, Z: Floats) -> Floats:
        return np.asarray(Z @ self.w + self.b)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return np.asarray(self.w[0] * xs + self.w[1] * ys[:, None] + self.b)


@dataclass(frozen=True, eq=False)
class ManualFit:
    handles: Floats  # two points of the line as it was scored: without an offset it is shifted
    yours: Line  # for classification, at the scale and the sign that suit it best
    best: Line | None  # None where the method finds no line
    verdict: str
    note: str


def opening_handles(box: Box) -> Floats:
    """A first line to drag, across the middle of the box."""
    along = np.array([[0.25, 0.45], [0.75, 0.55]])
    return np.asarray([box.left, box.bottom] + along * [box.width, box.height])


def score_line(analysis: Analysis, handles: Floats, progress: Progress = unwatched) -> ManualFit:
    """`handles` are two points of the line, (2, 2)."""
    solution, note = analysis.solution, ""
    if solution.method.fits_margin:
        raise ValueError("This method's objective depends on ρ as well as a line. Choose the SVM.")
    if not solution.space.kernel.explicit or solution.model.value(FEATURES) > 1:
        straight = replace(solution.model, kernel=Linear.name).with_value(FEATURES, 1)
        solution = single(fitted(analysis.document, straight, None, progress))
        note = "Your line is compared with this method's best straight line."
    if solution.status == "needs-points":
        raise ValueError(solution.message)
    handles = np.asarray(handles, dtype=np.float64)
    if solution.model.task == "regress":
        handles, yours = _graph(solution, handles)
    else:
        handles, yours = _boundary(solution, handles)
    best = None if solution.w is None else _scored(solution, solution.w, solution.b)
    return ManualFit(handles, yours, best, _verdict(solution, yours, best), note)


def _graph(solution: Solution, handles: Floats) -> tuple[Floats, Line]:
    run, rise = handles[1] - handles[0]
    if run == 0:
        raise ValueError("A vertical line is not a function of x. Move one end sideways.")
    b = float(handles[0, 1] - rise / run * handles[0, 0])
    if not solution.model.offset:
        handles, b = handles - np.array([0.0, b]), 0.0
    return handles, _scored(solution, np.array([rise / run]), b)


def _boundary(solution: Solution, handles: Floats) -> tuple[Floats, Line]:
    run, rise = handles[1] - handles[0]
    if not (length := math.hypot(run, rise)):
        raise ValueError("Move the two ends of the line apart.")
    normal = np.array([-rise, run]) / length
    b = -float(normal @ handles[0])
    if not solution.model.offset:
        handles, b = handles + b * normal, 0.0
    distances = solution.X @ normal + b
    margins = solution.y * distances
    if solution.method.hard:
        sign = 1.0 if margins.min() >= -margins.max() else -1.0
        smallest = float((sign * margins).min())
        scale = 1 / smallest if smallest > 0 else 1.0
    else:
        sign = 1.0 if margins.sum() >= 0 else -1.0  # the way in which every loss starts to fall
        scale = _best_scale(solution, sign * distances, normal * solution.space.scale)
    # At a best scale of 0 the objective is that of f = 0, but the line still has its margins.
    line = _scored(solution, sign * normal, sign * b)
    scaled = _scored(solution, sign * scale * normal, sign * scale * b)
    return handles, replace(scaled, smallest_margin=line.smallest_margin, error=line.error)


def _best_scale(solution: Solution, distances: Floats, direction: Floats) -> float:
    """The s ≥ 0 at which f = s·distances has the lowest objective, which is convex in s."""
    square, length = float(direction @ direction), float(np.abs(direction).sum())
    strength, loss = _strength(solution), weighted(solution.loss, solution.weights)

    def is_rising(s: float) -> bool:
        penalty = length if solution.method.penalty == "l1" else s * square
        return strength * penalty >= float(loss.neg_gradient(solution.y, s * distances) @ distances)

    if is_rising(0.0):
        return 0.0
    low, high = 0.0, 1 / float(np.abs(distances).max())
    for _ in range(60):
        if is_rising(high):
            break
        low, high = high, 2 * high
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if is_rising(middle) else (middle, high)
    return min(high, math.sqrt(_constraint(solution) / square))


def _strength(solution: Solution) -> float:
    """λ. Under a constraint it is the optimum's multiplier, and no part of a line's objective."""
    constrained = math.isfinite(_constraint(solution))
    return 0.0 if constrained or not solution.reg_lambda > 0 else solution.reg_lambda


def _constraint(solution: Solution) -> float:
    held = (
        CONSTRAINT in solution.method.parametrisations
        and solution.model.parametrisation == CONSTRAINT.name
    )
    return solution.model.strength if held else math.inf


def _scored(solution: Solution, w: Floats, b: float) -> Line:
    method, task, y = solution.method, solution.model.task, solution.y
    values, fitted_w = solution.X @ w + b, w * solution.space.scale
    square = float(fitted_w @ fitted_w)
    smallest = float((y * values).min())
    if method.hard:
        objective = square / 2 if smallest > 0 else math.inf
    else:
        penalty = float(np.abs(fitted_w).sum()) if method.penalty == "l1" else square / 2
        objective = _strength(solution) * penalty + float(
            solution.weights @ solution.loss(y, values)
        )
    if square > _constraint(solution) * (1 + 1e-6):
        objective = math.inf
    missed = point_errors(solution, y, values)
    if task == "regress":
        return Line(w, b, objective, None, float(missed.mean()))
    return Line(w, b, objective, smallest / square**0.5 if square else None, float(missed.sum()))


def _verdict(solution: Solution, yours: Line, best: Line | None) -> str:
    if best is None:
        return solution.message
    if math.isinf(yours.objective) and solution.method.hard:
        return "Your line does not separate the classes, so it has no hard margin."
    if math.isinf(yours.objective):
        return "Your line is too steep: it breaks the constraint ‖w‖² ≤ c."
    excess = yours.objective - best.objective
    if excess <= 1e-3 * best.objective + 1e-12 * float(solution.y @ solution.y):
        return "You have matched the optimum. No line does better."
    if excess > 9 * best.objective:
        return "Your objective is more than ten times the optimum's."
    return f"Your objective is {excess / best.objective:.1%} above the optimum's."
