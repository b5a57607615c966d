"""Sums Σ cᵢk(z, xᵢ) by the cheapest route, in bounded memory. Points are in the fitted space."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.kernels import Gaussian, Kernel, Laplacian
from marginlab.solvers.numerics.fast_sums import FastSum, GaussianNodes, LaplaceStrips
from marginlab.solvers.numerics.products import FEWEST_COLUMNS, GaussianProducts

_BLOCK = 16_000  # entries: small enough to stay in the processor's cache
_WORTH_A_FAST_SUM = 50_000  # kernel values


def blocks(count: int, width: int, entries: int = _BLOCK) -> Iterator[slice]:
    """Slices of `count` rows of this width, each with about this many entries."""
    step = max(1, entries // max(width, 1))
    return (slice(first, min(first + step, count)) for first in range(0, count, step))


def fast_sum(kernel: Kernel, X: Floats) -> FastSum | None:
    """A way to sum over these points without their Gram matrix, if there is one."""
    if not isinstance(kernel, Gaussian | Laplacian) or not len(X):
        return None
    found = (GaussianNodes if isinstance(kernel, Gaussian) else LaplaceStrips)(kernel.sigma, X)
    return found if math.isfinite(found.setup_cost) else None


class Rows:
    """k between other points and the rows of Z, a block of rows at a time."""

    def __init__(self, kernel: Kernel, Z: Floats) -> None:
        self._of: Callable[[Floats], Floats]
        if has_products(kernel, Z):
            assert isinstance(kernel, Gaussian)
            self._of, self._step = GaussianProducts(kernel.sigma, Z), max(32, 4 * _BLOCK // len(Z))
        else:
            by_column = np.asfortranarray(Z)
            self._of = lambda X: kernel(X, by_column)
            self._step = max(1, _BLOCK // max(len(Z), 1))

    def blocks(self, X: Floats, progress: Progress) -> Iterator[tuple[slice, Floats]]:
        for block in blocks(len(X), 1, self._step):
            progress(0.0)
            yield block, self._of(X[block])


def has_products(kernel: Kernel, Z: Floats) -> bool:
    return isinstance(kernel, Gaussian) and Z.shape[1] >= FEWEST_COLUMNS and len(Z) > 0


def matrix(kernel: Kernel, X: Floats, Z: Floats, progress: Progress = unwatched) -> Floats:
    """k at each pair of rows, with no temporary of the same size."""
    if len(X) * len(Z) <= _BLOCK and not has_products(kernel, Z):
        return kernel(X, Z)
    result = np.empty((len(X), len(Z)))
    for block, rows in Rows(kernel, Z).blocks(X, progress):
        result[block] = rows
    return result


def symmetric(kernel: Kernel, X: Floats, progress: Progress = unwatched) -> Floats:
    """The Gram matrix, from one of its triangles where that saves time."""
    if len(X) <= 64 or has_products(kernel, X):
        return matrix(kernel, X, X, progress)
    result, X = np.empty((len(X), len(X))), np.asfortranarray(X)
    for block in blocks(len(X), 1, 32):
        progress(0.0)
        result[block, : block.stop] = part = kernel(X[block], X[: block.stop])
        result[: block.stop, block] = part.T
    return result


def at(kernel: Kernel, X: Floats, c: Floats, Z: Floats, progress: Progress = unwatched) -> Floats:
    """Σ cᵢk(z, xᵢ) at each row of Z."""
    direct = len(X) * len(Z)
    fast = fast_sum(kernel, X) if direct > _WORTH_A_FAST_SUM else None
    if fast and fast.setup_cost + fast.cost + len(Z) * fast.cost_elsewhere < direct:
        return fast.at(c, Z)
    values = np.empty(len(Z))
    for block, rows in Rows(kernel, X).blocks(Z, progress):
        values[block] = rows @ c
    return values


def on_lattice(kernel: Kernel, X: Floats, c: Floats, xs: Floats, ys: Floats) -> Floats:
    """The sums on a lattice in the plane, of shape (len(ys), len(xs))."""
    if not kernel.local:
        points = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return at(kernel, X, c, points).reshape(len(ys), len(xs))
    fast = fast_sum(kernel, X)
    direct = len(X) * (len(xs) + len(ys) + len(xs) * len(ys) / 100)
    if isinstance(fast, GaussianNodes):
        reading = fast.cost_elsewhere * (len(xs) + len(ys) + len(xs) * len(ys) / 200)
        if fast.setup_cost + fast.cost + reading < direct:
            return fast.on_lattice(c, xs, ys)
    surface = np.zeros((len(ys), len(xs)))
    for block in blocks(len(X), len(xs) + len(ys), 250_000):
        across, up = (
            matrix(kernel, X[block, :1], xs[:, None]),
            matrix(kernel, X[block, 1:], ys[:, None]),
        )
        up *= c[block, None]
        surface += up.T @ across
    return surface
