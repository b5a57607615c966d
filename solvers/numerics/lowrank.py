"""A low-rank factor of the Gram matrix, by Cholesky's method on blocks of pivots."""

import numpy as np
import scipy

from marginlab.solvers.arrays import Floats, Indices, Progress
from marginlab.solvers.kernels import Kernel
from marginlab.solvers.numerics import sums

_BLOCK = 64
_WORK_BETWEEN_REPORTS = 1_500_000  # kernel values
# A pivot far below the largest that remains would amplify rounding.
_PIVOT_RANGE = 1e-3


def factor(
    kernel: Kernel, X: Floats, max_rank: int, tolerance: float, progress: Progress
) -> tuple[Floats, Floats]:
    """L with K ≈ LL', and the diagonal of the positive semidefinite remainder K − LL'.

    It stops at `max_rank` columns, or when that diagonal is below `tolerance` times K's.
    """
    remainder = kernel.diagonal(X)
    floor = max(tolerance, 1e-15) * remainder.max(initial=0.0)
    rows = np.empty((min(max_rank, len(X)), len(X)))
    block = max(8, min(_BLOCK, _WORK_BETWEEN_REPORTS // max(len(X), 1)))
    rank = 0
    while rank < len(rows) and (largest := remainder.max()) > floor:
        progress(rank / len(rows))
        candidates = _spread(remainder, block)
        known = rows[:rank, candidates]
        corner = kernel(X[candidates], X[candidates]) - known.T @ known
        triangle, order, found, _ = scipy.linalg.lapack.dpstrf(
            corner, max(floor, _PIVOT_RANGE * largest), 1
        )
        found = min(found, len(rows) - rank)
        if not found:
            break
        chosen = order[:found] - 1
        new = sums.matrix(kernel, X[candidates[chosen]], X)
        if rank:
            new -= known[:, chosen].T @ rows[:rank]
        inverse = scipy.linalg.lapack.dtrtri(triangle[:found, :found], lower=1)[0]
        new = scipy.linalg.blas.dtrmm(
            1.0, inverse, new.T, side=1, lower=1, trans_a=1, overwrite_b=1
        ).T
        rows[rank : rank + found] = new
        rank += found
        remainder = np.maximum(remainder - np.einsum("ij,ij->j", new, new), 0.0)
        remainder[candidates[chosen]] = 0.0
    return rows[:rank].T, remainder


def of_matrix(K: Floats, tolerance: float) -> Floats:
    """L for the Gram matrix of a few points. Its width is the numerical rank."""
    triangle, order, rank, _ = scipy.linalg.lapack.dpstrf(K.T, tolerance * K.diagonal().max(), 1)
    L = np.empty((len(K), rank))
    L[order - 1] = np.tril(triangle[:, :rank])
    return L


def _spread(weights: Floats, count: int) -> Indices:
    """The heaviest index, and others evenly through the total weight."""
    running = np.cumsum(weights)
    marks = (np.arange(count) + 0.5) * (running[-1] / count)
    return np.unique(np.append(np.searchsorted(running, marks), weights.argmax()))
