"""Quadratic programs over a box, solved by quadprog on a working set.

Read program.py, working_set.py and step.py. The other files are fast paths: where to start, and
how to spare quadprog a large working set.
"""

import math
from collections.abc import Iterator

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import EPS
from marginlab.solvers.engines.boxqp import cold_start, warm_start
from marginlab.solvers.engines.boxqp.program import BoxQP, FeatureIterate, KernelIterate
from marginlab.solvers.engines.boxqp.working_set import TooManyFree, optimise
from marginlab.solvers.engines.hinges import Active
from marginlab.solvers.numerics.basis import ROUNDING
from marginlab.solvers.numerics.gram import FeatureGram
from marginlab.solvers.problem import Candidate, Dual, NoFit, Primal, Problem

__all__ = ["BoxQP", "solve"]

_SPARE_ROUNDS = 200  # beyond one for each variable
_USABLE = 1e-4  # rounding in Kc up to which a dual on features is worth solving


def solve(qp: BoxQP, problem: Problem) -> Candidate | None:
    """The fit whose dual this is. None if that is better left to the primal, on the features."""
    gram, progress = qp.gram, problem.progress
    try:
        if isinstance(gram, FeatureGram):
            for start, rounds in _starts_on_features(qp, gram, problem):
                if optimise(start, rounds, progress):
                    return _weights(start, problem)
            return None
        iterate = warm_start.on_kernel(qp, gram, problem) or cold_start.on_kernel(
            qp, gram, progress
        )
        optimise(iterate, _SPARE_ROUNDS + len(qp.linear), progress)
        return _expansion(iterate, problem)
    except TooManyFree:
        if problem.features:
            return None
        raise NoFit("inexact", messages.too_large(len(problem.y), problem.space)) from None


def _starts_on_features(
    qp: BoxQP, gram: FeatureGram, problem: Problem
) -> Iterator[tuple[FeatureIterate, int]]:
    """The warm start, then the cold one, each with the rounds after which the primal is quicker."""
    costs = gram.basis.costs
    norm_c = (
        1e3 * costs.max() ** 2 if math.isinf(qp.limit) else qp.limit * len(qp.linear)
    )  # a guess
    if not 0 < EPS * gram.largest * norm_c < _USABLE * qp.size:
        return
    rounds = 6 + len(costs) // 4
    if (c := warm_start.carried(qp, problem)) is not None:
        yield FeatureIterate(qp, gram, c), rounds
    if (c := cold_start.on_features(qp, gram.basis, problem.progress)) is not None:
        yield FeatureIterate(qp, gram, c), 3 * rounds


def _expansion(iterate: KernelIterate, problem: Problem) -> Dual:
    hinges, b = iterate.qp.hinges, iterate.b
    if problem.offset:
        b += hinges.central_shift(
            iterate.Kc + b, np.abs(iterate.c) / iterate.qp.limit, iterate.rounding
        )
    hint = warm_start.Sums(iterate.Kc, iterate.patched_by, iterate.gram.shelve())
    return Dual(problem, hinges.per_point(iterate.c), iterate.Kc, b, hint=hint)


def _weights(iterate: FeatureIterate, problem: Problem) -> Primal:
    qp, basis, c = iterate.qp, iterate.gram.basis, iterate.c
    z = np.append(np.full(basis.first, iterate.b), iterate.w / basis.costs[basis.first :])
    if problem.offset:
        rounding = ROUNDING * float(np.abs(z).sum())
        z[0] += qp.hinges.central_shift(iterate.Kc + iterate.b, np.abs(c) / qp.limit, rounding)
    dual = qp.hinges.per_point(c if problem.hard else c / qp.limit)
    hint = Active(qp.hinges.per_point(qp.hinges.slopes * ((c > qp.lower) & (c < qp.upper))))
    # A w near zero is all cancellation in the dual, and only the primal finds that it is zero.
    is_flat = 0 < np.abs(z[basis.first :]).max() < 1e-6 * qp.size
    return Primal(problem, basis, z, dual, hint=hint, flaw=messages.UNDECIDED * bool(is_flat))
