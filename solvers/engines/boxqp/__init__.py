"""Quadratic programs over a box, solved by quadprog on a working set.

Read program.py, working_set.py and step.py. The other files only make those quicker.
"""

import math

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import EPS
from marginlab.solvers.engines.boxqp import cold_start, warm_start
from marginlab.solvers.engines.boxqp.program import BoxQP, FeaturePoint, KernelPoint
from marginlab.solvers.engines.boxqp.working_set import TooManyFree, optimise
from marginlab.solvers.engines.hinges import Active
from marginlab.solvers.numerics.basis import ROUNDING
from marginlab.solvers.numerics.gram import FeatureGram
from marginlab.solvers.problem import Candidate, Dual, NoFit, Primal, Problem

__all__ = ["BoxQP", "solve"]

_USABLE = 1e-4  # rounding in Kc up to which a dual on features is worth solving


def solve(qp: BoxQP, problem: Problem) -> Candidate | None:
    """The fit whose dual this is. None if that is better left to the primal, on the features."""
    gram, progress = qp.gram, problem.progress
    try:
        if not isinstance(gram, FeatureGram):
            point = warm_start.on_kernel(qp, gram, problem)
            point = point or cold_start.on_kernel(qp, gram, progress)
            optimise(point, 200 + len(qp.linear), progress)
            return _expansion(point, problem)
        costs = gram.basis.costs
        total = 1e3 * costs.max() ** 2 if math.isinf(qp.limit) else qp.limit * len(qp.linear)
        if not 0 < EPS * gram.largest * total < _USABLE * qp.size:  # total is about Σ|c|
            return None
        rounds, c = 6 + len(costs) // 4, warm_start.carried(qp, problem)
        if c is not None and optimise(warm := FeaturePoint(qp, gram, c), rounds, progress):
            return _weights(warm, problem)
        c = cold_start.on_features(qp, gram.basis, progress)
        if c is not None and optimise(cold := FeaturePoint(qp, gram, c), 3 * rounds, progress):
            return _weights(cold, problem)
    except TooManyFree:
        if not problem.features:
            raise NoFit("inexact", messages.too_large(len(problem.y), problem.space)) from None
    return None


def _expansion(point: KernelPoint, problem: Problem) -> Dual:
    hinges, b = point.qp.hinges, point.b
    if problem.offset:
        b += hinges.central_shift(point.Kc + b, np.abs(point.c) / point.qp.limit, point.rounding)
    hint = warm_start.Sums(point.Kc, point.traffic, point.gram.shelve())
    return Dual(problem, hinges.per_point(point.c), point.Kc, b, hint=hint)


def _weights(point: FeaturePoint, problem: Problem) -> Primal:
    qp, basis, c = point.qp, point.gram.basis, point.c
    z = np.append(np.full(basis.first, point.b), point.w / basis.costs[basis.first :])
    if problem.offset:
        rounding = ROUNDING * float(np.abs(z).sum())
        z[0] += qp.hinges.central_shift(point.Kc + point.b, np.abs(c) / qp.limit, rounding)
    dual = qp.hinges.per_point(c if problem.hard else c / qp.limit)
    hint = Active(qp.hinges.per_point(qp.hinges.slopes * ((c > qp.lower) & (c < qp.upper))))
    # A w near zero is all cancellation in the dual, and only the primal finds that it is zero.
    is_flat = 0 < np.abs(z[basis.first :]).max() < 1e-6 * qp.size
    return Primal(problem, basis, z, dual, hint=hint, flaw=messages.UNDECIDED * bool(is_flat))
