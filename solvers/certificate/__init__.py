"""Every fit is certified here, on the user's own problem, whichever engine found it.

For a feasible dual point, the optimum lies between the dual value D and the fit's objective P. The
duality gap P − D is a sum of terms that are each at least 0: one for each point (its Fenchel gap)
and one for w (its stationarity). Summing those loses no digits to cancellation.
"""

import math

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.certificate import exact, features, kernel, nu
from marginlab.solvers.certificate.evidence import GAP_LIMIT
from marginlab.solvers.objective import Objective
from marginlab.solvers.problem import Candidate, Dual, Primal, Rescaled
from marginlab.solvers.solution import Solution


def certify(method: Objective, candidate: Candidate) -> Solution:
    if isinstance(candidate, Rescaled):
        return nu.restated(certify(method, candidate.svm), candidate)
    problem, reg_lambda = candidate.problem, candidate.problem.reg_lambda
    if isinstance(candidate, Primal):
        fit = features.check(candidate)
    else:
        fit = kernel.check(candidate) if isinstance(candidate, Dual) else exact.check(candidate)
    objective = reg_lambda * fit.penalty + fit.loss
    if not (np.isfinite(fit.values).all() and math.isfinite(objective)):
        raise OverflowError
    gap = None
    if reg_lambda:  # at most 1, as 0 is always a dual value
        gap = 0.0 if fit.gap <= 0 else fit.gap / objective if fit.gap < objective else 1.0
    flaw = candidate.flaw
    if not fit.proved:
        shown = gap if gap and gap > GAP_LIMIT else None
        flaw = messages.inexact(problem.space, method, reg_lambda, shown)
    w, b = problem.space.in_user_units(fit.w, fit.b)
    return Solution(
        method,
        problem.space,
        problem.X,
        problem.y,
        problem.weights,
        "inexact" if flaw else "optimal",
        flaw or messages.OPTIMAL,
        reg_lambda=0.0 if problem.hard else reg_lambda,
        function=fit.function,
        values=fit.values,
        w=w,
        b=b,
        fitted_w=fit.w,
        fitted_b=fit.b,
        norm_w=fit.norm,
        penalty_term=reg_lambda * fit.penalty,
        loss_term=fit.loss,
        gap=gap,
        coefficients=fit.coefficients if reg_lambda and problem.penalty == "l2" else None,
        hint=candidate.hint,
    )
