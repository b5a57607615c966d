"""The duality gap on the monomials of the user's own numbers, with no rounding that matters."""

from decimal import Decimal

import numpy as np

from marginlab.solvers.arrays import EPS
from marginlab.solvers.certificate import evidence
from marginlab.solvers.certificate.evidence import Evidence
from marginlab.solvers.functions import ExactMonomialSum
from marginlab.solvers.numerics.exact import as_typed, decimals, floats
from marginlab.solvers.problem import Exact


def check(candidate: Exact) -> Evidence:
    problem, features, u = candidate.problem, candidate.features, candidate.u
    first, metric, reg_lambda = features.first, features.metric, Decimal(problem.reg_lambda)
    lowest, highest = problem.dual_limits
    with features.context():
        dual = np.minimum(np.maximum(candidate.dual, decimals(lowest)), decimals(highest))
        values, slopes = floats(features.phi @ u), dual @ features.phi
        # `outside` is what no dual point may have. It is priced at the largest weight there can be.
        if problem.penalty == "l1":
            penalty = metric @ np.abs(u)
            outside = (np.abs(slopes) - reg_lambda * metric).clip(0)
            of_w = max(reg_lambda * penalty - u @ slopes, 0)
        else:
            penalty, left = metric @ (u * u) / 2, slopes - reg_lambda * metric * u
            outside, of_w = np.abs(left[: first if reg_lambda else None]), Decimal(0)
            if reg_lambda:
                of_w = (left[first:] ** 2 / metric[first:]).sum() / (2 * reg_lambda)
        of_w += outside.sum() * Decimal(10) ** features.decades
        # A fit that changes with the last bit of the inputs has only fitted their rounding.
        last_bits = decimals(EPS * np.cos(np.arange(problem.X.size)).reshape(problem.X.shape))
        shaken = floats(features.at(as_typed(problem.X) * (1 + last_bits)) @ u)
        function = ExactMonomialSum.of(problem.space, features, u, problem.X)
    size = np.maximum(np.abs(values), evidence.typical_target(problem))
    is_steady = bool(np.median(np.abs(shaken - values) / size) < 1e-3)
    values = evidence.on_kinks(problem, values, 4 * EPS * size)
    loss = evidence.total_loss(problem, values)
    gap = float(of_w) + max(evidence.fenchel_gap(problem, values, floats(dual), float(penalty)), 0)
    objective = problem.reg_lambda * float(penalty) + loss
    return Evidence(
        function,
        values,
        candidate.norm,
        float(penalty),
        float(u[0]) if first else 0.0,
        floats(u[first:]) + 0.0 if problem.space.kernel.explicit else None,
        floats(dual) * (1.0 / (problem.reg_lambda or 1.0)),
        loss,
        gap,
        is_steady and evidence.is_small(problem, min(gap, objective), objective),
    )
