"""The step for a working set with many free variables, which Cholesky's method eliminates.

They follow the other variables linearly, so quadprog gets only the others. A free variable that
leaves its box gets a multiplier for that bound, which becomes one more variable of quadprog's, so
that nothing is factorised twice.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from marginlab.solvers.arrays import Floats, Indices, Progress
from marginlab.solvers.engines.boxqp import interior_point
from marginlab.solvers.engines.boxqp.program import BoxQP
from marginlab.solvers.engines.boxqp.step import Failed, Subproblem, best_step, snapped, solve_qp
from marginlab.solvers.numerics import linalg
from marginlab.solvers.numerics.gram import KernelGram

_DIRECT = 24  # free variables that quadprog is given as they are
_MAX_BOUND_MULTIPLIERS = 72  # quadprog would be slow on more
_WORTH_KEEPING = range(500, 3000)  # fewer are soon factorised, and more take too much memory

Inverse = Callable[[Floats], Floats]


def step(
    sub: Subproblem,
    free: int,
    progress: Progress,
    inverse: Inverse | None = None,
    *,
    may_split: bool = True,
) -> Floats | None:
    """Like `best_step`, where the first `free` variables are expected to stay inside the box.

    None if too few of them do for elimination to pay. `inverse` is that of their block of H.
    """
    H, linear, lower, upper, membership, totals = sub[:6]
    if free <= _DIRECT or not membership[:, :free].any(axis=1).all():
        return None
    inner = _Eliminated(inverse or _inverse_of(H[:free, :free], progress), membership[:, :free])
    rest, coupling = len(linear) - free, H[:free, free:]
    sums = np.column_stack([totals, -membership[:, free:]])
    moves, offsets = inner.solve(np.column_stack([linear[:free], -coupling]), sums)
    base, follow = moves[:, 0], moves[:, 1:]
    schur = H[free:, free:] + coupling.T @ follow + membership[:, free:].T @ offsets[:, 1:]
    reduced = linear[free:] - base @ coupling - offsets[:, 0] @ membership[:, free:]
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
        held = np.append(held, leaving)
        if (membership[:, held].sum(axis=1) == membership[:, :free].sum(axis=1)).any():
            return None  # a sum would have no variable left to meet it
        pushes = np.zeros((free, len(leaving)), order="F")
        pushes[leaving, np.arange(len(leaving))] = 1.0
        follow = np.hstack([follow, inner.solve(pushes, np.zeros((len(totals), 1)))[0]])


def kept_inverse(
    qp: BoxQP, free: Indices, which: Indices, sub: Subproblem, progress: Progress
) -> Inverse | None:
    """Through a factor that outlasts the round and the fit, if there are enough free variables."""
    gram, scale = qp.gram, sub.f_unit / sub.unit
    if not isinstance(gram, KernelGram) or len(free) not in _WORTH_KEEPING:
        return None
    if np.bincount(qp.rows[free]).max() > 1:  # both of a point's variables, for a moment
        return None
    K = gram.block(qp.rows[which])[: len(free), : len(free)]
    if not gram.factor.take_up(K, qp.rows[free], sub.ridge * scale, progress):
        raise Failed
    return lambda right: scale * gram.factor.solve(right)


def _inverse_of(H: Floats, progress: Progress) -> Inverse:
    if (factor := linalg.cholesky(H.copy(), progress)) is None:
        raise Failed
    return partial(linalg.solve, factor)


def _without_bounded(sub: Subproblem, progress: Progress) -> Floats:
    """Hundreds of variables reach their limits at once: find which, and solve for the rest."""
    at_lower, at_upper = interior_point.at_limits(sub, progress)
    found = np.where(at_lower, sub.lower, np.where(at_upper, sub.upper, 0.0))
    if len(kept := np.flatnonzero(~(at_lower | at_upper))):
        H, linear = sub.H[np.ix_(kept, kept)], (sub.linear - sub.H @ found)[kept]
        smaller = Subproblem(
            H, linear, sub.lower[kept], sub.upper[kept], *sub.sums_among(kept, found)
        )
        rest = step(smaller, len(kept), progress, may_split=False)
        found[kept] = best_step(smaller) if rest is None else rest
    return found


class _Eliminated:
    """Solves Hs + E'·offsets = right and Es = sums, where E is the membership of the sums."""

    def __init__(self, inverse: Inverse, membership: Floats) -> None:
        self._inverse, self._membership = inverse, membership
        self._levels = inverse(membership.T) if len(membership) else membership.T
        self._response = np.linalg.inv(membership @ self._levels)

    def solve(self, right: Floats, sums: Floats) -> tuple[Floats, Floats]:
        steps = self._inverse(right)
        offsets = self._response @ (self._membership @ steps - sums)
        steps -= (offsets.T @ self._levels.T).T
        return steps, offsets
