"""One step of a BoxQP on its working set. This is the only module that calls quadprog."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import quadprog
import scipy

from marginlab.solvers.arrays import Floats, Indices


class Subproblem(NamedTuple):
    """min ½s'Hs − linear's   subject to   lower ≤ s ≤ upper,   Σs = total (unless that is None)."""

    H: Floats
    linear: Floats
    lower: Floats
    upper: Floats
    total: float | None
    ridge: float = 0.0  # the part of the diagonal of H that only makes it definite
    unit: float = 1.0  # of s, in c
    f_unit: float = 1.0  # the unit of `linear`, in f


class Failed(Exception):
    """A matrix was not definite, or the limits could not be met, to rounding."""


def best_step(sub: Subproblem) -> Floats:
    """The minimiser. A variable that ends on a limit equals it exactly."""
    equalities = int(sub.total is not None)
    limits = np.concatenate([[sub.total or 0.0], sub.lower, -sub.upper])[1 - equalities :]
    normals = _normals(len(sub.H))[:, 1 - equalities :]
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
    rows, size = sub.H[inside], len(inside) + (sub.total is not None)
    kkt = np.ones((len(inside) + 1, len(inside) + 1))
    kkt[:-1, :-1], kkt[-1, -1] = rows[:, inside], 0.0
    descent = sub.linear[inside] - rows @ step + sub.ridge * step[inside]
    unmet = np.append(descent, (sub.total or 0.0) - step.sum())
    return np.asarray(scipy.linalg.lapack.dgesv(kkt[:size, :size], unmet[:size])[2][: len(inside)])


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
def _normals(size: int) -> Floats:
    return np.asfortranarray(np.hstack([np.ones((size, 1)), np.eye(size), -np.eye(size)]))
