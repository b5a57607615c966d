"""A first point for a BoxQP with a kernel of high rank, by alternating directions (ADMM).

It alternates between the program without its box and the box alone, on a chunk of the points at a
time. One factorisation serves a chunk's every step, and single precision is enough for a guess.
"""

import numpy as np
import scipy
from numpy.typing import NDArray

from marginlab.solvers.arrays import Floats, Indices, Progress
from marginlab.solvers.engines.boxqp.program import KernelIterate
from marginlab.solvers.engines.boxqp.step import without_empty
from marginlab.solvers.engines.boxqp.working_set import kkt_violations, spread_violators
from marginlab.solvers.numerics import linalg
from marginlab.solvers.numerics.gram import KernelGram
from marginlab.solvers.numerics.products import FEWEST_COLUMNS

_LARGEST_CHUNK, _SMALLEST_CHUNK = 1200, 150
_MAX_CHUNKS = 200
_ADMITTED = 250  # to the largest chunk, in each direction
_SMALL_GAIN = 1e-3  # relative; less with many points, where each exact round costs more
_STEPS = 28
_RELAXATION = 1.8


def first_chunk(gram: KernelGram, n: int) -> int:
    """In the plane a kernel of high rank is narrow, and most points are support vectors.

    On many columns few are, and smaller chunks find them without computing most of K.
    """
    is_wide = gram.X.shape[1] >= FEWEST_COLUMNS
    return (
        min(max(n // 6, _SMALLEST_CHUNK), _LARGEST_CHUNK, n) if is_wide else min(n, _LARGEST_CHUNK)
    )


def improve(iterate: KernelIterate, progress: Progress) -> None:
    """Move from a corner of the box to near the optimum."""
    n, reached = len(iterate.c), -np.inf
    size = first_chunk(iterate.gram, n)
    for count in range(_MAX_CHUNKS if n > size else 1):
        progress(0.5 * count / (count + 4))
        free, residual, violations = kkt_violations(iterate)
        value = 0.5 * iterate.c @ (iterate.qp.linear + iterate.residual)
        earlier, reached = reached, float(value - np.dot(iterate.b, iterate.surpluses))
        if reached - earlier < min(_SMALL_GAIN, 5 / n) * abs(reached):
            return
        each, violations[free] = min(size // 2, _ADMITTED) + len(free) // 8, 0.0
        if iterate.c.any() and n > size:
            which = _chunk(iterate, free, residual, each)
        else:
            which = np.linspace(0, n - 1, size).astype(np.intp)
        if (target := _solved(iterate, which, residual[which], progress)) is None:
            return
        iterate.move(which, target)
        if size < _LARGEST_CHUNK and np.count_nonzero(violations > 0) <= 1.5 * each:
            return  # it held them all, and exact rounds are cheap at this size


def _chunk(iterate: KernelIterate, free: Indices, residual: Floats, each: int) -> Indices:
    """Points that nearly violate come too, or they would in the next chunk."""
    nearness = np.where(iterate.c == iterate.qp.lower, residual, -residual)
    nearness[free] = -np.inf
    floor = min(0.0, float(np.sort(nearness)[-2 * each :][0]))
    return np.append(free, spread_violators(nearness, residual, floor, each, power=5))


def _solved(
    iterate: KernelIterate, which: Indices, residual: Floats, progress: Progress
) -> Floats | None:
    qp, largest = iterate.qp, iterate.gram.largest
    rho = 0.17 * largest / min(qp.limit * largest / iterate.size, 1e3) ** 0.4
    # The constant keeps products of entries from being subnormal, which is slow.
    matrix = np.add(
        qp.gram.block(qp.rows[which]),
        1e-8 * largest,
        dtype=np.float64,
        out=np.empty((len(which),) * 2, np.float32),
    )
    matrix /= np.float32(rho)
    factor = linalg.cholesky(linalg.add_to_diagonal(matrix, 1.0), progress)
    if factor is None:
        return None

    def inverse(right: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(
            scipy.linalg.blas.strsv(
                factor, scipy.linalg.blas.strsv(factor, right, lower=1), lower=1, trans=1
            )
        )

    c, low, high = iterate.c[which], iterate.qp.lower[which], iterate.qp.upper[which]
    below, above, linear = (each.astype(np.float32) for each in (low - c, high - c, residual))
    sums = without_empty(qp.membership[:, which], -np.array(iterate.surpluses))
    membership, totals = (each.astype(np.float32) for each in sums)
    levels = np.array([inverse(row) for row in membership], np.float32).reshape(membership.shape)
    levels = np.linalg.solve(levels @ membership.T, levels)  # each moves one sum by 1
    # `wanted` is the point in the box plus its scaled dual, and `step` the point without the box.
    push = linear / np.float32(rho)
    wanted = push * ((below == 0) & (linear < 0) | (above == 0) & (linear > 0))
    boxed = np.zeros_like(linear)
    for _ in range(_STEPS if len(which) < len(iterate.c) else 3 * _STEPS // 2):
        progress(0.0)
        step = inverse(push + 2 * boxed - wanted)
        step += (totals - membership @ step) @ levels
        wanted += _RELAXATION * (step - boxed)
        boxed = np.minimum(np.maximum(wanted, below), above)
    target = np.where(boxed == below, low, np.where(boxed == above, high, c + boxed))
    return np.clip(target, low, high) if np.isfinite(target).all() else None
