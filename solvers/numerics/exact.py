"""The features of the user's own numbers, in decimal arithmetic with as many digits as they need.

NumPy adds and multiplies arrays of Decimal objects a thousand times more slowly than floats, so
this is for problems that float64 cannot settle.
"""

import copy
import math
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext

import numpy as np
import scipy
from numpy.typing import NDArray

from marginlab.solvers import monomials
from marginlab.solvers.arrays import EPS, Floats, Indices
from marginlab.solvers.kernels import Series

Decimals = NDArray[np.object_]

_TYPED_DIGITS = 12
_OWN_ROUNDING = 8 * EPS  # what a few operations leave in a number, relative to it


class ExactFeatures:
    """f = phi·u and ‖w‖² = Σ metricⱼuⱼ², where phi holds the monomials of (X − centre)/scale."""

    def __init__(
        self, kernel: Series, X: Floats, centre: Floats, scale: Floats, offset: bool, spare: float
    ) -> None:
        """`spare` counts the decades that the problem's other numbers span."""
        self.degree, self._centre, self._scale = kernel.degree, centre, scale
        weights = kernel.weights(X.shape[1])
        self.used = np.flatnonzero((weights > 0) | (np.arange(len(weights)) < offset))
        gaps = np.diff(np.sort(X, axis=0), axis=0) / scale
        decades = span(np.append(gaps, (np.abs(X) + np.abs(centre)).max(axis=0) / scale))
        # No weight, feature or multiplier that matters lies outside 10 to the ± this.
        self.decades = math.ceil(20 + self.degree * decades + span(weights) + spare)
        self.digits = 5 * self.decades + 20
        self._X, self._weights, self.first = X, weights[self.used], int(offset)

    def context(self) -> AbstractContextManager[Context]:
        return localcontext(Context(prec=self.digits))

    def build(self) -> None:
        """The slow part, once the caller has seen that it can be afforded. Call it in `context`."""
        X = as_typed(self._X)
        kept, dependent, mixing = dependent_columns(self._X, bool(self.first))
        A = np.column_stack([decimals(np.ones((len(X), self.first))), X[:, kept]])
        if len(dependent):
            missed = X[:, dependent] - A @ solve(A.T @ A, A.T @ X[:, dependent])
            is_rounded = np.abs(missed).max(axis=0) > Decimal(10) ** (-2 * self.decades)
            X[:, dependent[is_rounded]] = A @ decimals(mixing[1 - self.first :, is_rounded])
        self.phi = self.at(X)
        self.metric = decimals(np.zeros(len(self.used)))
        self.metric[self.first :] = 1 / decimals(self._weights[self.first :])

    def without_points(self) -> "ExactFeatures":
        """A copy that can still give features `at` other points, and is quick to pickle."""
        light = copy.copy(self)
        light.phi, light._X = self.phi[:0], self._X[:0]
        return light

    def at(self, X: Decimals) -> Decimals:
        inputs = (X - decimals(self._centre)) / decimals(self._scale)
        return np.asarray(monomials.evaluate(inputs, self.degree)[:, self.used], dtype=object)

    def about(self, u: Decimals, origin: Floats, unit: Floats) -> Floats:
        """The same f as weights on all the monomials of (X − origin)/unit."""
        shift = (as_typed(origin) - decimals(self._centre)) / decimals(self._scale)
        stretch = decimals(unit) / decimals(self._scale)
        table = monomials.exponents(len(origin), self.degree)
        row_of = {tuple(row): place for place, row in enumerate(table.tolist())}
        shifts, stretches = monomials.evaluate(np.array([shift, stretch]), self.degree)
        whole, weights = decimals(np.zeros(len(table))), decimals(np.zeros(len(table)))
        whole[self.used] = u
        for i, j, factor in monomials.binomials(len(origin), self.degree):
            weights[i] += factor * shifts[row_of[tuple(table[j] - table[i])]] * whole[j]
        return floats(weights * stretches)


def decimals(values: Floats) -> Decimals:
    flat = [Decimal(value) for value in values.ravel().tolist()]
    return np.array(flat, dtype=object).reshape(values.shape)


def floats(values: Decimals) -> Floats:
    return values.astype(np.float64)


def as_typed(values: Floats) -> Decimals:
    """0.1 and 0.30000000000000004 stand for a tenth and three tenths. Long numbers are exact."""

    def typed(value: float) -> Decimal:
        text = f"{value:.{_TYPED_DIGITS}g}"
        return Decimal(text if abs(float(text) - value) <= 2 * math.ulp(value) else value)

    return np.array(list(map(typed, values.ravel().tolist())), dtype=object).reshape(values.shape)


def span(values: Floats) -> float:
    """How many decades the numbers other than 0 cover, together with 1."""
    logs = np.log10(np.abs(values[values != 0]))
    return float(logs.max(initial=0.0) - logs.min(initial=0.0))


def solve(matrix: Decimals, right: Decimals) -> Decimals:
    """By Gaussian elimination with partial pivoting. `right` is a vector or a matrix."""
    work, size = np.column_stack([matrix, right]), len(right)
    for k in range(size):
        pivot = k + int(np.abs(work[k:, k]).argmax())
        work[[k, pivot]] = work[[pivot, k]]
        work[k, k:] *= 1 / work[k, k]
        rows = k + 1 + np.flatnonzero(work[k + 1 :, k])
        work[rows, k + 1 :] -= np.outer(work[rows, k], work[k, k + 1 :])
    for k in reversed(range(size)):
        work[:k, size:] -= np.outer(work[:k, k], work[k, size:])
    return work[:, size:].reshape(right.shape)


def dependent_columns(X: Floats, offset: bool) -> tuple[Indices, Indices, Floats]:
    """The columns that follow from the others, but for each entry's own rounding.

    Gives the kept ones, the dependent ones, and M with X[:, dependent] ≈ M[0] + X[:, kept] @ M[1:].
    Nobody wants a weight of 1e16 on what rounding left between such columns.
    """
    typical = np.median(np.abs(X), axis=0)
    units = np.where(typical > 0, typical, np.abs(X).max(axis=0) + 1e-300)
    table = np.column_stack([np.full(len(X), 1e3 * offset), X / units])  # the constant goes first
    balanced = table / np.maximum(np.abs(table).max(axis=1, keepdims=True), 1.0)
    triangle, order = scipy.linalg.qr(balanced, mode="r", pivoting=True)
    rank = np.count_nonzero(np.abs(triangle.diagonal()) > 1e-14 * abs(triangle[0, 0]))
    basis = np.union1d(order[:rank], [0])
    rest = np.setdiff1d(np.arange(table.shape[1]), basis)
    mixing = np.zeros((len(basis), len(rest)))
    for _ in range(2):  # the second pass takes out the first's rounding
        missed = balanced[:, rest] - balanced[:, basis] @ mixing
        mixing += np.linalg.lstsq(balanced[:, basis], missed, rcond=0.0 if offset else None)[0]
    terms = np.abs(table[:, basis]) @ np.abs(mixing) + 1.0
    holds = (np.abs(table[:, rest] - table[:, basis] @ mixing) <= _OWN_ROUNDING * terms).all(axis=0)
    kept, dependent = basis[1:] - 1, rest[holds] - 1
    in_units = mixing[:, holds] * units[dependent] / np.append(1e-3, units[kept])[:, None]
    return kept, dependent, in_units
