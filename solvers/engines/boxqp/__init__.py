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
from marginlab.solvers.engines.boxqp.program import (
    BoxQP,
    FeatureIterate,
    Iterate,
    KernelIterate,
    Sum,
)
from marginlab.solvers.engines.boxqp.working_set import TooManyFree, optimise
from marginlab.solvers.engines.hinges import Active
from marginlab.solvers.numerics.basis import ROUNDING
from marginlab.solvers.numerics.gram import FeatureGram
from marginlab.solvers.problem import Candidate, Dual, NoFit, Primal, Problem

__all__ = ["BoxQP", "Sum", "as_fit", "central_offsets", "fit_of", "solve"]

_SPARE_ROUNDS = 200  # beyond one for each variable
_USABLE = 1e-4  # rounding in Kc up to which a dual on features is worth solving


def solve(qp: BoxQP, problem: Problem) -> Iterate | None:
    """The best c that the working set finds. None if that is better left to the primal."""
    gram, progress = qp.gram, problem.progress
    try:
        if isinstance(gram, FeatureGram):
            for start, rounds in _starts_on_features(qp, gram, problem):
                if optimise(start, rounds, progress):
                    return start
            return None
        iterate = warm_start.on_kernel(qp, gram, problem) or cold_start.on_kernel(
            qp, gram, progress
        )
        optimise(iterate, _SPARE_ROUNDS + len(qp.linear), progress)
        return iterate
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
    if not (qp.is_tilted or 0 < EPS * gram.largest * norm_c < _USABLE * qp.size):
        return
    rounds = 6 + len(costs) // 4
    if (c := warm_start.carried(qp, problem)) is not None:
        yield FeatureIterate(qp, gram, c), rounds
    if (c := cold_start.on_features(qp, gram.basis, problem.progress)) is not None:
        yield FeatureIterate(qp, gram, c), 3 * rounds


def fit_of(iterate: Iterate | None, problem: Problem) -> Candidate | None:
    """The fit whose dual `solve` has solved, if it has. The one sum, if any, gives the offset."""
    return as_fit(iterate, problem, b=sum(central_offsets(iterate))) if iterate else None


def central_offsets(iterate: Iterate) -> list[float]:
    """Each sum's b: the middle of the interval of optimal ones, if there is one."""
    qp, shares = iterate.qp, np.abs(iterate.c) / iterate.qp.widths
    return [
        b + qp.hinges.central_shift(iterate.Kc + b, shares, _rounding(iterate, b), members)
        for b, (_, members) in zip(iterate.b, qp.sums, strict=True)
    ]


def as_fit(iterate: Iterate, problem: Problem, b: float, unit: float = 1.0) -> Primal | Dual:
    """f = (Kc + b)/unit."""
    qp, c = iterate.qp, iterate.c
    if isinstance(iterate, KernelIterate):
        c, Kc = qp.hinges.per_point(c), iterate.Kc
        left = warm_start.Sums(c, Kc, iterate.patched_by, iterate.gram.shelve())
        return Dual(problem, c * (1 / unit), Kc * (1 / unit), b / unit, hint=left)
    assert isinstance(iterate, FeatureIterate)
    basis = iterate.gram.basis
    z = np.append(np.full(basis.first, b), iterate.w / basis.costs[basis.first :]) / unit
    dual = qp.hinges.per_point(c if problem.hard else c / qp.widths) * problem.weights
    hint = Active(qp.hinges.per_point(qp.hinges.slopes * ((c > qp.lower) & (c < qp.upper))))
    # A w near zero is all cancellation in the dual, and only the primal finds that it is zero.
    is_flat = 0 < np.abs(z[basis.first :]).max() < 1e-6 * qp.size
    return Primal(problem, basis, z, dual, hint=hint, flaw=messages.UNDECIDED * bool(is_flat))


def _rounding(iterate: Iterate, b: float) -> float:
    """Of Kc + b."""
    if not isinstance(iterate, FeatureIterate):
        return iterate.rounding
    basis = iterate.gram.basis
    return ROUNDING * (abs(b) + float(np.abs(iterate.w / basis.costs[basis.first :]).sum()))
