"""Stability. Replace one point and fit again, with no offset and a loss of slope at most L:

sup |f − f′|  ≤  R‖w − w′‖  ≤  2LR²/λ
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginlab import sliders
from marginlab.analysis import Analysis
from marginlab.picture import Lattice, Paths
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds.stability import LIPSCHITZ
from marginlab.solvers.fit import fit
from marginlab.solvers.parameters import REG_LAMBDA
from marginlab.solvers.solution import Solution
from marginlab.studies import evenly, stages
from marginlab.studies.function_pictures import outline

STRENGTHS = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0)  # λ/R²
_PLACES_ACROSS, _MOST_POINTS = 25, 200  # at which f and f′ are compared


@dataclass(frozen=True, eq=False)
class Replaced:
    """The arrays have a value for each λ, or NaN where a fit is not certified."""

    index: int
    old: Floats  # its place, (2,)
    new: Floats
    label: float  # of both
    outline: Paths  # of the fit after, at the scene's own λ
    strengths: Floats  # rising
    own: int  # where the scene's λ is among them
    changes: Floats  # the largest |f − f′| found, which is at most the supremum
    distances: Floats  # R‖w − w′‖
    envelope: Floats  # 2LR²/λ


def replace_one(
    analysis: Analysis,
    index: int | None = None,
    place: tuple[float, float] | None = None,
    lattice: Lattice | None = None,
    progress: Progress = unwatched,
) -> Replaced:
    """By default the point that is farthest from the middle goes to the opposite side."""
    solution = analysis.solution
    if reason := _why_not(solution):
        raise ValueError(reason)
    X, y, middle = solution.X, solution.y, solution.X.mean(axis=0)
    if index is None or not 0 <= index < len(y):
        index = int(np.linalg.norm(X - middle, axis=1).argmax())
    corners = sliders.input_corners(analysis.document)
    low, high = (X.min(axis=0), X.max(axis=0)) if corners is None else corners
    other = X.copy()
    opposite = np.clip(2 * middle - X[index], X.min(axis=0), X.max(axis=0))
    other[index] = opposite if place is None else place
    R = max(analysis.radius or 0.0, math.sqrt(solution.space.diagonal(np.vstack([X, other])).max()))
    if not 1e-50 < R < 1e50:
        raise ValueError("The points are too near the origin, or too far from it. Rescale them.")
    ticks = np.linspace(low, high, _PLACES_ACROSS)
    grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, 2)
    within = grid[solution.space.diagonal(grid) <= R**2]
    probes = np.vstack([within, X[evenly(len(X), _MOST_POINTS)], X[index], other[index]])
    decade = 10.0 ** round(math.log10(R**2))  # so that a drag seldom moves the axis
    strengths = np.union1d(decade * np.array(STRENGTHS), solution.reg_lambda)
    own = int(np.searchsorted(strengths, solution.reg_lambda))
    changes, distances = np.full((2, len(strengths)), np.nan)
    before = solution
    paths: Paths = ()
    # Fits are quickest when they start from a smoother one.
    for k, stage in zip(range(len(strengths))[::-1], stages(progress, len(strengths)), strict=True):
        strength = float(strengths[k])
        model = replace(solution.model, parametrisation=REG_LAMBDA.name, strength=strength)
        before = fit(X, y, model, before, subprogress(stage, 0, 0.5))
        after = fit(other, y, model, before, subprogress(stage, 0.5, 1))
        if k == own:
            paths = outline(after, analysis.document, lattice)
        if before.status == after.status == "optimal":
            changes[k] = np.abs(before.decision(probes) - after.decision(probes)).max()
            distances[k] = R * distance(before, after)
    envelope = 2 * LIPSCHITZ[solution.model.method] * R**2 / strengths
    where = index, X[index], other[index], float(y[index])
    return Replaced(*where, paths, strengths, own, changes, distances, envelope)


def distance(before: Solution, after: Solution) -> float:
    """‖w − w′‖. Without explicit features, ⟨w, w′⟩ = Σ c′ᵢf(x′ᵢ)."""
    if before.w is not None and after.w is not None:
        return float(np.linalg.norm(before.w - after.w))
    assert after.coefficients is not None
    inner = float(after.coefficients @ before.decision(after.X))
    return math.sqrt(max(before.norm_w**2 + after.norm_w**2 - 2 * inner, 0.0))


def _why_not(solution: Solution) -> str | None:
    model = solution.model
    if model.method not in LIPSCHITZ:
        return (
            "This needs a loss of bounded slope. Choose the soft-margin SVM or logistic, with l2."
        )
    if solution.is_weighted:
        return "The proof here has every point count alike. Remove the weights."
    if model.offset:
        return "Nothing holds the offset b steady. Switch it off: press O."
    if model.standardize:
        return "Standardising lets one point move all the others. Switch it off."
    if not solution.has_fit:
        return solution.message
    return (
        None if solution.reg_lambda else "It is the penalty that steadies a fit. Raise λ above 0."
    )
