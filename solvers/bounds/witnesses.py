"""Witnesses: simple predictors g, each fitted to a part of a sample and tested on the rest.

They see the sample and the box of the inputs, and nothing else of the population or of the fit.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from marginlab.solvers.arrays import Floats, Indices, Progress, unwatched
from marginlab.solvers.bounds.cells import Cells
from marginlab.solvers.kernels import Gaussian
from marginlab.solvers.numerics import sums

FEWEST_POINTS, LARGEST_PART = 8, 400
WIDTHS = (1 / 3, 1 / 6, 1 / 12, 1 / 24)  # σ, as shares of the box's longer side
GAMMAS = np.array([0.001, 0.01, 0.1, 1.0])

_PARTS = (0, 4), (1, 4), (2, 4), (3, 4), (0, 2), (1, 2)  # the first point and the stride of each

Predictor = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Witness:
    losses: Floats  # on the points outside its part: 1 for an error, or a squared error
    values: Floats  # g at the unlabelled inputs
    height: float  # c, a limit on |g|


def for_classifiers(
    X: Floats, y: Floats, corners: Floats, unlabelled: Floats, progress: Progress = unwatched
) -> Iterator[Witness]:
    """The sign of a ridge fit to each quarter of the points, and to each half.

    g is constant on each cell of a fine lattice over the box, which makes it quick to evaluate.
    """
    cells = Cells(corners)
    at_points, at_unlabelled = cells.of(X), cells.of(unlabelled)
    for first, stride in _PARTS:
        progress(0.0)
        part = _part(len(y), first, stride)
        kernel, alpha = _ridge(X[part], y[part], corners)
        ridge = sums.on_lattice(kernel, X[part], alpha, *cells.centres).ravel()
        wrong = (ridge[at_points] >= 0) != (y > 0)
        yield Witness(
            np.delete(wrong, part) * 1.0, np.where(ridge[at_unlabelled] >= 0, 1.0, -1.0), 1
        )


def for_many_classes(
    X: Floats, y: Floats, corners: Floats, unlabelled: Floats, progress: Progress = unwatched
) -> Iterator[Witness]:
    """The same parts, with a ridge fit to ±1 for each class. g is the class of the largest."""
    cells = Cells(corners)
    at_points, at_unlabelled = cells.of(X), cells.of(unlabelled)
    for first, stride in _PARTS:
        part = _part(len(y), first, stride)
        classes, ridges = np.unique(y[part]), []
        for label in classes:
            progress(0.0)
            kernel, alpha = _ridge(X[part], np.where(y[part] == label, 1.0, -1.0), corners)
            ridges.append(sums.on_lattice(kernel, X[part], alpha, *cells.centres).ravel())
        g = classes[np.argmax(ridges, axis=0)]
        yield Witness(np.delete(g[at_points] != y, part) * 1.0, g[at_unlabelled], 1)


def for_regression(
    X: Floats, y: Floats, corners: Floats, unlabelled: Floats, progress: Progress = unwatched
) -> Iterator[Witness]:
    """A ridge fit and a line, from the first quarter, each clipped to its largest value there."""
    part = _part(len(y), 0, 4)
    kernel, alpha = _ridge(X[part], y[part], corners)
    for g in (partial(sums.at, kernel, X[part], alpha), _line(X[part], y[part])):
        progress(0.0)
        c = float(np.abs(g(X[part])).max())
        losses = np.square(y - np.clip(g(X), -c, c))
        yield Witness(np.delete(losses, part), np.clip(g(unlabelled), -c, c), c)


def _part(n: int, first: int, stride: int) -> Indices:
    return np.arange(first, n, stride)[:LARGEST_PART]


def _ridge(X: Floats, y: Floats, corners: Floats) -> tuple[Gaussian, Floats]:
    """α = (K + γI)⁻¹y, at the σ and γ of least leave-one-out error Σ(αᵢ/(K + γI)⁻¹ᵢᵢ)²."""
    span, tried = float(np.ptp(corners, axis=0).max()) or 1.0, []
    for kernel in (Gaussian(span * width) for width in WIDTHS):
        eigenvalues, V = np.linalg.eigh(kernel(X, X))
        inverses = 1 / (eigenvalues[:, None] + GAMMAS)  # a column for each γ
        alphas = V @ (inverses * (V.T @ y)[:, None])
        errors = np.square(alphas / (np.square(V) @ inverses)).sum(axis=0)
        tried.append((errors.min(), kernel, alphas[:, errors.argmin()]))
    return min(tried, key=lambda each: each[0])[1:]


def _line(X: Floats, y: Floats) -> Predictor:
    centre, level = X.mean(axis=0), y.mean()
    w = np.linalg.lstsq(X - centre, y - level, rcond=None)[0]
    return lambda Z: (Z - centre) @ w + level
