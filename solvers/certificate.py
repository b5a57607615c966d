"""Every fit is certified here, on the original problem, whichever engine found it.

The duality gap P − D is a sum of terms that are each at least 0: one for each point (its Fenchel
gap) and one for w (its stationarity). Summing those loses no digits to cancellation.
"""

import math
from dataclasses import dataclass

import numpy as np

from marginlab.solvers import messages, monomials
from marginlab.solvers.arrays import Floats, unique_rows
from marginlab.solvers.functions import Expansion, Function, MonomialSum
from marginlab.solvers.losses import SmoothLoss
from marginlab.solvers.numerics import gram
from marginlab.solvers.numerics.basis import ROUNDING, Basis
from marginlab.solvers.objective import Objective
from marginlab.solvers.problem import Candidate, Dual, Primal, Problem
from marginlab.solvers.solution import Solution

GAP_LIMIT = 1e-8
RESIDUAL_LIMIT = 1e-9  # of the scaled gradient, at λ = 0
# The allowance for rounding excuses a gap only while the values keep this many digits.
ROUNDING_LIMIT = 1e-5


@dataclass(frozen=True, eq=False)
class _Evaluated:
    function: Function
    values: Floats
    rounding: Floats  # how far rounding may have moved each value
    dual: Floats  # a feasible dual point
    stationarity: float  # the gap's term for w; at λ = 0, the scaled gradient
    norm: float  # ‖w‖₂
    penalty: float  # R(w)
    b: float
    w: Floats | None
    coefficients: Floats


def certify(method: Objective, candidate: Candidate) -> Solution:
    problem = candidate.problem
    y, reg_lambda = problem.y, problem.reg_lambda
    fit = _on_features(candidate) if isinstance(candidate, Primal) else _on_kernel(candidate)
    values, size = fit.values, np.maximum(np.abs(fit.values), np.abs(y).max())
    has_digits = bool((fit.rounding <= ROUNDING_LIMIT * size).all())
    rounding = fit.rounding if has_digits else np.zeros(len(y))
    for kink in problem.loss.kinks(y):  # a point on the margin has no slack, however small P is
        values = np.where(np.abs(values - kink) <= rounding, kink, values)
    penalty_term = reg_lambda * fit.penalty
    loss_term = 0.0 if problem.hard else float(problem.loss(y, values).sum())
    objective = penalty_term + loss_term
    if not (np.isfinite(values).all() and math.isfinite(objective)):
        raise OverflowError
    gap = _relative(_gap(problem, fit, values, rounding), objective) if reg_lambda else None
    settled = fit.stationarity <= RESIDUAL_LIMIT if gap is None else gap <= GAP_LIMIT
    flaw = candidate.flaw
    if not (settled and has_digits):
        flaw = messages.inexact(problem.space, method, reg_lambda, None if settled else gap)
    w, b = problem.space.in_user_units(fit.w, fit.b)
    return Solution(
        method,
        problem.space,
        problem.X,
        y,
        "inexact" if flaw else "optimal",
        flaw or messages.OPTIMAL,
        reg_lambda=0.0 if problem.hard else reg_lambda,
        function=fit.function,
        values=values,
        w=w,
        b=b,
        fitted_w=fit.w,
        fitted_b=fit.b,
        norm_w=fit.norm,
        penalty_term=penalty_term,
        loss_term=loss_term,
        gap=gap,
        coefficients=fit.coefficients if reg_lambda and problem.penalty == "l2" else None,
        hint=candidate.hint,
    )


def _relative(gap: float, objective: float) -> float:
    """At most 1, as 0 is always a dual value."""
    return 0.0 if gap <= 0 else gap / objective if gap < objective else 1.0


def _gap(problem: Problem, fit: _Evaluated, values: Floats, rounding: Floats) -> float:
    """P − D, less the allowance for rounding."""
    loss, y = problem.loss, problem.y
    if problem.hard:
        margins = y * values
        if (smallest := float(margins.min())) <= 0:
            return math.inf
        # The primal point is the fit scaled up until every point clears the margin.
        stretch = fit.penalty * (1.0 / min(smallest, 1.0) ** 2 - 1.0)
        return fit.stationarity + stretch + float(np.abs(fit.dual) @ np.abs(margins - 1.0))
    if isinstance(loss, SmoothLoss):
        # Within its rounding, each value may be the one that suits the dual point best.
        wanted = (loss.neg_gradient(y, values) - fit.dual) / loss.curvature(y, values)
        values = values + np.clip(wanted, -rounding, rounding)
    return fit.stationarity + float(loss.fenchel_gap(y, values, fit.dual).sum())


