"""Thin calls to LAPACK. On small matrices SciPy's checked wrappers cost more than the work."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import TypeVar

import numpy as np
import scipy
from numpy.typing import NDArray
from threadpoolctl import LibController, ThreadpoolController

from marginlab.solvers.arrays import Floats, Indices, Progress, unwatched
from marginlab.solvers.numerics import sums

Real = TypeVar("Real", np.float32, np.float64)

_UNINTERRUPTED = 1500  # the largest factorisation that is done in one call
_PANEL = 256


def cholesky(matrix: NDArray[Real], progress: Progress = unwatched) -> NDArray[Real] | None:
    """The lower factor of a symmetric matrix, which is overwritten. None if it is not definite.

    The factor's upper triangle is not cleared.
    """
    work = matrix if matrix.flags.f_contiguous else matrix.T
    n = len(work)
    is_single = work.dtype == np.float32
    potrf, trsm = (
        (scipy.linalg.lapack.spotrf, scipy.linalg.blas.strsm)
        if is_single
        else (scipy.linalg.lapack.dpotrf, scipy.linalg.blas.dtrsm)
    )
    if n <= _UNINTERRUPTED:
        factor, failed = potrf(work, lower=1, clean=0, overwrite_a=1)
        return None if failed else factor
    for panel in sums.blocks(n, 1, _PANEL):
        done = slice(0, panel.start)
        corner = cholesky(work[panel, panel] - work[panel, done] @ work[panel, done].T)
        if corner is None:
            return None
        work[panel, panel] = corner
        for first in range(panel.stop, n, 2 * _PANEL):
            progress(panel.start / n)
            rows = slice(first, first + 2 * _PANEL)
            below = (work[rows, panel].T - work[panel, done] @ work[rows, done].T).T
            work[rows, panel] = trsm(1.0, corner, below, side=1, lower=1, trans_a=1)
    return work


def solve(factor: Floats, right: Floats, *, lower: bool = True) -> Floats:
    """(LL')⁻¹ times a vector or a matrix, from the factor L, or else from L'."""
    if right.ndim == 1:
        trsv = scipy.linalg.blas.dtrsv
        half = trsv(factor, right, lower=lower, trans=not lower)
        return np.asarray(trsv(factor, half, lower=lower, trans=lower, overwrite_x=1))
    if 0 < right.shape[1] < 4:  # LAPACK's blocked solver first repacks the whole factor
        return np.array([solve(factor, column, lower=lower) for column in right.T]).T
    return np.asarray(scipy.linalg.lapack.dpotrs(factor, right, lower=lower)[0])


def add_to_diagonal(matrix: NDArray[Real], amounts: Floats | float) -> NDArray[Real]:
    np.einsum("ii->i", matrix)[:] += amounts
    return matrix


def normal_factor(A: Floats, diagonal: Floats | float, least_pivot: float = 1e-9) -> Floats | None:
    """The lower factor of A'A + diagonal, or None if a relative pivot is too small to trust."""
    normal = add_to_diagonal(A.T @ A, diagonal)
    floors = least_pivot * normal.diagonal()
    factor = cholesky(normal)
    return factor if factor is not None and (factor.diagonal() ** 2 > floors).all() else None


def triangle(matrix: Floats) -> Floats:
    """R of the QR factorisation, built block by block for a tall matrix."""
    width = matrix.shape[1]
    root = np.empty((0, width))
    for block in sums.blocks(len(matrix), width, max(60_000, 8 * width * width)):
        stacked = np.vstack([root, matrix[block]]) if len(root) else matrix[block]
        root = np.triu(scipy.linalg.lapack.dgeqrf(stacked, lwork=64 * width)[0][:width])
    return root


def pivots(matrix: Floats) -> Indices:
    """The columns in the order in which QR with column pivoting takes them."""
    return np.asarray(scipy.linalg.lapack.dgeqp3(matrix)[1], dtype=np.intp) - 1


@contextmanager
def one_thread() -> Iterator[None]:
    """What threadpoolctl's own limit does, without its cost at every frame."""
    counts = [(library, library.get_num_threads()) for library in _blas_libraries()]
    threaded = [(library, count) for library, count in counts if count not in (None, 1)]
    for library, _ in threaded:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in threaded:
            library.set_num_threads(count)


@cache
def _blas_libraries() -> list[LibController]:
    """SciPy loads linalg on first use, which spares the window it. Its BLAS must be seen here."""
    import_module("scipy.linalg")
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)
