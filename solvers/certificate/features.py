"""The duality gap of a fit on explicit features, with every rounding error counted against it.

A dual point α is feasible only if Φ'α meets its condition exactly, which no floats can: it must be
0 for the offset, and within ±λ for an l1 weight. Nor does a small residual prove anything, if one
far point has made the others look alike. So this shows that a feasible point exists nearby
(`Basis.correction`), and bounds the gap there. Where float64 cannot show it, the proof fails.
"""

import math

import numpy as np

from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats
from marginlab.solvers.certificate import evidence
from marginlab.solvers.certificate.evidence import GAP_LIMIT, ROUNDING_LIMIT, Evidence
from marginlab.solvers.functions import MonomialSum
from marginlab.solvers.losses import SmoothLoss
from marginlab.solvers.numerics import exact
from marginlab.solvers.numerics.basis import ROUNDING, Basis
from marginlab.solvers.problem import Primal, Problem

# The dual point is shrunk by this share, so that a multiplier on its limit has room to move.
# By convexity that adds at most the same share of the objective to the gap.
_SHRINK = GAP_LIMIT / 100


def check(candidate: Primal) -> Evidence:
    problem, basis, z, dual = candidate.problem, candidate.features, candidate.z, candidate.dual
    y, first, reg_lambda = problem.y, basis.first, problem.reg_lambda
    values = basis.F @ z
    dual = problem.loss.neg_gradient(y, values) if dual is None else dual
    if _is_flat(problem, basis, z, dual):
        z = np.where(basis.costs > 0, 0.0, z)
        values = basis.F @ z
    rounding, penalty = ROUNDING * (basis.sizes @ np.abs(z)), basis.penalty(z)
    found = evidence.on_kinks(problem, values, rounding)
    loss = evidence.total_loss(problem, found)
    objective = reg_lambda * penalty + loss
    of_points = max(evidence.fenchel_gap(problem, found, dual, penalty), 0.0)
    of_w, most_of_w = _stationarity(problem, basis, z, found, dual, objective)
    # Moving a multiplier within its room at most doubles its point's share. D = 0 always holds.
    most = min(2 * of_points + most_of_w + 4 * _SHRINK * objective, objective)
    most += _doubt(problem, found, rounding, dual, objective)
    proved = evidence.is_small(problem, most, objective)

    weights = basis.monomial_weights(z)
    origin = monomials.evaluate((-basis.centre / basis.scale)[None], basis.degree)[0]
    return Evidence(
        MonomialSum(problem.space, basis.centre, basis.scale, basis.degree, weights),
        found,
        math.hypot(*basis.costs * z),
        penalty,
        float(origin @ weights) if first else 0.0,  # a kernel's constant feature then has no weight
        basis.weights(z) if problem.space.kernel.explicit else None,
        dual * (1.0 / (reg_lambda or 1.0)),
        loss,
        min(of_points + of_w, objective) if proved else most,
        proved,
    )


def _is_flat(problem: Problem, basis: Basis, z: Floats, dual: Floats) -> bool:
    """Whether w is only rounding, so that no margin of 1e17 is reported."""
    largest, penalised = float(np.abs(problem.y).max()), slice(basis.first, None)
    if np.abs(z[penalised]).max(initial=0.0) > 64 * ROUNDING * largest:
        return False
    of_smooth = 2 * largest * problem.loss.smooth * problem.weights
    doubt = basis.sum_rounding * (np.abs(dual) + of_smooth) @ basis.sizes
    return bool((np.abs(dual @ basis.F) <= doubt)[penalised].all())


def _doubt(
    problem: Problem, values: Floats, rounding: Floats, dual: Floats, objective: float
) -> float:
    """How far the objective may be from that of the true values. Their last bits are allowed."""
    y, loss, size = problem.y, problem.loss, evidence.typical_target(problem)
    largest = float(rounding.max())
    crude = 2 * largest * (float(np.abs(dual).sum()) + objective / size)
    if largest < _SHRINK * size and crude < _SHRINK * objective:  # as in every ordinary problem
        return crude
    if (rounding > ROUNDING_LIMIT * np.maximum(np.abs(values), size)).any():
        return math.inf
    cancelled = np.maximum(rounding - ROUNDING * np.abs(values), 0.0)
    doubt = 2 * float(np.abs(dual) @ cancelled)
    if isinstance(loss, SmoothLoss):
        return doubt + float(loss.curvature(y, values) @ np.square(cancelled))
    # Points that were put on the margin may truly fall short. Stretching f a little mends that.
    short = cancelled * sum(values == kink for kink in loss.kinks(y))
    stretching = 2 * objective * float(cancelled[short > 0].max(initial=0.0)) / size
    return doubt + (stretching if problem.hard else min(stretching, float(problem.weights @ short)))


def _stationarity(
    problem: Problem, basis: Basis, z: Floats, values: Floats, dual: Floats, objective: float
) -> tuple[float, float]:
    """The gap's term for w as it was computed, and the most that it can truly be."""
    loss, y, budget = problem.loss, problem.y, GAP_LIMIT / 10 * objective
    lowest, highest = problem.dual_limits
    if not budget > 0 or ((dual < lowest) | (dual > highest)).any():
        return math.inf, math.inf
    # A correction of size √budget moves each multiplier by at most its room.
    if isinstance(loss, SmoothLoss):
        curvature = loss.curvature(y, values)
        room = curvature * evidence.typical_target(problem) / 2
        mobility = np.minimum(curvature, np.square(room) / budget)
    else:
        sizes = np.abs(dual)
        room = np.minimum(sizes, 1e-6 * sizes.max())  # more would only spoil the conditioning
        if not problem.hard:
            room = np.minimum(room, problem.weights * (1.0 + _SHRINK / 2) - sizes)
        mobility = np.square(room) / budget
    slopes, limits = dual @ basis.F, problem.reg_lambda * basis.costs
    if basis.is_l1:  # each slope must stay within ±λ, and be on that limit where w is not 0
        wanted = np.where(z != 0, np.sign(z) * limits, np.clip(slopes, -limits, limits))
        diagonal = np.square(limits - (1 - _SHRINK) * np.abs(wanted)) / budget
    else:
        wanted, diagonal = limits * basis.costs * z, limits * basis.costs
    if not basis.is_l1 and problem.reg_lambda:
        computed, most = basis.simple_correction(dual, slopes - wanted, mobility, diagonal)
        if most <= budget / 100:
            return computed / 2, 3 * most
    ignored = np.zeros(0, dtype=np.intp)
    if not problem.reg_lambda and basis.degree == 1 and basis.mixing is None:
        ignored = basis.first + exact.dependent_columns(problem.X, problem.offset)[1]
    computed, most = basis.correction(dual, slopes - wanted, mobility, diagonal, ignored)
    return computed / 2, 3 * most if most <= budget else math.inf