def _on_kernel(candidate: Dual) -> _Evaluated:
    """As w = Σ cᵢφ(xᵢ) by construction, only Σc = 0 is left of stationarity."""
    problem, c, b, norm = candidate.problem, candidate.c, candidate.b, candidate.norm
    y, values, total = problem.y, candidate.Kc + b, float(np.abs(c).sum())
    in_sums = gram.ROUNDING * problem.kernel_gram.largest * total
    rounding = in_sums + gram.ROUNDING * abs(b)
    if np.abs(candidate.Kc).max() <= 0.25 * in_sums < 1e-9:
        norm = 0.0
    if problem.reg_lambda:
        unbalanced = max(abs(float(c.sum())) - 4 * gram.ROUNDING * total, 0.0) * problem.offset
        stationarity = problem.reg_lambda * unbalanced * (abs(b) + float(np.abs(y).max()))
    else:  # each distinct input must have the value that is best for the points on it
        assert isinstance(problem.loss, SmoothLoss)
        spot = unique_rows(problem.X)[0]
        slopes = np.bincount(spot, problem.loss.neg_gradient(y, values))
        missed = np.abs(slopes) / np.bincount(spot, problem.loss.curvature(y, values))
        stationarity = (float(missed.max()) - rounding) / (float(np.abs(y - b).max()) or 1.0)
    used = np.flatnonzero(c)
    function = Expansion(problem.space, problem.X[used], c[used], b)
    dual, everywhere = problem.reg_lambda * c, np.full(len(c), rounding)
    return _Evaluated(
        function, values, everywhere, dual, stationarity, norm, norm**2 / 2, b, None, c
    )


def _on_features(candidate: Primal) -> _Evaluated:
    problem, basis, z, dual = candidate.problem, candidate.features, candidate.z, candidate.dual
    y, loss, first = problem.y, problem.loss, basis.first
    values, rounding = basis.F @ z, ROUNDING * (basis.sizes @ np.abs(z))
    doubt = np.zeros(len(y))
    if dual is None:
        assert isinstance(loss, SmoothLoss)
        dual, doubt = loss.neg_gradient(y, values), loss.curvature(y, values) * rounding
    slopes, allowed = dual @ basis.F, (doubt + basis.sum_rounding * np.abs(dual)) @ basis.sizes
    is_tiny = np.abs(z[first:]).max(initial=0.0) <= 64 * ROUNDING * np.abs(y).max()
    if is_tiny and (np.abs(slopes) <= allowed)[first:].all():  # or the margin would be 1e17
        z = np.where(basis.costs > 0, 0.0, z)
        values = basis.F @ z
    penalty = basis.penalty(z)
    shrink, stationarity = _stationarity(problem, basis, z, dual, slopes, allowed)
    if basis.degree > 1:  # withdraw the allowance where it matters and the features are blurred
        strict = 1.0, math.inf
        if problem.reg_lambda:
            of_offset = np.where(basis.costs > 0, 0.0, allowed)
            strict = _stationarity(problem, basis, z, dual, slopes, of_offset)
        objective = problem.reg_lambda * penalty + loss(y, values).sum()
        if (strict[0] != shrink or strict[1] > 1e-9 * objective) and basis.is_blurred():
            shrink, stationarity = strict
    dual, weights = shrink * dual, basis.monomial_weights(z)
    function = MonomialSum(problem.space, basis.centre, basis.scale, basis.degree, weights)
    origin = monomials.evaluate((-basis.centre / basis.scale)[None], basis.degree)[0]
    b = float(origin @ weights) if first else 0.0  # a kernel's constant feature then has no weight
    w = basis.weights(z) if problem.space.kernel.explicit else None
    norm, c = math.hypot(*basis.costs * z), dual * (1.0 / (problem.reg_lambda or 1.0))
    return _Evaluated(function, values, rounding, dual, stationarity, norm, penalty, b, w, c)


def _stationarity(
    problem: Problem, basis: Basis, z: Floats, dual: Floats, slopes: Floats, allowed: Floats
) -> tuple[float, float]:
    """The factor that makes the dual point feasible, and the gap's term for w."""
    reg_lambda, first = problem.reg_lambda, basis.first
    if not reg_lambda:
        terms = np.abs(dual) @ basis.sizes
        return 1.0, float((np.maximum(np.abs(slopes) - allowed, 0.0) / (terms + 1e-300)).max())
    unbalanced = first * max(abs(slopes[0]) - allowed[0], 0.0)
    of_offset = unbalanced * (abs(z[0]) + float(np.abs(problem.y).max()))
    z, slopes, allowed, costs = z[first:], slopes[first:], allowed[first:], basis.costs[first:]
    if problem.penalty == "l1":
        shrink = 1.0 / float(((np.abs(slopes) - allowed) / (reg_lambda * costs)).max(initial=1.0))
        terms = np.abs(z) * (reg_lambda * costs - allowed) - shrink * z * slopes
        return shrink, of_offset + float(np.maximum(terms, 0.0).sum())
    left = np.maximum(np.abs(reg_lambda * costs * (costs * z) - slopes) - allowed, 0.0) / costs
    return 1.0, of_offset + 0.5 * float(left @ left) / reg_lambda
