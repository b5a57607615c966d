"""Where a refit begins: at the earlier c, with Kc patched for the few points that have moved."""

from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.engines.boxqp.program import BoxQP, KernelIterate
from marginlab.solvers.numerics import sums
from marginlab.solvers.numerics.gram import CacheKey, KernelGram
from marginlab.solvers.problem import Problem

_TOO_MANY_TO_MEND = 1500  # after a change of kernel, so many free variables are quicker found anew
_MOST_PATCHED = 16  # points


@dataclass(frozen=True, eq=False)
class Sums:
    """c and Kc as a fit left them, and the key to its cached rows of K."""

    c: Floats
    Kc: Floats
    patched_by: float
    key: CacheKey


def carried(qp: BoxQP, problem: Problem) -> Floats | None:
    """The earlier c on the present points, in proportion to their limits."""
    if (start := problem.start) is None or (earlier := start.fit).coefficients is None:
        return None
    model = problem.space.model
    if (earlier.model.method, earlier.model.kernel) != (model.method, model.kernel):
        return None
    if 2 * np.count_nonzero(start.origin < 0) > len(problem.y):
        return None
    c, ratio = earlier.coefficients, earlier.reg_lambda / problem.reg_lambda
    if not problem.hard and (ratio != 1 or earlier.is_weighted):
        was_bounded = np.abs(c) == earlier.limits
        if qp.is_tilted:  # its own variables are λc
            c = earlier.hint.c if isinstance(earlier.hint, Sums) else c * earlier.reg_lambda
        elif was_bounded.any():
            c = c * ratio
        c = np.where(was_bounded, c * np.inf, c)
    c = qp.hinges.at_rows(start.carried(c))
    return np.minimum(np.maximum(c, qp.lower), qp.upper)


def on_kernel(qp: BoxQP, gram: KernelGram, problem: Problem) -> KernelIterate | None:
    if (start := problem.start) is None:
        return None
    left = start.fit.hint if start.same_kernel and isinstance(start.fit.hint, Sums) else None
    if left:
        gram.inherit(left.key, start.origin, start.kept)
    if (c := carried(qp, problem)) is None:
        return None
    if left:
        return KernelIterate(qp, gram, c, _patched(problem, left, qp.hinges.per_point(c)))
    free = np.count_nonzero((c > qp.lower) & (c < qp.upper))
    return KernelIterate(qp, gram, c) if free <= _TOO_MANY_TO_MEND else None


def _patched(problem: Problem, left: Sums, c: Floats) -> tuple[Floats, float] | None:
    """Kc from the earlier one, if few points or coefficients have changed."""
    start = problem.start
    assert start is not None
    old_c = left.c
    same = start.kept & (old_c[start.origin] == c)
    changed, gone = np.flatnonzero(~same), old_c != 0
    gone[start.origin[same]] = False
    if len(changed) + np.count_nonzero(gone) > _MOST_PATCHED:
        return None
    sources = np.vstack([problem.space.inputs(start.fit.X[gone]), problem.inputs[changed]])
    amounts = np.append(-old_c[gone], c[changed])
    rows = sums.matrix(problem.space.kernel, sources, problem.inputs)
    Kc = left.Kc[start.origin] + amounts @ rows
    Kc[changed] = rows[len(rows) - len(changed) :] @ c
    return Kc, left.patched_by + float(np.abs(amounts).sum())
