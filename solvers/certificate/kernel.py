"""The duality gap of f = Σ cᵢk(·, xᵢ) + b, with K taken from the user's own points.

As w = Σ cᵢφ(xᵢ) by construction, the dual point is λc, and only Σc = 0 is left to check of w.
"""

import numpy as np

from marginlab.solvers.arrays import unique_rows
from marginlab.solvers.certificate import evidence
from marginlab.solvers.certificate.evidence import ROUNDING_LIMIT, Evidence
from marginlab.solvers.functions import Expansion
from marginlab.solvers.losses import SmoothLoss
from marginlab.solvers.numerics.gram import ROUNDING
from marginlab.solvers.problem import Dual

_RESIDUAL_LIMIT = 1e-9  # in f, beside the targets, at λ = 0


def check(candidate: Dual) -> Evidence:
    problem, c, b, norm = candidate.problem, candidate.c, candidate.b, candidate.norm
    y, loss, total = problem.y, problem.loss, float(np.abs(c).sum())
    largest_target, in_sums = float(np.abs(y).max()), ROUNDING * problem.kernel_gram.largest * total
    if np.abs(candidate.Kc).max() <= 0.25 * in_sums < 1e-9:
        norm = 0.0
    rounding = in_sums + ROUNDING * abs(b)
    has_digits = rounding <= ROUNDING_LIMIT * largest_target
    rounding *= has_digits
    values, penalty = evidence.on_kinks(problem, candidate.Kc + b, rounding), norm**2 / 2
    total_loss, dual, best = evidence.total_loss(problem, values), problem.reg_lambda * c, values
    if isinstance(loss, SmoothLoss):
        unmet, curvature = loss.neg_gradient(y, values) - dual, loss.curvature(y, values)
        # Within its rounding, each value may be the one that suits the dual point best.
        best = values + np.clip(unmet / curvature, -rounding, rounding)
    if problem.reg_lambda:
        unbalanced = max(abs(float(c.sum())) - 4 * ROUNDING * total, 0.0) * problem.offset
        gap = problem.reg_lambda * unbalanced * (abs(b) + largest_target)
        gap += evidence.fenchel_gap(problem, best, dual, penalty)
        is_settled = evidence.is_small(problem, gap, problem.reg_lambda * penalty + total_loss)
    else:  # each distinct input must have the value that is best for the points on it
        spot, gap = unique_rows(problem.X)[0], 0.0
        missed = float(np.abs(np.bincount(spot, unmet) / np.bincount(spot, curvature)).max())
        is_settled = missed - rounding <= _RESIDUAL_LIMIT * (float(np.abs(y - b).max()) or 1.0)
    used = np.flatnonzero(c)
    function, proved = (
        Expansion(problem.space, problem.X[used], c[used], b),
        is_settled and has_digits,
    )
    return Evidence(function, values, norm, penalty, b, None, c, total_loss, gap, proved)
