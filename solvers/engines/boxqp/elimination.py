"""The step for a working set with many free variables, which Cholesky's method eliminates.

They follow the other variables linearly, so quadprog gets only the others. A free variable that
leaves its box gets a multiplier for that bound, which becomes one more variable of quadprog's, so
that nothing is factorised twice.
"""

import numpy as np
import scipy

from marginlab.solvers.arrays import Floats, Progress
from marginlab.solvers.engines.boxqp import interior_point
from marginlab.solvers.engines.boxqp.step import Failed, Subproblem, best_step, snapped, solve_qp
from marginlab.solvers.numerics import linalg

_DIRECT = 24  # free variables that quadprog is given as they are
_MAX_BOUND_MULTIPLIERS = 72  # quadprog would be slow on more


def step(
    sub: Subproblem, free: int, progress: Progress, *, may_split: bool = True
) -> Floats | None:
    """Like `best_step`, where the first `free` variables are expected to stay inside the box.

    None if too few of them do for elimination to pay.
    """
    if free <= _DIRECT:
        return None
    H, linear, lower, upper, total = sub[:5]
    inner = _Eliminated(H[:free, :free].copy(), total is not None, progress)
    rest, coupling = len(linear) - free, H[:free, free:]
    sums = np.append(total or 0.0, np.full(rest, -1.0))
    moves, offsets = inner.solve(np.column_stack([linear[:free], -coupling]), sums)
    base, follow = moves[:, 0], moves[:, 1:]
    schur = H[free:, free:] + coupling.T @ follow + offsets[1:]
    reduced = linear[free:] - base @ coupling - offsets[0]
    held, found = np.empty(0, dtype=np.intp), np.append(base, np.zeros(rest))
    while True:
        if size := rest + len(held):
            limited = np.append(np.arange(free, free + rest), held)
            G, effect = np.zeros((size, size)), np.eye(size)
            G[:rest, :rest], G[rest:, rest:] = schur, follow[held, rest:]
            effect[rest:], start = follow[held], np.append(np.zeros(rest), base[held])
            units = 1.0 / np.sqrt(G.diagonal())
            effect *= units
            chosen, active = solve_qp(
                G * units * units[:, None],
                np.append(reduced, np.zeros(len(held))) * units,
                np.vstack([effect, -effect]).T,
                np.concatenate([lower[limited] - start, start - upper[limited]]),
            )
            found[:free] = base + follow @ (chosen * units)
            found[limited] = snapped(
                start + effect @ chosen, active, lower[limited], upper[limited]
            )
        outside = np.maximum(lower - found, found - upper)
        if not len(leaving := np.flatnonzero(outside > 0)):
            return found
        if (room := free - len(held) - 2) <= 0:
            return None
        if len(held) + len(leaving) > _MAX_BOUND_MULTIPLIERS + free // 25:
            if not may_split:
                raise Failed
            return _without_bounded(sub, progress)
        leaving = leaving[np.argsort(-outside[leaving])[:room]]
        pushes = np.zeros((free, len(leaving)), order="F")
        pushes[leaving, np.arange(len(leaving))] = 1.0
        follow = np.hstack([follow, inner.solve(pushes, np.zeros(len(leaving)))[0]])
        held = np.append(held, leaving)


def _without_bounded(sub: Subproblem, progress: Progress) -> Floats:
    """Hundreds of variables reach their limits at once: find which, and solve for the rest."""
    at_lower, at_upper = interior_point.at_limits(sub, progress)
    found = np.where(at_lower, sub.lower, np.where(at_upper, sub.upper, 0.0))
    if len(kept := np.flatnonzero(~(at_lower | at_upper))):
        total = None if sub.total is None else sub.total - float(found.sum())
        H, linear = sub.H[np.ix_(kept, kept)], (sub.linear - sub.H @ found)[kept]
        smaller = Subproblem(H, linear, sub.lower[kept], sub.upper[kept], total)
        rest = step(smaller, len(kept), progress, may_split=False)
        found[kept] = best_step(smaller) if rest is None else rest
    return found


class _Eliminated:
    """Solves Hs + offset = right and Σs = sum, or Hs = right where the sum is open."""

    def __init__(self, H: Floats, has_sum: bool, progress: Progress) -> None:
        if (factor := linalg.cholesky(H, progress)) is None:
            raise Failed
        self._factor = factor
        self._level = linalg.solve(factor, np.ones(len(H))) if has_sum else None

    def solve(self, right: Floats, sums: Floats) -> tuple[Floats, Floats]:
        steps = linalg.solve(self._factor, right)
        if self._level is None:
            return steps, np.zeros(len(sums))
        offsets = (steps.sum(axis=0) - sums) / self._level.sum()
        return scipy.linalg.blas.dger(-1.0, self._level, offsets, a=steps, overwrite_a=1), offsets
