"""A BoxQP, solved a few variables at a time.

Each round takes the free variables and some that violate their KKT condition, and lets quadprog
find the best step for them. A tiny ridge on the step makes its matrix definite without biasing
the answer.
"""

import math

import numpy as np

from marginlab.solvers.arrays import EPS, Floats, Indices, Progress
from marginlab.solvers.engines.boxqp import elimination
from marginlab.solvers.engines.boxqp.program import Iterate
from marginlab.solvers.engines.boxqp.step import (
    Failed,
    Subproblem,
    best_step,
    refinement,
    without_empty,
)
from marginlab.solvers.numerics import linalg

MAX_FREE = 4000  # their Gram matrix is held and factorised
_BULK = 1000
_MOST_REFINED = 24  # beyond this a step comes from Cholesky's method, and needs no refining
_TOLERANCE = 1e-10  # in f
_HOPELESS = 1e-3  # rounding in f at which a box with no limit is given up
_PATIENCE = 6  # rounds without progress


class TooManyFree(Exception):
    """The free variables' Gram matrix would not fit in memory."""


def optimise(iterate: Iterate, max_rounds: int, progress: Progress) -> bool:
    """Improve c until it is optimal to rounding (True), or no longer improves."""
    qp, least, stalled, ridge_factor = iterate.qp, math.inf, 0, 1.0
    is_unbounded = math.isinf(qp.limit)
    iterate.restore_sums()
    for count in range(max_rounds + 1):
        progress(count / (count + 20 + len(iterate.c) / 100))
        free, residual, violations = kkt_violations(iterate)
        worst, norm_c = float(violations.max()), float(np.abs(iterate.c).sum())
        tolerance = _tolerance(iterate, norm_c, len(free))
        if worst <= tolerance and max(map(abs, iterate.surpluses), default=0.0) <= 8 * EPS * norm_c:
            return True
        is_hopeless = is_unbounded and EPS * qp.gram.largest * norm_c > _HOPELESS
        if stalled > _PATIENCE or is_hopeless or count == max_rounds or not math.isfinite(worst):
            break
        violations[free] = 0.0
        # Beside a large factorisation, it pays to admit more variables than quadprog can take.
        in_bulk = len(free) > _BULK and np.count_nonzero(violations > tolerance) > len(free)
        per_direction = len(free) // 12 if in_bulk else min(10 + len(free) // 16, 24)
        which = np.append(free, spread_violators(violations, residual, tolerance, per_direction))
        try:
            sub = _subproblem(iterate, which, residual[which], worst, ridge_factor)
            inverse = None if in_bulk else elimination.kept_inverse(qp, free, which, sub, progress)
            step = elimination.step(sub, len(which) if in_bulk else len(free), progress, inverse)
            step = best_step(sub) if step is None else step
            gain, ridge_factor = _take(iterate, which, sub, step, worst), max(1.0, ridge_factor / 3)
        except Failed:
            gain, ridge_factor = 0.0, 100 * ridge_factor
        is_progress = worst < 0.5 * least or gain > 1e-13 * norm_c * iterate.size
        least, stalled = min(least, worst), 0 if is_progress else stalled + 1
    return False


def _tolerance(iterate: Iterate, norm_c: float, free: int) -> float:
    """Each unit of violation costs C in the gap, which may be vast beside the objective."""
    qp = iterate.qp
    share = 1.0 if math.isinf(qp.limit) else min(1.0, 10 * norm_c / qp.limit / (free + 1))
    return max(_TOLERANCE * iterate.size * share, iterate.rounding, 4 * EPS * qp.largest_target)


def kkt_violations(iterate: Iterate) -> tuple[Indices, Floats, Floats]:
    """The free variables, the residual linear − Kc − b, and how far each is from its condition.

    A variable that can rise needs a residual ≤ 0, and one that can fall ≥ 0. It also sets b.
    """
    residual = iterate.residual
    can_rise, can_fall = iterate.c < iterate.qp.upper, iterate.c > iterate.qp.lower
    free = (can_rise & can_fall).nonzero()[0]
    if len(free) > MAX_FREE:
        raise TooManyFree
    for place, (_, members) in enumerate(iterate.qp.sums):
        own, rising, falling = residual[members], can_rise[members], can_fall[members]
        if len(of_free := own[free if len(own) == len(residual) else rising & falling]):
            iterate.b[place] = float(of_free.sum()) / len(of_free)
        else:
            ends = own[rising].max(initial=own.min()), own[falling].min(initial=own.max())
            iterate.b[place] = 0.5 * float(sum(ends))
        residual[members] -= iterate.b[place]
    return free, residual, np.maximum(residual * can_rise, -residual * can_fall)


