"""One step of a BoxQP on its working set. This is the only module that calls quadprog."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import quadprog
import scipy

from marginlab.solvers.arrays import Floats, Indices


class Subproblem(NamedTuple):
    """min ½s'Hs − linear's   subject to   lower ≤ s ≤ upper,   membership·s = totals."""

    H: Floats
    linear: Floats
    lower: Floats
    upper: Floats
    membership: Floats  # a row of 0s and 1s for each sum
    totals: Floats
    ridge: float = 0.0  # the part of the diagonal of H that only makes it definite
    unit: float = 1.0  # of s, in c
    f_unit: float = 1.0  # the unit of `linear`, in f

    def sums_among(self, kept: Indices, rest: Floats) -> tuple[Floats, Floats]:
        """The sums that have any of these variables, and what they must add to the step `rest`."""
        membership, totals = (
            self.membership.take(kept, axis=1),
            self.totals - self.membership @ rest,
        )
        return without_empty(membership, totals)


def without_empty(membership: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """Without the sums that have no members. A lone sum has all the variables."""
    if len(totals) < 2:
        return membership, totals
    has_members = membership.any(axis=1)
    return membership[has_members], totals[has_members]


class Failed(Exception):
    """A matrix was not definite, or the limits could not be met, to rounding."""


def best_step(sub: Subproblem) -> Floats:
    """The minimiser. A variable that ends on a limit equals it exactly."""
    equalities, limits = len(sub.totals), np.concatenate([sub.totals, sub.lower, -sub.upper])
    normals = np.concatenate([sub.membership, _box_normals(len(sub.H))]).T
    try:
        found = solve_qp(sub.H, sub.linear, normals, limits, equalities)
    except Failed:  # the sum may leave only a corner of the box, which rounding can miss
        limits[equalities:] -= 1e-9 * min(float((sub.upper - sub.lower).min()), 1e3)
        found = solve_qp(sub.H, sub.linear, normals, limits, equalities)
    return snapped(*found, sub.lower, sub.upper)


def refinement(sub: Subproblem, step: Floats, inside: Indices) -> Floats:
    """What to add to the variables inside the box, to meet their KKT equations to rounding.

    On a nearly singular H, quadprog finds the right limits but only half the digits. Without this
    a refit on features takes a second round, and a quarter longer.
    """
    rows, size, (membership, missing) = sub.H[inside], len(inside), sub.sums_among(inside, step)
    kkt = np.zeros((size + len(missing),) * 2)
    kkt[:size, :size], kkt[size:, :size] = rows[:, inside], membership
    kkt[:size, size:] = membership.T
    descent = sub.linear[inside] - rows @ step + sub.ridge * step[inside]
    return np.asarray(scipy.linalg.lapack.dgesv(kkt, np.concatenate([descent, missing]))[2][:size])


def solve_qp(
    G: Floats, a: Floats, normals: Floats, limits: Floats, equalities: int = 0
) -> tuple[Floats, Indices]:
    """min ½x'Gx − a'x subject to normals'x ≥ limits, the first few with equality.

    Gives x, and the active inequalities counted from 0.
    """
    if not np.isfinite(G.sum() + a.sum() + normals.sum()) or np.isnan(limits).any():
        raise Failed  # quadprog would loop or overrun its arrays
    try:
        x, *_, active = quadprog.solve_qp(G, a, normals, np.maximum(limits, -1e300), equalities)
    except ValueError as error:
        raise Failed from error
    return x, active[active > equalities] - 1 - equalities


def snapped(step: Floats, active: Indices, lower: Floats, upper: Floats) -> Floats:
    """Inside the box, and exactly on the active limits: the lower ones are numbered first."""
    step = np.minimum(np.maximum(step, lower), upper)
    step[active % len(step)] = np.concatenate([lower, upper])[active]
    return step


@lru_cache(maxsize=128)
def _box_normals(size: int) -> Floats:
    return np.vstack([np.eye(size), -np.eye(size)])
