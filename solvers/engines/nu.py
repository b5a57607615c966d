"""A hinge loss whose margin ρ is a variable: min ½‖w‖² − qρ + Σ vᵢ·max(0, ρ − yᵢf(xᵢ)).

Divided by ρ this is λ·½‖w/ρ‖² + Σ vᵢ·max(0, 1 − yᵢf(xᵢ)/ρ) − q at λ = ρ. So f/ρ is the fit of an
ordinary SVM, at the λ where its multipliers λ|cᵢ| add up to q. The dual finds ρ directly. Where K
has too few digits for that, a search in λ over the SVM's primal does.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import scipy

from marginlab.solvers import messages
from marginlab.solvers.engines import boxqp, hinge_primal, precise
from marginlab.solvers.engines.boxqp import BoxQP
from marginlab.solvers.engines.hinges import Hinges
from marginlab.solvers.problem import NoFit, Primal, Problem, Rescaled

_RESOLVED = 1e3  # ρ must be this many times the rounding of Kc
_ALIKE = 1e-9  # relative


def solve(
    problem: Problem, svm: Problem, qp: BoxQP, zero_message: Callable[[float], str]
) -> Iterator[Rescaled]:
    """`svm` is the ordinary SVM, with its λ open, and `qp` is the dual.

    `zero_message` explains w = ρ = 0, given the ν up to which that is the optimum.
    """
    q = float(np.abs(qp.totals).sum())
    if iterate := boxqp.solve(qp, svm):
        iterate.b = boxqp.central_offsets(iterate)
        if (rho := iterate.rho) > _RESOLVED * iterate.rounding:
            b = sum(iterate.b) / len(iterate.b) * svm.offset
            yield Rescaled(problem, boxqp.as_fit(iterate, replace(svm, reg_lambda=rho), b, rho), q)
        elif not svm.features:
            raise NoFit("inexact", messages.MARGIN_LOST)
    if svm.features:
        if (least := _least_loss(svm)) >= q * (1 - _ALIKE):
            raise NoFit("no-optimum", zero_message(least / float(svm.weights.sum())))
        found = _searched(svm, q)
        yield Rescaled(problem, found, q)
        if not svm.start:
            yield Rescaled(problem, precise.solve(found.problem), q)


def _least_loss(svm: Problem) -> float:
    """The hinge loss with no penalty, from the dual of that linear program. 0 if it is in doubt.

    Its multipliers have Σ aᵢyᵢφ(xᵢ) = 0. Scaled down, they show that w = 0 for any smaller q.
    """
    found = hinge_primal.solve(replace(svm, reg_lambda=0.0), Hinges.of_labels(svm.y))
    basis, dual = found.features, found.dual
    assert dual is not None
    cancels = (np.abs(dual @ basis.F) <= _ALIKE * (np.abs(dual) @ basis.sizes)).all()
    return float(np.abs(dual).sum()) if cancels else 0.0


def _searched(svm: Problem, q: float) -> Primal:
    """The SVM whose multipliers add up to q. Their sum rises with λ."""
    hinges, latest = Hinges.of_labels(svm.y), None

    @cache
    def at(log_lambda: float) -> Primal:
        nonlocal latest
        posed = replace(svm, reg_lambda=math.exp(log_lambda))
        latest = hinge_primal.solve(posed, hinges, latest)
        return latest

    def sum_minus_q(log_lambda: float) -> float:
        dual = at(log_lambda).dual
        assert dual is not None
        return float(np.abs(dual).sum()) - q

    low = high = math.log(4 * q * svm.gram.largest or 1.0)  # as ρ ≤ max |Kc|
    while sum_minus_q(low) > 0 and low > -600:
        low, high = low - 4, low
    if not sum_minus_q(low) <= 0 < sum_minus_q(high):
        raise NoFit("inexact", messages.MARGIN_LOST)
    return at(scipy.optimize.brentq(sum_minus_q, low, high, xtol=1e-14, disp=False))