def spread_violators(
    violations: Floats, residual: Floats, tolerance: float, per_direction: int, power: float = 2
) -> Indices:
    """The worst violators in each direction, and others spread through the rest."""
    violators = (violations > tolerance).nonzero()[0]
    if len(violators) <= 2 * per_direction:
        return violators
    violators = violators[np.argsort(-violations[violators])]
    rising = residual[violators] > 0
    return np.concatenate(
        [_thinned(violators[side], per_direction, power) for side in (rising, ~rising)]
    )


def _thinned(ranked: Indices, count: int, power: float) -> Indices:
    """Neighbours violate alike and only one of them is needed, so reach down the ranking."""
    if len(ranked) <= count:
        return ranked
    places = np.arange(count)
    return ranked[places + ((len(ranked) - count) * (places / count) ** power).astype(np.intp)]


def _subproblem(
    iterate: Iterate, which: Indices, residual: Floats, worst: float, ridge_factor: float
) -> Subproblem:
    """quadprog's tolerances are absolute, so it gets a problem in which everything is about 1."""
    if not len(which):
        raise Failed
    qp, c = iterate.qp, iterate.c[which]
    K = qp.gram.block(qp.rows[which])
    largest = float(K.diagonal().max()) or qp.gram.largest or 1.0
    ridge = ridge_factor * max(1e-14 * len(which) * largest, 1e-9 * worst / qp.limit)
    scale, f_unit = largest + ridge, max(worst, _TOLERANCE * iterate.size)
    unit, rounding = f_unit / scale, 4 * EPS * float(np.abs(iterate.c).sum())
    totals = [-each / unit if abs(each) > rounding else 0.0 for each in iterate.surpluses]
    H = linalg.add_to_diagonal(K * (1.0 / scale), ridge / scale)
    lower, upper = (qp.lower[which] - c) / unit, (qp.upper[which] - c) / unit
    sums = without_empty(qp.membership.take(which, axis=1), np.array(totals))
    return Subproblem(H, residual / f_unit, lower, upper, *sums, ridge / scale, unit, f_unit)


def _take(iterate: Iterate, which: Indices, sub: Subproblem, step: Floats, worst: float) -> float:
    """Move by the step, and give the fall in the objective."""
    qp, c, surpluses = iterate.qp, iterate.c[which], iterate.surpluses
    gain = float(step @ (sub.linear - 0.5 * (sub.H @ step))) * sub.unit * sub.f_unit
    rounding = 400 * EPS * float(np.abs(iterate.c).sum())
    if not gain >= -rounding * iterate.size - sum(map(abs, surpluses)) * worst:
        raise Failed
    # A variable that only the sum takes to its limit is not in quadprog's active set.
    near = 1e-7 * float(np.abs(step).max())
    at_lower = step <= np.minimum(sub.lower + near, 0.0)
    at_upper = step >= np.maximum(sub.upper - near, 0.0)
    lower, upper = qp.lower[which], qp.upper[which]
    target = np.where(at_lower, lower, np.where(at_upper, upper, c + sub.unit * step))
    inside = (~(at_lower | at_upper)).nonzero()[0]
    may_be_lone = len(inside) == 1 or len(surpluses) > 1
    for surplus, row in zip(surpluses, qp.membership, strict=True) if may_be_lone else ():
        members = row[which]
        if np.count_nonzero(is_member := members[inside]) == 1:  # the sum decides a lone one
            (lone,), inside = inside[is_member > 0], inside[is_member == 0]
            value = target[lone] - surplus - float((target - c) @ members)
            ends = (end for end in (lower[lone], upper[lone]) if abs(end - value) <= rounding)
            target[lone] = next(ends, value)
    if 0 < len(inside) <= _MOST_REFINED:
        refined = target[inside] + sub.unit * refinement(sub, (target - c) / sub.unit, inside)
        if ((refined > lower[inside]) & (refined < upper[inside])).all():
            target[inside] = refined
    iterate.move(which, np.minimum(np.maximum(target, lower), upper))
    return gain
