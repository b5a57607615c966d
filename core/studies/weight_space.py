"""The objective as a landscape over two weights: (w₁, w₂), or (w, b) for a regression line."""

import math
from dataclasses import dataclass, replace

import numpy as np
import scipy

from marginlab.analysis import Analysis
from marginlab.box import Box
from marginlab.picture import Lattice, Paths, Shades
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.fit import fit
from marginlab.solvers.losses import Loss
from marginlab.solvers.parameters import REG_LAMBDA
from marginlab.solvers.solution import Solution
from marginlab.solvers.weighting import weighted
from marginlab.studies import stages
from marginlab.studies.contours import level_lines
from marginlab.studies.hulls import clipped
from marginlab.studies.losses import CONVEX, ZERO_ONE

_EVALUATIONS = 3_000_000  # of the loss, for one picture
_CONTOURS, _PATH_FITS = 9, 32
_BEYOND = np.array([3.2, 1.6])  # the picture outreaches its box, as charts are seldom square


@dataclass(frozen=True, eq=False)
class Slice:
    """λ·R(w) + Σ loss as a function of two parameters v, with f = columns·v + held."""

    columns: Floats  # (n, 2)
    held: float  # b, unless it is v₂
    y: Floats
    loss: Loss | None  # None counts the errors
    penalised: Floats  # 1 for each of v that is a weight, and 0 for b
    l1: bool
    reg_lambda: float

    def norm(self, v: Floats) -> Floats:
        """‖w‖₁ or ‖w‖₂ for each row of v (..., 2)."""
        return np.asarray(np.linalg.norm(v * self.penalised, 1 if self.l1 else 2, axis=-1))

    def at(self, Z: Floats) -> Floats:
        """The objective at each row of Z (m, 2)."""
        f, norm = Z @ self.columns.T + self.held, self.norm(Z)
        losses = self.y * f <= 0 if self.loss is None else self.loss(self.y, f)
        return np.asarray(losses.sum(axis=1) + self.reg_lambda * (norm if self.l1 else norm**2 / 2))

    def between(self, start: Floats, end: Floats) -> tuple[Floats, Floats, Floats]:
        """Shares of the way, the objective at each, and the chord between its ends."""
        shares = np.linspace(0, 1, int(np.clip(200_000 // len(self.y), 9, 301)))
        values = self.at(start + np.outer(shares, end - start))
        return shares, values, values[0] + shares * (values[-1] - values[0])

    def gradient(self, v: Floats) -> Floats:
        """On a kink, the shortest subgradient: so it is 0 at the optimum of every loss."""
        if self.loss is None:
            return np.zeros(2)
        f, w = self.columns @ v + self.held, v * self.penalised
        near = 1e-7 * np.abs(self.y).max() * bool(self.loss.kinks(self.y))
        left, right = (-self.loss.neg_gradient(self.y, f + side) for side in (-near, near))
        slope, free = (np.sign(w), self.penalised * (w == 0)) if self.l1 else (w, np.zeros(2))
        middle = self.columns.T @ (left + right) / 2 + self.reg_lambda * slope
        # Each kink lets the gradient slide along a segment, by −1 to 1 times a row of these.
        slides = np.vstack([self.columns * (right - left)[:, None] / 2, np.diag(free)])
        slides[-2:] *= self.reg_lambda
        if not len(slides := slides[slides.any(axis=1)]):
            return np.asarray(middle)
        shares = scipy.optimize.lsq_linear(slides.T, -middle, (-1, 1), method="bvls").x
        return np.asarray(middle + shares @ slides)


@dataclass(frozen=True, eq=False)
class Landscape:
    """Places are in the plane of v."""

    solution: Solution
    objective: Slice
    fit: Floats
    gradient: Floats  # at the fit
    box: Box  # worth showing
    extent: Box  # of the shades and contours
    shades: Shades  # 0 at the lowest; row 0 is the bottom
    contours: Paths
    touching: Paths  # the contour through the fit
    steepness: float  # a typical length of the gradient
    feasible: Floats | None  # the polygon where every y·f ≥ 1, for the hard margin
    path: Floats  # (m, 2): the fits as λ falls, if they were asked for


def landscape(
    analysis: Analysis,
    loss: str,
    penalty: bool,
    path: bool,
    reach: float = 0.0,
    progress: Progress = unwatched,
) -> Landscape:
    """`loss` is ZERO_ONE, a key of CONVEX, or else the method's own. `reach` 0 is automatic."""
    solution = analysis.solution
    objective, fitted = slice_of(solution, loss, penalty), place_of(solution)
    half = np.full(2, reach) if reach else _reach(objective, fitted)
    box, extent = (Box(-x, x, -y, y) for x, y in (half, half * _BEYOND))
    hard = solution.method.hard and loss != ZERO_ONE and loss not in CONVEX
    cells = int(np.clip(math.sqrt(_EVALUATIONS / len(objective.y)), 24, 300))
    cells = cells if objective.loss is None else min(cells, 140)
    xs, ys = Lattice(extent, *(2, 2) if hard else (cells * 7 // 5, cells * 5 // 7)).axes()
    rows = zip(ys, stages(progress, len(ys)), strict=True)
    heights = np.array([objective.at(np.column_stack([xs, 0 * xs + y])) for y, _ in rows])
    low = float(heights.min())
    rise = float(heights[np.ix_(abs(ys) <= half[1], abs(xs) <= half[0])].max()) - low or 1.0
    shares = (heights - low) / rise
    contours: Paths = ()
    touching: Paths = ()
    if objective.loss is not None and not hard:
        shares = np.sqrt(shares)  # so that a parabola's contours are evenly spaced
        level = math.sqrt(max(float(objective.at(fitted[None])[0]) - low, 0) / rise)
        contours = level_lines(xs, ys, shares, np.arange(1, 2 * _CONTOURS) / _CONTOURS)
        touching = level_lines(xs, ys, shares, [level])
    return Landscape(
        solution,
        objective,
        fitted,
        objective.gradient(fitted),
        box,
        extent,
        (255 * shares.clip(0, 1)).round().astype(np.uint8),
        contours,
        touching,
        rise / float(half.max()),
        feasible(objective, extent) if hard else None,
        regularisation_path(solution, progress) if path else np.empty((0, 2)),
    )


def slice_of(solution: Solution, loss: str = "", penalty: bool = True) -> Slice:
    """Raises a ValueError that says what to change, if the fit does not have two parameters."""
    features = solution.space.features(solution.X)
    regresses = solution.model.task == "regress"
    if solution.method.fits_margin:
        raise ValueError("This method's objective depends on ρ as well as on w. Choose the SVM.")
    if features is None:
        raise ValueError("This kernel has no two weights to draw. Choose the Linear kernel.")
    if not solution.has_fit:
        raise ValueError(solution.message)
    if (count := features.shape[1]) > 2:
        advice = "1 or 2" if regresses else "1"
        raise ValueError(
            f"There are {count} weights, and a plane has room for 2. Set D to {advice}."
        )
    if count == 1 and not solution.model.offset:
        raise ValueError("There is only one weight. Turn the offset b on, or set D to 2.")
    if regresses and (loss == ZERO_ONE or (loss in CONVEX and loss != "squared")):
        raise ValueError("This loss is for classes. Choose the method's own, or classify.")
    chosen = None if loss == ZERO_ONE else CONVEX.get(loss, solution.loss)
    is_penalised = penalty and chosen is not None and not solution.method.hard
    return Slice(
        features if count == 2 else np.column_stack([features, np.ones(len(features))]),
        solution.fitted_b if count == 2 else 0.0,
        solution.y,
        chosen and weighted(chosen, solution.weights),
        np.array([1.0, count - 1.0]),
        solution.method.penalty == "l1",
        solution.reg_lambda if is_penalised else 0.0,
    )


def place_of(solution: Solution) -> Floats:
    assert solution.fitted_w is not None
    return np.append(solution.fitted_w, solution.fitted_b)[:2]


def weights_at(solution: Solution, v: Floats) -> tuple[Floats, float]:
    """The w and b, in the units of the points, that a place in the plane stands for."""
    assert solution.fitted_w is not None
    w, b = (v, solution.fitted_b) if len(solution.fitted_w) == 2 else (v[:1], float(v[1]))
    weights, offset = solution.space.in_user_units(w, b)
    assert weights is not None
    return weights, offset


def feasible(objective: Slice, within: Box) -> Floats:
    """The corners of the polygon where yᵢ(⟨w, xᵢ⟩ + b) ≥ 1 for every i."""
    left, right, bottom, top = within
    polygon = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    normals, levels = half_planes(objective)
    for _ in levels:  # the deepest cut first, so that few are needed
        heights = polygon @ normals.T - levels
        if heights.min(initial=0) > -1e-9:
            break
        polygon = clipped(polygon, heights[:, heights.min(axis=0).argmin()])
    return polygon


def half_planes(objective: Slice) -> tuple[Floats, Floats]:
    """Point i asks for normalsᵢ·w ≥ levelsᵢ."""
    return objective.y[:, None] * objective.columns, 1 - objective.y * objective.held


def regularisation_path(solution: Solution, progress: Progress = unwatched) -> Floats:
    """The fits (m, 2), from a λ at which w is about 0 down to one that hardly holds it back."""
    features = solution.space.features(solution.X)
    if not solution.method.parametrisations or features is None:
        return np.empty((0, 2))
    if solution.method.penalty == "l1":
        top, decades = 2 * np.abs(features.T @ (solution.y - solution.y.mean())).max(), 3
        top = max(top, 2 * np.abs(features.T @ solution.y).max())
    else:
        top, decades = 50 * np.square(features).sum(), 6
    strengths = (top or 1.0) * solution.weights.max() * np.logspace(0, -decades, _PATH_FITS)
    strengths = np.sort(np.append(strengths, solution.reg_lambda))[::-1]
    places, last = [], None
    for strength, stage in zip(strengths, stages(progress, len(strengths)), strict=True):
        model = replace(solution.model, parametrisation=REG_LAMBDA.name, strength=float(strength))
        last = fit(solution.X, solution.y, model, last, stage, solution.point_weights)
        if last.has_fit:
            places.append(place_of(last))
    return np.reshape(places, (-1, 2))


def _reach(objective: Slice, fitted: Floats) -> Floats:
    """Room for the fit and for least squares, in steps, so that it seldom moves in a drag."""
    size = float(np.sqrt(np.square(objective.columns[:, 0]).mean())) or 1.0
    is_lopsided = not objective.penalised.all() and not 0.2 < size < 5
    units = np.array([1 / size if is_lopsided else 1.0, 1.0])
    free = np.linalg.lstsq(objective.columns, objective.y - objective.held, rcond=1e-3)[0]
    needed = 1.25 * max(np.hypot(*fitted / units), np.hypot(*free / units)) or 1.0
    return np.asarray(units * 2 ** (math.ceil(2 * math.log2(needed)) / 2))
