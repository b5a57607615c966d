"""The duality gap of a method that fits its margin ρ, from that of the SVM at λ = ρ.

With that SVM's dual point a, objective P₁ and dual value D₁,

    P = ρ·(P₁ − q),   D = −½a'Qa = ρ·(D₁ − Σa),   and so   P − D = ρ·(P₁ − D₁) where Σa = q.
"""

from dataclasses import replace

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.certificate.evidence import GAP_LIMIT
from marginlab.solvers.functions import Stretched
from marginlab.solvers.numerics.basis import ROUNDING
from marginlab.solvers.problem import Rescaled
from marginlab.solvers.solution import Solution


def restated(svm: Solution, candidate: Rescaled) -> Solution:
    """The certified SVM, as a solution of the candidate's own problem."""
    assert svm.coefficients is not None and svm.absolute_gap is not None
    rho, q, space = svm.reg_lambda, candidate.q, candidate.problem.space
    unmet = max(abs(rho * float(np.abs(svm.coefficients).sum()) - q) - 4 * ROUNDING * q, 0.0)
    penalty, rest = rho * svm.penalty_term, rho * (svm.loss_term - q)
    gap = min(rho * (svm.absolute_gap + unmet) / (abs(penalty + rest) or 1e-300), 1.0)
    solution = replace(svm, space=space, penalty_term=penalty, loss_term=rest, gap=gap, rho=rho)
    if svm.status != "optimal" or gap > GAP_LIMIT:
        message = messages.inexact(space, svm.method, rho, gap if gap > GAP_LIMIT else None)
        solution = replace(solution, status="inexact", message=message)
    return solution if svm.method.labelled else _from_boundary(solution, rho)


def _from_boundary(svm: Solution, rho: float) -> Solution:
    """f = ρ·(the SVM's f − 1), whose coefficients are the dual point itself."""
    assert svm.function is not None and svm.coefficients is not None
    fitted_w = None if svm.fitted_w is None else rho * svm.fitted_w
    w, b = svm.space.in_user_units(fitted_w, -rho)
    return replace(
        svm,
        reg_lambda=1.0,
        function=Stretched(svm.function, rho, -rho),
        values=rho * (svm.values - 1),
        w=w,
        b=b,
        fitted_w=fitted_w,
        fitted_b=-rho,
        norm_w=rho * svm.norm_w,
        coefficients=np.where(svm.coefficients >= svm.limits, svm.weights, rho * svm.coefficients),
    )
