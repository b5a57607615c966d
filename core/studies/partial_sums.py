"""The fit built one point at a time: w = Σ cᵢxᵢ, or f = Σ cᵢk(·, xᵢ) + b."""

from dataclasses import dataclass, replace

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.picture import Lattice, Paths, Picture, curve, picture_of, surface
from marginlab.solvers.arrays import Floats, Indices, Progress, unwatched
from marginlab.solvers.functions import Expansion
from marginlab.solvers.solution import Solution

_SAMPLES_ACROSS, _MOST_CURVES = 200, 40


@dataclass(frozen=True, eq=False)
class PartialSum:
    """It has a `chain` where w lies in the plane, and a `picture` otherwise."""

    document: Document
    order: Indices  # the points whose cᵢ is not 0, as they are added
    count: int  # of them, so far
    signed: bool  # the cᵢ are written αᵢyᵢ
    chain: Floats | None = None  # (len(order) + 1, 2): from 0, by way of each partial sum, to w
    picture: Picture | None = None  # of the partial sum, with b
    terms: Paths = ()  # a regression's latest terms as curves, or contours of the newest bump


def partial_sum(
    analysis: Analysis, count: int | None, lattice: Lattice, progress: Progress = unwatched
) -> PartialSum:
    """The first `count` terms, or all of them."""
    solution = analysis.solution
    c = _coefficients(solution)
    order, task = np.flatnonzero(c), solution.model.task
    count = len(order) if count is None else min(count, len(order))
    found = PartialSum(
        analysis.document, order, count, solution.kinds is not None and task == "classify"
    )
    w, features = solution.fitted_w, solution.space.features(solution.X)
    if task == "classify" and w is not None and features is not None and len(w) == 2:
        arrows = c[order, None] * features[order]
        # In the order of their angles from w, the arrows make an arch and seldom cross.
        turn = np.argsort(-np.arctan2(arrows @ (-w[1], w[0]), arrows @ w))
        chain = np.vstack([np.zeros(2), arrows[turn].cumsum(axis=0)])
        return replace(found, order=order[turn], chain=chain)
    order = _in_turn(solution, c, order)
    lattice = replace(lattice, step=max(1, max(lattice.width, lattice.height) // _SAMPLES_ACROSS))
    so_far = sum_of(solution, order[:count], solution.fitted_b)
    picture = picture_of(so_far, analysis.document, lattice)
    progress(0.7)
    singles = [sum_of(solution, each[None], 0.0) for each in order[:count][-_MOST_CURVES:]]
    terms: Paths = ()
    if task == "regress":
        terms = tuple(path for each in singles for path in curve(each, lattice).curve)
    elif 0 < count < len(order):
        bump = surface(singles[-1], lattice, (-0.8, -0.5, -0.2, 0.2, 0.5, 0.8), relative=True)
        terms = tuple(path for paths in bump.contours.values() for path in paths)
    return replace(found, order=order, picture=picture, terms=terms)


def sum_of(solution: Solution, which: Indices, b: float) -> Expansion:
    """Σ cᵢk(·, xᵢ) + b over some of the points."""
    if not len(which):
        return Expansion(solution.space, solution.X[:1], np.zeros(1), b)
    return Expansion(solution.space, solution.X[which], _coefficients(solution)[which], b)


def _coefficients(solution: Solution) -> Floats:
    if not solution.has_fit:
        raise ValueError(solution.message)
    if solution.method.penalty == "l1":
        raise ValueError("With an l1 penalty, w is not a sum of the points. Choose an l2 method.")
    if (c := solution.coefficients) is None:
        raise ValueError("The sum needs a penalty. Choose a method with a strength above 0.")
    return c if solution.kinds is None else c * (solution.kinds > 0)


def _in_turn(solution: Solution, c: Floats, which: Indices) -> Indices:
    """From left to right in a regression. Otherwise the largest first, of each sign in turn."""
    if solution.model.task == "regress":
        return which[np.argsort(solution.X[which, 0], kind="stable")]
    which = which[np.argsort(-np.abs(c[which]), kind="stable")]
    up = c[which] > 0
    return which[np.argsort(np.where(up, up.cumsum(), (~up).cumsum() + 0.5), kind="stable")]
